//! The bounding-circle reject, on several candidates to a vector. A disc is its own bounding
//! circle, so this also decides nearly every pair of discs.

use fearless_simd::prelude::*;

use crate::grid::Pair;
use crate::math::lanes::{MAX_LANES, Real, Wide};
use crate::math::with_simd;
use crate::shape::Kind;
use crate::world::storage::{HeaderPairs, Storage, Tag, circles_meet};

/// Enough candidates to fill vectors of every kind, and few enough for their bodies to stay cached.
pub(super) const BLOCK: usize = 512;
/// A block, and room to store a whole vector at its end.
pub(super) const PADDED_BLOCK: usize = BLOCK + MAX_LANES;

/// In the first tag of a survivor: the pair needs a shape-pair test. No survivor is disabled.
const UNDECIDED: u64 = Tag::DISABLED;

/// In the second tag of a survivor: a kind that has no batch test, so that the pair is tested alone.
const ALONE: u64 = (Kind::Concave as u64) << Tag::KIND_SHIFT;

/// A share of the period. Circles that reach no further can meet at the nearest image only.
const ONE_IMAGE: f64 = 0.45;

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

    /// Returns how many of the pairs could be reported at all.
    pub(super) fn reject(&mut self, pairs: &[Pair], storage: &Storage) -> usize {
        debug_assert!(pairs.len() <= BLOCK);
        with_simd!(storage.simd, simd => self.reject_with(simd, pairs, storage))
    }

    #[inline(always)]
    fn reject_with<S: Simd>(&mut self, simd: S, pairs: &[Pair], storage: &Storage) -> usize {
        let (lanes, headers, period) = (Wide::<S>::LANES, &storage.headers[..], storage.period);
        let margin = Wide::<S>(S::f64s::splat(simd, storage.margin));
        let (mut candidates, mut len, mut undecided) = (0, 0, 0);
        let (mut gathered, mut flags) = (HeaderPairs::VACANT, S::u64s::splat(simd, 0));
        for pairs in pairs.chunks(HeaderPairs::MOST) {
            gathered.gather(headers, pairs, |pair| [pair.a(), pair.b()]);
            for first in (0..pairs.len()).step_by(lanes) {
                let [a, mut b] = gathered.lanes(simd, first);
                let barred = ((a.tags | b.tags) & Tag::DISABLED) | (a.tags & b.tags & Tag::FIXED);
                let is_candidate = barred.simd_eq(0) & !a.tags.simd_eq(b.tags);

                let reach = a.radius + b.radius + margin;
                let [near, overlap] = if period.is_open() {
                    circles_meet(a.center, b.center, None, reach)
                } else {
                    let is_wide = reach.splat(ONE_IMAGE * period.shortest()).less(reach);
                    b.tags = is_wide.select(b.tags & !Tag::KIND | ALONE, b.tags);
                    let shift = period.shift(b.center - a.center);
                    circles_meet(a.center, b.center, Some(shift), reach)
                };
                let either = a.tags | b.tags;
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
