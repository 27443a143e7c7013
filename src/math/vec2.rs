use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{max, min, unit_scale};

/// A point or a vector in the plane.
///
/// Functions take `impl Into<Vec2>`, so `[x, y]` and `(x, y)` work too, in `f64` or `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// The unit vector along x.
    pub const X: Self = Self::new(1.0, 0.0);
    /// The unit vector along y.
    pub const Y: Self = Self::new(0.0, 1.0);

    /// The vector `(x, y)`.
    #[inline(always)]
    #[must_use]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline]
    #[must_use]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` is counter-clockwise from `self`, with y up.
    #[inline]
    #[must_use]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The vector turned a quarter turn from x toward y.
    #[inline]
    #[must_use]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The square of the length.
    #[inline]
    #[must_use]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length, even where its square would overflow or underflow.
    #[inline]
    #[must_use]
    pub fn length(self) -> f64 {
        let squared = self.length_squared();
        if squared.is_normal() {
            return squared.sqrt();
        }
        let scale = unit_scale(self.max_abs());
        (self * scale).length_squared().sqrt() / scale
    }

    /// The distance to another point.
    #[inline]
    #[must_use]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The unit vector in this direction, or `None` if the vector is zero or not finite.
    #[inline]
    #[must_use]
    pub fn normalized(self) -> Option<Self> {
        let scaled = self * unit_scale(self.max_abs());
        let length = scaled.length_squared().sqrt();
        length.is_normal().then(|| scaled / length)
    }

    /// The point a share `t` of the way to `other`.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, t: f64) -> Self {
        self + (other - self) * t
    }

    /// The coordinates rounded to `f32`, for a renderer.
    #[inline]
    #[must_use]
    pub fn to_f32(self) -> [f32; 2] {
        [self.x as f32, self.y as f32]
    }

    #[inline]
    pub(crate) const fn splat(value: f64) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self::new(min(self.x, other.x), min(self.y, other.y))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self::new(max(self.x, other.x), max(self.y, other.y))
    }

    /// Rises with the angle, from -2 to 2 over a turn, without trigonometry.
    #[inline]
    pub(crate) fn bearing(self) -> f64 {
        (1.0 - self.x / (self.x.abs() + self.y.abs())).copysign(self.y)
    }

    /// The larger coordinate's size, which sets the size of rounding errors.
    #[inline(always)]
    pub(crate) fn max_abs(self) -> f64 {
        max(self.x.abs(), self.y.abs())
    }
}

macro_rules! operator {
    ($sign:tt $Op:ident $op:ident, $Assign:ident $assign:ident, $Rhs:ty, |$rhs:ident| $x:expr, $y:expr) => {
        impl $Op<$Rhs> for Vec2 {
            type Output = Self;
            #[inline(always)]
            fn $op(self, $rhs: $Rhs) -> Self {
                Self::new(self.x $sign $x, self.y $sign $y)
            }
        }
        impl $Assign<$Rhs> for Vec2 {
            #[inline]
            fn $assign(&mut self, rhs: $Rhs) {
                *self = (*self).$op(rhs);
            }
        }
    };
}
operator!(+ Add add, AddAssign add_assign, Vec2, |other| other.x, other.y);
operator!(- Sub sub, SubAssign sub_assign, Vec2, |other| other.x, other.y);
operator!(* Mul mul, MulAssign mul_assign, f64, |factor| factor, factor);
operator!(/ Div div, DivAssign div_assign, f64, |divisor| divisor, divisor);

impl Mul<Vec2> for f64 {
    type Output = Vec2;
    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Sum for Vec2 {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

macro_rules! from_pair {
    ($($Pair:ty: $pattern:pat => $x:ident, $y:ident;)*) => {$(
        impl From<$Pair> for Vec2 {
            #[inline]
            fn from($pattern: $Pair) -> Self {
                Self::new($x.into(), $y.into())
            }
        }
        impl From<&$Pair> for Vec2 {
            #[inline]
            fn from(pair: &$Pair) -> Self {
                Self::from(*pair)
            }
        }
    )*};
}
from_pair! {
    [f64; 2]: [x, y] => x, y;
    [f32; 2]: [x, y] => x, y;
    (f64, f64): (x, y) => x, y;
    (f32, f32): (x, y) => x, y;
}

impl From<&Vec2> for Vec2 {
    #[inline]
    fn from(vector: &Vec2) -> Self {
        *vector
    }
}

impl From<Vec2> for [f64; 2] {
    #[inline]
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl From<Vec2> for (f64, f64) {
    #[inline]
    fn from(vector: Vec2) -> Self {
        (vector.x, vector.y)
    }
}
