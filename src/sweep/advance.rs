//! Conservative advancement: stepping two turning pieces through time, never past a touch.
//!
//! Each round takes the direction that separates the pieces and fixes it to one of them. Every
//! vertex of the other has a height along it, with a known rate and a bounded acceleration, and so
//! a time before which it cannot come down. Using the true rate makes the steps converge as
//! Newton's do, and keeps them long in a near miss.

use super::Course;
use super::SweptBox;
use super::difference::{Difference, Meeting};
use super::motion::Moving;
use super::piece::Piece;
use crate::math::{Bounds, Vec2, max, min, tolerance, unit_scale};

/// A hit takes under ten rounds and a near miss a few dozen. Past this, the time reached is the hit.
const MAX_ROUNDS: usize = 512;

/// A mover and a target. Only the target's piece may be a plane.
pub(super) struct Approach<'a> {
    pub bodies: [Moving<'a>; 2],
    pub slack: f64,
    /// Whether the pieces are edges, whose ends are often what a shape pivots on.
    pub is_concave: bool,
}

/// Two pieces at the time that they meet.
pub(super) struct Arrival {
    pub time: f64,
    pub meeting: Meeting,
    /// On the target's surface, about its origin.
    pub point: Vec2,
}

/// A piece at one instant, in world axes.
struct Turning {
    piece: Piece,
    turn: f64,
}

/// A height, its rate of change, and a bound on how fast that rate can drop.
#[derive(Clone, Copy)]
struct Fall {
    height: f64,
    rate: f64,
    pull: f64,
}

impl Approach<'_> {
    /// The mover's origin, from the target's.
    pub(super) fn offset_at(&self, time: f64) -> Vec2 {
        let [a, b] = self.bodies.map(|body| body.start.pose.position());
        (a - b) + self.velocity() * time
    }

    pub(super) fn velocity(&self) -> Vec2 {
        self.bodies[0].shift - self.bodies[1].shift
    }

    /// How a box of the other shape moves through the space of `side`: along a chord, but for a
    /// bounded swerve.
    pub(super) fn swept_box(&self, side: usize, bounds: Bounds) -> SweptBox {
        let (own, other) = (self.bodies[side], self.bodies[1 - side]);
        let sign = if side == 1 { 1.0 } else { -1.0 };
        let [start, end] = [0.0, 1.0].map(|time| {
            let center = self.offset_at(time) * sign + other.rot_at(time).apply(bounds.center());
            own.rot_at(time).inverse().apply(center)
        });
        let turn = other.turn - own.turn;
        let pull = self.pull_on_origin(own.turn, 0.0) + turn * turn * bounds.center().length();
        let reach = bounds.size().length() / 2.0 + pull / 8.0;
        SweptBox::new(start, Vec2::splat(reach), end - start)
    }

    /// A bound, from `time` on, on one origin's acceleration as seen from a body that turns so.
    fn pull_on_origin(&self, turn: f64, time: f64) -> f64 {
        let farthest = max(self.offset_at(time).length(), self.offset_at(1.0).length());
        turn.abs() * (2.0 * self.velocity().length() + turn.abs() * farthest)
    }

    /// The first time, up to `limit`, at which two pieces overlap by `allowed`, or by more than
    /// they did. The pieces are in their shapes' own spaces.
    pub(super) fn impact(&self, pieces: [&Piece; 2], allowed: f64, limit: f64) -> Option<Arrival> {
        let (mut time, mut level, mut first) = (0.0, f64::NEG_INFINITY, None);
        for round in 0..=MAX_ROUNDS {
            let [a, b] = [0, 1].map(|side| Turning {
                piece: pieces[side].turned(self.bodies[side].rot_at(time)),
                turn: self.bodies[side].turn,
            });
            let difference = Difference::new(&a.piece, &b.piece);
            let course = Course::new(self.offset_at(time), self.velocity());
            let gap = difference.gap(&course, self.slack / 2.0);
            let depth = if gap.separation < -self.slack {
                -gap.separation
            } else {
                0.0
            };
            let meeting = Meeting {
                distance: 0.0,
                depth,
                normal: gap.normal,
            };
            if gap.separation <= level + self.slack || round == MAX_ROUNDS {
                let point = difference.touched(&course, &meeting);
                let first = first.unwrap_or(gap.separation);
                let presses = first <= self.slack && time <= tolerance::INSTANT;
                let time = if presses { 0.0 } else { time };
                let depth = if first < -self.slack { depth } else { 0.0 };
                let meeting = Meeting { depth, ..meeting };
                return (time <= limit).then_some(Arrival {
                    time,
                    meeting,
                    point,
                });
            }
            first.get_or_insert(gap.separation);
            // Pieces that are in touch may stay so, as long as they go no deeper.
            level = max(level, min(gap.separation - 4.0 * self.slack, -allowed));
            let mut step = self.safe_step([&b, &a], gap.normal, 1.0, time, level);
            if b.piece.endless.is_none() {
                step = max(
                    step,
                    self.safe_step([&a, &b], -gap.normal, -1.0, time, level),
                );
            }
            time += step;
            if time > min(max(limit, tolerance::INSTANT), 1.0) {
                break;
            }
        }
        None
    }

    /// How long `other` surely stays above `level`, along a `normal` that turns with `base`.
    /// `sign` is 1 if `other` is the mover, and -1 if it is the target.
    fn safe_step(
        &self,
        [base, other]: [&Turning; 2],
        normal: Vec2,
        sign: f64,
        time: f64,
        level: f64,
    ) -> f64 {
        let (offset, velocity) = (self.offset_at(time) * sign, self.velocity() * sign);
        let origin = Fall {
            height: normal.dot(offset)
                - base.piece.ring().reach(normal)
                - other.piece.radius
                - level,
            rate: normal.dot(velocity) + base.turn * normal.cross(offset),
            pull: self.pull_on_origin(base.turn, time),
        };
        let turn = other.turn - base.turn;
        let vertex_step = |vertex: Vec2| {
            let arm = vertex.length();
            let mut pull = origin.pull + turn * turn * arm;
            if self.is_concave {
                // Taken whole, a vertex that stays at the base's origin has no pull at all.
                let speed = velocity.length() + other.turn.abs() * arm;
                let farthest = (offset + vertex).length() + speed * (1.0 - time);
                let spin = base.turn.abs() * (2.0 * speed + base.turn.abs() * farthest);
                pull = min(pull, spin + other.turn * other.turn * arm);
            }
            let itself = Fall {
                height: origin.height + normal.dot(vertex),
                rate: origin.rate + turn * vertex.cross(normal),
                pull,
            };
            // However it spins, a vertex stays on its circle.
            let circle = Fall {
                height: origin.height - arm,
                ..origin
            };
            max(itself.duration(), circle.duration())
        };
        other
            .piece
            .vertices()
            .map(vertex_step)
            .fold(f64::INFINITY, min)
    }
}

impl Fall {
    /// The soonest that the height can reach zero.
    fn duration(self) -> f64 {
        if self.height <= 0.0 {
            return 0.0;
        }
        let scale = unit_scale(max(self.height, max(self.rate.abs(), self.pull)));
        let [height, rate, pull] = [self.height, self.rate, self.pull].map(|value| value * scale);
        let root = (rate * rate + 2.0 * pull * height).sqrt();
        if rate < 0.0 {
            2.0 * height / (root - rate)
        } else if pull > 0.0 {
            (root + rate) / pull
        } else {
            f64::INFINITY
        }
    }
}
