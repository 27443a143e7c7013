use std::sync::atomic::{AtomicUsize, Ordering};

/// A count that several threads add to, so that all can stop once it is past a limit.
pub(crate) struct Quota {
    used: AtomicUsize,
    limit: usize,
}

impl Quota {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            used: AtomicUsize::new(0),
            limit,
        }
    }

    #[inline]
    pub(crate) fn add(&self, count: usize) {
        // With no limit, the threads need not contend for the count.
        if self.limit != usize::MAX && count > 0 {
            self.used.fetch_add(count, Ordering::Relaxed);
        }
    }

    /// Takes back part of what was added.
    pub(crate) fn refund(&self, count: usize) {
        if self.limit != usize::MAX {
            self.used.fetch_sub(count, Ordering::Relaxed);
        }
    }

    #[inline]
    pub(crate) fn is_exceeded(&self) -> bool {
        self.used.load(Ordering::Relaxed) > self.limit
    }
}
