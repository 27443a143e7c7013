//! One set of bodies in uniform cells: a base tier, and coarser ones for those that do not fit.

use std::ops::Range;

use super::cell_size::Sizes;
use super::lattice::Lattice;
use super::lazy_tree::LazyTree;
use super::stage::{Oversized, Stager, cell_sizes};
use super::table::Table;
use super::{Source, cell_size};
use crate::body::Filter;
use crate::math::{Bounds, Vec2};
use crate::work::{Buffer, Headroom, PerThread, Threads, chunks, share};

/// Bodies entered in one job.
const CHUNK: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Subgrid {
    pub members: Vec<u32>,
    /// The union of their filters.
    pub filters: Filter,
    /// The base tier, if it has entries, and then the coarse ones from fine to coarse.
    tiers: Buffer<Tier>,
    base: Table,
    coarse: Table,
    /// In order of tier.
    oversized: Buffer<Oversized>,
    pub tree: LazyTree,
}

#[derive(Clone)]
pub(super) struct Tier {
    pub lattice: Lattice,
    /// Holds all its entries.
    pub bounds: Bounds,
    /// Empty for the base tier.
    oversized: Range<usize>,
}

/// A tier and its entries.
#[derive(Clone, Copy)]
pub(super) struct TierRef<'a> {
    pub tier: &'a Tier,
    pub table: &'a Table,
    pub oversized: &'a [Oversized],
    /// The union of the filters in its subgrid.
    pub filters: Filter,
}

impl TierRef<'_> {
    #[inline]
    pub(super) fn entries(&self) -> Range<usize> {
        self.table.entries(&self.tier.lattice)
    }
}

/// Scratch space for building subgrids. The default stays on the calling thread, as a query must.
#[derive(Clone)]
pub(crate) struct Builder {
    stagers: PerThread<Stager>,
    centers: Vec<Vec2>,
    pub threads: Threads,
    pub headroom: Headroom,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            stagers: PerThread::default(),
            centers: Vec::new(),
            threads: Threads::ONE,
            headroom: Headroom::default(),
        }
    }
}

impl Builder {
    fn stagers(&mut self, entries: usize, places: usize) -> &mut [Stager] {
        let threads = self.threads.for_items(entries);
        let stagers = self.stagers.for_threads(threads);
        let binning = Table::binning(places, threads);
        for stager in &mut *stagers {
            stager.reset(binning);
            // A thicker skin can make bodies oversized that were not.
            stager.oversized.reserve_settled(entries / 16);
        }
        stagers
    }
}

impl Subgrid {
    pub(super) fn clear(&mut self) {
        self.members.clear();
        self.tiers.clear();
        self.tree = LazyTree::default();
    }

    /// Enters the members, reusing the subgrid's memory.
    pub(super) fn build(&mut self, source: &impl Source, builder: &mut Builder) {
        debug_assert!(self.tiers.is_empty());
        self.filters = source.union_of_filters(&self.members);
        let Some(mut sizes) = cell_size::choose(&self.members, source, &mut builder.centers) else {
            return;
        };
        let capacity = self.base.capacity();
        self.build_base(sizes, source, builder);
        while let Some(finer) = cell_size::refine(sizes.cell, &self.base, source) {
            (sizes.cell, sizes.slice) = (finer, finer);
            self.build_base(sizes, source, builder);
        }
        self.build_coarse(sizes.cell, builder);
        let pair_with_each_other = source.are_moving() && self.filters.allows(self.filters);
        if pair_with_each_other && self.slices_crowd() {
            sizes.slice = f64::INFINITY;
            self.build_base(sizes, source, builder);
            self.build_coarse(sizes.cell, builder);
        }
        // Among a few bodies, a tiny one in the next sample may make all the others oversized.
        let has_grown = self.base.capacity() > capacity;
        if has_grown && self.members.len() <= cell_size::FEW {
            let room = self.members.len().min(2 * builder.headroom.items());
            self.oversized.reserve_settled(room);
            // Each tier has places of its own.
            self.coarse.reserve(2 * room);
        }
        self.base.note_owners(source);
        self.coarse.note_owners(source);
        self.tiers.settle(builder.headroom);
    }

