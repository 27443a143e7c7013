//! Characters, slides and crowds.

use super::*;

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

/// A box of 1 by 1 with each kind of controller.
fn each_controller(test: impl Fn(&mut Game, Entity)) {
    for kind in 0..3 {
        let mut game = Game::new();
        let entity = game.spawn([0.0, 0.51], Collider::rectangle(1.0, 1.0));
        match kind {
            0 => game
                .entity(entity)
                .insert(CharacterController::new(character())),
            1 => game.entity(entity).insert(SlideController::new(SKIN)),
            _ => game
                .entity(entity)
                .insert((SlideController::new(SKIN), CrowdMember::default())),
        };
        test(&mut game, entity);
    }
}

#[test]
fn a_child_collider_pushes_nothing_of_its_own_and_walls_stop_it() {
    for (child, layers) in [
        (Collider::rectangle(2.0, 0.2), !0),
        (Collider::capsule(0.1, 0.2), 1),
        (
            Collider::polygon([[0.0, 0.0], [1.0, -0.2], [0.8, 0.0], [1.0, 0.2]].map(Vec2::from)),
            !0,
        ),
        (
            Shape::compound([(hitgrid::Pose::at([0.5, 0.0]), Shape::circle(0.1).unwrap())])
                .unwrap()
                .rounded(0.1)
                .into(),
            !0,
        ),
    ] {
        each_controller(|game, head| {
            game.spawn([0.0, -0.5], wall(99.0, 1.0));
            game.spawn([6.0, 0.0], wall(2.0, 9.0));
            let reach = child
                .shape()
                .unwrap()
                .bounds(hitgrid::Pose::IDENTITY)
                .unwrap()
                .unwrap()
                .max()
                .x as f32;
            game.spawn(
                [0.55, 0.2],
                (
                    child.clone(),
                    CollisionLayers::new(1, layers),
                    ChildOf(head),
                ),
            );
            for _ in 0..30 {
                assert_eq!(game.update(), 0);
            }
            assert_near(game.position(head), [0.0, 0.51]);
            for _ in 0..30 {
                game.want(head, [0.3, -0.1]);
                assert_eq!(game.update(), 0);
            }
            let (at, flush) = (game.position(head), 5.0 - 0.55 - reach);
            assert!(
                (flush - 1.1 * SKIN..flush).contains(&at.x) && (at.y - 0.51).abs() < 1e-3,
                "{at}"
            );
            game.want(head, [-1.0, -0.1]);
            game.update();
            assert_near(game.position(head), at - Vec2::X);
            assert!(LOGGED.take().is_empty());
        });
    }
}

#[test]
fn a_child_passes_what_its_layers_leave_out_and_what_it_clears() {
    each_controller(|game, head| {
        game.spawn([0.0, -0.5], wall(99.0, 1.0));
        game.spawn([6.0, 0.0], (wall(2.0, 0.8), CollisionLayers::new(1, !0)));
        // One is above the wall, and one passes through it.
        game.spawn([1.0, 0.3], (Collider::rectangle(2.0, 0.2), ChildOf(head)));
        game.spawn(
            [1.0, -0.3],
            (
                Collider::circle(0.1),
                CollisionLayers::new(2, 2),
                ChildOf(head),
            ),
        );
        for _ in 0..30 {
            game.want(head, [0.3, -0.1]);
            game.update();
        }
        assert_near(game.position(head), [4.49, 0.51]);
    });
}

#[test]
fn a_character_stands_rides_and_steps_on_a_child_collider() {
    let mut game = Game::new();
    let platform = game.spawn([0.0, -0.5], Collider::rectangle(20.0, 1.0));
    game.spawn(
        [7.0, 0.6],
        (Collider::rectangle(8.0, 0.2), ChildOf(platform)),
    );
    let controller = CharacterController::new(character().with_step_height(0.3).unwrap());
    let head = game.spawn([0.0, 3.0], (Collider::circle(0.5), controller));
    game.spawn([0.0, -1.0], (Collider::rectangle(1.0, 1.5), ChildOf(head)));
    game.want(head, [0.0, -2.0]);
    game.update();
    assert_near(game.position(head), [0.0, 1.76]);
    assert_eq!(
        game.get::<CharacterOutput>(head).ground.map(|it| it.entity),
        Some(platform)
    );
    for _ in 0..20 {
        game.transform(platform).translation += Vec3::new(0.1, 0.05, 0.0);
        game.want(head, [0.25, -0.1]);
        assert_eq!(game.update(), 0);
    }
    assert_near(game.position(head), [7.0, 2.96]);
}

