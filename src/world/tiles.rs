//! Editing a tile map, at a cost that follows the bodies near the tile.

use smallvec::SmallVec;

use super::World;
use super::scenery::weld_reach;
use super::storage::Storage;
use crate::body::BodyId;
use crate::error::Result;
use crate::grid::Within;
use crate::math::{Bounds, Vec2, sort_by, tolerance};
use crate::shape::{Shape, ShapeView, Tile};
use crate::surface::Part;
use crate::surface::union::BoxIndex;

/// Past this many edits between two steps, testing the whole map again is cheaper.
const MOST_EDITS: usize = 4096;
/// A contact looks at the tiles that it touches and at their neighbours.
const REACH_IN_TILES: f64 = 2.0;
/// A contact deeper than this share of a tile may have sought a way out through tiles farther off.
const DEEP: f64 = 0.25;
/// A map must be this many times as large as a body for its own size not to matter.
const LARGE: f64 = 8.0;

/// A tile that changed since the last step.
#[derive(Clone)]
pub(super) struct TileEdit {
    map: BodyId,
    /// In the map's own space.
    tile: Bounds,
    /// Whether it changed the map's bounds.
    is_resized: bool,
}

impl TileEdit {
    /// All that the tile bears on, in the map's own space.
    fn reach(&self, storage: &Storage) -> Bounds {
        let radius = storage.shapes[self.map.slot() as usize].radius();
        (self.tile).grown(REACH_IN_TILES * self.tile.size().max_abs() + radius + storage.margin)
    }
}

/// The edits since the last step, of the maps that are still there.
pub(super) struct TileEdits {
    list: Vec<TileEdit>,
    reaches: BoxIndex,
}

impl TileEdits {
    pub(super) fn new(mut list: Vec<TileEdit>, storage: &Storage) -> Self {
        list.retain(|edit| storage.contains(edit.map));
        let reaches = BoxIndex::new(list.iter().map(|edit| edit.reach(storage)).collect());
        Self { list, reaches }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The slot of each one's map, and all that it bears on in the world.
    pub(super) fn places(&self, storage: &Storage) -> impl Iterator<Item = (u32, Bounds)> {
        self.list.iter().map(|edit| {
            let posed = storage.posed(edit.map.slot());
            let place = edit.reach(storage).posed(posed.pose);
            (
                edit.map.slot(),
                place.grown(tolerance::band(posed.max_abs())),
            )
        })
    }

    /// Whether any bears on a region of a map, in that map's own space.
    pub(super) fn any_in(&self, map: u32, region: Bounds) -> bool {
        let mut near = SmallVec::new();
        self.reaches.find(region, &mut near);
        near.iter().any(|&it| self.list[it].map.slot() == map)
    }
}

impl World {
    /// Makes a tile of a body's [tile map](crate::Shape::tiles) solid or clear, in logarithmic time.
    /// Clones of the shape are not changed. The next step tests only the bodies near the tile again.
    /// A map that is not fixed is tested whole if its bounds change, or the world has welds or a period.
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
        let (slot, tag) = (id.slot(), self.storage.tag(id.slot()));
        let is_resized = !shape.has_extent_of(present);
        let is_local = match tag.is_fixed() {
            true => !is_resized || shape.has_scale_of(present),
            // A moving map meets a weld as a whole.
            false => !is_resized && !self.storage.may_have_seams(),
        };
        if !is_local || self.tile_edits.len() >= MOST_EDITS {
            return self.set_shape(id, shape);
        }
        self.check(&shape, self.storage.pose(slot), tag.is_fixed())?;
        let weld = self.storage.weld(slot);
        self.storage.set_shape(slot, shape);
        self.tile_edits.push(TileEdit {
            map: id,
            tile,
            is_resized,
        });
        if self.storage.weld(slot) != weld {
            self.note_edit(slot, tag);
        } else if is_resized {
            self.index.note_edit(slot, tag, &self.storage);
        }
        Ok(())
    }

    /// Lists the bodies whose touches with a map the edits may have changed, but for those that keep
    /// a vicinity.
    pub(super) fn find_near_tile_edits(&self, edits: &TileEdits, slots: &mut Vec<u32>) {
        let (storage, index) = (&self.storage, &self.index);
        for (map, near) in edits
            .places(storage)
            .filter(|it| !self.changes.contains(it.0))
        {
            index.search(storage, &Within(near), 0.0, None, |slot, limit| {
                slots.extend(storage.may_pair(slot, map).then_some(slot));
                limit
            });
        }

        let maps = edits.list.iter();
        let mut maps = Vec::from_iter(maps.map(|it| (it.map, it.tile.size(), it.is_resized)));
        sort_by(&mut maps, |a, b| a.0.cmp(&b.0).then(b.2.cmp(&a.2)));
        maps.dedup_by_key(|it| it.0);
        for map in maps.iter().filter(|it| it.2).map(|it| it.0.slot()) {
            // A test reads the map's size against a large body, and its centre against a one-sided one.
            let least = storage.headers[map as usize].radius() / LARGE;
            let reads_extent = |slot: u32| {
                storage.headers[slot as usize].radius() >= least
                    || storage.shapes[slot as usize].may_be_one_sided()
            };
            let bounds = storage.bounds(map).unwrap_or(Bounds::EMPTY);
            let near = Within(bounds.grown(storage.margin));
            index.search(storage, &near, 0.0, None, |slot, limit| {
                slots.extend((storage.may_pair(slot, map) && reads_extent(slot)).then_some(slot));
                limit
            });
        }
        let contacts = self.history.latest_contacts();
        let (rows, pairs) = (contacts.rows(0..contacts.len()), &self.history.latest.solid);
        for index in (0..rows.len()).take_while(|_| !maps.is_empty()) {
            let contact = rows.contact(index, pairs[index]);
            for (map, other, shift) in [
                (contact.a, contact.b, contact.shift),
                (contact.b, contact.a, -contact.shift),
            ] {
                if let Ok(found) = maps.binary_search_by_key(&map, |it| it.0) {
                    let (tile, header) = (maps[found].1, &storage.headers[other.slot() as usize]);
                    let center = storage
                        .pose(map.slot())
                        .apply_inverse(header.center() + shift);
                    let reach = Vec2::splat(weld_reach(header.radius(), center, 0.0));
                    let is_near = edits.any_in(map.slot(), Bounds::around(center, reach));
                    slots.extend(
                        (is_near || contact.depth() > DEEP * tile.x.min(tile.y))
                            .then_some(other.slot()),
                    );
                }
            }
        }
    }
}
