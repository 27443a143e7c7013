//! Reading a map's cells back.

use std::fmt;

use super::chunk::cells_of;
use super::{Tile, TileMap};

/// The solid cells of a tile map, from [`ShapeView::Tiles`](crate::ShapeView::Tiles).
#[derive(Clone, Copy)]
pub struct TileCells<'a>(pub(in crate::shape) &'a TileMap);

impl<'a> TileCells<'a> {
    /// Whether a cell is solid.
    #[must_use]
    pub fn contains(self, cell: [i32; 2]) -> bool {
        self.0.is_occupied(cell)
    }

    /// How many cells are solid.
    #[must_use]
    pub fn len(self) -> usize {
        usize::try_from(self.0.occupied).unwrap_or(usize::MAX)
    }

    /// Whether no cell is solid.
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.0.occupied == 0
    }

    /// Each solid cell once, in an order that depends only on which cells are solid.
    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> + 'a {
        (self.0.chunks.iter()).flat_map(|(within, chunk)| cells_of(within, chunk.occupied))
    }
}

impl fmt::Debug for TileCells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl PartialEq for TileCells<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for TileCells<'_> {}

/// The tiles of a map, from [`ShapeView::TileMap`](crate::ShapeView::TileMap).
#[derive(Clone, Copy)]
pub struct PlacedTiles<'a>(pub(in crate::shape) &'a TileMap);

impl<'a> PlacedTiles<'a> {
    /// The tile in a cell.
    #[must_use]
    pub fn get(self, cell: [i32; 2]) -> Option<Tile> {
        self.0.tile(cell)
    }

    /// Each cell that holds a tile, in an order that depends only on which cells do.
    pub fn iter(self) -> impl Iterator<Item = ([i32; 2], Tile)> + 'a {
        self.0.chunks.iter().flat_map(|(within, chunk)| {
            cells_of(within, chunk.occupied).zip(chunk.tiles.iter().copied())
        })
    }
}

impl fmt::Debug for PlacedTiles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl PartialEq for PlacedTiles<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for PlacedTiles<'_> {}
