//! Lines and half-planes.

use std::cmp::Ordering;

use crate::geometry::{Line, exact};
use crate::math::{Pose, Vec2, power_of_two_above, unit_scale};

#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub point: Vec2,
    pub heading: Heading,
    pub radius: f64,
}

/// Which way a plane lies, in the user's own terms, since those are what is exact.
#[derive(Clone, Copy)]
pub(crate) enum Heading {
    LineThrough(Vec2),
    SolidBehind(Vec2),
}

impl Plane {
    pub(super) fn line(point: Vec2, through: Vec2) -> Self {
        Self {
            point,
            heading: Heading::LineThrough(through),
            radius: 0.0,
        }
    }

    pub(super) fn half(point: Vec2, normal: Vec2) -> Self {
        Self {
            point,
            heading: Heading::SolidBehind(normal),
            radius: 0.0,
        }
    }

    pub(crate) fn posed(&self, pose: Pose) -> PosedPlane {
        let near_unit = |vector: Vec2| vector * unit_scale(vector.max_abs());
        let turned = |vector: Vec2| pose.rot().apply(near_unit(vector));
        let point = pose.apply(self.point);
        let (through, raw_normal) = match self.heading {
            Heading::SolidBehind(normal) => (None, turned(normal)),
            Heading::LineThrough(local) => match pose.apply(local) {
                // Far from the origin, rounding can merge a line's two points.
                merged if merged == point => (None, turned(local - self.point).perp()),
                through => (Some(through), near_unit(through - point).perp()),
            },
        };
        PosedPlane {
            point,
            normal: raw_normal.normalized().unwrap_or(Vec2::Y),
            raw_normal,
            through,
            solid: matches!(self.heading, Heading::SolidBehind(_)),
            radius: self.radius,
        }
    }
}

/// A line or half-plane in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PosedPlane {
    pub point: Vec2,
    /// Of unit length. It points out of a half-plane, and to the left of a line.
    pub normal: Vec2,
    /// The normal before it was rounded to unit length.
    pub raw_normal: Vec2,
    through: Option<Vec2>,
    /// Whether all that is behind the normal belongs to the shape.
    pub solid: bool,
    pub radius: f64,
}

impl PosedPlane {
    /// The edge of the core, exactly.
    pub(crate) fn line(&self) -> Line {
        match self.through {
            Some(through) => Line::through(self.point, through),
            None => Line::along(self.point, self.raw_normal.perp()),
        }
    }

    /// Exactly where `p` is: `Greater` is in front of the core by more than `reach`, and `Less` is
    /// as far behind.
    pub(crate) fn side(&self, p: Vec2, reach: f64) -> Ordering {
        let height = (p - self.point).dot(self.raw_normal);
        if reach > 0.0 && exact::height_against(height, self.raw_normal, reach).is_le() {
            return Ordering::Equal;
        }
        match self.through {
            Some(through) => exact::side(self.point, through, p),
            None => exact::advance(self.point, p, self.raw_normal),
        }
    }

    /// How the height of `p` in front of the core compares with a level, as exactly.
    pub(crate) fn height_against(&self, p: Vec2, level: f64) -> Ordering {
        let (side, height) = (self.side(p, 0.0), (p - self.point).dot(self.raw_normal));
        let by_size = || exact::height_against(height, self.raw_normal, level.abs());
        match level.partial_cmp(&0.0) {
            Some(Ordering::Greater) if side.is_gt() => by_size(),
            Some(Ordering::Less) if side.is_lt() => by_size().reverse(),
            Some(Ordering::Equal) | None => side,
            Some(sign) => sign.reverse(),
        }
    }

    pub(crate) fn is_parallel_to(&self, other: &Self) -> bool {
        exact::side(Vec2::ZERO, self.raw_normal, other.raw_normal).is_eq()
    }

    /// Two points of the core's edge.
    pub(crate) fn ends(&self) -> [Vec2; 2] {
        let along = || self.raw_normal.perp() * power_of_two_above(self.point.max_abs() + 1.0);
        [
            self.point,
            self.through.unwrap_or_else(|| self.point - along()),
        ]
    }

    /// Exactly whether a connected core with these world vertices comes within `reach`.
    pub(crate) fn within(&self, vertices: impl IntoIterator<Item = Vec2>, reach: f64) -> bool {
        let (mut not_in_front, mut not_behind) = (false, self.solid);
        vertices.into_iter().any(|vertex| {
            let side = self.side(vertex, reach);
            not_in_front |= side.is_le();
            not_behind |= side.is_ge();
            not_in_front && not_behind
        })
    }
}
