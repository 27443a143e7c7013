//! Arithmetic on one number or on a SIMD vector of them.
//!
//! A kernel written against [`Real`] runs on one pair or on several at once. Every operation here
//! is correctly rounded, so each lane gets the bits that plain `f64` would.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, f64x2};

use super::{Vec2, tolerance};

pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// `value` in every lane. `self` only lends its proof that the CPU has the instructions.
    fn splat(self, value: f64) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any(mask: Self::Mask) -> bool;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;

    // See `plane_arithmetic`.
    fn sum(a: Xy<Self>, b: Xy<Self>) -> Xy<Self>;
    fn difference(a: Xy<Self>, b: Xy<Self>) -> Xy<Self>;
    fn dot(a: Xy<Self>, b: Xy<Self>) -> Self;
    fn cross(a: Xy<Self>, b: Xy<Self>) -> Self;
    fn turned(a: Xy<Self>, turn: Xy<Self>) -> Xy<Self>;

    /// The native `min` and `max` differ between platforms in the zero that they pick.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::pick(self.less(other), self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::pick(other.less(self), self, other)
    }
}

/// The commonest sums, written out for each type. With no optimisation, an operator on a generic
/// number is a call, and one on `f64` is an instruction.
macro_rules! plane_arithmetic {
    () => {
        #[inline(always)]
        fn sum(a: Xy<Self>, b: Xy<Self>) -> Xy<Self> {
            Xy {
                x: a.x + b.x,
                y: a.y + b.y,
            }
        }
        #[inline(always)]
        fn difference(a: Xy<Self>, b: Xy<Self>) -> Xy<Self> {
            Xy {
                x: a.x - b.x,
                y: a.y - b.y,
            }
        }
        #[inline(always)]
        fn dot(a: Xy<Self>, b: Xy<Self>) -> Self {
            a.x * b.x + a.y * b.y
        }
        #[inline(always)]
        fn cross(a: Xy<Self>, b: Xy<Self>) -> Self {
            a.x * b.y - a.y * b.x
        }
        #[inline(always)]
        fn turned(a: Xy<Self>, turn: Xy<Self>) -> Xy<Self> {
            Xy {
                x: turn.x * a.x - turn.y * a.y,
                y: turn.y * a.x + turn.x * a.y,
            }
        }
    };
}

impl Real for f64 {
    type Mask = bool;

    plane_arithmetic!();

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> bool {
        self <= other
    }
    #[inline(always)]
    fn pick(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }
    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
    }
}

/// Adding this to a number below 2⁵¹ leaves the nearest integer in the low bits of the sum, with no
/// slow conversion.
pub(crate) const INTEGER_SHIFT: f64 = (3u64 << 51) as f64;

/// The nearest integer to a number below 2⁵¹.
#[inline(always)]
pub(crate) fn rounded(value: f64) -> i64 {
    ((value + INTEGER_SHIFT)
        .to_bits()
        .wrapping_sub(INTEGER_SHIFT.to_bits()))
    .cast_signed()
}

/// As many `f64` as the CPU's vectors hold.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>(pub S::f64s);

/// The most lanes that a [`Wide`] has, and the numbers in one cache line.
pub(crate) const MAX_LANES: usize = 8;

/// One cache line of numbers.
pub(crate) type Row = [f64; MAX_LANES];

impl<S: Simd> Wide<S> {
    pub(crate) const LANES: usize = S::f64s::LEN;

