//! Numbers as wide as they need to be, so that a formula is rounded once, at its end.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use smallvec::{SmallVec, smallvec};

use super::exact;
use crate::math::Vec2;

const DIGIT_BITS: i32 = 32;

/// A binary fraction. Sums and products are exact, and never overflow or underflow.
#[derive(Clone, Default)]
pub(super) struct Wide {
    /// Least first, with no zero at either end. Each has its own sign, so a subtraction needs no
    /// special case, and the last has the sign of the whole.
    digits: SmallVec<[i32; 12]>,
    /// The first digit's place, counted in digits.
    place: i32,
}

/// Digits that have yet to be carried.
type Columns = SmallVec<[i128; 16]>;

impl Wide {
    /// `value` must be finite.
    pub(super) fn new(value: f64) -> Self {
        Self::scaled(value, 0)
    }

    /// `value`, moved up by `place` digits.
    fn scaled(value: f64, place: i32) -> Self {
        let (fraction, exponent) = libm::frexp(value);
        let integer = (fraction * (1_u64 << 53) as f64) as i64;
        let bits = exponent - 53;
        let column = i128::from(integer) << bits.rem_euclid(DIGIT_BITS);
        Self::carried(&[column], place + bits.div_euclid(DIGIT_BITS))
    }

    fn carried(columns: &[i128], mut place: i32) -> Self {
        let mut digits = SmallVec::new();
        let (mut columns, mut carry) = (columns.iter(), 0);
        while carry != 0 || columns.len() > 0 {
            carry += columns.next().unwrap_or(&0);
            let digit = carry as i32;
            carry = (carry - i128::from(digit)) >> DIGIT_BITS;
            if digit == 0 && digits.is_empty() {
                place += 1;
            } else {
                digits.push(digit);
            }
        }
        while digits.last() == Some(&0) {
            digits.pop();
        }
        Self { digits, place }
    }

    /// `self + other * factor`.
    fn plus(&self, other: &Self, factor: i128) -> Self {
        let place = self.place.min(other.place);
        let start = |term: &Self| (term.place - place) as usize;
        let end = |term: &Self| start(term) + term.digits.len();
        let mut columns: Columns = smallvec![0; end(self).max(end(other))];
        for (term, factor) in [(self, 1), (other, factor)] {
            for (column, &digit) in columns[start(term)..].iter_mut().zip(&term.digits) {
                *column += i128::from(digit) * factor;
            }
        }
        Self::carried(&columns, place)
    }

    fn times(&self, other: &Self) -> Self {
        let mut columns: Columns = smallvec![0; self.digits.len() + other.digits.len()];
        for (start, &factor) in self.digits.iter().enumerate() {
            for (column, &digit) in columns[start..].iter_mut().zip(&other.digits) {
                *column += i128::from(i64::from(digit) * i64::from(factor));
            }
        }
        Self::carried(&columns, self.place + other.place)
    }

    pub(super) fn squared(&self) -> Self {
        self * self
    }

    pub(super) fn sign(&self) -> Ordering {
        self.digits.last().unwrap_or(&0).cmp(&0)
    }

    /// The nearest 53 bits, and their place in digits.
    fn leading(&self) -> (f64, i32) {
        let (rest, top) = self.digits.split_at(self.digits.len().saturating_sub(3));
        let append = |sum: i128, &digit: &i32| (sum << DIGIT_BITS) + i128::from(digit);
        let top = top.iter().rev().fold(0, append);
        // The rest can only break a tie.
        let nudge = rest.iter().rfind(|&&digit| digit != 0).unwrap_or(&0);
        let doubled = 2 * top + i128::from(nudge.signum());
        (doubled as f64 * 0.5, self.place + rest.len() as i32)
    }

    /// The nearest finite `f64`.
    pub(super) fn rounded(&self) -> f64 {
        let (value, place) = self.leading();
        libm::scalbn(value, place * DIGIT_BITS).clamp(f64::MIN, f64::MAX)
    }

    fn roughly_over(&self, divisor: &Self) -> Self {
        if divisor.sign().is_eq() {
            return Self::default();
        }
        let ((above, place), (below, divisor_place)) = (self.leading(), divisor.leading());
        Self::scaled(above / below, place - divisor_place)
    }

    /// The quotient, to about 100 bits. Dividing by zero gives zero.
    pub(super) fn over(&self, divisor: &Self) -> Self {
        let guess = self.roughly_over(divisor);
        (self - &guess * divisor).roughly_over(divisor) + guess
    }

