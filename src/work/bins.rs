//! The first half of a parallel counting sort.
//!
//! Each thread splits what it produces into bins by key. Each bin is then sorted by one thread,
//! within its cache, and the sorted bins in order are the sorted whole.

use std::num::NonZeroUsize;
use std::ops::Range;

use super::{Buffer, Headroom};
use crate::math::prefetch_at;

/// Splits the keys `0..keys` into equal ranges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Binning {
    keys: usize,
    shift: u32,
    pub count: usize,
    /// The items in a page of a bin.
    page: usize,
}

impl Binning {
    /// More bins than this cannot all be written to within a cache.
    const MOST: usize = 512;
    /// Enough for the threads to finish close together.
    const PER_THREAD: usize = 8;

    /// About `wanted` bins, or more if the threads need them.
    pub(crate) fn new(keys: usize, wanted: usize, threads: usize) -> Self {
        let least = if threads > 1 {
            threads * Self::PER_THREAD
        } else {
            1
        };
        let width = keys
            .div_ceil(wanted.max(least).min(Self::MOST))
            .next_power_of_two();
        Self {
            keys,
            shift: width.ilog2(),
            count: keys.div_ceil(width).max(1),
            // Long enough to be read quickly, and short enough that part-filled ones waste little.
            page: (width / threads / 8).clamp(16, 512),
        }
    }

    pub(crate) fn keys_of(self, bin: usize) -> Range<usize> {
        bin << self.shift..self.keys.min((bin + 1) << self.shift)
    }

    pub(crate) fn width(self) -> usize {
        1 << self.shift
    }
}

/// One thread's items. Each bin is a chain of pages from one pool, so an item is put in its place
/// with no count taken first, and the bins may swing in size with no allocation.
#[derive(Default)]
pub(crate) struct Bins<T> {
    binning: Binning,
    /// The pages. Those that are not in use keep their old items.
    pool: Buffer<T>,
    /// For each page in use, the next of its bin. Each bin starts at the page of its own number.
    next_pages: Buffer<Option<NonZeroUsize>>,
    /// For each bin, what is left of its last page.
    rooms: Buffer<Range<usize>>,
    len: usize,
}

impl<T: Copy + Default> Bins<T> {
    pub(crate) fn reset(&mut self, binning: Binning) {
        (self.binning, self.len) = (binning, 0);
        self.next_pages.clear();
        self.rooms.clear();
        for _ in 0..binning.count {
            let room = self.new_page();
            self.rooms.push(room);
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, mut batch: &[T], key: impl Fn(T) -> u32) {
        self.len += batch.len();
        while !batch.is_empty() {
            let (count, bin) = match self.binning.count {
                1 => (self.copy_to_only_bin(batch), 0),
                _ => self.deal(batch, &key),
            };
            if self.rooms[bin].is_empty() {
                self.turn_page(bin);
            }
            batch = &batch[count..];
        }
    }

    /// Returns how many of the items it had room for.
    #[inline]
    fn copy_to_only_bin(&mut self, batch: &[T]) -> usize {
        let room = &mut self.rooms[0];
        let count = room.len().min(batch.len());
        self.pool[room.start..][..count].copy_from_slice(&batch[..count]);
        room.start += count;
        count
    }

    /// Deals items to their bins until a page is full. Returns how many, and the last one's bin.
    #[inline]
    fn deal(&mut self, batch: &[T], key: impl Fn(T) -> u32) -> (usize, usize) {
        let (pool, rooms, shift) = (&mut self.pool[..], &mut self.rooms[..], self.binning.shift);
        for (index, &item) in batch.iter().enumerate() {
            let bin = (key(item) >> shift) as usize;
            let Range { start, end } = rooms[bin];
            pool[start] = item;
            rooms[bin].start = start + 1;
            // The CPU cannot follow this many streams of writes on its own.
            prefetch_at(pool, start + 16);
            if start + 1 == end {
                return (index + 1, bin);
            }
        }
        (batch.len(), 0)
    }

    fn turn_page(&mut self, bin: usize) {
        let full = self.rooms[bin].end / self.binning.page - 1;
        self.next_pages[full] = NonZeroUsize::new(self.next_pages.len());
        self.rooms[bin] = self.new_page();
    }

    fn new_page(&mut self) -> Range<usize> {
        let start = self.next_pages.len() * self.binning.page;
        let end = start + self.binning.page;
        self.next_pages.push(None);
        if self.pool.len() < end {
            self.pool.resize(end, T::default());
        }
        start..end
    }

    pub(crate) fn settle(&mut self, least: Headroom) {
        self.pool.settle(least);
        self.next_pages.settle(least);
        self.rooms.settle(least);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The items of one bin, page by page.
    #[inline]
    pub(crate) fn runs(&self, bin: usize) -> impl Iterator<Item = &[T]> + Clone {
        let pages =
            std::iter::successors(Some(bin), |&page| self.next_pages[page].map(usize::from));
        let (size, end) = (self.binning.page, self.rooms[bin].start);
        pages.map(move |page| &self.pool[page * size..end.min((page + 1) * size)])
    }

    /// Drops repeated items.
    pub(crate) fn dedup(&mut self, key: impl Fn(T) -> u32)
    where
        T: Ord,
    {
        let mut items = Vec::with_capacity(self.len);
        let runs = (0..self.binning.count).flat_map(|bin| self.runs(bin));
        runs.for_each(|run| items.extend_from_slice(run));
        items.sort_unstable();
        items.dedup();
        self.reset(self.binning);
        self.add(&items, key);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn items_of(bins: &Bins<u32>, bin: usize) -> Vec<u32> {
        bins.runs(bin).flatten().copied().collect()
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn each_bin_keeps_its_items_in_order_whatever_it_held_before(
            rounds in prop::collection::vec((1..9usize, prop::collection::vec(0..300u32, 0..900)), 1..4),
        ) {
            let mut bins = Bins::default();
            for (wanted, mut items) in rounds {
                let binning = Binning::new(300, wanted, 1);
                bins.reset(binning);
                items.chunks(90).for_each(|batch| bins.add(batch, |item| item));
                for _ in 0..2 {
                    prop_assert_eq!(bins.len(), items.len());
                    for bin in 0..binning.count {
                        let own = items.iter().filter(|&&item| binning.keys_of(bin).contains(&(item as usize)));
                        prop_assert_eq!(items_of(&bins, bin), own.copied().collect::<Vec<_>>());
                    }
                    bins.dedup(|item| item);
                    items.sort_unstable();
                    items.dedup();
                }
            }
        }
    }
}
