//! Growth rules that let a steady step allocate nothing.

use std::ops::{Deref, DerefMut};

/// Spare room in each list, for small counts, which swing by more than any share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Headroom(usize);

impl Headroom {
    /// In items.
    const MOST: usize = 64;

    /// A tiny world gets next to none, since a program may hold thousands of them.
    pub(crate) fn for_bodies(count: usize) -> Self {
        Self((count / 12).min(Self::MOST))
    }

    /// For a list with an item for each body, which hardly swings.
    pub(crate) fn slight(self) -> Self {
        Self(self.0 / 8)
    }

    pub(crate) fn items(self) -> usize {
        self.0
    }
}

/// A longer list swings by a smaller share: an eighth, and this many times the [`Headroom`].
const SWING: usize = 16;

/// The most spare items, which keeps the largest lists within the memory of the contact limit.
const MOST_SWING: usize = 1 << 19;

/// Past this length a list grows by less than doubling.
const LONG_LIST: usize = 1 << 15;

/// A list that is refilled every step, to a length that is not known beforehand.
#[derive(Clone, Debug)]
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    settled_capacity: usize,
}

impl<T> Buffer<T> {
    /// Call when full. Doubling can stop just above the length, where the next small rise would
    /// allocate again, so a buffer that has grown is given a known headroom.
    pub(crate) fn settle(&mut self, least: Headroom) {
        if self.items.capacity() != self.settled_capacity {
            let len = self.items.len();
            let headroom = len.min(len / 8 + SWING * least.0).min(MOST_SWING) + least.0;
            self.items.shrink_to(len + headroom);
            self.items.reserve_exact(headroom);
            self.settled_capacity = self.items.capacity();
        }
    }

    /// Makes room that [`Buffer::settle`] leaves alone.
    pub(crate) fn reserve_settled(&mut self, additional: usize) {
        self.items.reserve_exact(additional);
        self.settled_capacity = self.items.capacity();
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            settled_capacity: usize::MAX,
        }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Vec<T>;
    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

/// Resizes a list, keeping what it holds. It grows by a sixteenth, since doubling would waste up to
/// half of a world's memory.
pub(crate) fn refit<T: Clone>(list: &mut Vec<T>, len: usize, filler: T) {
    if len > list.capacity() {
        list.reserve_exact(len + len / 16 + (len / 4).min(Headroom::MOST) - list.len());
    }
    list.resize(len, filler);
}

/// Cuts a list to at most `len` items, and frees the rest of its memory.
pub(crate) fn shrink<T>(list: &mut Vec<T>, len: usize) {
    list.truncate(len);
    list.shrink_to_fit();
}

/// Cuts the first `count` items off a slice, which must have them.
#[inline(always)]
pub(crate) fn split_off<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let first;
    (first, *items) = std::mem::take(items).split_at_mut(count);
    first
}

/// Moves the items to keep to the front, and returns how many. Unlike `Vec::retain`, it has no
/// branch to guess.
#[inline(always)]
pub(crate) fn compact<T: Copy>(items: &mut [T], mut keep: impl FnMut(T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(keep(item));
    }
    kept
}

/// A value for places that are yet to be written.
pub(crate) trait Blank: Copy {
    const BLANK: Self;
}

impl Blank for u32 {
    const BLANK: Self = 0;
}

impl Blank for f64 {
    const BLANK: Self = 0.0;
}

impl<T: Blank> Blank for [T; 2] {
    const BLANK: Self = [T::BLANK; 2];
}

/// A [`Buffer`] that keeps its old items past its end. Room in it can then be handed out to be
/// overwritten, with no pass to initialise it.
#[derive(Clone)]
pub(crate) struct Rewritable<T> {
    items: Buffer<T>,
    len: usize,
}

impl<T: Blank> Rewritable<T> {
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        debug_assert!(len <= self.len);
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.append(1)[0] = item;
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, items: &[T]) {
        self.append(items.len()).copy_from_slice(items);
    }

    /// Adds `count` items, which the caller must overwrite.
    #[inline(always)]
    pub(crate) fn append(&mut self, count: usize) -> &mut [T] {
        let start = self.len;
        self.len += count;
        if self.len > self.items.len() {
            self.grow();
        }
        &mut self.items[start..self.len]
    }

    #[cold]
    fn grow(&mut self) {
        // Doubling a list of gigabytes could be what exhausts the memory.
        if self.len > self.items.capacity().max(LONG_LIST) {
            let more = self.len + (self.len / 4).min(2 * MOST_SWING) - self.items.len();
            self.items.reserve_exact(more);
        }
        self.items.resize(self.len, T::BLANK);
    }

    /// Frees all the room past its end.
    pub(crate) fn shrink(&mut self) {
        shrink(&mut self.items, self.len);
    }

    /// Makes room for `len` items in all, which [`Rewritable::settle`] leaves alone.
    pub(crate) fn reserve(&mut self, len: usize) {
        if len > self.items.capacity() {
            let more = len + len / 2 - self.items.len();
            self.items.reserve_settled(more);
        }
    }

    /// See [`Buffer::settle`].
    pub(crate) fn settle(&mut self, least: Headroom) {
        self.items.settle(least);
    }
}

impl<T> Default for Rewritable<T> {
    fn default() -> Self {
        Self {
            items: Buffer::default(),
            len: 0,
        }
    }
}

impl<T> Deref for Rewritable<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Rewritable<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
