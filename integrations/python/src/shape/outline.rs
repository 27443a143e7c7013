//! A shape as plain points, lines and polygons, for Shapely and matplotlib.

use std::f64::consts::{PI, TAU};

use hitgrid::{Pose, Rot, ShapeView, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::solver::Solver;
use i_overlay::float::overlay::OverlayOptions;
use i_overlay::float::simplify::SimplifyShape;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;

use super::Shape;
use super::view::vertices;
use crate::errors::invalid;
use crate::input::{Maybe, Point, pose};
use crate::output::{Object, Record, column};

/// The sides of a whole turn. They stray from a circle by less than a thousandth of its radius.
const SIDES: f64 = 72.0;
const UNBOUNDED: &str = "a line or half-plane has no geometry, as it has no end";

type Path = Vec<Point>;

#[derive(Default)]
struct Outline {
    points: Path,
    lines: Vec<Path>,
    /// The rings of each polygon. The first is counter-clockwise, and its holes are clockwise.
    polygons: Vec<Vec<Path>>,
}

/// All that is within a radius of a segment. The arcs of all have their corners at the same angles, so
/// those about one vertex coincide.
fn stadium(a: Vec2, b: Vec2, radius: f64) -> Path {
    let (step, mut ring) = (TAU / SIDES, Path::new());
    let side = (a - b).perp().normalized().unwrap_or(Vec2::X);
    let start = side.y.atan2(side.x);
    for (center, side, start) in [(b, side, start), (a, -side, start + PI)] {
        // A corner that all but coincides with the arc's end is left out.
        let corners =
            (start / step + 1e-6).ceil() as i32..=((start + PI) / step - 1e-6).floor() as i32;
        let between =
            corners.map(|it| Rot::from_degrees(f64::from(it) * 360.0 / SIDES).apply(Vec2::X));
        let arc = [side]
            .into_iter()
            .chain(between)
            .chain((a != b).then_some(-side));
        ring.extend(arc.map(|it| Point::from(center + it * radius)));
    }
    ring
}

fn twice_area(ring: &[Vec2]) -> f64 {
    (ring.windows(2))
        .map(|it| (it[0] - ring[0]).cross(it[1] - ring[0]))
        .sum()
}

impl Outline {
    fn of(shape: &hitgrid::Shape, pose: Pose) -> Option<Self> {
        let mut outline = Self::default();
        outline.add(shape, &|it| pose.apply(it), 0.0)?;
        if outline.polygons.len() > 1 {
            outline.polygons = outline.polygons.simplify_shape_custom_as::<i64>(
                FillRule::NonZero,
                OverlayOptions::ogc(),
                Solver::AUTO,
            );
        }
        Some(outline)
    }

    /// Adds a shape that is grown by `radius`. It gives `None` for an unbounded one.
    fn add(
        &mut self,
        shape: &hitgrid::Shape,
        place: &dyn Fn(Vec2) -> Vec2,
        radius: f64,
    ) -> Option<()> {
        let radius = radius + shape.radius();
        let placed = |points: &[Vec2]| Vec::from_iter(points.iter().map(|&it| place(it)));
        let mut points = placed(&vertices(shape.view()));
        match shape.view() {
            ShapeView::Line { .. } | ShapeView::HalfPlane { .. } => return None,
            ShapeView::Rectangle { width, height, .. } if width == 0.0 || height == 0.0 => {
                self.add_line(vec![points[0], points[2]], radius);
            }
            ShapeView::Rectangle { .. } => self.add_polygon(vec![points], radius),
            ShapeView::Polygon { holes, .. } => {
                let holes = holes.iter().map(|it| placed(it));
                self.add_polygon([points].into_iter().chain(holes).collect(), radius);
            }
            ShapeView::Tiles {
                tile_size, cells, ..
            } => {
                let corner = |[x, y]: [i32; 2]| {
                    Vec2::new(f64::from(x) * tile_size.x, f64::from(y) * tile_size.y)
                };
                for [x, y] in cells.iter().filter(|&[x, y]| !cells.contains([x - 1, y])) {
                    let end = (x..).find(|&x| !cells.contains([x, y]))?;
                    let run = [[x, y], [end, y], [end, y + 1], [x, y + 1]].map(corner);
                    self.add_polygon(vec![placed(&run)], radius);
                }
            }
            ShapeView::TileMap { set, cells, .. } => {
                let (size, shapes) = (set.tile_size(), Vec::from_iter(set.shapes()));
                for ([x, y], tile) in cells.iter() {
                    let [transposed, flip_x, flip_y] = tile.flips();
                    let in_cell = |at: Vec2| {
                        let (u, v) = (at.x / size.x, at.y / size.y);
                        let (u, v) = if transposed { (v, u) } else { (u, v) };
                        let (u, v) = (
                            if flip_x { 1.0 - u } else { u },
                            if flip_y { 1.0 - v } else { v },
                        );
                        place(Vec2::new(
                            (f64::from(x) + u) * size.x,
                            (f64::from(y) + v) * size.y,
                        ))
                    };
                    if let Some(shape) = shapes[tile.index() as usize] {
                        self.add(shape, &in_cell, radius)?;
                    }
                }
            }
            ShapeView::Compound { children, .. } => {
                for (pose, child) in children {
                    self.add(child, &|it| place(pose.apply(it)), radius)?;
                }
            }
            view => {
                if matches!(view, ShapeView::Polyline { closed: true, .. }) {
                    points.push(points[0]);
                }
                self.add_line(points, radius);
            }
        }
        Some(())
    }

    fn add_line(&mut self, mut points: Vec<Vec2>, radius: f64) {
        points.dedup();
        match (&points[..], radius > 0.0) {
            (&[only], true) => self.polygons.push(vec![stadium(only, only, radius)]),
            (_, true) => (self.polygons).extend(
                points
                    .windows(2)
                    .map(|it| vec![stadium(it[0], it[1], radius)]),
            ),
            (&[only], false) => self.points.push(only.into()),
            (_, false) => self
                .lines
                .push(points.into_iter().map(Point::from).collect()),
        }
    }

    fn add_polygon(&mut self, mut rings: Vec<Vec<Vec2>>, radius: f64) {
        for (index, ring) in rings.iter_mut().enumerate() {
            if (twice_area(ring) > 0.0) != (index == 0) {
                ring.reverse();
            }
            if radius > 0.0 {
                self.add_line([&ring[..], &ring[..1]].concat(), radius);
            }
        }
        let path = |ring: Vec<Vec2>| ring.into_iter().map(Point::from).collect();
        self.polygons.push(rings.into_iter().map(path).collect());
    }

    fn closed(mut self) -> Self {
        for ring in self.polygons.iter_mut().flatten() {
            if ring.last() != ring.first() {
                ring.push(ring[0]);
            }
        }
        self
    }

    fn into_geo(self, py: Python<'_>) -> Object<'_> {
        let mut kinds = Vec::from_iter(
            [
                geometry(py, "Polygon", self.polygons)?,
                geometry(py, "LineString", self.lines)?,
                geometry(py, "Point", self.points)?,
            ]
            .into_iter()
            .flatten(),
        );
        if kinds.len() == 1 {
            return Ok(kinds.remove(0));
        }
        let record = Record::new(py).field("type", "GeometryCollection")?;
        record
            .field("geometries", kinds)?
            .fields
            .into_bound_py_any(py)
    }
}

/// The one geometry that holds some parts of a kind, if there are any.
fn geometry<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    kind: &str,
    mut parts: Vec<T>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let record = match parts.len() {
        0 => return Ok(None),
        1 => Record::new(py)
            .field("type", kind)?
            .field("coordinates", parts.remove(0))?,
        _ => Record::new(py)
            .field("type", format!("Multi{kind}"))?
            .field("coordinates", parts)?,
    };
    Ok(Some(record.fields.into_any()))
}

impl Shape {
    fn outline(&self, py: Python<'_>, pose: Pose) -> Option<Outline> {
        py.detach(|| Outline::of(&self.0, pose).map(Outline::closed))
    }
}

#[pymethods]
impl Shape {
    /// The shape at a pose as a GeoJSON mapping, which `shapely.geometry.shape` reads.
    ///
    /// Solids that meet are merged. Round parts become straight sides, within a thousandth of their radius.
    #[pyo3(signature = (position = None, angle = None))]
    fn to_geo<'py>(
        &self,
        py: Python<'py>,
        position: Maybe<'_, '_>,
        angle: Maybe<'_, '_>,
    ) -> Object<'py> {
        let outline = self.outline(py, pose(position, angle)?);
        outline.ok_or_else(|| invalid(UNBOUNDED))?.into_geo(py)
    }

    #[getter]
    fn __geo_interface__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let outline = self.outline(py, Pose::IDENTITY);
        outline
            .ok_or_else(|| PyAttributeError::new_err(UNBOUNDED))?
            .into_geo(py)
    }

    /// Each ring, line and point of `to_geo` as an array of shape (n, 2), ready to plot.
    #[pyo3(signature = (position = None, angle = None))]
    fn outlines<'py>(
        &self,
        py: Python<'py>,
        position: Maybe<'_, '_>,
        angle: Maybe<'_, '_>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let outline = self
            .outline(py, pose(position, angle)?)
            .ok_or_else(|| invalid(UNBOUNDED))?;
        let paths = outline.polygons.into_iter().flatten().chain(outline.lines);
        (paths.chain(outline.points.into_iter().map(|it| vec![it])))
            .map(|it| column(py, it))
            .collect()
    }
}
