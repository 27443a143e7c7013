//! What scenery costs follows what is near. Each case counts the work in a small world and a large one.

use hitgrid::query::Ray;
use hitgrid::{Body, BodyId, Pose, QueryFilter, Shape, TileSet, Vec2, World, work_done};

fn work(job: impl FnOnce()) -> u64 {
    let before = work_done();
    job();
    work_done() - before
}

fn world() -> World {
    World::new().with_max_threads(1)
}

fn unit_box() -> Shape {
    Shape::rectangle(1.0, 1.0).unwrap()
}

/// Its top is at zero, and a post at each end gives it room above.
fn ground(world: &mut World, width: i32, depth: i32) -> BodyId {
    let cells = (0..width).flat_map(|x| (-depth..0).map(move |y| [x, y]));
    let map = Shape::tiles([1.0, 1.0], cells.chain([[0, 4], [width - 1, 4]])).unwrap();
    (world.insert(Body::fixed(map, Pose::IDENTITY).welded())).unwrap()
}

fn welded_block(side: i32) -> World {
    let mut world = world();
    for cell in (0..side).flat_map(|x| (-side..0).map(move |y| [x, y])) {
        let pose = Pose::at(cell.map(|it| f64::from(it) + 0.5));
        (world.insert(Body::fixed(unit_box(), pose).welded())).unwrap();
    }
    world.step();
    world
}

#[test]
fn a_box_on_a_welded_map_costs_the_same_on_any_map() {
    let [small, large] = [(20, 10), (400, 200)].map(|(width, depth)| {
        let mut world = world();
        let map = ground(&mut world, width, depth);
        (world.insert(Body::fixed(unit_box(), Pose::at([5.5, 0.5])).welded())).unwrap();
        let ball = Body::new(Shape::circle(0.5).unwrap(), Pose::at([4.55, 0.45]));
        let ball = world.insert(ball).unwrap();
        let first = work(|| assert_eq!(world.step().len(), 2));
        world = world.clone();
        world.set_tile(map, [width - 2, -3], false).unwrap();
        world.translate(ball, [0.01, 0.0]).unwrap();
        [first, work(|| assert_eq!(world.step().len(), 2))]
    });
    assert!(
        large[0] <= 2 * small[0] && large[1] <= 2 * small[1],
        "{small:?} {large:?}"
    );
    assert!(large[0] + large[1] < 500, "{large:?}");
}

#[test]
fn an_edit_tests_only_the_bodies_near_it_again() {
    for period in [None, Some(2000.0)] {
        let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
        let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let tile = set.add(Shape::polygon(square).unwrap()).unwrap();
        let cells = (0..2000).flat_map(|x| (-3..0).map(move |y| ([x, y], tile)));
        let map = Body::fixed(Shape::tile_map(&set, cells).unwrap(), Pose::IDENTITY).welded();
        let mut world = world().with_period([period, None]).unwrap();
        let map = world.insert(map).unwrap();
        for index in 0..1000 {
            let pose = Pose::at([f64::from(2 * index), 0.45]);
            world.insert(Body::new(unit_box(), pose)).unwrap();
        }
        let contacts = world.step().len();
        for cell in [[1000, -1], [1999, -2]] {
            world.place_tile(map, cell, None).unwrap();
            let spent = work(|| _ = world.step());
            let stats = world.stats();
            assert!(
                stats.candidates() <= 8 && spent < 3000,
                "{spent}, {stats:?}"
            );
            assert!(stats.reused_contacts() + 8 >= contacts, "{stats:?}");
        }
    }
}

#[test]
fn a_buried_shape_costs_its_depth_and_not_the_area() {
    let [small, large] = [60, 180].map(|side| {
        let (mut world, middle) = (welded_block(side), f64::from(side / 2));
        let pose = Pose::at([middle, -middle + 2.0]);
        (world.insert(Body::new(Shape::circle(6.0).unwrap(), pose))).unwrap();
        work(|| {
            let contacts = world.step();
            let push: Vec2 = contacts.iter().map(|it| it.normal() * it.depth()).sum();
            assert!(push.distance(Vec2::Y * (middle + 4.0)) < 1e-9, "{push:?}");
        })
    });
    assert!(
        large < small + small / 4 && large < 1_000_000,
        "{small} {large}"
    );
}

#[test]
fn a_ray_through_welded_boxes_costs_the_boxes_that_it_meets() {
    let [small, large] = [40, 160].map(|side| {
        let world = welded_block(side);
        let ray = Ray::new([-1.0, -10.25], [1.0, 0.0]).unwrap();
        work(|| assert_eq!(world.cast_ray_all(ray, QueryFilter::new()).len(), 1))
    });
    assert!(large < 6 * small && large < 160 * 400, "{small} {large}");
}

#[test]
fn bodies_far_from_every_wall_cost_a_map_nothing() {
    let mut world = world();
    ground(&mut world, 400, 2);
    let ball = |index: i32| {
        Body::new(
            Shape::circle(0.3).unwrap(),
            Pose::at([f64::from(index) + 4.0, 2.0]),
        )
    };
    let ids = Vec::from_iter((0..300).map(|index| world.insert(ball(index)).unwrap()));
    let tests = (0..60).map(|frame| {
        let by = [0.002 * f64::from(1 - frame / 15 % 2 * 2), 0.0];
        ids.iter().for_each(|&id| world.translate(id, by).unwrap());
        world.step();
        world.stats().exact_tests()
    });
    let later: usize = tests.skip(20).sum();
    assert!(later < 300 * 40 / 5, "{later}");
}

