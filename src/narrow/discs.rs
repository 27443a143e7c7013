//! The test of two discs, cut down to what one contact point needs.

use super::Fields;
use super::convex::{Discs, Frame};
use crate::math::lanes::{Real, Xy};

/// The contact of two discs in each lane. It has the bits that the table's entry gives.
pub(crate) struct DiscContact<R> {
    pub normal: Xy<R>,
    pub separation: R,
    pub position: Xy<R>,
}

impl<R: Real> DiscContact<R> {
    /// For discs that surely touch, each a centre and a radius.
    #[inline(always)]
    pub(crate) fn new(a: (Xy<R>, R), b: (Xy<R>, R)) -> Self {
        let frame = Frame::new(Fields::of_disc(a.0, a.1), Fields::of_disc(b.0, b.1), 0.0);
        let patch = Discs::in_frame(&frame);
        Self {
            // Adding zero turns -0 into 0.
            normal: patch.normal + Xy::new(frame.zero, frame.zero),
            separation: patch.deepest.separation,
            position: patch.deepest.position + a.0,
        }
    }
}
