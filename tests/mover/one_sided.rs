//! Everything that moves agrees on what a one-sided edge stops.

use hitgrid::query::{self, Motion};
use hitgrid::{Body, Character, Mover, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};

/// Whether each way to move is stopped or turned: a cast, times of impact with no turn and with a
/// slight turn of either shape, a bullet, a straight move, a slide, and a character if it is convex.
fn verdicts(shape: &Shape, from: Pose, by: Vec2, (wall, pose): (&Shape, Pose)) -> Vec<bool> {
    let turned = |it: Pose, turn| Pose::new(it.position(), Rot::from_radians(turn) * it.rot());
    let impact = |[own, other]: [f64; 2]| {
        let motion = Motion::new(from, turned(from.translated(by), own));
        query::time_of_impact(shape, motion, wall, Motion::new(pose, turned(pose, other)))
    };
    let mut world = World::new();
    world.insert(Body::fixed(wall.clone(), pose)).unwrap();
    let id = world.insert(Body::new(shape.clone(), from).bullet());
    let (id, mover) = (id.unwrap(), Mover::new(1e-5).unwrap());
    let hits = [
        query::cast_shape(shape, from, by, wall, pose),
        impact([0.0, 0.0]),
        impact([1e-6, 0.0]),
        impact([0.0, 1e-6]),
    ];
    let mut verdicts = hits.map(|it| it.unwrap().is_some()).to_vec();
    let mut flown = world.clone();
    flown.step();
    flown.translate(id, by).unwrap();
    verdicts.push(!flown.step().impacts().is_empty());
    let slides = [
        mover.move_straight(&world, id, by),
        mover.move_and_slide(&world, id, by),
    ];
    verdicts.extend(slides.map(|it| it.unwrap().translation() != by));
    let mut character = Character::new(Vec2::Y, 1e-5).unwrap();
    let moved = character.move_body(&mut world, id, by);
    verdicts.extend(moved.map(|it| it.translation().distance(by) > 1e-9));
    verdicts
}

fn platform() -> Shape {
    let line = Shape::segment([0.0, 0.0], [5.0, 0.0]).unwrap();
    line.one_sided().unwrap()
}

#[test]
fn a_free_end_stops_what_starts_in_front_or_comes_down_steeply() {
    let (ball, block) = (Shape::circle(0.5), Shape::rectangle(1.0, 1.0));
    let (ball, block) = (ball.unwrap(), block.unwrap());
    for (shape, from, by, stops) in [
        (&ball, [-2.0, 0.3], [4.0, 0.0], false),
        (&ball, [-2.0, 0.45], [4.0, -0.2], false),
        (&ball, [-2.0, 0.55], [4.0, -0.4], true),
        (&ball, [-0.45, 0.4], [0.1, -1.0], true),
        (&ball, [-0.3, -1.0], [0.0, 3.0], false),
        (&block, [-2.0, 0.55], [4.0, -0.4], false),
        (&block, [-0.45, 0.6], [0.1, -1.0], true),
    ] {
        let found = verdicts(
            shape,
            Pose::at(from),
            by.into(),
            (&platform(), Pose::IDENTITY),
        );
        assert_eq!(found, [stops; 8], "{shape:?} from {from:?} by {by:?}");
    }
}

#[test]
fn casts_bullets_movers_and_characters_agree() {
    let (mut counts, mut failures) = ([0; 2], Vec::new());
    for seed in 0..6000 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let points = Vec::from_iter((0..2 + dice.below(3)).map(|_| dice.point(2.0)));
        let line = match points.len() == 3 && dice.one_in(2) {
            true => Shape::closed_polyline(points),
            false => Shape::polyline(points),
        };
        let line = line.unwrap().one_sided().unwrap();
        let line = line.rounded(dice.pick(&[0.0, 0.0, 0.1])).unwrap();
        let mut shapes = [dice.convex(0.8), line];
        if dice.one_in(5) {
            shapes.reverse();
        }
        let ([shape, wall], pose, from) = (&shapes, dice.pose(0.5), dice.pose(2.5));
        let by = (dice.point(2.0) - from.position()) * 1.5;
        // A skin or a slight turn may tip a case that is within a hair of the other answer.
        let cast = |aside: Vec2| {
            let hit = query::cast_shape(shape, from.translated(aside), by, wall, pose);
            hit.unwrap().is_some()
        };
        let stops = cast(Vec2::ZERO);
        let ways = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
        if ways.iter().all(|&way| cast(way * 1e-4) == stops) {
            let found = verdicts(shape, from, by, (wall, pose));
            counts[usize::from(stops)] += 1;
            if found.contains(&!stops) {
                failures.push(format!("seed {seed}: {found:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(counts.iter().all(|&it| it > 1500), "{counts:?}");
}
