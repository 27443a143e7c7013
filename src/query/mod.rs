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

mod closest;
mod contour;
mod crossings;
mod measure;
mod pair;
mod parts;
mod region;

pub use crate::sweep::{Hit, Motion, Ray, cast_ray, cast_shape, time_of_impact};
pub(crate) use crate::sweep::{Moving, impact, sweep, trace};
pub use closest::{ClosestPoints, closest_points};
pub use contour::CircularArc;
pub(crate) use contour::{OutlinePoint, nearest_on_outline};
pub use crossings::{Crossing, crossings, crossings_with_parts};
pub(crate) use pair::touches;
pub use pair::{contacts, distance, intersects};
pub(crate) use parts::parts_of;
pub use parts::{PartPath, parts_touching};
pub use region::{contains, locate, overlaps, signed_distance};
pub(crate) use region::{location, signed_nearest};
