//! The broad phase: a sorted list of every pair that might touch, kept from step to step.
//!
//! A pair stays in the list for as long as both bodies stay within their skins. Only a body that
//! has left its skin is searched for again.

mod crowd;
mod sort;
mod unbounded;

use std::ops::Deref;

pub(super) use crowd::most_crowded;

use super::Vicinities;
use crate::grid::{Builder, Pair, PairCollector, PairSearch};
use crate::work::{Binning, InOrder, PerThread, Quota, Rewritable, compact, phase, share};
use crate::world::index::Index;
use crate::world::storage::Storage;
use sort::Sorter;

/// So many pairs are sorted within a core's own cache.
const PAIRS_PER_BIN: usize = 16384;
/// A body's search of another generation costs about so many searches of its own.
const VISIT_EFFORT: usize = 5;
/// A search may find this many candidates for each body and this many more, even if the contact
/// limit is less.
const LEAST_QUOTA: [usize; 2] = [16, 1 << 24];
/// The scratch space of a search is kept if it found at most so many pairs for each body, and so
/// many more. Long bodies side by side can find far more than ever touch.
const USUAL_PAIRS: [usize; 2] = [32, 1 << 20];
/// The filters may refuse this many pairs for each body that is entered, and this many more,
/// before it pays to keep their classes apart.
const REFUSALS: [usize; 2] = [16, 1 << 14];

/// The list holds every pair that may touch, apart from those that have not changed since they
/// were last tested and have no skin, and those with scenery. It may hold any other pairs too, even of vacant slots.
#[derive(Clone, Default)]
pub(crate) struct Candidates {
    pairs: Rewritable<Pair>,
    /// How many pairs the last search found for each body that it entered.
    found_per_body: Option<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    builder: Builder,
    collectors: PerThread<PairCollector>,
    sorters: PerThread<Sorter>,
    /// Pairs that are to be merged into the list.
    fresh: Rewritable<Pair>,
}

impl Deref for Candidates {
    type Target = [Pair];
    fn deref(&self) -> &[Pair] {
        &self.pairs
    }
}

impl Candidates {
    pub(crate) fn shrink(&mut self) {
        self.pairs.shrink();
    }

    /// Enters the bodies whose entries have expired, and replaces their pairs. If it proves that
    /// more than `limit` pairs touch, it fails with the slot of a body in the thickest crowd.
    pub(super) fn update(
        &mut self,
        storage: &Storage,
        index: &mut Index,
        vicinities: &mut Vicinities,
        scratch: &mut Scratch,
        limit: usize,
    ) -> Result<(), u32> {
        let entered = index.moving.waiting().len() + index.fixed.waiting().len();
        if entered == 0 {
            return Ok(());
        }
        phase!("candidates", self.drop_expired(index));
        vicinities.forget_candidates(index.moving.waiting());
        phase!("grid", index.enter_waiting(storage, &mut scratch.builder));

        let found = Quota::new(limit.max(LEAST_QUOTA[0] * storage.len() + LEAST_QUOTA[1]));
        let refused = Quota::new(match index.settings.separates_filters {
            true => usize::MAX,
            false => REFUSALS[0] * entered + REFUSALS[1],
        });
        let (collectors, binning) = self.collectors(storage, index, &mut scratch.collectors);
        let search = PairSearch {
            moving: &index.moving,
            fixed: &index.fixed,
            source: &index.bodies(storage, None),
            filters: &storage.filters,
            found: &found,
            refused: &refused,
        };
        phase!("candidates", {
            search.run(collectors);
            unbounded::search(storage, index, collectors, &found);
        });
        index.end_step();
        let least = storage.headroom();
        collectors.iter_mut().for_each(|it| it.bins.settle(least));
        let runs = |bin: usize| collectors.iter().flat_map(move |it| it.bins.runs(bin));

        if refused.is_exceeded() {
            index.settings.separates_filters = true;
            index.expire_all(storage);
            return self.update(storage, index, vicinities, scratch, limit);
        }
        if found.is_exceeded() {
            let crowd = most_crowded(
                (0..binning.count).flat_map(runs).flatten().copied(),
                storage,
            );
            *scratch = Scratch::default();
            let fits = crowd::find_touching(storage, index, limit, &mut self.pairs);
            // These pairs will not last, so the next step must search again.
            index.expire_all(storage);
            vicinities.take_candidates(&mut self.pairs, storage, index);
            return if fits { Ok(()) } else { Err(crowd) };
        }

        let count: usize = collectors.iter().map(|it| it.bins.len()).sum();
        self.found_per_body = Some(count as f64 / entered as f64);
        let sorters = scratch.sorters.for_threads(collectors.len());
        let slots = storage.slot_count();
        phase!("candidates", {
            let is_whole = self.pairs.is_empty();
            let fresh = if is_whole {
                &mut self.pairs
            } else {
                &mut scratch.fresh
            };
            sort_bins(runs, binning, slots, sorters, fresh);
            fresh.settle(least);
            sorters.iter_mut().for_each(|it| it.settle(least));
            if !storage.exceptions.is_empty() {
                let kept = compact(fresh, |pair| {
                    !storage.exceptions.excludes(pair.a(), pair.b())
                });
                fresh.truncate(kept);
            }
            vicinities.take_candidates(fresh, storage, index);
            if !is_whole {
                merge(&mut self.pairs, &scratch.fresh);
            }
        });
        if count > USUAL_PAIRS[0] * slots + USUAL_PAIRS[1] {
            *scratch = Scratch::default();
            self.pairs.shrink();
        }
        self.pairs.settle(least);
        // Even if no body has yet had to be searched for on its own.
        scratch.fresh.reserve(self.pairs.len() / 12 + least.items());
        debug_assert!(self.pairs.is_sorted_by(|one, next| one < next));
        Ok(())
    }

