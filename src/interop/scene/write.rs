//! From bodies to records. A key that has its default value is left out.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use super::records::{Bits, BodyRecord, Point, SceneRecord, TileRecord, Whole};
use super::{Scene, VERSION};
use crate::{Body, Pose, Rot, Shape, ShapeView, Tile, Vec2};

pub(super) fn scene(scene: &Scene) -> String {
    let bodies = Vec::from_iter(scene.bodies.iter().map(body));
    let ignored = scene.ignored.iter().map(|pair| pair.map(Whole));
    let header = json(&SceneRecord {
        version: Some(Whole(VERSION)),
        contact_margin: unless(0.0, scene.contact_margin),
        period: unless([None; 2], scene.period),
        ignored: (ignored.len() > 0).then(|| ignored.collect()),
        bodies: Some(Vec::new()),
    });
    // The list of bodies comes last, and has one to a line.
    let lines = Vec::from_iter(bodies.iter().map(|it| format!("\n  {it}")));
    format!(
        "{}{}\n]}}\n",
        header.get().trim_end_matches("]}"),
        lines.join(",")
    )
}

fn body(body: &Body) -> Box<RawValue> {
    let record = BodyRecord {
        fixed: unless(false, body.fixed),
        sensor: unless(false, body.sensor),
        disabled: unless(false, !body.enabled),
        bullet: unless(false, body.bullet),
        welded: unless(false, body.welded),
        membership: unless(u64::MAX, body.filter.membership()).map(Bits),
        mask: unless(u64::MAX, body.filter.mask()).map(Bits),
        user_data: unless(0, body.user_data).map(Bits),
        owner: unless(0, body.owner).map(Bits),
        ..posed(body.pose)
    };
    shape(&body.shape, record)
}

/// Adds a shape's keys to a record, and writes it.
fn shape(shape: &Shape, record: BodyRecord<'_>) -> Box<RawValue> {
    let (texts, cell_texts): (Vec<_>, Vec<_>);
    let mut it = BodyRecord {
        radius: unless(0.0, shape.radius()),
        ..record
    };
    let path = |points: &[Vec2]| Vec::from_iter(points.iter().copied().map(Point));
    let mut ends = |kind, a, b| {
        (it.a, it.b) = (Some(Point(a)), Some(Point(b)));
        kind
    };
    let kind = match shape.view() {
        ShapeView::Point => "point",
        ShapeView::Circle { .. } => "circle",
        ShapeView::Segment { a, b } => ends("segment", a, b),
        ShapeView::Capsule { a, b, .. } => ends("capsule", a, b),
        ShapeView::Line { a, b, .. } => ends("line", a, b),
        ShapeView::Rectangle { width, height, .. } => {
            (it.width, it.height) = (Some(width), Some(height));
            "rectangle"
        }
        ShapeView::Polygon { points, holes, .. } => {
            it.points = Some(path(points));
            it.holes = (!holes.is_empty()).then(|| holes.iter().map(|it| path(it)).collect());
            "polygon"
        }
        ShapeView::Polyline {
            points,
            closed,
            one_sided,
            ..
        } => {
            it.points = Some(path(points));
            (it.closed, it.one_sided) = (unless(false, closed), unless(false, one_sided));
            "polyline"
        }
        ShapeView::Tiles {
            tile_size, cells, ..
        } => {
            cell_texts = cells.iter().map(|it| json(&it)).collect();
            (it.tile_size, it.cells) = (Some(tile_size), list(&cell_texts));
            "tiles"
        }
        ShapeView::TileMap { set, cells, .. } => {
            let entry = |it: Option<_>| match it {
                Some(it) => self::shape(it, BodyRecord::default()),
                None => json(&BodyRecord::default()),
            };
            (texts, cell_texts) = (
                set.shapes().map(entry).collect(),
                cells.iter().map(tile).collect(),
            );
            (it.tile_size, it.weld) = (Some(set.tile_size()), unless(0.0, set.weld()));
            (it.shapes, it.cells) = (list(&texts), list(&cell_texts));
            "tile_map"
        }
        ShapeView::Compound { children, .. } => {
            texts = children
                .iter()
                .map(|it| self::shape(&it.1, posed(it.0)))
                .collect();
            it.children = list(&texts);
            "compound"
        }
        ShapeView::HalfPlane { point, normal, .. } => {
            (it.point, it.normal) = (Some(Point(point)), Some(normal));
            "half_plane"
        }
    };
    it.kind = Some(kind.into());
    json(&it)
}

fn tile((cell, tile): ([i32; 2], Tile)) -> Box<RawValue> {
    let [transposed, flipped_x, flipped_y] = tile.flips().map(|it| unless(false, it));
    json(&TileRecord {
        cell: Some(cell.map(Whole)),
        shape: Some(Whole(tile.index())),
        transposed,
        flipped_x,
        flipped_y,
        tag: unless(0, tile.tag()).map(Bits),
    })
}

fn posed<'a>(pose: Pose) -> BodyRecord<'a> {
    let (position, rot) = (pose.position(), pose.rot());
    let degrees = exact_degrees(rot);
    BodyRecord {
        position: ([position.x, position.y].map(f64::to_bits) != [0, 0]).then_some(Point(position)),
        degrees: degrees.and_then(|it| unless(0.0, it)),
        cos_sin: degrees.is_none().then(|| Vec2::new(rot.cos(), rot.sin())),
        ..BodyRecord::default()
    }
}

/// The angle as a person would type it, if that gives the same bits.
fn exact_degrees(rot: Rot) -> Option<f64> {
    let bits = |rot: Rot| [rot.cos(), rot.sin()].map(f64::to_bits);
    let typed = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let candidates = [0.0, 360.0, -360.0].map(|turn| typed(rot.degrees() + turn));
    (candidates.into_iter()).find(|&degrees| bits(Rot::from_degrees(degrees)) == bits(rot))
}

fn unless<T: PartialEq>(default: T, value: T) -> Option<T> {
    (value != default).then_some(value)
}

fn list(texts: &[Box<RawValue>]) -> Option<Vec<&RawValue>> {
    Some(texts.iter().map(Box::as_ref).collect())
}

fn json(record: &impl Serialize) -> Box<RawValue> {
    let mut bytes = Vec::new();
    let written = record.serialize(&mut Serializer::with_formatter(&mut bytes, Spaced));
    (written.and_then(|()| serde_json::from_slice(&bytes))).expect("a record is valid JSON")
}

/// One line, with a space after each comma and colon.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        to: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        to.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        to: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(to, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, to: &mut W) -> io::Result<()> {
        to.write_all(b": ")
    }
}
