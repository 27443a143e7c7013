//! Welded bodies, against one shape that is their union.

use hitgrid::query::{self, Ray};
use hitgrid::{Body, BodyId, Pose, QueryFilter, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};

fn unit_box() -> Shape {
    Shape::rectangle(1.0, 1.0).unwrap()
}

fn blocks(cells: &[[i32; 2]], welded: bool) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let block = |cell: &[i32; 2]| {
        let body = Body::fixed(unit_box(), Pose::at(cell.map(|it| f64::from(it) + 0.5)));
        world
            .insert(if welded { body.welded() } else { body })
            .unwrap()
    };
    let ids = cells.iter().map(block).collect();
    (world, ids)
}

const FLOOR: [[i32; 2]; 4] = [[0, -1], [1, -1], [2, -1], [3, -1]];

#[test]
fn a_welded_floor_has_one_normal() {
    for welded in [true, false] {
        let (mut world, any) = (blocks(&FLOOR, welded).0, QueryFilter::new());
        let ray = |from: [f64; 2], way: [f64; 2]| {
            world
                .cast_ray(Ray::new(from, way).unwrap(), any)
                .unwrap()
                .normal()
        };
        assert_eq!(ray([2.0, 1.0], [0.0, -1.0]), Vec2::Y);
        assert_eq!(ray([3.0, 1.0], [-1.0, -1.0]) == Vec2::Y, welded);
        let cast = world
            .cast_shape(&unit_box(), Pose::at([1.5, 2.0]), [0.0, -3.0], any)
            .unwrap()
            .unwrap();
        assert_eq!((cast.distance(), cast.normal() == Vec2::Y), (1.5, welded));
        world
            .insert(Body::new(unit_box(), Pose::at([1.52, 0.45])))
            .unwrap();
        let contacts = world.step();
        assert_eq!(
            (
                contacts.len(),
                contacts.iter().all(|it| it.normal() == Vec2::Y)
            ),
            (2, welded)
        );
    }
}

#[test]
fn removing_or_moving_a_piece_bares_its_neighbours_side_to_a_resting_body() {
    for removes in [true, false] {
        let (mut world, ids) = blocks(&FLOOR, true);
        world
            .insert(Body::new(unit_box(), Pose::at([1.52, 0.45])))
            .unwrap();
        world.step();
        match removes {
            true => drop(world.remove(ids[1])),
            false => world.translate(ids[1], [0.0, -5.0]).unwrap(),
        }
        assert!(
            world
                .step()
                .iter()
                .map(|it| (it.a(), it.normal()))
                .eq([(ids[2], -Vec2::X)])
        );
    }
}

#[test]
fn welded_blocks_act_as_a_tile_map() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let mut cells: Vec<[i32; 2]> = (0..9).map(|_| dice.cell()).collect();
        cells.sort_unstable();
        cells.dedup();
        let (world, map, any) = (
            blocks(&cells, true).0,
            Shape::tiles([1.0, 1.0], cells).unwrap(),
            QueryFilter::new(),
        );
        for round in 0..40 {
            let (shape, pose, by) = (dice.convex(0.6), dice.pose(3.0), dice.point(4.0));
            let expected = query::contacts(&shape, pose, &map, Pose::IDENTITY, 0.0).unwrap();
            let found = world.contacts_with(&shape, pose, 0.0, any).unwrap();
            let context = format!("seed {seed}, round {round}: {found:?}, not {expected:?}");
            assert_eq!(found.is_empty(), expected.is_empty(), "{context}");
            // Deep in a solid, the local union and the whole map may choose different ways.
            let is_clear = |way: u8| {
                let moved =
                    pose.translated(Rot::from_degrees(45.0 * f64::from(way)).apply([0.2, 0.0]));
                !query::intersects(&shape, moved, &map, Pose::IDENTITY).unwrap()
            };
            // On a lattice, two ways out can be equally short.
            let is_tie = matches!((&found[..], &expected[..]), ([ours], [real]) if ours.depth() == real.depth()
                && !query::intersects(&shape, pose.translated(ours.normal() * -(ours.depth() + 1e-9)), &map, Pose::IDENTITY).unwrap());
            if !is_tie && (0..8).any(is_clear) && expected.iter().all(|it| it.depth() > 1e-9) {
                let alike = |a: Vec2, b: Vec2| a.distance(b) < 1e-6;
                assert!(
                    found.iter().all(|it| expected
                        .iter()
                        .any(|real| alike(real.normal(), it.normal()))),
                    "{context}"
                );
                let has = |real: &hitgrid::Manifold| {
                    found.iter().any(|it| {
                        alike(real.normal(), it.normal()) && it.depth() > real.depth() - 1e-9
                    })
                };
                assert!(expected.iter().all(has), "{context}");
            }
            if expected.is_empty() {
                let real = query::cast_shape(&shape, pose, by, &map, Pose::IDENTITY).unwrap();
                let hit = world.cast_shape(&shape, pose, by, any).unwrap();
                let context = format!("seed {seed}, round {round}: {hit:?}, not {real:?}");
                assert_eq!(hit.is_some(), real.is_some(), "{context}");
                if let Some((hit, real)) = hit.zip(real) {
                    assert!((hit.distance() - real.distance()).abs() < 1e-9, "{context}");
                    assert!(
                        seed % 2 == 1 || hit.normal().distance(real.normal()) < 1e-6,
                        "{context}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_cell_size_does_not_show_beside_a_long_slanted_piece() {
    let mut dice = Dice::new(1, Style::Smooth);
    for _ in 0..300 {
        let pieces = [([20.0, 0.25], 45.0), ([2.0, 1.0], 0.0), ([2.0, 1.0], 0.0)].map(
            |([width, height], degrees)| {
                Body::fixed(
                    Shape::rectangle(width, height).unwrap(),
                    Pose::new(dice.point(2.0), Rot::from_degrees(degrees)),
                )
                .welded()
            },
        );
        let probe = Body::new(unit_box(), dice.pose(2.0));
        let [fine, coarse] = [1.0, 20.0].map(|size| {
            let mut world = World::new().with_cell_size(size).unwrap();
            for body in pieces.iter().chain([&probe]) {
                world.insert(body.clone()).unwrap();
            }
            world.step()
        });
        assert_eq!(fine, coarse);
    }
}

#[test]
fn an_edited_map_gives_what_a_new_world_does() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let mut world = World::new()
            .with_period([(seed % 2 == 0).then_some(8.0), None])
            .unwrap();
        let rock = Shape::tiles([1.0, 1.0], (0..64).map(|it| [it / 8 - 4, it % 8 - 4])).unwrap();
        let map = world.insert(Body::fixed(rock, Pose::IDENTITY)).unwrap();
        for _ in 0..6 {
            world
                .insert(Body::new(dice.convex(0.4), dice.pose(4.0)))
                .unwrap();
        }
        for _ in 0..8 {
            world
                .set_tile(
                    map,
                    [(); 2].map(|()| dice.below(8) as i32 - 4),
                    dice.one_in(3),
                )
                .unwrap();
            assert_eq!(
                World::from_bytes(&world.to_bytes()).unwrap().step(),
                world.step(),
                "seed {seed}"
            );
        }
    }
}
