//! The test for every pair of kinds of shape: singly through `query`, and batched by a step.

#[expect(dead_code, reason = "the scenes use the rest")]
#[path = "scenes/rng.rs"]
mod rng;

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use hitgrid::{Body, BodyId, Error, Pose, Rot, Shape, World, query};
use rng::Rng;

/// The pairs in one iteration.
const PAIRS: usize = 1024;

/// The distance between pairs in a world, at which no two meet.
const SPACING: f64 = 4.0;

struct Kind {
    name: &'static str,
    shape: Shape,
    bounded: bool,
}

/// One shape of each kind, about a unit across, with the unbounded kinds last.
fn kinds() -> Result<Vec<Kind>, Error> {
    let ring = |count: u32, inner: f64| {
        (0..count).map(move |k| {
            let radius = if k % 2 == 0 { 0.5 } else { inner };
            Rot::from_radians(TAU * f64::from(k) / f64::from(count)).apply([radius, 0.0])
        })
    };
    let (left, right) = ([-0.4, 0.0], [0.4, 0.0]);
    let children = [
        (Pose::at([-0.25, 0.0]), Shape::circle(0.25)?),
        (Pose::at([0.25, 0.0]), Shape::rectangle(0.5, 0.4)?),
    ];
    let bounded = [
        ("point", Shape::point()),
        ("circle", Shape::circle(0.5)?),
        ("segment", Shape::segment(left, right)?),
        ("capsule", Shape::capsule(left, right, 0.2)?),
        ("rectangle", Shape::rectangle(0.8, 0.6)?),
        ("hexagon", Shape::polygon(ring(6, 0.5))?),
        ("rounded", Shape::polygon(ring(6, 0.5))?.rounded(0.1)?),
        ("64-gon", Shape::polygon(ring(64, 0.5))?),
        ("concave", Shape::polygon(ring(12, 0.25))?),
        ("polyline", Shape::polyline(ring(12, 0.25))?),
        (
            "tiles",
            Shape::tiles([0.4, 0.4], [[-1, -1], [0, -1], [-1, 0]])?,
        ),
        ("compound", Shape::compound(children)?),
    ];
    let unbounded = [
        ("line", Shape::line(left, right)?),
        ("half-plane", Shape::half_plane(left, [0.0, 1.0])?),
    ];
    let kind = |bounded| {
        move |(name, shape)| Kind {
            name,
            shape,
            bounded,
        }
    };
    Ok(bounded
        .map(kind(true))
        .into_iter()
        .chain(unbounded.map(kind(false)))
        .collect())
}

/// Poses near the origin, so that some pairs touch and the others nearly do.
fn poses() -> Vec<[Pose; 2]> {
    let mut rng = Rng(1);
    let mut pose = || Pose::new(rng.spot(1.2), Rot::from_radians(rng.range(0.0, TAU)));
    (0..PAIRS).map(|_| [pose(), pose()]).collect()
}

/// A world of pairs of two kinds.
#[derive(Default)]
struct Batch {
    world: World,
    moving: Vec<BodyId>,
    /// The two sets of poses that the moving bodies take by turns.
    poses: [Vec<Pose>; 2],
    turn: usize,
}

impl Batch {
    fn new(a: &Kind, b: &Kind, poses: &[[Pose; 2]]) -> Result<Self, Error> {
        let mut batch = Self::default();
        // An unbounded body would cross the other pairs, so one serves all, along a row.
        if !b.bounded {
            let body = Body::fixed(b.shape.clone(), Pose::at([0.0, 0.6]));
            batch.world.insert(body)?;
        }
        let columns = if b.bounded { PAIRS.isqrt() } else { PAIRS };
        for (index, [pose_a, pose_b]) in poses.iter().enumerate() {
            let place = [index % columns, index / columns].map(|k| k as f64 * SPACING);
            batch.add(a, pose_a.translated(place))?;
            if b.bounded {
                batch.add(b, pose_b.translated(place))?;
            }
        }
        Ok(batch)
    }

    fn add(&mut self, kind: &Kind, pose: Pose) -> Result<(), Error> {
        let id = self.world.insert(Body::new(kind.shape.clone(), pose))?;
        self.moving.push(id);
        self.poses[0].push(pose);
        self.poses[1].push(pose.translated([0.01, 0.0]));
        Ok(())
    }

    /// Moves every body to or fro, so that no contact can be reused, and steps.
    fn step(&mut self) -> usize {
        self.turn = 1 - self.turn;
        self.world
            .set_poses(&self.moving, &self.poses[self.turn])
            .expect("valid poses");
        self.world.step().len()
    }
}

fn bench(criterion: &mut Criterion, a: &Kind, b: &Kind, poses: &[[Pose; 2]]) {
    let mut group = criterion.benchmark_group(format!("kernels/{} with {}", a.name, b.name));
    group.throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function("single", |bencher| {
        bencher.iter(|| {
            for &[pose_a, pose_b] in poses {
                let contacts = query::contacts(&a.shape, pose_a, &b.shape, pose_b, 0.0);
                black_box(contacts.expect("valid poses"));
            }
        });
    });
    // Unbounded bodies are fixed, and a step never pairs two fixed bodies.
    if a.bounded {
        let mut batch = Batch::new(a, b, poses).expect("valid bodies");
        group.bench_function("batched", |bencher| bencher.iter(|| batch.step()));
    }
}

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .configure_from_args();
    let (kinds, poses) = (kinds()?, poses());
    for (index, a) in kinds.iter().enumerate() {
        for b in &kinds[index..] {
            bench(&mut criterion, a, b, &poses);
        }
    }
    criterion.final_summary();
    Ok(())
}
