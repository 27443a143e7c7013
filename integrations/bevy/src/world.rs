//! The resource that holds the collision world.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use hitgrid::{BodyId, Contacts};

/// The collision world, for what [`Collisions`](crate::Collisions) and
/// [`SpatialQuery`](crate::SpatialQuery) leave out. Each body's user data is its entity's bits.
#[derive(Resource)]
pub struct CollisionWorld {
    pub(crate) world: hitgrid::World,
    /// `None` before the first step, and after one that was refused.
    pub(crate) contacts: Option<Contacts>,
    pub(crate) bodies: EntityHashMap<BodyId>,
    pub(crate) teleported: Vec<Entity>,
}

impl CollisionWorld {
    pub(crate) fn new(world: hitgrid::World) -> Self {
        Self {
            world,
            contacts: None,
            bodies: EntityHashMap::default(),
            teleported: Vec::new(),
        }
    }

    /// The world as of the last [`HitgridSystems::Sync`](crate::HitgridSystems::Sync).
    pub fn world(&self) -> &hitgrid::World {
        &self.world
    }

    /// Says that an entity jumps to where its transform will be at the next step. Bullets then do not
    /// sweep the way between, as when a pooled one is put back at the muzzle.
    pub fn teleport(&mut self, entity: Entity) {
        self.teleported.push(entity);
    }

    /// An entity's body, if it has one yet.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.get(&entity).copied()
    }

    /// A body's entity.
    #[inline]
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        Entity::try_from_bits(self.world.body(body)?.user_data())
    }
}
