//! Predicates whose answer rounding cannot change.

use std::cmp::Ordering;

use super::number::{Number, Vector, clear_sign, surely};
use crate::math::{Bounds, Vec2, unit_scale};

/// The side of the line from `a` to `b` that `p` is on: `Greater` is left, with y up.
#[inline]
pub(crate) fn side(a: Vec2, b: Vec2, p: Vec2) -> Ordering {
    let (step, offset) = (b - a, p - a);
    clear_sign([step.x * offset.y, -step.y * offset.x]).unwrap_or_else(|| close_side(a, b, p))
}

/// [`side`], for a point within rounding of the line.
fn close_side(a: Vec2, b: Vec2, p: Vec2) -> Ordering {
    /// From here up, the product of two coordinates' last bits is a normal number.
    const SAFE: f64 = 1e-130;
    let tiny = |value: f64| (value != 0.0) & (value.abs() < SAFE);
    if [a, b, p]
        .iter()
        .fold(false, |any, v| any | tiny(v.x) | tiny(v.y))
    {
        return surely!(|N| Vector::<N>::between(a, b)
            .cross(&Vector::between(a, p))
            .sign());
    }
    let coord = |Vec2 { x, y }| robust::Coord { x, y };
    sign(robust::orient2d(coord(a), coord(b), coord(p)))
}

#[inline]
fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The sign of `(to - from) · direction`.
pub(crate) fn advance(from: Vec2, to: Vec2, direction: Vec2) -> Ordering {
    let step = to - from;
    clear_sign([step.x * direction.x, step.y * direction.y]).unwrap_or_else(|| {
        surely!(|N| Vector::<N>::between(from, to)
            .dot(&Vector::new(direction))
            .sign())
    })
}

/// Whether two closed segments share a point. Either may have no length.
pub(crate) fn segments_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let straddles = |one: Ordering, other: Ordering| one != other || one.is_eq();
    Bounds::new(a, b).intersects(Bounds::new(c, d))
        && straddles(side(a, b, c), side(a, b, d))
        && straddles(side(c, d, a), side(c, d, b))
}

/// Whether two segments come within `reach`: exact for no reach, and otherwise wherever the
/// squared distances are.
pub(crate) fn segments_within(one: [Vec2; 2], other: [Vec2; 2], reach: f64) -> bool {
    segments_meet(one, other) || (reach > 0.0 && ends_against(one, other, reach).is_le())
}

/// How the distance between two segments compares with `reach`, as exactly as that.
pub(crate) fn distance_against(one: [Vec2; 2], other: [Vec2; 2], reach: f64) -> Ordering {
    match (segments_meet(one, other), reach > 0.0) {
        (true, _) => sign(-reach),
        (false, true) => ends_against(one, other, reach),
        (false, false) => Ordering::Greater,
    }
}

fn ends_against(one: [Vec2; 2], other: [Vec2; 2], reach: f64) -> Ordering {
    let least = |[p, q]: [Vec2; 2], segment| {
        point_against(p, segment, reach).min(point_against(q, segment, reach))
    };
    least(one, other).min(least(other, one))
}

/// Compares squares, with no root or division, so that it is exact on a small lattice.
fn point_against(p: Vec2, [a, b]: [Vec2; 2], reach: f64) -> Ordering {
    let scale = unit_scale(reach);
    let to_end = |end: Vec2| {
        order(
            ((p - end) * scale).length_squared(),
            (reach * scale) * (reach * scale),
        )
    };
    let along = (b - a) * unit_scale((b - a).max_abs());
    let to_ends = to_end(a).min(to_end(b));
    match (p - a).dot(along) > 0.0 && (p - b).dot(along) < 0.0 {
        true => to_ends.min(height_against(along.cross(p - a), along, reach)),
        false => to_ends,
    }
}

/// How `|height| / |unit|` compares with `reach`, by squares.
pub(crate) fn height_against(height: f64, unit: Vec2, reach: f64) -> Ordering {
    let scale = unit_scale(reach);
    let (height, reach) = (height * scale, reach * scale);
    order(height * height, reach * reach * unit.length_squared())
}

fn order(squared: f64, limit: f64) -> Ordering {
    squared.partial_cmp(&limit).unwrap_or(Ordering::Greater)
}

/// The order in which the line from `p` to `q` crosses two others. Neither is parallel to it.
pub(crate) fn crossing_order([p, q]: [Vec2; 2], one: [Vec2; 2], other: [Vec2; 2]) -> Ordering {
    surely!(|N| {
        // Each is crossed at a share `height / rate` of the way.
        let [[height, rate], [other_height, other_rate]] = [one, other].map(|[a, b]| {
            let step = Vector::<N>::between(a, b);
            [a, q].map(|to| step.cross(&Vector::between(p, to)))
        });
        let order = (height.times(&other_rate).minus(&other_height.times(&rate))).sign()?;
        let is_kept = rate.sign()? == other_rate.sign()?;
        Some(if is_kept { order } else { order.reverse() })
    })
}

/// The sign of the cross product of two segments' directions.
pub(crate) fn turn([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Ordering {
    surely!(|N| Vector::<N>::between(a, b)
        .cross(&Vector::between(c, d))
        .sign())
}

/// What an edge adds to the winding number of `p`: the signed crossing of a ray toward +x.
/// Each edge owns its lower end only, so a ray through a vertex or along an edge counts rightly.
#[inline]
pub(crate) fn winding(p: Vec2, [a, b]: [Vec2; 2]) -> i32 {
    match (a.y <= p.y, b.y <= p.y) {
        (true, false) => i32::from(side(a, b, p).is_gt()),
        (false, true) => -i32::from(side(a, b, p).is_lt()),
        _ => 0,
    }
}

/// The edges of a closed ring. One vertex gives one edge of no length.
pub(crate) fn ring_edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + Clone {
    let ends = ring.iter().skip(1).chain(ring.first());
    ring.iter().zip(ends).map(|(&a, &b)| [a, b])
}

/// Whether a ring winds about `p`. A point on the ring may count either way.
pub(crate) fn ring_encloses(ring: &[Vec2], p: Vec2) -> bool {
    ring_edges(ring).map(|edge| winding(p, edge)).sum::<i32>() != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_found_among_coordinates_of_very_different_sizes() {
        let [a, b, p] = [[0.0, 1e-300], [5e-324, 1e-300], [1e-17, 0.0]].map(Vec2::from);
        assert_eq!(
            [side(a, b, p), side(b, p, a), side(p, a, b)],
            [Ordering::Less; 3]
        );
        assert_eq!(side(b, a, p), Ordering::Greater);
        assert_eq!(side(a, b, Vec2::new(1e-17, 1e-300)), Ordering::Equal);
    }
}
