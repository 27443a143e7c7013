//! Many rays through one map. Each goes along its longer axis, a strip of 8 cells at a time.
//!
//! ```text
//!   +--------+--------+      A strip meets at most three chunks. If none has an edge, it is passed
//!   |        |   ..-''|      in one step. Otherwise the ray's rows in each column are a few bits, to
//!   +-----..-+-''-----+      test against that column's. Rays that follow each other by angle meet
//!   |..-''   |        |      the same chunks, so those are kept at hand.
//!   +--------+--------+
//! ```

use std::ops::ControlFlow::Continue;

use super::TileMap;
use super::chunk::{Chunk, EMPTY, per_axis};
use crate::math::{Vec2, max};
use crate::surface::Edge;

/// Rows are in fixed point, with this many bits after it.
const POINT: u32 = 30;
const ONE: f64 = (1u64 << POINT) as f64;
/// A longer way is left to a lone ray, which skips open space by the tree.
const MOST_STRIPS: i64 = 512;
/// In cells. It is more than a row's rounding after so many strips, in the farthest cell.
const ROUNDING: f64 = 1.0 / (1 << 15) as f64;
/// In cells. A ray that reaches farther to its sides could meet a fourth chunk in a strip.
const MOST_REACH: f64 = 1.0;
/// The side of the square of chunks that are kept.
const KEPT: usize = 32;

#[derive(Clone, Copy)]
struct Kept<'a> {
    key: u64,
    /// The cells that have edges, with a byte for each x, and with a byte for each y.
    masks: [u64; 2],
    chunk: &'a Chunk,
}

pub(crate) struct Strips<'a> {
    map: &'a TileMap,
    scale: [f64; 2],
    kept: Box<[Kept<'a>; KEPT * KEPT]>,
}

impl<'a> Strips<'a> {
    pub(in crate::shape) fn new(map: &'a TileMap) -> Self {
        // No chunk has this key.
        let (key, masks, chunk) = (1 << 63, [0; 2], &EMPTY);
        Self {
            map,
            scale: [1.0 / map.size.x, 1.0 / map.size.y],
            kept: Box::new([Kept { key, masks, chunk }; KEPT * KEPT]),
        }
    }

    /// As [`Outline::along`](crate::shape::Outline::along), but visits no edge twice, and may leave
    /// out those within `reach` of the origin. Returns the time at which it gave up, or infinity.
    #[inline(always)]
    pub(crate) fn along(
        &mut self,
        [origin, heading]: [Vec2; 2],
        reach: f64,
        limit: f64,
        mut visit: impl FnMut(&Edge) -> f64,
    ) -> f64 {
        let [origin, heading] =
            [origin, heading].map(|it| [it.x * self.scale[0], it.y * self.scale[1]]);
        let reach = 2.0 * reach * max(self.scale[0], self.scale[1]) + ROUNDING;
        if reach > MOST_REACH || max(origin[0].abs(), origin[1].abs()) > f64::from(i32::MAX) {
            return 0.0;
        }
        match heading[0].abs() >= heading[1].abs() {
            true => self.walk::<0>(origin, heading, reach, limit, &mut visit),
            false => self.walk::<1>(origin, heading, reach, limit, &mut visit),
        }
    }

