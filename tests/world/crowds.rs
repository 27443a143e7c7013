//! The ways that only large worlds take, each against a plainer way to the same result.

use hitgrid::{Body, BodyId, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};

fn world_of(bodies: impl Iterator<Item = Body>) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let ids = bodies.map(|it| world.insert(it).unwrap()).collect();
    (world, ids)
}

fn disc(pose: Pose) -> Body {
    Body::new(Shape::circle(0.5).unwrap(), pose)
}

fn poses(world: &World) -> Vec<Pose> {
    world.bodies().map(|body| body.pose()).collect()
}

/// A world with the same bodies, which keeps nothing from its earlier steps.
fn afresh(world: &World) -> World {
    let world = world.clone().with_max_threads(1);
    world.with_cell_size(1.0).unwrap()
}

fn on_four_threads(work: impl FnOnce() + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
    pool.unwrap().install(work);
}

#[test]
fn discs_moved_in_bulk_are_as_those_moved_singly() {
    let mut dice = Dice::new(1, Style::Smooth);
    let body = |index| match index % 97 {
        50 => disc(dice.pose(15.0)).bullet(),
        60 => disc(dice.pose(15.0)).sensor(),
        70 => dice.body(15.0),
        _ => disc(dice.pose(15.0)),
    };
    let (mut world, ids) = world_of((0..400).map(body));
    let mut twin = world.clone();
    for round in 0..40 {
        for _ in 0..1 + round % 2 {
            let next = |pose: Pose| match dice.below(40) {
                0 => pose,
                1 => Pose::new(pose.position(), dice.rot()),
                2 if round % 5 == 0 => dice.pose(15.0),
                _ if round % 3 == 0 => Pose::new(pose.position() + dice.point(0.1), dice.rot()),
                _ => pose.translated([0.02, 0.01]),
            };
            let moved: Vec<_> = poses(&world).into_iter().map(next).collect();
            let mut bad = moved.clone();
            bad[dice.below(ids.len())] = match round % 3 {
                0 => Pose::at([f64::NAN, 0.0]),
                1 => Pose::at([0.0, -2e12]),
                _ => Pose::new([1.0, 1.0], Rot::from_cos_sin(0.0, 0.0)),
            };
            assert!(world.set_poses(&ids, &bad).is_err());
            assert_eq!(world.to_bytes(), twin.to_bytes());

            world.set_poses(&ids, &moved).unwrap();
            (ids.iter().zip(moved)).for_each(|(&id, pose)| twin.set_pose(id, pose).unwrap());
            assert_eq!(world.to_bytes(), twin.to_bytes());
        }
        assert_eq!(world.step(), afresh(&twin).step());
        twin.step();
    }
}

#[test]
fn threads_move_bodies_in_any_order_or_not_at_all() {
    on_four_threads(|| {
        let mut dice = Dice::new(2, Style::Smooth);
        let (mut world, mut ids) = world_of((0..40_000).map(|_| disc(dice.pose(300.0))));
        for swaps in [0, 1, 40_000] {
            (0..swaps).for_each(|_| ids.swap(dice.below(40_000), dice.below(40_000)));
            world.step();
            for _ in 0..2 {
                let before = poses(&world);
                let mut places: Vec<_> = ids.iter().map(|_| dice.point(300.0)).collect();
                let good = std::mem::replace(&mut places[25_000], Vec2::new(0.0, f64::INFINITY));
                assert!(world.set_positions(&ids, &places).is_err());
                assert!(poses(&world) == before);
                places[25_000] = good;
                world.set_positions(&ids, &places).unwrap();
                let found = ids.iter().map(|&id| world.pose(id).unwrap().position());
                assert!(found.eq(places));
            }
        }
    });
}

#[test]
fn threads_keep_the_contacts_of_resting_bodies() {
    on_four_threads(|| {
        let mut dice = Dice::new(3, Style::Smooth);
        let body = |index| match index % 50 {
            0 => Body::new(dice.convex(0.6), dice.pose(55.0)),
            _ => disc(dice.pose(55.0)),
        };
        let (mut world, ids) = world_of((0..25_000).map(body));
        assert!(world.step().len() > 50_000);
        for stride in [101, 2, 9_000] {
            (ids.iter().step_by(stride))
                .for_each(|&id| world.translate(id, dice.point(0.3)).unwrap());
            let wanted = afresh(&world).step();
            assert!(world.step() == wanted && world.stats().reused_contacts() > 0);
        }
    });
}

#[test]
fn bodies_that_stop_or_turn_back_within_a_skin_laid_ahead_lose_no_contact() {
    let mut dice = Dice::new(4, Style::Smooth);
    let (mut world, ids) = world_of((0..1_500).map(|_| disc(dice.pose(25.0))));
    let mut velocities: Vec<_> = ids.iter().map(|_| dice.point(0.04)).collect();
    for step in 0..90 {
        for (&id, velocity) in ids.iter().zip(&mut velocities) {
            if step % 30 == 29 || dice.one_in(200) {
                *velocity = -*velocity;
            }
            if step % 20 != 19 {
                world.translate(id, *velocity).unwrap();
            }
        }
        let wanted = afresh(&world).step();
        assert!(world.step() == wanted, "at step {step}");
    }
}

#[test]
fn a_crowd_of_a_few_owners_has_just_the_pairs_of_strangers() {
    let mut dice = Dice::new(5, Style::Smooth);
    let body = |index: u64| {
        let owner = if dice.one_in(40) {
            index % 4
        } else {
            1 + index / 300
        };
        let body = disc(dice.pose(1.5)).with_owner(owner);
        if index % 3 == 1 { body.bullet() } else { body }
    };
    let (mut world, ids) = world_of((0..400).map(body));
    for stride in [1, 7, 3] {
        for &id in ids.iter().step_by(stride) {
            world.translate(id, dice.point(0.7)).unwrap();
        }
        world.set_owner(dice.pick(&ids), 2).unwrap();
        let mut unowned = world.clone();
        ids.iter().for_each(|&id| unowned.set_owner(id, 0).unwrap());
        let (found, all) = (world.step(), unowned.step());
        let owner = |id| world.body(id).unwrap().owner();
        let are_strangers = |a, b| owner(a) == 0 || owner(a) != owner(b);
        assert!(
            found
                .iter()
                .eq(all.iter().filter(|it| are_strangers(it.a(), it.b())))
        );
        let impacts = all.impacts().iter();
        let impacts = impacts.filter(|it| are_strangers(it.bullet(), it.target()));
        assert!(!found.impacts().is_empty() && impacts.eq(found.impacts()));
    }
}

#[test]
fn shrinking_after_removals_changes_no_id_event_or_contact() {
    for (seed, kept) in [(6, 0), (7, 20), (8, 60)] {
        let mut dice = Dice::new(seed, Style::Smooth);
        let (mut world, ids) = world_of((0..300).map(|_| dice.body(6.0)));
        world.step();
        ids[kept..].iter().for_each(|&id| drop(world.remove(id)));
        let mut twin = world.clone();
        for round in 0..5 {
            world.shrink_to_fit();
            assert_eq!(
                (world.events(), world.to_bytes()),
                (twin.events(), twin.to_bytes())
            );
            assert!(world.set_pose(ids[299], Pose::IDENTITY).is_err());
            if round == 3 {
                let body = dice.body(6.0);
                assert_eq!(world.insert(body.clone()), twin.insert(body));
            }
            assert_eq!((world.step(), world.events()), (twin.step(), twin.events()));
        }
        let mut restored = World::from_bytes(&world.to_bytes()).unwrap();
        assert_eq!(restored.step(), twin.step());
    }
}
