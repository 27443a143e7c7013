//! The first half of a parallel counting sort.
//!
//! Each thread splits what it produces into bins by key. Each bin is then sorted by one thread,
//! within its cache, and the sorted bins in order are the sorted whole.

use super::Buffer;

/// Splits the keys `0..keys` into equal ranges.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Binning {
    pub keys: usize,
    pub shift: u32,
    pub count: usize,
}

impl Binning {
    /// More bins than this leave runs too short to read quickly.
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
        }
    }

    pub(crate) fn width(self) -> usize {
        1 << self.shift
    }
}

/// One thread's items: a series of batches, each in order of bin.
#[derive(Default)]
pub(crate) struct Bins<T> {
    binning: Binning,
    items: Buffer<T>,
    /// For each batch and bin, where its run ends. The list starts with a 0.
    ends: Buffer<usize>,
}

impl<T: Ord> Bins<T> {
    /// Drops repeated items. They must sort as their keys do.
    pub(crate) fn dedup(&mut self, key: impl Fn(&T) -> u32) {
        self.items.sort_unstable();
        self.items.dedup();
        let Binning { shift, count, .. } = self.binning;
        let end = |bin: usize| {
            self.items
                .partition_point(|item| (key(item) >> shift) as usize <= bin)
        };
        self.ends.truncate(1);
        self.ends.extend((0..count).map(end));
    }
}

impl<T: Copy + Default> Bins<T> {
    pub(crate) fn reset(&mut self, binning: Binning) {
        self.binning = binning;
        self.items.clear();
        self.ends.clear();
        self.ends.push(0);
    }

    #[inline]
    pub(crate) fn add(&mut self, batch: &[T], key: impl Fn(T) -> u32) {
        let (first_item, first_end) = (self.items.len(), self.ends.len());
        if self.binning.count == 1 {
            self.items.extend_from_slice(batch);
            self.ends.push(self.items.len());
            return;
        }
        let bin = |item: T| (key(item) >> self.binning.shift) as usize;
        self.items.resize(first_item + batch.len(), T::default());
        self.ends.resize(first_end + self.binning.count, 0);
        let (items, cursors) = (&mut self.items[..], &mut self.ends[first_end..]);
        batch.iter().for_each(|&item| cursors[bin(item)] += 1);
        let mut start = first_item;
        for cursor in cursors.iter_mut() {
            start += std::mem::replace(cursor, start);
        }
        for &item in batch {
            let cursor = &mut cursors[bin(item)];
            items[*cursor] = item;
            *cursor += 1;
        }
    }

    pub(crate) fn settle(&mut self) {
        self.items.settle();
        self.ends.settle();
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// The runs of one bin.
    #[inline]
    pub(crate) fn runs(&self, bin: usize) -> impl Iterator<Item = &[T]> + Clone {
        let bounds = self.ends.windows(2).skip(bin).step_by(self.binning.count);
        bounds.map(|run| &self.items[run[0]..run[1]])
    }
}
