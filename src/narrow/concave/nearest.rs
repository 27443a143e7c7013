//! Overlaps that no crossing leads out of.
//!
//! The shortest way out ends on some element of the pieces that overlap, so the nearest of those is
//! no deeper than that.

use super::element::Element;
use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::prefilter::NearElements;
use super::segments::{box_distance, closest_on};
use super::wedge::{Turn, Way, taxicab};
use crate::math::tree::STOP;
use crate::math::{Bounds, Rot, Vec2, min};
use crate::surface::{Edge, EdgeKind};

/// The most pairs of edges that are tried: some tens of milliseconds' worth.
const MOST_TRIES: usize = 1 << 20;

/// The shares of its best distance within which a search that ran out of tries looks again.
const DEEPENING: [f64; 4] = [1.0 / 256.0, 1.0 / 64.0, 1.0 / 16.0, 1.0 / 4.0];
/// The further tries of those rounds together.
const DEEPENING_TRIES: usize = MOST_TRIES / 2;

/// How many edges a ring is followed for each way, to tell whether it is part of the overlap.
const RING_STEPS: usize = 256;

/// A search for the nearest element that the shapes are behind.
pub(super) struct ElementSearch<'a> {
    outlines: &'a Outlines<'a>,
    /// The shapes on which an element must not be covered.
    exposed_on: &'a [usize],
    /// The pairs of edges at which the insides overlap. A buried ring has none.
    overlaps: &'a [&'a EdgePair],
    /// A point of both shapes.
    inside: Vec2,
    pub best: Option<Element>,
    distance: f64,
    tries: usize,
}

impl<'a> ElementSearch<'a> {
    pub(super) fn new(
        outlines: &'a Outlines<'a>,
        exposed_on: &'a [usize],
        overlaps: &'a [&'a EdgePair],
        inside: Vec2,
    ) -> Self {
        Self {
            outlines,
            exposed_on,
            overlaps,
            inside,
            best: None,
            distance: f64::INFINITY,
            tries: 0,
        }
    }

    fn limit(&self) -> f64 {
        if self.tries > MOST_TRIES {
            STOP
        } else {
            self.distance
        }
    }

    /// Tries what the vector tests find nearest. It fails if that does not count, or at a pinch,
    /// whose corners they know nothing of.
    fn try_prefiltered(&mut self) -> Option<()> {
        let outlines = self.outlines;
        let prefilter = |side: usize| {
            outlines
                .prefilter(side)
                .filter(|_| !outlines.each[side].may_pinch(true))
        };
        let mut found = NearElements::new();
        for side in SIDES {
            prefilter(1 - side)?.elements(side, &outlines.each[1 - side], &mut found);
        }
        for it in found.nearest() {
            let edge =
                |side: usize, id: u8| outlines.framed(side, &outlines.each[side].edge(id.into()));
            self.try_face(
                it.side,
                &edge(it.side, it.face),
                &edge(1 - it.side, it.vertex),
            );
        }
        (self.distance <= found.limit).then_some(())
    }

    /// Tries an edge of one shape, in its own space, against all of the other.
    pub(super) fn try_edge(&mut self, side: usize, local: &Edge) {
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
                && !self.is_past_corner(side, face, vertex)
                && let Some(element) = Element::on_face(side, face, incident, way)
                && self.takes_part(side, face)
                && self.takes_part(1 - side, incident)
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

    /// Whether a vertex overhangs an end of a face that is no inside corner. The convolution goes on
    /// there, so either the next element is nearer, or the vertex is outside the solid.
    fn is_past_corner(&self, side: usize, face: &Edge, vertex: Vec2) -> bool {
        let blur = self.outlines.slack * taxicab(face.vector());
        Way::BOTH.into_iter().any(|way| {
            let onward = way.end(face) - way.reversed().end(face);
            onward.dot(vertex - way.end(face)) > blur
                && self.outlines.along_solid(side, face, way).1.turn != Turn::Reflex
        })
    }

    /// Whether an edge may bound a piece that overlaps the other shape: its ring crosses into that
    /// shape, lies in it, or bounds the solid that it is in.
    fn takes_part(&mut self, side: usize, edge: &Edge) -> bool {
        let (outlines, outline) = (self.outlines, &self.outlines.each[side]);
        let crossed = || self.overlaps.iter().map(|pair| &pair.edges[side]);
        let is_solid = self.overlaps.is_empty() || crossed().any(|it| it.kind == EdgeKind::Solid);
        // What covers a piece is in its way too.
        let may_cover = is_solid && !self.exposed_on.is_empty() && !edge.is_one_sided();
        if may_cover || outline.sole_seed().is_some() {
            return true;
        }
        let first = outline.find(edge.key());
        if !outlines.is_live(side, &first) {
            return false;
        }
        let (mut area, mut bounds, mut is_closed) = (0.0, Bounds::EMPTY, false);
        // Hidden edges close a ring that a window has cut.
        let mut is_whole = true;
        for is_next in [true, false] {
            let mut edge = first;
            for _ in 0..if is_closed { 0 } else { RING_STEPS } {
                if crossed().any(|it| it.is(&edge)) {
                    return true;
                }
                self.tries += 1 + self.overlaps.len() / 16;
                area += (edge.start - first.start).cross(edge.vector());
                is_whole &= edge.is_exposed();
                bounds = bounds.union(edge.bounds());
                edge = outline.neighbor(&edge, is_next);
                is_closed = edge.is(&first);
                if is_closed {
                    break;
                }
            }
        }
        let inside = outlines.local(side, self.inside);
        let is_island =
            is_closed && is_whole && area > 0.0 && !bounds.grown(outlines.band).contains(inside);
        (is_solid && first.kind == EdgeKind::Solid && !is_island)
            || outlines.is_inside_other(side, &first)
    }
}

impl Outlines<'_> {
    /// For the overlap at a point `inside` both shapes, and at these pairs of edges.
    pub(super) fn nearest_element(&self, overlaps: &[&EdgePair], inside: Vec2) -> Option<Element> {
        let to_first =
            |bounds: Bounds| box_distance(bounds.posed(self.relative), self.each[0].bounds());
        let try_all = |nearest: &mut ElementSearch<'_>, within: f64| {
            self.each[1].search(within, to_first, |edge| {
                nearest.try_edge(1, edge);
                nearest.limit()
            });
            nearest.tries <= MOST_TRIES
        };
        let attempt = |exposed_on: &[usize]| {
            let mut nearest = ElementSearch::new(self, exposed_on, overlaps, inside);
            if (exposed_on.is_empty() && nearest.try_prefiltered().is_some())
                || try_all(&mut nearest, f64::INFINITY)
            {
                return nearest.best;
            }
            // Fine outlines use up the tries on edges that are far apart, so deepen from close by.
            let reach = min(nearest.distance, self.each[1].bounds().size().max_abs());
            let mut close = ElementSearch::new(self, exposed_on, overlaps, inside);
            close.tries = MOST_TRIES - DEEPENING_TRIES;
            for share in DEEPENING {
                close.distance = reach * share;
                if !try_all(&mut close, reach * share) || close.best.is_some() {
                    return close.best.or(nearest.best);
                }
            }
            nearest.best
        };
        let Some(nearest) = attempt(&[]) else {
            // A one-sided edge need not push, and a weld's way out may be beyond its window.
            let is_one_sided = |pair: &&EdgePair| pair.edges.iter().any(Edge::is_one_sided);
            let may_have_none =
                overlaps.iter().any(is_one_sided) || self.each.iter().any(|it| it.is_partial());
            return (!may_have_none).then(|| self.out_of_hulls(f64::INFINITY))?;
        };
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
}
