//! Parents, children and mirrors.

use super::*;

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

#[test]
fn any_chain_of_turns_mirrors_and_shears_agrees_with_bevy() {
    let mut game = Game::new();
    let corners = [
        Vec2::new(1.0, 0.0),
        Vec2::new(3.0, 0.5),
        Vec2::new(1.5, 2.0),
    ];
    let root = game.spawn([5.0, 1.0], ());
    let middle = game.spawn([1.0, 2.0], ChildOf(root));
    let leaf = game.spawn([0.5, 0.0], (Collider::polygon(corners), ChildOf(middle)));
    let mut random = random(1);
    for round in 0..500 {
        let mut it = game.transform([root, middle, leaf][random(3)]);
        match random(8) {
            0 => it.scale.x *= -1.0,
            1 => it.scale.y *= -1.0,
            2 => it.scale.x = [1.0, 2.0, 0.5][random(3)],
            3 => it.rotate_x(PI),
            4 => it.rotate_y(PI),
            5 => it.rotation = Quat::from_rotation_y([0.0, 1.0, 2.5][random(3)]),
            _ => it.rotate_z([0.3, PI, 2.0][random(3)]),
        }
        game.update();
        let (global, lines) = (
            game.get::<GlobalTransform>(leaf),
            game.run(|it: DebugLines| it.lines()),
        );
        for corner in corners.map(|it| global.transform_point(it.extend(0.0)).truncate()) {
            assert!(
                lines.iter().any(|it| it.a.distance(corner) < 2e-3),
                "round {round}"
            );
        }
    }
}

/// Each mirrors the entity, and undoes that when it is done again.
const MIRRORS: [fn(&mut Transform); 4] = [
    |it| it.scale.x *= -1.0,
    |it| it.scale.y *= -1.0,
    |it| it.rotate_y(PI),
    |it| it.rotate_x(PI),
];

/// An entity with no parent, one with a parent, and one whose parent is mirrored in its place.
fn each_mirror(test: impl Fn(&mut Game, Entity, Entity, &dyn Fn(&mut Game))) {
    for mirror in MIRRORS {
        for place in 0..3 {
            let mut game = Game::new();
            let [root, child] = [(); 2].map(|()| game.spawn([0.0, 0.0], ()));
            game.entity(child).insert(ChildOf(root));
            let (collider, mirrored) = [(root, root), (child, child), (child, root)][place];
            test(&mut game, root, collider, &|game| {
                mirror(&mut game.transform(mirrored))
            });
        }
    }
}

#[test]
fn a_mirrored_bullet_sweeps_its_move_and_no_turn() {
    each_mirror(|game, root, bullet, mirror| {
        game.spawn([0.0, -1.5], wall(99.0, 1.0));
        let panes = [10.0, 30.0].map(|x| game.spawn([x, 0.0], wall(0.1, 1.0)));
        game.entity(bullet)
            .insert((Collider::rectangle(6.0, 0.2), Bullet));
        game.update();
        for pane in panes {
            mirror(game);
            game.transform(root).translation.x += 20.0;
            game.update();
            assert_eq!(game.impacts(), [pane]);
        }
    });
}

#[test]
fn a_mirrored_platform_carries_its_rider_by_its_move_alone() {
    each_mirror(|game, root, platform, mirror| {
        game.entity(platform).insert(Collider::rectangle(10.0, 1.0));
        let rider = game.spawn([3.0, 1.01], hero());
        for frame in 0..4 {
            game.want(rider, [0.0, -0.1]);
            game.update();
            assert_near(game.position(rider), [3.0 + 0.25 * frame as f32, 1.01]);
            mirror(game);
            game.transform(root).translation.x += 0.25;
        }
    });
}

#[test]
fn a_child_that_a_mirror_puts_elsewhere_is_not_swept_there() {
    for mirror in [MIRRORS[0], MIRRORS[2]] {
        let mut game = Game::new();
        game.spawn([0.0, 0.0], wall(1.0, 1.0));
        let parent = game.spawn([0.0, 0.0], ());
        let blade = game.spawn(
            [5.0, 0.0],
            (Collider::rectangle(4.0, 0.2), Bullet, ChildOf(parent)),
        );
        game.transform(blade).rotate_z(1.2);
        game.update();
        game.spawn([-3.2, 0.0], wall(0.2, 0.2));
        for _ in 0..2 {
            mirror(&mut game.transform(parent));
            assert_eq!(game.update(), 0);
        }
    }
}

#[test]
fn a_platform_that_spins_while_it_is_turned_over_never_jumps() {
    let mut game = Game::new();
    let wheel = game.spawn([0.0, 0.0], Collider::rectangle(4.0, 1.0));
    game.transform(wheel).rotate_y(PI);
    for frame in 0..40 {
        game.update();
        let state = game.state();
        let rot = state
            .world()
            .pose(state.body(wheel).unwrap())
            .unwrap()
            .rot();
        assert_near(
            Vec2::new(rot.cos() as f32, rot.sin() as f32),
            Vec2::from_angle(0.3 * frame as f32),
        );
        game.transform(wheel).rotate_z(0.3);
    }
}

