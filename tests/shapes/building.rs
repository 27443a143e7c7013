//! Building shapes, reading them back, copying and measuring them.

use std::f64::consts::PI;

use hitgrid::{Bounds, Error, Pose, Rot, Shape, ShapeView, Vec2, query};

const ELL: [[f64; 2]; 6] = [
    [0.0, 0.0],
    [2.0, 0.0],
    [2.0, 1.0],
    [1.0, 1.0],
    [1.0, 2.0],
    [0.0, 2.0],
];

fn square(x: f64, y: f64, side: f64) -> Vec<[f64; 2]> {
    vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]]
}

fn holds(shape: &Shape, point: impl Into<Vec2>) -> bool {
    query::intersects(shape, Pose::IDENTITY, &Shape::point(), Pose::at(point)).unwrap()
}

fn one_of_each() -> Vec<Shape> {
    let ell = Shape::polygon(ELL).unwrap();
    let child = (Pose::new([1.0, -1.0], Rot::from_degrees(90.0)), ell.clone());
    let shapes = [
        Shape::circle(1.0),
        Shape::capsule([0.0, 1.0], [2.0, 0.5], 0.25),
        Shape::rectangle(2.0, 1.0),
        ell.rounded(0.25),
        Shape::polygon_with_holes(square(0.0, 0.0, 3.0), [square(0.5, 0.5, 1.0)]),
        Shape::polyline(ELL),
        Shape::closed_polyline(ELL).and_then(|line| line.rounded(0.25)),
        Shape::tiles([0.5, 1.0], [[0, 0], [-1, 0], [2, 1]]),
        Shape::compound([child, (Pose::IDENTITY, Shape::circle(0.5).unwrap())]),
        Shape::line([0.0, 1.0], [1.0, 2.0]),
        Shape::half_plane([1.0, 0.0], [1.0, 2.0]),
    ];
    shapes.map(Result::unwrap).into()
}

#[test]
fn a_crossing_outline_is_refused_with_its_two_edges() {
    let bow_tie = Shape::polygon([[0.0, 0.0], [0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]);
    let error = bow_tie.unwrap_err();
    assert!(matches!(
        error,
        Error::EdgesCross {
            first_ring: 0,
            first_edge: 1,
            second_ring: 0,
            second_edge: 3,
            ..
        }
    ));
    assert_eq!(
        error.to_string(),
        "edge 1 of the outline crosses or touches edge 3 of the outline"
    );
}

/// The boxes of its edges overlap so much that comparing by them takes quadratic time.
#[test]
fn a_large_spiky_outline_is_checked() {
    const COUNT: u32 = 100_000;
    let tip = |index: u32| {
        let turn = Rot::from_degrees(360.0 * f64::from(index) / f64::from(COUNT));
        turn.apply([f64::from(1 + index % 2), 0.0])
    };
    assert!(Shape::polygon((0..COUNT).map(tip)).is_ok());
    let bent = |index| tip(if index == 99_001 { 99_003 } else { index });
    let error = Shape::polygon((0..COUNT).map(bent)).unwrap_err();
    let Error::EdgesCross {
        first_edge,
        second_edge,
        ..
    } = error
    else {
        panic!("{error}");
    };
    assert_eq!([first_edge, second_edge], [99_000, 99_002]);
}

#[test]
fn holes_may_touch_at_points_but_must_lie_in_the_solid() {
    let with = |holes: &[Vec<[f64; 2]>]| Shape::polygon_with_holes(square(0.0, 0.0, 8.0), holes);
    assert!(with(&[square(1.0, 1.0, 1.0), square(2.0, 2.0, 1.0)]).is_ok());
    assert!(with(&[vec![[0.0, 4.0], [2.0, 3.0], [2.0, 5.0]]]).is_ok());
    let misplaced = [
        (vec![square(9.0, 0.0, 1.0)], 0),
        (vec![square(8.0, 8.0, 1.0)], 0),
        (vec![square(-1.0, -1.0, 10.0)], 0),
        (vec![square(1.0, 1.0, 4.0), square(2.0, 2.0, 1.0)], 1),
    ];
    for (holes, index) in misplaced {
        assert!(matches!(with(&holes), Err(Error::MisplacedHole { hole, .. }) if hole == index));
    }
    let through_vertices = vec![[0.0, 3.0], [1.0, 4.0], [0.0, 5.0], [-1.0, 4.0]];
    for hole in [
        square(7.0, 1.0, 2.0),
        square(0.0, 1.0, 1.0),
        through_vertices,
    ] {
        assert!(matches!(with(&[hole]), Err(Error::EdgesCross { .. })));
    }
    assert!(matches!(
        with(&[vec![[1.0, 1.0]; 3]]),
        Err(Error::NoArea { ring: 1, .. })
    ));
}

#[test]
fn bad_input_is_refused() {
    let plane = Shape::line([0.0, 0.0], [1.0, 0.0]).unwrap();
    let far = (Pose::at([1e12, 0.0]), Shape::rectangle(4.0, 4.0).unwrap());
    let refused = [
        Shape::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]),
        Shape::polyline([[0.0, 0.0]]),
        Shape::polyline([[0.0, 0.0], [f64::NAN, 0.0]]),
        Shape::tiles([0.0, 1.0], [[0, 0]]),
        Shape::tiles([1e6, 1.0], [[i32::MAX, 0]]),
        Shape::compound([]),
        Shape::compound([(Pose::IDENTITY, plane)]),
        Shape::compound([far]),
        Shape::point().one_sided(),
        Shape::point().scaled(0.0),
        Shape::regular_polygon(1.0, 2),
        Shape::ellipse(1.0, 1.0, usize::MAX),
        Shape::convex_hull([[0.0; 2]; 0]),
    ];
    for (index, result) in refused.iter().enumerate() {
        assert!(result.is_err(), "{index}: {result:?}");
    }
}

