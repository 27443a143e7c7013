//! Circles.

use std::cmp::Ordering;

use super::wide::{Wide, WideVec};
use super::{CircleIntersection, Location};
use crate::error::Result;
use crate::math::{Vec2, check};

/// A circle: solid for distances, and an outline for intersections. The radius may be zero.
///
/// ```
/// use hitgrid::geometry::{Circle, Location};
///
/// let circle = Circle::new([0.0, 0.0], 5.0)?;
/// assert_eq!(circle.locate([3.0, 4.0])?, Location::On);
/// assert_eq!(circle.distance([6.0, 8.0])?, 5.0);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    center: Vec2,
    radius: f64,
}

impl Circle {
    /// The circle with this centre and radius.
    ///
    /// # Errors
    /// If a number is not finite or out of range, or the radius is negative.
    pub fn new(center: impl Into<Vec2>, radius: f64) -> Result<Self> {
        let center = check::point("the circle's centre", center)?;
        Ok(Self::unchecked(center, check::size("the radius", radius)?))
    }

    /// For finite numbers, and a radius that is not negative.
    pub(crate) const fn unchecked(center: Vec2, radius: f64) -> Self {
        Self { center, radius }
    }

    /// The centre.
    #[must_use]
    pub const fn center(self) -> Vec2 {
        self.center
    }

    /// The radius.
    #[must_use]
    pub const fn radius(self) -> f64 {
        self.radius
    }

    /// Whether a point is inside, on or outside the circle.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn locate(self, point: impl Into<Vec2>) -> Result<Location> {
        Ok(self.location(check::point("the point", point)?))
    }

    /// The point of the disc that is closest to `point`: the point itself if it is inside.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_point(self, point: impl Into<Vec2>) -> Result<Vec2> {
        let point = point.into();
        match self.locate(point)? {
            Location::Outside => Ok(self.outline_closest_to(point)),
            Location::Inside | Location::On => Ok(point),
        }
    }

    /// The point of the outline that is closest to `point`. From the centre, it lies toward +x.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_on_outline(self, point: impl Into<Vec2>) -> Result<Vec2> {
        Ok(self.outline_closest_to(check::point("the point", point)?))
    }

    /// The distance from the disc to a point: 0 if it is inside.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn distance(self, point: impl Into<Vec2>) -> Result<f64> {
        let span = self.span_to(check::point("the point", point)?);
        let excess = &span - self.radius_squared();
        if excess.sign().is_le() {
            return Ok(0.0);
        }
        // Subtracting the radius from the root would cancel near the outline.
        let sum = span.sqrt() + Wide::new(self.radius);
        Ok(excess.over(&sum).rounded())
    }

    /// Where this circle's outline meets another's.
    ///
    /// Of two points, the first is on the right looking from this centre to the other, with y up.
    /// So this circle's counter-clockwise arc from the first to the second is inside the other.
    #[must_use]
    pub fn intersect_circle(self, other: Self) -> CircleIntersection {
        if self == other {
            return CircleIntersection::Same;
        }
        // Concentric circles have negative room, so the divisor is never zero where it is used.
        let step = WideVec::between(self.center, other.center);
        let span = step.length_squared();
        let divisor = &span + &span;
        let along = span + self.radius_squared() - other.radius_squared();
        let room = (&divisor + &divisor) * self.radius_squared() - along.squared();
        let point = |across: &Wide| step.mixed(&along, across).step_from(self.center, &divisor);
        match room.sign() {
            Ordering::Less => CircleIntersection::None,
            Ordering::Equal => CircleIntersection::Tangent(point(&room)),
            Ordering::Greater => {
                let half_chord = room.sqrt();
                let right = point(&(Wide::default() - &half_chord));
                CircleIntersection::Two(right, point(&half_chord))
            }
        }
    }

    /// [`locate`](Self::locate), for a finite point.
    pub(crate) fn location(self, point: Vec2) -> Location {
        match (self.span_to(point) - self.radius_squared()).sign() {
            Ordering::Less => Location::Inside,
            Ordering::Equal => Location::On,
            Ordering::Greater => Location::Outside,
        }
    }

    /// [`closest_on_outline`](Self::closest_on_outline), for a finite point.
    pub(crate) fn outline_closest_to(self, point: Vec2) -> Vec2 {
        if point == self.center {
            return point + Vec2::X * self.radius;
        }
        let step = WideVec::between(self.center, point).times(&Wide::new(self.radius));
        step.step_from(self.center, &self.span_to(point).sqrt())
    }

    pub(super) fn radius_squared(self) -> Wide {
        Wide::new(self.radius).squared()
    }

    /// The squared distance from the centre.
    fn span_to(self, point: Vec2) -> Wide {
        WideVec::between(self.center, point).length_squared()
    }
}
