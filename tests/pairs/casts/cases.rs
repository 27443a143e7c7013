//! Rays and shape casts against the cases from GEOS.

use crate::common::cases::{Case, check_all, load, point};
use hitgrid::query::{self, Hit, Motion, Ray};
use hitgrid::{Pose, Shape, ShapeView};
use serde_json::Value;

fn cases() -> Vec<Case> {
    let wanted = |json: &Value| json.get("move").is_some();
    let files = ["casts.jsonl", "reported.jsonl"];
    files.iter().flat_map(|file| load(file, wanted)).collect()
}

fn ensure(holds: bool, what: &str, hit: Option<Hit>) -> Result<(), String> {
    holds
        .then_some(())
        .ok_or_else(|| format!("{what}: {hit:?}"))
}

fn check_fraction(case: &Case, hit: Option<Hit>) -> Result<(), String> {
    let found = hit.map(|hit| hit.fraction().unwrap());
    let right = match (found, case.json["fraction"].as_f64()) {
        (Some(found), Some(expected)) => (found - expected).abs() <= case.tolerance,
        (found, expected) => found == expected,
    };
    ensure(right, "wrong fraction", hit)
}

/// The point is on both shapes, and backing off along the normal opens a gap of that size.
fn check_surface(case: &Case, found: Option<Hit>) -> Result<(), String> {
    let Some(hit) = found.filter(|hit| hit.distance() > 0.0) else {
        return Ok(());
    };
    let (a, b, by) = (&case.a, &case.b, point(&case.json["move"]));
    let there = a.pose.translated(by * hit.fraction().unwrap());
    let rounding = 1e-12 * by.length() + 1e-14 * there.position().length();
    let from =
        |shape, pose| query::distance(&Shape::point(), Pose::at(hit.point()), shape, pose).unwrap();
    ensure(from(&a.shape, there) <= rounding, "point off a", found)?;
    ensure(from(&b.shape, b.pose) <= rounding, "point off b", found)?;
    let step = 1e-7 * by.length();
    let gap = query::distance(
        &a.shape,
        there.translated(hit.normal() * step),
        &b.shape,
        b.pose,
    );
    ensure(
        (gap.unwrap() - step).abs() <= rounding,
        "wrong normal",
        found,
    )?;
    ensure(
        (hit.normal().length() - 1.0).abs() < 1e-14,
        "not unit",
        found,
    )?;
    ensure(hit.normal().dot(by) < 0.0, "normal along the move", found)
}

#[test]
fn shape_casts() {
    check_all(&cases(), |case| {
        let (a, b, by) = (&case.a, &case.b, point(&case.json["move"]));
        let hit = query::cast_shape(&a.shape, a.pose, by, &b.shape, b.pose).unwrap();
        check_fraction(case, hit)?;
        check_surface(case, hit)
    });
}

#[test]
fn rays() {
    let mut cases = cases();
    cases.retain(|case| case.a.shape.view() == ShapeView::Point);
    check_all(&cases, |case| {
        let by = point(&case.json["move"]);
        let ray = Ray::new(case.a.pose.position(), by).unwrap();
        let ray = ray.with_max_distance(by.length()).unwrap();
        let hit = query::cast_ray(ray, &case.b.shape, case.b.pose).unwrap();
        check_fraction(case, hit)?;
        check_surface(case, hit)
    });
}

#[test]
fn times_of_impact_with_the_move_shared_between_both() {
    check_all(&cases(), |case| {
        let (a, b, by) = (&case.a, &case.b, point(&case.json["move"]));
        let motion = |pose: Pose, share: f64| Motion::new(pose, pose.translated(by * share));
        let (forth, back) = (motion(a.pose, 0.25), motion(b.pose, -0.75));
        check_fraction(
            case,
            query::time_of_impact(&a.shape, forth, &b.shape, back).unwrap(),
        )
    });
}
