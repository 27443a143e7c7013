//! What the contacts of overlapping shapes promise, against the brute-force reference and GEOS.

use std::collections::HashSet;

use hitgrid::{Manifold, Pose, Rot, Shape, Vec2, query};

use crate::common::cases::{self, point};
use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, Obstacle, check_seeds, deepest, pair, require};

/// Thinner than any part of a figure.
const SHALLOW: f64 = 0.05;

/// The second is brought up to the first from some side, and pushed in by `depth`.
fn sunk(seed: u64, depth: f64) -> Option<([Figure; 2], Dice)> {
    let ([a, b], mut dice) = pair(seed);
    let by = dice.point(1.0).normalized()? * 9.0;
    let b = b.moved(-by);
    let hit = query::cast_shape(&b.shape, b.pose, by, &a.shape, a.pose).unwrap()?;
    let inward = if dice.style == Style::Smooth {
        by / 9.0
    } else {
        dice.point(1.0).normalized()?
    };
    Some(([a, b.moved(by * hit.fraction()? + inward * depth)], dice))
}

fn depths(contacts: &[Manifold]) -> Vec<f64> {
    let mut depths: Vec<f64> = contacts.iter().map(Manifold::depth).collect();
    depths.sort_by(f64::total_cmp);
    depths
}

#[test]
fn any_overlap_has_depth_and_distinct_features_in_either_order() {
    check_seeds(4_000, |seed| {
        let ([a, b], mut dice) = pair(seed);
        let b = b.moved(dice.point(2.5));
        let contacts = a.contacts(&b);
        let [ours, theirs] = [depths(&contacts), depths(&b.contacts(&a))];
        // Two convex shapes keep the order given, and so round differently.
        let rounding = if a.is_convex() && b.is_convex() {
            1e-14
        } else {
            0.0
        };
        require!(
            ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(&theirs)
                    .all(|(p, q)| (p - q).abs() <= rounding),
            "{ours:?} {theirs:?} {a:?} {b:?}"
        );
        let features: Vec<_> = contacts
            .iter()
            .flat_map(Manifold::points)
            .map(|it| it.feature())
            .collect();
        require!(
            HashSet::<_>::from_iter(&features).len() == features.len(),
            "{contacts:?}"
        );
        let is_rounded = a.radius() + b.radius() > 0.0;
        let overlaps =
            Obstacle::new(&a, &b).holds(Vec2::ZERO, if is_rounded { 0.005 } else { 1e-9 });
        require!(
            !overlaps || deepest(&contacts) > 1e-10,
            "{a:?} {b:?} {contacts:?}"
        );
        Ok(overlaps)
    });
}

#[test]
fn a_shallow_overlap_is_no_deeper_than_the_way_out() {
    check_seeds(2_000, |seed| {
        let Some(([a, b], _)) = sunk(seed, [1e-4, 0.003, SHALLOW][seed as usize % 7 % 3]) else {
            return Ok(false);
        };
        let obstacle = Obstacle::new(&a, &b);
        let (contacts, way_out) = (
            a.contacts(&b),
            if obstacle.holds(Vec2::ZERO, -1e-9) {
                obstacle.way_out()
            } else {
                0.0
            },
        );
        require!(
            deepest(&contacts) <= way_out + 1e-9,
            "{way_out}: {a:?} {b:?} {contacts:?}"
        );
        Ok(way_out > 0.0)
    });
}

#[test]
fn a_deep_overlap_is_seldom_deeper_than_the_way_out() {
    let (mut overlaps, mut too_deep) = (0, 0);
    for seed in crate::reference::seeds(1_000) {
        let ([a, b], mut dice) = pair(seed);
        let b = b.moved(dice.point(2.0));
        let obstacle = Obstacle::new(&a, &b);
        if a.radius() + b.radius() == 0.0 && obstacle.holds(Vec2::ZERO, 1e-9) {
            overlaps += 1;
            too_deep += usize::from(deepest(&a.contacts(&b)) > obstacle.way_out() + 1e-9);
        }
    }
    assert!(
        overlaps > 200 && 100 * too_deep <= overlaps,
        "{too_deep} of {overlaps}"
    );
}

