//! The cells that become one tile map.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::{Shape, Tile, TileSet, Vec2};

pub(super) type Cell = [i32; 2];

/// Cells of all layers and levels share a map if they agree in this, so that no seam parts them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub cell_size: Vec2,
    /// Of cell `[0, 0]`. It is within a cell of the origin.
    pub position: Vec2,
    /// Each item that is a sensor has maps of its own, so that an event can name it.
    pub sensor: Option<usize>,
}

pub(super) struct Grid {
    pub layout: Layout,
    set: TileSet,
    cells: BTreeMap<Cell, Tile>,
}

impl Grid {
    pub(super) fn new(layout: Layout, weld: f64) -> Result<Self> {
        let (set, cells) = (TileSet::new(layout.cell_size, weld)?, BTreeMap::new());
        Ok(Self { layout, set, cells })
    }

    /// Fills those of the cells that are free, and leaves the rest in the list.
    ///
    /// # Errors
    /// If the shape cannot be a tile.
    pub(super) fn fill(&mut self, cells: &mut Vec<Cell>, shape: &Shape, item: usize) -> Result<()> {
        if cells.iter().any(|cell| !self.cells.contains_key(cell)) {
            let tile = self.set.add(shape.clone())?.with_tag(item as u64);
            cells.retain(|&cell| *self.cells.entry(cell).or_insert(tile) != tile);
        }
        Ok(())
    }

    pub(super) fn shape(&self) -> Result<Shape> {
        Shape::tile_map(
            &self.set,
            self.cells.iter().map(|(&cell, &tile)| (cell, tile)),
        )
    }
}
