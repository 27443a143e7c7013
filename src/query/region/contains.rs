//! Whether one shape lies wholly in another.

use std::ops::ControlFlow::{Break, Continue};

use super::cover::any_stretch;
use super::edges::Edges;
use super::point::location;
use crate::error::Result;
use crate::geometry::{Location, exact};
use crate::math::{Pose, Vec2};
use crate::narrow;
use crate::query::contour::{Contour, Face};
use crate::shape::{Posed, PosedPlane, Shape};
use crate::surface::{Edge, EdgeKind};

/// In slacks: how far beyond a computed face to look for what is outside it.
const BEYOND: f64 = 4.0;

/// Whether no point of `inner` is outside `outer`. It may touch the outline from within, and a shape
/// contains itself. It is exact where touching is. Sides do not count, and an empty tile map is in
/// nothing.
///
/// ```
/// use hitgrid::{Pose, Shape, query};
///
/// let (tray, coin) = (Shape::rectangle(4.0, 2.0)?, Shape::circle(1.0)?);
/// let fits = |x: f64| query::contains(&tray, Pose::IDENTITY, &coin, Pose::at([x, 0.0]));
/// assert!(fits(1.0)? && !fits(1.001)?);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn contains(outer: &Shape, outer_pose: Pose, inner: &Shape, inner_pose: Pose) -> Result<bool> {
    let (outer, inner) = (
        Posed::new(outer, outer_pose)?,
        Posed::new(inner, inner_pose)?,
    );
    Ok(match (Edges::of(outer), Edges::of(inner)) {
        (_, Some(inner)) if inner.is_empty() => false,
        (Some(outer), Some(inner)) => !outer.is_empty() && holds(&outer, &inner),
        (None, Some(inner)) => outer.plane().is_some_and(|plane| {
            !inner.any(&mut |it| {
                it.ends()
                    .iter()
                    .any(|&end| !holds_disc(&plane, end, it.radius))
            })
        }),
        (_, None) => outer
            .plane()
            .zip(inner.plane())
            .is_some_and(|(outer, inner)| {
                let faces_alike = outer.solid && outer.normal.dot(inner.normal) > 0.0;
                (outer.is_parallel_to(&inner) && (faces_alike || !inner.solid))
                    && holds_disc(&outer, inner.point, inner.radius)
            }),
    })
}

fn holds_disc(plane: &PosedPlane, center: Vec2, radius: f64) -> bool {
    let room = plane.radius - radius;
    plane.height_against(center, room).is_le()
        && (plane.solid || plane.height_against(center, -room).is_ge())
}

fn holds(outer: &Edges<'_>, inner: &Edges<'_>) -> bool {
    if !outer.bounds().intersects(inner.bounds()) {
        false
    } else if outer.greatest_radius() + inner.greatest_radius() == 0.0 {
        outer.buries(inner) || holds_core(outer, inner)
    } else if outer.posed.shape.as_concave().is_none() {
        !inner.any(&mut |it| {
            it.ends()
                .iter()
                .any(|&end| !convex_holds_disc(outer, end, it.radius))
        })
    } else {
        outer.buries(inner) || holds_surface(outer.posed, inner.posed)
    }
}

/// For shapes with no radius. What sticks out is bounded by an edge of one or the other.
fn holds_core(outer: &Edges<'_>, inner: &Edges<'_>) -> bool {
    let mut sticks_out = |edge: &Edge| match edge.kind {
        _ if edge.start == edge.end => location(outer.posed, edge.start) == Location::Outside,
        EdgeKind::Solid => any_stretch([outer], edge.ends(), &|[it]| !it.is_left()),
        _ => any_stretch([outer], edge.ends(), &|[it]| it.is_outside()),
    };
    let mut cuts_in = |edge: &Edge| {
        (edge.kind == EdgeKind::Solid && edge.start != edge.end)
            && any_stretch([outer, inner], edge.ends(), &|[own, it]| {
                it.is_right() && !own.is_right()
            })
    };
    !inner.any(&mut sticks_out) && !outer.any_near(inner.bounds(), &mut cuts_in)
}

fn convex_holds_disc(outer: &Edges<'_>, center: Vec2, radius: f64) -> bool {
    let room = outer.greatest_radius() - radius;
    let against = |edge: &Edge| exact::distance_against(edge.ends(), [center; 2], room.abs());
    match room >= 0.0 {
        true => outer.encloses(center) || outer.any(&mut |edge| against(edge).is_le()),
        false => outer.encloses(center) && !outer.any(&mut |edge| against(edge).is_lt()),
    }
}

/// The same for computed outlines. Between two places where they meet, one point tells for all.
fn holds_surface(outer: Posed<'_>, inner: Posed<'_>) -> bool {
    let contours @ [own, other] = &[outer, inner].map(Contour::new);
    let (slack, region) = (own.slack + other.slack, other.bounds());
    let is_outside = |point: Vec2| {
        location(outer, point) == Location::Outside
            && narrow::nearest(Posed::point(point), outer).distance > slack
    };
    let any_piece = |face: &Face, test: &dyn Fn(Vec2) -> bool| {
        let cuts = contours.each_ref().map(|it| it.cuts(face.curve, slack));
        match face.curve.kept(&cuts.concat(), slack, test)[..] {
            [] => Continue(()),
            _ => Break(()),
        }
    };
    let sticks_out = |face: Face| any_piece(&face, &is_outside);
    let cuts_in = |face: Face| {
        any_piece(&face, &|middle| {
            let point = middle + face.normal_at(middle) * (BEYOND * slack);
            location(inner, point) != Location::Outside && is_outside(point)
        })
    };
    other.search(|_| true, sticks_out).is_continue()
        && (own.search(|bounds| region.intersects(bounds), cuts_in)).is_continue()
}
