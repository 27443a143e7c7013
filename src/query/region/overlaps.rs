//! Whether the insides of two shapes meet.

use std::ops::ControlFlow::{Break, Continue};

use super::cover::{Cover, any_stretch, any_stretch_of_line};
use super::edges::Edges;
use super::point::{location, may_have_round_seams};
use crate::error::Result;
use crate::geometry::{Location, Segment, exact};
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::narrow;
use crate::query::contour::Contour;
use crate::shape::{Kind, Posed, PosedPlane, Shape};
use crate::surface::{Edge, EdgeKind};

/// Whether two shapes overlap, and do not merely touch. It is exact where touching is.
///
/// They overlap if they [intersect](super::super::intersects) and their insides share a point. Here
/// a point is its own inside, and that of a segment or polyline is all but its two ends. So segments
/// that cross overlap, but not one that ends on another or lies along a polygon's side.
///
/// ```
/// use hitgrid::{Pose, Shape, query};
///
/// let tile = Shape::rectangle(1.0, 1.0)?;
/// let overlaps = |x: f64| query::overlaps(&tile, Pose::IDENTITY, &tile, Pose::at([x, 0.0]));
/// assert!(overlaps(0.999)? && !overlaps(1.0)?);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn overlaps(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Result<bool> {
    let (a, b) = (Posed::new(a, pose_a)?, Posed::new(b, pose_b)?);
    if a.shape.kind().max(b.shape.kind()) <= Kind::Hull {
        let band = tolerance::band(a.max_abs() + b.max_abs());
        match narrow::collide(a, b, 0.0).first() {
            Some(contact) if contact.depth() <= band => {}
            contact => return Ok(contact.is_some()),
        }
    } else if !narrow::touches(a, b, 0.0) {
        return Ok(false);
    }
    Ok(
        match (Edges::of(a), Edges::of(b), a.plane().or(b.plane())) {
            (Some(a), Some(b), _) => {
                surfaces_overlap(&a, &b)
                    || [[&a, &b], [&b, &a]].into_iter().any(|[own, other]| {
                        own.any_near(other.bounds(), &mut |edge| enters(edge, own, other))
                            || (may_have_round_seams(other) && follows_seam(own.posed, other.posed))
                    })
            }
            (Some(edges), _, Some(plane)) | (_, Some(edges), Some(plane)) => {
                enters_plane(&edges, &plane)
            }
            _ => a.plane().zip(b.plane()).is_some_and(planes_overlap),
        },
    )
}

/// Whether two edges are nearer than their radii.
fn surfaces_overlap(a: &Edges<'_>, b: &Edges<'_>) -> bool {
    a.greatest_radius() + b.greatest_radius() > 0.0
        && a.any_near(b.bounds(), &mut |one| {
            b.any_near(one.bounds().grown(one.radius), &mut |other| {
                exact::distance_against(one.ends(), other.ends(), one.radius + other.radius).is_lt()
            })
        })
}

/// Whether the inside of a shape, at one of its edges, meets that of another's core.
fn enters(edge: &Edge, own: &Edges<'_>, other: &Edges<'_>) -> bool {
    let ends @ [p, q] = edge.ends();
    if edge.radius > 0.0 {
        other.encloses(p)
    } else if p == q {
        let is_on_line = &mut |it: &Edge| is_line(it) && holds(it, p);
        location(other.posed, p) == Location::Inside
            || (other.any_near(edge.bounds(), is_on_line) && !is_end(other, p))
    } else if edge.kind == EdgeKind::Solid {
        any_stretch([other], ends, &|[cover]| cover.is_left())
    } else {
        let is_joint = |at: Vec2| !is_end(own, at) && !is_end(other, at);
        let mut crosses = |it: &Edge| {
            let mut on_both = (ends.into_iter().chain(it.ends()))
                .filter(|&at| holds(edge, at) && holds(it, at))
                .peekable();
            (is_line(it) && exact::segments_meet(ends, it.ends()))
                && (on_both.peek().is_none() || on_both.any(is_joint))
        };
        any_stretch([other], ends, &is_within) || other.any_near(edge.bounds(), &mut crosses)
    }
}

fn is_within([cover]: [Cover; 1]) -> bool {
    cover.is_inside() || cover.is_on_line()
}

fn is_line(edge: &Edge) -> bool {
    edge.kind != EdgeKind::Solid
}

fn holds(edge: &Edge, point: Vec2) -> bool {
    Segment::unchecked(edge.ends()).holds(point)
}

/// Whether an odd number of lines end at a point.
fn is_end(edges: &Edges<'_>, point: Vec2) -> bool {
    let mut is_odd = false;
    edges.any_near(Bounds::new(point, point), &mut |edge| {
        is_odd ^= is_line(edge) && (edge.start == point) != (edge.end == point);
        false
    });
    is_odd
}

/// Whether a shape runs between parts of another whose rounding has just closed the gap.
fn follows_seam(own: Posed<'_>, other: Posed<'_>) -> bool {
    let (faces, cutter) = (Contour::new(own), Contour::new(other));
    let (slack, region) = (faces.slack + cutter.slack, cutter.bounds());
    let is_inside = |point| {
        let nearest = super::signed_nearest(other, point);
        nearest.distance < -tolerance::band(own.max_abs() + other.max_abs())
    };
    let found = faces.search(
        |bounds| region.intersects(bounds),
        |face| match face
            .curve
            .kept(&cutter.cuts(face.curve, slack), slack, is_inside)[..]
        {
            [] => Continue(()),
            _ => Break(()),
        },
    );
    found.is_break()
}

fn enters_plane(edges: &Edges<'_>, plane: &PosedPlane) -> bool {
    let mut enters = |edge: &Edge| {
        let reach = plane.radius + edge.radius;
        let [below, above] =
            [reach, -reach].map(|it| edge.ends().map(|p| plane.height_against(p, it)));
        let is_joint = |end: usize| below[end].is_eq() && !is_end(edges, edge.ends()[end]);
        (below[0].min(below[1]).is_lt() && (plane.solid || above[0].max(above[1]).is_gt()))
            || (!plane.solid && reach == 0.0 && is_line(edge) && (0..2).any(is_joint))
    };
    edges.any(&mut enters) || (!plane.solid && any_stretch_of_line(edges, plane.ends(), &is_within))
}

/// For two that touch.
fn planes_overlap((a, b): (PosedPlane, PosedPlane)) -> bool {
    let (a, b) = if b.solid { (b, a) } else { (a, b) };
    let (reach, is_parallel) = (a.radius + b.radius, a.is_parallel_to(&b));
    let is_behind = a.height_against(b.point, reach).is_lt();
    match (a.solid, b.solid) {
        _ if !is_parallel => true,
        (true, true) => is_behind || a.normal.dot(b.normal) > 0.0,
        (true, false) => is_behind,
        _ => reach == 0.0 || (is_behind && a.height_against(b.point, -reach).is_gt()),
    }
}
