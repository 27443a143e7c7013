//! A set of bodies entered all at once: a base level, and coarser ones for those that do not fit.

use std::ops::Range;

use super::lattice::Lattice;
use super::shortcut::LazyShortcut;
use super::stage::{Misfit, Slicing, Stager, cell_sizes};
use super::table::Table;
use super::{Source, cell_size};
use crate::math::{Bounds, Vec2};
use crate::work::{Buffer, Crew, chunks, share, threads_for};

/// Bodies entered in one job.
const CHUNK: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Layer {
    pub members: Vec<u32>,
    /// The base level, if it has entries, and then the coarse ones from fine to coarse.
    levels: Buffer<Level>,
    base: Table,
    coarse: Table,
    /// In order of level.
    misfits: Buffer<Misfit>,
    pub shortcut: LazyShortcut,
}

#[derive(Clone)]
pub(super) struct Level {
    pub lattice: Lattice,
    /// Holds all its entries.
    pub bounds: Bounds,
    /// Empty for the base level.
    misfits: Range<usize>,
}

/// A level and its entries.
#[derive(Clone, Copy)]
pub(super) struct LevelRef<'a> {
    pub level: &'a Level,
    pub table: &'a Table,
    pub misfits: &'a [Misfit],
}

impl LevelRef<'_> {
    #[inline]
    pub(super) fn entries(&self) -> Range<usize> {
        self.table.entries(&self.level.lattice)
    }
}

/// Scratch space for building layers.
#[derive(Clone, Default)]
pub(crate) struct Builder {
    crew: Crew<Stager>,
    centers: Vec<Vec2>,
    /// Stay on this thread: stealing work while a query holds a lock could deadlock.
    serial: bool,
}

impl Builder {
    pub(super) fn serial() -> Self {
        Self {
            serial: true,
            ..Self::default()
        }
    }

    fn stagers(&mut self, entries: usize, places: usize) -> &mut [Stager] {
        let threads = if self.serial { 1 } else { threads_for(entries) };
        let stagers = self.crew.hire(threads);
        let binning = Table::binning(places, threads);
        stagers.iter_mut().for_each(|stager| stager.reset(binning));
        stagers
    }
}

impl Layer {
    /// Enters the members, reusing the layer's memory.
    pub(super) fn build(&mut self, source: &impl Source, builder: &mut Builder) {
        self.shortcut = LazyShortcut::default();
        self.levels.clear();
        let Some(mut cell_size) = cell_size::choose(&self.members, source, &mut builder.centers)
        else {
            return;
        };
        self.build_base(cell_size, Slicing::ToFit, source, builder);
        while let Some(finer) = cell_size::refine(cell_size, &self.base, source) {
            cell_size = finer;
            self.build_base(cell_size, Slicing::ToFit, source, builder);
        }
        self.build_coarse(cell_size, builder);
        if source.pair_with_each_other() && self.slices_crowd() {
            self.build_base(cell_size, Slicing::Whole, source, builder);
            self.build_coarse(cell_size, builder);
        }
        self.levels.settle();
    }

    /// Whether the slices would meet more often than all the bodies could. That takes very long
    /// bodies side by side, which slicing does not tell apart anyway.
    fn slices_crowd(&self) -> bool {
        let bodies = self.members.len() as f64;
        self.misfits.len() > 4 * self.members.len()
            && self.coarse.cell_mates() > 2.0 * bodies * bodies + 1e5
    }

    fn build_base(
        &mut self,
        cell_size: f64,
        slicing: Slicing,
        source: &impl Source,
        builder: &mut Builder,
    ) {
        self.levels.clear();
        self.misfits.clear();
        let lattice = Lattice::new(cell_size, self.members.len(), 0);
        let stagers = builder.stagers(self.members.len(), lattice.places());
        stagers
            .iter_mut()
            .for_each(|stager| stager.slicing = slicing);
        share(stagers, self.members.chunks(CHUNK), |stager, slots| {
            stager.stage_bodies(slots, &lattice, source)
        });
        self.base.fill(lattice.places(), stagers);

        let mut bounds = Bounds::EMPTY;
        for stager in stagers {
            bounds = bounds.union(stager.bounds);
            self.misfits.extend_from_slice(&stager.misfits);
            stager.misfits.settle();
            stager.bins.settle();
        }
        self.misfits.settle();
        if !bounds.is_empty() {
            self.levels.push(Level {
                lattice,
                bounds,
                misfits: 0..0,
            });
        }
    }

    fn build_coarse(&mut self, cell_size: f64, builder: &mut Builder) {
        self.misfits.sort_unstable_by_key(|misfit| misfit.rank);
        let (mut places, mut start) = (0, 0);
        for misfits in self.misfits.chunk_by(|a, b| a.rank == b.rank) {
            let cell_size = cell_sizes(cell_size)
                .nth(misfits[0].rank as usize)
                .unwrap_or(cell_size);
            let lattice = Lattice::new(cell_size, misfits.len(), places as u32);
            let bounds = misfits
                .iter()
                .map(|misfit| misfit.bounds)
                .fold(Bounds::EMPTY, Bounds::union);
            self.levels.push(Level {
                lattice,
                bounds,
                misfits: start..start + misfits.len(),
            });
            places += lattice.places();
            start += misfits.len();
        }

        let jobs = (self.levels.iter()).flat_map(|level| {
            chunks(level.misfits.clone(), CHUNK).map(move |range| (level, range))
        });
        let stagers = builder.stagers(self.misfits.len(), places);
        share(stagers, jobs, |stager, (level, range)| {
            stager.stage_misfits(&self.misfits[range], &level.lattice);
        });
        self.coarse.fill(places, stagers);
    }

    pub(super) fn levels(
        &self,
    ) -> impl DoubleEndedIterator<Item = LevelRef<'_>> + ExactSizeIterator + Clone {
        self.levels.iter().map(|level| LevelRef {
            level,
            table: if level.misfits.is_empty() {
                &self.base
            } else {
                &self.coarse
            },
            misfits: &self.misfits[level.misfits.clone()],
        })
    }

    /// The slot and the box of every entry that `bounds` says is current.
    pub(super) fn boxes(&self, bounds: impl Fn(u32) -> Option<Bounds>) -> (Vec<u32>, Vec<Bounds>) {
        let base = self.levels().filter(|level| level.misfits.is_empty());
        let whole = base.flat_map(|level| &level.table.keys[level.entries()]);
        let whole = whole.filter_map(|&key| Some((key as u32, bounds(key as u32)?)));
        let misfits = self
            .misfits
            .iter()
            .filter(|misfit| bounds(misfit.slot).is_some());
        whole
            .chain(misfits.map(|misfit| (misfit.slot, misfit.bounds)))
            .unzip()
    }

    /// How many bodies its memory would hold.
    pub(super) fn capacity(&self) -> usize {
        self.base.capacity().max(self.coarse.capacity())
    }
}
