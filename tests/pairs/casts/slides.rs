//! Casts against the brute-force reference, and against exact fractions for those that start in touch.

use hitgrid::query::{self, Motion};
use hitgrid::{Pose, Rot, Shape, Vec2};

use crate::common::cases::{self, point};
use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, KINDS, Obstacle, check_seeds, pair, require};

fn share(mover: &Figure, by: Vec2, target: &Figure) -> Option<f64> {
    query::cast_shape(&mover.shape, mover.pose, by, &target.shape, target.pose)
        .unwrap()?
        .fraction()
}

#[test]
fn a_slide_ends_where_the_insides_first_overlap() {
    cases::check_all(&cases::load("slides.jsonl", |_| true), |case| {
        let (a, b, by) = (&case.a, &case.b, point(&case.json["move"]));
        for hit in [
            query::cast_shape(&a.shape, a.pose, by, &b.shape, b.pose),
            query::cast_shape(&b.shape, b.pose, -by, &a.shape, a.pose),
        ] {
            let [found, expected] = [
                hit.clone().unwrap().and_then(|it| it.fraction()),
                case.json["fraction"].as_f64(),
            ]
            .map(|it| it.unwrap_or(9.0));
            require!((found - expected).abs() <= case.tolerance, "{hit:?}");
        }
        Ok(())
    });
}

/// Each cast after the first starts where the last one hit, and often runs along what it hit.
#[test]
fn a_chain_of_casts_never_goes_in_and_never_stops_short() {
    check_seeds(2_000, |seed| {
        let ([a, b], mut dice) = pair(seed);
        let mut by = dice.point(1.0) * 16.0;
        let mut b = b.moved(-by / 2.0);
        let (rounding, mut hits) = (0.005 * (a.radius() + b.radius()), 0);
        for leg in 0..4 {
            let obstacle = Obstacle::new(&a, &b);
            if by == Vec2::ZERO || (leg == 0 && obstacle.holds(Vec2::ZERO, -1e-6)) {
                break;
            }
            let (found, context) = (
                share(&b, by, &a),
                format!("leg {leg}, {b:?} by {by:?} at {a:?}"),
            );
            let entry = obstacle
                .spans(by, rounding + 1e-7)
                .into_iter()
                .find(|span| span[1] > 0.0)
                .map_or(f64::INFINITY, |span| span[0]);
            require!(
                found.unwrap_or(1.0) <= entry,
                "late at {found:?}, not {entry}: {context}"
            );
            require!(
                found.is_some() == share(&a, -by, &b).is_some(),
                "not both ways: {context}"
            );
            let Some(found) = found else { break };
            let hit = query::cast_shape(&b.shape, b.pose, by, &a.shape, a.pose)
                .unwrap()
                .unwrap();
            b = b.moved(by * found);
            require!(
                query::distance(&a.shape, a.pose, &b.shape, b.pose).unwrap() < 1e-9,
                "early at {found}: {context}"
            );
            by = if dice.one_in(2) {
                hit.normal().perp() * dice.pick(&[-4.0, 4.0])
            } else {
                dice.point(4.0)
            };
            hits += 1;
        }
        Ok(hits > 1)
    });
}

#[test]
fn a_turn_from_a_touch_hits_only_what_it_presses_into() {
    check_seeds(1_500, |seed| {
        let ([a, b], mut dice) = pair(2 * seed + 1);
        let b = b.moved(Vec2::new(
            dice.length(-3.0, 3.0).round(),
            dice.length(-3.0, 3.0).round(),
        ));
        let by = dice.point(1.0) * 16.0;
        let Some(b) = share(&b.moved(-by), by, &a).map(|share| b.moved(by * (share - 1.0))) else {
            return Ok(false);
        };
        let end = Pose::new(
            b.pose.position() + dice.point(0.25),
            Rot::from_degrees(dice.pick(&[-20.0, 20.0])) * b.pose.rot(),
        );
        let (motion, still) = (Motion::new(b.pose, end), Motion::still(a.pose));
        let distance =
            |time| query::distance(&a.shape, a.pose, &b.shape, motion.pose_at(time)).unwrap();
        let time = query::time_of_impact(&b.shape, motion, &a.shape, still)
            .unwrap()
            .and_then(|it| it.fraction());
        let parts = [1e-7, 1e-5, 1e-3]
            .iter()
            .all(|&time| distance(time) > 1e-3 * time);
        require!(
            !(parts && time.is_some_and(|it| it < 1e-3)),
            "hit at {time:?}: {b:?} to {end:?} at {a:?}"
        );
        // A point that is buried may lie on a seam between pieces, and so in none of them.
        let start = Obstacle::new(&a, &b);
        let is_buried = [1.0, 3.0, 5.0]
            .iter()
            .all(|&it| start.holds(Rot::from_radians(it).apply([1e-6, 0.0]), 0.0));
        for before in [0.25, 0.5, 0.99].map(|share| share * time.unwrap_or(1.0)) {
            let depth = 1e-6 + 0.005 * (a.radius() + b.radius());
            let sunk = |time| {
                Obstacle::new(
                    &a,
                    &Figure {
                        pose: motion.pose_at(time),
                        ..b.clone()
                    },
                )
                .holds(Vec2::ZERO, depth)
            };
            require!(
                is_buried || sunk(0.0) || !sunk(before),
                "sunk before {time:?}: {b:?} to {end:?} at {a:?}"
            );
        }
        Ok(true)
    });
}

