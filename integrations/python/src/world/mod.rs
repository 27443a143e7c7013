//! The class `World`: its settings and its step. The other files here add the rest of its methods.

mod access;
mod bodies;
mod casts;
mod drawing;
mod files;
mod filter;
mod moves;
mod nearest;
mod overlaps;
mod poses;
mod settings;

use std::sync::{Arc, RwLock};

pub use access::body;
pub use filter::QueryFilter;
use hitgrid::BodyId;
use pyo3::prelude::*;

use crate::errors::{Named, Place, in_step};
use crate::input::{Arg, count, ids};
use crate::output::{self, Object, Record, array};
use crate::step::{self, Columns, PairColumns};

/// A set of bodies. Move them as you like, and call `step` for their contacts.
///
/// `contact_margin` also reports pairs that are apart by no more than it. `period` wraps the world:
/// one length for both axes, or a pair in which `None` leaves an axis open. A step with more than
/// `contact_limit` contacts raises `RuntimeError`. A call that raises changes nothing.
#[pyclass(frozen, module = "hitgrid")]
pub struct World(RwLock<Arc<hitgrid::World>>);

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
        Ok(world.into())
    }

    /// Pairs that are apart by no more than this are reported too.
    #[getter]
    fn contact_margin(&self, py: Python<'_>) -> f64 {
        self.look(py, hitgrid::World::contact_margin)
    }

    #[setter]
    fn set_contact_margin(&self, py: Python<'_>, margin: f64) -> PyResult<()> {
        self.change(py, |it| it.set_contact_margin(margin).of("contact_margin"))
    }

    /// The length after which each axis wraps, or `None`. It can be changed between steps.
    #[getter]
    fn period(&self, py: Python<'_>) -> (Option<f64>, Option<f64>) {
        self.look(py, hitgrid::World::period).into()
    }

    #[setter]
    fn set_period(&self, py: Python<'_>, value: Option<Arg<'_, '_>>) -> PyResult<()> {
        let period = period(value)?;
        self.change(py, |world| world.set_period(period).of("period"))
    }

    /// The suggested cell size, or `None` if it is automatic. It never changes a result.
    #[getter]
    fn cell_size(&self, py: Python<'_>) -> Option<f64> {
        self.look(py, hitgrid::World::cell_size)
    }

    #[setter]
    fn set_cell_size(&self, py: Python<'_>, hint: Option<f64>) -> PyResult<()> {
        self.change(py, |it| it.set_cell_size(hint).of("cell_size"))
    }

    /// The most contacts that a step may report.
    #[getter]
    fn contact_limit(&self, py: Python<'_>) -> usize {
        self.look(py, hitgrid::World::contact_limit)
    }

    #[setter]
    fn set_contact_limit(&self, py: Python<'_>, limit: i64) -> PyResult<()> {
        self.change(py, |it| {
            count("contact_limit", limit).map(|limit| it.set_contact_limit(limit))
        })
    }

    /// The most threads that a call uses, or `None` for no cap.
    #[getter]
    fn max_threads(&self, py: Python<'_>) -> Option<usize> {
        Some(self.look(py, hitgrid::World::max_threads)).filter(|&it| it != usize::MAX)
    }

    #[setter]
    fn set_max_threads(&self, py: Python<'_>, most: Option<i64>) -> PyResult<()> {
        let most = most.map_or(Ok(usize::MAX), |it| count("max_threads", it))?;
        self.write(py, |it| it.set_max_threads(most));
        Ok(())
    }

    /// Finds every contact among the bodies as they are now, sorted by `a` and then `b`.
    fn step<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.change(py, |world| {
            world.try_step().map(Columns::new).map_err(in_step)
        })?
        .into_python(py)
    }

    /// A step that finds which bodies touch, but not where or how deep.
    ///
    /// Each pair is listed once. Where a body or the margin is about half the period, a body can touch
    /// several images of another: `images=True` then lists each, with its shift, as a sum over neighbours needs.
    #[pyo3(signature = (*, images = false))]
    fn step_pairs<'py>(&self, py: Python<'py>, images: bool) -> Object<'py> {
        self.change(py, |world| {
            Ok(PairColumns::new(
                world.try_step_pairs().map_err(in_step)?,
                images,
            ))
        })?
        .into_python(py)
    }

    /// The pairs that started or stopped touching in the last step.
    fn events<'py>(&self, py: Python<'py>) -> Object<'py> {
        step::events(py, &self.look(py, hitgrid::World::events))
    }

    /// Counts from the last step, for profiling.
    fn stats<'py>(&self, py: Python<'py>) -> Object<'py> {
        let stats = self.look(py, hitgrid::World::stats);
        Record::new(py)
            .field("candidates", stats.candidates())?
            .field("rejected_by_circle", stats.rejected_by_circle())?
            .field("exact_tests", stats.exact_tests())?
            .field("contacts", stats.contacts())?
            .field("reused_contacts", stats.reused_contacts())?
            .field("cell_size", stats.cell_size())?
            .field("levels", stats.levels())?
            .into_class("Stats")
    }

    /// Frees the memory that steps keep for reuse.
    fn shrink_to_fit(&self, py: Python<'_>) {
        self.write(py, hitgrid::World::shrink_to_fit);
    }

    fn __len__(&self, py: Python<'_>) -> usize {
        self.look(py, hitgrid::World::len)
    }

    fn __contains__(&self, id: Arg<'_, '_>) -> bool {
        let bits = id.extract();
        bits.is_ok_and(|bits| self.look(id.py(), |it| it.contains(BodyId::from_bits(bits))))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<World of {} bodies>", self.look(py, hitgrid::World::len))
    }
}

/// Each id's dense index, for your own arrays.
///
/// It is 0, 1, 2... in order of insertion, and is fixed while the body lives. A new body takes the index
/// of a removed one. The -1 of a miss stays -1.
#[pyfunction]
pub fn index<'py>(ids: Arg<'_, 'py>) -> Object<'py> {
    let (py, ids) = (ids.py(), self::ids("ids", ids)?);
    let indices = ids.map(|it| {
        if output::id(it) < 0 {
            -1
        } else {
            output::index(it)
        }
    });
    array(py, indices.batch().dims(), indices.into_vec())
}