#[test]
fn overlaps_from_geos_have_depth_and_are_no_deeper_than_their_way_out() {
    cases::check_all(&cases::load("overlaps.jsonl", |_| true), |case| {
        let [one, other] = [[&case.a, &case.b], [&case.b, &case.a]]
            .map(|[a, b]| query::contacts(&a.shape, a.pose, &b.shape, b.pose, 0.0).unwrap());
        let (depth, way_out) = (deepest(&one), point(&case.json["way_out"]).length());
        require!(
            depth > 0.0
                && depth <= way_out + case.tolerance
                && (deepest(&other) - depth).abs() <= case.tolerance,
            "{way_out}: {one:?}"
        );
        Ok(())
    });
}

#[test]
fn a_shallow_depth_changes_no_faster_than_the_pose() {
    const STEP: f64 = 2e-5;
    check_seeds(1_000, |seed| {
        let Some(([a, mut b], mut dice)) = sunk(2 * seed, 0.002) else {
            return Ok(false);
        };
        let (by, turn) = (
            dice.point(STEP),
            Rot::from_radians(dice.range(-STEP, STEP) / 4.0),
        );
        let mut depth = deepest(&a.contacts(&b));
        for step in 0..60 {
            b.pose = Pose::new(b.pose.position() + by, turn * b.pose.rot());
            let before = std::mem::replace(&mut depth, deepest(&a.contacts(&b)));
            require!(
                (depth - before).abs() <= 3.0 * STEP,
                "from {before} to {depth} at step {step}: {a:?} {b:?}"
            );
        }
        Ok(depth > 0.0)
    });
}

#[test]
fn pushing_along_the_contacts_clears_a_shallow_overlap_in_a_few_rounds() {
    check_seeds(3_000, |seed| {
        let Some(([a, mut b], _)) = sunk(2 * seed, 0.01) else {
            return Ok(false);
        };
        for round in 0..4 {
            let contacts = a.contacts(&b);
            if deepest(&contacts) < 1e-6 {
                return Ok(round > 0);
            }
            let mut push = Vec2::ZERO;
            for contact in contacts.iter().cycle().take(2_000) {
                push += contact.normal() * (contact.depth() - contact.normal().dot(push)).max(0.0);
            }
            b = b.moved(push);
        }
        Err(format!("{a:?} {b:?} {:?}", a.contacts(&b)))
    });
}

#[test]
fn a_one_sided_edge_never_pushes_backward_and_from_the_front_is_as_a_two_sided_one() {
    check_seeds(4_000, |seed| {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let points: Vec<Vec2> = (-4..=4)
            .map(|x| Vec2::new(f64::from(x) * 1.5, dice.length(-0.5, 0.5)))
            .collect();
        let two_sided = Shape::polyline(&points).unwrap();
        let (one_sided, (kind, radius)) = (
            two_sided.one_sided().unwrap(),
            (dice.below(7), dice.pick(&[0.0, 0.25])),
        );
        let Figure { shape, pose, .. } = Figure::new(&mut dice, kind, radius);
        let contacts =
            |ground, pose| query::contacts(ground, Pose::IDENTITY, &shape, pose, 0.0).unwrap();
        for contact in contacts(
            &one_sided,
            pose.translated([dice.length(-7.0, 7.0), dice.length(-1.0, 2.0)]),
        ) {
            let hitgrid::Part::Edge { index, .. } = contact.part_a() else {
                return Err(format!("{contact:?}"));
            };
            let front = (points[index as usize + 1] - points[index as usize]).perp();
            require!(
                front.dot(contact.normal()) >= -1e-9,
                "{points:?} {shape:?} {contact:?}"
            );
        }

        let pose = pose.translated([dice.length(-3.0, 3.0), 9.0]);
        let hit = query::cast_shape(&shape, pose, [0.0, -20.0], &two_sided, Pose::IDENTITY)
            .unwrap()
            .unwrap();
        let pose = pose.translated([0.0, -hit.distance() - 0.01]);
        let [found, expected] = [&one_sided, &two_sided].map(|ground| contacts(ground, pose));
        // An edge that has the shape's centre behind it does not collide at all.
        let bounds = shape.bounds(pose).unwrap().unwrap();
        let is_in_front = points
            .windows(2)
            .filter(|it| it[1].x >= bounds.min().x && it[0].x <= bounds.max().x)
            .all(|it| (it[1] - it[0]).cross(bounds.center() - it[0]) > 1.0);
        require!(
            !is_in_front || (deepest(&found) - deepest(&expected)).abs() < 1e-12,
            "{found:?}, not {expected:?}"
        );
        Ok(is_in_front)
    });
}

