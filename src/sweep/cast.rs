//! A shape moving in a straight line against one that stays still.

use super::difference::Difference;
use super::pieces::Roles;
use super::{Course, concave};
use super::{Hit, Ray, trace};
use crate::error::Result;
use crate::math::{Pose, Vec2, check, min};
use crate::shape::{Kind, Posed, Shape};
use crate::surface::Part;

/// Where `a`, moving by `translation` without turning, first touches `b`.
///
/// - Shapes that start in touch, at any depth, hit at 0 if the move goes into the surface, and not
///   if it goes along or away. Other stretches of a concave shape can still be hit further on.
/// - A first touch that only brushes past is a hit, with its normal square to the move.
/// - A point that starts inside `b` hits at 0, as a ray does.
/// - A one-sided edge is hit only from its front, and not by a shape that starts part way through.
///   Its free end stops only a shape that starts wholly in front, or comes down steeper than 45°.
/// - Two lines or half-planes that no move can part never hit.
///
/// ```
/// use hitgrid::{Pose, Shape, query};
///
/// let (ball, floor) = (Shape::circle(0.5)?, Shape::rectangle(20.0, 1.0)?);
/// let cast = |from, by| query::cast_shape(&ball, Pose::at(from), by, &floor, Pose::IDENTITY);
/// assert_eq!(cast([0.0, 3.0], [0.0, -8.0])?.map(|hit| hit.distance()), Some(2.0));
/// assert_eq!(cast([0.0, 1.0], [5.0, 0.0])?, None);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose or the translation is not finite or is past the limit.
pub fn cast_shape(
    a: &Shape,
    pose_a: Pose,
    translation: impl Into<Vec2>,
    b: &Shape,
    pose_b: Pose,
) -> Result<Option<Hit>> {
    let (a, b) = (Posed::new(a, pose_a)?, Posed::new(b, pose_b)?);
    let translation = check::point("a coordinate of the translation", translation)?;
    Ok(sweep(a, translation, b, f64::INFINITY))
}

/// [`cast_shape`], leaving out a hit farther than `limit`. The limit changes nothing in a hit.
pub(crate) fn sweep(a: Posed<'_>, translation: Vec2, b: Posed<'_>, limit: f64) -> Option<Hit> {
    let length = translation.length();
    if length == 0.0 {
        return buried_point(a, translation, b);
    }
    let course = Course::new(Vec2::ZERO, translation);
    let hit = match [a, b].map(|it| it.shape.kind()) {
        [Kind::Concave, Kind::Plane] => super::plane::cast_at_plane(a, course, b).map(|hit| Hit {
            part: Part::Whole,
            ..hit
        }),
        [Kind::Plane, Kind::Concave] => {
            super::plane::cast_at_plane(b, course.reversed(), a).map(|hit| Hit {
                part: hit.part,
                started_inside: hit.started_inside,
                ..Hit::new(
                    hit.distance,
                    hit.point + course.unit() * hit.distance,
                    -hit.normal,
                )
            })
        }
        [Kind::Concave, _] | [_, Kind::Concave] => {
            concave::cast(a, course, b, [length, min(limit, length)], None)
        }
        _ => buried_point(a, translation, b).or_else(|| sweep_convex(a, translation, b)),
    };
    Some(
        hit.filter(|hit| hit.distance <= min(limit, length))?
            .along(length),
    )
}

/// A moving point is a ray, so from inside it hits at once, whichever way it goes.
pub(super) fn buried_point(a: Posed<'_>, translation: Vec2, b: Posed<'_>) -> Option<Hit> {
    if !a.shape.is_point() {
        return None;
    }
    let ray = Ray::unchecked(a.pose.position(), translation, 0.0);
    trace(&ray, b, 0.0).filter(Hit::started_inside)
}

fn sweep_convex(a: Posed<'_>, translation: Vec2, b: Posed<'_>) -> Option<Hit> {
    let roles = Roles::new(a, b)?;
    let ([mover, target], [moving, still]) =
        (roles.posed.map(|it| it.pose), roles.convex_pieces()?);
    let direction = if roles.is_swapped {
        -translation
    } else {
        translation
    };
    let course = Course::new(mover.position() - target.position(), direction);
    let difference = Difference::new(&moving.turned(mover.rot()), &still.turned(target.rot()));
    let meeting = difference.meet(&course, roles.slack)?;
    // When swapped, it is the mover that stays still.
    let moved = if roles.is_swapped {
        meeting.distance
    } else {
        0.0
    };
    let point = difference.touched(&course, &meeting) - course.unit() * moved;
    Some(roles.hit(&meeting, point + target.position()))
}
