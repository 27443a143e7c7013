//! Where a point is, signed distance, containment and overlap.

use hitgrid::geometry::Location::{self, Inside, On, Outside};
use hitgrid::query::{self, Crossing};
use hitgrid::{Part, Pose, Rot, Shape, Vec2};

use crate::common::cases::{check_all, load, number, point};
use crate::common::dice::{Dice, Style};

const HERE: Pose = Pose::IDENTITY;

fn sign(location: Location) -> f64 {
    f64::from(i8::from(location == Outside) - i8::from(location == Inside))
}

#[test]
fn regions_agree_with_geos() {
    check_all(&load("regions.jsonl", |_| true), |case| {
        let (a, b) = (&case.a, &case.b);
        let answers = [
            (
                "contains",
                query::contains(&a.shape, a.pose, &b.shape, b.pose),
            ),
            (
                "overlaps",
                query::overlaps(&a.shape, a.pose, &b.shape, b.pose),
            ),
            (
                "overlaps",
                query::overlaps(&b.shape, b.pose, &a.shape, a.pose),
            ),
        ];
        for (name, answer) in answers {
            if (case.json[name].as_bool()).is_some_and(|it| Ok(it) != answer) {
                return Err(format!("{name} is {answer:?}"));
            }
        }
        for row in case.json["points"].as_array().unwrap() {
            let distance = query::signed_distance(&a.shape, a.pose, point(row)).unwrap();
            let location = query::locate(&a.shape, a.pose, point(row)).unwrap();
            let is_sure = a.shape.radius() == 0.0 || distance.abs() > case.tolerance;
            if (distance - number(&row[2])).abs() > case.tolerance
                || (is_sure && sign(location) != number(&row[3]))
            {
                return Err(format!("{row} is {location:?} at {distance}"));
            }
        }
        Ok(())
    });
}

/// Every kind, with nested compounds of mixed radii and one-sided edges, which GEOS is not given.
#[test]
fn regions_agree_with_the_points_that_they_hold() {
    let (mut contained, mut overlapping) = (0, 0);
    for seed in 0..3000 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let outer = match dice.below(8) {
            0 => dice.unbounded(),
            1..4 => Shape::compound([(); 4].map(|()| (dice.pose(1.0), dice.shape(2.0)))).unwrap(),
            _ => dice.shape(3.0),
        };
        let (inner, [at, near]) = (dice.shape(0.75), [(); 2].map(|()| dice.pose(1.0)));
        let context = format!("seed {seed}: {outer:?} {at:?}, {inner:?} {near:?}");
        let depth = |shape, pose, point: Vec2| query::signed_distance(shape, pose, point).unwrap();
        let contains = query::contains(&outer, at, &inner, near).unwrap();
        let overlaps = query::overlaps(&outer, at, &inner, near).unwrap();
        let touches = query::intersects(&outer, at, &inner, near).unwrap();
        assert_eq!(
            query::overlaps(&inner, near, &outer, at),
            Ok(overlaps),
            "{context}"
        );
        assert!(touches || !overlaps, "{context}");
        let is_empty = depth(&outer, at, Vec2::ZERO).is_infinite();
        assert_eq!(
            query::contains(&outer, at, &outer, at),
            Ok(!is_empty),
            "{context}"
        );
        for _ in 0..12 {
            let point = near.position() + dice.point(0.75);
            let [own, other] = [depth(&outer, at, point), depth(&inner, near, point)];
            let location = query::locate(&outer, at, point).unwrap();
            assert_eq!(
                own.partial_cmp(&0.0),
                sign(location).partial_cmp(&0.0),
                "{context}"
            );
            let gap = query::distance(&Shape::point(), Pose::at(point), &outer, at).unwrap();
            assert_eq!(own.max(0.0), gap, "{context} {point:?}");
            assert!(
                !contains || other > 0.0 || own < 1e-9,
                "{context} {point:?}"
            );
            assert!(
                overlaps || !touches || own.max(other) > -1e-9,
                "{context} {point:?}"
            );
            if own < -1e-3 {
                // The depth is the radius of the largest disc that fits there.
                let fits = |by: f64| {
                    query::contains(
                        &outer,
                        at,
                        &Shape::circle(by - own).unwrap(),
                        Pose::at(point),
                    )
                };
                assert_eq!(
                    [fits(-1e-6), fits(1e-6)],
                    [Ok(true), Ok(false)],
                    "{context} {point:?}"
                );
            }
        }
        contained += usize::from(contains);
        overlapping += usize::from(overlaps && !contains);
    }
    assert!(
        contained > 200 && overlapping > 500,
        "{contained} {overlapping}"
    );
}

