//! The module `hitgrid.geometry`: arrays of plain figures.

mod areas;
mod intersections;
mod lines;

pub use areas::{Bounds, Circle, Polygon};
pub use lines::{Line, Segment};

use hitgrid::{Error, Rot};
use pyo3::prelude::*;

use crate::errors::{Faults, Named, Place};
use crate::input::{Arg, Batch, Point, Rows, coordinates, numbers};
use crate::output::{Cell, Object, array};
use crate::threads::each;

/// A figure for each row of two arguments. One error names the rows that fail, as those of `name`.
fn figures<A, B, F>(
    name: &'static str,
    (mut a, mut b): (Rows<A>, Rows<B>),
    make: impl Fn(&A, &B) -> Result<F, Error>,
) -> PyResult<Rows<F>> {
    let (batch, mut faults) = (Batch::of([&mut a, &mut b])?, Faults::default());
    let place = |row| Place(name, (!batch.own_dims().is_empty()).then_some(row));
    let all =
        (0..batch.len()).filter_map(|row| faults.sift(|| place(row), make(a.get(row), b.get(row))));
    let all = all.collect();
    faults.finish()?;
    Ok(Rows::new(name, all, batch.own_dims()))
}

/// Asks about each figure with the value in its row.
fn ask<F: Sync, A: Sync, T: Send>(
    py: Python<'_>,
    figures: &Rows<F>,
    others: &Rows<A>,
    question: impl Fn(&F, &A) -> Result<T, Error> + Sync,
) -> PyResult<(Batch, Vec<T>)> {
    let (mut figures, mut others) = (figures.borrowed(), others.borrowed());
    let batch = Batch::of([&mut figures, &mut others])?;
    let found = each(py, batch.len(), |row| {
        question(figures.get(row), others.get(row))
            .map_err(|error| others.place(row).refusal(error))
    })?;
    Ok((batch, found))
}

fn at_points<'py, F: Sync, T: Cell + Send>(
    figures: &Rows<F>,
    points: Arg<'_, 'py>,
    question: impl Fn(&F, Point) -> Result<T, Error> + Sync,
) -> Object<'py> {
    let (py, points) = (points.py(), coordinates("points", points)?);
    let (batch, found) = ask(py, figures, &points, |figure, &point| {
        question(figure, point)
    })?;
    array(py, batch.dims(), found)
}

/// Something of each figure, with just the dimensions that the figures have.
fn read<'py, F, T: Cell>(
    py: Python<'py>,
    figures: &Rows<F>,
    value: impl Fn(&F) -> T,
) -> Object<'py> {
    array(
        py,
        figures.dims(),
        figures.values().iter().map(value).collect(),
    )
}

/// The methods that every class of figures has.
macro_rules! figure {
    ($class:ident) => {
        #[pymethods]
        impl $class {
            /// The point of each figure that is closest to a point. A point inside is its own.
            fn closest_point<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
                at_points(&self.0, points, |it, point| {
                    it.closest_point(point).map(Point::from)
                })
            }

            /// The distance from each figure to a point: 0 from inside.
            fn distance<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
                at_points(&self.0, points, |it, point| it.distance(point))
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
                self.recipe(py)
            }

            fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
                let (make, arguments) = self.recipe(py)?;
                let each = arguments.iter().map(|it| it.to_string());
                Ok(format!(
                    "{}({})",
                    make.getattr("__qualname__")?,
                    Vec::from_iter(each).join(", ")
                ))
            }
        }
    };
}

use figure;

/// A constructor, and the arguments from which it makes the figures again.
type Recipe<'py> = (Bound<'py, PyAny>, Bound<'py, pyo3::types::PyTuple>);

fn recipe<'py>(
    make: Bound<'py, PyAny>,
    arguments: impl IntoIterator<Item = Object<'py>>,
) -> PyResult<Recipe<'py>> {
    let arguments = arguments.into_iter().collect::<PyResult<Vec<_>>>()?;
    let arguments = pyo3::types::PyTuple::new(make.py(), arguments)?;
    Ok((make, arguments))
}

/// The x and y parts of each length, which lies at an angle in radians to the x axis.
#[pyfunction]
pub fn projections<'py>(lengths: Arg<'_, 'py>, angles: Arg<'_, '_>) -> Object<'py> {
    let (py, mut lengths, mut angles) = (
        lengths.py(),
        numbers("lengths", lengths)?,
        numbers("angles", angles)?,
    );
    let batch = Batch::of([&mut lengths, &mut angles])?;
    let parts = each(py, batch.len(), |row| {
        let parts =
            hitgrid::geometry::projections(*lengths.get(row), Rot::from_radians(*angles.get(row)));
        parts.map(Point::from).at("lengths", row)
    })?;
    array(py, batch.dims(), parts)
}
