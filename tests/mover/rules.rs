//! One small scene for each promise.

use hitgrid::{Body, Error, Filter, Mover, Part, Pose, QueryFilter, Shape, Vec2};

use crate::stage::{SKIN, Stage, frames, rectangle, stages, walkers};

fn plain(start: [f64; 2]) -> Stage {
    Stage::new(Pose::IDENTITY, rectangle(0.8, 0.8), start, SKIN)
}

#[test]
fn a_free_move_is_exact() {
    for wanted in [[0.1, -0.7], [1e-30, 0.0], [0.0, 0.0], [1e9, 3.0]] {
        let slide = plain([0.3, 0.3]).go(wanted);
        assert_eq!(
            (slide.translation(), slide.surfaces()),
            (wanted.into(), &[][..])
        );
    }
}

#[test]
fn an_empty_tile_map_meets_nothing() {
    let empty = Shape::tiles([1.0, 1.0], [[0; 2]; 0]).unwrap();
    let mut stage = Stage::new(Pose::IDENTITY, empty, [0.0, 1.0], SKIN);
    stage.add_boxes(-0.5);
    assert_eq!(stage.go([0.0, -5.0]).translation(), Vec2::new(0.0, -5.0));
}

#[test]
fn surfaces_tell_ground_from_wall() {
    let mut stage = plain([0.5, 1.0]);
    let ground = stage.add(Shape::half_plane(Vec2::ZERO, Vec2::Y).unwrap(), [0.0, 0.0]);
    let wall = stage.add(Shape::tiles([1.0, 1.0], [[3, 0]]).unwrap(), [0.0, 0.0]);
    let slide = stage.go([9.0, -9.0]);
    stage.assert_at([2.6 - SKIN, 0.4 + SKIN]);
    let met = Vec::from_iter(
        slide
            .surfaces()
            .iter()
            .map(|it| (it.body(), it.normal(), it.part())),
    );
    assert_eq!(
        met,
        [
            (ground, Vec2::Y, Part::Whole),
            (wall, -Vec2::X, Part::Tile([3, 0]))
        ]
    );
    assert!((slide.surfaces()[1].point().x - 3.0).abs() < 1e-12);
    assert_eq!(stage.go([1.0, -1.0]).surfaces().len(), 2);
    assert_eq!(stage.go([-1.0, 1.0]).surfaces(), []);
}

#[test]
fn it_is_still_in_a_valley_of_any_angle() {
    for slope in [0.02, 0.3, 1.0, 5.0, 60.0] {
        for mut stage in stages([0.05, 0.6 + 0.5 * slope]) {
            let valley = [[-9.0, 9.0 * slope], [0.0, 0.0], [9.0, 9.0 * slope]];
            stage.add(Shape::polyline(valley).unwrap(), [0.0, 0.0]);
            let rests = (0..1000).any(|_| stage.go([0.0, -0.2]).translation() == Vec2::ZERO);
            assert!(rests, "slope {slope}: {:?}", stage.position());
            for push in [0.001, 0.2, 50.0] {
                assert_eq!(
                    stage.go([0.0, -push]).translation(),
                    Vec2::ZERO,
                    "slope {slope}"
                );
            }
            assert!((stage.gap() - stage.mover.skin()).abs() < 1e-5);
            let up = stage.position() + Vec2::Y;
            let _ = stage.go(Vec2::Y);
            stage.assert_at(up);
        }
    }
}

#[test]
fn it_runs_along_a_passage_with_no_room_for_the_skin() {
    for room in [0.012, 1e-4, 0.0] {
        for mut stage in stages([0.05, 0.4]).filter(|stage| stage.mover.skin() > 0.0) {
            stage.add_boxes(-0.5);
            stage.add_boxes(1.3 + room);
            for stride in 1..40 {
                let _ = stage.go([0.7, [-0.3, 0.3][stride % 2]]);
                stage.assert_at([0.05 + 0.7 * stride as f64, 0.4 + room / 2.0]);
            }
        }
    }
}

