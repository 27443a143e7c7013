//! The one property of a step that the public API cannot reach.

use proptest::prelude::*;

use crate::testing::{seeded, simd_levels};
use crate::{Body, Pose, Rot, Shape, World};

/// Half of the numbers are on a lattice, where exact touches and ties are common.
fn number(steps: i32, step: f64) -> impl Strategy<Value = f64> {
    let lattice = (0..steps).prop_map(move |k| f64::from(k) * step);
    prop_oneof![lattice, 0.0..f64::from(steps) * step]
}

/// The first two of the kinds are circles, and those from 16 on are concave.
fn body(kinds: u8) -> impl Strategy<Value = Body> {
    let sizes = [number(6, 0.25), number(6, 0.25)];
    let pose = ([number(24, 0.5), number(24, 0.5)], number(4, 90.0));
    (0..kinds, sizes, pose).prop_map(|(kind, [x, y], (position, degrees))| {
        let corner = |k| {
            Rot::from_degrees(360.0 * f64::from(k) / f64::from(kind - 5)).apply([x + 0.25, 0.0])
        };
        // The larger has edges for three packets.
        let star = |corners: u8| {
            (0..corners).map(move |k| {
                let radius = 0.25 + if k % 2 == 0 { x + y + 0.25 } else { y };
                Rot::from_degrees(360.0 * f64::from(k) / f64::from(corners)).apply([radius, 0.0])
            })
        };
        let bar = |at, [w, h]: [f64; 2]| (Pose::at(at), Shape::rectangle(w, h).unwrap());
        let shape = match kind {
            0 | 1 => Shape::circle(x),
            2 | 3 => Shape::rectangle(x, y),
            4 => Shape::rectangle(x, y).and_then(|shape| shape.rounded(0.25)),
            5 | 6 => Shape::capsule([-x, 0.0], [x, 0.0], y / 2.0),
            7 => Shape::segment([0.0, y], [8.0 * x, 0.0]),
            8..16 => Shape::polygon((0..kind - 5).map(corner)),
            16 => Shape::polygon(star(8)),
            17 => Shape::polygon(star(40)),
            18 => Shape::polyline(star(12)).and_then(|shape| shape.rounded(y / 4.0)),
            19 => Shape::compound([bar([0.0, 0.0], [2.0, 0.5]), bar([x, y], [0.5, 2.0])]),
            _ => Shape::tiles([x + 0.25, 0.5], [[0, 0], [1, 0], [1, 1]]),
        };
        Body::new(
            shape.unwrap(),
            Pose::new(position, Rot::from_degrees(degrees)),
        )
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_simd_level_gives_the_same_bits(
        bodies in prop_oneof![1 => Just(2), 2 => Just(16), 1 => Just(21)]
            .prop_flat_map(|kinds| prop::collection::vec(body(kinds), 1..250)),
        margin in prop_oneof![Just(0.0), Just(0.25)],
    ) {
        let steps = |simd| {
            let mut world = World::new().with_contact_margin(margin).unwrap();
            world.storage.simd = simd;
            let ids: Vec<_> = bodies.iter().map(|body| world.insert(body.clone()).unwrap()).collect();
            // Printing keeps every bit, even a zero's sign.
            [1, 5].map(|stride| {
                for &id in ids.iter().step_by(stride) {
                    world.translate(id, [0.5, -0.25]).unwrap();
                }
                format!("{:?}", world.step())
            })
        };
        let results: Vec<_> = simd_levels().into_iter().map(steps).collect();
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}
