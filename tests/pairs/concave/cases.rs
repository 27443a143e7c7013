//! Concave pairs against answers from GEOS and exact fractions, in both orders.

use crate::common::cases::{self, Case, Placed, number};
use crate::common::dice::{Dice, Style};
use hitgrid::{Manifold, Pose, Rot, Shape, ShapeView, Vec2, query};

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

/// The contacts of unposed shapes in both orders, each checked to lie by both shapes.
fn both_ways(a: &Shape, b: &Shape) -> [Vec<Manifold>; 2] {
    [[a, b], [b, a]].map(|[a, b]| {
        let found = query::contacts(a, Pose::IDENTITY, b, Pose::IDENTITY, 0.0)
            .unwrap()
            .to_vec();
        for (contact, shape) in found
            .iter()
            .flat_map(|contact| [(contact, a), (contact, b)])
        {
            for point in contact.points() {
                let at = Pose::at(point.position());
                let away = query::distance(&Shape::point(), at, shape, Pose::IDENTITY).unwrap();
                assert!(
                    away <= contact.depth() + 1e-12,
                    "{contact:?} is {away} away"
                );
            }
        }
        found
    })
}

fn deepest(found: &[Manifold]) -> f64 {
    found.iter().map(Manifold::depth).fold(0.0, f64::max)
}

fn tiles(cells: &[[i32; 2]]) -> Shape {
    Shape::tiles([1.0, 1.0], cells.iter().copied()).unwrap()
}

#[test]
fn a_touch_does_not_hide_a_buried_piece() {
    let host =
        Shape::polygon([[2.0, 4.0], [1.0, 0.5], [4.0, 0.0], [4.0, 1.0], [2.5, 3.0]]).unwrap();
    for found in both_ways(&tiles(&[[0, 3], [0, 0], [2, 1]]), &host) {
        // The tile's corner (2, 1) must pass the edge from (4, 1) to (2.5, 3).
        assert!((1.0..=1.6 + 1e-12).contains(&deepest(&found)), "{found:?}");
    }
}

#[test]
fn a_buried_body_is_not_pushed_from_an_inner_child() {
    let ball = Shape::circle(0.5).unwrap();
    let block = (Pose::IDENTITY, Shape::rectangle(10.0, 10.0).unwrap());
    let rounded = Shape::rectangle(1.0, 1.0).unwrap().rounded(0.1).unwrap();
    for inner in [ball.clone(), rounded] {
        let host = Shape::compound([block.clone(), (Pose::at([1.0, 0.0]), inner)]).unwrap();
        for (body, x) in [ball.clone(), Shape::rectangle(1.0, 1.0).unwrap()]
            .iter()
            .flat_map(|body| [(body, 0.1), (body, 0.9)])
        {
            let found =
                query::contacts(&host, Pose::IDENTITY, body, Pose::at([x, 0.0]), 0.0).unwrap();
            assert_eq!(found.len(), 1, "{found:?}");
            assert_eq!(found[0].normal(), Vec2::X);
            assert!((found[0].depth() - (5.5 - x)).abs() < 1e-12, "{found:?}");
        }
    }
}

#[test]
fn overlaps_with_flush_edges_have_depth() {
    let maze = [
        [3, 2],
        [3, 3],
        [0, 2],
        [3, 0],
        [2, 1],
        [1, 2],
        [1, 3],
        [0, 3],
        [1, 0],
    ];
    let block = Shape::polygon([[2.5, 1.0], [3.0, 1.0], [3.0, 2.5], [2.5, 2.5]]).unwrap();
    let kite = Shape::polygon([[-1.0, -1.0], [-0.5, -0.5], [1.5, 1.0], [1.5, 0.0]]).unwrap();
    let path = Shape::polyline([
        [2.5, 0.5],
        [2.5, 1.0],
        [3.0, 1.0],
        [-0.5, -0.5],
        [-0.5, 2.0],
    ])
    .unwrap();
    for (a, b, depths) in [
        (
            tiles(&[[2, 1], [3, 3], [0, 3], [2, 2]]),
            tiles(&[[0, 1], [3, 3], [2, 3], [0, 2]]),
            1.0..=1.0,
        ),
        (tiles(&maze), block, 0.5..=1.0),
        (kite, path, 0.25..=2.0),
    ] {
        for found in both_ways(&a, &b) {
            assert!(depths.contains(&deepest(&found)), "{found:?}");
        }
    }
}

