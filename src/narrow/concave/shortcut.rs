//! A second opinion on a descent, for outlines that interlock.
//!
//! Along a jigsaw's border a walk can follow the other outline far below a face, though the two
//! never overlap by more than a hair. Shapes part where a convex vertex leaves a face, so a vertex
//! and a face beside the crossing that are much nearer than the walk's depth are the better way out.

use super::gap::{Corner, Way, bend, closest_on};
use super::pairing::{LARGE, Pair, SMALL};
use super::touch::{Lean, Scene, Touch};
use crate::shape::Edge;

/// A touch, and how far its vertex is from its face. That is more than the cores' depth if the
/// vertex overhangs.
pub(super) struct Shortcut {
    pub touch: Touch,
    pub length: f64,
}

impl Scene<'_> {
    /// A descent's touch, or a way to part the same edges that is less than a quarter as long.
    #[inline]
    pub(super) fn shortened(&self, pair: &Pair, touch: &Touch) -> Touch {
        let limit = (-touch.spot.separation - pair.radii()) / 4.0 - self.slack;
        (self.shortcut(pair, limit)).map_or(*touch, |shortcut| shortcut.touch)
    }

    /// The shortest below `limit`, by the faces that cross and those around their convex corners.
    pub(super) fn shortcut(&self, pair: &Pair, mut limit: f64) -> Option<Shortcut> {
        if limit <= 0.0 || limit <= pair.least_parting() {
            return None;
        }
        let mut best = None;
        for side in [LARGE, SMALL] {
            let edge = &pair.edges[side];
            let [ahead, behind] = Way::BOTH.map(|way| {
                let (neighbor, corner) = self.around_solid(side, edge, way);
                (corner == Corner::Convex).then_some(neighbor)
            });
            for face in [Some(*edge), ahead, behind].into_iter().flatten() {
                let found = Lean::new(side, face, pair.edges[1 - side])
                    .and_then(|lean| self.lowest_vertex(lean, limit))
                    .filter(|found| self.is_allowed(pair, &found.touch));
                if let Some(found) = found {
                    limit = found.length - self.slack;
                    best = Some(found);
                }
            }
        }
        best
    }

    /// An edge's neighbour and the corner between them. Solids that meet at a point are linked as
    /// an inside corner, but what is already between them must get out past each one's own corner.
    #[inline(always)]
    pub(super) fn around_solid(&self, side: usize, edge: &Edge, way: Way) -> (Edge, Corner) {
        let with_corner = |neighbor| (neighbor, Corner::of(edge, way, &neighbor, self.slack));
        let linked @ (neighbor, corner) = with_corner(self.pairing.neighbor(side, edge, way));
        let outline = &self.pairing.outlines[side];
        if corner == Corner::Reflex
            && let Some(own) = outline.rival(neighbor.key(), |edge| way.reversed().tip(edge))
        {
            return with_corner(self.pairing.framed(side, own));
        }
        linked
    }

    /// Goes down the incident outline to a convex vertex, and along the face to meet it.
    fn lowest_vertex(&self, mut lean: Lean, limit: f64) -> Option<Shortcut> {
        let is_level =
            |lean: &Lean, edge: &Edge| bend(lean.face.vector(), edge.vector(), self.slack).is_eq();
        if is_level(&lean, &lean.incident) {
            return None;
        }
        let way = lean.downhill();
        let mut steps = 0..self.steps;
        let vertex = loop {
            let tip = way.tip(&lean.incident);
            steps.next().filter(|_| -lean.height(tip) < limit)?;
            let (onward, corner) = self.around_solid(1 - lean.side, &lean.incident, way);
            if is_level(&lean, &onward) || way.along(&onward).dot(lean.normal) > 0.0 {
                break (corner != Corner::Reflex).then_some(tip)?;
            }
            lean.incident = onward;
        };
        for way in Way::BOTH {
            while lean.overhangs(vertex, way, self.slack)
                && let Some(face) = self.past(Corner::Flat, lean.side, &lean.face, way)
                && steps.next().is_some()
            {
                lean.face = face;
            }
        }
        let length = closest_on(lean.face.ends(), vertex).distance(vertex);
        (length < limit).then(|| Shortcut {
            touch: self.touch(&lean, vertex),
            length,
        })
    }
}
