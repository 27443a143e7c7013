//! `query::crossings`: known answers, then properties checked against a naive model.

use std::f64::consts::{FRAC_PI_2, PI};

use hitgrid::geometry::{Circle, LineIntersection, Segment};
use hitgrid::query::{self, Crossing};
use hitgrid::{Error, Pose, Rot, Shape, Vec2};

mod properties;

type Outcome = Result<(), Error>;

fn v(x: i32, y: i32) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

fn point(x: i32, y: i32) -> Crossing {
    Crossing::Point(v(x, y))
}

fn stretch(a: Vec2, b: Vec2) -> Crossing {
    Crossing::Segment(Segment::new(a, b).unwrap())
}

/// With `b` moved, and the same in both orders.
fn cross(a: &Shape, b: &Shape, at: impl Into<Vec2>) -> Vec<Crossing> {
    let pose = Pose::at(at);
    let found = query::crossings(a, Pose::IDENTITY, b, pose).unwrap();
    assert_eq!(found, query::crossings(b, pose, a, Pose::IDENTITY).unwrap());
    found
}

#[test]
fn a_circle_cuts_a_long_rectangle_far_from_its_corners() -> Outcome {
    let (bar, ball) = (Shape::rectangle(100.0, 1.0)?, Shape::circle(1.0)?);
    assert!(query::intersects(
        &bar,
        Pose::IDENTITY,
        &ball,
        Pose::at([0.0, 1.2])
    )?);
    let [Crossing::Point(left), Crossing::Point(right)] = cross(&bar, &ball, [0.0, 1.2])[..] else {
        panic!("not two points");
    };
    assert_eq!((left.y, right.y, left.x), (0.5, 0.5, -right.x));
    assert!((right.x - 0.51_f64.sqrt()).abs() <= f64::EPSILON);
    Ok(())
}

#[test]
fn a_plus_sign_has_four_crossings() -> Outcome {
    let (wide, tall) = (Shape::rectangle(10.0, 2.0)?, Shape::rectangle(2.0, 10.0)?);
    assert!(query::intersects(
        &wide,
        Pose::IDENTITY,
        &tall,
        Pose::IDENTITY
    )?);
    assert_eq!(
        cross(&wide, &tall, v(0, 0)),
        [point(-1, -1), point(-1, 1), point(1, -1), point(1, 1)]
    );
    Ok(())
}

#[test]
fn a_polygon_inside_another_collides_with_no_crossings() -> Outcome {
    let outer = Shape::polygon([v(-9, -9), v(9, -9), v(9, 9), v(0, 5), v(-9, 9)])?;
    let inner = Shape::polygon([v(0, 0), v(2, 0), v(0, 2)])?;
    assert!(query::intersects(
        &outer,
        Pose::IDENTITY,
        &inner,
        Pose::IDENTITY
    )?);
    assert_eq!(cross(&outer, &inner, v(0, 0)), []);
    Ok(())
}

#[test]
fn squares_share_an_edge_or_a_corner() -> Outcome {
    let square = Shape::rectangle(2.0, 2.0)?;
    assert!(query::intersects(
        &square,
        Pose::IDENTITY,
        &square,
        Pose::at(v(2, 0))
    )?);
    assert_eq!(
        cross(&square, &square, v(2, 0)),
        [stretch(v(1, -1), v(1, 1))]
    );
    assert_eq!(cross(&square, &square, v(2, 2)), [point(1, 1)]);
    assert_eq!(cross(&square, &square, [2.0_f64.next_up(), 0.0]), []);
    Ok(())
}

#[test]
fn circles_are_true_circles() -> Outcome {
    let circle = Shape::circle(5.0)?;
    assert_eq!(
        cross(&circle, &circle, v(6, 0)),
        [point(3, -4), point(3, 4)]
    );
    assert_eq!(cross(&circle, &circle, v(6, 8)), [point(3, 4)]);
    assert_eq!(cross(&circle, &circle, [10.0_f64.next_up(), 0.0]), []);
    assert_eq!(cross(&circle, &Shape::point(), v(4, 3)), [point(4, 3)]);
    assert_eq!(
        cross(&circle, &circle, v(0, 0)),
        [Crossing::Circle(Circle::new(v(0, 0), 5.0)?)]
    );
    Ok(())
}

