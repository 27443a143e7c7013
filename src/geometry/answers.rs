//! What the geometric questions answer with.

use super::Segment;
use crate::math::Vec2;

/// Where a point is, relative to a closed figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Location {
    /// Within the outline, and not on it.
    Inside,
    /// Exactly on the outline.
    On,
    /// Beyond the outline.
    Outside,
}

/// The way that a polygon's vertices run, with y up. With y down it looks the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winding {
    /// From x toward y: the signed area is positive.
    CounterClockwise,
    /// From y toward x: the signed area is negative.
    Clockwise,
}

/// What two lines share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LineIntersection {
    /// Nothing: they are parallel and apart.
    None,
    /// One point.
    Point(Vec2),
    /// Everything: they are the same line.
    Same,
}

/// What a segment shares with a line or another segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SegmentIntersection {
    /// Nothing.
    None,
    /// One point.
    Point(Vec2),
    /// A stretch whose ends differ.
    Overlap(Segment),
}

/// What a circle's outline shares with a line, a segment or another circle's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CircleIntersection {
    /// Nothing. One figure may still lie wholly inside the other.
    None,
    /// One point, at which they graze.
    Tangent(Vec2),
    /// One point, on a segment that stops short of a second. Only segments give this.
    One(Vec2),
    /// Two points, in the order that the call states. Very close ones may round to the same value.
    Two(Vec2, Vec2),
    /// Everything: they are the same circle. Only circles give this.
    Same,
}
