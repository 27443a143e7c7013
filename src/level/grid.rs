//! The cells that become one tile map.

use std::collections::BTreeMap;

use super::budget::{Budget, cost};
use super::error::{LevelError, Result};
use super::lattice::Cell;
use crate::{Shape, Tile, TileSet, Vec2};

/// Cells of all layers and levels share a map if they agree in this, so that no seam parts them.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub cell_size: Vec2,
    /// Of cell `[0, 0]`. It is within a cell of the level's offset.
    pub position: Vec2,
    /// Each item that is a sensor has maps of its own, so that an event can name it.
    pub sensor: Option<usize>,
}

pub(super) type LayoutKey = ([u64; 4], Option<usize>);

impl Layout {
    pub(super) fn key(&self) -> LayoutKey {
        let (size, at) = (self.cell_size, self.position);
        // Adding zero makes the two zeros one.
        let bits = [size.x, size.y, at.x, at.y].map(|it| (it + 0.0).to_bits());
        (bits, self.sensor)
    }
}

pub(super) struct Grid {
    pub layout: Layout,
    set: TileSet,
    tiles: Vec<Tile>,
    /// Squares of 8 by 8 cells, as a tile map has. A cell holds 0, or 1 more than a position in `tiles`.
    chunks: BTreeMap<Cell, Box<[u32; 64]>>,
}

impl Grid {
    pub(super) fn new(layout: Layout, weld: f64) -> Result<Self> {
        Ok(Self {
            layout,
            set: TileSet::new(layout.cell_size, weld).map_err(LevelError::new)?,
            tiles: Vec::new(),
            chunks: BTreeMap::new(),
        })
    }

    /// Fills those of the cells that are free, and leaves the rest in the list. Returns false, with
    /// no change, if the shape cannot be a tile.
    pub(super) fn fill(
        &mut self,
        cells: &mut Vec<Cell>,
        shape: &Shape,
        item: usize,
        budget: &Budget,
    ) -> Result<bool> {
        let runs = || cells.chunk_by(|&a, &b| chunk_of(a) == chunk_of(b));
        let has_free = |run: &[Cell]| {
            let chunk = self.chunks.get(&chunk_of(run[0]));
            chunk.is_none_or(|it| run.iter().any(|&cell| it[slot_of(cell)] == 0))
        };
        if !runs().any(has_free) {
            return Ok(true);
        }
        budget.spend(2, cost::CHUNK)?;
        let Ok(tile) = self.set.add(shape.clone()) else {
            return Ok(false);
        };
        self.tiles.push(tile.with_tag(item as u64));
        let (own, mut taken) = (self.tiles.len() as u32, Vec::new());
        for run in runs() {
            let before = self.chunks.len();
            let chunk = (self.chunks.entry(chunk_of(run[0]))).or_insert_with(|| Box::new([0; 64]));
            for &cell in run {
                match &mut chunk[slot_of(cell)] {
                    slot @ 0 => *slot = own,
                    slot => taken.extend((*slot != own).then_some(cell)),
                }
            }
            budget.spend(self.chunks.len() - before, cost::CHUNK)?;
        }
        *cells = taken;
        Ok(true)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub(super) fn shape(&self) -> Result<Shape> {
        let cells = self.chunks.iter().flat_map(|(&[x, y], chunk)| {
            let held = (0..).zip(chunk.iter()).filter(|it| *it.1 != 0);
            held.map(move |(slot, &tile)| {
                (
                    [8 * x + slot % 8, 8 * y + slot / 8],
                    self.tiles[tile as usize - 1],
                )
            })
        });
        Shape::tile_map(&self.set, cells).map_err(LevelError::new)
    }
}

fn chunk_of(cell: Cell) -> Cell {
    cell.map(|it| it >> 3)
}

fn slot_of([x, y]: Cell) -> usize {
    (8 * (y & 7) + (x & 7)) as usize
}
