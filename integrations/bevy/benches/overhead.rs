//! 10,000 moving entities in an `App`, against the same bodies in a bare world, and likewise a crowd and a
//! tile edit.
//!
//! Moving them is not timed. The app's time takes in its schedules and its collision messages.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_hitgrid::hitgrid::{Body, Mover, Pose, Rot, World};
use bevy_hitgrid::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_transform::prelude::*;
use criterion::Criterion;

const BODIES: usize = 10_000;

/// A position and an angle. There is a body to each unit of area, and they turn back every 20 frames.
fn place(body: usize, frame: u32) -> (Vec2, f32) {
    let random = |salt: u64| {
        let bits = (4 * body as u64 + salt).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
    };
    let time = (frame % 40).abs_diff(20) as f32;
    let velocity = (Vec2::new(random(2), random(3)) - 0.5) * 0.1;
    (
        Vec2::new(random(0), random(1)) * 100.0 + velocity * time,
        6.0 * random(2) + 0.02 * time,
    )
}

fn bench(criterion: &mut Criterion, name: &str, colliders: &[Collider]) {
    let (mut group, colliders) = (criterion.benchmark_group(name), || {
        colliders.iter().cycle().take(BODIES)
    });

    let (mut world, mut frames) = (World::new(), 0..);
    let body =
        |it: &Collider| Body::new(it.shape().expect("a valid shape").clone(), Pose::IDENTITY);
    let ids = Vec::from_iter(colliders().map(|it| world.insert(body(it)).expect("a valid body")));
    let mut bare = |frame| {
        let pose = |(at, angle): (Vec2, f32)| Pose::new(at, Rot::from_radians(angle.into()));
        let (poses, start) = (
            Vec::from_iter((0..BODIES).map(|it| pose(place(it, frame)))),
            Instant::now(),
        );
        world.set_poses(&ids, &poses).expect("valid poses");
        world.step();
        start.elapsed()
    };
    group.bench_function("bare", |it| {
        it.iter_custom(|count| frames.by_ref().take(count as usize).map(&mut bare).sum())
    });

    let mut app = App::new();
    app.add_plugins(HitgridPlugin::new(Update));
    app.world_mut().spawn_batch(colliders().cloned());
    let mut transforms = app.world_mut().query::<&mut Transform>();
    let mut plugin = |frame| {
        for (body, mut transform) in transforms.iter_mut(app.world_mut()).enumerate() {
            let (at, angle) = place(body, frame);
            (transform.translation, transform.rotation) =
                (at.extend(0.0), Quat::from_rotation_z(angle));
        }
        let start = Instant::now();
        app.update();
        start.elapsed()
    };
    group.bench_function("plugin", |it| {
        it.iter_custom(|count| frames.by_ref().take(count as usize).map(&mut plugin).sum())
    });
}

/// The bodies as a crowd in a walled yard, which they cross back and forth.
fn bench_crowd(criterion: &mut Criterion) {
    let corners = [[-1.0, -1.0], [101.0, -1.0], [101.0, 101.0], [-1.0, 101.0]];
    let walls = Shape::closed_polyline(corners).expect("a valid shape");
    let disc = Shape::circle(0.35).expect("a valid shape");
    let wanted = |body, frame| place(body, frame + 1).0 - place(body, frame).0;
    let (mut group, mut frames) = (criterion.benchmark_group("crowd"), 0..);

    let (mut world, mover) = (World::new(), Mover::new(0.01).expect("a valid skin"));
    (world.insert(Body::fixed(walls.clone(), Pose::IDENTITY))).expect("a valid body");
    let body = |it| Body::new(disc.clone(), Pose::at(place(it, 0).0));
    let ids = Vec::from_iter((0..BODIES).map(|it| world.insert(body(it)).expect("a valid body")));
    let mut bare = |frame| {
        let moves = Vec::from_iter((0..BODIES).map(|it| wanted(it, frame).into()));
        let start = Instant::now();
        (mover.move_crowd(&mut world, &ids, &moves)).expect("valid moves");
        world.step();
        start.elapsed()
    };
    group.bench_function("bare", |it| {
        it.iter_custom(|count| frames.by_ref().take(count as usize).map(&mut bare).sum())
    });

    let mut app = App::new();
    app.add_plugins(HitgridPlugin::new(Update));
    app.world_mut().spawn((Collider::from(walls), FixedBody));
    app.world_mut().spawn_batch((0..BODIES).map(|it| {
        let member = (SlideController::new(0.01), CrowdMember::default());
        let at = Transform::from_translation(place(it, 0).0.extend(0.0));
        (Collider::from(disc.clone()), member, at)
    }));
    let mut controllers = app.world_mut().query::<&mut SlideController>();
    let mut plugin = |frame| {
        for (body, mut it) in controllers.iter_mut(app.world_mut()).enumerate() {
            it.translation = wanted(body, frame);
        }
        let start = Instant::now();
        app.update();
        start.elapsed()
    };
    group.bench_function("plugin", |it| {
        it.iter_custom(|count| frames.by_ref().take(count as usize).map(&mut plugin).sum())
    });
}

/// A frame in which one of half a million tiles is cleared or filled.
fn bench_tile_edits(criterion: &mut Criterion) {
    let cells = (0..1000).flat_map(|x| (0..500).map(move |y| [x, y]));
    let map = Shape::tiles([1.0, 1.0], cells).expect("a valid map");
    let mut edits = (0..).map(|it: i32| ([it / 2 % 997 + 1, it / 2 % 491 + 1], it % 2 == 1));
    let mut group = criterion.benchmark_group("tile edit");

    let mut world = World::new();
    let id = (world.insert(Body::fixed(map.clone(), Pose::IDENTITY))).expect("a valid body");
    group.bench_function("bare", |it| {
        it.iter(|| {
            let (cell, is_solid) = edits.next().expect("an endless list");
            world.set_tile(id, cell, is_solid).expect("a valid cell");
            world.step()
        })
    });

    let mut app = App::new();
    app.add_plugins(HitgridPlugin::new(Update));
    let entity = app.world_mut().spawn((Collider::from(map), FixedBody)).id();
    group.bench_function("plugin, with no edit", |it| it.iter(|| app.update()));
    group.bench_function("plugin", |it| {
        it.iter(|| {
            let mut map = app.world_mut().get_mut::<Collider>(entity).expect("a map");
            let edited = match edits.next().expect("an endless list") {
                (cell, true) => map.fill_tile(cell),
                (cell, false) => map.clear_tile(cell),
            };
            edited.expect("a valid cell");
            app.update();
        })
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    bench(&mut criterion, "circles", &[Collider::circle(0.35)]);
    bench(
        &mut criterion,
        "mixed",
        &[
            Collider::circle(0.35),
            Collider::rectangle(0.7, 0.5),
            Collider::capsule(0.2, 0.5),
        ],
    );
    bench_crowd(&mut criterion);
    bench_tile_edits(&mut criterion);
    criterion.final_summary();
}
