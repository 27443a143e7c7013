//! What the two formats hold lands in the right place.

use hitgrid::level::{Level, Options, Property, Role};
use hitgrid::query::Ray;
use hitgrid::{Body, Bounds, Part, Pose, QueryFilter, Shape, Vec2, World};

use crate::{KEEP, MINE, load, load_files};

const PACKED: [(&str, &str); 4] = [
    ("", "CwAAAAAAAAAMAACACwAAAA=="),
    ("zlib", "eJzjZoAAHgaGBm4gDQADzACj"),
    ("gzip", "H4sIAAAAAAACA+NmgAAeBoYGbiANADRCKIcQAAAA"),
    ("zstd", "KLUv/SAQgQAACwAAAAAAAAAMAACACwAAAA=="),
];

fn keep_rules() -> Options<'static> {
    Options::new()
        .with_tile_shapes(Role::Solid)
        .with_layer("Things", Role::Solid)
        .with_property("one_way", Role::OneWay)
        .with_class("OneWay", Role::OneWay)
        .with_class("ladder", Role::Sensor)
        .with_class("exit", Role::Sensor)
}

fn mine_rules() -> Options<'static> {
    Options::new()
        .with_depth(0)
        .with_layer("Collisions", Role::Solid)
        .with_value(2, Role::Sensor)
        .with_class("one_way", Role::OneWay)
        .with_tag("actor", Role::Sensor)
}

/// With everything solid.
fn load_text(name: &str, text: &str) -> Result<(World, Level), String> {
    load_files(&[(name, text)], Options::new().with_roles(&|_| Role::Solid))
}

fn map(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" tilewidth="16" tileheight="16"><tileset firstgid="11" source="parts/blocks.tsx"/>{layers}</map>"#
    )
}

fn bodies(name: &str, text: &str) -> Vec<Body> {
    load_text(name, text)
        .unwrap()
        .0
        .bodies()
        .map(|it| it.to_body())
        .collect()
}

/// The height and class of what a ray meets on its way down the screen.
fn below((world, level): &(World, Level), from: [f64; 2], y_sign: f64) -> Option<(f64, String)> {
    let hit = world.cast_ray(
        Ray::new([from[0], from[1] * y_sign], [0.0, y_sign]).unwrap(),
        QueryFilter::new(),
    )?;
    Some((
        hit.point().y * y_sign,
        level.item(world, hit.body(), hit.part())?.class().into(),
    ))
}

#[test]
fn a_tiled_map_has_its_shapes_in_place_with_y_down_or_up() {
    for (options, sign) in [(keep_rules(), 1.0), (keep_rules().with_y_up(), -1.0)] {
        let keep = load(KEEP, options);
        for (x, y, class) in [
            (20.0, 32.0, "shelf"),
            (56.0, 64.0, "stone"),
            (84.0, 60.0, "slope"),
            (100.0, 48.0, "stone"),
            (116.0, 52.0, "slope"),
            (136.0, 64.0, "stone"),
            (168.0, 48.0, "boulder"),
            (231.0, 64.0, "stone"),
            (255.0, 48.0, "stone"),
            (290.0, 48.0, "flag"),
            (335.0, 78.0, ""),
            (370.0, 60.0, "OneWay"),
            (420.0, 70.0, "wall"),
        ] {
            assert_eq!(
                below(&keep, [x, 0.0], sign),
                Some((y, class.into())),
                "at {x}"
            );
        }
        for from in [[239.0, 0.0], [270.0, 0.0], [305.0, 0.0]] {
            assert_eq!(below(&keep, from, sign), None);
        }
        let rising = Ray::new([20.0, 50.0 * sign], [0.0, -sign]).unwrap();
        assert!(keep.0.cast_ray(rising, QueryFilter::new()).is_none());
        assert_eq!(
            keep.1.find("Player").unwrap().position(),
            Vec2::new(80.0, 20.0 * sign)
        );
        assert_eq!(
            keep.1.find("turned").unwrap().bounds(),
            Bounds::new([240.0, 48.0 * sign], [256.0, 80.0 * sign])
        );
    }
}

