//! The default, for a file that says plainly what is solid.
//!
//! Only a layer's name ever makes something solid. All else here can only lead to a refusal.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Result, fault};
use super::item::{Item, Kind, Layer, Properties, Property, Role};
use super::rule::{Rule, Test};
use super::sheet::{Draft, Sheet};
use super::summary::summary;

pub(super) fn is_wall(item: &Item) -> bool {
    item.layer.is_for_collision && item.kind != Kind::Marker
}

pub(super) fn check(sheet: &Sheet<'_>) -> Result<()> {
    let items = || sheet.drafts.iter().map(|it| &it.item);
    let walls = Vec::from_iter(items().filter(|it| is_wall(it)));
    let other_claim = |run: &[Draft]| {
        let layer = &run[0].item.layer;
        let items = run
            .iter()
            .map(|it| &it.item)
            .filter(|it| it.kind != Kind::Marker);
        let mut items = items.filter(|_| !layer.is_for_collision).peekable();
        let by_layer = (items.peek().is_some() && speaks(layer)).then_some("speaks of collision");
        Some(format!(
            "the layer {:?} {}",
            layer.path,
            by_layer.or_else(|| items.find_map(claim))?
        ))
    };
    let doubt = count_layers(sheet)
        .or_else(|| difference(&walls, sheet).map(|it| format!("its collision layer {it}")))
        .or_else(|| sheet.by_layer().find_map(other_claim));
    match doubt {
        None => Ok(()),
        Some(doubt) => Err(fault!(
            "it does not say plainly what is solid: {doubt}. Name all that collides, in a line such as \
             `Options::new(){:?}`. {}",
            example(sheet),
            summary(sheet)
        )),
    }
}

/// Each level must have one layer that is named for collision.
fn count_layers(sheet: &Sheet<'_>) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for layer in &sheet.layers {
        *counts.entry(&layer.level).or_default() += usize::from(layer.is_for_collision);
    }
    let is_in_none = counts.values().all(|&count| count == 0);
    match counts.into_iter().find(|it| it.1 != 1) {
        _ if is_in_none => Some("no layer is called \"Collision\"".into()),
        Some((level, 0)) => Some(format!(
            "the level {level:?} has no layer called \"Collision\""
        )),
        Some(_) => Some("several layers are named for collision".into()),
        None => None,
    }
}

/// Why the things on the collision layer may not all be walls.
fn difference(walls: &[&Item], sheet: &Sheet<'_>) -> Option<&'static str> {
    let Some(first) = walls.first() else {
        return Some("is empty");
    };
    let is_plain = |(name, value): (&str, &Property)| {
        let name = name.to_lowercase();
        name == "tags" || (name.starts_with("colli") || name == "solid") && value.reads_as("true")
    };
    let qualifies = |layer: &Layer| {
        (layer.properties.iter()).any(|(name, value)| hints(name) && !is_plain((name, value)))
    };
    let mut layers = walls.chunk_by(|a, b| std::ptr::eq(&*a.layer, &*b.layer));
    // A name that several objects share, or that a tile's shape has, stands for a class.
    let mut seen = BTreeSet::new();
    let mut named = walls.iter().filter(|it| !it.name.is_empty());
    let names_are_classes =
        named.any(|it| it.has_tile_shapes || !seen.insert((it.level(), &it.name)));

    if (walls.iter()).any(|it| it.kind == Kind::GridValue && it.value != Some(1)) {
        Some("has grid values other than 1")
    } else if (walls.iter()).any(|it| (&it.class, &it.tags) != (&first.class, &first.tags)) {
        Some("has different classes or tags")
    } else if are_markers(walls, sheet) {
        Some("has different tiles, which may mark different things")
    } else if names_are_classes && walls.iter().any(|it| it.name != first.name) {
        Some("has names that set some things apart")
    } else if !walls.iter().all(|it| it.properties().all(is_plain))
        || layers.any(|run| qualifies(&run[0].layer))
    {
        Some("has properties that may set some things apart")
    } else {
        None
    }
}

/// Whether there are several whole tiles that are not art: their layer is faint, or they have a tile
/// set to themselves. One may then mean a ladder, or even open ground.
fn are_markers(walls: &[&Item], sheet: &Sheet<'_>) -> bool {
    let whole = || {
        walls
            .iter()
            .filter(|it| it.kind == Kind::Tile && !it.has_tile_shapes)
    };
    let tiles = BTreeSet::from_iter(whole().filter_map(|it| it.tile()));
    let art = sheet
        .drafts
        .iter()
        .filter(|it| !it.item.layer.is_for_collision);
    let art_sets = BTreeSet::from_iter(art.filter_map(|it| Some(it.item.tile()?.0)));
    let have_own_set = !art_sets.is_empty() && tiles.iter().all(|it| !art_sets.contains(it.0));
    tiles.len() > 1 && (have_own_set || whole().any(|it| it.layer.is_faint))
}

/// Why something on another layer may collide too.
fn claim(item: &Item) -> Option<&'static str> {
    let is_bare = item.names().next().is_none() && item.properties.is_empty();
    if item.has_tile_shapes {
        Some("has tiles with collision shapes")
    } else if item.kind == Kind::GridValue {
        Some("is a second grid")
    } else if item.kind == Kind::Outline && is_bare {
        Some("has outlines with no name, class or property")
    } else if item.names().chain(item.tags()).any(hints) || any_hints(&item.properties) {
        Some("has things that speak of collision")
    } else {
        None
    }
}

