//! LDtk projects: integer grids and entities. Layers of tiles are only art, and are passed over.
//!
//! The format is described at <https://ldtk.io/json>.

use std::collections::BTreeMap;
use std::path::Path;

use super::builder::{Builder, Stamp};
use super::error::{Result, fault};
use super::figure::Figure;
use super::item::{Item, Property, Role};
use super::node::{Node, parse_json};
use super::roles;
use crate::Vec2;

struct Project<'a, 'b> {
    builder: &'a mut Builder<'b>,
    folder: &'a Path,
    layer_definitions: Vec<Node<'a>>,
    /// The world and depth of the first level. Levels elsewhere would lie on top of its own.
    first_plane: Option<[Property; 2]>,
}

/// What a level gives to its layers, and a layer to its items.
struct Place {
    item: Item,
    origin: Vec2,
    is_on_first_plane: bool,
}

pub(super) fn read(path: &Path, builder: &mut Builder<'_>) -> Result<()> {
    let root = parse_json(&builder.options.read_text(path)?)?;
    let root = Node(&root);
    if !root.has("defs") || !root.has("levels") {
        return Err(fault!(
            "it is not an LDtk project: it has no \"defs\" or no \"levels\""
        ));
    }
    let mut project = Project {
        builder,
        folder: path.parent().unwrap_or(path),
        layer_definitions: root.get("defs").list("layers")?.collect(),
        first_plane: None,
    };
    std::iter::once(root)
        .chain(root.list("worlds")?)
        .try_for_each(|world| project.world(world))
}

impl Project<'_, '_> {
    fn world(&mut self, world: Node<'_>) -> Result<()> {
        // The levels of a linear world have no position of their own.
        let (layout, mut lengths) = (world.text("worldLayout"), Vec2::ZERO);
        for level in world.list("levels")? {
            let mut read = || {
                let origin = match layout.as_str() {
                    "LinearHorizontal" => Vec2::X * lengths.x,
                    "LinearVertical" => Vec2::Y * lengths.y,
                    _ => level.vector(["worldX", "worldY"])?,
                };
                lengths += level.vector(["pxWid", "pxHei"])?;
                self.level(level, world, origin)
            };
            read().map_err(|error| {
                error.within(format_args!("level {:?}", level.text("identifier")))
            })?;
        }
        Ok(())
    }

