//! One random level, given in every form. Contacts, casts and moves agree.

use std::collections::{BTreeMap, BTreeSet};

use hitgrid::query::Ray;
use hitgrid::{Body, Mover, Pose, QueryFilter, Rot, Shape, TileSet, Vec2, World};

use crate::common::dice::{Dice, Style};

const FORMS: [&str; 6] = [
    "tiles",
    "a tile map",
    "a compound",
    "welded boxes",
    "welded maps",
    "a polygon",
];

/// Cells that are joined by their sides, and that nowhere meet at a corner alone.
fn level(dice: &mut Dice) -> BTreeSet<[i32; 2]> {
    let mut cells = BTreeSet::from([[0, 0]]);
    for _ in 0..60 {
        let [x, y] = *cells.iter().nth(dice.below(cells.len())).unwrap();
        let [dx, dy] = dice.pick(&[[1, 0], [-1, 0], [0, 1], [0, -1]]);
        let ([x, y], has) = ([x + dx, y + dy], |cell: [i32; 2]| cells.contains(&cell));
        let is_pinch =
            |[i, j]: [i32; 2]| has([x + i, y + j]) && !has([x + i, y]) && !has([x, y + j]);
        if x.abs() < 4
            && y.abs() < 4
            && ![[1, 1], [1, -1], [-1, 1], [-1, -1]]
                .into_iter()
                .any(is_pinch)
        {
            cells.insert([x, y]);
        }
    }
    cells
}

fn polygon(cells: &BTreeSet<[i32; 2]>) -> Shape {
    let mut next = BTreeMap::new();
    for &[x, y] in cells {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        let beside = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
        let open = (0..4).filter(|&side| !cells.contains(&beside[side]));
        next.extend(open.map(|side| (corners[side], corners[(side + 1) % 4])));
    }
    // The least vertex is on the outline, so that comes first.
    let mut rings = Vec::new();
    while let Some((&(mut at), _)) = next.first_key_value() {
        let ring = std::iter::from_fn(|| {
            at = next.remove(&at)?;
            Some(at.map(f64::from))
        });
        rings.push(Vec::from_iter(ring));
    }
    Shape::polygon_with_holes(rings.remove(0), rings).unwrap()
}

fn worlds(cells: &BTreeSet<[i32; 2]>, place: Pose) -> [World; 6] {
    let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
    let square = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    let tile = set.add(square).unwrap();
    let unit = |cell: &[i32; 2]| {
        (
            Pose::at(cell.map(|it| f64::from(it) + 0.5)),
            Shape::rectangle(1.0, 1.0).unwrap(),
        )
    };
    let whole = |shape: Shape| vec![(Pose::IDENTITY, shape)];
    // Two layers that share some of their cells.
    let layer = |skipped: i32| {
        let own = cells
            .iter()
            .filter(|[x, y]| (x + 2 * y).rem_euclid(3) != skipped);
        (
            Pose::IDENTITY,
            Shape::tiles([1.0, 1.0], own.copied()).unwrap(),
        )
    };
    let forms = [
        whole(Shape::tiles([1.0, 1.0], cells.clone()).unwrap()),
        whole(Shape::tile_map(&set, cells.iter().map(|&it| (it, tile))).unwrap()),
        whole(Shape::compound(cells.iter().map(unit)).unwrap()),
        cells.iter().map(unit).collect(),
        vec![layer(0), layer(1)],
        whole(polygon(cells)),
    ];
    forms.map(|bodies| {
        let (mut world, is_several) = (World::new(), bodies.len() > 1);
        for (pose, shape) in bodies {
            let body = Body::fixed(shape, place * pose);
            world
                .insert(if is_several { body.welded() } else { body })
                .unwrap();
        }
        world
    })
}

/// Calls `check` with each other form, the tiles, and dice that are the same for each form.
fn each_form(rounds: u64, check: impl Fn(&World, &World, Pose, &mut Dice) -> Result<(), String>) {
    for seed in 0..24 * std::env::var("HITGRID_SEEDS").map_or(1, |it| it.parse().unwrap()) {
        let mut dice = Dice::new(seed, Style::Smooth);
        let place = if seed % 3 == 0 {
            dice.pose(50.0)
        } else {
            Pose::IDENTITY
        };
        let worlds = worlds(&level(&mut dice), place);
        for (round, form) in (0..rounds).flat_map(|round| (1..6).map(move |form| (round, form))) {
            let mut dice = Dice::new(1000 * seed + round, Style::Smooth);
            if let Err(message) = check(&worlds[form], &worlds[0], place, &mut dice) {
                panic!("{}, seed {seed}, round {round}: {message}", FORMS[form]);
            }
        }
    }
}

fn agree(
    is_same: bool,
    ours: impl std::fmt::Debug,
    tiles: impl std::fmt::Debug,
) -> Result<(), String> {
    is_same
        .then_some(())
        .ok_or_else(|| format!("{ours:?}, where tiles give {tiles:?}"))
}

