//! Casts against the contact tests, on pairs where exact touches and ties are common.

use crate::common::cases::{Case, check_all, load};
use hitgrid::query::{self, Hit, Motion, Ray};
use hitgrid::{Pose, Rot, Shape, Vec2};

const MOVES: [[f64; 2]; 4] = [[8.0, 0.0], [8.0, 8.0], [8.0, 4.0], [6.0, -8.0]];

fn lattice_cases() -> Vec<Case> {
    // The other scales have other tolerances.
    let wanted = |json: &serde_json::Value| json["tolerance"] == 1e-9;
    let files = ["convex.jsonl", "concave.jsonl"];
    files.iter().flat_map(|file| load(file, wanted)).collect()
}

fn check_moves(check: impl Fn(&Case, Vec2, Option<Hit>) -> Result<(), String>) {
    check_all(&lattice_cases(), |case| {
        for quarter in [0.0, 90.0, 180.0, 270.0] {
            for by in MOVES.map(|by| Rot::from_degrees(quarter).apply(by)) {
                let (a, b) = (&case.a, &case.b);
                let hit = query::cast_shape(&a.shape, a.pose, by, &b.shape, b.pose).unwrap();
                check(case, by, hit).map_err(|what| format!("{what}: {by:?} {hit:?}"))?;
            }
        }
        Ok(())
    });
}

fn gap(case: &Case, by: Vec2) -> f64 {
    query::distance(
        &case.a.shape,
        case.a.pose.translated(by),
        &case.b.shape,
        case.b.pose,
    )
    .unwrap()
}

fn depth(case: &Case, by: Vec2) -> f64 {
    let (a, b) = (&case.a, &case.b);
    let contacts = query::contacts(&a.shape, a.pose.translated(by), &b.shape, b.pose, 0.0);
    contacts
        .unwrap()
        .iter()
        .map(|contact| contact.depth())
        .fold(0.0, f64::max)
}

/// Sixty-fourths of the move, up to the hit.
fn before(by: Vec2, hit: Option<Hit>) -> impl Iterator<Item = Vec2> {
    let end = hit.map_or(2.0, |hit| hit.fraction().unwrap() - 1e-12);
    let shares = (1..=64).map(|step| f64::from(step) / 64.0);
    shares
        .take_while(move |&share| share < end)
        .map(move |share| by * share)
}

#[test]
fn from_apart_the_hit_is_the_first_touch() {
    check_moves(|case, by, hit| {
        if gap(case, Vec2::ZERO) < 1e-9 {
            Ok(())
        } else if before(by, hit).any(|moved| gap(case, moved) == 0.0) {
            Err("touches sooner".into())
        } else if hit.is_some_and(|hit| gap(case, by * hit.fraction().unwrap()) > 1e-12) {
            Err("does not touch".into())
        } else {
            Ok(())
        }
    });
}

#[test]
fn from_a_touch_the_hit_is_the_first_overlap() {
    check_moves(|case, by, hit| {
        let is_thin = |name: &str| ["point", "segment", "polyline", "line"].contains(&name);
        let can_be_deep = !case.json["name"].as_str().unwrap().split('-').all(is_thin);
        if !can_be_deep || gap(case, Vec2::ZERO) > 0.0 || depth(case, Vec2::ZERO) > 1e-12 {
            Ok(())
        } else if before(by, hit).any(|moved| depth(case, moved) > 1e-9) {
            Err("overlaps sooner".into())
        } else if hit.is_some_and(|hit| depth(case, by * (hit.fraction().unwrap() + 1e-4)) < 1e-12)
        {
            Err("does not overlap".into())
        } else {
            Ok(())
        }
    });
}

/// Every query between two shapes, with the scene scaled by `k`.
fn scaled_hits(kinds: [usize; 2], offset: Vec2, k: f64) -> [Option<Hit>; 3] {
    let spiky = [[0.0, 0.0], [1.0, 0.3], [0.2, 0.4], [-0.3, 1.0]].map(|p| Vec2::from(p) * k);
    let [a, b] = kinds.map(|kind| {
        match kind {
            0 => Ok(Shape::point()),
            1 => Shape::circle(0.7 * k),
            2 => Shape::rectangle(k, 0.0),
            3 => Shape::capsule(spiky[1], spiky[3], 0.2 * k),
            4 => Shape::polygon(spiky),
            5 => Shape::polyline(spiky),
            6 => Shape::tiles([k, k], [[0, 0], [-1, 1]]),
            7 => Shape::line(spiky[0], spiky[1]),
            _ => Shape::half_plane(spiky[2], [1.0, -2.0]),
        }
        .unwrap()
    });
    let (start, by) = (
        Pose::new(offset * k, Rot::from_degrees(20.0)),
        Vec2::new(9.0, -7.0) * k,
    );
    let motion = Motion::new(
        start,
        Pose::new(start.position() + by, Rot::from_degrees(150.0)),
    );
    let ray = Ray::new(start.position(), by).unwrap().outlines_only();
    [
        query::cast_ray(ray, &b, Pose::IDENTITY),
        query::cast_shape(&a, start, by, &b, Pose::IDENTITY),
        query::time_of_impact(&a, motion, &b, Motion::still(Pose::IDENTITY)),
    ]
    .map(Result::unwrap)
}

#[test]
fn scaling_by_a_power_of_two_scales_the_hit() {
    for kinds in (0..81).map(|pair| [pair / 9, pair % 9]) {
        for offset in [Vec2::ZERO, Vec2::new(0.1, 0.2), Vec2::new(-4.0, 3.4)] {
            let unscaled = |k: f64| {
                let seen = |hit: Hit| (hit.distance() / k, hit.point() / k, hit.normal());
                scaled_hits(kinds, offset, k).map(|hit| hit.map(seen))
            };
            for exponent in [-300, -40, 35] {
                assert_eq!(
                    unscaled(2f64.powi(exponent)),
                    unscaled(1.0),
                    "{kinds:?} {offset:?}"
                );
            }
            for hit in scaled_hits(kinds, offset, 1e-300).into_iter().flatten() {
                assert!(
                    (hit.distance() + hit.point().length()).is_finite(),
                    "{kinds:?}"
                );
                assert!(
                    (hit.normal().length() - 1.0).abs() < 1e-9,
                    "{kinds:?} {hit:?}"
                );
            }
        }
    }
}
