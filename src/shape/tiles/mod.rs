//! Tile maps, of plain cells or of the shapes of a set.
//!
//! A shape stays within its cell, so it can meet another only along a side. The outline of the
//! whole map is then found cell by cell, and an edit changes only the four cells beside it.
//!
//! ```text
//!   +---+---+   /|     Most edges are whole sides of solid cells, and are a bit each.
//!   | a | a | / b|     Any other cell lists its edges: here the slope b, and the block c,
//!   +---+---+----+     whose side the half block d covers in part.
//!   | a | a | c  |--+
//!   |   |   |    |d |
//!   +---+---+----+--+
//! ```

mod build;
mod cell;
mod chunk;
mod edges;
mod fit;
mod links;
mod outward;
mod pattern;
mod set;
mod tile;
mod tree;
mod view;
mod walk;

pub use set::TileSet;
pub use tile::Tile;
pub use view::{PlacedTiles, TileCells};

use crate::error::Result;
use crate::math::{Bounds, Vec2, check};
use cell::{Exposure, Neighborhood};
use chunk::{Cell, Chunk, EMPTY, bit_of, cells_of, moved, next_to, per_axis, share_a_chunk};
use pattern::{Fill, Side};
use tree::{ChunkTree, Extent, joined};

#[derive(Clone)]
pub(crate) struct TileMap {
    pub(super) size: Vec2,
    /// With none, every tile fills its cell.
    pub(super) set: Option<TileSet>,
    chunks: ChunkTree,
    /// The box about the cells that have edges.
    pub(super) bounds: Bounds,
    /// How many cells hold a tile, and how many of those hold a shape other than the whole cell.
    occupied: u64,
    shaped: u64,
}

/// What a map with no set is given in place of a tile.
const PLAIN: Tile = Tile::new(0);

impl TileMap {
    /// Of a cell that repeats, the last tile counts.
    fn new(
        size: Vec2,
        set: Option<TileSet>,
        cells: &mut dyn Iterator<Item = (Cell, Tile)>,
    ) -> Result<Self> {
        let (mut chunks, mut extent, mut next) = (ChunkTree::default(), None, cells.next());
        let fill = |tile| Self::fill(set.as_ref(), tile);
        while let Some((first, tile)) = next {
            fill(tile)?;
            chunks.edit(first, &mut |chunk| {
                while let Some((cell, tile)) = next.filter(|it| share_a_chunk(it.0, first))
                    && let Ok(fill) = fill(tile)
                {
                    chunk.put(cell, Some(fill), set.is_some().then_some(tile));
                    extent = Some(joined(extent.unwrap_or([cell; 2]), [cell; 2]));
                    next = cells.next();
                }
            });
        }
        let count = |mask: fn(&Chunk) -> u64| {
            chunks
                .iter()
                .map(|it| u64::from(mask(it.1).count_ones()))
                .sum()
        };
        let (occupied, shaped) = (count(|it| it.occupied), count(|it| it.shaped));
        let mut map = Self {
            size,
            set,
            chunks,
            bounds: Bounds::EMPTY,
            occupied,
            shaped,
        };
        extent.map_or(Ok(()), |extent| map.check(extent))?;
        for within in Vec::from_iter(map.chunks.iter().map(|it| it.0)) {
            map.expose(within, u64::MAX);
        }
        map.measure();
        Ok(map)
    }

    fn fill(set: Option<&TileSet>, tile: Tile) -> Result<Fill> {
        set.map_or(Ok(Fill::FULL), |set| Ok(set.pattern(set.check(tile)?).fill))
    }

    fn check(&self, extent: Extent) -> Result<()> {
        let Bounds { min, max } = self.span(extent);
        [min, max]
            .into_iter()
            .try_for_each(|it| check::point("a tile's corner coordinate", it).map(drop))
    }

    /// How a tile would fill a cell, if it may go there.
    fn admit(&self, cell: Cell, tile: Tile) -> Result<Fill> {
        let fill = Self::fill(self.set.as_ref(), tile)?;
        self.check(joined(self.chunks.extent().unwrap_or([cell; 2]), [cell; 2]))?;
        Ok(fill)
    }

