//! The default, for a file that says plainly what is solid.
//!
//! Only a layer's name ever makes something solid. All else here can only lead to a refusal.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Result, fault};
use super::item::{Item, Kind, Layer, Properties, Property, Role};
use super::rule::{Rule, Test};
use super::sheet::{Draft, Geometry, Sheet};
use super::summary::summary;

pub(super) fn is_wall(item: &Item) -> bool {
    item.layer.is_for_collision && item.kind != Kind::Marker
}

/// The first `loaded` drafts are those of the levels that get bodies.
pub(super) fn check(sheet: &Sheet<'_>, loaded: usize) -> Result<()> {
    let items = || sheet.drafts.iter().map(|it| &it.item);
    let walls = Vec::from_iter(items().filter(|it| is_wall(it)));
    let own_doubt = || match items().take(loaded).any(is_wall) {
        true => difference(&walls, sheet),
        false => Some("is empty"),
    };
    let other_claim = |run: &[Draft]| {
        let mut things = run.iter().filter(|it| it.item.kind != Kind::Marker);
        let first = things.clone().next().filter(|it| !is_wall(&it.item))?;
        let by_layer = layer_speaks(first).then_some("speaks of collision");
        let cause = by_layer.or_else(|| things.find_map(claim))?;
        Some(format!("the layer {:?} {cause}", first.item.layer()))
    };
    let doubt = count_layers(sheet)
        .or_else(|| own_doubt().map(|it| format!("its collision layer {it}")))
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
    let mut counts = BTreeMap::<_, usize>::new();
    for layer in &sheet.layers {
        *counts.entry((&layer.world, &layer.level)).or_default() +=
            usize::from(layer.is_for_collision);
    }
    let is_in_none = counts.values().all(|&count| count == 0);
    match counts.into_iter().find(|it| it.1 != 1) {
        _ if is_in_none => Some("no layer is called \"Collision\"".into()),
        Some(((_, level), 0)) => Some(format!(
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
    let qualifies = |layer: &Layer| {
        (layer.properties.iter()).any(|(name, value)| hints(name) && !is_plain((name, value)))
    };
    let mut layers = walls.chunk_by(|a, b| std::ptr::eq(&*a.layer, &*b.layer));
    // A name is a mere label only if everything has one of its own. A tile's shape has none.
    let mut seen = BTreeSet::new();
    let names_are_classes = walls.iter().any(|it| {
        let label = (&it.layer.world, it.level(), it.name());
        it.name.is_empty() || it.has_tile_shapes || !seen.insert(label)
    });

    if (walls.iter()).any(|it| it.kind == Kind::GridValue && it.value != Some(1)) {
        Some("has grid values other than 1")
    } else if (walls.iter()).any(|it| (&it.class, &it.tags) != (&first.class, &first.tags)) {
        Some("has different classes or tags")
    } else if first.tags().chain([first.class()]).any(says_one_way) {
        Some("has a class or tag that may mean one-way")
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
    let has_art = sheet.has_images || !art_sets.is_empty();
    let have_own_set =
        (tiles.iter()).all(|(set, _)| (has_art || says_solid(set)) && !art_sets.contains(set));
    tiles.len() > 1 && (have_own_set || whole().any(|it| it.layer.is_faint))
}

/// Why something on another layer may collide too.
fn claim(Draft { item, geometry }: &Draft) -> Option<&'static str> {
    let words = || item.names().chain(item.tags());
    let is_bare = words().next().is_none() && item.properties.is_empty();
    if item.has_tile_shapes {
        Some("has tiles with collision shapes")
    } else if item.kind == Kind::GridValue {
        Some("is a second grid")
    } else if matches!(geometry, Geometry::Cells(..)) && !is_bare {
        // Art needs none, and games have too many words for a tile that blocks.
        Some("has tiles with a class, tag or property")
    } else if item.kind == Kind::Outline && is_bare {
        Some("has outlines with no name, class or property")
    } else if words().any(hints)
        || any_hints(&item.properties)
        || item.tile().is_some_and(|(set, _)| says_solid(set))
    {
        Some("has things that speak of collision")
    } else {
        None
    }
}

fn layer_speaks(Draft { item, geometry }: &Draft) -> bool {
    let name = match geometry {
        // Painted walls are the art that a collision layer is drawn over.
        Geometry::Cells(..) => item.layer().to_lowercase().replace("wall", ""),
        Geometry::Object(_) => item.layer().into(),
    };
    let mut layers = item.layer.with_groups();
    hints(&name) || layers.any(|it| hints(&it.class) || any_hints(&it.properties))
}

fn any_hints(properties: &Properties) -> bool {
    properties.iter().any(|(name, value)| match value {
        _ if hints(name) => value.is_set(),
        Property::Text(text) => !text.contains(' ') && hints(text),
        Property::Members(members) => any_hints(members),
        _ => false,
    })
}

fn hints(text: &str) -> bool {
    says_solid(text) || says_one_way(text) || has_any(text, &["wall", "block", "obstacle"])
}

fn says_solid(text: &str) -> bool {
    has_any(text, &["colli", "solid"])
}

fn says_one_way(text: &str) -> bool {
    has_any(text, &["platform", "oneway"])
}

fn has_any(text: &str, words: &[&str]) -> bool {
    let letters = text.replace([' ', '_', '-'], "").to_lowercase();
    words.iter().any(|word| letters.contains(word))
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
