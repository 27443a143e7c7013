//! Counts the edges, cells and bodies that a thread looks at, so that tests can bound a cost
//! without a clock. Without the feature `counter`, it compiles to nothing.

#[cfg(feature = "counter")]
thread_local! {
    static WORK: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

#[inline(always)]
pub(crate) fn count(_items: usize) {
    #[cfg(feature = "counter")]
    WORK.set(WORK.get() + _items as u64);
}

/// How many items this thread has looked at. It serves the crate's own tests, and may change.
#[cfg(feature = "counter")]
#[must_use]
pub fn work_done() -> u64 {
    WORK.get()
}
