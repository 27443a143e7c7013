//! The native module of the Python package. `python/hitgrid/_native.pyi` has its types.

mod character;
mod errors;
mod geo;
mod input;
mod output;
mod pairs;
mod shape;
mod step;
mod threads;
mod world;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        character::Character,
        pairs::{closest_points, distance, intersects, time_of_impact},
        shape::Shape,
        step::Details,
        world::{QueryFilter, World, index},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::threads::watch_forks(module.py())?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
