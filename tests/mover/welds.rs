//! Welded bodies are one solid to a mover, even where rounding has left lips and cracks.

use hitgrid::{Body, Character, Mover, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};
use crate::stage::{rectangle, walkers};

const WIDTH: f64 = 0.6;

/// A floor at the frame's y = 0, of boxes that differ in height and whose places went through `f32`.
fn floor(frame: Pose, dice: &mut Dice) -> World {
    let mut world = World::new();
    for index in -40..40 {
        let height = dice.range(0.5, 1.5);
        let at = frame.apply([WIDTH * (f64::from(index) + 0.5), -height / 2.0]);
        let pose = Pose::new(at.to_f32().map(f64::from), frame.rot());
        let body = Body::fixed(rectangle(WIDTH, height), pose);
        world.insert(body.welded()).unwrap();
    }
    world
}

/// Each shape with each skin in each frame, and how far it reaches below its origin.
fn cases() -> impl Iterator<Item = (Shape, f64, f64, Pose)> {
    let frames = [
        Pose::at([0.0, 3.3]),
        Pose::at([207.1, -95.3]),
        Pose::new([-60.7, 41.3], Rot::from_degrees(31.7)),
    ];
    let shapes = walkers().map(|it| (it, 0.4));
    let shapes = shapes.into_iter().chain([(Shape::point(), 0.0)]);
    shapes.flat_map(move |(shape, feet)| {
        let skins = frames.into_iter().flat_map(|it| [(0.01, it), (0.0, it)]);
        skins.map(move |(skin, frame)| (shape.clone(), feet, skin, frame))
    })
}

/// Often onto a seam, or a hair to either side of one.
fn stride(x: f64, dice: &mut Dice) -> f64 {
    let seam = WIDTH * dice.range(-9.0, 9.0).round() + dice.pick(&[-0.4, -0.2, 0.0, 0.0, 0.2, 0.4]);
    let hair = dice.pick(&[0.0, 1e-6, 1e-4, 1e-3]) * dice.range(-1.0, 1.0);
    let short = dice.range(-0.2, 0.2);
    dice.pick(&[short, seam + hair - x])
}

#[test]
fn movers_and_characters_cross_lips_and_cracks_at_full_speed() {
    let mut dice = Dice::new(1, Style::Smooth);
    for (shape, feet, skin, frame) in cases() {
        let (mut world, up) = (floor(frame, &mut dice), frame.rot().apply(Vec2::Y));
        let start = frame * Pose::at([0.3, feet + skin + 1e-4]);
        let id = world.insert(Body::new(shape.clone(), start)).unwrap();
        let (mover, mut character) = (Mover::new(skin).unwrap(), Character::new(up, skin).unwrap());
        let place = |world: &World| frame.apply_inverse(world.pose(id).unwrap().position());
        for round in 0..400 {
            let from = place(&world);
            let run = stride(from.x, &mut dice);
            let wanted = (frame.rot()).apply([run, -dice.pick(&[0.01, 0.2, 3.0])]);
            let surfaces = if round < 200 {
                let slide = mover.move_and_slide(&world, id, wanted).unwrap();
                world.translate(id, slide.translation()).unwrap();
                slide.surfaces().to_vec()
            } else {
                let moved = character.move_body(&mut world, id, wanted).unwrap();
                Vec::from_iter(moved.ground().into_iter().chain(moved.wall()))
            };
            let context =
                format!("{shape:?}, skin {skin}, {frame:?}, round {round}: {from:?} by {run}");
            let error = place(&world) - Vec2::new(from.x + run, feet + skin);
            assert!(error.length() < 3e-4, "{error:?} {context}");
            let is_flat = |it: &hitgrid::Surface| it.normal().distance(up) < 1e-9;
            assert!(
                surfaces.first().is_some_and(is_flat),
                "{surfaces:?} {context}"
            );
            let is_clear = world.step().iter().all(|it| it.a() != id && it.b() != id);
            assert!(is_clear, "{context}");
        }
    }
}

/// Unit cells as tiles, and as welded boxes.
fn forms(cells: &[[i32; 2]]) -> [World; 2] {
    let mut worlds = [World::new(), World::new()];
    let tiles = Shape::tiles([1.0, 1.0], cells.iter().copied()).unwrap();
    worlds[0]
        .insert(Body::fixed(tiles, Pose::IDENTITY))
        .unwrap();
    for cell in cells {
        let pose = Pose::at(cell.map(|it| f64::from(it) + 0.5));
        worlds[1]
            .insert(Body::fixed(rectangle(1.0, 1.0), pose).welded())
            .unwrap();
    }
    worlds
}

#[test]
fn a_point_right_in_an_inner_corner_stays_out() {
    let (mover, pose) = (Mover::new(0.01).unwrap(), Pose::at([3.0, -5.0]));
    for world in forms(&[
        [2, -5],
        [2, -4],
        [3, -6],
        [3, -5],
        [4, -6],
        [4, -5],
        [4, -4],
    ]) {
        let slide = mover
            .slide_shape(&world, &Shape::point(), pose, [1.0, 1.0])
            .unwrap();
        assert!(
            slide.translation().distance(Vec2::new(-0.01, -0.01)) < 1e-6,
            "{slide:?}"
        );
    }
}

#[cfg(feature = "counter")]
mod costs {
    use hitgrid::work_done;

    use super::*;

    fn boxes(cells: impl Iterator<Item = [i32; 2]>) -> World {
        let mut world = World::new();
        for cell in cells {
            let pose = Pose::at(cell.map(|it| f64::from(it) + 0.5));
            let body = Body::fixed(rectangle(1.0, 1.0), pose);
            world.insert(body.welded()).unwrap();
        }
        world.step();
        world
    }

    #[test]
    fn a_deep_push_costs_what_is_near() {
        let work = [30, 100].map(|side| {
            let mut world = boxes((0..side).flat_map(|x| (-side..0).map(move |y| [x, y])));
            let ball = Body::new(Shape::circle(0.5).unwrap(), Pose::at([15.3, -4.0]));
            let (id, before) = (world.insert(ball).unwrap(), work_done());
            let push = Mover::new(0.01).unwrap().push_out(&world, id, 50.0);
            assert!(push.unwrap().unwrap().distance(Vec2::new(0.0, 4.51)) < 1e-6);
            work_done() - before
        });
        assert!(work[1] < 2 * work[0] && work[1] < 200_000, "{work:?}");
    }

    #[test]
    fn a_long_slanted_move_costs_its_length_and_not_its_box() {
        let work = [60, 240].map(|side: i32| {
            let cells = (0..side).flat_map(|x| (0..side).map(move |y| [x, y]));
            let world = boxes(cells.filter(|[x, y]| (x - y).abs() > 2));
            let (ball, by) = (Shape::circle(0.3).unwrap(), [f64::from(side); 2]);
            let (mover, before) = (Mover::new(0.01).unwrap(), work_done());
            let slide = mover.slide_shape(&world, &ball, Pose::IDENTITY, by);
            assert_eq!(slide.unwrap().translation(), by.into());
            work_done() - before
        });
        assert!(work[1] < 7 * work[0], "{work:?}");
    }
}
