//! Bodies that a step sweeps.

use std::collections::{BTreeMap, BTreeSet};

use hitgrid::query::{self, Hit, Motion};
use hitgrid::{Body, BodyId, BodyRef, EventKind, Filter, Pose, Shape, Vec2, World};

use crate::common::dice::{Dice, Style, is_unbounded};

fn wall(x: f64) -> Body {
    Body::fixed(Shape::rectangle(0.02, 4000.0).unwrap(), Pose::at([x, 0.0]))
}

fn bullet(position: [f64; 2]) -> Body {
    Body::new(Shape::circle(0.05).unwrap(), Pose::at(position)).bullet()
}

fn targets(world: &mut World) -> Vec<BodyId> {
    let contacts = world.step();
    contacts.impacts().iter().map(|it| it.target()).collect()
}

#[test]
fn every_bullet_hits_a_thin_wall_at_any_speed() {
    let mut dice = Dice::new(1, Style::Smooth);
    let shapes = [
        Ok(Shape::point()),
        Shape::circle(0.05),
        Shape::rectangle(0.1, 0.02),
    ];
    for speed in [1.0, 100.0, 10_000.0] {
        let mut world = World::new();
        let wall = world.insert(wall(0.0)).unwrap();
        let mut fire = |index: usize| {
            let start = [-speed * dice.range(0.1, 3.9), index as f64];
            let shape = shapes[index % 3].clone().unwrap();
            world.insert(Body::new(shape, Pose::new(start, dice.rot())).bullet())
        };
        let bullets: Vec<_> = (0..1000).map(|index| fire(index).unwrap()).collect();
        let mut struck = BTreeSet::new();
        for _ in 0..4 {
            for &id in &bullets {
                world.translate(id, [speed, 0.0]).unwrap();
            }
            for impact in world.step().impacts() {
                assert_eq!(impact.target(), wall);
                if struck.insert(impact.bullet()) {
                    assert!((impact.hit().point().x + 0.01).abs() < 1e-9);
                    assert_eq!(impact.hit().normal(), -Vec2::X);
                }
            }
        }
        assert_eq!(struck.len(), 1000, "at {speed} a step");
    }
}

#[test]
fn impacts_come_in_order_of_time_and_raise_events() {
    let mut world = World::new();
    let far = world.insert(wall(9.0)).unwrap();
    let sensor = world.insert(wall(2.0).sensor()).unwrap();
    let ball = Body::new(Shape::circle(1.0).unwrap(), Pose::at([5.0, 0.0]));
    let ball = world.insert(ball).unwrap();
    world.insert(wall(3.0).disabled()).unwrap();
    world
        .insert(wall(4.0).with_filter(Filter::new(1, 0)))
        .unwrap();
    let id = world.insert(bullet([0.0, 0.0])).unwrap();

    world.translate(id, [10.0, 0.0]).unwrap();
    let contacts = world.step();
    let found: Vec<_> = (contacts
        .impacts()
        .iter()
        .map(|it| (it.target(), it.is_sensor())))
    .collect();
    assert_eq!(found, [(sensor, true), (ball, false), (far, false)]);
    assert!((contacts.impacts()[1].time() - 0.395).abs() < 1e-15);
    let kinds = |world: &World| Vec::from_iter(world.events().iter().map(|it| it.kind()));
    assert_eq!(kinds(&world), [EventKind::Started; 3]);
    assert_eq!(targets(&mut world), []);
    assert_eq!(kinds(&world), [EventKind::Ended; 3]);
    assert_eq!(targets(&mut world), []);
    assert_eq!(kinds(&world), []);
}

#[test]
fn a_teleport_is_not_swept() {
    let mut world = World::new();
    world.insert(wall(5.0)).unwrap();
    let beyond = world.insert(wall(15.0)).unwrap();
    let id = world.insert(bullet([0.0, 0.0])).unwrap();
    world.teleport(id, Pose::at([10.0, 0.0])).unwrap();
    assert_eq!(targets(&mut world), []);
    world.teleport(id, Pose::at([0.0, 0.0])).unwrap();
    world.teleport(id, Pose::at([12.0, 0.0])).unwrap();
    world.translate(id, [8.0, 0.0]).unwrap();
    assert_eq!(targets(&mut world), [beyond]);
}

#[test]
fn every_bullet_hits_a_thin_wall_that_comes_toward_it() {
    // Alone, the wall is one of a few movers. In a crowd, its move is an ordinary one.
    for crowd in [0, 100] {
        let (mut world, mut dice) = (World::new(), Dice::new(2, Style::Smooth));
        let wall = Body::new(Shape::rectangle(0.02, 4000.0).unwrap(), Pose::IDENTITY);
        let mut movers = vec![world.insert(wall).unwrap()];
        movers.extend((0..crowd).map(|index| {
            let pose = Pose::at([100.0, f64::from(index)]);
            world.insert(Body::new(Shape::point(), pose)).unwrap()
        }));
        let fire = |index| world.insert(bullet([-dice.range(0.1, 4.5), f64::from(index)]));
        let bullets: Vec<_> = (0..1000).map(fire).map(Result::unwrap).collect();
        let mut struck = BTreeSet::new();
        for _ in 0..4 {
            for (ids, speed) in [(&movers, -0.2), (&bullets, 1.0)] {
                for &id in ids {
                    world.translate(id, [speed, 0.0]).unwrap();
                }
            }
            struck.extend(world.step().impacts().iter().map(|it| it.bullet()));
        }
        assert_eq!(struck.len(), 1000);
    }
}

