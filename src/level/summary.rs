//! The list of layers and names that an error ends with.

use std::collections::{BTreeMap, BTreeSet};

use super::item::{Kind, Layer};
use super::sheet::{Draft, Geometry, Sheet};

/// How many names of one sort, or layers, a message shows.
const MOST_SHOWN: usize = 64;

/// Layers of one name, in all levels.
#[derive(Default)]
struct Group<'a> {
    first: usize,
    layers: Vec<&'a Layer>,
    drafts: Vec<&'a Draft>,
}

pub(super) fn summary(sheet: &Sheet<'_>) -> String {
    let mut groups = BTreeMap::<&str, Group<'_>>::new();
    for (index, layer) in sheet.layers.iter().enumerate().rev() {
        let group = groups.entry(&layer.path).or_default();
        group.first = index;
        group.layers.push(layer);
    }
    for run in sheet.by_layer() {
        groups
            .entry(run[0].item.layer())
            .or_default()
            .drafts
            .extend(run);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|it| it.1.first);
    let mut text = String::from(match groups.len() {
        0 => "It has no layers of tiles, grid values or objects.",
        _ => "The layers are:",
    });
    for (name, group) in groups.iter().take(MOST_SHOWN) {
        text += &format!("\n  {name:?}: {}", holdings(group));
    }
    if groups.len() > MOST_SHOWN {
        text += &format!("\n  and {} more", groups.len() - MOST_SHOWN);
    }
    text
}

fn holdings(Group { layers, drafts, .. }: &Group<'_>) -> String {
    let items = || drafts.iter().map(|it| &it.item);
    let mut counts = BTreeMap::<_, usize>::new();
    for Draft { item, geometry } in drafts {
        let (what, count) = match geometry {
            Geometry::Object(_) => (
                match item.kind {
                    Kind::Unread => continue,
                    Kind::Marker => "points or texts",
                    Kind::Entity => "entities",
                    Kind::Tile if item.has_tile_shapes => "tile objects with shapes",
                    Kind::Tile => "tile objects",
                    _ => "outlines",
                },
                1,
            ),
            Geometry::Cells(_, stamps) => (
                match item.kind {
                    Kind::Marker => continue,
                    Kind::GridValue => "grid cells",
                    _ if item.has_tile_shapes => "tiles with shapes",
                    _ => "tiles",
                },
                stamps.iter().map(|it| it.cells.len()).sum(),
            ),
        };
        *counts.entry(what).or_default() += count;
    }
    let mut parts = Vec::from_iter(
        counts
            .iter()
            .map(|(what, count)| format!("{what}: {count}")),
    );
    let mut list = |what: &str, names: String| {
        parts.extend((!names.is_empty()).then(|| format!("{what}: {names}")));
    };
    let quoted = |names: &mut dyn Iterator<Item = &str>| {
        some_of(
            BTreeSet::from_iter(names)
                .into_iter()
                .map(|it| format!("{it:?}")),
        )
    };
    let is_value = |it: &&super::Item| it.kind == Kind::GridValue;
    let values = BTreeSet::from_iter(
        items()
            .filter(is_value)
            .flat_map(|it| it.value.zip(Some(it.name()))),
    );
    list(
        "values",
        some_of(
            values
                .iter()
                .map(|(value, name)| format!("{value} {name:?}")),
        ),
    );
    list(
        "classes and names",
        quoted(&mut items().filter(|it| !is_value(it)).flat_map(|it| it.names())),
    );
    list(
        "properties",
        quoted(&mut items().flat_map(|it| {
            it.properties()
                .map(|it| it.0)
                .filter(|name| it.kind != Kind::Entity || *name != "tags")
        })),
    );
    list("tags", quoted(&mut items().flat_map(|it| it.tags())));
    let own = &mut layers
        .iter()
        .flat_map(|it| it.properties.keys().map(String::as_str));
    list("properties of the layer itself", quoted(own));
    let fault = items().find_map(|it| it.fault());
    list("a fault", fault.unwrap_or_default().into());
    match parts.is_empty() {
        true => "nothing".into(),
        false => parts.join("; "),
    }
}

/// The first few names, and how many more there are.
pub(super) fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_SHOWN);
    let more = (more > 0).then(|| format!("and {more} more"));
    Vec::from_iter(names.take(MOST_SHOWN).chain(more)).join(", ")
}
