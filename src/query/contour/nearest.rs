//! The nearest point of an outline, from inside or out.

use std::ops::ControlFlow;

use super::{Contour, Core, Curve, Face, meet};
use crate::geometry::exact::ring_edges;
use crate::math::{Bounds, Vec2, max, tolerance};
use crate::narrow::concave::segments::box_distance;
use crate::shape::Posed;
use crate::surface::Part;

/// A point of an outline, and how far it is from the one that asked.
#[derive(Clone, Copy)]
pub(crate) struct OutlinePoint {
    pub distance: f64,
    pub point: Vec2,
    pub part: Part,
}

/// Seams do not count, nor what is buried in the shape itself, nor what lies beyond a window.
pub(crate) fn nearest_on_outline(
    posed: Posed<'_>,
    from: Vec2,
    window: Option<Bounds>,
) -> Option<OutlinePoint> {
    let (contour, mut best) = (Contour::welded(posed), None::<OutlinePoint>);
    let mut offer = |face: Face, part: Part| {
        let on = |curve: Curve| {
            let point = curve.closest_to(from) + Vec2::ZERO;
            OutlinePoint {
                distance: from.distance(point),
                point,
                part,
            }
        };
        let beats = |new: &OutlinePoint, best: Option<OutlinePoint>| {
            best.is_none_or(|best| (new.distance, new.part) < (best.distance, best.part))
        };
        if beats(&on(face.curve), best) {
            let known = window.map_or_else(|| vec![face.curve], |it| clipped(face.curve, it));
            let exposed =
                (known.into_iter()).flat_map(|curve| contour.exposed(&Face { curve, ..face }));
            for found in exposed.map(on) {
                best = if beats(&found, best) {
                    Some(found)
                } else {
                    best
                };
            }
        }
        best.map_or(f64::INFINITY, |it| it.distance)
    };
    if let Core::Bounded(outline) = &contour.core {
        let local = Bounds::around(posed.pose.apply_inverse(from), Vec2::ZERO);
        let reach = contour.reach + tolerance::band(from.max_abs());
        let mut limit = f64::INFINITY;
        outline.search(
            limit,
            |bounds| max(box_distance(bounds, local) - reach, 0.0),
            |edge| {
                _ = contour.faces_of(outline, edge, &mut |face| {
                    limit = offer(face, edge.part);
                    ControlFlow::Continue(())
                });
                limit
            },
        );
    } else {
        _ = contour.search(
            |_| true,
            |face| {
                offer(face, Part::Whole);
                ControlFlow::Continue(())
            },
        );
    }
    best
}

/// The pieces of a bounded curve that are in a box.
fn clipped(curve: Curve, window: Bounds) -> Vec<Curve> {
    let Bounds { min, max } = window;
    let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
    let slack = tolerance::band(window.max_abs());
    let shared = ring_edges(&corners).flat_map(|[a, b]| meet(curve, Curve::straight(a, b), slack));
    let cuts = Vec::from_iter(shared.flat_map(Curve::ends));
    curve.kept(&cuts, slack, |middle| window.contains(middle))
}
