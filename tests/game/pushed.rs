//! A character among bodies that move, are teleported, or that it starts in.

use hitgrid::{Body, Character, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};
use crate::yard::{FALL, SKIN, Yard, assert_near, block, character, heroes, one_way, rectangle};

#[test]
fn welded_boxes_push_as_one_polygon_does() {
    let mut dice = Dice::new(1, Style::Smooth);
    let ball = Shape::circle(0.4).unwrap();
    let given = [
        (rectangle(0.8, 1.8), 0.95, Vec2::new(0.05, 0.1)),
        (ball.clone(), 0.2, Vec2::new(0.45, 0.0)),
    ];
    let random = (0..300).map(|it| {
        let shape = [rectangle(0.8, 0.6), ball.clone()][it % 2].clone();
        (
            shape,
            dice.range(-0.4, 0.4),
            Vec2::new(dice.range(0.0, 1.5), dice.range(-0.2, 0.2)),
        )
    });
    for (shape, y, by) in given.into_iter().chain(random) {
        let mut yard = Yard::of(shape, [0.41, y], character());
        let wall = yard.weld(&[[-0.5, -0.5], [-0.5, 0.5]]);
        yard.go(Vec2::ZERO);
        yard.shift(&wall, by);
        assert_near(yard.go(Vec2::ZERO).translation(), [by.x, 0.0]);
    }
}

#[test]
fn a_welded_wall_that_turns_pushes_as_one_polygon_does() {
    for seed in 0..100 {
        let [welded, whole] = [true, false].map(|is_welded| {
            let mut dice = Dice::new(seed, Style::Smooth);
            let mut yard = Yard::of(
                heroes()[dice.below(2)].clone(),
                [0.41, dice.range(0.0, 1.0)],
                character(),
            );
            let wall = match is_welded {
                true => yard.weld(&Vec::from_iter((-8..8).map(|y| [-0.5, f64::from(y)]))),
                false => vec![yard.add(block([-1.0, 0.0], [-8.5, 7.5]))],
            };
            let motion = Pose::new(
                [dice.range(0.05, 0.5), dice.range(-0.3, 0.3)],
                Rot::from_degrees(dice.range(-2.0, 2.0)),
            );
            for _ in 0..7 {
                yard.go(Vec2::ZERO);
                for &id in &wall {
                    let pose = motion * yard.world.pose(id).unwrap();
                    yard.world.set_pose(id, pose).unwrap();
                }
            }
            yard.at(0)
        });
        assert_near(welded, whole);
    }
}

#[test]
fn ground_carries_it_at_any_speed() {
    let mut yard = Yard::of_hero([0.0, 0.91]);
    let floor = yard.floor();
    yard.go(FALL);
    for by in [[500.0, 0.0], [0.0, 1e4], [-1e6, -1e6], [0.1, 0.0]] {
        yard.shift(&[floor], by);
        let moved = yard.go(FALL);
        assert_near(moved.translation(), by);
        assert!(moved.ground().is_some());
    }
}

#[test]
fn a_body_that_is_moved_with_its_ship_is_carried_only_by_what_moves_in_the_ship() {
    let mut yard = Yard::of_hero([0.0, 0.91]);
    let (belt, mut ship) = (yard.floor(), Pose::IDENTITY);
    yard.go(FALL);
    for frame in 1..50 {
        let motion = Pose::new([0.3 * f64::from(frame), -0.2], Rot::from_degrees(3.0));
        ship = motion * ship;
        let pose = motion * yard.world.pose(yard.ids[0]).unwrap();
        yard.world.set_pose(yard.ids[0], pose).unwrap();
        let x = 0.1 * f64::from(frame);
        yard.world
            .set_pose(belt, ship * Pose::at([x, 0.0]))
            .unwrap();
        yard.characters[0].move_frame(motion).unwrap();
        yard.characters[0]
            .set_up(ship.rot().apply(Vec2::Y))
            .unwrap();
        assert!(yard.go(ship.rot().apply(FALL)).ground().is_some());
        assert_near(ship.apply_inverse(yard.at(0)), [x, 0.91]);
    }
    assert!(
        yard.characters[0]
            .move_frame(Pose::at([f64::NAN, 0.0]))
            .is_err()
    );
}

