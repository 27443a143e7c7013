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
