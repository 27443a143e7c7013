//! What two curves share.
//!
//! With no slack the answer is exact. With some, a meeting near the end of a curve moves to that
//! end, so that two curves which join there report the same point, and neither lets it slip by.

use smallvec::{SmallVec, smallvec};

use super::CircularArc;
use super::curve::Curve;
use crate::geometry::{Circle, CircleIntersection, Line, LineIntersection, SegmentIntersection};
use crate::math::Vec2;

type Shared = SmallVec<[Curve; 2]>;

/// The answer does not depend on the order of the curves.
pub(in crate::query) fn meet(one: Curve, other: Curve, slack: f64) -> Shared {
    let curves = match one.order(&other).is_le() {
        true => [one, other],
        false => [other, one],
    };
    let pair = Pair { curves, slack };
    match curves {
        [Curve::Point(_), _] | [_, Curve::Point(_)] => {
            pair.touching_ends().take(1).map(Curve::Point).collect()
        }
        [Curve::Arc(one), Curve::Arc(other)] => pair.arcs(one.circle(), other.circle()),
        [Curve::Arc(arc), straight] | [straight, Curve::Arc(arc)] => pair.mixed(straight, arc),
        _ => pair.straight().into_iter().collect(),
    }
}

pub(in crate::query) fn same_circle(one: Circle, other: Circle, slack: f64) -> bool {
    one.center().distance(other.center()) + (one.radius() - other.radius()).abs() <= slack
}

#[derive(Clone, Copy)]
struct Pair {
    curves: [Curve; 2],
    slack: f64,
}

impl Pair {
    /// The ends of either curve that are on the other.
    fn touching_ends(self) -> impl Iterator<Item = Vec2> + Clone {
        let ends_on = move |own: Curve, host: Curve| {
            own.ends().filter(move |&end| host.touches(end, self.slack))
        };
        let [one, other] = self.curves;
        ends_on(one, other).chain(ends_on(other, one))
    }

    fn straight(self) -> Option<Curve> {
        if self.slack > 0.0 {
            let ends: SmallVec<[Vec2; 4]> = self.touching_ends().collect();
            if let Some([a, b]) = farthest_apart(&ends) {
                return Some(Curve::straight(
                    a,
                    if a.distance(b) > self.slack { b } else { a },
                ));
            }
        }
        let shared = match self.curves {
            [Curve::Segment(one), Curve::Segment(other)] => one.intersect_segment(other),
            [Curve::Line(line), Curve::Segment(segment)]
            | [Curve::Segment(segment), Curve::Line(line)] => line.intersect_segment(segment),
            [one, other] => return self.lines(one.line()?, other.line()?),
        };
        match shared {
            SegmentIntersection::None => None,
            SegmentIntersection::Point(point) => Some(Curve::Point(point)),
            SegmentIntersection::Overlap(overlap) => {
                Some(Curve::straight(overlap.a(), overlap.b()))
            }
        }
    }

    fn lines(self, one: Line, other: Line) -> Option<Curve> {
        match one.intersect_line(other) {
            LineIntersection::Point(point) => Some(Curve::Point(point)),
            _ => Some(Curve::Line(one)).filter(|line| line.touches(other.origin(), self.slack)),
        }
    }

    fn mixed(self, straight: Curve, arc: CircularArc) -> Shared {
        let (circle, Some(line)) = (arc.circle(), straight.line()) else {
            return Shared::new();
        };
        if let (Curve::Segment(segment), 0.0) = (straight, self.slack) {
            return points(segment.intersect_circle(circle))
                .into_iter()
                .map(Curve::Point)
                .collect();
        }
        if (line.distance_to(circle.center()) - circle.radius()).abs() < self.slack {
            return self.settled(CircleIntersection::Tangent(
                line.closest_to(circle.center()),
            ));
        }
        self.settled(line.intersect_circle(circle))
    }

    fn arcs(self, one: Circle, other: Circle) -> Shared {
        if same_circle(one, other, self.slack) {
            let [one, other] = self.curves;
            let cuts: SmallVec<[Vec2; 4]> = self.touching_ends().collect();
            let stretches = one.kept(&cuts, self.slack, |middle| other.spans(middle, 0.0));
            return stretches
                .into_iter()
                .chain(cuts.into_iter().map(Curve::Point))
                .collect();
        }
        let (large, small) = if one.radius() >= other.radius() {
            (one, other)
        } else {
            (other, one)
        };
        let apart = large.center().distance(small.center());
        let grazes = |radius: f64| (apart - (large.radius() + radius)).abs() < self.slack;
        if grazes(small.radius()) || grazes(-small.radius()) {
            return self.settled(CircleIntersection::Tangent(
                large.outline_closest_to(small.center()),
            ));
        }
        self.settled(one.intersect_circle(other))
    }

    /// Of the points where the curves' lines or circles meet, those that the curves reach.
    fn settled(self, meeting: CircleIntersection) -> Shared {
        let roots = points(meeting);
        let settle = |&root: &Vec2| {
            let reached = self
                .curves
                .iter()
                .all(|curve| curve.spans(root, self.slack));
            let nearest = |end: &Vec2| {
                roots
                    .iter()
                    .all(|&other| end.distance(root) <= end.distance(other))
            };
            // Beside a graze, curves stay within the slack for a long way.
            let end = self
                .touching_ends()
                .find(nearest)
                .filter(|end| roots.len() == 2 || end.distance(root) <= self.slack);
            end.or(reached.then_some(root))
        };
        roots.iter().filter_map(settle).map(Curve::Point).collect()
    }
}

fn points(meeting: CircleIntersection) -> SmallVec<[Vec2; 2]> {
    match meeting {
        CircleIntersection::Tangent(point) | CircleIntersection::One(point) => smallvec![point],
        CircleIntersection::Two(first, second) => smallvec![first, second],
        CircleIntersection::None | CircleIntersection::Same => SmallVec::new(),
    }
}

/// The outermost of some points that lie along a line.
pub(in crate::query) fn farthest_apart(points: &[Vec2]) -> Option<[Vec2; 2]> {
    let farthest = |from: Vec2| {
        points
            .iter()
            .copied()
            .max_by_key(|&to| from.distance(to).to_bits())
    };
    let one = farthest(*points.first()?)?;
    Some([one, farthest(one)?])
}