#[test]
fn each_child_of_a_compound_is_stopped_and_pushed() {
    let children = [
        (Pose::IDENTITY, heroes()[1].clone()),
        (Pose::at([0.8, 0.5]), rectangle(1.0, 0.2)),
    ];
    let hero = character()
        .with_step_height(0.3)
        .unwrap()
        .with_snap_distance(0.3)
        .unwrap();
    let mut yard = Yard::of(Shape::compound(children).unwrap(), [-3.0, 1.5], hero);
    yard.weld(&Vec::from_iter((-5..9).map(|x| [f64::from(x), -0.5])));
    yard.add(block([-1.0, 0.0], [0.0, 0.2]));
    let wall = yard.add(block([5.0, 6.0], [1.2, 3.0]));
    (0..150).for_each(|_| _ = yard.go([0.1, -0.1]));
    assert_near(yard.at(0), [3.69, 0.91]);
    yard.shift(&[wall], [-0.5, 0.0]);
    assert_near(yard.go(FALL).translation(), [-0.5, 0.0]);

    yard.world
        .set_shape(yard.ids[0], crate::common::ell())
        .unwrap();
    assert!(
        yard.characters[0]
            .move_body(&mut yard.world, yard.ids[0], FALL)
            .is_err()
    );
}

#[test]
fn only_what_is_not_teleported_carries_or_sweeps_it() {
    for (is_teleport, is_saved) in [(true, false), (true, true), (false, false), (false, true)] {
        let put = |yard: &mut Yard, id, at: [f64; 2]| {
            yard.go(Vec2::ZERO);
            [World::set_pose, World::teleport][usize::from(is_teleport)](
                &mut yard.world,
                id,
                Pose::at(at),
            )
            .unwrap();
            yard.world.step();
            if is_saved {
                yard.world = World::from_bytes(&yard.world.to_bytes()).unwrap();
            }
            yard.go(Vec2::ZERO).translation()
        };
        for distance in [0.1, 5.0, 30.0] {
            let mut yard = Yard::of_hero([0.0, 0.91]);
            let floor = yard.floor();
            assert_near(
                put(&mut yard, floor, [distance, 0.0]),
                [if is_teleport { 0.0 } else { distance }, 0.0],
            );
            // It is forgotten by the next move.
            yard.shift(&[floor], [0.5, 0.0]);
            assert_near(yard.go(FALL).translation(), [0.5, 0.0]);
        }
        let mut yard = Yard::of_hero([0.0, 0.0]);
        let other = yard.weld(&[[2.0, 0.0]])[0];
        assert_near(
            put(&mut yard, other, [-4.0, 0.0]),
            [if is_teleport { 0.0 } else { -4.91 }, 0.0],
        );
    }
}

#[test]
fn a_body_that_is_teleported_onto_it_pushes_it_the_short_way() {
    let mut yard = Yard::of_hero([0.0, 0.0]);
    let other = yard.weld(&[[2.0, 0.0]])[0];
    yard.go(Vec2::ZERO);
    yard.world.teleport(other, Pose::at([-0.7, 0.0])).unwrap();
    assert_near(yard.go(Vec2::ZERO).translation(), [0.21, 0.0]);
}

#[test]
fn a_wrap_of_the_platform_or_the_hero_does_not_lose_the_ride() {
    let mut yard = Yard::of_hero([0.0, 0.91]);
    yard.world.set_period([Some(12.0), None]).unwrap();
    let platform = yard.add(block([-2.0, 2.0], [-1.0, 0.0]));
    yard.go(FALL);
    for wrapped in [platform, yard.ids[0]] {
        yard.shift(&[platform], [0.25, 0.0]);
        yard.shift(&[wrapped], [-12.0, 0.0]);
        assert_near(yard.go(FALL).translation(), [0.25, 0.0]);
    }
}

#[test]
fn it_comes_out_of_welded_boxes_as_out_of_a_polygon() {
    for (shape, [x, y]) in heroes().into_iter().flat_map(|it| {
        [[0.0, -0.1], [0.5, -0.1], [0.3, 0.7], [0.0, -1.2]].map(|at| (it.clone(), at))
    }) {
        let mut yard = Yard::of(shape, [x, y], character());
        match y == -0.1 && x == 0.0 {
            true => yard.weld(&[[-1.0, -0.5], [0.0, -0.5], [1.0, -0.5]]),
            false => yard.weld(&Vec::from_iter(
                (0..45).map(|it| [f64::from(it % 9 - 4), -0.5 - f64::from(it / 9)]),
            )),
        };
        assert!(!yard.go(FALL).is_crushed());
        assert_near(yard.at(0), [x, 0.91]);
    }
}

