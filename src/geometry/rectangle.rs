//! Questions about a point and an upright rectangle.

use super::{Location, Segment};
use crate::error::Result;
use crate::math::{Bounds, Vec2, check};

/// The box as a rectangle of [`geometry`](crate::geometry). For a turned rectangle, use a
/// [`Polygon`](super::Polygon).
impl Bounds {
    /// Whether a point is inside, on or outside the box.
    ///
    /// # Errors
    /// If a coordinate of the box or the point is not finite or out of range.
    pub fn locate(self, point: impl Into<Vec2>) -> Result<Location> {
        let (point, Self { min, max }) = (self.check_with(point)?, self);
        Ok(if !self.contains(point) {
            Location::Outside
        } else if [min.x, max.x].contains(&point.x) || [min.y, max.y].contains(&point.y) {
            Location::On
        } else {
            Location::Inside
        })
    }

    /// The point of the solid box that is closest to `point`: the point itself if it is inside.
    ///
    /// # Errors
    /// If a coordinate of the box or the point is not finite or out of range.
    pub fn closest_point(self, point: impl Into<Vec2>) -> Result<Vec2> {
        Ok(self.closest_to(self.check_with(point)?))
    }

    /// The point of the outline that is closest to `point`. Ties go to the side of least x, then
    /// of greatest x, then of least y.
    ///
    /// # Errors
    /// If a coordinate of the box or the point is not finite or out of range.
    pub fn closest_on_outline(self, point: impl Into<Vec2>) -> Result<Vec2> {
        let within = self.closest_point(point)?;
        let others = [
            Vec2::new(self.max.x, within.y),
            Vec2::new(within.x, self.min.y),
            Vec2::new(within.x, self.max.y),
        ];
        let gap = |side: Vec2| (side - within).max_abs();
        let closer = |best, side| if gap(side) < gap(best) { side } else { best };
        let first = Vec2::new(self.min.x, within.y);
        Ok(others.into_iter().fold(first, closer))
    }

    /// The distance from the solid box to a point: 0 if it is inside.
    ///
    /// # Errors
    /// If a coordinate of the box or the point is not finite or out of range.
    pub fn distance(self, point: impl Into<Vec2>) -> Result<f64> {
        let point = self.check_with(point)?;
        Ok(Segment::unchecked([self.closest_to(point), point]).length())
    }

    /// [`closest_point`](Self::closest_point), unchecked.
    pub(crate) fn closest_to(self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    fn check_with(self, point: impl Into<Vec2>) -> Result<Vec2> {
        check::point("a corner of the bounds", self.min)?;
        check::point("a corner of the bounds", self.max)?;
        check::point("the point", point)
    }
}