#[test]
fn compounds_are_limited_before_they_blow_up() {
    let nest = |depth| {
        (0..depth).try_fold(Shape::point(), |shape, _| {
            Shape::compound([(Pose::IDENTITY, shape)])
        })
    };
    assert!(nest(32).is_ok());
    assert!(matches!(nest(33), Err(Error::TooMany { limit: 32, .. })));
    let child = (Pose::IDENTITY, Shape::regular_polygon(1.0, 1000).unwrap());
    assert!(matches!(
        Shape::compound(std::iter::repeat(child)),
        Err(Error::TooMany { .. })
    ));
}

#[test]
fn a_tile_map_holds_just_its_cells() {
    let scattered = (-20..20).flat_map(|x| (-20..20).map(move |y| [x, y]));
    let mut cells: Vec<[i32; 2]> = scattered.filter(|[x, y]| (x * x + 3 * y) % 5 < 2).collect();
    cells.extend([[i32::MAX, i32::MIN], [i32::MIN, i32::MAX]]);
    let map = Shape::tiles([2.0, 0.5], cells.iter().chain(&cells).copied()).unwrap();
    let ShapeView::Tiles { cells: view, .. } = map.view() else {
        panic!("{map:?} is not a tile map");
    };
    let mut listed: Vec<[i32; 2]> = view.iter().collect();
    listed.sort_unstable();
    cells.sort_unstable();
    assert_eq!((view.len(), &listed), (cells.len(), &cells));
    for cell in (-21..21)
        .flat_map(|x| (-21..21).map(move |y| [x, y]))
        .chain(listed)
    {
        let center = [
            2.0 * f64::from(cell[0]) + 1.0,
            0.5 * f64::from(cell[1]) + 0.25,
        ];
        assert_eq!(
            [holds(&map, center), view.contains(cell)],
            [cells.contains(&cell); 2]
        );
    }
}

#[test]
fn an_empty_tile_map_touches_nothing() {
    let empty = Shape::tiles([1.0, 1.0], []).unwrap();
    let wrapped = Shape::compound([(Pose::IDENTITY, empty.clone())]).unwrap();
    for empty in [empty, wrapped] {
        for other in one_of_each() {
            let at = Pose::IDENTITY;
            assert_eq!(query::contacts(&empty, at, &other, at, 9.0), Ok(vec![]));
            assert_eq!(query::distance(&other, at, &empty, at), Ok(f64::INFINITY));
        }
        assert_eq!(
            (empty.area(), empty.centroid(), empty.bounds(Pose::IDENTITY)),
            (0.0, None, Ok(None))
        );
    }
}

#[test]
fn copies_hold_the_mapped_points() {
    for shape in one_of_each() {
        let copies = [
            shape.scaled(4.0).unwrap(),
            shape.mirrored_x(),
            shape.mirrored_y(),
        ];
        for (copy, [x_factor, y_factor]) in
            copies.iter().zip([[4.0, 4.0], [-1.0, 1.0], [1.0, -1.0]])
        {
            for [x, y] in
                (-12..12).flat_map(|x| (-12..12).map(move |y| [x, y].map(|i| f64::from(i) / 4.0)))
            {
                assert_eq!(
                    holds(copy, [x * x_factor, y * y_factor]),
                    holds(&shape, [x, y]),
                    "{shape:?}"
                );
            }
        }
        assert_eq!(shape.mirrored_x().mirrored_x(), shape);
    }
}

#[test]
fn a_mirrored_platform_has_a_mirrored_front() {
    let platform = Shape::polyline([[-1.0, 0.0], [1.0, 0.0]])
        .unwrap()
        .one_sided()
        .unwrap();
    let ball = Shape::circle(1.0).unwrap();
    let above =
        |shape: Shape| query::intersects(&shape, Pose::IDENTITY, &ball, Pose::at([0.0, 0.5]));
    assert_eq!(
        [above(platform.mirrored_x()), above(platform.mirrored_y())],
        [Ok(true), Ok(false)]
    );
}

