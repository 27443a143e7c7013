//! Time of impact against dense sampling, and at the speeds of bullets.

use crate::common::cases::{Case, check_all, load, point};
use hitgrid::query::{self, Motion};
use hitgrid::{Error, Pose, Rot, Shape, Vec2};

type Outcome = Result<(), Error>;

fn pose(position: [f64; 2], degrees: f64) -> Pose {
    Pose::new(position, Rot::from_degrees(degrees))
}

fn time(a: &Shape, motion: Motion, b: &Shape) -> Option<f64> {
    let hit = query::time_of_impact(a, motion, b, Motion::still(Pose::IDENTITY));
    hit.unwrap().map(|hit| hit.fraction().unwrap())
}

/// No sample before the hit touches, and at the hit the shapes meet at its point.
fn check_by_sampling(
    shapes: [&Shape; 2],
    motions: [Motion; 2],
    rounding: f64,
) -> Result<(), String> {
    let ([a, b], [one, other]) = (shapes, motions);
    let gap = |time| query::distance(a, one.pose_at(time), b, other.pose_at(time)).unwrap();
    let touches =
        |&time: &f64| query::intersects(a, one.pose_at(time), b, other.pose_at(time)).unwrap();
    if touches(&0.0) {
        return Ok(());
    }
    let hit = query::time_of_impact(a, one, b, other).unwrap();
    let end = hit.map_or(1.0, |hit| hit.fraction().unwrap());
    if let Some(early) = (0..100).map(|i| end * f64::from(i) / 100.0).find(touches) {
        return Err(format!("touching at {early}, before {hit:?}"));
    }
    let Some(hit) = hit else {
        return Ok(());
    };
    let from = |shape, motion: Motion| {
        query::distance(
            &Shape::point(),
            Pose::at(hit.point()),
            shape,
            motion.pose_at(end),
        )
        .unwrap()
    };
    let errors = [gap(end), from(a, one), from(b, other)];
    let is_right = errors.iter().all(|&error| error <= rounding);
    is_right
        .then_some(())
        .ok_or_else(|| format!("{errors:?} apart at {hit:?}"))
}

/// The case's move, shared between its bodies, with turns taken from the digits of its numbers.
fn turning(case: &Case) -> ([Motion; 2], f64) {
    let by = point(&case.json["move"]);
    let motion = |start: Pose, share: f64, digits: f64| {
        let degrees = match digits.to_bits() % 4 {
            0 => 0.0,
            _ => (digits.to_bits() % 359) as f64 - 179.0,
        };
        let rot = Rot::from_degrees(degrees) * start.rot();
        Motion::new(start, Pose::new(start.position() + by * share, rot))
    };
    let motions = [
        motion(case.a.pose, 0.75, by.x),
        motion(case.b.pose, -0.25, by.y),
    ];
    (
        motions,
        1e-11 * by.length() + 1e-13 * case.a.pose.position().length(),
    )
}

#[test]
fn turning_shapes_agree_with_dense_sampling() {
    check_all(&load("casts.jsonl", |_| true), |case| {
        let (motions, rounding) = turning(case);
        check_by_sampling([&case.a.shape, &case.b.shape], motions, rounding)
    });
}

#[test]
fn turning_planes_agree_with_dense_sampling() -> Outcome {
    let ground = Shape::half_plane([0.0, 0.0], [1.0, 3.0])?;
    let mut cases = load("casts.jsonl", |_| true);
    cases.truncate(300);
    check_all(&cases, |case| {
        let ([one, other], rounding) = turning(case);
        // Posing two points that are close together, for the size of the scene, would swing the line.
        let size = point(&case.json["move"]).length() + case.b.pose.position().length();
        let line = Shape::line([0.0, 0.0], [size, size / 2.0]).unwrap();
        check_by_sampling([&case.a.shape, &line], [one, other], rounding)?;
        check_by_sampling([&ground, &case.a.shape], [other, one], rounding)
    });
    Ok(())
}

#[test]
fn a_body_spinning_just_above_a_floor_does_not_hit_it() -> Outcome {
    let floors = [
        Shape::half_plane([0.0, 0.0], [0.0, 1.0])?,
        Shape::segment([-50.0, 0.0], [50.0, 0.0])?,
        Shape::tiles([1.0, 1.0], (-50..50).map(|x| [x, -1]))?,
    ];
    for corners in [3, 4, 64, 1000] {
        let corner =
            |i| Rot::from_degrees(360.0 * f64::from(i) / f64::from(corners)).apply(Vec2::X);
        let wheel = Shape::polygon((0..corners).map(corner))?;
        for floor in &floors {
            let roll = |y| Motion::new(pose([-20.0, y], 1.0), pose([20.0, y], 170.0));
            assert_eq!(time(&wheel, roll(1.0 + 1e-9), floor), None);
            assert!(time(&wheel, roll(1.0 - 1e-9), floor).is_some());
        }
    }
    Ok(())
}

#[test]
fn a_fast_bar_finds_a_speck_by_the_shorter_arc() -> Outcome {
    let (bar, speck) = (
        Shape::segment([0.0, 0.0], [100.0, 0.0])?,
        Shape::segment([0.0, 99.0], [0.0, 99.001])?,
    );
    let swing = |degrees| {
        time(
            &bar,
            Motion::new(Pose::IDENTITY, pose([0.0, 0.0], degrees)),
            &speck,
        )
    };
    for degrees in [179.0, 180.0] {
        let found = swing(degrees).unwrap();
        assert!(
            (0.0..1e-12).contains(&(90.0 / degrees - found + 1e-15)),
            "{found}"
        );
    }
    assert_eq!(swing(181.0), None);
    Ok(())
}