#[test]
fn names_and_properties_are_found_from_a_contact() {
    let (mut world, level) = load(KEEP, keep_rules());
    let item = level.find("crate").unwrap();
    assert_eq!(
        (item.layer(), item.id(), item.class(), item.value()),
        ("Yard/Things", "2", "stone", Some(0))
    );
    let text = |it: &str| Property::Text(it.into());
    let expected = [
        ("friction", Property::Number(0.5)),
        ("loot", text("key")),
        ("weight", Property::Number(3.0)),
    ];
    assert!(
        item.properties()
            .map(|(name, value)| (name, value.clone()))
            .eq(expected)
    );

    assert_eq!(item.layer_property("music"), Some(&text("wind & rain")));

    let ball = world
        .insert(Body::new(
            Shape::circle(2.0).unwrap(),
            Pose::at([56.0, 63.0]),
        ))
        .unwrap();
    let contacts = world.step();
    assert_eq!(
        level
            .item(
                &world,
                contacts.get(0).unwrap().a(),
                contacts.get(0).unwrap().part_a()
            )
            .unwrap()
            .class(),
        "stone"
    );
    assert_eq!(
        level
            .item(&world, contacts.overlaps()[0].a(), Part::Whole)
            .unwrap()
            .class(),
        "ladder"
    );
    assert_eq!(level.item(&world, ball, Part::Whole), None);
    assert_eq!(
        level.item(&world, item.body().unwrap(), Part::Whole),
        Some(item)
    );
}

#[test]
fn the_caller_decides_the_roles() {
    let options = keep_rules().with_roles(&|item| match (item.layer(), item.value()) {
        ("Terrain", Some(6)) => Role::Solid,
        ("Terrain", _) => item.role(),
        _ => Role::Ignored,
    });
    let keep = load(KEEP, options);
    assert_eq!(
        (
            below(&keep, [136.0, 0.0], 1.0).unwrap().0,
            below(&keep, [231.0, 0.0], 1.0)
        ),
        (32.0, None)
    );
    assert_eq!(
        keep.1.items().len(),
        load(KEEP, keep_rules()).1.items().len()
    );
}

