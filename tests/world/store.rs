//! The contact store, against a hash map.

use std::collections::HashMap;

use hitgrid::{Body, BodyId, ContactStore, Pose, Rot, Shape, Vec2, World};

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
    let (mut store, mut model, mut serial, mut carried) = (
        ContactStore::new(),
        HashMap::<(BodyId, BodyId, _), (u32, Vec2, Vec2)>::new(),
        0,
        0,
    );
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
                    Some(&(kept, normal, _)) if contact.normal().dot(normal) > 0.0 => {
                        assert_eq!(value, kept);
                        carried += 1;
                    }
                    Some(_) => {}
                    None if value >= first_new => {}
                    // Only a point that was in much the same place hands its value on.
                    None => {
                        let (ids, was) = old.iter().find(|it| it.1.0 == value).unwrap();
                        assert_eq!((ids.0, ids.1), (key.0, key.1));
                        assert!(was.1.dot(contact.normal()) > 0.99);
                        assert!(was.2.distance(point.position()) < 1.0);
                    }
                }
                assert!(
                    model
                        .insert(key, (value, contact.normal(), point.position()))
                        .is_none(),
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

/// Each has its top at 0, and a seam or a corner at each side of a unit box at the origin.
fn supports() -> Vec<Vec<Body>> {
    let unit = |x| Body::fixed(Shape::rectangle(1.0, 1.0).unwrap(), Pose::at([x, -0.5]));
    let tiles = |cells: &[[i32; 2]]| {
        let map = Shape::tiles([1.0, 1.0], cells.to_vec()).unwrap();
        vec![Body::fixed(map, Pose::at([-0.5, 0.0]))]
    };
    let square = [[-0.5, -1.0], [0.5, -1.0], [0.5, 0.0], [-0.5, 0.0]];
    vec![
        vec![unit(0.0)],
        vec![Body::fixed(Shape::polygon(square).unwrap(), Pose::IDENTITY)],
        tiles(&[[0, -1]]),
        tiles(&[[-1, -1], [0, -1], [1, -1]]),
        [-1.0, 0.0, 1.0].map(|x| unit(x).welded()).into(),
    ]
}

#[test]
fn a_box_that_trembles_on_aligned_corners_keeps_its_values() {
    // It is sunk, or is so shallow that it rocks from corner to corner, or rides a belt.
    for (depth, speed) in [(0.01, 0.0), (0.0, 0.0), (0.01, 0.6)] {
        for (form, support) in supports().into_iter().enumerate() {
            let (mut world, mut dice) = (World::new(), Dice::new(1, Style::Smooth));
            let below = Vec::from_iter(support.into_iter().map(|it| world.insert(it).unwrap()));
            let top = Body::new(Shape::rectangle(1.0, 1.0).unwrap(), Pose::IDENTITY);
            let (top, mut store) = (world.insert(top).unwrap(), ContactStore::new());
            let (mut touched, mut known) = ([true; 2], [None; 2]);
            for frame in 0..500 {
                let x = speed * f64::from(frame + 1);
                (below.iter()).for_each(|&id| world.translate(id, [speed, 0.0]).unwrap());
                let sunk = if frame == 0 { 0.01 } else { depth };
                let at = Vec2::new(x, 0.5 - sunk - 1e-6) + dice.point(1e-5) * 0.05;
                let at = at + Vec2::X * dice.range(-1e-5, 1e-5);
                let rot = Rot::from_radians(dice.range(-1e-5, 1e-5));
                world.set_pose(top, Pose::new(at, rot)).unwrap();
                let contacts = world.step();
                store.update_with(&contacts, |_, it| (frame, it.position().x > x));
                let was = std::mem::take(&mut touched);
                for (contact, values) in contacts.iter().zip(store.iter()) {
                    let points = contact.points().iter().zip(values);
                    let is_support = contact.depth() > 0.0 && contact.normal().y.abs() > 0.9;
                    for (point, &(born, is_right)) in points.filter(|_| is_support) {
                        let side = usize::from(point.position().x > x);
                        assert_eq!(usize::from(is_right), side, "{form} {depth} {frame}");
                        // A corner that lands while the other lifts has no width to go by.
                        let has_width = known[side].is_some_and(|it| it);
                        let is_kept = born < frame || !was[side] || !has_width;
                        assert!(is_kept, "{form} {depth} {speed} {frame}");
                        let has_width = values.len() == 2 || (has_width && born < frame);
                        (touched[side], known[side]) = (true, Some(has_width));
                    }
                }
                assert!(depth == 0.0 || touched == [true; 2], "{form} {frame}");
            }
        }
    }
}
