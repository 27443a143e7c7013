//! The caller's functions `roles` and `reader`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use hitgrid::level::{self, LevelError, Role};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::Item;
use super::options::{Options, role};
use crate::errors::invalid;

/// What the functions gave in one load.
#[derive(Default)]
pub struct Replies {
    /// In the order of the calls, which is the same in each load of a file.
    roles: Vec<Role>,
    files: HashMap<PathBuf, Result<Vec<u8>, String>>,
}

fn run<T>(
    options: &Options,
    roles: &dyn Fn(&level::Item) -> Role,
    reader: &dyn Fn(&Path) -> io::Result<Vec<u8>>,
    load: impl FnOnce(level::Options<'_>) -> Result<T, LevelError>,
) -> PyResult<T> {
    let built = options.build()?;
    let built = (options.roles.iter()).fold(built, |it, _| it.with_roles(roles));
    load((options.reader.iter()).fold(built, |it, _| it.with_reader(reader))).map_err(invalid)
}

impl Replies {
    /// Loads with the functions themselves. It raises their first exception, but for a reader's `OSError`,
    /// which only means that a file is missing.
    pub fn gather<T>(
        py: Python<'_>,
        options: &Options,
        load: impl FnOnce(level::Options<'_>) -> Result<T, LevelError>,
    ) -> PyResult<(T, Self)> {
        let (replies, raised) = (RefCell::new(Self::default()), RefCell::new(None));
        let function = |it: &Option<Py<PyAny>>| {
            it.as_ref()
                .map_or_else(|| py.None(), |it| it.clone_ref(py))
                .into_bound(py)
        };
        let roles = |item: &level::Item| {
            let ask = || {
                role(
                    "roles",
                    &function(&options.roles).call1((Item(item.clone()),))?,
                )
            };
            let is_over = raised.borrow().is_some();
            let given = if is_over { Ok(Role::Ignored) } else { ask() }.unwrap_or_else(|error| {
                raised.replace(Some(error));
                Role::Ignored
            });
            replies.borrow_mut().roles.push(given);
            given
        };
        let reader = |path: &Path| {
            let ask = || {
                PyResult::Ok(
                    function(&options.reader)
                        .call1((path,))?
                        .extract::<PyBackedBytes>()?
                        .to_vec(),
                )
            };
            let given = ask().map_err(|error| {
                let cause = error.to_string();
                if !error.is_instance_of::<PyOSError>(py) {
                    raised.borrow_mut().get_or_insert(error);
                }
                cause
            });
            replies
                .borrow_mut()
                .files
                .insert(path.into(), given.clone());
            given.map_err(io::Error::other)
        };
        let loaded = run(options, &roles, &reader, load);
        Ok((raised.take().map_or(loaded, Err)?, replies.take()))
    }

    /// Loads again, without calling Python.
    pub fn replay<T>(
        &self,
        options: &Options,
        load: impl FnOnce(level::Options<'_>) -> Result<T, LevelError>,
    ) -> PyResult<T> {
        let left = RefCell::new(self.roles.iter().copied());
        let roles = |item: &level::Item| left.borrow_mut().next().unwrap_or(item.role());
        let reader = |path: &Path| match self.files.get(path) {
            Some(given) => given.clone().map_err(io::Error::other),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        run(options, &roles, &reader, load)
    }
}
