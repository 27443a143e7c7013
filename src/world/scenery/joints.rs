//! Keeps a point that bounces in a room of separate bodies from leaving through a corner.
//!
//! A point on a bare line is on neither side of it. So if it is reflected by one wall at the very
//! place where another meets it, nothing stops it from going through that other.

use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use crate::math::{Bounds, Vec2, tolerance};
use crate::narrow::concave::segments::closest_on;
use crate::query::Hit;
use crate::shape::{Kind, Posed, Shape};
use crate::world::storage::{Image, Storage};

/// In slacks. It takes in a start on the other wall, with the rounding of the hit's point.
const AT_CORNER: f64 = 8.0;
/// In slacks. A path that starts this near a line has bounced from it.
const ON_LINE: f64 = 2.0;

/// Whether a shape may have a two-sided edge with no radius.
#[inline(always)]
pub(crate) fn may_have_bare_line(shape: &Shape) -> bool {
    shape.is_bare_line() || shape.kind() >= Kind::Concave
}

/// For a point that came along `way` and hit the body `own`. If reflecting it would take it through a
/// bare line of one of `walls`, its normal becomes that midway between the two.
#[inline(never)]
pub(crate) fn blend_joint_normal(
    hit: &mut Hit,
    own: Image,
    way: Vec2,
    walls: &[Image],
    storage: &Storage,
) {
    let facing = |wall: Image| facing_normal(hit, way, storage.image(wall));
    let others = walls.iter().filter(|it| it.slot != own.slot);
    let others = SmallVec::<[_; 4]>::from_iter(others.filter_map(|&it| Some((facing(it)?, it))));
    if others.is_empty() || hit.distance == 0.0 || hit.started_inside {
        return;
    }
    // Alone, the end of a line is only grazed.
    let first = facing(own).filter(|_| hit.normal.dot(way) > -tolerance::ALONG);
    let first = first.unwrap_or(hit.normal);
    let reflected = way - first * (2.0 * first.dot(way));
    // Of several, the one that is most in the way keeps it off them all.
    let rank = |it: &(Vec2, Image)| it.0.dot(reflected);
    let second = others
        .into_iter()
        .min_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.1.order(&b.1)));
    let second = second.filter(|it| rank(it) < -tolerance::ALONG);
    hit.normal = (second.and_then(|it| (first + it.0).normalized())).unwrap_or(first) + Vec2::ZERO;
}

/// The normal of a bare line through the point of a hit, on the side that the path was on.
fn facing_normal(hit: &Hit, way: Vec2, wall: Posed<'_>) -> Option<Vec2> {
    let facing = |normal: Vec2, on_line: Vec2, slack: f64| {
        let rate = normal.dot(way);
        let start = normal.dot(hit.point - on_line) - rate * hit.distance;
        let has_bounced = start.abs() <= slack * (ON_LINE / AT_CORNER);
        let side = if has_bounced { rate } else { start };
        (rate.abs() > tolerance::ALONG).then(|| normal * side.signum())
    };
    let slack = |magnitude: f64| {
        AT_CORNER * tolerance::FLUSH * (hit.point.max_abs() + hit.distance + magnitude)
    };
    if let Some(plane) = wall.plane() {
        let slack = slack(plane.point.max_abs());
        let is_on = (hit.point - plane.point).dot(plane.normal).abs() <= slack;
        return facing(plane.normal, plane.point, slack)
            .filter(|_| is_on && !plane.solid && plane.radius == 0.0);
    }
    let (local, slack) = (wall.pose.apply_inverse(hit.point), slack(wall.max_abs()));
    let near = Bounds::around(local, Vec2::splat(slack));
    let found = wall.shape.exposed_edges()?.overlapping(near, |edge| {
        let is_there = (edge.kind.is_two_sided() && edge.radius == 0.0)
            && closest_on(edge.ends(), local).distance(local) <= slack;
        let normal = edge.normal().filter(|_| is_there);
        (normal.and_then(|it| {
            facing(
                wall.pose.rot().apply(it),
                wall.pose.apply(edge.start),
                slack,
            )
        }))
        .map_or(Continue(()), Break)
    });
    found.break_value()
}
