//! Welds a tile's shape to the sides of its cell, and its pieces to each other.

use crate::error::{Error, Result};
use crate::math::{Bounds, Pose, Vec2, sort_by};
use crate::shape::Shape;
use crate::surface::{Edge, EdgeKind};

/// A piece that is thinner than the weld distance would collapse, so it tries these shares of it.
const WELD_SHARES: [f64; 5] = [1.0, 0.5, 0.25, 0.125, 0.0];

/// The outline of the union of the solid pieces, and then one side of each line.
pub(super) fn edges(shape: &Shape, size: Vec2, weld: f64) -> Result<Vec<Edge>> {
    let mut pieces = Vec::new();
    gather(shape, Pose::IDENTITY, &mut pieces)?;
    // The coordinates that later pieces are drawn to, on each axis.
    let mut guides = [Vec::new(), Vec::new()];
    let (mut solids, mut lines) = (Vec::new(), Vec::new());
    for piece in pieces {
        let piece = welded(&piece, size, weld, &guides)?;
        let edges = edges_of(&piece);
        for point in edges.iter().flat_map(Edge::ends) {
            guides[0].push(point.x);
            guides[1].push(point.y);
        }
        if edges.iter().any(|edge| edge.kind == EdgeKind::Solid) {
            solids.push((Pose::IDENTITY, piece));
        } else {
            let is_front = |edge: &Edge| edge.kind != EdgeKind::Back && edge.start != edge.end;
            lines.extend(edges.into_iter().filter(is_front));
        }
    }
    if solids.is_empty() {
        return Ok(lines);
    }
    let union = Shape::compound(solids)?;
    if union.as_concave().is_some_and(|union| union.is_layered()) {
        let needed = "simple enough for its pieces to be joined, to be a tile";
        return Err(Error::WrongShape { needed });
    }
    Ok([edges_of(&union), lines].concat())
}

/// Lists a shape's pieces, each with its pose applied to its vertices.
fn gather(shape: &Shape, pose: Pose, pieces: &mut Vec<Shape>) -> Result<()> {
    let is_sharp = shape.radius() == 0.0;
    if let Some(compound) = shape
        .as_concave()
        .and_then(|it| it.as_compound())
        .filter(|_| is_sharp)
    {
        return (compound.children.iter())
            .try_for_each(|(own, child)| gather(child, pose * *own, pieces));
    }
    let needed =
        "made of rectangles, polygons, segments and polylines with no radius, to be a tile";
    let piece = shape.with_vertices(&|point| pose.apply(point), false);
    pieces.push((piece.filter(|_| is_sharp)).ok_or(Error::WrongShape { needed })??);
    Ok(())
}

fn welded(piece: &Shape, size: Vec2, weld: f64, guides: &[Vec<f64>; 2]) -> Result<Shape> {
    let cell = Bounds::new(Vec2::ZERO, size).grown(weld);
    let is_inside = |bounds: Bounds| cell.union(bounds) == cell;
    if !piece.bounds(Pose::IDENTITY)?.is_none_or(is_inside) {
        let needed = "between the origin and the tile size, give or take the weld distance";
        return Err(Error::WrongShape { needed });
    }
    let attempt = |share: f64| {
        let along = |axis: usize, at, side| snapped(at, side, share * weld, &guides[axis]);
        let snap = |p: Vec2| Vec2::new(along(0, p.x, size.x), along(1, p.y, size.y));
        piece.with_vertices(&snap, false)?.ok()
    };
    let needed = "of some area within its cell, to be a tile";
    (WELD_SHARES.into_iter().find_map(attempt)).ok_or(Error::WrongShape { needed })
}

fn snapped(at: f64, side: f64, weld: f64, guides: &[f64]) -> f64 {
    if at <= weld {
        return 0.0;
    }
    if at >= side - weld {
        return side;
    }
    let distance = |guide: &f64| (guide - at).abs();
    let near = guides.iter().copied().filter(|it| distance(it) <= weld);
    (near.min_by(|a, b| distance(a).total_cmp(&distance(b)))).unwrap_or(at)
}

fn edges_of(shape: &Shape) -> Vec<Edge> {
    let mut edges = Vec::new();
    if let Some(outline) = shape.exposed_edges() {
        outline.for_each(|edge| edges.push(*edge));
    }
    sort_by(&mut edges, |one, other| one.id.cmp(&other.id));
    edges
}
