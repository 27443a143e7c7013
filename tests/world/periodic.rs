//! Periodic worlds, against brute force over the images.

use hitgrid::query::{self, Ray};
use hitgrid::{
    Body, BodyId, BodyRef, Bounds, Character, Error, Mover, Pose, QueryFilter, Shape, Vec2, World,
};

use crate::common::dice::{Dice, Style};

const PERIODS: [[Option<f64>; 2]; 3] = [
    [Some(12.0), Some(9.5)],
    [Some(7.0), None],
    [None, Some(16.0)],
];

/// The shifts that bring `position` within `laps` periods of `near`.
fn shifts(world: &World, position: Vec2, near: Vec2, laps: i32) -> Vec<Vec2> {
    let along = |period: Option<f64>, offset: f64| match period {
        Some(length) => (-laps..=laps)
            .map(|lap| ((offset / length).round() + f64::from(lap)) * length + 0.0)
            .collect(),
        None => vec![0.0],
    };
    let ([x, y], offset) = (world.period(), near - position);
    let (xs, ys): (Vec<f64>, Vec<f64>) = (along(x, offset.x), along(y, offset.y));
    xs.iter()
        .flat_map(|&x| ys.iter().map(move |&y| Vec2::new(x, y)))
        .collect()
}

fn images(world: &World, body: BodyRef<'_>, near: Vec2, laps: i32) -> Vec<Pose> {
    let shifts = shifts(world, body.pose().position(), near, laps);
    shifts
        .into_iter()
        .map(|shift| body.pose().translated(shift))
        .collect()
}

fn crowd(seed: u64, count: usize) -> (World, Vec<BodyId>, Dice) {
    let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize / 3 % 2]);
    let mut world = World::new()
        .with_period(PERIODS[seed as usize % 3])
        .unwrap();
    world
        .set_contact_margin(dice.pick(&[0.0, 0.0, 0.25]))
        .unwrap();
    let (only_discs, mut ids) = (seed % 5 == 4, Vec::new());
    while ids.len() < count {
        let mut pose = dice.pose(8.0);
        for (period, axis) in world.period().into_iter().zip([Vec2::X, Vec2::Y]) {
            pose = pose
                .translated(axis * period.unwrap_or(0.0) * dice.pick(&[0.0, 0.0, -3.0, 1000.0]));
        }
        let size = dice.pick(&[0.5, 1.0, 1.0, 2.0]);
        let shape = if only_discs {
            Shape::circle(dice.length(0.0, 1.5 * size)).unwrap()
        } else {
            dice.shape(size)
        };
        let body = match dice.below(8) {
            0 if size < 2.0 => Body::fixed(shape, pose),
            1 => Body::new(shape, pose).sensor(),
            _ => Body::new(shape, pose),
        };
        ids.extend(world.insert(body));
    }
    (world, ids, dice)
}

