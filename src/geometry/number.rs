//! What the formulas are written in, so that each serves a quick arithmetic and an exact one.

use std::cmp::Ordering;

use crate::math::Vec2;

/// A real number. An answer of `None` means that this arithmetic is too narrow to be sure.
pub(super) trait Number: Clone {
    /// `value` must be finite.
    fn new(value: f64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    fn times(&self, other: &Self) -> Self;
    /// The square root of a number that is not negative.
    fn sqrt(&self) -> Self;
    fn sign(&self) -> Option<Ordering>;
    /// The nearest finite `f64`.
    fn rounded(&self) -> Option<f64>;
    /// `start + self / divisor`, rounded once. The divisor must not be zero.
    fn step_from(&self, start: f64, divisor: &Self) -> Option<f64>;

    #[inline(always)]
    fn between(from: f64, to: f64) -> Self {
        Self::new(to).minus(&Self::new(from))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    #[inline(always)]
    fn squared(&self) -> Self {
        self.times(self)
    }

    #[inline(always)]
    fn over(&self, divisor: &Self) -> Option<f64> {
        self.step_from(0.0, divisor)
    }
}

/// Works out a formula with `$N` as the quick number, and again as the wide one if that is unsure.
/// Both round correctly, so the answer does not depend on which gave it.
macro_rules! surely {
    (|$N:ident| $formula:expr) => {{
        let quick = || {
            type $N = $crate::geometry::quick::Quick;
            $formula
        };
        let wide = || {
            type $N = $crate::geometry::dyadic::Dyadic;
            $formula
        };
        quick().unwrap_or_else(|| $crate::geometry::number::fall_back(wide))
    }};
}
pub(super) use surely;

#[cold]
#[inline(never)]
pub(super) fn fall_back<T>(wide: impl FnOnce() -> Option<T>) -> T {
    wide().expect("wide arithmetic is always sure")
}

/// The sign of a sum of terms that are each a few roundings off, unless those could change it.
#[inline(always)]
pub(super) fn clear_sign<const N: usize>(terms: [f64; N]) -> Option<Ordering> {
    let sum: f64 = terms.iter().sum();
    let size: f64 = terms.iter().map(|term| term.abs()).sum();
    let sign = if sum > 0.0 {
        Ordering::Greater
    } else {
        Ordering::Less
    };
    (sum.abs() > 4.0 * f64::EPSILON * size + f64::MIN_POSITIVE).then_some(sign)
}

/// A vector of [`Number`]s.
pub(super) struct Vector<N> {
    pub(super) x: N,
    pub(super) y: N,
}

impl<N: Number> Vector<N> {
    #[inline(always)]
    pub(super) fn new(vector: Vec2) -> Self {
        let (x, y) = (N::new(vector.x), N::new(vector.y));
        Self { x, y }
    }

    /// `to - from`.
    #[inline(always)]
    pub(super) fn between(from: Vec2, to: Vec2) -> Self {
        let (x, y) = (N::between(from.x, to.x), N::between(from.y, to.y));
        Self { x, y }
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> N {
        self.x.times(&other.x).plus(&self.y.times(&other.y))
    }

    #[inline(always)]
    pub(super) fn cross(&self, other: &Self) -> N {
        self.x.times(&other.y).minus(&self.y.times(&other.x))
    }

    #[inline(always)]
    pub(super) fn length_squared(&self) -> N {
        self.dot(self)
    }

    #[inline(always)]
    pub(super) fn times(&self, factor: &N) -> Self {
        let (x, y) = (self.x.times(factor), self.y.times(factor));
        Self { x, y }
    }

    #[inline(always)]
    pub(super) fn perp(&self) -> Self {
        let (x, y) = (self.y.negated(), self.x.clone());
        Self { x, y }
    }

    /// `self - other` and `self + other`.
    #[inline(always)]
    pub(super) fn either_way(&self, other: &Self) -> [Self; 2] {
        let (x, y) = (self.x.minus(&other.x), self.y.minus(&other.y));
        let before = Self { x, y };
        let (x, y) = (self.x.plus(&other.x), self.y.plus(&other.y));
        [before, Self { x, y }]
    }

    /// `origin + self / divisor`, rounded once. The divisor must not be zero.
    #[inline(always)]
    pub(super) fn step_from(&self, origin: Vec2, divisor: &N) -> Option<Vec2> {
        let x = self.x.step_from(origin.x, divisor);
        let y = self.y.step_from(origin.y, divisor);
        Some(Vec2::new(x?, y?))
    }
}
