//! Finds the candidate pairs: those with a changed body whose boxes overlap.
//!
//! A pair may come out more than once, and stale entries add a few. The step sorts those out.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::filter::{WINDOW, Window};
use super::lattice::{WIDEST_PROBE, probe_of};
use super::layer::LevelRef;
use super::table::Table;
use super::{Grid, Source};
use crate::math::Bounds;
use crate::math::with_simd;
use crate::work::{Binning, Bins, chunks, share};

/// Entries that look for their neighbours in one job.
const CHUNK: usize = 1024;
/// Pairs gathered before they are put into bins.
const BATCH: usize = 1024;

/// Past this many pairs, a thread drops its repeats as it goes.
const MANY_PAIRS: usize = 1 << 21;

/// Two slots, the lesser first, packed so that pairs sort as plain integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(pub u64);

impl Pair {
    #[inline(always)]
    pub(crate) fn new(one: u32, other: u32) -> Self {
        Self::ordered(one.min(other), one.max(other))
    }

    #[inline(always)]
    pub(crate) fn ordered(a: u32, b: u32) -> Self {
        Self(u64::from(a) << 32 | u64::from(b))
    }

    #[inline(always)]
    fn of_packed(either_order: u64) -> Self {
        Self(either_order.min(either_order.rotate_left(32)))
    }

    #[inline(always)]
    pub(crate) fn a(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(crate) fn b(self) -> u32 {
        self.0 as u32
    }
}

/// One thread's candidates.
#[derive(Default)]
pub(crate) struct PairFinder {
    pub bins: Bins<Pair>,
    found: Vec<u64>,
    batch: Vec<Pair>,
    /// How many pairs were left when repeats were last dropped.
    distinct: usize,
    may_repeat: bool,
}

impl PairFinder {
    pub(crate) fn reset(&mut self, binning: Binning) {
        self.bins.reset(binning);
        self.distinct = 0;
        self.found.resize(BATCH + 2 * WINDOW, 0);
        self.batch.clear();
        self.batch.reserve(BATCH + 2 * WINDOW);
    }

    /// Adds pairs that were found some other way.
    pub(crate) fn add(&mut self, pairs: impl Iterator<Item = Pair>) {
        self.batch.clear();
        self.batch.extend(pairs);
        self.bins.add(&self.batch, Pair::a);
    }
}

/// A search of a grid of moving bodies and one of fixed bodies, while a step runs.
pub(crate) struct PairSearch<'a, B, F> {
    pub moving: &'a Grid,
    pub fixed: &'a Grid,
    /// The bodies of both.
    pub source: &'a B,
    /// Refuses pairs before they take up memory.
    pub filter: Option<F>,
}

/// Some entries of one level, and the level to search: their own if `None`.
struct Job<'a> {
    seekers: LevelRef<'a>,
    range: Range<usize>,
    target: Option<LevelRef<'a>>,
}

impl<B: Source, F: Fn(Pair) -> bool + Sync> PairSearch<'_, B, F> {
    pub(crate) fn run(&self, finders: &mut [PairFinder]) {
        let (moving, fixed) = (self.moving, self.fixed);
        let fresh = moving.fresh_levels();
        let others = moving
            .resting_levels()
            .chain(fixed.resting_levels())
            .chain(fixed.fresh_levels());

        let within = fresh.clone().flat_map(|level| jobs(level, None));
        let from_moving = fresh.clone().enumerate().flat_map(|(index, level)| {
            let targets = fresh.clone().take(index).chain(others.clone());
            targets.flat_map(move |target| jobs_between(level, target))
        });
        let from_fixed = (fixed.fresh_levels()).flat_map(|level| {
            moving
                .resting_levels()
                .flat_map(move |target| jobs_between(level, target))
        });

        share(
            finders,
            within.chain(from_moving).chain(from_fixed),
            |finder, job| {
                finder.may_repeat = [Some(job.seekers), job.target]
                    .iter()
                    .flatten()
                    .any(|level| !level.misfits.is_empty());
                let mut sink = Sink {
                    finder,
                    filter: self.filter.as_ref(),
                    len: 0,
                };
                with_simd!(self.source.simd(), simd => match job.target {
                    None => sink.search_own_level(simd, job.seekers, job.range),
                    Some(target) => sink.search_other_level(simd, &job, target, self.source),
                });
            },
        );
    }
}

fn jobs<'a>(
    seekers: LevelRef<'a>,
    target: Option<LevelRef<'a>>,
) -> impl DoubleEndedIterator<Item = Job<'a>> {
    let apart = target.is_some_and(|target| !target.level.bounds.intersects(seekers.level.bounds));
    let entries = if apart { 0..0 } else { seekers.entries() };
    chunks(entries, CHUNK).map(move |range| Job {
        seekers,
        range,
        target,
    })
}

/// Either level could search the other; the one for which it is cheaper does.
fn jobs_between<'a>(
    one: LevelRef<'a>,
    other: LevelRef<'a>,
) -> impl DoubleEndedIterator<Item = Job<'a>> {
    let windows = |seekers: LevelRef<'_>, target: LevelRef<'_>| {
        let span = seekers.level.lattice.cell_size / target.level.lattice.cell_size + 2.0;
        let per_seeker = if span < WIDEST_PROBE {
            span * (1.0 + span / WINDOW as f64)
        } else {
            f64::INFINITY
        };
        per_seeker * seekers.entries().len() as f64
    };
    if windows(one, other) <= windows(other, one) {
        jobs(one, Some(other))
    } else {
        jobs(other, Some(one))
    }
}

struct Sink<'a, F> {
    finder: &'a mut PairFinder,
    filter: Option<&'a F>,
    len: usize,
}

