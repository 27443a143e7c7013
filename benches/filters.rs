//! Work that should cost only what can pair, each case beside its yardstick.
//!
//! `RAYON_NUM_THREADS=1` makes the steps comparable with the yardsticks that are plain loops.

#[path = "filters/discs.rs"]
mod discs;
#[path = "filters/queries.rs"]
mod queries;
#[path = "scenes/rng.rs"]
mod rng;
#[path = "filters/steps.rs"]
mod steps;

use std::f64::consts::TAU;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use hitgrid::{Body, Filter, Pose, Rot, Shape, World};
use rng::Rng;

const WALLS: u64 = 1;
const OTHERS: u64 = 2;

/// The side of the square that the walls stand in.
const ARENA: f64 = 100.0;

/// Times `run` on what `set_up` makes. A case that is filtered out is never set up.
fn case<S, T>(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    set_up: impl Fn() -> S,
    run: impl Fn(&mut S) -> T,
) {
    let mut state = None;
    criterion
        .benchmark_group(group)
        .sampling_mode(SamplingMode::Flat)
        .bench_function(name, |bencher| {
            let state = state.get_or_insert_with(&set_up);
            bencher.iter(|| run(state));
        });
}

fn circle(radius: f64) -> Shape {
    Shape::circle(radius).expect("a valid radius")
}

/// A world of 200 walls, made by `Body::fixed` or `Body::new`.
fn walled(body: fn(Shape, Pose) -> Body) -> World {
    let (mut world, mut rng) = (World::new(), Rng(1));
    let shape = Shape::rectangle(4.0, 0.5).expect("a valid size");
    for _ in 0..200 {
        let pose = Pose::new(rng.spot(ARENA), Rot::from_radians(rng.range(0.0, TAU)));
        let wall = body(shape.clone(), pose).with_filter(Filter::new(WALLS, u64::MAX));
        world.insert(wall).expect("a valid body");
    }
    world
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .configure_from_args();
    steps::bullets_at_walls(&mut criterion);
    steps::crowds(&mut criterion);
    queries::masked_rays(&mut criterion);
    queries::points(&mut criterion);
    discs::adsorption(&mut criterion);
    discs::monte_carlo(&mut criterion);
    steps::sensors(&mut criterion);
    steps::tile_edit(&mut criterion);
    steps::teams(&mut criterion);
    criterion.final_summary();
}
