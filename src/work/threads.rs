//! Shares jobs among the threads of the caller's rayon pool.

use std::ops::Range;

use super::phase;

/// Items of work that earn a thread, where an item is about as much as entering one body in the
/// grid. With less, moving the bodies between the cores' caches costs more than a thread saves.
#[cfg(feature = "parallel")]
const ITEMS_PER_THREAD: usize = 4096;

/// How many threads to use for this many items. Small jobs never start or touch a pool.
pub(crate) fn threads_for(items: usize) -> usize {
    #[cfg(feature = "parallel")]
    if items >= 2 * ITEMS_PER_THREAD {
        return rayon::current_num_threads().min(items / ITEMS_PER_THREAD);
    }
    let _ = items;
    1
}

/// Scratch space for each thread. It holds no state between steps, so a clone starts empty.
#[derive(Default)]
pub(crate) struct Crew<W>(Vec<W>);

impl<W: Default> Crew<W> {
    pub(crate) fn hire(&mut self, count: usize) -> &mut [W] {
        if self.0.len() < count {
            self.0.resize_with(count, W::default);
        }
        &mut self.0[..count]
    }

    /// The most that were ever hired at once.
    #[cfg(all(test, feature = "parallel"))]
    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }
}

impl<W> Clone for Crew<W> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

/// Runs every job, with one thread for each worker.
///
/// The calling thread is the first worker and takes jobs in order from the front. The others take
/// them from the back.
pub(crate) fn share<W: Send, J>(
    workers: &mut [W],
    jobs: impl DoubleEndedIterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    phase!("shared", share_among(workers, jobs, work));
}

fn share_among<W: Send, J>(
    workers: &mut [W],
    jobs: impl DoubleEndedIterator<Item = J> + Send,
    work: impl Fn(&mut W, J) + Sync,
) {
    let Some((first, others)) = workers.split_first_mut() else {
        return;
    };
    #[cfg(feature = "parallel")]
    if !others.is_empty() {
        let jobs = std::sync::Mutex::new(jobs);
        let front = || jobs.lock().ok()?.next();
        let back = || jobs.lock().ok()?.next_back();
        return rayon::in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| std::iter::from_fn(back).for_each(|job| work(worker, job)));
            }
            std::iter::from_fn(front).for_each(|job| work(first, job));
        });
    }
    let _ = others;
    jobs.for_each(|job| work(first, job));
}

/// Cuts a range into jobs of at most `size`.
pub(crate) fn chunks(
    range: Range<usize>,
    size: usize,
) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let end = range.end;
    range
        .step_by(size)
        .map(move |start| start..end.min(start + size))
}