    /// Puts in a tile that was [admitted](Self::admit), or clears the cell.
    fn put(&mut self, cell: Cell, tile: Option<(Tile, Fill)>) {
        let (tile, fill) = tile.unzip();
        let has = |mask: u64| u64::from(mask & bit_of(cell) != 0);
        self.chunks.edit(cell, &mut |chunk| {
            self.occupied -= has(chunk.occupied);
            self.shaped -= has(chunk.shaped);
            chunk.put(cell, fill, tile.filter(|_| self.set.is_some()));
            self.occupied += has(chunk.occupied);
            self.shaped += has(chunk.shaped);
        });
        let mut changed = bit_of(cell);
        for other in Side::ALL
            .into_iter()
            .filter_map(|side| moved(cell, side.outward()))
        {
            match share_a_chunk(cell, other) {
                true => changed |= bit_of(other),
                false => self.expose(other, bit_of(other)),
            }
        }
        self.expose(cell, changed);
        self.measure();
    }

    /// Works out the edges of some cells, in the chunk that holds `within`.
    fn expose(&mut self, within: Cell, cells: u64) {
        let own = self.chunks.about(within);
        if own.occupied == 0 {
            return;
        }
        // Full tiles among their like are settled a chunk at a time.
        let mut singly = own.shaped | own.listed;
        let sides = Side::ALL.map(|side| {
            let is_at_rim = cells & next_to(side, 0, u64::MAX) != 0;
            let beyond =
                moved(within, per_axis(|axis| 8 * side.outward()[axis])).filter(|_| is_at_rim);
            let beyond = beyond.map_or(&EMPTY, |cell| self.chunks.about(cell));
            singly |= own.solid & next_to(side, own.shaped, beyond.shaped);
            own.full() & !next_to(side, own.full(), beyond.full())
        });
        let exposure = |cell| (cell, self.exposure(cell));
        let mut exposures = Vec::from_iter(cells_of(within, singly & cells).map(exposure));
        self.chunks.edit(within, &mut |chunk| {
            for (mask, new) in chunk.sides.iter_mut().zip(sides) {
                *mask = *mask & !cells | new & cells;
            }
            (exposures.drain(..)).for_each(|(cell, exposure)| chunk.expose(cell, exposure));
        });
    }

    fn exposure(&self, cell: Cell) -> Exposure {
        let around = self.set.as_ref().and_then(|set| {
            let pattern = |cell: Cell| Some(set.pattern(self.tile(cell)?));
            Some(Neighborhood {
                cell,
                size: self.size,
                weld: set.reach(),
                own: pattern(cell)?,
                beside: Side::ALL.map(|side| pattern(moved(cell, side.outward())?)),
            })
        });
        around.map_or(Exposure::Sides([false; 4]), |around| around.exposure())
    }

    fn is_occupied(&self, cell: Cell) -> bool {
        self.chunks.about(cell).occupied & bit_of(cell) != 0
    }

    fn tile(&self, cell: Cell) -> Option<Tile> {
        self.chunks.about(cell).tile(cell)
    }

    /// Whether every edge is a whole side of a solid cell.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.shaped == 0
    }

    fn measure(&mut self) {
        self.bounds = (self.chunks.extent()).map_or(Bounds::EMPTY, |extent| self.span(extent));
    }

    #[inline]
    fn span(&self, [first, last]: Extent) -> Bounds {
        Bounds {
            min: self.corner(first, [0, 0]),
            max: self.corner(last, [1, 1]),
        }
    }

    #[inline]
    fn corner(&self, cell: Cell, offset: Cell) -> Vec2 {
        let line = |axis: usize| (i64::from(cell[axis]) + i64::from(offset[axis])) as f64;
        Vec2::new(line(0) * self.size.x, line(1) * self.size.y)
    }

    /// With no set, a tile counts as four, even where they are hidden.
    pub(super) fn edge_count(&self) -> u64 {
        if self.set.is_none() {
            return 4 * self.occupied;
        }
        let mut count = 0;
        self.search(0.0, &|_| 0.0, &mut |_, limit| {
            count += 1;
            limit
        });
        count
    }
}
