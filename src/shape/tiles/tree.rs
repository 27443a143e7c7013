//! A persistent radix tree of chunks, with 4 by 4 children to a branch.
//!
//! A branch of one child is left out, so the form depends only on which cells are occupied. An edit
//! copies those nodes on its path that a clone shares.

use std::sync::Arc;

use super::chunk::{Cell, Chunk, EMPTY, block, per_axis, share_a_chunk};
use crate::math::tree::worth_visiting;

/// The least and greatest coordinates of some cells.
pub(super) type Extent = [Cell; 2];

/// The children of a branch in Morton order, which is the order of a map's views.
const MORTON: [usize; 16] = [0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15];

#[derive(Clone, Default)]
pub(super) struct ChunkTree(Option<Arc<Node>>);

#[derive(Clone)]
struct Node {
    /// The first cell of the square that it stands for.
    corner: Cell,
    /// A child is 2 to this power cells wide. A chunk's children are its cells.
    shift: u32,
    /// The children that have edges, laid out as a chunk's masks are, and the cells that do.
    with_edges: u64,
    extent: Option<Extent>,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Chunk(Chunk),
    Branch([ChunkTree; 16]),
}

/// Counts from the least coordinate, so that order is kept. It is its own inverse.
#[inline(always)]
fn offset(coordinate: i32) -> i32 {
    coordinate ^ i32::MIN
}

#[inline(always)]
fn child_about([x, y]: Cell, shift: u32) -> usize {
    let index = |at: i32| (offset(at).cast_unsigned() >> shift & 3) as usize;
    4 * index(y) + index(x)
}

pub(super) fn joined(one: Extent, other: Extent) -> Extent {
    [
        per_axis(|axis| one[0][axis].min(other[0][axis])),
        per_axis(|axis| one[1][axis].max(other[1][axis])),
    ]
}

impl ChunkTree {
    /// Of the cells that have edges.
    #[inline]
    pub(super) fn extent(&self) -> Option<Extent> {
        self.0.as_ref()?.extent
    }

    /// The chunk that holds a cell.
    #[inline]
    pub(super) fn about(&self, cell: Cell) -> &Chunk {
        crate::counter::count(1);
        let mut tree = self;
        while let Some(node) = &tree.0 {
            match &node.content {
                Content::Branch(children) => tree = &children[child_about(cell, node.shift)],
                Content::Chunk(chunk) if share_a_chunk(node.corner, cell) => return chunk,
                Content::Chunk(_) => break,
            }
        }
        &EMPTY
    }

    /// Changes the chunk that holds a cell. Returns whether the nodes above may have to follow.
    pub(super) fn edit(&mut self, cell: Cell, change: &mut dyn FnMut(&mut Chunk)) -> bool {
        crate::counter::count(1);
        let new = |shift, content| Arc::new(Node::new(cell, shift, content));
        let shift = self.0.as_ref().and_then(|node| node.fork_for(cell));
        if let Some((shift, old)) = shift.and_then(|shift| Some((shift, self.0.take()?))) {
            let mut children: [Self; 16] = Default::default();
            let place = child_about(old.corner, shift);
            children[place].0 = Some(old);
            self.0 = Some(new(shift, Content::Branch(children)));
        }
        let is_new = self.0.is_none();
        let shared = (self.0).get_or_insert_with(|| new(0, Content::Chunk(Chunk::default())));
        let node = Arc::make_mut(shared);
        match &mut node.content {
            Content::Chunk(chunk) => {
                change(chunk);
                if chunk.occupied == 0 {
                    self.0 = None;
                    return true;
                }
            }
            Content::Branch(children) => {
                if !children[child_about(cell, node.shift)].edit(cell, change) {
                    return false;
                }
                let mut present = children.iter_mut().filter(|child| child.0.is_some());
                if let (Some(only), None) = (present.next(), present.next()) {
                    *self = std::mem::take(only);
                    return true;
                }
            }
        }
        let before = node.extent;
        node.summarize();
        is_new || shift.is_some() || node.extent != before
    }

    /// Each chunk, with its first cell, in Morton order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, &Chunk)> {
        let mut pending = Vec::from_iter(self.0.as_deref());
        std::iter::from_fn(move || {
            loop {
                let node = pending.pop()?;
                match &node.content {
                    Content::Chunk(chunk) => return Some((node.corner, chunk)),
                    Content::Branch(children) => {
                        pending.extend(
                            MORTON
                                .iter()
                                .rev()
                                .flat_map(|&it| children[it].0.as_deref()),
                        );
                    }
                }
            }
        })
    }

    /// Visits the extent of each node that has edges, before those that it can hide from a cell.
    /// `visit` gets a leaf's chunk too, and says whether to go into a branch.
    pub(super) fn outward(
        &self,
        from: Cell,
        visit: &mut impl FnMut(Extent, Option<&Chunk>) -> bool,
    ) {
        if let Some(node) = &self.0 {
            node.outward(from, visit);
        }
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over the cells that have edges.
    /// Returns the last limit.
    pub(super) fn search(
        &self,
        limit: f64,
        lower_bound: &impl Fn(Extent) -> f64,
        visit: &mut impl FnMut(Cell, &Chunk, f64) -> f64,
    ) -> f64 {
        let is_near = |node: &&Node| {
            (node.extent).is_some_and(|extent| worth_visiting(lower_bound(extent), limit))
        };
        (self.0.as_deref().filter(is_near)).map_or(limit, |node| {
            node.search([0, 0], node.width() / 2, limit, lower_bound, visit)
        })
    }
}

