//! Which role each item gets: by rules, by default, and where something is at fault.

use hitgrid::level::Role::{Ignored, OneWay, Sensor, Solid};
use hitgrid::level::{Options, Property};

use crate::{MINE, assert_refused, is_solid, load_files, objects, roles, row, tmx};

const BOX: &str = r#"width="8" height="8""#;
const SHAPED: &str =
    r#"<tile id="2"><objectgroup><object width="16" height="8"/></objectgroup></tile>"#;

fn property(name: &str, kind: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" type="{kind}" value="{value}"/></properties>"#)
}

fn roles_in(map: &str, options: Options<'_>) -> String {
    roles(&load_files(&[("a.tmx", map)], options).unwrap())
}

#[test]
fn each_rule_matches_what_it_names_and_the_last_counts() {
    let tiles = format!(
        r#"<tile id="0" type="rock">{}</tile>{SHAPED}"#,
        property("hard", "int", "2")
    );
    let things = format!(
        r#"<object name="door" {BOX}/><object type="rock" {BOX}/><object name="start"><point/></object>"#
    );
    let group = format!(
        r#"<group name="Up">{}{}</group>"#,
        row("B", "1,2"),
        objects("C", &things)
    );
    let map = tmx(&tiles, &(row("A", "1,2,3") + &group + &row("Empty", "0")));
    let none = Options::new();
    for (options, expected) in [
        (none.with_layer("A", Solid), "SSS-----"),
        (none.with_layer("Up", Solid), "---SSSS-"),
        (none.with_layer("/", Solid), "SSSSSSS-"),
        (
            none.with_layer("Up/B", Solid).with_layer("C", Sensor),
            "---SSsss",
        ),
        (
            none.with_layer("A", Solid).with_layer("Empty", Sensor),
            "SSS-----",
        ),
        (
            none.with_class("rock", Solid).with_class("door", Sensor),
            "S--S-sS-",
        ),
        (
            none.with_class("rock", Solid).on_layer("A").on_layer("C"),
            "S-----S-",
        ),
        (
            none.with_property("hard", Solid).with_layer("B", Ignored),
            "S-------",
        ),
        (none.with_property_value("hard", "2.0", OneWay), "O--O----"),
        (
            none.with_layer("A", Solid).with_value(1, OneWay),
            "SOS-O---",
        ),
        (
            none.with_value(1, OneWay).with_layer("A", Solid),
            "SSS-O---",
        ),
        (none.with_tile_shapes(Solid), "--S-----"),
        (
            none.with_roles(&|it| {
                if it.tile() == Some(("t", 1)) {
                    Solid
                } else {
                    it.role()
                }
            }),
            "-S--S---",
        ),
    ] {
        assert_eq!(roles_in(&map, options), expected, "{options:?}");
    }
    for (options, rule) in [
        (
            none.with_layer("a", Solid),
            r#"`.with_layer("a", Role::Solid)` matches nothing"#,
        ),
        (none.with_layer("Empty", Solid), "matches nothing"),
        (
            none.with_layer("A", Solid).with_class("rocks", Sensor),
            r#""rocks""#,
        ),
        (
            none.with_tile_shapes(Solid).on_layer("B"),
            r#".on_layer("B")` matches"#,
        ),
        (none.with_class("start", Solid), "matches nothing"),
        (
            none.with_property_value("hard", "3", Solid),
            "matches nothing",
        ),
    ] {
        let names = [
            rule,
            r#""Up/C": outlines: 2"#,
            r#""door", "rock""#,
            r#"properties: "hard""#,
            r#""Empty": nothing"#,
        ];
        assert_refused(load_files(&[("a.tmx", &map)], options), &names);
    }
    assert_refused(
        load_files(&[("a.tmx", &map)], none.on_layer("A")),
        &["must follow"],
    );
    let most = (0..64).fold(none, |options, _| options.with_layer("A", Solid));
    assert_eq!(roles_in(&map, most), "SSS-----");
    assert_refused(
        load_files(&[("a.tmx", &map)], most.with_layer("B", Solid)),
        &["the limit is 64"],
    );
}

#[test]
fn a_property_is_set_unless_it_says_no() {
    let values = [
        ("bool", "true"),
        ("string", "True"),
        ("string", ""),
        ("int", "1"),
        ("bool", "false"),
        ("string", "FALSE"),
        ("string", "0"),
        ("float", "0.0"),
    ];
    let things = values
        .map(|(kind, value)| format!("<object {BOX}>{}</object>", property("p", kind, value)));
    let map = tmx("", &objects("A", &things.concat()));
    assert_eq!(
        roles_in(&map, Options::new().with_property("p", Solid)),
        "SSSS----"
    );
    assert_eq!(
        roles_in(
            &map,
            Options::new().with_property_value("p", "false", Solid)
        ),
        "----SS--"
    );
}

