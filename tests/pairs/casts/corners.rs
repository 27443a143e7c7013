//! Rays and casts where edges cross or meet.

use crate::common::dice::{Dice, Style};
use hitgrid::query::{self, Ray};
use hitgrid::{Error, Pose, Shape, Vec2};

type Outcome = Result<(), Error>;
type Question<'a> = &'a dyn Fn(&Shape) -> Option<f64>;

const HERE: Pose = Pose::IDENTITY;

fn cast(a: &Shape, from: impl Into<Vec2>, by: impl Into<Vec2>, b: &Shape) -> Option<f64> {
    let hit = query::cast_shape(a, Pose::at(from), by, b, HERE).unwrap();
    hit.map(|hit| hit.distance())
}

fn trace(from: impl Into<Vec2>, by: impl Into<Vec2>, shape: &Shape) -> Option<f64> {
    let hit = query::cast_ray(Ray::new(from, by).unwrap(), shape, HERE).unwrap();
    hit.map(|hit| hit.distance())
}

#[test]
fn crossed_capsules_keep_their_ends() -> Outcome {
    let cross = Shape::compound([
        (HERE, Shape::capsule([0.0, -1.0], [0.0, 3.0], 1.0)?),
        (HERE, Shape::capsule([-1.0, 0.0], [3.0, 2.0], 1.0)?),
    ])?;
    assert_eq!(trace([-6.0, 0.0], Vec2::X, &cross), Some(4.0));
    let distance = cast(&Shape::circle(0.5)?, [-2.25, -6.0], [0.0, 12.0], &cross);
    assert!((distance.unwrap() - (6.0 - 0.6875f64.sqrt())).abs() < 1e-12);
    Ok(())
}

#[test]
fn from_a_clear_start_a_compound_is_hit_when_its_first_child_is() -> Outcome {
    let mut hits = 0;
    for seed in 0..6000 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let radius = dice.pick(&[0.0, 0.3, 1.0]);
        let children = [(); 3].map(|()| {
            let points = [(); 3].map(|()| dice.point(3.0));
            let core = match dice.below(4) {
                0 => Shape::polyline(points),
                1 => Shape::polygon(points),
                _ => Shape::segment(points[0], points[1]),
            };
            core.unwrap_or(Shape::point()).rounded(radius).unwrap()
        });
        let compound = Shape::compound(children.clone().map(|child| (HERE, child)))?;
        let (mover, from) = (dice.convex(1.0), dice.point(7.0));
        let by = (dice.point(3.0) - from) * 2.0;
        let gap = |shape| query::distance(shape, Pose::at(from), &compound, HERE).unwrap();
        if by == Vec2::ZERO || gap(&mover) < 1e-6 || gap(&Shape::point()) < 1e-6 {
            continue;
        }
        let questions: [Question; 3] = [
            &|shape| trace(from, by, shape),
            &|shape| cast(&mover, from, by, shape),
            &|shape| cast(shape, -from, -by, &mover),
        ];
        for (index, ask) in questions.iter().enumerate() {
            let (found, least) = (
                ask(&compound),
                children.iter().filter_map(ask).reduce(f64::min),
            );
            let error = found.unwrap_or(-1.0) - least.unwrap_or(-1.0);
            assert!(
                error.abs() < 1e-6,
                "{seed}, {index}: {found:?}, not {least:?}"
            );
            hits += usize::from(found.is_some());
        }
    }
    assert!(hits > 6000);
    Ok(())
}

/// Each is solid about the origin, but for the quarter where both coordinates are positive.
fn inside_corners() -> Result<[Shape; 3], Error> {
    let outline = [[-5, -5], [5, -5], [5, 0], [0, 0], [0, 5], [-5, 5]];
    Ok([
        Shape::polygon(outline.map(|point| point.map(f64::from)))?,
        Shape::tiles([5.0, 5.0], [[-1, -1], [0, -1], [-1, 0]])?,
        Shape::compound([
            (Pose::at([0.0, -2.5]), Shape::rectangle(10.0, 5.0)?),
            (Pose::at([-2.5, 0.0]), Shape::rectangle(5.0, 10.0)?),
        ])?,
    ])
}

fn directions() -> impl Iterator<Item = Vec2> {
    let steps = [-9.0, -1.0, 0.0, 1.0, 9.0];
    let all = steps
        .into_iter()
        .flat_map(move |x| steps.map(|y| Vec2::new(x, y) / 4.0));
    all.filter(|&by| by != Vec2::ZERO)
}

