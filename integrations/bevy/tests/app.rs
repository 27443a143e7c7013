//! The plugin in a real, headless `App`.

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
}

#[test]
fn a_contact_is_seen_from_either_entity() {
    let mut game = Game::new();
    let floor = game.spawn([0.0, 0.0], (Collider::rectangle(20.0, 1.0), FixedBody));
    let ball = game.spawn([0.0, 0.75], Collider::circle(0.5));
    assert_eq!(game.update(), 1);
    for (a, b, normal) in [(floor, ball, Vec2::Y), (ball, floor, -Vec2::Y)] {
        let contact = game.contacts(a)[0];
        assert_eq!(
            (contact.b, contact.normal, contact.depth),
            (b, normal, 0.25)
        );
    }
}

#[test]
fn every_change_ends_a_touch_and_its_undoing_starts_one() {
    type Change = fn(&mut EntityWorldMut);
    let changes: [(Change, Change); 9] = [
        (
            |it| _ = it.remove::<Collider>(),
            |it| _ = it.insert(Collider::circle(1.0)),
        ),
        (
            |it| _ = it.insert(FixedBody),
            |it| _ = it.remove::<FixedBody>(),
        ),
        (
            |it| _ = it.insert(ColliderDisabled),
            |it| _ = it.remove::<ColliderDisabled>(),
        ),
        (
            |it| _ = it.insert(Disabled),
            |it| _ = it.remove::<Disabled>(),
        ),
        (
            |it| _ = it.insert(CollisionLayers::new(1, 0)),
            |it| it.get_mut::<CollisionLayers>().unwrap().filters = 1,
        ),
        (
            |it| _ = it.insert(CollisionLayers::new(0, 1)),
            |it| _ = it.remove::<CollisionLayers>(),
        ),
        (
            |it| *it.get_mut().unwrap() = Collider::circle(0.1),
            |it| *it.get_mut().unwrap() = Collider::capsule(0.6, 1.0),
        ),
        (
            |it| it.get_mut::<Transform>().unwrap().scale = Vec3::ZERO,
            |it| it.get_mut::<Transform>().unwrap().scale = Vec3::ONE,
        ),
        (
            |it| _ = it.clear(),
            |it| _ = it.insert(Collider::circle(1.0)),
        ),
    ];
    for (index, (change, undo)) in changes.into_iter().enumerate() {
        let mut game = Game::new();
        game.spawn([1.5, 0.0], (Collider::circle(1.0), FixedBody));
        let ball = game.spawn([0.0, 0.0], Collider::circle(1.0));
        for (edit, expected) in [(change, 0), (undo, 1), (change, 0), (undo, 1)] {
            game.update();
            edit(&mut game.entity(ball));
            assert_eq!(game.update(), expected, "change {index}");
        }
        game.entity(ball).insert(Sensor);
        assert!(game.update() == 1 && game.contacts(ball).is_empty());
        game.entity(ball).despawn();
        game.spawn([9.0, 0.0], Collider::circle(1.0));
        assert_eq!(game.update(), 0);
        assert_eq!(
            game.app.world().resource::<CollisionWorld>().world().len(),
            2
        );
    }
    assert!(LOGGED.take().is_empty());
}

#[test]
fn a_body_lies_where_bevys_own_propagation_puts_it() {
    let mut game = Game::new();
    let corners = [
        Vec2::new(1.0, 0.0),
        Vec2::new(3.0, 0.5),
        Vec2::new(1.5, 2.0),
    ];
    let root = game.spawn([5.0, 1.0], ());
    let other = game.spawn([-7.0, 0.0], ());
    let middle = game.spawn([1.0, 2.0], ChildOf(root));
    let leaf = game.spawn([0.5, 0.0], (Collider::polygon(corners), ChildOf(middle)));
    let edits: [&dyn Fn(&mut Game); 11] = [
        &|_| (),
        &|it| it.transform(root).rotate_z(0.7),
        &|it| it.transform(middle).scale = Vec3::splat(2.0),
        &|it| it.transform(leaf).rotate_z(FRAC_PI_2),
        &|it| it.transform(root).scale.x = -3.0,
        &|it| it.transform(leaf).rotate_z(0.4),
        &|it| _ = it.entity(middle).insert(ChildOf(other)),
        &|it| _ = it.entity(middle).remove::<ChildOf>(),
        &|it| _ = it.entity(leaf).remove::<ChildOf>(),
        &|it| it.transform(leaf).scale = Vec3::new(-1.0, 2.0, 1.0),
        &|it| it.transform(leaf).rotation = Quat::from_rotation_y(PI),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        edit(&mut game);
        game.update();
        let global = *game.entity(leaf).get::<GlobalTransform>().unwrap();
        let lines = game.run(|it: DebugLines| it.lines());
        assert!(lines.len() == 3 && lines.iter().all(|it| it.entity == Some(leaf)));
        for corner in corners.map(|it| global.transform_point(it.extend(0.0)).truncate()) {
            assert!(
                lines.iter().any(|it| it.a.distance(corner) < 1e-4),
                "edit {index}: {corner} in {lines:?}"
            );
        }
    }
}

