//! A 2D collision world for code that moves its own bodies.
#![forbid(unsafe_code)]

mod error;
pub mod geometry;
mod math;

pub use error::Error;
pub use math::{Bounds, MAX_COORDINATE, Pose, Rot, Vec2};