#[test]
fn it_climbs_out_of_a_floor_that_it_starts_in() {
    for x in [0.0, 0.39, 0.61] {
        for mut stage in stages([x, 0.35]) {
            stage.add_boxes(-0.5);
            let _ = stage.go([2.0, -1.0]);
            stage.assert_at([x + 2.0, 0.4 + stage.mover.skin()]);
        }
    }
    let mut stage = Stage::new(Pose::IDENTITY, Shape::point(), [0.5, -0.05], SKIN);
    stage.add_boxes(-0.5);
    let _ = stage.go([2.0, -1.0]);
    stage.assert_at([2.5, SKIN]);
}

#[test]
fn a_one_way_platform_holds_only_from_above() {
    let platform = Shape::polyline([[-3.0, 0.0], [0.5, 0.0], [3.0, 0.0]]).unwrap();
    for frame in frames() {
        for shape in walkers() {
            let mut stage = Stage::new(frame, shape, [0.0, -1.0], SKIN);
            stage.add(platform.one_sided().unwrap(), [0.0, 0.0]);
            let mut expected = stage.position();
            // Part way up and back, along it, and then all the way up.
            let part_way = [[0.0, 1.2], [0.0, -0.5], [0.0, 0.5], [2.5, 0.0], [-2.5, 0.0]];
            for wanted in part_way.into_iter().chain([[0.0, 0.13]; 5]) {
                assert_eq!(
                    stage.go(wanted).surfaces(),
                    [],
                    "{expected:?} by {wanted:?}"
                );
                expected += wanted.into();
                stage.assert_at(expected);
            }
            for stride in 1..9 {
                let _ = stage.go([0.25, -50.0]);
                stage.assert_at([0.25 * f64::from(stride), 0.4 + SKIN]);
            }
        }
    }
}

#[test]
fn the_end_of_a_one_way_platform_is_no_wall() {
    let mut stage = plain([3.405, 0.2]);
    let platform = Shape::polyline([[-3.0, 0.0], [3.0, 0.0]]).unwrap();
    stage.add(platform.one_sided().unwrap(), [0.0, 0.0]);
    assert_eq!(stage.go([-1.0, 0.0]).translation(), -Vec2::X);
}

#[test]
fn filters_sensors_and_disabled_bodies_let_it_by() {
    let mut stage = plain([0.0, 0.0]);
    let wall = |x| Body::new(rectangle(1.0, 9.0), Pose::at([x, 0.0]));
    let shy = wall(6.0).with_filter(Filter::new(1, 0));
    let walls = [
        wall(2.0).sensor(),
        wall(4.0).disabled(),
        shy,
        wall(8.0),
        wall(10.0),
    ];
    let ids = walls.map(|body| stage.world.insert(body).unwrap());
    let stopped_by = |mover: Mover| {
        let slide = mover.move_and_slide(&stage.world, stage.id, [20.0, 0.0]);
        slide.unwrap().surfaces()[0].body()
    };
    let (mover, all) = (stage.mover, QueryFilter::new());
    assert_eq!(stopped_by(mover), ids[3]);
    assert_eq!(
        stopped_by(mover.with_filter(all.skipping(&ids[3..4]))),
        ids[4]
    );
    assert_eq!(stopped_by(mover.with_filter(all.with_sensors())), ids[0]);
}

#[test]
fn bad_calls_are_refused() {
    let mut stage = plain([0.0, 0.0]);
    let line = stage.add(Shape::line(Vec2::ZERO, Vec2::X).unwrap(), [0.0, -5.0]);
    let Stage {
        mut world,
        id,
        mover,
        ..
    } = stage;
    for bad in [f64::NAN, f64::INFINITY, -2e12] {
        assert!(Mover::new(bad).is_err());
        assert!(mover.move_and_slide(&world, id, [bad, 0.0]).is_err());
        assert!(mover.push_out(&world, id, bad).is_err());
    }
    assert!(Mover::new(-0.1).is_err());
    assert!(matches!(
        mover.push_out(&world, line, 1.0),
        Err(Error::WrongShape { .. })
    ));
    world.remove(id);
    assert!(matches!(
        mover.move_and_slide(&world, id, Vec2::X),
        Err(Error::StaleId { .. })
    ));
}

