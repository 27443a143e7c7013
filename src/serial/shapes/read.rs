//! Builds each shape of a table with its constructor.

use std::collections::hash_map::{Entry, HashMap};

use super::budget::{self, TileKey};
use super::{Core, ShapeRecord};
use crate::serial::{Refusal, require};
use crate::shape::{Kind, Shape, ShapeView, TileSet};

pub(crate) fn build_shapes(records: Vec<ShapeRecord>) -> Result<Vec<Shape>, Refusal> {
    budget::check(&records)?;
    let (mut shapes, mut tiles) = (Vec::with_capacity(records.len()), HashMap::new());
    for ShapeRecord { core, radius } in records {
        let core = build_core(core, &shapes, &mut tiles)?;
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

/// `tiles` has each tile that was built so far, as a set of its own.
fn build_core(
    core: Core,
    earlier: &[Shape],
    tiles: &mut HashMap<TileKey, TileSet>,
) -> Result<Shape, Refusal> {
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
            for &index in &map.shapes {
                set.append(match tiles.entry(map.key_of(index)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => {
                        let mut sole = TileSet::new(map.tile_size, map.weld)?;
                        sole.add(index.map(|index| shape_at(earlier, index)).transpose()?)?;
                        unknown.insert(sole)
                    }
                });
            }
            Shape::tile_map(&set, map.cells)?
        }
        Core::Placed { set, cells } => match shape_at(earlier, set)?.view() {
            ShapeView::TileMap { set, .. } => Shape::tile_map(set, cells)?,
            _ => return Err("a tile set is taken from a shape that has none".into()),
        },
        Core::Copy(index) => {
            let shape = shape_at(earlier, index)?;
            require(shape.kind() == Kind::Concave, "a convex shape is copied")?;
            shape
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