#[test]
fn a_character_is_carried_once_wherever_it_hangs() {
    for parent in 0..4 {
        for velocity in [[0.2, 0.0], [-0.1, 0.3], [0.1, -0.3], [3.0, -2.0]].map(Vec2::from) {
            let mut game = Game::new();
            let ship = game.spawn([0.0, 0.0], ());
            let deck = game.spawn([0.0, 0.0], (Collider::rectangle(20.0, 1.0), ChildOf(ship)));
            let cabin = game.spawn([0.0, 0.0], ChildOf(ship));
            game.spawn([3.0, 1.0], (Collider::rectangle(1.0, 3.0), ChildOf(deck)));
            let sailor = game.spawn([0.0, 1.01], hero());
            if let Some(&parent) = [ship, deck, cabin].get(parent) {
                game.entity(sailor).insert(ChildOf(parent));
            }
            for frame in 0..30 {
                game.want(sailor, [0.1, -0.1]);
                game.update();
                let walked = (0.1 * (frame + 1) as f32).min(1.99);
                assert_near(
                    game.position(sailor),
                    velocity * frame as f32 + Vec2::new(walked, 1.01),
                );
                assert_eq!(
                    game.get::<CharacterOutput>(sailor)
                        .ground
                        .map(|it| it.entity),
                    Some(deck)
                );
                game.transform(ship).translation += velocity.extend(0.0);
            }
        }
    }
}

#[test]
fn a_lift_in_a_ship_carries_by_its_own_motion_and_boarding_adds_none() {
    let mut game = Game::new();
    let ship = game.spawn([0.0, 0.0], ());
    let lift = game.spawn([0.0, 0.0], (Collider::rectangle(4.0, 1.0), ChildOf(ship)));
    let sailor = game.spawn([0.0, 1.01], hero());
    for frame in 0..20 {
        game.want(sailor, [0.0, -0.1]);
        game.update();
        assert_near(game.position(sailor), [0.4 * frame as f32, 1.01]);
        if frame == 5 {
            let offset = game.transform(ship).translation;
            game.transform(sailor).translation -= offset;
            game.entity(sailor).insert(ChildOf(ship));
            game.transform(ship).translation.x += 0.4;
        } else {
            game.transform(ship).translation.x += 0.3;
            game.transform(lift).translation.x += 0.1;
        }
    }
}

#[test]
fn a_controller_carries_a_character_that_is_its_child_once() {
    each_controller(|game, cart| {
        game.spawn([0.0, -0.5], wall(99.0, 1.0));
        let rider = game.spawn([0.0, 1.01], (hero(), ChildOf(cart)));
        for frame in 1..10 {
            game.want(cart, [0.2, 0.1]);
            game.want(rider, [0.0, -0.1]);
            game.update();
            assert_near(
                game.position(rider),
                Vec2::new(0.0, 1.52) + Vec2::new(0.2, 0.1) * frame as f32,
            );
        }
    });
}

#[test]
fn characters_push_and_ride_as_a_group_and_report_each_body() {
    let mut game = Game::new();
    let lift = game.spawn([0.0, -1.01], wall(20.0, 1.0));
    let pushable = || {
        (
            Collider::rectangle(1.0, 1.0),
            CharacterController::new(character().with_pushable(true)),
        )
    };
    let loads = [2.02, 1.01].map(|x| game.spawn([x, 0.0], pushable()));
    let pusher = game.spawn([0.0, 0.0], hero());
    game.entity(pusher)
        .observe(|on: On<ControllerHit>, mut commands: Commands| {
            commands.entity(on.surface.entity).insert(Name::new("met"));
        });
    for _ in 0..10 {
        game.app
            .world_mut()
            .resource_mut::<Messages<ControllerHit>>()
            .clear();
        loads.into_iter().for_each(|it| game.want(it, [0.0, -0.2]));
        game.want(pusher, [0.1, -0.2]);
        assert_eq!(game.update(), 0);
        game.transform(lift).translation.y += 0.05;
    }
    assert_near(game.position(loads[0]), [3.02, 0.45]);
    assert_near(
        game.get::<CharacterOutput>(pusher).ground_motion,
        [0.0, 0.05],
    );
    let supports = game.get::<bevy_hitgrid::CharacterSurfaces>(pusher).supports;
    assert_eq!(Vec::from_iter(supports.iter().map(|it| it.entity)), [lift]);
    let mut hits = game
        .app
        .world_mut()
        .resource_mut::<Messages<ControllerHit>>();
    let met = Vec::from_iter(
        hits.drain()
            .filter(|it| it.entity == pusher)
            .map(|it| it.surface.entity),
    );
    assert!(
        met.len() == 2 && met.contains(&lift) && met.contains(&loads[1]),
        "{met:?}"
    );
    assert_eq!(
        loads.map(|it| game.entity(it).contains::<Name>()),
        [false, true]
    );
}

