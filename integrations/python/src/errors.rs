//! The library's errors as Python exceptions, which name the argument and the row.

use std::fmt::Display;

use hitgrid::Error;
use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(hitgrid._errors, StaleIdError);

/// How many bad rows one error names.
const MOST_FAULTS: usize = 8;

/// An argument, or one row of it.
#[derive(Clone, Copy, PartialEq)]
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

    /// Lays an exception to this place. An interrupt passes through.
    pub fn blame(self, py: Python<'_>, error: PyErr) -> PyErr {
        match error.is_instance_of::<PyException>(py) {
            true => self.invalid(error.value(py)),
            false => error,
        }
    }

    pub fn stale(self, id: impl Display) -> PyErr {
        StaleIdError::new_err(self.message(format!(
            "id {id} is stale: the body was removed or is from another world, or this is an index and no id"
        )))
    }

    pub fn refusal(self, error: Error) -> PyErr {
        match error {
            Error::StaleId { bits, .. } => self.stale(bits),
            _ => self.invalid(cause(error)),
        }
    }
}

/// What an error says, in Python's terms.
pub fn cause(error: Error) -> String {
    match error {
        Error::UnboundedNotFixed => "a line or half-plane needs fixed=True".into(),
        Error::RepeatedId { bits, .. } => format!("id {bits} is named twice"),
        _ => error.to_string(),
    }
}

/// Gathers the bad rows of a call, for one error.
#[derive(Default)]
pub struct Faults {
    named: Vec<(Place, String)>,
    others: usize,
}

impl Faults {
    #[inline]
    pub fn sift<T>(
        &mut self,
        place: impl FnOnce() -> Place,
        result: Result<T, impl Display>,
    ) -> Option<T> {
        result.map_err(|cause| self.add(place(), &cause)).ok()
    }

    #[cold]
    pub fn add(&mut self, place: Place, cause: &dyn Display) {
        // A value that many rows share is named once.
        if self.named.iter().any(|it| it.0 == place) {
            return;
        }
        match self.named.len() {
            MOST_FAULTS => self.others += 1,
            _ => self.named.push((place, cause.to_string())),
        }
    }

    pub fn finish(self) -> PyResult<()> {
        let mut lines =
            Vec::from_iter(self.named.iter().map(|(place, cause)| place.message(cause)));
        lines.extend((self.others > 0).then(|| format!("and {} more", self.others)));
        match lines.is_empty() {
            true => Ok(()),
            false => Err(invalid(lines.join("\n"))),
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

/// Whether an error is about a body, and not about how it was to be moved.
pub fn is_of_body(error: &Error) -> bool {
    matches!(
        error,
        Error::StaleId { .. } | Error::RepeatedId { .. } | Error::WrongShape { .. }
    )
}

/// For an error of a call that takes `ids`, and the argument `name` beside them.
pub fn in_bulk(name: &'static str) -> impl Fn(Error) -> PyErr {
    move |error| match error {
        Error::InSlice { index, cause, .. } => {
            Place(if is_of_body(&cause) { "ids" } else { name }, Some(index)).refusal(*cause)
        }
        _ if is_of_body(&error) => Place("ids", None).refusal(error),
        _ => invalid(error),
    }
}

pub fn in_step(error: Error) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}

/// The value of an option that goes by name.
pub fn choice<T: Copy>(name: &'static str, choices: &[(&str, T)], given: &str) -> PyResult<T> {
    let found = choices.iter().find(|it| it.0 == given);
    found.map(|it| it.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|it| it.0)).join(", ");
        Place(name, None).invalid(format!("'{given}' is none of {names}"))
    })
}
