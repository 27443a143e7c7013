//! The default, for a file that says plainly what is solid.
//!
//! Only a layer's name ever makes something solid. All else here can only lead to a refusal.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Result, fault};
use super::item::{Item, Kind, Layer, Properties, Property, Role};
use super::rule::{Rule, Test};
use super::sheet::Sheet;
use super::summary::summary;

pub(super) fn is_wall(item: &Item) -> bool {
    item.layer.is_for_collision && item.kind != Kind::Marker
}

pub(super) fn check(sheet: &Sheet<'_>) -> Result<()> {
    let items = || sheet.drafts.iter().map(|it| &it.item);
    let walls = Vec::from_iter(items().filter(|it| is_wall(it)));
    let other_claim = || {
        let mut others = items().filter(|it| !it.layer.is_for_collision && it.kind != Kind::Marker);
        let mut previous = None;
        others.find_map(|item| {
            let is_new = previous.replace(&raw const *item.layer) != Some(&raw const *item.layer);
            let claim =
                claim(item).or((is_new && speaks(&item.layer)).then_some("speaks of collision"));
            Some(format!("the layer {:?} {}", item.layer(), claim?))
        })
    };
    let doubt = count_layers(sheet)
        .or_else(|| {
            walls
                .is_empty()
                .then(|| "its collision layer is empty".into())
        })
        .or_else(|| {
            Some(format!(
                "{} on the layer {:?}",
                difference(&walls, sheet)?,
                walls[0].layer()
            ))
        })
        .or_else(other_claim);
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
    let first = walls.first()?;
    let is_plain = |(name, value): (&str, &Property)| {
        let name = name.to_lowercase();
        name == "tags" || (name.starts_with("colli") || name == "solid") && value.reads_as("true")
    };
    let denies =
        |layer: &Layer| (layer.properties.iter()).any(|it| mentions(it.0) && !it.1.is_set());
    let mut layers = walls.chunk_by(|a, b| std::ptr::eq(&*a.layer, &*b.layer));
    // A name that several objects share, or that a tile's shape has, stands for a class.
    let mut seen = BTreeSet::new();
    let mut named = walls.iter().filter(|it| !it.name.is_empty());
    let names_are_classes =
        named.any(|it| it.has_tile_shapes || !seen.insert((it.level(), &it.name)));

    if (walls.iter()).any(|it| it.kind == Kind::GridValue && it.value != Some(1)) {
        Some("there are grid values other than 1")
    } else if (walls.iter()).any(|it| (&it.class, &it.tags) != (&first.class, &first.tags)) {
        Some("there are different classes or tags")
    } else if are_markers(walls, sheet) {
        Some("different tiles may mark different things")
    } else if names_are_classes && walls.iter().any(|it| it.name != first.name) {
        Some("names set some things apart")
    } else if !walls.iter().all(|it| it.properties().all(is_plain))
        || layers.any(|run| denies(&run[0].layer))
    {
        Some("properties may set some things apart")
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
    } else if item.names().chain(item.tags()).any(mentions) || mention(&item.properties) {
        Some("has things that speak of collision")
    } else {
        None
    }
}

fn speaks(layer: &Layer) -> bool {
    mentions(&layer.path) || mentions(&layer.class) || mention(&layer.properties)
}

fn mention(properties: &Properties) -> bool {
    properties.iter().any(|(name, value)| match value {
        _ if mentions(name) => value.is_set(),
        Property::Text(text) => !text.contains(' ') && mentions(text),
        Property::Members(members) => mention(members),
        _ => false,
    })
}

fn mentions(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("colli") || text.contains("solid")
}

/// A rule for the caller to start from. A choice among layers is left to them, as they may copy it.
fn example<'a>(sheet: &'a Sheet<'_>) -> Rule<'a> {
    let items = || (sheet.drafts.iter().map(|it| &it.item)).filter(|it| it.kind != Kind::Marker);
    let of_item = |item: &'a Item| {
        let property = item.properties().find(|it| mentions(it.0) && it.1.is_set());
        (property.map(|it| Test::Property(it.0)))
            .or_else(|| item.tags().find(|it| mentions(it)).map(Test::Tag))
            .or_else(|| item.names().find(|it| mentions(it)).map(Test::Class))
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