    fn level(&mut self, level: Node<'_>, world: Node<'_>, origin: Vec2) -> Result<()> {
        let external;
        let level = match level.text("externalRelPath").as_str() {
            "" => level,
            file => {
                let text = self.builder.options.read_text(&self.folder.join(file));
                external = text
                    .and_then(|text| parse_json(&text))
                    .map_err(|error| error.within(file))?;
                Node(&external)
            }
        };
        if !level.has("layerInstances") {
            return Err(fault!("layerInstances is missing"));
        }
        let plane = [
            Property::Text(world.text("identifier")),
            Property::Number(level.number_or("worldDepth", 0.0)?),
        ];
        let is_on_first_plane = *self.first_plane.get_or_insert(plane.clone()) == plane;
        let mut item = Item {
            level: level.text("identifier"),
            ..Item::new()
        };
        item.properties.extend(
            ["world", "worldDepth"]
                .map(String::from)
                .into_iter()
                .zip(plane),
        );
        add_fields(&mut item, level)?;

        for layer in level.list("layerInstances")? {
            let name = layer.text("__identifier");
            let mut read = || {
                let offset =
                    layer.vector_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], Vec2::ZERO)?;
                let item = Item {
                    layer: name.clone(),
                    ..item.clone()
                };
                self.layer(
                    layer,
                    &Place {
                        item,
                        origin: origin + offset,
                        is_on_first_plane,
                    },
                )
            };
            read().map_err(|error| error.within(format_args!("layer {name:?}")))?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: Node<'_>, place: &Place) -> Result<()> {
        match layer.text("__type").as_str() {
            "IntGrid" => self.grid(layer, place),
            "Entities" => layer.list("entityInstances")?.try_for_each(|entity| {
                let within = format_args!(
                    "entity {} {:?}",
                    entity.text("iid"),
                    entity.text("__identifier")
                )
                .to_string();
                self.entity(entity, place)
                    .map_err(|error| error.within(within))
            }),
            "Tiles" | "AutoLayer" => Ok(()),
            other => Err(fault!("the type {other:?} is not known")),
        }
    }

    fn grid(&mut self, layer: Node<'_>, place: &Place) -> Result<()> {
        let (width, height) = (layer.whole::<u16>("__cWid")?, layer.whole::<u16>("__cHei")?);
        let (values, size) = (layer.list("intGridCsv")?, layer.vector(["__gridSize"; 2])?);
        if values.len() != usize::from(width) * usize::from(height) {
            return Err(fault!(
                "intGridCsv has {} values, but the layer is {width} by {height}",
                values.len()
            ));
        }
        let mut by_value = BTreeMap::<u32, Vec<_>>::new();
        for (value, cell) in values.zip((0..height).flat_map(|y| (0..width).map(move |x| [x, y]))) {
            by_value
                .entry(value.as_whole("a grid value")?)
                .or_default()
                .push(cell.map(i32::from));
        }
        let is_own = |it: &&Node<'_>| it.get("uid").0 == layer.get("layerDefUid").0;
        let definition = self
            .layer_definitions
            .iter()
            .find(is_own)
            .copied()
            .unwrap_or(layer);
        for (value, cells) in by_value.split_off(&1) {
            let named = definition
                .list("intGridValues")?
                .find(|it| it.whole("value") == Ok(value));
            let name = named.map(|it| it.text("identifier")).unwrap_or_default();
            let item = Item {
                class: name.clone(),
                name,
                value: Some(value),
                ..place.item.clone()
            };
            let role = roles::by_name(&item).or_else(|| roles::by_layer(&item));
            let stamp = Stamp {
                figures: vec![Figure::rectangle(size)],
                cells,
            };
            self.builder.add_cells(
                place.with_role(item, role.unwrap_or(Role::Solid)),
                [place.origin, size],
                vec![stamp],
            )?;
        }
        Ok(())
    }

    fn entity(&mut self, entity: Node<'_>, place: &Place) -> Result<()> {
        let pair = |key| {
            let [x, y] = [0, 1].map(|index| Node(&entity.get(key).0[index]).as_number(key));
            x.and_then(|x| Ok(Vec2::new(x, y?)))
        };
        let (size, pivot) = (entity.vector(["width", "height"])?, pair("__pivot")?);
        let corner = place.origin + pair("px")? - Vec2::new(pivot.x * size.x, pivot.y * size.y);
        let name = entity.text("__identifier");
        let mut item = Item {
            class: name.clone(),
            name,
            id: entity.text("iid"),
            ..place.item.clone()
        };
        item.properties
            .insert("tags".into(), Property::of(entity.get("__tags").0));
        add_fields(&mut item, entity)?;
        let role = roles::by_property(&item).or_else(|| roles::by_name(&item));
        let figure = Figure::rectangle(size).mapped(|point| corner + point);
        self.builder.add_object(
            place.with_role(item, role.unwrap_or(Role::Sensor)),
            &[figure],
        )
    }
}

impl Place {
    fn with_role(&self, item: Item, role: Role) -> Item {
        let role = if self.is_on_first_plane {
            role
        } else {
            Role::Ignored
        };
        Item { role, ..item }
    }
}

fn add_fields(item: &mut Item, owner: Node<'_>) -> Result<()> {
    let field = |it: Node<'_>| (it.text("__identifier"), Property::of(it.get("__value").0));
    item.properties
        .extend(owner.list("fieldInstances")?.map(field));
    Ok(())
}
