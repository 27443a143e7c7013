//! A 2D collision world for code that moves its own bodies.
#![forbid(unsafe_code)]

mod error;
pub mod geometry;
mod math;
mod narrow;
pub mod query;
mod shape;

pub use error::Error;
pub use math::{Bounds, MAX_COORDINATE, Pose, Rot, Vec2};
pub use narrow::{ContactPoint, FeatureId, Manifold};
pub use shape::{Part, Shape, ShapeView, TileCells};
