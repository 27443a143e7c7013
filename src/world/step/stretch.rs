//! Loads sorted candidates into SIMD vectors, one pair to a lane.

use fearless_simd::prelude::*;

use crate::grid::Pair;
use crate::math::lanes::{MAX_LANES, Wide};
use crate::world::lanes::BodyLanes;
use crate::world::storage::Storage;

/// How many candidates ahead a body is asked for, in a world too large for a core's own cache.
const LOOKAHEAD: usize = 48;
const CACHED_BODIES: usize = 4096;

/// Some candidates in a row.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub pairs: &'a [Pair],
    /// For each, the one to ask for while it is loaded.
    ahead: &'a [Pair],
}

/// A candidate in each lane.
pub(super) struct PairLanes<S: Simd> {
    pub a: BodyLanes<S>,
    pub b: BodyLanes<S>,
    /// The two slots, with `a` in the high half.
    pub forward: S::u64s,
    pub backward: S::u64s,
}

impl<'a> Stretch<'a> {
    pub(super) fn new(pairs: &'a [Pair], storage: &Storage) -> Self {
        let ahead = pairs
            .get(LOOKAHEAD..)
            .filter(|_| storage.tags.len() > CACHED_BODIES);
        Self {
            pairs,
            ahead: ahead.unwrap_or_default(),
        }
    }

    /// Cuts off the first `count` pairs, or as many as there are.
    #[inline(always)]
    pub(super) fn take(&mut self, count: usize) -> Self {
        let pairs = &self.pairs[..count.min(self.pairs.len())];
        let front = Self { pairs, ..*self };
        self.skip(pairs.len());
        front
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: usize) {
        self.pairs = &self.pairs[count..];
        self.ahead = self.ahead.get(count..).unwrap_or_default();
    }

    /// The pairs from `first` on. Lanes past the end have the vacant slot 0.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, first: usize, storage: &Storage) -> PairLanes<S> {
        let lanes = first..first + Wide::<S>::LANES;
        // First bodies come in order, but with gaps that the CPU does not follow.
        for pair in self.ahead.get(lanes.clone()).unwrap_or_default() {
            storage.prefetch(pair.a());
            storage.prefetch(pair.b());
        }
        let mut padded;
        let pairs = match self.pairs.get(lanes) {
            Some(pairs) => pairs,
            None => {
                padded = [Pair::default(); MAX_LANES];
                padded[..self.pairs.len() - first].copy_from_slice(&self.pairs[first..]);
                &padded[..Wide::<S>::LANES]
            }
        };
        let forward = S::u64s::from_fn(simd, |lane| pairs[lane].0);
        PairLanes {
            a: BodyLanes::load(simd, storage, |lane| pairs[lane].a()),
            b: BodyLanes::load(simd, storage, |lane| pairs[lane].b()),
            forward,
            backward: (forward << 32) | (forward >> 32),
        }
    }
}

impl<S: Simd> PairLanes<S> {
    /// Two fixed bodies, or one body twice. Slices and stale entries let such pairs through.
    #[inline(always)]
    pub(super) fn never_paired(&self) -> S::mask64s {
        (self.a.fixed() & self.b.fixed()) | self.forward.simd_eq(self.backward)
    }

    /// The bits of the two ids.
    #[inline(always)]
    pub(super) fn ids(&self) -> [S::u64s; 2] {
        let slot_half = u64::MAX << 32;
        [
            (self.forward & slot_half) | self.a.versions(),
            (self.backward & slot_half) | self.b.versions(),
        ]
    }
}
