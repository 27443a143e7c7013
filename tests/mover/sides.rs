//! Keeping to one side, supports, and moves with no body or no slide.

use hitgrid::{Body, BodyId, Mover, Part, Pose, Shape, Vec2, World, query};

use crate::common::dice::{Dice, Style};

fn scene(
    walls: impl IntoIterator<Item = (Shape, [f64; 2])>,
    at: [f64; 2],
) -> (World, Vec<BodyId>, BodyId) {
    let mut world = World::new();
    let walls = walls
        .into_iter()
        .map(|(shape, at)| world.insert(Body::fixed(shape, Pose::at(at))).unwrap())
        .collect();
    let body = world
        .insert(Body::new(Shape::rectangle(0.8, 1.8).unwrap(), Pose::at(at)))
        .unwrap();
    (world, walls, body)
}

fn mover() -> Mover<'static> {
    Mover::new(0.01).unwrap()
}

#[test]
fn push_out_keeps_to_the_side_that_the_body_came_from() {
    let tiles = Shape::tiles([1.0, 1.0], (-9..9).map(|y| [0, y])).unwrap();
    for wall in [
        (Shape::rectangle(1.0, 18.0).unwrap(), [0.5, 0.0]),
        (tiles, [0.0, 0.0]),
    ] {
        for x in [-0.2, 0.4, 0.9, 1.3, 2.0] {
            let (world, _, body) = scene([wall.clone()], [x, 0.0]);
            let push = mover()
                .push_out_from(&world, body, [-1.0, 0.3], 5.0)
                .unwrap()
                .unwrap();
            assert!(
                push.distance(Vec2::new(-0.41 - x, 0.0)) < 1e-6,
                "{x}: {push:?}"
            );
        }
    }
}

#[test]
fn a_one_sided_edge_pushes_only_toward_its_front() {
    let edge = Shape::segment([-2.0, 0.0], [2.0, 0.0])
        .unwrap()
        .one_sided()
        .unwrap();
    for x in [0.0, 1.3, 1.9] {
        let (world, _, body) = scene([(edge.clone(), [0.0, 0.0])], [x, 0.05]);
        let push = mover().push_out(&world, body, 5.0).unwrap().unwrap();
        assert!(push.distance(Vec2::new(0.0, 0.86)) < 1e-6, "{x}: {push:?}");
    }
}

#[test]
fn every_support_is_listed_with_the_one_under_the_centre_first() {
    let (ice, stone) = (
        Shape::rectangle(4.0, 1.0).unwrap(),
        Shape::tiles([1.0, 1.0], [[0, -1], [1, -1]]).unwrap(),
    );
    for (x, order) in [(-0.1, [0, 1]), (0.1, [1, 0])] {
        let (world, walls, body) = scene(
            [(ice.clone(), [-2.0, -0.5]), (stone.clone(), [0.0, 0.0])],
            [x, 2.0],
        );
        let slide = mover().move_and_slide(&world, body, [0.0, -5.0]).unwrap();
        let expected = order.map(|index| (walls[index], [Part::Whole, Part::Tile([0, -1])][index]));
        assert!(
            slide
                .supports()
                .iter()
                .map(|it| (it.body(), it.part()))
                .eq(expected),
            "{slide:?}"
        );
    }
}

#[test]
fn a_shape_slides_as_a_body_does_and_a_straight_move_stops() {
    let (mut world, walls, body) = scene(
        [(Shape::rectangle(40.0, 1.0).unwrap(), [0.0, -0.5])],
        [0.0, 1.91],
    );
    let straight = mover().move_straight(&world, body, [4.0, -2.0]).unwrap();
    assert!(straight.translation().distance(Vec2::new(2.0, -1.0)) < 1e-9);
    assert_eq!(straight.surfaces()[0].body(), walls[0]);
    let slide = mover().move_and_slide(&world, body, [4.0, -2.0]).unwrap();
    let body = world.remove(body).unwrap();
    assert_eq!(
        mover()
            .slide_shape(&world, body.shape(), body.pose(), [4.0, -2.0])
            .unwrap(),
        slide
    );
}

#[test]
fn a_point_stays_in_the_corner_that_it_slides_onto() {
    let corner = Shape::polyline([[-8.0, 4.0], [4.0, 4.0], [4.0, -8.0]]).unwrap();
    let (mut world, _, body) = scene([(corner, [0.0, 0.0])], [0.5, 1.5]);
    world.set_shape(body, Shape::point()).unwrap();
    for _ in 0..3 {
        let slide = mover().move_and_slide(&world, body, [3.5, 2.5]).unwrap();
        world.translate(body, slide.translation()).unwrap();
        let at = world.body(body).unwrap().pose().position();
        assert!(at.distance(Vec2::new(3.99, 3.99)) < 1e-9, "{at:?}");
    }
}

#[test]
fn a_body_part_way_through_one_platform_does_not_catch_on_the_next() {
    let platform = |x: f64| {
        let line = Shape::polyline([[x, 0.0], [x + 5.0, 0.0]]).unwrap();
        (line.one_sided().unwrap(), [0.0, 0.0])
    };
    for shape in [Shape::circle(1.0), Shape::rectangle(2.0, 2.0)].map(Result::unwrap) {
        for (height, steps) in [0.05, 0.5, 0.9]
            .into_iter()
            .flat_map(|it| [(it, 1), (it, 60)])
        {
            let (mut world, _, body) = scene([platform(-5.0), platform(0.0)], [-2.0, height]);
            world.set_shape(body, shape.clone()).unwrap();
            let by = Vec2::new(3.0 / f64::from(steps), 0.0);
            for _ in 0..steps {
                let slide = mover().move_and_slide(&world, body, by).unwrap();
                assert_eq!(slide.translation(), by, "{shape:?} at {height}");
                world.translate(body, by).unwrap();
            }
        }
    }
}

#[test]
fn a_point_that_is_aimed_at_corners_stays_in_its_room() {
    let ways = [
        [1, 0],
        [1, 1],
        [0, 1],
        [-1, 1],
        [-1, 0],
        [-1, -1],
        [0, -1],
        [1, -1],
    ];
    for seed in 0..1_500 {
        let mut dice = Dice::new(seed, Style::Lattice);
        let corners =
            ways.map(|it| Vec2::from(it.map(f64::from)) * dice.pick(&[1.0, 2.0, 3.0, 4.0]));
        let wall = |it: usize| Shape::segment(corners[it], corners[(it + 1) % 8]).unwrap();
        let walls = match seed % 3 {
            0 => vec![Shape::closed_polyline(corners).unwrap()],
            1 => vec![Shape::compound((0..8).map(|it| (Pose::IDENTITY, wall(it)))).unwrap()],
            _ => (0..8).map(wall).collect(),
        };
        let (mut world, _, body) = scene(walls.into_iter().map(|it| (it, [0.0; 2])), [0.0; 2]);
        world.set_shape(body, Shape::point()).unwrap();
        for _ in 0..4 {
            let wanted = dice.pick(&corners) - world.pose(body).unwrap().position();
            let slide = mover().move_and_slide(&world, body, wanted).unwrap();
            world.translate(body, slide.translation()).unwrap();
            let (room, at) = (Shape::polygon(corners).unwrap(), world.pose(body).unwrap());
            assert_eq!(
                query::intersects(&room, Pose::IDENTITY, &Shape::point(), at),
                Ok(true),
                "seed {seed}: {corners:?}, by {wanted:?} to {at:?}"
            );
        }
    }
}
