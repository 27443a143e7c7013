//! Concave pairs against answers from GEOS and exact fractions, in both orders.

mod common;

use common::cases::{self, Case, Placed, number};
use hitgrid::{Manifold, Pose, Shape, ShapeView, query};

fn check(case: &Case, a: &Placed, b: &Placed) -> Result<(), String> {
    let near = |what: &str, got: f64, want: f64| match (got - want).abs() <= case.tolerance {
        true => Ok(()),
        false => Err(format!("{what} is {got}, not {want}")),
    };
    let contacts = |margin| query::contacts(&a.shape, a.pose, &b.shape, b.pose, margin).unwrap();
    let touching = query::intersects(&a.shape, a.pose, &b.shape, b.pose).unwrap();
    let distance = query::distance(&a.shape, a.pose, &b.shape, b.pose).unwrap();
    let found = contacts(0.0);
    let expected = case.json["touching"].as_bool().unwrap_or(touching);
    if [touching, !found.is_empty(), distance == 0.0] != [expected; 3] {
        return Err(format!(
            "touching is {touching}, at distance {distance}, with {found:?}"
        ));
    }
    near("the distance", distance, number(&case.json["distance"]))?;

    let least = |found: &[Manifold]| {
        found
            .iter()
            .map(Manifold::separation)
            .fold(f64::MAX, f64::min)
    };
    let wide = contacts(2.0 * distance + case.tolerance);
    if !touching {
        near("the least separation", least(&wide), distance)?;
    }
    for contact in found.iter().chain(&wide) {
        near(
            "a normal's length",
            (contact.normal().length() - 1.0) * case.tolerance * 1e14,
            0.0,
        )?;
        for point in contact.points() {
            let on_a_surface = [(a, -0.5), (b, 0.5)].into_iter().any(|(body, share)| {
                let at = Pose::at(point.position() + contact.normal() * point.separation() * share);
                query::distance(&Shape::point(), at, &body.shape, body.pose).unwrap()
                    <= case.tolerance
            });
            on_a_surface
                .then_some(())
                .ok_or(format!("{contact:?} is on neither shape"))?;
        }
    }
    if let ShapeView::Circle { radius, .. } = a.shape.view() {
        let from_center = query::distance(&Shape::point(), a.pose, &b.shape, b.pose).unwrap();
        if touching && from_center > case.tolerance {
            near("a circle's depth", -least(&found), radius - from_center)?;
        }
    }
    Ok(())
}

fn check_file(file: &str) {
    let cases = cases::load(file, |json| {
        json.get("separation").is_none() && json.get("move").is_none()
    });
    cases::check_all(&cases, |case| {
        check(case, &case.a, &case.b).and(check(case, &case.b, &case.a))
    });
}

#[test]
fn generated_pairs() {
    check_file("concave.jsonl");
}

#[test]
fn pairs_that_other_libraries_got_wrong() {
    check_file("reported.jsonl");
}
