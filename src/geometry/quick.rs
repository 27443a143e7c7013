//! Numbers that carry their own rounding error, and a bound on what is still lost.

use std::cmp::Ordering;

use super::number::Number;

/// Covers a few roundings of a sum's terms.
const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// Covers whatever underflow loses. A product above it has a rounding error that is a normal number.
const FLOOR: f64 = 1e-270;

/// A number within `error` of `high + low`. Small integers stay exact, so their zeros are sure.
/// Overflow leaves NaN or infinity, which is never sure.
#[derive(Clone, Copy)]
pub(super) struct Quick {
    /// What plain `f64` arithmetic gives.
    high: f64,
    low: f64,
    error: f64,
}

impl Quick {
    /// Knuth's exact sum.
    #[inline(always)]
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let taken = high - a;
        let (low, error) = ((a - (high - taken)) + (b - taken), 0.0);
        Self { high, low, error }
    }

    /// Dekker's exact product, which needs no fused multiply-add.
    #[inline(always)]
    fn product(a: f64, b: f64) -> Self {
        let halves = |value: f64| {
            let spread = value * f64::from((1 << 27) + 1);
            let top = spread - (spread - value);
            (top, value - top)
        };
        let ((a_top, a_rest), (b_top, b_rest), high) = (halves(a), halves(b), a * b);
        let low = a_top * b_top - high + a_top * b_rest + a_rest * b_top + a_rest * b_rest;
        let exact = (high.abs() >= FLOOR) | (a == 0.0) | (b == 0.0);
        let error = if exact { 0.0 } else { FLOOR };
        Self { high, low, error }
    }

    /// How far the number may be from `high`.
    #[inline(always)]
    fn doubt(self) -> f64 {
        self.low.abs() + self.error
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.high.abs() + self.doubt() == 0.0
    }

    /// `high`, corrected by `self / divisor`, where the true divisor is within `doubt` of that.
    #[inline(always)]
    fn correcting(self, high: f64, divisor: f64, doubt: f64) -> Self {
        let inverse = 1.0 / divisor;
        let low = (self.high + self.low) * inverse;
        let error = if self.is_zero() && doubt < divisor.abs() {
            0.0
        } else if 4.0 * doubt < divisor.abs() {
            let share = ROUNDING + doubt * inverse.abs();
            2.0 * (self.error * inverse.abs() + low.abs() * share) + FLOOR
        } else {
            f64::NAN
        };
        Self { high, low, error }
    }
}

impl Number for Quick {
    #[inline(always)]
    fn new(high: f64) -> Self {
        let (low, error) = (0.0, 0.0);
        Self { high, low, error }
    }

    #[inline(always)]
    fn between(from: f64, to: f64) -> Self {
        Self::sum(to, -from)
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        let size = sum.low.abs() + (self.low.abs() + other.low.abs());
        Self {
            high: sum.high,
            low: sum.low + (self.low + other.low),
            error: self.error + other.error + ROUNDING * size,
        }
    }

    #[inline(always)]
    fn negated(&self) -> Self {
        let (high, low, error) = (-self.high, -self.low, self.error);
        Self { high, low, error }
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let product = Self::product(self.high, other.high);
        let (one, two) = (self.high * other.low, self.low * other.high);
        let carried = self.high.abs() * other.error + other.high.abs() * self.error;
        let dropped = self.doubt() * other.doubt();
        let rounded = ROUNDING * (product.low.abs() + (one.abs() + two.abs()));
        let plain = (self.doubt() + other.doubt() == 0.0) | self.is_zero() | other.is_zero();
        Self {
            high: product.high,
            low: product.low + (one + two),
            error: carried + dropped + rounded + if plain { product.error } else { FLOOR },
        }
    }

    #[inline(always)]
    fn sqrt(&self) -> Self {
        if self.is_zero() {
            return *self;
        }
        let root = (self.high + self.low).sqrt();
        let rest = self.minus(&Self::product(root, root));
        // The rest is the root's error, times the sum of this root and the true one.
        let doubt = ((rest.high + rest.low).abs() + rest.error) / root;
        rest.correcting(root, 2.0 * root, doubt)
    }

    #[inline(always)]
    fn sign(&self) -> Option<Ordering> {
        let value = self.high + self.low;
        let sure = value.is_finite() && (value.abs() > 2.0 * self.error || self.error == 0.0);
        value.partial_cmp(&0.0).filter(|_| sure)
    }

    #[inline(always)]
    fn rounded(&self) -> Option<f64> {
        let margin = 2.0 * self.error + ROUNDING * self.low.abs();
        let [least, most] = [-margin, margin].map(|by| self.high + (self.low + by));
        // Adding zero turns a negative zero into the one that wide numbers give.
        (least - most == 0.0).then_some(least + 0.0)
    }

    #[inline(always)]
    fn step_from(&self, start: f64, divisor: &Self) -> Option<f64> {
        let guess = self.high / divisor.high;
        let rest = self.minus(&divisor.times(&Self::new(guess)));
        let quotient = rest.correcting(guess, divisor.high, divisor.doubt());
        quotient.plus(&Self::new(start)).rounded()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::super::dyadic::Dyadic;
    use super::super::number::Vector;
    use super::*;
    use crate::math::Vec2;

    /// Every operation, on terms that may cancel.
    fn answers<N: Number>([a, b, c, d]: [Vec2; 4]) -> [Option<f64>; 5] {
        let (one, other) = (Vector::<N>::between(a, b), Vector::between(c, d));
        let (area, span) = (
            one.cross(&other),
            other.length_squared().plus(&N::new(a.x).squared()),
        );
        let root = area.squared().plus(&N::new(d.y).squared()).sqrt();
        let divisor = span.plus(&N::new(5e-324));
        [
            area.sign().map(|sign| f64::from(sign as i8)),
            area.times(&span).rounded(),
            root.rounded(),
            one.dot(&other).times(&one.x).step_from(a.y, &divisor),
            area.over(&root.plus(&N::new(5e-324))),
        ]
    }

    fn wild() -> impl Strategy<Value = f64> {
        let factor = prop_oneof![
            select(vec![0.0, 1.0, -1.0, 3.0, 1.0 + f64::EPSILON]),
            -1.0..1.0
        ];
        let sizes = vec![
            5e-324, 1e-300, 1e-160, 1e-80, 1e-17, 1.0, 1.0, 1.0, 1e11, 1e300,
        ];
        (factor, select(sizes)).prop_map(|(factor, size)| factor * size)
    }

    fn points<S: Strategy<Value = f64>>(of: impl Fn() -> S) -> impl Strategy<Value = [Vec2; 4]> {
        [(); 4].map(|()| [of(), of()].prop_map(Vec2::from))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn ordinary_input_is_sure_and_right(points in points(|| -9.0..9.0)) {
            prop_assert_eq!(answers::<Quick>(points), answers::<Dyadic>(points));
        }

        #[test]
        fn a_sure_answer_is_right(wild in points(wild), [a, b, c, _] in points(|| -9.0..9.0), bits in 0..60_i32) {
            let nearly_parallel = [a, b, c, c + (b - a) + c * libm::scalbn(1.0, -bits)];
            for points in [wild, nearly_parallel] {
                for (quick, wide) in answers::<Quick>(points).into_iter().zip(answers::<Dyadic>(points)) {
                    prop_assert!(quick.is_none() || quick == wide, "{quick:?}, {wide:?}");
                }
            }
        }
    }
}