#[test]
fn the_colliders_of_one_body_do_not_meet() {
    let mut game = Game::new();
    let ball = || Collider::circle(1.0);
    let head = game.spawn([0.0, 0.0], ());
    let joint = game.spawn([0.0, 0.0], ChildOf(head));
    let [arm, _] = [joint, head].map(|it| game.spawn([0.0, 0.0], (ball(), ChildOf(it))));
    // An entity with no collider only groups them.
    assert_eq!(game.update(), 1);
    game.entity(head).insert(ball());
    assert_eq!(game.update(), 0);
    let shot = game.spawn([0.0, 0.0], (ball(), CollisionOwner(head)));
    assert_eq!(game.update(), 0);
    game.entity(shot).despawn();
    game.entity(arm).insert(CollisionOwner(arm));
    assert_eq!(game.update(), 2);
    game.entity(arm).remove::<CollisionOwner>();
    game.entity(joint).remove::<ChildOf>();
    assert_eq!(game.update(), 2);
    game.entity(joint).insert(ChildOf(head));
    assert_eq!(game.update(), 0);
    // Scenery meets what moves within it.
    game.entity(head).insert(FixedBody);
    assert_eq!(game.update(), 3);
}

#[test]
fn a_shot_shares_the_owner_of_its_shooter_for_as_long_as_that_has_it() {
    for is_solid in [false, true] {
        let mut game = Game::new();
        let ball = || Collider::circle(1.0);
        let tank = game.spawn([0.0, 0.0], ball());
        let turret = game.spawn([0.0, 0.0], ChildOf(tank));
        if is_solid {
            game.entity(turret).insert(ball());
        }
        let shot = game.spawn([0.0, 0.0], (ball(), CollisionOwner(turret)));
        assert_eq!(game.update(), 0);
        game.entity(turret).remove::<ChildOf>();
        game.update();
        let met = Vec::from_iter(game.contacts(shot).iter().map(|it| it.b));
        assert_eq!(met, [tank]);
        game.entity(turret).insert(ChildOf(tank));
        assert_eq!(game.update(), 0);
    }
}

#[derive(Component, Clone)]
struct Asleep;

fn toggle<C: Component>(mut entity: EntityWorldMut, component: C, odds: bool) {
    match odds {
        true => entity.insert(component),
        false => entity.remove::<C>(),
    };
}

fn wedge() -> Collider {
    Collider::polygon([[-1.0, -0.3], [1.5, 0.0], [0.0, 1.0]].map(Vec2::from))
}

/// Makes a few changes to ten entities, and replaces any that are despawned.
fn edit(game: &mut Game, entities: &mut [Entity], random: &mut dyn FnMut(usize) -> usize) {
    for _ in 0..1 + random(4) {
        let (index, other) = (random(10), entities[random(10)]);
        // A parent is earlier in the list, so there is no cycle.
        let (parent, odds) = (entities[random(index + 1)], random(4) == 0);
        let mut it = game.entity(entities[index]);
        let mut transform = *it.get::<Transform>().unwrap();
        match random(18) {
            0 => toggle(it, wedge(), !odds),
            1 => toggle(it, FixedBody, odds),
            2 => toggle(it, Sensor, odds),
            3 => toggle(it, ColliderDisabled, odds),
            4 => toggle(it, Disabled, odds),
            5 => toggle(it, Asleep, odds),
            6 => toggle(it, CollisionLayers::new(1 << random(2), 1), odds),
            7 => toggle(it, CollisionOwner(other), odds),
            8 => toggle(it, IgnoredColliders(vec![other]), odds),
            9 | 10 if parent != it.id() => toggle(it, ChildOf(parent), random(3) > 0),
            11 if odds => it.despawn(),
            kind => {
                match kind {
                    12 => transform.scale.x *= -1.0,
                    13 => transform.scale.y = [1.0, 1.0, -1.0, 1.5, 0.0][random(5)],
                    14 => transform.rotate_y(PI),
                    15 => transform.rotate_z(0.7),
                    _ => transform.translation[random(2)] = random(1000) as f32 / 400.0 - 1.2,
                }
                *it.get_mut().unwrap() = transform;
            }
        }
        for entity in entities.iter_mut() {
            if game.app.world().get_entity(*entity).is_err() {
                *entity = game.spawn([random(1000) as f32 / 700.0, 0.1], wedge());
            }
        }
    }
}