#[test]
fn steps_agree_with_brute_force_over_the_images() {
    for seed in 0..30 {
        let (mut world, ids, mut dice) = crowd(seed, 50);
        for frame in 0..8 {
            for &id in &ids {
                let reach =
                    dice.pick(&[0.0, 0.13, 0.13, 0.3]) * if dice.one_in(40) { 100.0 } else { 1.0 };
                world.translate(id, dice.point(reach)).unwrap();
            }
            if frame == 5 {
                world
                    .set_period(world.period().map(|it| it.map(|it| it + 0.25)))
                    .unwrap();
            }
            let (mut expected, mut sensed) = (Vec::new(), Vec::new());
            for (a, b) in world
                .bodies()
                .flat_map(|a| world.bodies().map(move |b| (a, b)))
            {
                if a.id() >= b.id() || (a.is_fixed() && b.is_fixed()) {
                    continue;
                }
                for shift in shifts(&world, b.pose().position(), a.pose().position(), 1) {
                    let (image, margin) = (b.pose().translated(shift), world.contact_margin());
                    for manifold in
                        query::contacts(a.shape(), a.pose(), b.shape(), image, margin).unwrap()
                    {
                        match a.is_sensor() || b.is_sensor() {
                            true => sensed.push([a.id(), b.id()]),
                            false => expected.push(([a.id(), b.id()], shift, manifold)),
                        }
                    }
                }
            }
            sensed.dedup();
            let pairs = world.clone().step_pairs();
            let contacts = world.step();
            let found: Vec<_> = contacts
                .iter()
                .map(|it| ([it.a(), it.b()], it.shift(), *it.manifold()))
                .collect();
            for (found, expected) in found.iter().zip(&expected) {
                assert_eq!(found, expected, "seed {seed}, frame {frame}");
            }
            assert_eq!(found.len(), expected.len(), "seed {seed}, frame {frame}");
            assert!(
                contacts
                    .overlaps()
                    .iter()
                    .map(|it| [it.a(), it.b()])
                    .eq(sensed),
                "seed {seed}"
            );
            expected.dedup_by_key(|it| (it.0, it.1));
            let images = pairs.images().map(|(it, shift)| ([it.a(), it.b()], shift));
            assert!(
                images.eq(expected.iter().map(|it| (it.0, it.1))),
                "seed {seed}"
            );
            let bytes = postcard::to_stdvec(&pairs).unwrap();
            assert_eq!(postcard::from_bytes(&bytes), Ok(pairs.clone()));
            expected.dedup_by_key(|it| it.0);
            assert!(
                pairs
                    .iter()
                    .map(|it| [it.a(), it.b()])
                    .eq(expected.iter().map(|it| it.0)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_large_periodic_box_of_discs_agrees_with_the_minimum_image() {
    let (side, mut dice) = (130.0, Dice::new(1, Style::Smooth));
    let mut world = World::new().with_period([Some(side); 2]).unwrap();
    let mut positions: Vec<Vec2> = (0..10_000).map(|_| dice.point(3.0 * side)).collect();
    let velocities: Vec<Vec2> = positions.iter().map(|_| dice.point(0.05)).collect();
    let disc = |&at: &Vec2| {
        world
            .insert(Body::new(Shape::circle(0.5).unwrap(), Pose::at(at)))
            .unwrap()
    };
    let ids: Vec<BodyId> = positions.iter().map(disc).collect();
    for _ in 0..40 {
        positions
            .iter_mut()
            .zip(&velocities)
            .for_each(|(at, by)| *at += *by);
        world.set_positions(&ids, &positions).unwrap();
        world.step();
    }
    let wrap = |it: f64| it - side * (it / side).round();
    let pairs = (0..ids.len()).flat_map(|a| (a + 1..ids.len()).map(move |b| [a, b]));
    let expected = pairs.filter(|&[a, b]| {
        let offset = positions[b] - positions[a];
        wrap(offset.x).abs() <= 1.0 && wrap(offset.x).hypot(wrap(offset.y)) <= 1.0
    });
    assert!(
        world
            .step()
            .iter()
            .map(|it| [it.a().index(), it.b().index()])
            .eq(expected)
    );
}

#[test]
fn queries_agree_with_brute_force_over_the_images() {
    let any = QueryFilter::new().with_sensors();
    for seed in 0..24 {
        let (mut world, _, mut dice) = crowd(seed, [4, 30][seed as usize % 2]);
        if seed % 4 < 2 {
            world.step();
        }
        let point = Shape::point();
        for round in 0..25 {
            let (shape, pose, by) = (dice.shape(1.0), dice.pose(30.0), dice.point(20.0));
            let (at, context) = (pose.position(), format!("seed {seed}, round {round}"));
            let all = |laps, ask: &dyn Fn(&Shape, Pose) -> Option<f64>| {
                let least = |body: BodyRef<'_>| {
                    let values = images(&world, body, at, laps)
                        .into_iter()
                        .filter_map(|it| ask(body.shape(), it));
                    Some((body.id(), values.min_by(f64::total_cmp)?))
                };
                world.bodies().filter_map(least).collect::<Vec<_>>()
            };
            let ids =
                |found: Vec<(BodyId, f64)>| found.into_iter().map(|it| it.0).collect::<Vec<_>>();
            let least =
                |found: &[(BodyId, f64)]| found.iter().map(|it| it.1).min_by(f64::total_cmp);
            let touching = |shape: &Shape, pose: Pose| {
                ids(all(2, &|other, image| {
                    query::intersects(shape, pose, other, image)
                        .unwrap()
                        .then_some(0.0)
                }))
            };

            assert_eq!(
                world.bodies_touching(&shape, pose, any).unwrap(),
                touching(&shape, pose),
                "{context}"
            );
            assert_eq!(
                world.touches_any(&shape, pose, any).unwrap(),
                !touching(&shape, pose).is_empty()
            );
            assert_eq!(
                world.bodies_at(at, any).unwrap(),
                touching(&point, Pose::at(at)),
                "{context}"
            );
            let (bounds, square) = (
                Bounds::new(at - Vec2::new(2.0, 1.0), at + Vec2::new(2.0, 1.0)),
                Shape::rectangle(4.0, 2.0).unwrap(),
            );
            assert_eq!(
                world.bodies_in(bounds, any).unwrap(),
                touching(&square, Pose::at(at)),
                "{context}"
            );
            for found in world.contacts_with(&shape, pose, 0.0, any).unwrap() {
                let body = world.body(found.body()).unwrap();
                let image = body.pose().translated(found.shift());
                assert!(
                    query::contacts(&shape, pose, body.shape(), image, 0.0)
                        .unwrap()
                        .contains(&found),
                    "{context}"
                );
            }

            let distances = all(2, &|other, image| {
                query::distance(&point, Pose::at(at), other, image).ok()
            });
            let nearest = world.nearest(at, any).unwrap();
            assert_eq!(
                nearest.map(|it| it.distance()),
                least(&distances),
                "{context}"
            );
            let within = world.bodies_within(at, 9.0, any).unwrap();
            let bodies = std::collections::BTreeSet::from_iter(within.iter().map(|it| it.body()));
            assert_eq!(
                bodies.len(),
                distances.iter().filter(|it| it.1 <= 9.0).count(),
                "{context}"
            );

            let casts = all(4, &|other, image| {
                Some(
                    query::cast_shape(&shape, pose, by, other, image)
                        .unwrap()?
                        .distance(),
                )
            });
            assert_eq!(
                world
                    .cast_shape(&shape, pose, by, any)
                    .unwrap()
                    .map(|it| it.distance()),
                least(&casts),
                "{context}"
            );
            let Ok(ray) = Ray::between(at, at + by) else {
                continue;
            };
            let hits = all(4, &|other, image| {
                Some(query::cast_ray(ray, other, image).unwrap()?.distance())
            });
            assert_eq!(
                world.cast_ray(ray, any).map(|it| it.distance()),
                least(&hits),
                "{context}"
            );
            assert_eq!(world.cast_ray_all(ray, any).len(), hits.len(), "{context}");
        }
    }
}

#[test]
fn an_endless_ray_that_meets_nothing_ends() {
    let mut world = World::new().with_period([Some(10.0); 2]).unwrap();
    world
        .insert(Body::new(Shape::circle(0.5).unwrap(), Pose::at([5.0, 5.0])))
        .unwrap();
    let cast =
        |from: [f64; 2]| world.cast_ray(Ray::new(from, [1.0, 0.0]).unwrap(), QueryFilter::new());
    assert!(cast([0.0, 1.0]).is_none());
    assert_eq!(
        cast([6.0, 25.0]).map(|it| (it.distance(), it.shift())),
        Some((8.5, Vec2::new(10.0, 20.0)))
    );
}

#[test]
fn bullets_hit_across_the_seam() {
    for seed in 0..18 {
        let (mut world, _, mut dice) = crowd(seed, 12);
        world.set_contact_margin(0.0).unwrap();
        let (shape, pose, by) = (
            Shape::circle(0.125).unwrap(),
            Pose::at(dice.point(20.0)),
            dice.point(25.0),
        );
        let struck = |body: &BodyRef<'_>| {
            let hit = |image| query::cast_shape(&shape, pose, by, body.shape(), image).unwrap();
            images(&world, *body, pose.position(), 5)
                .into_iter()
                .any(|image| hit(image).is_some())
        };
        let expected: Vec<BodyId> = world.bodies().filter(struck).map(BodyRef::id).collect();
        let bullet = world
            .insert(Body::new(shape.clone(), pose).bullet())
            .unwrap();
        world.step();
        world.translate(bullet, by).unwrap();
        let mut found: Vec<BodyId> = world
            .step()
            .impacts()
            .iter()
            .map(|it| it.target())
            .collect();
        found.sort();
        found.dedup();
        assert_eq!(found, expected, "seed {seed}");
    }
}

fn floors() -> [Shape; 5] {
    [
        Shape::polygon([[0.0, -1.0], [10.0, -1.0], [10.0, 0.0], [0.0, 0.0]]),
        Shape::tiles([1.0, 1.0], (0..10).map(|x| [x, -1])),
        Shape::segment([0.0, 0.0], [10.0, 0.0]),
        Shape::polyline([[0.0, 0.0], [4.0, 0.0], [10.0, 0.0]]),
        Shape::half_plane([0.0, 0.0], [0.0, 1.0]),
    ]
    .map(Result::unwrap)
}

#[test]
fn a_floor_as_wide_as_the_period_has_no_seam() {
    for floor in floors() {
        for shape in [
            Shape::rectangle(1.0, 1.0).unwrap(),
            Shape::circle(0.5).unwrap(),
        ] {
            let mut world = World::new().with_period([Some(10.0), None]).unwrap();
            world
                .insert(Body::fixed(floor.clone(), Pose::IDENTITY))
                .unwrap();
            let id = world
                .insert(Body::new(shape.clone(), Pose::IDENTITY))
                .unwrap();
            for x in [-0.5, -0.48, -0.1, 0.0, 0.1, 0.48, 0.5, 9.52, 30.48] {
                world.set_pose(id, Pose::at([x, 0.45])).unwrap();
                let contacts = world.step();
                let is_level = |it: hitgrid::Contact| {
                    it.normal().distance(Vec2::Y) < 1e-9 && (it.depth() - 0.05).abs() < 1e-9
                };
                assert!(
                    !contacts.is_empty() && contacts.iter().all(is_level),
                    "{floor:?}, {shape:?} at {x}: {contacts:?}"
                );
            }
            world.set_pose(id, Pose::at([8.0, 0.51])).unwrap();
            let slide = Mover::new(0.01)
                .unwrap()
                .move_and_slide(&world, id, [25.0, -1.0])
                .unwrap();
            assert!(
                slide.translation().distance(Vec2::new(25.0, 0.0)) < 1e-9,
                "{floor:?}: {slide:?}"
            );
            let mut character = Character::new([0.0, 1.0], 0.01).unwrap();
            for _ in 0..100 {
                let moved = character.move_body(&mut world, id, [0.3, -0.1]).unwrap();
                assert!(
                    moved.translation().distance(Vec2::new(0.3, 0.0)) < 1e-9,
                    "{floor:?}: {moved:?}"
                );
            }
        }
    }
}

#[test]
fn what_does_not_fit_the_period_is_refused_and_nothing_changes() {
    let mut world = World::new().with_period([Some(10.0), None]).unwrap();
    let disc = |radius| Body::new(Shape::circle(radius).unwrap(), Pose::IDENTITY);
    let error = world.insert(disc(5.0)).unwrap_err();
    assert!(error.to_string().contains("period of 10.0"), "{error}");
    let id = world.insert(disc(2.0)).unwrap();
    assert!(world.set_shape(id, Shape::circle(6.0).unwrap()).is_err());
    assert!(matches!(
        world.set_period([Some(3.0), None]),
        Err(Error::OfBody { .. })
    ));
    for length in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(world.set_period([None, Some(length)]).is_err());
    }
    assert!(world.set_contact_margin(10.0).is_err());
    assert!(
        world
            .insert(Body::fixed(
                Shape::line([0.0, 0.0], [1.0, 1.0]).unwrap(),
                Pose::IDENTITY
            ))
            .is_err()
    );
    assert_eq!((world.len(), world.period()), (1, [Some(10.0), None]));
    assert_eq!(world.body(id).unwrap().to_body(), disc(2.0));
}