#[test]
fn a_wall_hits_a_still_bullet_unless_it_is_teleported() {
    let mut world = World::new();
    let wall = world.insert(wall(5.0)).unwrap();
    world.insert(bullet([0.0, 0.0])).unwrap();
    world.teleport(wall, Pose::at([-5.0, 0.0])).unwrap();
    assert_eq!(targets(&mut world), []);
    world.translate(wall, [7.0, 0.0]).unwrap();
    world.translate(wall, [3.0, 0.0]).unwrap();
    assert_eq!(targets(&mut world), [wall]);
    assert_eq!(targets(&mut world), []);
}

#[test]
fn bullets_meet_only_if_they_are_at_the_crossing_together() {
    for (lag, count) in [(0.0, 1), (5.0, 0)] {
        let mut world = World::new();
        let one = world.insert(bullet([-50.0, 0.0])).unwrap();
        let other = world.insert(bullet([0.0, -50.0 - lag])).unwrap();
        world.translate(one, [100.0, 0.0]).unwrap();
        world.translate(other, [0.0, 100.0]).unwrap();
        assert_eq!(targets(&mut world), vec![other; count]);
    }
}

/// `starts` has each bounded body's pose at the start of its sweep.
fn all_pairs(world: &World, starts: &BTreeMap<BodyId, Pose>) -> Vec<(BodyId, BodyId, Hit)> {
    let motion = |it: BodyRef| Motion::new(*starts.get(&it.id()).unwrap_or(&it.pose()), it.pose());
    let moved = |body: BodyRef| motion(body).start() != body.pose();
    let bodies = || world.bodies().filter(|body| body.is_enabled());
    let mut found = Vec::new();
    let is_swept = |a: BodyRef, b: BodyRef| match b.is_bullet() {
        true => moved(a) && (!moved(b) || a.id() < b.id()),
        false => moved(a) || moved(b),
    };
    for a in bodies().filter(|a| a.is_bullet()) {
        for b in bodies().filter(|&b| is_swept(a, b)) {
            if a.filter().allows(b.filter()) && !(a.is_fixed() && b.is_fixed()) {
                let hit = query::time_of_impact(a.shape(), motion(a), b.shape(), motion(b));
                found.extend(hit.unwrap().map(|hit| (a.id(), b.id(), hit)));
            }
        }
    }
    found.sort_by(|a, b| a.2.fraction().partial_cmp(&b.2.fraction()).unwrap());
    found
}

#[test]
fn impacts_equal_the_time_of_impact_of_every_pair() {
    let mut total = 0;
    for seed in 0..30 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let (mut world, mut touching) = (World::new(), BTreeSet::new());
        for round in 0..7 {
            while world.len() < 60 {
                let body = dice.body(25.0);
                let flies = dice.one_in(3) && !is_unbounded(body.shape());
                world
                    .insert(if flies { body.bullet() } else { body })
                    .unwrap();
            }
            let bounded = world.bodies().filter(|body| !is_unbounded(body.shape()));
            let mut starts: BTreeMap<_, _> = bounded.map(|it| (it.id(), it.pose())).collect();
            for id in Vec::from_iter(world.bodies().map(BodyRef::id)) {
                match dice.below(10) {
                    _ if round == 6 => drop(world.remove(id)),
                    0 => drop(world.remove(id)),
                    1 => {
                        world.teleport(id, dice.pose(25.0)).unwrap();
                        starts.remove(&id);
                    }
                    2 => world.set_pose(id, dice.pose(25.0)).unwrap(),
                    3..7 => world.translate(id, dice.point(12.0)).unwrap(),
                    _ => {}
                }
            }
            let (expected, contacts) = (all_pairs(&world, &starts), world.step());
            let found = contacts
                .impacts()
                .iter()
                .map(|it| (it.bullet(), it.target(), *it.hit()));
            let found = Vec::from_iter(found);
            for impact in &expected {
                assert!(found.contains(impact), "seed {seed} misses {impact:?}");
            }
            assert_eq!(found, expected, "seed {seed}");
            total += expected.len();
            for event in world.events() {
                let pair = (event.a(), event.b());
                assert!(match event.kind() {
                    EventKind::Started => touching.insert(pair),
                    _ => touching.remove(&pair),
                });
            }
            assert!(
                found
                    .iter()
                    .all(|&(a, b, _)| touching.contains(&(a.min(b), a.max(b))))
            );
        }
        assert!(touching.is_empty());
    }
    assert!(total > 1000);
}

#[test]
fn a_worlds_first_bullet_meets_what_moved_before_it_came() {
    let shapes = [Shape::circle(0.5), Shape::rectangle(1.0, 1.0)].map(Result::unwrap);
    for (shape, others) in shapes.iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let mut world = World::new();
        (0..others).for_each(|_| drop(world.insert(bullet([90.0, 90.0]))));
        let enemy = Body::new(shape.clone(), Pose::at([5.0, -1.0]));
        let enemy = world.insert(enemy).unwrap();
        world.step();
        world.set_positions(&[enemy], &[[5.0, 1.0]]).unwrap();
        for mut world in [World::from_bytes(&world.to_bytes()).unwrap(), world] {
            let shot = world.insert(bullet([0.0, 0.0])).unwrap();
            world.set_pose(shot, Pose::at([10.0, 0.0])).unwrap();
            assert_eq!(targets(&mut world), [enemy]);
        }
    }
}
