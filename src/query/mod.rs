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

mod pair;

pub use pair::{contacts, distance, intersects};
