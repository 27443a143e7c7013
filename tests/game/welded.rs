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

fn weld(pieces: impl IntoIterator<Item = ([f64; 2], [f64; 2])>) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let insert = |([width, height], at): ([f64; 2], [f64; 2])| {
        let shape = Shape::rectangle(width, height).unwrap();
        (world.insert(Body::fixed(shape, Pose::at(at)).welded())).unwrap()
    };
    let ids = pieces.into_iter().map(insert).collect();
    (world, ids)
}

#[test]
fn a_cast_from_inside_is_the_same_after_a_step_and_in_a_snapshot() {
    let pieces = [
        ([2.0, 3.0], [1.5, -0.5]),
        ([4.0, 4.0], [-1.0, -2.0]),
        ([3.0, 3.0], [1.0, 0.5]),
    ];
    let child = |([width, height], at): ([f64; 2], [f64; 2])| {
        (Pose::at(at), Shape::rectangle(width, height).unwrap())
    };
    let mut world = weld([pieces[0]]).0;
    world.step();
    for (pose, shape) in pieces[1..].iter().copied().map(child) {
        world.insert(Body::fixed(shape, pose).welded()).unwrap();
    }
    let (start, by) = (Pose::at([-1.0, -2.0]), [4.0, 1.0]);
    let cast = |world: &World| world.cast_shape(&unit_box(), start, by, QueryFilter::new());
    let before = cast(&world);
    assert_eq!(before, cast(&World::from_bytes(&world.to_bytes()).unwrap()));
    assert_eq!(before, cast(&weld(pieces).0));
    world.step();
    assert_eq!(before, cast(&world));
}

#[test]
fn a_face_pushes_once_and_each_member_gets_its_events() {
    let (mut world, ids) = blocks(&FLOOR, true);
    let wide = Body::new(Shape::rectangle(2.5, 1.0).unwrap(), Pose::at([2.0, 0.375]));
    let wide = world.insert(wide).unwrap();
    let contacts = world.step();
    assert!(contacts.iter().map(|it| it.a()).eq(ids.clone()));
    assert!(world.events().iter().map(|it| it.a()).eq(ids));
    let pushing = contacts.iter().find(|it| it.depth() > 0.0).unwrap();
    assert_eq!(
        pushing.points()[0]
            .position()
            .distance(pushing.points()[1].position()),
        2.5
    );
    for touch in contacts.seen_from(wide) {
        world
            .translate(wide, -touch.normal() * touch.depth())
            .unwrap();
    }
    assert_eq!(world.pose(wide), Some(Pose::at([2.0, 0.5])));
}

