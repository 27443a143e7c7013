//! The parts that a shape touches, and second moments.

use std::f64::consts::PI;

use hitgrid::{Part, Pose, Shape, ShapeView, Vec2, query};

use crate::common::dice::{Dice, Style};

fn paths(shape: &Shape, pose: Pose, target: &Shape, target_pose: Pose) -> Vec<Vec<Part>> {
    let paths = query::parts_touching(shape, pose, target, target_pose).unwrap();
    paths.iter().map(|path| path.to_vec()).collect()
}

#[test]
fn every_touched_tile_is_listed_even_deep_inside() {
    let mut dice = Dice::new(1, Style::Lattice);
    let cells: Vec<[i32; 2]> = (-6..6)
        .flat_map(|x| (-6..6).map(move |y| [x, y]))
        .filter(|_| !dice.one_in(6))
        .collect();
    let map = Shape::tiles([1.0, 0.5], cells.clone()).unwrap();
    for round in 0..300 {
        let shape = if round % 20 == 0 {
            dice.unbounded()
        } else {
            dice.shape_of_any_size()
        };
        let (pose, map_pose) = (dice.pose(6.0), dice.pose(1.0));
        // What a one-sided edge touches depends on the whole of the other shape.
        if format!("{shape:?}").contains("one_sided: true") {
            continue;
        }
        let touches = |&&[x, y]: &&[i32; 2]| {
            let corners = [[0, 0], [1, 0], [1, 1], [0, 1]]
                .map(|[dx, dy]| [f64::from(x + dx), f64::from(y + dy) / 2.0]);
            query::intersects(&shape, pose, &Shape::polygon(corners).unwrap(), map_pose).unwrap()
        };
        let expected: Vec<_> = cells
            .iter()
            .filter(touches)
            .map(|&cell| vec![Part::Tile(cell)])
            .collect();
        assert_eq!(
            paths(&shape, pose, &map, map_pose),
            expected,
            "round {round}"
        );
    }
}

#[test]
fn a_child_gives_the_part_within_it() {
    let line = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [2.0, 1.0], [9.0, 1.0]]).unwrap();
    let inner = Shape::compound([(
        Pose::IDENTITY,
        Shape::tiles([1.0, 1.0], [[0, 0], [5, 0]]).unwrap(),
    )])
    .unwrap();
    let children = [line, Shape::circle(0.6).unwrap(), inner].map(|it| (Pose::at([10.0, 0.0]), it));
    let (target, edge) = (Shape::compound(children).unwrap(), |index| Part::Edge {
        ring: 0,
        index,
    });
    let expected = [
        vec![Part::Child(0), edge(0)],
        vec![Part::Child(0), edge(1)],
        vec![Part::Child(1)],
        vec![Part::Child(2), Part::Child(0), Part::Tile([0, 0])],
    ];
    assert_eq!(
        paths(
            &Shape::circle(0.5).unwrap(),
            Pose::at([11.0, 0.0]),
            &target,
            Pose::IDENTITY
        ),
        expected
    );
}

#[test]
fn there_are_parts_exactly_when_the_shapes_touch() {
    let mut dice = Dice::new(2, Style::Lattice);
    for _ in 0..3_000 {
        let (a, pose_a, b, pose_b) = (
            dice.shape(1.0),
            dice.pose(1.5),
            dice.shape(2.0),
            dice.pose(1.0),
        );
        assert_eq!(
            paths(&a, pose_a, &b, pose_b).is_empty(),
            !query::intersects(&a, pose_a, &b, pose_b).unwrap()
        );
    }
}

#[test]
fn second_moments_match_the_formulas() {
    let close = |shape: Shape, expected: f64| {
        assert!(
            (shape.second_moment() - expected).abs() <= 1e-12 * expected,
            "{shape:?}"
        )
    };
    close(Shape::circle(2.0).unwrap(), 8.0 * PI);
    close(
        Shape::polygon([[1e6, 0.0], [1e6 + 3.0, 0.0], [1e6, 4.0]]).unwrap(),
        6.0 * 50.0 / 36.0,
    );
    close(
        Shape::capsule([5.0, 0.0], [7.0, 0.0], 1.0).unwrap(),
        4.0 * 8.0 / 12.0 + PI * 1.5 + 8.0 / 3.0,
    );
    close(Shape::segment([0.0, 0.0], [1.0, 1.0]).unwrap(), 0.0);
    assert_eq!(
        Shape::half_plane([0.0, 0.0], [0.0, 1.0])
            .unwrap()
            .second_moment(),
        f64::INFINITY
    );
}

#[test]
fn second_moments_match_sampling() {
    const STEP: f64 = 0.02;
    let (mut dice, point) = (Dice::new(3, Style::Smooth), Shape::point());
    let ell = Shape::tiles([1.0, 1.0], [[-1, -1], [0, -1], [-1, 0]])
        .unwrap()
        .rounded(0.4)
        .unwrap();
    // The manual says that rounding which overlaps itself counts twice.
    let is_exact = |it: &Shape| {
        it.area() > 1.0 && it.radius() == 0.0 && !matches!(it.view(), ShapeView::Compound { .. })
    };
    let shapes = std::iter::repeat_with(|| dice.shape(1.5))
        .filter(is_exact)
        .take(12);
    for shape in shapes.chain([ell]) {
        let grid = (-160..160).flat_map(|x| {
            (-160..160).map(move |y| Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * STEP)
        });
        let inside = grid
            .filter(|&at| query::intersects(&shape, Pose::IDENTITY, &point, Pose::at(at)).unwrap());
        let center = shape.centroid().unwrap();
        let sampled: f64 = inside
            .map(|at| (at - center).length_squared() * STEP * STEP)
            .sum();
        assert!(
            (shape.second_moment() / sampled - 1.0).abs() < 0.04,
            "{shape:?}"
        );
    }
}