#[test]
fn a_body_of_no_width_does_not_fall_through_a_seam() {
    let post = Shape::segment(Vec2::ZERO, Vec2::Y).unwrap();
    for (frame, skin) in frames().into_iter().flat_map(|it| [(it, SKIN), (it, 0.0)]) {
        for shape in [Shape::point(), post.clone()] {
            for (height, aside) in [(1.0, 0.0), (0.0, 0.0), (0.0, 0.5)] {
                let mut stage = Stage::new(frame, shape.clone(), [0.0, height], skin);
                stage.add_boxes(-0.5);
                let _ = stage.go([aside, -5.0]);
                let position = stage.position();
                assert!(
                    (position.y - skin).abs() < 1e-5,
                    "{position:?} from {height}"
                );
                assert!(
                    (position.x - aside).abs() <= skin + 1e-5,
                    "{position:?} from {height}"
                );
            }
        }
    }
}

#[test]
fn a_narrow_wedge_does_not_throw_a_body_out() {
    for (wanted, x) in [([-3.0, 0.0], 0.0), ([0.0, -6.0], 0.0), ([3.0, 0.0], 3.0)] {
        let ball = Shape::circle(0.5).unwrap();
        let mut stage = Stage::new(Pose::IDENTITY, ball, [0.0, 0.55], 0.1);
        stage.add(Shape::half_plane(Vec2::ZERO, Vec2::Y).unwrap(), [0.0, 0.0]);
        stage.add(
            Shape::half_plane(Vec2::ZERO, [0.02, -1.0]).unwrap(),
            [0.0, 1.1],
        );
        let made = stage.go(wanted).translation();
        assert!((made.x - x).abs() < 0.01 && stage.gap() > 0.049, "{made:?}");
    }
}

#[test]
fn a_tip_sunk_in_a_seam_rises_by_a_skin() {
    let spike = Shape::polygon([[-0.25, 1.0], [0.0, 0.0], [0.0, 1.5]]).unwrap();
    let mut stage = Stage::new(Pose::IDENTITY, spike, [0.0, -0.001], 0.1);
    stage.add_boxes(-0.5);
    let _ = stage.go([0.05, 0.0]);
    stage.assert_at([0.05, 0.1]);
}

#[test]
fn a_point_on_a_seam_walks_off_along_the_floor() {
    for skin in [0.0, 0.1] {
        let mut stage = Stage::new(Pose::IDENTITY, Shape::point(), [0.0, 0.0], skin);
        stage.add_boxes(-0.5);
        let slide = stage.go([2.0, 0.0]);
        stage.assert_at([2.0, skin]);
        assert!(slide.surfaces().iter().all(|it| it.normal().y > 0.99));
    }
}

#[test]
fn push_out_does_not_end_between_shapes_that_touch() {
    let tiles = Shape::tiles([2.0, 2.0], [[1, 0], [-1, 0], [1, -1]]).unwrap();
    for (frame, step) in frames()
        .into_iter()
        .flat_map(|it| (0..40).map(move |step| (it, step)))
    {
        let start = [0.5 + f64::from(step) / 40.0, 1.0];
        let mut stage = Stage::new(frame, Shape::point(), start, 0.1);
        stage.add(tiles.clone().rounded(1.0).unwrap(), [0.0, 0.0]);
        let push = stage.mover.push_out(&stage.world, stage.id, 30.0).unwrap();
        let push = push.unwrap();
        stage.world.translate(stage.id, push).unwrap();
        assert!(push == Vec2::ZERO || stage.gap() > 1e-14, "{start:?}");
    }
}

#[test]
fn the_end_that_it_leaves_does_not_hold_it_up() {
    let path = [
        [-1.5, -1.5],
        [3.0, -1.5],
        [3.0, -0.5],
        [3.5, 1.5],
        [2.0, 3.0],
    ];
    let least = 3.0 / f64::from(1 << 20);
    for (skin, gap) in [(0.0, least), (0.0, 2.0 * least), (SKIN, SKIN)] {
        let mut stage = Stage::new(Pose::IDENTITY, rectangle(1.0, 3.0), [-2.0, gap], skin);
        stage.add(Shape::polyline(path).unwrap(), [0.0, 0.0]);
        assert_eq!(stage.go([-0.5, -0.5]).translation(), Vec2::new(-0.5, -0.5));
    }
}

