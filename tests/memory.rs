//! What a world allocates, counted for each thread so that the tests can run side by side.

mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use common::dice::{Dice, Style};
use hitgrid::query::Ray;
use hitgrid::{Body, Pose, QueryFilter, Rot, Shape, ShapeView, TileSet, Vec2, World};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size().cast_signed());
        PEAK.set(PEAK.get().max(BYTES.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs `work` on a pool of one thread, whose counts then cover all that a world does.
fn serially<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(work)
}

struct Mover {
    body: Body,
    velocity: Vec2,
    spin: f64,
}

const SCENES: [&str; 7] = [
    "circles", "mixed", "idle", "pile", "sizes", "clusters", "level",
];

/// A convex shape of at most eight corners, as in the benchmark scenes.
fn simple(dice: &mut Dice, size: f64) -> Shape {
    let large = |shape: &Shape| matches!(shape.view(), ShapeView::Polygon { points, .. } if points.len() > 8);
    std::iter::repeat_with(|| dice.convex(size))
        .find(|shape| !large(shape))
        .unwrap()
}

fn mover(scene: &str, index: usize, count: usize, dice: &mut Dice) -> Mover {
    let root = (count as f64).sqrt();
    let columns = root as usize;
    let cell = Vec2::new((index % columns) as f64, (index / columns) as f64);
    let (square, pose) = (Shape::rectangle(1.0, 1.0).unwrap(), dice.pose(0.55 * root));
    let (body, speed) = match scene {
        "circles" => (
            Body::new(Shape::circle(0.5).unwrap(), dice.pose(0.8 * root)),
            0.05,
        ),
        "idle" if !index.is_multiple_of(101) => (Body::new(simple(dice, 0.6), pose), 0.0),
        "hulls" => (Body::new(dice.convex(0.6), pose), 0.05),
        "pile" => (Body::new(square, Pose::at(cell * 0.98)), 1e-4),
        "sizes" => {
            let boost = if index.is_multiple_of(2_000) {
                50.0
            } else {
                1.0
            };
            let size = boost * 0.1 / dice.range(1e-6, 1.0).sqrt();
            (Body::new(simple(dice, size), pose), 0.02)
        }
        "clusters" => {
            let center = Dice::new(index as u64 % 20, Style::Smooth).point(5_000.0);
            (
                Body::new(simple(dice, 0.6), dice.pose(root / 8.0).translated(center)),
                0.05,
            )
        }
        "level" if !index.is_multiple_of(50) => (
            Body::fixed(square, Pose::at(cell * 2.0 - Vec2::new(root, root))),
            0.0,
        ),
        _ => (Body::new(simple(dice, 0.6), pose), 0.05),
    };
    Mover {
        body,
        velocity: dice.point(speed),
        spin: dice.range(-0.4, 0.4) * speed,
    }
}

/// The steps after the warm-up that allocated, setting the poses included.
fn allocating_steps(scene: &str, count: usize) -> Vec<u32> {
    const WARM_UP: u32 = 3;
    let (mut world, mut dice) = (World::new(), Dice::new(1, Style::Smooth));
    let movers = (0..count).map(|index| mover(scene, index, count, &mut dice));
    let mut movers: Vec<_> = movers
        .map(|m| (world.insert(m.body.clone()).unwrap(), m))
        .collect();
    movers.retain(|(_, mover)| mover.velocity != Vec2::ZERO);
    let allocates = |&step: &u32| {
        let (before, time) = (ALLOCATIONS.get(), f64::from(step));
        for (id, mover) in &movers {
            let turn = Pose::new(Vec2::ZERO, Rot::from_radians(mover.spin * time));
            let pose = mover.body.pose().translated(mover.velocity * time) * turn;
            world.set_pose(*id, pose).unwrap();
        }
        assert!(!world.step().is_empty());
        step >= WARM_UP && ALLOCATIONS.get() > before
    };
    (0..30).filter(allocates).collect()
}

#[test]
fn a_steady_serial_step_allocates_nothing() {
    let runs = SCENES
        .iter()
        .flat_map(|scene| [1_000, 10_000].map(|count| (scene, count)));
    let runs =
        runs.map(|(scene, count)| (scene, count, serially(|| allocating_steps(scene, count))));
    let failures: Vec<_> = runs.filter(|(.., steps)| !steps.is_empty()).collect();
    assert!(failures.is_empty(), "these steps allocated: {failures:?}");
}

#[test]
fn a_steady_serial_step_of_large_hulls_allocates_nothing() {
    assert_eq!(serially(|| allocating_steps("hulls", 1_000)), [0; 0]);
}

#[test]
fn a_circle_takes_at_most_320_bytes() {
    let bytes_each = |count: usize| {
        let (mut ids, before) = (Vec::with_capacity(count), BYTES.get());
        let mut world = World::new();
        for index in 0..count {
            // Close, but with no contacts, which the limit leaves aside.
            let pose = Pose::at([index % 200, index / 200].map(|k| 1.25 * k as f64));
            ids.push(
                world
                    .insert(Body::new(Shape::circle(0.5).unwrap(), pose))
                    .unwrap(),
            );
        }
        for _ in 0..5 {
            ids.iter()
                .for_each(|&id| world.translate(id, [0.01, 0.02]).unwrap());
            assert!(world.step().is_empty());
        }
        (BYTES.get() - before) as f64 / count as f64
    };
    let counts = [
        4_097, 8_193, 10_000, 16_385, 32_769, 65_537, 100_000, 131_073,
    ];
    let sizes = counts.map(|count| (count, serially(|| bytes_each(count))));
    println!("{sizes:.0?}");
    assert!(sizes.iter().all(|&(_, bytes)| bytes <= 320.0));
}

#[test]
fn memory_stays_flat_under_endless_insertion_and_removal() {
    for step_every in [7, 500, usize::MAX] {
        let (mut world, mut dice) = (World::new(), Dice::new(2, Style::Smooth));
        let mut ids = Vec::with_capacity(300);
        let before = BYTES.get();
        ids.extend((0..300).map(|_| world.insert(dice.body(20.0)).unwrap()));
        let mut peak_over = |rounds: usize| {
            let round = |round: usize| {
                let index = dice.below(ids.len());
                world.remove(ids[index]).map(drop).unwrap();
                // Ever further along, so that no cell is used for long.
                let pose = dice.pose(20.0).translated([round as f64 / 500.0, 0.0]);
                ids[index] = world.insert(Body::new(dice.convex(1.0), pose)).unwrap();
                if round.is_multiple_of(step_every) {
                    world.step();
                }
                BYTES.get() - before
            };
            (1..=rounds).map(round).max().unwrap()
        };
        let (early, late) = (peak_over(10_000), peak_over(60_000));
        assert!(
            late <= early + early / 4,
            "{early} grew to {late}, stepping every {step_every}"
        );
    }
}

fn disc(radius: f64, x: f64) -> Body {
    Body::new(Shape::circle(radius).unwrap(), Pose::at([x, -x]))
}

/// Steps a thousand discs and these bodies.
fn assert_bounded(extra: impl IntoIterator<Item = Body> + Send) {
    let bytes = serially(|| {
        let (before, mut world) = (BYTES.get(), World::new());
        for body in (0..1_000).map(|i| disc(0.5, f64::from(i))).chain(extra) {
            world.insert(body).unwrap();
        }
        world.step();
        BYTES.get() - before
    });
    assert!(bytes < 32 << 20, "the world takes {bytes} bytes");
}

#[test]
fn a_giant_and_a_stray_take_bounded_memory() {
    assert_bounded([disc(5e5, -1e6)]);
    assert_bounded([disc(0.5, 1e10)]);
}

#[test]
fn long_walls_close_together_take_bounded_memory() {
    assert_bounded((0..1_000).map(|i| {
        let pose = Pose::new([3.0 * f64::from(i), 0.0], Rot::from_degrees(45.0));
        Body::new(Shape::rectangle(1e5, 0.1).unwrap(), pose)
    }));
}

/// Discs on one spot, which all touch.
fn heap(count: usize) -> World {
    let mut world = World::new();
    for _ in 0..count {
        world.insert(disc(0.5, 0.0)).unwrap();
    }
    world
}

#[test]
fn a_world_gives_back_the_memory_of_a_huge_step() {
    let (huge, after) = serially(|| {
        let (before, mut world) = (BYTES.get(), heap(700));
        world.step();
        let huge = BYTES.get() - before;
        let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
        let spread: Vec<_> = (0..700)
            .map(|i| Vec2::new(f64::from(i) * 2.0, 0.0))
            .collect();
        world.set_positions(&ids, &spread).unwrap();
        world.step();
        world.step();
        world.shrink_to_fit();
        (huge, BYTES.get() - before)
    });
    assert!(huge > 16 << 20 && after < 1 << 20, "{huge} became {after}");
}

#[test]
fn a_world_gives_back_the_memory_of_removed_bodies() {
    const COUNT: u32 = 50_000;
    let bytes = serially(|| {
        let (before, mut world) = (BYTES.get(), World::new());
        let insert = |index| world.insert(disc(0.5, 0.6 * f64::from(index))).unwrap();
        let ids: Vec<_> = (0..COUNT).map(insert).collect();
        world.step();
        (ids.into_iter().skip(10)).for_each(|id| drop(world.remove(id)));
        world.step();
        world.step();
        world.shrink_to_fit();
        BYTES.get() - before
    });
    assert!(bytes < 20 * COUNT as isize, "{bytes} are left");
}

#[test]
fn a_world_of_eight_bodies_takes_a_few_kilobytes() {
    let shapes = [Shape::circle(0.5), Shape::rectangle(1.0, 1.0)].map(Result::unwrap);
    let (before, mut world) = (BYTES.get(), World::new());
    let body = |index: usize| {
        Body::new(
            shapes[index % 2].clone(),
            Pose::at([0.9 * index as f64, 0.0]),
        )
    };
    let ids: [_; 8] = std::array::from_fn(|index| world.insert(body(index)).unwrap());
    let mut dice = Dice::new(3, Style::Smooth);
    for _ in 0..100 {
        (ids.iter()).for_each(|&id| world.translate(id, dice.point(0.01)).unwrap());
        assert!(!world.step().is_empty());
    }
    let bytes = BYTES.get() - before;
    assert!(bytes < 10_000, "{bytes}");
}

#[test]
#[ignore = "it takes 2 GB"]
fn the_most_that_the_default_limit_allows_fits_in_2_gb() {
    let square = Body::new(Shape::rectangle(1.0, 1.0).unwrap(), Pose::IDENTITY);
    for (body, count) in [(disc(0.5, 0.0), 5_793), (square, 4_096)] {
        let peak = serially(|| {
            let mut world = World::new();
            let ids: Vec<_> = (0..count)
                .map(|_| world.insert(body.clone()).unwrap())
                .collect();
            for resting in [0, 0, 5, 0] {
                (ids[resting..].iter()).for_each(|&id| world.translate(id, [1e-3, 0.0]).unwrap());
                assert_eq!(world.step().len(), count * (count - 1) / 2);
            }
            world.insert(body.clone()).unwrap();
            assert!(world.try_step().is_err());
            PEAK.get()
        });
        assert!(peak < 2_000_000_000, "{count} bodies took {peak} bytes");
    }
}

#[test]
fn events_and_queries_into_a_buffer_allocate_nothing() {
    serially(|| {
        let mut world = heap(30);
        world.step();
        let (mut events, mut bodies, mut hits) = (Vec::new(), Vec::new(), Vec::new());
        let (probe, any) = (Shape::circle(1.0).unwrap(), QueryFilter::new());
        let (ray, mut near) = (Ray::new([-5.0, 0.0], [1.0, 0.0]).unwrap(), Vec::new());
        let mut ask = || {
            let before = ALLOCATIONS.get();
            world.events_into(&mut events);
            (world.bodies_touching_into(&probe, Pose::IDENTITY, any, &mut bodies)).unwrap();
            world.cast_ray_all_into(ray, any, &mut hits);
            world.k_nearest_into([1.0, 1.0], 5, any, &mut near).unwrap();
            world
                .bodies_within_into([1.0, 1.0], 5.0, any, &mut near)
                .unwrap();
            assert_eq!(
                [events.len(), bodies.len(), hits.len(), near.len()],
                [435, 30, 30, 30]
            );
            ALLOCATIONS.get() - before
        };
        assert!(ask() > 0);
        assert_eq!(ask(), 0);
    });
}

#[test]
fn what_was_shared_stays_shared_in_a_snapshot() {
    let held = |make: &dyn Fn() -> World| {
        let before = BYTES.get();
        let world = make();
        (BYTES.get() - before, world)
    };
    let (original, world) = held(&|| {
        let (mut world, mut set) = (World::new(), TileSet::new([1.0, 1.0], 0.0).unwrap());
        let hill = Shape::polyline((0..500).map(|x| [x, x % 2].map(f64::from))).unwrap();
        for index in 0..200 {
            // The later maps have a set that has grown since the earlier ones.
            let apex = [1.0, 0.5 + f64::from(index) / 512.0];
            let tile = set.add(Shape::polygon([[0.0, 0.0], [1.0, 0.0], apex]).unwrap());
            let map = Shape::tile_map(&set, [([0, 0], tile.unwrap())]).unwrap();
            for shape in [map.clone(), map, hill.rounded(apex[1]).unwrap()] {
                world.insert(Body::fixed(shape, Pose::IDENTITY)).unwrap();
            }
        }
        world
    });
    let bytes = world.to_bytes();
    let (restored, _) = held(&|| World::from_bytes(&bytes).unwrap());
    assert!(restored < original + original / 4, "{original} {restored}");
    assert!(bytes.len() < 150_000, "{}", bytes.len());
}

#[test]
#[cfg(feature = "parallel")]
fn steps_in_a_busy_pool_leave_no_jobs_behind() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
    let (all_busy, stepped) = (std::sync::Barrier::new(4), std::sync::Barrier::new(4));
    let growth = |_| {
        let (mut world, disc) = (World::new(), Shape::circle(0.6).unwrap());
        let place = |index: u32, x: u32| [index % 150 + x, index / 150].map(f64::from);
        let body = |index| Body::new(disc.clone(), Pose::at(place(index, 0)));
        let ids = Vec::from_iter((0..20_000).map(|it| world.insert(body(it)).unwrap()));
        let [_, before, after] = [(); 3].map(|()| {
            for x in (0..20).map(|frame| 9 * (frame % 2)) {
                let places = Vec::from_iter((0..20_000).map(|it| place(it, x)));
                world.set_positions(&ids, &places).unwrap();
                world.step();
            }
            BYTES.get()
        });
        after - before
    };
    let growth = pool.unwrap().broadcast(|worker| {
        all_busy.wait();
        let growth = (worker.index() == 0).then_some(()).map(growth);
        stepped.wait();
        growth
    });
    assert_eq!(growth[0], Some(0));
}
