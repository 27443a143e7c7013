use std::path::Path;
use std::{fmt, fs, io};

use super::error::{LevelError, Result};
use super::item::{Item, Role};
use crate::math::check;
use crate::{Error, Filter};

type Reader<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// How to [load](super::Level::load) a level.
#[derive(Clone, Copy)]
#[must_use]
pub struct Options<'a> {
    pub(super) y_up: bool,
    pub(super) scale: f64,
    pub(super) weld: Option<f64>,
    pub(super) filter: Filter,
    pub(super) roles: &'a dyn Fn(&Item) -> Role,
    reader: Reader<'a>,
}

impl<'a> Options<'a> {
    /// The editor's own coordinates, in pixels with y down, and each item's default role.
    pub fn new() -> Self {
        Self {
            y_up: false,
            scale: 1.0,
            weld: None,
            filter: Filter::ALL,
            roles: &Item::role,
            reader: &|path| fs::read(path),
        }
    }

    /// Negates every y, so that the top of the map is toward +y.
    pub fn with_y_up(self) -> Self {
        Self { y_up: true, ..self }
    }

    /// Sets the length of a pixel in the world.
    ///
    /// # Errors
    /// If it is not above zero, not finite or past the limit.
    pub fn with_scale(self, scale: f64) -> std::result::Result<Self, Error> {
        let scale = check::positive("the scale", scale)?;
        Ok(Self { scale, ..self })
    }

    /// Sets the widest gap or lip between tile shapes that is closed, in pixels. The default is a
    /// 32nd of a tile, and no more than a quarter of a tile is used.
    ///
    /// # Errors
    /// If it is negative, not finite or past the limit.
    pub fn with_weld(self, pixels: f64) -> std::result::Result<Self, Error> {
        let weld = Some(check::size("the weld distance", pixels)?);
        Ok(Self { weld, ..self })
    }

    /// Gives every body this filter.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Decides what each item becomes. It is given the item with its default [role](Item::role).
    pub fn with_roles(self, roles: &'a dyn Fn(&Item) -> Role) -> Self {
        Self { roles, ..self }
    }

    /// Reads files from elsewhere than the disk, such as an archive or `include_bytes!`.
    pub fn with_reader(self, reader: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Self {
        Self { reader, ..self }
    }

    pub(super) fn read_text(&self, path: &Path) -> Result<String> {
        let bytes = (self.reader)(path).map_err(LevelError::new)?;
        let text = String::from_utf8(bytes)
            .map_err(|error| LevelError::new(error).within("the file is not UTF-8"))?;
        Ok(text.trim_start_matches('\u{feff}').into())
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("y_up", &self.y_up)
            .field("scale", &self.scale)
            .field("weld", &self.weld)
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}
