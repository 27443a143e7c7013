//! From bodies to JSON. A key that has its default value is left out.

use std::fmt::{Display, Formatter, Result};

use super::{FLIP_KEYS, Scene, VERSION};
use crate::{Body, Pose, Rot, Shape, ShapeView, Tile, Vec2};

/// Displays a value as JSON. The `Debug` form of an `f64` is the shortest that reads back exactly.
pub(super) struct Json<T>(pub T);

impl Display for Json<&Scene> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{{\"version\": {VERSION}")?;
        number_unless_zero(f, "contact_margin", self.0.contact_margin)?;
        if self.0.period != [None; 2] {
            let length = |it: Option<f64>| it.map_or("null".to_owned(), |it| format!("{it:?}"));
            entry(f, "period", list(|| self.0.period.into_iter().map(length)))?;
        }
        if !self.0.ignored.is_empty() {
            let pair = |&pair: &[usize; 2]| list(move || pair.into_iter());
            entry(f, "ignored", list(|| self.0.ignored.iter().map(pair)))?;
        }
        f.write_str(", \"bodies\": [")?;
        for (index, body) in self.0.bodies.iter().enumerate() {
            write!(f, "{}\n  {}", if index == 0 { "" } else { "," }, Json(body))?;
        }
        f.write_str("\n]}\n")
    }
}

impl Display for Json<&Body> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let body = self.0;
        open_shape(f, body.shape())?;
        pose(f, body.pose())?;
        flag(f, "fixed", body.is_fixed())?;
        flag(f, "sensor", body.is_sensor())?;
        flag(f, "disabled", !body.is_enabled())?;
        flag(f, "bullet", body.is_bullet())?;
        flag(f, "welded", body.is_welded())?;
        for (key, bits, default) in [
            ("membership", body.filter().membership(), u64::MAX),
            ("mask", body.filter().mask(), u64::MAX),
            ("user_data", body.user_data(), 0),
            ("owner", body.owner(), 0),
        ] {
            if bits != default {
                entry(f, key, bits)?;
            }
        }
        f.write_str("}")
    }
}

impl Display for Json<&(Pose, Shape)> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (child_pose, shape) = self.0;
        open_shape(f, shape)?;
        pose(f, *child_pose)?;
        f.write_str("}")
    }
}

impl Display for Json<Option<&Shape>> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.0 {
            Some(shape) => open_shape(f, shape)?,
            None => f.write_str("{")?,
        }
        f.write_str("}")
    }
}

impl Display for Json<([i32; 2], Tile)> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let ([x, y], tile) = self.0;
        write!(f, "{{\"cell\": [{x}, {y}], \"shape\": {}", tile.index())?;
        for (key, set) in FLIP_KEYS.into_iter().zip(tile.flips()) {
            flag(f, key, set)?;
        }
        if tile.tag() != 0 {
            entry(f, "tag", tile.tag())?;
        }
        f.write_str("}")
    }
}

impl Display for Json<Vec2> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "[{:?}, {:?}]", self.0.x, self.0.y)
    }
}

/// Begins an object with a shape's keys.
fn open_shape(f: &mut Formatter<'_>, shape: &Shape) -> Result {
    let open = |f: &mut Formatter<'_>, kind| write!(f, "{{\"kind\": \"{kind}\"");
    let ends = |f: &mut Formatter<'_>, kind, a, b| {
        open(f, kind)?;
        entry(f, "a", Json::<Vec2>(a))?;
        entry(f, "b", Json::<Vec2>(b))
    };
    match shape.view() {
        ShapeView::Point => open(f, "point")?,
        ShapeView::Circle { .. } => open(f, "circle")?,
        ShapeView::Segment { a, b } => ends(f, "segment", a, b)?,
        ShapeView::Capsule { a, b, .. } => ends(f, "capsule", a, b)?,
        ShapeView::Line { a, b, .. } => ends(f, "line", a, b)?,
        ShapeView::Rectangle { width, height, .. } => {
            open(f, "rectangle")?;
            write!(f, ", \"width\": {width:?}, \"height\": {height:?}")?;
        }
        ShapeView::Polygon { points, holes, .. } => {
            open(f, "polygon")?;
            entry(f, "points", path(points))?;
            if !holes.is_empty() {
                entry(f, "holes", list(|| holes.iter().map(|hole| path(hole))))?;
            }
        }
        ShapeView::Polyline {
            points,
            closed,
            one_sided,
            ..
        } => {
            open(f, "polyline")?;
            entry(f, "points", path(points))?;
            flag(f, "closed", closed)?;
            flag(f, "one_sided", one_sided)?;
        }
        ShapeView::Tiles {
            tile_size, cells, ..
        } => {
            open(f, "tiles")?;
            entry(f, "tile_size", Json(tile_size))?;
            let cell = |cell: [i32; 2]| list(move || cell.into_iter());
            entry(f, "cells", list(|| cells.iter().map(cell)))?;
        }
        ShapeView::TileMap { set, cells, .. } => {
            open(f, "tile_map")?;
            entry(f, "tile_size", Json(set.tile_size()))?;
            number_unless_zero(f, "weld", set.weld())?;
            entry(f, "shapes", list(|| set.shapes().map(Json)))?;
            entry(f, "cells", list(|| cells.iter().map(Json)))?;
        }
        ShapeView::Compound { children, .. } => {
            open(f, "compound")?;
            entry(f, "children", list(|| children.iter().map(Json)))?;
        }
        ShapeView::HalfPlane { point, normal, .. } => {
            open(f, "half_plane")?;
            entry(f, "point", Json(point))?;
            entry(f, "normal", Json(normal))?;
        }
    }
    number_unless_zero(f, "radius", shape.radius())
}

fn pose(f: &mut Formatter<'_>, pose: Pose) -> Result {
    let (position, rot) = (pose.position(), pose.rot());
    if [position.x, position.y].map(f64::to_bits) != [0, 0] {
        entry(f, "position", Json(position))?;
    }
    match exact_degrees(rot) {
        Some(degrees) => number_unless_zero(f, "degrees", degrees),
        None => entry(f, "cos_sin", Json(Vec2::new(rot.cos(), rot.sin()))),
    }
}

/// The angle as a person would type it, if that gives the same bits.
fn exact_degrees(rot: Rot) -> Option<f64> {
    let bits = |rot: Rot| [rot.cos(), rot.sin()].map(f64::to_bits);
    let typed = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let candidates = [0.0, 360.0, -360.0].map(|turn| typed(rot.degrees() + turn));
    (candidates.into_iter()).find(|&degrees| bits(Rot::from_degrees(degrees)) == bits(rot))
}

fn entry(f: &mut Formatter<'_>, key: &str, value: impl Display) -> Result {
    write!(f, ", \"{key}\": {value}")
}

fn flag(f: &mut Formatter<'_>, key: &str, set: bool) -> Result {
    if set { entry(f, key, true) } else { Ok(()) }
}

fn number_unless_zero(f: &mut Formatter<'_>, key: &str, number: f64) -> Result {
    if number == 0.0 {
        return Ok(());
    }
    entry(f, key, format_args!("{number:?}"))
}

fn path(points: &[Vec2]) -> impl Display {
    list(|| points.iter().copied().map(Json))
}

fn list<I: Iterator<Item: Display>>(items: impl Fn() -> I) -> impl Display {
    std::fmt::from_fn(move |f| {
        f.write_str("[")?;
        for (index, item) in items().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str("]")
    })
}
