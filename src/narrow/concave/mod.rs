//! The tests for polygons, polylines, tile maps and compounds.
//!
//! They work on the boundary alone, so there is no internal cut to catch on. Two shapes touch if
//! two edges are within reach, or if one holds a piece of the other. Their contacts are the local
//! minima of the penetration, found from those pairs of edges and then thinned out.

mod buried;
mod contacts;
mod descent;
mod flush;
mod gap;
mod layers;
mod pairing;
mod patch;
mod plane;
mod reduce;
mod shortcut;
mod stand_in;
mod touch;

pub(super) use plane::OutlineAndPlane;

use super::{Manifolds, Nearest};
use crate::math::{Vec2, max};
use crate::shape::{Part, Posed};
use pairing::Pairing;

/// A row of the dispatch table that may give several manifolds.
pub(super) trait ConcaveTest {
    fn collide(a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds);
    fn touches(a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool;
    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest;
}

/// Two bounded shapes.
pub(super) struct Outlines;

impl ConcaveTest for Outlines {
    fn collide(a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds) {
        collide(&Pairing::new(a, b, margin), found);
    }

    fn touches(a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
        Pairing::new(a, b, margin).touches()
    }

    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest {
        let pairing = Pairing::new(a, b, 0.0).two_sided();
        let mut found = Manifolds::new();
        collide(&pairing, &mut found);
        if let Some(nearest) = deepest(&found) {
            return nearest;
        }
        let Some(pair) = pairing.closest(|_, _| true) else {
            return nowhere(a, b);
        };
        let ([large, small], [from, to]) = (pair.edges, pair.gap.points);
        let normal = ((to - from).normalized().or(large.normal())).unwrap_or(Vec2::Y);
        let surfaces = [from + normal * large.radius, to - normal * small.radius];
        let pose = pairing.frame();
        let nearest = Nearest {
            // Shapes that are exactly apart get a distance above zero, whatever rounding said.
            distance: max(pair.separation(), f64::MIN_POSITIVE),
            normal: pose.rot().apply(normal) + Vec2::ZERO,
            points: surfaces.map(|point| pose.apply(point)),
            parts: [large.part, small.part],
        };
        if pairing.swapped {
            nearest.flipped()
        } else {
            nearest
        }
    }
}

fn collide(pairing: &Pairing<'_>, found: &mut Manifolds) {
    if !stand_in::collide(pairing, found) {
        contacts::collide(pairing, found);
    }
}

/// The answer for shapes that touch, if they do.
fn deepest(found: &Manifolds) -> Option<Nearest> {
    let deepest = (found.iter()).min_by(|a, b| a.separation().total_cmp(&b.separation()))?;
    Some(Nearest::of(deepest, true))
}

/// The answer for a tile map with no tiles.
fn nowhere(a: Posed<'_>, b: Posed<'_>) -> Nearest {
    Nearest {
        distance: f64::INFINITY,
        normal: Vec2::Y,
        points: [a, b].map(|posed| posed.pose.position()),
        parts: [Part::Whole; 2],
    }
}
