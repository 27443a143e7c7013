//! Finds the candidate pairs: those with a fresh body whose boxes overlap.
//!
//! A pair may come out more than once, and stale entries add a few. The step sorts those out.

use std::ops::Range;
use std::ptr::from_ref;

use super::collector::{PairCollector, PairWriter, Rules};
use super::lattice::WIDEST_PROBE;
use super::subgrid::TierRef;
use super::window::WINDOW;
use super::{Grid, Source, between, within};
use crate::body::Filter;
use crate::work::{Quota, chunks, share};

/// Entries that look for their neighbours in one job. Another tier costs more to search.
const CHUNK_WITHIN: usize = 1024;
const CHUNK_BETWEEN: usize = 256;

/// A search of a grid of moving bodies and one of fixed bodies, while a step runs.
pub(crate) struct PairSearch<'a, B> {
    pub moving: &'a Grid,
    pub fixed: &'a Grid,
    /// The bodies of both.
    pub source: &'a B,
    /// For each slot, or empty if every pair is allowed.
    pub filters: &'a [Filter],
    /// The search is abandoned once it has found too many pairs, or the filters refused too many.
    pub found: &'a Quota,
    pub refused: &'a Quota,
}

/// Some entries of one tier, and the tier to search: their own if `None`.
struct Job<'a> {
    queriers: TierRef<'a>,
    range: Range<usize>,
    target: Option<TierRef<'a>>,
    /// Only an old tier has stale entries.
    has_old_tier: bool,
}

impl<B: Source> PairSearch<'_, B> {
    pub(crate) fn run(&self, collectors: &mut [PairCollector]) {
        let (moving, fixed) = (self.moving, self.fixed);
        let fresh = moving.fresh_tiers();
        let old = moving.old_tiers().chain(fixed.old_tiers());

        let within = fresh.clone().flat_map(|tier| jobs(tier, None));
        let among_fresh = fresh.clone().flat_map(|tier| {
            // Any fixed order of the tiers gives each pair of them once.
            let earlier = move |other: &TierRef<'_>| from_ref(other.tier) < from_ref(tier.tier);
            let targets = fresh.clone().filter(earlier).chain(fixed.fresh_tiers());
            targets.flat_map(move |target| jobs_between(tier, target))
        });
        let from_moving = (fresh.clone())
            .flat_map(|tier| (old.clone()).flat_map(move |target| jobs_between(tier, target)));
        let from_fixed = (fixed.fresh_tiers()).flat_map(|tier| {
            (moving.old_tiers()).flat_map(move |target| jobs_between(tier, target))
        });
        let with_old = from_moving.chain(from_fixed).map(|job| Job {
            has_old_tier: true,
            ..job
        });

        let jobs = within.chain(among_fresh).chain(with_old);
        share(collectors, jobs, |collector, job| {
            self.search(job, collector)
        });
    }

    fn search(&self, job: Job<'_>, collector: &mut PairCollector) {
        let Job {
            queriers,
            range,
            target,
            has_old_tier,
        } = job;
        let is_sliced = |tier: TierRef<'_>| !tier.oversized.is_empty();
        let rules = Rules {
            filters: self.filters,
            fresh_pairs_of: has_old_tier.then_some(self.moving),
            may_repeat: is_sliced(queriers) || target.is_some_and(is_sliced),
            owner: &|slot| self.source.owner(slot),
            found: self.found,
            refused: self.refused,
        };
        if rules.is_abandoned() {
            return;
        }
        let writer = &mut PairWriter::new(collector, rules);
        match target {
            None => within::search(queriers, range, self.source.simd(), writer),
            Some(target) => between::search(queriers, range, target, self.source, writer),
        }
    }
}

fn jobs<'a>(
    queriers: TierRef<'a>,
    target: Option<TierRef<'a>>,
) -> impl DoubleEndedIterator<Item = Job<'a>> {
    let other = target.unwrap_or(queriers);
    let may_pair = other.filters.allows(queriers.filters)
        && other.tier.bounds.intersects(queriers.tier.bounds);
    let entries = if may_pair { queriers.entries() } else { 0..0 };
    let size = target.map_or(CHUNK_WITHIN, |_| CHUNK_BETWEEN);
    chunks(entries, size).map(move |range| Job {
        queriers,
        range,
        target,
        has_old_tier: false,
    })
}

/// Either tier could search the other; the one for which it is cheaper does.
fn jobs_between<'a>(
    one: TierRef<'a>,
    other: TierRef<'a>,
) -> impl DoubleEndedIterator<Item = Job<'a>> {
    let windows = |queriers: TierRef<'_>, target: TierRef<'_>| {
        let span = queriers.tier.lattice.cell_size / target.tier.lattice.cell_size + 2.0;
        let per_querier = if span < WIDEST_PROBE {
            span * (1.0 + span / WINDOW as f64)
        } else {
            f64::INFINITY
        };
        per_querier * queriers.entries().len() as f64
    };
    if windows(one, other) <= windows(other, one) {
        jobs(one, Some(other))
    } else {
        jobs(other, Some(one))
    }
}
