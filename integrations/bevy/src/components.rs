//! The components that say what an entity's body is.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use hitgrid::{BodyId, Error, Pose, Shape};

use crate::placement::Stretch;

/// Gives an entity a body, which follows its [`Transform`] and its ancestors'.
///
/// A collider made from bad numbers has no body, and the plugin logs why.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, BodyLink)]
pub struct Collider(Result<Shape, Error>);

impl Collider {
    /// A disc about the entity's origin.
    pub fn circle(radius: f32) -> Self {
        Shape::circle(radius.into()).into()
    }

    /// A box about the entity's origin, by its whole width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Shape::rectangle(width.into(), height.into()).into()
    }

    /// An upright capsule. `length` leaves out its round ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let end = Vec2::Y * (length / 2.0);
        Shape::capsule(-end, end, radius.into()).into()
    }

    /// A solid polygon, convex or not.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polygon(points).into()
    }

    /// A chain of segments, with no inside.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polyline(points).into()
    }

    /// The shape before any scale.
    ///
    /// # Errors
    /// If it was made from bad numbers.
    pub fn shape(&self) -> Result<&Shape, Error> {
        self.0.as_ref().map_err(Clone::clone)
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self(Ok(shape))
    }
}

/// Takes the result of any of [`Shape`]'s constructors.
impl From<Result<Shape, Error>> for Collider {
    fn from(shape: Result<Shape, Error>) -> Self {
        Self(shape)
    }
}

/// Scenery: it never collides with other fixed bodies. It may still be moved.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct FixedBody;

/// A fixed body that acts as one solid with the welded bodies that it touches, with no seams.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(FixedBody)]
pub struct Welded;

/// It has overlaps and messages, but no contacts, and stops no character.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Sensor;

/// It also reports what it passed through since the last step, as [impacts](crate::Collisions::impacts).
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Bullet;

/// Steps and queries pass it by.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ColliderDisabled;

/// Two bodies collide if each is in a layer of the other's `filters`. By default, all bits are set.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionLayers {
    /// The layers that it is in, one to a bit.
    pub memberships: u64,
    /// The layers that it collides with.
    pub filters: u64,
}

impl CollisionLayers {
    /// From the two sets of bits.
    pub const fn new(memberships: u64, filters: u64) -> Self {
        Self {
            memberships,
            filters,
        }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(u64::MAX, u64::MAX)
    }
}

/// Bodies with one owner never collide. Give a shooter and its bullets the shooter's entity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionOwner(#[entities] pub Entity);

/// What was last sent to the collision world.
#[derive(Component, Default)]
pub(crate) struct BodyLink {
    pub id: Option<BodyId>,
    /// `None` once the collider has changed.
    pub stretch: Option<Stretch>,
    /// Where it was spawned, until it has a body. A bullet's first sweep starts there.
    pub start: Option<Pose>,
    /// Whether its present fault has been logged.
    pub has_failed: bool,
}