    /// The square root, to about 100 bits, of a number that is not negative.
    pub(super) fn sqrt(&self) -> Self {
        let (value, place) = self.leading();
        let value = libm::scalbn(value, place.rem_euclid(2) * DIGIT_BITS);
        let guess = Self::scaled(value.sqrt(), place.div_euclid(2));
        (self - guess.squared()).roughly_over(&(&guess + &guess)) + guess
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, |$a:ident, $b:ident| $result:expr) => {
        operator!($Op $op, |$a, $b| $result, Wide, Wide; Wide, &Wide; &Wide, Wide; &Wide, &Wide);
    };
    ($Op:ident $op:ident, |$a:ident, $b:ident| $result:expr, $($Lhs:ty, $Rhs:ty);*) => {$(
        impl $Op<$Rhs> for $Lhs {
            type Output = Wide;
            fn $op(self, other: $Rhs) -> Wide {
                let ($a, $b): (&Wide, &Wide) = (&self, &other);
                $result
            }
        }
    )*};
}
operator!(Add add, |a, b| a.plus(b, 1));
operator!(Sub sub, |a, b| a.plus(b, -1));
operator!(Mul mul, |a, b| a.times(b));

/// A vector of [`Wide`] coordinates.
pub(super) struct WideVec {
    pub(super) x: Wide,
    pub(super) y: Wide,
}

impl WideVec {
    pub(super) fn new(vector: Vec2) -> Self {
        let (x, y) = (Wide::new(vector.x), Wide::new(vector.y));
        Self { x, y }
    }

    /// `to - from`.
    pub(super) fn between(from: Vec2, to: Vec2) -> Self {
        let x = Wide::new(to.x) - Wide::new(from.x);
        let y = Wide::new(to.y) - Wide::new(from.y);
        Self { x, y }
    }

    pub(super) fn dot(&self, other: &Self) -> Wide {
        &self.x * &other.x + &self.y * &other.y
    }

    pub(super) fn cross(&self, other: &Self) -> Wide {
        &self.x * &other.y - &self.y * &other.x
    }

    pub(super) fn length_squared(&self) -> Wide {
        self.dot(self)
    }

    pub(super) fn times(&self, factor: &Wide) -> Self {
        let (x, y) = (&self.x * factor, &self.y * factor);
        Self { x, y }
    }

    /// `self * along + self.perp() * across`.
    pub(super) fn mixed(&self, along: &Wide, across: &Wide) -> Self {
        let x = &self.x * along - &self.y * across;
        let y = &self.y * along + &self.x * across;
        Self { x, y }
    }

    /// `origin + self / divisor`, rounded once. The divisor must not be zero.
    pub(super) fn step_from(&self, origin: Vec2, divisor: &Wide) -> Vec2 {
        let coordinate =
            |start, step: &Wide| (Wide::new(start) * divisor + step).over(divisor).rounded();
        Vec2::new(coordinate(origin.x, &self.x), coordinate(origin.y, &self.y))
    }
}

/// [`exact::side`], right even where coordinates differ so much in size that no one scale keeps
/// all their products from underflowing.
pub(super) fn side(a: Vec2, b: Vec2, p: Vec2) -> Ordering {
    /// From here up, the product of two coordinates' last bits is a normal number.
    const SAFE: f64 = 1e-130;
    let safe = |value: f64| value == 0.0 || value.abs() >= SAFE;
    if [a, b, p].iter().all(|v| safe(v.x) && safe(v.y)) {
        exact::side(a, b, p)
    } else {
        WideVec::between(a, b).cross(&WideVec::between(a, p)).sign()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Wide;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn one_operation_rounds_as_the_hardware_does(a in -1e9..1e9, b in 1e-3..1e3, up in -70..70) {
            let b = libm::scalbn(b, up);
            let (x, y) = (Wide::new(a), Wide::new(b));
            prop_assert_eq!((&x + &y).rounded(), a + b);
            prop_assert_eq!((&x - &y).rounded(), a - b);
            prop_assert_eq!((&x * &y).rounded(), a * b);
            prop_assert_eq!(x.over(&y).rounded(), a / b);
            prop_assert_eq!(y.sqrt().rounded(), b.sqrt());
        }
    }

    #[test]
    fn nothing_is_lost_at_the_ends_of_the_range() {
        let (tiny, huge) = (Wide::new(5e-324), Wide::new(f64::MAX));
        let rest = huge.squared() + tiny.squared() - huge.squared();
        assert_eq!(rest.sqrt().rounded(), 5e-324);
        assert_eq!(huge.squared().rounded(), f64::MAX);
    }
}
