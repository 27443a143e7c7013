//! Characters that stack, ride and push each other.

use hitgrid::{BodyId, Character, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};
use crate::yard::{FALL, SKIN, Yard, assert_near, block, character, one_way, rectangle};

/// Each unit box by its place along the floor, and how many are under it.
const PILES: [&[(f64, usize)]; 6] = [
    &[(0.0, 0), (0.0, 1)],
    &[(0.0, 0), (0.0, 1), (0.0, 2), (0.0, 3), (0.0, 4)],
    &[(0.0, 0), (1.0, 0), (2.0, 0), (3.0, 0)],
    &[(0.0, 0), (1.0, 0), (0.0, 1), (1.0, 1)],
    &[(0.0, 0), (1.0, 0), (2.0, 0), (0.4, 1), (1.4, 1), (0.8, 2)],
    &[(0.0, 0), (1.0, 0), (0.5, 1)],
];

/// On a platform that is one box, a one-way edge, or many welded boxes.
fn pile(boxes: &[(f64, usize)], form: usize) -> (Yard, Vec<BodyId>) {
    let mut yard = Yard::default();
    for &(x, level) in boxes {
        let at = [x * (1.0 + SKIN), 0.5 + SKIN + level as f64 * (1.0 + SKIN)];
        yard.spawn(rectangle(1.0, 1.0), at, character());
    }
    let platform = match form {
        0 => vec![yard.add(block([-9.0, 9.0], [-0.5, 0.0]))],
        1 => vec![yard.add(one_way(0.0))],
        _ => yard.weld(&Vec::from_iter(
            (-3..7).map(|x| [f64::from(x) + 0.01, -0.5]),
        )),
    };
    (yard, platform)
}

fn rides() -> impl Iterator<Item = (usize, usize, Vec2)> {
    let ways = (0..8).flat_map(|it| {
        [0.004, 0.05, 0.3].map(|speed| Rot::from_degrees(45.0 * f64::from(it)).apply([speed, 0.0]))
    });
    ways.flat_map(|by| (0..18).map(move |it| (it / 3, it % 3, by)))
}

#[test]
fn piles_ride_exactly_in_any_order() {
    let mut dice = Dice::new(1, Style::Smooth);
    for ((index, form, by), shuffle) in
        rides().flat_map(|it| (0..4).map(move |shuffle| (it, shuffle)))
    {
        let (boxes, (mut yard, platform)) = (PILES[index], pile(PILES[index], form));
        let starts = Vec::from_iter((0..boxes.len()).map(|it| yard.at(it)));
        let (mut order, mut moved) = (Vec::from_iter(0..boxes.len()), Vec2::ZERO);
        for frame in 0..40 {
            match (shuffle, frame) {
                (1, 0) => order.reverse(),
                (2, 0) | (3, _) => {
                    (1..order.len()).for_each(|it| order.swap(it, dice.below(it + 1)))
                }
                _ => {}
            }
            // It starts, turns back, and stops.
            let by = by * [0.0, 1.0, -1.0, 0.0][usize::div_ceil(frame, 15)];
            yard.shift(&platform, by);
            moved += by;
            let context =
                format!("pile {index} on form {form} by {by:?}, order {shuffle}, frame {frame}");
            for &it in &order {
                assert!(!yard.move_one(it, FALL).is_crushed(), "{it} of {context}");
            }
            for (it, &start) in starts.iter().enumerate() {
                let lag = start + moved - yard.at(it);
                assert!(lag.length() < 1e-6, "{it} of {context}: {lag:?}");
            }
            if frame == 20 {
                yard.world = World::from_bytes(&yard.world.to_bytes()).unwrap();
            }
        }
    }
}

#[test]
fn piles_ride_exactly_on_a_platform_that_outruns_their_size() {
    let wall = Vec::from_iter((0..9).map(|it| ((it % 3) as f64, it / 3)));
    for seed in 0..200 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let boxes = dice.pick(&[PILES[3], PILES[4], PILES[5], &wall]);
        let (mut yard, platform) = pile(boxes, dice.below(3));
        let (speed, turn) = (dice.range(0.5, 1.9), dice.pick(&[0.0, 15.0, 100.0, 180.0]));
        let mut by = Rot::from_degrees(15.0 * dice.below(24) as f64).apply([speed, 0.0]);
        let mut order = Vec::from_iter(0..boxes.len());
        yard.move_all(0, 0.0);
        for frame in 0..12 {
            if frame == 0 || seed % 2 == 0 {
                (1..order.len()).for_each(|it| order.swap(it, dice.below(it + 1)));
            }
            by = Rot::from_degrees(turn).apply(by);
            yard.shift(&platform, by);
            for &it in &order {
                let moved = yard.move_one(it, FALL);
                assert!(
                    moved.translation().distance(by) < 1e-6 && !moved.is_crushed(),
                    "seed {seed}, frame {frame}, {it} of {order:?} by {by:?}: {moved:?}"
                );
            }
        }
    }
}

