//! Snapshots against clones, and serde for the value types.

use std::fmt::Debug;

use hitgrid::query::Ray;
use hitgrid::{
    Body, BodyId, Contact, ContactStore, Filter, Pose, QueryFilter, Rot, Scene, Shape,
    SnapshotError, TileSet, Vec2, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::dice::{Dice, Style};

/// Makes one random call, and returns all that it showed.
fn act(world: &mut World, dice: &mut Dice) -> String {
    let ids: Vec<BodyId> = world.bodies().map(|it| it.id()).collect();
    if ids.len() < 3 {
        return format!("{:?}", world.insert(dice.body(4.0)));
    }
    let (a, b) = (dice.pick(&ids), dice.pick(&ids));
    let shown: &dyn Debug = match dice.below(24) {
        0..4 => &world.insert(dice.body(4.0).with_owner(dice.below(5) as u64)),
        4..6 => &world.remove(a),
        6..10 => &world.translate(a, dice.point(3.0)),
        10 => &world.teleport(a, dice.pose(4.0)),
        11 => &world.set_bullet(a, dice.one_in(2)),
        12 => &world.set_ignored(a, b, true),
        13 => &world.set_welded(a, true),
        14 => &world.set_tile(a, dice.cell(), dice.one_in(2)),
        15 => &world.set_enabled(a, !dice.one_in(3)),
        16 if dice.one_in(8) => &world.clear(),
        17 => &world.set_period([dice.one_in(2).then_some(12.0), None]),
        18 => &world.set_contact_margin(dice.pick(&[0.0, 0.1])),
        19 => &world.step_pairs(),
        _ => &world.try_step(),
    };
    format!("{shown:?} {:?}", world.events())
}

#[test]
fn a_restored_world_behaves_as_a_clone_does() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let mut world = World::new().with_contact_limit(dice.pick(&[30, usize::MAX]));
        let mut restored = world.clone();
        for call in 0..250 {
            if dice.one_in(4) {
                restored = World::from_bytes(&world.to_bytes()).unwrap();
                assert_eq!(
                    restored.events(),
                    world.events(),
                    "seed {seed}, call {call}"
                );
                assert_eq!(
                    restored.to_bytes(),
                    world.to_bytes(),
                    "seed {seed}, call {call}"
                );
            }
            let hide_place = |it: String| it.split("near: [").next().map(str::to_owned);
            let (one, other) = (
                act(&mut restored, &mut dice.clone()),
                act(&mut world, &mut dice),
            );
            assert_eq!(
                hide_place(one),
                hide_place(other),
                "seed {seed}, call {call}"
            );
        }
    }
}

/// Every kind of shape and state, between two steps.
fn sample() -> World {
    let scene = Scene::from_json(include_str!("../fixtures/scene-v1.json")).unwrap();
    let mut world = scene.to_world().unwrap().with_cell_size(2.0).unwrap();
    let mut set = TileSet::new([1.0, 1.0], 0.1).unwrap();
    let slope = set
        .add(Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap())
        .unwrap();
    let hill = Shape::tile_map(
        &set,
        [([0, 0], slope), ([1, 0], slope.flipped_x().with_tag(9))],
    )
    .unwrap();
    world
        .insert(Body::fixed(hill, Pose::at([500.0, 500.0])).welded())
        .unwrap();
    let disc = |x: u8| {
        Body::new(
            Shape::circle(0.75).unwrap(),
            Pose::at([500.0 + f64::from(x), 501.0]),
        )
        .with_user_data(x.into())
    };
    let ids = [0, 1, 2, 3, 4, 5].map(|x| world.insert(disc(x).with_owner((x / 4).into())).unwrap());
    world.set_ignored(ids[0], ids[1], true).unwrap();
    world.set_bullet(ids[0], true).unwrap();
    world.step();
    world.remove(ids[3]);
    world.step();
    world.remove(ids[2]);
    world.translate(ids[0], [9.0, 0.0]).unwrap();
    world
}

fn future(mut world: World) -> String {
    let (before, bodies) = (
        world.events(),
        format!("{:?}", Vec::from_iter(world.bodies())),
    );
    let ids = [(); 3].map(|()| world.insert(Body::new(Shape::point(), Pose::IDENTITY)));
    format!(
        "{before:?} {bodies} {ids:?} {:?} {:?}",
        world.try_step(),
        world.events()
    )
}

