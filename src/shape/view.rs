use super::concave::Recipe;
use super::plane::Heading;
use super::{Form, PlacedTiles, Shape, TileCells, TileSet};
use crate::math::{Pose, Vec2};

/// What a [`Shape`] was built from, in the shape's own space.
///
/// A rounded shape shows its core and its `radius`. A circle or capsule of no radius shows as a
/// point or a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the constructors' arguments")]
pub enum ShapeView<'a> {
    /// See [`Shape::point`].
    Point,
    /// See [`Shape::circle`].
    #[non_exhaustive]
    Circle { radius: f64 },
    /// See [`Shape::segment`].
    #[non_exhaustive]
    Segment { a: Vec2, b: Vec2 },
    /// See [`Shape::capsule`].
    #[non_exhaustive]
    Capsule { a: Vec2, b: Vec2, radius: f64 },
    /// See [`Shape::rectangle`].
    #[non_exhaustive]
    Rectangle {
        width: f64,
        height: f64,
        radius: f64,
    },
    /// See [`Shape::polygon`] and [`Shape::polygon_with_holes`].
    #[non_exhaustive]
    Polygon {
        points: &'a [Vec2],
        holes: &'a [Vec<Vec2>],
        radius: f64,
    },
    /// See [`Shape::polyline`], [`Shape::closed_polyline`] and [`Shape::one_sided`].
    #[non_exhaustive]
    Polyline {
        points: &'a [Vec2],
        closed: bool,
        one_sided: bool,
        radius: f64,
    },
    /// See [`Shape::tiles`].
    #[non_exhaustive]
    Tiles {
        tile_size: Vec2,
        cells: TileCells<'a>,
        radius: f64,
    },
    /// See [`Shape::tile_map`].
    #[non_exhaustive]
    TileMap {
        set: &'a TileSet,
        cells: PlacedTiles<'a>,
        radius: f64,
    },
    /// See [`Shape::compound`].
    #[non_exhaustive]
    Compound {
        children: &'a [(Pose, Shape)],
        radius: f64,
    },
    /// See [`Shape::line`].
    #[non_exhaustive]
    Line { a: Vec2, b: Vec2, radius: f64 },
    /// See [`Shape::half_plane`].
    #[non_exhaustive]
    HalfPlane {
        point: Vec2,
        normal: Vec2,
        radius: f64,
    },
}

impl Shape {
    /// What the shape was built from.
    #[must_use]
    pub fn view(&self) -> ShapeView<'_> {
        let radius = self.radius();
        let segment = |a, b| match radius {
            0.0 => ShapeView::Segment { a, b },
            _ => ShapeView::Capsule { a, b, radius },
        };
        match &self.form {
            Form::Disc(0.0) => ShapeView::Point,
            Form::Disc(_) => ShapeView::Circle { radius },
            Form::Capsule(core) => segment(Vec2::ZERO - core.half, core.half),
            Form::Rectangle(core) => ShapeView::Rectangle {
                width: 2.0 * core.half.x,
                height: 2.0 * core.half.y,
                radius,
            },
            Form::Convex(convex) => match &*convex.points {
                &[a, b] => segment(a, b),
                points => ShapeView::Polygon {
                    points,
                    holes: &[],
                    radius,
                },
            },
            Form::Concave(concave) => match &concave.recipe {
                Recipe::Polygon(polygon) => ShapeView::Polygon {
                    points: &polygon.points,
                    holes: &polygon.holes,
                    radius,
                },
                Recipe::Polyline(line) => ShapeView::Polyline {
                    points: &line.points,
                    closed: line.closed,
                    one_sided: line.one_sided,
                    radius,
                },
                Recipe::Tiles(map) => match &map.set {
                    None => ShapeView::Tiles {
                        tile_size: map.size,
                        cells: TileCells(map),
                        radius,
                    },
                    Some(set) => ShapeView::TileMap {
                        set,
                        cells: PlacedTiles(map),
                        radius,
                    },
                },
                Recipe::Compound(compound) => ShapeView::Compound {
                    children: &compound.children,
                    radius,
                },
            },
            Form::Plane(plane) => match (plane.point, plane.heading) {
                (a, Heading::LineThrough(b)) => ShapeView::Line { a, b, radius },
                (point, Heading::SolidBehind(normal)) => ShapeView::HalfPlane {
                    point,
                    normal,
                    radius,
                },
            },
        }
    }
}