#[test]
fn a_ball_comes_out_of_a_sharp_notch() {
    for (degrees, form) in [60.0f64, 85.0, 88.0]
        .into_iter()
        .flat_map(|it| [0, 1, 2].map(|form| (it, form)))
    {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut yard = Yard::of(
            Shape::circle(0.4).unwrap(),
            [0.0, 0.4 / cos - 0.05],
            character(),
        );
        let [left, right] = [-1.0, 1.0].map(|side| [30.0 * side * cos, 30.0 * sin]);
        let shapes = match form {
            0 => vec![Shape::polyline([left, [0.0; 2], right])],
            1 => vec![Shape::polygon([
                left,
                [0.0; 2],
                right,
                [20.0, -1.0],
                [-20.0, -1.0],
            ])],
            _ => [left, right]
                .map(|top| Shape::polygon([top, [0.0; 2], [top[0], 0.0]]))
                .to_vec(),
        };
        shapes.into_iter().for_each(|it| _ = yard.add(it.unwrap()));
        for _ in 0..5 {
            let moved = yard.go(FALL);
            assert!(
                !moved.is_crushed() && yard.deepest() == 0.0,
                "{degrees}, {form}: {moved:?}"
            );
        }
        assert!(
            yard.at(0).y < 0.4 / cos + SKIN / cos + 1e-6
                && yard.go([0.0, 0.5]).translation().y == 0.5
        );
    }
}

#[test]
fn it_stays_on_thin_ground_when_it_changes_shape() {
    let thin = [
        one_way(0.0),
        Shape::segment([-9.0, 0.0], [9.0, 0.0]).unwrap(),
    ];
    for (ground, rise) in thin
        .into_iter()
        .flat_map(|it| [0.0, 0.1, -0.1].map(|rise| (it.clone(), rise)))
    {
        let (mut yard, mut top) = (Yard::of_hero([0.0, 0.91]), 0.0);
        let ground = yard.add(ground);
        yard.go(FALL);
        for height in [0.9, 1.8, 0.2, 3.0] {
            yard.world
                .set_shape(yard.ids[0], rectangle(0.8, height))
                .unwrap();
            for _ in 0..5 {
                yard.shift(&[ground], [0.0, rise]);
                top += rise;
                yard.go([0.0, -0.5]);
            }
            assert_near(yard.at(0), [0.0, top + height / 2.0 + SKIN]);
        }
    }
}

#[test]
fn it_stays_on_a_one_way_platform_if_it_stands_up_before_it_has_come_down() {
    for (frames, rise) in [1, 2, 5]
        .into_iter()
        .flat_map(|it| [0.0, 0.03, -0.03].map(|rise| (it, rise)))
    {
        let mut yard = Yard::of_hero([0.0, 0.91]);
        let (ground, mut top) = (yard.add(one_way(0.0)), 0.0);
        yard.go(FALL);
        for height in [0.9, 1.8].repeat(10) {
            yard.world
                .set_shape(yard.ids[0], rectangle(0.8, height))
                .unwrap();
            for _ in 0..frames {
                yard.shift(&[ground], [0.0, rise]);
                top += rise;
                assert!(!yard.go(FALL).is_crushed() && yard.at(0).y - height / 2.0 > top);
            }
        }
    }
}

#[test]
fn standing_up_with_no_room_does_not_drop_it_through_a_one_way_platform() {
    let mut yard = Yard::of(rectangle(0.8, 0.9), [0.0, 0.46], character());
    yard.add(one_way(0.0));
    yard.add(block([-9.0, 9.0], [1.5, 3.0]));
    yard.go(FALL);
    yard.world
        .set_shape(yard.ids[0], rectangle(0.8, 1.8))
        .unwrap();
    assert!((0..9).all(|_| yard.go(FALL).is_crushed()));
    yard.world
        .set_shape(yard.ids[0], rectangle(0.8, 0.9))
        .unwrap();
    (0..30).for_each(|_| _ = yard.go(FALL));
    assert_near(yard.at(0), [0.0, 0.46]);
}

