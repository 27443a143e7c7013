//! A block of 8 by 8 cells, as masks with a bit for each.

use std::sync::Arc;

use super::Tile;
use super::cell::{CellEdges, Exposure};
use super::pattern::{Fill, Side};

pub(super) type Cell = [i32; 2];

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// Bit `8 * y + x` of a mask is the cell at that offset from the chunk's corner.
#[derive(Clone, Default)]
pub(super) struct Chunk {
    /// The cells that hold a tile, those whose tile has area, and those whose tile is a shape other
    /// than the whole cell.
    pub occupied: u64,
    pub solid: u64,
    pub shaped: u64,
    /// For each side, the cells that are solid throughout and have all of that side exposed.
    pub sides: [u64; 4],
    /// The cells that have any other edges. They are in none of `sides`.
    pub listed: u64,
    /// One for each bit of `listed`, from the lowest.
    lists: Vec<Arc<CellEdges>>,
    /// Likewise for `occupied`. A map with no set has none.
    pub tiles: Vec<Tile>,
}

/// Stands for the chunks that a map does not have.
pub(super) static EMPTY: Chunk = Chunk {
    occupied: 0,
    solid: 0,
    shaped: 0,
    sides: [0; 4],
    listed: 0,
    lists: Vec::new(),
    tiles: Vec::new(),
};

impl Chunk {
    #[inline]
    pub(super) fn with_edges(&self) -> u64 {
        self.sides.iter().fold(self.listed, |all, side| all | side)
    }

    /// The cells that are solid throughout, as their tile is.
    pub(super) fn full(&self) -> u64 {
        self.solid & !self.shaped
    }

    pub(super) fn tile(&self, cell: Cell) -> Option<Tile> {
        self.tiles.get(rank(self.occupied, cell)?).copied()
    }

    #[inline]
    pub(super) fn list(&self, cell: Cell) -> Option<&CellEdges> {
        Some(&self.lists[rank(self.listed, cell)?])
    }

    /// Fills a cell, or with no `fill` clears it. Its edges are left as they were.
    pub(super) fn put(&mut self, cell: Cell, fill: Option<Fill>, tile: Option<Tile>) {
        if tile.is_some() || !self.tiles.is_empty() {
            splice(&mut self.tiles, self.occupied, cell, tile);
        }
        let Fill {
            is_solid,
            is_shaped,
        } = fill.unwrap_or_default();
        assign(&mut self.occupied, cell, fill.is_some());
        assign(&mut self.solid, cell, is_solid);
        assign(&mut self.shaped, cell, is_shaped);
    }

    pub(super) fn expose(&mut self, cell: Cell, exposure: Exposure) {
        let (sides, list) = match exposure {
            Exposure::Sides(sides) => (sides, None),
            Exposure::Listed(list) => ([false; 4], Some(Arc::new(list))),
        };
        for (mask, is_exposed) in self.sides.iter_mut().zip(sides) {
            assign(mask, cell, is_exposed);
        }
        let is_listed = list.is_some();
        splice(&mut self.lists, self.listed, cell, list);
        assign(&mut self.listed, cell, is_listed);
    }
}

/// `[0, 1].map(each)`, which the compiler does not always inline.
#[inline(always)]
pub(super) fn per_axis<T>(each: impl Fn(usize) -> T) -> [T; 2] {
    [each(0), each(1)]
}

fn assign(mask: &mut u64, cell: Cell, value: bool) {
    *mask = *mask & !bit_of(cell) | (u64::from(value) * bit_of(cell));
}

/// How many of the mask's cells come before this one, if it is among them.
#[inline]
fn rank(mask: u64, cell: Cell) -> Option<usize> {
    (mask & bit_of(cell) != 0).then(|| (mask & (bit_of(cell) - 1)).count_ones() as usize)
}

/// Sets or removes a cell's item, in a list that has one for each bit of `mask`.
fn splice<T>(items: &mut Vec<T>, mask: u64, cell: Cell, item: Option<T>) {
    debug_assert_eq!(items.len(), mask.count_ones() as usize);
    let at = (mask & (bit_of(cell) - 1)).count_ones() as usize;
    match (mask & bit_of(cell) != 0, item) {
        (true, Some(item)) => items[at] = item,
        (true, None) => drop(items.remove(at)),
        (false, Some(item)) => items.insert(at, item),
        (false, None) => {}
    }
}

#[inline]
pub(super) fn bit_of([x, y]: Cell) -> u64 {
    1 << (8 * (y & 7) + (x & 7))
}

#[inline]
pub(super) fn share_a_chunk(one: Cell, other: Cell) -> bool {
    (one[0] ^ other[0] | one[1] ^ other[1]) >> 3 == 0
}

/// The cells of `mask`, in the chunk that holds `within`.
#[inline]
pub(super) fn cells_of(within: Cell, mut mask: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros().cast_signed())?;
        mask &= mask - 1;
        Some([within[0] & !7 | index & 7, within[1] & !7 | index >> 3])
    })
}

/// The cells from one offset to another, both included.
#[inline]
pub(super) fn block([left, bottom]: Cell, [right, top]: Cell) -> u64 {
    let columns = (2 << right) - (1 << left);
    (FIRST_COLUMN * columns) & (u64::MAX << (8 * bottom)) & (u64::MAX >> (56 - 8 * top))
}

/// The cells whose neighbour on a side is in a mask, which is given for this chunk and the next.
pub(super) fn next_to(side: Side, own: u64, beyond: u64) -> u64 {
    match side.0 {
        0 => own << 8 | beyond >> 56,
        1 => own >> 1 & !LAST_COLUMN | beyond << 7 & LAST_COLUMN,
        2 => own >> 8 | beyond << 56,
        _ => own << 1 & !FIRST_COLUMN | beyond >> 7 & FIRST_COLUMN,
    }
}

/// `None` if that is off the grid.
#[inline]
pub(super) fn moved([x, y]: Cell, [dx, dy]: [i32; 2]) -> Option<Cell> {
    Some([x.checked_add(dx)?, y.checked_add(dy)?])
}
