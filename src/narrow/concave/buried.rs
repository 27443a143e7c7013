//! Overlaps that no crossing leads out of: a buried ring, or shapes that lie deep in each other.
//!
//! The shortest way out ends on some element, so the nearest element of all is no deeper than that.

use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::element::Element;
use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::prefilter::IdPairs;
use super::segments::{box_distance, closest_on};
use super::wedge::{Way, Wedge, bend, taxicab};
use crate::math::tree::STOP;
use crate::math::{Bounds, Rot, Vec2};
use crate::surface::{Edge, EdgeKind};

/// The most pairs of edges that are tried once some element has been found.
const MOST_TRIES: usize = 1 << 20;
/// The most edges that are followed in the search for buried rings.
const MOST_RING_EDGES: usize = 1 << 16;

/// A search for the nearest element that the shapes are behind.
struct ElementSearch<'a> {
    outlines: &'a Outlines<'a>,
    /// The shapes on which an element must not be covered.
    exposed_on: &'a [usize],
    best: Option<Element>,
    distance: f64,
    tries: usize,
}

impl<'a> ElementSearch<'a> {
    fn new(outlines: &'a Outlines<'a>, exposed_on: &'a [usize]) -> Self {
        Self {
            outlines,
            exposed_on,
            best: None,
            distance: f64::INFINITY,
            tries: 0,
        }
    }

    fn limit(&self) -> f64 {
        if self.tries > MOST_TRIES && (self.best.is_some() || !self.exposed_on.is_empty()) {
            STOP
        } else {
            self.distance
        }
    }

    /// Tries all that the vector tests leave. They know nothing of corners at a pinch.
    fn try_prefiltered(&mut self) -> Option<()> {
        let outlines = self.outlines;
        let prefilter = |side: usize| {
            outlines
                .prefilter(side)
                .filter(|_| !outlines.each[side].may_pinch(true))
        };
        for (side, prefilter) in SIDES.into_iter().zip([prefilter(1)?, prefilter(0)?]) {
            let mut ids = IdPairs::new();
            prefilter.nearest(&outlines.each[1 - side], &mut ids);
            for [face, vertex] in ids {
                let edge = |side: usize, id: u8| {
                    outlines.framed(side, &outlines.each[side].edge(id.into()))
                };
                self.try_face(side, &edge(side, face), &edge(1 - side, vertex));
            }
        }
        Some(())
    }

    /// Tries an edge of one shape, in its own space, against all of the other.
    fn try_edge(&mut self, side: usize, local: &Edge) {
        let outlines = self.outlines;
        let (own, reach) = (
            outlines.framed(side, local),
            local.posed(outlines.across(side)).bounds(),
        );
        outlines.each[1 - side].search(
            self.limit(),
            |bounds| box_distance(bounds, reach),
            |other| {
                let other = outlines.framed(1 - side, other);
                // Of faces that tie, the first shape's is the steadier.
                let edges = if side == 0 {
                    [&own, &other]
                } else {
                    [&other, &own]
                };
                self.try_face(0, edges[0], edges[1]);
                self.try_face(1, edges[1], edges[0]);
                self.tries += 1;
                self.limit()
            },
        );
    }

    #[inline(always)]
    fn try_face(&mut self, side: usize, face: &Edge, incident: &Edge) {
        let (outlines, along) = (self.outlines, face.vector());
        for &way in Way::to_vertices_of(incident) {
            let vertex = way.end(incident);
            let distance =
                || closest_on(face.ends(), vertex).distance(vertex) + outlines.slack * side as f64;
            if along.cross(vertex - face.start) > outlines.slack * taxicab(along)
                && distance() < self.distance
                && outlines
                    .along_solid(1 - side, incident, way)
                    .1
                    .admits(outlines.against(face))
                && let Some(element) = Element::on_face(side, face, incident, way)
            {
                if !(self.exposed_on.iter()).any(|&side| outlines.covers(side, &element)) {
                    (self.best, self.distance) = (Some(element), distance());
                } else {
                    // Telling that costs as much as many tries.
                    self.tries += 1 << 8;
                }
            }
        }
    }
}

impl Outlines<'_> {
    pub(super) fn nearest_element(&self) -> Option<Element> {
        let to_first =
            |bounds: Bounds| box_distance(bounds.posed(self.relative), self.each[0].bounds());
        let attempt = |exposed_on: &[usize]| {
            let mut nearest = ElementSearch::new(self, exposed_on);
            if exposed_on.is_empty() && nearest.try_prefiltered().is_some() {
                return nearest.best;
            }
            self.each[1].search(f64::INFINITY, to_first, |edge| {
                nearest.try_edge(1, edge);
                nearest.limit()
            });
            nearest.best
        };
        let nearest = attempt(&[])?;
        // A covered element may be a seam deep inside, or else lie by a crease that is the way out.
        let is_covered = self.has_layers() && !self.is_exposed(&nearest);
        let exposed = is_covered.then(|| attempt(&SIDES)).flatten();
        let best = exposed
            .filter(|it| !self.is_clear_near(&nearest, it.full_depth()))
            .unwrap_or(nearest);
        Some(best.direct(self.slack))
    }

    /// Whether some move of a few times an element's depth, but under `limit`, parts the shapes.
    fn is_clear_near(&self, element: &Element, limit: f64) -> bool {
        const MULTIPLES: [f64; 3] = [2.0, 4.0, 16.0];
        const TURNS: [f64; 5] = [0.0, 40.0, -40.0, 80.0, -80.0];
        let lengths = MULTIPLES.map(|it| it * element.full_depth());
        let parts = |by: Vec2| {
            let mut posed = self.posed;
            posed[1].pose = posed[1].pose.translated(self.frame().rot().apply(by));
            !Outlines::exact(posed).touch(0.0)
        };
        let ways = TURNS.map(|it| Rot::from_degrees(it).apply(element.normal()));
        lengths
            .into_iter()
            .filter(|&it| it < limit)
            .any(|length| ways.into_iter().any(|way| parts(way * length)))
    }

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
                    let mut nearest = ElementSearch::new(self, exposed_on);
                    ring.iter().for_each(|edge| nearest.try_edge(side, edge));
                    if let Some(element) = nearest.best {
                        visit(element.direct(self.slack), self.framed(side, seed).start);
                    }
                }
                Continue(())
            });
        }
    }

    /// Whether the insides overlap where two edges meet, as they may though the edges only touch.
    pub(super) fn overlaps_at(&self, pair: &EdgePair) -> bool {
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
        pair.closest.crossing
            || share_a_side
            || SIDES.into_iter().any(is_covered)
            || enters(&one.0, other.1)
            || enters(&other.0, one.1)
    }
}
