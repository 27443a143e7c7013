//! LDtk projects: integer grids, entities and tiles.
//!
//! The format is described at <https://ldtk.io/json>. Most of a project is the layers of its levels,
//! so those stay as text until their level is read.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;

use super::budget::cost;
use super::error::{Result, fault};
use super::figure::Figure;
use super::files::{Files, beside, not_json};
use super::info::LevelInfo;
use super::item::{Item, Kind, Layer, Properties, Property};
use super::lattice::{Cell, Lattice, Orientation};
use super::node::Node;
use super::sheet::{Geometry, Sheet, Source, Stamp};
use crate::{Bounds, Vec2};

/// An object whose values are still text.
type Unparsed<'a> = BTreeMap<String, &'a RawValue>;

/// The number by which a definition is referred to, if it is given.
type Uid = Option<i64>;

struct Project<'a> {
    files: &'a Files<'a>,
    path: &'a Path,
    layers: HashMap<Uid, LayerDefinition>,
    tilesets: HashMap<Uid, Tileset>,
    /// Before LDtk 1.0, only an entity's definition has its tags.
    entity_tags: HashMap<Uid, Value>,
    /// The file of each level, which may be empty, and the layers that it has here.
    levels: Vec<(String, Option<&'a RawValue>)>,
}

#[derive(Default)]
struct LayerDefinition {
    /// The name of each grid value, and of its group.
    values: HashMap<u32, (String, Option<Arc<str>>)>,
    /// The point that a tile shares with its cell, if they differ in size.
    tile_pivot: Vec2,
}

#[derive(Default)]
struct Tileset {
    name: Arc<str>,
    tile_size: Option<Vec2>,
    tags: HashMap<u32, Vec<Arc<str>>>,
    custom_data: HashMap<u32, String>,
}

pub(super) fn open<'a>(
    path: &'a Path,
    text: &'a str,
    files: &'a Files<'a>,
) -> Result<(Box<dyn Source + 'a>, Vec<LevelInfo>)> {
    let root: Unparsed<'_> = serde_json::from_str(text).map_err(not_json)?;
    if !root.contains_key("defs") || !root.contains_key("levels") {
        return Err(fault!(
            "it is not an LDtk project: it has no \"defs\" or no \"levels\""
        ));
    }
    let definitions = files.json(root["defs"].get())?;
    let definitions = Node(&definitions);
    let mut project = Project {
        files,
        path,
        layers: by_uid(definitions, "layers", LayerDefinition::new)?,
        tilesets: by_uid(definitions, "tilesets", Tileset::new)?,
        entity_tags: by_uid(definitions, "entities", |it| Ok(it.0["tags"].clone()))?,
        levels: Vec::new(),
    };
    let mut levels = Vec::new();
    project.world(&root, &mut levels)?;
    for world in objects(&root, "worlds")? {
        project.world(&world?, &mut levels)?;
    }
    Ok((Box::new(project), levels))
}

fn by_uid<T>(
    owner: Node<'_>,
    key: &str,
    read: fn(Node<'_>) -> Result<T>,
) -> Result<HashMap<Uid, T>> {
    let entries = owner
        .list(key)?
        .map(|it| Ok((it.whole("uid").ok(), read(it)?)));
    entries
        .collect::<Result<_>>()
        .map_err(|error| error.within(format_args!("the definitions of {key}")))
}

fn objects<'a>(
    owner: &Unparsed<'a>,
    key: &'a str,
) -> Result<impl Iterator<Item = Result<Unparsed<'a>>> + use<'a>> {
    let wrong = move |_| fault!("{key} must be a list of objects");
    let text = owner.get(key).map_or("null", |it| it.get());
    let list: Option<Vec<&RawValue>> = serde_json::from_str(text).map_err(wrong)?;
    Ok((list.into_iter().flatten()).map(move |it| serde_json::from_str(it.get()).map_err(wrong)))
}

