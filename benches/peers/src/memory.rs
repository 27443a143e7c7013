//! The heap memory that a hitgrid world holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use crate::scenes::Scene;
use crate::scenes::stage::Stage;

/// The frames after which a world's buffers have their steady size.
const FRAMES: usize = 4;

/// Off while anything is timed, or the shared count would slow the engines that allocate most.
static COUNTING: AtomicBool = AtomicBool::new(false);
static BYTES: AtomicIsize = AtomicIsize::new(0);

struct Counter;

#[global_allocator]
static ALLOCATOR: Counter = Counter;

fn count(bytes: isize) {
    if COUNTING.load(Relaxed) {
        BYTES.fetch_add(bytes, Relaxed);
    }
}

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// Shapes, contacts and spare capacity included.
pub fn bytes_per_body(scene: &Scene) -> f64 {
    BYTES.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let world = Stage::after(scene, FRAMES).world;
    COUNTING.store(false, Relaxed);
    BYTES.load(Relaxed) as f64 / world.len() as f64
}
