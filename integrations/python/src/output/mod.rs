//! Results as the dataclasses of `hitgrid._results`. Every array owns its memory.

mod hits;
mod listed;

pub use hits::Hits;
pub use listed::Listed;

use hitgrid::geometry::Location;
use hitgrid::{BodyId, Bounds, Manifold, Part};
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::{Batch, Point};

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

pub const NOWHERE: Point = [f64::NAN; 2];

/// A value that fills some trailing dimensions of an array.
pub trait Cell: Sized {
    type Number: Element;

    fn flatten(values: Vec<Self>, dims: &mut Vec<usize>) -> Vec<Self::Number>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Cell for $number {
            type Number = Self;

            fn flatten(values: Vec<Self>, _: &mut Vec<usize>) -> Vec<Self> {
                values
            }
        }
    )*};
}

numbers!(bool, i8, u8, i64, u64, f64, Py<PyAny>);

impl<T: Cell, const N: usize> Cell for [T; N] {
    type Number = T::Number;

    fn flatten(values: Vec<Self>, dims: &mut Vec<usize>) -> Vec<T::Number> {
        dims.push(N);
        T::flatten(values.into_flattened(), dims)
    }
}

/// An array with these leading dimensions.
pub fn array<'py, T: Cell>(py: Python<'py>, dims: &[usize], values: Vec<T>) -> Object<'py> {
    let mut dims = dims.to_vec();
    let flat = T::flatten(values, &mut dims).into_pyarray(py);
    Ok(match dims.len() {
        1 => flat.into_any(),
        _ => flat.reshape(dims)?.into_any(),
    })
}

/// An array with one leading dimension.
pub fn column<T: Cell>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Object<'_> {
    let values = Vec::from_iter(values);
    array(py, &[values.len()], values)
}

pub fn vector(py: Python<'_>, vector: impl Into<Point>) -> Object<'_> {
    column(py, vector.into())
}

/// The fields of a result.
pub struct Record<'py> {
    pub fields: Bound<'py, PyDict>,
    batch: Option<Batch>,
}

impl<'py> Record<'py> {
    /// For a list of things that were found.
    pub fn new(py: Python<'py>) -> Self {
        Self {
            fields: PyDict::new(py),
            batch: None,
        }
    }

    /// For a value in each row of a call.
    pub fn of(py: Python<'py>, batch: &Batch) -> Self {
        Self {
            fields: PyDict::new(py),
            batch: Some(batch.clone()),
        }
    }

    pub fn field(self, name: &str, value: impl IntoPyObject<'py>) -> PyResult<Self> {
        self.fields.set_item(name, value)?;
        Ok(self)
    }

    fn array<T: Cell>(&self, values: impl IntoIterator<Item = T>) -> Object<'py> {
        match &self.batch {
            Some(batch) => array(self.fields.py(), batch.dims(), Vec::from_iter(values)),
            None => column(self.fields.py(), values),
        }
    }

    pub fn column<T: Cell>(
        self,
        name: &str,
        values: impl IntoIterator<Item = T>,
    ) -> PyResult<Self> {
        let array = self.array(values)?;
        self.field(name, array)
    }

    /// A column of points or vectors.
    pub fn points(
        self,
        name: &str,
        values: impl Iterator<Item = impl Into<Point>>,
    ) -> PyResult<Self> {
        self.column(name, values.map(Into::into))
    }

    /// A column of words, each given by its position in `labels`.
    pub fn labels(
        self,
        name: &str,
        labels: &[&str],
        values: impl Iterator<Item = u8>,
    ) -> PyResult<Self> {
        let labels = (self.fields.py().import("numpy")?).call_method1("array", (labels,))?;
        let array = labels.get_item(self.array(values)?)?;
        self.field(name, array)
    }

    /// A column of ids, and one of their indices.
    pub fn bodies(
        self,
        [ids, indices]: [&str; 2],
        bodies: impl Iterator<Item = impl Into<Option<BodyId>>> + Clone,
    ) -> PyResult<Self> {
        let bodies = bodies.map(Into::into);
        self.column(ids, bodies.clone().map(|it| it.map_or(-1, id)))?
            .column(indices, bodies.map(|it| it.map_or(-1, index)))
    }

    /// The columns of some contacts, but for their normals.
    pub fn manifolds<I: Iterator<Item = Manifold>>(self, all: impl Fn() -> I) -> PyResult<Self> {
        let ends = || all().map(|it| [it.points()[0], it.points()[it.points().len() - 1]]);
        self.column("separation", all().map(|it| it.separation()))?
            .column("point_count", all().map(|it| it.points().len() as i64))?
            .column(
                "points",
                ends().map(|ends| ends.map(|it| Point::from(it.position()))),
            )?
            .column(
                "point_separations",
                ends().map(|ends| ends.map(|it| it.separation())),
            )?
            .column(
                "features",
                ends().map(|ends| ends.map(|it| i64::from(it.feature().to_bits()))),
            )?
            .column("part_a", all().map(|it| part(it.part_a())))?
            .column("part_b", all().map(|it| part(it.part_b())))?
            .column("one_sided", all().map(|it| it.is_one_sided()))
    }

    pub fn into_class(self, class: &str) -> Object<'py> {
        (self.fields.py().import("hitgrid._results")?)
            .getattr(class)?
            .call((), Some(&self.fields))
    }
}

/// Ids fit 57 bits. NumPy would make floats of unsigned ones that meet a Python integer.
pub fn id(id: BodyId) -> i64 {
    id.to_bits().cast_signed()
}

pub fn index(id: BodyId) -> i64 {
    id.index() as i64
}

pub fn part(part: Part) -> [i64; 2] {
    match part {
        Part::Edge { ring, index } => [ring, index].map(i64::from),
        Part::Tile(cell) => cell.map(i64::from),
        Part::Child(child) => [child.into(), 0],
        _ => [0, 0],
    }
}

/// The sign of the signed distance, as `hitgrid.Location` names it.
pub fn location(location: Location) -> i8 {
    match location {
        Location::Inside => -1,
        Location::On => 0,
        _ => 1,
    }
}

/// A box as Shapely gives one.
pub type Corners = (f64, f64, f64, f64);

pub fn corners(bounds: Bounds) -> Corners {
    (
        bounds.min().x,
        bounds.min().y,
        bounds.max().x,
        bounds.max().y,
    )
}
