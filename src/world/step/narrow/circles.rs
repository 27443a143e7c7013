//! The bounding-circle reject, on several candidates to a vector. A disc is its own bounding
//! circle, so this also decides nearly every pair of discs.

use fearless_simd::prelude::*;

use crate::grid::Pair;
use crate::math::lanes::{MAX_LANES, Real, Wide, Xy};
use crate::math::{IS_OPTIMISED, prefetch_at, with_simd};
use crate::narrow::Header;
use crate::shape::Kind;
use crate::world::storage::{HeaderLanes, ONE_IMAGE, Storage, Tag, circles_meet};

/// Enough candidates to fill vectors of every kind, and few enough for their bodies to stay cached.
pub(super) const BLOCK: usize = 512;
/// A block, and room to store a whole vector at its end.
const PADDED_BLOCK: usize = BLOCK + MAX_LANES;

/// In the first tag of a survivor: the pair needs a shape-pair test. No survivor is disabled.
const UNDECIDED: u64 = Tag::DISABLED;

/// In the second tag of a survivor: a kind that has no batch test, so that the pair is tested alone.
const ALONE: u64 = (Kind::Concave as u64) << Tag::KIND_SHIFT;

/// A header is asked for so many candidates before it is needed.
const AHEAD: usize = 32;
/// So many headers stay in a core's own cache, and need not be asked for.
const CACHED_SLOTS: usize = 1 << 14;

/// The candidates of one block whose bounding circles meet, in order.
#[repr(C, align(64))]
pub(super) struct Survivors {
    /// The bits of the two tags.
    pub a: [u64; PADDED_BLOCK],
    pub b: [u64; PADDED_BLOCK],
    pub len: usize,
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

    /// Takes the first `count` of the pairs, and looks ahead at the rest. Returns how many could be
    /// reported at all.
    pub(super) fn reject(&mut self, pairs: &[Pair], count: usize, storage: &Storage) -> usize {
        debug_assert!(count <= BLOCK);
        (self.len, self.undecided, self.has_sensor) = (0, 0, false);
        let (mut next, mut candidates) = match IS_OPTIMISED {
            true => with_simd!(storage.simd, simd => match storage.period.is_open() {
                true => self.reject_vectors::<_, true>(simd, pairs, count, storage),
                false => self.reject_vectors::<_, false>(simd, pairs, count, storage),
            }),
            false => (0, 0),
        };
        while next < count {
            candidates += self.reject_one(pairs[next], storage) as usize;
            next += 1;
        }
        candidates
    }

    /// Returns how many pairs it took, which leaves less than a vector, and how many could be reported.
    #[inline(always)]
    fn reject_vectors<S: Simd, const IS_OPEN: bool>(
        &mut self,
        simd: S,
        all: &[Pair],
        count: usize,
        storage: &Storage,
    ) -> (usize, usize) {
        let (lanes, headers, period) = (Wide::<S>::LANES, &storage.headers[..], storage.period);
        let margin = Wide::<S>(S::f64s::splat(simd, storage.margin));
        let zero = S::u64s::splat(simd, 0);
        let (mut flags, mut barred_count, mut undecided) = (zero, zero, zero);
        let ahead = all.get(AHEAD..).filter(|_| headers.len() > CACHED_SLOTS);
        let mut ahead = ahead.unwrap_or_default().chunks_exact(lanes);
        let mut masks = [0; BLOCK / 2];
        let room = (self.a.chunks_exact_mut(lanes)).zip(self.b.chunks_exact_mut(lanes));
        let room = room.zip(&mut masks);
        for (pairs, ((a_room, b_room), mask)) in all[..count].chunks_exact(lanes).zip(room) {
            if let Some(later) = ahead.next() {
                (later.iter()).for_each(|pair| prefetch_at(headers, pair.b() as usize));
            }
            let a = HeaderLanes::load(simd, headers, |lane| pairs[lane].a());
            let mut b = HeaderLanes::load(simd, headers, |lane| pairs[lane].b());
            let barred = ((a.tags | b.tags) & Tag::DISABLED) | (a.tags & b.tags & Tag::FIXED);
            let is_candidate = barred.simd_eq(0) & !a.tags.simd_eq(b.tags);

            let reach = a.radius + b.radius + margin;
            let [near, overlap] = if IS_OPEN {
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

            // A mask's lanes are all ones, so they can be counted with no trip out of the vector.
            let is_undecided: S::u64s = (survives & !is_decided).to_vector().bitcast();
            let first = a.tags | (is_undecided & UNDECIDED);
            first.store_slice(a_room);
            b.tags.store_slice(b_room);
            *mask = survives.to_bitmask() as u8;
            flags |= either;
            undecided -= is_undecided;
            barred_count -= (!is_candidate).to_vector().bitcast::<S::u64s>();
        }
        // In a pass of its own, no store above has to wait for the count of the survivors before it.
        let mut len = 0;
        for (index, &mask) in masks[..count / lanes].iter().enumerate() {
            let survives = S::mask64s::from_bitmask(simd, mask.into());
            for tags in [&mut self.a, &mut self.b] {
                let vector = S::u64s::from_slice(simd, &tags[index * lanes % BLOCK..][..lanes]);
                (vector.compress(survives)).store_slice(&mut tags[len % BLOCK..][..lanes]);
            }
            len += mask.count_ones() as usize;
        }
        (self.len, self.undecided) = (len, undecided.reduce_sum() as usize);
        self.has_sensor = !(flags & Tag::SENSOR).simd_eq(0).all_true();
        let taken = count - count % lanes;
        (taken, taken - barred_count.reduce_sum() as usize)
    }

    /// What one lane above does. Returns whether the pair could be reported at all.
    #[inline(always)]
    fn reject_one(&mut self, pair: Pair, storage: &Storage) -> bool {
        let (headers, period) = (&*storage.headers, &storage.period);
        let (&Header([ax, ay, a_radius, a]), &Header([bx, by, b_radius, b])) =
            (&headers[pair.a() as usize], &headers[pair.b() as usize]);
        let (a, mut b) = (a.to_bits(), b.to_bits());
        if ((a | b) & Tag::DISABLED) | (a & b & Tag::FIXED) != 0 || a == b {
            return false;
        }
        let (one, other) = (Xy { x: ax, y: ay }, Xy { x: bx, y: by });
        let (reach, mut shift) = (a_radius + b_radius + storage.margin, None);
        if !period.is_open() {
            if ONE_IMAGE * period.shortest() < reach {
                b = b & !Tag::KIND | ALONE;
            }
            shift = Some(period.shift(other - one));
        }
        if let [true, overlap] = circles_meet(one, other, shift, reach) {
            let is_decided = overlap && (a | b) & Tag::KIND == 0;
            (self.a[self.len], self.b[self.len]) = (if is_decided { a } else { a | UNDECIDED }, b);
            self.len += 1;
            self.undecided += !is_decided as usize;
            self.has_sensor |= (a | b) & Tag::SENSOR != 0;
        }
        true
    }
}