#[test]
fn the_last_bit_decides() {
    let square = Shape::rectangle(2.0, 2.0).unwrap();
    let halves = [-2.0, 2.0].map(|x| (Pose::at([x, 0.0]), Shape::rectangle(4.0, 8.0).unwrap()));
    let notched = [
        [-4.0, -4.0],
        [4.0, -4.0],
        [4.0, 4.0],
        [0.0, 3.0],
        [-4.0, 4.0],
    ];
    let trays = [
        Shape::rectangle(8.0, 8.0),
        Shape::compound(halves),
        Shape::polygon(notched),
        Shape::tiles([4.0, 4.0], [[0, 0], [-1, 0], [0, -1], [-1, -1]]),
        Shape::half_plane([4.0, 0.0], [3.0, 0.0]),
    ];
    let step = 4f64.next_up() - 4.0;
    for tray in trays.map(Result::unwrap) {
        let contains = |x: f64| query::contains(&tray, HERE, &square, Pose::at([x, 0.0])).unwrap();
        let overlaps = |x: f64| query::overlaps(&tray, HERE, &square, Pose::at([x, 0.0])).unwrap();
        assert!(
            contains(0.0) && contains(3.0) && !contains(3.0 + step),
            "{tray:?}"
        );
        assert!(overlaps(5.0 - step) && !overlaps(5.0), "{tray:?}");
        let places =
            [0.0, 4.0 - step, 4.0, 4.0 + step].map(|x| query::locate(&tray, HERE, [x, 0.0]));
        assert_eq!(places, [Inside, Inside, On, Outside].map(Ok), "{tray:?}");
        let coin = Shape::circle(1.0).unwrap();
        assert_eq!(
            query::contains(&tray, HERE, &coin, Pose::at([3.0, -3.0])),
            Ok(true)
        );
        assert_eq!(
            query::overlaps(&tray, HERE, &coin, Pose::at([5.0, 0.0])),
            Ok(false)
        );
    }
}

#[test]
fn a_plug_is_not_in_the_hole_that_it_fills() {
    let ring = |half: f64| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let frame = Shape::polygon_with_holes(ring(4.0), [ring(2.0)]).unwrap();
    for (frame, half) in [(frame.rounded(0.5).unwrap(), 1.5), (frame, 2.0)] {
        let (plug, rim) = (
            Shape::polygon(ring(half)),
            Shape::closed_polyline(ring(half)),
        );
        let ask =
            |it: &Shape| [query::contains, query::overlaps].map(|ask| ask(&frame, HERE, it, HERE));
        assert_eq!(ask(&plug.unwrap()), [Ok(false), Ok(false)]);
        assert_eq!(ask(&rim.unwrap()), [Ok(true), Ok(false)]);
    }
}

#[test]
fn seams_that_rounding_opens_or_closes_are_inside() {
    let (brick, turn) = (Shape::rectangle(0.1, 1.0).unwrap(), Rot::from_degrees(17.0));
    let place = |index: u8| Pose::new(turn.apply([f64::from(0.1 * f32::from(index)), 0.0]), turn);
    let wall = Shape::compound((0..20).map(|it| (place(it), brick.clone()))).unwrap();
    for inner in [Shape::rectangle(1.5, 0.5), Shape::circle(0.4)] {
        assert_eq!(
            query::contains(&wall, HERE, &inner.unwrap(), place(10)),
            Ok(true)
        );
    }
    for seam in 5..15 {
        let depth = query::signed_distance(&wall, HERE, place(seam).apply([0.05, 0.0])).unwrap();
        assert!((depth + 0.5).abs() < 1e-6, "{depth}");
    }
    let posts = Shape::tiles([1.0, 4.0], [[-1, 0], [1, 0]])
        .unwrap()
        .rounded(0.5)
        .unwrap();
    let thread = Shape::segment([0.5, 1.0], [0.5, 3.0]).unwrap();
    assert_eq!(query::signed_distance(&posts, HERE, [0.5, 2.0]), Ok(-2.0));
    assert_eq!(query::overlaps(&posts, HERE, &thread, HERE), Ok(true));
}

