//! A kinematic character controller, on the mover's obstacles.

mod carry;
mod corners;
mod flight;
mod foresee;
mod group;
mod ledges;
mod memory;
mod movement;
#[cfg(feature = "serde")]
mod serial;
mod settings;
mod shove;
mod walk;
mod walker;

pub use movement::Movement;

use crate::error::{Error, Result};
use crate::math::{Pose, Vec2, check};
use crate::motion::obstacles::{Displaced, Obstacles, Passages, convex_children};
use crate::motion::{body_of, posed};
use crate::shape::Kind;
use crate::{BodyId, QueryFilter, Shape, World};
use group::Group;
use memory::{Memory, Past};
use settings::Settings;
use walker::Walker;

/// Moves a body as a platformer's hero moves: over slopes and steps, on moving platforms and through
/// one-way ones. The shape is convex, or a compound of convex ones. The caller keeps the velocity, and
/// applies gravity to it.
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
#[must_use]
pub struct Character {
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

    /// How far it is moved aside to pass a corner that it clips in the air, or a block that clips
    /// its head and would crush it. The default is 0.
    ///
    /// # Errors
    /// If the distance is negative, not finite or past the limit.
    pub fn with_corner_correction(mut self, distance: f64) -> Result<Self> {
        self.settings.corner_correction = check::size("the corner correction", distance)?;
        Ok(self)
    }

    /// Whether ground that moves carries it along, as it does by default. Ground that rises lifts it
    /// either way.
    pub fn with_riding(mut self, rides: bool) -> Self {
        self.settings.rides = rides;
        self
    }

    /// Whether the others of a [group](Character::move_group) push it by moving into it, as they
    /// would a crate. By default it stops them.
    pub fn with_pushable(mut self, is_pushable: bool) -> Self {
        self.settings.is_pushable = is_pushable;
        self
    }

    /// Changes `up` from the next move on. What it stands on still carries it in that move.
    ///
    /// # Errors
    /// If `up` is zero or not finite.
    pub fn set_up(&mut self, up: impl Into<Vec2>) -> Result<()> {
        self.settings.up = settings::unit_up(up.into())?;
        Ok(())
    }

    /// Says that the caller has moved the body along with a frame of reference, such as a ship.
    /// `motion` takes points from where they were to where they are. In the next move, only motion
    /// relative to that frame carries or pushes it.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn move_frame(&mut self, motion: Pose) -> Result<()> {
        let motion = check::pose(motion)?;
        self.memory.iter_mut().for_each(|it| it.move_frame(motion));
        Ok(())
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
    /// Other characters stop its walk, but give way in their own next move when it is carried or pushed
    /// into them. Stacks and rows ride a platform together, in any order of the calls. To push another
    /// by walking, use [`Character::move_group`].
    ///
    /// # Errors
    /// If the id is stale, the shape is neither convex nor a compound of convex ones, or the translation
    /// is not finite, is past the limit or would take the body past it.
    pub fn move_body(
        &mut self,
        world: &mut World,
        id: BodyId,
        wanted: impl Into<Vec2>,
    ) -> Result<Movement> {
        let wanted = check::point("a coordinate of the translation", wanted)?;
        Ok(self.make_move(world, id, Some(wanted), None)?.0)
    }

    /// With nothing `wanted`, it only gives way. Also returns the bodies that must now give way to it.
    fn make_move(
        &mut self,
        world: &mut World,
        id: BodyId,
        wanted: Option<Vec2>,
        group: Option<&Group>,
    ) -> Result<(Movement, Displaced)> {
        let (body, by) = (body_of(world, id)?, wanted.unwrap_or_default());
        check_shape(body.shape())?;
        let (settings, [run, rise]) = (&self.settings, self.settings.split(by));
        let (others, mut opened) = (QueryFilter::new().as_body(id), None);
        let pushes = |other| group.is_some_and(|it| it.is_pushable(other));
        let skin = [settings.skin, by.max_abs()];
        let (movement, memory, displaced) =
            Obstacles::with((world, others), posed(body), skin, |obstacles| {
                let stood = self.memory.as_ref().is_some_and(|it| it.foothold.is_some());
                let mut walker = Walker::new(obstacles, settings, by, stood, &self.passages);
                let past = Past::new(world, body, self.memory.as_ref(), walker.size, group);
                let carry = walker.give_way(&past)?;
                walker.find_ground(past.perch());
                if wanted.is_some() && !carry.is_crushed {
                    if self.drops && walker.ground.is_some() {
                        opened = walker.drop_through();
                    }
                    walker.pushes = &pushes;
                    walker.travel(by);
                    walker.mend_skin();
                }
                let memory = Memory::new(&mut walker, &past, &carry);
                let ground_motion = memory.ground_motion(&walker, &past, &carry);
                let displaced = std::mem::take(&mut walker.obstacles.displaced);
                let mut movement = walker.finish(wanted.is_some() && run == 0.0, carry.is_crushed);
                movement.ground_motion = ground_motion;
                Ok((movement, memory, displaced))
            })?;
        if movement.translation() != Vec2::ZERO {
            world.translate(id, movement.translation())?;
        }
        world.note_character(
            id,
            memory
                .ride()
                .filter(|_| settings.rides && !movement.is_crushed),
        );
        if movement.ground().is_some() || rise > 0.0 {
            self.passages.clear();
        } else if let Some(opened) = opened {
            self.passages.extend(opened);
        }
        self.drops &= wanted.is_none();
        self.memory = Some(memory);
        Ok((movement, displaced))
    }
}

#[inline]
fn check_shape(shape: &Shape) -> Result<()> {
    let needed = "convex, or a compound of convex shapes";
    match shape.kind() < Kind::Concave || convex_children(shape).is_some() {
        true => Ok(()),
        false => Err(Error::WrongShape { needed }),
    }
}
