//! The pieces that outlines, and what they share, are made of.

use std::cmp::Ordering;

use super::CircularArc;
use crate::geometry::{Line, Location, Segment};
use crate::math::{Bounds, Vec2, min, sort_by, tolerance};
use crate::narrow::concave::segments::closest_on;

pub(in crate::query) const EVERYWHERE: Bounds = Bounds {
    min: Vec2::splat(f64::NEG_INFINITY),
    max: Vec2::splat(f64::INFINITY),
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::query) enum Curve {
    Point(Vec2),
    /// Its ends differ, and are in order of x and then y.
    Segment(Segment),
    Arc(CircularArc),
    Line(Line),
}

/// A point of a curve, and how far along it is.
#[derive(Clone, Copy)]
struct Mark {
    point: Vec2,
    along: f64,
}

impl Curve {
    pub(in crate::query) fn straight(a: Vec2, b: Vec2) -> Self {
        match (a.x, a.y).partial_cmp(&(b.x, b.y)) {
            Some(Ordering::Less) => Self::Segment(Segment::unchecked([a, b])),
            Some(Ordering::Greater) => Self::Segment(Segment::unchecked([b, a])),
            _ => Self::Point(a),
        }
    }

    /// A line and a whole circle have none.
    pub(in crate::query) fn ends(self) -> impl Iterator<Item = Vec2> + Clone {
        let count = match self {
            Self::Line(_) => 0,
            Self::Arc(arc) if arc.is_whole() => 0,
            Self::Point(_) => 1,
            Self::Segment(_) | Self::Arc(_) => 2,
        };
        self.anchors().into_iter().take(count)
    }

    /// The ends, or what stands for them.
    pub(in crate::query) fn anchors(self) -> [Vec2; 2] {
        match self {
            Self::Point(point) => [point; 2],
            Self::Segment(segment) => [segment.a(), segment.b()],
            Self::Arc(arc) => [arc.start(), arc.end()],
            Self::Line(line) => [line.origin(), line.direction()],
        }
    }

    /// An order that depends on the curves alone.
    pub(in crate::query) fn order(&self, other: &Self) -> Ordering {
        let key = |curve: &Self| {
            let [start, end] = curve.anchors();
            let bend = match curve {
                Self::Arc(arc) => [arc.circle().radius(), arc.sweep()],
                Self::Line(_) => [-1.0; 2],
                _ => [0.0; 2],
            };
            ([start.x, start.y, end.x, end.y], bend)
        };
        key(self)
            .partial_cmp(&key(other))
            .unwrap_or(Ordering::Equal)
    }

    /// The line that a straight curve is on.
    pub(in crate::query) fn line(self) -> Option<Line> {
        match self {
            Self::Segment(segment) => segment.line(),
            Self::Line(line) => Some(line),
            Self::Point(_) | Self::Arc(_) => None,
        }
    }

    /// A box that holds the curve.
    pub(in crate::query) fn bounds(self) -> Bounds {
        match self {
            Self::Point(point) => Bounds::new(point, point),
            Self::Segment(segment) => segment.bounds(),
            Self::Arc(arc) => {
                let (center, radius) = (arc.circle().center(), arc.circle().radius());
                let reach = radius + tolerance::band(center.max_abs() + radius);
                Bounds::around(center, Vec2::splat(reach))
            }
            Self::Line(_) => EVERYWHERE,
        }
    }

    /// False only if the curve surely misses a box.
    pub(in crate::query) fn may_meet(self, region: Bounds) -> bool {
        if !self.bounds().intersects(region) {
            return false;
        }
        if region == EVERYWHERE {
            return true;
        }
        let (center, half) = (region.center(), region.size() * 0.5);
        let band = |from: Vec2| tolerance::band(from.max_abs() + region.max_abs());
        if let Self::Arc(arc) = self {
            let (middle, radius) = (arc.circle().center(), arc.circle().radius());
            let (offset, band) = ((center - middle).abs(), band(middle));
            return (offset - half).max(Vec2::ZERO).length() <= radius + band
                && (offset + half).length() >= radius - band;
        }
        self.line().is_none_or(|line| {
            let normal = line.direction().perp();
            let height = (center - line.origin()).dot(normal);
            height.abs() <= half.dot(normal.abs()) + band(line.origin())
        })
    }