/// The same entities in a new app, which has no history.
fn rebuilt(game: &mut Game, entities: &[Entity]) -> (Game, Vec<Entity>) {
    let mut fresh = Game::new();
    fresh.app.register_disabling_component::<Asleep>();
    let mut map = bevy_ecs::entity::EntityHashMap::default();
    let gone = fresh.spawn([0.0, 0.0], ());
    let copies = Vec::from_iter(entities.iter().map(|_| fresh.spawn([0.0, 0.0], ())));
    map.extend(entities.iter().copied().zip(copies.iter().copied()));
    for (&entity, &copy) in entities.iter().zip(&copies) {
        let old = game.entity(entity);
        let mut mapped = |it| {
            *map.entry(it)
                .or_insert_with(|| fresh.spawn([0.0; 2], ChildOf(gone)))
        };
        let parent = old.get().map(|it: &ChildOf| ChildOf(mapped(it.0)));
        let owner = old
            .get()
            .map(|it: &CollisionOwner| CollisionOwner(mapped(it.0)));
        let ignored = old
            .get()
            .map(|it: &IgnoredColliders| IgnoredColliders(vec![mapped(it.0[0])]));
        let mut new = fresh.entity(copy);
        macro_rules! insert {
            ($($value:expr),*) => { $(if let Some(it) = $value { new.insert(it); })* };
        }
        macro_rules! copy {
            ($($type:ty),*) => { insert!($(old.get::<$type>().cloned()),*) };
        }
        copy!(
            Transform,
            Collider,
            FixedBody,
            Sensor,
            ColliderDisabled,
            CollisionLayers
        );
        copy!(Disabled, Asleep);
        insert!(parent, owner, ignored);
    }
    (fresh, copies)
}

#[test]
fn any_edits_leave_the_contacts_that_a_new_app_would_find() {
    fn touches(game: &mut Game, entities: &[Entity]) -> Vec<([usize; 2], f32)> {
        let index = |entity| entities.iter().position(|&it| it == entity).unwrap();
        let found = game.run(|it: Collisions| {
            let overlaps = it.overlaps().map(|(a, b)| ([a, b], -1.0));
            Vec::from_iter(it.iter().map(|it| ([it.a, it.b], it.depth)).chain(overlaps))
        });
        let mut found = Vec::from_iter(found.into_iter().map(|it| (it.0.map(index), it.1)));
        found.iter_mut().for_each(|it| it.0.sort_unstable());
        found.sort_by_key(|it| it.0);
        found
    }

    const ROUNDS: usize = 150;
    let (mut game, mut random, mut total) = (Game::new(), random(7), 0);
    game.app.register_disabling_component::<Asleep>();
    let mut entities = Vec::from_iter((0..10).map(|_| game.spawn([0.0, 0.0], wedge())));
    for round in 0..ROUNDS {
        edit(&mut game, &mut entities, &mut random);
        game.update();
        let (mut fresh, copies) = rebuilt(&mut game, &entities);
        fresh.update();
        let (got, wanted) = (touches(&mut game, &entities), touches(&mut fresh, &copies));
        let is_same = |(a, b): (&(_, f32), &(_, f32))| a.0 == b.0 && (a.1 - b.1).abs() < 1e-3;
        assert!(
            got.len() == wanted.len() && got.iter().zip(&wanted).all(is_same),
            "round {round}: {got:?} is not {wanted:?}"
        );
        total += got.len();
    }
    assert!(total > 3 * ROUNDS && LOGGED.take().is_empty(), "{total}");
}

#[test]
fn restoring_the_last_frame_before_any_edits_changes_no_bit() {
    use bevy_ecs::entity::MapEntities;

    let reports = [false, true].map(|is_restored| {
        let (mut game, mut random) = (Game::new(), random(11));
        game.app.register_disabling_component::<Asleep>();
        let mut entities = Vec::from_iter((0..10).map(|_| game.spawn([0.0, 0.0], wedge())));
        let report = |_| {
            if is_restored {
                MapEntities::map_entities(&mut *game.state(), &mut ());
            }
            edit(&mut game, &mut entities, &mut random);
            let (it, odds) = (game.entity(entities[random(10)]), random(3) == 0);
            match random(4) {
                0 => toggle(it, Bullet, !odds),
                1 => toggle(it, CharacterController::new(character()), odds),
                2 => toggle(it, SlideController::new(SKIN), odds),
                _ => toggle(it, CrowdMember::default(), odds),
            }
            for &entity in &entities {
                let (it, at) = (game.entity(entity), random(3));
                if it.contains::<CharacterController>() || it.contains::<SlideController>() {
                    let home = -it.get::<Transform>().unwrap().translation.truncate();
                    game.want(
                        entity,
                        (home + Vec2::splat(at as f32)).clamp_length_max(0.5),
                    );
                }
            }
            game.update();
            let step = game.run(|it: Collisions| {
                format!(
                    "{:?}",
                    (Vec::from_iter(it.iter()), Vec::from_iter(it.impacts()))
                )
            });
            (
                step,
                Vec::from_iter(entities.iter().map(|&it| game.get::<Transform>(it))),
            )
        };
        Vec::from_iter((0..1000).map(report))
    });
    for (round, (straight, restored)) in reports[0].iter().zip(&reports[1]).enumerate() {
        assert_eq!(straight, restored, "round {round}");
    }
    assert!(
        reports[0]
            .iter()
            .filter(|it| it.0.contains("Impact"))
            .count()
            > 20
    );
}
