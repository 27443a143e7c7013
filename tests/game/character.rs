//! The character controller. Each case runs with several shapes, and with `up` pointing several ways.

use hitgrid::{Body, BodyId, Character, Movement, Pose, Rot, Shape, Vec2, World};

const SKIN: f64 = 0.01;
const FALL: f64 = -0.05;

/// A world that is turned as a whole. Tests give and get coordinates with y up.
#[derive(Clone)]
struct Stage {
    world: World,
    turn: Rot,
    id: BodyId,
    character: Character,
    name: String,
}

/// Every shape is 1 tall and at most 1 wide, about its centre.
fn stages() -> impl Iterator<Item = Stage> {
    let octagon = (0..8).map(|it| {
        Rot::from_degrees(22.5 + 45.0 * f64::from(it))
            .apply([0.5 / 22.5f64.to_radians().cos(), 0.0])
    });
    let shapes = [
        Shape::rectangle(0.6, 1.0),
        Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.3),
        Shape::circle(0.5),
        Shape::polygon(octagon),
    ];
    shapes.into_iter().enumerate().flat_map(|(index, shape)| {
        [0.0, 180.0, 37.0].map(|degrees| {
            let (mut world, turn) = (World::new(), Rot::from_degrees(degrees));
            let id = world
                .insert(Body::new(
                    shape.clone().unwrap(),
                    Pose::new(Vec2::ZERO, turn),
                ))
                .unwrap();
            let character = Character::new(turn.apply(Vec2::Y), SKIN).unwrap();
            let character = character
                .with_step_height(0.3)
                .unwrap()
                .with_snap_distance(0.3)
                .unwrap();
            Stage {
                world,
                turn,
                id,
                character,
                name: format!("shape {index}, turned by {degrees}"),
            }
        })
    })
}

impl Stage {
    fn add(&mut self, shape: Shape) -> BodyId {
        self.world
            .insert(Body::fixed(shape, Pose::new(Vec2::ZERO, self.turn)))
            .unwrap()
    }

