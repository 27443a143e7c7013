//! The bounding-circle reject, on several candidates to a vector. A disc is its own bounding
//! circle, so this also decides nearly every pair of discs.

use fearless_simd::prelude::*;

use crate::grid::Pair;
use crate::math::lanes::{MAX_LANES, Wide};
use crate::math::{prefetch_at, with_simd};
use crate::world::storage::{HeaderLanes, Storage, Tag, circles_meet};

/// Enough candidates to fill vectors of every kind, and few enough for their bodies to stay cached.
pub(super) const BLOCK: usize = 512;
/// A block, and room to store a whole vector at its end.
pub(super) const PADDED_BLOCK: usize = BLOCK + MAX_LANES;

/// How many candidates ahead a body is asked for, in a world too large for a core's own cache.
const LOOKAHEAD: usize = 48;
const CACHED_BODIES: usize = 1 << 14;

/// In the first tag of a survivor: the pair needs a shape-pair test. No survivor is disabled.
const UNDECIDED: u64 = Tag::DISABLED;

/// The candidates of one block whose bounding circles meet, in order.
pub(super) struct Survivors {
    pub len: usize,
    /// The bits of the two tags.
    pub a: [u64; PADDED_BLOCK],
    pub b: [u64; PADDED_BLOCK],
    /// How many are not discs that surely touch.
    pub undecided: usize,
    pub has_sensor: bool,
}

impl Default for Survivors {
    fn default() -> Self {
        Self {
            len: 0,
            a: [0; PADDED_BLOCK],
            b: [0; PADDED_BLOCK],
            undecided: 0,
            has_sensor: false,
        }
    }
}

impl Survivors {
    #[inline(always)]
    pub(super) fn tags(&self, index: usize) -> [Tag; 2] {
        [Tag(self.a[index]), Tag(self.b[index])]
    }

    #[inline(always)]
    pub(super) fn is_undecided(&self, index: usize) -> bool {
        self.a[index] & UNDECIDED != 0
    }

    /// Takes the first `count` of the pairs. Returns how many of them could be reported at all.
    pub(super) fn reject(&mut self, pairs: &[Pair], count: usize, storage: &Storage) -> usize {
        debug_assert!(count <= BLOCK);
        let ahead = (pairs.get(LOOKAHEAD..)).filter(|_| storage.slot_count() > CACHED_BODIES);
        let (pairs, ahead) = (&pairs[..count], ahead.unwrap_or_default());
        with_simd!(storage.simd, simd => self.reject_with(simd, pairs, ahead, storage))
    }

    #[inline(always)]
    fn reject_with<S: Simd>(
        &mut self,
        simd: S,
        pairs: &[Pair],
        ahead: &[Pair],
        storage: &Storage,
    ) -> usize {
        let (lanes, headers) = (Wide::<S>::LANES, &storage.headers[..]);
        let margin = Wide::<S>(S::f64s::splat(simd, storage.margin));
        let (mut candidates, mut len, mut undecided) = (0, 0, 0);
        let (mut ahead, mut flags) = (ahead.chunks_exact(lanes), S::u64s::splat(simd, 0));
        // Lanes past the end have the vacant slot 0.
        let (whole, rest) = pairs.split_at(pairs.len() / lanes * lanes);
        let mut padded = [Pair::default(); MAX_LANES];
        padded[..rest.len()].copy_from_slice(rest);
        for pairs in [whole, &padded[..rest.len().next_multiple_of(lanes)]] {
            for pairs in pairs.chunks_exact(lanes) {
                for pair in ahead.next().unwrap_or_default() {
                    prefetch_at(headers, pair.b() as usize);
                }
                let a = HeaderLanes::load(simd, headers, |lane| pairs[lane].a());
                let b = HeaderLanes::load(simd, headers, |lane| pairs[lane].b());
                let either = a.tags | b.tags;
                let barred = (either & Tag::DISABLED) | (a.tags & b.tags & Tag::FIXED);
                let is_candidate = barred.simd_eq(0) & !a.tags.simd_eq(b.tags);

                let [near, overlap] =
                    circles_meet(a.center, b.center, a.radius + b.radius + margin);
                let survives = is_candidate & near;
                let is_decided = (either & Tag::KIND).simd_eq(0) & overlap;

                let first = is_decided.select(a.tags, a.tags | UNDECIDED);
                (first.compress(survives)).store_slice(&mut self.a[len..][..lanes]);
                (b.tags.compress(survives)).store_slice(&mut self.b[len..][..lanes]);
                flags |= either;
                len += survives.to_bitmask().count_ones() as usize;
                undecided += (survives & !is_decided).to_bitmask().count_ones() as usize;
                candidates += is_candidate.to_bitmask().count_ones() as usize;
            }
        }
        (self.len, self.undecided) = (len, undecided);
        self.has_sensor = !(flags & Tag::SENSOR).simd_eq(0).all_true();
        candidates
    }
}
