//! A ray's walk from cell to cell.
//!
//! The grid is mirrored so that the ray goes up and to the right. The side of the ray that a cell's
//! far corner lies on then says which cell is next.
//!
//! ```text
//!   o-------C      `across` is how far C is to the right of the ray. Here it is negative, so the
//!   |       |.'    next cell is on the right. If the ray comes within reach of C or of a corner
//!   |     .'|      marked o, it may touch the edges of other cells too, and all of those that are
//!   +---.'--o      about this cell are visited.
//! ```

use std::hint::select_unpredictable;

use super::TileMap;
use super::chunk::{Cell, Chunk, bit_of, per_axis};
use crate::math::lanes::rounded;
use crate::math::{Vec2, max, min};
use crate::surface::Edge;

/// After this many chunks in a row with no edges, the tree is the quicker way through.
const MOST_EMPTY_CHUNKS: u32 = 6;
/// After this many cells with a corner near the ray, as along a line of the grid, so is it.
const MOST_NEAR_CELLS: u32 = 24;
/// In cells. A ray that must reach farther to its sides would be near a corner of most cells.
const MOST_REACH: f64 = 1.0 / 8.0;
/// The width of a cell across the ray, in fixed point. Integers make a step a few cycles long.
const CELL_WIDTH: f64 = (1u64 << 50) as f64;

/// What a step along x or y adds to a place, whose bytes are its bit in a mask, its column and its row.
const STEPS: [i64; 2] = [1 | 1 << 8, 8 | 1 << 16];
/// The bits of a place that has left its chunk.
const OUTSIDE: i64 = 8 << 8 | 8 << 16;

/// A ray among cells. Lengths are in cells, and the axes are mirrored.
struct CellWalk {
    /// All ones for an axis that is mirrored.
    flips: [i64; 2],
    origin: [f64; 2],
    heading: [f64; 2],
    /// The time to cross a cell.
    pace: [f64; 2],
    reach: f64,
    /// The first cell of the chunk that it is in, its place there, and the last of its [`STEPS`].
    corner: [i64; 2],
    place: i64,
    step: i64,
    /// In fixed point. A step along x adds `rise` to it, and one along y takes off `run`.
    across: i64,
    rise: i64,
    run: i64,
    near: i64,
}

impl CellWalk {
    #[inline(always)]
    fn new([origin, heading]: [Vec2; 2], scale: [f64; 2], reach: f64) -> Self {
        let (origin, heading): ([f64; 2], [f64; 2]) = (origin.into(), heading.into());
        let signed = per_axis(|i| scale[i].copysign(heading[i]));
        let flips = heading.map(|it| it.to_bits().cast_signed() >> 63);
        let heading = per_axis(|i| heading[i] * signed[i]);
        let unit = CELL_WIDTH / (heading[0] + heading[1]);
        let [run, rise] = heading.map(|it| rounded(it * unit));
        Self {
            flips,
            origin: per_axis(|i| origin[i] * signed[i]),
            heading,
            // An infinite pace times a gap of zero would be NaN.
            pace: heading.map(|it| min(1.0 / it, f64::MAX)),
            reach,
            corner: [0; 2],
            place: 0,
            step: 0,
            across: 0,
            rise,
            run,
            near: rounded(reach * CELL_WIDTH) + 1,
        }
    }

    /// Goes to the cell that holds a point of the ray, and returns whether it is near a side.
    #[inline(always)]
    fn start(&mut self, point: [f64; 2]) -> bool {
        let at = per_axis(|i| rounded(point[i] - 0.5));
        self.corner = per_axis(|i| at[i] & !7);
        self.place = (at[0] & 7) * STEPS[0] + (at[1] & 7) * STEPS[1];
        let [x, y] = per_axis(|i| (at[i] + 1) as f64 - point[i]);
        self.across = rounded(x * self.rise as f64 - y * self.run as f64);
        max((x - 0.5).abs(), (y - 0.5).abs()) >= 0.5 - self.reach
    }

    #[inline(always)]
    fn at(&self) -> [i64; 2] {
        [
            self.corner[0] + (self.place >> 8 & 15),
            self.corner[1] + (self.place >> 16),
        ]
    }

    /// Undoes the mirrors. A cell just off the grid wraps to the other end, whose edges do no harm.
    #[inline(always)]
    fn cell(&self, at: [i64; 2]) -> Cell {
        per_axis(|i| (at[i] ^ self.flips[i]) as i32)
    }

    /// When the ray is past both of these lines, or less than its reach before them.
    #[inline(always)]
    fn time_past(&self, lines: [i64; 2]) -> f64 {
        let [x, y] = per_axis(|i| (lines[i] as f64 - self.reach - self.origin[i]) * self.pace[i]);
        max(x, y)
    }

    /// The side by which the last step came into the cell.
    #[inline(always)]
    fn entry(&self) -> usize {
        let sides = [3 ^ self.flips[0] & 2, self.flips[1] & 2];
        select_unpredictable(self.step == STEPS[0], sides[0], sides[1]) as usize
    }

    #[inline(always)]
    fn is_near_a_corner(&self) -> bool {
        (self.across.abs().min(self.across + self.run)).min(self.rise - self.across) <= self.near
    }

