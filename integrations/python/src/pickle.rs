//! Pickles of the library's values, which hold their serde forms.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::invalid;

/// A function, and the argument from which it makes the value again.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, (Vec<u8>,))>;

/// The class `C` needs a static method `_from_bytes`.
pub fn reduce<'py, C: PyTypeInfo>(py: Python<'py>, value: &impl Serialize) -> Reduced<'py> {
    let data = postcard::to_stdvec(value).map_err(invalid)?;
    Ok((py.get_type::<C>().getattr("_from_bytes")?, (data,)))
}

pub fn restore<T: DeserializeOwned>(data: &[u8]) -> PyResult<T> {
    postcard::from_bytes(data).map_err(invalid)
}