    /// Also drops the pairs in which neither body has a skin, since neither can change and keep
    /// its entry.
    fn drop_expired(&mut self, index: &Index) {
        if !index.moving.has_entries() {
            return self.pairs.clear();
        }
        let skin = |slot: u32| index.anchors.skins[slot as usize];
        let kept = compact(&mut self.pairs, |pair| {
            skin(pair.a()) + skin(pair.b()) > 0.0
        });
        self.pairs.truncate(kept);
    }

    /// Empty collectors for as many threads as the search earns.
    fn collectors<'a>(
        &self,
        storage: &Storage,
        index: &Index,
        per_thread: &'a mut PerThread<PairCollector>,
    ) -> (&'a mut [PairCollector], Binning) {
        let (moving, fixed) = (&index.moving, &index.fixed);
        let [fresh, fresh_fixed] =
            [moving, fixed].map(|grid| grid.fresh_slots().map(<[u32]>::len).sum::<usize>());
        let expected = (self.found_per_body.unwrap_or(8.0) * (fresh + fresh_fixed) as f64) as usize;
        let visits = VISIT_EFFORT * (moving.old_count() + fixed.old_count());
        let threads =
            (storage.threads).for_items(fresh * (1 + visits) + fresh_fixed + expected / 4);
        // Threads finish closer together on smaller bins.
        let bins = expected.max(fresh).div_ceil(PAIRS_PER_BIN / threads.min(2));
        let binning = Binning::new(storage.slot_count(), bins, threads);
        let collectors = per_thread.for_threads(threads);
        collectors.iter_mut().for_each(|it| it.reset(binning));
        (collectors, binning)
    }
}

/// Writes the pairs of all the bins in order, each once.
fn sort_bins<'a, R: Iterator<Item = &'a [Pair]> + Clone>(
    runs: impl Fn(usize) -> R + Sync,
    binning: Binning,
    slots: usize,
    sorters: &mut [Sorter],
    sorted: &mut Rewritable<Pair>,
) {
    let count = |bin: usize| runs(bin).map(<[Pair]>::len).sum::<usize>();
    sorted.clear();
    let mut room = sorted.append((0..binning.count).map(count).sum());
    let jobs = (0..binning.count).filter_map(|bin| Some((bin, room.split_off_mut(..count(bin))?)));
    share(sorters, InOrder(jobs), |sorter, (bin, room)| {
        sorter.sort(runs(bin), binning.keys_of(bin), slots, room);
    });
    if sorters
        .iter_mut()
        .fold(false, |any, it| any | std::mem::take(&mut it.saw_repeats))
    {
        let mut last = None;
        let distinct = compact(sorted, |pair| last.replace(pair) != Some(pair));
        sorted.truncate(distinct);
    }
}

/// Merges two sorted lists that share no pair, from the back so that it needs no other room.
fn merge(kept: &mut Rewritable<Pair>, fresh: &[Pair]) {
    let mut end = kept.len();
    kept.append(fresh.len());
    let kept = &mut kept[..];
    for (before, &pair) in fresh.iter().enumerate().rev() {
        while end > 0 && kept[end - 1] > pair {
            kept[end + before] = kept[end - 1];
            end -= 1;
        }
        kept[end + before] = pair;
    }
}

#[cfg(all(test, feature = "parallel"))]
impl Scratch {
    pub(super) fn most_threads(&self) -> usize {
        self.collectors.most_threads()
    }
}