#[test]
fn a_stack_and_a_row_of_a_hundred_ride() {
    let lines = [
        Vec::from_iter((0..100).map(|it| (0.0, it))),
        Vec::from_iter((0..100).map(|it| (f64::from(it), 0))),
    ];
    for (boxes, is_reversed) in lines.iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut yard, lifts) = pile(boxes, 0);
        let lift = lifts[0];
        yard.world
            .set_shape(lift, block([-9.0, 199.0], [-0.5, 0.0]))
            .unwrap();
        yard.move_all(0, 0.0);
        for _ in 0..2 {
            yard.shift(&[lift], [0.1, 0.05]);
            for it in (0..100).map(|it| if is_reversed { 99 - it } else { it }) {
                assert!(!yard.move_one(it, FALL).is_crushed());
            }
        }
        assert_near(yard.at(0), [0.2, 0.61]);
    }
}

#[test]
fn a_hero_walks_along_crates_on_a_lift_in_any_order() {
    for (by, is_first) in [[0.1, 0.2], [-0.1, -0.2]]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let (mut yard, lift) = pile(&[(0.0, 1), (0.0, 0), (1.0, 0), (2.0, 0), (3.0, 0)], 0);
        yard.move_all(0, 0.0);
        for _ in 0..25 {
            yard.shift(&lift, by);
            for it in (0..5).map(|it| if is_first { it } else { 4 - it }) {
                let run = Vec2::X * if it == 0 { 0.1 } else { 0.0 };
                let moved = yard.move_one(it, FALL + run);
                assert_near(moved.translation(), run + Vec2::from(by));
                assert_near(moved.ground_motion(), by);
            }
        }
    }
}

#[test]
fn a_row_that_a_piston_crushes_keeps_its_order() {
    for (count, speed, order) in (2..5).flat_map(|count| {
        [0.03, 0.2, 0.7]
            .into_iter()
            .flat_map(move |speed| (0..3).map(move |order| (count, speed, order)))
    }) {
        let (mut yard, _) = pile(&PILES[2][..count], 0);
        let piston = yard.add(block([-20.0, -0.51], [0.01, 4.0]));
        yard.add(Shape::segment([5.0, -9.0], [5.0, 9.0]).unwrap());
        yard.move_all(0, 0.0);
        let (frames, mut crushes) = ((7.0 / speed) as usize, Vec::new());
        for frame in 0..2 * frames {
            yard.shift(
                &[piston],
                [if frame < frames { speed } else { -speed }, 0.0],
            );
            let moved = match order {
                0 => Vec::from_iter((0..count).map(|it| yard.move_one(it, FALL))),
                1 => Vec::from_iter((0..count).rev().map(|it| yard.move_one(it, FALL))),
                _ => yard.move_all(0, 0.0),
            };
            crushes.push(moved.iter().any(|it| it.is_crushed()));
            let places = Vec::from_iter((0..count).map(|it| yard.at(it).x).chain([5.5]));
            // One that moves before its pusher trails by a frame.
            let least = 1.0 - if order == 1 { speed } else { 0.0 };
            assert!(
                places.windows(2).all(|it| it[1] - it[0] > least - 1e-6),
                "{count} at {speed} in order {order}, frame {frame}: {places:?}"
            );
        }
        assert!(crushes[frames - 1] && !crushes[2 * frames - 1]);
    }
}

