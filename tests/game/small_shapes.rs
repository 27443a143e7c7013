//! Sectors, uneven scaling, one-sided segments and the inverse of a pose.

use std::f64::consts::{PI, TAU};

use hitgrid::query::{self, Ray};
use hitgrid::{Error, Pose, Rot, Shape, Vec2};

use crate::common::dice::{Dice, Style};

fn holds(shape: &Shape, point: Vec2) -> bool {
    query::intersects(shape, Pose::IDENTITY, &Shape::point(), Pose::at(point)).unwrap()
}

#[test]
fn a_sector_holds_what_is_within_its_angle_and_radius() {
    for radians in [0.1, 1.0, PI, 4.0, TAU - 0.01, TAU] {
        let sector = Shape::sector(2.0, radians, 64).unwrap();
        assert!((sector.area() / (2.0 * radians) - 1.0).abs() < 2e-3);
        for degrees in (-179..180).step_by(7).map(f64::from) {
            let at = |radius| Rot::from_degrees(degrees).apply([radius, 0.0]);
            let is_within = degrees.to_radians().abs() < radians / 2.0;
            assert_eq!(
                (holds(&sector, at(1.99)), holds(&sector, at(2.01))),
                (is_within, false)
            );
        }
    }
    for (radius, radians, sides) in [(0.0, 1.0, 8), (1.0, 0.0, 8), (1.0, 7.0, 8), (1.0, PI, 1)] {
        assert!(Shape::sector(radius, radians, sides).is_err());
    }
}

#[test]
fn a_scaled_shape_holds_the_scaled_points() {
    let (mut dice, mut compared) = (Dice::new(3, Style::Smooth), 0);
    for case in 0..1500 {
        let shape = if case % 10 == 0 {
            dice.unbounded()
        } else {
            dice.shape(1.0)
        };
        let [x, y] = [(); 2].map(|()| dice.range(0.3, 3.0) * dice.pick(&[1.0, -1.0]));
        let scaled = match shape.scaled_xy(x, y) {
            Err(Error::WrongShape { .. }) => continue,
            scaled => scaled.unwrap(),
        };
        for _ in 0..20 {
            let point = dice.point(1.2);
            // A polygon stands for a round shape to half a percent.
            let nearby = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| point + way * 0.01);
            let expected = holds(&shape, point);
            if nearby.into_iter().all(|it| holds(&shape, it) == expected) {
                assert_eq!(
                    holds(&scaled, Vec2::new(point.x * x, point.y * y)),
                    expected
                );
                compared += usize::from(expected);
            }
        }
    }
    assert!(compared > 2000, "{compared}");
    let circle = Shape::circle(1.0).unwrap();
    assert_eq!(circle.scaled_xy(2.0, -2.0), Shape::circle(2.0));
    assert!(circle.scaled_xy(0.0, 1.0).is_err() && circle.scaled_xy(1.0, f64::NAN).is_err());
}

#[test]
fn a_one_sided_segment_keeps_its_front_when_it_is_scaled() {
    let ledge = Shape::segment([-1.0, 0.0], [1.0, 0.0])
        .unwrap()
        .one_sided()
        .unwrap();
    let is_hit_from = |shape: &Shape, y: f64| {
        let ray = Ray::between([0.0, y], [0.0, -y]).unwrap();
        query::cast_ray(ray, shape, Pose::IDENTITY)
            .unwrap()
            .is_some()
    };
    for (x, y) in [(1.0, 1.0), (-3.0, 1.0), (3.0, -1.0), (-1.0, -3.0)] {
        let scaled = ledge.scaled_xy(x, y).unwrap();
        assert!(is_hit_from(&scaled, y) && !is_hit_from(&scaled, -y));
    }
}

#[test]
fn a_pose_times_its_inverse_moves_nothing() {
    let mut dice = Dice::new(4, Style::Smooth);
    for _ in 0..100 {
        let (pose, point) = (dice.pose(9.0), dice.point(9.0));
        assert!((pose * pose.inverse()).apply(point).distance(point) < 1e-13);
        assert!(pose.inverse().apply(pose.apply(point)).distance(point) < 1e-13);
    }
}
