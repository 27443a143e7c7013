//! Vectors, rotations, poses, bounds, input checks and every tolerance.

mod bounds;
pub(crate) mod check;
mod circle;
pub(crate) mod lanes;
mod period;
mod pose;
mod prefetch;
mod rot;
mod simd;
mod sort;
pub(crate) mod tolerance;
pub(crate) mod tree;
mod vec2;

pub use bounds::Bounds;
pub use check::MAX_COORDINATE;
pub(crate) use circle::BoundingCircle;
pub(crate) use period::{Period, Shifts};
pub use pose::Pose;
pub(crate) use prefetch::{prefetch, prefetch_at};
pub use rot::Rot;
pub(crate) use simd::{IS_OPTIMISED, with_simd};
pub(crate) use sort::sort_by;
pub use vec2::Vec2;

/// The lesser of two numbers. Unlike `f64::min`, it picks the same zero on every platform.
#[inline(always)]
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater of two numbers. Unlike `f64::max`, it picks the same zero on every platform.
#[inline(always)]
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The power of two that brings `magnitude` near 1. Scaling by it is exact, and keeps products
/// clear of overflow and underflow.
#[inline]
pub(crate) fn unit_scale(magnitude: f64) -> f64 {
    let exponent = (magnitude.to_bits() >> 52) & 0x7ff;
    f64::from_bits((2046 - exponent.min(2045)) << 52)
}

/// The least power of two that is above a magnitude. It stays the same over most small changes.
#[inline]
pub(crate) fn power_of_two_above(magnitude: f64) -> f64 {
    2.0 / unit_scale(magnitude)
}
