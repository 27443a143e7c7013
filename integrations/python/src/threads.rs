//! A fork copies rayon's pool but not its threads, so a child process gets a pool of its own.

use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::invalid;

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
/// It is locked only with the GIL held, and so never during a fork.
static CHILD_POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

pub fn note_process() {
    FIRST_PROCESS.get_or_init(std::process::id);
}

/// Runs work that may use rayon, with the GIL released.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    Ok(match child_pool()? {
        Some(pool) => py.detach(|| pool.install(work)),
        None => py.detach(work),
    })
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
