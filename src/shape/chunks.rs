//! A persistent set of cells: a radix tree over chunks of 8 by 8 bits.
//!
//! The tree's form depends only on the cells that it holds, and an edit copies one path.

use std::sync::Arc;

pub(super) type Cell = [i32; 2];

pub(super) struct Node {
    /// The least and greatest coordinates of the cells below.
    pub min: Cell,
    pub max: Cell,
    pub count: u64,
    /// The key of some chunk below.
    key: u64,
    pub content: Content,
}

pub(super) enum Content {
    /// Bit `8 * y + x` is the cell at that offset from the chunk's corner.
    Chunk(u64),
    /// The keys below agree above this bit, which picks the child.
    Fork(u64, [Arc<Node>; 2]),
}

/// Interleaves a chunk's coordinates, so that a subtree is a compact region.
fn key_of(cell: Cell) -> u64 {
    let spread = |coordinate: i32| {
        let mut bits = u64::from((coordinate.cast_unsigned() ^ (1 << 31)) >> 3);
        bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
        bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
        (bits | bits << 1) & 0x5555_5555_5555_5555
    };
    spread(cell[0]) | spread(cell[1]) << 1
}

pub(super) fn bit_of([x, y]: Cell) -> u64 {
    1 << (8 * (y & 7) + (x & 7))
}

/// The cells of `bits`, in the chunk that holds `within`.
pub(super) fn cells_of(within: Cell, mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros().cast_signed())?;
        bits &= bits - 1;
        Some([within[0] & !7 | index & 7, within[1] & !7 | index >> 3])
    })
}

impl Node {
    pub(super) fn of_cells(cells: &[Cell]) -> Option<Arc<Self>> {
        let mut keyed: Vec<(u64, Cell)> = cells.iter().map(|&cell| (key_of(cell), cell)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        Self::of_sorted(&keyed)
    }

    fn of_sorted(cells: &[(u64, Cell)]) -> Option<Arc<Self>> {
        let (first, last) = (cells.first()?, cells.last()?);
        let Some(level) = (first.0 ^ last.0).checked_ilog2() else {
            let bits = cells.iter().fold(0, |bits, &(_, cell)| bits | bit_of(cell));
            return Self::chunk(first.1, bits);
        };
        let (low, high) = cells.split_at(cells.partition_point(|(key, _)| key >> level & 1 == 0));
        Self::join(Self::of_sorted(low), Self::of_sorted(high))
    }

    fn chunk(within: Cell, bits: u64) -> Option<Arc<Self>> {
        let columns = bits.to_le_bytes().into_iter().fold(0, |all, row| all | row);
        let low = [columns.trailing_zeros(), bits.trailing_zeros() / 8];
        let high = [columns.checked_ilog2()?, bits.ilog2() / 8];
        let cell = |offset: [u32; 2]| [0, 1].map(|i| within[i] & !7 | offset[i].cast_signed());
        Some(Arc::new(Self {
            min: cell(low),
            max: cell(high),
            count: bits.count_ones().into(),
            key: key_of(within),
            content: Content::Chunk(bits),
        }))
    }

    /// Joins two trees whose keys part above the forks of both.
    fn join(one: Option<Arc<Self>>, other: Option<Arc<Self>>) -> Option<Arc<Self>> {
        let (a, b) = match (one, other) {
            (Some(a), Some(b)) => (a, b),
            (one, other) => return one.or(other),
        };
        let bit = 1 << (a.key ^ b.key).ilog2();
        Some(Arc::new(Self {
            min: [0, 1].map(|i| a.min[i].min(b.min[i])),
            max: [0, 1].map(|i| a.max[i].max(b.max[i])),
            count: a.count + b.count,
            key: a.key,
            content: Content::Fork(bit, if a.key < b.key { [a, b] } else { [b, a] }),
        }))
    }

    /// The bits of the chunk that holds `cell`.
    pub(super) fn bits_about(&self, cell: Cell) -> u64 {
        let (key, mut node) = (key_of(cell), self);
        loop {
            match &node.content {
                Content::Chunk(bits) => return if node.key == key { *bits } else { 0 },
                Content::Fork(bit, children) => node = &children[usize::from(key & bit != 0)],
            }
        }
    }

    /// The tree with `cell` added if it was absent, and removed if it was present.
    pub(super) fn toggled(tree: Option<&Arc<Self>>, cell: Cell) -> Option<Arc<Self>> {
        let key = key_of(cell);
        match tree.map(|node| (node.key ^ key, &node.content)) {
            Some((0, Content::Chunk(bits))) => Self::chunk(cell, bits ^ bit_of(cell)),
            Some((difference, Content::Fork(bit, children))) if difference < 2 * bit => {
                let side = usize::from(key & bit != 0);
                let edited = Self::toggled(Some(&children[side]), cell);
                Self::join(edited, Some(children[1 - side].clone()))
            }
            _ => Self::join(tree.cloned(), Self::chunk(cell, bit_of(cell))),
        }
    }
}
