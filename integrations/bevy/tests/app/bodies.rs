//! Bodies, their messages and their faults.

use super::*;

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

#[derive(Component)]
struct Asleep;

#[test]
fn any_disabling_component_acts_as_disabled_does() {
    for frames_before in [0, 2] {
        let mut game = Game::new();
        (0..frames_before).for_each(|_| _ = game.update());
        game.app.register_disabling_component::<Asleep>();
        game.spawn([0.0, 0.0], wall(1.0, 1.0));
        let ball = game.spawn([0.5, 0.0], (Collider::circle(0.5), Asleep));
        for _ in 0..2 {
            assert_eq!(game.update(), 0);
            game.entity(ball).remove::<Asleep>();
            assert_eq!(game.update(), 1);
            game.entity(ball).insert(Asleep);
        }
        game.entity(ball).insert(Disabled).remove::<Asleep>();
        assert_eq!(game.update(), 0);

        let parent = game.spawn([9.0, 0.0], Asleep);
        game.spawn([0.5, 0.0], (Collider::circle(0.5), ChildOf(parent)));
        assert_eq!(game.update(), 0);
        game.transform(parent).translation.x = 0.0;
        assert_eq!(game.update(), 1);
    }
}

#[derive(Resource, Default)]
struct Seen(Vec<(&'static str, Entity, Entity)>);

#[test]
fn an_observer_sees_its_own_entity_first_and_may_despawn_it() {
    let mut game = Game::new();
    game.app.init_resource::<Seen>();
    let balls = [-0.9, 0.9].map(|x| game.spawn([x, 0.0], Collider::circle(0.5)));
    let coin = game.spawn([0.0, 0.0], (Collider::circle(0.5), Sensor));
    game.entity(coin).observe(
        |on: On<CollisionStart>,
         mut seen: ResMut<Seen>,
         step: Collisions,
         mut commands: Commands| {
            assert_eq!(step.overlaps().count(), 2);
            seen.0.push(("taken", on.a, on.b));
            commands.entity(on.a).despawn();
        },
    );
    game.entity(balls[1])
        .observe(|on: On<CollisionStart>, mut seen: ResMut<Seen>| {
            seen.0.push(("start", on.a, on.b))
        })
        .observe(|on: On<CollisionEnd>, mut seen: ResMut<Seen>| seen.0.push(("end", on.a, on.b)));
    assert_eq!([game.update(), game.update()], [2, 0]);
    assert_eq!(
        game.app.world().resource::<Seen>().0,
        [
            ("taken", coin, balls[0]),
            ("start", balls[1], coin),
            ("end", balls[1], coin)
        ]
    );
}

#[test]
fn a_pair_is_ignored_while_either_lists_the_other() {
    let mut game = Game::new();
    let late = game.spawn([0.0, 0.0], ());
    let ghost = game.spawn(
        [0.0, 0.0],
        (Collider::circle(1.0), IgnoredColliders(vec![late])),
    );
    game.spawn([0.0, 0.0], Collider::circle(1.0));
    assert_eq!(game.update(), 1);
    game.entity(late).insert(Collider::circle(1.0));
    assert_eq!(game.update(), 2);
    // Its next body is ignored too.
    game.entity(late).insert(Disabled);
    assert_eq!(game.update(), 1);
    game.entity(late).remove::<Disabled>();
    assert_eq!(game.update(), 2);
    game.entity(late).insert(IgnoredColliders(vec![ghost]));
    game.entity(ghost).remove::<IgnoredColliders>();
    assert_eq!(game.update(), 2);
    game.entity(late)
        .get_mut::<IgnoredColliders>()
        .unwrap()
        .0
        .clear();
    assert_eq!(game.update(), 3);
}

#[test]
fn bodies_meet_across_a_period_and_a_wrap_takes_the_short_way() {
    let mut game = Game::new();
    game.state().set_period([Some(20.0), None]).unwrap();
    let [left, right] = [0.25, 19.5].map(|x| game.spawn([x, 9.0], Collider::circle(0.5)));
    game.spawn([10.0, 0.0], wall(1.0, 1.0));
    let glass = game.spawn([0.5, 0.0], wall(0.1, 1.0));
    let bullet = game.spawn([19.0, 0.0], (Collider::circle(0.1), Bullet));
    assert_eq!(game.update(), 1);
    let shifts = [left, right].map(|it| game.contacts(it)[0].shift.x);
    assert_eq!(shifts, [-20.0, 20.0]);

    game.transform(bullet).translation.x = 2.0;
    game.update();
    assert_eq!(game.impacts(), [glass]);
    let hit =
        game.run(|it: SpatialQuery| it.cast_ray(Vec2::X * 15.0, Dir2::X, 9.0, &Default::default()));
    assert_eq!(
        hit.unwrap().map(|it| (it.entity, it.shift.x)),
        Some((glass, 20.0))
    );
}

#[cfg(feature = "reflect")]
#[test]
fn components_are_read_and_written_by_reflection() {
    use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
    use bevy_reflect::GetPath;

    let mut game = Game::new();
    let other = game.spawn([0.0, 0.0], Collider::circle(1.0));
    let markers = (
        Welded,
        Sensor,
        Bullet,
        ColliderDisabled,
        InterpolatedTransform::default(),
    );
    let values = (
        CollisionLayers::new(1, 2),
        CollisionOwner(other),
        IgnoredColliders(vec![other]),
    );
    let source = game.spawn(
        [0.0, 0.0],
        (
            hero(),
            SlideController::new(0.5),
            CrowdMember::default(),
            markers,
            values,
        ),
    );
    let copy = game.spawn([0.0, 0.0], ());
    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    let (registry, mut copied) = (registry.read(), 0);
    for (it, component) in registry.iter_with_data::<ReflectComponent>() {
        let value = component.reflect(game.app.world().entity(source));
        if let Some(value) =
            value.filter(|_| it.type_info().type_path().starts_with("bevy_hitgrid"))
        {
            let mut value = value.reflect_clone().unwrap();
            _ = value.path_mut::<u64>("filters").map(|it| *it = 6);
            component.insert(
                &mut game.entity(copy),
                value.as_partial_reflect(),
                &registry,
            );
            copied += 1;
        }
    }
    assert_eq!(copied, 16);
    assert_eq!(game.get::<Collider>(copy), Collider::rectangle(1.0, 1.0));
    assert_eq!(
        game.get::<CollisionLayers>(copy),
        CollisionLayers::new(1, 6)
    );
    assert_eq!(game.get::<CharacterController>(copy).character, character());
}

#[test]
fn a_game_is_the_same_at_any_frame_rate() {
    use bevy_time::{TimePlugin, TimeUpdateStrategy};

    #[derive(Resource, Default)]
    struct Seen {
        steps: Vec<String>,
        starts: Vec<String>,
    }

    const STEPS: usize = 64;
    let seen = [10, 64, 500].map(|rate| {
        let mut game = Game::with(HitgridPlugin::default());
        let frame = std::time::Duration::from_secs(1) / rate;
        let smooth = InterpolatedTransform::default;
        let lift = game.spawn([0.0, -1.01], (Collider::rectangle(99.0, 1.0), smooth()));
        game.spawn([0.0, 0.0], (hero(), smooth()));
        for x in 1..6 {
            game.spawn([2.0 * x as f32, 1.0], (wall(0.1, 9.0), Sensor));
        }
        let play = move |mut commands: Commands,
                         mut hero: Single<(&mut CharacterController, &Transform)>,
                         mut others: Query<
            (Entity, &mut Transform, Has<Bullet>),
            Without<CharacterController>,
        >| {
            hero.0.translation = Vec2::new(0.15, -0.1);
            for (entity, mut transform, is_bullet) in &mut others {
                if entity == lift {
                    transform.translation += Vec3::new(0.02, 0.03, 0.0);
                } else if is_bullet {
                    transform.translation.x += 3.0;
                }
            }
            let muzzle = hero.1.with_translation(hero.1.translation + Vec3::X);
            commands.spawn((Bullet, Collider::circle(0.1), muzzle, smooth()));
        };
        let note_step = |step: Collisions, mut seen: ResMut<Seen>| {
            (seen.steps).push(format!("{:?}", Vec::from_iter(step.impacts())));
        };
        let note_frame = |mut starts: MessageReader<CollisionStart>, mut seen: ResMut<Seen>| {
            (seen.starts).extend(starts.read().map(|it| format!("{it:?}")));
        };
        (game.app.add_plugins(TimePlugin).init_resource::<Seen>())
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .add_systems(FixedUpdate, play)
            .add_systems(FixedPostUpdate, note_step.after(HitgridSystems::Step))
            .add_systems(Update, note_frame);
        while game.app.world().resource::<Seen>().steps.len() < STEPS {
            game.app.update();
        }
        let Seen { steps, starts } = game.app.world_mut().remove_resource().unwrap();
        (steps[..STEPS].to_vec(), starts[..100].to_vec())
    });
    assert!(seen[0].0.iter().filter(|it| it.contains("Impact")).count() > STEPS / 2);
    assert!(seen[0] == seen[1] && seen[1] == seen[2]);
}
