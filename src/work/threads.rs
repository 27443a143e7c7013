//! Shares jobs among threads.

use std::ops::Range;

/// Items of work that earn a thread, where an item is about as much as entering one body in the
/// grid. With less, moving the bodies between the cores' caches costs more than a thread saves.
const ITEMS_PER_THREAD: usize = 4096;

/// The most threads that some work may use, the caller's included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads(usize);

impl Threads {
    pub(crate) const ONE: Self = Self(1);
    pub(crate) const ALL: Self = Self(usize::MAX);

    pub(crate) fn most(self) -> usize {
        self.0
    }

    pub(crate) fn at_most(count: usize) -> Self {
        Self(count.max(1))
    }

    /// How many to use for this many items. Work for one thread never starts or touches a pool.
    pub(crate) fn for_items(self, items: usize) -> usize {
        match self.0.min(items / ITEMS_PER_THREAD) {
            #[cfg(feature = "parallel")]
            wanted @ 2.. => wanted.min(rayon::current_num_threads()),
            _ => 1,
        }
    }
}

/// Scratch space for each thread. It holds no state between steps, so a clone starts empty.
#[derive(Default)]
pub(crate) struct PerThread<W>(Vec<W>);

impl<W: Default> PerThread<W> {
    pub(crate) fn for_threads(&mut self, count: usize) -> &mut [W] {
        if self.0.len() < count {
            self.0.reserve_exact(count - self.0.len());
            self.0.resize_with(count, W::default);
        }
        &mut self.0[..count]
    }

    /// The most threads that ever used it at once.
    #[cfg(all(test, feature = "parallel"))]
    pub(crate) fn most_threads(&self) -> usize {
        self.0.len()
    }
}

impl<W> Clone for PerThread<W> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

/// Runs every job, with at most one thread for each worker.
///
/// The calling thread is the first worker and takes jobs in order from the front. The others take
/// them from the back, if the pool has threads to spare.
pub(crate) fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl DoubleEndedIterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    // One copy of `work` serves the caller and the helpers, which keeps the build short.
    let work: &(dyn Fn(&mut W, J) + Sync) = &work;
    match workers {
        [] => {}
        #[cfg(feature = "parallel")]
        [first, others @ ..] if !others.is_empty() => {
            use std::iter::from_fn;
            use std::sync::Mutex;
            let (helpers, idle, jobs) = (others.len(), Mutex::new(others), Mutex::new(jobs));
            let help = || {
                let worker = idle.lock().ok().and_then(|mut it| it.split_off_first_mut());
                if let Some(worker) = worker {
                    from_fn(|| jobs.lock().ok()?.next_back()).for_each(|job| work(worker, job));
                }
            };
            let mut own = || from_fn(|| jobs.lock().ok()?.next()).for_each(|job| work(first, job));
            super::phase!(
                "shared",
                super::pool::with_helpers(helpers, &help, &mut own)
            );
        }
        [first, ..] => jobs.for_each(|job| work(first, job)),
    }
}

/// Cuts a range into jobs of at most `size`.
pub(crate) fn chunks(
    range: Range<usize>,
    size: usize,
) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator {
    let end = range.end;
    range
        .step_by(size)
        .map(move |start| start..end.min(start + size))
}

/// Jobs that can only be cut off the front, whichever end is asked for.
pub(crate) struct InOrder<I>(pub I);

impl<I: Iterator> Iterator for InOrder<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}

impl<I: Iterator> DoubleEndedIterator for InOrder<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}