#[test]
fn an_edit_that_resizes_a_map_tests_only_the_bodies_near_it_again() {
    for is_welded in [false, true] {
        let mut world = world();
        let floor = Shape::tiles([1.0, 1.0], (0..1000).map(|x| [x, -1])).unwrap();
        let map = world.insert(Body::fixed(floor, Pose::IDENTITY)).unwrap();
        world.set_welded(map, is_welded).unwrap();
        for index in 0..500 {
            let pose = Pose::at([f64::from(2 * index) + 0.5, 0.45]);
            world.insert(Body::new(unit_box(), pose)).unwrap();
        }
        world.step();
        for (cell, solid) in [([500, -2], true), ([500, -2], false), ([301, 7], true)] {
            world.set_tile(map, cell, solid).unwrap();
            let spent = work(|| assert_eq!(world.step().len(), 500));
            let stats = world.stats();
            assert!(
                stats.exact_tests() <= 8 && spent < 4 * 500,
                "{spent}, {stats:?}"
            );
        }
    }
}

#[test]
fn a_far_edit_costs_buried_shapes_nothing() {
    let mut world = welded_block(40);
    let far = |x| Body::fixed(unit_box(), Pose::at([x, 900.0])).welded();
    let (old, map) = (world.insert(far(0.0)).unwrap(), ground(&mut world, 9, 9));
    world.translate(map, [500.0, 0.0]).unwrap();
    for x in 10..30 {
        let pose = Pose::at([f64::from(x) + 0.3, -6.2]);
        (world.insert(Body::new(Shape::circle(0.3).unwrap(), pose))).unwrap();
    }
    let depth = |world: &mut World| world.step().iter().map(|it| it.depth()).fold(0.0, f64::max);
    assert!((depth(&mut world) - 6.5).abs() < 1e-9);
    world.insert(far(5.0)).unwrap();
    world.remove(old);
    world.set_tile(map, [3, -3], false).unwrap();
    assert!(work(|| _ = world.step()) < 20);
    assert_eq!(world.stats().exact_tests(), 0);

    // A new top layer is beyond each ball's own window, and yet makes its way out longer.
    let lid = Shape::rectangle(40.0, 1.0).unwrap();
    let lid = Body::fixed(lid, Pose::at([20.0, 0.5])).welded();
    let lid = world.insert(lid).unwrap();
    assert!((depth(&mut world) - 7.5).abs() < 1e-9);
    world.translate(lid, [0.0, 500.0]).unwrap();
    assert!((depth(&mut world) - 6.5).abs() < 1e-9);
}

#[test]
fn a_large_shape_sweeps_a_weld_once_and_not_for_each_member() {
    let world = welded_block(100);
    let per_box = |shape: Shape, from: [f64; 2], by: Vec2, boxes: u64, hit: Option<f64>| {
        let cast = work(|| {
            let found = world.cast_shape(&shape, Pose::at(from), by, QueryFilter::new());
            assert_eq!(found.unwrap().map(|it| it.distance()), hit);
        });
        let mut world = world.clone();
        let bullet = Body::new(shape, Pose::at(from)).bullet();
        let bullet = world.insert(bullet).unwrap();
        world.step();
        world.translate(bullet, by).unwrap();
        let mut unswept = world.clone();
        unswept.set_bullet(bullet, false).unwrap();
        let shot = work(|| assert_eq!(world.step().impacts().is_empty(), hit.is_none()));
        cast.max(shot.saturating_sub(work(|| drop(unswept.step())))) / boxes
    };
    let planks = [5, 40].map(|width| {
        let plank = Shape::rectangle(f64::from(width), 1.0).unwrap();
        per_box(plank, [21.0, 0.49], Vec2::X * 55.0, 55 + width as u64, None)
    });
    let balls = [3, 12].map(|radius| {
        let (ball, top) = (Shape::circle(f64::from(radius)).unwrap(), f64::from(radius));
        let (from, by) = ([50.3, top + 2.0], Vec2::Y * (-2.0 - 2.0 * top));
        per_box(ball, from, by, 4 * (radius * radius) as u64, Some(2.0))
    });
    let ball = Shape::circle(6.0).unwrap();
    let buried = per_box(ball, [50.3, -40.0], Vec2::new(3.0, -0.5), 10_000, Some(0.0));
    // A sweep for each member would cost 8 and 16 times as much for each.
    assert!(
        planks[1] < 4 * planks[0] && balls[1] < 2 * balls[0] && buried < 400,
        "{planks:?} {balls:?} {buried}"
    );
}

#[test]
fn joining_a_compound_stops_when_its_budget_is_spent() {
    // Each edge of the last has thousands of pieces.
    let cost = work(|| {
        (0..12).fold(unit_box(), |inner, level| {
            let turned = Pose::new([0.0; 2], hitgrid::Rot::from_radians(1.7_f64.powi(-level)));
            Shape::compound([(Pose::IDENTITY, inner.clone()), (turned, inner)]).unwrap()
        });
    });
    assert!(cost < 30_000_000, "{cost}");
}
