//! Questions about two posed shapes, outside any world. They use the same tests as a step.
//!
//! ```
//! use hitgrid::{Pose, Shape, query};
//!
//! let (floor, ball) = (Shape::rectangle(20.0, 1.0)?, Shape::circle(0.5)?);
//! assert_eq!(query::distance(&floor, Pose::IDENTITY, &ball, Pose::at([0.0, 3.0]))?, 2.0);
//! assert!(query::intersects(&floor, Pose::IDENTITY, &ball, Pose::at([0.0, 1.0]))?);
//! # Ok::<(), hitgrid::Error>(())
//! ```

mod advance;
mod cast;
mod closest;
mod crossings;
mod difference;
mod impact;
mod motion;
mod pair;
mod parts;
mod piece;
mod pieces;
mod ray;
mod ring;
mod trace;

pub use crate::narrow::Hit;
pub use cast::cast_shape;
pub use closest::{ClosestPoints, closest_points};
pub use crossings::{CircularArc, Crossing, crossings};
pub use impact::time_of_impact;
pub use motion::Motion;
pub use pair::{contacts, distance, intersects};
pub(crate) use parts::parts_of;
pub use parts::{PartPath, parts_touching};
pub use ray::Ray;
pub use trace::cast_ray;
pub(crate) use {cast::sweep, impact::impact, motion::Moving, trace::trace};
