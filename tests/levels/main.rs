//! Levels from Tiled and LDtk.

mod formats;
mod grids;
mod limits;
mod outlines;
mod rooms;
mod rules;
mod small;

#[path = "../common/dice.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod dice;
#[path = "../../examples/level/hero.rs"]
mod hero;
#[path = "../../examples/level/wander.rs"]
mod wander;

use std::path::Path;

use hitgrid::level::{Level, Options, Role};
use hitgrid::{QueryFilter, Vec2, World};

const KEEP: &str = "tests/fixtures/levels/keep.tmx";
const MINE: &str = "tests/fixtures/levels/mine.ldtk";

fn load(path: &str, options: Options<'_>) -> (World, Level) {
    try_load(path.as_ref(), options).unwrap()
}

fn try_load(path: &Path, options: Options<'_>) -> Result<(World, Level), String> {
    let mut world = World::new();
    match Level::load(path, &mut world, options) {
        Ok(level) => Ok((world, level)),
        Err(error) => {
            assert!(world.is_empty());
            Err(error.to_string())
        }
    }
}

/// Loads the first of these names and texts, as if they all lay beside the fixtures.
fn load_files(files: &[(&str, &str)], options: Options<'_>) -> Result<(World, Level), String> {
    let path = |name| Path::new(KEEP).with_file_name(name);
    let reader = |file: &Path| match files.iter().find(|it| path(it.0) == file) {
        Some((_, text)) => Ok(text.as_bytes().into()),
        None => std::fs::read(file),
    };
    try_load(&path(files[0].0), options.with_reader(&reader))
}

/// A map of 16-pixel cells, whose first tile set has 8 tiles with these descriptions.
fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8">{tiles}</tileset>{layers}</map>"#
    )
}

/// A layer of one row.
fn row(name: &str, gids: &str) -> String {
    let width = gids.split(',').count();
    format!(
        r#"<layer name="{name}" width="{width}" height="1"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn is_solid((world, level): &(World, Level), at: impl Into<Vec2>) -> bool {
    let bodies = world.bodies_at(at.into(), QueryFilter::new()).unwrap();
    let is_sensor = |&id| {
        level
            .item(world, id, hitgrid::Part::Whole)
            .is_some_and(|it| it.role() == Role::Sensor)
    };
    !bodies.iter().all(is_sensor)
}

/// The first letter of each item's role.
fn roles((_, level): &(World, Level)) -> String {
    let letter = |role| match role {
        Role::Solid => 'S',
        Role::OneWay => 'O',
        Role::Sensor => 's',
        _ => '-',
    };
    level.items().iter().map(|it| letter(it.role())).collect()
}

#[track_caller]
fn assert_refused(loaded: Result<(World, Level), String>, words: &[&str]) {
    let error = loaded.map(|it| roles(&it)).unwrap_err();
    assert!(words.iter().all(|it| error.contains(it)), "{error}");
}
