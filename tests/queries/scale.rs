//! Queries whose cost must follow what they meet. The feature `counter` counts it.

use hitgrid::query::Ray;
use hitgrid::{Body, BodyId, Bounds, Pose, QueryFilter, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};

const SIDE: usize = 317;
const COUNT: usize = 100_000;

/// Checks how many edges, cells and bodies some queries look at.
fn at_most(_work: usize, queries: impl FnOnce()) {
    #[cfg(feature = "counter")]
    let before = hitgrid::work_done();
    queries();
    #[cfg(feature = "counter")]
    {
        let done = hitgrid::work_done() - before;
        assert!(done <= _work as u64, "{done} is more than {_work}");
    }
}

fn site(index: usize, spacing: f64) -> Vec2 {
    Vec2::new((index % SIDE) as f64, (index / SIDE) as f64) * spacing
}

fn balls(spacing: f64) -> (World, Vec<BodyId>) {
    let (mut world, ball) = (World::new(), Shape::circle(0.5).unwrap());
    let body = |index| Body::new(ball.clone(), Pose::at(site(index, spacing)));
    let ids = (0..COUNT).map(|i| world.insert(body(i)).unwrap()).collect();
    (world, ids)
}

#[test]
fn an_endless_ray_through_a_sparse_world() {
    let ((world, ids), all) = (balls(1e6), QueryFilter::new());
    at_most(200 * COUNT, || {
        for (index, &id) in ids[..COUNT - SIDE].iter().enumerate().step_by(10) {
            let start = site(index + SIDE, 1e6) - Vec2::new(0.0, 2.0);
            let hit = world.cast_ray(Ray::new(start, -Vec2::Y).unwrap(), all);
            assert_eq!(hit.map(|hit| hit.body()), Some(id));
            assert!(!world.ray_hits_any(Ray::new(start, [1.0, 1.0]).unwrap(), all));
        }
    });
}

#[test]
fn a_box_a_billion_wide() {
    let ((world, ids), all) = (balls(1e6), QueryFilter::new());
    let everything = Bounds::new([-5e8, -5e8], [5e8, 5e8]);
    assert_eq!(world.bodies_in(everything, all).unwrap(), ids);
    at_most(200 * COUNT, || {
        for row in 0..10_000 {
            let y = f64::from(row % 300) * 1e6 + 1.0;
            let between_rows = Bounds::new([-5e8, y], [5e8, y + 9e5]);
            assert!(world.bodies_in(between_rows, all).unwrap().is_empty());
        }
    });
}

#[test]
fn the_nearest_body_a_billion_away() {
    let (world, ids) = balls(2.0);
    at_most(60 * 10_000, || {
        for index in 0..10_000 {
            let nearest = world.nearest([-1e9, -1e9 - f64::from(index)], QueryFilter::new());
            assert_eq!(nearest.unwrap().map(|it| it.body()), Some(ids[0]));
        }
    });
}

#[test]
fn moving_one_body_and_then_asking() {
    let (mut world, ids) = balls(2.0);
    world.step();
    at_most(20 * COUNT, || {
        for (index, &id) in ids.iter().enumerate() {
            let place = site(index, 2.0) + Vec2::new(0.6, 0.6);
            world.set_pose(id, Pose::at(place)).unwrap();
            assert_eq!(world.bodies_at(place, QueryFilter::new()).unwrap(), [id]);
        }
    });
}

/// Balls of this radius on a square lattice of spacing 2, which fills the period.
fn periodic_lattice(side: usize, radius: f64) -> World {
    let mut world = World::new()
        .with_period([Some(2.0 * side as f64); 2])
        .unwrap();
    for index in 0..side * side {
        let place = Vec2::new((index % side) as f64, (index / side) as f64) * 2.0;
        world
            .insert(Body::new(Shape::circle(radius).unwrap(), Pose::at(place)))
            .unwrap();
    }
    world.step();
    world
}

#[test]
fn an_endless_ray_that_hits_nothing_in_a_periodic_world() {
    let (root, all) = (2f64.sqrt(), QueryFilter::new());
    // Among a few specks, and along a lane between many balls, which it may or may not retrace.
    for (side, radius, slope, most) in [
        (1, 1e-6, root, 300),
        (3, 1e-6, 1.0 / root, 16_000),
        (100, 0.5, 1.0, 30_000),
        (100, 0.5, 1.0 + 1e-7, 100_000),
    ] {
        let (world, ray) = (
            periodic_lattice(side, radius),
            Ray::new([1.0, 0.0], [1.0, slope]),
        );
        at_most(most, || assert_eq!(world.cast_ray(ray.unwrap(), all), None));
    }
}

#[test]
fn a_long_path_in_a_periodic_world_hits_what_its_short_stretches_do() {
    let (all, mut late_hits) = (QueryFilter::new(), 0);
    for seed in 0..150 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let [x, y] = [(); 2].map(|()| Some(dice.range(8.0, 16.0)));
        let period = dice.pick(&[[x, y], [x, y], [x, None], [None, y]]);
        let mut world = World::new().with_period(period).unwrap();
        for _ in 0..dice.pick(&[1, 4, 40]) {
            let size = dice.pick(&[0.001, 0.01]);
            world
                .insert(Body::new(dice.shape(size), dice.pose(40.0)))
                .unwrap();
        }
        let direction = match period {
            [_, None] => Vec2::new(dice.pick(&[-1.0, 1.0]), dice.range(-0.005, 0.005)),
            [None, _] => Vec2::new(dice.range(-0.005, 0.005), dice.pick(&[-1.0, 1.0])),
            [Some(x), Some(y)] if dice.one_in(4) => Vec2::new(-17.0 * x, 12.0 * y),
            _ => dice.point(1.0),
        };
        let (origin, stride) = (dice.point(20.0), direction.normalized().unwrap() * 15.0);
        let probe = dice
            .pick(&[&Shape::point(), &Shape::circle(0.003).unwrap()])
            .clone();
        let cast = |from: f64, strides: f64| {
            let found = world.cast_shape(
                &probe,
                Pose::at(origin + stride * from),
                stride * strides,
                all,
            );
            found
                .unwrap()
                .map(|hit| (hit.body(), 15.0 * from + hit.distance()))
        };
        let (whole, by_parts) = (
            cast(0.0, 2000.0),
            (0..2000).find_map(|it| cast(f64::from(it), 1.0)),
        );
        assert_eq!(whole.map(|it| it.0), by_parts.map(|it| it.0), "seed {seed}");
        if let Some((whole, by_parts)) = whole.zip(by_parts) {
            assert!((whole.1 - by_parts.1).abs() < 1e-6, "seed {seed}");
            late_hits += usize::from(whole.1 > 400.0);
        }
    }
    assert!(late_hits > 30, "{late_hits}");
}
