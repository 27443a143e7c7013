//! A persistent map from cells to values, on the tree of chunks.

use std::sync::Arc;

use super::chunks::{Cell, Chunk, Node, bit_of, cells_of, key_of, search_cells};

#[derive(Clone)]
pub(super) struct CellMap<T> {
    root: Option<Arc<Node<Values<T>>>>,
}

struct Values<T> {
    bits: u64,
    /// One for each bit that is set, from the lowest.
    values: Vec<T>,
}

impl<T> Chunk for Values<T> {
    fn bits(&self) -> u64 {
        self.bits
    }
}

impl<T> Values<T> {
    fn rank(&self, cell: Cell) -> usize {
        (self.bits & (bit_of(cell) - 1)).count_ones() as usize
    }
}

impl<T: Clone> CellMap<T> {
    /// Of a cell that repeats, the last value counts.
    pub(super) fn new(mut cells: Vec<(Cell, T)>) -> Self {
        cells.reverse();
        let mut keyed: Vec<_> = (cells.into_iter().map(|it| (key_of(it.0), it))).collect();
        keyed.sort_by_key(|&(key, (cell, _))| (key, bit_of(cell)));
        keyed.dedup_by_key(|(_, (cell, _))| *cell);
        let chunk = |cells: &[(u64, (Cell, T))]| {
            let bits = (cells.iter()).fold(0, |bits, (_, (cell, _))| bits | bit_of(*cell));
            let values = cells.iter().map(|(_, (_, value))| value.clone()).collect();
            (cells[0].1.0, Values { bits, values })
        };
        let root = Node::of_sorted(&keyed, &chunk);
        Self { root }
    }

    pub(super) fn with(&self, cell: Cell, value: Option<T>) -> Self {
        let old = self.root.as_ref().and_then(|root| root.chunk_about(cell));
        let (mut bits, bit) = (old.map_or(0, Chunk::bits), bit_of(cell));
        if bits & bit == 0 && value.is_none() {
            return self.clone();
        }
        let mut values = old.map_or(Vec::new(), |old| old.values.clone());
        let rank = old.map_or(0, |old| old.rank(cell));
        let replaced = rank..rank + usize::from(bits & bit != 0);
        bits = if value.is_some() {
            bits | bit
        } else {
            bits & !bit
        };
        values.splice(replaced, value);
        let root = Node::with_chunk(self.root.as_ref(), cell, Values { bits, values });
        Self { root }
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Option<&T> {
        let chunk = self.root.as_ref()?.chunk_about(cell)?;
        (chunk.bits & bit_of(cell) != 0).then(|| &chunk.values[chunk.rank(cell)])
    }

    /// The least and greatest coordinates of the cells.
    pub(super) fn extent(&self) -> Option<[Cell; 2]> {
        self.root.as_ref().map(|root| [root.min, root.max])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        Node::chunks(self.root.as_deref())
            .flat_map(|(within, chunk)| cells_of(within, chunk.bits).zip(&chunk.values))
    }

    /// Visits the values in the cells that `lower_bound` rates within the limit.
    pub(super) fn search(
        &self,
        limit: f64,
        lower_bound: &impl Fn(Cell, Cell) -> f64,
        visit: &mut impl FnMut(Cell, &T, f64) -> f64,
    ) {
        let mut visit_chunk = |within: Cell, chunk: &Values<T>, limit| {
            search_cells((within, chunk.bits), limit, lower_bound, |cell, limit| {
                visit(cell, &chunk.values[chunk.rank(cell)], limit)
            })
        };
        Node::search(self.root.as_deref(), limit, lower_bound, &mut visit_chunk);
    }
}
