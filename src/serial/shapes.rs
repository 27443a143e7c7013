//! Shapes as a flat table, in which each refers to earlier ones. So a shared shape is stored once,
//! and no depth of nesting reaches the stack.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Refusal, through_record};
use crate::math::{Pose, Vec2};
use crate::shape::{Shape, ShapeView, Tile, TileSet};

/// A core and a radius. New cores go at the end, since a snapshot stores a core's position here.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShapeRecord {
    core: Core,
    radius: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Core {
    Point,
    Segment([Vec2; 2]),
    Rectangle([f64; 2]),
    Polygon {
        points: Vec<Vec2>,
        holes: Vec<Vec<Vec2>>,
    },
    Polyline {
        points: Vec<Vec2>,
        closed: bool,
        one_sided: bool,
    },
    Tiles {
        tile_size: Vec2,
        cells: Vec<[i32; 2]>,
    },
    TileMap(Box<TileMap>),
    Compound(Vec<(Pose, u32)>),
    Line([Vec2; 2]),
    HalfPlane {
        point: Vec2,
        normal: Vec2,
    },
}

#[derive(Serialize, Deserialize)]
struct TileMap {
    tile_size: Vec2,
    weld: f64,
    shapes: Vec<Option<u32>>,
    cells: Vec<([i32; 2], Tile)>,
}

/// A table that is being written.
#[derive(Default)]
pub(crate) struct ShapeTable<'a> {
    pub records: Vec<ShapeRecord>,
    by_address: HashMap<usize, u32>,
    /// The simplest shapes have no address, but often come in runs.
    latest: Option<(&'a Shape, u32)>,
}

impl<'a> ShapeTable<'a> {
    /// Returns the shape's position in the table.
    pub(crate) fn add(&mut self, shape: &'a Shape) -> u32 {
        if let Some((_, index)) = self.latest.filter(|(latest, _)| latest.is_clone_of(shape)) {
            return index;
        }
        let known = shape
            .address()
            .and_then(|address| self.by_address.get(&address).copied());
        let index = known.unwrap_or_else(|| {
            let (core, radius) = (self.core(shape), shape.radius());
            let index = self.records.len() as u32;
            self.records.push(ShapeRecord { core, radius });
            self.by_address
                .extend(shape.address().map(|address| (address, index)));
            index
        });
        self.latest = Some((shape, index));
        index
    }

    fn core(&mut self, shape: &'a Shape) -> Core {
        match shape.view() {
            ShapeView::Point | ShapeView::Circle { .. } => Core::Point,
            ShapeView::Segment { a, b } | ShapeView::Capsule { a, b, .. } => Core::Segment([a, b]),
            ShapeView::Rectangle { width, height, .. } => Core::Rectangle([width, height]),
            ShapeView::Polygon { points, holes, .. } => Core::Polygon {
                points: points.into(),
                holes: holes.into(),
            },
            ShapeView::Polyline {
                points,
                closed,
                one_sided,
                ..
            } => Core::Polyline {
                points: points.into(),
                closed,
                one_sided,
            },
            ShapeView::Tiles {
                tile_size, cells, ..
            } => Core::Tiles {
                tile_size,
                cells: cells.iter().collect(),
            },
            ShapeView::TileMap { set, cells, .. } => Core::TileMap(Box::new(TileMap {
                tile_size: set.tile_size(),
                weld: set.weld(),
                shapes: set.shapes().map(|it| Some(self.add(it?))).collect(),
                cells: cells.iter().collect(),
            })),
            ShapeView::Compound { children, .. } => Core::Compound(
                children
                    .iter()
                    .map(|(pose, it)| (*pose, self.add(it)))
                    .collect(),
            ),
            ShapeView::Line { a, b, .. } => Core::Line([a, b]),
            ShapeView::HalfPlane { point, normal, .. } => Core::HalfPlane { point, normal },
        }
    }
}

/// Builds each shape of a table with its constructor.
pub(crate) fn build_shapes(records: Vec<ShapeRecord>) -> Result<Vec<Shape>, Refusal> {
    let mut shapes = Vec::with_capacity(records.len());
    for ShapeRecord { core, radius } in records {
        let core = build_core(core, &shapes)?;
        shapes.push(if radius == 0.0 {
            core
        } else {
            core.rounded(radius)?
        });
    }
    Ok(shapes)
}

pub(crate) fn shape_at(shapes: &[Shape], index: u32) -> Result<Shape, Refusal> {
    let missing = || format!("shape {index} is used before it is given").into();
    shapes.get(index as usize).cloned().ok_or_else(missing)
}

fn build_core(core: Core, earlier: &[Shape]) -> Result<Shape, Refusal> {
    Ok(match core {
        Core::Point => Shape::point(),
        Core::Segment([a, b]) => Shape::segment(a, b)?,
        Core::Rectangle([width, height]) => Shape::rectangle(width, height)?,
        Core::Polygon { points, holes } => Shape::polygon_with_holes(points, holes)?,
        Core::Polyline {
            points,
            closed,
            one_sided,
        } => Shape::any_polyline(points, closed, one_sided)?,
        Core::Tiles { tile_size, cells } => Shape::tiles(tile_size, cells)?,
        Core::TileMap(map) => {
            let mut set = TileSet::new(map.tile_size, map.weld)?;
            for index in map.shapes {
                set.add(index.map(|index| shape_at(earlier, index)).transpose()?)?;
            }
            Shape::tile_map(&set, map.cells)?
        }
        Core::Compound(children) => {
            let child = |(pose, index)| Ok((pose, shape_at(earlier, index)?));
            Shape::compound(
                children
                    .into_iter()
                    .map(child)
                    .collect::<Result<Vec<_>, Refusal>>()?,
            )?
        }
        Core::Line([a, b]) => Shape::line(a, b)?,
        Core::HalfPlane { point, normal } => Shape::half_plane(point, normal)?,
    })
}

// A lone shape is the last of its table.
through_record!(
    Shape,
    Vec<ShapeRecord>,
    |it| {
        let mut table = ShapeTable::default();
        table.add(it);
        table.records
    },
    |records| Ok(build_shapes(records)?
        .pop()
        .ok_or("the list of shapes is empty")?),
);
