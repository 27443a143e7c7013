//! Where a ray, or a shape that moves or turns, first meets another shape.

mod advance;
mod cast;
mod concave;
mod course;
mod crossing;
mod difference;
mod hit;
mod impact;
mod motion;
mod piece;
mod pieces;
mod plane;
mod ray;
mod ring;
mod scan;
mod strike;
mod swept_box;
mod trace;

pub use cast::cast_shape;
pub(crate) use course::{Course, Entry};
pub(crate) use difference::merge;
pub use hit::Hit;
pub use impact::time_of_impact;
pub use motion::Motion;
pub(crate) use piece::{height_above, segment_corners, with_corners};
pub use ray::Ray;
pub(crate) use ring::{Gap, Ring};
pub(crate) use scan::{Added, Scan, Subject, Verdict};
pub(crate) use swept_box::SweptBox;
pub use trace::cast_ray;
pub(crate) use {cast::sweep, impact::impact, motion::Moving, trace::trace};
