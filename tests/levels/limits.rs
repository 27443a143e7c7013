//! Small files that ask for much time or memory.

use hitgrid::level::{Options, Role};

use crate::{assert_refused, load_files, objects, row, tmx};

const MEMORY: &str = "past the limit of 1024 MiB";

fn refuse(files: &[(&str, &str)], cause: &str) {
    assert_refused(
        load_files(files, Options::new().with_layer("A", Role::Solid)),
        &[cause],
    );
}

#[test]
fn cells_are_counted_before_they_are_unpacked() {
    let layer = row("A", "1").replace(r#"width="1" height="1""#, r#"width="16384" height="8193""#);
    refuse(
        &[("a.tmx", &tmx("", &layer))],
        "past the limit of 134217728 cells",
    );
}

#[test]
fn a_layers_property_is_kept_once() {
    let notes = format!(
        r#"<properties><property name="notes" value="{}"/></properties>"#,
        "x".repeat(1 << 20)
    );
    let map = tmx(
        "",
        &objects(
            "Collision",
            &(notes + &r#"<object width="1" height="1"/>"#.repeat(2000)),
        ),
    );
    assert_eq!(
        load_files(&[("a.tmx", &map)], Options::new())
            .unwrap()
            .0
            .len(),
        2000
    );
}

#[test]
fn a_tiles_outline_counts_in_each_cell() {
    let points =
        String::from_iter((0..4000).map(|it| format!("{},{} ", f64::from(it) / 250.0, it % 2)));
    let tile = format!(
        r#"<tile id="0"><objectgroup><object><polyline points="{points}"/></object></objectgroup></tile>"#
    );
    refuse(
        &[("a.tmx", &tmx(&tile, &row("A", &["1"; 4000].join(","))))],
        MEMORY,
    );
}

#[test]
fn a_scribbles_crossings_are_counted_before_it_is_filled() {
    let corner = |it: u32| f64::from(it * 1000 % 2001) / 2001.0 * std::f64::consts::TAU;
    let star = String::from_iter(
        (0..2001)
            .map(corner)
            .map(|it| format!("{},{} ", it.cos(), it.sin())),
    );
    refuse(
        &[(
            "a.tmx",
            &tmx(
                "",
                &objects(
                    "A",
                    &format!(r#"<object><polygon points="{star}"/></object>"#),
                ),
            ),
        )],
        MEMORY,
    );
}

#[test]
fn the_files_of_a_world_count_together() {
    let reader = |path: &std::path::Path| match path.ends_with("a.world") {
        true => Ok(br#"{"maps": [{"fileName": "a.tmx"}]}"#.into()),
        false => Ok(vec![0; 256 << 20]),
    };
    let loaded = crate::try_load("a.world".as_ref(), Options::new().with_reader(&reader));
    assert_refused(loaded, &["past the limit of 256 MiB"]);
}

#[test]
fn nesting_and_entities_are_refused() {
    let nested = "<group name='/>'><!-- </group> -->".repeat(100_000);
    refuse(&[("a.tmx", &tmx("", &nested))], "nested more than 128 deep");
    refuse(
        &[(
            "a.tmx",
            &(r#"<!DOCTYPE map [<!ENTITY a "a">]>"#.to_owned() + &tmx("", "")),
        )],
        "entities",
    );
    let project = r#"{"propertyTypes": [{"name": "C", "members": [{"name": "c", "propertyType": "C", "value": {}}]}]}"#;
    let map = tmx("", &objects("A", r#"<object type="C"/>"#));
    let options = Options::new()
        .with_project("tests/fixtures/levels/p")
        .with_layer("A", Role::Solid);
    assert_refused(
        load_files(&[("a.tmx", &map), ("p", project)], options),
        &["nested more than 32 deep"],
    );
}

#[test]
fn an_elements_attributes_are_counted_before_they_are_compared() {
    let attributes = String::from_iter((0..129).map(|it| format!(" a{it}=''")));
    let map = tmx("", &objects("A", &format!("<object{attributes}/>")));
    refuse(&[("a.tmx", &map)], "more than 128 attributes");
}

#[test]
fn overridden_properties_count_in_each_object() {
    let value = "x".repeat(1 << 20);
    let template = format!(
        r#"<template><object width="1" height="1"><properties>
        <property name="p" value="{value}"/><property name="p" value=""/></properties></object></template>"#
    );
    let map = tmx(
        "",
        &objects("A", &r#"<object template="a.tx"/>"#.repeat(1100)),
    );
    refuse(&[("a.tmx", &map), ("a.tx", &template)], MEMORY);
}

#[test]
fn a_tiles_shapes_are_counted_in_pairs_before_they_are_joined() {
    let bars = (0..1500).map(|it| {
        format!(r#"<object x="{it}" width="0.5" height="1500"/><object y="{it}" width="1500" height="0.5"/>"#)
    });
    let tile = format!(
        r#"<tile id="0"><objectgroup>{}</objectgroup></tile>"#,
        String::from_iter(bars)
    );
    refuse(&[("a.tmx", &tmx(&tile, &row("A", "1")))], MEMORY);
}
