//! Periodic boundaries.
//!
//! ```text
//!   ...|    o  |    o  |    o  |...    A body has an image at every multiple of the period.
//!     -P       0       P      2P       The domain is the stretch from 0 to P.
//! ```

use super::lanes::{INTEGER_SHIFT, Real, Xy, rounded};
use super::{Bounds, MAX_COORDINATE, Vec2, check, max, min, tolerance};
use crate::error::Result;

/// So many periods from the origin, the rounding band is a few hundredths of a period.
const FARTHEST: f64 = (1u64 << 38) as f64;
/// The most images that are listed along an axis. Shapes that pass the checks need fewer.
const MOST_IMAGES: i64 = 64;

/// Both vectors are 0 along an axis that does not wrap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Period {
    lengths: Vec2,
    inverses: Vec2,
    /// Infinite if neither axis wraps.
    shortest: f64,
}

impl Period {
    pub(crate) const OPEN: Self = Self {
        lengths: Vec2::ZERO,
        inverses: Vec2::ZERO,
        shortest: f64::INFINITY,
    };

    pub(crate) fn new(lengths: [Option<f64>; 2]) -> Result<Self> {
        let mut shortest = f64::INFINITY;
        for &length in lengths.iter().flatten() {
            shortest = min(shortest, check::positive("the period", length)?);
        }
        let inverse = |length: f64| min(1.0 / length, f64::MAX);
        Ok(Self {
            lengths: lengths.map(|it| it.unwrap_or(0.0)).into(),
            inverses: lengths.map(|it| it.map_or(0.0, inverse)).into(),
            shortest,
        })
    }

    pub(crate) fn lengths(&self) -> [Option<f64>; 2] {
        [self.lengths.x, self.lengths.y].map(|length| (length > 0.0).then_some(length))
    }

    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        self.shortest == f64::INFINITY
    }

    #[inline(always)]
    pub(crate) fn shortest(&self) -> f64 {
        self.shortest
    }

    /// The largest coordinate at which images can still be told apart.
    #[inline(always)]
    pub(crate) fn coordinate_limit(&self) -> f64 {
        min(FARTHEST * self.shortest, MAX_COORDINATE)
    }

    /// The most periods that a vector spans along an axis.
    pub(crate) fn count_in(&self, vector: Vec2) -> f64 {
        Vec2::new(vector.x * self.inverses.x, vector.y * self.inverses.y).max_abs()
    }

    /// The multiple of the period that brings `offset` nearest to zero: the minimum image.
    #[inline(always)]
    pub(crate) fn shift<R: Real>(&self, offset: Xy<R>) -> Xy<R> {
        let (whole, lengths, inverses) =
            (offset.x.splat(INTEGER_SHIFT), self.lengths, self.inverses);
        let count_x = whole - (offset.x * whole.splat(inverses.x) + whole);
        let count_y = whole - (offset.y * whole.splat(inverses.y) + whole);
        Xy::new(
            count_x * whole.splat(lengths.x),
            count_y * whole.splat(lengths.y),
        )
    }

    /// It is endless along an axis that does not wrap.
    pub(crate) fn domain(&self) -> Bounds {
        let endless = Bounds::around(Vec2::ZERO, Vec2::splat(f64::INFINITY));
        self.with_domain(endless)
    }

    /// The box, but with the domain along each axis that wraps.
    pub(crate) fn with_domain(&self, bounds: Bounds) -> Bounds {
        self.along_each_axis(bounds, |_, length| [0.0, length])
    }

    /// The image of a box whose centre is in the domain, padded for rounding.
    #[inline(always)]
    pub(crate) fn wrapped_corners<R: Real>(&self, [min, max]: [Xy<R>; 2]) -> [Xy<R>; 2] {
        let lengths = Xy::new(min.x.splat(self.lengths.x), min.x.splat(self.lengths.y));
        let shift = self.shift((min + max - lengths) * min.x.splat(0.5));
        let padding = tolerance::band(shift.taxicab());
        let padding = Xy::new(padding, padding);
        [min + shift - padding, max + shift + padding]
    }

    /// [`Period::wrapped_corners`], but a box that is wider than the domain becomes the domain.
    #[inline]
    pub(crate) fn wrapped(&self, bounds: Bounds) -> Bounds {
        if self.is_open() {
            return bounds;
        }
        let Bounds { min, max } = self.along_each_axis(bounds, |[min, max], length| {
            if max - min > length {
                [0.0, length]
            } else {
                [min, max]
            }
        });
        let [min, max] = self.wrapped_corners([min.into(), max.into()]).map(Xy::vec2);
        Bounds { min, max }
    }

    /// One box that holds all that the images of a box have in the domain.
    #[inline]
    pub(crate) fn cover(&self, bounds: Bounds) -> Bounds {
        if self.is_open() {
            return bounds;
        }
        self.along_each_axis(self.wrapped(bounds), |[min, max], length| {
            if min <= 0.0 || max >= length {
                [0.0, length]
            } else {
                [min, max]
            }
        })
    }

    /// A part of a box that meets the same bodies: at most two periods, as near the origin as it gets.
    pub(crate) fn narrowed(&self, bounds: Bounds) -> Bounds {
        self.along_each_axis(bounds, |[low, high], length| {
            let start = max(min(-0.5 * length, high - 2.0 * length), low);
            [start, min(start + 2.0 * length, high)]
        })
    }

    /// The part of the plane in which a box finds the nearest image of everything.
    pub(crate) fn about(&self, bounds: Bounds) -> Bounds {
        self.along_each_axis(bounds, |[min, max], length| {
            [min - length / 2.0, max + length / 2.0]
        })
    }

    /// The shifts that make `bounds` meet `region` along the axes that wrap, and at times one more.
    pub(crate) fn shifts(&self, bounds: Bounds, region: Bounds) -> Shifts {
        let (least, most) = (region.min - bounds.max, region.max - bounds.min);
        let counts = |least: f64, most: f64, inverse: f64| {
            if inverse == 0.0 {
                return [0; 2];
            }
            let first = -floor((tolerance::band(least.abs()) - least) * inverse);
            let last = floor((most + tolerance::band(most.abs())) * inverse);
            [first, last.min(first + MOST_IMAGES)]
        };
        let [x, y] = [
            counts(least.x, most.x, self.inverses.x),
            counts(least.y, most.y, self.inverses.y),
        ];
        Shifts::new(self.lengths, [x[0], y[0]], [x[1], y[1]])
    }

    /// Changes the least and greatest coordinates of a box along each axis that wraps.
    #[inline(always)]
    fn along_each_axis(
        &self,
        mut bounds: Bounds,
        change: impl Fn([f64; 2], f64) -> [f64; 2],
    ) -> Bounds {
        let Bounds { min, max } = &mut bounds;
        if self.lengths.x > 0.0 {
            [min.x, max.x] = change([min.x, max.x], self.lengths.x);
        }
        if self.lengths.y > 0.0 {
            [min.y, max.y] = change([min.y, max.y], self.lengths.y);
        }
        bounds
    }
}