    /// Lengths are in cells. Columns are counted along `AXIS`, and rows across it.
    #[inline(always)]
    fn walk<const AXIS: usize>(
        &mut self,
        origin: [f64; 2],
        heading: [f64; 2],
        reach: f64,
        limit: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) -> f64 {
        let Some([first, last]) = self.map.chunks.extent() else {
            return f64::INFINITY;
        };
        let (speed, is_forward) = (heading[AXIS].abs(), heading[AXIS] > 0.0);
        let (step, flip) = if is_forward { (1, 0) } else { (-1, 7) };
        let mut strip = (origin[AXIS] * ONE) as i64 >> (POINT + 3);
        // The origin is this far into its strip.
        let into = (origin[AXIS] - (8 * (strip + i64::from(!is_forward))) as f64).abs();
        let slope = heading[1 - AXIS] / speed;
        let (rise, pad) = ((slope * ONE) as i64, (reach * ONE) as i64);
        let row = ((origin[1 - AXIS] - slope * into) * ONE) as i64;
        // The rows that it comes near in the strip's first column.
        let (mut low, mut high) = (row + rise.min(0) - pad, row + rise.max(0) + pad);

        let to_border = |axis: usize| {
            let room = match heading[axis] > 0.0 {
                true => f64::from(last[axis]) + 1.0 - origin[axis],
                false => origin[axis] - f64::from(first[axis]),
            };
            // A ray along the other axis never comes to it.
            max(room + reach, 0.0) / max(heading[axis].abs(), f64::MIN_POSITIVE)
        };
        let columns_by = |time: f64| (time * speed + into + reach) as i64;
        let mut end = columns_by(limit)
            .min(columns_by(to_border(0)))
            .min(columns_by(to_border(1)));
        let mut start = into as i64;
        for passed in (0..8 * MOST_STRIPS).step_by(8) {
            if passed > end {
                return f64::INFINITY;
            }
            let bottom = (low + 7 * rise.min(0)) >> (POINT + 3);
            let top = (high + 7 * rise.max(0)) >> (POINT + 3);
            let mut mask = |row: i64| {
                self.about(per_axis(|i| if i == AXIS { strip } else { row }))
                    .masks[AXIS]
            };
            let masks = [
                mask(bottom),
                mask(top.min(bottom + 1)),
                if top > bottom + 1 { mask(top) } else { 0 },
            ];
            if masks != [0; 3] {
                for column in start..8 {
                    let [from, to] =
                        [low, high].map(|it| ((it + column * rise) >> POINT) - 8 * bottom);
                    let byte = |mask: u64| mask >> (8 * (column ^ flip)) & 0xff;
                    let cells = byte(masks[0]) | byte(masks[1]) << 8 | byte(masks[2]) << 16;
                    let mut rows = cells & ((2 << to) - (1 << from));
                    while rows != 0 {
                        if passed + column > end {
                            return f64::INFINITY;
                        }
                        let row = 8 * bottom + i64::from(rows.trailing_zeros());
                        let cell = per_axis(|i| {
                            if i == AXIS {
                                8 * strip + (column ^ flip)
                            } else {
                                row
                            }
                        });
                        let chunk = self.about(cell.map(|it| it >> 3)).chunk;
                        _ = self.map.edges_of(cell.map(|it| it as i32), chunk, |edge| {
                            if edge.is_exposed() {
                                end = end.min(columns_by(visit(edge)));
                            }
                            Continue(())
                        });
                        rows &= rows - 1;
                    }
                }
            }
            crate::counter::count(1);
            (strip, start, low, high) = (strip + step, 0, low + 8 * rise, high + 8 * rise);
        }
        (8 * MOST_STRIPS - 16) as f64 / speed
    }

    /// The chunk with these coordinates, counted in chunks.
    #[inline(always)]
    fn about(&mut self, [x, y]: [i64; 2]) -> &Kept<'a> {
        let key = (x << 32 | y & 0xffff_ffff).cast_unsigned();
        let kept = &mut self.kept[x as usize % KEPT * KEPT + y as usize % KEPT];
        if kept.key != key {
            let cell = i32::try_from(8 * x).ok().zip(i32::try_from(8 * y).ok());
            let chunk = cell.map_or(&EMPTY, |cell| self.map.chunks.about(cell.into()));
            let masks = [transposed(chunk.with_edges()), chunk.with_edges()];
            *kept = Kept { key, masks, chunk };
        }
        kept
    }
}

/// Swaps the rows and columns of an 8 by 8 mask: in squares of 2, then 4, then 8.
fn transposed(mask: u64) -> u64 {
    let swap = |mask: u64, (shift, moved): (u32, u64)| {
        let differing = (mask ^ mask >> shift) & moved;
        mask ^ differing ^ differing << shift
    };
    let rounds = [
        (7, 0x00aa_00aa_00aa_00aa),
        (14, 0x0000_cccc_0000_cccc),
        (28, 0xf0f0_f0f0),
    ];
    rounds.into_iter().fold(mask, swap)
}
