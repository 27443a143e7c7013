//! Scene files load to the right values, save bit for bit, and are refused with a place and a cause.
#![cfg(feature = "serde")]

use hitgrid::{Body, Error, Filter, Pose, Rot, Scene, Shape, World};

/// Every later release must load this file as it stands.
const VERSION_1: &str = include_str!("../fixtures/scene-v1.json");

#[test]
fn version_1_loads_to_the_right_values() -> Result<(), Error> {
    let turned = |at: [f64; 2], degrees| Pose::new(at, Rot::from_degrees(degrees));
    let here = |shape| Body::new(shape, Pose::IDENTITY);
    let crown = [[0., 4.], [4., 4.], [4., 8.], [2., 7.], [0., 8.]];
    let bar = Shape::compound([(Pose::IDENTITY, Shape::rectangle(3., 0.5)?)])?;
    let children = [
        (Pose::at([0., 2.]), Shape::circle(0.5)?),
        (turned([0., 0.], 90.), bar),
    ];
    let leaning = Pose::new([9., 2.], Rot::from_cos_sin(0.6, 0.8));
    let expected = [
        Body::new(Shape::point(), Pose::at([0., 0.5])),
        Body::new(Shape::circle(1.)?, Pose::at([0., 1.]))
            .bullet()
            .with_user_data(u64::MAX),
        Body::new(
            Shape::rectangle(2., 1.)?.rounded(0.25)?,
            turned([4., 1.], 30.),
        ),
        here(Shape::segment([6., 1.], [7., 3.])?).disabled(),
        Body::new(Shape::capsule([-1., 0.], [1., 0.], 0.5)?, leaning).sensor(),
        here(Shape::polygon([[11., 1.], [13., 1.], [12., 3.]])?)
            .with_filter(Filter::new(2, (1 << 53) + 1)),
        here(Shape::polygon_with_holes(crown, [[[1., 5.], [3., 5.], [2., 6.]]])?.rounded(0.25)?),
        here(Shape::polyline([[5., 5.], [6., 7.], [7., 5.]])?.rounded(0.25)?),
        here(Shape::closed_polyline([[8., 5.], [9., 7.], [10., 5.]])?.one_sided()?),
        Body::fixed(
            Shape::tiles([1., 0.5], [[-1, 0], [0, 0], [0, 1]])?,
            Pose::at([12., 5.]),
        ),
        Body::new(
            Shape::compound(children)?.rounded(0.125)?,
            Pose::at([15., 3.]),
        ),
        Body::fixed(
            Shape::line([-2., 0.], [-2., 1.])?.rounded(0.25)?,
            Pose::IDENTITY,
        ),
        Body::fixed(Shape::half_plane([0., 0.], [0., 2.])?, Pose::IDENTITY),
    ];
    let scene = Scene::from_json(VERSION_1).unwrap();
    assert_eq!(scene.bodies(), expected);
    assert_eq!(scene.contact_margin(), 0.125);
    assert_survives(&scene.to_world()?);
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Scene::from_json(windows), Ok(scene));
    Ok(())
}

/// `Debug` tells the two zeros apart, which `==` does not.
fn assert_survives(world: &World) {
    let saved = Scene::from_world(world);
    let loaded = Scene::from_json(saved.to_json())
        .unwrap()
        .to_world()
        .unwrap();
    let loaded = Scene::from_world(&loaded);
    assert_eq!(loaded.contact_margin(), world.contact_margin());
    assert_eq!(loaded.bodies().len(), world.len());
    for (loaded, body) in loaded.bodies().iter().zip(world.bodies()) {
        assert_eq!(format!("{loaded:?}"), format!("{:?}", body.to_body()));
    }
}

#[test]
fn poses_keep_their_bits() -> Result<(), Error> {
    let (mut world, mut chain) = (World::new(), Rot::IDENTITY.inverse());
    for i in 0..2000 {
        let x = f64::from(i) / 7.0;
        let normalized = Rot::from_cos_sin(x - 99.0, 31.0);
        for rot in [
            chain,
            normalized,
            Rot::from_radians(x),
            Rot::from_degrees(f64::from(i)),
        ] {
            world.insert(Body::new(
                Shape::circle(x * 1e-310)?,
                Pose::new([-x, x * 1e9], rot),
            ))?;
        }
        chain = chain * normalized;
    }
    assert_survives(&world);
    Ok(())
}

