//! Keeps the bodies as their entities say.
//!
//! Most changes are moves, which go in bulk. Any other makes an entity *stale*, and its body is then
//! brought up to date from all its components. Doing that for nothing changes no result, so after a
//! rollback every entity is stale.

mod body;
pub(crate) mod family;
mod watch;

use std::collections::BTreeSet;
use std::mem::take;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{BodyId, Pose};

use crate::collider::Collider;
use crate::components::{CollisionLayers, CollisionOwner, IgnoredColliders};
use crate::interpolation::InterpolatedTransform;
use crate::placement::{Placement, level_pose};
use crate::world::{BodyLink, CollisionWorld, Token};
pub(crate) use body::label;
use watch::Watch;
pub(crate) use watch::observe;

/// They see disabled entities too, whatever component disables them.
pub(crate) struct Queries {
    colliders: QueryState<Entity, With<Collider>>,
    /// Apart from the next, since every collider is looked at and one filter is faster than several.
    reshaped: QueryState<Entity, Changed<Collider>>,
    edited: QueryState<
        Entity,
        Or<(
            Changed<CollisionLayers>,
            Changed<CollisionOwner>,
            Changed<IgnoredColliders>,
        )>,
    >,
    roots: QueryState<
        (Entity, &'static Transform, &'static BodyLink),
        (Changed<Transform>, Without<ChildOf>, Without<Children>),
    >,
    related: QueryState<
        Entity,
        (
            Changed<Transform>,
            Or<(With<Children>, (With<ChildOf>, With<BodyLink>))>,
        ),
    >,
    owned: QueryState<(Entity, &'static CollisionOwner)>,
    ignoring: QueryState<(Entity, &'static IgnoredColliders)>,
}

impl FromWorld for Queries {
    fn from_world(ecs: &mut World) -> Self {
        ecs.resource_scope(|ecs, _: Mut<DefaultQueryFilters>| Self {
            colliders: QueryState::new(ecs),
            reshaped: QueryState::new(ecs),
            edited: QueryState::new(ecs),
            roots: QueryState::new(ecs),
            related: QueryState::new(ecs),
            owned: QueryState::new(ecs),
            ignoring: QueryState::new(ecs),
        })
    }
}

/// The changes that the collision world has yet to take.
#[derive(Default)]
pub(crate) struct Changes {
    ids: Vec<BodyId>,
    poses: Vec<Pose>,
    /// These hold for their descendants too.
    moved: Vec<Entity>,
    stale: Vec<Entity>,
}

pub(crate) fn sync(
    ecs: &mut World,
    (mut queries, mut changes): (Local<Queries>, Local<Changes>),
    (mut last_run, mut owners): (Local<Option<Token>>, Local<EntityHashMap<Entity>>),
) {
    let has_new_disablers = watch::observe_disablers(ecs);
    changes.stale.append(&mut ecs.resource_mut::<Watch>().stale);
    ecs.resource_scope(|ecs, mut state: Mut<CollisionWorld>| {
        let (state, changes, queries) = (&mut *state, &mut *changes, &mut *queries);
        if last_run.is_some() && state.synced == *last_run && !has_new_disablers {
            changes.find(ecs, queries);
        } else {
            let mut colliders = Vec::from_iter(queries.colliders.iter(ecs));
            colliders.sort_unstable_by_key(|it| it.index_u32());
            colliders.into_iter().for_each(|it| _ = state.record(it));
            changes.stale.extend(state.records.keys());
        }
        // An entity that is named as an owner may itself have got another, or have gone.
        let before = take(&mut *owners);
        for (entity, &CollisionOwner(named)) in queries.owned.iter(ecs) {
            let now = owners
                .entry(named)
                .or_insert_with(|| family::owner(ecs, named));
            if before.get(&named) != Some(now) {
                changes.stale.push(entity);
            }
        }
        let has_stale = !changes.stale.is_empty();
        if changes.send(ecs, state) || has_stale {
            send_ignored(queries.ignoring.iter(ecs), state);
        }
        send_teleports(ecs, state);
        *last_run = Some(Token::fresh());
        state.synced = *last_run;
    });
}

impl Changes {
    /// Asks change detection. A query runs faster by `for_each` than by `next`.
    fn find(&mut self, ecs: &World, queries: &mut Queries) {
        (queries.reshaped.iter(ecs)).for_each(|it| self.stale.push(it));
        (queries.edited.iter(ecs)).for_each(|it| self.stale.push(it));
        (queries.related.iter(ecs)).for_each(|it| self.moved.push(it));
        // `for_each` would hide this closure behind one that is not inlined.
        queries.roots.iter(ecs).fold(
            (),
            #[inline(always)]
            |(), (entity, transform, link)| self.add_root(entity, transform, link),
        );
    }

    /// Takes the move of an entity with no parent and no children.
    #[inline(always)]
    fn add_root(&mut self, entity: Entity, transform: &Transform, link: &BodyLink) {
        match (link.0, level_pose(transform)) {
            (Some((id, scale)), Some(pose)) if scale == transform.scale.truncate() => {
                self.ids.push(id);
                self.poses.push(pose);
            }
            _ => self.moved.push(entity),
        }
    }

    /// Takes the move of any entity.
    pub fn add(&mut self, entity: EntityRef) {
        let is_alone = !entity.contains::<ChildOf>() && !entity.contains::<Children>();
        match entity.get().zip(entity.get()).filter(|_| is_alone) {
            Some((transform, link)) => self.add_root(entity.id(), transform, link),
            None => self.moved.push(entity.id()),
        }
    }

    /// Returns whether any entity was stale.
    pub fn send(&mut self, ecs: &mut World, state: &mut CollisionWorld) -> bool {
        family::add_descendants(ecs, &mut self.moved);
        for entity in self.moved.drain(..) {
            let Some(record) = state.records.get_mut(&entity) else {
                continue;
            };
            match (&mut record.sent, Placement::of(ecs, entity)) {
                (Some(sent), Some(now))
                    if sent.placement.stretch.is_near(now.stretch)
                        && sent.placement.mirrors == now.mirrors =>
                {
                    sent.placement.arm = now.arm;
                    self.ids.push(sent.id);
                    self.poses.push(now.pose);
                }
                _ => self.stale.push(entity),
            }
        }
        self.send_poses(state);
        let has_stale = !self.stale.is_empty();
        let had_owners = state.has_owners;
        self.refresh(ecs, state);
        if state.has_owners != had_owners {
            self.stale.extend(state.records.keys());
            self.refresh(ecs, state);
        }
        has_stale
    }

    fn send_poses(&mut self, state: &mut CollisionWorld) {
        let moves = || self.ids.iter().copied().zip(self.poses.iter().copied());
        if state.world.period() != [None; 2] {
            moves().for_each(|(id, pose)| body::take_short_way(state, id, pose));
        }
        if state.world.set_poses(&self.ids, &self.poses).is_err() {
            for (id, pose) in moves() {
                if state.world.set_pose(id, pose).is_err() {
                    self.stale.extend(state.entity(id));
                }
            }
        }
        self.ids.clear();
        self.poses.clear();
    }

    fn refresh(&mut self, ecs: &mut World, state: &mut CollisionWorld) {
        family::add_descendants(ecs, &mut self.stale);
        let birth = |entity| Some((state.records.get(&entity)?.birth, entity));
        let mut stale = Vec::from_iter(self.stale.drain(..).filter_map(birth));
        stale.sort_unstable();
        (stale.into_iter()).for_each(|(_, entity)| body::refresh(ecs, state, entity));
    }
}

fn send_ignored<'a>(
    lists: impl Iterator<Item = (Entity, &'a IgnoredColliders)>,
    state: &mut CollisionWorld,
) {
    let pairs = lists.flat_map(|(own, list)| list.0.iter().map(move |&other| [own, other]));
    let bodies = pairs.filter_map(|[a, b]| state.body(a).zip(state.body(b)));
    let now = BTreeSet::from_iter(bodies.map(|(a, b)| [a.min(b), a.max(b)]));
    for pair @ &[a, b] in now.symmetric_difference(&state.ignored) {
        // A body that is gone has taken its pairs along.
        _ = state.world.set_ignored(a, b, now.contains(pair));
    }
    state.ignored = now;
}

fn send_teleports(ecs: &mut World, state: &mut CollisionWorld) {
    let mut entities = take(&mut state.teleported);
    family::add_descendants(ecs, &mut entities);
    for &entity in &entities {
        if let Some(mut it) = ecs.get_mut::<InterpolatedTransform>(entity) {
            it.skip();
        }
    }
    let mut bodies = Vec::from_iter(entities.into_iter().filter_map(|it| state.body(it)));
    bodies.sort_unstable();
    bodies
        .into_iter()
        .for_each(|id| teleport(&mut state.world, id));
}

/// Makes a jump of the move that a body has just made.
pub(crate) fn teleport(world: &mut hitgrid::World, id: BodyId) {
    _ = world.pose(id).map(|pose| world.teleport(id, pose));
}
