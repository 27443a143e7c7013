//! Smooth motion between fixed steps.

use bevy_app::{App, FixedFirst, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::placement::narrowed;
use crate::world::CollisionWorld;

/// Shows an entity between its last two fixed steps, so that it moves in every frame.
///
/// The fixed schedules see its true [`Transform`], and `Update` the one that is shown. A position or
/// rotation that is set outside the fixed schedules takes effect at once.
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
}

#[derive(Clone, Debug, Default)]
struct Track<T> {
    /// Before the last step. `None` after a jump.
    start: Option<T>,
    /// The true value and the one in its place, while that is being shown.
    shown: Option<[T; 2]>,
}

impl<T: Copy + PartialEq> Track<T> {
    /// The true value.
    fn restore(&mut self, present: T) -> T {
        match self.shown.take() {
            Some([end, shown]) if present == shown => end,
            _ => {
                self.start = None;
                present
            }
        }
    }

    fn show(&mut self, end: T, blend: impl Fn(T, T) -> T) -> T {
        let start = self.start.filter(|&start| start != end);
        let shown = start.map_or(end, |start| blend(start, end));
        self.shown = Some([end, shown]);
        shown
    }
}

impl InterpolatedTransform {
    /// Shows the end of this step at once.
    pub(crate) fn skip(&mut self) {
        (self.translation.start, self.rotation.start) = (None, None);
    }
}

pub(crate) fn add_systems(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    // Right beside the loop, so that a game's own systems there see what `Update` does.
    let around = (
        restore.after(BeforeFixedMainLoop).before(FixedMainLoop),
        (show.after(FixedMainLoop).before(AfterFixedMainLoop))
            .run_if(resource_exists::<Time<Fixed>>),
    );
    app.add_systems(RunFixedMainLoop, around.chain())
        .add_systems(FixedFirst, note_start);
}

fn restore(mut entities: Query<(&mut InterpolatedTransform, &mut Transform)>) {
    for (mut it, transform) in &mut entities {
        let position = it.translation.restore(transform.translation.truncate());
        let rotation = it.rotation.restore(transform.rotation);
        place(transform, position, rotation);
    }
}

fn note_start(mut entities: Query<(&mut InterpolatedTransform, &Transform)>) {
    for (mut it, transform) in &mut entities {
        it.translation.start = Some(transform.translation.truncate());
        it.rotation.start = Some(transform.rotation);
    }
}

fn show(
    mut entities: Query<(&mut InterpolatedTransform, &mut Transform)>,
    (time, state): (Res<Time<Fixed>>, Res<CollisionWorld>),
) {
    let share = time.overstep_fraction();
    let glide = |start: Vec2, end: Vec2| {
        (start + narrowed(state.wrap_in((end - start).into()))).lerp(end, share)
    };
    for (mut it, transform) in &mut entities {
        let position = it.translation.show(transform.translation.truncate(), glide);
        let rotation = it
            .rotation
            .show(transform.rotation, |start, end| start.slerp(end, share));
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