#[test]
fn a_slide_runs_along_a_wall_and_names_it() {
    let mut game = Game::new();
    let side = game.spawn([3.0, 0.0], wall(2.0, 20.0));
    let ball = game.spawn(
        [0.0, 0.0],
        (Collider::circle(0.5), SlideController::new(SKIN)),
    );
    game.want(ball, [4.0, 4.0]);
    game.update();
    let output = game.get::<SlideOutput>(ball);
    assert_near(game.position(ball), [1.49, 4.0]);
    assert_near(output.translation, [1.49, 4.0]);
    assert_eq!(
        (output.surfaces[0].entity, output.surfaces[0].normal),
        (side, -Vec2::X)
    );
}

#[test]
fn a_crowd_spreads_and_keeps_out_of_a_wall_and_a_boss_holds_its_ground() {
    let mut game = Game::new();
    game.spawn([6.0, 0.0], wall(2.0, 99.0));
    let mut member = |share| {
        game.spawn(
            [0.0, 0.0],
            (
                Collider::circle(0.3),
                SlideController::new(SKIN),
                CrowdMember { share },
            ),
        )
    };
    let (boss, crowd) = (member(0.0), [1.0; 30].map(member));
    for _ in 0..150 {
        crowd.into_iter().for_each(|it| game.want(it, [0.05, 0.0]));
        game.update();
    }
    assert_eq!(game.position(boss), Vec2::ZERO);
    assert!(
        crowd
            .into_iter()
            .all(|it| (2.0..4.7).contains(&game.position(it).x))
    );
    assert!(game.run(|it: Collisions| it.iter().all(|it| it.depth < 0.02)));
}

#[test]
fn a_controller_at_fault_is_logged_once_and_the_others_move() {
    each_controller(|game, good| {
        let [bad, bare] = [5.0, 9.0].map(|y| {
            let clone = game.entity(good).clone_and_spawn();
            game.transform(clone).translation.y = y;
            clone
        });
        game.entity(bare).remove::<Collider>();
        for _ in 0..3 {
            game.want(bad, [f32::NAN, 0.0]);
            game.want(good, [1.0, 0.0]);
            game.update();
        }
        assert_near(game.position(good), [3.0, 0.51]);
        let logged = LOGGED.take();
        assert!(
            logged.len() == 2 && logged[0].contains("`Collider`") && logged[1].contains("NaN"),
            "{logged:?}"
        );
    });
}

#[test]
fn a_character_keeps_its_place_on_a_ship_that_rocks_far_from_the_origin() {
    let mut game = Game::new();
    let ship = game.spawn([9000.0, -7000.0], Collider::rectangle(300.0, 20.0));
    let controller = CharacterController::new(Character::new(Vec2::Y, 0.1).unwrap());
    let sailor = game.spawn(
        [80.0, 17.1],
        (Collider::rectangle(10.0, 14.0), controller, ChildOf(ship)),
    );
    game.spawn([8.0, 0.0], (Collider::circle(4.0), ChildOf(sailor)));
    for frame in 0..300 {
        game.want(sailor, [0.0, -0.5]);
        assert_eq!(game.update(), 0);
        assert!(game.get::<CharacterOutput>(sailor).ground.is_some());
        let mut ship = game.transform(ship);
        ship.translation += Vec3::new(1.7, 0.9 * (0.1 * frame as f32).cos(), 0.0);
        ship.rotation = Quat::from_rotation_z(0.3 * (0.05 * frame as f32).sin());
    }
    assert_near(game.transform(sailor).translation.truncate(), [80.0, 17.1]);
}

