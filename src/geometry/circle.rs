//! Circles.

use std::cmp::Ordering;

use super::number::{Number, Vector, clear_sign, surely};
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
        let point = point.into();
        if self.locate(point)? != Location::Outside {
            return Ok(0.0);
        }
        Ok(surely!(|N| {
            // Subtracting the radius from the root would cancel near the outline.
            let span = self.span_to::<N>(point);
            let sum = span.sqrt().plus(&N::new(self.radius));
            span.minus(&self.radius_squared()).over(&sum)
        }))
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
        surely!(|N| {
            let (origin, step) = (self.center, Vector::<N>::between(self.center, other.center));
            let (span, own) = (step.length_squared(), self.radius_squared());
            let divisor = span.plus(&span);
            let along = span.plus(&own).minus(&other.radius_squared());
            let room = divisor.plus(&divisor).times(&own).minus(&along.squared());
            Chord {
                origin,
                axis: step.perp(),
                height: along.negated(),
                room,
                divisor,
            }
            .ends()
        })
    }

    /// [`locate`](Self::locate), for a finite point.
    #[inline]
    pub(crate) fn location(self, point: Vec2) -> Location {
        let Vec2 { x, y } = point - self.center;
        let exact = || {
            surely!(|N| self
                .span_to::<N>(point)
                .minus(&self.radius_squared())
                .sign())
        };
        match clear_sign([x * x, y * y, -self.radius * self.radius]).unwrap_or_else(exact) {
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
        surely!(|N| {
            let step = Vector::<N>::between(self.center, point);
            let length = step.length_squared().sqrt();
            step.times(&N::new(self.radius))
                .step_from(self.center, &length)
        })
    }

    #[inline(always)]
    pub(super) fn radius_squared<N: Number>(self) -> N {
        N::new(self.radius).squared()
    }

    /// The squared distance from the centre.
    #[inline(always)]
    fn span_to<N: Number>(self, point: Vec2) -> N {
        Vector::between(self.center, point).length_squared()
    }
}

/// The points `origin + (axis.perp() * height ± axis * √room) / divisor`.
pub(super) struct Chord<N> {
    pub origin: Vec2,
    pub axis: Vector<N>,
    pub height: N,
    pub room: N,
    pub divisor: N,
}

impl<N: Number> Chord<N> {
    /// In order along the axis.
    #[inline(always)]
    pub(super) fn ends(&self) -> Option<CircleIntersection> {
        let sign = self.room.sign()?;
        if sign.is_lt() {
            return Some(CircleIntersection::None);
        }
        let middle = self.axis.perp().times(&self.height);
        let point = |step: &Vector<N>| step.step_from(self.origin, &self.divisor);
        if sign.is_eq() {
            return point(&middle).map(CircleIntersection::Tangent);
        }
        let [first, second] = middle.either_way(&self.axis.times(&self.room.sqrt()));
        Some(CircleIntersection::Two(point(&first)?, point(&second)?))
    }
}