impl Node {
    fn new(within: Cell, shift: u32, content: Content) -> Self {
        let mut node = Self {
            corner: within,
            shift,
            with_edges: 0,
            extent: None,
            content,
        };
        let inner_bits = (node.width() << shift).wrapping_sub(1);
        node.corner = per_axis(|axis| offset(offset(within[axis]) & !inner_bits));
        node
    }

    /// In children.
    #[inline]
    fn width(&self) -> i32 {
        if self.shift == 0 { 8 } else { 4 }
    }

    /// The shift of the branch that would part a cell from this node, unless the node holds it.
    fn fork_for(&self, cell: Cell) -> Option<u32> {
        let level = (self.corner[0] ^ cell[0] | self.corner[1] ^ cell[1])
            .cast_unsigned()
            .checked_ilog2()?;
        // Shifts go 3, 5, 7 and so on.
        (level >= self.shift + self.width().ilog2()).then(|| (level - 1) | 1)
    }

    fn summarize(&mut self) {
        (self.with_edges, self.extent) = match &self.content {
            Content::Chunk(chunk) => {
                let mask = chunk.with_edges();
                let columns = mask.to_le_bytes().into_iter().fold(0, |all, row| all | row);
                let cell =
                    |offset: [u32; 2]| per_axis(|i| self.corner[i] | offset[i].cast_signed());
                let first = [columns.trailing_zeros(), mask.trailing_zeros() / 8];
                let extent = || [first, [columns.ilog2(), mask.ilog2() / 8]].map(cell);
                (mask, (mask != 0).then(extent))
            }
            Content::Branch(children) => {
                let extents = (0..16).filter_map(|index| Some((index, children[index].extent()?)));
                extents.fold((0, None), |(mask, all), (index, extent)| {
                    let all = joined(all.unwrap_or(extent), extent);
                    (mask | 1 << (index / 4 * 8 + index % 4), Some(all))
                })
            }
        };
    }

    /// The cells of a square of children. One as wide as the grid wraps round to its last cell.
    #[inline(always)]
    fn square(&self, first: Cell, width: i32) -> Extent {
        let first = per_axis(|axis| self.corner[axis].wrapping_add(first[axis] << self.shift));
        [
            first,
            per_axis(|axis| {
                first[axis]
                    .wrapping_add(width << self.shift)
                    .wrapping_sub(1)
            }),
        ]
    }

    #[inline(always)]
    fn outward(&self, from: Cell, visit: &mut impl FnMut(Extent, Option<&Chunk>) -> bool) {
        crate::counter::count(1);
        let chunk = match &self.content {
            Content::Chunk(chunk) => Some(chunk),
            Content::Branch(_) => None,
        };
        if self.extent.is_some_and(|extent| visit(extent, chunk)) {
            self.children_outward(from, visit);
        }
    }

    fn children_outward(&self, from: Cell, visit: &mut impl FnMut(Extent, Option<&Chunk>) -> bool) {
        /// The rows or columns, from each outward.
        const ORDERS: [[u8; 4]; 4] = [[0, 1, 2, 3], [1, 0, 2, 3], [2, 3, 1, 0], [3, 2, 1, 0]];
        let Content::Branch(children) = &self.content else {
            return;
        };
        let [columns, rows] = per_axis(|axis| {
            let nearest = (i64::from(from[axis]) - i64::from(self.corner[axis])) >> self.shift;
            ORDERS[nearest.clamp(0, 3) as usize]
        });
        // Listing them first spares a branch for each that is hard to predict.
        let (mut present, mut len) = ([0; 16], 0);
        for y in rows {
            for x in columns {
                present[len % 16] = 4 * y + x;
                len += (self.with_edges >> (8 * y + x) & 1) as usize;
            }
        }
        for &child in &present[..len] {
            if let Some(node) = &children[usize::from(child)].0 {
                node.outward(from, visit);
            }
        }
    }

    /// Searches the four squares of `width` children that start at `first`, the best first.
    fn search(
        &self,
        [x, y]: Cell,
        width: i32,
        mut limit: f64,
        lower_bound: &impl Fn(Extent) -> f64,
        visit: &mut impl FnMut(Cell, &Chunk, f64) -> f64,
    ) -> f64 {
        crate::counter::count(1);
        let (mut quarters, mut len) = ([(0.0, [0; 2]); 4], 0);
        let mask = block([0; 2], [width - 1; 2]);
        let has_edges =
            |dx: i32, dy: i32| u32::from(self.with_edges >> (8 * (y + dy) + x + dx) & mask != 0);
        let mut present = has_edges(0, 0)
            | has_edges(width, 0) << 1
            | has_edges(0, width) << 2
            | has_edges(width, width) << 3;
        // A quarter with no rival need not be rated, since its own quarters will be.
        let is_sole = width > 1 && present.is_power_of_two();
        while present != 0 {
            let quarter = present.trailing_zeros().cast_signed();
            let first = [x + (quarter & 1) * width, y + (quarter >> 1) * width];
            if is_sole {
                return self.search(first, width / 2, limit, lower_bound, visit);
            }
            present &= present - 1;
            let bound = lower_bound(self.square(first, width));
            if worth_visiting(bound, limit) {
                let mut place = len;
                while place > 0 && quarters[place - 1].0 > bound {
                    quarters[place] = quarters[place - 1];
                    place -= 1;
                }
                (quarters[place], len) = ((bound, first), len + 1);
            }
        }
        for &(bound, first @ [x, y]) in &quarters[..len] {
            limit = match &self.content {
                _ if !worth_visiting(bound, limit) => break,
                _ if width > 1 => self.search(first, width / 2, limit, lower_bound, visit),
                Content::Chunk(chunk) => visit(self.square(first, 1)[0], chunk, limit),
                Content::Branch(children) => {
                    children[(4 * y + x) as usize].search(limit, lower_bound, visit)
                }
            };
        }
        limit
    }
}
