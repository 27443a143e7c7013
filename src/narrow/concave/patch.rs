//! The points that share one normal, which become a manifold.

use super::gap::{Corner, Way, closest_on};
use super::pairing::{LARGE, Pair, SMALL};
use super::touch::{Lean, Scene, Spot, Touch, between_vertices};
use crate::math::{Pose, Vec2};
use crate::narrow::{ContactPoint, Manifold};

/// The most flat edges that a patch is followed over in one direction.
const MAX_STRETCH: usize = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub normal: Vec2,
    pub deepest: Spot,
    /// The outermost spots, to the right and the left of the normal.
    ends: [Spot; 2],
}

impl Patch {
    pub(super) fn new(normal: Vec2, spot: Spot) -> Self {
        Self {
            normal,
            deepest: spot,
            ends: [spot; 2],
        }
    }

    pub(super) fn add(&mut self, spot: Spot) {
        let leftward = |end: &Spot| self.normal.cross(spot.position - end.position);
        if leftward(&self.ends[0]) < 0.0 {
            self.ends[0] = spot;
        } else if leftward(&self.ends[1]) > 0.0 {
            self.ends[1] = spot;
        }
        if spot.separation < self.deepest.separation {
            self.deepest = spot;
        }
    }

    /// The deepest spot and the one farthest from it, in the world. Depths tie within `slack`.
    pub(super) fn manifold(&self, frame: Pose, slack: f64) -> Manifold {
        let separation = self.deepest.separation;
        let tied = (self.ends.iter()).find(|end| end.separation <= separation + slack);
        let first = tied.unwrap_or(&self.deepest);
        let spread = |end: &Spot| self.normal.cross(end.position - first.position).abs();
        let second = &self.ends[usize::from(spread(&self.ends[1]) > spread(&self.ends[0]))];
        let point = |spot: &Spot, separation| {
            let [one, other] = spot.features;
            let feature = one.wrapping_add(other.wrapping_mul(0x9e37_79b1));
            ContactPoint::new(frame.apply(spot.position), separation, feature)
        };
        Manifold::new(
            // Adding zero turns -0 into 0.
            frame.rot().apply(self.normal) + Vec2::ZERO,
            point(first, separation),
            (spread(second) > 2.0 * slack).then(|| point(second, second.separation)),
        )
        .with_parts(first.parts)
        .with_one_sided(first.one_sided)
    }
}

impl Scene<'_> {
    /// A touch's spot, brought back to where its edges meet if it is farther from a shape than it is
    /// deep. That happens when the deepest vertex overhangs the face.
    pub(super) fn anchored(&self, touch: &Touch, pair: &Pair) -> Spot {
        let mut spot = touch.spot;
        if !self.is_near(&spot, pair) {
            let rise = pair.edges[LARGE].radius + spot.separation / 2.0;
            spot.position = pair.gap.points[LARGE] + touch.normal * rise;
            // Across a gap, the normal need not lead to the other edge.
            if !self.is_near(&spot, pair) {
                let sunk = (self.sunk_at_foot(pair, LARGE)).or(self.sunk_at_foot(pair, SMALL));
                spot.position = sunk.map_or(between_vertices(pair).spot.position, |(_, at)| at);
            }
        }
        spot
    }

    /// Whether a spot is no farther from either shape than it is deep. `pair` is tried first.
    fn is_near(&self, spot: &Spot, pair: &Pair) -> bool {
        let (pairing, at) = (self.pairing, spot.position);
        let reach = spot.separation.abs() + 4.0 * self.slack;
        [LARGE, SMALL].into_iter().all(|side| {
            let edge = &pair.edges[side];
            closest_on(edge.ends(), at).distance(at) <= edge.radius + reach
                || pairing.reaches(side, pairing.frame().apply(at), reach + pairing.band)
        })
    }

    /// Adds the ends of the stretch over which a face and the edge that leans on it overlap.
    pub(super) fn widen(&self, patch: &mut Patch, mut lean: Lean) {
        if lean.incident.start == lean.incident.end {
            return;
        }
        // Of the two edges at the deepest vertex, take the one that lies flatter on the face.
        let along = lean.incident.vector();
        let other = (self.pairing).neighbor(1 - lean.side, &lean.incident, lean.downhill());
        let opposition = |vector: Vec2| -lean.normal.cross(vector) / vector.length();
        if opposition(other.vector()) > opposition(along) {
            lean.incident = other;
        }
        if lean.normal.cross(lean.incident.vector()) >= 0.0 {
            return;
        }
        let reach = self.pairing.margin + self.slack;
        for way in Way::BOTH {
            let Some(end) = self.stretch_end(lean, way) else {
                continue;
            };
            // An end that is deeper belongs to another touch, on a face that is not quite flat.
            if end.separation <= reach && end.separation >= patch.deepest.separation - self.slack {
                patch.add(end);
            }
        }
    }

    fn stretch_end(&self, mut lean: Lean, way: Way) -> Option<Spot> {
        let flat_neighbor = |side, edge, way| self.past(Corner::Flat, side, &edge, way);
        for _ in 0..MAX_STRETCH {
            if lean.overhangs(way.tip(&lean.incident), way.reversed(), self.slack) {
                match flat_neighbor(lean.side, lean.face, way.reversed()) {
                    Some(face) => lean.face = face,
                    None => break,
                }
            } else {
                match flat_neighbor(1 - lean.side, lean.incident, way) {
                    Some(incident) => lean.incident = incident,
                    None => break,
                }
            }
        }
        let tip = way.tip(&lean.incident);
        let end = match lean.overhangs(tip, way.reversed(), self.slack) {
            true => lean.cut(way.reversed()),
            false => tip,
        };
        // The edge may lie wholly to one side of the face.
        let is_beside = |way| lean.overhangs(end, way, 4.0 * self.slack);
        (!Way::BOTH.into_iter().any(is_beside)).then(|| lean.spot(end))
    }
}
