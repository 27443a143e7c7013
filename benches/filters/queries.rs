//! Queries that should not pay for bodies that they pass by, nor for the kind of a small body.

use std::f64::consts::TAU;

use criterion::Criterion;
use hitgrid::query::Ray;
use hitgrid::{Body, Filter, Pose, QueryFilter, Rot, Shape, World};

use crate::rng::Rng;
use crate::{ARENA, OTHERS, WALLS, case, circle, walled};

/// The queries in one iteration: enough that the branch predictor cannot learn them.
const QUERIES: usize = 5_000;

/// Adds `count` bodies anywhere in the arena, and steps.
fn strewn(mut world: World, shape: &Shape, count: usize) -> World {
    let mut rng = Rng(2);
    for _ in 0..count {
        let body = Body::new(shape.clone(), Pose::at(rng.spot(ARENA)));
        world
            .insert(body.with_filter(Filter::new(OTHERS, u64::MAX)))
            .expect("a valid body");
    }
    world.step();
    world
}

/// Rays that see only walls, with and without a crowd in their way.
pub fn masked_rays(criterion: &mut Criterion) {
    let mut rng = Rng(3);
    let ray = |_| {
        let direction = Rot::from_radians(rng.range(0.0, TAU)).apply([1.0, 0.0]);
        Ray::new(rng.spot(ARENA), direction)?.with_max_distance(ARENA / 2.0)
    };
    let rays: Vec<_> = (0..QUERIES)
        .map(ray)
        .collect::<Result<_, _>>()
        .expect("valid rays");
    let cast_all = |world: &mut World| {
        let filter = QueryFilter::new().with_mask(WALLS);
        rays.iter()
            .filter_map(|&ray| world.cast_ray(ray, filter))
            .count()
    };
    for (group, fixed) in [
        ("rays at fixed walls", true),
        ("rays at loose walls", false),
    ] {
        let wall = if fixed { Body::fixed } else { Body::new };
        for (name, enemies) in [("among enemies", 5_000), ("walls alone", 0)] {
            let world = || strewn(walled(wall), &circle(0.5), enemies);
            case(criterion, [group, name], world, cast_all);
        }
    }
}

/// `bodies_within` over point bodies, and over small circles in the same places.
pub fn points(criterion: &mut Criterion) {
    let mut rng = Rng(3);
    let centers: Vec<_> = (0..QUERIES).map(|_| rng.spot(ARENA)).collect();
    for distance in [0.5, 1.0, 2.0] {
        let group = &format!("bodies_within, distance {distance}");
        let count_all = |world: &mut World| {
            let near = |&center| world.bodies_within(center, distance, QueryFilter::new());
            centers
                .iter()
                .map(|center| near(center).expect("a valid query").len())
                .sum::<usize>()
        };
        for (name, shape) in [("points", Shape::point()), ("small circles", circle(0.1))] {
            let world = || strewn(World::new(), &shape, 10_000);
            case(criterion, [group, name], world, count_all);
        }
    }
}
