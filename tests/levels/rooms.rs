//! Files of several levels: listing them, choosing among them, and unloading.

use hitgrid::level::Role::{Sensor, Solid};
use hitgrid::level::{Level, Options};
use hitgrid::{Body, Bounds, Pose, Shape, Vec2, World};

use crate::{MINE, assert_refused, is_solid, load, load_files, roles, row, tmx, try_load};

#[test]
fn levels_are_listed_where_they_would_load() {
    let options = Options::new()
        .with_y_up()
        .with_scale(0.5)
        .unwrap()
        .with_offset([100.0, 10.0])
        .unwrap();
    let listed = Level::list(MINE, options).unwrap();
    assert!(
        listed
            .iter()
            .map(|it| (it.name(), it.depth(), it.origin()))
            .eq([
                ("Hall", 0, Vec2::new(100.0, 10.0)),
                ("Cave", 0, Vec2::new(116.0, 10.0)),
                ("Cellar", -1, Vec2::new(100.0, 10.0)),
            ])
    );
    assert_eq!(
        listed[1].bounds(),
        Bounds::new([116.0, -6.0], [132.0, 10.0])
    );
    // The cave has no ladder, but the project has.
    let cave = load(
        MINE,
        options
            .with_class("dirt", Solid)
            .with_class("ladder", Sensor)
            .with_level("Cave"),
    );
    assert_eq!(
        (cave.1.levels(), cave.1.bounds()),
        (&listed[1..2], Some(listed[1].bounds()))
    );
    assert_eq!(
        [[130.0, 8.0], [118.0, -4.0], [118.0, 8.0], [102.0, -4.0]].map(|at| is_solid(&cave, at)),
        [true, true, false, false]
    );
}

#[test]
fn levels_that_would_overlap_need_a_choice() {
    let dirt = Options::new().with_class("dirt", Solid);
    assert_refused(
        try_load(MINE.as_ref(), dirt),
        &[
            r#""Hall" (depth 0) and "Cellar" (depth -1)"#,
            ".with_depth(0)",
        ],
    );
    assert_eq!(roles(&load(MINE, dirt.with_depth(-1))), "S");
    assert_refused(
        try_load(MINE.as_ref(), dirt.with_depth(3)),
        &["no level has the depth 3"],
    );
    assert_refused(
        try_load(MINE.as_ref(), dirt.with_level("cave")),
        &["no level \"cave\"", "\"Cave\""],
    );
    assert_refused(
        try_load(
            MINE.as_ref(),
            dirt.with_class("lava", Sensor).with_level("Cave"),
        ),
        &["lava", "ladder"],
    );
    // The cave alone is plain, but the project is not.
    assert_refused(
        try_load(MINE.as_ref(), Options::new().with_level("Cave")),
        &["grid values other than 1"],
    );

    let mut project: serde_json::Value =
        serde_json::from_str(&std::fs::read_to_string(MINE).unwrap()).unwrap();
    let levels = std::mem::replace(&mut project["levels"], serde_json::json!([]));
    project["worlds"] = serde_json::json!([
        {"identifier": "Day", "worldLayout": "Free", "levels": [levels[0], levels[1]]},
        {"identifier": "Night", "worldLayout": "Free", "levels": [levels[1]]},
    ]);
    let load = |options| load_files(&[("a.ldtk", &project.to_string())], options);
    assert_refused(load(dirt), &[r#".with_level("Day")"#]);
    assert_refused(
        load(dirt.with_level("Cave")),
        &["several levels", "Night/Cave"],
    );
    assert_eq!(load(dirt.with_level("Day")).unwrap().1.levels().len(), 2);
    assert_eq!(
        load(dirt.with_level("Night/Cave")).unwrap().1.levels()[0].world(),
        "Night"
    );
}

#[test]
fn rooms_that_load_apart_join_with_no_seam_and_unload_alone() {
    let (mut world, dirt) = (World::new(), Options::new().with_class("dirt", Solid));
    let [hall, cave] =
        ["Hall", "Cave"].map(|name| Level::load(MINE, &mut world, dirt.with_level(name)).unwrap());
    let hero = world
        .insert(Body::new(
            Shape::rectangle(4.0, 4.0).unwrap(),
            Pose::at([30.1, 22.5]),
        ))
        .unwrap();
    let contacts = world.step();
    assert!(!contacts.is_empty() && contacts.iter().all(|it| it.normal() == -Vec2::Y));
    hall.unload(&mut world);
    hall.unload(&mut world);
    assert!(
        world
            .bodies()
            .map(|it| it.id())
            .eq(cave.bodies().chain([hero]))
    );
}

#[test]
fn a_world_places_its_maps_by_a_list_or_by_patterns() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("world");
    std::fs::create_dir_all(folder.join("maps")).unwrap();
    let world = r#"{"type": "world",
        "maps": [{"fileName": "maps\\attic.tmx", "x": 8, "y": -100}],
        "patterns": [{"regexp": "room-(\\d+)-(\\d+)\\.tmx", "multiplierX": 64, "multiplierY": 16, "offsetX": -64}]}"#;
    let map = tmx("", &row("Collision", "1,0,0,0"));
    for name in [
        "maps/attic.tmx",
        "room-1-0.tmx",
        "room-2-03.tmx",
        "other.tmx",
    ] {
        std::fs::write(folder.join(name), &map).unwrap();
    }
    let path = folder.join("a.world");
    std::fs::write(&path, world).unwrap();
    let corners = [[8.0, -100.0], [0.0, 0.0], [64.0, 48.0]].map(Vec2::from);
    let listed = Level::list(&path, Options::new()).unwrap();
    assert!(
        listed
            .iter()
            .map(|it| it.bounds())
            .eq(corners.map(|it| Bounds::new(it, it + Vec2::new(64.0, 16.0))))
    );
    let whole = try_load(&path, Options::new()).unwrap();
    assert!(
        corners
            .iter()
            .all(|&it| is_solid(&whole, it + Vec2::new(8.0, 8.0)))
    );
    assert_eq!(roles(&whole), "SSS");
    let attic = try_load(&path, Options::new().with_level("attic")).unwrap();
    assert_eq!(attic.1.levels(), &listed[..1]);
    assert_refused(
        load_files(&[("a.world", world)], Options::new()),
        &["a folder that can be listed"],
    );
}

