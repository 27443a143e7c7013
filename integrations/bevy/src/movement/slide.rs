//! Top-down movement: move and slide, and crowds.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{BodyId, BodyRef, Error, Mover, QueryFilter};

use super::parts::{Move, ROUNDING};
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

/// Makes a convex [`SlideController`] one of the [crowd](Mover::move_crowd). Members push each other
/// apart by the widest of their skins, and every other body is a wall to them.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct CrowdMember {
    /// Two members split a push in the ratio of their shares, so a boss with 0.1 shoves enemies with
    /// the default of 1.
    pub share: f32,
}

impl Default for CrowdMember {
    fn default() -> Self {
        Self { share: 1.0 }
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
    /// What turned or stopped it, and what it ended against. A [`CrowdMember`] lists only the
    /// latter, and no other member.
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
                Ok((by, surfaces)) => self.finish_slide(request.entity, by, surfaces),
                Err(error) => self.refuse::<SlideController>(request.entity, &error),
            }
            self.settle();
        }
    }

    fn slide(&self, request: Request) -> Result<(hitgrid::Vec2, Vec<Surface>), Error> {
        let (world, family, mover) = (
            &self.state.world,
            self.family(request),
            self.mover(request)?,
        );
        let mover = mover.with_filter(QueryFilter::new().skipping(&family.all));
        let slide = mover.move_and_slide(world, request.body, request.wanted)?;
        let from = world.pose(request.body).unwrap_or_default();
        let mut made = Move::new(request.body, from, slide.translation());
        made.fit(world, &family.parts, mover.skin(), &family.all)?;
        // A part may have kept the head from reaching what it would have met.
        let own = slide
            .surfaces()
            .iter()
            .filter(|_| made.by == slide.translation());
        let surfaces = own.chain(&made.surfaces).filter_map(|&it| self.surface(it));
        Ok((made.by, surfaces.collect()))
    }

    fn mover(&self, request: Request) -> Result<Mover<'static>, Error> {
        let controller = self.ecs.get::<SlideController>(request.entity);
        Mover::new(controller.map_or(0.0, |it| it.skin.into()))
    }

    pub(super) fn move_crowd(&mut self, entities: Vec<Entity>) {
        let (mut requests, mut skin) = (self.requests::<SlideController>(entities), 0.0);
        requests.retain(|&it| {
            let widened = self.mover(it).map(|it| skin = it.skin().max(skin));
            (widened.map_err(|error| self.refuse::<SlideController>(it.entity, &error))).is_ok()
        });
        if requests.is_empty() {
            return;
        }
        let families = requests.iter().map(|&it| (it.body, self.family(it)));
        let families = Vec::from_iter(families.filter(|it| !it.1.all.is_empty()));
        let is_member = |id: &_| requests.binary_search_by_key(id, |it| it.body).is_ok();
        let carried = families.iter().flat_map(|it| &it.1.all).copied();
        let mut carried = Vec::from_iter(carried.filter(|it| !is_member(it)));
        carried.sort_unstable();
        let starts = Vec::from_iter(families.iter().map(|it| self.state.world.pose(it.0)));

        let blocks = |it: BodyRef<'_>| carried.binary_search(&it.id()).is_err();
        let made = self.move_all::<SlideController, _>(&mut requests, &mut |run, requests| {
            let share = |it: &Request| {
                run.ecs
                    .get::<CrowdMember>(it.entity)
                    .map_or(1.0, |it| it.share.into())
            };
            let shares = Vec::from_iter(requests.iter().map(share));
            let (ids, wanted): (Vec<_>, Vec<_>) =
                requests.iter().map(|it| (it.body, it.wanted)).unzip();
            let mover = Mover::new(skin)?.with_filter(QueryFilter::new().with_predicate(&blocks));
            mover.move_crowd_with_shares(&mut run.state.world, &ids, &wanted, &shares)
        });

        let mut passed = carried;
        passed.extend(requests.iter().map(|it| it.body));
        passed.sort_unstable();
        for (request, mut by) in requests.into_iter().zip(made) {
            let mut surfaces = Vec::new();
            if let Ok(index) = families.binary_search_by_key(&request.body, |it| it.0) {
                let mut made = Move::new(request.body, starts[index].unwrap_or_default(), by);
                let fitted = made.fit(&self.state.world, &families[index].1.parts, skin, &passed);
                let fitted = fitted.map_or(hitgrid::Vec2::ZERO, |()| made.by);
                _ = self.state.world.translate(request.body, fitted - by);
                (by, surfaces) = (fitted, made.surfaces);
            }
            _ = self.add_walls_beside(request.body, skin, &passed, &mut surfaces);
            let surfaces = surfaces.into_iter().filter_map(|it| self.surface(it));
            self.finish_slide(request.entity, by, surfaces.collect());
        }
        self.settle();
    }

    /// The library's crowd says only how far each went, so this looks for what a member ended against.
    fn add_walls_beside(
        &self,
        member: BodyId,
        skin: f64,
        passed: &[BodyId],
        surfaces: &mut Vec<hitgrid::Surface>,
    ) -> Result<(), Error> {
        let world = &self.state.world;
        let body = world.body(member).expect("a request's body is there");
        let (shape, pose) = (body.shape(), body.pose());
        let is_wall = |it: BodyRef<'_>| passed.binary_search(&it.id()).is_err();
        let walls = QueryFilter::new().as_body(member).with_predicate(&is_wall);
        // Going round a curved wall leaves a little more than a skin.
        let reach = 2.0 * skin.max(ROUNDING * (pose.position().length() + shape.radius()));
        // Most are near none, which this finds sooner than a slide.
        if world.touches_any(&shape.rounded(reach)?, pose, walls)? {
            let mover = Mover::new(reach)?.with_filter(walls);
            surfaces.extend((mover.slide_shape(world, shape, pose, [0.0; 2])?).surfaces());
        }
        Ok(())
    }

    fn finish_slide(&mut self, entity: Entity, by: hitgrid::Vec2, surfaces: Vec<Surface>) {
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
