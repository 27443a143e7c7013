//! How calls share a world. None waits for its lock with the GIL held, and none that holds the lock
//! waits for the GIL.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use hitgrid::{BodyId, BodyRef, Error};
use pyo3::prelude::*;

use super::World;
use super::filter::{Filter, QueryFilter};
use crate::errors::Named;
use crate::input::{Batch, Rows};
use crate::output::Listed;
use crate::threads::{Pace, detached, pooled};

type Question<'a> = dyn FnMut(&hitgrid::World, Range<usize>) -> PyResult<()> + Send + 'a;

impl From<hitgrid::World> for World {
    fn from(world: hitgrid::World) -> Self {
        Self(RwLock::new(Arc::new(world)))
    }
}

impl World {
    /// Reads the world, on one thread.
    pub fn look<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&hitgrid::World) -> T + Send,
    ) -> T {
        detached(py, || {
            work(&self.0.read().unwrap_or_else(PoisonError::into_inner))
        })
    }

    /// Changes the world, on one thread.
    pub fn write<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut hitgrid::World) -> T + Send,
    ) -> T {
        detached(py, || {
            work(Arc::make_mut(
                &mut self.0.write().unwrap_or_else(PoisonError::into_inner),
            ))
        })
    }

    /// Changes the world, on as many threads as it allows.
    pub fn change<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut hitgrid::World) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        self.write(py, |world| pooled(world.max_threads(), || work(world)))
    }

    /// Asks about blocks of rows, and heeds signals between slices of time.
    ///
    /// A signal's handler may use the world, so only the first slice holds the lock. The others keep the
    /// world as it was, and a call that changes it meanwhile gets a copy.
    pub fn query(
        &self,
        py: Python<'_>,
        mut pace: Pace,
        filter: &QueryFilter,
        question: &mut Question<'_>,
    ) -> PyResult<()> {
        let kept = detached(py, || {
            let world = self.0.read().unwrap_or_else(PoisonError::into_inner);
            filter.check(&world)?;
            let goes_on = pace.advance(&mut |rows| question(&world, rows))?;
            PyResult::Ok(goes_on.then(|| Arc::clone(&world)))
        })?;
        let Some(world) = kept else { return Ok(()) };
        py.check_signals()?;
        pace.finish(py, &mut |rows| question(&world, rows))
    }

    /// The one answer to each row.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        batch: &Batch,
        filter: Filter<'_>,
        mut question: impl FnMut(&hitgrid::World, usize, hitgrid::QueryFilter<'_>) -> PyResult<T> + Send,
    ) -> PyResult<Vec<T>> {
        let (filter, mut answers) = (
            QueryFilter::fit(filter, batch)?,
            Vec::with_capacity(batch.len()),
        );
        self.query(
            py,
            Pace::new(batch.len()),
            &filter,
            &mut |world, mut rows| {
                rows.try_for_each(|row| {
                    question(world, row, filter.get(row)).map(|it| answers.push(it))
                })
            },
        )?;
        Ok(answers)
    }

    /// Every answer to each row. The question fills a list, and an error is laid to the argument `name`.
    pub fn list<T: Send>(
        &self,
        py: Python<'_>,
        (name, batch): (&'static str, &Batch),
        filter: Filter<'_>,
        question: impl Fn(
            &hitgrid::World,
            usize,
            hitgrid::QueryFilter<'_>,
            &mut Vec<T>,
        ) -> Result<(), Error>
        + Sync,
    ) -> PyResult<Listed<T>> {
        let (mut listed, mut found) = (Listed::new(batch.len()), Vec::new());
        self.ask(py, batch, filter, |world, row, filter| {
            question(world, row, filter, &mut found).at(name, row)?;
            listed.add(row, found.drain(..))
        })?;
        Ok(listed)
    }
}

/// The body that a row names.
#[inline]
pub fn body<'a>(
    world: &'a hitgrid::World,
    ids: &Rows<BodyId>,
    row: usize,
) -> PyResult<BodyRef<'a>> {
    let id = *ids.get(row);
    world
        .body(id)
        .ok_or_else(|| ids.place(row).stale(id.to_bits()))
}

pub fn check_ids(world: &hitgrid::World, ids: &Rows<BodyId>) -> PyResult<()> {
    match ids.values().iter().position(|&it| !world.contains(it)) {
        Some(index) => Err(ids.own_place(index).stale(ids.values()[index].to_bits())),
        None => Ok(()),
    }
}