    /// Whether a point is within `slack` of the curve. With none, this is exact but for arcs that
    /// have ends.
    pub(in crate::query) fn touches(self, point: Vec2, slack: f64) -> bool {
        match self {
            Self::Point(own) => own.distance(point) <= slack,
            Self::Segment(segment) if slack == 0.0 => segment.holds(point),
            Self::Segment(segment) => {
                segment.bounds().grown(slack).contains(point) && segment.distance_to(point) <= slack
            }
            Self::Line(line) if slack == 0.0 => line.side(point).is_eq(),
            Self::Line(line) => line.distance_to(point) <= slack,
            Self::Arc(arc) => {
                let circle = arc.circle();
                let on_circle = circle.location(point) == Location::On
                    || (circle.center().distance(point) - circle.radius()).abs() < slack;
                on_circle && self.spans(point, slack)
            }
        }
    }

    /// Whether a point of the curve's line or circle is between the ends, or within `slack` of one.
    pub(in crate::query) fn spans(self, point: Vec2, slack: f64) -> bool {
        let between = match self {
            Self::Point(_) => false,
            Self::Segment(segment) => segment.line().is_some_and(|line| {
                line.advance(segment.a(), point).is_ge() && line.advance(point, segment.b()).is_ge()
            }),
            Self::Arc(arc) => arc.is_whole() || arc.angle_to(point) <= arc.sweep(),
            Self::Line(_) => true,
        };
        between || self.ends().any(|end| end.distance(point) <= slack)
    }

    /// Its nearest point, to within rounding.
    pub(super) fn closest_to(self, point: Vec2) -> Vec2 {
        match self {
            Self::Point(own) => own,
            Self::Segment(_) => closest_on(self.anchors(), point),
            Self::Line(line) => line.closest_to(point),
            Self::Arc(arc) if self.spans(point, 0.0) => {
                arc.circle().center() + arc.toward(point) * arc.circle().radius()
            }
            Self::Arc(arc) if point.distance(arc.end()) < point.distance(arc.start()) => arc.end(),
            Self::Arc(arc) => arc.start(),
        }
    }

    /// Cuts a bounded curve at some of its points, and gives the longest runs of the pieces whose
    /// middles `keep` accepts. Cuts within `slack` of one another count as one.
    pub(in crate::query) fn kept(
        self,
        cuts: &[Vec2],
        slack: f64,
        keep: impl Fn(Vec2) -> bool,
    ) -> Vec<Self> {
        let [start, end] = self.anchors();
        let length = match self {
            Self::Arc(arc) => arc.sweep() * arc.circle().radius(),
            _ => start.distance(end),
        };
        let mut inner: Vec<Mark> = cuts.iter().map(|&point| self.mark(point)).collect();
        sort_by(&mut inner, |one, other| one.along.total_cmp(&other.along));
        let mut marks = vec![Mark {
            point: start,
            along: 0.0,
        }];
        for mark in inner {
            if min(
                mark.along - marks[marks.len() - 1].along,
                length - mark.along,
            ) > slack
            {
                marks.push(mark);
            }
        }
        marks.push(Mark {
            point: end,
            along: length,
        });

        let mut runs: Vec<[usize; 2]> = Vec::new();
        for from in (0..marks.len() - 1).filter(|&i| keep(self.middle(marks[i], marks[i + 1]))) {
            match runs.last_mut() {
                Some([_, to]) if *to == from => *to += 1,
                _ => runs.push([from, from + 1]),
            }
        }
        if runs == [[0, marks.len() - 1]] {
            return vec![self];
        }
        (runs.iter())
            .map(|&[from, to]| self.piece(marks[from], marks[to]))
            .collect()
    }

    fn mark(self, point: Vec2) -> Mark {
        let along = match self {
            Self::Arc(arc) => arc.angle_to(point) * arc.circle().radius(),
            _ => self.anchors()[0].distance(point),
        };
        Mark { point, along }
    }

    /// A cut may be a little off the curve, so this goes by how far along they are.
    fn middle(self, from: Mark, to: Mark) -> Vec2 {
        let along = from.along.midpoint(to.along);
        match self {
            Self::Arc(arc) => {
                let (center, radius) = (arc.circle().center(), arc.circle().radius());
                center + arc.normal_at(along / radius) * radius
            }
            _ => (self.line()).map_or(from.point, |line| line.origin() + line.direction() * along),
        }
    }

    fn piece(self, from: Mark, to: Mark) -> Self {
        match self {
            Self::Arc(arc) => {
                let sweep = (to.along - from.along) / arc.circle().radius();
                Self::Arc(CircularArc::new(
                    arc.circle(),
                    [from.point, to.point],
                    sweep,
                ))
            }
            _ => Self::straight(from.point, to.point),
        }
    }
}