#[test]
fn a_box_sunk_in_a_one_sided_hump_is_pushed_up_by_as_much() {
    let path = [[0, 0], [1, 1], [2, 1], [3, 0], [4, 1], [5, 2], [6, 3]].map(|it| it.map(f64::from));
    for (count, width) in [(6, 2.0), (7, 1.5)] {
        let (ground, block) = (
            Shape::polyline(&path[..count])
                .unwrap()
                .one_sided()
                .unwrap(),
            Shape::rectangle(width, 1.0).unwrap(),
        );
        let found =
            query::contacts(&ground, Pose::IDENTITY, &block, Pose::at([1.5, 1.49]), 0.0).unwrap();
        assert!(
            found.len() == 1
                && found[0].normal() == Vec2::Y
                && (found[0].depth() - 0.01).abs() < 1e-12,
            "{found:?}"
        );
    }
}

#[test]
fn a_compound_of_two_radii_is_as_deep_as_it_is_sunk() {
    let polygon = Shape::polygon([
        [-1.0, -1.0],
        [0.0, -0.5],
        [1.0, 0.5],
        [1.0, 1.0],
        [-1.0, 1.0],
    ])
    .unwrap();
    let capsule = Shape::capsule([0.5, -1.0], [0.0, -0.5], 0.5).unwrap();
    let compound = Shape::compound([
        (Pose::at([0.0, -0.5]), polygon),
        (Pose::at([0.0, 1.0]), capsule),
    ])
    .unwrap();
    let tiles = Shape::tiles(
        [1.0, 1.0],
        [[-2, -1], [-2, 0], [-2, 1], [0, 1], [1, -1], [1, 0]],
    )
    .unwrap();
    let found = query::contacts(
        &compound,
        Pose::IDENTITY,
        &tiles,
        Pose::at([-2.49, 1.5]),
        0.0,
    )
    .unwrap();
    assert!((deepest(&found) - 0.01).abs() < 1e-12, "{found:?}");
}

#[test]
fn a_flush_face_does_not_hide_an_overlap_with_another_child() {
    let post = Shape::capsule([-1.25, -1.25], [-0.5, 1.25], 0.25).unwrap();
    let block = (Pose::at([-0.5, -0.25]), Shape::rectangle(1.0, 1.0).unwrap());
    let compound = Shape::compound([block, (Pose::IDENTITY, post)]).unwrap();
    let rod = Shape::segment([-0.75, 0.25], [1.25, 0.25]).unwrap();
    let in_post = 0.25 - 0.125 / 0.75f64.hypot(2.5);
    for lift in [-1e-9, 0.0, 1e-9] {
        let pose = Pose::at([0.0, lift]);
        let found = query::contacts(&compound, Pose::IDENTITY, &rod, pose, 0.0).unwrap();
        assert!((deepest(&found) - in_post).abs() < 1e-8, "{found:?}");
    }
}

#[test]
fn a_half_plane_is_exact_for_a_normal_of_very_uneven_parts() {
    let plane = Shape::half_plane([1.0, 0.0], [1.0, 1e-170]).unwrap();
    for (y, touches) in [
        (1e-170, false),
        (0.0, true),
        (-1e-170, true),
        (5e-324, false),
    ] {
        assert_eq!(
            query::intersects(&plane, Pose::IDENTITY, &Shape::point(), Pose::at([1.0, y])),
            Ok(touches)
        );
    }
}
