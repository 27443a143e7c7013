//! A shape as convex pieces, which are what the library's movers take.

use hitgrid::{Part, Pose, Shape, ShapeView, Vec2, geometry};

pub(super) fn is_convex(shape: &Shape) -> bool {
    use ShapeView::{Capsule, Circle, Point, Polygon, Rectangle, Segment};
    match shape.view() {
        Polygon { points, holes, .. } => {
            holes.is_empty()
                && geometry::Polygon::new(points.iter().copied()).is_ok_and(|it| it.is_convex())
        }
        view => matches!(
            view,
            Point | Circle { .. } | Segment { .. } | Capsule { .. } | Rectangle { .. }
        ),
    }
}

/// Each with its pose and part. A concave polygon gives its edges, which nothing gets past. Tile maps
/// and one-sided edges give none.
pub(super) fn convex_pieces(shape: &Shape) -> Option<Vec<(Pose, Shape, Part)>> {
    if is_convex(shape) {
        return Some(vec![(Pose::IDENTITY, shape.clone(), Part::Whole)]);
    }
    let (mut pieces, radius) = (Vec::new(), shape.radius());
    let mut add_edges = |ring: u32, points: &[Vec2], is_closed: bool| {
        let ends = points
            .iter()
            .skip(1)
            .chain(points.first().filter(|_| is_closed));
        for ((&a, &b), index) in points.iter().zip(ends).zip(0..) {
            let edge = Shape::capsule(a, b, radius).ok()?;
            pieces.push((Pose::IDENTITY, edge, Part::Edge { ring, index }));
        }
        Some(())
    };
    match shape.view() {
        ShapeView::Polygon { points, holes, .. } => {
            add_edges(0, points, true)?;
            (holes.iter().zip(1..)).try_for_each(|(it, ring)| add_edges(ring, it, true))?;
        }
        ShapeView::Polyline {
            points,
            closed,
            one_sided: false,
            ..
        } => add_edges(0, points, closed)?,
        ShapeView::Compound { children, .. } => {
            for ((outer, child), index) in children.iter().zip(0..) {
                for (inner, piece, _) in convex_pieces(child)? {
                    let piece = piece.rounded(radius).ok()?;
                    pieces.push((*outer * inner, piece, Part::Child(index)));
                }
            }
        }
        _ => return None,
    }
    Some(pieces)
}
