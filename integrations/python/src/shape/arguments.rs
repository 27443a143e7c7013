//! Arguments that hold shapes.

use hitgrid::{Pose, Shape};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use super::geo;
use super::ragged::Ragged;
use crate::errors::{Faults, Place};
use crate::input::{Arg, Argument, Batch, Maybe, Poses, Rows, as_array, raw_numbers};
use crate::threads::each;

/// Lists of shapes may nest this deep. A list could hold itself.
const MOST_DEPTH: usize = 32;

fn own(value: Arg<'_, '_>) -> Option<Shape> {
    (value.cast::<super::Shape>().ok()).map(|it| it.get().0.clone())
}

fn no_shape(value: Arg<'_, '_>, place: Place) -> PyResult<PyErr> {
    let mut cause = format!(
        "expected a Shape or a geometry, got {}",
        value.get_type().name()?
    );
    if value.extract::<f64>().is_ok() {
        cause +=
            ": for a point use Shape.point() at a position, and for a disc Shape.circle(radius)";
    }
    Ok(PyTypeError::new_err(place.message(cause)))
}

pub fn shape(value: Arg<'_, '_>, place: Place) -> PyResult<Shape> {
    match own(value) {
        Some(shape) => Ok(shape),
        None if geo::is_geometry(value)? => {
            geo::shape(value).map_err(|it| place.blame(value.py(), it))
        }
        None => Err(no_shape(value, place)?),
    }
}

/// The items of an array or of nested lists.
fn items<'py>(
    name: &'static str,
    value: Arg<'_, 'py>,
    depth: usize,
) -> PyResult<Rows<Bound<'py, PyAny>>> {
    if value.hasattr("__array__")? {
        let array = as_array(name, value)?;
        let flat = array.call_method0("ravel")?.call_method0("tolist")?;
        return Ok(Rows::new(
            name,
            Vec::from_iter(flat.cast::<PyList>()?),
            array.shape(),
        ));
    }
    let is_list = |it: Arg<'_, '_>| it.is_instance_of::<PyList>() || it.is_instance_of::<PyTuple>();
    let is_one = value.is_instance_of::<super::Shape>() || value.is_instance_of::<PyString>();
    let is_column = is_list(value) || !(is_one || geo::is_geometry(value)? || value.len().is_err());
    if !is_column {
        return Ok(Rows::single(name, value.clone()));
    }
    if depth == MOST_DEPTH {
        return Err(Place(name, None).invalid("it is nested too deeply"));
    }
    let outer = value.try_iter()?.collect::<PyResult<Vec<_>>>()?;
    let mut dims = vec![outer.len()];
    if !(outer.first()).is_some_and(|it| is_list(it) || it.is_instance_of::<PyUntypedArray>()) {
        return Ok(Rows::new(name, outer, &dims));
    }
    let mut all = Vec::new();
    for (row, inner) in outer.iter().enumerate() {
        let inner = items(name, inner, depth + 1)?;
        if row == 0 {
            dims.extend(inner.dims());
        }
        if dims[1..] != *inner.dims() {
            return Err(Place(name, Some(row)).invalid("the lists do not make an array"));
        }
        all.extend(inner.into_vec());
    }
    Ok(Rows::new(name, all, &dims))
}

fn convert(
    name: &'static str,
    py: Python<'_>,
    items: &Rows<Bound<'_, PyAny>>,
) -> PyResult<Rows<Shape>> {
    if items.dims().is_empty() {
        return Ok(Rows::single(name, shape(items.get(0), items.place(0))?));
    }
    if let Some(all) = items.values().iter().map(own).collect() {
        return Ok(Rows::new(name, all, items.dims()));
    }
    let mut made = Vec::from_iter(items.values().iter().map(|it| own(it).map(Ok)));
    let groups = (py.import("hitgrid._shapely")?).call_method1("ragged", (items.values(),))?;
    for group in groups.try_iter()? {
        let (rows, kind, points, offsets): (Bound<'_, PyAny>, _, _, _) = group?.extract()?;
        let (rows, ragged) = (
            crate::input::bits(name, &rows)?,
            Ragged::read(&kind, &points, &offsets)?,
        );
        each(py, ragged.len(), |row| {
            made[*rows.get(row) as usize] = Some(ragged.shape(row).map_err(String::into_boxed_str));
            Ok(())
        })?;
    }
    let (mut all, mut faults) = (Vec::with_capacity(made.len()), Faults::default());
    for (row, (made, item)) in made.into_iter().zip(items.values()).enumerate() {
        let result = match made {
            Some(result) => result,
            None if item.is_none() => Err("the geometry is missing".into()),
            None if !geo::is_geometry(item)? => return Err(no_shape(item, items.place(row))?),
            None => match geo::shape(item) {
                Err(error) if !error.is_instance_of::<PyException>(py) => return Err(error),
                result => result.map_err(|error| error.value(py).to_string().into()),
            },
        };
        all.extend(faults.sift(|| items.place(row), result));
    }
    faults.finish()?;
    Ok(Rows::new(name, all, items.dims()))
}

/// One shape, or an array of them.
pub fn shapes(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<Shape>> {
    convert(name, value.py(), &items(name, value, 0)?)
}

/// As [`shapes`], or the radii of circles.
pub fn shapes_or_radii(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<Shape>> {
    if !(value.cast::<PyUntypedArray>()).is_ok_and(|it| it.dtype().kind() != b'O') {
        let items = items(name, value, 0)?;
        if !(items.values().first())
            .is_some_and(|it| own(it).is_none() && it.extract::<f64>().is_ok())
        {
            return convert(name, value.py(), &items);
        }
    }
    raw_numbers(name, value)?.try_map(|&radius| Shape::circle(radius))
}

/// Shapes at poses.
pub struct Probes {
    pub shapes: Rows<Shape>,
    pub poses: Poses,
}

impl Probes {
    /// Numbers are radii only beside positions. Alone, they are more likely meant as a point.
    pub fn named(
        name: &'static str,
        shape: Arg<'_, '_>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        Ok(Self {
            shapes: match positions {
                Some(_) => shapes_or_radii(name, shape)?,
                None => shapes(name, shape)?,
            },
            poses: Poses::read(positions, angles)?,
        })
    }

    /// From the arguments `shape`, `positions` and `angles`.
    pub fn read(
        shape: Arg<'_, '_>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        Self::named("shape", shape, positions, angles)
    }

    #[inline]
    pub fn shape(&self, row: usize) -> &Shape {
        self.shapes.get(row)
    }

    #[inline]
    pub fn pose(&self, row: usize) -> Pose {
        self.poses.get(row)
    }
}

impl Argument for Probes {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.poses.widen(batch)?;
        self.shapes.widen(batch)
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.poses.spread(batch)?;
        self.shapes.spread(batch)
    }
}