    /// Loads one row for each lane, and returns the columns.
    #[inline(always)]
    pub(crate) fn columns(simd: S, rows: &[&Row; MAX_LANES]) -> [Self; MAX_LANES] {
        let lanes = Self::LANES;
        let zero = S::f64s::splat(simd, 0.0);
        let mut columns = [Self(zero); MAX_LANES];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2().filter(|_| lanes == 4) {
            let rows: [&[f64]; 4] = [rows[0], rows[1], rows[2], rows[3]];
            for first in (0..MAX_LANES).step_by(2) {
                let [one, next] = two_columns(avx2, rows, first);
                columns[first] = Self(S::f64s::from_slice(simd, &one));
                columns[first + 1] = Self(S::f64s::from_slice(simd, &next));
            }
            return columns;
        }
        for square in 0..MAX_LANES / lanes {
            let mut vectors = [zero; MAX_LANES];
            for lane in 0..lanes {
                vectors[lane] = S::f64s::from_slice(simd, &rows[lane][square * lanes..][..lanes]);
            }
            // log2(lanes) perfect shuffles transpose a square.
            for _ in 0..lanes.ilog2() {
                let before = vectors;
                for i in 0..lanes / 2 {
                    (vectors[2 * i], vectors[2 * i + 1]) =
                        before[i].interleave(before[i + lanes / 2]);
                }
            }
            for lane in 0..lanes {
                columns[square * lanes + lane] = Self(vectors[lane]);
            }
        }
        columns
    }

    /// [`Wide::columns`] for rows of four.
    #[inline(always)]
    pub(crate) fn four_columns(simd: S, rows: &[&[f64; 4]; MAX_LANES]) -> [Self; 4] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2().filter(|_| Self::LANES == 4) {
            let rows: [&[f64]; 4] = [rows[0], rows[1], rows[2], rows[3]];
            let ([a, b], [c, d]) = (two_columns(avx2, rows, 0), two_columns(avx2, rows, 2));
            return [
                Self(S::f64s::from_slice(simd, &a)),
                Self(S::f64s::from_slice(simd, &b)),
                Self(S::f64s::from_slice(simd, &c)),
                Self(S::f64s::from_slice(simd, &d)),
            ];
        }
        let lanes = Self::LANES;
        let mut vectors = [S::f64s::splat(simd, 0.0); 4];
        for (index, vector) in vectors.iter_mut().enumerate() {
            let (row, column) = (index * lanes / 4, index * lanes % 4);
            *vector = if lanes == 8 {
                let two = f64x4::from_slice(simd, rows[row])
                    .combine(f64x4::from_slice(simd, rows[row + 1]));
                S::f64s::from_slice(simd, two.as_slice())
            } else {
                S::f64s::from_slice(simd, &rows[row][column..][..lanes])
            };
        }
        // Taking every other number twice takes every fourth.
        let (even_low, odd_low) = vectors[0].deinterleave(vectors[1]);
        let (even_high, odd_high) = vectors[2].deinterleave(vectors[3]);
        let ((a, c), (b, d)) = (
            even_low.deinterleave(even_high),
            odd_low.deinterleave(odd_high),
        );
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    pub(crate) fn from_fn(simd: S, lane: impl Fn(usize) -> f64) -> Self {
        Self(S::f64s::from_fn(simd, lane))
    }

    /// Writes the lanes into `row`, from `first` on.
    #[inline(always)]
    pub(crate) fn store(self, row: &mut Row, first: usize) {
        self.0.store_slice(&mut row[first..][..Self::LANES]);
    }
}

/// Two columns of four rows. AVX2 is slow to shuffle across the halves of a vector, so each half is
/// loaded where it belongs.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn two_columns(avx2: Avx2, rows: [&[f64]; 4], first: usize) -> [[f64; 4]; 2] {
    let [a, b, c, d] = rows;
    let (a, b) = (
        f64x2::from_slice(avx2, &a[first..][..2]),
        f64x2::from_slice(avx2, &b[first..][..2]),
    );
    let (c, d) = (
        f64x2::from_slice(avx2, &c[first..][..2]),
        f64x2::from_slice(avx2, &d[first..][..2]),
    );
    let (low, high) = unpack(avx2, a.combine(c), b.combine(d));
    [low.into(), high.into()]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// A kernel's body cannot be forced inline, so it is kept too small to be left out.
    #[inline(always)]
    fn unpack(avx2: Avx2, even: f64x4<Avx2>, odd: f64x4<Avx2>) -> (f64x4<Avx2>, f64x4<Avx2>) {
        use std::arch::x86_64::{_mm256_unpackhi_pd, _mm256_unpacklo_pd};
        (
            f64x4::simd_from(avx2, _mm256_unpacklo_pd(even.into(), odd.into())),
            f64x4::simd_from(avx2, _mm256_unpackhi_pd(even.into(), odd.into())),
        )
    }
);