#[test]
fn a_circle_on_a_turning_parent_stays_a_circle() {
    let mut game = Game::new();
    let parent = game.spawn([0.0, 0.0], ());
    game.transform(parent).scale = Vec3::splat(3.0);
    game.spawn([1.0, 0.0], (Collider::circle(0.5), ChildOf(parent)));
    for _ in 0..50 {
        game.transform(parent).rotate_z(0.37);
        game.update();
        let body = game
            .app
            .world()
            .resource::<CollisionWorld>()
            .world()
            .bodies()
            .next()
            .unwrap();
        assert!(
            matches!(body.shape().view(), hitgrid::ShapeView::Circle { radius, .. } if (radius - 1.5).abs() < 1e-4)
        );
    }
}

#[test]
fn an_unchanged_transform_is_not_sent() {
    let mut game = Game::new();
    let balls = [0.0, 1.0].map(|x| game.spawn([x, 0.0], Collider::circle(1.0)));
    game.update();
    game.transform(balls[0])
        .bypass_change_detection()
        .translation
        .x = 9.0;
    assert_eq!(game.update(), 1);
    game.transform(balls[0]).set_changed();
    assert_eq!(game.update(), 0);
}

#[test]
fn a_fault_is_logged_once_and_the_others_go_on() {
    let mut game = Game::new();
    let bad = game.spawn([0.0, 0.0], (Collider::circle(-1.0), Name::new("coin")));
    let [lost, ball] = [0.0, 1.0].map(|x| game.spawn([x, 0.0], Collider::circle(1.0)));
    game.spawn([9.0, 0.0], Collider::circle(1.0));
    assert_eq!(game.update(), 1);
    for _ in 0..3 {
        game.transform(bad).set_changed();
        game.transform(lost).translation.y = f32::NAN;
        game.transform(ball).translation.x = 8.0;
        assert_eq!((game.update(), game.contacts(lost).len()), (1, 0));
    }
    let logged = LOGGED.take();
    assert_eq!(logged.len(), 2, "{logged:?}");
    assert!(logged[0].contains(&format!("{bad} (coin)")) && logged[0].contains("radius"));
    assert!(logged[1].contains(&lost.to_string()) && logged[1].contains("NaN"));
    game.transform(lost).translation.y = 0.0;
    game.entity(bad).insert(Collider::circle(1.0));
    assert_eq!(game.update(), 2);
}

#[test]
fn a_step_past_the_contact_limit_is_logged_once() {
    let settings = hitgrid::World::new().with_contact_limit(2);
    let mut game = Game::with(HitgridPlugin::new(Update).with_settings_of(&settings));
    let balls = [(); 3].map(|()| game.spawn([0.0, 0.0], Collider::circle(1.0)));
    assert_eq!(
        (game.update(), game.update(), LOGGED.take().len()),
        (0, 0, 1)
    );
    game.entity(balls[0]).despawn();
    assert_eq!(game.update(), 1);
}

#[test]
fn a_removal_outlasts_frames_with_no_fixed_step() {
    let mut game = Game::with(HitgridPlugin::default());
    // This name would be ambiguous, were it in both preludes.
    game.app.init_resource::<Time<Fixed>>();
    let balls = [0.0, 1.0].map(|x| game.spawn([x, 0.0], Collider::circle(1.0)));
    game.app.world_mut().run_schedule(FixedMain);
    assert_eq!(game.update(), 1);
    game.entity(balls[0]).despawn();
    assert_eq!([(); 4].map(|()| game.update()), [1; 4]);
    game.app.world_mut().run_schedule(FixedMain);
    assert_eq!(game.update(), 0);
}

#[test]
fn a_bullet_passes_its_shooter_and_strikes_a_thin_wall() {
    let mut game = Game::new();
    let wall = game.spawn(
        [5.0, 0.0],
        (Collider::polyline([-Vec2::Y, Vec2::Y]), FixedBody),
    );
    let shooter = game.spawn([1.0, 0.0], Collider::circle(1.0));
    game.entity(shooter).insert(CollisionOwner(shooter));
    let bullet = game.spawn(
        [0.5, 0.0],
        (Collider::circle(0.5), Bullet, CollisionOwner(shooter)),
    );
    assert_eq!(game.update(), 0);
    game.transform(bullet).translation.x = 8.5;
    assert_eq!(game.update(), 1);
    let impacts = game.run(|it: Collisions| {
        Vec::from_iter(it.impacts().map(|it| (it.bullet, it.target, it.time)))
    });
    assert_eq!((impacts, game.update()), (vec![(bullet, wall, 0.5)], 0));
}

