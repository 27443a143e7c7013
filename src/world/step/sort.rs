//! Sorts one bin of candidates. Sorting pairs, not contacts, lets each contact be written once.

use crate::grid::Pair;
use crate::work::{Binning, Buffer};

/// Longer runs of one key go to a general sort.
const SHORT_RUN: u32 = 24;

#[derive(Default)]
pub(super) struct Sorter {
    cursors: Buffer<u32>,
    sorted: Buffer<Pair>,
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
        let shift = 32 + (binning.width() / keys).ilog2();
        let key = |pair: &Pair| (pair.0 >> shift) as usize & (keys - 1);

        self.cursors.clear();
        self.cursors
            .resize(keys.min((binning.keys >> (shift - 32)) + 1), 0);
        self.cursors.settle();
        self.sorted.resize(len, Pair::default());
        self.sorted.settle();
        let (cursors, sorted) = (&mut self.cursors[..], &mut self.sorted[..]);
        for run in runs.clone() {
            run.iter().for_each(|pair| cursors[key(pair)] += 1);
        }
        let longest = cursors.iter().copied().max().unwrap_or(0);
        let mut start = 0;
        for cursor in cursors.iter_mut() {
            start += std::mem::replace(cursor, start);
        }
        for run in runs {
            for pair in run {
                let cursor = &mut cursors[key(pair)];
                sorted[*cursor as usize] = *pair;
                *cursor += 1;
            }
        }

        if longest > SHORT_RUN {
            let mut start = 0;
            for &end in cursors.iter() {
                if end - start > SHORT_RUN {
                    sorted[start as usize..end as usize].sort_unstable();
                }
                start = end;
            }
        }
        insertion_sort(sorted);
        self.sorted.dedup();
        &self.sorted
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