impl LayerDefinition {
    fn new(layer: Node<'_>) -> Result<Self> {
        let groups = by_uid(layer, "intGridValuesGroups", |it| {
            Ok(Arc::<str>::from(it.text("identifier")))
        })?;
        let value = |(it, position): (Node<'_>, u32)| {
            let group = groups
                .get(&it.whole("groupUid").ok())
                .filter(|it| !it.is_empty());
            // Old projects number the values by their order.
            (
                it.whole("value").unwrap_or(position),
                (it.text("identifier"), group.cloned()),
            )
        };
        Ok(Self {
            values: layer.list("intGridValues")?.zip(1..).map(value).collect(),
            tile_pivot: layer.vector_or(["tilePivotX", "tilePivotY"], Vec2::ZERO)?,
        })
    }
}

impl Tileset {
    fn new(fields: Node<'_>) -> Result<Self> {
        let mut set = Self {
            name: fields.text("identifier").into(),
            tile_size: fields.vector(["tileGridSize"; 2]).ok(),
            ..Self::default()
        };
        for tag in fields.list("enumTags")? {
            let name = Arc::from(tag.text("enumValueId"));
            for id in tag.list("tileIds")? {
                set.tags
                    .entry(id.as_whole("a tile id")?)
                    .or_default()
                    .push(Arc::clone(&name));
            }
        }
        for entry in fields.list("customData")? {
            set.custom_data
                .insert(entry.whole("tileId")?, entry.text("data"));
        }
        Ok(set)
    }
}

impl<'a> Project<'a> {
    /// Parses all but the long lists.
    fn header(&self, object: &Unparsed<'_>) -> Result<Value> {
        let is_long =
            |key: &str| matches!(key, "defs" | "toc" | "worlds" | "levels" | "layerInstances");
        let short = object.iter().filter(|it| !is_long(it.0));
        short
            .map(|(key, text)| Ok((key.clone(), self.files.json(text.get())?)))
            .collect()
    }

    fn world(&mut self, world: &Unparsed<'a>, levels: &mut Vec<LevelInfo>) -> Result<()> {
        let header = self.header(world)?;
        let [name, layout] = ["identifier", "worldLayout"].map(|key| Node(&header).text(key));
        // The levels of a linear world have no position of their own.
        let mut lengths = Vec2::ZERO;
        for level in objects(world, "levels")? {
            let level = level?;
            self.files.budget.spend(1, cost::RECORD + name.len())?;
            let header = self.header(&level)?;
            let header = Node(&header);
            let mut read = || {
                let origin = match layout.as_str() {
                    "LinearHorizontal" => Vec2::X * lengths.x,
                    "LinearVertical" => Vec2::Y * lengths.y,
                    _ => header.vector(["worldX", "worldY"])?,
                };
                let size = header.vector(["pxWid", "pxHei"])?;
                lengths += size;
                Ok(LevelInfo {
                    world: name.clone(),
                    depth: match header.0.get("worldDepth") {
                        Some(depth) => Node(depth).as_whole("worldDepth")?,
                        None => 0,
                    },
                    bounds: Bounds::new(origin, origin + size),
                    properties: fields(header)?,
                    ..LevelInfo::new(header.text("identifier"), header.text("iid"), origin)
                })
            };
            let read: Result<_> = read();
            levels.push(read.map_err(|error| error.in_level(&header.text("identifier")))?);
            self.levels.push((
                header.text("externalRelPath"),
                level.get("layerInstances").copied(),
            ));
        }
        Ok(())
    }