#[test]
fn maps_have_depth_exactly_when_they_share_a_tile() {
    let cells = |bits: u32| -> Vec<[i32; 2]> {
        (0..9)
            .filter(|i| bits >> i & 1 == 1)
            .map(|i| [i % 3, i / 3])
            .collect()
    };
    for (a, b) in (1..512)
        .step_by(5)
        .flat_map(|a| (1..512).step_by(11).map(move |b| (a, b)))
    {
        let [one, other] = [a, b].map(|bits| tiles(&cells(bits)));
        let found = query::contacts(&one, Pose::IDENTITY, &other, Pose::IDENTITY, 0.0).unwrap();
        assert_eq!(
            deepest(&found) > 1e-9,
            a & b != 0,
            "{:?}, {:?}: {found:?}",
            cells(a),
            cells(b)
        );
    }
}

#[test]
fn a_vertex_that_overhangs_its_face_gives_a_point_by_both_shapes() {
    let path = Shape::polyline([[0.5, -2.0], [1.0, 0.0], [1.0, 2.0]]).unwrap();
    let capsule = Shape::capsule([0.0, -2.0], [1.0, 0.5], 0.25).unwrap();
    for found in both_ways(&path, &capsule) {
        assert!(deepest(&found) >= 0.25 - 1e-12, "{found:?}");
    }
}

#[test]
fn a_floor_rounded_to_f32_gives_one_contact() {
    for degrees in [7.0, 17.3, 133.7] {
        let slope = Rot::from_degrees(degrees);
        let vertex = |x: i32| {
            let exact = slope.apply([f64::from(x), 0.0]);
            [exact.x, exact.y].map(|at| f64::from(at as f32))
        };
        let floor = Shape::polyline((-12..=12).map(vertex)).unwrap();
        for body in [
            Shape::circle(0.5),
            Shape::rectangle(1.0, 1.0),
            Shape::rectangle(3.3, 1.0),
            Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.5),
        ]
        .map(Result::unwrap)
        {
            for step in -32..=32 {
                let pose = Pose::new(slope.apply([f64::from(step) / 4.0, 0.49]), slope);
                let found = query::contacts(&floor, Pose::IDENTITY, &body, pose, 0.0).unwrap();
                assert_eq!(found.len(), 1, "{body:?} at {step}: {found:?}");
                assert!((found[0].depth() - 0.01).abs() < 1e-5, "{found:?}");
            }
        }
    }
}

#[test]
fn a_point_is_no_farther_from_either_shape_than_its_separation() {
    // These reach a buried tile, an inside corner of a polyline and the end of a one-sided one.
    let rare = [20_126, 64_511, 101_555, 45_933, 27_075];
    for seed in (0..10_000).chain(rare) {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let (a, b) = (dice.shape(1.5), dice.shape(1.5));
        let (pose_a, pose_b) = (dice.pose(1.0), dice.pose(1.0));
        let margin = dice.pick(&[0.0, 0.0, 0.25]);
        for contact in query::contacts(&a, pose_a, &b, pose_b, margin).unwrap() {
            let leeway = if contact.is_one_sided() {
                margin / 2.0
            } else {
                0.0
            };
            for point in contact.points() {
                let at = Pose::at(point.position());
                let away = |shape, pose| query::distance(&Shape::point(), at, shape, pose).unwrap();
                let away = away(&a, pose_a).max(away(&b, pose_b));
                assert!(
                    away <= point.separation().abs().max(leeway) + 1e-12,
                    "seed {seed}: {contact:?} is {away} away"
                );
            }
        }
    }
}

#[test]
fn a_piece_slightly_larger_than_its_hole_is_only_slightly_deep() {
    const EXCESS: f64 = 1e-3;
    for seed in 0..2000 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let (corners, half) = (dice.pick(&[3, 4, 5, 8, 40]), dice.range(0.5, 1.0));
        let hole = dice.ring(corners, Vec2::new(1.0, half));
        let grown = |factor: f64| hole.iter().map(move |&corner| corner * factor);
        let host = Shape::polygon_with_holes(grown(dice.pick(&[1.2, 3.0])), [&hole]).unwrap();
        let piece = Shape::polygon(grown(1.0 + EXCESS)).unwrap();
        let (pose, nudge) = (dice.pose(2.0), dice.point(EXCESS) * dice.pick(&[0.0, 1.0]));
        let found = query::contacts(&host, pose, &piece, pose.translated(nudge), 0.0).unwrap();
        let depth = deepest(&found);
        assert!(
            depth > 0.0 && depth <= EXCESS + nudge.length() + 1e-12,
            "seed {seed}: {found:?}"
        );
    }
}
