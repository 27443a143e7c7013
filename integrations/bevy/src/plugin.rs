//! The plugin, and the order of its systems.

use bevy_app::{App, FixedPostUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;

use crate::world::CollisionWorld;
use crate::{
    CollisionEnd, CollisionStart, ControllerHit, collisions, interpolation, movement, sync,
};

/// Keeps a [`CollisionWorld`] in step with the entities that have a [`Collider`](crate::Collider).
///
/// By default it runs in [`FixedPostUpdate`].
pub struct HitgridPlugin {
    schedule: InternedScheduleLabel,
    settings: hitgrid::World,
}

/// The plugin's system sets, in the order that they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitgridSystems {
    /// Sends changed components and transforms to the collision world. Move things before this.
    Sync,
    /// Moves the entities that have a [`CharacterController`](crate::CharacterController) or a
    /// [`SlideController`](crate::SlideController).
    MoveCharacters,
    /// Finds the contacts, and writes the messages. Read them after this.
    Step,
}

impl HitgridPlugin {
    /// Runs in a schedule of your choice.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            settings: hitgrid::World::new(),
        }
    }

    /// Takes the contact margin, period and limits of this world, but none of its bodies.
    #[must_use]
    pub fn with_settings_of(mut self, world: &hitgrid::World) -> Self {
        let settings = (hitgrid::World::new().with_period(world.period()))
            .and_then(|it| it.with_contact_margin(world.contact_margin()))
            .and_then(|mut it| it.set_cell_size(world.cell_size()).map(|()| it));
        self.settings = (settings.expect("a world has these settings"))
            .with_contact_limit(world.contact_limit())
            .with_max_threads(world.max_threads());
        self
    }
}

impl Default for HitgridPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for HitgridPlugin {
    fn build(&self, app: &mut App) {
        use HitgridSystems::{MoveCharacters, Step, Sync};
        let systems = (
            sync::sync.in_set(Sync),
            movement::move_controllers.in_set(MoveCharacters),
            collisions::step.in_set(Step),
        );
        app.insert_resource(CollisionWorld::new(self.settings.clone()))
            .add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<ControllerHit>()
            .configure_sets(
                self.schedule,
                (Sync, MoveCharacters, Step)
                    .chain()
                    .before(TransformSystems::Propagate),
            )
            .add_systems(self.schedule, systems);
        sync::observe(app);
        interpolation::add_systems(app);
        #[cfg(feature = "reflect")]
        register_types(app);
    }
}

#[cfg(feature = "reflect")]
fn register_types(app: &mut App) {
    use crate::*;
    app.register_type::<(
        Collider,
        FixedBody,
        Welded,
        Sensor,
        Bullet,
        ColliderDisabled,
    )>()
    .register_type::<(
        CollisionLayers,
        CollisionOwner,
        IgnoredColliders,
        InterpolatedTransform,
    )>()
    .register_type::<(CharacterController, CharacterOutput, CharacterSurfaces)>()
    .register_type::<(SlideController, SlideOutput, CrowdMember)>();
}