#[test]
fn a_row_of_balls_that_a_piston_crushes_stays_in_line() {
    for seed in 0..60 {
        let (mut dice, mut yard) = (Dice::new(seed, Style::Smooth), Yard::default());
        let mut order = Vec::from_iter(0..2 + dice.below(3));
        for &it in &order {
            yard.spawn(
                Shape::circle(0.5).unwrap(),
                [0.51 + 1.01 * it as f64, 0.51],
                character(),
            );
        }
        yard.floor();
        let piston = yard.add(block([-12.0, 0.0], [0.0, 4.0]));
        yard.add(Shape::segment([6.0, -9.0], [6.0, 9.0]).unwrap());
        yard.move_all(0, 0.0);
        (1..order.len()).for_each(|it| order.swap(it, dice.below(it + 1)));
        let speed = dice.pick(&[0.2, 0.7, 1.5]);
        let frames = (7.0 / speed) as usize;
        for frame in 0..2 * frames {
            yard.shift(
                &[piston],
                [if frame < frames { speed } else { -speed }, 0.0],
            );
            for &it in &order {
                yard.move_one(it, FALL);
                let at = yard.at(it);
                // With no room at all, it may give up its skin.
                assert!(
                    (at.y - 0.51).abs() < SKIN + 1e-6,
                    "seed {seed}, frame {frame}, {it}: {at:?}"
                );
            }
        }
        // One that trails by more than its size can be overtaken.
        let is_in_order = (1..order.len()).all(|it| yard.at(it).x - yard.at(it - 1).x > 1.0 - 1e-6);
        assert!(is_in_order || speed > 1.0, "seed {seed}");
    }
}

#[test]
fn a_stack_that_a_fast_lift_has_crushed_comes_down_in_order() {
    for seed in 0..200 {
        let (mut dice, mut yard) = (Dice::new(seed, Style::Smooth), Yard::default());
        let shape = [rectangle(1.0, 1.0), Shape::circle(0.5).unwrap()][dice.below(2)].clone();
        let mut order = Vec::from_iter(0..2 + dice.below(3));
        for &it in &order {
            yard.spawn(shape.clone(), [0.0, 0.51 + 1.01 * it as f64], character());
        }
        let lift = yard.add(block([-4.0, 4.0], [-12.0, 0.0]));
        yard.add(Shape::segment([-9.0, 6.0], [9.0, 6.0]).unwrap());
        yard.move_all(0, 0.0);
        (1..order.len()).for_each(|it| order.swap(it, dice.below(it + 1)));
        let speed = dice.pick(&[0.7, 1.0, 1.5]);
        let frames = (dice.range(5.0, 9.0) / speed).ceil() as usize;
        for (by, count, crushes) in [
            (speed, frames, true),
            (-speed, frames, false),
            (0.0, 99, false),
        ] {
            let mut is_crushed = false;
            for _ in 0..count {
                yard.shift(&[lift], [0.0, by]);
                let moved = Vec::from_iter(order.iter().map(|&it| yard.move_one(it, FALL)));
                is_crushed = moved.iter().any(|it| it.is_crushed());
            }
            assert_eq!(is_crushed, crushes, "seed {seed}, after going by {by}");
        }
        for it in order {
            let error = yard
                .at(it)
                .distance(Vec2::new(0.0, 0.51 + 1.01 * it as f64));
            assert!(error < 4.0 * SKIN, "seed {seed}, {it}: {:?}", yard.at(it));
        }
    }
}

#[test]
fn a_group_rides_exactly() {
    for (index, form, by) in
        rides().flat_map(|(index, form, by)| [(index, form, by), (index, form, by * 9.0)])
    {
        let (mut yard, platform) = pile(PILES[index], form);
        yard.ids.reverse();
        yard.move_all(0, 0.0);
        for frame in 0..12 {
            let by = if frame < 6 { by } else { -by };
            yard.shift(&platform, by);
            for moved in yard.move_all(0, 0.0) {
                let errors = [moved.translation(), moved.ground_motion()].map(|it| it.distance(by));
                assert!(
                    errors[0].max(errors[1]) < 1e-6
                        && moved.ground().is_some()
                        && !moved.is_crushed(),
                    "pile {index} on form {form} by {by:?}, frame {frame}: {moved:?}"
                );
            }
        }
    }
}