#[test]
fn places_that_went_through_f32_leave_no_seam() {
    for (offset, degrees) in [(0.0, 0.0), (700.0, 0.0), (3.0, 20.0)] {
        let (rot, block) = (
            Rot::from_degrees(degrees),
            Shape::rectangle(0.6, 0.6).unwrap(),
        );
        let pose = |index: u8| {
            let at = rot.apply([offset + 0.6 * f64::from(index), -0.3]);
            Pose::new(at.to_f32().map(f64::from), rot)
        };
        let whole = Shape::compound((0..20).map(|index| (pose(index), block.clone()))).unwrap();
        let welded = (0..20).map(|index| Body::fixed(block.clone(), pose(index)).welded());
        for bodies in [welded.collect(), vec![Body::fixed(whole, Pose::IDENTITY)]] {
            for shape in [Shape::circle(0.5).unwrap(), unit_box()] {
                let mut world = World::new();
                (bodies.iter()).for_each(|it| _ = world.insert(it.clone()).unwrap());
                let id = world.insert(Body::new(shape, Pose::IDENTITY)).unwrap();
                for frame in 0..1000 {
                    let at = rot.apply([offset + 0.6 + 0.01 * f64::from(frame), 0.45]);
                    world.set_pose(id, Pose::new(at, rot)).unwrap();
                    let contacts = world.step();
                    let depth: f64 = contacts.iter().map(|it| it.depth()).sum();
                    let is_flat =
                        (contacts.iter()).all(|it| it.normal().distance(rot.apply(Vec2::Y)) < 1e-5);
                    assert!(
                        is_flat && (depth - 0.05).abs() < 1e-5,
                        "{frame}: {contacts:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_bullet_slides_along_a_floor_that_moves_and_hits_only_the_wall() {
    for (shift, sunk) in [
        ([0.01, 0.0], 0.0),
        ([0.01, 0.0], 0.02),
        ([0.0, 0.0], 0.02),
        ([-3.0, 0.0], 0.0),
    ] {
        for shape in [unit_box(), Shape::circle(0.5).unwrap()] {
            let floor = (0..30).map(|x| ([1.0, 1.0], [f64::from(x) + 0.5, -0.5]));
            let (mut world, ids) = weld(floor.chain([([1.0, 1.0], [20.5, 0.5])]));
            let bullet = Body::new(shape, Pose::at([0.5, 0.5 - sunk])).bullet();
            let bullet = world.insert(bullet).unwrap();
            world.step();
            for (by, targets) in [(6.0, &[][..]), (18.0, &ids[30..])] {
                ids.iter()
                    .for_each(|&id| world.translate(id, shift).unwrap());
                world.translate(bullet, [by, 0.0]).unwrap();
                let impacts = world.step().impacts().to_vec();
                assert!(
                    impacts
                        .iter()
                        .map(|it| it.target())
                        .eq(targets.iter().copied()),
                    "{impacts:?}"
                );
            }
        }
    }
}

#[test]
fn a_point_that_bounces_stays_in_a_room_of_separate_segments() {
    let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
    for (seed, is_welded) in (0..40).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut dice = Dice::new(seed, Style::Smooth);
        let place = if seed < 4 {
            Pose::IDENTITY
        } else {
            dice.pose(9.0)
        };
        let (mut world, corners) = (World::new(), square.map(|it| place.apply(it)));
        for side in 0..4 {
            let wall = Shape::segment(corners[side], corners[(side + 1) % 4]).unwrap();
            let wall = Body::fixed(wall, Pose::IDENTITY);
            world
                .insert(if is_welded { wall.welded() } else { wall })
                .unwrap();
        }
        let start = place.apply(if seed % 2 == 0 {
            [1.0, 1.0]
        } else {
            [3.0, 0.5]
        });
        let bullet = world
            .insert(Body::new(Shape::point(), Pose::at(start)).bullet())
            .unwrap();
        let any = QueryFilter::new().skipping_body(bullet);
        for kind in ["ray", "cast", "bullet"] {
            let (mut at, mut way) = (start, (corners[2] - start).normalized().unwrap());
            for bounce in 0..12 {
                world.teleport(bullet, Pose::at(at)).unwrap();
                world.translate(bullet, way * 9.0).unwrap();
                let hit = match kind {
                    "ray" => world
                        .cast_ray(Ray::new(at, way).unwrap(), any)
                        .map(|it| *it),
                    "cast" => (world
                        .cast_shape(&Shape::point(), Pose::at(at), way * 9.0, any)
                        .unwrap())
                    .map(|it| *it),
                    _ => world.step().impacts().first().map(|it| *it.hit()),
                };
                let hit = hit
                    .unwrap_or_else(|| panic!("seed {seed}: the {kind} left at bounce {bounce}"));
                (at, way) = (
                    hit.point(),
                    way - hit.normal() * (2.0 * hit.normal().dot(way)),
                );
            }
        }
    }
}

#[test]
fn a_concave_shape_deep_in_a_welded_floor_leaves_by_the_short_way() {
    let (world, _) = blocks(&Vec::from_iter((-4..4).map(|x| [x, -1])), true);
    let (ell, pose) = (crate::common::ell(), Pose::at([0.4, -1.1]));
    let found = world
        .contacts_with(&ell, pose, 0.0, QueryFilter::new())
        .unwrap();
    let push: Vec2 = found.iter().map(|it| -it.normal() * it.depth()).sum();
    assert!(push.distance(Vec2::Y * 1.1) < 1e-12, "{push:?}");
}

#[test]
fn a_ray_that_bounces_beside_a_corner_stays_in_a_far_room() {
    let place = Pose::new([1000.3, -700.1], Rot::from_degrees(30.0));
    let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]].map(|it| place.apply(it));
    let mut world = World::new();
    for side in 0..4 {
        let wall = Shape::segment(corners[side], corners[(side + 1) % 4]).unwrap();
        world.insert(Body::fixed(wall, Pose::IDENTITY)).unwrap();
    }
    let (mut at, mut way) = (place.apply([1.0, 1.0]), place.rot().apply([-1.0, 3.0]));
    for bounce in 0..2000 {
        let hit = world.cast_ray(Ray::new(at, way).unwrap(), QueryFilter::new());
        let hit = hit.unwrap_or_else(|| panic!("it left at bounce {bounce}"));
        (at, way) = (
            hit.point(),
            way - hit.normal() * (2.0 * hit.normal().dot(way)),
        );
    }
}

#[test]
fn what_starts_on_a_seam_deep_in_a_weld_is_inside() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let place = [Pose::IDENTITY, dice.pose(9.0)][usize::from(seed > 0)];
        let (mut world, any) = (World::new(), QueryFilter::new());
        for cell in (-4..4).flat_map(|x| (-4..4).map(move |y| [x, y])) {
            let pose = place * Pose::at(cell.map(|it| f64::from(it) + 0.5));
            let unit = Shape::rectangle(1.0, 1.0).unwrap();
            world.insert(Body::fixed(unit, pose).welded()).unwrap();
        }
        for at in [[1.0, 0.0], [1.0, 0.3], [2.0, -1.0], [0.6, 1.0]] {
            let (depth, at) = (4.0 - f64::max(at[0], at[1]), place.apply(at));
            for radius in [0.0, 0.1] {
                let ball = Shape::circle(radius).unwrap();
                let contacts = world.contacts_with(&ball, Pose::at(at), 0.0, any).unwrap();
                let deepest = contacts.iter().map(|it| it.depth()).fold(0.0, f64::max);
                assert!(
                    (deepest - depth - radius).abs() < 1e-9,
                    "{seed} {at:?} {deepest}"
                );
            }
            for way in [Vec2::X, Vec2::Y, -Vec2::Y, dice.point(1.0)].map(|it| place.rot().apply(it))
            {
                let ball = Shape::circle(0.4).unwrap();
                let out = world.contacts_with(&ball, Pose::at(at), 0.0, any).unwrap();
                let pressed = world.cast_shape(&ball, Pose::at(at), out[0].normal() * 0.1, any);
                assert_eq!(pressed.unwrap().map(|it| it.distance()), Some(0.0));
                let ray = world.cast_ray(Ray::new(at, way).unwrap(), any);
                let cast = world.cast_shape(&Shape::point(), Pose::at(at), way, any);
                for hit in [ray, cast.unwrap()] {
                    let hit = hit.map(|it| (it.distance(), it.started_inside()));
                    assert_eq!(hit, Some((0.0, true)), "{seed} {at:?} {way:?}");
                }
                let exit = world.cast_ray(Ray::new(at, way).unwrap().outlines_only(), any);
                let exit = exit.unwrap_or_else(|| panic!("{seed} {at:?} {way:?}"));
                let exit = place.apply_inverse(exit.point());
                assert!(
                    (exit.x.abs().max(exit.y.abs()) - 4.0).abs() < 1e-9,
                    "{seed} {at:?} {way:?}"
                );
            }
        }
    }
}