    fn layer(&self, fields: Node<'_>, level: &LevelInfo, sheet: &mut Sheet<'_>) -> Result<()> {
        let offset = fields.vector_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], Vec2::ZERO);
        let named = |name| Layer {
            world: level.world.clone(),
            level: level.name.clone(),
            name,
            is_faint: fields.text("visible") == "false"
                || fields.number_or("__opacity", 1.0).is_ok_and(|it| it < 1.0),
            origin: level.origin + offset.clone().unwrap_or_default(),
            ..Layer::default()
        };
        let layer = sheet.add_layer(named(fields.text("__identifier")))?;
        let read = offset
            .clone()
            .and_then(|_| match fields.text("__type").as_str() {
                "Entities" => (fields.list("entityInstances")?)
                    .try_for_each(|it| self.entity(it, &layer, sheet)),
                "Tiles" => self.tiles(fields, "gridTiles", &layer, false, sheet),
                "AutoLayer" => self.tiles(fields, "autoLayerTiles", &layer, false, sheet),
                "IntGrid" => {
                    self.grid(fields, &layer, sheet)?;
                    // Its tiles are art that spills over its cells, so a rule for it must not reach them.
                    let (art, before) = (
                        sheet.share(named(format!("{} (tiles)", layer.name)))?,
                        sheet.drafts.len(),
                    );
                    let read = self.tiles(fields, "autoLayerTiles", &art, true, sheet);
                    read.or_else(|fault| sheet.add_unread(&art, fault))?;
                    sheet
                        .layers
                        .extend((sheet.drafts.len() > before).then_some(art));
                    Ok(())
                }
                other => Err(fault!("the type {other:?} is not known")),
            });
        read.or_else(|fault| sheet.add_unread(&layer, fault))
    }

    fn entity(&self, entity: Node<'_>, layer: &Arc<Layer>, sheet: &mut Sheet<'_>) -> Result<()> {
        let name = entity.text("__identifier");
        let defined = self.entity_tags.get(&entity.whole("defUid").ok());
        let tags = (entity.0.get("__tags").or(defined)).unwrap_or(&Value::Null);
        let mut item = Item {
            class: name.clone(),
            name,
            id: entity.text("iid"),
            tags: (tags.as_array().into_iter().flatten())
                .filter_map(|it| it.as_str().map(Arc::from))
                .collect(),
            properties: fields(entity)?,
            ..Item::new(layer, Kind::Entity)
        };
        (item.properties.entry("tags".into())).or_insert(Property::of(tags));
        let figure = || {
            let (size, pivot) = (entity.vector(["width", "height"])?, entity.pair("__pivot")?);
            let corner =
                layer.origin + entity.pair("px")? - Vec2::new(pivot.x * size.x, pivot.y * size.y);
            Ok(Figure::rectangle(size).mapped(|point| corner + point))
        };
        match figure() {
            Ok(figure) => sheet.add(item, Geometry::Object(vec![figure])),
            Err(fault) => sheet.add_faulty(
                item,
                Geometry::Object(vec![Figure::point(layer.origin)]),
                fault,
            ),
        }
    }

    fn grid(&self, fields: Node<'_>, layer: &Arc<Layer>, sheet: &mut Sheet<'_>) -> Result<()> {
        let (width, height) = (
            fields.whole::<u16>("__cWid")?,
            fields.whole::<u16>("__cHei")?,
        );
        let (values, lattice) = (fields.list("intGridCsv")?, lattice(fields, layer)?);
        if fields.has("intGrid") && !fields.has("intGridCsv") {
            return Err(fault!(
                "it is from before LDtk 0.8: open the project in LDtk and save it again"
            ));
        }
        if values.len() != usize::from(width) * usize::from(height) {
            return Err(fault!(
                "intGridCsv has {} values, but the layer is {width} by {height}",
                values.len()
            ));
        }
        sheet.budget.read_cells(values.len() as u64)?;
        let mut by_value = BTreeMap::<u32, Vec<Cell>>::new();
        for (value, cell) in values.zip((0..height).flat_map(|y| (0..width).map(move |x| [x, y]))) {
            let value = value.as_whole("a grid value")?;
            if value != 0 {
                sheet
                    .budget
                    .add_cell(&mut by_value, value, cell.map(i32::from))?;
            }
        }
        let definition = self.layers.get(&fields.whole("layerDefUid").ok());
        for (value, cells) in by_value {
            let (name, group) = definition
                .and_then(|it| it.values.get(&value))
                .cloned()
                .unwrap_or_default();
            let item = Item {
                class: name.clone(),
                name,
                tags: group.into_iter().collect(),
                value: Some(value),
                ..Item::new(layer, Kind::GridValue)
            };
            let (figures, cells) = (vec![lattice.figure()], cells.into());
            sheet.add(
                item,
                Geometry::Cells(lattice, vec![Stamp { figures, cells }]),
            )?;
        }
        Ok(())
    }

    /// With `only_marked`, it leaves out the tiles that have no tag and no custom data.
    fn tiles(
        &self,
        fields: Node<'_>,
        key: &str,
        layer: &Arc<Layer>,
        only_marked: bool,
        sheet: &mut Sheet<'_>,
    ) -> Result<()> {
        let (lattice, unknown) = (lattice(fields, layer)?, Tileset::default());
        let set = self
            .tilesets
            .get(&fields.whole("__tilesetDefUid").ok())
            .unwrap_or(&unknown);
        let is_marked = |id| set.tags.contains_key(&id) || set.custom_data.contains_key(&id);
        // A rule may have moved a tile off the grid. So cells go by tile, and by that shift.
        let mut by_tile = BTreeMap::<(u32, [u64; 2]), Vec<Cell>>::new();
        for tile in fields.list(key)? {
            let (id, at, side) = (tile.whole("t")?, tile.pair("px")?, lattice.size.x);
            if !only_marked || is_marked(id) {
                let cell = [at.x, at.y].map(|it| (it / side).floor() as i32);
                let shift = [
                    at.x - side * f64::from(cell[0]),
                    at.y - side * f64::from(cell[1]),
                ];
                sheet
                    .budget
                    .add_cell(&mut by_tile, (id, shift.map(f64::to_bits)), cell)?;
            }
        }
        let size = set.tile_size.unwrap_or(lattice.size);
        let definition = self.layers.get(&fields.whole("layerDefUid").ok());
        let inset = definition.map_or(Vec2::ZERO, |it| it.tile_pivot) * (lattice.size.x - size.x);
        let mut stamps = BTreeMap::<u32, Vec<Stamp>>::new();
        for ((id, shift), cells) in by_tile {
            let corner = inset + Vec2::from(shift.map(f64::from_bits));
            let figures = vec![Figure::rectangle(size).mapped(|point| corner + point)];
            let cells = cells.into();
            stamps.entry(id).or_default().push(Stamp { figures, cells });
        }
        stamps.into_iter().try_for_each(|(id, stamps)| {
            let data = set.custom_data.get(&id).cloned().map(Property::Text);
            let item = Item {
                tile: Some((Arc::clone(&set.name), id)),
                tags: set.tags.get(&id).cloned().unwrap_or_default(),
                properties: data
                    .map(|it| ("customData".into(), it))
                    .into_iter()
                    .collect(),
                ..Item::new(layer, Kind::Tile)
            };
            sheet.add(item, Geometry::Cells(lattice, stamps))
        })
    }
}

