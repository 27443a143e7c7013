//! Loads bodies into SIMD vectors, one body to a lane.

use fearless_simd::prelude::*;

use super::Tag;
use crate::math::lanes::{MAX_LANES, Wide, Xy};
use crate::narrow::Header;
use crate::shape::Kind;

/// A [`Header`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct HeaderLanes<S: Simd> {
    pub center: Xy<Wide<S>>,
    pub radius: Wide<S>,
    pub tags: S::u64s,
}

impl<S: Simd> HeaderLanes<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, headers: &[Header], slot_of_lane: impl Fn(usize) -> u32) -> Self {
        let mut rows = [&Header::VACANT.0; MAX_LANES];
        for (lane, row) in rows.iter_mut().enumerate().take(Wide::<S>::LANES) {
            *row = &headers[slot_of_lane(lane) as usize].0;
        }
        let [x, y, radius, tags] = Wide::four_columns(simd, &rows);
        Self {
            center: Xy::new(x, y),
            radius,
            tags: tags.0.to_bits(),
        }
    }

    #[inline(always)]
    pub(crate) fn are(&self, kind: Kind) -> S::mask64s {
        (self.tags & Tag::KIND).simd_eq((kind as u64) << Tag::KIND_SHIFT)
    }
}
