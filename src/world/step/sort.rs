//! Sorts one bin of candidates. Sorting pairs, not contacts, lets each contact be written once.

use crate::grid::Pair;
use crate::work::{Binning, Buffer};

/// Longer runs of one key go to a general sort.
const SHORT_RUN: u32 = 24;
/// With more pairs than this to a first body, comparing them costs more than counting them.
const DENSE: usize = 4;

#[derive(Default)]
pub(super) struct Sorter {
    cursors: Buffer<u32>,
    sorted: Buffer<Pair>,
    spare: Buffer<Pair>,
}

impl Sorter {
    /// A counting sort by first body, and then an insertion sort of the few pairs that share one.
    /// Each pair comes out once.
    pub(super) fn sort<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [Pair]> + Clone,
        binning: Binning,
    ) -> &[Pair] {
        let len: usize = runs.clone().map(<[Pair]>::len).sum();
        // Where pairs are few, neighbouring bodies share a key.
        let keys = (2 * len).next_power_of_two().min(binning.width());
        let merged_bits = (binning.width() / keys).ilog2();
        let first_body = Digit {
            shift: 32 + merged_bits,
            mask: keys - 1,
            count: keys.min((binning.keys >> merged_bits) + 1),
        };
        let Self {
            cursors,
            sorted,
            spare,
        } = self;
        if len > DENSE * keys {
            let bits = binning.keys.next_power_of_two().ilog2().div_ceil(2);
            let [low, high] = [0, bits].map(|shift| Digit {
                shift,
                mask: (1 << bits) - 1,
                count: 1 << bits,
            });
            low.sort(runs, len, cursors, sorted);
            high.sort(std::iter::once(&sorted[..]), len, cursors, spare);
            first_body.sort(std::iter::once(&spare[..]), len, cursors, sorted);
        } else {
            if first_body.sort(runs, len, cursors, sorted) > SHORT_RUN {
                sort_long_runs(sorted, cursors);
            }
            insertion_sort(sorted);
        }
        sorted.dedup();
        sorted
    }
}

/// Some bits of a pair, whose value is below `count`.
#[derive(Clone, Copy)]
struct Digit {
    shift: u32,
    mask: usize,
    count: usize,
}

impl Digit {
    #[inline(always)]
    fn of(self, pair: Pair) -> usize {
        (pair.0 >> self.shift) as usize & self.mask
    }

    /// A stable counting sort of `len` pairs. Returns how many share the commonest value.
    fn sort<'a>(
        self,
        runs: impl Iterator<Item = &'a [Pair]> + Clone,
        len: usize,
        cursors: &mut Buffer<u32>,
        sorted: &mut Buffer<Pair>,
    ) -> u32 {
        cursors.clear();
        cursors.resize(self.count, 0);
        cursors.settle();
        sorted.resize(len, Pair::default());
        sorted.settle();
        let (cursors, sorted) = (&mut cursors[..], &mut sorted[..]);
        for run in runs.clone() {
            run.iter().for_each(|&pair| cursors[self.of(pair)] += 1);
        }
        let longest = cursors.iter().copied().max().unwrap_or(0);
        let mut start = 0;
        for cursor in cursors.iter_mut() {
            start += std::mem::replace(cursor, start);
        }
        for run in runs {
            for &pair in run {
                let cursor = &mut cursors[self.of(pair)];
                sorted[*cursor as usize] = pair;
                *cursor += 1;
            }
        }
        longest
    }
}

/// The insertion sort would be quadratic in them.
fn sort_long_runs(pairs: &mut [Pair], ends: &[u32]) {
    let mut start = 0;
    for &end in ends {
        if end - start > SHORT_RUN {
            pairs[start as usize..end as usize].sort_unstable();
        }
        start = end;
    }
}

fn insertion_sort(pairs: &mut [Pair]) {
    for next in 1..pairs.len() {
        let (pair, mut place) = (pairs[next], next);
        while place > 0 && pairs[place - 1] > pair {
            pairs[place] = pairs[place - 1];
            place -= 1;
        }
        pairs[place] = pair;
    }
}
