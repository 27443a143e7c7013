//! Levels from the Tiled and LDtk editors, as bodies of a world.
//!
//! ```no_run
//! use hitgrid::World;
//! use hitgrid::level::{Level, Options, Role};
//!
//! let options = Options::new().with_y_up().with_roles(&|item| match item.class() {
//!     "cloud" => Role::OneWay,
//!     _ => item.role(),
//! });
//! let mut world = World::new();
//! let level = Level::load("castle.tmx", &mut world, options)?;
//! let start = level.find("Player").map(|item| item.position());
//! for contact in &world.step() {
//!     let item = level.item(&world, contact.a(), contact.part_a());
//!     println!("{:?}", item.and_then(|item| item.property("damage")));
//! }
//! # Ok::<(), hitgrid::level::LevelError>(())
//! ```

mod builder;
mod error;
mod figure;
mod grid;
mod item;
#[cfg(feature = "ldtk")]
mod ldtk;
mod node;
mod options;
mod roles;
#[cfg(feature = "tiled")]
mod tiled;

use std::collections::BTreeMap;
use std::path::Path;

pub use error::LevelError;
pub use item::{Item, Property, Role};
pub use options::Options;

use crate::{BodyId, Bounds, Part, World};
use builder::Builder;
use error::{Result, fault};

/// What a level file holds, and which bodies were made of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    items: Vec<Item>,
    /// The item of each body. A map of solid tiles has none: its tiles' tags name theirs.
    bodies: BTreeMap<BodyId, Option<usize>>,
}

impl Level {
    /// Reads a Tiled map (`.tmx`, `.tmj`) or an LDtk project (`.ldtk`) and the files that it names,
    /// and inserts its fixed bodies into a world. Each format needs its feature.
    ///
    /// # Errors
    /// If a file is missing or malformed, the map is not orthogonal, or an outline that is not
    /// ignored crosses itself. The error names the file, layer and object. No body is inserted.
    pub fn load(path: impl AsRef<Path>, world: &mut World, options: Options<'_>) -> Result<Self> {
        let (path, mut builder) = (path.as_ref(), Builder::new(options));
        let level = read(path, &mut builder).and_then(|()| builder.insert_into(world));
        let (items, bodies) = level.map_err(|error| error.in_file(path))?;
        Ok(Self { items, bodies })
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

    /// The bodies that were inserted. Remove them to unload the level.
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

fn read(path: &Path, builder: &mut Builder<'_>) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        #[cfg(feature = "tiled")]
        Some("tmx" | "xml" | "tmj" | "json") => tiled::read(path, builder),
        #[cfg(feature = "ldtk")]
        Some("ldtk") => ldtk::read(path, builder),
        _ => Err(fault!(
            "the name must end in .tmx or .tmj, with the feature `tiled`, or in .ldtk, with the feature `ldtk`"
        )),
    }
}
