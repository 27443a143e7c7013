//! Releasing the GIL, in a way that survives a fork and heeds Ctrl-C.
//!
//! A fork copies no thread but its own. So it waits for the work that other threads are in, or a world
//! would stay locked for good. And a child process gets a rayon pool of its own.
//!
//! This rests on the GIL: a fork holds it, so no work starts between the wait and the fork.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::invalid;

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
/// It is locked only in detached work, and so never during a fork.
static CHILD_POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
static IS_FORKING: AtomicBool = AtomicBool::new(false);
static RUNNING: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The thread that forks runs other hooks meanwhile, which may use a world.
    static IS_FORKER: Cell<bool> = const { Cell::new(false) };
}

const POLL: Duration = Duration::from_micros(200);
/// How long a query runs before it looks for signals. Taking the GIL back can cost 5 ms.
const SLICE: Duration = Duration::from_millis(100);
/// Blocks of rows grow until they take this long.
const BLOCK: Duration = Duration::from_millis(10);

pub fn watch_forks(py: Python<'_>) -> PyResult<()> {
    FIRST_PROCESS.get_or_init(std::process::id);
    let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? else {
        return Ok(());
    };
    let hooks = PyDict::new(py);
    for (name, is_forking) in [
        ("before", true),
        ("after_in_parent", false),
        ("after_in_child", false),
    ] {
        let hook = PyCFunction::new_closure(py, None, None, move |_, _| {
            IS_FORKER.set(is_forking);
            IS_FORKING.store(is_forking, SeqCst);
            while is_forking && RUNNING.load(SeqCst) > 0 {
                std::thread::sleep(POLL);
            }
        });
        hooks.set_item(name, hook?)?;
    }
    register.call((), Some(&hooks)).map(drop)
}

/// Counts a call for as long as it runs, even if it panics.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}

/// Runs work with the GIL released. It may lock a world, and must not call Python.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    while IS_FORKING.load(SeqCst) && !IS_FORKER.get() {
        py.detach(|| std::thread::sleep(POLL));
    }
    RUNNING.fetch_add(1, SeqCst);
    py.detach(|| {
        let _running = Running;
        work()
    })
}

/// Runs detached work that may use rayon. With one thread it never does, so it needs no pool.
pub fn pooled<T: Send>(
    max_threads: usize,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    if max_threads == 1 || FIRST_PROCESS.get() == Some(&std::process::id()) {
        return work();
    }
    child_pool()?.install(work)
}

fn child_pool() -> PyResult<&'static ThreadPool> {
    let process = std::process::id();
    let mut pool = CHILD_POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, own)) = pool.filter(|it| it.0 == process) {
        return Ok(own);
    }
    // Dropping a parent's pool would signal threads that are gone, so none is ever dropped.
    let fresh = ThreadPoolBuilder::new().build().map_err(invalid)?;
    Ok(pool.insert((process, Box::leak(Box::new(fresh)))).1)
}

pub type Work<'a> = dyn FnMut(Range<usize>) -> PyResult<()> + Send + 'a;

/// Deals out the rows of a call in blocks, and stops now and then so that signals are seen.
pub struct Pace {
    rows: Range<usize>,
    block: usize,
    /// The least and the most rows of a block. It is always a multiple of the least.
    limits: [usize; 2],
}

impl Pace {
    /// For rows that are each answered alone.
    pub fn new(rows: usize) -> Self {
        Self::in_blocks(rows, [1, 256])
    }

    pub fn in_blocks(rows: usize, limits: [usize; 2]) -> Self {
        Self {
            rows: 0..rows,
            block: limits[0],
            limits,
        }
    }

    /// Works for one slice of time, and says whether rows are left. With no rows, it gives one empty block.
    pub fn advance(&mut self, work: &mut Work<'_>) -> PyResult<bool> {
        let (start, mut before) = (Instant::now(), Duration::ZERO);
        while before < SLICE {
            let end = self.rows.end.min(self.rows.start + self.block);
            work(self.rows.start..end)?;
            self.rows.start = end;
            if self.rows.is_empty() {
                return Ok(false);
            }
            let now = start.elapsed();
            if now - before > 4 * BLOCK {
                self.block = self.limits[0].max(self.block / 2);
            } else if now - before < BLOCK && self.block < self.limits[1] {
                self.block *= 2;
            }
            before = now;
        }
        Ok(true)
    }

    /// Runs all of some work that needs no world.
    pub fn finish(mut self, py: Python<'_>, work: &mut Work<'_>) -> PyResult<()> {
        while detached(py, || self.advance(work))? {
            py.check_signals()?;
        }
        Ok(())
    }
}

/// The answer to each row of a question that needs no world.
pub fn each<T: Send>(
    py: Python<'_>,
    rows: usize,
    mut answer: impl FnMut(usize) -> PyResult<T> + Send,
) -> PyResult<Vec<T>> {
    let mut answers = Vec::with_capacity(rows);
    Pace::new(rows).finish(py, &mut |mut block| {
        block.try_for_each(|row| answer(row).map(|it| answers.push(it)))
    })?;
    Ok(answers)
}
