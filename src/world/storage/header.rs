//! The half of a cache line that decides most candidate pairs, and all pairs of discs.

use crate::body::{Body, BodyId};
use crate::math::lanes::{Real, Xy};
use crate::math::{Vec2, tolerance};
use crate::narrow::{Collider, Header};
use crate::shape::Kind;

/// A body's id, with its kind and flags in the high bits that no slot uses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tag(pub u64);

impl Header {
    pub(crate) const VACANT: Self = Self([0.0, 0.0, 0.0, f64::from_bits(Tag::VACANT.0)]);

    /// A disc's circle is exact. Any other is padded by the rounding that its own size brings;
    /// [`circles_meet`] adds what its distance from the origin does.
    #[inline]
    pub(crate) fn new(collider: &Collider, tag: Tag) -> Self {
        let (center, fields) = (collider.center(tag.kind()), collider.fields());
        let radius = match tag.kind() {
            Kind::Disc => fields.radius,
            _ => fields.reach + tolerance::band(3.0 * fields.extent()),
        };
        Self([center.x, center.y, radius, f64::from_bits(tag.0)])
    }

    #[inline(always)]
    pub(crate) fn center(&self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub(crate) fn set_center(&mut self, center: Vec2) {
        [self.0[0], self.0[1]] = [center.x, center.y];
    }

    #[inline(always)]
    pub(crate) fn radius(&self) -> f64 {
        self.0[2]
    }

    #[inline(always)]
    pub(crate) fn tag(&self) -> Tag {
        Tag(self.0[3].to_bits())
    }

    #[inline]
    pub(crate) fn set_tag(&mut self, tag: Tag) {
        // No kind has all three of its bits set, so this is never a NaN, whose bits could change.
        self.0[3] = f64::from_bits(tag.0);
        debug_assert!(!self.0[3].is_nan());
    }
}

/// Whether the circles of two headers may meet, and whether they surely do. `reach` is the sum of
/// their radii and any margin. `other` is taken at its image after a `shift`, if there is one.
#[inline(always)]
pub(crate) fn circles_meet<R: Real>(
    one: Xy<R>,
    other: Xy<R>,
    shift: Option<Xy<R>>,
    reach: R,
) -> [R::Mask; 2] {
    // Unpadded, the circles would lose boxes that touch corner to corner. If the two are near, the
    // first's place plus twice the reach bounds the coordinates of each.
    let (mut offset, mut place) = (other - one, one.taxicab());
    if let Some(shift) = shift {
        (offset, place) = (other + shift - one, place + shift.taxicab());
    }
    // The two shares of the band are kept apart, so that the first need not wait for `reach`.
    let (band, share) = (tolerance::band(place + place), tolerance::band(4.0));
    let outer = reach * reach.splat(1.0 + share) + band;
    let inner = reach * reach.splat(1.0 - share) - band;
    let squared = offset.dot(offset);
    [
        squared.at_most(outer * outer),
        squared.less(inner * inner.abs()),
    ]
}

impl Tag {
    pub(crate) const KIND_SHIFT: u32 = 57;
    pub(crate) const ID: u64 = (1 << Self::KIND_SHIFT) - 1;
    pub(crate) const KIND: u64 = 7 << Self::KIND_SHIFT;
    pub(crate) const SENSOR: u64 = 1 << 60;
    pub(crate) const FIXED: u64 = 1 << 61;
    pub(crate) const BULLET: u64 = 1 << 62;
    pub(crate) const DISABLED: u64 = 1 << 63;

    /// Its slot is past the last, so it matches no id.
    pub(crate) const VACANT: Self = Self(Self::ID | Self::DISABLED);

    pub(crate) fn new(id: BodyId, body: &Body) -> Self {
        debug_assert!(id.to_bits() < Self::ID);
        Self(id.to_bits())
            .with_kind(body.shape.kind())
            .with(Self::SENSOR, body.sensor)
            .with(Self::FIXED, body.fixed)
            .with(Self::BULLET, body.bullet)
            .with(Self::DISABLED, !body.enabled)
    }

    #[inline]
    pub(crate) fn with(self, flag: u64, set: bool) -> Self {
        Self(self.0 & !flag | if set { flag } else { 0 })
    }

    #[inline]
    pub(crate) fn with_kind(self, kind: Kind) -> Self {
        Self(self.0 & !Self::KIND | (kind as u64) << Self::KIND_SHIFT)
    }

    #[inline(always)]
    pub(crate) fn id(self) -> BodyId {
        BodyId::from_bits(self.0 & Self::ID)
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> Kind {
        Kind::ALL[self.kind_number().min(Kind::COUNT - 1)]
    }

    #[inline(always)]
    pub(crate) fn kind_number(self) -> usize {
        (self.0 >> Self::KIND_SHIFT & 7) as usize
    }

    #[inline(always)]
    pub(crate) fn is_disc(self) -> bool {
        self.0 & Self::KIND == 0
    }

    #[inline(always)]
    pub(crate) fn is_enabled(self) -> bool {
        self.0 & Self::DISABLED == 0
    }

    #[inline(always)]
    pub(crate) fn is_fixed(self) -> bool {
        self.0 & Self::FIXED != 0
    }

    #[inline(always)]
    pub(crate) fn is_sensor(self) -> bool {
        self.0 & Self::SENSOR != 0
    }

    #[inline(always)]
    pub(crate) fn is_bullet(self) -> bool {
        self.0 & Self::BULLET != 0
    }

    /// Whether it is enabled and not fixed. Every pair that is reported has such a body.
    #[inline(always)]
    pub(crate) fn is_mobile(self) -> bool {
        self.0 & (Self::DISABLED | Self::FIXED) == 0
    }

    #[inline(always)]
    pub(crate) fn pairs_with(self, other: Self) -> bool {
        self.is_enabled() & other.is_enabled() & !(self.is_fixed() & other.is_fixed())
    }
}