#[test]
fn every_encoding_and_both_formats_give_the_same_bodies() {
    let layer = |data: &str| {
        map(&format!(
            r#"<layer name="L" width="2" height="2">{data}</layer>"#
        ))
    };
    let expected = bodies(
        "a.tmx",
        &layer("<data encoding=\"csv\">\r\n11,0,\r\n2147483660,11\r\n</data>"),
    );
    assert_eq!(expected.len(), 1);
    assert_eq!(
        bodies(
            "a.tmx",
            &layer(
                r#"<data><tile gid="11"/><tile/><tile gid="2147483660"/><tile gid="11"/></data>"#
            )
        ),
        expected
    );
    let json = |data: &str| {
        format!(
            r#"{{"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{"firstgid": 11, "source": "parts/blocks.tsx"}}],
            "layers": [{{"type": "tilelayer", "name": "L", "width": 2, "height": 2, {data}}}]}}"#
        )
    };
    assert_eq!(
        bodies("a.tmj", &json(r#""data": [11, 0, 2147483660, 11]"#)),
        expected
    );
    for (compression, data) in PACKED {
        let head = format!(r#"<data encoding="base64" compression="{compression}">"#);
        assert_eq!(
            bodies("a.tmx", &layer(&format!("{head}\n  {data}\n </data>"))),
            expected
        );
        let chunk =
            format!(r#"{head}<chunk x="-16" y="32" width="2" height="2">{data}</chunk></data>"#);
        assert_eq!(
            bodies(
                "a.tmx",
                &layer(&chunk).replace("name=\"L\"", r#"offsetx="256" offsety="-512""#)
            ),
            expected
        );
        assert_eq!(
            bodies(
                "a.tmj",
                &json(&format!(
                    r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#
                ))
            ),
            expected
        );
    }
}

#[test]
fn a_tile_is_flipped_in_all_eight_ways() {
    for flips in 0..8u32 {
        let data = format!(
            r#"<layer width="1" height="1"><data encoding="csv">{}</data></layer>"#,
            flips << 29 | 16
        );
        let (world, _) = load_text("a.tmx", &map(&data)).unwrap();
        let [x, y] = if flips & 1 == 0 {
            [6.0, 2.0]
        } else {
            [2.0, 6.0]
        };
        let inside = [
            if flips & 4 == 0 { x } else { 16.0 - x },
            if flips & 2 == 0 { y } else { 16.0 - y },
        ];
        let grid = [2.0, 6.0, 10.0, 14.0]
            .map(|x| [2.0, 6.0, 10.0, 14.0].map(|y| [x, y]))
            .concat();
        let solid: Vec<_> = grid
            .into_iter()
            .filter(|&it| !world.bodies_at(it, QueryFilter::new()).unwrap().is_empty())
            .collect();
        assert!(
            solid.len() == 2 && solid.contains(&inside),
            "{flips}: {solid:?}"
        );
    }
}

#[test]
fn an_error_names_the_file_the_layer_and_the_object() {
    let objects = |it: &str| map(&format!(r#"<objectgroup name="Walls">{it}</objectgroup>"#));
    let cells = |it: &str| {
        map(&format!(
            r#"<layer name="Floor" width="2" height="1"><data encoding="csv">{it}</data></layer>"#
        ))
    };
    for (text, cause) in [
        (
            objects(r#"<object id="4" name="bow"><polygon points="0,0 9,9 9;0"/></object>"#),
            r#"layer "Walls": object 4 "bow": a point must be two numbers, but is "9;0""#,
        ),
        (
            objects(r#"<object id="4" template="gone.tx"/>"#),
            r#"object 4 "": template "gone.tx": "#,
        ),
        (
            objects(r#"<object id="4" x="1,5"/>"#),
            r#"x must be a number, but is "1,5""#,
        ),
        (
            objects(r#"<object id="4" x="1e30" width="1e30" height="5"/>"#),
            "past the limit",
        ),
        (
            cells("11"),
            r#"layer "Floor": the data has 1 tiles, which is not 2 by 1"#,
        ),
        (
            cells("11,99"),
            r#"layer "Floor": tile 99 at [1, 0]: tile 99 is in none of the tile sets"#,
        ),
        (
            cells("11,0").replace("blocks.tsx", "gone.tsx"),
            r#"tile set "parts/gone.tsx": "#,
        ),
        (
            cells("11,0").replace("blocks.tsx", "crate.tx"),
            "it is not a Tiled tileset",
        ),
        (
            map("").replace("orthogonal", "oblique"),
            r#"the orientation is "oblique""#,
        ),
        (map("<layer"), "not valid XML"),
    ] {
        let error = load_text("bad.tmx", &text).unwrap_err();
        assert!(
            error.contains("bad.tmx: ") && error.contains(cause),
            "{error}"
        );
    }
    let mine = std::fs::read_to_string(MINE).unwrap();
    for (from, to, cause) in [
        (
            "Cave.ldtkl",
            "Gone.ldtkl",
            r#"level "Cave": parts/Gone.ldtkl: "#,
        ),
        (
            "[1, 0, 0, 0, ",
            "[",
            r#"level "Hall": layer "Collisions": intGridCsv has 12 values"#,
        ),
        (
            "\"width\"",
            "\"wide\"",
            r#"entity p1 "Player": width is missing"#,
        ),
    ] {
        let error = load_text("bad.ldtk", &mine.replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_number_that_is_null_or_false_is_refused_and_never_read_as_its_default() {
    let world = serde_json::json!({"maps": [{"fileName": "a.tmj", "x": 5, "y": 5}]});
    let map = serde_json::json!({
        "type": "map", "orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "objectgroup", "name": "Collision", "offsetx": 5, "offsety": 5, "objects": [
            {"id": 1, "x": 5, "y": 5, "width": 5, "height": 5, "rotation": 5},
        ]}],
    });
    let load = |files: &serde_json::Value| {
        let [world, map] = [0, 1].map(|index| files[index].to_string());
        crate::load_files(&[("a.world", &world), ("a.tmj", &map)], Options::new())
    };
    let files = serde_json::json!([world, map]);
    load(&files).unwrap();
    for (owner, keys) in [
        ("/0/maps/0", "x y"),
        ("/1", "width height"),
        ("/1/layers/0", "offsetx offsety"),
        ("/1/layers/0/objects/0", "x y width height rotation"),
    ] {
        for key in keys.split(' ') {
            for value in [serde_json::Value::Null, false.into()] {
                let (cause, mut files) = (
                    format!("{key} must be a number, but is {value}"),
                    files.clone(),
                );
                files.pointer_mut(owner).unwrap()[key] = value;
                crate::assert_refused(load(&files), &[&cause]);
            }
        }
    }
}

#[test]
fn the_levels_of_an_ldtk_world_join_with_no_seam() {
    let mut mine = load(MINE, mine_rules());
    assert_eq!(
        [12.0, 20.0, 28.0, 40.0].map(|x| below(&mine, [x, 0.0], 1.0).unwrap().0),
        [24.0, 8.0, 24.0, 24.0]
    );
    let (world, level) = &mut mine;
    world
        .insert(Body::new(
            Shape::rectangle(4.0, 4.0).unwrap(),
            Pose::at([30.1, 22.5]),
        ))
        .unwrap();
    assert!(world.step().iter().map(|it| it.normal()).eq([-Vec2::Y]));
    let roles = level
        .items()
        .iter()
        .map(|it| (it.level(), it.name(), it.role()));
    assert!(roles.eq([
        ("Hall", "Player", Role::Sensor),
        ("Hall", "dirt", Role::Solid),
        ("Hall", "ladder", Role::Sensor),
        ("Hall", "one_way", Role::OneWay),
        ("Cave", "dirt", Role::Solid),
    ]));
    let player = level.find("Player").unwrap();
    assert_eq!(player.bounds(), Bounds::new([9.0, 16.0], [15.0, 24.0]));
    assert_eq!(
        player.property("items"),
        Some(&Property::List(vec![Property::Text("Knife".into())]))
    );
    assert_eq!(
        level.levels()[1].property("dark"),
        Some(&Property::Bool(true))
    );

    let pointed = std::fs::read_to_string(MINE)
        .unwrap()
        .replace("\"uid\": 2", "\"uid\": 2.0");
    assert!(
        load_files(&[("a.ldtk", &pointed)], mine_rules())
            .unwrap()
            .1
            .items()[1]
            .name()
            == "dirt"
    );

    let linear = std::fs::read_to_string(MINE)
        .unwrap()
        .replace("Free", "LinearVertical");
    assert_eq!(
        load_text("a.ldtk", &linear).unwrap().1.items()[4]
            .bounds()
            .min(),
        Vec2::new(0.0, 32.0)
    );
}

#[test]
fn a_character_with_random_input_stays_out_of_the_walls() {
    let platformer = Options::new()
        .with_layer("Terrain", Role::Solid)
        .with_class("one_way", Role::OneWay);
    for (path, options) in [
        (KEEP, keep_rules()),
        (MINE, mine_rules()),
        (
            "examples/platformer/level.tmx",
            platformer.with_class("glass", Role::Solid),
        ),
    ] {
        let (world, level) = load(path, options.with_y_up());
        assert!(crate::wander::wander(&world, &level, 10_000).unwrap() > 0.1);
    }
}