    fn block(&mut self, [left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> BodyId {
        self.add(
            Shape::polygon([[left, bottom], [right, bottom], [right, top], [left, top]]).unwrap(),
        )
    }

    fn floor(&mut self) -> BodyId {
        self.block([-50.0, 50.0], [-1.0, 0.0])
    }

    fn one_way(&mut self, y: f64) -> BodyId {
        self.add(
            Shape::segment([-3.0, y], [3.0, y])
                .unwrap()
                .one_sided()
                .unwrap(),
        )
    }

    fn shift(&mut self, body: BodyId, by: [f64; 2]) {
        self.world.translate(body, self.turn.apply(by)).unwrap();
    }

    fn at(&self) -> Vec2 {
        self.turn
            .inverse()
            .apply(self.world.pose(self.id).unwrap().position())
    }

    fn go(&mut self, by: [f64; 2]) -> Movement {
        self.character
            .move_body(&mut self.world, self.id, self.turn.apply(by))
            .unwrap()
    }

    fn land(&mut self, from: [f64; 2]) -> Movement {
        self.world
            .set_pose(self.id, Pose::new(self.turn.apply(from), self.turn))
            .unwrap();
        self.go([0.0, -100.0])
    }

    /// Returns how many frames ended off the ground.
    fn walk(&mut self, run: f64, frames: usize) -> usize {
        (0..frames)
            .filter(|_| self.go([run, FALL]).ground().is_none())
            .count()
    }

    #[track_caller]
    fn assert_at(&self, x: f64, feet: f64) {
        let expected = Vec2::new(x, feet + 0.5 + SKIN);
        assert!(
            self.at().distance(expected) < 1e-6,
            "{}: at {:?}, not {expected:?}",
            self.name,
            self.at()
        );
    }

    fn half_width(&self) -> f64 {
        self.world
            .body(self.id)
            .unwrap()
            .shape()
            .bounds(Pose::IDENTITY)
            .unwrap()
            .unwrap()
            .max()
            .x
    }
}

fn hill(degrees: f64) -> Shape {
    let top = 4.0 * degrees.to_radians().tan();
    Shape::polygon([[0.0, 0.0], [10.0, 0.0], [6.0, top], [4.0, top]]).unwrap()
}

#[test]
fn it_stands_exactly_still_on_a_slope_within_its_limit() {
    for (mut stage, degrees) in
        stages().flat_map(|it| [5.0, 30.0, 45.0].map(|degrees| (it.clone(), degrees)))
    {
        stage.add(hill(degrees));
        assert!(stage.land([2.0, 9.0]).ground().is_some(), "{}", stage.name);
        assert!((stage.at().x - 2.0).abs() < 1e-9, "{}", stage.name);
        for _ in 0..50 {
            let moved = stage.go([0.0, -0.3]);
            assert!(
                moved.translation() == Vec2::ZERO && moved.ground().is_some(),
                "{}: {moved:?}",
                stage.name
            );
        }
    }
}

#[test]
fn it_walks_over_a_hill_without_hopping_even_with_no_snap() {
    for (mut stage, speed) in
        stages().flat_map(|it| [0.05, 0.2, 1.0].map(|speed| (it.clone(), speed)))
    {
        stage.character = Character::new(stage.turn.apply(Vec2::Y), SKIN).unwrap();
        stage.floor();
        stage.add(hill(40.0));
        stage.land([-2.0, 1.0]);
        for (run, end) in [(speed, 12.0), (-speed, -2.0)] {
            assert_eq!(
                stage.walk(run, (14.0 / speed).round() as usize),
                0,
                "{} at {speed}",
                stage.name
            );
            stage.assert_at(end, 0.0);
        }
    }
}

#[test]
fn it_slides_off_a_steep_slope_and_cannot_climb_it() {
    for mut stage in stages() {
        stage.floor();
        stage.add(hill(55.0));
        stage
            .world
            .set_pose(
                stage.id,
                Pose::new(stage.turn.apply([2.0, 4.5]), stage.turn),
            )
            .unwrap();
        assert!(stage.walk(0.0, 400) > 20, "{}", stage.name);
        stage.assert_at(stage.at().x.min(0.0), 0.0);
        stage.walk(0.2, 200);
        assert!(stage.at().y < 0.82, "{}: {:?}", stage.name, stage.at());
        assert!(stage.go([0.2, FALL]).wall().is_some(), "{}", stage.name);
    }
}

#[test]
fn it_steps_up_to_its_step_height_and_no_higher() {
    for (stage, speed) in stages().flat_map(|it| [0.01, 0.1, 0.8].map(|speed| (it.clone(), speed)))
    {
        for height in [0.004, 0.1, 0.29, 0.3, 0.32, 0.6] {
            let mut stage = Stage {
                name: format!("{}, {height} at {speed}", stage.name),
                ..stage.clone()
            };
            stage.floor();
            stage.block([1.0, 9.0], [0.0, height]);
            stage.land([0.0, 1.0]);
            assert_eq!(
                stage.walk(speed, (4.0 / speed).round() as usize),
                0,
                "{}",
                stage.name
            );
            match height <= 0.3 {
                true => stage.assert_at(4.0, height),
                false => stage.assert_at(stage.at().x.min(1.0), 0.0),
            }
        }
    }
}

#[test]
fn it_snaps_down_stairs_but_not_off_a_ledge_nor_while_it_jumps() {
    for mut stage in stages() {
        for stair in 0..6 {
            stage.block(
                [-5.0, f64::from(stair) * 0.8],
                [-9.0, f64::from(stair) * -0.25],
            );
        }
        stage.block([-5.0, 20.0], [-9.0, -1.5]);
        stage.land([-1.0, 1.0]);
        assert_eq!(stage.walk(0.1, 80), 0, "{}", stage.name);
        stage.assert_at(7.0, -1.5);
        assert_eq!(stage.walk(-0.1, 80), 0, "{}", stage.name);
        stage.assert_at(-1.0, 0.0);
        assert!(stage.go([0.1, 0.05]).ground().is_none(), "{}", stage.name);
        assert!(stage.go([0.1, -0.01]).ground().is_none(), "{}", stage.name);
        stage.assert_at(-0.8, 0.04);
        stage.block([-20.0, -5.0], [-9.0, -0.8]);
        stage.walk(0.0, 1);
        assert!(stage.walk(-0.1, 70) > 2, "{}", stage.name);
    }
}

#[test]
fn it_rides_a_platform_that_moves_any_way() {
    for (mut stage, by) in stages().flat_map(|it| {
        [[0.1, 0.0], [0.0, 0.4], [0.0, -0.6], [-2.5, 1.5]].map(|by| (it.clone(), by))
    }) {
        let lift = stage.block([-2.0, 2.0], [-0.1, 0.0]);
        stage.land([1.0, 1.0]);
        for _ in 0..30 {
            stage.shift(lift, by);
            assert_eq!(
                stage.go([0.0, FALL]).ground().map(|it| it.body()),
                Some(lift),
                "{}",
                stage.name
            );
        }
        stage.assert_at(1.0 + 30.0 * by[0], 30.0 * by[1]);
    }
}

#[test]
fn it_rides_a_seesaw_without_creeping() {
    for mut stage in stages() {
        let plank = stage.block([-5.0, 5.0], [-0.5, 0.0]);
        stage.land([3.0, 1.0]);
        for frame in 1..=400 {
            let tilt =
                Rot::from_degrees(18.0 * (f64::from(frame) * std::f64::consts::TAU / 200.0).sin());
            stage
                .world
                .set_pose(plank, Pose::new(Vec2::ZERO, stage.turn * tilt))
                .unwrap();
            assert!(
                stage.go([0.0, FALL]).ground().is_some(),
                "{}, frame {frame}",
                stage.name
            );
        }
        assert!(
            stage.at().distance(Vec2::new(3.0, 0.51)) < 0.02,
            "{}: {:?}",
            stage.name,
            stage.at()
        );
    }
}

#[test]
fn it_is_pushed_and_then_crushed_on_its_own_side_of_a_thin_wall() {
    for (mut stage, speed) in
        stages().flat_map(|it| [0.05, 0.4, 1.3].map(|speed| (it.clone(), speed)))
    {
        stage.floor();
        stage.block([5.0, 5.05], [0.0, 3.0]);
        let piston = stage.block([-9.0, -1.0], [0.0, 3.0]);
        stage.land([0.0, 1.0]);
        let (half, mut face) = (stage.half_width(), -1.0);
        while face < 7.0 {
            face += speed;
            stage.shift(piston, [speed, 0.0]);
            let (is_crushed, room) = (stage.go([0.0, FALL]).is_crushed(), 5.0 - face - 2.0 * half);
            let context = format!(
                "{} at {speed}, with the face at {face}: {:?}",
                stage.name,
                stage.at()
            );
            assert!(
                stage.at().x + half <= 5.0 + 1e-9 && stage.at().y < 0.6,
                "{context}"
            );
            if room > 2.0 * SKIN {
                assert!(!is_crushed, "{context}");
                stage.assert_at((face + half + SKIN).max(0.0), 0.0);
            }
            assert!(is_crushed || room > -1e-6, "{context}");
        }
        stage.shift(piston, [-7.0, 0.0]);
        assert!(!stage.go([0.0, FALL]).is_crushed(), "{}", stage.name);
    }
}

#[test]
fn it_is_crushed_between_a_lift_and_a_ceiling_or_a_press_and_the_floor() {
    for (mut stage, rises) in stages().flat_map(|it| [true, false].map(|rises| (it.clone(), rises)))
    {
        let [floor, ceiling] = [[-0.2, 0.0], [2.0, 2.2]].map(|span| stage.block([-9.0, 9.0], span));
        stage.land([0.0, 0.7]);
        for frame in 1..25 {
            stage.shift(
                if rises { floor } else { ceiling },
                [0.0, if rises { 0.07 } else { -0.07 }],
            );
            assert_eq!(
                stage.go([0.0, FALL]).is_crushed(),
                frame >= 15,
                "{}, frame {frame}",
                stage.name
            );
            assert!(
                (0.5 - 1e-9..=1.5 + 1e-9).contains(&stage.at().y) && stage.at().x.abs() < 1e-6,
                "{}",
                stage.name
            );
        }
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_through_on_request() {
    for mut stage in stages() {
        stage.floor();
        let platform = stage.one_way(1.5);
        stage.land([0.0, 0.6]);
        assert!((0..10).all(|_| stage.go([0.0, 0.2]).ceiling().is_none()));
        assert_eq!(
            stage.go([0.0, -3.0]).ground().map(|it| it.body()),
            Some(platform)
        );
        stage.assert_at(0.0, 1.5);
        for feet in [0.0, 0.0] {
            stage.character.drop_through();
            stage.walk(0.0, 60);
            stage.assert_at(0.0, feet);
        }
        // A jump that does not clear it falls back.
        stage.go([0.0, 1.2]);
        stage.walk(0.1, 60);
        stage.assert_at(6.0, 0.0);
    }
}

#[test]
fn it_lands_on_a_one_way_lift_that_rises_past_it() {
    for (mut stage, speed) in
        stages().flat_map(|it| [0.1, 0.45, 1.7].map(|speed| (it.clone(), speed)))
    {
        let lift = stage.one_way(-9.3);
        for _ in 0..100 {
            stage.shift(lift, [0.0, speed]);
            stage.go([0.0, FALL]);
        }
        stage.assert_at(0.0, -9.3 + 100.0 * speed);
    }
}

#[test]
fn a_movement_names_the_ground_the_wall_and_the_ceiling() {
    for mut stage in stages() {
        let [ice, stone] = [[-9.0, 0.0], [0.0, 9.0]].map(|span| stage.block(span, [-1.0, 0.0]));
        let (wall, roof) = (
            stage.block([3.0, 4.0], [0.0, 9.0]),
            stage.block([-9.0, 9.0], [2.0, 3.0]),
        );
        let landed = stage.land([-0.1, 1.0]);
        let supports: Vec<BodyId> = landed.supports().iter().map(|it| it.body()).collect();
        assert!(
            supports == [ice, stone] || (supports == [ice] && !stage.name.starts_with("shape 0")),
            "{}",
            stage.name
        );
        assert!(
            landed
                .ground()
                .unwrap()
                .normal()
                .distance(stage.turn.apply(Vec2::Y))
                < 1e-9
        );
        let ran = stage.go([9.0, FALL]);
        assert_eq!(
            (
                ran.ground().map(|it| it.body()),
                ran.wall().map(|it| it.body()),
                ran.ceiling()
            ),
            (Some(stone), Some(wall), None)
        );
        assert_eq!(
            stage.go([0.0, 9.0]).ceiling().map(|it| it.body()),
            Some(roof)
        );
    }
}

#[test]
fn a_saved_character_and_world_go_on_as_the_originals_do() {
    for mut stage in stages() {
        let lift = stage.block([-2.0, 2.0], [-0.1, 0.0]);
        stage.land([1.0, 1.0]);
        stage.shift(lift, [0.3, 0.2]);
        let mut saved = Stage {
            world: World::from_bytes(&stage.world.to_bytes()).unwrap(),
            character: serde_json::from_str(&serde_json::to_string(&stage.character).unwrap())
                .unwrap(),
            ..stage.clone()
        };
        assert_eq!(saved.go([0.1, FALL]), stage.go([0.1, FALL]));
        saved.assert_at(1.4, 0.2);
    }
}

#[test]
fn bad_input_is_refused_and_moves_nothing() {
    let mut stage = stages().next().unwrap();
    assert!(Character::new([0.0, 0.0], SKIN).is_err() && Character::new(Vec2::Y, -1.0).is_err());
    let new = || stage.character.clone();
    assert!(
        new().with_max_slope(45.0).is_err()
            && new().with_step_height(f64::NAN).is_err()
            && new().with_snap_distance(-1.0).is_err()
    );
    assert!(
        stage
            .character
            .move_body(&mut stage.world, stage.id, [f64::NAN, 0.0])
            .is_err()
    );
    let tiles = stage.add(Shape::tiles([1.0, 1.0], [[0, 0], [1, 1]]).unwrap());
    let error = stage
        .character
        .move_body(&mut stage.world, tiles, [1.0, 0.0])
        .unwrap_err();
    assert_eq!(
        (error.to_string().as_str(), stage.at()),
        (
            "the shape must be convex, or a compound of convex shapes",
            Vec2::ZERO
        )
    );
}

#[test]
fn it_rides_a_one_way_platform_that_turns_fast() {
    for mut stage in stages() {
        let platform = stage.one_way(0.0);
        stage.land([0.0, 2.0]);
        for frame in 1..=8 {
            let rot = stage.turn * Rot::from_degrees(4.0 * f64::from(frame));
            stage
                .world
                .set_pose(platform, Pose::new(Vec2::ZERO, rot))
                .unwrap();
            assert_eq!(stage.walk(0.0, 1), 0, "{}, frame {frame}", stage.name);
        }
    }
}

#[test]
fn it_takes_narrow_stairs_at_any_speed() {
    for (mut stage, frames) in
        stages().flat_map(|it| [10, 12, 50].map(|frames| (it.clone(), frames)))
    {
        stage.floor();
        for step in (0..6).map(f64::from) {
            stage.block([1.0 + 0.3 * step, 50.0], [0.25 * step, 0.25 * (step + 1.0)]);
        }
        stage.land([0.0, 2.0]);
        for (way, x, feet) in [(5.0, 5.0, 1.5), (-5.0, 0.0, 0.0)] {
            assert_eq!(
                stage.walk(way / frames as f64, frames),
                0,
                "{} by {way} in {frames} frames",
                stage.name
            );
            stage.assert_at(x, feet);
        }
    }
}

#[test]
fn a_drop_is_not_undone_by_a_sinking_lift_or_a_ramp() {
    for (mut stage, is_ramp) in
        stages().flat_map(|it| [false, true].map(|is_ramp| (it.clone(), is_ramp)))
    {
        let end = Vec2::new(20.0, if is_ramp { -10.0 } else { 0.0 });
        let platform = stage.add(Shape::segment(-end, end).unwrap().one_sided().unwrap());
        assert!(stage.land([0.0, 2.0]).ground().is_some());
        stage.character.drop_through();
        for frame in 1..40 {
            stage.shift(platform, [0.0, if is_ramp { 0.0 } else { -0.05 }]);
            assert!(
                stage
                    .go([0.1, -0.008 * f64::from(frame)])
                    .ground()
                    .is_none(),
                "{}",
                stage.name
            );
        }
    }
}

#[test]
fn it_is_crushed_for_as_long_as_it_is_in_the_crusher() {
    for mut stage in stages() {
        stage.floor();
        stage.block([0.6, 2.0], [0.0, 9.0]);
        let ball = stage.add(Shape::circle(0.4).unwrap());
        stage.shift(ball, [-2.0, 0.7]);
        stage.land([0.0, 2.0]);
        for _ in 0..50 {
            stage.shift(ball, [0.05, 0.0]);
            let is_crushed = stage.go([0.0, FALL]).is_crushed();
            assert!(
                is_crushed || stage.world.step().iter().all(|it| it.depth() < 1e-6),
                "{}",
                stage.name
            );
        }
    }
}

#[test]
fn ground_that_is_teleported_leaves_it_behind() {
    for mut stage in stages() {
        let platform = stage.one_way(0.0);
        stage.land([0.0, 2.0]);
        stage.shift(platform, [100.0, 0.0]);
        let pose = stage.world.pose(platform).unwrap();
        stage.world.teleport(platform, pose).unwrap();
        assert_eq!(stage.walk(0.0, 1), 1);
        stage.assert_at(0.0, FALL);
    }
}
