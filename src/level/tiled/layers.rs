//! From a map's layers to drafts of items.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::cells;
use super::classes::Classes;
use super::documents::Documents;
use super::objects::{Object, Projection};
use super::tiles::{ID_BITS, Tile, Tilesets};
use crate::Vec2;
use crate::level::error::{LevelError, Result, fault};
use crate::level::figure::Figure;
use crate::level::info::LevelInfo;
use crate::level::item::{Item, Kind, Layer};
use crate::level::lattice::{Cell, Lattice, Orientation};
use crate::level::node::Node;
use crate::level::sheet::{Geometry, Sheet, Stamp};

pub(super) struct Map<'a, 'files, 'sheet> {
    pub sheet: &'a mut Sheet<'sheet>,
    pub documents: &'a mut Documents<'files>,
    pub classes: &'a Classes<'files>,
    pub tilesets: &'a Tilesets,
    pub path: &'a Path,
    pub level: &'a LevelInfo,
    /// From the origin of a layer.
    pub lattice: Lattice,
    pub projection: Projection,
    pub is_hexagonal: bool,
}

/// The cells of each way in which a tile is flipped, by global id.
type Flips = [(u32, Arc<Vec<Cell>>)];

impl Map<'_, '_, '_> {
    pub(super) fn layers(&mut self, owner: Node<'_>, group: Option<&Arc<Layer>>) -> Result<()> {
        for fields in owner.list("layers")? {
            if fields.text("type") == "imagelayer" {
                self.sheet.has_images = true;
                continue;
            }
            let layer = self.describe(fields, group);
            let layer = layer.map_err(|error| error.in_layer(&fields.text("name")))?;
            if fields.text("type") == "group" {
                self.layers(fields, Some(&self.sheet.share(layer)?))?;
                continue;
            }
            let layer = &self.sheet.add_layer(layer)?;
            let read = match fields.text("type").as_str() {
                "tilelayer" => self.tiles(fields, layer),
                "objectgroup" => (fields.list("objects"))
                    .and_then(|mut objects| objects.try_for_each(|it| self.object(it, layer))),
                other => Err(fault!("the type {other:?} is not known")),
            };
            read.or_else(|fault| self.sheet.add_unread(layer, fault))?;
        }
        Ok(())
    }

    fn describe(&self, fields: Node<'_>, group: Option<&Arc<Layer>>) -> Result<Layer> {
        let offset = fields.vector_or(["offsetx", "offsety"], Vec2::ZERO)?;
        Ok(Layer {
            level: self.level.name.clone(),
            name: fields.text("name"),
            class: fields.text("class"),
            properties: self.classes.properties(&fields.text("class"), &[fields])?,
            is_faint: matches!(fields.text("visible").as_str(), "0" | "false")
                || fields.number_or("opacity", 1.0).is_ok_and(|it| it < 1.0),
            group: group.cloned(),
            origin: group.map_or(self.level.origin, |it| it.origin) + offset,
            ..Layer::default()
        })
    }

    fn tiles(&mut self, fields: Node<'_>, layer: &Arc<Layer>) -> Result<()> {
        let mut by_tile = BTreeMap::<u32, Vec<_>>::new();
        for (gid, cells) in cells::by_gid(fields, self.sheet.budget)? {
            by_tile
                .entry(gid & ID_BITS)
                .or_default()
                .push((gid, Arc::new(cells)));
        }
        let lattice = self.lattice.moved(layer.origin);
        for (id, flips) in by_tile {
            let mut item = Item::new(layer, Kind::Unread);
            let read = Tile::find(self.tilesets, id).and_then(|tile| {
                // A tile that is no longer in its set has no class or property that a rule could miss.
                item.kind = if tile.is_none() {
                    Kind::Tile
                } else {
                    Kind::Unread
                };
                self.tile(&tile.ok_or_else(|| stale(id))?, &flips, layer)
            });
            if let Err(fault) = read {
                let [x, y] = flips[0].1[0];
                let fault = fault.within(format_args!("tile {id} at [{x}, {y}]"));
                let whole = |(_, cells)| Stamp {
                    figures: vec![lattice.figure()],
                    cells,
                };
                let geometry = Geometry::Cells(lattice, flips.into_iter().map(whole).collect());
                self.sheet.add_faulty(item, geometry, fault)?;
            }
        }
        Ok(())
    }

    fn tile(&mut self, tile: &Tile<'_>, flips: &Flips, layer: &Arc<Layer>) -> Result<()> {
        let lattice = self.lattice.moved(layer.origin);
        for shapes in tile.pieces(self.sheet.budget)? {
            let item = tile.item(&shapes, Object::lone(Node::MISSING), layer, self.classes)?;
            let stamp = |(gid, cells): &(u32, Arc<Vec<Cell>>)| {
                let in_cell = tile.in_cell(*gid, lattice.size, self.is_hexagonal)?;
                // On these grids an image overlaps its neighbours, and the cell is what it stands on.
                let figures = match shapes.drawn.is_none()
                    && lattice.orientation != Orientation::Orthogonal
                {
                    true => vec![lattice.figure()],
                    false => shapes
                        .figures
                        .iter()
                        .map(|it| it.mapped(&in_cell))
                        .collect(),
                };
                let cells = Arc::clone(cells);
                Ok(Stamp { figures, cells })
            };
            let stamps = flips.iter().map(stamp).collect::<Result<_>>()?;
            self.sheet.add(item, Geometry::Cells(lattice, stamps))?;
        }
        Ok(())
    }

    fn object(&mut self, own: Node<'_>, layer: &Arc<Layer>) -> Result<()> {
        let mut item = Item {
            id: own.text("id"),
            name: own.text("name"),
            ..Item::new(layer, Kind::Unread)
        };
        self.read_object(own, &mut item).or_else(|fault| {
            let place = Object::lone(own).pose(self.projection).unwrap_or_default();
            let point = Figure::point(layer.origin + place.position());
            self.sheet
                .add_faulty(item, Geometry::Object(vec![point]), fault)
        })
    }

    /// On an error, `known` has as much of the object as could be read.
    fn read_object(&mut self, own: Node<'_>, known: &mut Item) -> Result<()> {
        let (source, layer) = (own.text("template"), &Arc::clone(&known.layer));
        let template = (!source.is_empty()).then(|| self.documents.template(&source, self.path));
        let template = template.transpose()?;
        let object = Object {
            own,
            template: template
                .as_ref()
                .map_or(Node::MISSING, |it| Node(&it.object)),
        };
        (known.name, known.class) = (object.name(), object.class());
        known.properties = self
            .classes
            .properties(&known.class, &[object.template, own])?;
        let in_layer = |it: &Figure| it.mapped(|point| point + layer.origin);

        let gid = object.giving("gid");
        let gid = if gid.has("gid") { gid.whole("gid")? } else { 0 };
        if gid == 0 {
            known.kind = Kind::Outline;
            let figure = object.figure(self.projection)?;
            if figure.is_point() || object.giving("text").has("text") {
                known.kind = Kind::Marker;
            }
            return self
                .sheet
                .add(known.clone(), Geometry::Object(vec![in_layer(&figure)]));
        }
        let tilesets = template.as_ref().filter(|_| !own.has("gid"));
        let Some(tile) = Tile::find(tilesets.map_or(self.tilesets, |it| &it.tilesets), gid)? else {
            known.kind = Kind::Tile;
            return Err(stale(gid & ID_BITS));
        };
        let in_object = tile.in_object(gid, object, self.projection)?;
        for shapes in tile.pieces(self.sheet.budget)? {
            let figures = shapes
                .figures
                .iter()
                .map(|it| in_layer(&it.mapped(&in_object)));
            let item = tile.item(&shapes, object, layer, self.classes)?;
            self.sheet.add(item, Geometry::Object(figures.collect()))?;
        }
        Ok(())
    }
}

fn stale(gid: u32) -> LevelError {
    fault!("tile {gid} is in none of the tile sets")
}
