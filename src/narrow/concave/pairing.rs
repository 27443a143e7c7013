//! Two outlines in one frame, and the searches for edges that are near each other.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::gap::{Gap, Way, box_distance, closest_on};
use crate::geometry::exact;
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::{Backing, Edge, Outline, Part, Posed, Shape, sifted};

/// The index of the larger shape. Its own space is the frame, so its edges need no posing.
pub(super) const LARGE: usize = 0;
pub(super) const SMALL: usize = 1;

/// How many of the smaller shape's edges share one search of the larger.
const CHUNK: usize = 16;

pub(super) struct Pairing<'a> {
    pub posed: [Posed<'a>; 2],
    pub outlines: [Outline<'a>; 2],
    /// From the smaller shape's space into the frame.
    pub relative: Pose,
    pub margin: f64,
    /// The most that a distance in the frame can differ from that of the posed vertices.
    pub band: f64,
    /// Whether the larger shape is the caller's second.
    pub swapped: bool,
    /// Whether one-sided edges let shapes through.
    pub sided: bool,
}

/// An edge of each shape, in the frame.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub edges: [Edge; 2],
    pub gap: Gap,
}

impl Pair {
    /// How far the other edge reaches below the edge of `side`.
    #[inline]
    pub(super) fn depth_below(&self, side: usize) -> f64 {
        let (face, incident) = (&self.edges[side], &self.edges[1 - side]);
        let area = |end: Vec2| face.vector().cross(end - face.start);
        max(area(incident.start), area(incident.end)) / face.vector().length()
    }

    /// No walk from this pair ends with the cores less deep.
    #[inline]
    pub(super) fn first_depth(&self) -> f64 {
        match self.gap.crossing {
            true => min(self.depth_below(LARGE), self.depth_below(SMALL)),
            false => -self.gap.distance,
        }
    }

    /// No shorter move parts the cores, if they cross.
    #[inline]
    pub(super) fn least_parting(&self) -> f64 {
        let nearer_end = |face: &Edge, edge: &Edge| {
            let area = |end: Vec2| face.vector().cross(end - face.start).abs();
            min(area(edge.start), area(edge.end)) / face.vector().length()
        };
        let [large, small] = &self.edges;
        min(nearer_end(large, small), nearer_end(small, large))
    }

    pub(super) fn radii(&self) -> f64 {
        self.edges[LARGE].radius + self.edges[SMALL].radius
    }

    pub(super) fn separation(&self) -> f64 {
        self.gap.distance - self.radii()
    }
}

/// An edge of the smaller shape, made ready for a search.
#[derive(Clone, Copy)]
struct Probe {
    /// In the frame, and grown by all that the edge can reach.
    reach: Bounds,
    framed: [Vec2; 2],
    local: Edge,
}