impl Source for Project<'_> {
    fn read(
        &mut self,
        index: usize,
        level: &mut LevelInfo,
        sheet: Option<&mut Sheet<'_>>,
    ) -> Result<()> {
        let (Some(sheet), (file, inline)) = (sheet, &self.levels[index]) else {
            return Ok(());
        };
        let parse = || match file.as_str() {
            "" => self.files.json(inline.map_or("null", RawValue::get)),
            file => (self.files.text(&beside(self.path, file)))
                .and_then(|text| self.files.json(&text))
                .map(|mut it| {
                    it.get_mut("layerInstances")
                        .map(Value::take)
                        .unwrap_or_default()
                })
                .map_err(|error| error.within(file)),
        };
        self.files.budget.lend(parse, |layers| {
            let layers = layers
                .as_array()
                .ok_or_else(|| fault!("layerInstances is missing"))?;
            layers
                .iter()
                .try_for_each(|layer| self.layer(Node(layer), level, sheet))
        })
    }
}

fn lattice(fields: Node<'_>, layer: &Layer) -> Result<Lattice> {
    Ok(Lattice {
        origin: layer.origin,
        size: fields.vector(["__gridSize"; 2])?,
        orientation: Orientation::Orthogonal,
    })
}

fn fields(owner: Node<'_>) -> Result<Properties> {
    let field = |it: Node<'_>| (it.text("__identifier"), Property::of(it.get("__value").0));
    Ok(owner.list("fieldInstances")?.map(field).collect())
}
