//! Keeps the bodies as their entities say.
//!
//! Most changes are moves, which go in bulk. Any other makes an entity *stale*, and its body is then
//! brought up to date from all its components.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use hitgrid::{Body, BodyId, Error, Filter, Pose};

use crate::components::{
    BodyLink, Bullet, Collider, ColliderDisabled, CollisionLayers, CollisionOwner, FixedBody,
    Sensor, Welded,
};
use crate::placement::{self, Parents, Stretch, Transforms};
use crate::world::CollisionWorld;

type Families<'w, 's> = Query<'w, 's, &'static Children, Allow<Disabled>>;

/// Their descendants are stale too.
#[derive(Resource, Default)]
pub(crate) struct Stale(pub Vec<Entity>);

/// Observers miss no removal, however seldom the schedule runs.
pub(crate) fn observe(app: &mut App) {
    type Markers = (
        FixedBody,
        Welded,
        Sensor,
        Bullet,
        ColliderDisabled,
        Disabled,
        Transform,
    );
    type Values = (Collider, CollisionLayers, CollisionOwner, ChildOf);
    type Concerned<'w, 's> =
        Query<'w, 's, (), (Or<(With<Collider>, With<Children>)>, Allow<Disabled>)>;
    app.add_observer(
        |on: On<Add<Markers>>, concerned: Concerned, mut stale: ResMut<Stale>| {
            stale
                .0
                .extend(concerned.contains(on.entity).then_some(on.entity));
        },
    );
    app.add_observer(
        |on: On<Remove<(Markers, Values)>>, concerned: Concerned, mut stale: ResMut<Stale>| {
            stale
                .0
                .extend(concerned.contains(on.entity).then_some(on.entity));
        },
    );
    app.add_observer(
        |on: On<Insert<(Bullet, Transform)>>,
         mut bullets: Query<&mut BodyLink, With<Bullet>>,
         parents: Parents,
         transforms: Transforms| {
            if let Ok(mut link) = bullets.get_mut(on.entity)
                && link.id.is_none()
            {
                link.start = placement::of(on.entity, &parents, &transforms).map(|it| it.0);
            }
        },
    );
}

#[derive(Default)]
pub(crate) struct Moves {
    ids: Vec<BodyId>,
    poses: Vec<Pose>,
    family: Vec<Entity>,
}

/// Marks the entities whose components have new values.
pub(crate) fn note_changes(
    mut reshaped: Query<(Entity, &mut BodyLink), Changed<Collider>>,
    refiltered: Query<Entity, Or<(Changed<CollisionLayers>, Changed<CollisionOwner>)>>,
    mut stale: ResMut<Stale>,
) {
    for (entity, mut link) in &mut reshaped {
        link.stretch = None;
        stale.0.push(entity);
    }
    stale.0.extend(&refiltered);
}

pub(crate) fn send_poses(
    roots: Query<(Entity, &Transform, &BodyLink), (Changed<Transform>, Without<ChildOf>)>,
    related: Query<
        Entity,
        (
            Or<(Changed<Transform>, Changed<ChildOf>)>,
            Or<(With<Children>, (With<ChildOf>, With<BodyLink>))>,
            Allow<Disabled>,
        ),
    >,
    (children, parents, transforms): (Families, Parents, Transforms),
    child_links: Query<&BodyLink, With<ChildOf>>,
    (mut world, mut stale): (ResMut<CollisionWorld>, ResMut<Stale>),
    mut moves: Local<Moves>,
) {
    let Moves { ids, poses, family } = &mut *moves;
    let mut send = |entity, link: &BodyLink, (pose, stretch): (Pose, Stretch)| match link.id {
        Some(id) if link.stretch.is_some_and(|it| it.is_near(stretch)) => {
            ids.push(id);
            poses.push(pose);
        }
        _ => stale.0.push(entity),
    };
    roots
        .iter()
        .for_each(|(entity, transform, link)| send(entity, link, placement::of_root(transform)));
    family.extend(&related);
    add_descendants(family, &children);
    for entity in family.drain(..) {
        if let Ok(link) = child_links.get(entity)
            && let Some(placed) = placement::of(entity, &parents, &transforms)
        {
            send(entity, link, placed);
        }
    }

    if world.world.set_poses(ids, poses).is_err() {
        for (&id, &pose) in ids.iter().zip(&*poses) {
            if world.world.set_pose(id, pose).is_err() {
                stale.0.extend(world.entity(id));
            }
        }
    }
    ids.clear();
    poses.clear();
}