    #[inline(always)]
    fn step(&mut self) {
        crate::counter::count(1);
        let steps = [(STEPS[0], self.rise), (STEPS[1], -self.run)];
        let (step, change) = select_unpredictable(self.across < 0, steps[0], steps[1]);
        (self.step, self.place, self.across) = (step, self.place + step, self.across + change);
    }

    /// Steps to the first cell of the chunk that is in `mask` or whose far corner is near, and
    /// returns whether there is one.
    #[inline(always)]
    fn skip_to(&mut self, mask: u64) -> bool {
        let flips = self.flips[0] & 0o07 | self.flips[1] & 0o70;
        while mask >> ((self.place ^ flips) & 63) & 1 == 0
            && (self.across + self.near).cast_unsigned() > 2 * self.near.cast_unsigned()
        {
            self.step();
            if self.place & OUTSIDE != 0 {
                return false;
            }
        }
        true
    }

    /// Goes on to the next chunk, after a step that has left its own.
    #[inline(always)]
    fn change_chunk(&mut self) {
        self.corner[0] += self.place >> 8 & 8;
        self.corner[1] += self.place >> 16 & 8;
        self.place -= 8 * self.step;
    }
}

impl TileMap {
    /// As [`Outline::along`](crate::shape::Outline::along). Returns whether it finished: it gives up
    /// where a search of the tree would do better.
    #[inline]
    pub(in crate::shape) fn walk(
        &self,
        ray: [Vec2; 2],
        reach: f64,
        mut limit: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) -> bool {
        let Some([first, last]) = self.chunks.extent() else {
            return true;
        };
        let scale = [1.0 / self.size.x, 1.0 / self.size.y];
        let mut walk = CellWalk::new(ray, scale, 2.0 * reach * max(scale[0], scale[1]));
        if walk.reach > MOST_REACH {
            return false;
        }
        let mirrored = |one: Cell, other: Cell| {
            per_axis(|i| i64::from(select_unpredictable(walk.flips[i] == 0, one[i], !other[i])))
        };
        let (first, last) = (mirrored(first, last), mirrored(last, first));
        let (enter, mut start) = (walk.time_past(first), walk.origin);
        if enter > 0.0 {
            start = per_axis(|i| start[i] + walk.heading[i] * enter);
            if enter > limit || (0..2).any(|i| start[i] > (last[i] + 2) as f64) {
                return true;
            }
        }

        // The corners other than the far one can be near only if one was in the cell before.
        let (mut is_near, mut near_cells, mut empty_chunks) = (walk.start(start), 0, 0);
        let is_past = |at: [i64; 2]| at[0] > last[0] + 1 || at[1] > last[1] + 1;
        loop {
            if !is_near {
                let chunk = self.chunks.about(walk.cell(walk.corner));
                let with_edges = chunk.with_edges();
                empty_chunks = if with_edges == 0 { empty_chunks + 1 } else { 0 };
                if with_edges == 0 && (is_past(walk.corner) || empty_chunks > MOST_EMPTY_CHUNKS) {
                    return is_past(walk.corner);
                }
                if !walk.skip_to(with_edges) {
                    walk.change_chunk();
                    if walk.time_past(walk.corner) > limit {
                        return true;
                    }
                    continue;
                }
                is_near = walk.across.abs() <= walk.near;
                if !is_near {
                    let (cell, entry) = (walk.cell(walk.at()), walk.entry());
                    walk.step();
                    let (sides, exit) = ([entry, walk.entry() ^ 2], walk.time_past(walk.at()));
                    limit = self.visit_cell(cell, chunk, sides, [exit, limit], visit);
                    if exit > limit {
                        return true;
                    }
                }
            }
            if is_near {
                let at = walk.at();
                let is_done = walk.time_past(at) > limit || is_past(at);
                if is_done || near_cells == MOST_NEAR_CELLS {
                    return is_done;
                }
                limit = self.visit_about(per_axis(|i| at[i] ^ walk.flips[i]), reach, limit, visit);
                walk.step();
                (is_near, near_cells) = (walk.is_near_a_corner(), near_cells + 1);
            }
            if walk.place & OUTSIDE != 0 {
                walk.change_chunk();
            }
        }
    }

    /// Visits what a ray may cross in a cell that it enters and leaves by two sides, the second
    /// no sooner than `exit`. Returns the new limit.
    #[inline(always)]
    fn visit_cell(
        &self,
        cell: Cell,
        chunk: &Chunk,
        sides: [usize; 2],
        [exit, mut limit]: [f64; 2],
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) -> f64 {
        if let Some(list) = chunk.list(cell) {
            let exposed = list.edges.iter().filter(|edge| edge.is_exposed());
            return exposed.fold(limit, |_, edge| visit(edge));
        }
        for (side, time) in sides.into_iter().zip([0.0, exit]) {
            if time <= limit && chunk.sides[side & 3] & bit_of(cell) != 0 {
                limit = visit(&self.side(cell, side));
            }
        }
        limit
    }

    /// Visits every edge within reach of a cell, which may be off the grid. Returns the new limit.
    #[inline(never)]
    fn visit_about(
        &self,
        cell: [i64; 2],
        reach: f64,
        mut limit: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) -> f64 {
        let nearest = cell.map(|it| it.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        self.overlapping(self.span([nearest; 2]).grown(2.0 * reach), &mut |edge| {
            limit = visit(edge);
            limit
        });
        limit
    }
}