/// Unlike `f64::floor`, it needs no call on a processor without SSE4.1. It saturates at 2⁵⁰.
#[inline(always)]
fn floor(value: f64) -> i64 {
    const MOST: f64 = (1u64 << 50) as f64;
    let value = min(max(value, -MOST), MOST);
    rounded(value) - i64::from(value < value + INTEGER_SHIFT - INTEGER_SHIFT)
}

/// A rectangle of multiples of the period, in order of x and then y.
#[derive(Clone)]
pub(crate) struct Shifts {
    lengths: Vec2,
    first: [i64; 2],
    last: [i64; 2],
    next: Option<[i64; 2]>,
}

impl Shifts {
    /// The one shift of zero.
    pub(crate) const ZERO: Self = Self::new(Vec2::ZERO, [0; 2], [0; 2]);
    pub(crate) const NONE: Self = Self::new(Vec2::ZERO, [1; 2], [0; 2]);

    const fn new(lengths: Vec2, first: [i64; 2], last: [i64; 2]) -> Self {
        let is_empty = first[0] > last[0] || first[1] > last[1];
        let next = if is_empty { None } else { Some(first) };
        Self {
            lengths,
            first,
            last,
            next,
        }
    }

    pub(crate) fn includes(&self, shift: Vec2) -> bool {
        let (min, max) = (self.shift(self.first), self.shift(self.last));
        self.next.is_some() && Bounds { min, max }.contains(shift)
    }

    #[inline(always)]
    fn shift(&self, [x, y]: [i64; 2]) -> Vec2 {
        Vec2::new(x as f64 * self.lengths.x, y as f64 * self.lengths.y)
    }
}

impl Iterator for Shifts {
    type Item = Vec2;

    #[inline(always)]
    fn next(&mut self) -> Option<Vec2> {
        let counts @ [x, y] = self.next?;
        self.next = match y < self.last[1] {
            true => Some([x, y + 1]),
            false => (x < self.last[0]).then(|| [x + 1, self.first[1]]),
        };
        Some(self.shift(counts))
    }
}
