//! Every part of one shape that another touches.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Deref};

use smallvec::SmallVec;

use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::narrow;
use crate::shape::{Posed, Shape, ShapeView};
use crate::surface::{EdgeKind, Part};

/// A [`Part`] with the compounds' children that lead to it, outermost first. It dereferences to a
/// slice, which is never empty: `[Child(2), Tile([5, 0])]` is a tile of a compound's third child.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PartPath(SmallVec<[Part; 2]>);

impl PartPath {
    /// The innermost part.
    #[must_use]
    pub fn part(&self) -> Part {
        self.0.last().copied().unwrap_or_default()
    }
}

impl Deref for PartPath {
    type Target = [Part];
    fn deref(&self) -> &[Part] {
        &self.0
    }
}

/// All the edges, tiles and children of `target` that `shape` touches or overlaps, in order. Tiles
/// deep inside a map count too. The list is empty exactly when the two do not touch.
///
/// A convex target gives [`Part::Whole`], as does a polygon that is touched away from its edges.
///
/// ```
/// use hitgrid::{Part, Pose, Shape, query};
///
/// let wall = Shape::tiles([1.0, 1.0], (0..10).map(|x| [x, 0]))?;
/// let blast = Shape::circle(0.8)?;
/// let parts = query::parts_touching(&blast, Pose::at([4.5, 0.5]), &wall, Pose::IDENTITY)?;
/// let tiles: Vec<Part> = parts.iter().map(|path| path.part()).collect();
/// assert_eq!(tiles, [3, 4, 5].map(|x| Part::Tile([x, 0])));
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn parts_touching(
    shape: &Shape,
    pose: Pose,
    target: &Shape,
    target_pose: Pose,
) -> Result<Vec<PartPath>> {
    let (probe, target) = (Posed::new(shape, pose)?, Posed::new(target, target_pose)?);
    Ok(parts_of(probe, [target]))
}

/// `images` are one shape at several poses.
pub(crate) fn parts_of<'a>(
    probe: Posed<'_>,
    images: impl IntoIterator<Item = Posed<'a>>,
) -> Vec<PartPath> {
    let mut paths = BTreeSet::new();
    for target in images {
        if narrow::touches(probe, target, 0.0) {
            add_paths(probe, target, 0.0, &PartPath(SmallVec::new()), &mut paths);
        }
    }
    paths.into_iter().collect()
}

/// For a target that is touched. `margin` is the rounding of the compounds about it.
fn add_paths(
    probe: Posed<'_>,
    target: Posed<'_>,
    margin: f64,
    parents: &PartPath,
    paths: &mut BTreeSet<PartPath>,
) {
    let parts = touched_parts(probe, target, margin);
    if parts.is_empty() {
        let whole = PartPath(SmallVec::from_elem(Part::Whole, 1));
        paths.insert(if parents.is_empty() {
            whole
        } else {
            parents.clone()
        });
    }
    for part in parts {
        let mut path = parents.clone();
        path.0.push(part);
        match (target.shape.view(), part) {
            (ShapeView::Compound { children, radius }, Part::Child(index)) => {
                let (pose, shape) = &children[index as usize];
                let pose = target.pose * *pose;
                add_paths(probe, Posed { shape, pose }, margin + radius, &path, paths);
            }
            _ => drop(paths.insert(path)),
        }
    }
}

fn touched_parts(probe: Posed<'_>, target: Posed<'_>, margin: f64) -> BTreeSet<Part> {
    let mut parts = BTreeSet::new();
    let Some(outline) = (target.shape.as_concave()).and(target.shape.input_edges()) else {
        return parts;
    };
    let reach = outline.greatest_radius() + margin + tolerance::band(target.max_abs() + margin);
    let region = (probe.loose_bounds()).map_or(outline.bounds(), |bounds| {
        bounds.posed(target.pose.inverse()).grown(reach)
    });
    let touches = |piece: Result<Shape>, pose: Pose, radius: f64| {
        let piece = piece.and_then(|core| core.rounded(radius));
        piece.is_ok_and(|shape| {
            narrow::touches(
                probe,
                Posed {
                    shape: &shape,
                    pose,
                },
                margin,
            )
        })
    };
    let _ = outline.overlapping::<()>(region, |edge| {
        if edge.kind != EdgeKind::Back
            && !parts.contains(&edge.part)
            && touches(
                Shape::segment(edge.start, edge.end),
                target.pose,
                edge.radius,
            )
        {
            parts.insert(edge.part);
        }
        ControlFlow::Continue(())
    });

    // A tile or child can also be touched away from the outline.
    let mut add_if = |part: Part, is_touched: &dyn Fn() -> bool| {
        if !parts.contains(&part) && is_touched() {
            parts.insert(part);
        }
    };
    match target.shape.view() {
        ShapeView::Tiles {
            tile_size,
            cells,
            radius,
        } => {
            for cell in cells_in(region, tile_size, || cells.iter()) {
                let alone = || touches(Shape::tiles(tile_size, [cell]), target.pose, radius);
                add_if(Part::Tile(cell), &|| cells.contains(cell) && alone());
            }
        }
        ShapeView::TileMap { set, cells, radius } => {
            for cell in cells_in(region, set.tile_size(), || cells.iter().map(|it| it.0)) {
                let alone =
                    |tile| touches(Shape::tile_map(set, [(cell, tile)]), target.pose, radius);
                add_if(Part::Tile(cell), &|| cells.get(cell).is_some_and(alone));
            }
        }
        ShapeView::Compound { children, radius } => {
            for ((pose, shape), index) in children.iter().zip(0..) {
                let is_near = (Posed { shape, pose: *pose }.loose_bounds())
                    .is_some_and(|it| it.intersects(region));
                let child = Posed {
                    shape,
                    pose: target.pose * *pose,
                };
                add_if(Part::Child(index), &|| {
                    is_near && narrow::touches(probe, child, margin + radius)
                });
            }
        }
        _ => {}
    }
    parts
}

/// The cells that meet a region, leaving out empty ones where that is quicker.
fn cells_in<I: Iterator<Item = [i32; 2]>>(
    region: Bounds,
    size: Vec2,
    filled: impl Fn() -> I,
) -> Vec<[i32; 2]> {
    let range = |low: f64, high: f64, side: f64| {
        (low / side - 1.0).floor() as i32..=(high / side).ceil() as i32
    };
    let columns = range(region.min.x, region.max.x, size.x);
    let rows = range(region.min.y, region.max.y, size.y);
    let count = (columns.size_hint().0).saturating_mul(rows.size_hint().0);
    match filled().nth(count) {
        Some(_) => rows
            .flat_map(|y| columns.clone().map(move |x| [x, y]))
            .collect(),
        None => filled()
            .filter(|[x, y]| columns.contains(x) && rows.contains(y))
            .collect(),
    }
}
