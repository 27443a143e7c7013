//! Bad numbers are refused, and extreme ones answered.

use hitgrid::query::Ray;
use hitgrid::{Body, Bounds, Error, MAX_COORDINATE, Pose, QueryFilter, Rot, Shape, Vec2, World};

fn one_ball() -> World {
    let mut world = World::new();
    let ball = Body::new(Shape::circle(1.0).unwrap(), Pose::IDENTITY);
    world.insert(ball).unwrap();
    world
}

#[test]
fn bad_numbers_are_refused() {
    let (world, all, dot) = (one_ball(), QueryFilter::new(), Shape::point());
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 2e12] {
        for point in [Vec2::new(bad, 0.0), Vec2::new(0.0, bad)] {
            let pose = Pose::at(point);
            assert!(world.bodies_at(point, all).is_err());
            assert!(world.bodies_in(Bounds::new(point, Vec2::X), all).is_err());
            assert!(world.bodies_in(Bounds::new(Vec2::X, point), all).is_err());
            assert!(world.bodies_touching(&dot, pose, all).is_err());
            assert!(world.contacts_with(&dot, pose, 0.0, all).is_err());
            assert!(world.nearest(point, all).is_err());
            assert!(world.k_nearest(point, 0, all).is_err());
            assert!(world.bodies_within(point, 1.0, all).is_err());
            assert!(world.cast_shape(&dot, pose, Vec2::X, all).is_err());
            assert!(world.cast_shape(&dot, Pose::IDENTITY, point, all).is_err());
            assert!(Ray::new(point, Vec2::X).is_err());
        }
    }
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        assert!(world.bodies_within(Vec2::ZERO, bad, all).is_err());
        assert!(world.contacts_with(&dot, Pose::IDENTITY, bad, all).is_err());
    }
    let spun = Pose::new(Vec2::ZERO, Rot::from_radians(f64::NAN));
    assert_eq!(
        world.bodies_touching(&dot, spun, all),
        Err(Error::InvalidRotation)
    );
    assert!(matches!(
        Ray::new(Vec2::X, Vec2::ZERO),
        Err(Error::NoDirection { .. })
    ));
}

#[test]
fn extreme_numbers_are_answered() {
    let (world, all) = (one_ball(), QueryFilter::new());
    let count = |a: [f64; 2], b: [f64; 2]| world.bodies_in(Bounds::new(a, b), all).unwrap().len();
    assert_eq!(count([-MAX_COORDINATE; 2], [MAX_COORDINATE; 2]), 1);
    assert_eq!(count([-MAX_COORDINATE, 1.0], [MAX_COORDINATE, 1.0]), 1);
    assert_eq!(count([-1e9, 1.0], [1e9, 1f64.next_up()]), 1);
    assert_eq!(count([-9.0, 1f64.next_up()], [9.0, 2.0]), 0);
    assert_eq!(count([1.0, 0.0], [1.0, 5e-324]), 1);
    assert_eq!(world.k_nearest(Vec2::X, usize::MAX, all).unwrap().len(), 1);
}
