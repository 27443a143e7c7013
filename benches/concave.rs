//! Two concave shapes: yes or no at random poses, and inputs that could take quadratic time.

#[path = "scenes/rng.rs"]
#[allow(dead_code, reason = "each bench uses a part of this module")]
mod rng;

use std::f64::consts::TAU;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use hitgrid::{Error, Pose, Rot, Shape, Vec2, query};
use rng::Rng;

/// Within `reach` of the origin.
fn pose(rng: &mut Rng, reach: f64) -> Pose {
    let offset = Vec2::X * (reach * rng.range(0.0, 1.0).sqrt());
    let [way, rot] = [(); 2].map(|()| Rot::from_radians(rng.range(0.0, TAU)));
    Pose::new(way.apply(offset), rot)
}

/// A lobed outline about a unit across.
fn outline(rng: &mut Rng, vertices: u32) -> Shape {
    let phases = [(); 2].map(|()| rng.range(0.0, TAU));
    let vertex = |index: u32| {
        let angle = TAU * f64::from(index) / f64::from(vertices);
        let lobes = 0.12 * (3.0 * angle + phases[0]).sin() + 0.06 * (7.0 * angle + phases[1]).sin();
        Rot::from_radians(angle).apply([0.42 + lobes + rng.range(-0.01, 0.01), 0.0])
    };
    Shape::polygon((0..vertices).map(vertex)).expect("a simple outline")
}

/// Unit boxes that all cover the origin.
fn heap(count: usize) -> Result<Shape, Error> {
    let (mut rng, block) = (Rng(1), Shape::rectangle(1.0, 1.0)?);
    Shape::compound((0..count).map(|_| (pose(&mut rng, 0.4), block.clone())))
}

fn contacts(a: &Shape, b: &Shape) -> Result<usize, Error> {
    Ok(query::contacts(a, Pose::IDENTITY, b, Pose::IDENTITY, 0.0)?.len())
}

fn yes_or_no(criterion: &mut Criterion) {
    for vertices in [10, 20, 50, 200] {
        let mut rng = Rng(1);
        let shapes = Vec::from_iter((0..256).map(|_| outline(&mut rng, vertices)));
        let mut placed = |reach| (&shapes[rng.below(shapes.len())], pose(&mut rng, reach));
        let pairs = Vec::from_iter((0..4096).map(|_| [placed(0.0), placed(1.15)]));
        let mut pairs = pairs.iter().cycle();
        criterion.bench_function(&format!("yes or no/{vertices}"), |bencher| {
            bencher.iter(|| {
                pairs
                    .next()
                    .map(|[a, b]| query::intersects(a.0, a.1, b.0, b.1))
            });
        });
    }
}

/// Each builds its shapes, and finds their contacts.
fn cliffs(criterion: &mut Criterion) {
    type Case = fn() -> Result<usize, Error>;
    let cases: [(&str, Case); 4] = [
        ("2,500 tiles rounded by 1,000", || {
            let cells = (0..2_500).map(|it| [it % 50 * 2, it / 50 * 2]);
            let map = Shape::tiles([1.0, 1.0], cells)?.rounded(1_000.0)?;
            contacts(&map, &map)
        }),
        ("3,000 boxes on one spot", || {
            contacts(&heap(3_000)?, &heap(3_000)?)
        }),
        ("a tangle in 32 compounds", || {
            let mut rng = Rng(1);
            let tangle = Shape::polyline((0..3_000).map(|_| rng.spot(2.0)))?;
            let nested =
                (0..32).try_fold(tangle, |it, _| Shape::compound([(Pose::IDENTITY, it)]))?;
            contacts(&nested, &Shape::circle(1.0)?)
        }),
        ("10,000 rounded vertices", || {
            let vertex = |it: i32| {
                Rot::from_degrees(0.036 * f64::from(it))
                    .apply([1.0 + 0.01 * f64::from(it % 2), 0.0])
            };
            let outline = Shape::polygon((0..10_000).map(vertex))?.rounded(0.5)?;
            contacts(&outline, &outline)
        }),
    ];
    let mut group = criterion.benchmark_group("cliffs");
    group.sampling_mode(SamplingMode::Flat);
    for (name, case) in cases {
        group.bench_function(name, |bencher| {
            bencher.iter(|| case().expect("valid shapes"))
        });
    }
    for count in [100, 300] {
        let [heap, ball] = [heap(count), Shape::circle(0.1)].map(|it| it.expect("a valid shape"));
        group.bench_function(BenchmarkId::new("a circle among boxes", count), |bencher| {
            bencher.iter(|| contacts(&heap, &ball));
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    yes_or_no(&mut criterion);
    cliffs(&mut criterion);
    criterion.final_summary();
}
