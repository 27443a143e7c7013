//! Making and editing the shapes that are maps of tiles from a set.

use super::concave::Recipe;
use super::tile_set::ShapedMap;
use super::{Shape, ShapeView, Tile, TileSet};
use crate::error::{Error, Result};
use crate::math::Bounds;

impl Shape {
    /// A tile map with no seams, whose cells hold the shapes of a set. The cells lie as in
    /// [`Shape::tiles`]. Of a cell that repeats, the last tile counts.
    ///
    /// # Errors
    /// If a tile is not in the set, or reaches past the limit.
    pub fn tile_map(
        set: &TileSet,
        cells: impl IntoIterator<Item = ([i32; 2], Tile)>,
    ) -> Result<Self> {
        Ok(Recipe::Shaped(ShapedMap::new(set.clone(), cells)?).into_shape())
    }

    /// Returns the cell's bounds, if it changed. Clones of the shape keep the old map.
    pub(crate) fn place_tile(
        &mut self,
        cell: [i32; 2],
        tile: Option<Tile>,
    ) -> Result<Option<Bounds>> {
        let ShapeView::TileMap { cells, radius, .. } = self.view() else {
            let needed = "a tile map made from a tile set";
            return Err(Error::WrongShape { needed });
        };
        if cells.get(cell) == tile {
            return Ok(None);
        }
        let (bounds, edited) = (cells.0.span(cell, cell), cells.0.with(cell, tile)?);
        *self = Recipe::Shaped(edited).into_shape().rounded(radius)?;
        Ok(Some(bounds))
    }
}
