//! Rays, as the user gives them.

use super::Course;
use crate::error::Result;
use crate::math::{Vec2, check};

/// A half-line from an origin, or a stretch of one. Its numbers are checked when it is made.
///
/// ```
/// use hitgrid::query::{self, Ray};
/// use hitgrid::{Pose, Shape, Vec2};
///
/// let ball = Shape::circle(1.0)?;
/// let ray = Ray::new([-5.0, 0.0], [1.0, 0.0])?.with_max_distance(8.0)?;
/// let hit = query::cast_ray(ray, &ball, Pose::IDENTITY)?.unwrap();
/// assert_eq!((hit.distance(), hit.fraction()), (4.0, Some(0.5)));
/// assert_eq!(hit.normal(), -Vec2::X);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) course: Course,
    max_distance: f64,
    outlines_only: bool,
}

impl Ray {
    /// The endless ray from `origin`. The direction may have any length but zero.
    ///
    /// # Errors
    /// If a number is not finite, the origin is past the limit, or the direction is zero.
    #[inline]
    pub fn new(origin: impl Into<Vec2>, direction: impl Into<Vec2>) -> Result<Self> {
        let origin = check::point("a coordinate of the ray's origin", origin)?;
        let direction = check::direction("the ray's direction", direction)?;
        Ok(Self::unchecked(origin, direction, f64::INFINITY))
    }

    /// The ray that runs from `origin` to `end` and stops there.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit, or the points coincide.
    #[inline]
    pub fn between(origin: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self> {
        let origin = check::point("a coordinate of the ray's origin", origin)?;
        let end = check::point("a coordinate of the ray's end", end)?;
        let path = check::direction("the ray from its origin to its end", end - origin)?;
        Ok(Self::unchecked(origin, path, path.length()))
    }

    #[inline]
    pub(super) fn unchecked(origin: Vec2, direction: Vec2, max_distance: f64) -> Self {
        Self {
            course: Course::new(origin, direction),
            max_distance,
            outlines_only: false,
        }
    }

    /// This ray, stopping after `distance`. A hit at exactly that distance counts.
    ///
    /// # Errors
    /// If the distance is negative, not finite or past the limit.
    #[inline]
    pub fn with_max_distance(mut self, distance: f64) -> Result<Self> {
        self.max_distance = check::size("the ray's greatest distance", distance)?;
        Ok(self)
    }

    /// This ray, treating shapes as hollow: from inside one it hits the outline on its way out,
    /// and not at 0.
    #[inline]
    #[must_use]
    pub const fn outlines_only(mut self) -> Self {
        self.outlines_only = true;
        self
    }

    /// Where the ray starts.
    #[inline]
    #[must_use]
    pub const fn origin(&self) -> Vec2 {
        self.course.origin
    }

    /// The ray's direction, of unit length.
    #[inline]
    #[must_use]
    pub fn direction(&self) -> Vec2 {
        self.course.unit()
    }

    /// How far the ray goes. It is infinite for an endless ray.
    #[inline]
    #[must_use]
    pub const fn max_distance(&self) -> f64 {
        self.max_distance
    }

    /// Whether the ray treats shapes as hollow.
    #[inline]
    #[must_use]
    pub const fn is_outlines_only(&self) -> bool {
        self.outlines_only
    }
}
