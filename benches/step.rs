//! Setting the poses plus the step: on every scene, and from 1,000 to 1,000,000 bodies.
//!
//! `RAYON_NUM_THREADS` sets the number of threads.

mod scenes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use scenes::catalog::{self, Entry};
use scenes::stage::Stage;
use scenes::{RUN, Scene};

/// The untimed frames in which a new world sizes its buffers.
const WARM_UP: usize = 3;

/// Plays a scene over and over, each run in a new world.
struct Replay {
    scene: Scene,
    stage: Stage,
    next: usize,
}

impl Replay {
    fn new(scene: Scene) -> Self {
        Self {
            stage: Stage::after(&scene, WARM_UP),
            scene,
            next: WARM_UP,
        }
    }

    fn time_step(&mut self) -> Duration {
        if self.next == RUN {
            (self.stage, self.next) = (Stage::after(&self.scene, WARM_UP), WARM_UP);
        }
        let frame = self.scene.frame(self.next);
        self.next += 1;
        self.stage.load(&frame);
        let start = Instant::now();
        black_box(self.stage.play(&frame));
        start.elapsed()
    }
}

fn bench(criterion: &mut Criterion, group: &str, entries: impl IntoIterator<Item = Entry>) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat);
    for entry in entries {
        // Lazy, so that a scene that is filtered out is never built.
        let mut replay = None;
        group.throughput(Throughput::Elements(entry.bodies as u64));
        group.bench_function(BenchmarkId::new(entry.name, entry.bodies), |bencher| {
            let replay = replay.get_or_insert_with(|| Replay::new(entry.scene()));
            bencher.iter_custom(|steps| (0..steps).map(|_| replay.time_step()).sum());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    bench(
        &mut criterion,
        "step",
        [catalog::MAIN, catalog::CONCAVE].concat(),
    );
    bench(&mut criterion, "cliffs", catalog::CLIFFS.iter().copied());
    let at_each_size = |entry: &'static Entry| catalog::SCALE_SIZES.iter().map(|&n| entry.sized(n));
    bench(
        &mut criterion,
        "scale",
        catalog::SCALED.iter().flat_map(at_each_size),
    );
    criterion.final_summary();
}
