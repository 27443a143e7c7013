//! Overlaps in which no edges plainly cross: a buried ring, or edges that lie flush.

use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::element::Element;
use super::near::EdgePair;
use super::nearest::ElementSearch;
use super::outlines::{Outlines, SIDES};
use super::segments::closest_on;
use super::wedge::{Way, Wedge, bend};
use crate::math::Vec2;
use crate::surface::{Edge, EdgeKind};

/// The most edges that are followed in the search for buried rings.
const MOST_RING_EDGES: usize = 1 << 16;

impl Outlines<'_> {
    /// Visits the nearest element of each ring that lies in the other shape and meets none of its
    /// edges, with a point of that ring.
    pub(super) fn buried_rings(&self, meeting: &[&EdgePair], mut visit: impl FnMut(Element, Vec2)) {
        for side in SIDES
            .into_iter()
            .filter(|&side| self.each[side].sole_seed().is_none())
        {
            let (outline, reach) = (&self.each[side], self.within_reach(side));
            let mut met =
                SmallVec::<[_; 16]>::from_iter(meeting.iter().map(|pair| pair.edges[side].key()));
            met.sort_unstable();
            let mut steps = 0..MOST_RING_EDGES;
            let mut ring_of = |seed: &Edge| {
                let (mut ring, mut edge, mut area) = (SmallVec::<[Edge; 8]>::new(), *seed, 0.0);
                while ring.is_empty() || edge.key() != seed.key() {
                    // A ring of tiles has many seeds, and is left to the leftmost.
                    let is_free = reach.contains(edge.start)
                        && !(edge.seed && edge.start.x < seed.start.x)
                        && met.binary_search(&edge.key()).is_err();
                    steps.next().filter(|_| is_free)?;
                    area += (edge.start - seed.start).cross(edge.vector());
                    ring.push(edge);
                    edge = outline.prev(&edge);
                }
                let is_hole = seed.kind == EdgeKind::Solid && area < 0.0;
                (!is_hole).then_some(ring)
            };
            let _ = self.ring_seeds::<()>(side, |seed| {
                if seed.seed
                    && !seed.is_one_sided()
                    && let Some(ring) = ring_of(seed)
                    && self.is_inside_other(side, seed)
                {
                    let other = [1 - side];
                    let exposed_on = &other[..usize::from(self.is_layered(1 - side))];
                    let inside = self.framed(side, seed).start;
                    let mut nearest = ElementSearch::new(self, exposed_on, &[], inside);
                    ring.iter().for_each(|edge| nearest.try_edge(side, edge));
                    if let Some(element) = nearest.best {
                        visit(element.direct(self.slack), inside);
                    }
                }
                Continue(())
            });
        }
    }

    /// Whether the insides overlap where two edges meet, as they may though the edges only touch.
    pub(super) fn overlaps_at(&self, pair: &EdgePair) -> bool {
        if pair.closest.crossing {
            return true;
        }
        // Where edges cross by no more than rounding, a shallow one does so far from its end.
        let ends_on_other = |side: usize| {
            let is_on = |end: &Vec2| {
                closest_on(pair.edges[1 - side].ends(), *end).distance(*end) <= 2.0 * self.slack
            };
            pair.edges[side].ends().into_iter().find(is_on)
        };
        let point = ends_on_other(0)
            .or_else(|| ends_on_other(1))
            .unwrap_or(pair.closest.points[0]);
        // Each wedge, and the far ends of its two edges.
        let [one, other] = SIDES.map(|side| {
            let edge = &pair.edges[side];
            match Way::BOTH
                .into_iter()
                .find(|way| way.end(edge).distance(point) <= 2.0 * self.slack)
            {
                Some(way) => {
                    let (neighbor, wedge) = self.along_solid(side, edge, way);
                    (wedge, [way.reversed().end(edge), way.end(&neighbor)])
                }
                None => (
                    Wedge::new(edge, Way::Forward, edge, self.edge_slack),
                    edge.ends(),
                ),
            }
        });
        let enters = |wedge: &Wedge, ends: [Vec2; 2]| {
            ends.iter()
                .any(|&end| wedge.holds(end - point, 2.0 * self.slack))
        };
        let share_a_side = pair.edges.iter().all(|edge| edge.kind == EdgeKind::Solid)
            && bend(one.0.outgoing, other.0.outgoing, self.edge_slack).is_eq()
            && one.0.outgoing.dot(other.0.outgoing) > 0.0;
        let is_covered = |side: usize| self.is_layered(side) && self.is_under_layer(side, point);
        share_a_side
            || SIDES.into_iter().any(is_covered)
            || enters(&one.0, other.1)
            || enters(&other.0, one.1)
    }
}
