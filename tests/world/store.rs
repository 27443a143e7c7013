//! The contact store, against a hash map.

use std::collections::HashMap;

use hitgrid::{Body, ContactStore, Pose, Shape, World};

use crate::common::dice::{Dice, Style};

#[test]
fn a_value_lives_as_long_as_its_point() {
    let (mut world, mut dice) = (World::new(), Dice::new(3, Style::Smooth));
    let mut ids: Vec<_> = (0..150)
        .map(|_| {
            world
                .insert(Body::new(dice.shape(1.0), dice.pose(7.0)))
                .unwrap()
        })
        .collect();
    let (mut store, mut model, mut serial, mut carried) =
        (ContactStore::new(), HashMap::new(), 0, 0);
    for _ in 0..60 {
        ids.iter()
            .for_each(|&id| world.translate(id, dice.point(0.01)).unwrap());
        let index = dice.below(ids.len());
        let body = world.remove(ids[index]).unwrap();
        ids[index] = world.insert(body).unwrap();

        let (contacts, first_new) = (world.step(), serial + 1);
        store.update_with(&contacts, |_, _| {
            serial += 1;
            serial
        });
        assert_eq!(store.len(), contacts.len());
        let old = std::mem::take(&mut model);
        for (contact, values) in contacts.iter().zip(store.iter()) {
            assert_eq!(values.len(), contact.points().len());
            for (point, &value) in contact.points().iter().zip(values) {
                let key = (contact.a(), contact.b(), point.feature());
                match old.get(&key) {
                    Some(&(kept, normal)) if contact.normal().dot(normal) > 0.0 => {
                        assert_eq!(value, kept);
                        carried += 1;
                    }
                    Some(_) => {}
                    None => assert!(value >= first_new),
                }
                assert!(
                    model.insert(key, (value, contact.normal())).is_none(),
                    "{key:?} repeats"
                );
            }
        }
    }
    assert!(carried > 5_000);
}

#[test]
fn two_images_of_one_body_keep_their_own_values() {
    let mut world = World::new().with_period([Some(3.0), None]).unwrap();
    let [_, b] = [0.0, 1.0].map(|x| {
        world
            .insert(Body::new(Shape::circle(0.8).unwrap(), Pose::at([x, 0.0])))
            .unwrap()
    });
    let mut store = ContactStore::new();
    for (x, period, count) in [(1.0, 3.0, 1), (1.5, 3.0, 2), (7.3, 2.9, 2), (2.0, 2.9, 1)] {
        world.set_period([Some(period), None]).unwrap();
        world.set_pose(b, Pose::at([x, 0.0])).unwrap();
        let contacts = world.step();
        store.update_with(&contacts, |contact, _| contact.normal().x);
        assert_eq!(contacts.len(), count);
        assert!(
            contacts
                .iter()
                .zip(store.iter())
                .all(|(contact, side)| side == [contact.normal().x])
        );
    }
}
