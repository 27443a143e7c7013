//! Releasing the GIL, in a way that survives a fork.
//!
//! A fork copies no thread but its own. So it waits for the calls that other threads are in, or a world
//! would stay locked for good. And a child process gets a rayon pool of its own.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::invalid;

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
/// It is locked only with the GIL held, and so never during a fork.
static CHILD_POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
static IS_FORKING: AtomicBool = AtomicBool::new(false);
static RUNNING: AtomicUsize = AtomicUsize::new(0);

const POLL: Duration = Duration::from_micros(200);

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

/// Runs work that may lock a world or use rayon, with the GIL released.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    while IS_FORKING.load(SeqCst) {
        py.detach(|| std::thread::sleep(POLL));
    }
    let pool = child_pool()?;
    RUNNING.fetch_add(1, SeqCst);
    Ok(py.detach(|| {
        let _running = Running;
        match pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }))
}

fn child_pool() -> PyResult<Option<&'static ThreadPool>> {
    let process = std::process::id();
    if FIRST_PROCESS.get() == Some(&process) {
        return Ok(None);
    }
    let mut pool = CHILD_POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.is_none_or(|it| it.0 != process) {
        // Dropping a parent's pool would signal threads that are gone, so none is ever dropped.
        let fresh = ThreadPoolBuilder::new().build().map_err(invalid)?;
        *pool = Some((process, Box::leak(Box::new(fresh))));
    }
    Ok(pool.map(|it| it.1))
}
