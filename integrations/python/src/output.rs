//! Results as the dataclasses of `hitgrid._results`. Every array owns its memory.

use hitgrid::{BodyId, Part};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// The fields of a result.
pub struct Record<'py>(pub Bound<'py, PyDict>);

impl<'py> Record<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self(PyDict::new(py))
    }

    pub fn field(self, name: &str, value: impl IntoPyObject<'py>) -> PyResult<Self> {
        self.0.set_item(name, value)?;
        Ok(self)
    }

    pub fn column<T: Element>(
        self,
        name: &str,
        values: impl IntoIterator<Item = T>,
    ) -> PyResult<Self> {
        let array = column(self.0.py(), values);
        self.field(name, array)
    }

    pub fn pairs<T: Element>(
        self,
        name: &str,
        values: impl IntoIterator<Item = [T; 2]>,
    ) -> PyResult<Self> {
        let array = pairs(self.0.py(), values)?;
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

    pub fn into_class(self, class: &str) -> Object<'py> {
        self.0
            .py()
            .import("hitgrid._results")?
            .getattr(class)?
            .call((), Some(&self.0))
    }
}

pub fn column<T: Element>(
    py: Python<'_>,
    values: impl IntoIterator<Item = T>,
) -> Bound<'_, PyArray1<T>> {
    Vec::from_iter(values).into_pyarray(py)
}

pub fn pairs<T: Element>(
    py: Python<'_>,
    values: impl IntoIterator<Item = [T; 2]>,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let values = Vec::from_iter(values);
    let rows = values.len();
    values.into_flattened().into_pyarray(py).reshape([rows, 2])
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