#[test]
fn every_version_still_opens_and_the_last_is_what_is_written() {
    let first = include_bytes!("../fixtures/snapshot-v1.bin");
    let last = include_bytes!("../fixtures/snapshot-v2.bin");
    for stored in [&first[..], last] {
        let world = World::from_bytes(stored).unwrap();
        assert_eq!(world.to_bytes(), last);
        assert_eq!(future(world), future(sample()));
    }
    assert_eq!(sample().to_bytes(), last);
}

#[test]
fn worlds_in_the_same_state_have_the_same_bytes() {
    for seed in 0..20 {
        let mut dice = Dice::new(seed, Style::Lattice);
        let mut shapes = Vec::from_iter((0..6).map(|_| dice.shape(1.0)));
        shapes.push(Shape::compound(shapes.iter().map(|it| (dice.pose(2.0), it.clone()))).unwrap());
        shapes.extend(sample().bodies().map(|it| it.shape().clone()));
        let mut host = World::new().with_max_threads(3);
        let mut guest = World::new();
        for _ in 0..40 {
            let body = Body::fixed(shapes[dice.below(shapes.len())].clone(), dice.pose(4.0));
            let copy = serde_json::from_str(&serde_json::to_string(&body).unwrap()).unwrap();
            assert_eq!(host.insert(body), guest.insert(copy));
            assert_eq!(host.to_bytes(), guest.to_bytes(), "seed {seed}");
            if dice.one_in(4) {
                guest = World::from_bytes(&host.to_bytes()).unwrap();
            }
        }
    }
    // A map that was edited far out and back, against one that never was.
    let cells = [[3, -70], [-9, 4], [40, 41], [0, 0]];
    let [edited, plain] = [true, false].map(|is_edited| {
        let (mut world, map) = (World::new(), Shape::tiles([1.0, 1.0], cells).unwrap());
        let map = world.insert(Body::fixed(map, Pose::IDENTITY)).unwrap();
        for solid in [is_edited, false] {
            world.set_tile(map, [-900_000, 70_000], solid).unwrap();
        }
        world.to_bytes()
    });
    assert_eq!(edited, plain);
}

