//! Parts of circles.

use std::f64::consts::TAU;

use crate::geometry::Circle;
use crate::math::Vec2;

/// Part of a circle. It runs from x toward y: counter-clockwise with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CircularArc {
    circle: Circle,
    start: Vec2,
    end: Vec2,
    sweep: f64,
}

impl CircularArc {
    /// The circle that the arc is on.
    #[must_use]
    pub const fn circle(self) -> Circle {
        self.circle
    }

    /// The first point.
    #[must_use]
    pub const fn start(self) -> Vec2 {
        self.start
    }

    /// The last point.
    #[must_use]
    pub const fn end(self) -> Vec2 {
        self.end
    }

    /// The angle from the start to the end, in radians, between 0 and 2π.
    #[must_use]
    pub const fn sweep(self) -> f64 {
        self.sweep
    }

    pub(in crate::query) const fn new(circle: Circle, [start, end]: [Vec2; 2], sweep: f64) -> Self {
        Self {
            circle,
            start,
            end,
            sweep,
        }
    }

    pub(in crate::query) fn whole(circle: Circle) -> Self {
        Self::new(
            circle,
            [circle.center() + Vec2::X * circle.radius(); 2],
            TAU,
        )
    }

    pub(in crate::query) fn is_whole(self) -> bool {
        self.sweep == TAU
    }

    /// The angle from the start round to a point, from 0 to 2π.
    pub(in crate::query) fn angle_to(self, point: Vec2) -> f64 {
        let (from, to) = (self.toward(self.start), self.toward(point));
        let angle = libm::atan2(from.cross(to), from.dot(to));
        if angle < 0.0 { angle + TAU } else { angle }
    }

    /// The outward normal at an angle from the start.
    pub(in crate::query) fn normal_at(self, angle: f64) -> Vec2 {
        let (from, (sin, cos)) = (self.toward(self.start), libm::sincos(angle));
        from * cos + from.perp() * sin
    }

    pub(in crate::query) fn toward(self, point: Vec2) -> Vec2 {
        (point - self.circle.center())
            .normalized()
            .unwrap_or(Vec2::X)
    }
}
