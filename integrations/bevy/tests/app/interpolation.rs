//! Motion between fixed steps.

use super::*;

use std::time::Duration;

use bevy_time::{TimePlugin, TimeUpdateStrategy};

/// A ball that slides by 1 in each of 64 steps a second, seen 144 times a second.
fn game(extra: impl Bundle) -> (Game, Entity) {
    let mut game = Game::with(HitgridPlugin::default());
    (game.app.add_plugins(TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 144,
        ))
        .add_systems(
            FixedUpdate,
            |mut ball: Single<(&mut SlideController, &mut Transform)>| {
                ball.0.translation = Vec2::X;
                ball.1.rotate_z(0.01);
            },
        );
    let ball = game.spawn(
        [0.0, 0.0],
        (Collider::circle(0.5), SlideController::new(SKIN), extra),
    );
    (0..9).for_each(|_| game.app.update());
    (game, ball)
}

fn next_move(game: &mut Game, ball: Entity) -> f32 {
    let before = game.position(ball).x;
    game.app.update();
    game.position(ball).x - before
}

#[test]
fn every_frame_shows_the_same_motion_and_the_bodies_see_none_of_it() {
    let (mut smooth, ball) = game(InterpolatedTransform::default());
    let (mut plain, _) = game(());
    for _ in 0..288 {
        smooth.transform(ball).translation.z += 1.0;
        let before = smooth.transform(ball).rotation;
        assert!((next_move(&mut smooth, ball) - 64.0 / 144.0).abs() < 1e-3);
        assert!(
            ((smooth.transform(ball).rotation * before.inverse()).z * 2.0 - 0.64 / 144.0).abs()
                < 1e-4
        );
        plain.app.update();
        let [a, b] =
            [&mut smooth, &mut plain].map(|it| it.state().world().bodies().next().unwrap().pose());
        assert_eq!(a, b);
    }
}

#[test]
fn a_jump_is_not_shown_on_its_way() {
    let (mut game, ball) = game(InterpolatedTransform::default());
    game.transform(ball).translation.x = 100.0;
    game.app.update();
    assert!((100.0..=101.0).contains(&game.position(ball).x));

    game.app.add_systems(
        FixedUpdate,
        (move |mut it: Query<&mut Transform>, mut state: ResMut<CollisionWorld>| {
            it.get_mut(ball).unwrap().translation.x = 200.0;
            state.teleport(ball);
        })
        .run_if(run_once),
    );
    for _ in 0..9 {
        game.app.update();
        assert!(!(103.0..200.0).contains(&game.position(ball).x));
    }
    assert!(game.position(ball).x > 200.0);
}

/// Does something once, after a step. `shown` judges each frame's move of the ball.
fn after_a_step(edit: fn(&mut World, Entity), shown: impl Fn(f32, f32) -> bool) {
    let (mut game, ball) = game(InterpolatedTransform::default());
    let edit = (move |ecs: &mut World| edit(ecs, ball)).run_if(run_once);
    (game.app).add_systems(FixedPostUpdate, edit.after(HitgridSystems::Step));
    for _ in 0..9 {
        let before = game.position(ball).x;
        game.app.update();
        let after = game.position(ball).x;
        assert!(shown(before, after), "from {before} to {after}");
    }
}

#[test]
fn a_portal_that_is_read_after_the_step_is_a_jump() {
    after_a_step(
        |ecs, ball| {
            ecs.get_mut::<Transform>(ball).unwrap().translation.x = 200.0;
            ecs.resource_mut::<CollisionWorld>().teleport(ball);
        },
        |_, after| !(9.0..200.0).contains(&after),
    );
}

#[test]
fn boarding_a_ship_is_not_shown_as_a_move() {
    after_a_step(
        |ecs, ball| {
            let ship = ecs.spawn(Transform::from_xyz(500.0, 0.0, 0.0)).id();
            ecs.get_mut::<Transform>(ball).unwrap().translation.x -= 500.0;
            ecs.entity_mut(ball).insert(ChildOf(ship));
        },
        |before, after| (0.0..1.5).contains(&(after - before)),
    );
}

#[test]
fn what_comes_out_of_a_pool_is_not_shown_on_its_way_and_a_flip_is_not_shown_edge_on() {
    let (mut game, _) = game(());
    let [pooled, flipped] =
        [(); 2].map(|()| game.spawn([0.0, 9.0], InterpolatedTransform::default()));
    let play = move |ecs: &mut World, mut step: Local<u32>| {
        *step += 1;
        ecs.get_mut::<Transform>(flipped).unwrap().rotate_y(PI);
        let mut it = ecs.entity_mut(pooled);
        match *step {
            2 => it.insert(Disabled),
            4 => (it.remove::<Disabled>()).insert(Transform::from_xyz(50.0, 9.0, 0.0)),
            _ => &mut it,
        };
    };
    game.app.add_systems(FixedUpdate, play);
    for _ in 0..20 {
        game.app.update();
        assert!([0.0, 50.0].contains(&game.transform(pooled).translation.x));
        assert!(game.transform(flipped).right().x.abs() > 0.999);
    }
    assert_eq!(game.position(pooled).x, 50.0);
}

/// As in lightyear, which runs `FixedMain` again in `PreUpdate`.
#[test]
fn a_replay_in_every_frame_leaves_the_motion_smooth() {
    #[derive(Resource)]
    struct Saved(Transform, CollisionWorld);

    let (mut game, ball) = game(InterpolatedTransform::default());
    let save = move |ecs: &mut World| {
        let state = ecs.resource::<CollisionWorld>().clone();
        ecs.insert_resource(Saved(*ecs.get(ball).unwrap(), state));
    };
    let replay = move |ecs: &mut World| {
        if let Some(Saved(transform, state)) = ecs.remove_resource() {
            *ecs.get_mut(ball).unwrap() = transform;
            *ecs.resource_mut() = state;
            ecs.run_schedule(FixedMain);
        }
    };
    (game.app.add_systems(FixedFirst, save)).add_systems(PreUpdate, replay);
    for _ in 0..50 {
        assert!((next_move(&mut game, ball) - 64.0 / 144.0).abs() < 1e-3);
    }
}