/// A shape that has come up to the level from outside it, and then gone a little further.
fn resting(tiles: &World, place: Pose, sunk: f64, dice: &mut Dice) -> Option<(Shape, Pose)> {
    let shape = match dice.below(4) {
        0 => Shape::circle(dice.range(0.2, 1.5)),
        1 => Shape::rectangle(dice.range(0.4, 3.0), dice.range(0.4, 1.5)),
        2 => Shape::capsule([0.0, -0.4], [0.0, 0.4], dice.range(0.2, 0.5)),
        _ => Shape::regular_polygon(dice.range(0.4, 1.0), 3 + dice.below(5)),
    };
    let rot = if dice.one_in(2) {
        Rot::IDENTITY
    } else {
        dice.rot()
    };
    let (shape, start) = (shape.unwrap(), place * Pose::new(dice.point(6.0), rot));
    let (way, any) = (
        (place.apply(dice.point(2.0)) - start.position()).normalized()?,
        QueryFilter::new(),
    );
    (!tiles.touches_any(&shape, start, any).unwrap()).then_some(())?;
    let hit = tiles.cast_shape(&shape, start, way * 9.0, any).unwrap()?;
    let pose = start.translated(way * (hit.distance() + sunk));
    Some((shape, pose))
}

#[test]
fn contacts_agree() {
    each_form(60, |world, tiles, place, dice| {
        let sunk = dice.range(0.001, 0.08);
        let Some((shape, pose)) = resting(tiles, place, sunk, dice) else {
            return Ok(());
        };
        let pushes = |world: &World| {
            let mut world = world.clone();
            let id = world.insert(Body::new(shape.clone(), pose)).unwrap();
            let pushes = Vec::from_iter(
                world
                    .step()
                    .seen_from(id)
                    .map(|it| it.normal() * it.depth()),
            );
            Vec::from_iter(pushes.into_iter().filter(|it| it.length() > 1e-9))
        };
        let (ours, theirs) = (pushes(world), pushes(tiles));
        let has = |push: &Vec2| ours.iter().any(|it| it.distance(*push) < 1e-9);
        agree(
            ours.len() == theirs.len() && theirs.iter().all(has),
            (&ours, &shape, pose),
            &theirs,
        )
    });
}

#[test]
fn casts_agree() {
    each_form(60, |world, tiles, place, dice| {
        let (sunk, any) = (dice.pick(&[-1.0, 0.0, 0.0, 0.03]), QueryFilter::new());
        let Some((shape, pose)) = resting(tiles, place, sunk, dice) else {
            return Ok(());
        };
        let along = place
            .rot()
            .apply(dice.pick(&[Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y]));
        let by = if dice.one_in(2) {
            along * 5.0
        } else {
            dice.point(5.0)
        };
        let ray = Ray::new(place.apply(dice.point(5.0)), by).unwrap();
        let hits = |world: &World| {
            let cast = world.cast_shape(&shape, pose, by, any).unwrap();
            let rays = [ray, ray.outlines_only()].map(|it| world.cast_ray(it, any));
            [cast, rays[0], rays[1]].map(|hit| hit.map(|it| (it.distance(), it.normal())))
        };
        let is_same = |pair| match pair {
            (Some((a, m)), Some((b, n))) => f64::abs(a - b) < 1e-9 && Vec2::distance(m, n) < 1e-6,
            (ours, theirs) => ours == theirs,
        };
        let (ours, theirs) = (hits(world), hits(tiles));
        agree(
            ours.into_iter().zip(theirs).all(is_same),
            (ours, &shape, pose, by, sunk),
            theirs,
        )
    });
}

#[test]
fn moves_agree() {
    each_form(30, |world, tiles, place, dice| {
        let gap = dice.pick(&[0.5, 0.02]);
        let Some((shape, pose)) = resting(tiles, place, -gap, dice) else {
            return Ok(());
        };
        let (mover, by, any) = (
            Mover::new(0.01).unwrap(),
            dice.point(2.0),
            QueryFilter::new(),
        );
        if tiles.touches_any(&shape, pose, any).unwrap() {
            return Ok(());
        }
        let [ours, theirs] = [world, tiles].map(|it| {
            mover
                .slide_shape(it, &shape, pose, by)
                .unwrap()
                .translation()
        });
        agree(
            ours.distance(theirs) < 1e-6,
            (ours, &shape, pose, by),
            theirs,
        )
    });
}

#[test]
fn moves_from_an_exact_touch_at_a_corner_or_a_seam_agree() {
    each_form(40, |world, tiles, place, dice| {
        let (half, any) = (dice.pick(&[0.0, 0.25]), QueryFilter::new());
        let vertex = Vec2::from([(); 2].map(|()| dice.below(7) as f64 - 3.0));
        let side = Vec2::from([(); 2].map(|()| dice.pick(&[-1.0, 1.0])));
        let middle = Pose::at(vertex + side * 0.5);
        if place != Pose::IDENTITY || tiles.touches_any(&Shape::point(), middle, any).unwrap() {
            return Ok(());
        }
        let shape = match half > 0.0 {
            true => Shape::rectangle(2.0 * half, 2.0 * half).unwrap(),
            false => Shape::point(),
        };
        let (pose, by) = (Pose::at(vertex + side * half), dice.point(1.0));
        let mover = Mover::new(dice.pick(&[0.0, 0.01])).unwrap();
        let slide = |it| {
            mover
                .slide_shape(it, &shape, pose, by)
                .unwrap()
                .translation()
        };
        let [ours, theirs] = [world, tiles].map(slide);
        // A point keeps clear of the lips that welded bodies may have.
        agree(
            ours.distance(theirs) < 1e-5,
            (ours, &shape, pose, by),
            theirs,
        )
    });
}
