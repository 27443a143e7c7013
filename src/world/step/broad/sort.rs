//! Sorts one bin of candidates. Sorting pairs, not contacts, lets each contact be written once.

use std::iter::once;
use std::ops::Range;

use crate::grid::Pair;
use crate::work::{Buffer, Headroom, counting_sort};

/// Longer runs of one key go to a general sort.
const SHORT_RUN: u32 = 24;
/// With more pairs than this to a first body, comparing them costs more than counting them.
const DENSE: usize = 4;
/// Counting costs less for so many values than a second pass does for one pair.
const VALUES_PER_PAIR: usize = 4;

#[derive(Default)]
pub(super) struct Sorter {
    ends: Buffer<u32>,
    spare: Buffer<Pair>,
    /// Whether a pair has come out twice.
    pub saw_repeats: bool,
}

impl Sorter {
    pub(super) fn settle(&mut self, least: Headroom) {
        self.ends.settle(least);
        self.spare.settle(least);
    }

    /// Fills `sorted` with pairs whose first bodies are in `firsts`, among `slots`.
    pub(super) fn sort<'a>(
        &mut self,
        runs: impl Iterator<Item = &'a [Pair]> + Clone,
        firsts: Range<usize>,
        slots: usize,
        sorted: &mut [Pair],
    ) {
        let (Self { ends, spare, .. }, len) = (&mut *self, sorted.len());
        let first_body = Digit::first_body(&firsts, len);
        if len <= DENSE * first_body.count {
            if first_body.sort(runs, ends, sorted) > SHORT_RUN {
                sort_long_runs(sorted, ends);
            }
            insertion_sort(sorted);
        } else {
            spare.resize(len, Pair::default());
            let seconds = firsts.start..slots;
            if seconds.len() <= VALUES_PER_PAIR * len {
                Digit::second_body(&seconds).sort(runs, ends, spare);
            } else {
                let [low, high] = Digit::halves_of_second_body(slots);
                low.sort(runs, ends, sorted);
                high.sort(once(&*sorted), ends, spare);
            }
            first_body.sort(once(&spare[..]), ends, sorted);
        }
        let neighbours = sorted.iter().zip(sorted.iter().skip(1));
        self.saw_repeats |= neighbours.fold(false, |any, (one, next)| any | (one == next));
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

    /// Returns how many pairs share the commonest value.
    fn sort<'a>(
        self,
        runs: impl Iterator<Item = &'a [Pair]> + Clone,
        ends: &mut Buffer<u32>,
        sorted: &mut [Pair],
    ) -> u32 {
        ends.resize(self.count, 0);
        let put = |position: usize, pair: Pair| sorted[position] = pair;
        counting_sort(runs, |pair| self.of(pair), ends, 0, put)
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
        fn sparse_and_dense_bins_come_out_sorted(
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
            let mut sorted = vec![Pair::default(); pairs.len()];
            sorter.sort(pairs.chunks(50), firsts, slots as usize, &mut sorted);
            pairs.sort();
            prop_assert_eq!(&sorted, &pairs);
            pairs.dedup();
            prop_assert_eq!(sorter.saw_repeats, pairs.len() < sorted.len());
        }
    }
}
