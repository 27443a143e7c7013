//! Gathers the pairs that one thread's search finds.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Grid;
use super::filter::{Seeker, WINDOW, Window};
use super::table::Table;
use crate::work::{Binning, Bins};

/// Pairs gathered before they are put into bins.
const BATCH: usize = 1024;
/// A batch may run over by the two windows of one seeker.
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

/// One thread's candidates.
#[derive(Default)]
pub(crate) struct PairFinder {
    pub bins: Bins<Pair>,
    found: Box<Found>,
    batch: Vec<Pair>,
    /// How many pairs were left when repeats were last dropped.
    distinct: usize,
}

/// The slots of a batch of pairs.
struct Found {
    seekers: [u32; ROOM],
    others: [u32; ROOM],
}

impl Default for Found {
    fn default() -> Self {
        Self {
            seekers: [0; ROOM],
            others: [0; ROOM],
        }
    }
}

impl PairFinder {
    pub(crate) fn reset(&mut self, binning: Binning) {
        self.bins.reset(binning);
        self.distinct = 0;
        self.batch.clear();
        self.batch.reserve(ROOM);
    }

    /// Adds pairs that were found some other way.
    pub(crate) fn add(&mut self, pairs: impl Iterator<Item = Pair>) {
        self.batch.clear();
        self.batch.extend(pairs);
        self.bins.add(&self.batch, Pair::a);
    }

    #[inline(never)]
    fn flush(&mut self, len: usize, sieve: Sieve<'_, impl Fn(Pair) -> bool>) {
        let slots = self.found.seekers[..len].iter().zip(&self.found.others);
        self.batch.clear();
        self.batch
            .extend(slots.map(|(&seeker, &other)| Pair::new(seeker, other)));
        if let Some(grid) = sieve.fresh_pairs_of {
            self.batch
                .retain(|pair| !(grid.is_fresh(pair.a()) & grid.is_fresh(pair.b())));
        }
        if let Some(filter) = sieve.filter {
            self.batch.retain(|&pair| filter(pair));
        }
        self.bins.add(&self.batch, Pair::a);
        if sieve.may_repeat && self.bins.len() > MANY_PAIRS.max(2 * self.distinct) {
            self.bins.dedup(Pair::a);
            self.distinct = self.bins.len();
        }
    }
}

/// Which pairs are dropped before they take up memory.
pub(super) struct Sieve<'a, F> {
    pub filter: Option<&'a F>,
    /// In a search with a resting level, two fresh bodies can only have met through a stale entry.
    /// The searches among fresh levels find such a pair anyway.
    pub fresh_pairs_of: Option<&'a Grid>,
    /// Two long bodies side by side meet once for each of their slices.
    pub may_repeat: bool,
}

/// Takes the pairs of one job to a finder, a batch at a time.
pub(super) struct Sink<'a, F> {
    finder: &'a mut PairFinder,
    sieve: Sieve<'a, F>,
    len: usize,
}

impl<'a, F: Fn(Pair) -> bool> Sink<'a, F> {
    #[inline(always)]
    pub(super) fn new(finder: &'a mut PairFinder, sieve: Sieve<'a, F>) -> Self {
        Self {
            finder,
            sieve,
            len: 0,
        }
    }

    /// Lends the batch to `search`, which must stop once it is full.
    #[inline(always)]
    pub(super) fn gather<T>(&mut self, search: impl FnOnce(&mut Batch<'_>) -> T) -> T {
        let mut batch = Batch {
            found: &mut self.finder.found,
            len: self.len,
        };
        let (result, full) = (search(&mut batch), batch.is_full());
        self.len = batch.len;
        if full {
            self.flush();
        }
        result
    }

    /// Takes the pairs of a seeker in what [`Table::runs`] gave.
    #[inline(always)]
    pub(super) fn scan_runs<S: Simd>(
        &mut self,
        seeker: Seeker<S>,
        table: &Table,
        [run, wrapped]: [Range<usize>; 2],
    ) {
        self.scan(seeker, table, run);
        if !wrapped.is_empty() {
            self.scan(seeker, table, wrapped);
        }
    }

    /// Tests one window even of an empty run, which is cheaper than a branch that cannot be guessed.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &mut self,
        seeker: Seeker<S>,
        table: &Table,
        mut run: Range<usize>,
    ) {
        loop {
            let window = Window::at(&table.boxes, &table.keys, run.clone());
            self.gather(
                #[inline(always)]
                |batch| batch.take(seeker, window),
            );
            run.start += WINDOW;
            if run.start >= run.end {
                return;
            }
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) {
        self.finder
            .flush(std::mem::take(&mut self.len), Sieve { ..self.sieve });
    }
}

/// A batch while it is filled. Its length can stay in a register, since nothing here makes a call.
pub(super) struct Batch<'a> {
    found: &'a mut Found,
    len: usize,
}

impl Batch<'_> {
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len > BATCH
    }

    /// Takes the pairs of a seeker in one window.
    #[inline(always)]
    pub(super) fn take<S: Simd>(&mut self, seeker: Seeker<S>, window: Window<'_>) {
        let places = self.len..self.len + WINDOW;
        self.len += seeker.filter(window, &mut self.found.others[places.clone()]);
        seeker.slot.store_slice(&mut self.found.seekers[places]);
    }
}