#[test]
fn every_bullet_hits_a_thin_wall() -> Outcome {
    let wall = Shape::rectangle(0.02, 100.0)?;
    let bullets = [
        Shape::point(),
        Shape::circle(0.01)?,
        Shape::rectangle(0.05, 0.01)?,
    ];
    for speed in [1.0, 100.0, 10_000.0] {
        for k in (0..1000).map(f64::from) {
            let (x, y) = (-speed * (0.1 + 0.0008 * k), k * 0.04 - 20.0);
            let flight =
                |y: f64| Motion::new(pose([x, y], k), pose([x + speed, y + 1.0], k * 1.17));
            for bullet in &bullets {
                let front = x + speed * time(bullet, flight(y), &wall).unwrap();
                assert!((-0.036..-0.0099).contains(&front), "{front}");
                assert_eq!(time(bullet, flight(y + 71.0), &wall), None);
            }
        }
    }
    Ok(())
}

#[test]
fn a_turning_body_that_starts_in_touch() -> Outcome {
    let stick = Shape::capsule([0.0, 0.0], [2.0, 0.0], 0.5)?;
    let floors = [
        Shape::half_plane([0.0, 0.0], [0.0, 1.0])?,
        Shape::polyline((-9..9).map(|x| [f64::from(x), 0.0]))?,
        Shape::tiles([1.0, 1.0], (-9..9).map(|x| [x, -1]))?,
    ];
    for floor in &floors {
        for y in [0.5, 0.49] {
            let slide = |from, to| {
                time(
                    &stick,
                    Motion::new(pose([-4.0, y], from), pose([4.0, y], to)),
                    floor,
                )
            };
            assert_eq!(slide(0.0, -10.0), Some(0.0), "{floor:?}");
            assert_eq!(slide(0.0, 170.0), None, "{floor:?}");
            let falls = slide(90.0, 210.0).unwrap();
            assert!((0.74..=0.75 + 1e-12).contains(&falls), "{falls}");
        }
    }
    Ok(())
}

#[test]
fn a_hit_is_where_the_target_has_got_to() -> Outcome {
    let ball = Shape::circle(1.0)?;
    let chaser = Motion::new(pose([0.0, 0.0], 0.0), pose([16.0, 0.0], 100.0));
    let chased = Motion::new(pose([6.0, 0.0], 0.0), pose([14.0, 0.0], -70.0));
    let hit = query::time_of_impact(&ball, chaser, &ball, chased)?.unwrap();
    assert_eq!((hit.fraction(), hit.distance()), (Some(0.5), 8.0));
    assert_eq!((hit.point(), hit.normal()), (Vec2::new(9.0, 0.0), -Vec2::X));
    let lost = Motion::new(Pose::IDENTITY, pose([0.0, 0.0], f64::NAN));
    assert_eq!(
        query::time_of_impact(&ball, chaser, &ball, lost),
        Err(Error::InvalidRotation)
    );
    Ok(())
}

#[test]
fn each_touch_of_a_turning_body_is_judged_by_its_own_velocity() -> Outcome {
    // The slab touches a corner with each end of its left face, and swings clear of both.
    let posts = Shape::tiles([1.0, 1.0], [[-1, -1], [-1, 1]])?;
    let slab = Shape::polygon([[1.5, -0.75], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0]])?;
    let swing = Motion::new(pose([1.0, 0.0], 0.0), pose([0.5, 0.5], -43.5));
    assert!(time(&slab, swing, &posts).is_none_or(|it| it > 0.01));

    // A block lies on another, and tips into it about either end.
    let block = Shape::tiles([1.0, 1.0], [[0, 0], [0, 5]])?;
    let base = Shape::tiles([1.0, 1.0], [[0, -1], [5, -1]])?;
    for (x, degrees) in [(0.0, -2.0), (1.0, 2.0)] {
        let block = Shape::compound([(Pose::at([-x, 0.0]), block.clone())])?;
        let tip = Motion::new(pose([x, 0.0], 0.0), pose([x, 0.0], degrees));
        assert_eq!(time(&block, tip, &base), Some(0.0));
    }
    Ok(())
}

#[test]
fn a_segment_that_pivots_on_a_wall_hits_it_when_it_lies_along_it() -> Outcome {
    let outline = [[-4, 0], [0, 0], [0, 4], [1, 4], [1, -1], [-4, -1]];
    let wall = Shape::polygon(outline.map(|it| it.map(f64::from)))?;
    let tiles = Shape::tiles([1.0, 1.0], (-1..4).map(|y| [0, y]))?;
    let stick = Shape::segment([0.0, 0.0], [2.0, 0.0])?;
    let jointed = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])?;
    for (stick, wall) in [&stick, &jointed]
        .into_iter()
        .flat_map(|it| [(it, &wall), (it, &tiles)])
    {
        for degrees in [110.0, -110.0] {
            let swing = Motion::new(pose([1.0, 0.0], 0.0), pose([1.0, 0.0], degrees));
            let found = time(stick, swing, wall).unwrap() * 110.0;
            assert!(
                (found - 90.0).abs() < 1e-6,
                "{found} of {degrees} on {wall:?}"
            );
        }
    }
    Ok(())
}
