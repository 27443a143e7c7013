//! How a step shares out work and keeps its memory: threads, bins and reused buffers.

mod bins;
mod buffer;
mod counting_sort;
mod phase;
#[cfg(feature = "parallel")]
mod pool;
mod quota;
mod threads;

pub(crate) use bins::{Binning, Bins};
pub(crate) use buffer::{Blank, Buffer, Headroom, Rewritable, compact, refit, shrink, split_off};
pub(crate) use counting_sort::counting_sort;
pub(crate) use phase::phase;
pub(crate) use quota::Quota;
pub(crate) use threads::{InOrder, PerThread, Threads, chunks, share};