macro_rules! wide_operator {
    ($($Op:ident $op:ident),*) => {$(
        impl<S: Simd> $Op for Wide<S> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(self.0.$op(other.0))
            }
        }
    )*};
}
wide_operator!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Wide<S> {
    type Mask = S::mask64s;

    plane_arithmetic!();

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(S::f64s::splat(self.0.token(), value))
    }
    #[inline(always)]
    fn less(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> Self::Mask {
        self.0.simd_le(other.0)
    }
    #[inline(always)]
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }
    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        mask.any_true()
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
}

/// A [`Vec2`] in each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Xy<R> {
    pub x: R,
    pub y: R,
}

impl<R: Real> Xy<R> {
    #[inline(always)]
    pub(crate) fn new(x: R, y: R) -> Self {
        Self { x, y }
    }
    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> R {
        R::dot(self, other)
    }
    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> R {
        R::cross(self, other)
    }
    #[inline(always)]
    pub(crate) fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }
    /// Rotated by `turn`, which holds a cosine and a sine.
    #[inline(always)]
    pub(crate) fn turned(self, turn: Self) -> Self {
        R::turned(self, turn)
    }
    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }
    #[inline(always)]
    pub(crate) fn lesser(self, other: Self) -> Self {
        Self::new(self.x.lesser(other.x), self.y.lesser(other.y))
    }
    #[inline(always)]
    pub(crate) fn greater(self, other: Self) -> Self {
        Self::new(self.x.greater(other.x), self.y.greater(other.y))
    }
    /// `|x| + |y|`: a cheap upper bound on the length.
    #[inline(always)]
    pub(crate) fn taxicab(self) -> R {
        self.x.abs() + self.y.abs()
    }
    /// The unit vector and the length. A vector of no length points along x, so that coincident
    /// cores get a fixed normal.
    #[inline(always)]
    pub(crate) fn direction_and_length(self) -> (Self, R) {
        let length = self.dot(self).sqrt();
        let has_direction = length.splat(tolerance::UNDERFLOW / 16.0).less(length);
        let along_x = Self::new(length.splat(1.0), length.splat(0.0));
        let unit = Self::new(self.x / length, self.y / length);
        (Self::pick(has_direction, unit, along_x), length)
    }
    #[inline(always)]
    pub(crate) fn pick(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self::new(R::pick(mask, yes.x, no.x), R::pick(mask, yes.y, no.y))
    }
}

impl<R: Real> Add for Xy<R> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        R::sum(self, other)
    }
}

impl<R: Real> Sub for Xy<R> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        R::difference(self, other)
    }
}

impl<R: Real> Mul<R> for Xy<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<R: Real> Neg for Xy<R> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<Vec2> for Xy<f64> {
    #[inline(always)]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl<S: Simd> Xy<Wide<S>> {
    #[inline(always)]
    pub(crate) fn from_fn(simd: S, lane: impl Fn(usize) -> Vec2) -> Self {
        Self::new(
            Wide::from_fn(simd, |index| lane(index).x),
            Wide::from_fn(simd, |index| lane(index).y),
        )
    }

    /// Writes one point for each lane.
    #[inline(always)]
    pub(crate) fn store(self, points: &mut [[f64; 2]]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = (self.x.0.token().level().as_avx2()).filter(|_| Wide::<S>::LANES == 4) {
            let x = f64x4::from_slice(avx2, self.x.0.as_slice());
            let (even, odd) = unpack(avx2, x, f64x4::from_slice(avx2, self.y.0.as_slice()));
            let ((a, c), (b, d)) = (even.split(), odd.split());
            [points[0], points[1], points[2], points[3]] = [a.into(), b.into(), c.into(), d.into()];
            return;
        }
        let (first, second) = points.as_flattened_mut().split_at_mut(Wide::<S>::LANES);
        let (low, high) = self.x.0.interleave(self.y.0);
        low.store_slice(first);
        high.store_slice(second);
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> Vec2 {
        Vec2::new(self.x.0[lane], self.y.0[lane])
    }
}

impl Xy<f64> {
    #[inline(always)]
    pub(crate) fn vec2(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}