#[test]
fn areas_and_centroids() {
    let block = Shape::rectangle(2.0, 2.0).unwrap();
    let stick = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [4.0, 0.0]]).unwrap();
    let cases = [
        (Ok(Shape::point()), 0.0, [0.0, 0.0]),
        (Shape::circle(2.0), 4.0 * PI, [0.0, 0.0]),
        (
            Shape::capsule([0.0, 1.0], [4.0, 1.0], 1.0),
            8.0 + PI,
            [2.0, 1.0],
        ),
        (block.rounded(1.0), 12.0 + PI, [0.0, 0.0]),
        (Shape::polygon(ELL), 3.0, [5.0 / 6.0; 2]),
        (
            Shape::tiles([1.0, 1.0], [[0, 0], [1, 0], [0, 1]]),
            3.0,
            [5.0 / 6.0; 2],
        ),
        (
            Shape::polygon_with_holes(square(0.0, 0.0, 4.0), [square(1.0, 1.0, 1.0)]),
            15.0,
            [30.5 / 15.0; 2],
        ),
        (
            Shape::compound([0.0, 1.0].map(|at| (Pose::at([at, at]), block.clone()))),
            7.0,
            [0.5; 2],
        ),
        (Ok(stick.clone()), 0.0, [2.0, 0.0]),
        (
            stick.one_sided().unwrap().rounded(1.0),
            8.0 + PI,
            [2.0, 0.0],
        ),
        (Shape::regular_polygon(2.0, 4), 8.0, [0.0, 0.0]),
        (Shape::ellipse(3.0, 1.0, 12), 9.0, [0.0, 0.0]),
        (Shape::convex_hull(ELL), 3.5, [19.0 / 21.0; 2]),
    ];
    for (shape, area, centroid) in cases {
        let shape = shape.unwrap();
        assert!(
            (shape.area() - area).abs() < 1e-12,
            "{shape:?}: {}",
            shape.area()
        );
        assert!(
            shape.centroid().unwrap().distance(centroid.into()) < 1e-12,
            "{shape:?}"
        );
    }
}

#[test]
fn a_rounded_concave_shape_measures_as_its_samples_do() {
    let shape = Shape::polygon(ELL).unwrap().rounded(0.5).unwrap();
    let at = |index: i32| (f64::from(index) + 0.5) / 100.0 - 0.5;
    let samples = (0..300).flat_map(|x| (0..300).map(move |y| Vec2::new(at(x), at(y))));
    let inside: Vec<Vec2> = samples.filter(|&point| holds(&shape, point)).collect();
    let count = inside.len() as f64;
    assert!((shape.area() - count / 1e4).abs() < 0.005);
    assert!(
        shape
            .centroid()
            .unwrap()
            .distance(inside.into_iter().sum::<Vec2>() / count)
            < 0.001
    );
}

#[test]
fn bounds_are_tight() {
    let shape = Shape::polygon(ELL).unwrap().rounded(0.5).unwrap();
    let bounds = shape.bounds(Pose::new([10.0, 0.0], Rot::from_degrees(90.0)));
    assert_eq!(bounds, Ok(Some(Bounds::new([7.5, -0.5], [10.5, 2.5]))));
    let plane = Shape::half_plane([0.0, 0.0], [0.0, 1.0]).unwrap();
    assert_eq!(
        (plane.bounds(Pose::IDENTITY), plane.area()),
        (Ok(None), f64::INFINITY)
    );
}

#[test]
fn overlapping_round_parts_measure_as_their_union() {
    let disc = Shape::circle(1.0).unwrap();
    let (block, pill) = (
        Shape::rectangle(2.0, 2.0).unwrap(),
        Shape::capsule([-1.0, 0.0], [1.0, 0.0], 1.0).unwrap(),
    );
    let lens = 2.0 * PI / 3.0 - 0.75_f64.sqrt();
    // The second child lies 1 to the right of the first.
    for (children, area, moment) in [
        ([&disc, &disc], 2.0 * PI - lens, (2.0 * PI - lens) / 2.0),
        ([&block, &disc], 4.0 + PI / 2.0, PI / 2.0 + 2.0 / 3.0),
        ([&block, &pill], 6.0 + PI / 2.0, 3.0 + PI + 2.0 / 3.0),
    ] {
        for rot in [0.0, 33.0].map(Rot::from_degrees) {
            let poses = [0.0, 1.0].map(|x| Pose::new(rot.apply([x, 0.0]), rot));
            let shape = Shape::compound(poses.into_iter().zip(children.map(Shape::clone))).unwrap();
            let centroid = rot.apply([moment / area, 0.0]);
            assert!((shape.area() - area).abs() < 1e-12, "{shape:?}");
            assert!(shape.centroid().unwrap().distance(centroid) < 1e-12);
        }
    }
    let twice = Shape::compound(vec![(Pose::IDENTITY, disc); 2]).unwrap();
    assert!((twice.second_moment() - PI / 2.0).abs() < 1e-12);
}