#[test]
fn nothing_slips_along_a_crack_between_members() {
    let (size, any) = (0.6, QueryFilter::new());
    let rounded = |it: Vec2| Vec2::new(f64::from(it.x as f32), f64::from(it.y as f32));
    let block = Shape::rectangle(size, size).unwrap();
    let map = Shape::tiles([size / 2.0; 2], [[-1, -1], [-1, 0], [0, -1], [0, 0]]).unwrap();
    for case in 0..8 {
        let [is_turned, is_rounded, has_maps] = [1, 2, 4].map(|bit| case & bit != 0);
        let place = Pose::new([0.0; 2], Rot::from_degrees(33.0 * f64::from(is_turned)));
        let mut world = World::new();
        for (x, y) in (0..20).flat_map(|x| (-3..0).map(move |y| (x, y))) {
            let at = place.apply([x, y].map(|it| (f64::from(it) + 0.5) * size));
            let pose = Pose::new(if is_rounded { rounded(at) } else { at }, place.rot());
            let shape = if has_maps { &map } else { &block };
            (world.insert(Body::fixed(shape.clone(), pose).welded())).unwrap();
        }
        let down = place.rot().apply([0.0, -9.0]);
        for seam in (1..20).map(|it| f64::from(it) * size) {
            let check = |hit: Option<f64>, expected: f64| {
                let is_right = hit.is_some_and(|it| (it - expected).abs() < 1e-5);
                assert!(is_right, "{case} at {seam}: {hit:?} for {expected}");
            };
            let [above, within] = [2.0, -0.2].map(|y| place * Pose::at([seam, y]));
            let ray = |from: Pose| Ray::new(from.position(), down).unwrap();
            let distance = |ray| world.cast_ray(ray, any).map(|it| it.distance());
            check(distance(ray(above)), 2.0);
            check(distance(ray(within).outlines_only()), 1.6);
            let scan = world.cast_rays(&[ray(above); 64], any);
            assert_eq!(scan[63], world.cast_ray(ray(above), any));
            for shape in [Shape::point(), Shape::segment([0.0; 2], Vec2::Y).unwrap()] {
                let contacts = world.contacts_with(&shape, within, 0.0, any).unwrap();
                check(contacts.iter().map(|it| it.depth()).reduce(f64::max), 0.2);
                let hit = world.cast_shape(&shape, above, down, any).unwrap();
                check(hit.map(|it| it.distance()), 2.0);
                let mut world = world.clone();
                let bullet = world.insert(Body::new(shape, above).bullet()).unwrap();
                world.step();
                let mut sunk = world.clone();
                sunk.teleport(bullet, within).unwrap();
                check(
                    sunk.step().iter().map(|it| it.depth()).reduce(f64::max),
                    0.2,
                );
                world.translate(bullet, down).unwrap();
                let contacts = world.step();
                check(
                    contacts.impacts().first().map(|it| it.hit().distance()),
                    2.0,
                );
            }
        }
    }
}

