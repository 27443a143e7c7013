//! Convex pairs against answers from GEOS and exact fractions, in both orders.

use crate::common::cases::{self, Case, Placed, number};
use hitgrid::{Manifold, Pose, Shape, query};

/// Wide enough that every case has a contact.
const ANY_GAP: f64 = 1e12;

fn manifold(a: &Placed, b: &Shape, pose_b: Pose, margin: f64) -> Option<Manifold> {
    let found = query::contacts(&a.shape, a.pose, b, pose_b, margin).unwrap();
    assert!(found.len() <= 1, "convex shapes gave {found:?}");
    found.first().copied()
}

fn check(case: &Case, a: &Placed, b: &Placed) -> Result<(), String> {
    let near = |what: &str, got: f64, want: f64| match (got - want).abs() <= case.tolerance {
        true => Ok(()),
        false => Err(format!("{what} is {got}, not {want}")),
    };
    let touching = query::intersects(&a.shape, a.pose, &b.shape, b.pose).unwrap();
    let contact = manifold(a, &b.shape, b.pose, 0.0);
    let distance = query::distance(&a.shape, a.pose, &b.shape, b.pose).unwrap();
    let expected = case.json["touching"].as_bool().unwrap_or(touching);
    if [touching, contact.is_some(), distance == 0.0] != [expected; 3] {
        return Err(format!(
            "touching is {touching}, at distance {distance}, with {contact:?}"
        ));
    }
    near("the distance", distance, number(&case.json["distance"]))?;

    let wide = manifold(a, &b.shape, b.pose, ANY_GAP).ok_or("no contact within any margin")?;
    for contact in contact.into_iter().chain([wide]) {
        near(
            "the separation",
            contact.separation(),
            number(&case.json["separation"]),
        )?;
        let unit = (contact.normal().length() - 1.0).abs() < 1e-14;
        unit.then_some(())
            .ok_or("the normal is not of unit length")?;
        let moved = b.pose.translated(contact.normal() * -contact.separation());
        let after = manifold(a, &b.shape, moved, ANY_GAP).unwrap();
        near("the separation after the move", after.separation(), 0.0)?;
        for point in contact.points() {
            for body in [a, b] {
                let at = Pose::at(point.position());
                let off = query::distance(&Shape::point(), at, &body.shape, body.pose).unwrap();
                let excess = off - point.separation().abs() / 2.0;
                near("a point's excess distance", excess.max(0.0), 0.0)?;
            }
        }
    }
    Ok(())
}

fn check_file(file: &str) {
    let cases = cases::load(file, |json| json.get("separation").is_some());
    cases::check_all(&cases, |case| {
        check(case, &case.a, &case.b).and(check(case, &case.b, &case.a))
    });
}

#[test]
fn generated_pairs() {
    check_file("convex.jsonl");
}

#[test]
fn pairs_that_other_libraries_got_wrong() {
    check_file("reported.jsonl");
}

/// The line between the nearest corners is a face normal, but those corners are not what touches.
#[test]
fn corners_in_line_with_a_face_normal() {
    check_file("ties.jsonl");
}
