//! Making and editing the shapes that are tile maps.

use std::sync::Arc;

use super::chunk::Cell;
use super::{PLAIN, Tile, TileMap, TileSet};
use crate::error::{Error, Result};
use crate::math::{Bounds, Vec2, check, power_of_two_above};
use crate::shape::concave::Recipe;
use crate::shape::{Form, Shape};

impl Shape {
    /// A tile map with no seams. Cell `[x, y]` covers `x * w ..= (x + 1) * w` and
    /// `y * h ..= (y + 1) * h`. Cells may repeat, and a map may be empty.
    ///
    /// # Errors
    /// If a side of a tile is not finite and above zero, or a tile reaches past the limit.
    pub fn tiles(
        tile_size: impl Into<Vec2>,
        cells: impl IntoIterator<Item = [i32; 2]>,
    ) -> Result<Self> {
        let size = tile_size.into();
        check::positive("the tile width", size.x)?;
        check::positive("the tile height", size.y)?;
        let mut cells = cells.into_iter().map(|cell| (cell, PLAIN));
        Ok(Recipe::Tiles(TileMap::new(size, None, &mut cells)?).into_shape())
    }

    /// A tile map with no seams, whose cells hold the shapes of a set. The cells lie as in
    /// [`Shape::tiles`]. Of a cell that repeats, the last tile counts.
    ///
    /// # Errors
    /// If a tile is not in the set, or reaches past the limit.
    pub fn tile_map(
        set: &TileSet,
        cells: impl IntoIterator<Item = ([i32; 2], Tile)>,
    ) -> Result<Self> {
        let map = TileMap::new(set.tile_size(), Some(set.clone()), &mut cells.into_iter())?;
        Ok(Recipe::Tiles(map).into_shape())
    }

    /// Makes a tile of a [plain map](Shape::tiles) solid or clear, in logarithmic time, and returns its
    /// bounds if it changed. Clones keep the old map, so edit a body's with
    /// [`World::set_tile`](crate::World::set_tile).
    ///
    /// ```
    /// # use hitgrid::Shape;
    /// let whole = Shape::tiles([1.0, 1.0], [[0, 0], [1, 0]])?;
    /// let mut dug = whole.clone();
    /// assert!(dug.set_tile([1, 0], false)?.is_some());
    /// assert_eq!((whole.area(), dug), (2.0, Shape::tiles([1.0, 1.0], [[0, 0]])?));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is not such a map, or the tile is past the limit.
    pub fn set_tile(&mut self, cell: [i32; 2], solid: bool) -> Result<Option<Bounds>> {
        let needed = "a tile map of plain cells";
        let map = self.as_tiles().filter(|map| map.set.is_none());
        if map.ok_or(Error::WrongShape { needed })?.is_occupied(cell) == solid {
            return Ok(None);
        }
        self.put_tile(cell, solid.then_some(PLAIN))
    }

    /// As [`Shape::set_tile`], for a [map of shaped tiles](Shape::tile_map). `None` clears the cell.
    ///
    /// # Errors
    /// If the shape is not such a map, or the tile is not in its set or is past the limit.
    pub fn place_tile(&mut self, cell: [i32; 2], tile: Option<Tile>) -> Result<Option<Bounds>> {
        let needed = "a tile map made from a tile set";
        let map = self.as_tiles().filter(|map| map.set.is_some());
        if map.ok_or(Error::WrongShape { needed })?.tile(cell) == tile {
            return Ok(None);
        }
        self.put_tile(cell, tile)
    }

    fn put_tile(&mut self, cell: Cell, tile: Option<Tile>) -> Result<Option<Bounds>> {
        let map = self.as_tiles().expect("the caller found a map");
        let admitted = |tile| Ok((tile, map.admit(cell, tile)?));
        let (tile, span) = (tile.map(admitted).transpose()?, map.span([cell; 2]));
        if let Form::Concave(concave) = &mut self.form
            && let concave = Arc::make_mut(concave)
            && let Recipe::Tiles(map) = &mut concave.recipe
        {
            let before = map.bounds;
            map.put(cell, tile);
            if map.bounds != before {
                (concave.core_circle, concave.core_box, concave.max_abs) = concave.recipe.extent();
            }
        }
        Ok(Some(span))
    }

    fn as_tiles(&self) -> Option<&TileMap> {
        match &self.as_concave()?.recipe {
            Recipe::Tiles(map) => Some(map),
            _ => None,
        }
    }

    /// Whether two tile maps have the same bounds.
    pub(crate) fn has_extent_of(&self, other: &Self) -> bool {
        let extent = |shape: &Self| Some(shape.as_tiles()?.bounds);
        extent(self) == extent(other)
    }

    /// Whether they have the same tolerances. A tile in which they differ then changes nothing for a
    /// small shape far from it.
    pub(crate) fn has_scale_of(&self, other: &Self) -> bool {
        let scale = |shape: &Self| {
            let radius = power_of_two_above(shape.bounding_circle().radius);
            Some((shape.as_concave()?.max_abs, radius))
        };
        scale(self) == scale(other)
    }
}