#[test]
fn an_edit_of_a_moving_map_meets_a_weld() {
    let mut world = World::new();
    (world.insert(Body::fixed(unit_box(), Pose::at([2.4, 1.7])).welded())).unwrap();
    let ship = Shape::tiles([1.0, 1.0], [[0, 0], [1, 0], [0, 1]]).unwrap();
    let ship = world.insert(Body::new(ship, Pose::IDENTITY)).unwrap();
    for is_solid in [false, true, false] {
        world.set_tile(ship, [1, 1], is_solid).unwrap();
        assert_eq!(world.step().len(), usize::from(is_solid));
    }
}

#[test]
fn the_welded_flag_changes_nothing_on_a_moving_body() {
    let mut world = World::new();
    (world.insert(Body::new(Shape::circle(1.0).unwrap(), Pose::at([3.0, 3.0])))).unwrap();
    let point = Body::new(Shape::point(), Pose::at([3.0, 3.0])).welded();
    let point = world.insert(point).unwrap();
    for _ in 0..8 {
        assert_eq!(world.step().len(), 1);
        world.translate(point, [0.01, 0.0]).unwrap();
    }
}

#[test]
fn a_ray_that_starts_on_the_wrap_of_a_map_hits_it() {
    let mut world = World::new().with_period([Some(6.0), None]).unwrap();
    let cells = (0..6).map(|x| [x, 0]).chain([[0, 1]]);
    let map = Shape::tiles([1.0, 1.0], cells).unwrap();
    world.insert(Body::fixed(map, Pose::IDENTITY)).unwrap();
    for (y, expected) in [(3.0, 1.0), (1.5, 0.5), (1.0, 0.0), (0.5, 0.0)] {
        let hit = world.cast_ray(Ray::new([0.0, y], -Vec2::Y).unwrap(), QueryFilter::new());
        assert_eq!(hit.map(|it| it.distance()), Some(expected), "from {y}");
    }
}
