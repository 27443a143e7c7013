//! The class `World`: its settings and its step. The other files here add the rest of its methods.

mod bodies;
mod files;
mod filter;
mod poses;
mod queries;
mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use filter::QueryFilter;
use hitgrid::{BodyId, BodyRef};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::{Named, Place, in_step};
use crate::input::{Arg, Rows, count, ids};
use crate::output::{self, Object, column};
use crate::step::{self, Columns};
use crate::threads::detached;

/// A set of bodies. Move them as you like, and call `step` for their contacts.
///
/// `contact_margin` also reports pairs that are apart by no more than it. `period` wraps the world:
/// one length for both axes, or a pair in which `None` leaves an axis open. A step with more than
/// `contact_limit` contacts raises `RuntimeError`. A call that raises changes nothing.
#[pyclass(frozen, module = "hitgrid")]
pub struct World(Mutex<hitgrid::World>);

impl World {
    /// For short work, which keeps the GIL. The holder of the lock never waits for the GIL, so waiting
    /// here cannot deadlock.
    pub fn lock(&self, _: Python<'_>) -> MutexGuard<'_, hitgrid::World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs work on the world while other Python threads go on.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut hitgrid::World) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        detached(py, || {
            work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
        })?
    }
}

/// The body that a row names.
fn body<'a>(world: &'a hitgrid::World, ids: &Rows<BodyId>, row: usize) -> PyResult<BodyRef<'a>> {
    let id = *ids.get(row);
    world
        .body(id)
        .ok_or_else(|| ids.place(row).stale(id.to_bits()))
}

fn period(value: Option<Arg<'_, '_>>) -> PyResult<[Option<f64>; 2]> {
    let Some(value) = value else {
        return Ok([None; 2]);
    };
    let period = value
        .extract()
        .map(|both| [Some(both); 2])
        .or_else(|_| value.extract());
    period.map_err(|_| {
        Place("period", None).invalid("expected a length, or a pair of lengths or None")
    })
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (*, contact_margin = 0.0, period = None, cell_size = None, contact_limit = None, max_threads = None))]
    fn new(
        contact_margin: f64,
        period: Option<Arg<'_, '_>>,
        cell_size: Option<f64>,
        contact_limit: Option<i64>,
        max_threads: Option<i64>,
    ) -> PyResult<Self> {
        let mut world = hitgrid::World::new()
            .with_max_threads(max_threads.map_or(Ok(usize::MAX), |it| count("max_threads", it))?);
        world
            .set_contact_margin(contact_margin)
            .of("contact_margin")?;
        world.set_period(self::period(period)?).of("period")?;
        if let Some(hint) = cell_size {
            world = world.with_cell_size(hint).of("cell_size")?;
        }
        if let Some(limit) = contact_limit {
            world = world.with_contact_limit(count("contact_limit", limit)?);
        }
        Ok(Self(world.into()))
    }

    /// Pairs that are apart by no more than this are reported too.
    #[getter]
    fn contact_margin(&self, py: Python<'_>) -> f64 {
        self.lock(py).contact_margin()
    }

    #[setter]
    fn set_contact_margin(&self, py: Python<'_>, margin: f64) -> PyResult<()> {
        self.lock(py)
            .set_contact_margin(margin)
            .of("contact_margin")
    }

    /// The length after which each axis wraps, or `None`. It can be changed between steps.
    #[getter]
    fn period(&self, py: Python<'_>) -> (Option<f64>, Option<f64>) {
        self.lock(py).period().into()
    }

    #[setter]
    fn set_period(&self, py: Python<'_>, value: Option<Arg<'_, '_>>) -> PyResult<()> {
        let period = period(value)?;
        self.run(py, |world| world.set_period(period).of("period"))
    }

    /// The suggested cell size, or `None` if it is automatic. It never changes a result.
    #[getter]
    fn cell_size(&self, py: Python<'_>) -> Option<f64> {
        self.lock(py).cell_size()
    }

    #[setter]
    fn set_cell_size(&self, py: Python<'_>, hint: Option<f64>) -> PyResult<()> {
        self.lock(py).set_cell_size(hint).of("cell_size")
    }

    /// The most contacts that a step may report.
    #[getter]
    fn contact_limit(&self, py: Python<'_>) -> usize {
        self.lock(py).contact_limit()
    }

    #[setter]
    fn set_contact_limit(&self, py: Python<'_>, limit: i64) -> PyResult<()> {
        (self.lock(py)).set_contact_limit(count("contact_limit", limit)?);
        Ok(())
    }

    /// The most threads that a call uses, or `None` for no cap.
    #[getter]
    fn max_threads(&self, py: Python<'_>) -> Option<usize> {
        Some(self.lock(py).max_threads()).filter(|&it| it != usize::MAX)
    }

    #[setter]
    fn set_max_threads(&self, py: Python<'_>, most: Option<i64>) -> PyResult<()> {
        let most = most.map_or(Ok(usize::MAX), |it| count("max_threads", it))?;
        self.lock(py).set_max_threads(most);
        Ok(())
    }

    /// Finds every contact among the bodies as they are now, sorted by `a` and then `b`.
    fn step<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.run(py, |world| {
            world.try_step().map(Columns::new).map_err(in_step)
        })?
        .into_python(py)
    }

    /// A step that finds which bodies touch, but not where or how deep.
    fn step_pairs<'py>(&self, py: Python<'py>) -> Object<'py> {
        step::pairs(
            py,
            &self.run(py, |world| world.try_step_pairs().map_err(in_step))?,
        )
    }

    /// The pairs that started or stopped touching in the last step.
    fn events<'py>(&self, py: Python<'py>) -> Object<'py> {
        step::events(py, &self.run(py, |world| Ok(world.events()))?)
    }

    fn __len__(&self, py: Python<'_>) -> usize {
        self.lock(py).len()
    }

    fn __contains__(&self, id: Arg<'_, '_>) -> bool {
        let bits = id.extract();
        bits.is_ok_and(|bits| self.lock(id.py()).contains(BodyId::from_bits(bits)))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<World of {} bodies>", self.lock(py).len())
    }
}

/// Each id's dense index, for your own arrays.
///
/// It is 0, 1, 2... in order of insertion, and is fixed while the body lives. A new body takes the index
/// of a removed one. The -1 of a miss stays -1.
#[pyfunction]
pub fn index<'py>(ids: Arg<'_, 'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
    Ok(column(
        ids.py(),
        self::ids("ids", ids)?
            .map(|it| {
                if output::id(it) < 0 {
                    -1
                } else {
                    output::index(it)
                }
            })
            .into_vec(),
    ))
}
