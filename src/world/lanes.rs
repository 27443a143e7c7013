//! Loads bodies into SIMD vectors, one body to a lane.

use fearless_simd::prelude::*;

use super::storage::{State, Storage, Tag};
use crate::math::lanes::{MAX_LANES, Wide};
use crate::narrow::{Fields, Meaning};
use crate::shape::Kind;

const KIND_SHIFT: u32 = 32;
const STATE_SHIFT: u32 = 40;
const FIXED: u64 = 1 << 48;
const SENSOR: u64 = 1 << 56;

#[derive(Clone, Copy)]
pub(super) struct BodyLanes<S: Simd> {
    tags: S::u64s,
    pub fields: Fields<Wide<S>>,
}

impl Tag {
    /// In the order of the fields, so that this is a single load.
    #[inline(always)]
    fn bits(&self) -> u64 {
        u64::from(self.version)
            | (self.kind as u64) << KIND_SHIFT
            | (self.state as u64) << STATE_SHIFT
            | (u64::from(self.fixed) * FIXED)
            | (u64::from(self.sensor) * SENSOR)
    }
}

impl<S: Simd> BodyLanes<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, storage: &Storage, slot_of_lane: impl Fn(usize) -> u32) -> Self {
        let (tags, colliders) = (&storage.tags[..], &storage.colliders[..storage.tags.len()]);
        let (mut bits, mut rows) = ([0; MAX_LANES], [&[0.0; MAX_LANES]; MAX_LANES]);
        for lane in 0..Wide::<S>::LANES {
            let slot = slot_of_lane(lane) as usize;
            (bits[lane], rows[lane]) = (tags[slot].bits(), &colliders[slot].0);
        }
        Self {
            tags: S::u64s::from_slice(simd, &bits[..Wide::<S>::LANES]),
            fields: Fields::new(Wide::columns(simd, &rows)),
        }
    }

    #[inline(always)]
    pub(super) fn kinds(&self) -> S::u64s {
        (self.tags >> KIND_SHIFT) & 0xff
    }

    #[inline(always)]
    pub(super) fn are(&self, kind: Kind) -> S::mask64s {
        self.kinds().simd_eq(kind as u64)
    }

    #[inline(always)]
    pub(super) fn versions(&self) -> S::u64s {
        self.tags & u64::from(u32::MAX)
    }

    #[inline(always)]
    pub(super) fn enabled(&self) -> S::mask64s {
        (self.tags & (0xff << STATE_SHIFT)).simd_eq((State::Enabled as u64) << STATE_SHIFT)
    }

    #[inline(always)]
    pub(super) fn fixed(&self) -> S::mask64s {
        (self.tags & FIXED).simd_eq(FIXED)
    }

    #[inline(always)]
    pub(super) fn sensor(&self) -> S::mask64s {
        (self.tags & SENSOR).simd_eq(SENSOR)
    }

    /// Whether the bodies are enabled discs, and no sensors.
    #[inline(always)]
    pub(super) fn solid_discs(&self) -> S::mask64s {
        let wanted = (Kind::Disc as u64) << KIND_SHIFT | (State::Enabled as u64) << STATE_SHIFT;
        (self.tags & (0xff << KIND_SHIFT | 0xff << STATE_SHIFT | SENSOR)).simd_eq(wanted)
    }

    #[inline(always)]
    pub(super) fn meaning(&self) -> Meaning<Wide<S>> {
        let masks = [
            self.are(Kind::Disc),
            self.are(Kind::Capsule),
            self.are(Kind::Rectangle),
        ];
        Meaning::from_masks(self.fields.radius, masks)
    }
}
