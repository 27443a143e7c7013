//! Shapes that overlap with no edges crossing.

use std::ops::ControlFlow;

use super::gap::{Way, box_distance, lowest};
use super::pairing::{LARGE, Pairing, SMALL};
use super::touch::{Lean, Spot, Touch, vertex_feature};
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2};
use crate::shape::{Backing, Edge, Part};

/// How many faces are tried as the way out for a buried piece.
const MAX_EXITS: usize = 32;

/// A piece of one shape that lies in the other's core.
#[derive(Clone, Copy)]
pub(super) struct Burial {
    side: usize,
    seed: Edge,
}

impl Pairing<'_> {
    /// If no edges meet, each ring is wholly in or out, so one vertex of each tells exactly.
    pub(super) fn burial(&self) -> Option<Burial> {
        if self.is_empty() {
            return None;
        }
        [SMALL, LARGE].into_iter().find_map(|side| {
            let (own, host) = (self.posed[side], self.posed[1 - side]);
            let region = self.bounds_across(1 - side).grown(2.0 * self.band);
            let is_inside = |edge: &Edge| {
                region.contains(edge.start)
                    && self.is_live(side, edge)
                    && self.outlines[1 - side].encloses(host.pose, own.pose.apply(edge.start))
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
            Some(Burial { side, seed: seed? })
        })
    }

    /// Leads a buried piece out by a near point of its host's outline.
    pub(super) fn way_out(&self, Burial { side, seed }: Burial) -> Option<Touch> {
        let of_piece =
            |edge: &Edge| matches!(seed.part, Part::Edge { .. }) || edge.part == seed.part;
        let pair = (self.closest(|own, edge| own != side || of_piece(edge)))
            .or_else(|| self.closest(|_, _| true))?;
        let (exit, face) = (pair.gap.points[1 - side], pair.edges[1 - side]);
        let outward = exit - pair.gap.points[side];
        let square = face
            .normal()
            .filter(|normal| normal.cross(outward).abs() <= self.band);
        let normal = square.or(outward.normalized()).unwrap_or(Vec2::Y);
        let buried = pair.edges[side];
        let mut best = self.clearing(side, [buried, face], [exit, normal]);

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
                let touch =
                    self.clearing(side, [buried, lean.face], [lean.face.start, lean.normal]);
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
        Some(best)
    }

    /// The touch that moves one side clear of a plane through a point of the other's `face`. Of a
    /// compound, only the child that owns `near` is cleared.
    pub(super) fn clearing(
        &self,
        side: usize,
        [near, face]: [Edge; 2],
        [point, normal]: [Vec2; 2],
    ) -> Touch {
        let (outline, pose) = (&self.outlines[side], self.pose_of(side));
        let up = pose.rot().inverse().apply(normal);
        // Tiles that are beyond the other shape's reach hold nothing back.
        let region = self.bounds_across(1 - side).grown(2.0 * self.band);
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