#[test]
fn a_fault_in_another_map_counts_only_when_that_is_loaded() {
    let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 64}]}"#;
    let (a, b) = (tmx("", &row("Collision", "1")), tmx("", &row("Walls", "1")));
    let files = [("a.world", world), ("a.tmx", &a), ("b.tmx", &b)];
    assert_refused(
        load_files(&files, Options::new()),
        &[r#"the level "b.tmx" has no layer"#],
    );
    assert_refused(
        load_files(&files[..2], Options::new()),
        &[r#"level "b.tmx": "#],
    );
    assert_eq!(
        roles(&load_files(&files[..2], Options::new().with_level("a.tmx")).unwrap()),
        "S"
    );
}

#[test]
fn the_default_judges_levels_of_one_name_apart_and_refuses_a_room_with_no_walls() {
    let world = |name, value| {
        format!(
            r#"{{"identifier": "{name}", "levels": [{{"identifier": "Level_0", "worldX": 0, "worldY": 0, "pxWid": 8, "pxHei": 8,
            "layerInstances": [{{"__identifier": "Collisions", "__type": "IntGrid", "__cWid": 1, "__cHei": 1, "__gridSize": 8,
            "intGridCsv": [{value}]}}]}}]}}"#
        )
    };
    let worlds = [world("Day", 1), world("Night", 0)].join(",");
    let project = format!(r#"{{"defs": {{}}, "levels": [], "worlds": [{worlds}]}}"#);
    let load = |name| load_files(&[("a.ldtk", &project)], Options::new().with_level(name));
    assert_eq!(roles(&load("Day").unwrap()), "S");
    assert_refused(load("Night"), &["its collision layer is empty"]);
}

#[test]
fn a_reader_is_asked_for_every_map_and_the_first_fault_is_reported() {
    let asked = std::cell::Cell::new(0);
    let reader = |path: &std::path::Path| {
        asked.update(|count| count + 1);
        match path.ends_with("a.world") {
            true => Ok(br#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx"}]}"#.into()),
            false => Err(std::io::ErrorKind::NotFound.into()),
        }
    };
    let loaded = try_load("a.world".as_ref(), Options::new().with_reader(&reader));
    assert_refused(loaded, &[r#"level "a.tmx""#]);
    assert_eq!(asked.get(), 3);
}
