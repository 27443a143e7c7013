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

use std::ops::ControlFlow::Continue;

use super::TileMap;
use super::chunk::{Cell, bit_of};
use crate::math::{Vec2, max, min};
use crate::surface::Edge;

/// After this many chunks in a row with no edges, the tree is the quicker way through.
const MOST_EMPTY_CHUNKS: u32 = 6;
/// In cells. A ray that must reach farther to its sides would be near a corner of most cells.
const MOST_REACH: f64 = 1.0 / 8.0;
/// The width of a cell across the ray, in fixed point. Integers make a step a few cycles long.
const CELL_WIDTH: f64 = (1u64 << 60) as f64;

impl TileMap {
    /// Visits the edges that come within `reach` of `origin + heading * time`, for a time from 0 to
    /// `limit`, and some others, some more than once. `visit` returns the new limit.
    ///
    /// Returns whether it finished. It gives up where a search of the tree would do better.
    #[inline]
    pub(crate) fn walk(
        &self,
        [origin, heading]: [Vec2; 2],
        reach: f64,
        limit: f64,
        mut visit: impl FnMut(&Edge) -> f64,
    ) -> bool {
        let Some([first, last]) = self.chunks.extent() else {
            return true;
        };
        let scale = [1.0 / self.size.x, 1.0 / self.size.y];
        let pad = 2.0 * reach * max(scale[0], scale[1]);
        if pad > MOST_REACH {
            return false;
        }

        // From here on, lengths are in cells, and the axes are mirrored.
        let (origin, heading): ([f64; 2], [f64; 2]) = (origin.into(), heading.into());
        let flips = heading.map(|it| -i32::from(it < 0.0));
        let origin = [0, 1].map(|i| origin[i] * scale[i] * f64::from(flips[i] | 1));
        let heading = [0, 1].map(|i| heading[i].abs() * scale[i]);
        // An infinite pace times a gap of zero would be NaN.
        let pace = heading.map(|it| min(1.0 / it, f64::MAX));
        let time_to = |axis: usize, at: f64| (at - origin[axis]) * pace[axis];
        let ends = [0, 1].map(|i| [first[i] ^ flips[i], last[i] ^ flips[i]]);
        let enter = [0, 1].map(|i| time_to(i, f64::from(ends[i][0].min(ends[i][1])) - 0.5));
        let leave = [0, 1].map(|i| time_to(i, f64::from(ends[i][0].max(ends[i][1])) + 1.5));
        let (enter, leave) = (max(enter[0], enter[1]), min(leave[0], leave[1]));
        let (mut limit, mut start) = (min(limit, leave), origin);
        if max(enter, 0.0) > limit {
            return true;
        } else if enter > 0.0 {
            start = [0, 1].map(|i| origin[i] + heading[i] * enter);
        }

        let mut at = start.map(|it| it as i64 - i64::from(it < it as i64 as f64));
        let ahead = [0, 1].map(|i| (at[i] + 1) as f64 - start[i]);
        let unit = CELL_WIDTH / (heading[0] + heading[1]);
        let mut across = ((ahead[0] * heading[1] - ahead[1] * heading[0]) * unit) as i64;
        let [run, rise] = heading.map(|it| (it * unit) as i64);
        let near = (pad * CELL_WIDTH) as i64;
        let mut starts_at_side = ahead.iter().any(|it| (it - 0.5).abs() >= 0.5 - pad);

        // A cell just off the grid wraps to the other end, whose edges do no harm.
        let cell_at = |at: [i64; 2]| -> Cell { [0, 1].map(|i| at[i] as i32 ^ flips[i]) };
        let time_into = |at: [i64; 2]| {
            max(
                time_to(0, at[0] as f64 - pad),
                time_to(1, at[1] as f64 - pad),
            )
        };
        // The side by which a step along y or x comes into a cell.
        let entries = [flips[1] & 2, 3 ^ flips[0] & 2].map(|side| side as usize);
        let (mut was_along_x, mut empty_chunks) = (false, 0);
        loop {
            let (corner, chunk) = (at, self.chunks.about(cell_at(at)));
            let with_edges = chunk.with_edges();
            empty_chunks = if with_edges == 0 { empty_chunks + 1 } else { 0 };
            if empty_chunks > MOST_EMPTY_CHUNKS {
                return false;
            }
            while (at[0] ^ corner[0] | at[1] ^ corner[1]) >> 3 == 0 {
                crate::counter::count(1);
                let (cell, is_along_x) = (cell_at(at), across < 0);
                let next = [
                    at[0] + i64::from(is_along_x),
                    at[1] + i64::from(!is_along_x),
                ];
                let is_near_corner = across.abs().min(across + run).min(rise - across) <= near;
                if (with_edges & bit_of(cell) != 0) | is_near_corner | starts_at_side {
                    if time_into(at) > limit {
                        return true;
                    }
                    let mut offer = |edge: &Edge| {
                        limit = min(visit(edge), leave);
                        limit
                    };
                    if is_near_corner | std::mem::take(&mut starts_at_side) {
                        let nearest = [0, 1].map(|i| {
                            (at[i] ^ i64::from(flips[i])).clamp(i32::MIN.into(), i32::MAX.into())
                                as i32
                        });
                        self.overlapping(self.span([nearest; 2]).grown(2.0 * reach), &mut offer);
                    } else if chunk.listed & bit_of(cell) != 0 {
                        _ = self.edges_of(cell, chunk, |edge| {
                            if edge.is_exposed() {
                                offer(edge);
                            }
                            Continue(())
                        });
                    } else {
                        let exit = entries[usize::from(is_along_x)] ^ 2;
                        for side in [entries[usize::from(was_along_x)], exit] {
                            if chunk.sides[side] & bit_of(cell) != 0
                                && offer(&self.side(cell, side)) < time_into(next)
                            {
                                return true;
                            }
                        }
                    }
                }
                across += std::hint::select_unpredictable(is_along_x, rise, -run);
                (at, was_along_x) = (next, is_along_x);
            }
            if time_into(at) > limit {
                return true;
            }
        }
    }
}
