#![doc = include_str!("../README.md")]
#![allow(
    clippy::type_complexity,
    reason = "a system's queries are its signature"
)]

mod collider;
mod collisions;
mod components;
mod debug;
mod interpolation;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub mod level;
mod movement;
mod placement;
mod plugin;
mod spatial_query;
mod sync;
mod world;

pub use collider::Collider;
pub use collisions::{CollisionEnd, CollisionStart, Collisions, Contact, Impact};
pub use components::{
    Bullet, ColliderDisabled, CollisionLayers, CollisionOwner, FixedBody, IgnoredColliders, Sensor,
    Welded,
};
pub use debug::{DebugLine, DebugLines};
pub use hitgrid;
pub use interpolation::InterpolatedTransform;
pub use movement::{
    CharacterController, CharacterOutput, CharacterSurfaces, ControllerHit, CrowdMember,
    SlideController, SlideOutput, Surface,
};
pub use plugin::{HitgridPlugin, HitgridSystems};
pub use spatial_query::{Hit, Proximity, SpatialQuery, SpatialQueryFilter};
pub use world::CollisionWorld;

/// What most games use.
pub mod prelude {
    pub use hitgrid::{Character, Shape};

    pub use crate::{
        Bullet, CharacterController, CharacterOutput, Collider, ColliderDisabled, CollisionEnd,
        CollisionLayers, CollisionOwner, CollisionStart, Collisions, ControllerHit, CrowdMember,
        DebugLines, FixedBody, HitgridPlugin, HitgridSystems, IgnoredColliders,
        InterpolatedTransform, Sensor, SlideController, SlideOutput, SpatialQuery,
        SpatialQueryFilter, Welded,
    };
}