#[test]
fn queries_speak_of_entities() {
    let mut game = Game::new();
    let zone = game.spawn([2.0, 0.0], (Collider::circle(0.5), Sensor));
    let near = game.spawn(
        [4.0, 0.0],
        (Collider::circle(0.5), CollisionLayers::new(1, !0)),
    );
    let far = game.spawn(
        [6.0, 0.0],
        (Collider::circle(0.5), CollisionLayers::new(2, !0)),
    );
    game.update();
    game.run(move |query: SpatialQuery| {
        let (any, probe) = (SpatialQueryFilter::default, Collider::rectangle(2.0, 2.0));
        let filters = [
            any(),
            any().with_sensors(),
            any().with_mask(2),
            any().with_excluded_entities([near]),
        ];
        let first = filters.map(|it| {
            query
                .cast_ray(Vec2::ZERO, Dir2::X, f32::MAX, &it)
                .unwrap()
                .unwrap()
                .entity
        });
        assert_eq!(first, [near, zone, far, far]);
        assert_eq!(
            query
                .ray_hits(Vec2::ZERO, Vec2::X, 5.0, &any())
                .unwrap()
                .len(),
            1
        );
        assert_eq!(
            query
                .cast_shape(&probe, Vec2::ZERO, Vec2::X * 9.0, &any())
                .unwrap()
                .unwrap()
                .distance,
            2.5
        );
        assert_eq!(
            query.shape_intersections(&probe, Vec2::X * 5.0, &any()),
            Ok(vec![near, far])
        );
        assert_eq!(
            query.point_intersections(Vec2::X * 6.0, &any()),
            Ok(vec![far])
        );
        assert_eq!(
            query.nearest(Vec2::ZERO, &any()).unwrap().unwrap().entity,
            near
        );
        assert_eq!(query.within(Vec2::ZERO, 6.0, &any()).unwrap().len(), 2);
        assert!(query.nearest(Vec2::NAN, &any()).is_err());
    });
}

#[test]
fn a_character_rides_a_platform_and_takes_its_children_along() {
    for has_parent in [false, true] {
        let mut game = Game::new();
        let platform = game.spawn([0.0, -0.5], Collider::rectangle(8.0, 1.0));
        let controller = CharacterController::new(Character::new(Vec2::Y, 0.01).unwrap());
        let hero = game.spawn([0.0, 1.0], (Collider::circle(0.5), controller));
        if has_parent {
            let parent = game.spawn([0.0, 2.0], ());
            game.transform(parent).rotate_z(PI);
            game.entity(hero).insert(ChildOf(parent));
        }
        let feeler = game.spawn([0.0, 0.0], (Collider::circle(0.1), Sensor, ChildOf(hero)));
        for _ in 0..9 {
            game.entity(hero)
                .get_mut::<CharacterController>()
                .unwrap()
                .translation = Vec2::new(0.0, -1.0);
            game.update();
            game.transform(platform).translation.x += 0.25;
        }
        let output = *game.entity(hero).get::<CharacterOutput>().unwrap();
        assert_eq!(output.ground.map(|it| it.entity), Some(platform));
        let at = game
            .entity(hero)
            .get::<GlobalTransform>()
            .unwrap()
            .translation()
            .truncate();
        assert!(
            at.distance(Vec2::new(2.0, 0.51)) < 1e-4 && game.transform(hero).translation.z == 3.0,
            "{at}"
        );
        let there = game.run(move |it: SpatialQuery| {
            it.point_intersections(at, &SpatialQueryFilter::default().with_sensors())
                .unwrap()
        });
        assert!(there.contains(&feeler));
    }
}

#[test]
fn a_bullet_is_swept_from_where_it_was_spawned_but_not_when_teleported() {
    let mut game = Game::new();
    game.spawn(
        [5.0, 0.0],
        (Collider::polyline([-Vec2::Y, Vec2::Y]), FixedBody),
    );
    let bullet = game.spawn([1.0, 0.0], (Collider::circle(0.1), Bullet));
    game.transform(bullet).translation.x = 9.0;
    assert_eq!(game.update(), 1);
    game.transform(bullet).translation.x = 1.0;
    game.app
        .world_mut()
        .resource_mut::<CollisionWorld>()
        .teleport(bullet);
    assert_eq!(game.update(), 0);
}

#[test]
fn a_disabled_parent_still_places_its_child_and_an_infinite_scale_is_a_fault() {
    let mut game = Game::new();
    game.spawn([103.0, 0.0], Collider::circle(0.5));
    let parent = game.spawn([100.0, 0.0], Disabled);
    let child = game.spawn([1.0, 0.0], (Collider::circle(1.0), ChildOf(parent)));
    for (scale, touching) in [(1.0, 0), (f32::INFINITY, 0), (2.0, 1)] {
        game.transform(child).scale = Vec3::splat(scale);
        assert_eq!(game.update(), touching);
    }
    game.transform(parent).translation.x = 0.0;
    assert_eq!((game.update(), LOGGED.take().len()), (0, 1));
}
