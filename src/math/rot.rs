use std::f64::consts::PI;
use std::ops::Mul;

use super::{Vec2, tolerance};

/// A rotation from x toward y: counter-clockwise with y up.
///
/// One made from NaN or infinity is refused where it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rot {
    cos: f64,
    sin: f64,
}

impl Rot {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_unit(1.0, 0.0);

    /// The rotation by an angle in radians, with the same bits on every platform.
    #[inline]
    #[must_use]
    pub fn from_radians(radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        Self { cos, sin }
    }

    /// The rotation by an angle in degrees. Quarter turns are exact.
    #[must_use]
    pub fn from_degrees(degrees: f64) -> Self {
        match degrees % 360.0 {
            0.0 => Self::IDENTITY,
            90.0 | -270.0 => Self::from_unit(0.0, 1.0),
            180.0 | -180.0 => Self::from_unit(-1.0, 0.0),
            270.0 | -90.0 => Self::from_unit(0.0, -1.0),
            // Written out, since the precision of `to_radians` is unspecified.
            within_a_turn => Self::from_radians(within_a_turn * (PI / 180.0)),
        }
    }

    /// The rotation that turns the x axis toward `(cos, sin)`.
    ///
    /// A pair of unit length is kept bit for bit, and any other is normalised. Two zeros give a
    /// rotation that is refused where it is used.
    #[inline]
    #[must_use]
    pub fn from_cos_sin(cos: f64, sin: f64) -> Self {
        if (cos * cos + sin * sin - 1.0).abs() <= tolerance::UNIT {
            Self { cos, sin }
        } else {
            Self::toward(Vec2::new(cos, sin))
        }
    }

    #[cold]
    fn toward(direction: Vec2) -> Self {
        let unit = direction.normalized().unwrap_or(Vec2::splat(f64::NAN));
        Self::from_unit(unit.x, unit.y)
    }

    /// For a cosine and sine that came out of a `Rot`.
    #[inline(always)]
    pub(crate) const fn from_unit(cos: f64, sin: f64) -> Self {
        Self { cos, sin }
    }

    /// The cosine and the sine.
    #[inline(always)]
    pub(crate) const fn x_axis(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }

    /// The cosine of the angle.
    #[inline(always)]
    #[must_use]
    pub const fn cos(self) -> f64 {
        self.cos
    }

    /// The sine of the angle.
    #[inline(always)]
    #[must_use]
    pub const fn sin(self) -> f64 {
        self.sin
    }

    /// The angle, from -π to π.
    #[must_use]
    pub fn radians(self) -> f64 {
        libm::atan2(self.sin, self.cos)
    }

    /// The angle, from -180 to 180.
    #[must_use]
    pub fn degrees(self) -> f64 {
        self.radians() * (180.0 / PI)
    }

    /// The rotation that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::from_unit(self.cos, -self.sin)
    }

    /// The vector, rotated.
    #[inline]
    #[must_use]
    pub fn apply(self, vector: impl Into<Vec2>) -> Vec2 {
        let Vec2 { x, y } = vector.into();
        Vec2::new(self.cos * x - self.sin * y, self.sin * x + self.cos * y)
    }
}

impl Default for Rot {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Both rotations, one after the other. A long chain does not drift from unit length.
impl Mul for Rot {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let turned = self.apply([other.cos, other.sin]);
        Self::from_cos_sin(turned.x, turned.y)
    }
}
