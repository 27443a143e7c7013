//! The module `hitgrid.level`: Tiled and LDtk files.

mod callbacks;
mod items;
mod options;

pub use items::{Item, LevelInfo};

use std::path::PathBuf;

use hitgrid::{Part, level};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::callbacks::Replies;
use self::options::Options;
use crate::input::{self, Arg, Maybe, integers};
use crate::output::{self, Corners, Object, column, corners};
use crate::world::World;

/// What a level file holds, and which bodies were made of it.
#[pyclass(frozen, module = "hitgrid.level")]
pub struct Level(level::Level);

#[pymethods]
impl Level {
    /// Reads a Tiled map or world, or an LDtk project, and inserts its fixed bodies into a world.
    ///
    /// The last of the `rules` that matches an item gives its role, and with none it is ignored. With no
    /// rules at all, only a map with one plain "Collision" layer loads. The keywords are:
    ///
    /// - `roles`: a function of an `Item` that has the last word on its role.
    /// - `level`, `depth`: loads only the level of this name, or those at this LDtk depth.
    /// - `y_up`, `scale`, `offset`: the editor's pixels have y down. These convert them, in this order.
    /// - `weld`: the widest gap between tile shapes that is closed, in pixels.
    /// - `membership`, `mask`: the groups of every body.
    /// - `project`: the path of a `.tiled-project` file, for the defaults of classes.
    /// - `reader`: a function from a path to its bytes, in place of the disk.
    #[staticmethod]
    #[pyo3(signature = (path, world, rules = None, **options))]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        world: &World,
        rules: Maybe<'_, '_>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let options = Options::read(rules, options)?;
        // Python cannot be called while the world is locked, so its functions are asked in a rehearsal.
        let replies = match options.has_callbacks() {
            true => {
                Replies::gather(py, &options, |it| {
                    level::Level::load(&path, &mut hitgrid::World::new(), it)
                })?
                .1
            }
            false => Replies::default(),
        };
        world.change(py, |world| {
            replies
                .replay(&options, |it| level::Level::load(&path, world, it))
                .map(Self)
        })
    }

    /// The levels of a file, placed as the keywords of `load` would place them. It needs no rules.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn list(
        py: Python<'_>,
        path: PathBuf,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<LevelInfo>> {
        let (levels, _) = Replies::gather(py, &Options::read(None, options)?, |it| {
            level::Level::list(&path, it)
        })?;
        Ok(levels.into_iter().map(LevelInfo).collect())
    }

    /// Removes those of its bodies that are still in the world.
    fn unload(&self, py: Python<'_>, world: &World) {
        world.write(py, |world| self.0.unload(world));
    }

    /// The levels that were loaded. A Tiled map is one.
    fn levels(&self) -> Vec<LevelInfo> {
        self.0.levels().iter().cloned().map(LevelInfo).collect()
    }

    /// Every object, and every kind of tile or grid value on each layer, ignored or not.
    fn items(&self) -> Vec<Item> {
        self.0.items().iter().cloned().map(Item).collect()
    }

    /// The first item with this name or class.
    fn find(&self, name: &str) -> Option<Item> {
        self.0.find(name).cloned().map(Item)
    }

    /// The item that a contact, hit or surface is on, from its body and part. A sensor's event needs no part.
    #[pyo3(signature = (world, body, part = None))]
    fn item(
        &self,
        world: &World,
        body: Arg<'_, '_>,
        part: Maybe<'_, '_>,
    ) -> PyResult<Option<Item>> {
        let (py, body) = (body.py(), input::id("body", body)?);
        // Only a tile's cell tells the items of one body apart.
        let cell = part
            .map(|it| integers("part", it)?.into_single())
            .transpose()?;
        let part = cell.map_or(Part::Whole, Part::Tile);
        Ok(world.look(py, |world| {
            self.0.item(world, *body.get(0), part).cloned().map(Item)
        }))
    }

    /// The ids of the bodies that were inserted.
    fn bodies<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.0.bodies().map(output::id))
    }

    /// `(min_x, min_y, max_x, max_y)` about every item that is not ignored, if there is one.
    fn bounds(&self) -> Option<Corners> {
        self.0.bounds().map(corners)
    }

    fn __repr__(&self) -> String {
        format!(
            "<Level of {} items and {} bodies>",
            self.0.items().len(),
            self.0.bodies().len()
        )
    }
}
