//! The bodies as a grid sees them.

use fearless_simd::Level as SimdLevel;
use fearless_simd::prelude::*;

use super::{Anchors, Settings};
use crate::body::Filter;
use crate::grid::{Proportions, Source};
use crate::math::lanes::{MAX_LANES, Real, Wide, Xy};
use crate::math::{Bounds, Period, Pose, Vec2, max, prefetch_at, tolerance};
use crate::narrow::{Fields, KindWeights, disc_bounds};
use crate::shape::{Kind, Posed};
use crate::world::storage::{HeaderLanes, Storage, Tag};

/// The enabled, bounded bodies. Each takes half of the contact margin.
#[derive(Clone, Copy)]
pub(crate) struct Bodies<'a> {
    pub(super) storage: &'a Storage,
    pub(super) anchors: &'a Anchors,
    pub(super) settings: &'a Settings,
    /// Only the fixed ones, only the moving ones, or all.
    pub(super) fixed: Option<bool>,
}

impl Bodies<'_> {
    /// The flags that decide whether a body is one of these, and the values that they must have.
    #[inline(always)]
    fn flags(&self) -> [u64; 2] {
        match self.fixed {
            Some(fixed) => [Tag::DISABLED | Tag::FIXED, u64::from(fixed) * Tag::FIXED],
            None => [Tag::DISABLED, 0],
        }
    }

    #[inline(always)]
    fn wrapped<R: Real>(&self, corners: [Xy<R>; 2]) -> [Xy<R>; 2] {
        match self.period().is_open() {
            true => corners,
            false => self.period().wrapped_corners(corners),
        }
    }

    #[inline(always)]
    fn padding(&self, slot: u32) -> f64 {
        self.storage.margin / 2.0 + self.storage.crack_width(slot)
    }

    /// The pose and the padding that a body is entered with.
    #[inline(always)]
    fn entered(&self, slot: u32) -> (Pose, f64) {
        let (skin, padding) = (self.anchors.skin(slot), self.padding(slot));
        match skin > 0.0 {
            true => (self.anchors.pose(slot), padding + skin),
            false => (self.storage.pose(slot), padding),
        }
    }
}

