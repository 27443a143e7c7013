//! What a platformer asks of a move: the ground's motion, what was met, and corner correction.

use hitgrid::{BodyId, Character, Movement, Mover, Shape, Vec2};

use crate::yard::{FALL, SKIN, Yard, assert_near, block, character, heroes, rectangle};

fn bodies(moved: &Movement) -> Vec<BodyId> {
    moved.surfaces().iter().map(|it| it.body()).collect()
}

#[test]
fn a_movement_gives_the_grounds_motion_whether_or_not_it_rides() {
    for rides in [true, false] {
        let mut yard = Yard::of(
            rectangle(0.8, 1.8),
            [0.0, 1.2],
            character().with_riding(rides),
        );
        let (floor, by) = (yard.floor(), Vec2::new(0.2, 0.1));
        let mut go = |wanted: [f64; 2]| {
            yard.shift(&[floor], by);
            yard.go(wanted)
        };
        assert_near(go([0.0, 0.0]).ground_motion(), Vec2::ZERO);
        assert_near(go([0.0, -1.0]).ground_motion(), by);
        let stood = go([0.0, -1.0]);
        assert_near(stood.ground_motion(), by);
        assert_near(stood.translation(), [if rides { 0.2 } else { 0.0 }, 0.1]);
        assert_near(go([0.0, 1.0]).ground_motion(), by);
        assert_near(go([0.0, 1.0]).ground_motion(), Vec2::ZERO);
    }
}

#[test]
fn a_movement_lists_every_body_that_it_met() {
    let mut yard = Yard::of(
        rectangle(0.8, 1.8),
        [0.0, 0.91],
        character().with_step_height(0.3).unwrap(),
    );
    let floor = yard.floor();
    let [step, enemy] =
        [block([1.0, 1.5], [0.0, 0.2]), block([5.0, 6.0], [0.0, 1.0])].map(|it| yard.add(it));
    let mut met = bodies(&yard.go([9.0, -0.1]));
    met.dedup();
    assert_eq!(met[..2], [floor, step]);
    assert!(met.contains(&enemy) && yard.world.step().is_empty());

    let roof = yard.add(block([0.0, 9.0], [2.5, 3.0]));
    assert_eq!(bodies(&yard.go([0.1, 3.0])), [enemy, roof]);
    yard.go([0.0, -3.0]);
    yard.shift(&[enemy], [-0.5, 0.0]);
    assert!(bodies(&yard.go([-1.0, -0.1])).contains(&enemy));
}

#[test]
fn it_tells_of_a_wall_beside_it_but_not_of_a_seam_or_a_step() {
    for shape in heroes() {
        let mut yard = Yard::of(
            shape,
            [0.0, 0.91],
            character()
                .with_step_height(0.3)
                .unwrap()
                .with_snap_distance(0.3)
                .unwrap(),
        );
        yard.weld(&Vec::from_iter((-5..5).map(|x| [f64::from(x) + 0.1, -0.5])));
        let wall = yard.add(block([3.0, 4.0], [0.0, 9.0]));
        yard.add(block([-3.0, -1.0], [0.0, 0.25]));
        for run in [-0.01, 0.01] {
            for _ in 0..150 {
                assert!(yard.go([run, -0.1]).wall().is_none() && yard.go(FALL).wall().is_none());
            }
        }
        yard.go([9.0, 0.0]);
        for wanted in [Vec2::ZERO, FALL, Vec2::Y, FALL] {
            let beside = yard.go(wanted).wall().unwrap();
            assert_eq!((beside.body(), beside.normal()), (wall, -Vec2::X));
        }
        assert!(yard.go([-0.001, 0.0]).wall().is_none() && yard.go(FALL).wall().is_none());
    }
}

/// A box of 16 at the origin.
fn in_pixels(correction: f64) -> Yard {
    Yard::of(
        rectangle(16.0, 16.0),
        [0.0, 0.0],
        character().with_corner_correction(correction).unwrap(),
    )
}

/// A solid from x = 0 to 64 and y = 0 to 16, as one box or as small tiles.
fn slabs() -> [Shape; 2] {
    let cells = (0..32).flat_map(|x| (0..8).map(move |y| [x, y]));
    [
        block([0.0, 64.0], [0.0, 16.0]),
        Shape::tiles([2.0, 2.0], cells).unwrap(),
    ]
}

#[test]
fn a_jump_or_dash_slides_past_a_corner_that_it_clips_by_little() {
    for (slab, clip) in slabs()
        .into_iter()
        .flat_map(|it| [0.04, 3.0, 4.0, 4.1, 20.0].map(|clip| (it.clone(), clip)))
    {
        // Where the slab is, the way that the hero goes, and the way that it is moved aside.
        let cases = [
            ([8.0 - clip, 18.0], Vec2::Y, -Vec2::X),
            ([clip - 72.0, 18.0], Vec2::Y, Vec2::X),
            ([18.0, clip - 24.0], Vec2::X, Vec2::Y),
            ([-82.0, 8.0 - clip], -Vec2::X, -Vec2::Y),
        ];
        for ((place, way, side), frames) in cases
            .into_iter()
            .flat_map(|it| [1, 7, 200].map(|frames| (it, frames)))
        {
            let mut yard = in_pixels(4.0);
            let slab = yard.add(slab.clone());
            yard.shift(&[slab], place);
            let moves =
                Vec::from_iter((0..frames).map(|_| yard.go(way * (34.0 / f64::from(frames)))));
            let is_stopped = moves
                .iter()
                .any(|it| it.ceiling().is_some() || (way.y == 0.0 && it.wall().is_some()));
            assert_eq!(is_stopped, clip > 4.0, "{clip} along {way:?} in {frames}");
            assert_near(
                yard.at(0),
                if is_stopped {
                    way * 9.99
                } else {
                    way * 34.0 + side * (clip + SKIN)
                },
            );
        }
    }
}

