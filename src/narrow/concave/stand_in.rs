//! Shapes that happen to be convex get the convex kernels' answer.

use super::gap::{box_distance, closest_on};
use super::pairing::Pairing;
use crate::math::{Bounds, Vec2};
use crate::narrow::{Manifolds, dispatch};
use crate::shape::{Part, Posed};

/// Returns whether both shapes are convex, and so have been dealt with.
#[inline]
pub(super) fn collide(pairing: &Pairing<'_>, found: &mut Manifolds) -> bool {
    let [mut a, mut b] = pairing.posed;
    if pairing.swapped {
        (a, b) = (b, a);
    }
    let (Some(convex_a), Some(convex_b)) = (convex(a), convex(b)) else {
        return false;
    };
    // The real vertices decide, since rounding may keep the stand-in from being quite the same.
    if !pairing.touches() {
        return true;
    }
    let Some(manifold) = [pairing.margin, f64::INFINITY]
        .into_iter()
        .find_map(|margin| dispatch::collide(convex_a, convex_b, margin).pop())
    else {
        return false;
    };
    let (middle, normal) = (manifold.points()[0].position(), manifold.normal());
    let parts = [(a, normal), (b, -normal)].map(|(posed, outward)| {
        let surface = middle - outward * (manifold.separation() / 2.0);
        part_at(posed, [surface, outward], pairing.band)
    });
    found.push(manifold.clamped_to(pairing.margin).with_parts(parts));
    true
}

#[inline]
fn convex(posed: Posed<'_>) -> Option<Posed<'_>> {
    let Some(concave) = posed.shape.as_concave() else {
        return Some(posed);
    };
    let shape = concave.stand_in.as_ref()?;
    Some(Posed { shape, ..posed })
}

/// The part nearest to a world point. At a corner, the one that faces most nearly `outward`.
fn part_at(posed: Posed<'_>, [point, outward]: [Vec2; 2], band: f64) -> Part {
    let Some(skin) = posed.shape.as_concave().and_then(|_| posed.shape.skin()) else {
        return Part::Whole;
    };
    let point = posed.pose.apply_inverse(point);
    let outward = posed.pose.rot().inverse().apply(outward);
    let (mut least, mut part) = (f64::INFINITY, Part::Whole);
    let lower_bound = |bounds| box_distance(bounds, Bounds::new(point, point)) - band;
    skin.search(least, lower_bound, |edge| {
        let facing = edge.normal().map_or(0.0, |normal| normal.dot(outward));
        let score = closest_on(edge.ends(), point).distance(point) - band * facing;
        if score < least {
            (least, part) = (score, edge.part);
        }
        least
    });
    part
}
