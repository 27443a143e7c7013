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
