//! A map's exposed edges, as an outline asks for them.

use std::ops::ControlFlow::{self, Break, Continue};

use super::TileMap;
use super::chunk::{Cell, Chunk, EMPTY, bit_of, block, cells_of, moved, per_axis, share_a_chunk};
use super::links::{Spokes, partner};
use super::pattern::Side;
use crate::math::tree::{STOP, meeting};
use crate::math::{Bounds, Vec2, max, min};
use crate::surface::{CORNERS, Edge, EdgeKind, FIRST_SHAPED_ID, Part};

/// Up to this many chunks, looking each one up is quicker than walking the tree.
const FEW_CHUNKS: i64 = 32;
/// In cells. It is more than the rounding of a coordinate in the farthest cell.
const ROUNDING: f64 = 1.0 / (1 << 16) as f64;

impl TileMap {
    /// Side `i` of a cell runs from corner `i`.
    #[inline]
    pub(super) fn side(&self, cell: Cell, side: usize) -> Edge {
        let corner = |index: usize| self.corner(cell, CORNERS[index % 4]);
        Edge {
            id: side as u32 % 4,
            seed: side.is_multiple_of(4),
            ..Edge::new(
                [corner(side), corner(side + 1)],
                Part::Tile(cell),
                EdgeKind::Solid,
            )
        }
    }

    #[inline]
    pub(in crate::shape) fn edge(&self, cell: Cell, id: u32) -> Edge {
        match id.checked_sub(FIRST_SHAPED_ID) {
            None => self.side(cell, id as usize),
            Some(index) => {
                let list = self.chunks.about(cell).list(cell);
                list.expect("a key names an edge of the present map").edges[index as usize]
            }
        }
    }

    /// Visits the edges of one cell.
    #[inline(always)]
    pub(super) fn edges_of(
        &self,
        cell: Cell,
        chunk: &Chunk,
        mut visit: impl FnMut(&Edge) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(list) = chunk.list(cell) {
            return list.edges.iter().try_for_each(visit);
        }
        let is_exposed = |mask: &u64| u32::from(mask & bit_of(cell) != 0);
        let mut sides = (chunk.sides.iter()).rfold(0, |sides, mask| sides << 1 | is_exposed(mask));
        while sides != 0 {
            visit(&self.side(cell, sides.trailing_zeros() as usize))?;
            sides &= sides - 1;
        }
        Continue(())
    }

