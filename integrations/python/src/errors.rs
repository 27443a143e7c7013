//! The library's errors as Python exceptions, which name the argument and the row.

use std::fmt::Display;

use hitgrid::Error;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(hitgrid._errors, StaleIdError);

/// An argument, or one row of it.
#[derive(Clone, Copy)]
pub struct Place(pub &'static str, pub Option<usize>);

impl Place {
    pub fn message(self, cause: impl Display) -> String {
        match self {
            Self(name, Some(row)) => format!("{name}, row {row}: {cause}"),
            Self(name, None) => format!("{name}: {cause}"),
        }
    }

    pub fn invalid(self, cause: impl Display) -> PyErr {
        PyValueError::new_err(self.message(cause))
    }

    pub fn stale(self, id: impl Display) -> PyErr {
        StaleIdError::new_err(self.message(format!(
            "id {id} is stale: the body was removed or is from another world, or this is an index and no id"
        )))
    }

    pub fn refusal(self, error: Error) -> PyErr {
        match error {
            Error::StaleId { bits, .. } => self.stale(bits),
            Error::UnboundedNotFixed => self.invalid("a line or half-plane needs fixed=True"),
            _ => self.invalid(error),
        }
    }
}

pub trait Named<T> {
    /// Blames an argument.
    fn of(self, name: &'static str) -> PyResult<T>;

    /// Blames a row of an argument.
    fn at(self, name: &'static str, row: usize) -> PyResult<T>;
}

impl<T> Named<T> for Result<T, Error> {
    fn of(self, name: &'static str) -> PyResult<T> {
        self.map_err(|error| Place(name, None).refusal(error))
    }

    fn at(self, name: &'static str, row: usize) -> PyResult<T> {
        self.map_err(|error| Place(name, Some(row)).refusal(error))
    }
}

/// For an error that names its own cause well enough.
pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// For an error of `set_poses` or `set_positions`.
pub fn in_bulk(error: Error) -> PyErr {
    match error {
        Error::InSlice { index, cause, .. } => {
            let is_stale = matches!(*cause, Error::StaleId { .. });
            Place(if is_stale { "ids" } else { "positions" }, Some(index)).refusal(*cause)
        }
        _ => invalid(error),
    }
}

pub fn in_step(error: Error) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}
