//! Push out.

use hitgrid::{Body, BodyId, Mover, Pose, Rot, Shape, Vec2, World, query};

use crate::common::dice::{Dice, Style};
use crate::stage::{SKIN, Stage, rectangle, stages};

fn is_clear(world: &World, id: BodyId, offset: Vec2) -> bool {
    let own = world.body(id).unwrap();
    let pose = own.pose().translated(offset);
    (world.bodies().filter(|body| body.id() != id))
        .all(|it| !query::intersects(own.shape(), pose, it.shape(), it.pose()).unwrap())
}

fn star(dice: &mut Dice, size: f64) -> Shape {
    let tip = |index: u8| Rot::from_degrees(30.0 * f64::from(index)).apply(Vec2::X);
    Shape::polygon((0..12).map(|index| tip(index) * dice.range(0.25 * size, size))).unwrap()
}

/// The least multiple of 0.02 below `limit` at which one of 120 directions is clear.
fn brute_force(world: &World, id: BodyId, limit: f64) -> Option<f64> {
    let way = |index: u8| Rot::from_degrees(3.0 * f64::from(index)).apply(Vec2::X);
    let mut radii = (1..)
        .map(|ring| 0.02 * f64::from(ring))
        .take_while(|&it| it < limit);
    radii.find(|&radius| (0..120).any(|index| is_clear(world, id, way(index) * radius)))
}

#[test]
fn concave_overlaps_are_left_by_nearly_the_shortest_way() {
    let (mover, mut dice) = (Mover::new(0.0).unwrap(), Dice::new(5, Style::Smooth));
    let mut cases = 0;
    while cases < 200 {
        let mut world = World::new();
        let shape = if cases % 2 == 0 {
            star(&mut dice, 1.0)
        } else {
            dice.shape(0.7)
        };
        let id = world.insert(Body::new(shape, dice.pose(0.5))).unwrap();
        for _ in 0..=dice.below(4) {
            let shape = if dice.one_in(3) {
                dice.shape(2.0)
            } else {
                star(&mut dice, 2.0)
            };
            world.insert(Body::fixed(shape, dice.pose(2.0))).unwrap();
        }
        if is_clear(&world, id, Vec2::ZERO) {
            continue;
        }
        cases += 1;
        let push = mover.push_out(&world, id, 10.0).unwrap().unwrap();
        assert!(is_clear(&world, id, push));
        let shorter = brute_force(&world, id, push.length() / 1.05);
        assert_eq!(shorter, None, "case {cases}: {push:?}");
    }
}

#[test]
fn it_leaves_a_floor_of_boxes_straight_up() {
    for mut stage in stages([0.39, 0.1]) {
        stage.add_boxes(-0.5);
        let push = |limit| stage.mover.push_out(&stage.world, stage.id, limit).unwrap();
        assert_eq!((push(0.0), push(0.29)), (None, None));
        let push = push(1e12).unwrap();
        stage.world.translate(stage.id, push).unwrap();
        stage.assert_at([0.39, 0.4 + stage.mover.skin()]);
        assert_eq!(
            stage.mover.push_out(&stage.world, stage.id, 0.0),
            Ok(Some(Vec2::ZERO))
        );
    }
}

#[test]
fn it_finds_a_pocket_in_solid_rock_and_knows_when_there_is_none() {
    let mut stage = Stage::new(Pose::IDENTITY, rectangle(0.9, 0.9), [0.5, 0.5], SKIN);
    let cells = (-20..20).flat_map(|x| (-20..20).map(move |y| [x, y]));
    let rock = stage.add(Shape::tiles([1.0, 1.0], cells).unwrap(), [0.0, 0.0]);
    assert_eq!(stage.mover.push_out(&stage.world, stage.id, 10.0), Ok(None));
    stage.world.set_tile(rock, [3, 2], false).unwrap();
    let push = stage.mover.push_out(&stage.world, stage.id, 10.0).unwrap();
    assert!(push.unwrap().distance(Vec2::new(2.96, 1.96)) < 1e-5);
}

#[test]
fn wild_numbers_give_an_error_or_a_sound_answer() {
    let mut dice = Dice::new(6, Style::Wild);
    for _ in 0..600 {
        let mut world = World::new();
        let ids = Vec::from_iter((0..5).filter_map(|_| world.insert(dice.body(2.0)).ok()));
        let (Ok(mover), Some(&id)) = (Mover::new(dice.length(0.0, 0.3)), ids.first()) else {
            continue;
        };
        if let Ok(slide) = mover.move_and_slide(&world, id, dice.point(4.0)) {
            assert_eq!(world.clone().translate(id, slide.translation()), Ok(()));
        }
        if let Ok(Some(push)) = mover.push_out(&world, id, dice.length(0.0, 5.0)) {
            world.translate(id, push).unwrap();
            assert!(world.step().of(id).next().is_none() || world.body(id).unwrap().is_sensor());
        }
    }
}
