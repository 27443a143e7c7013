//! Observers, which miss no insertion or removal, however seldom the schedule runs.

use bevy_app::App;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;

use crate::collider::Collider;
use crate::components::{
    Bullet, ColliderDisabled, CollisionLayers, CollisionOwner, FixedBody, IgnoredColliders, Sensor,
    Welded,
};
use crate::movement::{CharacterController, SlideController};
use crate::placement::Placement;
use crate::world::CollisionWorld;

#[derive(Resource, Default)]
pub(super) struct Watch {
    pub stale: Vec<Entity>,
    /// The disabling components that are being observed.
    pub disablers: Vec<ComponentId>,
}

pub(crate) fn observe(app: &mut App) {
    type Markers = (
        FixedBody,
        Welded,
        Sensor,
        Bullet,
        ColliderDisabled,
        Transform,
        CharacterController,
        SlideController,
    );
    type Values = (
        Collider,
        CollisionLayers,
        CollisionOwner,
        IgnoredColliders,
        ChildOf,
    );
    app.init_resource::<Watch>()
        .add_observer(|on: On<Add<Markers>>, ecs: DeferredWorld| mark(ecs, on.entity))
        .add_observer(|on: On<Insert<ChildOf>>, ecs: DeferredWorld| mark(ecs, on.entity))
        .add_observer(|on: On<Remove<(Markers, Values)>>, ecs: DeferredWorld| mark(ecs, on.entity))
        .add_observer(
            |on: On<Add<Collider>>, state: Option<ResMut<CollisionWorld>>| {
                state
                    .into_iter()
                    .for_each(|mut it| _ = it.record(on.entity));
            },
        )
        .add_observer(note_muzzle);
}

/// An app may register a disabling component after the plugin. Returns whether it found a new one.
pub(super) fn observe_disablers(ecs: &mut World) -> bool {
    let known = &ecs.resource::<Watch>().disablers;
    let all = ecs.resource::<DefaultQueryFilters>().disabling_ids();
    let new = Vec::from_iter(all.filter(|it| !known.contains(it)));
    for &id in &new {
        let added = |on: On<Add<()>>, ecs: DeferredWorld| mark(ecs, on.entity);
        let removed = |on: On<Remove<()>>, ecs: DeferredWorld| mark(ecs, on.entity);
        ecs.spawn(Observer::new(added).with_component(id));
        ecs.spawn(Observer::new(removed).with_component(id));
        ecs.resource_mut::<Watch>().disablers.push(id);
    }
    !new.is_empty()
}

fn mark(mut ecs: DeferredWorld, entity: Entity) {
    let it = ecs.entity(entity);
    if (it.contains::<Collider>() || it.contains::<Children>())
        && let Some(mut watch) = ecs.get_resource_mut::<Watch>()
    {
        watch.stale.push(entity);
    }
}

fn note_muzzle(on: On<Insert<(Bullet, Collider, Transform, ChildOf)>>, mut ecs: DeferredWorld) {
    let it = ecs.entity(on.entity);
    if !(it.contains::<Bullet>() && it.contains::<Collider>()) {
        return;
    }
    let start = Placement::of(&ecs, on.entity).map(|it| it.pose);
    if let Some(mut state) = ecs.get_resource_mut::<CollisionWorld>()
        && state.body(on.entity).is_none()
    {
        state.record(on.entity).start = start;
        mark(ecs, on.entity);
    }
}
