//! Tells a real hit on an edge from one that only exists because the edge is taken alone.
//!
//! A lone edge has two sides and two exposed ends. In its outline it has one side, and its ends are
//! exposed only as far as its neighbours turn away.

use std::ops::ControlFlow;

use super::course::Course;
use super::difference::Difference;
use super::piece::Piece;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::shape::{Backing, Edge, Outline};

/// An edge in its outline.
#[derive(Clone, Copy)]
pub(super) struct Rim<'a> {
    pub outline: &'a Outline<'a>,
    pub edge: &'a Edge,
}

/// What touches a rim, in the rim's space and at the moment of the touch.
pub(super) struct Visitor<'a> {
    pub piece: &'a Piece,
    /// The edge that the piece is, if the visitor is concave too.
    pub rim: Option<Rim<'a>>,
    pub pose: Pose,
    /// Whether it only brushes past the lone edge.
    pub grazes: bool,
    /// The unit vector that it moves along.
    pub direction: Vec2,
    /// How far it overlapped the edge when it started.
    pub depth: f64,
    pub slack: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The normal is one that the outline has.
    Real,
    /// The normal is a seam's, but the edge, which has this normal, does stand in the way.
    Seam(Vec2),
    Ghost,
}

/// Where an edge meets a neighbour.
struct Joint {
    vertex: Vec2,
    /// The unit vector from the vertex along the neighbour.
    away: Vec2,
    /// The neighbour's.
    normal: Vec2,
    is_convex: bool,
}

impl Rim<'_> {
    /// Judges a touch whose `normal` points out of the lone edge.
    pub(super) fn judge(&self, normal: Vec2, visitor: &Visitor<'_>) -> Verdict {
        let Some(own) = self.edge.normal() else {
            return Verdict::Real;
        };
        let verdict = self.judge_normal(own, normal, visitor.direction);
        let passes = match (verdict, self.edge.backing) {
            (Verdict::Seam(wall), _) if visitor.grazes && visitor.runs_on_past(wall) => true,
            // It may be brushing the far side of a point where solids meet. With any width, it
            // strikes whatever does stand in its way.
            (Verdict::Seam(_), Backing::Solid) => visitor.grazes && visitor.has_width(),
            (Verdict::Ghost, _) | (_, Backing::Solid) => false,
            (_, Backing::Front | Backing::Back) => {
                let is_seam = verdict != Verdict::Real;
                let at_end = own.cross(normal) > 0.0;
                self.is_on_far_side(&self.joint_at_start(own), is_seam && !at_end, visitor)
                    || self.is_on_far_side(&self.joint_at_end(own), is_seam && at_end, visitor)
            }
            (Verdict::Real, _) => {
                normal.dot(own) <= tolerance::ALONG || visitor.is_through(visitor.depth)
            }
            (Verdict::Seam(_), _) => {
                let surface = own.dot(self.edge.start) + self.edge.radius;
                visitor.is_through(surface + visitor.reach(-own))
            }
        };
        if passes { Verdict::Ghost } else { verdict }
    }

    /// The verdict from the outline's shape alone. `own` is the edge's normal.
    pub(super) fn judge_normal(&self, own: Vec2, normal: Vec2, direction: Vec2) -> Verdict {
        let lean = own.cross(normal);
        if lean.abs() <= tolerance::ALONG {
            return if own.dot(normal) > 0.0 {
                Verdict::Real
            } else {
                Verdict::Ghost
            };
        }
        let joint = self.joint_toward(own, normal);
        let rise = normal.dot(joint.away);
        if joint.is_convex && rise <= tolerance::ALONG {
            Verdict::Real
        } else if rise >= -tolerance::ALONG && own.dot(direction) < -tolerance::ALONG {
            Verdict::Seam(own)
        } else {
            Verdict::Ghost
        }
    }

    /// Whether a point at one of this edge's ends goes in behind it. Of all the edges that meet
    /// there, the one nearest in angle to the move decides.
    pub(super) fn is_entered_at(&self, point: Vec2, direction: Vec2, slack: f64) -> bool {
        let near = Bounds::around(point, Vec2::splat(2.0 * slack));
        let closeness = |edge: &Edge| {
            let has_one_side = !matches!(edge.backing, Backing::Front | Backing::Back);
            let away = match edge.ends().map(|end| near.contains(end)) {
                _ if !has_one_side || edge.radius > slack => return None,
                [true, false] => edge.vector(),
                [false, true] => -edge.vector(),
                _ => return None,
            };
            let along = away.dot(direction);
            Some(along / (along.abs() + away.cross(direction).abs()))
        };
        let opposes = |normal: Vec2| normal.dot(direction) < -tolerance::ALONG;
        let Some(own) = closeness(self.edge).filter(|_| self.edge.normal().is_some_and(opposes))
        else {
            return false;
        };
        let mut edges = 0;
        let nearer = self.outline.overlapping(near, |edge| {
            let closeness = closeness(edge);
            edges += usize::from(closeness.is_some());
            match closeness > Some(own) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        // The free end of a one-sided polyline has nothing behind it.
        nearer.is_continue() && edges > 1
    }

    fn joint_toward(&self, own: Vec2, direction: Vec2) -> Joint {
        if own.cross(direction) > 0.0 {
            self.joint_at_end(own)
        } else {
            self.joint_at_start(own)
        }
    }

    fn joint_at_end(&self, own: Vec2) -> Joint {
        let normal = self.outline.next(self.edge).normal().unwrap_or(-own);
        Joint {
            vertex: self.edge.end,
            away: normal.perp(),
            normal,
            is_convex: turns_outward(own, normal),
        }
    }

    fn joint_at_start(&self, own: Vec2) -> Joint {
        let normal = self.outline.prev(self.edge).normal().unwrap_or(-own);
        Joint {
            vertex: self.edge.start,
            away: -normal.perp(),
            normal,
            is_convex: turns_outward(normal, own),
        }
    }

    /// Whether the visitor has come over a joint from the neighbour's other side. A body sunk a
    /// little into a polyline pokes out behind it, where it must not catch.
    fn is_on_far_side(&self, joint: &Joint, is_struck: bool, visitor: &Visitor<'_>) -> bool {
        !joint.is_convex
            && visitor.piece.endless.is_none()
            && visitor.is_mostly_behind(joint)
            && (is_struck || visitor.covers(joint.vertex, self.edge.radius))
    }

    /// Whether the center of a disc is in the core, and the disc does more than touch it.
    fn engulfs(&self, center: Vec2, radius: f64, slack: f64) -> bool {
        let is_inside = |offset| self.outline.contains(Pose::IDENTITY, center + offset);
        let around = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| way * (4.0 * slack));
        is_inside(Vec2::ZERO) && (radius > 0.0 || around.into_iter().all(is_inside))
    }

    fn with_neighbors(&self) -> [Edge; 3] {
        [
            self.outline.prev(self.edge),
            *self.edge,
            self.outline.next(self.edge),
        ]
    }
}

