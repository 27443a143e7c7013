//! The constructors of arrays of shapes.

use std::fmt::Display;

use hitgrid::Error;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::ragged::Ragged;
use super::{Shape, shapes};
use crate::errors::{Faults, Place};
use crate::input::{
    Arg, Argument, Batch, Maybe, Point, Rows, count, numbers, raw_numbers, raw_points, tuple,
};
use crate::output::{Object, array};
use crate::threads::each;

/// Shapes as a NumPy array of objects.
pub fn objects<'py>(py: Python<'py>, batch: &Batch, shapes: Vec<hitgrid::Shape>) -> Object<'py> {
    let objects = shapes
        .into_iter()
        .map(|it| Ok(Py::new(py, Shape(it))?.into_any()));
    array(py, batch.dims(), objects.collect::<PyResult<_>>()?)
}

/// Makes a shape for each row. One error names the rows that fail, as those of `name`.
fn build<'py, E: Display>(
    py: Python<'py>,
    (name, batch): (&'static str, &Batch),
    make: impl Fn(usize) -> Result<hitgrid::Shape, E> + Sync,
) -> Object<'py> {
    let mut faults = Faults::default();
    let made = each(py, batch.len(), |row| {
        Ok(faults.sift(|| Place(name, Some(row)), make(row)))
    })?;
    faults.finish()?;
    objects(py, batch, made.into_iter().flatten().collect())
}

/// Makes a shape of each list of points, in an array of shape (..., k, 2).
fn of_paths<'py>(
    points: Arg<'_, 'py>,
    make: impl Fn(&[Point]) -> Result<hitgrid::Shape, Error> + Sync,
) -> Object<'py> {
    let (py, points) = (points.py(), raw_points("points", points)?);
    let (dims, length) = match points.dims() {
        [0] => (&[0][..], 0),
        [dims @ .., length] if !dims.is_empty() => (dims, *length),
        dims => {
            let shape = tuple(&[dims, &[2]].concat());
            return Err(Place("points", None)
                .invalid(format!("expected an array of shape (n, k, 2), got {shape}")));
        }
    };
    build(py, ("points", &Batch::new(dims)), |row| {
        make(&points.values()[row * length..][..length])
    })
}

/// Factors for both axes, or for each.
pub struct Scales(Rows<f64>, Option<Rows<f64>>);

impl Scales {
    pub fn read(names: [&'static str; 2], x: Arg<'_, '_>, y: Maybe<'_, '_>) -> PyResult<Self> {
        Ok(Self(
            numbers(names[0], x)?,
            y.map(|it| numbers(names[1], it)).transpose()?,
        ))
    }

    #[inline]
    pub fn apply(&self, shape: &hitgrid::Shape, row: usize) -> Result<hitgrid::Shape, Error> {
        match &self.1 {
            None => shape.scaled(*self.0.get(row)),
            Some(y) => shape.scaled_xy(*self.0.get(row), *y.get(row)),
        }
    }

    pub fn place(&self, row: usize) -> Place {
        self.0.place(row)
    }
}

impl Argument for Scales {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.0.widen(batch)?;
        self.1.widen(batch)
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.0.spread(batch)?;
        self.1.spread(batch)
    }
}

#[pymethods]
impl Shape {
    /// A disc for each radius.
    #[staticmethod]
    fn circles<'py>(radii: Arg<'_, 'py>) -> Object<'py> {
        let (py, radii) = (radii.py(), raw_numbers("radii", radii)?);
        build(py, ("radii", &radii.batch()), |row| {
            hitgrid::Shape::circle(*radii.get(row))
        })
    }

    /// A box for each whole width and height.
    #[staticmethod]
    fn rectangles<'py>(widths: Arg<'_, 'py>, heights: Arg<'_, '_>) -> Object<'py> {
        let (mut x, mut y) = (
            raw_numbers("widths", widths)?,
            raw_numbers("heights", heights)?,
        );
        let batch = Batch::of([&mut x, &mut y])?;
        build(widths.py(), ("widths and heights", &batch), |row| {
            hitgrid::Shape::rectangle(*x.get(row), *y.get(row))
        })
    }

    /// A segment for each pair of ends.
    #[staticmethod]
    fn segments<'py>(a: Arg<'_, 'py>, b: Arg<'_, '_>) -> Object<'py> {
        let (py, mut a, mut b) = (a.py(), raw_points("a", a)?, raw_points("b", b)?);
        let batch = Batch::of([&mut a, &mut b])?;
        build(py, ("a and b", &batch), |row| {
            hitgrid::Shape::segment(*a.get(row), *b.get(row))
        })
    }

