//! Where two shapes are nearest.

use crate::error::Result;
use crate::math::{Pose, Vec2};
use crate::narrow;
use crate::shape::{Posed, Shape};
use crate::surface::Part;

/// The nearest points of two shapes that are apart, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosestPoints {
    distance: f64,
    normal: Vec2,
    points: [Vec2; 2],
    parts: [Part; 2],
}

/// The nearest points of two shapes, or `None` if they touch or overlap.
///
/// Where many pairs are equally near, as between parallel faces, this gives one of them.
///
/// ```
/// use hitgrid::{Pose, Shape, Vec2, query};
///
/// let ball = Shape::circle(1.0)?;
/// let closest = query::closest_points(&ball, Pose::IDENTITY, &ball, Pose::at([5.0, 0.0]))?;
/// assert_eq!(closest.map(|closest| closest.point_b()), Some(Vec2::new(4.0, 0.0)));
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn closest_points(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    pose_b: Pose,
) -> Result<Option<ClosestPoints>> {
    let (a, b) = (Posed::new(a, pose_a)?, Posed::new(b, pose_b)?);
    Ok(ClosestPoints::between(a, b))
}

impl ClosestPoints {
    pub(crate) fn between(a: Posed<'_>, b: Posed<'_>) -> Option<Self> {
        let nearest = narrow::nearest(a, b);
        (nearest.distance > 0.0).then_some(Self {
            distance: nearest.distance,
            normal: nearest.normal,
            points: nearest.points,
            parts: nearest.parts,
        })
    }

    /// How far apart the points are, which is above zero.
    #[must_use]
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// The unit vector from the first shape's point toward the second's.
    #[must_use]
    pub const fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The point on the first shape.
    #[must_use]
    pub const fn point_a(&self) -> Vec2 {
        self.points[0]
    }

    /// The point on the second shape.
    #[must_use]
    pub const fn point_b(&self) -> Vec2 {
        self.points[1]
    }

    /// The part of the first shape that its point is on.
    #[must_use]
    pub const fn part_a(&self) -> Part {
        self.parts[0]
    }

    /// The part of the second shape that its point is on.
    #[must_use]
    pub const fn part_b(&self) -> Part {
        self.parts[1]
    }
}
