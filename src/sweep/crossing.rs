//! A ray against a concave shape, where the first thing that it does is to cross an edge.
//!
//! Each edge has a span of time in which the ray is within rounding of it. If the earliest span is
//! ahead of the origin, holds no vertex and overlaps no other, that edge alone decides. A start in
//! touch, a vertex or a tie is left to the general sweep.

use super::{Course, Hit, Ray};
use crate::math::{Pose, Vec2, max, min, tolerance};
use crate::shape::{Corner, Posed};
use crate::surface::{Edge, EdgeKind};

/// In rounding bands. It takes in every gap that the general sweep treats as a touch.
const REACH: f64 = 4.0;

pub(super) enum Outcome {
    /// It may lie a little beyond the limit.
    Hit(Hit),
    Miss,
    StartsInside,
    Undecided,
}

/// Times are in headings.
struct Earliest<'a> {
    course: &'a Course,
    /// How near to the ray a vertex may be, as [`Course::across`] measures it, and as a time.
    width: f64,
    margin: f64,
    /// The time to go one unit.
    pace: f64,
    limit: f64,
    edge: Option<Edge>,
    span: [f64; 2],
    is_crossed: bool,
    /// When the span of any other edge starts.
    next: f64,
}

impl Earliest<'_> {
    /// Returns the time after which edges do not matter.
    #[inline(always)]
    fn offer(&mut self, edge: &Edge) -> f64 {
        let Course {
            origin, heading, ..
        } = *self.course;
        let (width, offsets) = (self.width, edge.ends().map(|end| end - origin));
        let [start, end] = offsets.map(|offset| heading.cross(offset));
        if (min(start, end) > width) | (max(start, end) < -width) {
            return self.horizon();
        }
        let is_crossed = min(start.abs(), end.abs()) > width;
        // An edge that runs along the ray is near it from end to end.
        let scale = (1.0 / (start - end)).clamp(-f64::MAX, f64::MAX);
        let [from, to] = offsets.map(|offset| heading.dot(offset) * (self.pace * self.pace));
        let [one, other] = [start - width, start + width]
            .map(|across| from + (to - from) * min(max(across * scale, 0.0), 1.0));
        let span = [min(one, other) - self.margin, max(one, other) + self.margin];
        // A line has no inside to leave: its back is the front of its twin, or lets the ray pass.
        let is_passed = is_crossed && start < end && edge.kind != EdgeKind::Solid && span[0] > 0.0;
        if span[1] < 0.0 || is_passed || self.edge.as_ref().is_some_and(|known| known.is(edge)) {
            return self.horizon();
        }
        self.next = min(self.next, max(span[0], self.span[0]));
        if span[0] < self.span[0] {
            (self.edge, self.span, self.is_crossed) = (Some(*edge), span, is_crossed);
        }
        self.horizon()
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        min(self.limit, max(self.span[1], 0.0)) + self.margin
    }
}

/// `course` is the ray's, in the target's own space. No hit depends on the limit.
#[inline]
pub(super) fn first_crossing(ray: &Ray, course: &Course, target: Posed<'_>, limit: f64) -> Outcome {
    let Some(concave) = target.shape.as_concave() else {
        return Outcome::Undecided;
    };
    let outline = concave.exposed_edges();
    // Only on a whole boundary, of which none is inside, does a crossing tell where the ray began.
    if outline.greatest_radius() > 0.0 || concave.is_layered() || outline.is_partial() {
        return Outcome::Undecided;
    }
    let reach = REACH * tolerance::band(2.0 * ray.origin().max_abs() + target.max_abs());
    let pace = 1.0 / course.speed;
    let mut earliest = Earliest {
        course,
        width: reach * course.speed,
        margin: reach * pace,
        pace,
        limit: limit * pace,
        edge: None,
        span: [f64::INFINITY; 2],
        is_crossed: false,
        next: f64::INFINITY,
    };
    loop {
        // A span is padded, and its ends are off the ray, so an edge may be twice as far from it.
        let line = [course.origin, course.heading];
        outline.along(line, 2.0 * reach, earliest.horizon(), &mut |edge| {
            earliest.offer(edge)
        });
        // If the limit falls within the span, what lies in the rest of it must count too.
        match earliest.span {
            [from, to] if from <= earliest.limit && earliest.limit < to => earliest.limit = to,
            _ => break,
        }
    }

    let Earliest {
        span: [from, to],
        is_crossed,
        next,
        ..
    } = earliest;
    let starts_inside = || outline.encloses(target.pose, ray.origin());
    let Some(edge) = earliest.edge.as_ref().filter(|_| from <= earliest.limit) else {
        return if starts_inside() {
            Outcome::StartsInside
        } else {
            Outcome::Miss
        };
    };
    let Some(normal) = edge
        .normal()
        .filter(|_| is_crossed && from > 0.0 && next > to)
    else {
        return Outcome::Undecided;
    };
    let is_leaving = course.reversed().opposes(normal);
    if !is_leaving && !course.opposes(normal) {
        return Outcome::Undecided;
    }
    if edge.kind != EdgeKind::Solid && starts_inside() || is_leaving && !ray.is_outlines_only() {
        return Outcome::StartsInside;
    }
    let face = Corner {
        vertex: edge.start,
        normal,
    };
    Outcome::Hit(Hit {
        part: edge.part,
        started_inside: is_leaving,
        ..hit_on_edge(course, face, edge.vector(), target.pose)
    })
}

/// For an edge that the course is known to cross.
#[inline(always)]
pub(super) fn hit_on_edge(course: &Course, face: Corner, along: Vec2, pose: Pose) -> Hit {
    let time = course.time_to_face(face, along, 0.0);
    Hit::of(course.entry_at(time, face, 0.0), pose)
}
