//! The controllers, which move their entities without entering anything.

mod character;
mod compound;
mod crowd;
mod parts;
mod pieces;
mod slide;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use hitgrid::{BodyId, Error, Part};

use crate::collider::Collider;
use crate::collisions::notify;
use crate::placement::{self, narrowed};
use crate::sync::{Changes, label};
use crate::world::CollisionWorld;
pub use character::{CharacterController, CharacterOutput, CharacterSurfaces};
pub use crowd::CrowdMember;
pub use slide::{SlideController, SlideOutput};

/// As a share of the coordinates, it is well above what rounding a transform moves a body by.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// Something that a controller met.
#[derive(MapEntities, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Clone, Debug, PartialEq))]
#[non_exhaustive]
pub struct Surface {
    /// Whose surface it is.
    #[entities]
    pub entity: Entity,
    /// Out of that entity.
    pub normal: Vec2,
    /// Where they met.
    pub point: Vec2,
    /// The entity's edge, tile or child.
    #[cfg_attr(feature = "reflect", reflect(ignore, clone))]
    pub part: Part,
}

/// A controller ran into a body, was pushed by it or ended against it. Its skin keeps the two from
/// touching, so they have no [`CollisionStart`](crate::CollisionStart).
///
/// There is one for each body in each move, as a message and for the controller's observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerHit {
    /// The entity that moved.
    pub entity: Entity,
    /// The first surface of the body that it met.
    pub surface: Surface,
}

/// One run of the controllers.
struct Run<'a> {
    ecs: &'a mut World,
    state: &'a mut CollisionWorld,
    changes: &'a mut Changes,
    hits: Vec<ControllerHit>,
}

/// A controller that is about to move.
#[derive(Clone, Copy)]
struct Request {
    entity: Entity,
    /// Its [head](Run::head).
    body: BodyId,
    wanted: hitgrid::Vec2,
}

/// What the two kinds of controller share.
trait Controller: Component<Mutability = Mutable> {
    /// Takes the move that is wanted.
    fn take_translation(&mut self) -> Vec2;
    /// Whether its present fault has been logged.
    fn has_failed(&mut self) -> &mut bool;
    /// Writes the output of a move that was not made.
    fn clear_output(entity: EntityWorldMut);
}

/// Slides go first, since characters may ride them, and the crowd gives way to all the others.
pub(crate) fn move_controllers(
    ecs: &mut World,
    characters: &mut QueryState<Entity, With<CharacterController>>,
    sliders: &mut QueryState<Entity, (With<SlideController>, Without<CrowdMember>)>,
    crowd: &mut QueryState<Entity, (With<SlideController>, With<CrowdMember>)>,
    mut changes: Local<Changes>,
) {
    let characters = Vec::from_iter(characters.iter(ecs));
    let (sliders, crowd) = (
        Vec::from_iter(sliders.iter(ecs)),
        Vec::from_iter(crowd.iter(ecs)),
    );
    if characters.is_empty() && sliders.is_empty() && crowd.is_empty() {
        return;
    }
    let hits = ecs.resource_scope(|ecs, mut state: Mut<CollisionWorld>| {
        let mut run = Run {
            ecs,
            state: &mut state,
            changes: &mut changes,
            hits: Vec::new(),
        };
        run.move_sliders(sliders);
        run.move_characters(characters);
        run.move_crowd(crowd);
        run.hits
    });
    ecs.write_message_batch(hits.iter().copied());
    hits.into_iter().for_each(|hit| notify(ecs, hit));
}

impl Run<'_> {
    /// In order of body, which is the same in a replay.
    fn requests<C: Controller>(&mut self, entities: Vec<Entity>) -> Vec<Request> {
        let mut requests = Vec::with_capacity(entities.len());
        for entity in entities {
            let wanted = self.get_mut::<C>(entity).take_translation().into();
            match self.head(entity) {
                Some(body) => requests.push(Request {
                    entity,
                    body,
                    wanted,
                }),
                // Any fault of a collider has been logged.
                None if self.has_collider(entity) => C::clear_output(self.ecs.entity_mut(entity)),
                None => self.refuse::<C>(entity, &"it or a descendant needs a `Collider`"),
            }
        }
        requests.sort_unstable_by_key(|it| it.body);
        requests
    }

    fn has_collider(&self, entity: Entity) -> bool {
        let mut family = self.descendants(entity).into_iter().chain([entity]);
        family.any(|it| self.ecs.get::<Collider>(it).is_some())
    }

    fn get_mut<C: Controller>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.ecs.get_mut(entity).expect("a query found it")
    }

    fn refuse<C: Controller>(&mut self, entity: Entity, cause: &dyn std::fmt::Display) {
        if !std::mem::replace(self.get_mut::<C>(entity).has_failed(), true) {
            log::error!(
                "entity {} cannot move: {cause}",
                label(self.ecs.entity(entity))
            );
        }
        C::clear_output(self.ecs.entity_mut(entity));
    }

    /// Makes a call that moves many, leaving out those that it refuses. Returns a result for each of the rest.
    fn move_all<C: Controller, T>(
        &mut self,
        requests: &mut Vec<Request>,
        call: &mut dyn FnMut(&mut Self, &[Request]) -> Result<Vec<T>, Error>,
    ) -> Vec<T> {
        loop {
            match call(self, requests) {
                Ok(results) => return results,
                Err(Error::InSlice { index, cause, .. }) => {
                    self.refuse::<C>(requests.remove(index).entity, &cause);
                }
                Err(error) => {
                    (requests.drain(..)).for_each(|it| self.refuse::<C>(it.entity, &error));
                    return Vec::new();
                }
            }
        }
    }

    fn surface(&self, surface: hitgrid::Surface) -> Option<Surface> {
        let entity = self.state.entity(surface.body())?;
        Some(Surface {
            entity,
            normal: narrowed(surface.normal()),
            point: narrowed(surface.point()),
            part: self.state.part(entity, surface.part()),
        })
    }

    /// Moves the entity's transform. Its body and its descendants' follow at the next [`Run::settle`].
    fn finish<C: Controller>(&mut self, entity: Entity, by: hitgrid::Vec2, surfaces: &[Surface]) {
        *self.get_mut::<C>(entity).has_failed() = false;
        placement::translate(self.ecs, entity, by);
        self.changes.add(self.ecs.entity(entity));
        for (index, &surface) in surfaces.iter().enumerate() {
            if surfaces[..index]
                .iter()
                .all(|it| it.entity != surface.entity)
            {
                self.hits.push(ControllerHit { entity, surface });
            }
        }
    }

    /// Puts the bodies where their transforms are. Those are rounded to `f32`, and are all that a rollback restores.
    fn settle(&mut self) {
        self.changes.send(self.ecs, self.state);
    }
}

/// Writes an output, and leaves it unmarked if it is as it was.
fn write<T: Component<Mutability = Mutable> + PartialEq>(entity: &mut EntityWorldMut, output: T) {
    if let Some(mut it) = entity.get_mut::<T>() {
        it.set_if_neq(output);
    }
}
