//! Casts that start in touch, slide, graze, or meet planes and one-sided edges.

use hitgrid::query::{self, Hit};
use hitgrid::{Error, Part, Pose, Rot, Shape, Vec2};

type Outcome = Result<(), Error>;

fn cast(a: &Shape, from: [f64; 2], by: [f64; 2], b: &Shape) -> Option<Hit> {
    query::cast_shape(a, Pose::at(from), by, b, Pose::IDENTITY).unwrap()
}

fn distance(a: &Shape, from: [f64; 2], by: [f64; 2], b: &Shape) -> Option<f64> {
    cast(a, from, by, b).map(|hit| hit.distance())
}

/// Each reaches 0.5 below its origin and 0.5 to the right.
fn walkers() -> Result<Vec<Shape>, Error> {
    let arch = [
        [-2, -2],
        [-1, -2],
        [0, 0],
        [1, -2],
        [2, -2],
        [2, 2],
        [-2, 2],
    ];
    Ok(vec![
        Shape::rectangle(1.0, 1.0)?,
        Shape::circle(0.5)?,
        Shape::capsule([0.0, 0.0], [0.0, 1.0], 0.5)?,
        Shape::rectangle(0.5, 0.5)?.rounded(0.25)?,
        Shape::polygon([[0.0, -0.5], [0.5, 0.0], [0.0, 0.5], [-0.5, 0.0]])?,
        Shape::polygon(arch.map(|p| p.map(|v| f64::from(v) / 4.0)))?,
    ])
}

/// The ground is y = 0 from x = 0 to 10, with a vertex at every unit, and then goes on to `ahead`.
fn grounds(ahead: [f64; 2]) -> Result<Vec<Shape>, Error> {
    let top = || (0..=10).map(|x| [f64::from(x), 0.0]).chain([ahead]);
    Ok(vec![
        Shape::polyline(top())?,
        Shape::polyline(top().map(|[x, y]| [x, y - 0.125]))?.rounded(0.125)?,
        Shape::polygon(top().chain([[30.0, ahead[1]], [30.0, -20.0], [0.0, -20.0]]))?,
    ])
}

/// Floors as in [`grounds`], with a wall at x = 10.
fn rooms() -> Result<Vec<Shape>, Error> {
    let cells = || (0..=10).map(|x| [x, -1]).chain((0..3).map(|y| [10, y]));
    let block = Shape::rectangle(1.0, 1.0)?;
    let placed = |cell: [i32; 2]| (Pose::at(cell.map(|v| f64::from(v) + 0.5)), block.clone());
    let mut rooms = grounds([10.0, 3.0])?;
    rooms[1] = Shape::tiles([1.0, 1.0], cells())?;
    rooms.push(Shape::compound(cells().map(placed))?);
    Ok(rooms)
}

/// Calls `check` with a cast from x = 1.25, for every walker, flush and sunk, in several frames.
fn slide(
    ground: &Shape,
    check: impl Fn(&dyn Fn([f64; 2]) -> Option<(f64, Vec2)>, &str),
) -> Outcome {
    let frames = [(0.0, 0.0), (90.0, 0.1), (31.7, 0.3), (200.3, 1e4)];
    for walker in &walkers()? {
        for (degrees, offset) in frames {
            for sunk in [0.0, 1e-12, 1e-6, 0.01] {
                let frame = Pose::new([offset, -offset], Rot::from_degrees(degrees));
                let pose = frame * Pose::at([1.25, 0.5 - sunk]);
                let cast = |by: [f64; 2]| {
                    let hit = query::cast_shape(walker, pose, frame.rot().apply(by), ground, frame);
                    let hit = hit.unwrap()?;
                    Some((hit.distance(), frame.rot().inverse().apply(hit.normal())))
                };
                check(
                    &cast,
                    &format!("{walker:?} sunk {sunk} at {degrees} on {ground:?}"),
                );
            }
        }
    }
    Ok(())
}

#[test]
fn sliding_passes_every_seam_and_stops_at_the_wall() -> Outcome {
    for room in &rooms()? {
        slide(room, |cast, scene| {
            assert_eq!(cast([8.0, 0.0]), None, "{scene}");
            assert_eq!(cast([-5.0, 0.0]), None, "{scene}");
            assert_eq!(cast([3.0, 0.1]), None, "{scene}");
            let (distance, normal) = cast([3.0, -0.01]).expect(scene);
            assert!(
                distance == 0.0 && normal.distance(Vec2::Y) < 1e-9,
                "{normal:?} {scene}"
            );
            let (distance, normal) = cast([20.0, 0.0]).expect(scene);
            assert!((distance - 8.25).abs() < 1e-9, "{distance} {scene}");
            assert!(normal.distance(-Vec2::X) < 1e-9, "{normal:?} {scene}");
        })?;
    }
    Ok(())
}

