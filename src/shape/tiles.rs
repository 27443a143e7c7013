//! Tile maps, whose boundary edges are made when they are asked for.

use std::fmt;
use std::sync::Arc;

use super::chunks::{Cell, Node, bit_of, cells_of, search_cells, span};
use crate::error::Result;
use crate::math::{Bounds, Vec2, check};
use crate::surface::{CORNERS, Edge, EdgeKind, Part};

/// Side `i` of a tile runs from corner `i` in direction `i`: bottom, right, top, left.
const DIRECTIONS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;
/// For each side, the cells whose neighbour there is in another chunk.
const RIMS: [u64; 4] = [0xff, LAST_COLUMN, 0xff << 56, FIRST_COLUMN];

#[derive(Clone)]
pub(super) struct TileMap {
    pub size: Vec2,
    root: Option<Arc<Node>>,
}

impl TileMap {
    pub(super) fn new(size: Vec2, cells: &[Cell]) -> Result<Self> {
        let root = Node::of_cells(cells);
        Self { size, root }.checked()
    }

    pub(super) fn toggled(&self, cell: Cell) -> Result<Self> {
        let bits = self.bits_about(cell) ^ bit_of(cell);
        let root = Node::with_chunk(self.root.as_ref(), cell, bits);
        Self { root, ..*self }.checked()
    }

    fn checked(self) -> Result<Self> {
        if self.root.is_some() {
            let Bounds { min, max } = self.bounds();
            check::points("a tile's corner coordinate", [min, max])?;
        }
        Ok(self)
    }

    pub(super) fn count(&self) -> u64 {
        self.root.as_ref().map_or(0, |root| root.count)
    }

    pub(super) fn bounds(&self) -> Bounds {
        (self.root.as_ref()).map_or(Bounds::EMPTY, |root| self.span(root.min, root.max))
    }

    pub(super) fn is_solid(&self, cell: Cell) -> bool {
        self.bits_about(cell) & bit_of(cell) != 0
    }

    /// Whether a small region is solid, if the answer is the same all over it.
    pub(super) fn throughout(&self, region: Bounds) -> Option<bool> {
        let cell = |p: Vec2| {
            let index = |at: f64| i32::try_from(libm::floor(at) as i64).ok();
            Some([index(p.x / self.size.x)?, index(p.y / self.size.y)?])
        };
        let (min, max) = (cell(region.min)?, cell(region.max)?);
        let solid = self.is_solid(min);
        let small = (0..2).all(|i| max[i].abs_diff(min[i]) <= 1);
        let others = [max, [min[0], max[1]], [max[0], min[1]]];
        let same = |cell: Cell| cell == min || self.is_solid(cell) == solid;
        (small && others.into_iter().all(same)).then_some(solid)
    }

    fn bits_about(&self, cell: Cell) -> u64 {
        let chunk = self.root.as_ref().and_then(|root| root.chunk_about(cell));
        chunk.copied().unwrap_or(0)
    }

    fn corner(&self, cell: Cell, offset: Cell) -> Vec2 {
        let [x, y] = [0, 1].map(|i| f64::from(cell[i]) + f64::from(offset[i]));
        Vec2::new(x * self.size.x, y * self.size.y)
    }

    pub(super) fn span(&self, min: Cell, max: Cell) -> Bounds {
        span(self.size, min, max)
    }

    pub(super) fn edge(&self, cell: Cell, side: usize) -> Edge {
        let ends = [side, side + 1].map(|corner| self.corner(cell, CORNERS[corner % 4]));
        Edge {
            id: side as u32 % 4,
            seed: side.is_multiple_of(4),
            ..Edge::new(ends, Part::Tile(cell), EdgeKind::Solid)
        }
    }

    /// Tiles that meet only at a corner make an inside corner, since nothing can pass between them.
    pub(super) fn neighbor(&self, edge: &Edge, is_next: bool) -> Edge {
        // It leads to the tile's own next or previous side.
        let turn = if is_next { 1 } else { 3 };
        let (Part::Tile(cell), side) = (edge.part, edge.id as usize) else {
            return *edge;
        };
        let ahead = beside(cell, side + turn);
        let diagonal = ahead.and_then(|ahead| beside(ahead, side));
        let solid = |cell: Option<Cell>| cell.filter(|&cell| self.is_solid(cell));
        (solid(diagonal).map(|cell| self.edge(cell, side + 4 - turn)))
            .or_else(|| solid(ahead).map(|cell| self.edge(cell, side)))
            .unwrap_or_else(|| self.edge(cell, side + turn))
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over the exposed sides.
    pub(super) fn search(
        &self,
        limit: f64,
        lower_bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(&Edge, f64) -> f64,
    ) {
        let rate = |min, max| lower_bound(self.span(min, max));
        let mut visit_chunk = |within: Cell, &bits: &u64, limit| {
            let covered = [
                bits << 8,
                bits >> 1 & !LAST_COLUMN,
                bits >> 8,
                bits << 1 & !FIRST_COLUMN,
            ];
            let border = bits & !covered.iter().fold(bits, |all, side| all & side);
            search_cells((within, border), limit, &rate, |cell, mut limit| {
                let bit = bit_of(cell);
                for side in (0..4).filter(|&side| covered[side] & bit == 0) {
                    let is_covered = RIMS[side] & bit != 0
                        && beside(cell, side).is_some_and(|it| self.is_solid(it));
                    if !is_covered {
                        limit = visit(&self.edge(cell, side), limit);
                    }
                }
                limit
            })
        };
        Node::search(self.root.as_deref(), limit, &rate, &mut visit_chunk);
    }
}

/// The cell beyond a side, unless that is off the grid.
fn beside([x, y]: Cell, side: usize) -> Option<Cell> {
    let [dx, dy] = DIRECTIONS[(side + 3) % 4];
    Some([x.checked_add(dx)?, y.checked_add(dy)?])
}

/// The solid cells of a tile map, from [`ShapeView::Tiles`](super::ShapeView::Tiles).
#[derive(Clone, Copy)]
pub struct TileCells<'a>(pub(super) &'a TileMap);

impl<'a> TileCells<'a> {
    /// Whether a cell is solid.
    #[must_use]
    pub fn contains(self, cell: [i32; 2]) -> bool {
        self.0.is_solid(cell)
    }

    /// How many cells are solid.
    #[must_use]
    pub fn len(self) -> usize {
        usize::try_from(self.0.count()).unwrap_or(usize::MAX)
    }

    /// Whether no cell is solid.
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.0.root.is_none()
    }

    /// Each solid cell once, in an order that depends only on which cells are solid.
    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> + 'a {
        Node::chunks(self.0.root.as_deref()).flat_map(|(within, bits)| cells_of(within, *bits))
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
