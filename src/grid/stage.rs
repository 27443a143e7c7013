//! Turns bodies into entries for a subgrid's base tier, and sets aside those that do not fit.

use fearless_simd::prelude::*;

use super::Source;
use super::lattice::Lattice;
use super::table::{Entry, place_of};
use crate::math::lanes::{MAX_LANES, Real, Wide, Xy};
use crate::math::{Bounds, IS_OPTIMISED, Vec2, tolerance, with_simd};
use crate::work::{Binning, Bins, Buffer, refit};

/// Each tier's cells are this many times wider than the last's.
const TIER_RATIO: f64 = 4.0;

/// Bodies that are turned into entries at once.
const CHUNK: usize = 256;

/// The cell size of each rank of tier.
pub(super) fn cell_sizes(base: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(base), |size| Some(size * TIER_RATIO))
}

/// A body too large for the base tier, one slice of a long thin one, or what one image of a body
/// on the wrap of a periodic world has in the domain.
#[derive(Clone, Copy)]
pub(super) struct Oversized {
    pub bounds: Bounds,
    pub slot: u32,
    /// Which of the [`cell_sizes`] it needs.
    pub rank: u32,
}

/// One bit for each lane of a vector of bodies.
#[derive(Clone, Copy)]
struct Lanes {
    held: u64,
    fitting: u64,
}

/// One thread's entries.
pub(super) struct Stager {
    chunk: Vec<Entry>,
    pub bins: Bins<Entry>,
    pub oversized: Buffer<Oversized>,
    /// Holds the bodies that fit.
    pub bounds: Bounds,
    /// Long thin bodies are sliced to fit cells of this size.
    pub slice: f64,
}

impl Default for Stager {
    fn default() -> Self {
        Self {
            chunk: Vec::new(),
            bins: Bins::default(),
            oversized: Buffer::default(),
            bounds: Bounds::EMPTY,
            slice: f64::INFINITY,
        }
    }
}

impl AsRef<Bins<Entry>> for Stager {
    fn as_ref(&self) -> &Bins<Entry> {
        &self.bins
    }
}

impl Stager {
    pub(super) fn reset(&mut self, binning: Binning) {
        self.bins.reset(binning);
        self.oversized.clear();
        self.bounds = Bounds::EMPTY;
    }

    pub(super) fn stage_bodies(&mut self, slots: &[u32], lattice: &Lattice, source: &impl Source) {
        (slots.chunks(CHUNK)).for_each(|slots| self.stage_chunk(slots, lattice, source));
    }

    fn stage_chunk(&mut self, slots: &[u32], lattice: &Lattice, source: &impl Source) {
        if self.chunk.len() < slots.len() + MAX_LANES {
            refit(&mut self.chunk, slots.len() + MAX_LANES, Entry::default());
        }
        let count = match IS_OPTIMISED {
            true => {
                with_simd!(source.simd(), simd => self.fill_chunk(simd, slots, lattice, source))
            }
            false => self.fill_singly(slots, lattice, source),
        };
        self.bins.add(&self.chunk[..count], place_of);
    }

    pub(super) fn stage_oversized(&mut self, oversized: &[Oversized], lattice: &Lattice) {
        for oversized in oversized.chunks(CHUNK) {
            if self.chunk.len() < oversized.len() {
                refit(&mut self.chunk, oversized.len(), Entry::default());
            }
            for (entry, item) in self.chunk.iter_mut().zip(oversized) {
                *entry = lattice.entry(item.slot, item.bounds);
            }
            self.bins.add(&self.chunk[..oversized.len()], place_of);
        }
    }