#[test]
fn a_box_that_turns_away_from_a_corner_does_not_hit_it() {
    let block = Shape::rectangle(2.0, 2.0).unwrap();
    for target in [
        block.clone(),
        Shape::tiles([1.0, 1.0], [[-1, -1], [0, -1], [0, 0]]).unwrap(),
    ] {
        for degrees in [-30.0, 30.0] {
            let motion = Motion::new(
                Pose::at([2.0, 2.0]),
                Pose::new([2.0, 2.0], Rot::from_degrees(degrees)),
            );
            assert_eq!(
                query::time_of_impact(&block, motion, &target, Motion::still(Pose::IDENTITY)),
                Ok(None)
            );
        }
    }
}

/// The mover pivots about a vertex that lies on the target's outline, so it is in touch throughout.
/// Returns whether the shapes started with no overlap.
fn check_pivot(seed: u64) -> Result<bool, String> {
    let mut dice = Dice::new(seed, Style::Lattice);
    let kinds = [dice.below(6), dice.below(KINDS)];
    let [a, b] = kinds.map(|kind| Figure::new(&mut dice, kind, 0.0));
    let vertices = |it: &Figure| Vec::from_iter(it.vertices().map(|it| it.0));
    let (ring, index) = (&a.pieces[dice.below(a.pieces.len())].0, dice.below(60));
    let [from, to] = [index, index + 1].map(|it| a.pose.apply(ring[it % ring.len()]));
    let pivot = from.lerp(to, dice.pick(&[0.0, 0.5]));
    let shift = b.pose.translated(-dice.pick(&vertices(&b)));
    let shape = Shape::compound([(shift, b.shape.clone())]).unwrap();
    let turn = Rot::from_degrees(dice.pick(&[-170.0, -110.0, 110.0, 170.0]));
    let start = Pose::new(pivot, dice.rot());
    let motion = Motion::new(start, Pose::new(pivot, turn * start.rot()));
    let is_sunk = |time: f64, depth| {
        let pose = motion.pose_at(time) * shift;
        Obstacle::new(&a, &Figure { pose, ..b.clone() }).holds(Vec2::ZERO, depth)
    };
    let has_area = a.shape.area() > 0.0;
    // A segment that is buried along a seam between pieces is in none of them until it turns.
    if !has_area || is_sunk(0.0, 1e-9) || (is_sunk(1e-4, 1e-9) && is_sunk(-1e-4, 1e-9)) {
        return Ok(false);
    }
    let hit = query::time_of_impact(&shape, motion, &a.shape, Motion::still(a.pose)).unwrap();
    let time = hit.and_then(|it| it.fraction());
    // A point that is buried may lie on a seam between pieces, and so in none of them.
    if vertices(&b).len() == 1 && hit.is_some_and(|it| it.started_inside()) {
        return Ok(false);
    }
    let context = format!("{time:?}: {b:?} shifted by {shift:?} on {motion:?} at {a:?}");
    let mut steps = (1..40).map(|it| time.unwrap_or(1.0) * f64::from(it) / 40.0);
    require!(!steps.any(|it| is_sunk(it, 1e-6)), "late at {context}");
    let goes_in = |time: f64| {
        [1e-5, 1e-3, 1e-2]
            .iter()
            .any(|it| is_sunk(time + it, 1e-12))
    };
    // A corner that only brushes past another is a hit too.
    let brushes = |hit: query::Hit| {
        let gap = |time| {
            let (point, pose) = (Pose::at(hit.point()), motion.pose_at(time));
            query::distance(&Shape::point(), point, &shape, pose).unwrap()
        };
        time.is_some_and(|it| gap(it) < 1e-9 && gap(it - 1e-3) > 1e-6 && it > 1e-3)
    };
    require!(
        time.is_none_or(goes_in) || hit.is_some_and(brushes),
        "early at {context}"
    );
    Ok(true)
}

#[test]
fn a_pivot_on_an_outline_agrees_with_small_steps() {
    check_seeds(1_000, |seed| {
        Ok(check_pivot(2 * seed)? | check_pivot(2 * seed + 1)?)
    });
}