#[test]
fn a_child_that_is_mirrored_into_a_wall_pushes_its_controller_back() {
    each_controller(|game, head| {
        game.spawn([0.0, -0.5], wall(99.0, 1.0));
        game.spawn([-1.75, 0.0], wall(2.0, 9.0));
        game.spawn([0.6, 0.0], (Collider::rectangle(1.0, 0.2), ChildOf(head)));
        game.update();
        game.transform(head).scale.x = -1.0;
        (0..3).for_each(|_| _ = game.update());
        let at = game.position(head);
        assert!(
            game.update() == 0 && at.distance(Vec2::new(0.36, 0.51)) <= SKIN,
            "{at}"
        );
    });
}

#[test]
fn a_controller_whose_colliders_are_all_children_is_stopped_by_each() {
    for has_sensor in [false, true] {
        each_controller(|game, head| {
            game.spawn([0.0, -0.5], wall(99.0, 1.0));
            let side = game.spawn([6.0, 0.0], wall(2.0, 9.0));
            match has_sensor {
                true => game.entity(head).insert((Collider::circle(3.0), Sensor)),
                false => game.entity(head).remove::<Collider>(),
            };
            game.transform(head).translation.y = 2.0;
            game.spawn([0.0, 0.0], (Collider::circle(4.0), Sensor, ChildOf(head)));
            let joint = game.spawn([0.0, -1.0], ChildOf(head));
            game.spawn([-0.3, 0.0], (Collider::rectangle(1.0, 1.0), ChildOf(joint)));
            game.spawn([0.5, 0.0], (Collider::circle(0.5), ChildOf(head)));
            for _ in 0..30 {
                game.want(head, [0.3, -0.1]);
                game.update();
                assert_eq!(game.run(|it: Collisions| it.iter().count()), 0);
            }
            let at = game.position(head);
            assert!(at.distance(Vec2::new(3.99, 1.51)) < SKIN / 2.0, "{at}");
            assert!(hits(game).contains(&(head, side)) && LOGGED.take().is_empty());
            let seen = game.run(move |it: SpatialQuery| {
                let filter = SpatialQueryFilter::default().with_rules_of(head);
                it.cast_ray(at - Vec2::X, Dir2::X, 9.0, &filter).unwrap()
            });
            assert_eq!(seen.map(|it| it.entity), Some(side));
        });
    }
}

fn hits(game: &mut Game) -> Vec<(Entity, Entity)> {
    let mut hits = (game.app.world_mut()).resource_mut::<Messages<ControllerHit>>();
    Vec::from_iter(hits.drain().map(|it| (it.entity, it.surface.entity)))
}

#[test]
fn a_character_stands_rides_and_steps_on_any_child_as_it_faces_about() {
    let ring = [
        [-0.5, -0.75],
        [0.5, -0.75],
        [0.5, 0.75],
        [0.0, 0.2],
        [-0.5, 0.75],
    ];
    let concave = Shape::polygon(ring).unwrap();
    let square = Collider::rectangle(1.0, 1.5);
    for (feet, layers) in [
        (square.clone(), !0),
        (square, 1),
        (concave.clone().into(), !0),
        (Shape::closed_polyline(ring).into(), !0),
        (
            Shape::compound([(hitgrid::Pose::IDENTITY, concave)]).into(),
            !0,
        ),
    ] {
        for has_own in [false, true] {
            let mut game = Game::new();
            let platform = game.spawn([0.0, -0.5], Collider::rectangle(20.0, 1.0));
            let step = (Collider::rectangle(8.0, 0.2), ChildOf(platform));
            game.spawn([7.0, 0.6], step);
            let controller = CharacterController::new(character().with_step_height(0.3).unwrap());
            let head = game.spawn([0.0, 3.0], controller);
            if has_own {
                game.entity(head).insert(Collider::circle(0.5));
            }
            let layers = CollisionLayers::new(layers, layers);
            game.spawn([0.3, -1.0], (feet.clone(), layers, ChildOf(head)));
            game.want(head, [0.0, -2.0]);
            game.update();
            assert_near(game.position(head), [0.0, 1.76]);
            for frame in 0..20 {
                game.transform(platform).translation += Vec3::new(0.1, 0.05, 0.0);
                game.transform(head).scale.x = if [1, 4, 15].contains(&frame) {
                    -1.0
                } else {
                    1.0
                };
                game.want(head, [0.25, -0.1]);
                assert_eq!(game.update(), 0);
                assert!(game.get::<CharacterOutput>(head).ground.is_some());
            }
            assert_near(game.position(head), [7.0, 2.96]);
        }
    }
}

