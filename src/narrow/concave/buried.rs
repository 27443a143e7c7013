//! Shapes that overlap with no edges crossing.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::gap::{Way, box_distance, lowest};
use super::pairing::{LARGE, Pair, Pairing, SMALL};
use super::reduce::INLINE;
use super::touch::{Lean, Scene, Spot, Touch, vertex_feature};
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2};
use crate::shape::{Backing, Edge, Part};

/// How many faces are tried as the way out for a buried piece.
const MAX_EXITS: usize = 32;

/// How many edges are followed in the search for a ring that meets nothing.
const MAX_RING_STEPS: usize = 1 << 16;

/// A piece of one shape that lies in the other's core.
#[derive(Clone, Copy)]
pub(super) struct Burial {
    side: usize,
    seed: Edge,
    /// The part of its own shape's space that has to get out.
    region: Bounds,
}

impl Scene<'_> {
    /// A ring that lies in the other shape and meets none of its edges, though other rings do.
    pub(super) fn buried_piece(&self, pairs: &[Pair]) -> Option<Burial> {
        let pairing = self.pairing;
        [SMALL, LARGE].into_iter().find_map(|side| {
            let outline = &pairing.outlines[side];
            if outline.sole_seed().is_some() {
                return None;
            }
            let reach = pairing.within_reach(side);
            let mut met = SmallVec::<[u32; INLINE]>::new();
            let meeting = pairs.iter().filter(|pair| pair.gap.distance <= self.slack);
            met.extend(meeting.map(|pair| pair.edges[side].number()));
            met.sort_unstable();
            let mut steps = 0..MAX_RING_STEPS;
            let mut free_ring = |seed: &Edge| {
                let (mut edge, mut bounds, mut area) = (*seed, seed.bounds(), 0.0);
                loop {
                    // A ring of tiles has many seeds, and is left to the leftmost.
                    let is_free = reach.contains(edge.start)
                        && !(edge.seed && edge.start.x < seed.start.x)
                        && met.binary_search(&edge.number()).is_err();
                    steps.next().filter(|_| is_free)?;
                    bounds = bounds.union(edge.bounds());
                    area += (edge.start - seed.start).cross(edge.vector());
                    edge = outline.prev(&edge);
                    if edge.key() == seed.key() {
                        let is_hole = seed.backing == Backing::Solid && area < 0.0;
                        return (!is_hole).then_some(bounds);
                    }
                }
            };
            let found = outline.overlapping(reach, |&seed| {
                if seed.seed
                    && !seed.is_one_sided()
                    && let Some(region) = free_ring(&seed)
                    && pairing.is_inside_other(side, seed.start)
                {
                    return ControlFlow::Break(Burial { side, seed, region });
                }
                ControlFlow::Continue(())
            });
            found.break_value()
        })
    }
}

