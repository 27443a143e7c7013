//! Collects the pairs that one thread's search finds.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Grid;
use super::table::Table;
use super::window::{Querier, QueryBox, WINDOW, Window, overlaps};
use crate::body::Filter;
use crate::contact::Overlap;
use crate::math::IS_OPTIMISED;
use crate::work::{Binning, Bins, Blank, Quota, compact};

/// Pairs gathered before they are put into bins.
const BATCH: usize = 1024;
/// A batch may run over by the two windows of one querier.
const ROOM: usize = BATCH + 2 * WINDOW;

/// Past this many pairs, a thread drops its repeats as it goes.
const MANY_PAIRS: usize = 1 << 21;

/// Two slots, the lesser first, packed so that pairs sort as plain integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(pub u64);

impl Pair {
    #[inline(always)]
    pub(crate) fn new(one: u32, other: u32) -> Self {
        match one < other {
            true => Self::ordered(one, other),
            false => Self::ordered(other, one),
        }
    }

    #[inline(always)]
    pub(crate) fn ordered(a: u32, b: u32) -> Self {
        Self((a as u64) << 32 | b as u64)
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

impl From<Overlap> for Pair {
    #[inline(always)]
    fn from(pair: Overlap) -> Self {
        Self::ordered(pair.a.slot(), pair.b.slot())
    }
}

impl Blank for Pair {
    const BLANK: Self = Self(0);
}

/// One thread's candidates.
#[derive(Default)]
pub(crate) struct PairCollector {
    pub bins: Bins<Pair>,
    /// How many pairs were left when repeats were last dropped.
    distinct: usize,
}

/// The slots of a batch of pairs. It lies on the stack, so that small worlds do not each keep one.
struct PairBatch {
    queriers: [u32; ROOM],
    others: [u32; ROOM],
}

impl PairCollector {
    pub(crate) fn reset(&mut self, binning: Binning) {
        self.bins.reset(binning);
        self.distinct = 0;
    }

    /// Adds pairs that were found some other way.
    pub(crate) fn add(&mut self, pairs: impl Iterator<Item = Pair>, quota: &Quota) {
        let before = self.bins.len();
        pairs.for_each(|pair| self.bins.add(&[pair], Pair::a));
        quota.add(self.bins.len() - before);
    }

    #[inline(never)]
    fn flush(&mut self, found: &PairBatch, mut len: usize, rules: &Rules<'_>) {
        if len == 0 || rules.is_abandoned() {
            return;
        }
        crate::counter::count(len / WINDOW);
        let mut batch = [Pair(0); ROOM];
        let slots = found.queriers[..len].iter().zip(&found.others);
        for (pair, (&querier, &other)) in batch.iter_mut().zip(slots) {
            *pair = Pair::new(querier, other);
        }
        if let Some(grid) = rules.fresh_pairs_of {
            let is_old = |pair: Pair| !(grid.is_fresh(pair.a()) & grid.is_fresh(pair.b()));
            len = compact(&mut batch[..len], is_old);
        }
        if !rules.filters.is_empty() {
            let (filter, before) = (|slot: u32| rules.filters[slot as usize], len);
            len = compact(&mut batch[..len], |it| {
                filter(it.a()).allows(filter(it.b()))
            });
            rules.refused.add(before - len);
        }
        rules.found.add(len);
        self.bins.add(&batch[..len], Pair::a);
        if rules.may_repeat && self.bins.len() > MANY_PAIRS.max(2 * self.distinct) {
            let with_repeats = self.bins.len();
            self.bins.dedup(Pair::a);
            self.distinct = self.bins.len();
            rules.found.refund(with_repeats - self.distinct);
        }
    }
}

/// Which pairs are dropped before they take up memory.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    /// For each slot, or empty if every pair is allowed.
    pub filters: &'a [Filter],
    /// In a search with an old tier, two fresh bodies can only have met through a stale entry.
    /// The searches among fresh tiers find such a pair anyway.
    pub fresh_pairs_of: Option<&'a Grid>,
    /// Two long bodies side by side meet once for each of their slices.
    pub may_repeat: bool,
    pub owner: &'a dyn Fn(u32) -> u64,
    pub found: &'a Quota,
    pub refused: &'a Quota,
}

impl Rules<'_> {
    #[inline]
    pub(super) fn is_abandoned(&self) -> bool {
        self.found.is_exceeded() || self.refused.is_exceeded()
    }
}

