//! On a flat floor, the depth is that of the lowest point, and the points span the whole support.

use hitgrid::{ContactPoint, Manifold, Pose, Rot, Shape, Vec2, query};

use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, check_seeds, deepest, gear, require};

/// Each has its top at y = 0. The first four are thick.
fn floors() -> Vec<Shape> {
    let line = Shape::polyline((-20..=20).map(|x| [f64::from(x), 0.0])).unwrap();
    let slab =
        |depth: f64| Shape::polygon([[-20.0, -depth], [20.0, -depth], [20.0, 0.0], [-20.0, 0.0]]);
    let tiles = Shape::tiles([1.0, 9.0], (-20..20).map(|x| [x, -1]));
    let boxes = Shape::compound((-10..10).map(|x| {
        (
            Pose::at([2.0 * f64::from(x), -4.5]),
            Shape::rectangle(2.0, 9.0).unwrap(),
        )
    }));
    let floors = [
        slab(9.0),
        tiles,
        boxes,
        Shape::half_plane([0.0, 0.0], [0.0, 1.0]),
        slab(0.002),
        line.one_sided(),
        Ok(line),
        Shape::segment([-20.0, 0.0], [20.0, 0.0]),
    ];
    floors.map(Result::unwrap).into()
}

fn on(floor: &Shape, shape: &Shape, pose: Pose) -> Vec<Manifold> {
    query::contacts(floor, Pose::IDENTITY, shape, pose, 0.0).unwrap()
}

fn span(contacts: &[Manifold]) -> [f64; 2] {
    let places = contacts
        .iter()
        .flat_map(Manifold::points)
        .map(|it| it.position().x);
    places.fold([f64::INFINITY, f64::NEG_INFINITY], |[left, right], x| {
        [left.min(x), right.max(x)]
    })
}

fn check(
    floor: &Shape,
    shape: &Shape,
    rot: Rot,
    x: f64,
    depth: f64,
) -> Result<Vec<Manifold>, String> {
    let lowest = shape
        .bounds(Pose::new(Vec2::ZERO, rot))
        .unwrap()
        .unwrap()
        .min()
        .y;
    let found = on(floor, shape, Pose::new([x, -lowest - depth], rot));
    let is_upright = found.iter().all(|it| it.normal().distance(Vec2::Y) < 1e-9);
    require!(
        is_upright && (deepest(&found) - depth).abs() < 1e-9,
        "sunk {depth} at {x}, {rot:?}: {found:?} {shape:?}"
    );
    Ok(found)
}

#[test]
fn a_gear_is_as_deep_as_it_is_sunk() {
    let floors = floors();
    check_seeds(4_000, |seed| {
        let mut dice = Dice::new(seed, Style::Smooth);
        let shape =
            Shape::polygon(gear(5 + dice.below(36), dice.pick(&[0.5, 0.8, 0.97]), 1.0)).unwrap();
        check(
            &floors[seed as usize % floors.len()],
            &shape,
            dice.rot(),
            dice.range(-5.0, 5.0),
            dice.range(0.005, 0.04),
        )
        .map(|_| true)
    });
}

#[test]
fn any_shape_is_as_deep_as_it_is_sunk_and_is_held_at_both_ends() {
    let floors = floors();
    check_seeds(8_000, |seed| {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let (kind, radius, floor) = (
            dice.below(6),
            dice.pick(&[0.0, 0.0, 0.25]),
            dice.below(floors.len()),
        );
        let (figure, depth) = (
            Figure::new(&mut dice, kind, radius),
            dice.pick(&[0.001, 0.04, if floor < 4 { 0.6 } else { 0.01 }]),
        );
        let lowest = figure
            .vertices()
            .map(|(it, radius)| it.y - radius)
            .fold(f64::INFINITY, f64::min);
        // A polyline that lies along a thin floor may leave by either side.
        if floor >= 4 && kind == 3 {
            return Ok(false);
        }
        let found = check(
            &floors[floor],
            &figure.shape,
            figure.pose.rot(),
            figure.pose.position().x,
            depth,
        )
        .map_err(|it| format!("floor {floor}: {it}"))?;
        let [left, right] = span(&found);
        let mut feet = figure
            .vertices()
            .filter(|(it, radius)| it.y - radius < lowest + 1e-9);
        require!(
            feet.all(|(it, _)| (left - 1e-9..=right + 1e-9).contains(&it.x)),
            "floor {floor}: {figure:?} {found:?}"
        );
        Ok(true)
    });
}

#[test]
fn children_that_hide_each_other_under_a_floor_are_pushed_straight_up() {
    let children = [
        Shape::polygon([[0.2, 0.7], [1.2, 0.7], [1.2, 1.7], [0.2, 1.7]]),
        Shape::capsule([0.833, -0.647], [0.833, -0.647], 0.5),
        Shape::capsule([0.619, -0.815], [1.371, -0.188], 0.25),
    ];
    let shape = Shape::compound(children.map(|it| (Pose::IDENTITY, it.unwrap()))).unwrap();
    for floor in &floors()[..4] {
        for degrees in 0..360 {
            check(floor, &shape, Rot::from_degrees(degrees.into()), 0.0, 0.6).unwrap();
        }
    }
}

#[test]
fn a_long_spike_beside_a_short_one_gives_the_depth() {
    let floor = Shape::polygon([
        [-9000.0, -1000.0],
        [9000.0, -1000.0],
        [9000.0, 0.0],
        [-9000.0, 0.0],
    ])
    .unwrap();
    let points = [
        [-30, 10],
        [-25, -1],
        [-20, -40],
        [-15, -1],
        [0, 10],
        [20, -2],
        [30, 10],
        [0, 500],
    ];
    let found = on(
        &floor,
        &Shape::polygon(points.map(|it| it.map(f64::from))).unwrap(),
        Pose::IDENTITY,
    );
    assert_eq!((deepest(&found), span(&found)[1]), (40.0, 20.0));
}

#[test]
fn a_box_across_a_gap_is_held_at_both_ends() {
    let tiles = Shape::tiles([1.0, 1.0], [[0, 0], [2, 0]]).unwrap();
    let found = on(
        &tiles,
        &Shape::rectangle(2.0, 1.0).unwrap(),
        Pose::at([1.5, 1.49]),
    );
    assert_eq!((found.len(), span(&found)), (1, [0.5, 2.5]));
}

#[test]
fn a_table_keeps_both_legs_and_their_ids_as_it_rocks() {
    let outline = [
        [-2, 0],
        [-1, 0],
        [-1, 2],
        [1, 2],
        [1, 0],
        [2, 0],
        [2, 3],
        [-2, 3],
    ];
    let table = Shape::polygon(outline.map(|it| it.map(f64::from))).unwrap();
    for floor in floors() {
        let [one, level, other] = [1e-6, 0.0, -1e-6].map(|tilt| {
            let found = on(
                &floor,
                &table,
                Pose::new([0.3, -0.001], Rot::from_radians(tilt)),
            );
            let [left, right] = span(&found);
            assert!(
                (left + 1.7).abs() < 1e-6 && (right - 2.3).abs() < 1e-6,
                "{found:?}"
            );
            let mut ids: Vec<_> = found
                .iter()
                .flat_map(Manifold::points)
                .map(ContactPoint::feature)
                .collect();
            ids.sort();
            ids
        });
        assert!(one == level && level == other, "{floor:?}");
    }
}
