//! The classes `Circle`, `Bounds` and `Polygon`.

use hitgrid::geometry::{self, Winding};
use pyo3::prelude::*;

use super::intersections::intersect;
use super::{Recipe, at_points, figure, figures, read, recipe};
use crate::errors::Named;
use crate::input::{Arg, Point, Rows, coordinates, sizes};
use crate::output::{Object, column, location};

/// The methods of the figures that have an inside.
macro_rules! area {
    ($class:ident) => {
        figure!($class);

        #[pymethods]
        impl $class {
            /// Whether each point is inside its figure, on it or outside, as a `Location`'s number.
            fn locate<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
                at_points(&self.0, points, |it, point| it.locate(point).map(location))
            }

            /// The point of each outline that is closest to a point.
            fn closest_on_outline<'py>(&self, points: Arg<'_, 'py>) -> Object<'py> {
                at_points(&self.0, points, |it, point| {
                    it.closest_on_outline(point).map(Point::from)
                })
            }
        }
    };
}

/// Circles: solid for distances, and outlines for intersections.
#[pyclass(frozen, module = "hitgrid.geometry")]
pub struct Circle(pub(super) Rows<geometry::Circle>);

area!(Circle);

impl Circle {
    fn recipe<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(
            py.get_type::<Self>().into_any(),
            [self.center(py), self.radius(py)],
        )
    }
}

#[pymethods]
impl Circle {
    #[new]
    fn new(center: Arg<'_, '_>, radius: Arg<'_, '_>) -> PyResult<Self> {
        let given = (
            coordinates::<2>("center", center)?,
            sizes("radius", radius)?,
        );
        figures("circles", given, |center, &radius| {
            geometry::Circle::new(center, radius)
        })
        .map(Self)
    }

    /// The centres.
    #[getter]
    fn center<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.center()))
    }

    /// The radii.
    #[getter]
    fn radius<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| it.radius())
    }

    /// Where each outline meets another: "none", "tangent", "same", or "two".
    ///
    /// The first of two is on the right, looking from this centre to the other.
    fn intersect_circle<'py>(&self, py: Python<'py>, other: &Self) -> Object<'py> {
        intersect(py, (&self.0, &other.0), geometry::Circle::intersect_circle)
    }
}

/// Solid upright boxes, each by two opposite corners in any order.
#[pyclass(frozen, module = "hitgrid.geometry")]
pub struct Bounds(Rows<hitgrid::Bounds>);

area!(Bounds);

impl Bounds {
    fn recipe<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(
            py.get_type::<Self>().into_any(),
            [self.min(py), self.max(py)],
        )
    }
}

#[pymethods]
impl Bounds {
    #[new]
    fn new(corner: Arg<'_, '_>, opposite: Arg<'_, '_>) -> PyResult<Self> {
        let corners = (
            coordinates::<2>("corner", corner)?,
            coordinates::<2>("opposite", opposite)?,
        );
        figures("boxes", corners, |a, b| Ok(hitgrid::Bounds::new(a, b))).map(Self)
    }

    /// The corners with the least coordinates.
    #[getter]
    fn min<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.min()))
    }

    /// The corners with the greatest coordinates.
    #[getter]
    fn max<'py>(&self, py: Python<'py>) -> Object<'py> {
        read(py, &self.0, |it| Point::from(it.max()))
    }
}

/// One solid ring of three or more vertices. It may cross itself, and ray parity decides what is inside.
#[pyclass(frozen, module = "hitgrid.geometry")]
pub struct Polygon(Rows<geometry::Polygon>);

area!(Polygon);

impl Polygon {
    fn recipe<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py.get_type::<Self>().into_any(), [self.vertices(py)])
    }
}

#[pymethods]
impl Polygon {
    #[new]
    fn new(vertices: Arg<'_, '_>) -> PyResult<Self> {
        let ring = geometry::Polygon::new(coordinates::<2>("vertices", vertices)?.into_list()?);
        Ok(Self(Rows::single("polygon", ring.of("vertices")?)))
    }

    /// The vertices, as given.
    #[getter]
    fn vertices<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(
            py,
            self.0.get(0).vertices().iter().map(|&it| Point::from(it)),
        )
    }

    /// The magnitude of the signed area.
    #[getter]
    fn area(&self) -> f64 {
        self.0.get(0).area()
    }

    /// The area, positive if the ring runs counter-clockwise with y up.
    #[getter]
    fn signed_area(&self) -> f64 {
        self.0.get(0).signed_area()
    }

    /// The exact sign of the signed area: 1, -1 or 0.
    #[getter]
    fn winding(&self) -> i8 {
        (self.0.get(0).winding()).map_or(0, |it| if it == Winding::Clockwise { -1 } else { 1 })
    }

    /// Whether the ring goes once round a convex area.
    #[getter]
    fn is_convex(&self) -> bool {
        self.0.get(0).is_convex()
    }
}
