//! Finds the candidate pairs: those with a changed body whose boxes overlap.
//!
//! A pair may come out more than once, and stale entries add a few. The step sorts those out.

use std::ops::Range;

use super::filter::WINDOW;
use super::finder::{Pair, PairFinder, Sieve, Sink};
use super::lattice::WIDEST_PROBE;
use super::layer::LevelRef;
use super::{Grid, Source, between, within};
use crate::work::{chunks, share};

/// Entries that look for their neighbours in one job. Another level costs more to search.
const CHUNK_WITHIN: usize = 1024;
const CHUNK_BETWEEN: usize = 256;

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
    /// Only a resting level has stale entries.
    has_resting_level: bool,
}

impl<B: Source, F: Fn(Pair) -> bool + Sync> PairSearch<'_, B, F> {
    pub(crate) fn run(&self, finders: &mut [PairFinder]) {
        let (moving, fixed) = (self.moving, self.fixed);
        let fresh = moving.fresh_levels();
        let resting = moving.resting_levels().chain(fixed.resting_levels());

        let within = fresh.clone().flat_map(|level| jobs(level, None));
        let among_fresh = fresh.clone().enumerate().flat_map(|(index, level)| {
            let targets = fresh.clone().take(index).chain(fixed.fresh_levels());
            targets.flat_map(move |target| jobs_between(level, target))
        });
        let from_moving = (fresh.clone()).flat_map(|level| {
            (resting.clone()).flat_map(move |target| jobs_between(level, target))
        });
        let from_fixed = (fixed.fresh_levels()).flat_map(|level| {
            (moving.resting_levels()).flat_map(move |target| jobs_between(level, target))
        });
        let with_resting = from_moving.chain(from_fixed).map(|job| Job {
            has_resting_level: true,
            ..job
        });

        let jobs = within.chain(among_fresh).chain(with_resting);
        share(finders, jobs, |finder, job| self.search(job, finder));
    }

    fn search(&self, job: Job<'_>, finder: &mut PairFinder) {
        let Job {
            seekers,
            range,
            target,
            has_resting_level,
        } = job;
        let is_sliced = |level: LevelRef<'_>| !level.misfits.is_empty();
        let sieve = Sieve {
            filter: self.filter.as_ref(),
            fresh_pairs_of: has_resting_level.then_some(self.moving),
            may_repeat: is_sliced(seekers) || target.is_some_and(is_sliced),
        };
        let sink = Sink::new(finder, sieve);
        match target {
            None => within::search(seekers, range, self.source.simd(), sink),
            Some(target) => between::search(seekers, range, target, self.source, sink),
        }
    }
}

fn jobs<'a>(
    seekers: LevelRef<'a>,
    target: Option<LevelRef<'a>>,
) -> impl DoubleEndedIterator<Item = Job<'a>> {
    let apart = target.is_some_and(|target| !target.level.bounds.intersects(seekers.level.bounds));
    let entries = if apart { 0..0 } else { seekers.entries() };
    let size = target.map_or(CHUNK_WITHIN, |_| CHUNK_BETWEEN);
    chunks(entries, size).map(move |range| Job {
        seekers,
        range,
        target,
        has_resting_level: false,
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