#[test]
fn a_concave_character_walks_over_tiles_and_is_stood_on() {
    let mut game = Game::new();
    let floor = Shape::tiles([1.0, 1.0], (-9..20).map(|x| [x, -1]));
    game.spawn([0.0, 0.0], (Collider::from(floor), FixedBody));
    let ring = [
        [-2.0, 0.0],
        [2.0, 0.0],
        [2.0, 2.0],
        [1.0, 1.0],
        [-1.0, 1.0],
        [-2.0, 2.0],
    ];
    let cart = game.spawn([0.0, 0.01], hero());
    game.entity(cart)
        .insert(Collider::from(Shape::polygon(ring)));
    let rider = game.spawn([0.0, 1.52], hero());
    for frame in 0..30 {
        game.want(cart, [if frame == 0 { 0.0 } else { 0.3 }, -0.1]);
        game.want(rider, [0.0, -0.1]);
        assert_eq!(game.update(), 0);
    }
    assert_near(game.position(rider), [8.7, 1.52]);
    let ground = game.get::<CharacterOutput>(rider).ground.unwrap();
    let deck = hitgrid::Part::Edge { ring: 0, index: 3 };
    assert_eq!((ground.entity, ground.part), (cart, deck));
}

#[test]
fn a_crowd_member_names_the_walls_and_the_hero_that_it_is_against() {
    let mut game = Game::new();
    let side = game.spawn([0.0, -1.5], wall(99.0, 2.0));
    let hero = game.spawn(
        [3.0, 0.0],
        (Collider::circle(0.5), SlideController::new(SKIN)),
    );
    let member = (
        Collider::circle(0.49),
        SlideController::new(SKIN),
        CrowdMember::default(),
    );
    let [front, back, far] =
        [[1.0, 0.0], [0.0, 0.0], [0.0, 50.0]].map(|it| game.spawn(it, member.clone()));
    for _ in 0..30 {
        hits(&mut game);
        for it in [front, back, far] {
            game.want(it, [0.05, -0.05]);
        }
        game.update();
    }
    let mut met = HashSet::<_>::from_iter(hits(&mut game));
    met.retain(|it| it.0 != hero);
    assert_eq!(met, [(front, side), (front, hero), (back, side)].into());
    let surfaces = game.get::<SlideOutput>(back).surfaces;
    assert_near(surfaces[0].normal, Vec2::Y);
    assert_near(surfaces[0].point, [game.position(back).x, -0.5]);
}

/// Rock tiles about a clearing, with a ramp and a step.
fn cave(game: &mut Game, random: &mut dyn FnMut(usize) -> usize) {
    let cells = (-9..9).flat_map(|x| (-9..9).map(move |y: i32| [x, y]));
    let is_rock = |&[x, y]: &[i32; 2]| match x.abs().max(y.abs()) {
        0..3 => false,
        3..7 => random(9) == 0,
        _ => true,
    };
    let rock = Shape::tiles([1.0, 1.0], Vec::from_iter(cells.filter(is_rock)));
    let ramp = Shape::polygon([[-3.0, -6.0], [4.0, -6.0], [4.0, -3.5]]);
    let step = Shape::polygon([[-6.0, -6.0], [-4.0, -6.0], [-4.0, -5.8], [-6.0, -5.8]]);
    for shape in [rock, ramp, step] {
        game.spawn([0.0, 0.0], (Collider::from(shape), Welded));
    }
}