#[test]
fn sliding_stops_at_a_gentle_ramp() -> Outcome {
    let up = Vec2::new(-0.01, 10.0).normalized().unwrap();
    for ground in &grounds([20.0, 0.01])? {
        slide(ground, |cast, scene| {
            let (distance, normal) = cast([20.0, 0.0]).expect(scene);
            assert!((8.1..8.8).contains(&distance), "{distance} {scene}");
            assert!(normal.distance(up) < 1e-9, "{normal:?} {scene}");
        })?;
    }
    Ok(())
}

#[test]
fn sliding_goes_over_a_slope_or_a_cliff() -> Outcome {
    for ahead in [[20.0, -0.1], [12.0, -5.0], [10.0, -5.0]] {
        for ground in &grounds(ahead)? {
            slide(ground, |cast, scene| {
                assert_eq!(cast([20.0, 0.0]), None, "{scene}")
            })?;
        }
    }
    Ok(())
}

#[test]
fn only_moving_deeper_hits_at_any_depth() -> Outcome {
    let slab = [[-50.0, -40.0], [50.0, -40.0], [50.0, 0.0], [-50.0, 0.0]];
    let notched = slab.into_iter().chain([[-40.0, -20.0]]);
    let ground = Shape::half_plane([0.0, 0.0], [0.0, 1.0])?;
    for floor in [Shape::polygon(slab)?, Shape::polygon(notched)?, ground] {
        for walker in &walkers()? {
            for y in [0.5, 0.25, -0.25, -5.0] {
                let scene = format!("{walker:?} at {y} in {floor:?}");
                let hit = cast(walker, [0.0, y], [1.0, -1.0], &floor).expect(&scene);
                assert_eq!((hit.distance(), hit.normal()), (0.0, Vec2::Y), "{scene}");
                assert_eq!(hit.started_inside(), y < 0.5, "{scene}");
                for by in [[9.0, 0.0], [1.0, 9.0], [0.0, 0.0]] {
                    assert_eq!(cast(walker, [0.0, y], by, &floor), None, "{by:?} {scene}");
                }
            }
        }
    }
    Ok(())
}

#[test]
fn shapes_of_no_thickness_press_on_a_solid() -> Outcome {
    let needle = Shape::segment([-0.5, 0.0], [0.5, 0.0])?;
    for room in &rooms()?[1..] {
        for (thin, reach) in [(&Shape::point(), 0.0), (&needle, 0.5)] {
            for x in [2.0, 2.5] {
                assert_eq!(
                    distance(thin, [x, 0.0], [1.0, -1.0], room),
                    Some(0.0),
                    "{room:?}"
                );
                assert_eq!(distance(thin, [x, 0.0], [1.0, 1.0], room), None);
                assert_eq!(
                    distance(thin, [x, 0.0], [20.0, 0.0], room),
                    Some(10.0 - x - reach)
                );
            }
        }
        assert_eq!(
            distance(&Shape::point(), [0.0, 0.0], [-1.0, -1.0], room),
            None
        );
        assert_eq!(
            distance(&Shape::point(), [2.0, -0.25], [0.0, 1.0], room),
            Some(0.0)
        );
    }
    Ok(())
}

#[test]
fn corner_to_corner_only_the_diagonal_goes_in() -> Outcome {
    let square = Shape::rectangle(2.0, 2.0)?;
    for target in [
        &square,
        &Shape::tiles([1.0, 1.0], [[-1, -1], [0, -1], [0, 0]])?,
    ] {
        assert_eq!(
            distance(&square, [2.0, 2.0], [-1.0, -2.0], target),
            Some(0.0)
        );
        for by in [
            [-5.0, 0.0],
            [0.0, -5.0],
            [-1.0, 1.0],
            [1.0, -1.0],
            [1.0, 1.0],
        ] {
            assert_eq!(distance(&square, [2.0, 2.0], by, target), None, "{by:?}");
        }
    }
    Ok(())
}