    /// The edge after `edge`, or else the one before it. `edge` may have been posed. Tiles that meet
    /// only at a corner make an inside corner, since nothing can pass between them.
    pub(in crate::shape) fn neighbor(&self, edge: &Edge, is_next: bool) -> Edge {
        let Part::Tile(cell) = edge.part else {
            return *edge;
        };
        let own = self.chunks.about(cell);
        let chunk_about = |other: Cell| match share_a_chunk(cell, other) {
            true => own,
            false => self.chunks.about(other),
        };
        if edge.id < FIRST_SHAPED_ID {
            // It leads to the cell's own next or previous side.
            let (side, turn) = (edge.id as usize, if is_next { 1 } else { 3 });
            let (out, on) = (Side(side).outward(), Side((side + turn) % 4).outward());
            let look =
                |offset| moved(cell, offset).map_or((cell, &EMPTY), |it| (it, chunk_about(it)));
            let (ahead, diagonal) = (look(on), look([on[0] + out[0], on[1] + out[1]]));
            let is_listed = |(cell, chunk): (Cell, &Chunk)| chunk.listed & bit_of(cell) != 0;
            if self.is_plain() || !(is_listed(ahead) | is_listed(diagonal) | is_listed(look(out))) {
                let is_solid = |(cell, chunk): (Cell, &Chunk)| chunk.solid & bit_of(cell) != 0;
                let (cell, side) = match (is_solid(diagonal), is_solid(ahead)) {
                    (true, _) => (diagonal.0, side + 4 - turn),
                    (false, true) => (ahead.0, side),
                    (false, false) => (cell, side + turn),
                };
                return self.side(cell, side);
            }
        }
        let edge = match own.list(cell) {
            Some(list) => list.edges[(edge.id - FIRST_SHAPED_ID) as usize],
            None => self.side(cell, edge.id as usize),
        };
        let (vertex, Bounds { min, max }) =
            (edge.ends()[usize::from(is_next)], self.span([cell; 2]));
        let steps = |at, low, high| -i32::from(at == low)..i32::from(at == high) + 1;
        let kind = |edge: &Edge| (edge.kind == EdgeKind::Solid, edge.is_one_sided());
        let gather = |leaving: bool, spokes: &mut Spokes| {
            for dy in steps(vertex.y, min.y, max.y) {
                for cell in steps(vertex.x, min.x, max.x).filter_map(|dx| moved(cell, [dx, dy])) {
                    _ = self.edges_of(cell, chunk_about(cell), |other| {
                        let end = if leaving { other.start } else { other.end };
                        if end == vertex && kind(other) == kind(&edge) {
                            spokes.push(*other);
                        }
                        Continue(())
                    });
                }
            }
        };
        let partner = partner(&edge, is_next, gather);
        debug_assert!(partner.is_some(), "as many edges leave a vertex as arrive");
        partner.unwrap_or(edge)
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over the exposed edges and the backs of
    /// one-sided ones.
    pub(in crate::shape) fn search(
        &self,
        limit: f64,
        lower_bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(&Edge, f64) -> f64,
    ) {
        let rate = |extent| lower_bound(self.span(extent));
        self.chunks
            .search(limit, &rate, &mut |cell, chunk, mut limit| {
                _ = self.edges_of(cell, chunk, |edge| {
                    limit = visit(edge, limit);
                    if limit == STOP {
                        Break(())
                    } else {
                        Continue(())
                    }
                });
                limit
            });
    }

    /// Visits the exposed edges whose boxes meet `region`, until `visit` returns [`STOP`].
    pub(in crate::shape) fn overlapping(
        &self,
        region: Bounds,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) {
        let mut offer = |edge: &Edge| {
            crate::counter::count(1);
            match region.intersects(edge.bounds()) & edge.is_exposed() && visit(edge) == STOP {
                true => Break(()),
                false => Continue(()),
            }
        };
        let (first, last) = (
            self.cell_near(region.min, -ROUNDING),
            self.cell_near(region.max, ROUNDING),
        );
        let [columns, rows] = per_axis(|axis| first[axis] >> 3..(last[axis] >> 3) + 1);
        if first[0] > last[0] || first[1] > last[1] {
            return;
        }
        if columns.len() as i64 * rows.len() as i64 > FEW_CHUNKS {
            let visit = &mut |edge: &Edge, limit| if offer(edge).is_break() { STOP } else { limit };
            return self.search(0.0, &meeting(region), visit);
        }
        for row in rows {
            for column in columns.clone() {
                let corner = [column << 3, row << 3];
                let from = per_axis(|axis| first[axis].max(corner[axis]) & 7);
                let to = per_axis(|axis| last[axis].min(corner[axis] | 7) & 7);
                let chunk = self.chunks.about(corner);
                for cell in cells_of(corner, chunk.with_edges() & block(from, to)) {
                    if self.edges_of(cell, chunk, &mut offer).is_break() {
                        return;
                    }
                }
            }
        }
    }

    /// The cell of the grid that is nearest to a point, once that is moved by `offset` cells.
    #[inline]
    fn cell_near(&self, point: Vec2, offset: f64) -> Cell {
        // Counting from the least cell makes truncation round down.
        let index = |at: f64| {
            let count = min(
                max(at + (offset - f64::from(i32::MIN)), 0.0),
                f64::from(u32::MAX),
            );
            (count as u32).cast_signed() ^ i32::MIN
        };
        [index(point.x / self.size.x), index(point.y / self.size.y)]
    }

    /// Whether a small region is solid, if the answer is the same all over it.
    pub(in crate::shape) fn throughout(&self, region: Bounds) -> Option<bool> {
        // The cell that holds `from`, with its bottom and left sides.
        let (from, mut cell) = (region.min, self.cell_near(region.min, ROUNDING));
        let corner = self.corner(cell, [0, 0]);
        cell = moved(
            cell,
            [-i32::from(from.x < corner.x), -i32::from(from.y < corner.y)],
        )?;
        let (chunk, span) = (self.chunks.about(cell), self.span([cell; 2]));
        if from.x >= span.max.x || from.y >= span.max.y {
            return None;
        }

        let (center, reach) = (region.center(), region.size().max_abs());
        let is_near = |edge: &Edge| {
            let off_line = edge.vector().cross(center - edge.start).abs();
            off_line <= 2.0 * reach * edge.vector().max_abs() && edge.bounds().intersects(region)
        };
        let (list, mut is_crossed) = (chunk.list(cell), false);
        let margins = (from - span.min).min(span.max - region.max);
        if min(margins.x, margins.y) > 0.0 {
            is_crossed = list.is_some_and(|list| list.edges.iter().any(is_near));
        } else {
            self.overlapping(region, &mut |edge| {
                is_crossed = is_near(edge);
                if is_crossed { STOP } else { 0.0 }
            });
        }
        // A ray toward +x that starts a hair above and to the right, so as to miss the cell's sides.
        let crosses = |&&[a, b]: &&[Vec2; 2]| {
            (a.y <= from.y) != (b.y <= from.y) && (b - a).cross(from - a) * (b.y - a.y) > 0.0
        };
        (!is_crossed).then(|| match list {
            Some(list) => list.rings.iter().filter(crosses).count() % 2 == 1,
            None => chunk.solid & bit_of(cell) != 0,
        })
    }
}
