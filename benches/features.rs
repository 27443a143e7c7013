//! What periods, snapshots and the mover cost, each beside its yardstick.

#[path = "scenes/rng.rs"]
#[allow(dead_code, reason = "each bench uses a part of this module")]
mod rng;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use hitgrid::{Body, BodyId, Error, Mover, Pose, Shape, Vec2, World};
use rng::Rng;

/// Bodies turn back after this many frames, so that the open world stays as dense as the periodic one.
const FRAMES_EACH_WAY: usize = 20;

/// Bodies that drift in a square, about one to each unit of area.
struct Gas {
    world: World,
    ids: Vec<BodyId>,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    frame: usize,
}

impl Gas {
    fn new(count: usize, shapes: &[Shape], is_periodic: bool) -> Result<Self, Error> {
        let (mut rng, side) = (Rng(1), (count as f64).sqrt());
        let mut world = World::new().with_period([is_periodic.then_some(side); 2])?;
        let positions = Vec::from_iter((0..count).map(|_| Vec2::from(rng.spot(side))));
        let insert =
            |(&at, shape): (&Vec2, &Shape)| world.insert(Body::new(shape.clone(), Pose::at(at)));
        let ids = positions
            .iter()
            .zip(shapes.iter().cycle())
            .map(insert)
            .collect::<Result<_, _>>()?;
        let velocities = (0..count)
            .map(|_| [(); 2].map(|()| rng.range(-0.05, 0.05)).into())
            .collect();
        world.step();
        Ok(Self {
            world,
            ids,
            positions,
            velocities,
            frame: 0,
        })
    }

    fn advance(&mut self) -> Result<usize, Error> {
        let sign = [1.0, -1.0][self.frame / FRAMES_EACH_WAY % 2];
        self.frame += 1;
        for (position, &velocity) in self.positions.iter_mut().zip(&self.velocities) {
            *position += velocity * sign;
        }
        self.world.set_positions(&self.ids, &self.positions)?;
        Ok(self.world.step().len())
    }
}

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let circles = [Shape::circle(0.35)?];
    let mixed = [
        Shape::circle(0.35)?,
        Shape::rectangle(0.7, 0.5)?,
        Shape::regular_polygon(0.4, 5)?,
    ];

    for (name, shapes, count) in [
        ("circles", &circles[..], 10_000),
        ("circles", &circles, 100_000),
        ("mixed", &mixed, 10_000),
    ] {
        for (kind, is_periodic) in [("open", false), ("periodic", true)] {
            let mut gas = Gas::new(count, shapes, is_periodic)?;
            let id = BenchmarkId::new(format!("{name}/{count}"), kind);
            criterion
                .benchmark_group("period")
                .bench_function(id, |it| it.iter(|| gas.advance()));
        }
    }

    for count in [10_000, 100_000] {
        let world = Gas::new(count, &circles, false)?.world;
        let mut group = criterion.benchmark_group(format!("snapshot/{count}"));
        group.bench_function("clone", |it| it.iter(|| world.clone()));
        group.bench_function("round trip", |it| {
            it.iter(|| World::from_bytes(&world.to_bytes()))
        });
    }

    let Gas {
        world: crowd, ids, ..
    } = Gas::new(10_000, &mixed, false)?;
    let (mover, mut ids) = (Mover::new(0.01)?, ids.iter().cycle());
    criterion.bench_function("move and slide in a crowd", |it| {
        it.iter(|| {
            ids.next()
                .map(|&id| mover.move_and_slide(&crowd, id, [0.1, -0.05]))
        });
    });
    criterion.final_summary();
    Ok(())
}
