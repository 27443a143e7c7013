//! Nothing leaves a closed room, whatever corner it starts or ends on.

use hitgrid::query::{self, Ray};
use hitgrid::{Pose, Rot, Shape, Vec2};

use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, check_seeds, require};

/// A room about the origin, and its corners.
fn room(dice: &mut Dice) -> (Shape, Vec<Vec2>) {
    let corners: Vec<Vec2> = Figure::new(dice, 0, 0.0)
        .pieces
        .iter()
        .map(|it| it.0[1])
        .collect();
    let frame = [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]];
    let walls = (0..corners.len()).map(|i| {
        (
            Pose::IDENTITY,
            Shape::segment(corners[i], corners[(i + 1) % corners.len()]).unwrap(),
        )
    });
    let shape = match dice.below(5) {
        0 => Shape::closed_polyline(&corners),
        1 => Shape::closed_polyline(&corners).unwrap().one_sided(),
        2 => Shape::polygon_with_holes(frame, [&corners]),
        3 => Shape::compound(walls),
        // Its tiles meet only at their corners.
        _ => {
            let ring = (-2..=2).flat_map(|x: i32| [[x, 2 - x.abs()], [x, x.abs() - 2]]);
            let corners = [
                [-1, 0],
                [-1, 1],
                [0, 1],
                [0, 2],
                [1, 2],
                [1, 1],
                [2, 1],
                [2, 0],
                [1, 0],
                [1, -1],
                [0, -1],
            ];
            let tiles = Shape::compound([(
                Pose::at([-0.5, -0.5]),
                Shape::tiles([1.0, 1.0], ring).unwrap(),
            )])
            .unwrap();
            return (
                tiles,
                corners
                    .map(|it| Vec2::from(it.map(f64::from)) - Vec2::new(0.5, 0.5))
                    .to_vec(),
            );
        }
    };
    (shape.unwrap(), corners)
}

#[test]
fn a_ray_that_is_aimed_at_a_corner_bounces_for_ever() {
    check_seeds(1_500, |seed| {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let ((room, corners), pose) = (
            room(&mut dice),
            Pose::new(
                dice.point(50.0),
                Rot::from_degrees(dice.pick(&[0.0, 90.0, 31.7])),
            ),
        );
        let (mut from, mut way) = (pose.position(), pose.rot().apply(dice.pick(&corners)));
        for bounce in 0..40 {
            let hit = query::cast_ray(Ray::new(from, way).unwrap(), &room, pose).unwrap();
            let hit = hit.filter(|it| !it.started_inside()).ok_or(format!(
                "bounce {bounce}, from {from:?} along {way:?}: {room:?} at {pose:?}"
            ))?;
            (from, way) = (
                hit.point(),
                way - hit.normal() * (2.0 * hit.normal().dot(way)),
            );
        }
        Ok(true)
    });
}

#[test]
fn a_move_that_ends_on_a_corner_hits_it() {
    check_seeds(3_000, |seed| {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let ((room, corners), pose) = (room(&mut dice), dice.pose(9.0));
        let (from, to) = (pose.apply(dice.point(0.2)), pose.apply(dice.pick(&corners)));
        let hit =
            query::cast_shape(&Shape::point(), Pose::at(from), to - from, &room, pose).unwrap();
        require!(
            hit.is_some_and(|it| it.fraction() <= Some(1.0)),
            "from {from:?} to {to:?}: {room:?} at {pose:?}"
        );
        Ok(true)
    });
}

#[test]
fn a_ray_comes_back_from_the_point_where_two_tiles_meet() {
    let tiles = Shape::tiles([1.0, 1.0], [[0, 1], [1, 0]]).unwrap();
    let way = Vec2::new(1.0, 1.0);
    let hit = query::cast_ray(Ray::new([0.5, 0.5], way).unwrap(), &tiles, Pose::IDENTITY)
        .unwrap()
        .unwrap();
    let back = way - hit.normal() * (2.0 * hit.normal().dot(way));
    assert!(hit.point() == way && back.distance(-way) < 1e-12);
    assert_eq!(
        query::cast_ray(Ray::new(hit.point(), back).unwrap(), &tiles, Pose::IDENTITY),
        Ok(None)
    );
}

#[test]
fn a_ray_hits_the_very_end_of_a_one_sided_wall() {
    let wall = Shape::segment([2.0, -2.0], [2.0, 2.0])
        .unwrap()
        .one_sided()
        .unwrap();
    for y in [-2.0, 2.0] {
        let hit = query::cast_ray(
            Ray::new([0.0, 0.0], [2.0, y]).unwrap(),
            &wall,
            Pose::IDENTITY,
        )
        .unwrap();
        assert_eq!(
            hit.map(|it| (it.point(), it.normal())),
            Some((Vec2::new(2.0, y), -Vec2::X))
        );
    }
}
