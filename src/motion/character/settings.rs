//! A character's settings, and what they make of a surface.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use crate::error::{Error, Result};
use crate::math::{Vec2, check, max, tolerance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    /// Of unit length.
    pub up: Vec2,
    pub skin: f64,
    /// The cosine of the steepest slope.
    pub least_rise: f64,
    pub step_height: f64,
    pub snap_distance: f64,
    pub corner_correction: f64,
    pub rides: bool,
    pub is_pushable: bool,
}

impl Settings {
    pub(super) fn new(up: Vec2, skin: f64) -> Result<Self> {
        let mut settings = Self {
            up: unit_up(up)?,
            skin: check::size("the skin", skin)?,
            least_rise: 0.0,
            step_height: 0.0,
            snap_distance: 0.0,
            corner_correction: 0.0,
            rides: true,
            is_pushable: false,
        };
        settings.set_max_slope(FRAC_PI_4)?;
        Ok(settings)
    }

    /// A slope that is drawn at the limit is within it, and a sheer wall never is.
    pub(super) fn set_max_slope(&mut self, radians: f64) -> Result<()> {
        let (name, limit) = ("the steepest slope, in radians,", FRAC_PI_2);
        let value = check::size(name, radians)?;
        if value > limit {
            return Err(Error::OutOfRange { name, value, limit });
        }
        self.least_rise = max(
            libm::cos(value + tolerance::SAME_FACE),
            tolerance::NEARLY_PARALLEL,
        );
        Ok(())
    }

    pub(super) fn right(&self) -> Vec2 {
        -self.up.perp()
    }

    /// The parts of a move along `right` and `up`. One that is only rounding is zero, or a walk
    /// under a slanted `up` would be a jump.
    pub(super) fn split(&self, by: Vec2) -> [f64; 2] {
        let noise = tolerance::ALONG * by.max_abs();
        [by.dot(self.right()), by.dot(self.up)].map(|it| if it.abs() > noise { it } else { 0.0 })
    }

    pub(super) fn is_walkable(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    pub(super) fn is_ceiling(&self, normal: Vec2) -> bool {
        -normal.dot(self.up) >= normal.cross(self.up).abs()
    }

    /// The rise of the steepest slope over a run of 1.
    pub(super) fn gradient(&self) -> f64 {
        (1.0 - self.least_rise * self.least_rise).sqrt() / self.least_rise
    }

    /// The move along a walkable surface that goes `run` along `right`.
    pub(super) fn along(&self, normal: Vec2, run: f64) -> Vec2 {
        -normal.perp() * (run / normal.dot(self.up))
    }
}

pub(super) fn unit_up(up: Vec2) -> Result<Vec2> {
    let name = "the up direction";
    (check::direction(name, up)?.normalized()).ok_or(Error::NoDirection { name })
}
