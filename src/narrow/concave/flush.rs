//! Overlaps whose edges are flush or meet at vertices, so that every descent ends level.

use std::ops::ControlFlow;

use super::gap::{Corner, Way, bend, closest_on};
use super::pairing::{LARGE, Pair, SMALL};
use super::touch::{Lean, Scene, Touch};
use crate::math::{Bounds, Vec2, max, min};
use crate::shape::Backing;

/// The share of an edge, from where it meets a face, at which it is tested for being inside.
const PROBE: f64 = 1.0 / 1024.0;

impl Scene<'_> {
    /// The easiest way out of an overlap of the cores, if the contacts, the deepest of which has
    /// this `depth`, show none.
    pub(super) fn flush_overlap(&self, pairs: &[Pair], depth: f64) -> Option<Touch> {
        let meeting = || pairs.iter().filter(|pair| pair.gap.distance <= self.slack);
        if depth > meeting().map(Pair::radii).fold(0.0, max) + 4.0 * self.slack {
            return None;
        }
        let mut best: Option<Touch> = None;
        for pair in meeting() {
            let leans =
                [LARGE, SMALL].map(|side| Lean::new(side, pair.edges[side], pair.edges[1 - side]));
            if !(leans.iter().flatten())
                .any(|lean| self.enters(lean, pair.gap.points[1 - lean.side]))
            {
                continue;
            }
            let faces = leans
                .into_iter()
                .flatten()
                .flat_map(|lean| self.with_convex_neighbors(lean));
            for touch in faces.filter_map(|lean| self.lifted(lean)) {
                if self.is_allowed(pair, &touch)
                    && best.is_none_or(|best| {
                        touch.spot.separation > best.spot.separation + self.slack
                    })
                {
                    let spot = self.anchored(&touch, pair);
                    best = Some(Touch { spot, ..touch });
                }
            }
        }
        best
    }

    /// Whether the incident edge, which meets the face at `point`, shows that the cores overlap.
    fn enters(&self, lean: &Lean, point: Vec2) -> bool {
        let Lean { face, incident, .. } = lean;
        if face.backing != Backing::Solid {
            return false;
        }
        if bend(face.vector(), incident.vector(), self.slack).is_eq() {
            // Solids on the same side of a stretch that they share.
            let advance = |point: Vec2| lean.normal.cross(point - face.start);
            let shared =
                min(advance(incident.end), advance(face.end)) - max(advance(incident.start), 0.0);
            return incident.backing == Backing::Solid && shared > self.doubt();
        }
        incident.ends().into_iter().any(|end| {
            let probe = point + (end - point) * PROBE;
            lean.height(probe) < -self.doubt() && self.is_well_inside(lean.side, probe)
        })
    }

    /// A length that rounding cannot explain.
    fn doubt(&self) -> f64 {
        4.0 * (self.slack + self.pairing.band)
    }

    /// Whether a point of the frame is in one shape's core, and clear of its edges.
    fn is_well_inside(&self, side: usize, point: Vec2) -> bool {
        let (pairing, doubt) = (self.pairing, self.doubt());
        let (outline, local) = (
            &pairing.outlines[side],
            pairing.pose_of(side).apply_inverse(point),
        );
        let on_edge =
            outline.overlapping(
                Bounds::around(local, Vec2::splat(doubt)),
                |edge| match closest_on(edge.ends(), local).distance(local) <= doubt {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                },
            );
        on_edge.is_continue()
            && outline.encloses(pairing.posed[side].pose, pairing.frame().apply(point))
    }

    /// The same edge leaning on the face, and on those around its convex corners.
    fn with_convex_neighbors(&self, lean: Lean) -> impl Iterator<Item = Lean> {
        let neighbors = Way::BOTH.map(|way| {
            let (face, corner) = self.around_solid(lean.side, &lean.face, way);
            Lean::new(lean.side, face, lean.incident).filter(|_| corner == Corner::Convex)
        });
        [lean].into_iter().chain(neighbors.into_iter().flatten())
    }

    /// The touch that lifts the incident outline out of the face, as far along as it is convex and below.
    fn lifted(&self, lean: Lean) -> Option<Touch> {
        let (mut least, mut deepest) = (-self.doubt(), None);
        for way in Way::BOTH {
            let mut lean = lean;
            for step in 0..self.steps {
                let tip = way.tip(&lean.incident);
                let height = lean.height(tip);
                if height < least {
                    (least, deepest) = (height, Some((lean, tip)));
                }
                let (onward, corner) = self.around_solid(1 - lean.side, &lean.incident, way);
                let has_risen = height > self.slack || (step > 0 && height >= -self.slack);
                if has_risen || corner == Corner::Reflex {
                    break;
                }
                lean.incident = onward;
            }
        }
        deepest.map(|(lean, tip)| self.touch(&lean, tip))
    }
}
