//! Lines without end.

use std::cmp::Ordering;

use super::circle::Chord;
use super::number::{Number, Vector, clear_sign, surely};
use super::{Circle, CircleIntersection, LineIntersection, Segment, SegmentIntersection};
use crate::error::Result;
use crate::math::{Vec2, check};

/// A line without end, with an origin on it and a direction along it.
///
/// `==` compares how two lines were given. To ask whether they coincide, use
/// [`intersect_line`](Self::intersect_line).
///
/// ```
/// use hitgrid::geometry::Line;
///
/// let upright = Line::new([0.0, 0.0], [0.0, 1.0])?;
/// assert_eq!(upright.distance([3.0, 0.0])?, 3.0);
/// assert_eq!(upright.slope(), None);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    origin: Vec2,
    // The direction is `head - tail`, left unsubtracted because that would round it.
    tail: Vec2,
    head: Vec2,
}

impl Line {
    /// The line from `origin` through `toward`.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range, or the points are the same.
    pub fn new(origin: impl Into<Vec2>, toward: impl Into<Vec2>) -> Result<Self> {
        let origin = check::point("a point of the line", origin)?;
        let toward = check::point("a point of the line", toward)?;
        check::direction("the step between the line's points", toward - origin)?;
        Ok(Self::through(origin, toward))
    }

    /// The line from `origin` along a direction of any length.
    ///
    /// # Errors
    /// If a number is not finite, the origin is out of range, or the direction is zero.
    pub fn from_direction(origin: impl Into<Vec2>, direction: impl Into<Vec2>) -> Result<Self> {
        let origin = check::point("a point of the line", origin)?;
        let direction = check::direction("the line's direction", direction)?;
        Ok(Self::along(origin, direction))
    }

    /// The line `y = slope * x + intercept`, from `(0, intercept)` toward greater x.
    ///
    /// # Errors
    /// If a number is not finite, or the intercept is out of range.
    pub fn from_slope_intercept(slope: f64, intercept: f64) -> Result<Self> {
        let direction = Vec2::new(1.0, check::finite("the slope", slope)?);
        let origin = Vec2::new(0.0, check::coordinate("the intercept", intercept)?);
        Ok(Self::along(origin, direction))
    }

    /// For finite points that differ.
    pub(crate) const fn through(origin: Vec2, head: Vec2) -> Self {
        let tail = origin;
        Self { origin, tail, head }
    }

    /// For a finite origin and a finite direction that is not zero.
    pub(crate) const fn along(origin: Vec2, head: Vec2) -> Self {
        let tail = Vec2::ZERO;
        Self { origin, tail, head }
    }

    /// The point from which distances along the line are measured.
    #[must_use]
    pub const fn origin(self) -> Vec2 {
        self.origin
    }

    /// The unit vector along the line.
    #[must_use]
    pub fn direction(self) -> Vec2 {
        (self.head - self.tail).normalized().unwrap_or(Vec2::X)
    }

    /// The rise in y for each unit of x, or `None` if the line is vertical or so steep that this
    /// overflows.
    #[must_use]
    pub fn slope(self) -> Option<f64> {
        surely!(|N| self.per_run::<N>(&self.step().y))
    }

    /// The y at which x is 0, or `None` if the line is vertical or so steep that this overflows.
    #[must_use]
    pub fn intercept(self) -> Option<f64> {
        surely!(|N| self.per_run::<N>(&self.step().cross(&Vector::new(self.origin))))
    }

    /// The point at a distance from the origin. A negative distance goes backward.
    ///
    /// # Errors
    /// If the distance is not finite or out of range.
    pub fn point_at(self, distance: f64) -> Result<Vec2> {
        let distance = check::coordinate("the distance", distance)?;
        Ok(surely!(|N| {
            let step = self.step::<N>();
            let length = step.length_squared().sqrt();
            step.times(&N::new(distance))
                .step_from(self.origin, &length)
        }))
    }

    /// Whether a point is exactly on the line. For nearly, use [`distance`](Self::distance).
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn contains(self, point: impl Into<Vec2>) -> Result<bool> {
        let point = check::point("the point", point)?;
        Ok(self.side(point).is_eq())
    }

