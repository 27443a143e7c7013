//! Smooth motion between fixed steps.

use bevy_app::{App, First, FixedFirst, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::placement::narrowed;
use crate::world::CollisionWorld;

/// Rotations with a smaller dot product are half a turn apart, as when a sprite faces about.
const HALF_TURN: f32 = 1e-3;

/// Shows an entity between its last two fixed steps, so that it moves in every frame.
///
/// `PreUpdate` and the fixed schedules see its true [`Transform`], and `Update` the one that is shown.
/// A position or rotation that is set outside the fixed schedules takes effect at once.
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default)
)]
#[require(Transform)]
pub struct InterpolatedTransform {
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    translation: Track<Vec2>,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    rotation: Track<Quat>,
    /// The step that the tracks start at, and its parent then.
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    origin: (u64, Option<Entity>),
}

#[derive(Clone, Debug, Default)]
struct Track<T> {
    /// Before the last step. `None` after a jump.
    start: Option<T>,
    /// After the last step, once that has been shown.
    end: Option<T>,
    /// What stands in for the end until the next frame.
    shown: Option<T>,
}

impl<T: Copy + PartialEq> Track<T> {
    fn new(start: T) -> Self {
        let (start, end, shown) = (Some(start), None, None);
        Self { start, end, shown }
    }

    /// The true value.
    fn restore(&mut self, present: T) -> T {
        let is_shown = self.shown.take() == Some(present);
        self.end.filter(|_| is_shown).unwrap_or(present)
    }

    fn show(&mut self, end: T, blend: impl Fn(T, T) -> T) -> T {
        // No step has changed it since it was last shown, so any change is a jump.
        if self.end.replace(end).is_some_and(|it| it != end) {
            self.start = None;
        }
        let start = self.start.filter(|&start| start != end);
        *(self.shown).insert(start.map_or(end, |start| blend(start, end)))
    }
}

impl InterpolatedTransform {
    /// Shows the end of this step at once.
    pub(crate) fn skip(&mut self) {
        (self.translation.start, self.rotation.start) = (None, None);
    }
}

/// How many fixed steps have begun.
#[derive(Resource, Default)]
struct Steps(u64);

pub(crate) fn add_systems(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, FixedMainLoop};
    let show = show.after(FixedMainLoop).before(AfterFixedMainLoop);
    // A rollback replays its steps in `PreUpdate`, so the true values must be back by then.
    app.init_resource::<Steps>()
        .add_systems(First, restore)
        .add_systems(FixedFirst, note_start)
        .add_systems(
            RunFixedMainLoop,
            show.run_if(resource_exists::<Time<Fixed>>),
        );
}

fn restore(mut entities: Query<(&mut InterpolatedTransform, &mut Transform)>) {
    for (mut it, transform) in &mut entities {
        let position = it.translation.restore(transform.translation.truncate());
        let rotation = it.rotation.restore(transform.rotation);
        place(transform, position, rotation);
    }
}

fn note_start(
    mut entities: Query<(&mut InterpolatedTransform, &Transform, Option<&ChildOf>)>,
    mut steps: ResMut<Steps>,
) {
    steps.0 += 1;
    for (mut it, transform, parent) in &mut entities {
        *it = InterpolatedTransform {
            translation: Track::new(transform.translation.truncate()),
            rotation: Track::new(transform.rotation),
            origin: (steps.0, parent.map(ChildOf::parent)),
        };
    }
}

fn show(
    mut entities: Query<(&mut InterpolatedTransform, &mut Transform, Option<&ChildOf>)>,
    (time, steps, state): (Res<Time<Fixed>>, Res<Steps>, Res<CollisionWorld>),
) {
    // These were teleported after the last step had read the transforms.
    for &entity in &state.teleported {
        _ = entities.get_mut(entity).map(|mut it| it.0.skip());
    }
    let share = time.overstep_fraction();
    let glide = |start: Vec2, end: Vec2| {
        (start + narrowed(state.wrap_in((end - start).into()))).lerp(end, share)
    };
    let turn = |start: Quat, end: Quat| match start.dot(end).abs() < HALF_TURN {
        true => end,
        false => start.slerp(end, share),
    };
    for (mut it, transform, parent) in &mut entities {
        // It was disabled when the step began, or its start is in another parent's space.
        if it.origin != (steps.0, parent.map(ChildOf::parent)) {
            it.skip();
        }
        let position = it.translation.show(transform.translation.truncate(), glide);
        let rotation = it.rotation.show(transform.rotation, turn);
        place(transform, position, rotation);
    }
}

/// Leaves z alone, which a game may set in every frame to sort its sprites.
fn place(mut transform: Mut<Transform>, position: Vec2, rotation: Quat) {
    let translation = position.extend(transform.translation.z);
    transform.set_if_neq(Transform {
        translation,
        rotation,
        ..*transform
    });
}
