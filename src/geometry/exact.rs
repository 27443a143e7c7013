//! Predicates whose answer rounding cannot change.

use std::cmp::Ordering;

use crate::math::{Bounds, Vec2, max, unit_scale};

/// The side of the line from `a` to `b` that `p` is on: `Greater` is left, with y up.
#[inline]
pub(crate) fn side(a: Vec2, b: Vec2, p: Vec2) -> Ordering {
    let area = orient(a, b, p, 1.0);
    if area.is_normal() {
        return sign(area);
    }
    // A zero may be an underflow, so look again with the points scaled up.
    let scale = unit_scale(a.abs().max(b.abs()).max(p.abs()).magnitude());
    sign(orient(a, b, p, scale))
}

#[inline]
fn orient(a: Vec2, b: Vec2, p: Vec2, scale: f64) -> f64 {
    let coord = |v: Vec2| robust::Coord {
        x: v.x * scale,
        y: v.y * scale,
    };
    robust::orient2d(coord(a), coord(b), coord(p))
}

#[inline]
fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The sign of `(to - from) · direction`.
pub(crate) fn advance(from: Vec2, to: Vec2, direction: Vec2) -> Ordering {
    let scale = unit_scale(max(from.magnitude(), to.magnitude()));
    let direction = direction * unit_scale(direction.magnitude());
    sign_of_products([
        [to.x * scale, direction.x],
        [to.y * scale, direction.y],
        [-from.x * scale, direction.x],
        [-from.y * scale, direction.y],
    ])
}

/// The sign of a sum of products, kept as terms that do not overlap (Shewchuk's expansions).
fn sign_of_products(products: [[f64; 2]; 4]) -> Ordering {
    let mut terms = [0.0; 8];
    let halves = products.map(|[a, b]| [libm::fma(a, b, -(a * b)), a * b]);
    for (count, &half) in halves.as_flattened().iter().enumerate() {
        let mut carry = half;
        for term in &mut terms[..count] {
            let sum = carry + *term;
            let taken = sum - carry;
            *term = (carry - (sum - taken)) + (*term - taken);
            carry = sum;
        }
        terms[count] = carry;
    }
    sign(terms.into_iter().rfind(|&term| term != 0.0).unwrap_or(0.0))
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
    let near = |ends: [Vec2; 2], segment| ends.iter().any(|&p| point_within(p, segment, reach));
    segments_meet(one, other) || (reach > 0.0 && (near(one, other) || near(other, one)))
}

/// Compares squares, with no root or division, so that it is exact on a small lattice.
fn point_within(p: Vec2, [a, b]: [Vec2; 2], reach: f64) -> bool {
    let near_end = |end: Vec2| {
        let scale = unit_scale(reach);
        ((p - end) * scale).length_squared() <= (reach * scale) * (reach * scale)
    };
    let along = (b - a) * unit_scale((b - a).magnitude());
    let beside = (p - a).dot(along) > 0.0 && (p - b).dot(along) < 0.0;
    near_end(a) || near_end(b) || (beside && height_within(along.cross(p - a), along, reach))
}

/// Whether `|height| / |unit| <= reach`, by squares.
pub(crate) fn height_within(height: f64, unit: Vec2, reach: f64) -> bool {
    let scale = unit_scale(reach);
    let (height, reach) = (height * scale, reach * scale);
    height * height <= reach * reach * unit.length_squared()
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