    /// Whether the slices would meet more often than all the bodies could. That takes very long
    /// bodies side by side, which slicing does not tell apart anyway.
    fn slices_crowd(&self) -> bool {
        let bodies = self.members.len() as f64;
        self.oversized.len() > 4 * self.members.len()
            && self.coarse.cell_mates() > 2.0 * bodies * bodies + 1e5
    }

    fn build_base(&mut self, sizes: Sizes, source: &impl Source, builder: &mut Builder) {
        self.tiers.clear();
        self.oversized.clear();
        let (lattice, least) = (
            Lattice::new(sizes.cell, self.members.len(), 0),
            builder.headroom,
        );
        let stagers = builder.stagers(self.members.len(), lattice.places());
        stagers
            .iter_mut()
            .for_each(|stager| stager.slice = sizes.slice);
        share(stagers, self.members.chunks(CHUNK), |stager, slots| {
            stager.stage_bodies(slots, &lattice, source)
        });
        self.base.fill(lattice.places(), stagers);

        let mut bounds = Bounds::EMPTY;
        for stager in stagers {
            bounds = bounds.union(stager.bounds);
            self.oversized.extend_from_slice(&stager.oversized);
            stager.oversized.settle(least);
            stager.bins.settle(least.slight());
        }
        self.oversized.settle(least);
        if !bounds.is_empty() {
            self.tiers.push(Tier {
                lattice,
                bounds,
                oversized: 0..0,
            });
        }
    }

    fn build_coarse(&mut self, cell_size: f64, builder: &mut Builder) {
        self.oversized.sort_unstable_by_key(|item| item.rank);
        let (mut places, mut start) = (0, 0);
        for oversized in self.oversized.chunk_by(|a, b| a.rank == b.rank) {
            let cell_size = cell_sizes(cell_size)
                .nth(oversized[0].rank as usize)
                .unwrap_or(cell_size);
            let lattice = Lattice::new(cell_size, oversized.len(), places as u32);
            let bounds = oversized
                .iter()
                .map(|item| item.bounds)
                .fold(Bounds::EMPTY, Bounds::union);
            self.tiers.push(Tier {
                lattice,
                bounds,
                oversized: start..start + oversized.len(),
            });
            places += lattice.places();
            start += oversized.len();
        }

        let jobs = (self.tiers.iter())
            .flat_map(|tier| chunks(tier.oversized.clone(), CHUNK).map(move |range| (tier, range)));
        let stagers = builder.stagers(self.oversized.len(), places);
        share(stagers, jobs, |stager, (tier, range)| {
            stager.stage_oversized(&self.oversized[range], &tier.lattice);
        });
        self.coarse.fill(places, stagers);
    }

    pub(super) fn tiers(
        &self,
    ) -> impl DoubleEndedIterator<Item = TierRef<'_>> + ExactSizeIterator + Clone {
        self.tiers.iter().map(|tier| TierRef {
            tier,
            table: if tier.oversized.is_empty() {
                &self.base
            } else {
                &self.coarse
            },
            oversized: &self.oversized[tier.oversized.clone()],
            filters: self.filters,
        })
    }

    #[inline]
    pub(super) fn tier_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.tiers.iter().map(|tier| tier.bounds)
    }

    /// The slot and the box of every entry that `bounds` says is current.
    pub(super) fn boxes(&self, bounds: impl Fn(u32) -> Option<Bounds>) -> (Vec<u32>, Vec<Bounds>) {
        let base = self.tiers().filter(|tier| tier.oversized.is_empty());
        let whole = base.flat_map(|tier| &tier.table.keys[tier.entries()]);
        let whole = whole.filter_map(|&key| Some((key as u32, bounds(key as u32)?)));
        let oversized = self
            .oversized
            .iter()
            .filter(|item| bounds(item.slot).is_some());
        whole
            .chain(oversized.map(|item| (item.slot, item.bounds)))
            .unzip()
    }

    /// How many bodies its memory would hold.
    pub(super) fn capacity(&self) -> usize {
        self.base.capacity().max(self.coarse.capacity())
    }

    /// Makes room for this many bodies, of which some are oversized.
    pub(super) fn reserve(&mut self, bodies: usize) {
        let oversized = bodies / 4 + 64;
        self.members.reserve_exact(bodies);
        self.base.reserve(bodies);
        self.coarse.reserve(oversized);
        self.oversized.reserve_settled(oversized);
        self.tiers.reserve_settled(8);
    }
}
