//! What a ray, a cast or a time of impact finds.

use super::Entry;
use crate::math::{Pose, Vec2};
use crate::surface::Part;

/// Where a ray or a moving shape first meets a target, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub(crate) distance: f64,
    pub(crate) fraction: Option<f64>,
    pub(crate) point: Vec2,
    pub(crate) normal: Vec2,
    pub(crate) part: Part,
    pub(crate) started_inside: bool,
}

impl Hit {
    /// A hit on a convex shape, from outside. Adding zero turns -0 into 0.
    #[inline]
    pub(crate) fn new(distance: f64, point: Vec2, normal: Vec2) -> Self {
        Self {
            distance: distance + 0.0,
            fraction: None,
            point: point + Vec2::ZERO,
            normal: normal + Vec2::ZERO,
            part: Part::Whole,
            started_inside: false,
        }
    }

    /// From an entry in the space of a shape at a pose.
    #[inline(always)]
    pub(super) fn of(entry: Entry, pose: Pose) -> Self {
        let normal = pose.rot().apply(entry.normal);
        Self::new(entry.distance, pose.apply(entry.point), normal)
    }

    /// Sets the fraction, for a path of this whole length.
    #[inline]
    pub(crate) fn along(mut self, length: f64) -> Self {
        self.fraction = length.is_finite().then(|| match self.distance {
            0.0 => 0.0,
            distance => distance / length,
        });
        self
    }

    /// The length travelled before the hit, by the ray or by the moving shape's origin.
    #[inline]
    #[must_use]
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// The share of the whole move made before the hit, from 0 to 1. An endless ray has none.
    #[inline]
    #[must_use]
    pub const fn fraction(&self) -> Option<f64> {
        self.fraction
    }

    /// A point of the target's surface that is touched. A ray that started inside gives its origin.
    #[inline]
    #[must_use]
    pub const fn point(&self) -> Vec2 {
        self.point
    }

    /// The unit normal out of the target's surface.
    ///
    /// A ray that hits at 0 from inside meets no surface, and gives the reverse of its direction.
    #[inline]
    #[must_use]
    pub const fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The edge, tile or child of the target that was hit.
    #[inline]
    #[must_use]
    pub const fn part(&self) -> Part {
        self.part
    }

    /// Whether the ray began inside the target, or the moving shape began overlapping what it hit.
    /// A start on the surface, to within rounding, is not inside.
    #[inline]
    #[must_use]
    pub const fn started_inside(&self) -> bool {
        self.started_inside
    }
}
