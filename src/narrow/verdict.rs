//! How a convex pair's separation becomes a yes or a no.

use fearless_simd::Level as SimdLevel;

use super::manifold::{Manifold, Manifolds, Nearest};
use crate::shape::Posed;

/// A test of two convex shapes, which always have one manifold, however far apart.
pub(super) trait ConvexTest {
    /// The manifold, which is true only if the pair is within `margin`. Beyond that its separation
    /// is a lower bound.
    fn measure(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Measured;
    /// The exact verdict, for a pair whose separation is within rounding of `margin`.
    fn exactly_within(a: Posed<'_>, b: Posed<'_>, margin: f64, measured: &Measured) -> bool;
}

pub(crate) struct Measured {
    pub manifold: Manifold,
    /// The most that the separation can be wrong by.
    pub band: f64,
}

pub(super) fn within<T: ConvexTest>(
    a: Posed<'_>,
    b: Posed<'_>,
    margin: f64,
    measured: &Measured,
) -> bool {
    let excess = measured.manifold.separation() - margin;
    if excess.abs() <= measured.band {
        T::exactly_within(a, b, margin, measured)
    } else {
        excess < 0.0
    }
}

/// A test that may give several manifolds.
pub(super) trait ConcaveTest {
    fn collide(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds);
    fn touches(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool;
    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest;
}