#[test]
fn a_first_graze_has_a_normal_square_to_the_move() -> Outcome {
    let block = Shape::rectangle(0.6, 0.6)?;
    let hit = cast(&block, [-2.0, 0.6], [5.0, 0.0], &block).unwrap();
    assert_eq!((hit.distance(), hit.normal()), (1.4, Vec2::Y));
    let hit = cast(&block, [-2.0, 0.6f64.next_down()], [5.0, 0.0], &block).unwrap();
    assert_eq!((hit.distance(), hit.normal()), (1.4, Vec2::Y));
    for room in &rooms()? {
        let hit = cast(&Shape::rectangle(1.0, 1.0)?, [-2.0, 0.5], [20.0, 0.0], room).unwrap();
        assert_eq!((hit.distance(), hit.normal()), (1.5, Vec2::Y));
    }
    Ok(())
}

#[test]
fn landing_on_a_seam_gives_the_floors_normal() -> Outcome {
    for room in &rooms()? {
        for walker in &walkers()? {
            for x in [1.0, 1.5] {
                let hit = cast(walker, [x, 4.5], [6.0, -8.0], room).unwrap();
                assert_eq!(
                    (hit.distance(), hit.normal()),
                    (5.0, Vec2::Y),
                    "{walker:?} {room:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn one_sided_edges_stop_only_what_comes_from_the_front() -> Outcome {
    let ledge = Shape::polyline((0..=4).map(|x| [f64::from(x), 0.0]))?.one_sided()?;
    for walker in &walkers()? {
        assert_eq!(distance(walker, [2.0, 3.0], [0.0, -9.0], &ledge), Some(2.5));
        assert_eq!(distance(walker, [2.0, 0.5], [1.0, -1.0], &ledge), Some(0.0));
        assert_eq!(
            distance(walker, [2.0, 0.5 - 1e-12], [1.0, -1.0], &ledge),
            Some(0.0)
        );
        for (from, by) in [
            ([2.0, -3.0], [0.0, 9.0]),
            ([0.5, 0.5], [9.0, 0.0]),
            ([-3.0, -0.125], [9.0, 0.0]),
            ([0.75, 0.125], [3.0, -0.25]),
            ([2.0, 0.125], [0.0, -9.0]),
        ] {
            assert_eq!(
                cast(walker, from, by, &ledge),
                None,
                "{walker:?} from {from:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn planes_in_either_role() -> Outcome {
    let ground = Shape::half_plane([3.0, 0.0], [0.0, 2.0])?;
    let line = Shape::line([5.0, 0.0], [7.0, 0.0])?;
    for plane in [&ground, &line] {
        for walker in &walkers()? {
            let hit = cast(walker, [0.0, 4.5], [6.0, -8.0], plane).unwrap();
            assert_eq!(
                (hit.distance(), hit.normal(), hit.point().y),
                (5.0, Vec2::Y, 0.0)
            );
            let hit = cast(plane, [0.0, -4.5], [-6.0, 8.0], walker).unwrap();
            assert_eq!(
                (hit.distance(), hit.normal(), hit.point().y),
                (5.0, -Vec2::Y, -0.5)
            );
            assert!(hit.point().x.abs() <= 0.5);
            assert_eq!(distance(walker, [0.0, 4.5], [9.0, 0.0], plane), None);
        }
        assert_eq!(distance(&line, [0.0, 4.0], [6.0, -8.0], plane), Some(5.0));
        assert_eq!(distance(plane, [0.0, -4.0], [6.0, 8.0], &line), Some(5.0));
    }
    assert_eq!(distance(&ground, [0.0, 4.0], [0.0, -8.0], &ground), None);
    let apart = Shape::tiles([1.0, 1.0], [[0, -3], [0, 2]])?;
    let hit = cast(&line, [0.0, 0.0], [0.0, 9.0], &apart).unwrap();
    assert_eq!((hit.distance(), hit.part()), (2.0, Part::Tile([0, 2])));
    Ok(())
}

#[test]
fn closest_points_lie_on_both_shapes() -> Outcome {
    let (ball, room) = (Shape::circle(0.5)?, &rooms()?[1]);
    let closest = |y| query::closest_points(&ball, Pose::at([2.5, y]), room, Pose::IDENTITY);
    let found = closest(3.0)?.unwrap();
    assert_eq!(
        (found.point_a(), found.point_b()),
        ([2.5, 2.5].into(), [2.5, 0.0].into())
    );
    assert_eq!((found.distance(), found.normal()), (2.5, -Vec2::Y));
    assert_eq!(
        (found.part_a(), found.part_b()),
        (Part::Whole, Part::Tile([2, -1]))
    );
    assert_eq!(closest(0.5)?, None);
    Ok(())
}
