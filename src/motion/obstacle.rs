//! One configuration-space obstacle: the offsets at which a piece of the moving shape overlaps a
//! piece of another. It is their Minkowski difference, so the moving shape is a point.

use crate::math::{Vec2, max, min, tolerance};
use crate::sweep::{Course, Gap, Ring};

pub(super) struct Obstacle<'a> {
    pub difference: Ring<'a>,
    pub piece: Ring<'a>,
    /// The moving shape's piece, about its origin.
    pub own: Ring<'a>,
    /// It breaks ties between faces, and may be zero.
    pub up: Vec2,
    /// Lengths that differ by less are the same.
    pub slack: f64,
    /// The same for the heights above two faces. A long move does not blur those at its start.
    pub tie: f64,
    /// A path that cuts no deeper than this only grazes it.
    pub graze: f64,
    /// The part of `graze` that allows for a lip.
    pub lip: f64,
    /// No path keeps less clearance. A shape of no width would only graze both sides of a seam.
    pub least: f64,
}

impl Obstacle<'_> {
    /// Where sharp corners meet and two faces tie, it takes the one that is most `up`.
    #[inline]
    pub(super) fn gap(&self, at: Vec2) -> Gap {
        let tie = self.tie + tolerance::band(at.max_abs()) / 4.0;
        self.difference.gap(&Course::along(at, self.up), tie)
    }

    /// Whether a course's line comes nearer than `clearance`. One that runs along a floor only
    /// grazes the next piece of it, so seams stop nothing.
    #[inline]
    pub(super) fn crosses(&self, course: &Course, clearance: f64) -> bool {
        self.difference.flanks(course)[0].separation < max(clearance, self.least) - self.graze
    }

    /// How far a course goes before the gap closes to `clearance`, if that is within `length`.
    /// `start` is the gap at its origin. It passes a lip if the surface there `goes_on`.
    #[inline(always)]
    pub(super) fn cast(
        &self,
        course: &Course,
        [length, clearance]: [f64; 2],
        start: Gap,
        goes_on: &dyn Fn(Vec2, Vec2) -> bool,
    ) -> Option<(f64, Gap)> {
        let clearance = max(clearance, self.least);
        // A shape of no width must not sink through to the other side of a thin wall.
        let slack = match self.least > 0.0 {
            true => min(max(start.separation / 2.0, self.tie), self.slack),
            false => self.slack,
        };
        // The gap is a convex function of the distance, so it closes no faster than it does now.
        let sinks = |gap: Gap, left: f64| {
            -gap.normal.dot(course.heading) * left > max(gap.separation - clearance, 0.0) + slack
        };
        let flank = sinks(start, length).then(|| self.difference.flanks(course)[0])?;
        let cut = Some(clearance - flank.separation).filter(|&it| it > self.graze - self.lip)?;
        let (distance, end) = if start.separation - clearance <= self.slack {
            (0.0, start)
        } else {
            let distance = max(self.entry(course, clearance)?, 0.0);
            (distance, self.gap(course.at(distance)))
        };
        let is_lip = || cut <= self.graze && goes_on(course.at(distance), flank.normal);
        (distance <= length && sinks(end, length - distance) && !is_lip())
            .then_some((distance, end))
    }

    /// Whether another obstacle carries on its surface with this normal, past the end nearest `at`.
    pub(super) fn goes_on_in(&self, other: &Self, at: Vec2, normal: Vec2) -> bool {
        let (both, graze) = ([self, other].map(|it| it.difference), self.graze);
        let [[low, high], theirs] = both.map(|it| it.span(normal, graze));
        let (end, sign) = match normal.cross(at) > (low + high) / 2.0 {
            true => (high, 1.0),
            false => (low, -1.0),
        };
        let [one, other] = theirs.map(|it| (it - end) * sign);
        (both[0].reach(normal) - both[1].reach(normal)).abs() <= graze
            && min(one, other) <= graze
            && max(one, other) > graze
    }

    #[inline]
    fn is_face(&self, normal: Vec2) -> bool {
        self.piece.corners.iter().any(|it| it.normal == normal)
    }

    /// How far a course's line goes before it is `clearance` away for good.
    pub(super) fn exit(&self, course: &Course, clearance: f64) -> Option<f64> {
        Some(-self.entry(&course.reversed(), clearance)?)
    }

    fn entry(&self, course: &Course, clearance: f64) -> Option<f64> {
        let grown = Ring {
            radius: self.difference.radius + clearance,
            ..self.difference
        };
        Some(grown.entry(course, |it| course.across(it))?.distance)
    }

    /// The plane to slide along, and the radius of the path that keeps the gap: infinite beside a
    /// face. A corner that is only grazed along one of its faces counts as that face. Beyond
    /// rounding, and where both are grazed, it takes a face that `goes_on` in another obstacle.
    #[inline]
    pub(super) fn tangent(&self, at: Vec2, gap: Gap, goes_on: &dyn Fn(Vec2) -> bool) -> (Gap, f64) {
        if !self.piece.is_point() {
            if gap.separation + self.difference.radius > self.graze && self.is_face(gap.normal) {
                return (gap, f64::INFINITY);
            }
            let radius = self.difference.radius - self.own.radius;
            let faces = self
                .piece
                .corners
                .iter()
                .filter(|it| it.normal.dot(gap.normal) > -tolerance::NEARLY_PARALLEL);
            let faces = faces.map(|face| Gap {
                separation: face.normal.dot(at - face.vertex)
                    - (radius + self.own.reach(-face.normal)),
                normal: face.normal,
            });
            let drop = |it: &Gap| gap.separation - it.separation;
            let grazed = faces.filter(|it| drop(it) <= (self.graze + self.lip) / 2.0);
            let ranked = grazed.map(|it| ((goes_on(it.normal), it.normal == gap.normal), it));
            let seams = ranked.filter(|it| it.0.0 || drop(&it.1) <= (self.graze - self.lip) / 2.0);
            if let Some((_, face)) = seams.max_by_key(|it| it.0) {
                return (face, f64::INFINITY);
            }
        }
        let curve = gap.separation + self.difference.radius;
        let is_own_face =
            !self.own.is_point() && self.own.corners.iter().any(|it| it.normal == -gap.normal);
        match curve <= self.slack || is_own_face {
            true => (gap, f64::INFINITY),
            false => (gap, curve),
        }
    }

    /// The point of the piece that is faced along a normal. Where faces meet, it is the one nearest
    /// to `center`, which is about the moving shape's origin.
    #[inline]
    pub(super) fn point(&self, at: Vec2, normal: Vec2, center: Vec2) -> Vec2 {
        let within = |it: f64, [low, high]: [f64; 2]| min(max(it, low), high);
        let [low, high] = self.own.span(-normal, self.slack);
        let along = within(normal.cross(center), [-high, -low]) + normal.cross(at);
        let along = within(along, self.piece.span(normal, self.slack));
        normal * self.piece.reach(normal) + normal.perp() * along
    }
}
