//! Loads bodies into SIMD vectors, one body to a lane.

use fearless_simd::prelude::*;

use super::{Header, Tag};
use crate::math::lanes::{MAX_LANES, Wide, Xy};
use crate::shape::Kind;

/// A [`Header`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct HeaderLanes<S: Simd> {
    pub center: Xy<Wide<S>>,
    pub radius: Wide<S>,
    pub tags: S::u64s,
}

/// The headers of a few pairs, copied side by side. Copying them in a loop of its own lets many
/// cache misses overlap.
#[repr(align(64))]
pub(crate) struct HeaderPairs([[Header; Self::MOST]; 2]);

impl HeaderPairs {
    pub(crate) const MOST: usize = 64;
    pub(crate) const VACANT: Self = Self([[Header::VACANT; Self::MOST]; 2]);

    /// The lanes past the last pair are vacant.
    #[inline(always)]
    pub(crate) fn gather<T: Copy>(
        &mut self,
        headers: &[Header],
        pairs: &[T],
        slots: impl Fn(T) -> [u32; 2],
    ) {
        let [firsts, seconds] = &mut self.0;
        for ((first, second), &pair) in firsts.iter_mut().zip(seconds).zip(pairs) {
            let [a, b] = slots(pair);
            (*first, *second) = (headers[a as usize], headers[b as usize]);
        }
        firsts[pairs.len()..pairs.len().next_multiple_of(MAX_LANES)].fill(Header::VACANT);
    }

    /// One vector of pairs, from `first` on.
    #[inline(always)]
    pub(crate) fn lanes<S: Simd>(&self, simd: S, first: usize) -> [HeaderLanes<S>; 2] {
        let [a, b] = &self.0;
        let (a, b) = (
            &a[first..][..Wide::<S>::LANES],
            &b[first..][..Wide::<S>::LANES],
        );
        [
            HeaderLanes::load(simd, a, |lane| lane as u32),
            HeaderLanes::load(simd, b, |lane| lane as u32),
        ]
    }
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
