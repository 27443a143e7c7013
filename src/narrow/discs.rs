//! The test of two discs, cut down to what one contact point needs.

use fearless_simd::Simd;

use super::convex::{Discs, Frame};
use super::{ContactPoint, Fields, Manifold};
use crate::math::Vec2;
use crate::math::lanes::{Wide, Xy};

/// The result for a pair of discs in each lane. It has the bits that the table's entry gives.
pub(crate) struct DiscTouches<S: Simd> {
    normal: Xy<Wide<S>>,
    position: Xy<Wide<S>>,
    separation: Wide<S>,
    pub touching: S::mask64s,
    /// Within rounding of touching: the pair needs the single test, which is exact.
    pub unsure: S::mask64s,
}

impl<S: Simd> DiscTouches<S> {
    #[inline(always)]
    pub(crate) fn new(a: Fields<Wide<S>>, b: Fields<Wide<S>>, margin: f64) -> Self {
        let frame = Frame::new(a.of_disc(), b.of_disc(), margin);
        let patch = Discs::in_frame(&frame);
        let separation = patch.deepest.separation;
        Self {
            // Adding zero turns -0 into 0.
            normal: patch.normal + Xy::new(frame.zero, frame.zero),
            position: patch.deepest.position + a.position,
            separation,
            touching: frame.surely_touches(separation),
            unsure: frame.is_unsure(separation),
        }
    }

    #[inline(always)]
    pub(crate) fn manifold(&self, lane: usize) -> Manifold {
        let point = ContactPoint::new(self.position.lane(lane), self.separation.0[lane], 0);
        let unused = ContactPoint::new(Vec2::ZERO, 0.0, 0);
        Manifold::from_both(self.normal.lane(lane), [point, unused], false)
    }
}
