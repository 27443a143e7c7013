//! The questions that movers and characters ask of their obstacles. A cast stops a clearance short
//! of what it hits.

use smallvec::SmallVec;

use super::Surface;
use super::obstacles::{Gathered, Obstacles};
use super::planes::Plane;
use crate::math::{Bounds, Pose, Vec2, max, min, sort_by, tolerance};
use crate::shape::{Kind, Posed};
use crate::surface::{Incidence, resting_depth};
use crate::sweep::{Course, Gap, height_above};
use crate::{BodyId, BodyRef};

/// In sizes of the shape. A long cast gathers along its path in legs, the first of this length.
const FIRST_LEG: f64 = 4.0;
/// As a share of the cast. It bounds the number of legs.
const SHORTEST_LEG: f64 = 1.0 / 256.0;
/// Legs grow by this factor, while they find no more obstacles than [`SPARSE`], or else shrink.
const LEG_GROWTH: f64 = 3.0;
const SPARSE: usize = 16;

pub(super) type Touches = SmallVec<[Touch; 4]>;

/// An obstacle as it is seen from some place.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub surface: Surface,
    pub gap: f64,
    /// The height above the surface's plane. At a seam, it is a little less than the gap.
    pub height: f64,
    /// The radius of the path about a corner. It is infinite beside a face.
    pub curve: f64,
    /// The front of a one-sided edge.
    pub front: Option<Vec2>,
    /// How far up the piece reaches, from where the shape starts.
    pub top: f64,
    /// Of the obstacle. It holds until more are gathered.
    pub index: usize,
}

impl Touch {
    /// A slide along it, and the share of `along` that this is. A tangent soon leaves a corner, so
    /// the slide is cut short there, for the caller to aim again.
    pub(super) fn round_corner(&self, along: Vec2) -> (Vec2, f64) {
        let share = min(self.curve / 2.0 / along.length(), 1.0);
        (along * share, share)
    }
}

impl<'a> Obstacles<'a> {
    /// The length of the first leg of a cast.
    #[inline]
    pub(super) fn first_leg(&self, length: f64) -> f64 {
        let size = self.size() + 2.0 * self.skin.width;
        max(FIRST_LEG * size, SHORTEST_LEG * length)
    }

    /// The share of a move that is free, and what ends it. Ties go to the surface that faces the
    /// move the most, and then to the lower id.
    pub(super) fn cast(
        &mut self,
        [from, by]: [Vec2; 2],
        clearance: f64,
        counts: &dyn Fn(BodyId) -> bool,
    ) -> Option<(f64, Touch)> {
        debug_assert!((0.0..=self.skin.width).contains(&clearance));
        let length = Some(by.length()).filter(|it| it.is_normal())?;
        let way = by / length;
        let (mut done, mut leg) = (0.0, self.first_leg(length));
        while done < length {
            let end = min(done + leg, length);
            let course = Course::along(from + way * done, way);
            let to = if end < length { way * end } else { by };
            let path = Bounds::new(course.origin, from + to);
            self.cover(path);
            let path = path.grown(clearance);
            let mut first: Option<(f64, usize, Gap)> = None;
            for (index, it) in self.list.iter().enumerate() {
                if it.bounds.intersects(path)
                    && let Some((distance, gap)) = (self.obstacle(it)).cast(
                        &course,
                        [length - done, clearance],
                        self.gap(it, course.origin),
                        &|at, normal| self.goes_on(index, at, normal),
                    )
                    && (end == length || done + distance <= end)
                    && first.is_none_or(|first| {
                        (distance, gap.normal.dot(way)) < (first.0, first.2.normal.dot(way))
                    })
                    && counts(self.bodies[it.body].0.id())
                    && self.blocks(it, gap, [from, way])
                {
                    first = Some((distance, index, gap));
                }
            }
            if let Some((distance, index, gap)) = first {
                let share = min((done + distance) / length, 1.0);
                debug_assert!(share >= 0.0, "a hit is never behind the start");
                return Some((share, self.touch(index, from + by * share, gap)));
            }
            done = end;
            leg = match self.list.len() <= SPARSE {
                true => leg * LEG_GROWTH,
                false => max(leg / LEG_GROWTH, self.first_leg(length)),
            };
        }
        None
    }

    /// What is within a distance of at most a skin, and would stop a move along `heading`.
    #[inline(always)]
    pub(super) fn touches(&mut self, at: Vec2, within: f64, heading: Vec2) -> Touches {
        let mut touches = Touches::new();
        self.each_within(at, within, |this, index, gap| {
            if this.blocks(&this.list[index], gap, [at, heading]) {
                touches.push(this.touch(index, at, gap));
            }
        });
        touches
    }