impl<F: Fn(Pair) -> bool> Sink<'_, F> {
    /// Each entry looks only ahead, so that a pair is found once: at the rest of its own cell, the
    /// next cell, and the three cells above.
    #[inline(always)]
    fn search_own_level<S: Simd>(&mut self, simd: S, level: LevelRef<'_>, range: Range<usize>) {
        let (table, lattice) = (level.table, level.level.lattice);
        let mut next = range.start;
        while next < range.end {
            next = self.search_short_runs(simd, level, next..range.end);
            if self.len > BATCH {
                self.flush();
            } else if next < range.end {
                let (probe, key) = (probe_of(table.boxes[next]), table.keys[next]);
                let place = (key >> 32) as u32 - lattice.first_place;
                let [beside, wrapped] = table.runs(&lattice, place, 2);
                self.scan_runs(
                    simd,
                    table,
                    [next + 1..beside.end, wrapped],
                    probe,
                    key as u32,
                );
                let above = table.runs(&lattice, (place + lattice.stride - 1) & lattice.mask, 3);
                self.scan_runs(simd, table, above, probe, key as u32);
                next += 1;
            }
        }
        self.flush();
    }

    /// The usual case of [`Sink::search_own_level`], with no inner loop: runs that do not wrap and
    /// that fit a window. Returns the first entry that it left.
    #[inline(always)]
    fn search_short_runs<S: Simd>(
        &mut self,
        simd: S,
        level: LevelRef<'_>,
        range: Range<usize>,
    ) -> usize {
        let (table, lattice) = (level.table, level.level.lattice);
        let (starts, found) = (
            table.starts_of(&lattice),
            &mut self.finder.found[..BATCH + 2 * WINDOW],
        );
        let (boxes, keys) = (&table.boxes[..], &table.keys[..table.boxes.len()]);
        let (mut len, mut index) = (self.len, range.start);
        while index < range.end && len <= BATCH {
            let (probe, key) = (probe_of(boxes[index]), keys[index]);
            let place = (key >> 32) as u32 - lattice.first_place;
            let above = ((place + lattice.stride - 1) & lattice.mask) as usize;
            let (Some(&beside_end), Some(&[start, _, _, end])) =
                (starts.get(place as usize + 2), starts.get(above..above + 4))
            else {
                break;
            };
            let runs = [index + 1..beside_end as usize, start as usize..end as usize];
            if runs.iter().any(|run| run.end - run.start > WINDOW) {
                break;
            }
            for run in runs {
                len +=
                    Window::at(boxes, keys, run).filter(simd, probe, key << 32, &mut found[len..]);
            }
            index += 1;
        }
        self.len = len;
        index
    }

    #[inline(always)]
    fn search_other_level<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        target: LevelRef<'_>,
        source: &impl Source,
    ) {
        let first = job.seekers.entries().start;
        for index in job.range.clone() {
            let (slot, bounds) = match job.seekers.misfits.get(index - first) {
                Some(misfit) => (misfit.slot, Some(misfit.bounds)),
                None => {
                    // A body that has outgrown its entry is stale here, and fresh elsewhere.
                    let slot = job.seekers.table.keys[index] as u32;
                    let fits = |bounds: &Bounds| {
                        bounds.size().magnitude() <= job.seekers.level.lattice.cell_size
                    };
                    (slot, source.bounds(slot).filter(fits))
                }
            };
            let bounds = bounds
                .unwrap_or(Bounds::EMPTY)
                .intersection(target.level.bounds);
            if bounds.is_empty() {
                continue;
            }
            let (table, lattice) = (target.table, target.level.lattice);
            let ticks = lattice.ticks(bounds);
            let (cells, probe) = (ticks.neighbourhood(), ticks.probe());
            if cells.rows * cells.columns >= lattice.places() as u64 {
                self.scan(simd, table, target.entries(), probe, slot);
                continue;
            }
            let mut place = lattice.place(cells.first);
            for _ in 0..cells.rows {
                self.scan_runs(
                    simd,
                    table,
                    table.runs(&lattice, place, cells.columns as u32),
                    probe,
                    slot,
                );
                place = (place + lattice.stride) & lattice.mask;
            }
        }
        self.flush();
    }

    #[inline(always)]
    fn scan_runs<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        [run, wrapped]: [Range<usize>; 2],
        probe: u64,
        slot: u32,
    ) {
        self.scan(simd, table, run, probe, slot);
        if !wrapped.is_empty() {
            self.scan(simd, table, wrapped, probe, slot);
        }
    }

    /// Tests one window even of an empty run, which is cheaper than a branch that cannot be guessed.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        mut run: Range<usize>,
        probe: u64,
        slot: u32,
    ) {
        loop {
            let window = Window::at(&table.boxes, &table.keys, run.clone());
            self.len += window.filter(
                simd,
                probe,
                u64::from(slot) << 32,
                &mut self.finder.found[self.len..],
            );
            if self.len > BATCH {
                self.flush();
            }
            run.start += WINDOW;
            if run.start >= run.end {
                return;
            }
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.finder
            .flush(std::mem::take(&mut self.len), self.filter);
    }
}

impl PairFinder {
    #[inline(never)]
    fn flush(&mut self, len: usize, filter: Option<&impl Fn(Pair) -> bool>) {
        self.batch.clear();
        self.batch.extend(
            self.found[..len]
                .iter()
                .map(|&packed| Pair::of_packed(packed)),
        );
        if let Some(filter) = filter {
            self.batch.retain(|&pair| filter(pair));
        }
        self.bins.add(&self.batch, Pair::a);
        // Two long bodies side by side meet once for each of their slices.
        if self.may_repeat && self.bins.len() > MANY_PAIRS.max(2 * self.distinct) {
            self.bins.dedup(|pair| pair.a());
            self.distinct = self.bins.len();
        }
    }
}
