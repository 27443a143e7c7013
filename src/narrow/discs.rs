//! The test of two discs, cut down to what one contact point needs.

use fearless_simd::prelude::*;

use super::convex::{Discs, Frame};
use super::{ContactPoint, Fields, Manifold};
use crate::math::lanes::{Wide, Xy};

/// The manifolds of some pairs of discs. They have the bits that the table's entry gives.
#[repr(align(64))]
pub(crate) struct DiscManifolds<const COUNT: usize> {
    normals: [[f64; 2]; COUNT],
    positions: [[f64; 2]; COUNT],
    separations: [f64; COUNT],
}

impl<const COUNT: usize> DiscManifolds<COUNT> {
    pub(crate) const ZEROS: Self = Self {
        normals: [[0.0; 2]; COUNT],
        positions: [[0.0; 2]; COUNT],
        separations: [0.0; COUNT],
    };

    /// Works out one vector of them, from `first` on, for discs that surely touch.
    #[inline(always)]
    pub(crate) fn set<S: Simd>(
        &mut self,
        first: usize,
        a: Fields<Wide<S>>,
        b: Fields<Wide<S>>,
        margin: f64,
    ) {
        let frame = Frame::new(a, b, margin);
        let (patch, lanes) = (Discs::in_frame(&frame), first..first + Wide::<S>::LANES);
        // Adding zero turns -0 into 0.
        (patch.normal + Xy::new(frame.zero, frame.zero)).store(&mut self.normals[lanes.clone()]);
        (patch.deepest.position + a.position).store(&mut self.positions[lanes.clone()]);
        (patch.deepest.separation.0).store_slice(&mut self.separations[lanes]);
    }

    #[inline(always)]
    pub(crate) fn write(&self, index: usize, manifold: &mut Manifold) {
        let point = ContactPoint::new(self.positions[index].into(), self.separations[index], 0);
        manifold.overwrite(self.normals[index].into(), point);
    }
}