#[test]
fn a_stack_rides_a_lift_that_moves_before_anyone_has() {
    for (order, skins) in [[0, 1], [1, 0]].into_iter().flat_map(|it| {
        [[0.05, 0.05], [0.01, 0.01], [0.05, 0.01], [0.01, 0.2]].map(|skins| (it, skins))
    }) {
        let mut yard = Yard::default();
        for (y, skin) in [8.05, 24.1].into_iter().zip(skins) {
            yard.spawn(
                rectangle(16.0, 16.0),
                [0.0, y],
                Character::new(Vec2::Y, skin).unwrap(),
            );
        }
        let lift = yard.add(block([-40.0, 40.0], [-8.0, 0.0]));
        for frame in 1..=300 {
            yard.shift(&[lift], [0.0, 0.25]);
            assert!(
                order
                    .iter()
                    .all(|&it| !yard.move_one(it, [0.0, -0.2]).is_crushed()),
                "{order:?} {skins:?} {frame}"
            );
            let [low, high] = [0, 1].map(|it| yard.at(it).y - 0.25 * f64::from(frame));
            assert!(
                (8.0..8.06).contains(&low) && (23.7..24.3).contains(&high),
                "{order:?} {skins:?} {frame}: {low} {high}"
            );
        }
    }
}

#[test]
fn a_stack_is_crushed_by_a_ceiling_and_a_row_is_held_by_a_wall() {
    for order in [[0, 1], [1, 0]] {
        let (mut yard, lift) = pile(PILES[0], 0);
        yard.add(block([-9.0, 9.0], [3.0, 3.1]));
        for frame in 0..20 {
            yard.shift(&lift, [0.0, if frame > 0 { 0.07 } else { 0.0 }]);
            let crushed = order.map(|it| yard.move_one(it, FALL).is_crushed());
            assert_eq!(crushed.contains(&true), frame >= 15, "frame {frame}");
            assert!(yard.at(1).y <= 2.5 && yard.at(0).y < yard.at(1).y - 0.9);
        }

        let (mut yard, belt) = pile(&PILES[2][..2], 0);
        yard.add(block([2.5, 3.0], [0.1, 3.0]));
        for frame in 0..30 {
            yard.shift(&belt, [0.1, 0.0]);
            assert!(
                order
                    .iter()
                    .all(|&it| !yard.move_one(it, FALL).is_crushed())
            );
            assert!(yard.deepest() == 0.0, "frame {frame}");
        }
        assert_near(yard.at(0), [0.98, 0.51]);
    }
}

#[test]
fn a_character_that_is_no_longer_moved_is_in_the_way() {
    let (mut yard, belt) = pile(&PILES[2][..2], 0);
    yard.move_all(0, 0.0);
    for _ in 0..30 {
        yard.shift(&belt, [0.1, 0.0]);
        yard.go(FALL);
    }
    assert_near(yard.at(0), [0.0, 0.51]);
}

/// The first is a hero, and the others are crates.
fn with_crates(boxes: &[(f64, usize)], form: usize) -> (Yard, Vec<BodyId>) {
    let (mut yard, platform) = pile(boxes, form);
    yard.characters[1..].fill(character().with_pushable(true));
    yard.move_all(0, 0.0);
    (yard, platform)
}

#[test]
fn a_hero_pushes_crates_at_its_own_speed_on_ground_that_moves() {
    let loads: [&[_]; 3] = [
        PILES[2],
        &[(3.0, 0), (2.0, 0), (1.0, 0), (0.0, 0)],
        &[(0.0, 0), (1.0, 0), (2.0, 0), (1.0, 1), (2.0, 1)],
    ];
    for (index, form, by) in rides().filter(|it| it.0 < 3) {
        for speed in [0.003, 0.1] {
            let (mut yard, platform) = with_crates(loads[index], form);
            let run = if index == 1 { -speed } else { speed };
            for frame in 0..20 {
                yard.shift(&platform, by);
                let moved = yard.move_all(0, run);
                let is_steady = moved.iter().all(|it| {
                    it.translation().distance(by + Vec2::X * run) < 1e-6 && !it.is_crushed()
                });
                assert!(
                    is_steady && yard.deepest() == 0.0,
                    "load {index} on form {form} by {by:?} at {speed}, frame {frame}: {moved:?}"
                );
                assert!(
                    moved[0].wall().is_none()
                        && moved[0]
                            .surfaces()
                            .iter()
                            .any(|it| it.body() == yard.ids[1])
                );
            }
        }
    }
}

