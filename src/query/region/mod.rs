//! A shape as a region, with an inside, an outline and an outside.

mod contains;
mod cover;
mod edges;
mod overlaps;
mod point;

pub use contains::contains;
pub use overlaps::overlaps;
pub use point::{locate, signed_distance};
pub(crate) use point::{location, signed_nearest};
