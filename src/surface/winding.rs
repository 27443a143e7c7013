//! The winding number of a point, by a ray to the outside.

use crate::geometry::exact;
use crate::math::{Bounds, Vec2};

/// The nearest point of a box's border. A ray that way crosses little of a long terrain.
pub(crate) fn way_out(bounds: Bounds, from: Vec2) -> Vec2 {
    let exits = [
        Vec2::new(bounds.min.x, from.y),
        Vec2::new(bounds.max.x, from.y),
        Vec2::new(from.x, bounds.min.y),
        Vec2::new(from.x, bounds.max.y),
    ];
    let length = |exit: &Vec2| (*exit - from).max_abs().to_bits();
    exits.into_iter().min_by_key(length).unwrap_or(from)
}

/// The signed crossing of an edge by the ray from `point` through `toward`. An end that lies on the
/// ray counts as right of it, so a ray through a vertex or along an edge counts rightly.
pub(crate) fn winding([point, toward]: [Vec2; 2], ends @ [a, b]: [Vec2; 2]) -> i32 {
    match ends.map(|end| exact::side(point, toward, end).is_gt()) {
        [false, true] => i32::from(exact::side(a, b, point).is_gt()),
        [true, false] => -i32::from(exact::side(a, b, point).is_lt()),
        _ => 0,
    }
}
