//! Move and slide, as in a top-down game.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{Error, Mover};

use super::compound::Move;
use super::{Controller, Request, Run, Surface, write};
use crate::placement::narrowed;

/// Moves an entity as far as it can go, sliding along what it meets, and writes its `Transform` and its
/// [`SlideOutput`]. Its [`Collider`](crate::Collider) may be its own, or on its descendants, or both.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Debug))]
#[require(Transform, SlideOutput)]
pub struct SlideController {
    /// The move that is wanted, in world space. Each run of the plugin takes it, and leaves zero.
    pub translation: Vec2,
    /// The gap that it keeps. A hundredth of its size suits most.
    pub skin: f32,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    has_failed: bool,
}

impl SlideController {
    /// A controller that is at rest.
    pub fn new(skin: f32) -> Self {
        Self {
            translation: Vec2::ZERO,
            skin,
            has_failed: false,
        }
    }
}

/// What became of a [`SlideController`]'s last move.
#[derive(Component, MapEntities, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
#[non_exhaustive]
pub struct SlideOutput {
    /// How far it went.
    pub translation: Vec2,
    /// What turned or stopped it, and what it ended against. A [`CrowdMember`](super::CrowdMember)
    /// lists only the latter, and no other member.
    #[entities]
    pub surfaces: Vec<Surface>,
}

impl Controller for SlideController {
    fn take_translation(&mut self) -> Vec2 {
        std::mem::take(&mut self.translation)
    }

    fn has_failed(&mut self) -> &mut bool {
        &mut self.has_failed
    }

    fn clear_output(mut entity: EntityWorldMut) {
        write(&mut entity, SlideOutput::default());
    }
}

impl Run<'_> {
    pub(super) fn move_sliders(&mut self, entities: Vec<Entity>) {
        for request in self.requests::<SlideController>(entities) {
            match self.slide(request) {
                Ok(made) => self.finish_slide(request.entity, made),
                Err(error) => self.refuse::<SlideController>(request.entity, &error),
            }
            self.settle();
        }
    }

    fn slide(&mut self, request: Request) -> Result<Move, Error> {
        let (mover, compound) = (
            self.mover(request)?,
            self.compound(request, self.family(request)),
        );
        let world = &self.state.world;
        match compound {
            Some(it) => it.slide(world, request.wanted, mover.skin(), &it.family.all),
            None => Ok(mover
                .move_and_slide(world, request.body, request.wanted)?
                .into()),
        }
    }

    pub(super) fn mover(&self, request: Request) -> Result<Mover<'static>, Error> {
        let controller = self.ecs.get::<SlideController>(request.entity);
        Mover::new(controller.map_or(0.0, |it| it.skin.into()))
    }

    pub(super) fn finish_slide(&mut self, entity: Entity, Move { by, surfaces }: Move) {
        let surfaces = Vec::from_iter(surfaces.into_iter().filter_map(|it| self.surface(it)));
        self.finish::<SlideController>(entity, by, &surfaces);
        let translation = narrowed(by);
        write(
            &mut self.ecs.entity_mut(entity),
            SlideOutput {
                translation,
                surfaces,
            },
        );
    }
}
