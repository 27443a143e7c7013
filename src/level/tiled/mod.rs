//! Tiled maps, as XML or JSON. Image layers are only art, and are passed over.
//!
//! The format is described at <https://doc.mapeditor.org/en/stable/reference/tmx-map-format/>. The
//! `tiled` crate is not used: it reads neither JSON nor tiles as XML elements, rounds to `f32`, and
//! does not say which layer or object is wrong.

mod cells;
mod files;
mod objects;
mod tiles;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::builder::{Builder, Stamp};
use super::error::{Result, fault};
use super::item::{Item, Role};
use super::node::Node;
use super::roles;
use crate::Vec2;
use files::Files;
use objects::{LAYER_CLASS, OBJECT_CLASS, describe};
use tiles::{ID_BITS, Tile, Tilesets};

struct Map<'a, 'b> {
    builder: &'a mut Builder<'b>,
    files: Files<'b>,
    path: &'a Path,
    tilesets: &'a Tilesets,
    cell_size: Vec2,
}

/// What a group gives to its layers, and a layer to its items.
#[derive(Clone)]
struct Place {
    item: Item,
    offset: Vec2,
    /// It scrolls at another speed than the level, so it is scenery.
    has_parallax: bool,
}

pub(super) fn read(path: &Path, builder: &mut Builder<'_>) -> Result<()> {
    let mut files = Files::new(builder.options);
    let root = files.read(path, "map")?;
    let root = Node(&root);
    let orientation = root.text("orientation");
    if orientation != "orthogonal" {
        return Err(fault!(
            "the orientation is {orientation:?}, but only \"orthogonal\" is supported"
        ));
    }
    let tilesets = &files.tilesets(root.list("tilesets")?, path)?;
    let cell_size = root.vector(["tilewidth", "tileheight"])?;
    let mut place = Place {
        item: Item::new(),
        offset: Vec2::ZERO,
        has_parallax: false,
    };
    describe(&mut place.item, root, &[])?;
    Map {
        builder,
        files,
        path,
        tilesets,
        cell_size,
    }
    .layers(root, &place)
}

impl Map<'_, '_> {
    fn layers(&mut self, group: Node<'_>, place: &Place) -> Result<()> {
        group.list("layers")?.try_for_each(|layer| {
            let read = self.layer(layer, place.clone());
            read.map_err(|error| error.within(format_args!("layer {:?}", layer.text("name"))))
        })
    }

    fn layer(&mut self, layer: Node<'_>, mut place: Place) -> Result<()> {
        place.item.layer += &layer.text("name");
        place.offset += layer.vector_or(["offsetx", "offsety"], Vec2::ZERO)?;
        place.has_parallax |=
            layer.vector_or(["parallaxx", "parallaxy"], Vec2::splat(1.0))? != Vec2::splat(1.0);
        describe(&mut place.item, layer, LAYER_CLASS)?;
        match layer.text("type").as_str() {
            "group" => {
                place.item.layer.push('/');
                self.layers(layer, &place)
            }
            "tilelayer" => {
                let mut by_tile = BTreeMap::<u32, Vec<_>>::new();
                for (gid, cells) in cells::by_gid(layer)? {
                    by_tile.entry(gid & ID_BITS).or_default().push((gid, cells));
                }
                by_tile.iter().try_for_each(|(&id, flips)| {
                    let (tile, [x, y]) = (self.tile(id, flips, &place), flips[0].1[0]);
                    tile.map_err(|error| error.within(format_args!("tile {id} at [{x}, {y}]")))
                })
            }
            "objectgroup" => layer.list("objects")?.try_for_each(|object| {
                let read = self.object(object, &place);
                read.map_err(|error| {
                    error.within(format_args!(
                        "object {} {:?}",
                        object.text("id"),
                        object.text("name")
                    ))
                })
            }),
            "imagelayer" => Ok(()),
            other => Err(fault!("the type {other:?} is not known")),
        }
    }

