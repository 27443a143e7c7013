//! The test of two discs, cut down to what one contact point needs.

use fearless_simd::Simd;

use super::convex::{Discs, Frame};
use super::{ContactPoint, Fields, Manifold};
use crate::math::Vec2;
use crate::math::lanes::{Row, Wide, Xy};

/// The manifold of a pair of discs in each lane. It has the bits that the table's entry gives.
pub(crate) struct DiscManifolds<S: Simd> {
    /// The x and y of each lane in turn, so that a vector is copied out in one piece.
    normals: [Row; 2],
    positions: [Row; 2],
    separation: Wide<S>,
}

impl<S: Simd> DiscManifolds<S> {
    /// For discs that surely touch.
    #[inline(always)]
    pub(crate) fn new(a: Fields<Wide<S>>, b: Fields<Wide<S>>, margin: f64) -> Self {
        let frame = Frame::new(a, b, margin);
        let patch = Discs::in_frame(&frame);
        Self {
            // Adding zero turns -0 into 0.
            normals: (patch.normal + Xy::new(frame.zero, frame.zero)).interleaved(),
            positions: (patch.deepest.position + a.position).interleaved(),
            separation: patch.deepest.separation,
        }
    }

    #[inline(always)]
    pub(crate) fn write(&self, lane: usize, manifold: &mut Manifold) {
        let vector = |rows: &[Row; 2]| Vec2::from(rows.as_flattened().as_chunks::<2>().0[lane]);
        let point = ContactPoint::new(vector(&self.positions), self.separation.0[lane], 0);
        manifold.overwrite(vector(&self.normals), point);
    }
}
