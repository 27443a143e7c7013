//! One tiny map for each way to misread a level. The answers are model-labelled.

use std::path::Path;

use hitgrid::level::Options;
use hitgrid::level::Role::{OneWay, Sensor, Solid};

use crate::{assert_refused, is_solid, try_load};

fn rules(file: &str) -> Options<'static> {
    let none = Options::new();
    match file.split('.').next().unwrap() {
        "class_default" | "string_true" => none.with_property("solid", Solid),
        "collides_on_background" => none.with_property("collides", Solid).on_layer("Ground"),
        "entity_tag" => none.with_tag("solid", Solid),
        "enum_tags" => none.with_tag("Solid", Solid),
        "layer_property_beats_tile_class" => none
            .with_layer("main", Solid)
            .with_class("jumpthrough", OneWay),
        "path_as_polygon" => none.with_layer("Walls", Solid),
        "platform_false" => none.with_class("spike", Sensor),
        "shape_name" => none.with_class("ladder", Sensor),
        "unnamed_spawns" => none.with_layer("Ground", Solid),
        "second_grid" | "first_level_is_cellar" | "keyhole" | "word_in_wall_name" => {
            none.with_layer("Collisions", Solid)
        }
        _ => none.with_layer("Collision", Solid),
    }
}

#[test]
fn each_is_right_or_refused_by_default_and_right_with_its_rules() {
    let folder = Path::new("tests/fixtures/levels/small");
    let cases = std::fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 24);
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let file = case["file"].as_str().unwrap();
        for (options, must_load) in [
            (Options::new(), case["must_load"] == true),
            (rules(file), true),
        ] {
            match try_load(&folder.join(file), options) {
                refused if file.starts_with("old") => assert_refused(refused, &["save it again"]),
                refused @ Err(_) if !must_load => {
                    assert_refused(refused, &["Options::new().with_", "The layers are"])
                }
                loaded => {
                    let loaded = loaded.unwrap();
                    for key in ["solid", "open"] {
                        for at in
                            serde_json::from_value::<Vec<[f64; 2]>>(case[key].clone()).unwrap()
                        {
                            assert_eq!(is_solid(&loaded, at), key == "solid", "{file} at {at:?}");
                        }
                    }
                }
            }
        }
    }
}