    /// The one-sided edges that the shape is part way through at its start. Each comes with how far
    /// the shape must go toward its front to be clear.
    pub(super) fn crossed(&mut self) -> Vec<(Touch, f64)> {
        let mut crossed = Vec::new();
        self.each_within(Vec2::ZERO, 0.0, |this, index, gap| {
            if let Some(edge) = this.list[index].one_sided {
                let course = Course::along(Vec2::ZERO, edge.front);
                let exit = this.obstacle(&this.list[index]).exit(&course, 0.0);
                crossed.push((this.touch(index, Vec2::ZERO, gap), exit.unwrap_or(0.0)));
            }
        });
        crossed
    }

    #[inline]
    fn each_within(&mut self, at: Vec2, within: f64, mut visit: impl FnMut(&Self, usize, Gap)) {
        debug_assert!(within <= self.skin.width, "nothing farther is gathered");
        let place = Bounds::new(at, at);
        self.cover(place);
        let within = within + self.skin.tolerance();
        let place = place.grown(within);
        for (index, it) in self.list.iter().enumerate() {
            if it.bounds.intersects(place) {
                let gap = self.gap(it, at);
                if gap.separation <= within + it.lip {
                    visit(self, index, gap);
                }
            }
        }
    }

    /// The nearest of what is plainly within the skin.
    pub(super) fn intruder(&mut self, at: Vec2, counts: &dyn Fn(BodyId) -> bool) -> Option<Touch> {
        let (mut least, mut nearest) = (self.skin.width - self.skin.slack, None);
        self.each_within(at, self.skin.width, |this, index, gap| {
            let it = &this.list[index];
            if gap.separation < least
                && counts(this.bodies[it.body].0.id())
                && this.blocks(it, gap, [at, Vec2::ZERO])
            {
                (least, nearest) = (gap.separation, Some((index, gap)));
            }
        });
        nearest.map(|(index, gap)| self.touch(index, at, gap))
    }

    /// The clearance that a move from here can keep: the skin, or less where there is no room.
    pub(super) fn clearance(&mut self, at: Vec2, counts: &dyn Fn(BodyId) -> bool) -> f64 {
        match self.intruder(at, counts) {
            Some(it) if it.gap < self.skin.width - self.skin.tolerance() => max(it.gap, 0.0),
            _ => self.skin.width,
        }
    }

    /// Backs away from what is nearer than the skin, or to the middle of a tight place. Returns the
    /// new place and its clearance, or `None` if it would still overlap something.
    pub(super) fn restore_skin(&mut self, at: Vec2) -> Option<(Vec2, f64)> {
        let skin = self.skin;
        let Some(before) = self.intruder(at, &|_| true).map(|it| it.gap) else {
            return Some((at, skin.width));
        };
        let (step, least) = self.back_away(at, &|_| true);
        if least < -skin.tolerance() {
            return None;
        }
        let hit = self.cast([at, step], max(before, 0.0) / 2.0, &|_| true);
        let at = at + step * hit.map_or(1.0, |it| it.0);
        Some((at, self.clearance(at, &|_| true)))
    }

    /// As [`Skin::back_away`](super::planes::Skin::back_away), from the obstacles about a place.
    pub(super) fn back_away(&mut self, at: Vec2, counts: &dyn Fn(BodyId) -> bool) -> (Vec2, f64) {
        self.skin.back_away(&mut |step| {
            let it = self.intruder(at + step, counts)?;
            let (normal, gap) = (it.surface.normal, it.height);
            Some(Plane { normal, gap })
        })
    }