    /// A capsule for each pair of ends and radius.
    #[staticmethod]
    fn capsules<'py>(a: Arg<'_, 'py>, b: Arg<'_, '_>, radii: Arg<'_, '_>) -> Object<'py> {
        let (py, mut a, mut b) = (a.py(), raw_points("a", a)?, raw_points("b", b)?);
        let mut radii = raw_numbers("radii", radii)?;
        let batch = Batch::of([&mut a, &mut b, &mut radii])?;
        build(py, ("a, b and radii", &batch), |row| {
            hitgrid::Shape::capsule(*a.get(row), *b.get(row), *radii.get(row))
        })
    }

    /// A polygon of equal sides for each radius.
    #[staticmethod]
    fn regular_polygons<'py>(radii: Arg<'_, 'py>, sides: i64) -> Object<'py> {
        let (py, radii, sides) = (
            radii.py(),
            raw_numbers("radii", radii)?,
            count("sides", sides)?,
        );
        build(py, ("radii", &radii.batch()), |row| {
            hitgrid::Shape::regular_polygon(*radii.get(row), sides)
        })
    }

    /// A polygon whose vertices lie on an ellipse, for each pair of radii.
    #[staticmethod]
    fn ellipses<'py>(radii_x: Arg<'_, 'py>, radii_y: Arg<'_, '_>, sides: i64) -> Object<'py> {
        let (mut x, mut y) = (
            raw_numbers("radii_x", radii_x)?,
            raw_numbers("radii_y", radii_y)?,
        );
        let (batch, sides) = (Batch::of([&mut x, &mut y])?, count("sides", sides)?);
        build(radii_x.py(), ("radii_x and radii_y", &batch), |row| {
            hitgrid::Shape::ellipse(*x.get(row), *y.get(row), sides)
        })
    }

    /// A polygon for each row of an array of shape (n, k, 2).
    #[staticmethod]
    fn polygons<'py>(points: Arg<'_, 'py>) -> Object<'py> {
        of_paths(points, |it| hitgrid::Shape::polygon(it.iter().copied()))
    }

    /// A chain of segments for each row of an array of shape (n, k, 2).
    #[staticmethod]
    #[pyo3(signature = (points, closed = false))]
    fn polylines<'py>(points: Arg<'_, 'py>, closed: bool) -> Object<'py> {
        of_paths(points, |it| match closed {
            true => hitgrid::Shape::closed_polyline(it.iter().copied()),
            false => hitgrid::Shape::polyline(it.iter().copied()),
        })
    }

    /// The shapes of ragged coordinates: `Shape.from_ragged_array(*shapely.to_ragged_array(geometries))`.
    ///
    /// `geometry_type` is a `shapely.GeometryType`, or a GeoJSON name such as "Polygon". `offsets` has an
    /// array for each level, innermost first: for polygons, where each ring starts in `coords`, and then
    /// where each polygon starts among the rings. Each array ends with the total.
    #[staticmethod]
    #[pyo3(signature = (geometry_type, coords, offsets = None))]
    fn from_ragged_array<'py>(
        geometry_type: Arg<'_, 'py>,
        coords: Arg<'_, '_>,
        offsets: Maybe<'_, 'py>,
    ) -> Object<'py> {
        let (py, none) = (geometry_type.py(), PyTuple::empty(geometry_type.py()));
        let ragged = Ragged::read(geometry_type, coords, offsets.unwrap_or(&none))?;
        build(py, ("geometries", &Batch::flat(ragged.len())), |row| {
            ragged.shape(row)
        })
    }

    /// The shape of each geometry. A call that is given geometries converts them anew each time.
    #[staticmethod]
    fn from_geo_many<'py>(geometries: Arg<'_, 'py>) -> Object<'py> {
        let all = shapes("geometries", geometries)?;
        objects(geometries.py(), &all.batch(), all.into_vec())
    }

    /// `scaled` for each shape and factor. To grow a world's bodies, `World.update` is quicker.
    #[staticmethod]
    #[pyo3(signature = (shapes, x, y = None))]
    fn scaled_many<'py>(shapes: Arg<'_, 'py>, x: Arg<'_, '_>, y: Maybe<'_, '_>) -> Object<'py> {
        let (mut all, mut scales) = (
            self::shapes("shapes", shapes)?,
            Scales::read(["x", "y"], x, y)?,
        );
        let batch = Batch::of([&mut all, &mut scales])?;
        build(shapes.py(), ("shapes", &batch), |row| {
            scales.apply(all.get(row), row)
        })
    }

    /// `rounded` for each shape and radius.
    #[staticmethod]
    fn rounded_many<'py>(shapes: Arg<'_, 'py>, radii: Arg<'_, '_>) -> Object<'py> {
        let (mut all, mut radii) = (
            self::shapes("shapes", shapes)?,
            raw_numbers("radii", radii)?,
        );
        let batch = Batch::of([&mut all, &mut radii])?;
        build(shapes.py(), ("shapes", &batch), |row| {
            all.get(row).rounded(*radii.get(row))
        })
    }
}
