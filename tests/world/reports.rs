//! Reading a step: look-ups, events and counts.

use hitgrid::{Body, BodyId, Contacts, Error, EventKind, Pose, Shape, World};

use crate::common::dice::{Dice, Style};
use crate::model::Model;
use crate::sequences::Player;

fn disc(x: f64) -> Body {
    Body::new(Shape::circle(1.0).unwrap(), Pose::at([x, 0.0]))
}

#[test]
fn the_main_types_cross_threads() {
    fn shareable<T: Send + Sync + Clone + 'static>() {}
    shareable::<(World, Shape, Contacts, Body, BodyId, Error)>();
}

#[test]
fn look_ups_equal_a_scan() {
    let mut player = Player::new(1, Style::Smooth, 80);
    for _ in 0..8 {
        player.play(40);
        let contacts = player.model.step();
        let ids = || {
            player
                .model
                .records
                .keys()
                .chain(player.model.removed.keys())
                .copied()
        };
        for one in ids() {
            let own: Vec<_> = contacts
                .iter()
                .filter(|c| c.a() == one || c.b() == one)
                .collect();
            assert_eq!(contacts.of(one).collect::<Vec<_>>(), own);
            for other in ids() {
                let shared = own
                    .iter()
                    .filter(|c| one != other && [c.a(), c.b()].contains(&other));
                assert!(shared.copied().eq(contacts.between(one, other)));
            }
        }
    }
}

#[test]
fn contacts_that_are_kept_never_change() {
    let mut player = Player::new(2, Style::Smooth, 80);
    let kept = player.model.step();
    let copy = kept.to_vec();
    for _ in 0..5 {
        player.play(80);
        player.model.step();
    }
    assert!(!copy.is_empty() && kept.to_vec() == copy);
}

#[test]
fn ids_ascend_in_order_of_insertion() {
    let mut world = World::new();
    let ids: Vec<_> = (0..300).map(|_| world.insert(disc(0.0)).unwrap()).collect();
    assert!(ids.is_sorted_by(|a, b| a < b));
    assert!(ids.iter().all(|&id| BodyId::from(u64::from(id)) == id));
}

#[test]
fn events_keep_the_user_data_of_bodies_whose_slots_were_reused() {
    let mut world = World::new();
    let ids = [7, 8].map(|data| world.insert(disc(0.0).with_user_data(data)).unwrap());
    let seen = |world: &World| -> Vec<_> {
        let events = world.events().into_iter();
        events
            .map(|e| (e.kind(), [e.a(), e.b()], [e.user_data_a(), e.user_data_b()]))
            .collect()
    };
    world.step();
    for _ in 0..100 {
        world.clear();
        world.insert(disc(0.0).with_user_data(99)).unwrap();
    }
    assert_eq!(seen(&world), [(EventKind::Started, ids, [7, 8])]);
    world.step();
    assert_eq!(seen(&world), [(EventKind::Ended, ids, [7, 8])]);
    world.step();
    assert_eq!(seen(&world), []);
}

#[test]
fn counts_add_up_and_resting_bodies_cost_nothing() {
    let mut dice = Dice::new(3, Style::Smooth);
    let mut model = Model::of((0..1_000).map(|_| Body::new(dice.convex(1.0), dice.pose(25.0))));
    let contacts = model.step().len();
    let busy = model.world.stats();
    assert!(
        0 < contacts && contacts <= busy.exact_tests() && busy.exact_tests() <= busy.candidates()
    );
    assert!(busy.reused_contacts() == 0 && busy.levels() > 0 && busy.cell_size() > 0.0);

    model.step();
    let idle = model.world.stats();
    assert_eq!((idle.candidates(), idle.reused_contacts()), (0, contacts));

    let mover = model.ids()[0];
    model.translate(mover, dice.point(1.0));
    let after = model.step();
    let stats = model.world.stats();
    assert!(stats.candidates() < 30, "{stats:?}");
    assert_eq!(
        stats.reused_contacts() + after.of(mover).count(),
        after.len()
    );
}

#[test]
fn contacts_iterate_by_value_too() {
    let mut world = hitgrid::World::new();
    for x in [0.0, 1.0, 2.0] {
        let disc = hitgrid::Shape::circle(0.6).unwrap();
        world
            .insert(hitgrid::Body::new(disc, hitgrid::Pose::at([x, 0.0])))
            .unwrap();
    }
    let contacts = world.step();
    assert_eq!(contacts.clone().into_iter().len(), 2);
    assert_eq!(
        contacts.clone().into_iter().collect::<Vec<_>>(),
        contacts.to_vec()
    );
}

#[test]
fn contacts_are_the_same_by_index_backward_and_in_a_loop() {
    let contacts = Player::new(3, Style::Smooth, 80).model.step();
    let all = contacts.to_vec();
    assert!(all.len() > 5 && contacts.iter().len() == all.len());
    assert!((0..=all.len()).all(|index| contacts.get(index) == all.get(index).copied()));
    assert!(contacts.iter().rev().eq(all.iter().rev().copied()));
    assert!(contacts.iter().skip(3).eq(all[3..].iter().copied()));
}

#[test]
fn resting_contacts_outlast_the_coming_and_going_of_wider_ones() {
    let (mut world, disc) = (World::new(), Shape::circle(0.5).unwrap());
    for x in 0..40 {
        let pose = Pose::at([0.9 * f64::from(x), 0.0]);
        world.insert(Body::new(disc.clone(), pose)).unwrap();
    }
    let plain = world.step().to_vec();
    let tiles = Shape::tiles([1.0, 1.0], [[0, 0], [1, 0], [1, 1]]);
    for shape in [Shape::rectangle(2.0, 1.0), tiles].map(Result::unwrap) {
        let visitors = [0.2, 0.9].map(|y| Body::new(shape.clone(), Pose::at([9.0, y])));
        let ids = visitors.map(|body| world.insert(body).unwrap());
        let afresh = world.clone().with_cell_size(1.0).unwrap().step();
        assert_eq!(world.step(), afresh);
        assert_eq!(world.stats().reused_contacts(), plain.len());
        assert!(ids.iter().all(|&id| world.remove(id).is_some()));
        assert_eq!(world.step().to_vec(), plain);
    }
}
