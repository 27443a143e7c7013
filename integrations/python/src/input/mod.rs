//! Arguments as checked Rust values.

mod arrays;
mod poses;
mod rays;
mod rows;

pub use arrays::{
    as_array, bits, coordinates, count, flags, id, ids, integers, limits, numbers, point,
    raw_numbers, raw_points, size, sizes, vectors,
};
pub use poses::{Poses, pose};
pub use rays::Rays;
pub use rows::{Argument, Batch, Rows, tuple};

use pyo3::prelude::*;

pub type Arg<'a, 'py> = &'a Bound<'py, PyAny>;
pub type Maybe<'a, 'py> = Option<Arg<'a, 'py>>;
pub type Point = [f64; 2];
