//! World queries: short and long rays, box overlaps and the nearest body.

mod scenes;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use scenes::catalog;
use scenes::probes::{FRAMES_BEFORE, QUESTIONS, answer, probes};
use scenes::stage::Stage;

/// Enough that the branch predictor cannot learn them.
const PROBES: usize = 10_000;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for entry in catalog::QUERIED {
        let setting = LazyCell::new(|| {
            let scene = entry.scene();
            let world = Stage::after(&scene, FRAMES_BEFORE).world;
            (probes(&scene, &world, PROBES), world)
        });
        let mut group = criterion.benchmark_group(format!("queries/{}", entry.name));
        group.throughput(Throughput::Elements(1));
        for (name, question) in QUESTIONS {
            group.bench_function(name, |bencher| {
                let (probes, world) = &*setting;
                let mut probes = probes.iter().cycle();
                bencher.iter(|| probes.next().map(|probe| answer(world, question, probe)));
            });
        }
    }
    criterion.final_summary();
}
