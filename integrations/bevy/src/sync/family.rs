//! What the hierarchy says of colliders.

use std::iter::{once, successors};

use bevy_ecs::prelude::*;

use crate::collider::Collider;
use crate::components::{CollisionOwner, FixedBody};
use crate::movement::{CharacterController, SlideController};
use crate::placement::ancestors;

/// Of owners that have owners. It ends the walk round a ring of them.
const LONGEST_CHAIN: usize = 16;

/// It leaves each entity in the list once.
pub(crate) fn add_descendants(ecs: &World, entities: &mut Vec<Entity>) {
    entities.sort_unstable();
    entities.dedup();
    let (given, mut next) = (entities.len(), 0);
    while let Some(&entity) = entities.get(next) {
        for &child in ecs.get::<Children>(entity).into_iter().flatten() {
            if entities[..given].binary_search(&child).is_err() {
                entities.push(child);
            }
        }
        next += 1;
    }
}

pub(crate) fn is_controller(entity: EntityRef) -> bool {
    entity.contains::<CharacterController>() || entity.contains::<SlideController>()
}

/// As [`CollisionOwner`] describes it.
pub(crate) fn owner(ecs: &World, entity: Entity) -> Entity {
    let next = |&it: &Entity| Some(direct_owner(ecs, it)).filter(|&owner| owner != it);
    let chain = successors(Some(entity), next).take(LONGEST_CHAIN);
    chain.last().unwrap_or(entity)
}

fn direct_owner(ecs: &World, entity: Entity) -> Entity {
    let line = once(entity).chain(ancestors(ecs, entity));
    let mut owner = entity;
    for it in line.map_while(|it| ecs.get_entity(it).ok()) {
        if it.id() != entity && it.contains::<FixedBody>() && !is_controller(it) {
            break;
        } else if let Some(named) = it.get::<CollisionOwner>() {
            return named.0;
        } else if is_controller(it) {
            return it.id();
        } else if it.contains::<Collider>() {
            owner = it.id();
        }
    }
    owner
}
