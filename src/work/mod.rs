//! How a step shares out work and keeps its memory: threads, bins and reused buffers.

mod bins;
mod buffer;
mod phase;
mod threads;

pub(crate) use bins::{Binning, Bins};
pub(crate) use buffer::{Buffer, refit};
pub(crate) use phase::phase;
pub(crate) use threads::{Crew, chunks, share, threads_for};
