//! Levels from the Tiled and LDtk editors, as bodies of a world.
//!
//! ```no_run
//! use hitgrid::World;
//! use hitgrid::level::{Level, Options, Role};
//!
//! let options = Options::new()
//!     .with_layer("Walls", Role::Solid)
//!     .with_class("cloud", Role::OneWay);
//! let mut world = World::new();
//! let level = Level::load("castle.tmx", &mut world, options)?;
//! let start = level.find("Player").map(|item| item.position());
//! for contact in &world.step() {
//!     let item = level.item(&world, contact.a(), contact.part_a());
//!     println!("{:?}", item.and_then(|item| item.property("damage")));
//! }
//! level.unload(&mut world);
//! # Ok::<(), hitgrid::level::LevelError>(())
//! ```

// A reader fills a `Sheet` with drafts of items, `rules` gives each its role, and a `Builder` makes
// the bodies.
#![cfg_attr(
    not(all(feature = "tiled", feature = "ldtk")),
    allow(dead_code, reason = "each format uses only some of what they share")
)]

mod budget;
mod builder;
mod error;
mod figure;
mod files;
#[cfg(feature = "tiled")]
mod fill;
mod grid;
mod info;
mod item;
mod lattice;
#[cfg(feature = "ldtk")]
mod ldtk;
mod node;
mod options;
mod plain;
mod roles;
mod rule;
mod sheet;
mod summary;
#[cfg(feature = "tiled")]
mod tiled;

use std::collections::BTreeMap;
use std::path::Path;

pub use error::LevelError;
pub use info::LevelInfo;
pub use item::{Item, Property, Role};
pub use options::Options;

use crate::{BodyId, Bounds, Part, World};
use builder::Builder;
use error::{Result, fault};
use files::Files;
use sheet::{Sheet, Source};

/// What a level file holds, and which bodies were made of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    levels: Vec<LevelInfo>,
    items: Vec<Item>,
    /// The item of each body. A map of solid tiles has none: its tiles' tags name theirs.
    bodies: BTreeMap<BodyId, Option<usize>>,
}

impl Level {
    /// Reads a Tiled map or world (`.tmx`, `.tmj`, `.world`) or an LDtk project (`.ldtk`) and the
    /// files that it names, and inserts its fixed bodies into a world. Each format needs its feature.
    ///
    /// # Errors
    /// If a rule matches nothing, or there is none and the file does not say plainly what is solid.
    /// The error then lists the layers. If levels of different depths or worlds would overlap, the
    /// file is past a limit, or something that is not ignored is missing or malformed. The error
    /// then names the file, layer and object. No body is inserted.
    pub fn load(path: impl AsRef<Path>, world: &mut World, options: Options<'_>) -> Result<Self> {
        let path = path.as_ref();
        load(path, world, &options).map_err(|error| error.in_file(path))
    }

    /// The levels of a file, placed as these options would load them. It needs no rules.
    ///
    /// # Errors
    /// If a file is missing or malformed.
    pub fn list(path: impl AsRef<Path>, options: Options<'_>) -> Result<Vec<LevelInfo>> {
        let path = path.as_ref();
        list(path, &options).map_err(|error| error.in_file(path))
    }

    /// Removes those of its bodies that are still in the world.
    pub fn unload(&self, world: &mut World) {
        self.bodies().for_each(|body| drop(world.remove(body)));
    }

    /// The levels that were loaded, with their properties. A Tiled map is one.
    #[must_use]
    pub fn levels(&self) -> &[LevelInfo] {
        &self.levels
    }

    /// Every object, and every kind of tile or grid value on each layer, ignored or not.
    #[must_use]
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The first item with this name or class.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<&Item> {
        self.items
            .iter()
            .find(|item| item.name() == name || item.class() == name)
    }

    /// The item that a contact, hit or surface is on. For a sensor's event, give [`Part::Whole`].
    ///
    /// A tile's [tag](crate::Tile::tag) is the position of its item in [`Level::items`].
    #[must_use]
    pub fn item(&self, world: &World, body: BodyId, part: Part) -> Option<&Item> {
        let of_tile = || world.tile(body, part)?.tag().try_into().ok();
        self.items.get(self.bodies.get(&body)?.or_else(of_tile)?)
    }

    /// The bodies that were inserted.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyId> {
        self.bodies.keys().copied()
    }

    /// The box about every item that is not ignored, if there is one.
    #[must_use]
    pub fn bounds(&self) -> Option<Bounds> {
        let present = self
            .items
            .iter()
            .filter(|item| item.role() != Role::Ignored);
        present.map(Item::bounds).reduce(Bounds::union)
    }
}

fn load(path: &Path, world: &mut World, options: &Options<'_>) -> Result<Level> {
    let files = Files::new(options);
    let text = files.text(path)?;
    let (mut source, mut levels) = open(path, &text, &files)?;
    let chosen = info::choose(&levels, options)?;
    let mut sheet = Sheet::new(&files.budget);
    // It goes on after a fault, so that a reader that fetches files later learns of all at once.
    let mut all_read = Ok(());
    for (index, level) in levels.iter_mut().enumerate().filter(|it| chosen[it.0]) {
        let read = source.read(index, level, Some(&mut sheet));
        all_read = all_read.and(read.map_err(|error| error.in_level(level.name())));
    }
    all_read?;
    // Roles are judged on the whole file, so that the same options serve for each of its levels.
    roles::assign(&mut sheet, options, &mut |sheet| {
        for (index, level) in levels.iter_mut().enumerate().filter(|it| !chosen[it.0]) {
            // A fault in a level that is not loaded is no concern of this one.
            _ = source.read(index, level, Some(sheet));
        }
    })?;
    let levels = (levels.into_iter().zip(chosen)).filter(|it| it.1);
    let levels = Vec::from_iter(levels.map(|it| it.0.placed(options)));
    if options.roles.is_none() {
        info::check_apart(&levels, &files.budget)?;
    }

    let mut builder = Builder::new(options, &files.budget);
    (sheet.drafts.into_iter()).try_for_each(|draft| builder.add(draft))?;
    let (items, bodies) = builder.insert_into(world)?;
    Ok(Level {
        levels,
        items,
        bodies,
    })
}

fn list(path: &Path, options: &Options<'_>) -> Result<Vec<LevelInfo>> {
    let files = Files::new(options);
    let text = files.text(path)?;
    let (mut source, levels) = open(path, &text, &files)?;
    let complete = |(index, mut level): (usize, LevelInfo)| {
        let read = source.read(index, &mut level, None);
        read.map_err(|error| error.in_level(level.name()))?;
        Ok(level.placed(options))
    };
    levels.into_iter().enumerate().map(complete).collect()
}

fn open<'a>(
    path: &'a Path,
    text: &'a str,
    files: &'a Files<'a>,
) -> Result<(Box<dyn Source + 'a>, Vec<LevelInfo>)> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    // Both editors can save as `.json`.
    let is_ldtk = extension == "json" && text.contains("\"jsonVersion\"");
    match if is_ldtk {
        Some("ldtk")
    } else {
        extension.to_str()
    } {
        #[cfg(feature = "tiled")]
        Some("tmx" | "xml" | "tmj" | "json") => tiled::open_map(path, text, files),
        #[cfg(feature = "tiled")]
        Some("world") => tiled::open_world(path, text, files),
        #[cfg(feature = "ldtk")]
        Some("ldtk") => ldtk::open(path, text, files),
        _ => Err(fault!(
            "the name must end in .tmx, .tmj or .world, with the feature `tiled`, \
             or in .ldtk, with the feature `ldtk`"
        )),
    }
}
