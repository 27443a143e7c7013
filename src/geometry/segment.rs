//! Line segments.

use std::cmp::{max_by, min_by};

use super::exact::{segments_meet, side};
use super::hull::by_x_then_y;
use super::number::{Number, Vector, surely};
use super::{Circle, CircleIntersection, Line, LineIntersection, Location, SegmentIntersection};
use crate::error::Result;
use crate::math::{Bounds, Vec2, check, unit_scale};

/// The straight stretch from `a` to `b`, ends included. With no length, it acts as a point.
///
/// ```
/// use hitgrid::geometry::{Segment, SegmentIntersection};
///
/// let one = Segment::new([0.0, 0.0], [2.0, 0.0])?;
/// let other = Segment::new([1.0, 0.0], [3.0, 0.0])?;
/// let shared = Segment::new([1.0, 0.0], [2.0, 0.0])?;
/// assert_eq!(one.intersect_segment(other), SegmentIntersection::Overlap(shared));
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    a: Vec2,
    b: Vec2,
}

impl Segment {
    /// The segment from `a` to `b`.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let name = "an end of the segment";
        Ok(Self::unchecked([
            check::point(name, a)?,
            check::point(name, b)?,
        ]))
    }

    /// For finite ends.
    pub(crate) const fn unchecked([a, b]: [Vec2; 2]) -> Self {
        Self { a, b }
    }

    /// The start.
    #[must_use]
    pub const fn a(self) -> Vec2 {
        self.a
    }

    /// The end.
    #[must_use]
    pub const fn b(self) -> Vec2 {
        self.b
    }

    /// The distance between the ends.
    #[must_use]
    pub fn length(self) -> f64 {
        surely!(|N| Vector::<N>::between(self.a, self.b)
            .length_squared()
            .sqrt()
            .rounded())
    }

    /// The line from `a` through `b`, or `None` if they are the same.
    #[must_use]
    pub fn line(self) -> Option<Line> {
        (self.a != self.b).then_some(Line::through(self.a, self.b))
    }

    /// Whether a point is exactly on the segment. For nearly, use [`distance`](Self::distance).
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn contains(self, point: impl Into<Vec2>) -> Result<bool> {
        Ok(self.holds(check::point("the point", point)?))
    }

    /// The point of the segment that is closest to `point`.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_point(self, point: impl Into<Vec2>) -> Result<Vec2> {
        Ok(self.closest_to(check::point("the point", point)?))
    }

    /// The distance from the segment to a point.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn distance(self, point: impl Into<Vec2>) -> Result<f64> {
        Ok(self.distance_to(check::point("the point", point)?))
    }

    /// Where this segment meets another.
    ///
    /// A point is within the bounds of both, and is exactly an end if that end is on the other
    /// segment. An overlap runs in this segment's direction.
    #[must_use]
    pub fn intersect_segment(self, other: Self) -> SegmentIntersection {
        if !segments_meet([self.a, self.b], [other.a, other.b]) {
            return SegmentIntersection::None;
        }
        let lines = self.line().zip(other.line());
        match lines.map(|(one, other)| one.intersect_line(other)) {
            Some(LineIntersection::Point(point)) => SegmentIntersection::Point(point),
            _ => self.overlap(other).as_shared(),
        }
    }

    /// Where this segment meets a circle's outline. Two points come in order from `a` to `b`.
    ///
    /// An end that is on the circle is given exactly. A segment of no length on the circle gives
    /// [`One`](CircleIntersection::One).
    #[must_use]
    pub fn intersect_circle(self, circle: Circle) -> CircleIntersection {
        use CircleIntersection::{None, One, Tangent, Two};
        use Location::{Inside, On, Outside};

        let Self { a, b } = self;
        let (start, end) = (circle.location(a), circle.location(b));
        let Some(line) = self.line() else {
            return if start == On { One(a) } else { None };
        };
        // Whether the chord's middle is at or past `a`, and at or before `b`.
        let after_a = line.advance(a, circle.center()).is_ge();
        let before_b = line.advance(circle.center(), b).is_ge();
        let enters = start != Inside && after_a && (end != Outside || before_b);
        let leaves = end != Inside && before_b && (start != Outside || after_a);
        if !enters && !leaves {
            return None;
        }
        match line.intersect_circle(circle) {
            Two(entry, exit) => {
                let (entry, exit) = (
                    self.bounds().closest_to(entry),
                    self.bounds().closest_to(exit),
                );
                match (start, end) {
                    (On, On) => Two(a, b),
                    (On, _) if enters && leaves => Two(a, exit),
                    (_, On) if enters && leaves => Two(entry, b),
                    _ if enters && leaves => Two(entry, exit),
                    (On, _) => One(a),
                    (_, On) => One(b),
                    _ => One(if enters { entry } else { exit }),
                }
            }
            Tangent(point) => Tangent(point),
            _ => None,
        }
    }

    /// [`contains`](Self::contains), for a finite point.
    pub(crate) fn holds(self, point: Vec2) -> bool {
        self.bounds().contains(point) && side(self.a, self.b, point).is_eq()
    }

    /// [`closest_point`](Self::closest_point), for a finite point.
    pub(crate) fn closest_to(self, point: Vec2) -> Vec2 {
        let foot = || Line::through(self.a, self.b).closest_to(point);
        self.closest_end(point).unwrap_or_else(foot)
    }

    /// [`distance`](Self::distance), for a finite point.
    pub(crate) fn distance_to(self, point: Vec2) -> f64 {
        match self.closest_end(point) {
            Some(end) => Self::unchecked([end, point]).length(),
            None => Line::through(self.a, self.b).distance_to(point),
        }
    }

    /// The vector from a finite point to the closest point, in plain `f64` for inner loops. It is
    /// off by a few roundings of the distance to the ends.
    #[inline]
    pub(crate) fn rough_offset(self, point: Vec2) -> Vec2 {
        let (to_a, to_b, step) = (self.a - point, self.b - point, self.b - self.a);
        let along = step * unit_scale(step.max_abs());
        if to_a.dot(along) >= 0.0 {
            to_a
        } else if to_b.dot(along) <= 0.0 {
            to_b
        } else {
            along.perp() * (along.cross(to_a) / along.length_squared())
        }
    }

    /// The whole segment, as what it shares with something else.
    pub(super) fn as_shared(self) -> SegmentIntersection {
        if self.a == self.b {
            SegmentIntersection::Point(self.a)
        } else {
            SegmentIntersection::Overlap(self)
        }
    }

    /// The closest point, if that is an end.
    fn closest_end(self, point: Vec2) -> Option<Vec2> {
        match self.line() {
            Some(line) if line.advance(self.a, point).is_gt() => {
                line.advance(self.b, point).is_ge().then_some(self.b)
            }
            _ => Some(self.a),
        }
    }

    /// What two segments share, given that they meet and lie on one line.
    fn overlap(self, other: Self) -> Self {
        let low = min_by(other.a, other.b, by_x_then_y);
        let high = max_by(other.a, other.b, by_x_then_y);
        let clamp = |end| min_by(max_by(end, low, by_x_then_y), high, by_x_then_y);
        Self::unchecked([self.a, self.b].map(clamp))
    }

    pub(crate) fn bounds(self) -> Bounds {
        Bounds::new(self.a, self.b)
    }
}
