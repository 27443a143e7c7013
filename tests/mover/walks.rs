//! Long seeded walks.

use std::f64::consts::TAU;

use hitgrid::{Pose, QueryFilter, Shape, Vec2};

use crate::common::dice::{Dice, Style};
use crate::stage::{SKIN, Stage, frames, rectangle, stages};

/// Mostly short, sometimes far longer than the scene, and often along an axis.
fn wish(dice: &mut Dice) -> Vec2 {
    let reach = dice.pick(&[0.004, 0.1, 0.5, 0.5, 3.0, 100.0]);
    let wish = dice.point(reach);
    dice.pick(&[wish, wish, Vec2::new(wish.x, 0.0), Vec2::new(0.0, wish.y)])
}

fn walk(stage: &mut Stage, dice: &mut Dice, is_inside: impl Fn(&Stage) -> bool) {
    let mut travelled = 0.0;
    for _ in 0..100 {
        let wanted = wish(dice);
        for _ in 0..=dice.below(5) {
            let (from, made) = (stage.position(), stage.go(wanted).translation().length());
            assert!(stage.gap() > 0.0, "in a wall: {from:?} by {wanted:?}");
            assert!(is_inside(stage), "tunnelled: {from:?} by {wanted:?}");
            assert!(
                made <= wanted.length() + 2.0 * SKIN,
                "flung: {from:?} by {wanted:?}"
            );
            travelled += made;
        }
    }
    assert!(travelled > 20.0, "stuck at {:?}", stage.position());
}

fn maze(dice: &mut Dice) -> Vec<[i32; 2]> {
    let cells = (-5..=5).flat_map(|x| (-5..=5).map(move |y| [x, y]));
    let is_wall = |&[x, y]: &[i32; 2]| match x.abs().max(y.abs()) {
        5 => true,
        _ => x != 0 && y != 0 && dice.one_in(2),
    };
    cells.filter(is_wall).collect()
}

fn cave(dice: &mut Dice) -> Vec<Vec2> {
    let count = dice.pick(&[9, 30, 120]);
    let corner = |index| {
        let angle = f64::from(index) * TAU / f64::from(count);
        Vec2::new(angle.cos(), angle.sin()) * dice.range(2.0, 6.0)
    };
    (0..count).map(corner).collect()
}

#[test]
fn through_mazes_of_tiles_and_of_boxes() {
    let mut dice = Dice::new(1, Style::Smooth);
    for (index, mut stage) in stages([0.5, 0.5]).enumerate() {
        let walls = maze(&mut dice);
        if index % 2 == 0 {
            stage.add(Shape::tiles([1.0, 1.0], walls).unwrap(), [0.0, 0.0]);
        } else {
            for cell in walls {
                stage.add(rectangle(1.0, 1.0), cell.map(|at| f64::from(at) + 0.5));
            }
        }
        walk(&mut stage, &mut dice, |stage| {
            let Vec2 { x, y } = stage.position();
            (-4.0..5.0).contains(&x) && (-4.0..5.0).contains(&y)
        });
    }
}

#[test]
fn through_caves_with_one_sided_walls() {
    let mut dice = Dice::new(4, Style::Smooth);
    for mut stage in stages([0.0, 0.0]) {
        let walls = Shape::closed_polyline(cave(&mut dice)).unwrap();
        stage.add(walls.one_sided().unwrap(), [0.0, 0.0]);
        walk(&mut stage, &mut dice, |it| it.position().length() < 6.0);
    }
}

#[test]
fn through_caves_with_solid_walls_and_thin_ones() {
    let mut dice = Dice::new(2, Style::Smooth);
    let rock = [[-7.0, -7.0], [7.0, -7.0], [7.0, 7.0], [-7.0, 7.0]];
    for mut stage in stages([0.0, 0.0]) {
        let shape = Shape::polygon_with_holes(rock, [cave(&mut dice)]);
        stage.add(shape.unwrap(), [0.0, 0.0]);
        walk(&mut stage, &mut dice, |it| it.position().length() < 6.0);
    }
    let thin = [
        Shape::point(),
        Shape::segment([-0.3, 0.0], [0.3, 0.0]).unwrap(),
    ];
    let thin = (thin.into_iter())
        .flat_map(|shape| frames().map(|frame| Stage::new(frame, shape.clone(), [0.0, 0.0], SKIN)));
    for mut stage in stages([0.0, 0.0]).chain(thin) {
        stage.add(Shape::closed_polyline(cave(&mut dice)).unwrap(), [0.0, 0.0]);
        walk(&mut stage, &mut dice, |it| it.is_on_the_side_of([0.0, 0.0]));
    }
}