fn speaks(layer: &Layer) -> bool {
    hints(&layer.path) || hints(&layer.class) || any_hints(&layer.properties)
}

fn any_hints(properties: &Properties) -> bool {
    properties.iter().any(|(name, value)| match value {
        _ if hints(name) => value.is_set(),
        Property::Text(text) => !text.contains(' ') && hints(text),
        Property::Members(members) => any_hints(members),
        _ => false,
    })
}

/// One-way platforms are what a map most often keeps apart from its walls.
fn hints(text: &str) -> bool {
    let letters = text.replace([' ', '_', '-'], "").to_lowercase();
    says_solid(text) || letters.contains("platform") || letters.contains("oneway")
}

fn says_solid(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("colli") || text.contains("solid")
}

/// A rule for the caller to start from. A choice among layers is left to them, as they may copy it.
fn example<'a>(sheet: &'a Sheet<'_>) -> Rule<'a> {
    let items = || (sheet.drafts.iter().map(|it| &it.item)).filter(|it| it.kind != Kind::Marker);
    let of_item = |item: &'a Item| {
        let property = item
            .properties()
            .find(|it| says_solid(it.0) && it.1.is_set());
        (property.map(|it| Test::Property(it.0)))
            .or_else(|| item.tags().find(|it| says_solid(it)).map(Test::Tag))
            .or_else(|| item.names().find(|it| says_solid(it)).map(Test::Class))
    };
    let wall = items().filter(|it| is_wall(it)).min_by_key(|it| it.value);
    let grid = || items().find(|it| it.kind == Kind::GridValue);
    let (test, layer) = match wall.or_else(grid) {
        Some(item) if item.kind == Kind::GridValue => {
            (Test::Value(item.value.unwrap_or(1)), Some(item.layer()))
        }
        Some(item) => (Test::Layer(item.layer()), None),
        None => {
            let shapes = || {
                items()
                    .any(Item::has_tile_shapes)
                    .then_some(Test::TileShapes)
            };
            let test = items()
                .find_map(of_item)
                .or_else(shapes)
                .unwrap_or(Test::Layer("NAME"));
            let rule = Rule {
                test,
                layer: None,
                role: Role::Solid,
            };
            let layers =
                BTreeSet::from_iter(items().filter(|it| rule.matches(it)).map(Item::layer));
            match (test, layers.len()) {
                (_, ..=1) => (test, None),
                (Test::TileShapes, _) => (Test::Layer("NAME"), None),
                _ => (test, Some("NAME")),
            }
        }
    };
    let role = Role::Solid;
    Rule { test, layer, role }
}
