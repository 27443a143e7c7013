//! The arguments that make rays.

use hitgrid::query::Ray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::{Arg, Argument, Batch, Maybe, Point, Rows, coordinates, limits, vectors};

pub struct Rays {
    origins: Rows<Point>,
    /// Directions, or else ends.
    aims: Rows<Point>,
    are_ends: bool,
    reach: Option<Rows<f64>>,
    outlines_only: bool,
}

impl Rays {
    pub fn read(
        origins: Arg<'_, '_>,
        [directions, max_distance, ends]: [Maybe<'_, '_>; 3],
        outlines_only: bool,
    ) -> PyResult<Self> {
        let origins = coordinates("origins", origins)?;
        let aims = match (directions, max_distance, ends) {
            (Some(directions), _, None) => vectors("directions", directions)?,
            (None, None, Some(ends)) => coordinates("ends", ends)?,
            _ => {
                let cause = "rays need either directions, with any max_distance, or ends alone";
                return Err(PyTypeError::new_err(cause));
            }
        };
        Ok(Self {
            origins,
            aims,
            are_ends: ends.is_some(),
            reach: max_distance
                .map(|it| limits("max_distance", it))
                .transpose()?,
            outlines_only,
        })
    }

    #[inline]
    pub fn get(&self, row: usize) -> PyResult<Ray> {
        let (origin, aim) = (*self.origins.get(row), *self.aims.get(row));
        let ray = if self.are_ends {
            Ray::between(origin, aim)
        } else {
            Ray::new(origin, aim)
        };
        let mut ray = ray.map_err(|error| self.aims.place(row).refusal(error))?;
        if let Some(reach) = self
            .reach
            .as_ref()
            .filter(|it| *it.get(row) != f64::INFINITY)
        {
            ray = (ray.with_max_distance(*reach.get(row)))
                .map_err(|error| reach.place(row).refusal(error))?;
        }
        Ok(if self.outlines_only {
            ray.outlines_only()
        } else {
            ray
        })
    }
}

impl Argument for Rays {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.origins.widen(batch)?;
        self.aims.widen(batch)?;
        self.reach.widen(batch)
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.origins.spread(batch)?;
        self.aims.spread(batch)?;
        self.reach.spread(batch)
    }
}
