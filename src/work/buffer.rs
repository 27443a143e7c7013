//! Growth rules that let a steady step allocate nothing.

use std::ops::{Deref, DerefMut};

/// Spare room for the counts of a small scene, which swing by more than any share.
const LEAST_HEADROOM: usize = 64;

/// Past this length a list swings by a smaller share, and its headroom is worth saving.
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
    pub(crate) fn settle(&mut self) {
        if self.items.capacity() != self.settled_capacity {
            let len = self.items.len();
            let headroom = (len / 2).min(len / 8 + LONG_LIST / 2) + LEAST_HEADROOM;
            self.items.shrink_to(len + headroom);
            self.items.reserve_exact(headroom);
            self.settled_capacity = self.items.capacity();
        }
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

/// Resizes a list, keeping what it holds. It grows by an eighth, since doubling would waste up to
/// half of a world's memory.
pub(crate) fn refit<T: Clone>(list: &mut Vec<T>, len: usize, filler: T) {
    if len > list.capacity() {
        list.reserve_exact(len + len / 8 + LEAST_HEADROOM - list.len());
    }
    list.resize(len, filler);
}
