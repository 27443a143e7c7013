//! A persistent set of cells: a radix tree over chunks of 8 by 8 bits.
//!
//! The tree's form depends only on the cells that it holds, and an edit copies one path.

use std::sync::Arc;

use crate::math::tree::worth_visiting;
use crate::math::{Bounds, Vec2};

pub(super) type Cell = [i32; 2];

/// What a leaf holds for its 8 by 8 cells.
pub(super) trait Chunk {
    /// Bit `8 * y + x` is the cell at that offset from the chunk's corner.
    fn bits(&self) -> u64;
}

impl Chunk for u64 {
    fn bits(&self) -> u64 {
        *self
    }
}

pub(super) struct Node<C = u64> {
    /// The least and greatest coordinates of the cells below.
    pub min: Cell,
    pub max: Cell,
    pub count: u64,
    /// The key of some chunk below.
    key: u64,
    content: Content<C>,
}

enum Content<C> {
    Chunk(C),
    /// The keys below agree above this bit, which picks the child.
    Fork(u64, [Arc<Node<C>>; 2]),
}

/// Interleaves a chunk's coordinates, so that a subtree is a compact region.
pub(super) fn key_of(cell: Cell) -> u64 {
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

/// As [`Node::search`], over the cells of `bits` in the chunk that holds `within`.
#[inline]
pub(super) fn search_cells(
    (within, bits): (Cell, u64),
    mut limit: f64,
    lower_bound: &impl Fn(Cell, Cell) -> f64,
    mut visit: impl FnMut(Cell, f64) -> f64,
) -> f64 {
    /// Blocks of 4 by 4 cells and of 2 by 2, at the chunk's corner.
    const BLOCKS: [u64; 2] = [0x0f0f_0f0f, 0x0303];
    let rate = |first: u32, size: i32| {
        let min = [
            within[0] & !7 | (first & 7).cast_signed(),
            within[1] & !7 | (first >> 3).cast_signed(),
        ];
        lower_bound(min, min.map(|it| it + (size - 1)))
    };
    let mut quarters = [0, 4, 32, 36].map(|first| match bits & BLOCKS[0] << first {
        0 => (f64::INFINITY, first),
        _ => (rate(first, 4), first),
    });
    for [one, other] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
        if quarters[other].0 < quarters[one].0 {
            quarters.swap(one, other);
        }
    }
    for (bound, quarter) in quarters {
        if !worth_visiting(bound, limit) {
            break;
        }
        for first in [0, 2, 16, 18].map(|it| it + quarter) {
            let block = bits & BLOCKS[1] << first;
            if block != 0 && worth_visiting(rate(first, 2), limit) {
                for cell in cells_of(within, block) {
                    if worth_visiting(lower_bound(cell, cell), limit) {
                        limit = visit(cell, limit);
                    }
                }
            }
        }
    }
    limit
}

/// The box about a block of cells of this size.
#[inline]
pub(super) fn span(size: Vec2, min: Cell, max: Cell) -> Bounds {
    let corner = |[x, y]: Cell, offset: f64| {
        Vec2::new(
            (f64::from(x) + offset) * size.x,
            (f64::from(y) + offset) * size.y,
        )
    };
    Bounds {
        min: corner(min, 0.0),
        max: corner(max, 1.0),
    }
}

impl Node {
    pub(super) fn of_cells(cells: &[Cell]) -> Option<Arc<Self>> {
        let mut keyed: Vec<(u64, Cell)> = cells.iter().map(|&cell| (key_of(cell), cell)).collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        Self::of_sorted(&keyed, &|cells| {
            let bits = cells.iter().fold(0, |bits, &(_, cell)| bits | bit_of(cell));
            (cells[0].1, bits)
        })
    }
}

