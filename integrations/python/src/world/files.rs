//! A world as a scene file, a snapshot or a copy.

use std::path::PathBuf;

use hitgrid::Scene;
use pyo3::prelude::*;

use super::World;
use crate::errors::invalid;
use crate::input::Arg;

fn of_scene(py: Python<'_>, text: &[u8], source: &str) -> PyResult<World> {
    py.detach(|| {
        let scene =
            Scene::from_json(text).map_err(|error| invalid(format!("{source}: {error}")))?;
        scene.to_world().map(World::from).map_err(invalid)
    })
}

/// Python's own file calls raise its usual errors, with the path in them.
fn path(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyAny>> {
    py.import("pathlib")?.call_method1("Path", (path,))
}

#[pymethods]
impl World {
    /// The world in a scene file. Its ids ascend in the order of the file's bodies.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let source = path.display().to_string();
        of_scene(
            py,
            self::path(py, path)?
                .call_method0("read_bytes")?
                .extract()?,
            &source,
        )
    }

    /// Writes the bodies, margin and period to a scene file.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self::path(py, path)?
            .call_method1("write_bytes", (self.to_json(py).as_bytes(),))
            .map(drop)
    }

    /// The world in the text of a scene file.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        of_scene(py, text.as_bytes(), "text")
    }

    /// The text of a scene file.
    fn to_json(&self, py: Python<'_>) -> String {
        self.look(py, |world| Scene::from_world(world).to_json())
    }

    /// The world that `to_bytes` was called on, with the same ids and events.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        py.detach(|| hitgrid::World::from_bytes(data))
            .map(Self::from)
            .map_err(invalid)
    }

    /// A snapshot, which later releases and the Rust library read too.
    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        self.look(py, |world| world.to_bytes())
    }

    /// A world that behaves as this one would.
    fn copy(&self, py: Python<'_>) -> Self {
        self.look(py, |world| world.clone().into())
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.copy(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__(&self, memo: Arg<'_, '_>) -> Self {
        self.copy(memo.py())
    }

    /// A snapshot has no thread cap, but a world that is sent to a worker process needs its own.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        Ok((
            py.get_type::<Self>().getattr("from_bytes")?,
            (self.to_bytes(py),),
            self.max_threads(py),
        ))
    }

    #[pyo3(signature = (state, /))]
    fn __setstate__(&self, py: Python<'_>, state: usize) {
        self.write(py, |it| it.set_max_threads(state));
    }
}

/// A function, its arguments, and the state to give to its result.
type Reduced<'py> = (Bound<'py, PyAny>, (Vec<u8>,), Option<usize>);
