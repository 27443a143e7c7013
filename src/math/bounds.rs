use super::{Pose, Vec2};

/// A closed box with sides along the axes. It is checked where it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Bounds {
    /// Holds nothing, and leaves any box as it is in a union.
    pub(crate) const EMPTY: Self = Self {
        min: Vec2::splat(f64::INFINITY),
        max: Vec2::splat(f64::NEG_INFINITY),
    };

    /// The box with these opposite corners, in any order.
    #[inline]
    #[must_use]
    pub fn new(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        // Opposite operand orders, so that a NaN survives to be refused.
        Self {
            min: a.min(b),
            max: b.max(a),
        }
    }

    /// The corner with the least coordinates.
    #[inline]
    #[must_use]
    pub const fn min(self) -> Vec2 {
        self.min
    }

    /// The corner with the greatest coordinates.
    #[inline]
    #[must_use]
    pub const fn max(self) -> Vec2 {
        self.max
    }

    /// The middle.
    #[inline]
    #[must_use]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// The width and height.
    #[inline]
    #[must_use]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether a point is inside or on the edge.
    #[inline]
    #[must_use]
    pub fn contains(self, point: impl Into<Vec2>) -> bool {
        self.intersects(Self::around(point.into(), Vec2::ZERO))
    }

    /// Whether two boxes touch or overlap.
    #[inline]
    #[must_use]
    pub fn intersects(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// The least box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub(crate) fn around(center: Vec2, half: Vec2) -> Self {
        Self {
            min: center - half,
            max: center + half,
        }
    }

    pub(crate) fn of_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        let add = |bounds: Self, p| bounds.union(Self { min: p, max: p });
        points.into_iter().fold(Self::EMPTY, add)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        (self.min.x > self.max.x) | (self.min.y > self.max.y)
    }

    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    #[inline]
    pub(crate) fn grown(self, by: f64) -> Self {
        Self {
            min: self.min - Vec2::splat(by),
            max: self.max + Vec2::splat(by),
        }
    }

    /// Moved by a multiple of the period, and padded for the rounding of that.
    #[inline]
    pub(crate) fn shifted(self, by: Vec2) -> Self {
        let (min, max) = (self.min + by, self.max + by);
        Self { min, max }.grown(super::tolerance::band(by.max_abs()))
    }

    /// How far a point is inside the box. It is below zero outside.
    #[inline]
    pub(crate) fn room_about(self, point: Vec2) -> f64 {
        let Vec2 { x, y } = (point - self.min).min(self.max - point);
        super::min(x, y)
    }

    /// The size of the largest coordinate in the box.
    #[inline]
    pub(crate) fn max_abs(self) -> f64 {
        self.min.abs().max(self.max.abs()).max_abs()
    }

    /// The bounds of this box once posed, but for rounding.
    #[inline]
    pub(crate) fn posed(self, pose: Pose) -> Self {
        let half = self.size() * 0.5;
        let along = pose.rot().apply([half.x, 0.0]).abs();
        let across = pose.rot().apply([0.0, half.y]).abs();
        Self::around(pose.apply(self.center()), along + across)
    }
}