impl<C: Chunk> Node<C> {
    /// `chunk` turns the items that have one key into a cell of their chunk, and the chunk.
    pub(super) fn of_sorted<T>(
        items: &[(u64, T)],
        chunk: &impl Fn(&[(u64, T)]) -> (Cell, C),
    ) -> Option<Arc<Self>> {
        let (first, last) = (items.first()?, items.last()?);
        let Some(level) = (first.0 ^ last.0).checked_ilog2() else {
            let (within, chunk) = chunk(items);
            return Self::leaf(within, chunk);
        };
        let (low, high) = items.split_at(items.partition_point(|(key, _)| key >> level & 1 == 0));
        Self::join(Self::of_sorted(low, chunk), Self::of_sorted(high, chunk))
    }

    fn leaf(within: Cell, chunk: C) -> Option<Arc<Self>> {
        let bits = chunk.bits();
        let columns = bits.to_le_bytes().into_iter().fold(0, |all, row| all | row);
        let low = [columns.trailing_zeros(), bits.trailing_zeros() / 8];
        let high = [columns.checked_ilog2()?, bits.ilog2() / 8];
        let cell = |offset: [u32; 2]| [0, 1].map(|i| within[i] & !7 | offset[i].cast_signed());
        Some(Arc::new(Self {
            min: cell(low),
            max: cell(high),
            count: bits.count_ones().into(),
            key: key_of(within),
            content: Content::Chunk(chunk),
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

    /// The chunk that holds `cell`.
    pub(super) fn chunk_about(&self, cell: Cell) -> Option<&C> {
        let (key, mut node) = (key_of(cell), self);
        loop {
            match &node.content {
                Content::Chunk(chunk) => return (node.key == key).then_some(chunk),
                Content::Fork(bit, children) => node = &children[usize::from(key & bit != 0)],
            }
        }
    }

    /// The tree with `chunk` in place of the one that holds `cell`.
    pub(super) fn with_chunk(tree: Option<&Arc<Self>>, cell: Cell, chunk: C) -> Option<Arc<Self>> {
        let key = key_of(cell);
        match tree.map(|node| (node.key ^ key, &node.content)) {
            Some((0, Content::Chunk(_))) => Self::leaf(cell, chunk),
            Some((difference, Content::Fork(bit, children))) if difference < 2 * bit => {
                let side = usize::from(key & bit != 0);
                let edited = Self::with_chunk(Some(&children[side]), cell, chunk);
                Self::join(edited, Some(children[1 - side].clone()))
            }
            _ => Self::join(tree.cloned(), Self::leaf(cell, chunk)),
        }
    }

    /// Each chunk, with one of its cells, in order of key.
    pub(super) fn chunks(tree: Option<&Self>) -> impl Iterator<Item = (Cell, &C)> {
        let mut pending: Vec<&Self> = tree.into_iter().collect();
        std::iter::from_fn(move || {
            loop {
                let node = pending.pop()?;
                match &node.content {
                    Content::Chunk(chunk) => return Some((node.min, chunk)),
                    Content::Fork(_, [low, high]) => pending.extend([&**high, &**low]),
                }
            }
        })
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over chunks. `lower_bound` rates a
    /// block of cells, and `visit` gets a chunk with one of its cells.
    #[inline]
    pub(super) fn search(
        tree: Option<&Self>,
        limit: f64,
        lower_bound: &impl Fn(Cell, Cell) -> f64,
        visit: &mut impl FnMut(Cell, &C, f64) -> f64,
    ) {
        if let Some(root) = tree
            && worth_visiting(lower_bound(root.min, root.max), limit)
        {
            root.search_below(limit, lower_bound, visit);
        }
    }

    fn search_below(
        &self,
        mut limit: f64,
        lower_bound: &impl Fn(Cell, Cell) -> f64,
        visit: &mut impl FnMut(Cell, &C, f64) -> f64,
    ) -> f64 {
        let children = match &self.content {
            Content::Chunk(chunk) => return visit(self.min, chunk, limit),
            Content::Fork(_, children) => children,
        };
        let bounds = [0, 1].map(|i| lower_bound(children[i].min, children[i].max));
        let first = usize::from(bounds[1] < bounds[0]);
        for i in [first, 1 - first] {
            if worth_visiting(bounds[i], limit) {
                limit = children[i].search_below(limit, lower_bound, visit);
            }
        }
        limit
    }
}
