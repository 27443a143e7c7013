//! The `geometry` module: cases that textbook recipes get wrong, then properties checked against
//! integer arithmetic.

use std::f64::consts::{PI, SQRT_2};

use hitgrid::geometry::{
    self, Circle, CircleIntersection as Cut, Line, LineIntersection, Location, Polygon, Segment,
    SegmentIntersection as Shared, Winding,
};
use hitgrid::{Bounds, Error, Rot, Vec2};

mod properties;

type Outcome = Result<(), Error>;

fn v(x: i32, y: i32) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

fn polygon(vertices: &[(i32, i32)]) -> Result<Polygon, Error> {
    Polygon::new(vertices.iter().map(|&(x, y)| v(x, y)))
}

#[test]
fn segments_whose_lines_cross_elsewhere_do_not_meet() -> Outcome {
    let other = Segment::new(v(4, -1), v(6, 1))?;
    assert_eq!(
        Segment::new(v(0, 0), v(1, 0))?.intersect_segment(other),
        Shared::None
    );
    Ok(())
}

#[test]
fn collinear_segments_overlap() -> Outcome {
    let shared = Segment::new(v(0, 0), v(2, 0))?.intersect_segment(Segment::new(v(1, 0), v(3, 0))?);
    assert_eq!(shared, Shared::Overlap(Segment::new(v(1, 0), v(2, 0))?));
    Ok(())
}

#[test]
fn distance_to_a_vertical_line() -> Outcome {
    assert_eq!(Line::new(v(0, 0), v(0, 1))?.distance(v(3, 0))?, 3.0);
    Ok(())
}

#[test]
fn a_point_along_a_line_that_runs_backward() -> Outcome {
    assert_eq!(Line::new(v(0, 0), v(-1, -1))?.point_at(SQRT_2)?, v(-1, -1));
    assert_eq!(
        Line::from_direction(v(1, 1), v(3, 4))?.point_at(-10.0)?,
        v(-5, -7)
    );
    Ok(())
}

#[test]
fn the_center_of_a_diamond_is_inside() -> Outcome {
    let diamond = polygon(&[(0, -1), (1, 0), (0, 1), (-1, 0)])?;
    assert_eq!(diamond.locate(v(0, 0))?, Location::Inside);
    Ok(())
}

#[test]
fn distance_past_and_beside_a_vertical_segment() -> Outcome {
    let segment = Segment::new(v(0, 0), v(0, 10))?;
    assert_eq!(
        [segment.distance(v(0, 11))?, segment.distance(v(1, 5))?],
        [1.0; 2]
    );
    Ok(())
}

#[test]
fn distance_to_a_falling_segment() -> Outcome {
    assert_eq!(Segment::new(v(0, 10), v(10, 0))?.distance(v(6, 6))?, SQRT_2);
    Ok(())
}

#[test]
fn vertical_lines_cut_and_graze_a_circle() -> Outcome {
    let circle = Circle::new(v(0, 0), 5.0)?;
    let cut = |x| Line::new(v(x, 0), v(x, 1)).map(|line| line.intersect_circle(circle));
    assert_eq!(cut(3)?, Cut::Two(v(3, -4), v(3, 4)));
    assert_eq!(cut(5)?, Cut::Tangent(v(5, 0)));
    assert_eq!(cut(6)?, Cut::None);
    Ok(())
}

#[test]
fn a_long_rectangle_is_near_where_no_corner_is() -> Outcome {
    let bar = Bounds::new([-50.0, -0.5], [50.0, 0.5]);
    assert_eq!(bar.distance([0.0, 1.2])?, 1.2 - 0.5);
    Ok(())
}

#[test]
fn slope_and_intercept_come_back_bit_for_bit() -> Outcome {
    for (slope, intercept) in [(0.1, 0.7), (0.0, -3.0), (1e-300, 1e12), (-1e300, 1e-300)] {
        let line = Line::from_slope_intercept(slope, intercept)?;
        assert_eq!(
            (line.slope(), line.intercept()),
            (Some(slope), Some(intercept))
        );
    }
    let line = Line::new(v(4, 3), v(0, 0))?;
    assert_eq!((line.slope(), line.intercept()), (Some(0.75), Some(0.0)));
    assert_eq!(
        (line.origin(), line.direction()),
        (v(4, 3), Vec2::new(-0.8, -0.6))
    );
    for run in [0.0, 5e-324] {
        let line = Line::from_direction(v(1, 0), [run, 1.0])?;
        assert_eq!((line.slope(), line.intercept()), (None, None));
    }
    Ok(())
}

