//! `.world` files, which place maps by a list or by patterns in their names.

use std::path::Path;

use regex_lite::Regex;

use crate::Vec2;
use crate::level::budget::cost;
use crate::level::error::{LevelError, Result, fault};
use crate::level::files::Files;
use crate::level::info::LevelInfo;
use crate::level::node::Node;

pub(super) fn maps(path: &Path, world: Node<'_>, files: &Files<'_>) -> Result<Vec<LevelInfo>> {
    let level = |name: String, origin| {
        let id = stem(Path::new(&name.replace('\\', "/")));
        LevelInfo::new(name, id, origin)
    };
    let mut levels = Vec::new();
    for map in world.list("maps")? {
        let (name, origin) = (map.text("fileName"), map.vector_or(["x", "y"], Vec2::ZERO));
        let origin = origin.map_err(|error| error.in_level(&name))?;
        if name.is_empty() {
            return Err(fault!("a map has no fileName"));
        }
        levels.push(level(name, origin));
    }
    for pattern in world.list("patterns")? {
        let names = files
            .names_in(path.parent().unwrap_or(path))
            .ok_or_else(|| {
                fault!(
                    "its patterns need a folder that can be listed: name the maps under \"maps\""
                )
            })?;
        let source = pattern.text("regexp");
        let wrong = |error: LevelError| error.within(format_args!("pattern {source:?}"));
        let regex = Regex::new(&source).map_err(|error| wrong(LevelError::new(error)))?;
        if regex.captures_len() != 3 {
            return Err(wrong(fault!("it must capture two numbers")));
        }
        let step = pattern
            .vector_or(["multiplierX", "multiplierY"], Vec2::splat(1.0))
            .map_err(wrong)?;
        let offset = pattern
            .vector_or(["offsetX", "offsetY"], Vec2::ZERO)
            .map_err(wrong)?;
        files.budget.spend(names.len(), cost::RECORD)?;
        for name in names {
            let Some(found) = regex.captures(&name) else {
                continue;
            };
            let number = |index| {
                let number = found
                    .get(index)
                    .and_then(|it| it.as_str().parse::<i32>().ok());
                number
                    .map(f64::from)
                    .ok_or_else(|| wrong(fault!("it finds no number in {name:?}")))
            };
            let origin = offset + Vec2::new(number(1)? * step.x, number(2)? * step.y);
            levels.push(level(name, origin));
        }
    }
    match levels.is_empty() {
        true => Err(fault!("it is not a Tiled world, or has no maps")),
        false => Ok(levels),
    }
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