    /// `flips` has the cells of each way in which the tile is flipped.
    fn tile(&mut self, id: u32, flips: &[(u32, Vec<[i32; 2]>)], place: &Place) -> Result<()> {
        let tile = Tile::find(self.tilesets, id)?;
        for (mut item, shapes) in tile.groups(place.item.clone())? {
            // Where some tiles were given shapes, the rest were meant to have none.
            let is_bare = shapes.is_empty() && tile.set.has_shapes;
            let usual = if shapes.is_empty() {
                Role::Ignored
            } else {
                Role::Solid
            };
            let figures = tile.figures(&shapes)?;
            item.role = match figures.iter().all(|it| it.is_point()) {
                true => Role::Ignored,
                false => place.role(&item, is_bare, usual),
            };
            let stamp = |(gid, cells): &(u32, Vec<_>)| {
                let in_cell = tile.in_cell(*gid, self.cell_size)?;
                let figures = figures.iter().map(|it| it.mapped(&in_cell)).collect();
                Ok(Stamp {
                    figures,
                    cells: cells.clone(),
                })
            };
            let stamps = flips.iter().map(stamp).collect::<Result<_>>()?;
            self.builder
                .add_cells(item, [place.offset, self.cell_size], stamps)?;
        }
        Ok(())
    }

    fn object(&mut self, own: Node<'_>, place: &Place) -> Result<()> {
        let source = own.text("template");
        let template = (!source.is_empty())
            .then(|| self.files.template(&source, self.path))
            .transpose();
        let template =
            template.map_err(|error| error.within(format_args!("template {source:?}")))?;
        let inherited = Node(template.as_ref().map_or(&Value::Null, |it| &it.object));
        let fields = [inherited, own]
            .into_iter()
            .filter_map(|it| it.0.as_object())
            .flatten();
        let object = Value::from_iter(fields.map(|(key, value)| (key.clone(), value.clone())));
        let object = Node(&object);

        let item = Item {
            name: object.text("name"),
            id: own.text("id"),
            ..place.item.clone()
        };
        let pieces = if object.has("gid") {
            let tilesets = template
                .as_ref()
                .filter(|_| !own.has("gid"))
                .map_or(self.tilesets, |it| &it.tilesets);
            let gid = object.whole("gid")?;
            let tile = Tile::find(tilesets, gid)?;
            let in_object = tile.in_object(gid, object)?;
            let piece = |(item, shapes): (Item, Vec<Node<'_>>)| {
                let figures = tile
                    .figures(&shapes)?
                    .iter()
                    .map(|it| it.mapped(&in_object))
                    .collect();
                Ok((item, figures, !shapes.is_empty()))
            };
            tile.groups(item)?
                .into_iter()
                .map(piece)
                .collect::<Result<_>>()?
        } else {
            vec![(item, vec![objects::figure(object)?], false)]
        };
        for (mut item, figures, has_shapes) in pieces {
            describe(&mut item, inherited, OBJECT_CLASS)?;
            describe(&mut item, own, OBJECT_CLASS)?;

            let is_marker = object.has("text") || figures.iter().all(|it| it.is_point());
            let usual = match (object.has("gid"), item.class.is_empty()) {
                _ if has_shapes => Role::Solid,
                (true, true) => Role::Ignored,
                (false, true) if item.name.is_empty() => Role::Solid,
                _ => Role::Sensor,
            };
            item.role = if is_marker {
                Role::Ignored
            } else {
                place.role(&item, false, usual)
            };
            let figures = Vec::from_iter(
                figures
                    .iter()
                    .map(|it| it.mapped(|point| point + place.offset)),
            );
            self.builder.add_object(item, &figures)?;
        }
        Ok(())
    }
}

impl Place {
    /// With `is_bare`, a layer's name does not make it solid.
    fn role(&self, item: &Item, is_bare: bool, usual: Role) -> Role {
        (roles::by_property(item))
            .or(self.has_parallax.then_some(Role::Ignored))
            .or_else(|| roles::by_name(item))
            .or_else(|| {
                roles::by_name(&self.item)
                    .or_else(|| roles::by_layer(item))
                    .filter(|&role| !(is_bare && role == Role::Solid))
            })
            .unwrap_or(usual)
    }
}
