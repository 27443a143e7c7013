//! Shapes as a flat table, in which each refers to earlier ones. So equal shapes are stored once,
//! and no depth of nesting reaches the stack.

mod budget;
mod read;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use read::{build_shapes, shape_at};
pub(crate) use write::ShapeTable;

use super::through_record;
use crate::math::{Pose, Vec2};
use crate::shape::{Shape, Tile};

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
    /// Tiles from the set of an earlier map.
    Placed {
        set: u32,
        cells: Vec<([i32; 2], Tile)>,
    },
    /// An earlier concave shape, whose edges it shares.
    Copy(u32),
}

#[derive(Serialize, Deserialize)]
struct TileMap {
    tile_size: Vec2,
    weld: f64,
    shapes: Vec<Option<u32>>,
    cells: Vec<([i32; 2], Tile)>,
}

// A lone shape is the last of its table.
through_record!(
    Shape,
    Vec<ShapeRecord>,
    |it| {
        let mut table = ShapeTable::default();
        table.add(it);
        table.finish()
    },
    |records| Ok(build_shapes(records)?
        .pop()
        .ok_or("the list of shapes is empty")?),
);
