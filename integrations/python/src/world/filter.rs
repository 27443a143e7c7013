//! The class `QueryFilter`.

use hitgrid::BodyId;
use pyo3::prelude::*;

use crate::input::{Arg, Rows, bits, ids};

/// Which bodies a query sees. With no filter, it sees all but sensors and disabled bodies.
///
/// `mask` keeps the bodies with one of its groups. `skip` leaves out one body for each row, such as
/// the one that asks. `as_body` keeps, for each row, what that body would collide with.
#[pyclass(frozen, module = "hitgrid")]
pub struct QueryFilter {
    mask: Option<Rows<u64>>,
    sensors: bool,
    skip: Option<Rows<BodyId>>,
    as_body: Option<Rows<BodyId>>,
}

#[pymethods]
impl QueryFilter {
    #[new]
    #[pyo3(signature = (*, mask = None, sensors = false, skip = None, as_body = None))]
    fn new(
        mask: Option<Arg<'_, '_>>,
        sensors: bool,
        skip: Option<Arg<'_, '_>>,
        as_body: Option<Arg<'_, '_>>,
    ) -> PyResult<Self> {
        Ok(Self {
            mask: mask.map(|it| bits("mask", it)).transpose()?,
            sensors,
            skip: skip.map(|it| ids("skip", it)).transpose()?,
            as_body: as_body.map(|it| ids("as_body", it)).transpose()?,
        })
    }
}

impl QueryFilter {
    pub(super) const NONE: &Self = &Self {
        mask: None,
        sensors: false,
        skip: None,
        as_body: None,
    };

    pub(super) fn check(&self, world: &hitgrid::World, rows: usize) -> PyResult<()> {
        self.mask.iter().try_for_each(|it| it.check(rows))?;
        for ids in self.skip.iter().chain(&self.as_body) {
            ids.check(rows)?;
            (0..rows).try_for_each(|row| super::body(world, ids, row).map(drop))?;
        }
        Ok(())
    }

    /// Whether it is the same for every row.
    pub(super) fn is_uniform(&self) -> bool {
        let mut ids = self.skip.iter().chain(&self.as_body);
        self.mask.iter().all(|it| it.count().is_none()) && ids.all(|it| it.count().is_none())
    }

    pub(super) fn get(&self, row: usize) -> hitgrid::QueryFilter<'static> {
        let filter = hitgrid::QueryFilter::new();
        let filter = self
            .as_body
            .iter()
            .fold(filter, |filter, ids| filter.as_body(*ids.get(row)));
        let filter = self
            .skip
            .iter()
            .fold(filter, |filter, ids| filter.skipping_body(*ids.get(row)));
        let filter = self
            .mask
            .iter()
            .fold(filter, |filter, masks| filter.with_mask(*masks.get(row)));
        if self.sensors {
            filter.with_sensors()
        } else {
            filter
        }
    }
}