#[test]
fn a_round_shape_loses_none_of_its_jump_or_dash_to_a_corner() {
    for (slab, clip) in slabs()
        .into_iter()
        .flat_map(|it| [0.04, 1.0, 2.0, 3.9].map(|clip| (it.clone(), clip)))
    {
        for (place, way) in [([8.0 - clip, 18.0], Vec2::Y), ([18.0, 8.0 - clip], Vec2::X)] {
            let mut yard = in_pixels(4.0);
            yard.world
                .set_shape(yard.ids[0], Shape::circle(8.0).unwrap())
                .unwrap();
            let slab = yard.add(slab.clone());
            yard.shift(&[slab], place);
            assert!((0..17).all(|_| yard.go(way * 2.0).ceiling().is_none()));
            assert_near(
                yard.at(0),
                way * 34.0 - (Vec2::new(1.0, 1.0) - way) * (clip + SKIN),
            );
        }
    }
}

#[test]
fn a_fall_lands_on_a_corner_and_a_wall_prevents_a_correction() {
    let mut yard = in_pixels(4.0);
    yard.add(block([7.0, 30.0], [-30.0, -18.0]));
    yard.add(block([7.0, 30.0], [18.0, 30.0]));
    yard.add(block([-30.0, -8.5], [-30.0, 30.0]));
    assert!(yard.go([0.0, 34.0]).ceiling().is_some() && yard.go([0.0, -34.0]).ground().is_some());
    assert_near(yard.at(0), [0.0, -9.99]);
}

#[test]
fn a_block_that_clips_its_head_pushes_it_aside() {
    for (slab, clip) in slabs()
        .into_iter()
        .flat_map(|it| [0.04, 3.9, 4.1].map(|clip| (it.clone(), clip)))
    {
        for (speed, is_lift) in [0.004, 0.5, 9.0]
            .into_iter()
            .flat_map(|it| [(it, false), (it, true)])
        {
            let mut yard = in_pixels(4.0);
            let [floor, slab] =
                [block([-99.0, 99.0], [-40.0, -8.01]), slab.clone()].map(|it| yard.add(it));
            yard.shift(&[slab], [8.0 - clip, 8.5]);
            yard.go(FALL);
            let mut is_crushed = false;
            for _ in 0..(2.0f64 / speed).ceil() as usize {
                yard.shift(
                    &[if is_lift { floor } else { slab }],
                    [0.0, if is_lift { speed } else { -speed }],
                );
                is_crushed |= yard.go(FALL).is_crushed();
            }
            assert_eq!(is_crushed, clip > 4.0, "{clip} at {speed}, {is_lift}");
            assert!(
                is_crushed || (yard.at(0).x + clip + SKIN).abs() <= SKIN,
                "{:?}",
                yard.at(0)
            );
        }
    }
}

#[test]
fn a_tunnel_lets_in_a_body_with_its_skin_and_never_one_that_fits_exactly() {
    let shapes = heroes().into_iter().chain([Shape::circle(0.9).unwrap()]);
    for (shape, skin) in shapes.flat_map(|it| [0.0, SKIN].map(|skin| (it.clone(), skin))) {
        let rooms = [0.0, 2.0 * f64::max(skin, 1e-5)];
        for (room, floor) in rooms
            .into_iter()
            .flat_map(|it| [0.0, 0.1, 1e4 / 3.0].map(|floor| (it, floor)))
        {
            for case in 0..32 {
                let (speed, start) = ([0.01, 0.3, 2.0, 9.0][case % 4], [-3.0, 1.0][case / 4 % 2]);
                let character = Character::new(Vec2::Y, skin)
                    .unwrap()
                    .with_step_height(0.3)
                    .unwrap();
                let mut yard = Yard::of(
                    shape.clone(),
                    [-2.0, floor + 0.9 + room / 2.0],
                    character.with_corner_correction(0.2).unwrap(),
                );
                yard.add(block([start - 1.0, 30.0], [floor - 1.0, floor]));
                yard.add(block([0.0, 1.0], [floor + 1.8 + room, floor + 5.0]));
                let wanted = [
                    speed,
                    if start < 0.0 {
                        [0.0, -0.05][case / 16]
                    } else {
                        0.0
                    },
                ];
                for _ in 0..(9.0 / speed) as usize {
                    if case / 8 % 2 == 0 {
                        yard.go(wanted);
                    } else {
                        let slide = Mover::new(skin).unwrap().move_and_slide(
                            &yard.world,
                            yard.ids[0],
                            wanted,
                        );
                        yard.shift(&[yard.ids[0]], slide.unwrap().translation());
                    }
                }
                assert_eq!(
                    yard.at(0).x > 0.0,
                    room > 0.0,
                    "{shape:?}, skin {skin}, floor {floor}, case {case}: {:?}",
                    yard.at(0)
                );
            }
        }
    }
}
