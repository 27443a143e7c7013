//! Compounds whose skin runs inside other children, because their radii differ.

use std::ops::ControlFlow;

use super::gap::{box_distance, closest_on};
use super::pairing::{LARGE, Pairing, SMALL};
use super::touch::Touch;
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2};
use crate::narrow::{ContactPoint, Manifold, Manifolds};

/// How many edges are tried as the way out from under the layers.
const MAX_EXITS: usize = 1 << 10;

impl Pairing<'_> {
    /// Drops the manifolds from `first` on that lie inside another child. If they all do they stay,
    /// and for a buried shape this gives the touch that should replace them.
    pub(super) fn uncover(&self, found: &mut Manifolds, first: usize) -> Option<Touch> {
        if found.len() == first || !(self.is_layered(LARGE) || self.is_layered(SMALL)) {
            return None;
        }
        let exposed: Manifolds = (found[first..].iter().copied())
            .filter(|manifold| !self.covers(LARGE, manifold) && !self.covers(SMALL, manifold))
            .collect();
        if !exposed.is_empty() {
            found.truncate(first);
            found.extend(exposed);
            return None;
        }
        let host = [LARGE, SMALL]
            .into_iter()
            .find(|&host| self.is_layered(host) && self.swallows(host, &found[first..]))?;
        self.exposed_exit(host)
    }

    fn is_layered(&self, side: usize) -> bool {
        (self.posed[side].shape.as_concave()).is_some_and(|shape| shape.is_layered())
    }

    /// A manifold's normal, out of one shape.
    fn outward(&self, side: usize, manifold: &Manifold) -> Vec2 {
        let is_first = (side == LARGE) != self.swapped;
        manifold.normal() * if is_first { 1.0 } else { -1.0 }
    }

    fn covers(&self, side: usize, manifold: &Manifold) -> bool {
        let under_cover = |point: &ContactPoint| {
            let outside = 4.0 * self.band - point.separation() / 2.0;
            self.reaches(
                side,
                point.position() + self.outward(side, manifold) * outside,
                0.0,
            )
        };
        self.is_layered(side) && manifold.points().iter().all(under_cover)
    }

    /// Whether the other shape's vertices are all in the host, before the pushes and after. In a
    /// crease between two children, each contact is covered and yet they lead out together.
    fn swallows(&self, host: usize, found: &[Manifold]) -> bool {
        let push = (found.iter()).fold(Vec2::ZERO, |sum, manifold| {
            sum + self.outward(host, manifold) * (manifold.depth() + 4.0 * self.band)
        });
        let (guest, pose) = (&self.outlines[1 - host], self.posed[1 - host].pose);
        let escape = guest.overlapping(guest.bounds(), |edge| {
            let vertex = pose.apply(edge.start);
            match self.reaches(host, vertex, 0.0) && self.reaches(host, vertex + push, 0.0) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        escape.is_continue()
    }

    /// The shortest way out by a point of the host's surface that no child covers.
    fn exposed_exit(&self, host: usize) -> Option<Touch> {
        let (outline, guest) = (&self.outlines[host], &self.outlines[1 - host]);
        let seed = guest.overlapping(guest.bounds(), |edge| ControlFlow::Break(*edge));
        let buried = self.framed(1 - host, seed.break_value()?);
        let local = self.pose_of(host).apply_inverse(buried.start);
        let distance =
            |bounds| box_distance(bounds, Bounds::new(local, local)) - outline.greatest_radius();
        let (mut best, mut depth, mut tries) = (None, f64::INFINITY, 0..MAX_EXITS);
        outline.search(depth, distance, |face| {
            if tries.next().is_none() {
                return STOP;
            }
            let face = self.framed(host, *face);
            let exit = closest_on(face.ends(), buried.start);
            let axis = self.axis(&face, buried.start - exit);
            for normal in [axis, -axis] {
                let outside = exit + normal * (face.radius + 4.0 * self.band);
                if (outside - buried.start).dot(normal) >= 0.0
                    && !self.reaches(host, self.frame().apply(outside), 0.0)
                {
                    let touch = self.clearing(1 - host, [buried, face], [exit, normal]);
                    if -touch.spot.separation < depth {
                        (best, depth) = (Some(touch), -touch.spot.separation);
                    }
                }
            }
            depth
        });
        best
    }
}
