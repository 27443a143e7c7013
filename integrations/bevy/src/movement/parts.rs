//! The colliders that hang from a controller.

use bevy_ecs::prelude::*;
use hitgrid::{BodyId, BodyRef, Error, Mover, Pose, QueryFilter, Surface, Vec2};

use super::{Request, Run};
use crate::placement::ancestors;
use crate::sync::family::{add_descendants, is_controller, owner};

/// How often each shape may shorten a move. Only shapes that are wedged need more.
const ROUNDS: usize = 4;
/// As a share of the coordinates, it is well above what rounding a transform moves a body by.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// The solid bodies among a controller's descendants, in order of id.
#[derive(Default)]
pub(super) struct Family {
    /// They go where it goes, so none is in its way.
    pub all: Vec<BodyId>,
    /// Those that walls stop: they share its owner, and have no nearer controller.
    pub parts: Vec<BodyId>,
}

impl Run<'_> {
    pub(super) fn family(&self, head: Request) -> Family {
        let (mut family, world) = (Family::default(), &self.state.world);
        let Some(children) = self.ecs.get::<Children>(head.entity) else {
            return family;
        };
        let mut entities = children.to_vec();
        add_descendants(self.ecs, &mut entities);
        let heads = owner(self.ecs, head.entity);
        for entity in entities {
            let body = self.state.body(entity).and_then(|it| world.body(it));
            if let Some(body) = body.filter(|it| it.is_enabled() && !it.is_sensor()) {
                let mut line = std::iter::once(entity).chain(ancestors(self.ecs, entity));
                let controller = line.find(|&it| is_controller(self.ecs.entity(it)));
                family.all.push(body.id());
                if controller == Some(head.entity) && owner(self.ecs, entity) == heads {
                    family.parts.push(body.id());
                }
            }
        }
        family.all.sort_unstable();
        family.parts.sort_unstable();
        family
    }
}

/// A move that a controller's own shape can make.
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
