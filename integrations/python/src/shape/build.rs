//! The constructors of one shape.

use pyo3::prelude::*;

use super::{Probes, Shape, built, shape};
use crate::errors::{Named, Place};
use crate::input::{Arg, Batch, Maybe, Point, count, point, vectors};

fn points(name: &'static str, value: Arg<'_, '_>) -> PyResult<Vec<Point>> {
    vectors(name, value)?.into_list()
}

#[pymethods]
impl Shape {
    /// A point at the origin.
    #[staticmethod]
    fn point() -> Self {
        Self(hitgrid::Shape::point())
    }

    /// A disc about the origin.
    #[staticmethod]
    fn circle(radius: f64) -> PyResult<Self> {
        hitgrid::Shape::circle(radius).map(Self).of("radius")
    }

    /// A box about the origin, by its whole width and height.
    #[staticmethod]
    fn rectangle(width: f64, height: f64) -> PyResult<Self> {
        built(hitgrid::Shape::rectangle(width, height))
    }

    /// The segment from `a` to `b`.
    #[staticmethod]
    fn segment(a: Arg<'_, '_>, b: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::segment(point("a", a)?, point("b", b)?))
    }

    /// All that is within `radius` of the segment from `a` to `b`.
    #[staticmethod]
    fn capsule(a: Arg<'_, '_>, b: Arg<'_, '_>, radius: f64) -> PyResult<Self> {
        built(hitgrid::Shape::capsule(
            point("a", a)?,
            point("b", b)?,
            radius,
        ))
    }

    /// The endless line through `a` and `b`. Only a fixed body can have it.
    #[staticmethod]
    fn line(a: Arg<'_, '_>, b: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::line(point("a", a)?, point("b", b)?))
    }

    /// All that is behind `point`, as seen along `normal`. Only a fixed body can have it.
    #[staticmethod]
    fn half_plane(point: Arg<'_, '_>, normal: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::half_plane(
            self::point("point", point)?,
            self::point("normal", normal)?,
        ))
    }

    /// A solid polygon, convex or not, in either winding.
    #[staticmethod]
    #[pyo3(signature = (points, holes = None))]
    fn polygon(points: Arg<'_, '_>, holes: Option<Arg<'_, '_>>) -> PyResult<Self> {
        let holes = holes
            .map(|it| it.try_iter())
            .transpose()?
            .into_iter()
            .flatten();
        let holes = holes
            .enumerate()
            .map(|(row, it)| {
                self::points("points", &it?)
                    .map_err(|error| Place("holes", Some(row)).blame(points.py(), error))
            })
            .collect::<PyResult<Vec<_>>>()?;
        built(hitgrid::Shape::polygon_with_holes(
            self::points("points", points)?,
            holes,
        ))
    }

    /// A chain of segments, with no inside.
    #[staticmethod]
    #[pyo3(signature = (points, closed = false))]
    fn polyline(points: Arg<'_, '_>, closed: bool) -> PyResult<Self> {
        let points = self::points("points", points)?;
        built(if closed {
            hitgrid::Shape::closed_polyline(points)
        } else {
            hitgrid::Shape::polyline(points)
        })
    }

    /// The least convex shape that holds the points.
    #[staticmethod]
    fn convex_hull(points: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::convex_hull(self::points("points", points)?))
    }

    /// A polygon of equal sides, with its first vertex at `(radius, 0)`.
    #[staticmethod]
    fn regular_polygon(radius: f64, sides: i64) -> PyResult<Self> {
        built(hitgrid::Shape::regular_polygon(
            radius,
            count("sides", sides)?,
        ))
    }

    /// A polygon whose vertices lie on an ellipse.
    #[staticmethod]
    fn ellipse(radius_x: f64, radius_y: f64, sides: i64) -> PyResult<Self> {
        built(hitgrid::Shape::ellipse(
            radius_x,
            radius_y,
            count("sides", sides)?,
        ))
    }

    /// A field of view that spans `angle` radians about +x.
    #[staticmethod]
    fn sector(radius: f64, angle: f64, sides: i64) -> PyResult<Self> {
        built(hitgrid::Shape::sector(
            radius,
            angle,
            count("sides", sides)?,
        ))
    }

    /// Shapes that move as one, each at its own position and angle.
    #[staticmethod]
    #[pyo3(signature = (shapes, positions = None, angles = None))]
    fn compound(
        shapes: Arg<'_, '_>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        let mut children = Probes::named("shapes", shapes, positions, angles)?;
        let rows = 0..Batch::of([&mut children])?.len();
        built(hitgrid::Shape::compound(
            rows.map(|row| (children.pose(row), children.shape(row).clone())),
        ))
    }

    /// The shape of a Shapely geometry, a GeoJSON mapping, or anything with `__geo_interface__`.
    #[staticmethod]
    fn from_geo(geometry: Arg<'_, '_>) -> PyResult<Self> {
        shape(geometry, Place("geometry", None)).map(Self)
    }

    /// The shape, grown by `radius` on every side.
    fn rounded(&self, radius: f64) -> PyResult<Self> {
        self.0.rounded(radius).map(Self).of("radius")
    }

    /// The shape, scaled about its origin by `x`, or by `x` and `y` apart.
    ///
    /// Scaled unevenly, a circle or a rounded corner becomes a polygon's sides, which are within a
    /// thousandth of its size.
    #[pyo3(signature = (x, y = None))]
    fn scaled(&self, x: f64, y: Option<f64>) -> PyResult<Self> {
        built(y.map_or_else(|| self.0.scaled(x), |y| self.0.scaled_xy(x, y)))
    }

    /// This segment or polyline as a one-way platform. Points listed toward +x face +y.
    fn one_sided(&self) -> PyResult<Self> {
        built(self.0.one_sided())
    }

    /// The shape with every x negated.
    fn mirrored_x(&self) -> Self {
        Self(self.0.mirrored_x())
    }

    /// The shape with every y negated.
    fn mirrored_y(&self) -> Self {
        Self(self.0.mirrored_y())
    }
}