    /// The body of a touch, at the pose that it is seen at.
    pub(super) fn seen(&self, touch: &Touch) -> Posed<'a> {
        let (body, pose) = self.bodies[self.list[touch.index].body];
        let shape = body.shape();
        Posed { shape, pose }
    }

    /// Whether a touch is in the way of a move along a unit vector, if that keeps `clearance`.
    pub(super) fn opposes(&self, touch: &Touch, [at, way]: [Vec2; 2], clearance: f64) -> bool {
        let obstacle = self.obstacle(&self.list[touch.index]);
        touch.surface.normal.dot(way) < 0.0 && obstacle.crosses(&Course::along(at, way), clearance)
    }

    /// How far a course runs along surfaces with this normal, over any seams, up to `limit`. It goes
    /// a little past their end, so that a tangent to a corner makes headway.
    pub(super) fn run(
        &mut self,
        course: &Course,
        normal: Vec2,
        [limit, clearance]: [f64; 2],
    ) -> f64 {
        let mut run = 0.0;
        loop {
            let (at, before, mut overrun) = (course.at(run), run, clearance);
            self.each_within(at, clearance, |this, index, gap| {
                let (it, obstacle) = (&this.list[index], this.obstacle(&this.list[index]));
                if gap.normal.dot(normal) > 0.0 && this.blocks(it, gap, [at, -normal]) {
                    let ends = obstacle.difference.span(normal, obstacle.slack);
                    let (start, sign) = (normal.cross(course.origin), normal.cross(course.heading));
                    run = ends
                        .map(|end| (end - start) * sign)
                        .into_iter()
                        .fold(run, max);
                    overrun = max(overrun, clearance + obstacle.difference.radius);
                }
            });
            if run >= limit || run <= before + self.skin.slack {
                return run + max(overrun, self.skin.width) / 2.0;
            }
        }
    }

    /// Whether a concave body holds the shape's middle. It may then be far from every edge.
    pub(super) fn is_buried(&self, body: BodyRef<'_>, pose: Pose, at: Vec2) -> bool {
        let concave = body.shape().as_concave().filter(|_| !self.own.is_empty());
        concave.is_some_and(|it| it.encloses_near(pose, self.origin() + at + self.core))
    }

    pub(super) fn starts_buried(&self) -> bool {
        (self.bodies.iter()).any(|&(body, pose)| self.is_buried(body, pose, Vec2::ZERO))
    }

    /// Sorts surfaces by distance from the shape's centre, then by body and part, and drops repeats.
    #[inline]
    pub(super) fn sort(&self, at: Vec2, surfaces: &mut SmallVec<[Surface; 2]>) {
        if surfaces.len() < 2 {
            return;
        }
        let center = self.origin() + at + self.bounds.center();
        let distance = |it: &Surface| (it.point - center).length_squared();
        sort_by(surfaces, |a, b| {
            (distance(a).total_cmp(&distance(b))).then((a.body, a.part).cmp(&(b.body, b.part)))
        });
        let mut index = 1;
        while index < surfaces.len() {
            match (surfaces[..index].iter()).any(|it| it.is_like(&surfaces[index])) {
                true => drop(surfaces.remove(index)),
                false => index += 1,
            }
        }
    }

    /// Whether the sides of both pieces let them meet, on a move that began at `from`.
    #[inline]
    pub(super) fn blocks(&self, it: &Gathered, gap: Gap, path: [Vec2; 2]) -> bool {
        (it.one_sided.is_none() && self.own[it.own].one_sided.is_none())
            || self.meets_fronts(it, gap, path)
    }

    fn meets_fronts(&self, it: &Gathered, gap: Gap, [from, heading]: [Vec2; 2]) -> bool {
        let (body, pose) = self.bodies[it.body];
        let own = Posed {
            pose: Pose::new(from, self.posed.pose.rot()),
            ..self.posed
        };
        let other = Posed {
            shape: body.shape(),
            pose: pose.translated(-self.origin()),
        };
        let own_edge = self.own[it.own]
            .one_sided
            .map(|it| it.posed(Pose::at(from)));
        let sides = [(it.one_sided, own, 1.0), (own_edge, other, -1.0)];
        other.shape.kind() == Kind::Plane
            || sides.into_iter().all(|(edge, posed, sign)| {
                let radius = posed.shape.bounding_circle().radius;
                let incidence = Incidence {
                    normal: gap.normal * sign,
                    heading: heading * sign,
                    depth: -gap.separation,
                    resting: resting_depth(radius, self.obstacle(it).graze),
                };
                edge.is_none_or(|it| it.stops(incidence, |at, up| height_above(posed, at, up)))
            })
    }

    /// Whether an obstacle ends in a seam near `at`, and not in a corner, on the side with this normal.
    fn goes_on(&self, index: usize, at: Vec2, normal: Vec2) -> bool {
        let own = self.obstacle(&self.list[index]);
        let is_near = |it: &&Gathered| {
            it.bounds
                .intersects(self.list[index].bounds.grown(own.graze))
        };
        let mut near = self.list.iter().filter(is_near);
        near.any(|it| own.goes_on_in(&self.obstacle(it), at, normal))
    }

    fn touch(&self, index: usize, at: Vec2, gap: Gap) -> Touch {
        let (it, obstacle) = (&self.list[index], self.obstacle(&self.list[index]));
        let goes_on = |normal| self.goes_on(index, at, normal);
        let (Gap { separation, normal }, curve) = obstacle.tangent(at, gap, &goes_on);
        debug_assert!((normal.length_squared() - 1.0).abs() < tolerance::ALONG);
        Touch {
            surface: Surface {
                body: self.bodies[it.body].0.id(),
                normal: normal + Vec2::ZERO,
                point: self.origin() + obstacle.point(at, normal, self.bounds.center()),
                part: it.part,
            },
            gap: gap.separation,
            height: separation,
            curve,
            front: it.one_sided.map(|edge| edge.front),
            top: obstacle.piece.reach(self.options.up),
            index,
        }
    }
}