fn bounded(outline: Option<Outline<'_>>) -> Outline<'_> {
    outline.expect("the table gives this test bounded shapes")
}

impl<'a> Pairing<'a> {
    #[inline(always)]
    pub(super) fn new(a: Posed<'a>, b: Posed<'a>, margin: f64) -> Self {
        let swapped = a.shape.bounding_circle().radius <= b.shape.bounding_circle().radius;
        let posed @ [large, small] = if swapped { [b, a] } else { [a, b] };
        let relative = Pose::new(
            large.pose.apply_inverse(small.pose.position()),
            large.pose.rot().inverse() * small.pose.rot(),
        );
        Self {
            posed,
            outlines: [
                bounded(large.shape.outline()),
                bounded(small.shape.outline()),
            ],
            relative,
            margin,
            band: tolerance::band(a.magnitude() + b.magnitude()),
            swapped,
            sided: true,
        }
    }

    pub(super) fn two_sided(self) -> Self {
        Self {
            sided: false,
            ..self
        }
    }

    pub(super) fn has_skin(&self) -> bool {
        let skinned = |shape: &Shape| shape.as_concave().is_some_and(|shape| shape.has_skin());
        self.posed.iter().any(|posed| skinned(posed.shape))
    }

    /// The same pair by its [skins](Shape::skin).
    pub(super) fn skinned(&self) -> Self {
        Self {
            outlines: self.posed.map(|posed| bounded(posed.shape.skin())),
            ..*self
        }
    }

    /// The skins, with the margin grown by the rounding band.
    pub(super) fn widened(&self) -> Self {
        Self {
            margin: self.margin + self.band,
            ..self.skinned()
        }
    }

    /// From the frame into the world.
    pub(super) fn frame(&self) -> Pose {
        self.posed[LARGE].pose
    }

    /// From one shape's space into the frame.
    pub(super) fn pose_of(&self, side: usize) -> Pose {
        [Pose::IDENTITY, self.relative][side]
    }

    /// A box of the frame, as one that holds it in a shape's own space.
    #[inline]
    pub(super) fn seen_by(&self, side: usize, bounds: Bounds) -> Bounds {
        if side == LARGE {
            return bounds;
        }
        let back = self.relative.rot().inverse();
        bounds.posed(Pose::new(back.apply(-self.relative.position()), back))
    }

    /// The box about a shape's core, in the other shape's space.
    #[inline]
    pub(super) fn bounds_across(&self, side: usize) -> Bounds {
        let bounds = self.outlines[side].bounds();
        match side {
            LARGE => self.seen_by(SMALL, bounds),
            _ => bounds.posed(self.relative),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        (self.outlines.iter()).any(|outline| outline.bounds().is_empty())
    }

    /// The neighbour of an edge, both in the frame.
    #[inline(always)]
    pub(super) fn neighbor(&self, side: usize, edge: &Edge, way: Way) -> Edge {
        let neighbor = match way {
            Way::Forward => self.outlines[side].next(edge),
            Way::Backward => self.outlines[side].prev(edge),
        };
        self.framed(side, neighbor)
    }

    /// The edge with this key, in the frame.
    #[inline]
    pub(super) fn find(&self, side: usize, key: (Part, u32)) -> Edge {
        self.framed(side, self.outlines[side].find(key))
    }

    #[inline(always)]
    pub(super) fn framed(&self, side: usize, edge: Edge) -> Edge {
        match side {
            LARGE => edge,
            _ => edge.posed(self.relative),
        }
    }

    pub(super) fn touches(&self) -> bool {
        self.near_pairs(|_| ControlFlow::Break(())).is_break() || self.burial().is_some()
    }

    /// Whether a world point is in one shape, or less than `reach` from its surface.
    pub(super) fn reaches(&self, side: usize, point: Vec2, reach: f64) -> bool {
        let (outline, local) = (
            &self.outlines[side],
            self.posed[side].pose.apply_inverse(point),
        );
        let region = Bounds::around(local, Vec2::splat(outline.greatest_radius() + reach));
        let found = outline.overlapping(region, |edge| {
            match closest_on(edge.ends(), local).distance(local) < edge.radius + reach {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        found.is_break() || outline.contains(self.posed[side].pose, point)
    }

    /// Whether an edge, in its own shape's space, can collide with the other shape.
    #[inline(always)]
    pub(super) fn is_live(&self, side: usize, edge: &Edge) -> bool {
        !(self.sided && edge.backing == Backing::OneSided) || self.faces_other(side, edge)
    }

    fn faces_other(&self, side: usize, edge: &Edge) -> bool {
        let other = self.posed[1 - side];
        let center = other.pose.apply(other.shape.bounding_circle().center);
        let [start, end] = edge.posed(self.posed[side].pose).ends();
        exact::side(start, end, center).is_le()
    }

    /// Visits exactly the pairs of live edges whose surfaces are within the margin.
    #[inline]
    pub(super) fn near_pairs(
        &self,
        mut visit: impl FnMut(Pair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        let [large, small] = &self.outlines;
        let padding = large.greatest_radius() + self.margin + 2.0 * self.band;
        let region = (self.bounds_across(LARGE)).grown(padding + small.greatest_radius());
        large.prefetch();
        let mut chunk = SmallVec::<[Probe; CHUNK]>::new();
        small.overlapping(
            region,
            #[inline(always)]
            |edge| {
                let framed @ [start, end] = edge.posed(self.relative).ends();
                let reach = Bounds::new(start, end).grown(padding + edge.radius);
                if reach.intersects(large.bounds()) && self.is_live(SMALL, edge) {
                    if chunk.len() == CHUNK {
                        self.pairs_with(&chunk, &mut visit)?;
                        chunk.clear();
                    }
                    chunk.push(Probe {
                        reach,
                        framed,
                        local: *edge,
                    });
                }
                ControlFlow::Continue(())
            },
        )?;
        self.pairs_with(&chunk, &mut visit)
    }

    fn pairs_with(
        &self,
        probes: &[Probe],
        visit: &mut impl FnMut(Pair) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(region) = probes.iter().map(|probe| probe.reach).reduce(Bounds::union) else {
            return ControlFlow::Continue(());
        };
        self.outlines[LARGE].overlapping(
            region,
            #[inline(always)]
            |edge| {
                let bounds = edge.bounds();
                for probe in sifted(probes, |probe| probe.reach.intersects(bounds)) {
                    if let Some(pair) = self.pair(edge, probe) {
                        visit(pair)?;
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }

    #[inline(always)]
    fn pair(&self, edge: &Edge, probe: &Probe) -> Option<Pair> {
        let reach = edge.radius + probe.local.radius + self.margin;
        let gap = Gap::within(edge.ends(), probe.framed, reach, self.band)?;
        let exactly = || {
            let large = edge.posed(self.posed[LARGE].pose).ends();
            let small = probe.local.posed(self.posed[SMALL].pose).ends();
            exact::segments_within(large, small, reach)
        };
        let excess = gap.distance - reach;
        // A crossing too slight to be plain leaves an end up to a band and a half from the other.
        let doubt = 2.0 * self.band;
        let near = gap.crossing || excess < -doubt || (excess <= doubt && exactly());
        (near && self.is_live(LARGE, edge)).then(|| Pair {
            edges: [*edge, probe.local.posed(self.relative)],
            gap,
        })
    }

    /// The two edges with the least separation, of those that are `wanted` on their side.
    pub(super) fn closest(&self, wanted: impl Fn(usize, &Edge) -> bool) -> Option<Pair> {
        if self.is_empty() {
            return None;
        }
        let [large, small] = &self.outlines;
        let mut best: Option<Pair> = None;
        // Bounds leave out the radii, so the limit takes them in.
        let radii = large.greatest_radius() + small.greatest_radius();
        let limit =
            |best: &Option<Pair>| best.map_or(f64::INFINITY, |pair| pair.separation()) + radii;
        let to_large = |bounds: Bounds| box_distance(bounds.posed(self.relative), large.bounds());
        small.search(f64::INFINITY, to_large, |local| {
            if wanted(SMALL, local) {
                let probe = local.posed(self.relative);
                let to_probe = |bounds| box_distance(bounds, probe.bounds());
                large.search(limit(&best), to_probe, |edge| {
                    let gap = Gap::within(edge.ends(), probe.ends(), limit(&best), self.band);
                    if let Some(gap) = gap.filter(|_| wanted(LARGE, edge)) {
                        let edges = [*edge, probe];
                        let pair = Pair { edges, gap };
                        if best.is_none_or(|best| pair.separation() < best.separation()) {
                            best = Some(pair);
                        }
                    }
                    limit(&best)
                });
            }
            limit(&best)
        });
        best
    }
}