#[test]
fn past_the_end_of_a_floor_it_goes_the_wanted_way_again() {
    for mut stage in stages([45.0, 0.4]) {
        stage.add_boxes(-0.5);
        let _ = stage.go([10.0, -10.0]);
        // It is held up for the first 5, and for as much more as it reaches back.
        let Vec2 { x, y } = stage.position();
        assert!(
            (54.8..55.3).contains(&x) && (-4.7..-4.0).contains(&y),
            "{x}, {y}"
        );
    }
}

#[test]
fn a_point_stays_in_a_room_of_separate_segments() {
    let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]].map(Vec2::from);
    for (frame, skin) in frames().into_iter().flat_map(|it| [(it, SKIN), (it, 0.0)]) {
        let mut stage = Stage::new(frame, Shape::point(), [1.0, 1.0], skin);
        for side in 0..4 {
            stage.add(
                Shape::segment(corners[side], corners[(side + 1) % 4]).unwrap(),
                [0.0; 2],
            );
        }
        for round in 0..300 {
            let reach = [1.0, 3.0, 1e-3, 1.0, 100.0][round % 5];
            let wanted = (corners[round / 3 * 2 % 7 % 4] - stage.position()) * reach;
            let wanted = if round % 3 == 2 {
                wanted / 4.0 * 1e3
            } else {
                wanted
            };
            let straight =
                (stage.mover).move_straight(&stage.world, stage.id, stage.to_world(wanted));
            let straight = frame.rot().inverse().apply(straight.unwrap().translation());
            let stop = stage.position() + straight;
            let _ = stage.go(wanted);
            for Vec2 { x, y } in [stop, stage.position()] {
                assert!(0.0 < x.min(y) && x.max(y) < 4.0, "round {round}: {x}, {y}");
            }
        }
    }
}

#[test]
fn a_body_with_its_middle_under_a_concave_floor_is_led_out() {
    for (shape, feet) in [(Shape::point(), 0.0), (Shape::circle(0.04).unwrap(), 0.04)] {
        let mut stage = Stage::new(Pose::IDENTITY, shape, [0.5, -0.03], SKIN);
        stage.add(
            Shape::tiles([1.0, 1.0], (-5..5).map(|x| [x, -1])).unwrap(),
            [0.0; 2],
        );
        let _ = stage.go([2.0, -1.0]);
        stage.assert_at([2.5, feet + SKIN]);
    }
}

/// Its top is at zero. A lip at one end makes it concave.
fn concave_floor() -> Shape {
    let corners = [
        [-9.0, -9.0],
        [9.0, -9.0],
        [9.0, 0.0],
        [-8.0, 0.0],
        [-9.0, 1.0],
    ];
    Shape::polygon(corners).unwrap()
}

#[test]
fn a_buried_body_is_led_out_of_any_form_of_floor() {
    let cells = (-9..9).flat_map(|x| (-9..0).map(move |y| [x, y]));
    for (floor, at) in [
        (rectangle(18.0, 9.0), [0.0, -4.5]),
        (concave_floor(), [0.0; 2]),
        (Shape::tiles([1.0, 1.0], cells).unwrap(), [0.0; 2]),
    ] {
        let mut stage = plain([0.5, -1.5]);
        stage.add(floor, at);
        let _ = stage.go([0.25, -0.1]);
        stage.assert_at([0.75, 0.4 + SKIN]);
    }
}

#[test]
fn a_point_right_on_a_concave_floor_stays_out_of_it() {
    let tiles = Shape::tiles([1.0, 1.0], (-9..9).map(|x| [x, -1])).unwrap();
    for floor in [tiles, concave_floor()] {
        for frame in frames() {
            let mut stage = Stage::new(frame, Shape::point(), [0.5, 0.0], SKIN);
            stage.add(floor.clone(), [0.0; 2]);
            let _ = stage.go([1.0, -1.0]);
            stage.assert_at([1.5, SKIN]);
        }
    }
}
