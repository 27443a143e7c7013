//! Where a point is, and how far from the outline.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::cover::{cover_after, other_than};
use super::edges::Edges;
use crate::error::Result;
use crate::geometry::{Location, exact};
use crate::math::{Bounds, Pose, Vec2, check, max, tolerance};
use crate::narrow;
use crate::query::contour::{OutlinePoint, nearest_on_outline};
use crate::shape::{Posed, Shape};
use crate::surface::EdgeKind;

/// Whether a point is inside a shape, on its outline or outside. It is exact where touching is.
///
/// A seam between tiles or children is inside. A point, segment, polyline or line with no radius is
/// all outline, from either side.
///
/// ```
/// use hitgrid::geometry::Location;
/// use hitgrid::{Pose, Shape, query};
///
/// let floor = Shape::tiles([1.0, 1.0], [[0, 0], [1, 0]])?;
/// assert_eq!(query::locate(&floor, Pose::IDENTITY, [1.0, 0.5])?, Location::Inside);
/// assert_eq!(query::locate(&floor, Pose::IDENTITY, [1.0, 1.0])?, Location::On);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If the pose or the point is not finite or is past the limit.
#[inline]
pub fn locate(shape: &Shape, pose: Pose, point: impl Into<Vec2>) -> Result<Location> {
    let point = check::point("a coordinate of the point", point)?;
    Ok(location(Posed::new(shape, pose)?, point))
}

/// The distance from a point to a shape's outline: negative inside, and 0 just where [`locate`]
/// says that it is on it. Seams are no outline. An empty tile map is infinitely far away.
///
/// # Errors
/// If the pose or the point is not finite or is past the limit.
pub fn signed_distance(shape: &Shape, pose: Pose, point: impl Into<Vec2>) -> Result<f64> {
    let point = check::point("a coordinate of the point", point)?;
    Ok(signed_nearest(Posed::new(shape, pose)?, point).distance)
}

/// The outline's nearest point, with the signed distance.
pub(crate) fn signed_nearest(posed: Posed<'_>, point: Vec2) -> OutlinePoint {
    let place = location(posed, point);
    let inner = (place != Location::Outside).then(|| nearest_on_outline(posed, point, None));
    let nearest = inner.flatten().unwrap_or_else(|| {
        let nearest = narrow::nearest(Posed::point(point), posed);
        OutlinePoint {
            distance: nearest.distance,
            point: nearest.points[1],
            part: nearest.parts[1],
        }
    });
    // The sign is exact, whatever rounding made of the distance.
    let least = max(nearest.distance, f64::MIN_POSITIVE);
    let (distance, point) = match place {
        Location::Inside => (-least, nearest.point),
        Location::On => (0.0, point),
        Location::Outside => (least, nearest.point),
    };
    OutlinePoint {
        distance,
        point,
        ..nearest
    }
}

#[inline]
pub(crate) fn location(posed: Posed<'_>, point: Vec2) -> Location {
    match posed.clearly_holds(point) {
        Some(true) => Location::Inside,
        Some(false) => Location::Outside,
        None => exact_location(posed, point),
    }
}

fn exact_location(posed: Posed<'_>, point: Vec2) -> Location {
    let by_order = |order| match order {
        Ordering::Less => Location::Inside,
        Ordering::Equal => Location::On,
        Ordering::Greater => Location::Outside,
    };
    if let Some(plane) = posed.plane() {
        let behind = (!plane.solid).then(|| plane.height_against(point, -plane.radius).reverse());
        let in_front = plane.height_against(point, plane.radius);
        return by_order(in_front.max(behind.unwrap_or(Ordering::Less)));
    }
    let edges = Edges::of(posed).expect("the shape is bounded");
    // The nearest surface, and the ways in which solid edges lead from the point.
    let (mut nearest, mut arms) = (Ordering::Greater, SmallVec::<[Vec2; 4]>::new());
    edges.any_near(Bounds::new(point, point), &mut |edge| {
        let order = exact::distance_against(edge.ends(), [point; 2], edge.radius);
        if order.is_eq() && edge.radius == 0.0 && edge.kind == EdgeKind::Solid {
            arms.extend(edge.ends().into_iter().filter(|&end| end != point));
        }
        nearest = nearest.min(order);
        nearest.is_lt()
    });
    let is_in_core = || match nearest {
        Ordering::Equal => {
            let any_way = Vec2::new(other_than(point.x), point.y);
            (arms.iter().chain([&any_way])).all(|&to| cover_after(&edges, [point, to]).is_inside())
        }
        _ => edges.encloses(point),
    };
    let is_in_crack = || {
        posed.shape.as_concave().is_some_and(|it| it.has_seams())
            && Edges::of(Posed::point(point)).is_some_and(|it| edges.buries(&it))
    };
    let is_on_seam = || nearest.is_eq() && may_have_round_seams(&edges) && is_deep(posed, point);
    match nearest.is_lt() || is_in_core() || is_in_crack() || is_on_seam() {
        true => Location::Inside,
        false => by_order(nearest),
    }
}

/// Whether the rounding of one part may lie flush with another part.
pub(super) fn may_have_round_seams(edges: &Edges<'_>) -> bool {
    edges.greatest_radius() > 0.0 && edges.posed.shape.as_concave().is_some()
}

fn is_deep(posed: Posed<'_>, point: Vec2) -> bool {
    let band = tolerance::band(posed.max_abs());
    nearest_on_outline(posed, point, None).is_some_and(|it| it.distance > band)
}
