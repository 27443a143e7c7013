//! Owners and ignored pairs.

use std::collections::BTreeSet;

use hitgrid::{Body, BodyId, EventKind, Mover, Pose, QueryFilter, Shape, Vec2, World, query};

use crate::common::dice::{Dice, Style};

fn disc(x: f64) -> Body {
    Body::new(Shape::circle(0.5).unwrap(), Pose::at([x, 0.0]))
}

#[test]
fn steps_and_queries_heed_owners_and_ignored_pairs_as_they_change() {
    for seed in 0..12 {
        let (mut world, mut dice) = (World::new(), Dice::new(seed, Style::Smooth));
        let (mut ids, mut ignored) = (Vec::<BodyId>::new(), BTreeSet::new());
        for _ in 0..300 {
            if ids.len() < 25 {
                ids.push(
                    world
                        .insert(dice.body(2.5).with_owner(dice.below(4) as u64))
                        .unwrap(),
                );
                continue;
            }
            let (a, b) = (dice.pick(&ids), dice.pick(&ids));
            match dice.below(8) {
                0 => {
                    world.remove(a);
                    ids.retain(|&id| id != a);
                }
                1 => world.set_owner(a, dice.below(4) as u64).unwrap(),
                2 => ids
                    .iter()
                    .for_each(|&id| world.translate(id, dice.point(0.02)).unwrap()),
                3 => {
                    let [a, b] = ignored.pop_last().unwrap_or([a, a]);
                    _ = world.set_ignored(b, a, false);
                }
                _ => {
                    world.set_ignored(a, b, true).unwrap();
                    ignored.insert([a.min(b), a.max(b)]);
                }
            }
            let contacts = world.step();
            let mut found = BTreeSet::from_iter(contacts.iter().map(|it| [it.a(), it.b()]));
            found.extend(contacts.overlaps().iter().map(|it| [it.a(), it.b()]));
            let mut expected = BTreeSet::new();
            for own in world.bodies() {
                let collides = |other: &hitgrid::BodyRef<'_>| {
                    own.id() != other.id()
                        && other.is_enabled()
                        && own.filter().allows(other.filter())
                        && (own.owner() == 0 || own.owner() != other.owner())
                        && !ignored.contains(&[own.id().min(other.id()), own.id().max(other.id())])
                        && query::intersects(own.shape(), own.pose(), other.shape(), other.pose())
                            .unwrap()
                };
                let others: Vec<_> = world.bodies().filter(collides).collect();
                let filter = QueryFilter::new().with_sensors().as_body(own.id());
                let asked = world
                    .bodies_touching(own.shape(), own.pose(), filter)
                    .unwrap();
                assert!(others.iter().map(|it| it.id()).eq(asked), "seed {seed}");
                let pairs = others.iter().filter(|it| {
                    own.is_enabled() && own.id() < it.id() && !(own.is_fixed() && it.is_fixed())
                });
                expected.extend(pairs.map(|it| [own.id(), it.id()]));
            }
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

#[test]
fn a_bullet_and_the_mover_pass_through_their_own() {
    let mut world = World::new();
    let [_, friend, enemy] = [disc(1.0).with_owner(7), disc(3.0), disc(5.0).with_owner(8)]
        .map(|it| world.insert(it).unwrap());
    let bullet = world.insert(disc(-1.0).with_owner(7).bullet()).unwrap();
    world.set_ignored(bullet, friend, true).unwrap();
    let slide = Mover::new(0.01)
        .unwrap()
        .move_and_slide(&world, bullet, [9.0, 0.0])
        .unwrap();
    assert!(slide.translation().distance(Vec2::new(4.99, 0.0)) < 1e-9);
    world.step();
    world.translate(bullet, [9.0, 0.0]).unwrap();
    assert!(
        world
            .step()
            .impacts()
            .iter()
            .map(|it| it.target())
            .eq([enemy])
    );
}

#[test]
fn ignoring_ends_a_touch_and_removal_forgets_it() {
    let mut world = World::new();
    let [a, b] = [0.0, 0.5].map(|x| world.insert(disc(x).with_owner(x as u64)).unwrap());
    world.step();
    world.set_ignored(a, b, true).unwrap();
    assert!(world.step().is_empty());
    assert_eq!(world.events()[0].kind(), EventKind::Ended);
    world.remove(b);
    assert!(world.set_ignored(a, b, true).is_err());
    assert_eq!(world.insert(disc(0.5)).unwrap().index(), b.index());
    assert_eq!(
        (world.step().len(), world.body(a).unwrap().ignored().count()),
        (1, 0)
    );
}
