//! A ray against a concave shape.

use std::ops::ControlFlow;

use super::Hit;
use super::best::{Best, doubtful_rank};
use super::cast::sweep_along;
use super::course::{Course, Entry};
use super::piece::segment_corners;
use super::probe::Probe;
use super::rim::{Rim, Verdict};
use super::ring::{Gap, Ring};
use super::trace::Beam;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::shape::{Backing, Concave, Edge, Outline, Posed, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    Surface,
    Inside,
}

/// Where a ray crosses a lone edge.
struct Crossing<T> {
    at: T,
    /// Whether the outline has this normal there.
    is_real: bool,
}

/// A concave shape in its own space.
struct Region<'a> {
    skin: Outline<'a>,
    is_layered: bool,
    slack: f64,
}

impl Beam<'_> {
    pub(super) fn against_concave(&self, target: Posed<'_>, concave: &Concave) -> Option<Hit> {
        let circle = target.shape.bounding_circle();
        let region = Region {
            skin: concave.skin(),
            is_layered: concave.is_layered(),
            slack: self.slack(circle.center.magnitude() + circle.radius),
        };
        match region.place(self.course.origin) {
            Place::Outside => self.first_crossing(&region, Self::entering),
            Place::Inside if self.ray.is_outlines_only() => {
                self.first_crossing(&region, Self::leaving)
            }
            Place::Inside => Some(self.hit_inside()),
            Place::Surface => {
                let point = Posed {
                    shape: &Shape::point(),
                    pose: Pose::at(self.ray.origin()),
                };
                let hit = sweep_along(point, self.ray.course.heading, target, self.limit)?;
                Some(hit.along(self.ray.max_distance()))
            }
        }
    }

    fn first_crossing(
        &self,
        region: &Region<'_>,
        cross: impl Fn(&Self, &Region<'_>, &Edge) -> Option<Crossing<Hit>>,
    ) -> Option<Hit> {
        let reach = Vec2::splat(region.skin.greatest_radius() + 16.0 * region.slack);
        let probe = Probe::new(self.course.origin, reach, self.course.unit());
        // Ranks run behind distances.
        let beam = self.with_limit(doubtful_rank(self.limit, region.slack));
        let mut best = Best::within(beam.limit);
        region.skin.search(
            beam.limit,
            |bounds| probe.time_to(bounds),
            |edge| {
                if let Some(Crossing { at: hit, is_real }) = cross(&beam, region, edge) {
                    let rank = match is_real {
                        true => hit.distance,
                        false => doubtful_rank(hit.distance, region.slack),
                    };
                    let part = edge.part;
                    best.offer(rank, edge.key(), || Hit { part, ..hit });
                }
                best.rank()
            },
        );
        best.hit().filter(|hit| hit.distance <= self.limit)
    }

    /// The entry to an edge's outer side: of the ray's line, or with `sign` at -1 of its reverse.
    fn enter_edge(&self, region: &Region<'_>, edge: &Edge, sign: f64) -> Option<Crossing<Entry>> {
        let ring = Ring {
            corners: &segment_corners(edge.ends()),
            radius: edge.radius,
        };
        let mut entry = self.enter(ring, sign, region.slack)?;
        if sign > 0.0 && edge.radius == 0.0 && !self.course.opposes(entry.normal) {
            entry = self.end_on(edge, region.slack).unwrap_or(entry);
        }
        if entry.distance * sign < 0.0 {
            return None;
        }
        if edge.start == edge.end {
            return Some(Crossing {
                at: entry,
                is_real: true,
            });
        }
        let (own, outline) = (ring.corners[0].normal, &region.skin);
        // At a seam, a neighbour has the same entry with the true normal, or an earlier one.
        let verdict =
            Rim { outline, edge }.judge_normal(own, entry.normal, self.course.unit() * sign);
        let from_front = !edge.is_one_sided() || entry.normal.dot(own) > tolerance::ALONG;
        // Rounding can leave a sliver between two rounded faces, which only their vertex covers.
        let fills_sliver = entry.normal.dot(own) >= 1.0 - tolerance::ALONG;
        let is_real = verdict == Verdict::Real || fills_sliver;
        (from_front && (is_real || !edge.is_one_sided())).then_some(Crossing { at: entry, is_real })
    }

    /// The entry at a sharp edge's nearer end, if that is on the ray. Rounding decides where a ray
    /// crosses an edge that it runs along, such as the piece of one that another child has cut.
    fn end_on(&self, edge: &Edge, slack: f64) -> Option<Entry> {
        let runs_forward = edge.vector().dot(self.course.heading) > 0.0;
        let end = if runs_forward { edge.start } else { edge.end };
        self.course
            .enter_disc(end, 0.0, self.exactly_across(end, slack))
    }

    fn entering(&self, region: &Region<'_>, edge: &Edge) -> Option<Crossing<Hit>> {
        let Crossing { at, is_real } = self.enter_edge(region, edge, 1.0)?;
        Some(Crossing {
            at: self.hit(at)?,
            is_real,
        })
    }

    fn leaving(&self, region: &Region<'_>, edge: &Edge) -> Option<Crossing<Hit>> {
        let exit = self
            .enter_edge(region, edge, -1.0)
            .filter(|it| it.is_real)?
            .at;
        let hit = self.hit_on_leaving(exit)?;
        // Rounded edges and children can overlap, so the way out of one may be inside another.
        let may_be_covered = region.is_layered || edge.radius > 0.0;
        let is_covered = may_be_covered && region.place(exit.point) == Place::Inside;
        (!is_covered && !edge.is_one_sided()).then_some(Crossing {
            at: hit,
            is_real: true,
        })
    }
}

impl Region<'_> {
    fn place(&self, point: Vec2) -> Place {
        let reach = self.skin.greatest_radius() + 2.0 * self.slack;
        let course = Course::new(point, Vec2::X);
        let (mut on_surface, mut on_sharp_edge) = (false, false);
        let buried = (self.skin).overlapping(Bounds::around(point, Vec2::splat(reach)), |edge| {
            let ring = Ring {
                corners: &segment_corners(edge.ends()),
                radius: edge.radius,
            };
            let Gap { separation, .. } = ring.gap(&course, self.slack);
            if separation < -self.slack && !edge.is_one_sided() {
                return ControlFlow::Break(());
            }
            if separation <= self.slack {
                on_surface = true;
                let is_sharp = edge.radius <= 2.0 * self.slack || edge.backing != Backing::Solid;
                on_sharp_edge |= is_sharp && !self.is_covered(point, ring.corners[0].normal);
            }
            ControlFlow::Continue(())
        });
        if buried.is_break() || (!on_sharp_edge && self.skin.contains(Pose::IDENTITY, point)) {
            Place::Inside
        } else if on_surface {
            Place::Surface
        } else {
            Place::Outside
        }
    }

    /// Whether another child lies over an edge here.
    fn is_covered(&self, point: Vec2, normal: Vec2) -> bool {
        self.is_layered && (self.skin).contains(Pose::IDENTITY, point + normal * (4.0 * self.slack))
    }
}
