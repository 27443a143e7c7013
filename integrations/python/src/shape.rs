//! The class `Shape`, and arguments that hold shapes.

use hitgrid::{Pose, Rot, Tile, TileSet};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{Named, Place, invalid};
use crate::geo;
use crate::input::{Arg, Point, Poses, Rows, integers, numbers, point, vectors};

/// A shape about its own origin. It never changes, and many bodies can share it.
///
/// Wherever a shape is wanted, a Shapely geometry or a GeoJSON mapping will do too.
#[pyclass(frozen, eq, module = "hitgrid")]
#[derive(PartialEq)]
pub struct Shape(pub hitgrid::Shape);

pub fn shape(value: Arg<'_, '_>, place: Place) -> PyResult<hitgrid::Shape> {
    match value.cast::<Shape>() {
        Ok(shape) => Ok(shape.get().0.clone()),
        _ if geo::is_geometry(value)? => geo::shape(value, place),
        _ => Err(PyTypeError::new_err(place.message(format!(
            "expected a Shape or a geometry, got {}",
            value.get_type().name()?
        )))),
    }
}

/// One shape, a sequence of them, or the radii of circles.
pub fn shapes(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<hitgrid::Shape>> {
    let is_number = |it: Arg<'_, '_>| it.extract::<f64>().is_ok();
    // A GeoSeries is a collection of features too, but is meant as a column.
    let is_column = !value.is_instance_of::<pyo3::types::PyDict>() && value.len().is_ok();
    let are_radii = match value.cast::<PyUntypedArray>() {
        Ok(array) => array.dtype().kind() != b'O',
        _ if is_column => value
            .try_iter()?
            .next()
            .transpose()?
            .is_none_or(|it| is_number(&it)),
        _ => is_number(value),
    };
    if are_radii {
        return numbers(name, value)?.try_map(|&radius, place| {
            hitgrid::Shape::circle(radius).map_err(|it| place.refusal(it))
        });
    }
    if !is_column {
        return Ok(Rows::single(name, shape(value, Place(name, None))?));
    }
    let each = value
        .try_iter()?
        .enumerate()
        .map(|(row, it)| shape(&it?, Place(name, Some(row))));
    Ok(Rows::each(name, each.collect::<PyResult<_>>()?))
}

fn built(shape: Result<hitgrid::Shape, hitgrid::Error>) -> PyResult<Shape> {
    shape.map(Shape).map_err(invalid)
}

fn points(name: &'static str, value: Arg<'_, '_>) -> PyResult<Vec<Point>> {
    Ok(vectors(name, value)?.into_vec())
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
                    .map_err(|error| Place("holes", Some(row)).invalid(error.value(points.py())))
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
    fn regular_polygon(radius: f64, sides: usize) -> PyResult<Self> {
        built(hitgrid::Shape::regular_polygon(radius, sides))
    }

    /// A polygon whose vertices lie on an ellipse.
    #[staticmethod]
    fn ellipse(radius_x: f64, radius_y: f64, sides: usize) -> PyResult<Self> {
        built(hitgrid::Shape::ellipse(radius_x, radius_y, sides))
    }

    /// A field of view that spans `angle` radians about +x.
    #[staticmethod]
    fn sector(radius: f64, angle: f64, sides: usize) -> PyResult<Self> {
        built(hitgrid::Shape::sector(radius, angle, sides))
    }

    /// Solid tiles with no seams. Cell `(x, y)` has its least corner at `(x, y) * tile_size`.
    #[staticmethod]
    fn tiles(tile_size: Arg<'_, '_>, cells: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::tiles(
            point("tile_size", tile_size)?,
            integers("cells", cells)?.into_vec(),
        ))
    }

    /// Tiles with shapes of their own. `tiles` has each cell's position in `shapes`.
    ///
    /// A tile's shape lies between the origin and `tile_size`. Gaps up to `weld` are closed.
    #[staticmethod]
    #[pyo3(signature = (tile_size, shapes, cells, tiles, weld = 0.0))]
    fn tile_map(
        tile_size: Arg<'_, '_>,
        shapes: Arg<'_, '_>,
        cells: Arg<'_, '_>,
        tiles: Arg<'_, '_>,
        weld: f64,
    ) -> PyResult<Self> {
        let mut set = TileSet::new(point("tile_size", tile_size)?, weld).map_err(invalid)?;
        for (row, shape) in self::shapes("shapes", shapes)?
            .into_vec()
            .into_iter()
            .enumerate()
        {
            set.add(shape).at("shapes", row)?;
        }
        let cells = integers("cells", cells)?.into_vec();
        let tiles = integers("tiles", tiles)?.fit(cells.len())?.map(tile);
        let placed = cells
            .into_iter()
            .enumerate()
            .filter_map(|(row, cell)| Some((cell, (*tiles.get(row))?)));
        hitgrid::Shape::tile_map(&set, placed).map(Self).of("tiles")
    }

    /// Shapes that move as one, each at its own position and angle.
    #[staticmethod]
    #[pyo3(signature = (shapes, positions = None, angles = None))]
    fn compound(
        shapes: Arg<'_, '_>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
    ) -> PyResult<Self> {
        let (shapes, poses) = (
            self::shapes("shapes", shapes)?,
            Poses::read(["positions", "angles"], positions, angles)?,
        );
        let count = crate::input::count_of([shapes.count(), poses.count()]);
        let poses = poses.fit(count)?;
        built(hitgrid::Shape::compound(
            (0..count).map(|row| (poses.get(row), shapes.get(row).clone())),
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
    #[pyo3(signature = (x, y = None))]
    fn scaled(&self, x: f64, y: Option<f64>) -> PyResult<Self> {
        built(y.map_or_else(|| self.0.scaled(x), |y| self.0.scaled_xy(x, y)))
    }

    /// This segment or polyline as a one-way platform. Points listed toward +x face +y.
    fn one_sided(&self) -> PyResult<Self> {
        built(self.0.one_sided())
    }

    /// The area, with the rounding.
    #[getter]
    fn area(&self) -> f64 {
        self.0.area()
    }

    /// The centre of area, or `None` for an unbounded or empty shape.
    #[getter]
    fn centroid(&self) -> Option<(f64, f64)> {
        self.0.centroid().map(|it| (it.x, it.y))
    }

    /// The polar second moment of area, about the centroid.
    #[getter]
    fn second_moment(&self) -> f64 {
        self.0.second_moment()
    }

    /// `(min_x, min_y, max_x, max_y)` at a pose, or `None` for an unbounded or empty shape.
    #[pyo3(signature = (position = None, angle = 0.0))]
    fn bounds(
        &self,
        position: Option<Arg<'_, '_>>,
        angle: f64,
    ) -> PyResult<Option<(f64, f64, f64, f64)>> {
        let position = position.map_or(Ok([0.0; 2]), |it| point("position", it))?;
        let bounds = self
            .0
            .bounds(Pose::new(position, Rot::from_radians(angle)))
            .map_err(invalid)?;
        Ok(bounds.map(|it| (it.min().x, it.min().y, it.max().x, it.max().y)))
    }

    fn __repr__(&self) -> String {
        format!("<Shape {:?}>", self.0)
    }

    #[staticmethod]
    fn _from_bytes(data: &[u8]) -> PyResult<Self> {
        postcard::from_bytes(data).map(Self).map_err(invalid)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let data = postcard::to_stdvec(&self.0).map_err(invalid)?;
        Ok((py.get_type::<Self>().getattr("_from_bytes")?, (data,)))
    }
}

/// A negative index is an empty cell.
pub fn tile([index]: [i32; 1]) -> Option<Tile> {
    index.try_into().ok().map(Tile::new)
}
