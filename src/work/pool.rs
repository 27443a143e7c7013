//! Offers work to the caller's rayon pool without depending on it.
//!
//! A rayon scope waits for every job that it spawned, even one that no busy worker has started,
//! and runs other people's jobs while it waits. Here the offer is withdrawn instead. A job that is
//! still queued then serves the thread's next offer, so a busy pool gathers no more of them.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

/// A helper's last job is usually over sooner than a sleeping thread could be woken.
const SPINS: usize = 4096;

type Help = Box<dyn Fn(()) + Send + Sync>;

/// Where a thread's helpers look for work. Each holds a read lock while it works.
#[derive(Default)]
struct Mailbox {
    work: RwLock<Option<Help>>,
    /// The helpers that have been spawned and have not yet looked.
    queued: AtomicUsize,
}

thread_local! {
    /// Those that are not in use. A thread has several only if a user's callback shares work too.
    static MAILBOXES: RefCell<Vec<Arc<Mailbox>>> = const { RefCell::new(Vec::new()) };
}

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
        let offer = Offer(MAILBOXES.with_borrow_mut(Vec::pop).unwrap_or_default());
        *offer.0.work.write().unwrap_or_else(PoisonError::into_inner) =
            Some(Box::new(scope.fn_(&help)));
        for _ in offer.0.queued.load(SeqCst)..helpers {
            let mailbox = Arc::clone(&offer.0);
            mailbox.queued.fetch_add(1, SeqCst);
            rayon::spawn(move || {
                mailbox.queued.fetch_sub(1, SeqCst);
                if let Ok(Some(help)) = mailbox.work.try_read().as_deref() {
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

/// Helpers may take up the work in a mailbox until this is dropped.
struct Offer(Arc<Mailbox>);

impl Drop for Offer {
    fn drop(&mut self) {
        let work = &self.0.work;
        for _ in 0..SPINS {
            if !matches!(work.try_write(), Err(TryLockError::WouldBlock)) {
                break;
            }
            std::hint::spin_loop();
        }
        *work.write().unwrap_or_else(PoisonError::into_inner) = None;
        MAILBOXES.with_borrow_mut(|it| it.push(Arc::clone(&self.0)));
    }
}
