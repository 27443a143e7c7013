//! How the cost of a large shape grows with its size.
#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use hitgrid::{Body, Pose, Shape, Vec2, World, query};

const SIZES: [u32; 2] = [10_000, 100_000];

fn height(x: f64) -> f64 {
    3.0 * (x / 7.0).sin() + 0.3 * (1.3 * x).sin()
}

/// Hills with a vertex every quarter unit, over a flat base.
fn hills(vertices: u32) -> Vec<Vec2> {
    let surface = (0..vertices - 2).map(|index| f64::from(index) / 4.0);
    let base = [f64::from(vertices - 3) / 4.0, 0.0].map(|x| Vec2::new(x, -20.0));
    surface
        .map(|x| Vec2::new(x, height(x)))
        .chain(base)
        .collect()
}

fn terrain(c: &mut Criterion) {
    let ball = Shape::circle(0.5).unwrap();
    for size in SIZES {
        let points = hills(size);
        c.bench_function(&format!("build terrain/{size}"), |b| {
            b.iter(|| Shape::polygon(black_box(&points)).unwrap());
        });

        // The places are scattered over the whole terrain, so that the cache does not flatter it.
        let terrain = Shape::polygon(&points).unwrap();
        let place = |index: u32| points[(index * 7919 % (size - 2)) as usize] + Vec2::Y * 0.45;
        let poses: Vec<Pose> = (0..4096).map(|index| Pose::at(place(index))).collect();
        let mut poses = poses.iter().cycle();
        c.bench_function(&format!("circle on terrain/{size}"), |b| {
            b.iter(|| {
                query::contacts(&terrain, Pose::IDENTITY, &ball, *poses.next().unwrap(), 0.0)
            });
        });
    }
}

fn tile_edit(c: &mut Criterion) {
    for size in SIZES {
        let cells = (0..size.cast_signed()).map(|index| [index / 100, index % 100]);
        let mut world = World::new();
        let map = Shape::tiles([1.0, 1.0], cells).unwrap();
        let map = world.insert(Body::fixed(map, Pose::IDENTITY)).unwrap();
        let mut solid = true;
        c.bench_with_input(
            BenchmarkId::new("edit a tile", size),
            &[50, 50],
            |b, &cell| {
                b.iter(|| {
                    solid = !solid;
                    world.set_tile(map, cell, solid).unwrap();
                });
            },
        );
    }
}

criterion_group!(benches, terrain, tile_edit);
criterion_main!(benches);
