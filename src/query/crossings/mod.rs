//! Where two outlines meet.

mod tidy;

use std::cell::OnceCell;
use std::ops::ControlFlow;

use super::contour::{CircularArc, Contour, Curve, Face, meet, nearest_on_outline};
use crate::error::Result;
use crate::geometry::exact::ring_edges;
use crate::geometry::{Circle, Line, Segment};
use crate::math::tree::Tree;
use crate::math::{Bounds, Pose, Vec2};
use crate::shape::{Posed, Shape, ShapeView};
use crate::surface::Part;

/// A place that two outlines share, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Crossing {
    /// They cross or touch at one point.
    Point(Vec2),
    /// They run straight together. `a` is the end with the lesser x, or else the lesser y.
    Segment(Segment),
    /// They run together along part of a circle.
    Arc(CircularArc),
    /// They share a whole circle.
    Circle(Circle),
    /// They share a whole line. Only lines and half-planes do.
    Line(Line),
}

/// Every place where the outlines of two shapes meet, each once, sorted by x and then y.
///
/// A stretch is as long as it can be, and no point is listed that lies on one. It is sorted by
/// where it starts. Only true outlines count: no seam between tiles or children, and nothing that
/// is buried in its own shape. So a shape wholly inside another has no crossings. A point, segment,
/// polyline or line is its own outline, on both sides.
///
/// The answer is exact for the posed vertices and for circles, and points are rounded once. The
/// outlines of compounds and other rounded shapes have to be computed, so they also meet whatever
/// comes within rounding of them.
///
/// ```
/// use hitgrid::query::{self, Crossing};
/// use hitgrid::{Pose, Shape, Vec2};
///
/// let (circle, line) = (Shape::circle(5.0)?, Shape::line([3.0, 0.0], [3.0, 1.0])?);
/// assert_eq!(
///     query::crossings(&circle, Pose::IDENTITY, &line, Pose::IDENTITY)?,
///     [Vec2::new(3.0, -4.0), Vec2::new(3.0, 4.0)].map(Crossing::Point),
/// );
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn crossings(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<Vec<Crossing>> {
    let a = Contour::new(Posed::new(a, pose_a)?);
    let b = Contour::new(Posed::new(b, pose_b)?);
    // List the outline with fewer faces near the other, so that a large one is only searched.
    let mut limit = 16_usize;
    loop {
        for (listed, searched) in [(&a, &b), (&b, &a)] {
            if let Some(faces) = listed.faces_within(searched.bounds(), limit) {
                return Ok(shared(listed, &faces, searched));
            }
        }
        limit = limit.saturating_mul(4);
    }
}

/// [`crossings`], each with the edge, tile or child of either shape that it is on.
///
/// Here a convex polygon names its edges as any other polygon does, and those of a rectangle count
/// counter-clockwise from its side toward +x. Where parts meet it gives one of them, and for a
/// stretch the one at its middle.
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn crossings_with_parts(
    a: &Shape,
    pose_a: Pose,
    b: &Shape,
    pose_b: Pose,
) -> Result<Vec<(Crossing, [Part; 2])>> {
    let posed = [Posed::new(a, pose_a)?, Posed::new(b, pose_b)?];
    let named = |it: Crossing| (it, posed.map(|posed| part_at(posed, it.middle())));
    Ok(Vec::from_iter(
        crossings(a, pose_a, b, pose_b)?.into_iter().map(named),
    ))
}

fn part_at(posed: Posed<'_>, point: Vec2) -> Part {
    let local = posed.pose.apply_inverse(point);
    let nearest_edge = |ring: &[Vec2]| {
        let edges = ring_edges(ring).zip(0..).filter(|([a, b], _)| a != b);
        let distance = |ends| Segment::unchecked(ends).rough_offset(local).length();
        let nearest = edges.min_by_key(|&(ends, _)| distance(ends).to_bits());
        nearest.map(|(_, index)| Part::Edge { ring: 0, index })
    };
    match posed.shape.view() {
        _ if posed.shape.as_concave().is_some() => {
            nearest_on_outline(posed, point, None).map(|it| it.part)
        }
        ShapeView::Polygon { points, .. } => nearest_edge(points),
        ShapeView::Rectangle { .. } => nearest_edge(&posed.shape.convex_vertices()),
        _ => None,
    }
    .unwrap_or_default()
}

/// What some `faces` of one contour share with another contour.
fn shared(listed: &Contour<'_>, faces: &[Face], searched: &Contour<'_>) -> Vec<Crossing> {
    let slack = listed.slack + searched.slack;
    let boxes: Vec<Bounds> = faces.iter().map(|face| face.curve.bounds()).collect();
    let tree = Tree::new(&boxes);
    let exposed = vec![OnceCell::new(); faces.len()];
    let near_a_face = |region: Bounds| {
        let region = region.grown(slack);
        let stop_at = |index: usize| match faces[index].curve.may_meet(region) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        tidy::visit(&tree, |bounds| region.intersects(bounds), stop_at).is_break()
    };

    let mut found = Vec::new();
    _ = searched.search(near_a_face, |face| {
        let own_pieces = OnceCell::new();
        let near = |bounds: Bounds| face.curve.may_meet(bounds.grown(slack));
        tidy::visit(&tree, near, |index| {
            let other = &faces[index];
            if near(boxes[index]) && !meet(face.curve, other.curve, slack).is_empty() {
                for &own in own_pieces.get_or_init(|| searched.exposed(&face)) {
                    for &piece in exposed[index].get_or_init(|| listed.exposed(other)) {
                        found.extend(meet(own, piece, slack));
                    }
                }
            }
            ControlFlow::Continue(())
        })
    });
    tidy::tidied(found, slack)
        .into_iter()
        .map(Crossing::of)
        .collect()
}

impl Crossing {
    fn middle(self) -> Vec2 {
        let on = |circle: Circle, normal: Vec2| circle.center() + normal * circle.radius();
        match self {
            Self::Point(point) => point,
            Self::Segment(segment) => segment.a().lerp(segment.b(), 0.5),
            Self::Arc(arc) => on(arc.circle(), arc.normal_at(arc.sweep() / 2.0)),
            Self::Circle(circle) => on(circle, Vec2::X),
            Self::Line(line) => line.origin(),
        }
    }

    fn of(curve: Curve) -> Self {
        match curve {
            Curve::Point(point) => Self::Point(point),
            Curve::Segment(segment) => Self::Segment(segment),
            Curve::Arc(arc) if arc.is_whole() => Self::Circle(arc.circle()),
            Curve::Arc(arc) => Self::Arc(arc),
            Curve::Line(line) => Self::Line(line),
        }
    }
}