    #[inline(always)]
    fn fill_chunk<S: Simd>(
        &mut self,
        simd: S,
        slots: &[u32],
        lattice: &Lattice,
        source: &impl Source,
    ) -> usize {
        let lanes = Wide::<S>::LANES;
        let largest = Wide::<S>(S::f64s::splat(
            simd,
            Lattice::largest_body(lattice.cell_size),
        ));
        let far = Xy::new(largest.splat(f64::INFINITY), largest.splat(f64::INFINITY));
        let (mut least, mut greatest, mut count) = (far, -far, 0);
        let (mut padded, domain) = ([0; MAX_LANES], source.period().domain());
        for slots in slots.chunks(lanes) {
            let slots = if slots.len() == lanes {
                slots
            } else {
                padded[..slots.len()].copy_from_slice(slots);
                &padded[..lanes]
            };
            let ([min, max], held) = source.bounds_of_lanes(simd, slots);
            let mut fits =
                held & (max.x - min.x).at_most(largest) & (max.y - min.y).at_most(largest);
            if !source.period().is_open() {
                let (low, high) = (domain.min, domain.max);
                fits &= largest.splat(low.x).less(min.x) & max.x.less(largest.splat(high.x));
                fits &= largest.splat(low.y).less(min.y) & max.y.less(largest.splat(high.y));
            }
            least = least.lesser(Xy::pick(fits, min, far));
            greatest = greatest.greater(Xy::pick(fits, max, -far));

            let [packed, places] = lattice.entries_of_lanes(min, max);
            let keys = places | S::u64s::from_fn(simd, |lane| u64::from(slots[lane]));
            let (low, high) = packed.interleave(keys);
            let out = self.chunk[count..][..lanes].as_flattened_mut();
            low.store_slice(&mut out[..lanes]);
            high.store_slice(&mut out[lanes..]);
            count += if fits.all_true() {
                lanes
            } else {
                let lanes = Lanes {
                    held: held.to_bitmask(),
                    fitting: fits.to_bitmask(),
                };
                self.weed(count, slots, lanes, lattice.cell_size, source)
            };
        }
        self.bounds = self.bounds.union(Bounds {
            min: Vec2::new(least.x.0.reduce_min(), least.y.0.reduce_min()),
            max: Vec2::new(greatest.x.0.reduce_max(), greatest.y.0.reduce_max()),
        });
        count
    }

    /// [`Stager::fill_chunk`] with no vectors.
    fn fill_singly(&mut self, slots: &[u32], lattice: &Lattice, source: &impl Source) -> usize {
        let (largest, domain) = (
            Lattice::largest_body(lattice.cell_size),
            source.period().domain(),
        );
        let mut count = 0;
        for &slot in slots {
            let Some(bounds @ Bounds { min, max }) = source.bounds(slot) else {
                continue;
            };
            let is_inside = domain.min.x < min.x
                && domain.min.y < min.y
                && max.x < domain.max.x
                && max.y < domain.max.y;
            if is_inside && max.x - min.x <= largest && max.y - min.y <= largest {
                self.bounds = self.bounds.union(bounds);
                self.chunk[count] = lattice.entry(slot, bounds);
                count += 1;
            } else {
                self.set_aside(slot, lattice.cell_size, source);
            }
        }
        count
    }

    /// Keeps those of the entries from `first` on whose bodies fit, and returns how many.
    #[inline(never)]
    fn weed(
        &mut self,
        first: usize,
        slots: &[u32],
        lanes: Lanes,
        cell_size: f64,
        source: &impl Source,
    ) -> usize {
        let (entries, mut kept) = (&mut self.chunk[first..][..slots.len()], 0);
        for lane in 0..slots.len() {
            entries[kept] = entries[lane];
            kept += (lanes.fitting >> lane & 1) as usize;
        }
        let mut too_large = lanes.held & !lanes.fitting;
        while too_large != 0 {
            self.set_aside(
                slots[too_large.trailing_zeros() as usize],
                cell_size,
                source,
            );
            too_large &= too_large - 1;
        }
        kept
    }

    /// Tiers cannot help a long thin body, whose bounds are mostly empty, so it goes in as slices.
    fn set_aside(&mut self, slot: u32, cell_size: f64, source: &impl Source) {
        let count = source.proportions(slot).slice_count(self.slice);
        let mut push = |bounds: Bounds| {
            let size = bounds.size().max_abs();
            let too_small =
                cell_sizes(cell_size).take_while(|&cell| size > Lattice::largest_body(cell));
            self.oversized.push(Oversized {
                bounds,
                slot,
                rank: too_small.count() as u32,
            });
        };
        let (period, domain) = (source.period(), source.period().domain());
        source.slices(slot, count, |bounds| {
            if period.is_open() {
                return push(bounds);
            }
            for shift in period.shifts(bounds, domain) {
                let inside = bounds.shifted(shift).intersection(domain);
                if !inside.is_empty() {
                    push(inside.grown(tolerance::band(inside.max_abs())));
                }
            }
        });
    }
}
