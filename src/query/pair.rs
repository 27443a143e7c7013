//! Whether, where and how nearly two shapes touch.

use crate::error::Result;
use crate::math::{Pose, check};
use crate::narrow::{self, Manifold};
use crate::shape::{Posed, Shape};

/// Whether two shapes touch or overlap. A step never disagrees.
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn intersects(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<bool> {
    Ok(touches(Posed::new(a, pose_a)?, Posed::new(b, pose_b)?))
}

#[inline]
pub(crate) fn touches(a: Posed<'_>, b: Posed<'_>) -> bool {
    let (point, other) = if a.shape.is_point() { (a, b) } else { (b, a) };
    let quickly = (point.shape.is_point()).then(|| other.clearly_holds(point.pose.position()));
    (quickly.flatten()).unwrap_or_else(|| narrow::touches(a, b, 0.0))
}

/// The distance between two shapes. It is 0 exactly when they touch or overlap.
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn distance(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<f64> {
    Ok(narrow::nearest(Posed::new(a, pose_a)?, Posed::new(b, pose_b)?).distance)
}

/// What a step with this contact margin would report for two shapes, bit for bit.
///
/// Two convex shapes give at most one manifold. Two lines or half-planes that no move can part
/// give a depth of [`MAX_COORDINATE`](crate::MAX_COORDINATE).
///
/// # Errors
/// If a pose or the margin is not finite or is past the limit, or the margin is negative.
pub fn contacts(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    pose_b: Pose,
    margin: f64,
) -> Result<Vec<Manifold>> {
    let margin = check::size("the margin", margin)?;
    Ok(narrow::collide(Posed::new(a, pose_a)?, Posed::new(b, pose_b)?, margin).into_vec())
}