#[test]
fn the_deepest_compound_survives_and_a_deeper_one_is_refused() -> Result<(), Error> {
    let mut shape = Shape::point();
    while let Ok(deeper) = Shape::compound([(Pose::at([1., 0.]), shape.clone())]) {
        shape = deeper;
    }
    let mut world = World::new();
    world.insert(Body::new(shape, Pose::IDENTITY))?;
    assert_survives(&world);
    for depth in [33, 20_000] {
        let open = r#"{"kind":"compound","children":["#.repeat(depth);
        let body = format!(r#"{open}{{"kind":"point"}}{}"#, "]}".repeat(depth));
        assert!(refusal(&body).ends_with("nested compounds: the limit is 32"));
    }
    Ok(())
}

fn refusal(body: &str) -> String {
    let text = format!("{{\"version\":1,\"bodies\":[{{\"kind\":\"point\"}},\r\n{body}]}}");
    Scene::from_json(text).unwrap_err().to_string()
}

#[test]
fn a_bad_body_is_refused_with_its_place_and_cause() {
    for (body, column, cause) in [
        (
            r#"{"kind":"circle","raduis":1}"#,
            18,
            r#"unknown key "raduis""#,
        ),
        (
            r#"{"kind":"point","width":1}"#,
            17,
            r#"unknown key "width""#,
        ),
        (r#"{"kind":"point","kind":"point"}"#, 17, "given twice"),
        (r#"{"kind":"blob"}"#, 9, r#"unknown kind "blob""#),
        (r#"{"knd":"circle","radius":1}"#, 2, r#"unknown key "knd""#),
        (r#"{"kind":"circle"}"#, 1, r#""radius" is missing"#),
        (
            r#"{"kind":"circle","radius":-1}"#,
            27,
            "must not be negative",
        ),
        (
            r#"{"kind":"circle","radius":1e999}"#,
            27,
            "finite number, found 1e999",
        ),
        (r#"{"kind":"circle","radius":NaN}"#, 27, "at `NaN"),
        (r#"{"kind":"point","radius":null}"#, 26, "found null"),
        (r#"{"kind":"point","position":[1,2,3]}"#, 28, "two numbers"),
        (
            r#"{"kind":"point","position":[1,2e12]}"#,
            28,
            "past the limit",
        ),
        (r#"{"kind":"point","mask":1.5}"#, 24, "whole number"),
        (r#"{"kind":"point","cos_sin":[0,0]}"#, 27, "no direction"),
        (
            r#"{"kind":"point","cos_sin":[1,0],"degrees":0}"#,
            27,
            "not both",
        ),
        (
            r#"{"kind":"line","a":[0,0],"b":[1,0]}"#,
            1,
            r#""fixed": true"#,
        ),
    ] {
        let message = refusal(body);
        let place = format!("line 2, column {column}, body 1: ");
        assert!(
            message.starts_with(&place) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_newer_version_is_named_before_any_other_fault() {
    let error =
        Scene::from_json(r#"{"bodies":[{"kind":"blob"}],"wind":3,"version":2}"#).unwrap_err();
    assert_eq!((error.line(), error.column(), error.body()), (1, 48, None));
    assert!(error.to_string().contains("version 2 is newer"));
}

#[test]
fn a_file_cut_short_is_refused() {
    for length in 0..VERSION_1.trim_end().len() {
        assert!(Scene::from_json(&VERSION_1[..length]).is_err());
    }
}

#[test]
fn periods_owners_welds_and_ignored_pairs_are_saved() {
    let text = r#"{"version": 1, "period": [10, null], "ignored": [[2, 1]], "bodies": [
        {"kind": "rectangle", "width": 10, "height": 1, "fixed": true, "welded": true, "owner": 3},
        {"kind": "circle", "radius": 1, "position": [0.5, 0], "owner": "3"},
        {"kind": "circle", "radius": 1, "position": [19.5, 0.2e1]},
        {"kind": "circle", "radius": 1, "position": [29, 3], "user_data": 1e3, "mask": "18446744073709551615"}
    ]}"#;
    let scene = Scene::from_json(text).unwrap();
    let mut world = scene.to_world().unwrap();
    assert!(
        world
            .step()
            .iter()
            .map(|it| (it.a().index(), it.b().index(), it.shift().x))
            .eq([(2, 3, -10.0)])
    );
    assert_eq!(scene.bodies()[3].user_data(), 1000);
    assert_eq!(
        Scene::from_json(Scene::from_world(&world).to_json()).unwrap(),
        scene
    );

    for (from, to, cause) in [
        (
            "\"18446744073709551615\"",
            "18446744073709552000",
            "as JavaScript does",
        ),
        (
            "\"18446744073709551615\"",
            "1.8446744073709552e19",
            "as JavaScript does",
        ),
        ("1e3", "1e-3", "expected a whole number"),
        ("\"3\"}", "3, }", "body 1: not valid JSON: a trailing comma"),
        ("}\n    ]}", "},\n    ]}", "a trailing comma"),
        (
            "[10, null]",
            "[1.5, null]",
            "body 1: the bounding circle of a moving body is too large",
        ),
        ("[10, null]", "[0, null]", "the period is 0"),
        ("[[2, 1]]", "[[2, 4]]", "there is no body 4"),
    ] {
        let error = Scene::from_json(text.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}
