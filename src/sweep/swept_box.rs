//! A moving box, which rates the boxes that a search of an outline comes to.

use crate::math::{Bounds, Vec2, max, min};

#[derive(Clone, Copy)]
pub(crate) struct SweptBox {
    center: Vec2,
    half: Vec2,
    /// The time to go one unit along each axis.
    slowness: Vec2,
}

impl SweptBox {
    /// Meets every box at once.
    pub(crate) const EVERYWHERE: Self = Self {
        center: Vec2::ZERO,
        half: Vec2::splat(f64::INFINITY),
        slowness: Vec2::splat(1.0),
    };

    pub(crate) fn new(center: Vec2, half: Vec2, velocity: Vec2) -> Self {
        let slowness = Vec2::new(1.0 / velocity.x, 1.0 / velocity.y);
        Self {
            center,
            half,
            slowness,
        }
    }

    pub(crate) fn grown(mut self, by: f64) -> Self {
        self.half += Vec2::splat(by);
        self
    }

    /// The first time from 0 at which it touches `bounds`, or infinity.
    #[inline]
    pub(crate) fn time_to(&self, bounds: Bounds) -> f64 {
        let low = bounds.min - self.center - self.half;
        let high = bounds.max - self.center + self.half;
        let [x, y] = [
            slab(low.x, high.x, self.slowness.x),
            slab(low.y, high.y, self.slowness.y),
        ];
        let enters = max(max(x[0], y[0]), 0.0);
        if enters <= min(x[1], y[1]) {
            enters
        } else {
            f64::INFINITY
        }
    }
}

/// When a coordinate that starts at 0 enters and leaves a range.
#[inline(always)]
fn slab(low: f64, high: f64, slowness: f64) -> [f64; 2] {
    if slowness.is_finite() {
        let (one, other) = (low * slowness, high * slowness);
        [min(one, other), max(one, other)]
    } else if low <= 0.0 && high >= 0.0 {
        [0.0, f64::INFINITY]
    } else {
        [f64::INFINITY, 0.0]
    }
}
