//! The colliders that hang from a controller.

use bevy_ecs::prelude::*;
use hitgrid::{BodyId, BodyRef, Error, Mover, Pose, QueryFilter, Surface, Vec2};

use super::{Request, Run};
use crate::placement::ancestors;
use crate::sync::family::{add_descendants, is_controller, owner};

/// How often each shape may shorten a move. Only shapes that are wedged need more.
const ROUNDS: usize = 4;
/// As a share of the coordinates, it is well above what rounding a transform moves a body by.
pub(super) const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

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
        if let Some(own) = own.filter(|it| !it.is_sensor()) {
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

/// A move that a controller's head can make.
pub(super) struct Move {
    pub head: BodyId,
    pub from: Pose,
    pub by: Vec2,
    /// What its parts met.
    pub surfaces: Vec<Surface>,
}

impl Move {
    pub fn new(head: BodyId, from: Pose, by: Vec2) -> Self {
        let surfaces = Vec::new();
        Self {
            head,
            from,
            by,
            surfaces,
        }
    }

    /// Slides each part and the head in turn, until all can make the same move. What stops the head
    /// stops a part, unless the part would not collide with it.
    pub fn fit(
        &mut self,
        world: &hitgrid::World,
        parts: &[BodyId],
        skin: f64,
        passed: &[BodyId],
    ) -> Result<(), Error> {
        if parts.is_empty() {
            return Ok(());
        }
        let mover = Mover::new(skin.max(ROUNDING * self.from.position().length()))?;
        let stops_head = QueryFilter::new().as_body(self.head);
        let blocks =
            |it: BodyRef<'_>| passed.binary_search(&it.id()).is_err() && stops_head.accepts(it);
        let bodies = parts
            .iter()
            .chain([&self.head])
            .filter_map(|&it| world.body(it));
        let (count, mut agreed) = (parts.len() + 1, 1);
        for body in bodies.cycle().take(ROUNDS * count) {
            let filter = QueryFilter::new()
                .as_body(body.id())
                .with_predicate(&blocks);
            let from = if body.id() == self.head {
                self.from
            } else {
                body.pose()
            };
            let slide =
                mover
                    .with_filter(filter)
                    .slide_shape(world, body.shape(), from, self.by)?;
            self.surfaces.extend(slide.surfaces());
            // Shapes that rest on one floor each restore their skins a little differently.
            if slide.translation().distance(self.by) > mover.skin() / 4.0 {
                (self.by, agreed) = (slide.translation(), 0);
            }
            agreed += 1;
            if agreed == count {
                return Ok(());
            }
        }
        self.by = Vec2::ZERO;
        Ok(())
    }
}
