//! The edges of two outlines that are near each other, and the exact yes or no.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::outlines::{DOUBT, Outlines, SIDES};
use super::prefilter::IdPairs;
use super::segments::{Closest, box_distance};
use crate::geometry::exact;
use crate::math::{Bounds, Vec2};
use crate::shape::sifted;
use crate::surface::{Edge, EdgeKind};

/// How many of the second shape's edges share one search of the first.
const BATCH: usize = 16;

/// An edge of each shape, in the frame.
#[derive(Clone, Copy)]
pub(crate) struct EdgePair {
    pub edges: [Edge; 2],
    pub closest: Closest,
}

impl EdgePair {
    pub(super) fn radii(&self) -> f64 {
        self.edges[0].radius + self.edges[1].radius
    }

    pub(crate) fn separation(&self) -> f64 {
        self.closest.distance - self.radii()
    }
}

impl Outlines<'_> {
    /// Exactly whether the shapes are within a margin.
    pub(super) fn touch(&self, margin: f64) -> bool {
        let found = self.near_pairs(margin, true, |pair| {
            let exactly = || {
                let [one, other] = SIDES.map(|side| {
                    self.each[side]
                        .find(pair.edges[side].key())
                        .posed(self.posed[side].pose)
                });
                exact::segments_within(one.ends(), other.ends(), pair.radii() + margin)
            };
            if self.is_sure(&pair, margin) || exactly() {
                Break(())
            } else {
                Continue(())
            }
        });
        found.is_break() || self.buried_vertex().is_some()
    }

    /// Whether a pair is within a margin by more than rounding.
    pub(super) fn is_sure(&self, pair: &EdgePair, margin: f64) -> bool {
        pair.closest.crossing || pair.separation() - margin < -DOUBT * self.band
    }

    /// Visits the pairs of live edges whose surfaces are within a margin, or may be but for rounding.
    /// With `stops`, it may break unasked where two surely cross.
    #[inline]
    pub(super) fn near_pairs(
        &self,
        margin: f64,
        stops: bool,
        mut visit: impl FnMut(EdgePair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_empty() {
            return Continue(());
        }
        let [first, second] = &self.each;
        if let Some(prefilter) = self.prefilter(0) {
            let (mut ids, radii) = (
                IdPairs::new(),
                first.greatest_radius() + second.greatest_radius(),
            );
            if prefilter.near(radii + margin, stops, &mut ids) {
                return Break(());
            }
            for &[one, other] in &ids {
                let other = second.edge(other.into()).posed(self.relative);
                if let Some(pair) = self.pair(&first.edge(one.into()), &other, margin) {
                    visit(pair)?;
                }
            }
            return Continue(());
        }
        let padding = first.greatest_radius() + margin + DOUBT * self.band;
        let region = self
            .bounds_across(0)
            .grown(padding + second.greatest_radius());
        // Each edge is in the frame, with a box about all that it can reach.
        let mut batch = SmallVec::<[(Bounds, Edge); BATCH]>::new();
        second.overlapping(
            region,
            #[inline(always)]
            |local| {
                let edge = local.posed(self.relative);
                let reach = edge.bounds().grown(padding + edge.radius);
                if reach.intersects(first.bounds()) && self.is_live(1, local) {
                    if batch.len() == BATCH {
                        self.pairs_with(&batch, margin, &mut visit)?;
                        batch.clear();
                    }
                    batch.push((reach, edge));
                }
                Continue(())
            },
        )?;
        self.pairs_with(&batch, margin, &mut visit)
    }

    fn pairs_with(
        &self,
        batch: &[(Bounds, Edge)],
        margin: f64,
        visit: &mut impl FnMut(EdgePair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(region) = batch.iter().map(|it| it.0).reduce(Bounds::union) else {
            return Continue(());
        };
        self.each[0].overlapping(
            region,
            #[inline(always)]
            |edge| {
                let bounds = edge.bounds();
                for (_, other) in sifted(batch, |it| it.0.intersects(bounds)) {
                    if let Some(pair) = self.pair(edge, other, margin)
                        && self.is_live(0, edge)
                    {
                        visit(pair)?;
                    }
                }
                Continue(())
            },
        )
    }

    #[inline(always)]
    fn pair(&self, one: &Edge, other: &Edge, margin: f64) -> Option<EdgePair> {
        crate::counter::count(1);
        let reach = one.radius + other.radius + margin;
        let closest = Closest::within(one.ends(), other.ends(), reach, self.band)?;
        (closest.distance - reach <= DOUBT * self.band).then_some(EdgePair {
            edges: [*one, *other],
            closest,
        })
    }

    /// Whether an edge, in its own shape's space, can collide: a one-sided one only with a shape
    /// whose centre is not behind it.
    #[inline(always)]
    pub(super) fn is_live(&self, side: usize, edge: &Edge) -> bool {
        !(self.is_sided && edge.kind == EdgeKind::OneSided) || {
            let other = self.posed[1 - side];
            let center = other.pose.apply(other.shape.bounding_circle().center);
            let [start, end] = edge.posed(self.posed[side].pose).ends();
            exact::side(start, end, center).is_le()
        }
    }

    /// A vertex of either shape, in the frame, that is in the other's core. If no edges meet, each
    /// ring is wholly in or out, so one vertex of each tells exactly.
    pub(crate) fn buried_vertex(&self) -> Option<Vec2> {
        let buried = |side: usize| {
            let found = self.ring_seeds(side, |seed| match self.is_inside_other(side, seed) {
                true => Break(self.framed(side, seed).start),
                false => Continue(()),
            });
            found.break_value()
        };
        buried(1).or_else(|| buried(0))
    }

    /// Visits at least one edge of each ring that may lie in the other shape, in its own space.
    #[inline]
    pub(super) fn ring_seeds<T>(
        &self,
        side: usize,
        mut visit: impl FnMut(&Edge) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if self.is_empty() || !self.each[1 - side].may_have_area() {
            return Continue(());
        }
        let (outline, region) = (&self.each[side], self.within_reach(side));
        match outline.sole_seed() {
            _ if !outline.may_fit(region.size()) => Continue(()),
            Some(seed)
                if region.contains(outline.bounds().center()) && region.contains(seed.start) =>
            {
                visit(&seed)
            }
            Some(_) => Continue(()),
            None => outline.overlapping(region, |edge| {
                // One-sided edges are live or not one by one.
                let is_seed = edge.seed || edge.kind == EdgeKind::OneSided;
                match is_seed && region.contains(edge.start) && self.is_live(side, edge) {
                    true => visit(edge),
                    false => Continue(()),
                }
            }),
        }
    }

    /// The box, in one shape's space, that the other's core lies in.
    pub(super) fn within_reach(&self, side: usize) -> Bounds {
        self.bounds_across(1 - side).grown(DOUBT * self.band)
    }

    /// Whether the start of an edge, in its own shape's space, is in the other's solid core.
    pub(super) fn is_inside_other(&self, side: usize, edge: &Edge) -> bool {
        self.each[1 - side].encloses(
            self.posed[1 - side].pose,
            self.posed[side].pose.apply(edge.start),
        )
    }

    /// The two edges with the least separation.
    pub(super) fn closest_pair(&self) -> Option<EdgePair> {
        if self.is_empty() {
            return None;
        }
        let [first, second] = &self.each;
        let mut best: Option<EdgePair> = None;
        // Bounds leave out the radii, so the limit takes them in.
        let radii = first.greatest_radius() + second.greatest_radius();
        let limit = |best: &Option<EdgePair>| match best {
            Some(pair) if pair.separation() <= -radii => crate::math::tree::STOP,
            Some(pair) => pair.separation() + radii,
            None => f64::INFINITY,
        };
        let to_first = |bounds: Bounds| box_distance(bounds.posed(self.relative), first.bounds());
        second.search(f64::INFINITY, to_first, |local| {
            let other = local.posed(self.relative);
            first.search(
                limit(&best),
                |bounds| box_distance(bounds, other.bounds()),
                |edge| {
                    if let Some(closest) =
                        Closest::within(edge.ends(), other.ends(), limit(&best), self.band)
                    {
                        let pair = EdgePair {
                            edges: [*edge, other],
                            closest,
                        };
                        if best.is_none_or(|best| pair.separation() < best.separation()) {
                            best = Some(pair);
                        }
                    }
                    limit(&best)
                },
            );
            limit(&best)
        });
        best
    }
}
