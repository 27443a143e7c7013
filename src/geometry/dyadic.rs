//! Numbers as wide as they need to be, so that a formula is rounded once, at its end.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::number::Number;

const DIGIT_BITS: i32 = 32;

/// A binary fraction. Sums and products are exact, and never overflow or underflow.
#[derive(Clone, Default)]
pub(super) struct Dyadic {
    /// Least first, with no zero at either end. Each has its own sign, so a subtraction needs no
    /// special case, and the last has the sign of the whole.
    digits: SmallVec<[i32; 12]>,
    /// The first digit's place, counted in digits.
    place: i32,
}

/// Digits that have yet to be carried.
type Columns = SmallVec<[i128; 16]>;

impl Dyadic {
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

    fn roughly_over(&self, divisor: &Self) -> Self {
        if divisor.digits.is_empty() {
            return Self::default();
        }
        let ((above, place), (below, divisor_place)) = (self.leading(), divisor.leading());
        Self::scaled(above / below, place - divisor_place)
    }

    /// The quotient, to about 100 bits. Dividing by zero gives zero.
    fn quotient(&self, divisor: &Self) -> Self {
        let guess = self.roughly_over(divisor);
        let rest = self.minus(&guess.times(divisor));
        rest.roughly_over(divisor).plus(&guess)
    }

    /// `self + other * factor`.
    fn plus_times(&self, other: &Self, factor: i128) -> Self {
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
}

impl Number for Dyadic {
    fn new(value: f64) -> Self {
        Self::scaled(value, 0)
    }

    fn plus(&self, other: &Self) -> Self {
        self.plus_times(other, 1)
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus_times(other, -1)
    }

    fn negated(&self) -> Self {
        Self::default().minus(self)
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

    /// Good to about 100 bits.
    fn sqrt(&self) -> Self {
        let (value, place) = self.leading();
        let value = libm::scalbn(value, place.rem_euclid(2) * DIGIT_BITS);
        let guess = Self::scaled(value.sqrt(), place.div_euclid(2));
        let rest = self.minus(&guess.squared());
        rest.roughly_over(&guess.plus(&guess)).plus(&guess)
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.digits.last().unwrap_or(&0).cmp(&0))
    }

    fn rounded(&self) -> Option<f64> {
        let (value, place) = self.leading();
        Some(libm::scalbn(value, place * DIGIT_BITS).clamp(f64::MIN, f64::MAX))
    }

    fn step_from(&self, start: f64, divisor: &Self) -> Option<f64> {
        let whole = Self::new(start).times(divisor).plus(self);
        whole.quotient(divisor).rounded()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Dyadic, Number};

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
            let (x, y) = (Dyadic::new(a), Dyadic::new(b));
            prop_assert_eq!(x.plus(&y).rounded(), Some(a + b));
            prop_assert_eq!(x.minus(&y).rounded(), Some(a - b));
            prop_assert_eq!(x.times(&y).rounded(), Some(a * b));
            prop_assert_eq!(x.over(&y), Some(a / b));
            prop_assert_eq!(y.sqrt().rounded(), Some(b.sqrt()));
        }
    }

    #[test]
    fn nothing_is_lost_at_the_ends_of_the_range() {
        let (tiny, huge) = (Dyadic::new(5e-324), Dyadic::new(f64::MAX));
        let rest = huge.squared().plus(&tiny.squared()).minus(&huge.squared());
        assert_eq!(rest.sqrt().rounded(), Some(5e-324));
        assert_eq!(huge.squared().rounded(), Some(f64::MAX));
    }
}
