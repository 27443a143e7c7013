//! The class `QueryFilter`.

use std::sync::Arc;

use hitgrid::{BodyId, BodyRef};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::access::check_ids;
use crate::input::{Argument, Batch, Maybe, Rows, bits, ids};
use crate::output::{self, Cell, Record, array};

pub type Filter<'a> = Option<&'a QueryFilter>;
type Predicate = dyn Fn(BodyRef<'_>) -> bool + Send + Sync;

/// Which bodies a query sees. With no filter, it sees all but sensors and disabled bodies.
///
/// `mask` keeps the bodies with one of its groups. `skip` leaves out one body for each row, such as
/// the one that asks. `as_body` keeps, for each row, what that body would collide with. These three
/// broadcast to the rows of the query. `only` and `exclude` are lists of ids, the same for every row.
#[pyclass(frozen, module = "hitgrid")]
#[derive(Clone, Default)]
pub struct QueryFilter {
    mask: Option<Rows<u64>>,
    sensors: bool,
    skip: Option<Rows<BodyId>>,
    as_body: Option<Rows<BodyId>>,
    /// `only`, and then `exclude`.
    lists: [Option<Arc<Rows<BodyId>>>; 2],
    is_listed: Option<Arc<Predicate>>,
}

#[pymethods]
impl QueryFilter {
    #[new]
    #[pyo3(signature = (*, mask = None, sensors = false, skip = None, as_body = None, only = None, exclude = None))]
    fn new(
        mask: Maybe<'_, '_>,
        sensors: bool,
        skip: Maybe<'_, '_>,
        as_body: Maybe<'_, '_>,
        only: Maybe<'_, '_>,
        exclude: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        let read = |name, value: Maybe<'_, '_>| value.map(|it| ids(name, it)).transpose();
        let lists = [read("only", only)?, read("exclude", exclude)?].map(|it| it.map(Arc::new));
        let [kept, left_out] = lists.each_ref().map(|list| {
            let mut sorted = list.as_ref()?.values().to_vec();
            sorted.sort_unstable();
            Some(sorted)
        });
        let is_listed = move |body: BodyRef<'_>| {
            let has = |list: &Vec<BodyId>| list.binary_search(&body.id()).is_ok();
            kept.iter().all(has) && !left_out.iter().any(has)
        };
        Ok(Self {
            mask: mask.map(|it| bits("mask", it)).transpose()?,
            sensors,
            skip: read("skip", skip)?,
            as_body: read("as_body", as_body)?,
            is_listed: only.or(exclude).map(|_| Arc::new(is_listed) as _),
            lists,
        })
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let keywords = self.keywords(py)?.into_iter();
        let each = keywords.map(|(name, value)| format!("{name}={value}"));
        Ok(format!("QueryFilter({})", Vec::from_iter(each).join(", ")))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (class, keywords) = (py.get_type::<Self>(), self.keywords(py)?);
        let make = (py.import("functools")?).call_method("partial", (class,), Some(&keywords))?;
        Ok((make, PyTuple::empty(py)))
    }
}

impl QueryFilter {
    /// The arguments that make it.
    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        fn with<'py, T: Cell>(record: Record<'py>, rows: Option<Rows<T>>) -> PyResult<Record<'py>> {
            let Some(rows) = rows else { return Ok(record) };
            let (py, name, dims) = (
                record.fields.py(),
                rows.own_place(0).0,
                rows.dims().to_vec(),
            );
            record.field(name, array(py, &dims, rows.into_vec())?)
        }
        let mut record = with(Record::new(py), self.mask.clone())?;
        for ids in self.named() {
            record = with(record, Some(ids.clone().map(output::id)))?;
        }
        Ok(record.field("sensors", self.sensors)?.fields)
    }

    fn named(&self) -> impl Iterator<Item = &Rows<BodyId>> {
        (self.skip.iter().chain(&self.as_body)).chain(self.lists.iter().flatten().map(|it| &**it))
    }

    /// The filter of a call, spread over its rows.
    pub(super) fn fit(filter: Filter<'_>, batch: &Batch) -> PyResult<Self> {
        let mut filter = filter.cloned().unwrap_or_default();
        filter.mask.spread(batch)?;
        filter.skip.spread(batch)?;
        filter.as_body.spread(batch)?;
        Ok(filter)
    }

    pub(super) fn check(&self, world: &hitgrid::World) -> PyResult<()> {
        self.named().try_for_each(|ids| check_ids(world, ids))
    }

    /// Whether two rows have the same filter.
    #[inline]
    pub(super) fn is_same(&self, one: usize, other: usize) -> bool {
        let mut ids = self.skip.iter().chain(&self.as_body);
        self.mask.iter().all(|it| it.get(one) == it.get(other))
            && ids.all(|it| it.get(one) == it.get(other))
    }

    #[inline]
    pub(super) fn get(&self, row: usize) -> hitgrid::QueryFilter<'_> {
        let mut filter = hitgrid::QueryFilter::new();
        if let Some(ids) = &self.as_body {
            filter = filter.as_body(*ids.get(row));
        }
        if let Some(ids) = &self.skip {
            filter = filter.skipping_body(*ids.get(row));
        }
        if let Some(masks) = &self.mask {
            filter = filter.with_mask(*masks.get(row));
        }
        if let Some(is_listed) = &self.is_listed {
            filter = filter.with_predicate(&**is_listed);
        }
        if self.sensors {
            filter.with_sensors()
        } else {
            filter
        }
    }
}
