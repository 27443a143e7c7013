//! Sorts one bin of candidates. Sorting pairs, not contacts, lets each contact be written once.

use std::iter::once;
use std::ops::Range;

use crate::grid::Pair;
use crate::work::Buffer;

/// Longer runs of one key go to a general sort.
const SHORT_RUN: u32 = 24;
/// With more pairs than this to a first body, comparing them costs more than counting them.
const DENSE: usize = 4;
/// Counting costs less for so many values than a second pass does for one pair.
const VALUES_PER_PAIR: usize = 4;

#[derive(Default)]
pub(super) struct Sorter {
    cursors: Buffer<u32>,
    sorted: Buffer<Pair>,
    spare: Buffer<Pair>,
}

impl Sorter {
    /// Sorts pairs whose first bodies are in `firsts`, among `slots`. Each comes out once.
    pub(super) fn sort<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [Pair]> + Clone,
        firsts: Range<usize>,
        slots: usize,
    ) -> &[Pair] {
        let Self {
            cursors,
            sorted,
            spare,
        } = self;
        let len: usize = runs.clone().map(<[Pair]>::len).sum();
        let first_body = Digit::first_body(&firsts, len);
        if len <= DENSE * first_body.count {
            if first_body.sort(runs, len, cursors, sorted) > SHORT_RUN {
                sort_long_runs(sorted, cursors);
            }
            insertion_sort(sorted);
        } else {
            let seconds = firsts.start..slots;
            if seconds.len() <= VALUES_PER_PAIR * len {
                Digit::second_body(&seconds).sort(runs, len, cursors, spare);
            } else {
                let [low, high] = Digit::halves_of_second_body(slots);
                low.sort(runs, len, cursors, sorted);
                high.sort(once(&sorted[..]), len, cursors, spare);
            }
            first_body.sort(once(&spare[..]), len, cursors, sorted);
        }
        sorted.dedup();
        sorted
    }
}

/// Some bits of a pair. Counted from `least`, their value is below `count`.
#[derive(Clone, Copy)]
struct Digit {
    shift: u32,
    mask: u32,
    least: usize,
    count: usize,
}

impl Digit {
    /// Where there are few pairs, neighbouring bodies share a value.
    fn first_body(slots: &Range<usize>, pairs: usize) -> Self {
        let merged_bits = (slots.len() / (2 * pairs + 1)).next_power_of_two().ilog2();
        let least = slots.start >> merged_bits;
        Self {
            shift: 32 + merged_bits,
            mask: u32::MAX,
            least,
            count: (slots.end >> merged_bits) + 1 - least,
        }
    }

    fn second_body(slots: &Range<usize>) -> Self {
        Self {
            shift: 0,
            mask: u32::MAX,
            least: slots.start,
            count: slots.len(),
        }
    }

    fn halves_of_second_body(slots: usize) -> [Self; 2] {
        let bits = slots.next_power_of_two().ilog2().div_ceil(2);
        [0, bits].map(|shift| Self {
            shift,
            mask: (1 << bits) - 1,
            least: 0,
            count: 1 << bits,
        })
    }

    #[inline(always)]
    fn of(self, pair: Pair) -> usize {
        ((pair.0 >> self.shift) as u32 & self.mask) as usize - self.least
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
        let (mut start, mut longest) = (0, 0);
        for cursor in cursors.iter_mut() {
            longest = longest.max(*cursor);
            start += std::mem::replace(cursor, start);
        }
        for run in runs {
            for &pair in run {
                let cursor = &mut cursors[self.of(pair)];
                let place = std::mem::replace(cursor, *cursor + 1);
                sorted[place as usize] = pair;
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

/// Which of a body's pairs comes first cannot be guessed, so the two greatest so far are held back
/// and traded with no branch. Few pairs have further to go.
fn insertion_sort(pairs: &mut [Pair]) {
    let [Pair(one), Pair(other), ..] = *pairs else {
        return;
    };
    let mut held = [one.min(other), one.max(other)];
    for mut place in 0..pairs.len() {
        let next = pairs.get(place + 2).map_or(u64::MAX, |pair| pair.0);
        let least = Pair(held[0].min(next));
        held = [held[0].max(next).min(held[1]), held[1].max(next)];
        while place > 0 && pairs[place - 1] > least {
            pairs[place] = pairs[place - 1];
            place -= 1;
        }
        pairs[place] = least;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn sparse_and_dense_bins_come_out_sorted_and_without_repeats(
            first in 0..5_000u32,
            width in prop::sample::select(&[1, 16, 100, 40_000u32][..]),
            beyond in prop::sample::select(&[1, 40, 1 << 24][..]),
            draws in prop::collection::vec(any::<(u32, u32, bool)>(), 0..600),
        ) {
            let slots = first + width + beyond;
            let pair = |&(a, b, crowded): &(u32, u32, bool)| {
                let a = first + if crowded { 0 } else { a % width };
                Pair::ordered(a, a + b % (slots - a))
            };
            let mut pairs: Vec<Pair> = draws.iter().map(pair).collect();
            let (firsts, mut sorter) = (first as usize..(first + width) as usize, Sorter::default());
            let sorted = sorter.sort(pairs.chunks(50), firsts, slots as usize);
            pairs.sort();
            pairs.dedup();
            prop_assert_eq!(sorted, pairs);
        }
    }
}
