//! A concave shape that moves toward a line or half-plane.

use super::{Course, Hit};
use crate::narrow::Manifolds;
use crate::narrow::concave::Against;
use crate::shape::Posed;

/// Where a concave shape that moves along a course first meets a plane. The hit is on the plane, and
/// has the part of the concave shape.
pub(crate) fn cast_at_plane(mover: Posed<'_>, course: Course, plane: Posed<'_>) -> Option<Hit> {
    let against = Against::new(mover, plane);
    let (slack, rate) = (against.slack, against.plane.normal.dot(course.unit()));
    let sign = if rate < 0.0 { 1.0 } else { -1.0 };
    if rate == 0.0 || (against.plane.solid && sign < 0.0) {
        return None;
    }
    let (normal, mut start) = (against.plane.normal * sign, Manifolds::new());
    against.collide(slack, &mut start);
    let hit = |distance, point, part| Hit {
        part,
        ..Hit::new(distance, point, normal)
    };
    // A bare shape that lies along a line is on neither side of it.
    let has_side = || {
        against.plane.solid
            || against
                .lowest_spot(-sign, None)
                .is_some_and(|it| it.separation < -slack)
    };
    if let Some(contact) = start
        .iter()
        .find(|it| course.opposes(-it.normal()) && has_side())
    {
        let point = contact.points()[0].position() - normal * (contact.separation() / 2.0);
        return Some(Hit {
            started_inside: contact.depth() > slack,
            ..hit(0.0, point, contact.part_a())
        });
    }
    let is_sunk = start
        .iter()
        .any(|it| it.depth() > slack || it.normal().dot(normal) < 0.0);
    let spot = against
        .lowest_spot_above(sign, Some(sign), slack)
        .filter(|_| !is_sunk)?;
    let distance = spot.separation / rate.abs();
    let on_mover = mover.pose.apply(spot.position) + normal * (spot.separation / 2.0);
    distance
        .is_finite()
        .then(|| hit(distance, on_mover + course.unit() * distance, spot.parts[0]))
}