#[test]
fn crushed_on_a_moving_ship_it_stays_on_its_side_of_the_wall_and_the_piston() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let mut yard = Yard::of(heroes()[dice.below(2)].clone(), [0.0, 0.91], character());
        let (floor, wall) = (
            Shape::segment([-30.0, 0.0], [30.0, 0.0]),
            Shape::segment([1.0, 0.0], [1.0, 9.0]),
        );
        let ship = [floor, wall].map(|it| yard.add(it.unwrap()));
        let piston = yard.add(block([-30.0, -1.0], [0.0, 9.0]));
        let (sail, speed) = (
            dice.point(0.3) * dice.pick(&[0.0, 1.0]),
            dice.range(0.05, 1.0),
        );
        let (mut origin, mut crushes) = (Vec2::ZERO, 0);
        yard.go(FALL);
        for frame in 0..56 {
            origin += sail;
            yard.shift(&ship, sail);
            yard.shift(
                &[piston],
                sail + Vec2::X * if frame < 28 { speed } else { -speed },
            );
            crushes += usize::from(yard.go(FALL).is_crushed());
            let at = yard.at(0) - origin;
            assert!(
                (-0.01..=0.6 + 1e-6).contains(&at.x) && (at.y - 0.91).abs() < 0.02,
                "seed {seed}, frame {frame}: {at:?}"
            );
        }
        assert!(crushes > 0 && !yard.go(FALL).is_crushed(), "seed {seed}");
    }
}

#[test]
fn a_welded_piston_that_has_swallowed_it_lets_it_go_as_one_polygon_does() {
    for seed in 0..40 {
        let [welded, whole] = [true, false].map(|is_welded| {
            let mut dice = Dice::new(seed, Style::Smooth);
            let shape = [rectangle(1.0, 1.0), Shape::circle(0.5).unwrap()][dice.below(2)].clone();
            let mut yard = Yard::of(shape, [0.51, 0.51], character());
            // A lift under a ceiling, or a ram before a wall.
            let (way, [xs, ys], stop) = match dice.one_in(2) {
                true => (Vec2::Y, [-4..5, -14..0], block([-9.0, 9.0], [2.0, 3.0])),
                false => (Vec2::X, [-14..0, 0..5], block([2.0, 3.0], [-9.0, 9.0])),
            };
            yard.add(stop);
            if way == Vec2::X {
                yard.floor();
            }
            let [across, up] = [&xs, &ys].map(|it| [it.start, it.end].map(f64::from));
            let cells = xs.flat_map(|x| ys.clone().map(move |y| [x, y]));
            let piston = match is_welded {
                true => yard.weld(&Vec::from_iter(
                    cells.map(|it| it.map(|v| f64::from(v) + 0.5)),
                )),
                false => vec![yard.add(block(across, up))],
            };
            let speed = dice.range(0.1, 1.5);
            let frames = (dice.range(5.0, 10.0) / speed) as usize;
            yard.go(FALL);
            // It goes in, waits, and comes back.
            let strokes = [(speed, frames), (0.0, 2), (-speed, frames)];
            let steps = strokes.into_iter().flat_map(|(by, count)| vec![by; count]);
            Vec::from_iter(steps.map(|by| {
                yard.shift(&piston, way * by);
                (yard.go(FALL).is_crushed(), yard.at(0))
            }))
        });
        assert!(whole.iter().any(|it| it.0) && !whole[whole.len() - 1].0);
        for (frame, (got, right)) in welded.into_iter().zip(whole).enumerate() {
            assert!(
                got.0 == right.0 && got.1.distance(right.1) < 1e-6,
                "seed {seed}, frame {frame}: {got:?}, not {right:?}"
            );
        }
    }
}

#[test]
fn a_lift_that_has_crushed_it_for_long_lets_it_down_again() {
    let mut yard = Yard::of_hero([0.0, 0.91]);
    let lift = yard
        .world
        .insert(Body::new(block([-9.0, 9.0], [-30.0, 0.0]), Pose::IDENTITY))
        .unwrap();
    yard.world
        .insert(Body::new(block([-9.0, 9.0], [2.5, 2.6]), Pose::IDENTITY))
        .unwrap();
    yard.go(FALL);
    for frame in 0..200 {
        yard.shift(&[lift], [0.01, if frame < 100 { 0.2 } else { -0.2 }]);
        assert_eq!(
            yard.go(FALL).is_crushed(),
            (3..196).contains(&frame),
            "frame {frame}"
        );
        assert!(yard.at(0).y < 1.6);
    }
    assert_near(yard.at(0), [2.0, 0.91]);
}