#[test]
fn from_a_corner_only_a_move_into_the_solid_hits() -> Outcome {
    let (point, pinch) = (
        Shape::point(),
        Shape::tiles([5.0, 5.0], [[0, 0], [-1, -1]])?,
    );
    for by in directions() {
        let check = |shape: &Shape, from: Vec2, goes_in: bool| {
            let expected = goes_in.then_some(0.0);
            let trailing = Shape::segment(Vec2::ZERO, -by).unwrap();
            // A ray along the floor goes on to the wall.
            assert_eq!(
                trace(from, by, shape).filter(|&distance| distance < 5.0),
                expected,
                "{from:?} {by:?} {shape:?}"
            );
            assert_eq!(cast(&point, from, by, shape), expected);
            assert_eq!(cast(shape, -from, -by, &point), expected);
            if goes_in && trace(from, -by, shape).is_none() {
                assert_eq!(cast(&trailing, from, by, shape), expected);
            }
        };
        for shape in inside_corners()? {
            check(&shape, Vec2::ZERO, by.x < 0.0 || by.y < 0.0);
            check(&shape, Vec2::new(5.0, 0.0), by.x < 0.0 && by.y < 0.0);
            check(&shape, Vec2::new(0.0, -5.0), by.y > 0.0);
        }
        check(&pinch, Vec2::ZERO, by.x * by.y > 0.0);
    }
    Ok(())
}

#[test]
fn a_segment_that_stands_on_a_seam_cannot_go_down() -> Outcome {
    let half = |x| Ok::<_, Error>((Pose::at([x, -1.0]), Shape::rectangle(2.0, 2.0)?));
    let floor = Shape::compound([half(-1.0)?, half(1.0)?])?;
    let post = Shape::segment(Vec2::ZERO, Vec2::Y)?;
    assert_eq!(cast(&post, Vec2::ZERO, -Vec2::Y, &floor), Some(0.0));
    assert_eq!(cast(&post, Vec2::ZERO, Vec2::X, &floor), None);
    Ok(())
}

#[test]
fn tiles_that_meet_at_a_point_slide_off_a_corner() -> Outcome {
    let mover = Shape::tiles([2.0, 2.0], [[-1, 1], [0, 0]])?;
    let target = Shape::tiles([2.0, 2.0], [[1, -1]])?;
    assert_eq!(cast(&mover, [2.0, -4.0], [-4.0, 0.0], &target), None);
    Ok(())
}

#[test]
fn a_ray_along_a_crossed_segment_hits_its_end() -> Outcome {
    let cross = Shape::compound([
        (HERE, Shape::segment([-3.0, 0.0], [2.0, 1.0])?),
        (HERE, Shape::segment([0.0, 0.0], [-3.0, 2.0])?),
    ])?;
    let distance = trace([6.0, -4.0], [-6.0, 4.0], &cross);
    assert!((distance.unwrap() - 52f64.sqrt()).abs() < 1e-12);
    Ok(())
}

#[test]
fn a_fold_that_brushes_one_tooth_does_not_hide_another() -> Outcome {
    let folded = Shape::polyline([[2.0, 6.0], [2.0, 3.5], [1.5, 5.5], [0.0, 4.5]])?;
    let comb = Shape::polygon([
        [-2.5, 6.5],
        [-2.5, 2.5],
        [1.5, 2.5],
        [1.5, 3.5],
        [-1.5, 3.5],
        [-1.5, 5.5],
        [1.5, 5.5],
        [1.5, 6.5],
    ])?;
    assert_eq!(cast(&folded, Vec2::ZERO, [-8.0, 0.0], &comb), Some(0.5));
    assert_eq!(cast(&comb, Vec2::ZERO, [8.0, 0.0], &folded), Some(0.5));
    Ok(())
}

#[test]
fn a_polyline_slides_flush_over_the_vertices_of_a_floor() -> Outcome {
    let line = || (-6..=10).map(|x| [f64::from(x), 0.0]);
    let floors = [
        Shape::polyline(line())?,
        Shape::polyline(line().rev())?,
        Shape::polygon(line().chain([[10.0, -5.0], [2.0, -3.0], [-6.0, -5.0]]))?,
    ];
    let path = [[3.0, 0.0], [1.0, 0.0], [1.0, 2.0]];
    for mover in [Shape::polyline(path)?, Shape::closed_polyline(path)?] {
        for floor in &floors {
            for x in [-2.0, 2.0] {
                assert_eq!(cast(&mover, Vec2::ZERO, [x, 0.0], floor), None);
            }
        }
    }
    Ok(())
}
