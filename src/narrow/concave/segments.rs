//! How two segments lie to one another, in floating point.

use super::wedge::taxicab;
use crate::math::{Bounds, Vec2, max, min, tolerance};

/// Where two segments are closest.
#[derive(Clone, Copy)]
pub(crate) struct Closest {
    pub points: [Vec2; 2],
    pub distance: f64,
    /// Whether they cross by more than rounding could explain.
    pub crossing: bool,
}

impl Closest {
    /// Gives up on segments that are plainly more than `reach` apart. Otherwise the distance is
    /// right to within `band`.
    #[inline(always)]
    pub(crate) fn within(one: [Vec2; 2], other: [Vec2; 2], reach: f64, band: f64) -> Option<Self> {
        let (ours, our_unit) = heights(one, other, reach + band)?;
        let (theirs, their_unit) = heights(other, one, reach + band)?;
        let straddles = |[p, q]: [f64; 2], least: f64| min(p, q) < -least && max(p, q) > least;
        if !(straddles(ours, 0.0) && straddles(theirs, 0.0)) {
            return Some(Self::between_ends(one, other));
        }
        let point = other[0] + (other[1] - other[0]) * (ours[0] / (ours[0] - ours[1]));
        if straddles(ours, band * our_unit) && straddles(theirs, band * their_unit) {
            return Some(Self {
                points: [point; 2],
                distance: 0.0,
                crossing: true,
            });
        }
        // Segments that are nearly in line may only seem to cross.
        let doubtful = Self::between([closest_on(one, point), point]);
        Some(Self::between_ends(one, other).or_nearer(doubtful))
    }

    fn between(points: [Vec2; 2]) -> Self {
        Self {
            points,
            distance: points[0].distance(points[1]),
            crossing: false,
        }
    }

    fn or_nearer(self, other: Self) -> Self {
        if other.distance < self.distance {
            other
        } else {
            self
        }
    }

    fn between_ends(one: [Vec2; 2], other: [Vec2; 2]) -> Self {
        if other[0] == other[1] {
            return Self::between([closest_on(one, other[0]), other[0]]);
        }
        let on_one = other.map(|end| closest_on(one, end));
        let on_other = one.map(|end| closest_on(other, end));
        // Two ends count only if each is nearest to the other. A distance alone cannot tell, since
        // it hardly changes as a point slides along an edge.
        let mutual = |[p, q]: &[Vec2; 2]| {
            (0..2)
                .all(|i| (*p != one[i] || *q == on_other[i]) && (*q != other[i] || *p == on_one[i]))
        };
        let candidates = [
            [on_one[0], other[0]],
            [on_one[1], other[1]],
            [one[0], on_other[0]],
            [one[1], on_other[1]],
        ];
        let gaps = candidates.map(Self::between);
        let nearest = gaps.into_iter().fold(gaps[0], Self::or_nearer);
        let tie = tolerance::tie(one[0].max_abs() + one[1].max_abs() + nearest.distance);
        let settled = |gap: &Self| gap.distance <= nearest.distance + tie && mutual(&gap.points);
        gaps.into_iter().find(settled).unwrap_or(nearest)
    }
}

/// The heights of two points over a line, unless both are beyond `reach` on one side. They come
/// multiplied by the line's length, and with an upper bound on that.
#[inline(always)]
fn heights([a, b]: [Vec2; 2], [p, q]: [Vec2; 2], reach: f64) -> Option<([f64; 2], f64)> {
    let (along, unit) = (b - a, taxicab(b - a));
    let (p, q) = (along.cross(p - a), along.cross(q - a));
    let beyond = max(min(p, q), -max(p, q)) > reach * unit + f64::MIN_POSITIVE;
    (!beyond).then_some(([p, q], unit))
}

#[inline(always)]
pub(crate) fn closest_on([a, b]: [Vec2; 2], p: Vec2) -> Vec2 {
    let (advance, squared) = ((p - a).dot(b - a), (b - a).length_squared());
    if advance <= 0.0 {
        a
    } else if advance >= squared {
        b
    } else {
        a + (b - a) * (advance / squared)
    }
}

#[inline]
pub(crate) fn box_distance(one: Bounds, other: Bounds) -> f64 {
    let apart = (one.min - other.max).max(other.min - one.max);
    apart.max(Vec2::ZERO).length()
}

/// The least height of a box along a unit vector.
#[inline]
pub(crate) fn lowest(bounds: Bounds, up: Vec2) -> f64 {
    bounds.center().dot(up) - bounds.size().dot(up.abs()) / 2.0
}