#[test]
fn among_bodies_that_move_any_way_it_stays_in_its_room_and_is_clear_unless_crushed() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let character = character()
            .with_corner_correction(0.3)
            .unwrap()
            .with_step_height(0.3)
            .unwrap();
        let mut yard = Yard::of(heroes()[dice.below(2)].clone(), [0.0, 0.0], character);
        let room = [
            [-3.0, -3.0],
            [3.0, -3.0],
            [3.0, 3.0],
            [-3.0, 3.0],
            [-3.0, -3.0],
        ];
        yard.add(Shape::polyline(room).unwrap());
        let bodies = [(); 4].map(|()| yard.add(dice.convex(1.5)));
        let (mut velocities, mut wanted) = ([Vec2::ZERO; 4], Vec2::ZERO);
        for frame in 0..300 {
            for (&id, velocity) in bodies.iter().zip(&mut velocities) {
                if frame == 0 || dice.one_in(60) {
                    yard.world.teleport(id, dice.pose(4.0)).unwrap();
                    *velocity = dice.point(0.2) * dice.pick(&[0.0, 1.0, 3.0]);
                }
                yard.shift(&[id], *velocity);
            }
            if dice.one_in(10) {
                wanted = dice.point(0.4);
            }
            let (moved, at) = (yard.go(wanted), yard.at(0));
            assert!(
                at.x.abs() < 2.6 + 1e-6 && at.y.abs() < 2.1 + 1e-6,
                "seed {seed}, frame {frame}: {at:?}"
            );
            assert!(
                moved.is_crushed() || yard.deepest() < 1e-6,
                "seed {seed}, frame {frame}"
            );
        }
    }
}

#[test]
fn up_can_turn_with_the_ground() {
    for shape in heroes() {
        let mut yard = Yard::of(shape, [0.0, 5.91], character());
        let planet = yard.add(rectangle(10.0, 10.0));
        yard.go(FALL);
        for frame in 1..=180 {
            let rot = Rot::from_degrees(2.0 * f64::from(frame));
            yard.world
                .set_pose(planet, Pose::new(Vec2::ZERO, rot))
                .unwrap();
            yard.world
                .set_pose(yard.ids[0], Pose::new(yard.at(0), rot))
                .unwrap();
            yard.characters[0].set_up(rot.apply(Vec2::Y)).unwrap();
            assert_eq!(
                yard.go(rot.apply(FALL)).ground().map(|it| it.body()),
                Some(planet)
            );
            assert_near(yard.at(0), rot.apply([0.0, 5.91]));
        }
        // The ground that it leaves by a flip still carries it in that move.
        yard.characters[0].set_up(-Vec2::Y).unwrap();
        yard.shift(&[planet], [0.5, 0.0]);
        assert_near(yard.go(-FALL).translation(), [0.5, 0.05]);
        assert!(yard.characters[0].set_up(Vec2::ZERO).is_err());
    }
}

/// Release 0.2.0 wrote these. The first rides a lift that has just moved, the second is dropping
/// through a platform, the third is about to, and the fourth is new.
#[test]
fn characters_of_an_older_release_open_and_go_on() {
    let (stored, bytes): (Vec<Character>, Vec<u8>) =
        postcard::from_bytes(include_bytes!("../fixtures/characters-0.2.bin")).unwrap();
    let text: Vec<Character> =
        serde_json::from_str(include_str!("../fixtures/characters-0.2.json")).unwrap();
    let new = character()
        .with_step_height(0.3)
        .unwrap()
        .with_snap_distance(0.2)
        .unwrap();
    assert!(text == stored && stored[3] == new.with_max_slope(0.5).unwrap());
    let world = World::from_bytes(&bytes).unwrap();
    let ids = Vec::from_iter(world.bodies().skip(2).map(|it| it.id()));
    let mut yard = Yard {
        world,
        ids,
        characters: stored,
    };
    for (index, by) in [Vec2::new(0.25, 0.125), FALL, FALL].into_iter().enumerate() {
        assert_near(yard.move_one(index, FALL).translation(), by);
    }
}

#[test]
fn a_character_comes_back_whole_from_any_format() {
    let set = character()
        .with_riding(false)
        .with_pushable(true)
        .with_corner_correction(0.25);
    let mut yard = Yard::of(rectangle(0.8, 1.8), [0.0, 0.91], set.unwrap());
    yard.floor();
    yard.go(FALL);
    let all = vec![yard.characters[0].clone(), character()];
    let (bytes, text) = (
        postcard::to_stdvec(&all).unwrap(),
        serde_json::to_string(&all).unwrap(),
    );
    assert_eq!(postcard::from_bytes::<Vec<Character>>(&bytes).unwrap(), all);
    assert_eq!(serde_json::from_str::<Vec<Character>>(&text).unwrap(), all);
    let error = serde_json::from_str::<Vec<Character>>(&text.replace("0.25", "-1.0")).unwrap_err();
    assert!(
        error.to_string().contains("the corner correction"),
        "{error}"
    );
}
