//! Queries whose cost must follow what they meet. Walking every cell or body would take minutes.

use hitgrid::query::Ray;
use hitgrid::{Body, BodyId, Bounds, Pose, QueryFilter, Shape, Vec2, World};

const SIDE: usize = 317;
const COUNT: usize = 100_000;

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
    for (index, &id) in ids[..COUNT - SIDE].iter().enumerate().step_by(10) {
        let start = site(index + SIDE, 1e6) - Vec2::new(0.0, 2.0);
        let hit = world.cast_ray(Ray::new(start, -Vec2::Y).unwrap(), all);
        assert_eq!(hit.map(|hit| hit.body()), Some(id));
        assert!(!world.ray_hits_any(Ray::new(start, [1.0, 1.0]).unwrap(), all));
    }
}

#[test]
fn a_box_a_billion_wide() {
    let ((world, ids), all) = (balls(1e6), QueryFilter::new());
    let everything = Bounds::new([-5e8, -5e8], [5e8, 5e8]);
    assert_eq!(world.bodies_in(everything, all).unwrap(), ids);
    for row in 0..10_000 {
        let y = f64::from(row % 300) * 1e6 + 1.0;
        let between_rows = Bounds::new([-5e8, y], [5e8, y + 9e5]);
        assert!(world.bodies_in(between_rows, all).unwrap().is_empty());
    }
}

#[test]
fn the_nearest_body_a_billion_away() {
    let (world, ids) = balls(2.0);
    for index in 0..10_000 {
        let nearest = world.nearest([-1e9, -1e9 - f64::from(index)], QueryFilter::new());
        assert_eq!(nearest.unwrap().map(|it| it.body()), Some(ids[0]));
    }
}

#[test]
fn moving_one_body_and_then_asking() {
    let (mut world, ids) = balls(2.0);
    world.step();
    for (index, &id) in ids.iter().enumerate() {
        let place = site(index, 2.0) + Vec2::new(0.6, 0.6);
        world.set_pose(id, Pose::at(place)).unwrap();
        assert_eq!(world.bodies_at(place, QueryFilter::new()).unwrap(), [id]);
    }
}