#[test]
fn crates_stop_at_a_wall_a_steep_slope_or_one_that_is_not_pushable() {
    for stop in 0..3 {
        let (mut yard, _) = with_crates(&PILES[2][..3], 0);
        match stop {
            0 => _ = yard.add(Shape::segment([5.0, 0.0], [5.0, 3.0]).unwrap()),
            1 => _ = yard.add(Shape::polygon([[5.0, 0.0], [7.0, 0.0], [7.0, 4.0]]).unwrap()),
            _ => yard.spawn(rectangle(1.0, 1.0), [5.5, 0.51], character()),
        }
        for _ in 0..40 {
            assert!(
                yard.move_all(0, 0.13).iter().all(|it| !it.is_crushed()) && yard.deepest() == 0.0
            );
        }
        assert!(
            yard.at(2).distance(Vec2::new(4.49, 0.51)) < SKIN,
            "{stop}: {:?}",
            yard.at(2)
        );
        assert_eq!(
            yard.move_all(0, 0.13)[0].wall().map(|it| it.body()),
            Some(yard.ids[1])
        );
    }
}

#[test]
fn crates_are_pushed_over_a_hill() {
    for hero in [rectangle(1.0, 1.0), Shape::circle(0.5).unwrap()] {
        let (mut yard, _) = with_crates(&PILES[2][..3], 0);
        yard.floor();
        yard.world.set_shape(yard.ids[0], hero).unwrap();
        yard.add(Shape::polygon([[4.0, 0.0], [14.0, 0.0], [10.0, 1.5], [8.0, 1.5]]).unwrap());
        for frame in 0..200 {
            let moved = yard.move_all(0, 0.1);
            assert!(
                moved.iter().all(|it| !it.is_crushed()) && yard.deepest() == 0.0,
                "frame {frame}"
            );
        }
        assert!(
            yard.at(0).x > 19.5 && yard.at(2).x > yard.at(0).x + 2.0,
            "{:?}",
            yard.at(0)
        );
    }
}

#[test]
fn a_lively_group_on_a_lift_never_overlaps_and_is_never_crushed() {
    for seed in 0..40 {
        let (mut dice, mut yard) = (Dice::new(seed, Style::Smooth), Yard::default());
        let tub = [[-5.0, 40.0], [-5.0, 0.0], [5.0, 0.0], [5.0, 40.0]];
        let tub = yard.add(Shape::polyline(tub).unwrap());
        for index in 0..8 {
            let shape = [
                rectangle(1.0, 1.0),
                rectangle(0.6, 1.4),
                Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.4).unwrap(),
            ][dice.below(3)]
            .clone();
            let character = character()
                .with_pushable(dice.one_in(2))
                .with_step_height(0.2)
                .unwrap();
            yard.spawn(
                shape,
                [dice.range(-3.0, 3.0), 1.0 + 1.5 * f64::from(index)],
                character,
            );
        }
        let (mut wanted, mut by) = (vec![Vec2::ZERO; 8], Vec2::ZERO);
        for frame in 0..300 {
            if frame % 30 == 29 {
                by = dice.point(0.08);
            }
            yard.shift(&[tub], by);
            let moved =
                Character::move_group(&mut yard.characters, &mut yard.world, &yard.ids, &wanted)
                    .unwrap();
            let depth = yard.deepest();
            assert!(
                moved.iter().all(|it| !it.is_crushed()) && depth < 1e-6,
                "seed {seed}, frame {frame}: {depth} {:?}",
                Vec::from_iter(moved.iter().map(|it| it.is_crushed()))
            );
            for (wanted, moved) in wanted.iter_mut().zip(moved) {
                if dice.one_in(30) {
                    wanted.x = dice.pick(&[-0.1, 0.0, 0.1]);
                }
                wanted.y = match moved.ground() {
                    Some(_) if dice.one_in(40) => 0.25,
                    Some(_) => -0.01,
                    None => wanted.y - 0.01,
                };
            }
        }
    }
}

#[test]
fn a_bad_group_is_refused_and_moves_nothing() {
    let (mut yard, _) = pile(PILES[0], 0);
    yard.world
        .set_pose(yard.ids[0], Pose::at([5.0, 5.0]))
        .unwrap();
    let (before, [a, b]) = (yard.world.to_bytes(), [yard.ids[0], yard.ids[1]]);
    let nan = Vec2::new(f64::NAN, 0.0);
    for (count, ids, wanted) in [
        (2, [a, a], [FALL; 2]),
        (2, [a, b], [FALL, nan]),
        (1, [a, b], [FALL; 2]),
    ] {
        assert!(
            Character::move_group(
                &mut yard.characters[..count],
                &mut yard.world,
                &ids,
                &wanted
            )
            .is_err()
        );
    }
    assert!(yard.world.to_bytes() == before && yard.characters == [character(), character()]);
}
