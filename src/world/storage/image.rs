//! A body as it is seen from elsewhere in a periodic world. In an open one it has one image: itself.

use std::cmp::Ordering;

use super::Storage;
use crate::contact::Found;
use crate::math::{Bounds, Shifts, Vec2, tolerance};
use crate::shape::{Kind, Posed};

/// A share of the period. Circles that reach no further can meet at the nearest image only.
pub(crate) const ONE_IMAGE: f64 = 0.45;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Image {
    pub slot: u32,
    /// A multiple of the period, to add to the body's position.
    pub shift: Vec2,
}

impl Image {
    #[inline(always)]
    pub(crate) fn of(slot: u32) -> Self {
        let shift = Vec2::ZERO;
        Self { slot, shift }
    }

    #[inline(always)]
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (it.slot, it.shift.x, it.shift.y);
        key(self)
            .partial_cmp(&key(other))
            .expect("shifts are finite")
    }
}

impl Storage {
    /// Whether a body is as wide as the period, and so meets its own images.
    #[inline]
    pub(crate) fn spans_period(&self, slot: u32) -> bool {
        let is_wide = |size: Vec2| self.period.count_in(size) >= 1.0 - tolerance::ALONG;
        is_wide(Vec2::splat(2.0 * self.headers[slot as usize].radius()))
            && self
                .bounds(slot)
                .is_some_and(|bounds| is_wide(bounds.size()))
    }

    #[inline(always)]
    pub(crate) fn image(&self, Image { slot, shift }: Image) -> Posed<'_> {
        let mut posed = self.posed(slot);
        if shift != Vec2::ZERO {
            posed.pose = posed.pose.translated(shift);
        }
        posed
    }

    #[inline(always)]
    pub(crate) fn found<T>(&self, Image { slot, shift }: Image, details: T) -> Found<T> {
        let body = self.id(slot);
        Found {
            body,
            shift,
            details,
        }
    }

    /// Padded for rounding and for cracks. A line or half-plane has none.
    #[inline]
    pub(crate) fn bounds(&self, slot: u32) -> Option<Bounds> {
        let padding = self.crack_width(slot);
        match self.tag(slot).kind() {
            kind if kind <= Kind::Rectangle => Some(self.collider(slot).bounds(kind, padding)),
            _ => Some(self.posed(slot).loose_bounds()?.grown(padding)),
        }
    }

    /// No crack that a weld closes beside a body is wider.
    #[inline(always)]
    pub(crate) fn crack_width(&self, slot: u32) -> f64 {
        let header = &self.headers[slot as usize];
        if !(header.tag().is_fixed() && (self.is_welded(slot) || !self.period.is_open())) {
            return 0.0;
        }
        let magnitude = header.center().max_abs() + header.radius();
        2.0 * (tolerance::weld(magnitude, 2.0 * header.radius()) + tolerance::band(magnitude))
    }

    /// The images of a body that may be within `margin` of a region. With no region, as for an
    /// unbounded shape, they are all alike.
    #[inline(always)]
    pub(crate) fn images(
        &self,
        slot: u32,
        region: impl FnOnce() -> Option<Bounds>,
        margin: f64,
    ) -> impl Iterator<Item = Image> {
        let shifts = match self.period.is_open() {
            true => Shifts::ZERO,
            false => self.shifts(slot, region(), margin),
        };
        shifts.map(move |shift| Image { slot, shift })
    }

    fn shifts(&self, slot: u32, region: Option<Bounds>, margin: f64) -> Shifts {
        let both = self.bounds(slot).zip(region);
        both.map_or(Shifts::ZERO, |(bounds, region)| {
            (self.period).shifts(bounds, region.grown(margin + tolerance::band(margin)))
        })
    }

    /// The images of `b` that may touch `a`.
    #[inline(always)]
    pub(crate) fn images_near(&self, a: u32, b: u32) -> impl Iterator<Item = Image> {
        self.images(b, move || self.bounds(a), self.margin)
    }

    /// Whether any image of `b` is within the margin of `a`.
    #[inline]
    pub(crate) fn touch(&self, a: u32, b: u32) -> bool {
        let touches =
            |b| crate::narrow::touches_with(self.simd, self.posed(a), self.image(b), self.margin);
        self.images_near(a, b).any(touches)
    }

    /// The shift of the image of `b` whose bounding circle is nearest to that of `a`.
    #[inline(always)]
    pub(crate) fn nearest_shift(&self, a: u32, b: u32) -> Vec2 {
        if self.period.is_open() {
            return Vec2::ZERO;
        }
        let offset = self.headers[b as usize].center() - self.headers[a as usize].center();
        self.period.shift(offset.into()).vec2() + Vec2::ZERO
    }
}
