//! The kernels for bounded convex shapes.
//!
//! Each shape is a core plus a radius. Two cores are as far apart as they are along the best of
//! three sorts of axis: the first one's face normals, the second one's, and the line between their
//! nearest corners. Each axis gives a lower bound, so the greatest is the answer, and no case needs
//! telling apart. The corner axis is what stops false hits at rounded corners and between
//! collinear segments.
//!
//! The kernels are written against [`Real`], so one pair and a vector of pairs get the same bits.
//! They work relative to the first shape's position.

mod cores;
mod disc;
mod exact;
mod hulls;
mod patch;
mod shapes;

pub(super) use cores::Cores;
pub(super) use disc::{DiscAnd, Discs};
pub(super) use hulls::Hulls;
pub(super) use patch::{Frame, LaneManifold};
pub(super) use shapes::{Capsule, LocalCorners, Operand, Polygon, Rectangle};

use super::verdict::{ConvexTest, Measured};
use crate::math::lanes::Real;
use crate::shape::Posed;

/// A test that can run on several pairs at once.
pub(super) trait Kernel {
    /// Which operands are polygons.
    const POLYGONS: [bool; 2] = [false; 2];
    /// Which are discs.
    const DISCS: [bool; 2] = [false; 2];

    fn patch<R: Real>(
        a: &impl Operand<R>,
        b: &impl Operand<R>,
        frame: &Frame<R>,
    ) -> LaneManifold<R>;
}

impl<K: Kernel> ConvexTest for K {
    fn measure(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Measured {
        let frame = Frame::of_posed(a, b, margin);
        frame.measured(&K::patch(&a, &b, &frame))
    }

    fn exactly_within(a: Posed<'_>, b: Posed<'_>, margin: f64, measured: &Measured) -> bool {
        exact::within(a, b, margin, measured)
    }
}
