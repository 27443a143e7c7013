//! Plane geometry on plain coordinates, with no world and no shape.
//!
//! The figures are [`Line`], [`Segment`], [`Circle`], [`Polygon`], and [`Bounds`](crate::Bounds)
//! for an upright rectangle. Whether things are parallel, tangent, on or inside is decided exactly
//! for the `f64` values given, with no tolerance. Points are worked out with extra precision
//! and rounded once, so nearly parallel or tiny input gives no NaN or infinity.
//!
//! ```
//! use hitgrid::Vec2;
//! use hitgrid::geometry::{Circle, CircleIntersection, Line};
//!
//! let line = Line::new([3.0, 0.0], [3.0, 1.0])?;
//! assert_eq!(
//!     line.intersect_circle(Circle::new([0.0, 0.0], 5.0)?),
//!     CircleIntersection::Two(Vec2::new(3.0, -4.0), Vec2::new(3.0, 4.0)),
//! );
//! # Ok::<(), hitgrid::Error>(())
//! ```

mod angle;
mod answers;
mod circle;
mod dyadic;
pub(crate) mod exact;
pub(crate) mod hull;
mod line;
mod number;
pub(crate) mod polygon;
mod quick;
mod rectangle;
mod segment;

pub use angle::{projections, to_degrees, to_radians};
pub use answers::{CircleIntersection, LineIntersection, Location, SegmentIntersection, Winding};
pub use circle::Circle;
pub use line::Line;
pub use polygon::Polygon;
pub use segment::Segment;