impl Pairing<'_> {
    /// If no edges meet, each ring is wholly in or out, so one vertex of each tells exactly.
    pub(super) fn burial(&self) -> Option<Burial> {
        if self.is_empty() {
            return None;
        }
        [SMALL, LARGE].into_iter().find_map(|side| {
            let region = self.within_reach(side);
            let is_inside = |edge: &Edge| {
                region.contains(edge.start)
                    && self.is_live(side, edge)
                    && self.is_inside_other(side, edge.start)
            };
            let outline = &self.outlines[side];
            let seed = match outline.sole_seed() {
                Some(seed) => Some(seed)
                    .filter(|seed| region.contains(outline.bounds().center()) && is_inside(seed)),
                None => (outline.overlapping(region, |edge| {
                    // One-sided edges are live or not one by one.
                    if (edge.seed || edge.backing == Backing::OneSided) && is_inside(edge) {
                        return ControlFlow::Break(*edge);
                    }
                    ControlFlow::Continue(())
                }))
                .break_value(),
            };
            Some(Burial {
                side,
                seed: seed?,
                region,
            })
        })
    }

    /// The box, in one shape's space, that the other's core lies in.
    fn within_reach(&self, side: usize) -> Bounds {
        self.bounds_across(1 - side).grown(2.0 * self.band)
    }

    /// Whether a point of one shape's space is in the other's solid core.
    fn is_inside_other(&self, side: usize, point: Vec2) -> bool {
        let (own, host) = (self.posed[side], self.posed[1 - side]);
        self.outlines[1 - side].encloses(host.pose, own.pose.apply(point))
    }

    /// Leads a buried piece out by a near point of its host's outline.
    pub(super) fn way_out(&self, Burial { side, seed, region }: Burial) -> Option<Touch> {
        let of_piece =
            |edge: &Edge| matches!(seed.part, Part::Edge { .. }) || edge.part == seed.part;
        let pair = (self.closest(|own, edge| own != side || of_piece(edge)))
            .or_else(|| self.closest(|_, _| true))?;
        let (exit, face) = (pair.gap.points[1 - side], pair.edges[1 - side]);
        let outward = exit - pair.gap.points[side];
        let normal = self.axis(&face, outward);
        let buried = pair.edges[side];
        let mut best = self.clearing_within(region, side, [buried, face], [exit, normal]);

        // A long piece may get out sooner by a face that is a little farther off.
        let (host, pose) = (1 - side, self.pose_of(1 - side));
        let from = pose.apply_inverse(pair.gap.points[side]);
        let distance = |bounds| box_distance(bounds, Bounds::new(from, from));
        let mut tries = if buried.start == buried.end {
            0
        } else {
            MAX_EXITS
        };
        self.outlines[host].search(-best.spot.separation, distance, |face| {
            if tries == 0 {
                return STOP;
            }
            tries -= 1;
            if let Some(lean) = Lean::new(host, face.posed(pose), buried) {
                let touch = self.clearing_within(
                    region,
                    side,
                    [buried, lean.face],
                    [lean.face.start, lean.normal],
                );
                let under = |point| {
                    Way::BOTH
                        .into_iter()
                        .all(|way| !lean.overhangs(point, way, self.band))
                };
                if lean.face.backing == Backing::Solid
                    && lean.height(pair.gap.points[side]) <= 0.0
                    && (under(touch.spot.position) || under(pair.gap.points[side]))
                    && touch.spot.separation > best.spot.separation + self.band
                {
                    best = touch;
                }
            }
            -best.spot.separation
        });

        // The deepest vertex may lie far to one side of the host.
        let (depth, at) = (
            -best.spot.separation,
            self.frame().apply(best.spot.position),
        );
        if !self.reaches(host, at, depth + self.band) {
            let outward = if side == SMALL {
                best.normal
            } else {
                -best.normal
            };
            best.spot.position = pair.gap.points[side] + outward * (depth / 2.0 - buried.radius);
        }
        Some(best)
    }

    /// The direction of an `offset` from a face, or the face's normal if they are in line.
    pub(super) fn axis(&self, face: &Edge, offset: Vec2) -> Vec2 {
        let square = (face.normal()).filter(|normal| normal.cross(offset).abs() <= self.band);
        square.or(offset.normalized()).unwrap_or(Vec2::Y)
    }

    /// The touch that moves one side clear of a plane through a point of the other's `face`. Of a
    /// compound, only the child that owns `near` is cleared.
    pub(super) fn clearing(&self, side: usize, edges: [Edge; 2], plane: [Vec2; 2]) -> Touch {
        self.clearing_within(self.within_reach(side), side, edges, plane)
    }

    /// Tiles outside `region` hold nothing back.
    fn clearing_within(
        &self,
        region: Bounds,
        side: usize,
        [near, face]: [Edge; 2],
        [point, normal]: [Vec2; 2],
    ) -> Touch {
        let (outline, pose) = (&self.outlines[side], self.pose_of(side));
        let up = pose.rot().inverse().apply(normal);
        let lower_bound = |bounds| match near.part {
            Part::Tile(_) if !region.intersects(bounds) => f64::INFINITY,
            _ => lowest(bounds, up),
        };
        let (mut least, mut deepest) = (f64::INFINITY, (near, near.start));
        outline.search(least, lower_bound, |edge| {
            if !matches!(near.part, Part::Child(_)) || edge.part == near.part {
                for end in edge.ends() {
                    if end.dot(up) < least {
                        (least, deepest) = (end.dot(up), (edge.posed(pose), pose.apply(end)));
                    }
                }
            }
            least
        });
        let (edge, vertex) = deepest;
        let height = (vertex - point).dot(normal);
        let feature = vertex_feature(&edge, vertex);
        let spot = Spot::over(1 - side, [&face, &edge], [vertex, normal], height, feature);
        Touch::plain(if side == SMALL { normal } else { -normal }, spot)
    }
}
