//! The serde forms that each release wrote, as JSON and as postcard's bytes.

mod values;

use std::fmt::Debug;

use hitgrid::{Body, BodyId, Character, ContactStore, Pose, Shape, Vec2, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use values::{Values, values};

macro_rules! fixture {
    ($name:literal) => {
        (
            include_str!(concat!("../../fixtures/", $name, ".json")),
            &include_bytes!(concat!("../../fixtures/", $name, ".bin"))[..],
        )
    };
}

fn open<T: DeserializeOwned + PartialEq + Debug>((text, bytes): (&str, &[u8])) -> T {
    let value = serde_json::from_str(text).unwrap();
    assert_eq!(postcard::from_bytes::<T>(bytes).unwrap(), value);
    value
}

/// A form that changes needs a new fixture, beside the old one.
fn assert_written_as(value: &impl Serialize, (text, bytes): (&str, &[u8])) {
    assert_eq!(serde_json::to_string(value).unwrap(), text.trim_end());
    assert_eq!(postcard::to_stdvec(value).unwrap(), bytes);
}

#[test]
fn values_of_every_release_open_whole() {
    let (old, new): (Values, _) = (open(fixture!("values-0.2")), values());
    assert_eq!(
        (&old.0, &old.1, &old.2, &old.3, &old.4.0),
        (&new.0, &new.1, &new.2, &new.3, &new.4.0)
    );
    // Pairs had no shifts then.
    assert_eq!(old.4.1[..], new.4.1[..]);
    assert_eq!(old.4.1.impacts(), new.4.1.impacts());

    assert_eq!(open::<Values>(fixture!("values-0.3")), new);
    assert_written_as(&new, fixture!("values-0.3"));
}

#[test]
fn stores_of_every_release_keep_their_values() {
    let mut world = World::new();
    let unit = || Shape::rectangle(1.0, 1.0).unwrap();
    let bodies = [
        Body::fixed(unit(), Pose::IDENTITY),
        Body::new(unit(), Pose::at([0.2, 0.99])),
    ];
    for body in bodies {
        world.insert(body).unwrap();
    }
    for stored in [fixture!("store-0.2"), fixture!("store-0.3")] {
        let mut store: ContactStore<u32> = open(stored);
        store.update(&world.step());
        assert_eq!(store[0], [7, 8]);
        assert_written_as(&store, fixture!("store-0.3"));
    }
}

/// A hero stands beside a pushable crate on a lift, which has just moved. The third is new.
#[test]
fn characters_of_this_release_open_and_go_on() {
    let stored: (Vec<Character>, Vec<u8>) = open(fixture!("characters-0.3"));
    assert_written_as(&stored, fixture!("characters-0.3"));
    let (mut characters, mut world) = (stored.0, World::from_bytes(&stored.1).unwrap());
    let new = Character::new(Vec2::Y, 0.01).unwrap().with_riding(false);
    assert_eq!(characters.pop(), new.with_corner_correction(0.25).ok());

    let ids: Vec<BodyId> = world.bodies().skip(1).map(|it| it.id()).collect();
    let wanted = [Vec2::new(0.5, -0.1), Vec2::new(0.0, -0.1)];
    for moved in Character::move_group(&mut characters, &mut world, &ids, &wanted).unwrap() {
        assert!(moved.translation().distance(Vec2::new(0.75, 0.125)) < 1e-9);
    }
}
