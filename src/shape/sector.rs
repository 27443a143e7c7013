//! A sector of a circle.

use std::f64::consts::TAU;

use super::Shape;
use super::build::at_least;
use super::build_concave::few_enough;
use crate::error::{Error, Result};
use crate::math::{Rot, Vec2, check};

impl Shape {
    /// A field of view: the polygon from the origin to an arc of so many sides, which spans
    /// `radians` and has its middle on +x. It is convex up to half a turn.
    ///
    /// # Errors
    /// If the radius or the angle is not finite and above zero, or the angle is more than a turn.
    /// Also if the sides are too few to span under half a turn each, or more than 2²³.
    pub fn sector(radius: f64, radians: f64, sides: usize) -> Result<Self> {
        let radius = check::positive("the radius", radius)?;
        let (name, value, limit) = ("the sector's angle", radians, TAU);
        if check::positive(name, value)? > limit {
            return Err(Error::OutOfRange { name, value, limit });
        }
        at_least("sides", sides, 1 + (2.0 * radians / TAU) as usize)?;
        few_enough(sides)?;
        let vertex = |index: usize| {
            let share = (index as f64 - sides as f64 / 2.0) / sides as f64;
            Rot::from_degrees(radians.to_degrees() * share).apply([radius, 0.0])
        };
        let apex = (radians < TAU).then_some(Vec2::ZERO);
        Self::polygon(apex.into_iter().chain((0..=sides).map(vertex)))
    }
}
