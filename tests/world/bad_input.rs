//! Bad input is refused with its value and the cause, and changes nothing.

use std::fmt::Debug;

use hitgrid::{Body, BodyId, Error, Filter, Pose, Rot, Shape, World, query};

use crate::model::Model;

/// A number, and the words that its refusal must hold.
type Bad = (f64, [&'static str; 2]);
const BAD_COORDINATES: [Bad; 5] = [
    (f64::NAN, ["NaN", "finite"]),
    (f64::INFINITY, ["inf", "finite"]),
    (f64::NEG_INFINITY, ["-inf", "finite"]),
    (2e12, ["2e12", "limit"]),
    (-3e300, ["-3e300", "limit"]),
];
const NEGATIVE: Bad = (-0.5, ["-0.5", "negative"]);

#[track_caller]
fn refused<T: Debug>(result: Result<T, Error>, name: &str, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    for word in words.iter().chain([&name]) {
        assert!(message.contains(word), "{message:?} lacks {word:?}");
    }
}

fn disc() -> Shape {
    Shape::circle(1.0).unwrap()
}

/// Runs refused calls on the first of two touching discs, and checks that they left no trace.
fn changes_nothing(calls: impl FnOnce(&mut World, BodyId)) {
    let mut model = Model::of([0.0, 1.0].map(|x| Body::new(disc(), Pose::at([x, 0.0]))));
    let (before, id) = (model.step(), model.ids()[0]);
    let mut untouched = model.world.clone();
    calls(&mut model.world, id);
    assert_eq!(model.step(), before);
    assert_eq!(model.world.stats().candidates(), 0);
    assert_eq!(model.world.contact_margin(), 0.0);
    let body = Body::new(disc(), Pose::IDENTITY);
    assert_eq!(model.world.insert(body.clone()), untouched.insert(body));
}

#[test]
fn sizes() {
    for (bad, words) in BAD_COORDINATES.into_iter().chain([NEGATIVE]) {
        refused(Shape::circle(bad), "radius", &words);
        refused(Shape::rectangle(bad, 1.0), "width", &words);
        refused(Shape::rectangle(1.0, bad), "height", &words);
        refused(Shape::capsule([0.0; 2], [1.0; 2], bad), "radius", &words);
        refused(Shape::tiles([1.0, bad], [[0, 0]]), "height", &words);
        refused(disc().rounded(bad), "radius", &words);
        refused(World::new().with_cell_size(bad), "cell size", &words);
        refused(World::new().with_contact_margin(bad), "margin", &words);
        refused(
            query::contacts(&disc(), Pose::IDENTITY, &disc(), Pose::IDENTITY, bad),
            "margin",
            &words,
        );
        changes_nothing(|world, _| refused(world.set_contact_margin(bad), "margin", &words));
    }
    refused(
        World::new().with_cell_size(0.0),
        "cell size",
        &["above zero"],
    );
    refused(
        Shape::circle(1e12).unwrap().rounded(1e12),
        "radius",
        &["2e12", "limit"],
    );
}

#[test]
fn coordinates() {
    let (p, q) = ([0.0, 0.0], [1.0, 0.0]);
    for (bad, words) in BAD_COORDINATES {
        for at in [[bad, 1.0], [1.0, bad]] {
            refused(Shape::segment(at, p), "end a", &words);
            refused(Shape::capsule(p, at, 1.0), "end b", &words);
            refused(Shape::polygon([p, q, at]), "vertex", &words);
            refused(Shape::polyline([p, q, at]), "vertex", &words);
            refused(Shape::line(p, at), "point b", &words);
            refused(Shape::half_plane(at, q), "point", &words);
            refuses_pose(Pose::at(at), "position", &words);
            changes_nothing(|world, id| refused(world.translate(id, at), "the ", &words));
        }
    }
}

fn refuses_pose(bad: Pose, name: &str, words: &[&str]) {
    changes_nothing(|world, id| {
        refused(world.insert(Body::new(disc(), bad)), name, words);
        refused(world.set_pose(id, bad), name, words);
    });
    for (a, b) in [(bad, Pose::IDENTITY), (Pose::IDENTITY, bad)] {
        refused(query::intersects(&disc(), a, &disc(), b), name, words);
        refused(query::distance(&disc(), a, &disc(), b), name, words);
        refused(query::contacts(&disc(), a, &disc(), b, 0.0), name, words);
    }
}

#[test]
fn rotations() {
    for rot in [
        Rot::from_radians(f64::NAN),
        Rot::from_degrees(f64::INFINITY),
        Rot::from_cos_sin(0.0, 0.0),
        Rot::from_cos_sin(1.0, f64::NAN),
        Rot::from_cos_sin(f64::INFINITY, 0.0),
    ] {
        refuses_pose(Pose::new([0.0; 2], rot), "rotation", &["finite"]);
    }
}

#[test]
fn outlines_and_directions() {
    let (p, q, r, s) = ([0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]);
    refused(Shape::polygon([p, q]), "vertices", &["2", "3"]);
    refused(Shape::polygon([p, q, [2.0, 0.0]]), "outline", &["no area"]);
    refused(Shape::polygon([p, p, p]), "outline", &["no area"]);
    refused(Shape::polygon([p, r, q, s]), "edge", &["crosses"]);
    refused(
        Shape::polygon([p, q, r, s, p, q, r, s]),
        "edge",
        &["crosses"],
    );
    refused(Shape::line(q, q), "line", &["no direction"]);
    refused(Shape::half_plane(q, p), "normal", &["no direction"]);
    refused(Shape::half_plane(q, [f64::NAN, 1.0]), "normal", &["NaN"]);
}

#[test]
fn stale_ids() {
    let mut other = World::new();
    let first = other.insert(Body::new(disc(), Pose::IDENTITY)).unwrap();
    other.remove(first);
    let foreign = other.insert(Body::new(disc(), Pose::IDENTITY)).unwrap();
    assert!(!other.contains(first));
    for id in [foreign, BodyId::from_bits(0), BodyId::from_bits(u64::MAX)] {
        changes_nothing(|world, _| {
            for result in [
                world.set_pose(id, Pose::IDENTITY),
                world.translate(id, [1.0, 0.0]),
                world.set_shape(id, Shape::point()),
                world.set_tile(id, [0, 0], true),
                world.set_filter(id, Filter::new(0, 0)),
                world.set_user_data(id, 1),
                world.set_enabled(id, false),
                world.set_sensor(id, true),
                world.set_fixed(id, true),
            ] {
                refused(result, &format!("{id:?}"), &["stale"]);
            }
            assert!(world.remove(id).is_none() && world.body(id).is_none());
        });
    }
}

#[test]
fn unbounded_bodies_must_be_fixed() {
    for shape in [
        Shape::line([0.0; 2], [1.0; 2]),
        Shape::half_plane([0.0; 2], [1.0; 2]),
    ] {
        let shape = shape.unwrap();
        changes_nothing(|world, id| {
            refused(
                world.insert(Body::new(shape.clone(), Pose::IDENTITY)),
                "line",
                &["fixed"],
            );
            refused(world.set_shape(id, shape.clone()), "line", &["fixed"]);
        });
        let mut world = World::new();
        let id = world.insert(Body::fixed(shape, Pose::IDENTITY)).unwrap();
        refused(world.set_fixed(id, false), "line", &["fixed"]);
        assert!(world.body(id).unwrap().is_fixed());
    }
}

#[test]
fn untidy_input_is_accepted() {
    let (p, q, r, middle) = ([0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [1.0, 0.0]);
    for shape in [
        Shape::polygon([r, q, p]),
        Shape::polygon([p, q, r, p]),
        Shape::polygon([p, p, middle, q, q, r]),
        Shape::circle(-0.0),
        Shape::segment(p, p),
        Shape::rectangle(2.0, 0.0),
        Shape::rectangle(0.0, 0.0),
    ] {
        let gap = query::distance(
            &shape.unwrap(),
            Pose::IDENTITY,
            &disc(),
            Pose::at([0.0, -3.0]),
        );
        assert_eq!(gap, Ok(2.0));
    }
}

#[test]
fn settings_are_read_back_and_a_bad_one_changes_nothing() {
    let mut world = World::new();
    assert_eq!((world.cell_size(), world.max_threads()), (None, usize::MAX));
    world.set_cell_size(Some(2.0)).unwrap();
    world.set_contact_limit(5);
    world.set_max_threads(0);
    assert!(world.set_cell_size(Some(f64::NAN)).is_err());
    let settings = (
        world.cell_size(),
        world.contact_limit(),
        world.max_threads(),
    );
    assert_eq!(settings, (Some(2.0), 5, 1));

    world.set_period([Some(4.0), None]).unwrap();
    for (radius, x) in [(1.0, 0.0), (3.0, 0.0), (1.0, f64::NAN)] {
        let body = Body::new(Shape::circle(radius).unwrap(), Pose::at([x, 0.0]));
        let verdict = world.check_body(&body).map_err(|it| it.to_string());
        assert_eq!(verdict.is_ok(), radius + x == 1.0);
        let inserted = world.insert(body).map(drop);
        assert_eq!(verdict, inserted.map_err(|it| it.to_string()));
    }
}
