//! Offers work to the caller's rayon pool without depending on it.
//!
//! A rayon scope waits for every job that it spawned, even one that no busy worker has started,
//! and runs other people's jobs while it waits. Here the offer is withdrawn instead.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

/// A helper's last job is usually over sooner than a sleeping thread could be woken.
const SPINS: usize = 4096;

/// Runs `own` on this thread, and `help` on up to `helpers` workers that come free meanwhile.
/// Returns once `own` and every `help` that began are done.
pub(super) fn with_helpers(helpers: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let panic = Mutex::new(None);
    // Rayon aborts the process if a spawned job panics, so the caller takes the panic over.
    let help = |()| {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(help)) {
            *panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
        }
    };
    scope_lock::lock_scope(|scope| {
        let offer = Offer(Arc::new(RwLock::new(Some(scope.fn_(&help)))));
        for _ in 0..helpers {
            let offer = Arc::clone(&offer.0);
            rayon::spawn(move || {
                if let Ok(Some(help)) = offer.try_read().as_deref() {
                    help(());
                }
            });
        }
        own();
    });
    if let Ok(Some(payload)) = panic.into_inner() {
        resume_unwind(payload);
    }
}

/// Work that helpers may take up, until this is dropped. Each holds a read lock while it works.
struct Offer<F>(Arc<RwLock<Option<F>>>);

impl<F> Drop for Offer<F> {
    fn drop(&mut self) {
        for _ in 0..SPINS {
            if !matches!(self.0.try_write(), Err(TryLockError::WouldBlock)) {
                break;
            }
            std::hint::spin_loop();
        }
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