#[test]
fn rounded_shapes_share_arcs() -> Outcome {
    let circle = Shape::circle(1.0)?;
    let capsule = Shape::capsule(v(-4, 0), v(0, 0), 1.0)?;
    let corner = Shape::polygon([v(0, 0), v(-4, 0), v(0, -4)])?.rounded(1.0)?;
    for (shape, start, sweep) in [(&capsule, v(0, -1), PI), (&corner, v(1, 0), FRAC_PI_2)] {
        let [Crossing::Arc(arc)] = cross(shape, &circle, v(0, 0))[..] else {
            panic!("not one arc");
        };
        assert_eq!(
            (arc.start(), arc.end(), arc.circle()),
            (start, v(0, 1), Circle::new(v(0, 0), 1.0)?)
        );
        assert!((arc.sweep() - sweep).abs() <= 4.0 * f64::EPSILON);
    }
    Ok(())
}

#[test]
fn a_tile_floor_has_no_seams_at_any_angle() -> Outcome {
    let floor = Shape::tiles([1.0, 1.0], (-20..20).flat_map(|x| [[x, -1], [x, -2]]))?;
    assert_eq!(
        cross(&floor, &Shape::rectangle(6.0, 2.0)?, v(0, 1)),
        [stretch(v(-3, 0), v(3, 0))]
    );
    assert_eq!(
        cross(&floor, &Shape::line(v(0, 0), v(0, 1))?, v(0, 0)),
        [point(0, -2), point(0, 0)]
    );
    for degrees in 0..90 {
        let pose = Pose::new([0.3, 0.7], Rot::from_degrees(degrees.into()));
        assert_eq!(query::crossings(&floor, pose, &floor, pose)?.len(), 4);
        let rounded = floor.rounded(0.3)?;
        assert_eq!(query::crossings(&rounded, pose, &rounded, pose)?.len(), 8);
    }
    Ok(())
}

#[test]
fn what_is_buried_in_its_own_shape_does_not_count() -> Outcome {
    let (square, axis) = (Shape::rectangle(2.0, 2.0)?, Shape::line(v(0, 0), v(1, 0))?);
    let row = Shape::compound([0, 2, 3].map(|x| (Pose::at(v(x, 0)), square.clone())))?;
    assert_eq!(cross(&row, &axis, v(0, 0)), [point(-1, 0), point(4, 0)]);
    assert_eq!(cross(&row, &axis, v(0, 1)), [stretch(v(-1, 1), v(4, 1))]);
    let slot = Shape::polyline([v(0, 5), v(0, -5), v(2, -5), v(2, 5)])?.rounded(1.0)?;
    assert_eq!(cross(&slot, &axis, v(0, 0)), [point(-1, 0), point(3, 0)]);
    Ok(())
}

#[test]
fn lines_and_half_planes_share_a_point_or_a_line() -> Outcome {
    let (ground, axis) = (
        Shape::half_plane(v(7, 0), v(0, 3))?,
        Shape::line(v(0, 0), v(1, 0))?,
    );
    assert_eq!(
        cross(&ground, &Shape::line(v(1, 1), v(2, 2))?, v(3, 0)),
        [point(3, 0)]
    );
    assert_eq!(cross(&ground, &axis, v(0, -1)), []);
    let x_axis = hitgrid::geometry::Line::new(v(0, 0), v(1, 0))?;
    for found in [
        cross(&ground, &axis, v(0, 0)),
        cross(&ground, &axis.rounded(2.0)?, v(0, 2)),
    ] {
        let [Crossing::Line(line)] = found[..] else {
            panic!("not one line");
        };
        assert_eq!(line.intersect_line(x_axis), LineIntersection::Same);
    }
    Ok(())
}

#[test]
fn a_long_terrain_is_cut_where_it_should_be() -> Outcome {
    let saw = Shape::polyline((0..20_000).map(|x| v(2 * x, 2 * (x % 2))))?;
    let expected: Vec<_> = (0..19_999).map(|x| point(2 * x + 1, 1)).collect();
    assert_eq!(
        cross(&saw, &Shape::line(v(0, 1), v(1, 1))?, v(0, 0)),
        expected
    );
    assert_eq!(cross(&saw, &saw, v(2, 0)), expected[1..]);
    Ok(())
}

#[test]
fn an_empty_map_meets_nothing_and_a_bad_pose_is_refused() -> Outcome {
    let (empty, line) = (
        Shape::tiles([1.0, 1.0], [])?,
        Shape::line(v(0, 0), v(1, 0))?,
    );
    assert_eq!(cross(&empty, &line, v(0, 0)), []);
    assert!(query::crossings(&line, Pose::at([f64::NAN, 0.0]), &line, Pose::IDENTITY).is_err());
    Ok(())
}
