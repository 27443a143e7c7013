//! The character controller.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{BodyId, Character, Movement};

use super::compound::{Compound, Move};
use super::{Controller, Request, Run, Surface, write};
use crate::placement::{Placement, ancestors, narrowed};
use crate::sync::teleport;

/// As a share of the coordinates. Giving an entity another parent in place moves it by less.
const SAME_PLACE: f64 = 16.0 * f32::EPSILON as f64;

/// Moves an entity as a platformer's hero moves, and writes its `Transform` and its [`CharacterOutput`].
/// You keep the velocity, and apply gravity. Its [`Collider`](crate::Collider) may be its own, or on
/// its descendants, or both.
///
/// All characters move as one [group](Character::move_group), so they stack, and push the pushable ones.
#[derive(Component, Clone, Debug)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Component, Clone, Debug)
)]
#[require(Transform, CharacterOutput, CharacterSurfaces)]
pub struct CharacterController {
    /// The move that is wanted, in world space. Each run of the plugin takes it, and leaves zero.
    pub translation: Vec2,
    /// Its slopes and steps, and what it remembers of the bodies about it.
    pub character: Character,
    has_failed: bool,
}

impl CharacterController {
    /// A controller that is at rest.
    pub fn new(character: Character) -> Self {
        Self {
            translation: Vec2::ZERO,
            character,
            has_failed: false,
        }
    }
}

/// What became of a character's last move. Its motions leave out that of its parent.
#[derive(Component, MapEntities, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
#[non_exhaustive]
pub struct CharacterOutput {
    /// How far it went, with any ride or push.
    pub translation: Vec2,
    /// What it stands on.
    #[entities]
    pub ground: Option<Surface>,
    /// How far its ground moved. Add it to the velocity at a jump.
    pub ground_motion: Vec2,
    /// A wall that it met.
    #[entities]
    pub wall: Option<Surface>,
    /// A ceiling that it met.
    #[entities]
    pub ceiling: Option<Surface>,
    /// Whether a body pushes it where there is no room.
    pub is_crushed: bool,
}

/// Every surface of a character's last move, such as each tile under its feet.
#[derive(Component, MapEntities, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
#[non_exhaustive]
pub struct CharacterSurfaces {
    /// What it met or ended against, in order.
    #[entities]
    pub met: Vec<Surface>,
    /// What it stands on, nearest to its centre first.
    #[entities]
    pub supports: Vec<Surface>,
}

impl Controller for CharacterController {
    fn take_translation(&mut self) -> Vec2 {
        std::mem::take(&mut self.translation)
    }

    fn has_failed(&mut self) -> &mut bool {
        &mut self.has_failed
    }

    fn clear_output(mut entity: EntityWorldMut) {
        write(&mut entity, CharacterOutput::default());
        write(&mut entity, CharacterSurfaces::default());
    }
}