/// It leaves each entity in the list once, in an order that is the same in every run.
fn add_descendants(entities: &mut Vec<Entity>, children: &Families) {
    entities.sort_unstable();
    entities.dedup();
    for index in 0..entities.len() {
        entities.extend(children.iter_descendants(entities[index]));
    }
    entities.sort_unstable_by_key(|it| (it.index_u32(), it.to_bits()));
    entities.dedup();
}

#[derive(QueryData)]
pub(crate) struct Description {
    entity: Entity,
    collider: &'static Collider,
    layers: Option<&'static CollisionLayers>,
    owner: Option<&'static CollisionOwner>,
    flags: (
        Has<FixedBody>,
        Has<Welded>,
        Has<Sensor>,
        Has<Bullet>,
        Has<ColliderDisabled>,
    ),
}

pub(crate) fn refresh_bodies(
    descriptions: Query<(Description, NameOrEntity)>,
    mut links: Query<&mut BodyLink, Allow<Disabled>>,
    (children, parents, transforms): (Families, Parents, Transforms),
    (mut world, mut stale): (ResMut<CollisionWorld>, ResMut<Stale>),
) {
    add_descendants(&mut stale.0, &children);
    for entity in stale.0.drain(..) {
        let CollisionWorld { world, bodies, .. } = &mut *world;
        let (mut link, old) = (links.get_mut(entity).ok(), bodies.remove(&entity));
        let placed = placement::of(entity, &parents, &transforms).filter(|it| !it.1.is_flat());
        let mut new = None;
        if let (Ok((description, name)), Some(placed), Some(link)) =
            (descriptions.get(entity), placed, &mut link)
        {
            let outcome = description.apply(world, old, placed, link);
            if let (Err(error), false) = (&outcome, link.has_failed) {
                let name = name.name.map(|it| format!(" ({it})")).unwrap_or_default();
                log::error!(
                    "entity {entity}{name} has no body until its collider, its transform or an ancestor's is mended: {}",
                    explain(error)
                );
            }
            (link.has_failed, new) = (outcome.is_err(), outcome.ok());
        }
        match new {
            Some(id) => _ = bodies.insert(entity, id),
            None => _ = old.map(|id| world.remove(id)),
        }
        if let Some(link) = &mut link {
            (link.id, link.start) = (new, None);
            link.has_failed &= descriptions.contains(entity);
        }
    }
    let CollisionWorld {
        world,
        bodies,
        teleported,
        ..
    } = &mut *world;
    for &id in teleported.drain(..).filter_map(|it| bodies.get(&it)) {
        // The world has already taken this pose.
        let _ = world.pose(id).map(|pose| world.teleport(id, pose));
    }
}

fn explain(error: &Error) -> String {
    match error {
        Error::UnboundedNotFixed => "a line or half-plane needs the component `FixedBody`".into(),
        _ => error.to_string(),
    }
}

impl DescriptionItem<'_, '_> {
    /// Inserts the body, or changes the one that it has.
    fn apply(
        &self,
        world: &mut hitgrid::World,
        id: Option<BodyId>,
        (pose, stretch): (Pose, Stretch),
        link: &mut BodyLink,
    ) -> Result<BodyId, Error> {
        let (fixed, welded, sensor, bullet, disabled) = self.flags;
        // A fixed point can take any shape next, and a bullet's first sweep starts here.
        let point = || {
            Body::fixed(hitgrid::Shape::point(), link.start.unwrap_or(pose))
                .with_user_data(self.entity.to_bits())
        };
        let (is_new, id) = (id.is_none(), id.map_or_else(|| world.insert(point()), Ok)?);
        let mut change = || {
            if is_new || !link.stretch.is_some_and(|it| it.is_near(stretch)) {
                if fixed {
                    world.set_fixed(id, true)?;
                }
                world.set_shape(id, stretch.apply(self.collider.shape()?)?)?;
                link.stretch = Some(stretch);
            }
            let layers = self.layers.copied().unwrap_or_default();
            world.set_fixed(id, fixed)?;
            world.set_welded(id, welded)?;
            world.set_sensor(id, sensor)?;
            world.set_bullet(id, bullet)?;
            world.set_pose(id, pose)?;
            world.set_enabled(id, !disabled)?;
            world.set_filter(id, Filter::new(layers.memberships, layers.filters))?;
            world.set_owner(id, self.owner.map_or(0, |it| it.0.to_bits()))
        };
        change().map(|()| id).inspect_err(|_| _ = world.remove(id))
    }
}