#[test]
fn lines_whose_rounded_directions_agree_still_cross() -> Outcome {
    let diagonal = Line::new(v(0, 0), v(1, 1))?;
    let nearly = Line::new([1e-200, 0.0], v(1, 1))?;
    assert_eq!(
        diagonal.intersect_line(nearly),
        LineIntersection::Point(v(1, 1))
    );
    let shallow = Line::from_slope_intercept(5e-324, -1.0)?;
    let far = LineIntersection::Point(Vec2::new(f64::MAX, 0.0));
    assert_eq!(shallow.intersect_line(Line::new(v(0, 0), v(1, 0))?), far);
    Ok(())
}

#[test]
fn stars_spikes_and_flat_rings_are_not_convex() -> Outcome {
    assert!(polygon(&[(0, 0), (0, 0), (1, 0), (2, 0), (2, 2), (0, 0)])?.is_convex());
    assert!(!polygon(&[(0, 3), (2, -3), (-3, 1), (3, 1), (-2, -3)])?.is_convex());
    assert!(!polygon(&[(0, 0), (3, 0), (2, 0), (2, 2)])?.is_convex());
    assert!(!polygon(&[(0, 0), (1, 1), (2, 2)])?.is_convex());
    assert!(!polygon(&[(1, 1); 3])?.is_convex());
    Ok(())
}

#[test]
fn winding_survives_an_area_that_underflows() -> Outcome {
    let speck = Polygon::new([[0.0, 0.0], [0.0, 1e-300], [1e-300, 0.0]])?;
    assert_eq!(speck.winding(), Some(Winding::Clockwise));
    Ok(())
}

#[test]
fn a_point_beside_a_sliver_is_not_on_it() -> Outcome {
    let sliver = Segment::new(v(0, 0), [1.0, 1e-200])?;
    assert!(!sliver.contains([1e-200, 0.0])?);
    Ok(())
}

#[test]
fn outlines_are_reached_from_inside() -> Outcome {
    let circle = Circle::new(v(1, 1), 10.0)?;
    assert_eq!(circle.closest_on_outline(v(4, 5))?, v(7, 9));
    assert_eq!(circle.closest_on_outline(v(1, 1))?, v(11, 1));
    assert_eq!(
        Bounds::new(v(0, 0), v(4, 4)).closest_on_outline(v(2, 2))?,
        v(0, 2)
    );
    Ok(())
}

#[test]
fn angles_and_projections() -> Outcome {
    assert_eq!(
        (geometry::to_radians(180.0)?, geometry::to_degrees(PI)?),
        (PI, 180.0)
    );
    assert_eq!(
        geometry::projections(2.0, Rot::from_degrees(180.0))?,
        v(-2, 0)
    );
    let slanted = geometry::projections(2.0, Rot::from_degrees(30.0))?;
    assert!(slanted.distance(Vec2::new(3.0_f64.sqrt(), 1.0)) <= 4.0 * f64::EPSILON);
    Ok(())
}

#[test]
fn bad_numbers_are_refused() -> Outcome {
    let (o, x) = (v(0, 0), v(1, 0));
    let (line, segment, circle) = (Line::new(o, x)?, Segment::new(o, x)?, Circle::new(o, 1.0)?);
    let (bounds, triangle) = (Bounds::new(o, x), polygon(&[(0, 0), (1, 0), (0, 1)])?);
    for bad in [f64::NAN, f64::INFINITY, -2e12] {
        let p = Vec2::new(0.0, bad);
        assert!(Line::new(o, p).is_err() && Line::from_direction(p, x).is_err());
        assert!(Line::from_slope_intercept(1.0, bad).is_err() && line.point_at(bad).is_err());
        assert!(Segment::new(p, o).is_err() && Polygon::new([o, x, p]).is_err());
        assert!(Circle::new(p, 1.0).is_err() && Circle::new(o, bad).is_err());
        assert!(line.contains(p).is_err() && segment.contains(p).is_err());
        assert!(Bounds::new(p, o).locate(o).is_err() && Bounds::new(o, p).distance(o).is_err());
        assert!(geometry::to_degrees(bad).is_err());
        macro_rules! refused {
            ($call:ident: $($figure:ident)*) => { $(assert!($figure.$call(p).is_err());)* };
        }
        refused!(distance: line segment circle bounds triangle);
        refused!(closest_point: line segment circle bounds triangle);
        refused!(closest_on_outline: circle bounds triangle);
        refused!(locate: circle bounds triangle);
    }
    assert!(matches!(Line::new(x, x), Err(Error::NoDirection { .. })));
    assert!(matches!(Circle::new(o, -1.0), Err(Error::Negative { .. })));
    assert!(matches!(Polygon::new([o, x]), Err(Error::TooFew { .. })));
    assert!(geometry::projections(1.0, Rot::from_radians(f64::NAN)).is_err());
    assert!(geometry::to_radians(f64::NAN).is_err());
    Ok(())
}