#[test]
fn a_property_or_class_stays_with_what_has_it() {
    let [of_map, of_set, of_layer] =
        ["map", "set", "layer"].map(|name| property(name, "bool", "true"));
    let layer = format!(
        r#"<objectgroup name="A" class="wall">{of_layer}<object {BOX}/><object gid="1"/></objectgroup>"#
    );
    let map = tmx(&of_set, &(of_map + &layer));
    let (_, level) = load_files(&[("a.tmx", &map)], Options::new().with_layer("A", Solid)).unwrap();
    assert_eq!(level.items().len(), 2);
    for item in level.items() {
        assert_eq!((item.class(), item.properties().count()), ("", 0));
        assert_eq!(
            (item.layer_class(), item.layer_property("layer")),
            ("wall", Some(&Property::Bool(true)))
        );
    }
    assert!(
        level.levels()[0]
            .properties()
            .eq([("map", &Property::Bool(true))])
    );
    let by_property = Options::new().with_property("layer", Solid);
    assert_refused(
        load_files(&[("a.tmx", &map)], by_property),
        &[r#"of the layer itself: "layer""#],
    );
}

#[test]
fn a_tiles_shapes_have_their_own_roles_in_cells_and_on_objects() {
    let tiles = r#"<tile id="0" type="ledge"><objectgroup>
        <object type="top" width="16" height="2"/><object name="spike" y="8" width="4" height="4"/><object x="3"/>
    </objectgroup></tile><tile id="1"><objectgroup><object x="3" y="3"/></objectgroup></tile>"#;
    let map = tmx(
        tiles,
        &(row("A", "1,2") + &objects("B", r#"<object name="mine" type="own" gid="1"/>"#)),
    );
    let shapes = Options::new()
        .with_class("top", OneWay)
        .with_class("spike", Sensor);
    assert_eq!(roles_in(&map, shapes), "Os---Os-");
    assert_eq!(
        roles_in(&map, Options::new().with_class("ledge", Solid)),
        "SS------"
    );
    // A stray click in the collision editor does not take a tile away.
    assert!(is_solid(
        &load_files(&[("a.tmx", &map)], Options::new().with_layer("A", Solid)).unwrap(),
        [24.0, 8.0]
    ));
}

#[test]
fn classes_give_defaults_that_the_map_may_override() {
    let project = r#"{"objectTypesFile": "types.xml", "propertyTypes": [
        {"name": "Physics", "members": [{"name": "solid", "value": false}, {"name": "mass", "value": 1}]},
        {"name": "Brick", "members": [{"name": "body", "propertyType": "Physics", "value": {"solid": true}}]}
    ]}"#;
    let types = r#"<objecttypes><objecttype name="Old"><property name="hot" type="bool" default="true"/></objecttype></objecttypes>"#;
    let body = |member: String| {
        format!(
            r#"<properties><property name="body" type="class" propertytype="Physics">{member}</property></properties>"#
        )
    };
    let things = format!(
        r#"<object type="Brick" {BOX}/><object gid="1"/><object gid="1" type="Old"/>
        <object type="Brick" {BOX}>{}</object><object {BOX}>{}</object>"#,
        body(property("solid", "bool", "false")),
        body(property("solid", "bool", "true")),
    );
    let map = tmx(r#"<tile id="0" type="Brick"/>"#, &objects("A", &things));
    let files = [
        ("a.tmx", map.as_str()),
        ("p.tiled-project", project),
        ("types.xml", types),
    ];
    let options = Options::new().with_project("tests/fixtures/levels/p.tiled-project");
    let loaded = load_files(
        &files,
        options
            .with_property("body.solid", Solid)
            .with_property("hot", Sensor),
    );
    assert_eq!(roles(&loaded.unwrap()), "SSs-S");
    let loaded = load_files(&files, options.with_property_value("body.mass", "1", Solid));
    assert_eq!(roles(&loaded.unwrap()), "SS-SS");
    assert_refused(
        load_files(&files[..1], options),
        &["project", "p.tiled-project"],
    );
}

#[test]
fn the_default_takes_one_plain_collision_layer() {
    let start = objects(
        "Things",
        &format!(r#"<object name="start" {BOX}/><object x="3"/><object gid="1"/>"#),
    );
    for name in ["Collision", "collisions", "COLLIDERS", "Collision_Layer"] {
        let map = tmx(
            SHAPED,
            &(row("Walls", "1,1") + &row(name, "1,2,3") + &start),
        );
        assert_eq!(roles_in(&map, Options::new()), "-SSS---");
    }
    let clicked = objects("Collision", &format!(r#"<object {BOX}/><object x="40"/>"#));
    assert_eq!(roles_in(&tmx("", &clicked), Options::new()), "S-");
}

#[test]
fn the_default_refuses_any_doubt() {
    let tiles = format!(
        r#"{SHAPED}<tile id="3">{}</tile><tile id="4" type="ladder"/><tile id="5">{}</tile>"#,
        property("collides", "string", "true"),
        property("one_way", "bool", "true")
    );
    let (walls, object) = (row("Collision", "1"), |text: &str| {
        format!("<object {text} {BOX}/>")
    });
    let markers = r#"<tileset firstgid="9" name="markers" tilewidth="16" tileheight="16"/>"#;
    for (layers, doubt) in [
        (row("Walls", "1"), "no layer is called"),
        (row("No collision", "1"), "no layer is called"),
        (row("Collision", "0"), "is empty"),
        (
            walls.clone() + &row("Platforms", "1"),
            "speaks of collision",
        ),
        (walls.clone() + &row("Trees", "6"), "tag or property"),
        (walls.clone() + &row("Trees", "5"), "tag or property"),
        (
            walls.clone() + &row("Obstacles", "1"),
            "speaks of collision",
        ),
        (
            walls.clone() + &objects("Walls", &object(r#"name="north""#)),
            "speaks of collision",
        ),
        (
            walls.clone() + &objects("Things", &object(r#"type="wall""#)),
            "speak of collision",
        ),
        (
            walls.clone() + &objects("Things", &object(r#"gid="4""#)),
            "speak of collision",
        ),
        (
            format!(
                r#"{walls}<group name="Up">{}{}</group>"#,
                property("collides", "bool", "true"),
                row("Trees", "1")
            ),
            "speaks of collision",
        ),
        (
            markers.replace("markers", "colliders") + &walls + &row("Upstairs", "9"),
            "speak of collision",
        ),
        (
            markers.replace("markers", "colliders") + &row("Collision", "9,10"),
            "different tiles",
        ),
        (
            row("Collision", "1,2") + r#"<imagelayer name="Art"/>"#,
            "different tiles",
        ),
        (
            objects("Collision", &["", r#"name="exit""#].map(object).concat()),
            "names",
        ),
        (
            objects("Collision", &object(r#"type="OneWay""#)),
            "may mean one-way",
        ),
        (
            walls.replace("<data", &(property("one_way", "bool", "true") + "<data")),
            "properties",
        ),
        (walls.clone() + &row("Collisions", "1"), "several layers"),
        (
            walls.clone() + &row("Collision (one way)", "1"),
            "speaks of collision",
        ),
        (walls.clone() + &row("Trees", "3"), "collision shapes"),
        (walls.clone() + &row("Trees", "4"), "tag or property"),
        (
            walls.clone() + &objects("Things", &object(r#"type="Solid""#)),
            "speak of collision",
        ),
        (
            walls.clone() + &objects("Ledges", &object("")),
            "outlines with no name",
        ),
        (row("Collision", "1,5"), "different classes"),
        (row("Collision", "6"), "properties"),
        (
            row("Collision", "1,2").replace("<layer", r#"<layer visible="0""#),
            "different tiles",
        ),
        (
            row("Art", "1") + markers + &row("Collision", "9,10"),
            "different tiles",
        ),
        (
            objects(
                "Collision",
                &["", r#"name="ledge""#, r#"name="ledge""#]
                    .map(object)
                    .concat(),
            ),
            "names",
        ),
    ] {
        let map = tmx(&tiles, &layers);
        assert_refused(
            load_files(&[("a.tmx", &map)], Options::new()),
            &[doubt, "`Options::new().with_"],
        );
        assert!(
            load_files(
                &[("a.tmx", &map)],
                Options::new().with_roles(&|it| it.role())
            )
            .is_ok()
        );
    }
}

#[test]
fn a_fault_counts_only_where_a_rule_may_want_it() {
    let tiles = format!(
        r#"<tile id="0">{}</tile>"#,
        property("collides", "bool", "true")
    );
    let by_property = Options::new().with_property("collides", Solid);
    for (art, is_known, cause) in [
        (row("Art", "9"), true, "in none of the tile sets"),
        (
            objects("Art", r#"<object gid="9"/>"#),
            true,
            "in none of the tile sets",
        ),
        (
            objects(
                "Art",
                r#"<object name="path"><polyline points=""/></object>"#,
            ),
            true,
            "has no points",
        ),
        (row("Art", "x"), false, "not a tile id"),
        (
            objects("Art", r#"<object template="gone.tx"/>"#),
            false,
            "gone.tx",
        ),
        (
            r#"<tileset firstgid="9" source="gone.tsx"/>"#.to_owned() + &row("Art", "9"),
            false,
            "gone.tsx",
        ),
    ] {
        let map = tmx(&tiles, &(row("Collision", "1") + &art));
        let load = |options| load_files(&[("a.tmx", &map)], options);
        for options in [
            Options::new(),
            Options::new().with_layer("Collision", Solid),
            by_property.on_layer("Collision"),
            Options::new()
                .with_layer("/", Ignored)
                .with_roles(&|it| if it.layer() == "Art" { Ignored } else { Solid }),
            by_property
                .with_layer("Art", Ignored)
                .with_roles(&|it| it.role()),
        ] {
            let loaded = load(options).unwrap();
            assert_eq!(roles(&loaded), "S-", "{cause}");
            assert!(loaded.1.items()[1].fault().unwrap().contains(cause));
        }
        assert_refused(
            load(Options::new().with_layer("Art", Sensor)),
            &[r#"layer "Art""#, cause],
        );
        for options in [by_property, Options::new().with_roles(&|it| it.role())] {
            match is_known {
                true => assert_eq!(roles(&load(options).unwrap()), "S-"),
                false => assert_refused(
                    load(options),
                    &[cause, r#".with_layer("Art", Role::Ignored)"#],
                ),
            }
        }
    }
}

#[test]
fn ldtk_tags_groups_and_tiles_are_reached_and_a_grids_art_is_not() {
    let mut project: serde_json::Value =
        serde_json::from_str(&std::fs::read_to_string(MINE).unwrap()).unwrap();
    project["defs"]["layers"][0]["intGridValuesGroups"] =
        serde_json::json!([{"uid": 4, "identifier": "walls"}]);
    project["defs"]["layers"][0]["intGridValues"][0]["groupUid"] = 4.into();
    project["defs"]["tilesets"] = serde_json::json!([{
        "uid": 7, "identifier": "art", "tileGridSize": 8,
        "enumTags": [{"enumValueId": "Vine", "tileIds": [1]}], "customData": [{"tileId": 2, "data": "ice"}],
    }]);
    for layer in &mut project["levels"][0]["layerInstances"]
        .as_array_mut()
        .unwrap()[1..]
    {
        layer["__tilesetDefUid"] = 7.into();
        layer["autoLayerTiles"] = serde_json::json!([{"px": [8, 0], "t": 0}, {"px": [19, -2], "t": 1}, {"px": [8, 16], "t": 2}]);
    }
    let load = |options: Options<'_>| {
        load_files(
            &[("a.json", &project.to_string())],
            options.with_level("Hall"),
        )
        .unwrap()
    };
    let none = Options::new();
    assert_eq!(
        roles(&load(none.with_layer("Collisions", Solid))),
        "-SSS-----"
    );
    assert_eq!(roles(&load(none.with_value(1, Solid))), "-S-------");
    assert_eq!(
        roles(&load(
            none.with_tag("walls", Solid).with_tag("actor", Sensor)
        )),
        "sS-------"
    );
    assert_eq!(
        roles(&load(none.with_property_value("customData", "ice", Solid))),
        "-----S--S"
    );
    let vines = load(none.with_tag("Vine", Solid).on_layer("Collisions (tiles)"));
    assert_eq!(roles(&vines), "----S----");
    assert_eq!(
        [[19.5, -1.5], [26.5, 5.5], [18.5, 1.0]].map(|at| is_solid(&vines, at)),
        [true, true, false]
    );
}

#[test]
fn an_old_ldtk_entity_has_the_tags_of_its_definition() {
    let project = r#"{"defs": {"entities": [{"uid": 3, "tags": ["solid"]}]}, "levels": [
        {"worldX": 0, "worldY": 0, "pxWid": 8, "pxHei": 8, "layerInstances": [{"__type": "Entities", "entityInstances": [
            {"defUid": 3, "px": [0, 0], "__pivot": [0, 0], "width": 8, "height": 8},
            {"defUid": 4, "px": [8, 0], "__pivot": [0, 0], "width": 8, "height": 8}]}]}]}"#;
    let loaded = load_files(
        &[("a.ldtk", project)],
        Options::new().with_tag("solid", Solid),
    );
    assert_eq!(roles(&loaded.unwrap()), "S-");
}
