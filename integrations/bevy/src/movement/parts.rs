//! The colliders that hang from a controller.

use bevy_ecs::prelude::*;
use hitgrid::{BodyId, BodyRef};

use super::{Request, Run};
use crate::placement::ancestors;
use crate::sync::family::{add_descendants, is_controller, owner};

/// The solid bodies among a controller's descendants, but for its head, in order of id.
#[derive(Default)]
pub(super) struct Family {
    /// They go where it goes, so none is in its way.
    pub all: Vec<BodyId>,
    /// Those that walls stop.
    pub parts: Vec<BodyId>,
}

impl Run<'_> {
    /// The body that a controller moves by: its own, or the first of its parts if that is more solid.
    pub(super) fn head(&self, controller: Entity) -> Option<BodyId> {
        let own = self.body(controller);
        if let Some(own) = own.filter(|&it| is_solid(it)) {
            return Some(own.id());
        }
        let parts = self.descendants(controller).into_iter();
        let parts = parts.filter(|&it| self.is_part(it, controller));
        let ranked = parts.chain([controller]).filter_map(|it| {
            let (body, birth) = (self.body(it)?, self.state.records[&it].birth);
            Some((!is_solid(body), it != controller, birth, body.id()))
        });
        ranked.min().map(|it| it.3)
    }

    pub(super) fn family(&self, head: Request) -> Family {
        let mut family = Family::default();
        for entity in self.descendants(head.entity) {
            if let Some(body) = self.body(entity).filter(|&it| is_solid(it))
                && body.id() != head.body
            {
                family.all.push(body.id());
                if self.is_part(entity, head.entity) {
                    family.parts.push(body.id());
                }
            }
        }
        family.all.sort_unstable();
        family.parts.sort_unstable();
        family
    }

    pub(super) fn descendants(&self, entity: Entity) -> Vec<Entity> {
        let children = self.ecs.get::<Children>(entity);
        let mut entities = children.map(|it| it.to_vec()).unwrap_or_default();
        add_descendants(self.ecs, &mut entities);
        entities
    }

    /// Whether a descendant shares a controller's owner, and has no nearer controller.
    fn is_part(&self, entity: Entity, controller: Entity) -> bool {
        let mut line = std::iter::once(entity).chain(ancestors(self.ecs, entity));
        line.find(|&it| is_controller(self.ecs.entity(it))) == Some(controller)
            && owner(self.ecs, entity) == owner(self.ecs, controller)
    }

    fn body(&self, entity: Entity) -> Option<BodyRef<'_>> {
        self.state.world.body(self.state.body(entity)?)
    }
}

fn is_solid(body: BodyRef<'_>) -> bool {
    body.is_enabled() && !body.is_sensor()
}