    /// The point of the line that is closest to `point`.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_point(self, point: impl Into<Vec2>) -> Result<Vec2> {
        Ok(self.closest_to(check::point("the point", point)?))
    }

    /// The distance from the line to a point.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn distance(self, point: impl Into<Vec2>) -> Result<f64> {
        Ok(self.distance_to(check::point("the point", point)?))
    }

    /// Where this line meets another.
    ///
    /// Nearly parallel lines may meet far past [`MAX_COORDINATE`](crate::MAX_COORDINATE). A
    /// coordinate that would overflow is the largest finite `f64` of its sign.
    #[must_use]
    pub fn intersect_line(self, other: Self) -> LineIntersection {
        surely!(|N| {
            let step = self.step::<N>();
            let (height, descent) = (other.height::<N>(self.origin), step.cross(&other.step()));
            Some(if descent.sign()?.is_ne() {
                LineIntersection::Point(step.times(&height).step_from(self.origin, &descent)?)
            } else if height.sign()?.is_eq() {
                LineIntersection::Same
            } else {
                LineIntersection::None
            })
        })
    }

    /// Where this line meets a segment. An overlap is the segment itself.
    #[must_use]
    pub fn intersect_segment(self, segment: Segment) -> SegmentIntersection {
        let (a, b) = (segment.a(), segment.b());
        let side = self.side(a);
        if side != self.side(b) {
            SegmentIntersection::Point(surely!(|N| {
                let (from, to) = (self.height::<N>(a), self.height(b));
                Vector::between(a, b)
                    .times(&from)
                    .step_from(a, &from.minus(&to))
            }))
        } else if side.is_eq() {
            segment.as_shared()
        } else {
            SegmentIntersection::None
        }
    }

    /// Where this line meets a circle's outline. Two points come in the line's direction.
    #[must_use]
    pub fn intersect_circle(self, circle: Circle) -> CircleIntersection {
        surely!(|N| {
            let (step, origin) = (self.step::<N>(), circle.center());
            let (divisor, height) = (step.length_squared(), self.height::<N>(origin));
            let room = circle
                .radius_squared::<N>()
                .times(&divisor)
                .minus(&height.squared());
            Chord {
                origin,
                axis: step,
                height: height.negated(),
                room,
                divisor,
            }
            .ends()
        })
    }

    /// [`closest_point`](Self::closest_point), for a finite point.
    pub(crate) fn closest_to(self, point: Vec2) -> Vec2 {
        surely!(|N| {
            let step = self.step::<N>();
            let along = step.dot(&Vector::between(self.origin, point));
            step.times(&along)
                .step_from(self.origin, &step.length_squared())
        })
    }

    /// [`distance`](Self::distance), for a finite point.
    pub(crate) fn distance_to(self, point: Vec2) -> f64 {
        surely!(|N| self
            .height::<N>(point)
            .over(&self.step::<N>().length_squared().sqrt()))
        .abs()
    }

    /// The parallel line whose origin is moved by a finite vector.
    pub(crate) fn translated(self, by: Vec2) -> Self {
        let origin = self.origin + by;
        Self { origin, ..self }
    }

    /// `Greater` if the finite point `to` is further along the line than `from`.
    #[inline]
    pub(crate) fn advance(self, from: Vec2, to: Vec2) -> Ordering {
        let (step, offset) = (self.head - self.tail, to - from);
        clear_sign([step.x * offset.x, step.y * offset.y])
            .unwrap_or_else(|| surely!(|N| self.step::<N>().dot(&Vector::between(from, to)).sign()))
    }

    /// `Greater` if a finite point is to the left.
    #[inline]
    pub(crate) fn side(self, point: Vec2) -> Ordering {
        let (step, offset) = (self.head - self.tail, point - self.origin);
        clear_sign([step.x * offset.y, -step.y * offset.x])
            .unwrap_or_else(|| surely!(|N| self.height::<N>(point).sign()))
    }

    #[inline(always)]
    fn step<N: Number>(self) -> Vector<N> {
        Vector::between(self.tail, self.head)
    }

    /// How far a point is to the left, times the step's length.
    #[inline(always)]
    fn height<N: Number>(self, point: Vec2) -> N {
        self.step().cross(&Vector::between(self.origin, point))
    }

    /// The outer `None` is an unsure answer, and the inner one a line too steep.
    fn per_run<N: Number>(self, amount: &N) -> Option<Option<f64>> {
        if self.head.x == self.tail.x {
            return Some(None);
        }
        let ratio = amount.over(&self.step().x)?;
        Some((ratio.abs() < f64::MAX).then_some(ratio))
    }
}
