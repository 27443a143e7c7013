//! The components that say what an entity's body collides with.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;

/// Scenery: it never collides with other fixed bodies. It may still be moved.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct FixedBody;

/// A fixed body that acts as one solid with the welded bodies that it touches, with no seams.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
#[require(FixedBody)]
pub struct Welded;

/// It has overlaps and messages, but no contacts, and stops no character.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct Sensor;

/// It also reports what it passed through since the last step, as [impacts](crate::Collisions::impacts).
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct Bullet;

/// Steps and queries pass it by.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
pub struct ColliderDisabled;

/// Two bodies collide if each is in a layer of the other's `filters`. By default, all bits are set.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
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

/// Colliders with one owner never collide. Give a bullet its shooter's entity. If that has an owner
/// too, as a turret has its tank, the bullet shares it.
///
/// Without this, a collider has the owner of the collider above it in the hierarchy. It is its own owner
/// if there is none, if that is a [`FixedBody`], or if it has a controller itself.
#[derive(Component, MapEntities, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, PartialEq)
)]
pub struct CollisionOwner(#[entities] pub Entity);

/// This collider and each of those pass through each other. It is enough that one of a pair lists the other.
#[derive(Component, MapEntities, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct IgnoredColliders(#[entities] pub Vec<Entity>);
