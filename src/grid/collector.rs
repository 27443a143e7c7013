//! Collects the pairs that one thread's search finds.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Grid;
use super::table::Table;
use super::window::{QueryBox, WINDOW, Window};
use crate::body::Filter;
use crate::contact::Overlap;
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
        Self::ordered(one.min(other), one.max(other))
    }

    #[inline(always)]
    pub(crate) fn ordered(a: u32, b: u32) -> Self {
        Self(u64::from(a) << 32 | u64::from(b))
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
    found: Box<PairBatch>,
    batch: Vec<Pair>,
    /// How many pairs were left when repeats were last dropped.
    distinct: usize,
}

/// The slots of a batch of pairs.
struct PairBatch {
    queriers: [u32; ROOM],
    others: [u32; ROOM],
}

impl Default for PairBatch {
    fn default() -> Self {
        Self {
            queriers: [0; ROOM],
            others: [0; ROOM],
        }
    }
}

impl PairCollector {
    pub(crate) fn reset(&mut self, binning: Binning) {
        self.bins.reset(binning);
        self.distinct = 0;
        self.batch.clear();
        self.batch.reserve(ROOM);
    }

    /// Adds pairs that were found some other way.
    pub(crate) fn add(&mut self, pairs: impl Iterator<Item = Pair>, quota: &Quota) {
        self.batch.clear();
        self.batch.extend(pairs);
        quota.add(self.batch.len());
        self.bins.add(&self.batch, Pair::a);
    }

    #[inline(never)]
    fn flush(&mut self, len: usize, rules: &Rules<'_>) {
        if rules.is_abandoned() {
            return;
        }
        let slots = self.found.queriers[..len].iter().zip(&self.found.others);
        self.batch.clear();
        self.batch
            .extend(slots.map(|(&querier, &other)| Pair::new(querier, other)));
        if let Some(grid) = rules.fresh_pairs_of {
            self.retain(|pair| !(grid.is_fresh(pair.a()) & grid.is_fresh(pair.b())));
        }
        if !rules.filters.is_empty() {
            let (filter, before) = (|slot: u32| rules.filters[slot as usize], self.batch.len());
            self.retain(|pair| filter(pair.a()).allows(filter(pair.b())));
            rules.refused.add(before - self.batch.len());
        }
        rules.found.add(self.batch.len());
        self.bins.add(&self.batch, Pair::a);
        if rules.may_repeat && self.bins.len() > MANY_PAIRS.max(2 * self.distinct) {
            let with_repeats = self.bins.len();
            self.bins.dedup(Pair::a);
            self.distinct = self.bins.len();
            rules.found.refund(with_repeats - self.distinct);
        }
    }

    #[inline(always)]
    fn retain(&mut self, keep: impl Fn(Pair) -> bool) {
        let kept = compact(&mut self.batch, keep);
        self.batch.truncate(kept);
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
    len: usize,
}

impl<'a> PairWriter<'a> {
    #[inline(always)]
    pub(super) fn new(collector: &'a mut PairCollector, rules: Rules<'a>) -> Self {
        Self {
            collector,
            rules,
            len: 0,
        }
    }

    /// Lends the batch to `search`, which must stop once it is full.
    #[inline(always)]
    pub(super) fn gather<T>(&mut self, search: impl FnOnce(&mut Batch<'_>) -> T) -> T {
        let mut batch = Batch {
            found: &mut self.collector.found,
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
        querier: QueryBox<S>,
        table: &Table,
        [run, wrapped]: [Range<usize>; 2],
    ) {
        self.scan(querier, table, run);
        if !wrapped.is_empty() {
            self.scan(querier, table, wrapped);
        }
    }

    /// Tests one window even of an empty run, which is cheaper than a branch that cannot be guessed.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &mut self,
        querier: QueryBox<S>,
        table: &Table,
        mut run: Range<usize>,
    ) {
        loop {
            let window = Window::at(&table.boxes, &table.keys, run.clone());
            self.gather(
                #[inline(always)]
                |batch| batch.take(querier, window),
            );
            run.start += WINDOW;
            if run.start >= run.end {
                return;
            }
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) {
        self.collector
            .flush(std::mem::take(&mut self.len), &self.rules);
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
