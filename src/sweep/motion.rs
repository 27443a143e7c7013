//! A move from one pose to another.

use crate::error::Result;
use crate::math::{Pose, Rot, Vec2, check};
use crate::shape::{Form, Posed, Shape};

/// A steady move between two poses, as time goes from 0 to 1.
///
/// The shape's origin goes in a straight line, and the shape turns about it by the shorter arc.
/// Like a pose, a motion is checked where it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    start: Pose,
    end: Pose,
}

impl Motion {
    /// From `start` to `end`.
    #[inline]
    #[must_use]
    pub const fn new(start: Pose, end: Pose) -> Self {
        Self { start, end }
    }

    /// Staying at `pose`.
    #[inline]
    #[must_use]
    pub const fn still(pose: Pose) -> Self {
        Self::new(pose, pose)
    }

    /// The pose at time 0.
    #[inline]
    #[must_use]
    pub const fn start(self) -> Pose {
        self.start
    }

    /// The pose at time 1.
    #[inline]
    #[must_use]
    pub const fn end(self) -> Pose {
        self.end
    }

    /// The pose at a time, such as a hit's [fraction](super::Hit::fraction).
    #[must_use]
    pub fn pose_at(self, time: f64) -> Pose {
        if time == 1.0 {
            return self.end;
        }
        Pose::new(
            self.start.position() + self.shift() * time,
            turned(self.start.rot(), self.turn() * time),
        )
    }

    fn shift(self) -> Vec2 {
        self.end.position() - self.start.position()
    }

    /// In radians. An exact half turn is counter-clockwise.
    fn turn(self) -> f64 {
        if self.start.rot() == self.end.rot() {
            return 0.0;
        }
        let turn = self.end.rot() * self.start.rot().inverse();
        libm::atan2(turn.sin() + 0.0, turn.cos())
    }
}

fn turned(rot: Rot, radians: f64) -> Rot {
    if radians == 0.0 {
        rot
    } else {
        Rot::from_radians(radians) * rot
    }
}

/// A shape on a motion that has been checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moving<'a> {
    pub(super) start: Posed<'a>,
    pub(super) shift: Vec2,
    /// In radians. It is 0 for a circle, which turning does not change.
    pub(super) turn: f64,
}

impl<'a> Moving<'a> {
    pub(super) fn new(shape: &'a Shape, motion: Motion) -> Result<Self> {
        Ok(Self::to(
            Posed::new(shape, motion.start)?,
            check::pose(motion.end)?,
        ))
    }

    /// `end` must have been checked.
    pub(crate) fn to(start: Posed<'a>, end: Pose) -> Self {
        let motion = Motion::new(start.pose, end);
        let is_round = matches!(start.shape.form, Form::Disc(_));
        Self {
            start,
            shift: motion.shift(),
            turn: if is_round { 0.0 } else { motion.turn() },
        }
    }

    /// The same motion, somewhere else.
    pub(crate) fn translated(mut self, by: Vec2) -> Self {
        if by != Vec2::ZERO {
            self.start.pose = self.start.pose.translated(by);
        }
        self
    }

    pub(super) fn rot_at(&self, time: f64) -> Rot {
        turned(self.start.pose.rot(), self.turn * time)
    }

    /// The velocity of the body where it then covers a point of the world.
    pub(super) fn velocity_at(&self, point: Vec2, time: f64) -> Vec2 {
        self.shift + (point - self.position_at(time)).perp() * self.turn
    }

    pub(super) fn position_at(&self, time: f64) -> Vec2 {
        self.start.pose.position() + self.shift * time
    }
}