/// Whether an outline is convex where its normal goes from `before` to `after`.
fn turns_outward(before: Vec2, after: Vec2) -> bool {
    let turn = before.cross(after);
    // At a free end it turns right round, and rounding gives the turn either sign.
    turn > tolerance::ALONG || (turn >= -tolerance::ALONG && before.dot(after) < 0.0)
}

impl Visitor<'_> {
    fn reach(&self, direction: Vec2) -> f64 {
        let own = self.piece.reach(self.pose.rot().inverse().apply(direction));
        own + direction.dot(self.pose.position())
    }

    /// Whether its own outline goes straight on through a wall with this normal, as a floor does
    /// under the foot of a wall that slides along it.
    fn runs_on_past(&self, wall: Vec2) -> bool {
        let Some((rim, own)) = self.rim.and_then(|rim| Some((rim, rim.edge.normal()?))) else {
            return false;
        };
        let toward = self.pose.rot().inverse().apply(-wall);
        let joint = rim.joint_toward(own, toward);
        own.cross(joint.normal).abs() <= tolerance::ALONG && !joint.is_convex
    }

    /// Whether it has any extent across its move.
    fn has_width(&self) -> bool {
        let across = self.direction.perp();
        self.piece.endless.is_none() && self.reach(across) + self.reach(-across) > 2.0 * self.slack
    }

    fn is_mostly_behind(&self, joint: &Joint) -> bool {
        let normal = self.pose.rot().inverse().apply(joint.normal);
        let level = normal.dot(self.pose.apply_inverse(joint.vertex)) - self.slack;
        let is_behind = |piece: &Piece| (piece.reach(normal) - piece.reach(-normal)) / 2.0 < level;
        // An edge that has its back to the joint is as far behind as the body that it bounds.
        let body_is_behind = |rim: Rim<'_>| {
            rim.edge.normal().is_some_and(|own| own.dot(normal) > 0.0)
                && rim
                    .with_neighbors()
                    .iter()
                    .any(|edge| is_behind(&Piece::edge(edge)))
        };
        is_behind(self.piece) || self.rim.is_some_and(body_is_behind)
    }

    fn covers(&self, center: Vec2, radius: f64) -> bool {
        let course = Course::new(self.pose.apply_inverse(center), Vec2::X);
        let reaches = |piece: &Piece| {
            let difference = Difference::new(&Piece::point(Vec2::ZERO, radius), piece);
            difference.gap(&course, self.slack).separation <= 2.0 * self.slack
        };
        self.rim.map_or_else(
            || reaches(self.piece),
            |rim| {
                rim.with_neighbors()
                    .iter()
                    .any(|edge| reaches(&Piece::edge(edge)))
                    || rim.engulfs(course.origin, radius, self.slack)
            },
        )
    }

    /// Whether it is on its way through a one-sided edge at this depth, and not resting on it.
    fn is_through(&self, depth: f64) -> bool {
        let size = self
            .piece
            .bounds()
            .map_or(0.0, |bounds| bounds.size().magnitude());
        depth > tolerance::RESTING * size + 16.0 * self.slack
    }
}