#[test]
fn endless_shapes_hold_and_overlap_each_other() {
    let below = |y: f64| Shape::half_plane([0.0, y], [0.0, 1.0]).unwrap();
    let above = |y: f64| Shape::half_plane([0.0, y], [0.0, -2.0]).unwrap();
    let line = |y: f64| Shape::line([0.0, y], [3.0, y]).unwrap();
    let strip = |y: f64, half: f64| line(y).rounded(half).unwrap();
    for (outer, inner, expected) in [
        (below(1.0), below(0.0), [true, true]),
        (below(0.0), below(1.0), [false, true]),
        (below(0.0), above(0.0), [false, false]),
        (below(1.0), above(0.0), [false, true]),
        (below(0.0), line(0.0), [true, false]),
        (line(0.0), line(0.0), [true, true]),
        (line(0.0), below(1.0), [false, true]),
        (strip(0.0, 2.0), strip(1.0, 1.0), [true, true]),
        (strip(0.0, 2.0), strip(-3.0, 1.0), [false, false]),
        (
            below(9.0),
            Shape::line([0.0, 0.0], [1.0, 1.0]).unwrap(),
            [false, true],
        ),
    ] {
        let found = [query::contains, query::overlaps].map(|ask| ask(&outer, HERE, &inner, HERE));
        assert_eq!(found, expected.map(Ok), "{outer:?} {inner:?}");
    }
}

#[test]
fn an_unevenly_scaled_circle_is_within_a_thousandth_of_its_ellipse() {
    let ellipse = Shape::circle(1.0).unwrap().scaled_xy(3.0, 0.5).unwrap();
    for degrees in 0..1440 {
        let turn = Rot::from_degrees(f64::from(degrees) / 4.0);
        let gap = query::signed_distance(&ellipse, HERE, [3.0 * turn.cos(), 0.5 * turn.sin()]);
        assert!((-1e-12..3e-3).contains(&gap.unwrap()));
    }
}

#[test]
fn crossings_name_the_edges_as_they_were_given() {
    let clockwise = Shape::polygon([[0.0, 0.0], [0.0, 2.0], [2.0, 2.0], [2.0, 0.0]]).unwrap();
    let path = Shape::polyline([[-1.0, 1.0], [1.0, 1.0], [1.0, 3.0]]).unwrap();
    let edge = |index| Part::Edge { ring: 0, index };
    assert_eq!(
        query::crossings_with_parts(&clockwise, HERE, &path, HERE).unwrap(),
        [
            (Crossing::Point(Vec2::new(0.0, 1.0)), [edge(0), edge(0)]),
            (Crossing::Point(Vec2::new(1.0, 2.0)), [edge(1), edge(1)]),
        ]
    );
}

#[test]
fn many_points_in_one_outline_are_where_a_plain_ring_has_them() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let (count, pose) = (dice.pick(&[12, 60, 700]), dice.pose(5.0));
        let ring = dice.ring(count, Vec2::new(9.0, 4.0));
        let ring = Vec::from_iter(ring.iter().map(|&it| it * dice.range(0.6, 1.0)));
        let shape = Shape::polygon(&ring).unwrap();
        let posed = Vec::from_iter(ring.iter().map(|it| pose.apply(it)));
        let plain = hitgrid::geometry::Polygon::new(&posed).unwrap();
        for round in 0..4000 {
            let point = if round % 8 == 0 {
                dice.pick(&posed)
            } else {
                pose.apply(dice.point(9.5))
            };
            let expected = plain.locate(point).unwrap();
            assert_eq!(query::locate(&shape, pose, point), Ok(expected));
            let touches = query::intersects(&Shape::point(), Pose::at(point), &shape, pose);
            assert_eq!(touches, Ok(expected != Outside));
        }
    }
}

#[test]
fn a_scaled_polygon_is_refused_just_when_its_scaled_points_are() {
    let (mut dice, mut refused) = (Dice::new(1, Style::Smooth), 0);
    for _ in 0..600 {
        // The tip of a notch comes to within a few last bits of the far side, or stays well clear.
        let (turn, gap) = (dice.rot(), dice.pick(&[2e-16, 1e-15, 1e-9, 0.5]));
        let ring = [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [2.0, gap], [0.0, 3.0]];
        let mut points = ring.map(|it| turn.apply(it));
        let mut shape = Shape::polygon(points);
        for _ in 0..4 {
            let Ok(last) = shape else { break };
            let factor = dice.pick(&[1.0, 1.0, 1e-3, 1e-161]) * dice.range(0.5, 2.0);
            points = points.map(|it| it * factor + Vec2::ZERO);
            shape = last.scaled(factor);
            assert_eq!(shape, Shape::polygon(points));
            refused += usize::from(shape.is_err());
        }
    }
    assert!(refused > 20, "{refused}");
}
