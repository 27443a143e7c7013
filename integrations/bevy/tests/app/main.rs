//! The plugin in a real, headless `App`.

mod bodies;
mod hierarchy;
mod interpolation;
#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod levels;
mod movement;
mod queries;
mod rollback;
mod tiles;

use std::cell::RefCell;
use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, PI};

use bevy_app::FixedMain;
use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_hitgrid::prelude::*;
use bevy_hitgrid::{CollisionWorld, Contact, hitgrid};
use bevy_math::{Dir2, Quat, Vec2, Vec3};
use bevy_time::prelude::*;
use bevy_transform::prelude::*;

thread_local!(static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOGGED.with_borrow_mut(|it| it.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// An app, and the pairs that its messages say are touching.
struct Game {
    app: App,
    touching: HashSet<(Entity, Entity, bool)>,
}

impl Game {
    fn new() -> Self {
        Self::with(HitgridPlugin::new(PostUpdate))
    }

    fn with(plugin: HitgridPlugin) -> Self {
        let _ = log::set_logger(&Logger);
        log::set_max_level(log::LevelFilter::Error);
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, plugin));
        Self {
            app,
            touching: HashSet::new(),
        }
    }

    fn spawn(&mut self, [x, y]: [f32; 2], bundle: impl Bundle) -> Entity {
        self.app
            .world_mut()
            .spawn((Transform::from_xyz(x, y, 3.0), bundle))
            .id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn run<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.app.world_mut().run_system_once(system).unwrap()
    }

    /// Runs a frame, checks that the messages agree with the step, and counts the touching pairs.
    fn update(&mut self) -> usize {
        self.app.update();
        let world = self.app.world_mut();
        for it in world.resource_mut::<Messages<CollisionEnd>>().drain() {
            assert!(self.touching.remove(&(it.a, it.b, it.is_sensor)), "{it:?}");
        }
        for it in world.resource_mut::<Messages<CollisionStart>>().drain() {
            assert!(self.touching.insert((it.a, it.b, it.is_sensor)), "{it:?}");
        }
        let pairs = self.run(|it: Collisions| {
            let overlaps = it.overlaps().map(|(a, b)| (a, b, true));
            HashSet::from_iter(it.iter().map(|it| (it.a, it.b, false)).chain(overlaps))
        });
        assert!(self.touching.is_superset(&pairs));
        self.touching.len()
    }

    fn contacts(&mut self, entity: Entity) -> Vec<Contact> {
        self.run(move |it: Collisions| Vec::from_iter(it.of(entity)))
    }

    fn position(&mut self, entity: Entity) -> Vec2 {
        self.entity(entity)
            .get::<GlobalTransform>()
            .unwrap()
            .translation()
            .truncate()
    }

    fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.app.world().get::<C>(entity).unwrap().clone()
    }

    fn state(&mut self) -> Mut<'_, CollisionWorld> {
        self.app.world_mut().resource_mut()
    }

    fn impacts(&mut self) -> Vec<Entity> {
        self.run(|it: Collisions| Vec::from_iter(it.impacts().map(|it| it.target)))
    }

    /// Asks either kind of controller for a move.
    fn want(&mut self, entity: Entity, by: impl Into<Vec2>) {
        let mut entity = self.entity(entity);
        match entity.get_mut::<CharacterController>() {
            Some(mut it) => it.translation = by.into(),
            None => entity.get_mut::<SlideController>().unwrap().translation = by.into(),
        }
    }
}

const SKIN: f32 = 0.01;

fn character() -> Character {
    Character::new(Vec2::Y, SKIN.into()).unwrap()
}

/// A character of 1 by 1.
fn hero() -> impl Bundle {
    (
        Collider::rectangle(1.0, 1.0),
        CharacterController::new(character()),
    )
}

fn wall(width: f32, height: f32) -> impl Bundle {
    (Collider::rectangle(width, height), FixedBody)
}

#[track_caller]
fn assert_near(got: Vec2, wanted: impl Into<Vec2>) {
    let wanted = wanted.into();
    assert!(got.distance(wanted) < 1e-3, "{got} is not {wanted}");
}

/// Gives numbers below a count.
fn random(mut seed: u64) -> impl FnMut(usize) -> usize {
    move |count| {
        seed = (seed.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % count
    }
}
