#![doc = include_str!("../README.md")]
#![allow(
    clippy::type_complexity,
    reason = "a system's queries are its signature"
)]

mod character;
mod collisions;
mod components;
mod debug;
mod placement;
mod plugin;
mod spatial_query;
mod sync;
mod world;

pub use character::{CharacterController, CharacterOutput, Surface};
pub use collisions::{CollisionEnd, CollisionStart, Collisions, Contact, Impact};
pub use components::{
    Bullet, Collider, ColliderDisabled, CollisionLayers, CollisionOwner, FixedBody, Sensor, Welded,
};
pub use debug::{DebugLine, DebugLines};
pub use hitgrid;
pub use plugin::{HitgridPlugin, HitgridSystems};
pub use spatial_query::{Hit, Proximity, SpatialQuery, SpatialQueryFilter};
pub use world::CollisionWorld;

/// What most games use.
pub mod prelude {
    pub use hitgrid::{Character, Shape};

    pub use crate::{
        Bullet, CharacterController, CharacterOutput, Collider, ColliderDisabled, CollisionEnd,
        CollisionLayers, CollisionOwner, CollisionStart, Collisions, DebugLines, FixedBody,
        HitgridPlugin, HitgridSystems, Sensor, SpatialQuery, SpatialQueryFilter, Welded,
    };
}