/// A cast is the reference for each move: the mover gets at least as far along it, less its skin,
/// and never ends in anything but a one-sided edge.
#[test]
fn any_shape_among_any_others_stays_clear() {
    let (mut free, mut turned, mut passed) = (0, 0, 0);
    for seed in 0..160 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let shape = dice.shape(0.5);
        let mut stage = Stage::new(Pose::IDENTITY, shape.clone(), [0.0, 0.0], SKIN);
        while stage.world.len() < 25 {
            let line = Shape::polyline([(); 3].map(|()| dice.point(1.5)));
            let wall = match line.and_then(|it| it.one_sided()) {
                Ok(line) if dice.one_in(4) => line,
                _ => dice.shape(1.5),
            };
            let id = stage.add(wall, dice.point(5.0).into());
            if stage.gap() == 0.0 {
                stage.world.remove(id);
            }
        }
        let others = QueryFilter::new().skipping_body(stage.id);
        for _ in 0..60 {
            let (from, wanted) = (stage.position(), dice.point(4.0) - stage.position());
            let context = format!("seed {seed}: {from:?} by {wanted:?}");
            let straight = stage.mover.move_straight(&stage.world, stage.id, wanted);
            let (straight, had_skin) =
                (straight.unwrap().translation(), stage.gap() > 0.999 * SKIN);
            let hit = stage
                .world
                .cast_shape(&shape, Pose::at(from), wanted, others);
            let hit = hit.unwrap().filter(|it| it.normal().dot(wanted) < -1e-6);
            let made = stage.go(wanted).translation();
            let contacts = (stage.world).contacts_with(&shape, Pose::at(from + made), 0.0, others);
            let contacts = contacts.unwrap();
            assert!(contacts.iter().all(|it| it.is_one_sided()), "{context}");
            passed += usize::from(stage.gap() == 0.0);
            if had_skin {
                let stop = Pose::at(from + straight);
                let near = stage
                    .world
                    .contacts_with(&shape, stop, 0.0, others)
                    .unwrap();
                assert!(near.iter().all(|it| it.is_one_sided()), "{context}");
                assert!(
                    straight == wanted || stage.gap_at(stop) < 1.001 * SKIN,
                    "{context}"
                );
                assert!(hit.is_none() || made != wanted, "{context}");
                let lead = (made - straight).dot(wanted);
                assert!(lead >= -2.0 * SKIN * wanted.length(), "{context}");
                free += usize::from(made == wanted);
                turned += usize::from(made.distance(straight) > 0.1);
            }
        }
    }
    assert!(
        free > 1000 && turned > 1000 && passed > 100,
        "{free}, {turned}, {passed}"
    );
}

#[test]
fn along_a_floor_of_flush_boxes_at_full_speed() {
    let mut dice = Dice::new(3, Style::Smooth);
    for mut stage in stages([0.0, 0.4]) {
        stage.add_boxes(-0.5);
        for _ in 0..300 {
            // Some strides end on a seam, or a hair to either side of one.
            let x = stage.position().x;
            let seam = dice.range(-9.0, 9.0).round() + dice.pick(&[-0.4, -0.2, 0.0, 0.2, 0.4]);
            let hair = dice.pick(&[0.0, 1e-12, 1e-9, 1e-6, 1e-3]) * dice.range(-1.0, 1.0);
            let stride = dice.range(-0.2, 0.2);
            let stride = dice.pick(&[stride, seam + hair - x]);
            let slide = stage.go([stride, -dice.pick(&[0.001, 0.2, 30.0])]);
            stage.assert_at([x + stride, 0.4 + stage.mover.skin()]);
            assert!(!slide.surfaces().is_empty());
        }
    }
}

/// A face that is nearly square to the push takes any number of moves to slide off.
fn slides_freely(stage: &mut Stage, wanted: Vec2) -> bool {
    let slide = stage.go(wanted);
    let [face] = slide.surfaces() else {
        return false;
    };
    let along = face.normal().perp();
    let free = along * along.dot(stage.to_world(wanted));
    slide.translation().distance(free) <= 1e-9 * free.length()
}

#[test]
fn a_steady_push_comes_to_exact_rest_or_slides_freely() {
    // The first has a face nearly square to a push, and the last a wedge that is entered round a tip.
    for seed in [1, 4, 135] {
        let mut dice = Dice::new(seed, Style::Smooth);
        for mut stage in stages([0.0, 0.0]) {
            stage.add(Shape::closed_polyline(cave(&mut dice)).unwrap(), [0.0, 0.0]);
            for at in [[1.8, 0.0], [-1.0, 1.5], [-1.0, -1.5]] {
                stage.add(Shape::circle(1.2).unwrap(), at);
            }
            for _ in 0..12 {
                let wanted = dice.point(1.0).normalized().unwrap() * dice.pick(&[0.05, 0.3, 4.0]);
                let rests = (0..3000).any(|_| stage.go(wanted).translation() == Vec2::ZERO);
                assert!(
                    rests || slides_freely(&mut stage, wanted),
                    "seed {seed}: {:?} by {wanted:?}",
                    stage.position()
                );
            }
        }
    }
}
