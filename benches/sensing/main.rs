//! Scans, clearance, points in an outline, and building and scaling shapes.

mod jobs;
#[path = "../scenes/rng.rs"]
mod rng;

use std::time::Duration;

use criterion::{Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let mut group = criterion.benchmark_group("sensing");
    for (name, count, prepare) in jobs::ALL {
        let mut job = None;
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(job.get_or_insert_with(prepare))
        });
    }
    group.finish();
    criterion.final_summary();
}
