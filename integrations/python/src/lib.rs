//! The native module of the Python package. `python/hitgrid/_native.pyi` has its types.
#![expect(clippy::too_many_arguments, reason = "they are Python's keywords")]

mod character;
mod errors;
mod geometry;
mod input;
mod level;
mod output;
mod pairs;
mod pickle;
mod probes;
mod shape;
mod step;
mod threads;
mod world;

// Forks are safe only under the GIL: see `threads`.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        character::Character,
        geometry::{Bounds, Circle, Line, Polygon, Segment, projections},
        level::{Item, Level, LevelInfo},
        pairs::{
            cast_shapes, closest_points, contacts, contains, crossings, distance, gaps, intersects,
            overlaps, parts_touching, time_of_impact,
        },
        probes::{cast_rays, locate, signed_distance},
        shape::Shape,
        step::{Details, Tracker},
        world::{QueryFilter, World, index},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::threads::watch_forks(module.py())?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
