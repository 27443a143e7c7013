//! What a shape was built from, and its measures.

use hitgrid::{Pose, Rot, ShapeView, Vec2};
use pyo3::prelude::*;

use super::Shape;
use crate::errors::invalid;
use crate::input::{Maybe, Point, point};
use crate::output::{Corners, Object, column, corners};

/// A shape with more points than this prints only their number.
const MOST_SHOWN: usize = 8;

/// The points of a shape's core, without any holes.
pub fn vertices(view: ShapeView<'_>) -> Vec<Vec2> {
    match view {
        ShapeView::Point | ShapeView::Circle { .. } => vec![Vec2::ZERO],
        ShapeView::Segment { a, b, .. }
        | ShapeView::Capsule { a, b, .. }
        | ShapeView::Line { a, b, .. } => vec![a, b],
        ShapeView::Rectangle { width, height, .. } => {
            [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]
                .map(|[x, y]| Vec2::new(x * width / 2.0, y * height / 2.0))
                .into()
        }
        ShapeView::Polygon { points, .. } | ShapeView::Polyline { points, .. } => points.into(),
        ShapeView::HalfPlane { point, .. } => vec![point],
        _ => Vec::new(),
    }
}

fn text(point: Vec2) -> String {
    format!("({:?}, {:?})", point.x, point.y)
}

fn list(points: &[Vec2]) -> String {
    match points.len() {
        ..=MOST_SHOWN => format!(
            "[{}]",
            Vec::from_iter(points.iter().copied().map(text)).join(", ")
        ),
        count => format!("<{count} points>"),
    }
}

/// The name of the constructor, and its arguments.
fn recipe(view: ShapeView<'_>) -> (&'static str, String) {
    match view {
        ShapeView::Point => ("point", String::new()),
        ShapeView::Circle { radius, .. } => ("circle", format!("{radius:?}")),
        ShapeView::Segment { a, b, .. } => ("segment", format!("{}, {}", text(a), text(b))),
        ShapeView::Capsule { a, b, radius, .. } => {
            ("capsule", format!("{}, {}, {radius:?}", text(a), text(b)))
        }
        ShapeView::Rectangle { width, height, .. } => {
            ("rectangle", format!("{width:?}, {height:?}"))
        }
        ShapeView::Polygon {
            points, holes: [], ..
        } => ("polygon", list(points)),
        ShapeView::Polygon { points, holes, .. } => (
            "polygon",
            format!("{}, <{} holes>", list(points), holes.len()),
        ),
        ShapeView::Polyline { points, closed, .. } => (
            "polyline",
            list(points) + if closed { ", closed=True" } else { "" },
        ),
        ShapeView::Tiles {
            tile_size, cells, ..
        } => (
            "tiles",
            format!("{}, <{} cells>", text(tile_size), cells.len()),
        ),
        ShapeView::TileMap { set, .. } => (
            "tile_map",
            format!(
                "{}, <{} shapes>, ...",
                text(set.tile_size()),
                set.shapes().len()
            ),
        ),
        ShapeView::Compound { children, .. } => {
            ("compound", format!("<{} shapes>", children.len()))
        }
        ShapeView::Line { a, b, .. } => ("line", format!("{}, {}", text(a), text(b))),
        ShapeView::HalfPlane { point, normal, .. } => {
            ("half_plane", format!("{}, {}", text(point), text(normal)))
        }
        _ => ("shape", "...".into()),
    }
}

#[pymethods]
impl Shape {
    /// The name of the constructor that makes it, such as "circle" or "polygon".
    #[getter]
    fn kind(&self) -> &'static str {
        recipe(self.0.view()).0
    }

    /// How far it is rounded beyond its vertices: a circle's radius, or 0 for a sharp shape.
    #[getter]
    fn radius(&self) -> f64 {
        self.0.radius()
    }

    /// The points that it was built from, of shape (n, 2). Tiles and compounds have none: see `outlines`.
    #[getter]
    fn vertices<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, vertices(self.0.view()).into_iter().map(Point::from))
    }

    /// The points of each of a polygon's holes.
    #[getter]
    fn holes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let ShapeView::Polygon { holes, .. } = self.0.view() else {
            return Ok(Vec::new());
        };
        (holes.iter())
            .map(|hole| column(py, hole.iter().map(|&it| Point::from(it))))
            .collect()
    }

    /// Each child of a compound, with its position and angle.
    #[getter]
    fn children(&self) -> Vec<(Self, (f64, f64), f64)> {
        let ShapeView::Compound { children, .. } = self.0.view() else {
            return Vec::new();
        };
        let child = |(pose, shape): &(Pose, hitgrid::Shape)| {
            (
                Self(shape.clone()),
                Point::from(pose.position()).into(),
                pose.rot().radians(),
            )
        };
        children.iter().map(child).collect()
    }

    /// A half-plane's outward normal, or `None` for another shape.
    #[getter]
    fn normal(&self) -> Option<(f64, f64)> {
        match self.0.view() {
            ShapeView::HalfPlane { normal, .. } => Some((normal.x, normal.y)),
            _ => None,
        }
    }

    /// Whether it is a polyline that returns to its first point.
    #[getter]
    fn is_closed(&self) -> bool {
        matches!(self.0.view(), ShapeView::Polyline { closed: true, .. })
    }

    /// Whether it is a one-way platform.
    #[getter]
    fn is_one_sided(&self) -> bool {
        matches!(
            self.0.view(),
            ShapeView::Polyline {
                one_sided: true,
                ..
            }
        )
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
    fn bounds(&self, position: Maybe<'_, '_>, angle: f64) -> PyResult<Option<Corners>> {
        let position = position.map_or(Ok([0.0; 2]), |it| point("position", it))?;
        let bounds = self.0.bounds(Pose::new(position, Rot::from_radians(angle)));
        Ok(bounds.map_err(invalid)?.map(corners))
    }

    fn __repr__(&self) -> String {
        let (kind, arguments) = recipe(self.0.view());
        let mut text = format!("Shape.{kind}({arguments})");
        if self.is_one_sided() {
            text += ".one_sided()";
        }
        if self.radius() > 0.0 && !matches!(kind, "circle" | "capsule") {
            text += &format!(".rounded({:?})", self.radius());
        }
        text
    }
}
