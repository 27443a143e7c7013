//! The class `Shape`, and arguments that hold shapes.

mod arguments;
mod build;
mod bulk;
mod geo;
mod outline;
mod ragged;
mod tiles;
mod view;

pub use arguments::{Probes, shape, shapes, shapes_or_radii};
pub use bulk::{Scales, objects};
pub use tiles::Tiles;

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;

use crate::errors::invalid;
use crate::pickle::{Reduced, reduce, restore};

/// A shape about its own origin. It never changes, and many bodies can share it.
///
/// Wherever a shape is wanted, a Shapely geometry or a GeoJSON mapping will do too. The constructors
/// with plural names make an array of shapes, and one error names the rows that they refuse.
#[pyclass(frozen, eq, hash, module = "hitgrid")]
#[derive(PartialEq)]
pub struct Shape(pub hitgrid::Shape);

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let bounds = self.0.bounds(hitgrid::Pose::IDENTITY).ok().flatten();
        let corners = bounds.into_iter().flat_map(|it| [it.min(), it.max()]);
        for number in corners.flat_map(|it| [it.x, it.y]).chain([self.0.radius()]) {
            // The two zeros are equal, and this makes them one.
            (number + 0.0).to_bits().hash(state);
        }
    }
}

fn built(shape: Result<hitgrid::Shape, hitgrid::Error>) -> PyResult<Shape> {
    shape.map(Shape).map_err(invalid)
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn _from_bytes(data: &[u8]) -> PyResult<Self> {
        restore(data).map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, &self.0)
    }
}