#[test]
fn a_controller_with_parts_moves_as_the_one_shape_that_they_make() {
    use hitgrid::{Pose, Rot};

    let shapes = [Shape::circle(0.3), Shape::rectangle(0.8, 0.4)].map(Result::unwrap);
    // Its slit is too narrow for anything to get into.
    let slit = [
        [0.4, -0.2],
        [0.4, 0.2],
        [-0.4, 0.2],
        [-0.4, 0.001],
        [0.0, 0.0],
        [-0.4, 0.0],
        [-0.4, -0.2],
    ];
    for seed in 0..4 {
        for kind in 0..3 {
            let mut games = [(); 2].map(|()| Game::new());
            games.iter_mut().for_each(|it| cave(it, &mut random(seed)));
            let mut random = random(seed + 1000);
            let heads = games.each_mut().map(|game| match kind {
                0 => game.spawn([0.0, 0.0], SlideController::new(SKIN)),
                1 => game.spawn(
                    [0.0, 0.0],
                    (SlideController::new(SKIN), CrowdMember::default()),
                ),
                _ => game.spawn(
                    [0.0, 0.0],
                    CharacterController::new(character().with_step_height(0.3).unwrap()),
                ),
            });
            let mut children = Vec::new();
            for index in 0..3 {
                let at = [(); 2].map(|()| random(100) as f32 / 100.0 - 0.5);
                let (shape, angle) = (&shapes[random(2)], random(4) as f32 * PI / 4.0);
                let own = match index > 0 && *shape == shapes[1] && seed % 2 == 0 {
                    true => Shape::polygon(slit).unwrap(),
                    false => shape.clone(),
                };
                let part = games[0].spawn(at, (Collider::from(own), ChildOf(heads[0])));
                games[0].transform(part).rotate_z(angle);
                children.push((
                    Pose::new(Vec2::from(at), Rot::from_radians(angle.into())),
                    shape.clone(),
                ));
            }
            games[1]
                .entity(heads[1])
                .insert(Collider::from(Shape::compound(children)))
                .remove::<CrowdMember>();
            for leg in 0..20 {
                let by =
                    Vec2::from_angle(random(16) as f32 * PI / 8.0) * [0.1, 0.3, 2.0][random(3)];
                for _ in 0..5 {
                    let from = games[1].transform(heads[1]).translation;
                    games[0].transform(heads[0]).translation = from;
                    let [got, wanted] = [0, 1].map(|it| {
                        games[it].want(heads[it], by);
                        assert_eq!(games[it].update(), 0);
                        games[it].position(heads[it])
                    });
                    let place = format!("kind {kind}, seed {seed}, leg {leg}");
                    assert!(
                        got.distance(wanted) < SKIN,
                        "{place}: {got} is not {wanted}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_character_crouches_on_a_lift_by_changing_its_only_part() {
    let mut game = Game::new();
    let lift = game.spawn([0.0, -0.51], Collider::rectangle(9.0, 1.0));
    let head = game.spawn([0.0, 0.0], CharacterController::new(character()));
    let part = game.spawn([0.0, 0.0], ChildOf(head));
    for frame in 0..20 {
        let height = [2.0, 1.0][frame / 3 % 2];
        let place = Transform::from_xyz(0.0, height / 2.0, 0.0);
        (game.entity(part)).insert((Collider::rectangle(1.0, height), place));
        game.want(head, [0.0, -0.1]);
        assert_eq!(game.update(), 0);
        assert_near(game.position(head), Vec2::new(0.2, 0.1) * frame as f32);
        game.transform(lift).translation += Vec3::new(0.2, 0.1, 0.0);
    }
}

#[test]
fn a_controller_with_parts_walks_round_a_world_that_wraps() {
    each_controller(|game, head| {
        game.state().set_period([Some(10.0), None]).unwrap();
        let floor = Shape::tiles([1.0, 1.0], (0..10).map(|x| [x, -1]));
        let floor = game.spawn([0.0, 0.0], (Collider::from(floor), FixedBody));
        game.entity(head).remove::<Collider>();
        for x in [-0.5, 0.5] {
            game.spawn([x, 0.0], (Collider::rectangle(1.0, 1.0), ChildOf(head)));
        }
        for _ in 0..50 {
            game.transform(head).translation.x %= 10.0;
            game.want(head, [0.7, -0.1]);
            assert_eq!(game.update(), 0);
            assert_eq!(hits(game), [(head, floor)]);
        }
        assert_near(game.position(head), [5.0, 0.51]);
    });
}