/// Takes the pairs of one job to a collector, a batch at a time.
pub(super) struct PairWriter<'a> {
    collector: &'a mut PairCollector,
    rules: Rules<'a>,
    found: PairBatch,
    len: usize,
}

impl<'a> PairWriter<'a> {
    #[inline(always)]
    pub(super) fn new(collector: &'a mut PairCollector, rules: Rules<'a>) -> Self {
        Self {
            collector,
            rules,
            found: PairBatch {
                queriers: [0; ROOM],
                others: [0; ROOM],
            },
            len: 0,
        }
    }

    /// Lends the batch to `search`, which must stop once it is full.
    #[inline(always)]
    pub(super) fn gather<T>(&mut self, search: impl FnOnce(&mut Batch<'_>) -> T) -> T {
        let mut batch = Batch {
            found: &mut self.found,
            len: self.len,
        };
        let (result, full) = (search(&mut batch), batch.is_full());
        self.len = batch.len;
        if full {
            self.flush();
        }
        result
    }

    /// Takes the pairs of a querier in what [`Table::runs`] gave.
    #[inline(always)]
    pub(super) fn scan_runs<S: Simd>(
        &mut self,
        simd: S,
        querier: Querier,
        table: &Table,
        [run, wrapped]: [Range<usize>; 2],
    ) {
        self.scan(simd, querier, table, run);
        if !wrapped.is_empty() {
            self.scan(simd, querier, table, wrapped);
        }
    }

    /// Tests one window even of an empty run, which is cheaper than a branch that cannot be guessed.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &mut self,
        simd: S,
        querier: Querier,
        table: &Table,
        mut run: Range<usize>,
    ) {
        loop {
            // A crowd of one owner is passed in one step, so it costs no more than its size.
            if run.start + WINDOW < run.end && table.has_owners() {
                run.start = table.past_owner(run.start, (self.rules.owner)(querier.slot));
                if run.start >= run.end {
                    return;
                }
            }
            if IS_OPTIMISED {
                let window = Window::at(&table.boxes, &table.keys, run.clone());
                self.gather(
                    #[inline(always)]
                    |batch| batch.take(QueryBox::new(simd, querier.probe, querier.slot), window),
                );
            } else {
                self.scan_singly(querier, table, [run.start, run.end]);
            }
            run.start += WINDOW;
            if run.start >= run.end {
                return;
            }
        }
    }

    /// The first window of a run, with no vectors.
    #[inline(always)]
    fn scan_singly(&mut self, querier: Querier, table: &Table, [start, end]: [usize; 2]) {
        let (mut entry, boxes) = (start, table.boxes.as_slice());
        while entry < end && entry < start + WINDOW {
            if overlaps(querier.probe, boxes[entry]) {
                self.found.queriers[self.len] = querier.slot;
                self.found.others[self.len] = table.keys.as_slice()[entry] as u32;
                self.len += 1;
            }
            entry += 1;
        }
        if self.len > BATCH {
            self.flush();
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) {
        self.collector
            .flush(&self.found, std::mem::take(&mut self.len), &self.rules);
    }
}

/// A batch while it is filled. Its length can stay in a register, since nothing here makes a call.
pub(super) struct Batch<'a> {
    found: &'a mut PairBatch,
    len: usize,
}

impl Batch<'_> {
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len > BATCH
    }

    /// Takes the pairs of a querier in one window.
    #[inline(always)]
    pub(super) fn take<S: Simd>(&mut self, querier: QueryBox<S>, window: Window<'_>) {
        let places = self.len..self.len + WINDOW;
        self.len += querier.filter(window, &mut self.found.others[places.clone()]);
        querier.slot.store_slice(&mut self.found.queriers[places]);
    }
}