impl Run<'_> {
    /// One that is a descendant of another moves in a later group, once that has carried it.
    pub(super) fn move_characters(&mut self, entities: Vec<Entity>) {
        let requests = self.requests::<CharacterController>(entities);
        let is_character = |it: &Entity| self.ecs.get::<CharacterController>(*it).is_some();
        let depth = |it: &Request| ancestors(self.ecs, it.entity).filter(is_character).count();
        let mut requests = Vec::from_iter(requests.into_iter().map(|it| (depth(&it), it)));
        requests.sort_by_key(|it| it.0);
        for group in requests.chunk_by(|a, b| a.0 == b.0) {
            self.move_group(group.iter().map(|it| it.1).collect());
        }
    }

    fn move_group(&mut self, mut requests: Vec<Request>) {
        requests.iter().for_each(|&it| self.follow_parent(it));
        let compounds = requests
            .iter()
            .filter_map(|&it| self.compound(it, self.family(it)));
        let mut compounds = Vec::from_iter(compounds);
        compounds
            .iter_mut()
            .for_each(|it| it.join(&mut self.state.world));
        let movements =
            self.move_all::<CharacterController, _>(&mut requests, &mut |run, requests| {
                let character = |it: &Request| {
                    run.get_mut::<CharacterController>(it.entity)
                        .character
                        .clone()
                };
                let mut characters = Vec::from_iter(requests.iter().map(character));
                let (ids, wanted): (Vec<_>, Vec<_>) =
                    requests.iter().map(|it| (it.body, it.wanted)).unzip();
                let movements =
                    Character::move_group(&mut characters, &mut run.state.world, &ids, &wanted)?;
                for (it, character) in requests.iter().zip(characters) {
                    run.get_mut::<CharacterController>(it.entity).character = character;
                }
                Ok(movements)
            });
        compounds
            .iter()
            .for_each(|it| it.split(&mut self.state.world));
        for (&request, movement) in requests.iter().zip(movements) {
            self.report(request, &movement, &compounds);
        }
        self.settle();
        for Request { entity, body, .. } in requests {
            let (parent, pose) = (self.parent(entity), self.state.world.pose(body));
            // It is kept with the head, since the character's own entity may have no record.
            let Some(head) = self.state.entity(body) else {
                continue;
            };
            let last = self.state.record(head).character.get_or_insert_default();
            (last.parent, last.position) = (parent, pose.unwrap_or_default().position());
        }
    }

    fn parent(&self, entity: Entity) -> Option<(Entity, Placement)> {
        let parent = ancestors(self.ecs, entity).next()?;
        Some((parent, Placement::of(self.ecs, parent)?))
    }

    /// The hierarchy has carried it with its parent, so only what moves against that may carry it now.
    fn follow_parent(&mut self, Request { entity, body, .. }: Request) {
        let (parent, head) = (self.parent(entity), self.state.entity(body));
        let Some(last) = head.and_then(|it| self.state.records[&it].character.as_ref()) else {
            return;
        };
        match (last.parent, parent, last.position) {
            (None, None, _) => {}
            (Some(old), Some(new), _) if old.0 == new.0 => {
                let (old, new) = (old.1.pose, new.1.following(&old.1).pose);
                if old != new {
                    let character = &mut self.get_mut::<CharacterController>(entity).character;
                    // A parent at a bad place has left the character with no body to move.
                    _ = character.move_frame(new * old.inverse());
                }
            }
            // If it has moved, there is no telling which of the two parents took it along.
            (.., left) => {
                let position = self.state.world.pose(body).unwrap_or_default().position();
                if position.distance(left) > SAME_PLACE * left.length().max(1.0) {
                    teleport(&mut self.state.world, body);
                }
            }
        }
    }

    fn report(&mut self, request: Request, movement: &Movement, compounds: &[Compound]) {
        let compound = |head: BodyId| {
            let index = compounds.binary_search_by_key(&head, |it| it.head);
            Some(&compounds[index.ok()?])
        };
        let unmet = |by| Move {
            by,
            surfaces: Vec::new(),
        };
        let (world, by) = (&self.state.world, movement.translation());
        let made = compound(request.body).map_or(unmet(by), |it| {
            (it.fit(world, by, 0.0, &it.family.all)).unwrap_or(unmet(hitgrid::Vec2::ZERO))
        });
        let surface = |it: &hitgrid::Surface| {
            let mut surface = self.surface(*it)?;
            if let Some((body, part)) = compound(it.body()).and_then(|own| own.source(it.part())) {
                surface.entity = self.state.entity(body)?;
                surface.part = part;
            }
            Some(surface)
        };
        let output = CharacterOutput {
            translation: narrowed(made.by),
            ground: movement.ground().as_ref().and_then(surface),
            ground_motion: narrowed(movement.ground_motion()),
            wall: movement.wall().as_ref().and_then(surface),
            ceiling: movement.ceiling().as_ref().and_then(surface),
            is_crushed: movement.is_crushed(),
        };
        let surfaces = CharacterSurfaces {
            met: (movement.surfaces().iter().chain(&made.surfaces))
                .filter_map(surface)
                .collect(),
            supports: movement.supports().iter().filter_map(surface).collect(),
        };
        self.finish::<CharacterController>(request.entity, made.by, &surfaces.met);
        let entity = &mut self.ecs.entity_mut(request.entity);
        write(entity, output);
        write(entity, surfaces);
    }
}
