//! The answers to a query whose rows may each have many.

use hitgrid::BodyId;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::Record;

/// As for the contacts of a step. A heap on one spot would otherwise use up the memory.
const MOST_FOUND: usize = 1 << 24;

/// Any number of answers for each row.
pub struct Listed<T> {
    rows: Vec<i64>,
    pub values: Vec<T>,
    limit: usize,
}

impl<T> Listed<T> {
    pub fn new(rows: usize) -> Self {
        Self {
            rows: Vec::new(),
            values: Vec::new(),
            limit: MOST_FOUND.max(rows),
        }
    }

    pub fn add(&mut self, row: usize, answers: impl IntoIterator<Item = T>) -> PyResult<()> {
        self.values.extend(answers);
        self.rows.resize(self.values.len(), row as i64);
        match self.values.len() > self.limit {
            true => Err(PyRuntimeError::new_err(format!(
                "by row {row}, the query has found more than the limit of {MOST_FOUND}: ask fewer rows at a time"
            ))),
            false => Ok(()),
        }
    }

    /// A record with the column `row`.
    pub fn record<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        Record::new(py).column("row", self.rows.iter().copied())
    }

    /// A record with the columns of `Matches`.
    pub fn matches<'py>(
        &self,
        py: Python<'py>,
        body: impl Fn(&T) -> BodyId + Clone,
    ) -> PyResult<Record<'py>> {
        self.record(py)?
            .bodies(["body", "index"], self.values.iter().map(body))
    }
}
