//! The platformer example, played from scripts.

use hitgrid::Vec2;

use crate::game::SKIN;
use crate::replay::replay;

const WALKTHROUGH: &str = include_str!("../../examples/platformer/walkthrough.txt");

/// The player is 0.6 wide and 1 tall, and keeps a skin from the wall on its right and the floor.
#[track_caller]
fn assert_ends_in_corner(script: &str, corner: [f64; 2], coins: u32) {
    let game = replay(script).unwrap();
    let expected = Vec2::from(corner) + Vec2::new(-0.3 - SKIN, 0.5 + SKIN);
    let position = game.player_position();
    assert!(
        position.distance(expected) < 1e-9,
        "{position:?}, not {expected:?}"
    );
    assert_eq!(game.coins, coins);
}

#[test]
fn the_walkthrough_ends_on_the_platform_at_the_far_wall() {
    assert_ends_in_corner(WALKTHROUGH, [30.0, 4.0], 4);
}

#[test]
fn glass_that_is_not_shot_stops_the_player() {
    assert_ends_in_corner(&WALKTHROUGH.replace("fire", ""), [21.99, 4.0], 3);
}

#[test]
fn without_a_jump_the_player_passes_under_the_platform() {
    assert_ends_in_corner("400 right", [30.0, 0.0], 3);
}

#[test]
fn the_player_pushes_the_crate_to_the_wall_and_both_ride_the_lift() {
    let game = replay("240 left").unwrap();
    assert!(game.crate_position().distance(Vec2::new(0.41, 5.41)) < 1e-9);
    assert!(game.player_position().distance(Vec2::new(1.12, 5.51)) < 1e-9);
}

#[test]
fn a_bad_script_is_refused_with_its_line() {
    let error = replay("10 right\n5 fly").err().unwrap();
    assert_eq!(
        error.to_string(),
        "line 2: `fly` is not left, right, jump or fire"
    );
}