/// A box, and then compounds that each hold the shape before them twice.
fn doubling(depth: u32) -> String {
    let child =
        |x: u32, index| format!(r#"[{{"position": [{x}, 0], "cos_sin": [1, 0]}}, {index}]"#);
    let levels = (0..depth).map(|it| {
        let children = [child(0, it), child(2 << it, it)].join(",");
        format!(r#", {{"core": {{"compound": [{children}]}}, "radius": 0}}"#)
    });
    let levels: String = levels.collect();
    format!(r#"[{{"core": {{"rectangle": [1, 1]}}, "radius": 0}}{levels}]"#)
}

#[test]
fn shapes_that_expand_far_beyond_their_length_are_refused_before_they_are_built() {
    assert!(serde_json::from_str::<Shape>(&doubling(8)).is_ok());
    for depth in [18, 22, 30] {
        let error = serde_json::from_str::<Shape>(&doubling(depth)).unwrap_err();
        assert!(error.to_string().contains("expand to"), "{error}");
    }
}

#[test]
fn cut_damaged_and_newer_bytes_are_refused() {
    let bytes = sample().to_bytes();
    for length in 0..bytes.len() {
        let error = World::from_bytes(&bytes[..length]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{error}");
        let mut damaged = bytes.clone();
        damaged[length] ^= 1 << (length % 8);
        let error = World::from_bytes(&damaged).unwrap_err();
        assert!(length < 20 || error == SnapshotError::Damaged);
    }
    let mut newer = bytes.clone();
    newer[8] = 3;
    assert!(
        World::from_bytes(&newer)
            .unwrap_err()
            .to_string()
            .contains("version 3 is newer")
    );
    assert_eq!(
        World::from_bytes(b"{\"version\": 1}").unwrap_err(),
        SnapshotError::NotASnapshot
    );
    assert!(
        World::from_bytes(&[&bytes[..], b"\n"].concat())
            .unwrap_err()
            .to_string()
            .contains("too long")
    );
}

#[test]
fn any_state_behind_a_sound_checksum_is_refused_or_works() {
    let (bytes, mut dice, mut opened) = (sample().to_bytes(), Dice::new(1, Style::Smooth), 0);
    for _ in 0..4_000 {
        let mut bytes = bytes[..bytes.len() - 4].to_vec();
        for _ in 0..=dice.below(2) {
            let (index, byte) = (20 + dice.below(bytes.len() - 20), dice.bits() as u8);
            bytes[index] = dice.pick(&[0, 1, 2, 0x7f, 0xff, byte]);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if let Ok(mut world) = World::from_bytes(&bytes) {
            assert!(!future(World::from_bytes(&world.to_bytes()).unwrap()).contains("NaN"));
            let _ = world.try_step();
            opened += 1;
        }
    }
    assert!((500..3_500).contains(&opened), "{opened}");
}

#[test]
fn a_circle_takes_at_most_100_bytes_and_a_shared_shape_is_stored_once() {
    let (mut dice, gear) = (
        Dice::new(1, Style::Smooth),
        Shape::regular_polygon(0.5, 100).unwrap(),
    );
    for shared in [None, Some(gear)] {
        let mut world = World::new();
        for index in 0..5_000 {
            let own = Shape::circle(dice.range(0.4, 0.6)).unwrap();
            let shape = shared.clone().filter(|_| index % 2 == 0).unwrap_or(own);
            world
                .insert(Body::new(shape, dice.pose(35.0)).with_user_data(dice.bits()))
                .unwrap();
        }
        assert!(world.step().len() > world.len());
        assert!(world.to_bytes().len() <= 100 * world.len());
    }
}

fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
}

#[test]
fn value_types_come_back_from_serde() {
    let (mut world, mut dice) = (sample(), Dice::new(2, Style::Smooth));
    (0..200).for_each(|_| _ = world.insert(dice.body(8.0)).unwrap());
    world
        .bodies()
        .for_each(|body| round_trip(&(body.id(), body.to_body())));
    round_trip(&world.clone().step_pairs());
    let (contacts, mut store) = (world.step(), ContactStore::new());
    store.update_with(&contacts, |_, point| point.separation());
    assert!(!contacts.impacts().is_empty());
    round_trip(&(contacts, world.events(), store, Vec2::X, Filter::new(1, 2)));
    round_trip(&world.cast_ray_all(
        Ray::new([-9.0, 0.0], [1.0, 0.0]).unwrap(),
        QueryFilter::new(),
    ));
}

#[test]
fn serde_refuses_what_a_constructor_would() {
    fn refusal<T: DeserializeOwned + Debug>(text: &str) -> String {
        serde_json::from_str::<T>(text).unwrap_err().to_string()
    }
    assert!(
        refusal::<Shape>(r#"[{"core": "point", "radius": -1}]"#).contains("must not be negative")
    );
    assert!(refusal::<Shape>("[]").contains("empty"));
    let cycle =
        r#"[{"core": {"compound": [[{"position": [0, 0], "cos_sin": [1, 0]}, 0]]}, "radius": 0}]"#;
    assert!(refusal::<Shape>(cycle).contains("before it is given"));
    assert!(
        refusal::<Pose>(r#"{"position": [1e13, 0], "cos_sin": [1, 0]}"#).contains("past the limit")
    );
    assert!(refusal::<Rot>("[0, 0]").contains("rotation"));
    assert_eq!(
        serde_json::from_str::<Rot>("[0, 5]").unwrap(),
        Rot::from_degrees(90.0)
    );
    let mut contact = serde_json::to_value(sample().step().get(0)).unwrap();
    contact["manifold"]["points"] = serde_json::json!([]);
    assert!(refusal::<Contact>(&contact.to_string()).contains("one or two points"));
}

#[test]
fn a_trail_that_no_longer_fits_the_period_is_kept() {
    let (mut world, floor) = (
        World::new(),
        Shape::half_plane([0.0, 0.0], [0.0, 1.0]).unwrap(),
    );
    world
        .insert(Body::new(Shape::point(), Pose::at([0.0, 3.0])).bullet())
        .unwrap();
    let floor = world
        .insert(Body::fixed(
            floor,
            Pose::new([0.0, 0.0], hitgrid::Rot::from_degrees(10.0)),
        ))
        .unwrap();
    world.step();
    world.set_pose(floor, Pose::IDENTITY).unwrap();
    world.set_period([Some(10.0), None]).unwrap();
    assert_eq!(
        World::from_bytes(&world.to_bytes()).unwrap().step(),
        world.step()
    );
}
