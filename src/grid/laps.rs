//! The laps of a long path through a periodic world, less those that can meet nothing new.
//!
//! A lap is one period along the axis that the path crosses fastest. Every lap is then the first
//! one, moved along the other axis by its *offset*, and every body blocks a range of offsets.
//!
//! ```text
//!   offset  |     .-'  .-'|    The offsets are cut into strips. The first lap to fall in a strip
//!      ^    |  .-' (B)'   |    finds the ranges there, with one search. After that, a lap that
//!      |    |-'  .-'   .-'|    misses them costs a few nanoseconds.
//!      |    | .-'   .-'   |
//! ```

use std::ops::Range;

use super::{Along, MOST_LAPS, QueryVolume};
use crate::math::{BoundingCircle, Bounds, Period, Vec2, max, min, sort_by, tolerance};

/// A closed path meets the same bodies in every round, unless it started in touch with them.
const ROUNDS: usize = 3;
/// Most paths end within this many laps, and would not repay a search for ranges.
const UNSKIPPED: usize = 12;
/// With fewer, the search of a strip would span more periods than that of a lap.
const FEWEST_STRIPS: usize = 4;

/// Gives the box and the circle of each image that a path may meet within a distance.
pub(crate) type StripSearch<'a> =
    &'a mut dyn FnMut(&Along, f64, &mut dyn FnMut(Bounds, BoundingCircle));

pub(crate) struct Laps {
    start: Bounds,
    direction: Vec2,
    length: f64,
    /// The axis of the offsets, and the vector whose dot product with a point gives its offset.
    axis: Vec2,
    across: Vec2,
    /// The offsets run from 0 to this, of either sign. A lap adds `step` 2⁶⁴ths of it, and wraps.
    span: f64,
    step: u64,
    /// How many laps there are before the path ends or only repeats itself.
    count: usize,
    strip_count: usize,
    /// Each strip's part of `blocked`, once it is known. The ranges of one are apart and in order.
    strips: Vec<Option<Range<u32>>>,
    blocked: Vec<[f64; 2]>,
}

impl Laps {
    /// The laps before this one are never left out.
    pub(crate) const FIRST: usize = ROUNDS;

    pub(crate) fn new(path: &Along, period: &Period, bodies: usize) -> Self {
        let (direction, length) = (path.direction(), path.lap_length(period));
        let [along_x, along_y] =
            [Vec2::X, Vec2::Y].map(|axis| period.count_in(axis * axis.dot(direction)));
        let (major, axis, side) = match along_x >= along_y {
            true => (Vec2::X, Vec2::Y, period.lengths()[1]),
            false => (Vec2::Y, Vec2::X, period.lengths()[0]),
        };
        let rise = axis.dot(direction) * length;
        let (span, share) = match side {
            Some(side) => (side.copysign(rise), rise.abs() / side),
            None => (
                rise * MOST_LAPS as f64,
                f64::from(rise != 0.0) / MOST_LAPS as f64,
            ),
        };
        Self {
            start: path.stage(0.0, 0.0),
            direction,
            length,
            axis,
            across: axis - major * (axis.dot(direction) / major.dot(direction)),
            span,
            step: (share * u64::MAX as f64) as u64,
            count: laps_in_a_round(share).map_or(MOST_LAPS, |laps| MOST_LAPS.min(ROUNDS * laps)),
            // A strip is then about a cell wide.
            strip_count: bodies.isqrt().max(FEWEST_STRIPS),
            strips: Vec::new(),
            blocked: Vec::new(),
        }
    }

    /// The first lap from this one on that may meet something within `limit`.
    pub(crate) fn next(
        &mut self,
        first: usize,
        limit: f64,
        survey: StripSearch<'_>,
    ) -> Option<usize> {
        let end = min(limit / self.length + 2.0, self.count as f64) as usize;
        (first..end).find(|&lap| lap < UNSKIPPED || self.is_blocked(lap, survey))
    }

    #[inline]
    fn is_blocked(&mut self, lap: usize, survey: StripSearch<'_>) -> bool {
        const BITS: u32 = f64::MANTISSA_DIGITS;
        let phase = self.step.wrapping_mul(lap as u64);
        let strip = (((phase >> 32) * self.strip_count as u64) >> 32) as usize;
        let offset = (phase >> (64 - BITS)) as i64 as f64 * (self.span / (1u64 << BITS) as f64);
        let ranges = (self.strips.get(strip).cloned().flatten())
            .unwrap_or_else(|| self.survey(strip, survey));
        let ranges = &self.blocked[ranges.start as usize..ranges.end as usize];
        let place = ranges.partition_point(|range| range[1] < offset);
        ranges.get(place).is_some_and(|range| range[0] <= offset)
    }

    #[cold]
    fn survey(&mut self, strip: usize, survey: StripSearch<'_>) -> Range<u32> {
        let ends = [strip, strip + 1].map(|it| self.span * (it as f64 / self.strip_count as f64));
        let farthest = self.start.max_abs() + self.length * MOST_LAPS as f64;
        let start = self.start.grown(4.0 * tolerance::band(farthest));
        let [one, other] = ends.map(|offset| start.shifted(self.axis * offset));
        let about = |bounds: Bounds| {
            (
                self.across.dot(bounds.center()),
                self.across.abs().dot(bounds.size()) / 2.0,
            )
        };
        let ((origin, width), mut found) = (about(start), Vec::new());
        let wide = Along::new(one.union(other), self.direction);
        survey(&wide, self.length, &mut |bounds, circle| {
            let by_circle = (
                self.across.dot(circle.center),
                self.across.length() * circle.radius,
            );
            let [by_box, by_circle] = [about(bounds), by_circle].map(|(middle, half)| {
                [
                    middle - origin - (half + width),
                    middle - origin + (half + width),
                ]
            });
            found.push([max(by_box[0], by_circle[0]), min(by_box[1], by_circle[1])]);
        });
        sort_by(&mut found, |one, other| one[0].total_cmp(&other[0]));
        found.dedup_by(|next, range| {
            let overlaps = next[0] <= range[1];
            range[1] = if overlaps {
                max(range[1], next[1])
            } else {
                range[1]
            };
            overlaps
        });
        let ranges = self.blocked.len() as u32..(self.blocked.len() + found.len()) as u32;
        self.blocked.append(&mut found);
        self.strips.resize(self.strip_count, None);
        self.strips[strip].insert(ranges).clone()
    }
}

/// The fewest laps whose shares add up to a whole number, to within rounding. They are among the
/// denominators of the share's continued fraction.
fn laps_in_a_round(share: f64) -> Option<usize> {
    let (mut before, mut laps, mut rest) = (0.0, 1.0, share);
    while laps < MOST_LAPS as f64 {
        let sum = share * laps;
        if (sum - sum.round()).abs() <= tolerance::tie(sum) {
            return Some(laps as usize);
        }
        rest = 1.0 / rest.fract();
        (before, laps) = (laps, rest.floor() * laps + before);
    }
    None
}