impl Source for Bodies<'_> {
    #[inline(always)]
    fn holds(&self, slot: u32) -> bool {
        let (tag, [flags, wanted]) = (self.storage.tag(slot), self.flags());
        (tag.0 & flags == wanted) & (tag.kind() != Kind::Plane)
    }

    #[inline]
    fn bounds(&self, slot: u32) -> Option<Bounds> {
        if !self.holds(slot) {
            return None;
        }
        let (header, (pose, padding)) = (&self.storage.headers[slot as usize], self.entered(slot));
        let bounds = if header.tag().is_disc() {
            let [min, max] = disc_bounds(pose.position().into(), header.radius(), padding);
            Bounds {
                min: min.vec2(),
                max: max.vec2(),
            }
        } else {
            let mut collider = self.storage.colliders[slot as usize];
            collider.set_pose(pose);
            collider.bounds(header.tag().kind(), padding)
        };
        Some(self.period().wrapped(bounds))
    }

    #[inline(always)]
    fn present_bounds(&self, slot: u32) -> Option<Bounds> {
        let (kind, padding) = (self.storage.tag(slot).kind(), self.padding(slot));
        let collider = self.storage.collider(slot);
        (self.holds(slot)).then(|| self.period().cover(collider.bounds(kind, padding)))
    }

    #[inline(always)]
    fn bounds_of_lanes<S: Simd>(&self, simd: S, slots: &[u32]) -> ([Xy<Wide<S>>; 2], S::mask64s) {
        let (storage, anchors) = (self.storage, self.anchors);
        let headers = HeaderLanes::load(simd, &storage.headers, |lane| slots[lane]);
        let [flags, wanted] = self.flags();
        let held = (headers.tags & flags).simd_eq(wanted) & !headers.are(Kind::Plane);

        let skin = Wide::<S>::from_fn(simd, |lane| anchors.skin(slots[lane]));
        let (zero, half_margin) = (skin.splat(0.0), skin.splat(storage.margin / 2.0));
        let (has_skin, mut padding) = (zero.less(skin), half_margin + skin.greater(zero));
        if self.fixed != Some(false) && storage.may_have_seams() {
            padding =
                Wide::<S>::from_fn(simd, |lane| self.padding(slots[lane])) + skin.greater(zero);
        }
        let position = |lane: usize| anchors.positions[slots[lane] as usize];
        if headers.are(Kind::Disc).all_true() {
            let center = Xy::pick(has_skin, Xy::from_fn(simd, position), headers.center);
            return (
                self.wrapped(disc_bounds(center, headers.radius, padding)),
                held,
            );
        }

        let mut rows = [&[0.0; MAX_LANES]; MAX_LANES];
        for (row, &slot) in rows.iter_mut().zip(&slots[..Wide::<S>::LANES]) {
            *row = &storage.colliders[slot as usize].0;
        }
        let mut fields = Fields::new(Wide::columns(simd, &rows));
        fields.position = Xy::pick(headers.are(Kind::Disc), headers.center, fields.position);
        if has_skin.any_true() {
            let rot = |lane: usize| anchors.turns[slots[lane] as usize].rot;
            let turn = Xy::from_fn(simd, |lane| Vec2::new(rot(lane).cos(), rot(lane).sin()));
            fields.turn = Xy::pick(has_skin, turn, fields.turn);
            fields.position = Xy::pick(has_skin, Xy::from_fn(simd, position), fields.position);
        }
        let kinds = [
            headers.are(Kind::Disc),
            headers.are(Kind::Capsule),
            headers.are(Kind::Rectangle),
        ];
        let weights = KindWeights::from_masks(zero, kinds);
        (self.wrapped(fields.bounds(weights, padding)), held)
    }

    fn proportions(&self, slot: u32) -> Proportions {
        let shape = &self.storage.shapes[slot as usize];
        let size = (shape.core_box().map(|core| core.bounds.size())).unwrap_or_default();
        let skin = max(self.anchors.skin(slot), 0.0);
        let rounding = 2.0 * (shape.radius() + skin) + self.storage.margin;
        Proportions {
            length: size.x.max(size.y) + rounding,
            thickness: size.x.min(size.y) + rounding,
        }
    }

    fn slices(&self, slot: u32, count: u32, mut each: impl FnMut(Bounds)) {
        if count == 1 && self.storage.tag(slot).kind() <= Kind::Rectangle {
            return self.bounds(slot).into_iter().for_each(each);
        }
        let (shape, (pose, padding)) = (&self.storage.shapes[slot as usize], self.entered(slot));
        let padding = padding + tolerance::band(padding);
        Posed { shape, pose }.slices(count, |bounds| each(bounds.grown(padding)));
    }

    #[inline(always)]
    fn prefetch(&self, slot: u32) {
        prefetch_at(&self.storage.headers, slot as usize);
        prefetch_at(&self.storage.colliders, slot as usize);
        prefetch_at(&self.storage.shapes, slot as usize);
    }

    fn are_moving(&self) -> bool {
        self.fixed != Some(true)
    }

    #[inline(always)]
    fn filter(&self, slot: u32) -> Filter {
        self.storage.filter(slot)
    }

    #[inline]
    fn owner(&self, slot: u32) -> u64 {
        self.storage.exceptions.owner(slot)
    }

    fn may_have_owners(&self) -> bool {
        !self.storage.exceptions.is_empty()
    }

    fn union_of_filters(&self, slots: &[u32]) -> Filter {
        if self.storage.filters.is_empty() {
            return Filter::ALL;
        }
        let filters = slots.iter().map(|&slot| self.filter(slot));
        filters.fold(Filter::NONE, Filter::union)
    }

    fn separates_filters(&self) -> bool {
        self.settings.separates_filters
    }

    fn simd(&self) -> SimdLevel {
        self.storage.simd
    }

    #[inline(always)]
    fn period(&self) -> &Period {
        &self.storage.period
    }

    fn cell_size_hint(&self) -> Option<f64> {
        self.settings.cell_size_hint
    }
}
