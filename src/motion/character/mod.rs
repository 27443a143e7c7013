//! A kinematic character controller, on the mover's obstacles.

mod carry;
mod flight;
mod ledges;
mod memory;
mod movement;
mod settings;
mod walk;
mod walker;

pub use movement::Movement;

use crate::error::{Error, Result};
use crate::math::{Vec2, check};
use crate::motion::obstacles::{Obstacles, Passages};
use crate::motion::posed;
use crate::shape::Kind;
use crate::{BodyId, QueryFilter, World};
use memory::Memory;
use settings::Settings;
use walker::Walker;

/// Moves a convex body as a platformer's hero moves: over slopes and steps, on moving platforms
/// and through one-way ones. The caller keeps the velocity, and applies gravity to it.
///
/// It heeds the body's own [`Filter`](crate::Filter) and passes sensors by. It remembers where the
/// bodies about it were, so each body needs its own, and a saved game needs a copy of it.
///
/// ```
/// use hitgrid::{Body, Character, Pose, Shape, Vec2, World};
///
/// let mut world = World::new();
/// let ramp = Shape::polygon([[0.0, 0.0], [20.0, 0.0], [20.0, 10.0]])?;
/// world.insert(Body::fixed(ramp, Pose::IDENTITY))?;
/// let hero = world.insert(Body::new(Shape::circle(0.5)?, Pose::at([4.0, 3.0])))?;
/// let mut character = Character::new([0.0, 1.0], 0.01)?.with_step_height(0.3)?;
///
/// assert!(character.move_body(&mut world, hero, [0.0, -2.0])?.ground().is_some());
/// assert_eq!(character.move_body(&mut world, hero, [0.0, -2.0])?.translation(), Vec2::ZERO);
/// let uphill = character.move_body(&mut world, hero, [1.0, -0.1])?;
/// assert!(uphill.translation().distance(Vec2::new(1.0, 0.5)) < 1e-9);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Character {
    // Saved characters have this name.
    #[cfg_attr(feature = "serde", serde(rename = "gait"))]
    settings: Settings,
    memory: Option<Memory>,
    drops: bool,
    /// What it is dropping through, until it lands or rises.
    passages: Passages,
}

impl Character {
    /// A character that keeps a gap of `skin` about its body, as a [`Mover`](crate::Mover) does.
    /// It stands on slopes of up to 45°, and neither steps nor snaps.
    ///
    /// # Errors
    /// If `up` is zero or not finite, or the skin is negative, not finite or past the limit.
    pub fn new(up: impl Into<Vec2>, skin: f64) -> Result<Self> {
        Ok(Self {
            settings: Settings::new(up.into(), skin)?,
            memory: None,
            drops: false,
            passages: Passages::new(),
        })
    }

    /// The steepest slope that it can stand and walk on.
    ///
    /// # Errors
    /// If the angle is not from 0 to π/2.
    pub fn with_max_slope(mut self, radians: f64) -> Result<Self> {
        self.settings.set_max_slope(radians)?;
        Ok(self)
    }

    /// The tallest ledge that it walks onto.
    ///
    /// # Errors
    /// If the height is negative, not finite or past the limit.
    pub fn with_step_height(mut self, height: f64) -> Result<Self> {
        self.settings.step_height = check::size("the step height", height)?;
        Ok(self)
    }

    /// The deepest drop that it walks down without leaving the ground. Slopes need none.
    ///
    /// # Errors
    /// If the distance is negative, not finite or past the limit.
    pub fn with_snap_distance(mut self, distance: f64) -> Result<Self> {
        self.settings.snap_distance = check::size("the snap distance", distance)?;
        Ok(self)
    }

    /// Makes the next move start by dropping through the ground, if all of that is one-way.
    pub fn drop_through(&mut self) {
        self.drops = true;
    }

    /// Moves a body as far toward `wanted` as it can go. Call it once a frame, after moving the
    /// platforms.
    ///
    /// First the body is carried by its ground, and pushed by whatever has moved into it. Then, on
    /// the ground, it walks the part of `wanted` that is across `up`, and the ground takes the part
    /// that is downward. Any upward part is a jump.
    ///
    /// # Errors
    /// If the id is stale, the shape is not convex, or the translation is not finite, is past the
    /// limit or would take the body past it.
    pub fn move_body(
        &mut self,
        world: &mut World,
        id: BodyId,
        wanted: impl Into<Vec2>,
    ) -> Result<Movement> {
        let wanted = check::point("a coordinate of the translation", wanted)?;
        let body = (world.body(id)).ok_or(Error::StaleId { bits: id.to_bits() })?;
        if matches!(body.shape().kind(), Kind::Concave | Kind::Plane) {
            return Err(Error::WrongShape { needed: "convex" });
        }
        let (others, mut opened) = (QueryFilter::new().as_body(id), None);
        let skin = [self.settings.skin, wanted.max_abs()];
        let (movement, memory) =
            Obstacles::with((world, others), posed(body), skin, |obstacles| {
                let stood = self.memory.as_ref().is_some_and(|it| it.foothold.is_some());
                let mut walker =
                    Walker::new(obstacles, &self.settings, wanted, stood, &self.passages);
                let memory = (self.memory.as_ref()).filter(|it| it.applies_to(body, walker.size));
                let is_crushed = !(walker.give_way(world, id, memory)? && walker.restore_skin());
                walker.find_ground(memory.and_then(Memory::perch));
                if !is_crushed {
                    if self.drops && walker.ground.is_some() {
                        opened = walker.drop_through();
                    }
                    walker.travel(wanted);
                    walker.rise_over_lips();
                }
                let memory =
                    Memory::new(id, &mut walker, memory.filter(|_| is_crushed), is_crushed);
                Ok((walker.finish(is_crushed), memory))
            })?;
        if movement.translation() != Vec2::ZERO {
            world.translate(id, movement.translation())?;
        }
        if movement.ground().is_some() || self.settings.split(wanted)[1] > 0.0 {
            self.passages.clear();
        } else if let Some(opened) = opened {
            self.passages.extend(opened);
        }
        (self.memory, self.drops) = (Some(memory), false);
        Ok(movement)
    }
}
