//! Editing a tile map, at a cost that follows the bodies near the tile.

use super::World;
use crate::body::BodyId;
use crate::error::Result;
use crate::grid::Within;
use crate::math::{Bounds, Vec2, tolerance};
use crate::shape::{Posed, Shape, ShapeView, Tile};
use crate::surface::Part;

/// Past this many edits between two steps, testing the whole map again is cheaper.
const MOST_EDITS: usize = 4096;
/// A contact looks at the tiles that it touches and at their neighbours.
const REACH_IN_TILES: f64 = 2.0;
/// A contact deeper than this share of a tile may have sought a way out through tiles farther off.
const DEEP: f64 = 0.25;

/// A tile that changed since the last step.
#[derive(Clone)]
pub(super) struct TileEdit {
    map: BodyId,
    /// In the map's own space.
    tile: Bounds,
}

impl World {
    /// Makes a tile of a body's [tile map](crate::Shape::tiles) solid or clear, in logarithmic time.
    /// Clones of the shape are not changed. The next step tests only the bodies near the tile again,
    /// unless the map's bounds changed.
    ///
    /// # Errors
    /// If the id is stale, the shape is not a tile map, or the tile is past the limit.
    pub fn set_tile(&mut self, id: BodyId, cell: [i32; 2], solid: bool) -> Result<()> {
        self.edit_tile(id, |shape| shape.set_tile(cell, solid))
    }

    /// Puts a tile in a cell of a body's [map of shaped tiles](Shape::tile_map), or clears the cell.
    /// It costs as little as [`World::set_tile`].
    ///
    /// # Errors
    /// If the id is stale, the shape is not such a map, or the tile is not in its set or is past the
    /// limit.
    pub fn place_tile(&mut self, id: BodyId, cell: [i32; 2], tile: Option<Tile>) -> Result<()> {
        self.edit_tile(id, |shape| shape.place_tile(cell, tile))
    }

    /// The tile that a contact or a hit is on, if the body is a [map of shaped tiles](Shape::tile_map).
    #[must_use]
    pub fn tile(&self, id: BodyId, part: Part) -> Option<Tile> {
        match (self.body(id)?.shape().view(), part) {
            (ShapeView::TileMap { cells, .. }, Part::Tile(cell)) => cells.get(cell),
            _ => None,
        }
    }

    /// `edit` returns the bounds of the tile, if it changed one.
    fn edit_tile(
        &mut self,
        id: BodyId,
        edit: impl FnOnce(&mut Shape) -> Result<Option<Bounds>>,
    ) -> Result<()> {
        let present = &self.storage.shapes[self.storage.slot(id)? as usize];
        let mut shape = present.clone();
        let Some(tile) = edit(&mut shape)? else {
            return Ok(());
        };
        // A welded map also shapes the contacts of its neighbours, and one that joins its own images
        // is tested as their union.
        let is_local = shape.has_extent_of(present)
            && self.tile_edits.len() < MOST_EDITS
            && !self.storage.is_welded(id.slot())
            && !self.storage.spans_period(id.slot());
        if !is_local {
            return self.set_shape(id, shape);
        }
        self.storage.set_shape(id.slot(), shape);
        self.tile_edits.push(TileEdit { map: id, tile });
        Ok(())
    }

    /// Marks the bodies whose touches with a map the edits may have changed.
    pub(super) fn retest_near_tile_edits(&mut self) {
        let mut edits = std::mem::take(&mut self.tile_edits);
        let (storage, index) = (&self.storage, &self.index);
        edits.retain(|edit| storage.contains(edit.map) && !self.changes.contains(edit.map.slot()));
        let mut slots = Vec::new();
        for &TileEdit { map, tile } in &edits {
            let posed @ Posed { shape, pose } = storage.posed(map.slot());
            let reach = REACH_IN_TILES * tile.size().max_abs() + shape.radius() + storage.margin;
            let near = (tile.posed(pose)).grown(reach + tolerance::band(posed.max_abs()));
            index.search(storage, &Within(near), 0.0, None, |slot, limit| {
                slots.extend(storage.may_pair(slot, map.slot()).then_some(slot));
                limit
            });
        }

        edits.sort_unstable_by_key(|edit| edit.map);
        edits.dedup_by_key(|edit| edit.map);
        let pairs = (self.history.latest.solid.iter()).zip(self.history.latest_contacts());
        for (pair, contact) in pairs.filter(|_| !edits.is_empty()) {
            for (own, other) in [(pair.a, pair.b), (pair.b, pair.a)] {
                if let Ok(found) = edits.binary_search_by_key(&own, |edit| edit.map) {
                    let Vec2 { x, y } = edits[found].tile.size();
                    slots.extend((contact.depth() > DEEP * x.min(y)).then_some(other.slot()));
                }
            }
        }
        slots.into_iter().for_each(|slot| self.retest(slot));
    }
}
