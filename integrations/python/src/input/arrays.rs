//! Reads numbers from anything that NumPy can make an array of.

use hitgrid::{BodyId, MAX_COORDINATE};
use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use super::{Arg, Point, Rows, tuple};
use crate::errors::Place;

/// NumPy's own limit on dimensions. A list could hold itself.
const MOST_DEPTH: usize = 64;

/// Whether `numpy.asarray` would uncover a value that a masked array hides.
fn is_masked(value: Arg<'_, '_>, depth: usize) -> PyResult<bool> {
    static IS_MASKED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        for item in value.try_iter()? {
            if depth == MOST_DEPTH {
                return Err(crate::errors::invalid("it is nested too deeply"));
            }
            if is_masked(&item?, depth + 1)? {
                return Ok(true);
            }
        }
    } else if value.is_instance_of::<PyUntypedArray>() && value.hasattr("_mask")? {
        let test = IS_MASKED.import(value.py(), "numpy.ma", "is_masked")?;
        return test.call1((value,))?.is_truthy();
    }
    Ok(false)
}

pub fn as_array<'py>(
    name: &'static str,
    value: Arg<'_, 'py>,
) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if let Ok(array) = value.cast_exact::<PyUntypedArray>() {
        return Ok(array.clone());
    }
    let (py, place) = (value.py(), Place(name, None));
    if is_masked(value, 0).map_err(|error| place.blame(py, error))? {
        return Err(place.invalid("some values are masked: leave their rows out, or fill them"));
    }
    let array = AS_ARRAY.import(py, "numpy", "asarray")?.call1((value,));
    Ok(array.map_err(|error| place.blame(py, error))?.cast_into()?)
}

/// Reads rows of `N` numbers, from an array whose NumPy kind is among `kinds`.
fn read<T: Element + Copy, const N: usize>(
    name: &'static str,
    array: Bound<'_, PyUntypedArray>,
    [kinds, wanted]: [&str; 2],
) -> PyResult<Rows<[T; N]>> {
    let (py, place) = (array.py(), Place(name, None));
    let dims = match array.shape() {
        dims if N == 1 || dims == [0] => dims,
        [dims @ .., last] if *last == N => dims,
        shape => {
            let shape = tuple(shape);
            return Err(place.invalid(format!("expected an array of shape (n, {N}), got {shape}")));
        }
    };
    if !(array.is_empty() || kinds.as_bytes().contains(&array.dtype().kind())) {
        return Err(PyTypeError::new_err(
            place.message(format!("expected {wanted}, got {}", array.dtype())),
        ));
    }
    let plain = match array.cast::<PyArrayDyn<T>>() {
        Ok(it) if it.is_c_contiguous() && it.is_aligned() => it.clone(),
        _ => (py.import("numpy")?)
            .call_method1("require", (&array, numpy::dtype::<T>(py), "CA"))?
            .cast_into()?,
    };
    let values = plain.readonly().as_slice()?.as_chunks().0.to_vec();
    Ok(Rows::new(name, values, dims))
}

/// Points, which may be geometries, that nothing has checked yet.
pub fn raw_points(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<Point>> {
    raw_floats(name, value)
}

/// Numbers that nothing has checked yet.
pub fn raw_numbers(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    Ok(raw_floats(name, value)?.map(|[it]| it))
}

fn raw_floats<const N: usize>(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<[f64; N]>> {
    let array = match as_array(name, value) {
        Ok(array) if N != 2 || !b"OU".contains(&array.dtype().kind()) => array,
        Err(error) if N != 2 => return Err(error),
        // NumPy takes a mapping for a list of its keys, and so makes text of it, or fails.
        _ => {
            let helper = value.py().import("hitgrid._shapely")?;
            let array = as_array(name, &helper.call_method1("boxed", (name, value))?)?;
            match array.dtype().kind() {
                b'O' => (helper.call_method1("coordinates", (name, array))?).cast_into()?,
                _ => array,
            }
        }
    };
    read(name, array, ["iuf", "numbers"])
}

fn floats<const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
    is_valid: impl Fn(f64) -> bool,
) -> PyResult<Rows<[f64; N]>> {
    let rows = raw_floats::<N>(name, value)?;
    // With no early exit, the check runs in vectors.
    if (rows.values().as_flattened().iter()).fold(true, |is_fine, &it| is_fine & is_valid(it)) {
        return Ok(rows);
    }
    rows.try_map(|row| match row.iter().find(|&&it| !is_valid(it)) {
        None => Ok(*row),
        Some(it) if !it.is_finite() => Err(format!("{it} is not a finite number")),
        Some(it) => Err(format!("{it:e} is past the limit of ±{MAX_COORDINATE:e}")),
    })
}

pub fn numbers(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    Ok(floats(name, value, f64::is_finite)?.map(|[it]| it))
}

/// Numbers that may be infinite.
pub fn limits(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    Ok(floats(name, value, |it| !it.is_nan())?.map(|[it]| it))
}

/// Vectors of any length.
pub fn vectors(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<Point>> {
    floats(name, value, f64::is_finite)
}

/// Vectors within the library's limit. It would refuse others too, but could not name the argument.
pub fn coordinates<const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
) -> PyResult<Rows<[f64; N]>> {
    floats(name, value, |it| it.abs() <= MAX_COORDINATE)
}

fn check_size(size: f64) -> Result<f64, String> {
    match (0.0..=MAX_COORDINATE).contains(&size) {
        true => Ok(size),
        false => Err(format!("{size} is not from 0 to {MAX_COORDINATE:e}")),
    }
}

pub fn size(name: &'static str, value: f64) -> PyResult<f64> {
    check_size(value).map_err(|cause| Place(name, None).invalid(cause))
}

pub fn sizes(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    limits(name, value)?.try_map(|&it| check_size(it))
}

pub fn count(name: &'static str, value: i64) -> PyResult<usize> {
    value
        .try_into()
        .map_err(|_| Place(name, None).invalid(format!("{value} is negative")))
}

pub fn point(name: &'static str, value: Arg<'_, '_>) -> PyResult<Point> {
    vectors(name, value)?.into_single()
}

pub fn flags(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<bool>> {
    Ok(read(name, as_array(name, value)?, ["biu", "booleans"])?.map(|[it]| it))
}

/// A negative number stands for its two's complement, so that `~mask` works.
pub fn bits(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<u64>> {
    let array = as_array(name, value)?;
    // NumPy makes floats of a list whose integers are on both sides of 2**63.
    if array.dtype().kind() == b'f'
        && !value.is_instance_of::<PyUntypedArray>()
        && let Ok(wide) = value.extract::<Vec<i128>>()
        && wide
            .iter()
            .all(|it| (i64::MIN.into()..=u64::MAX.into()).contains(it))
    {
        return Ok(Rows::new(name, wide, array.shape()).map(|it| it as u64));
    }
    if array.dtype().kind() == b'i' {
        return Ok(read(name, array, ["i", ""])?.map(|[it]: [i64; 1]| it.cast_unsigned()));
    }
    Ok(read(name, array, ["u", "64-bit integers"])?.map(|[it]| it))
}

pub fn ids(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<BodyId>> {
    Ok(bits(name, value)?.map(BodyId::from_bits))
}

/// An argument that is one id.
pub fn id(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<BodyId>> {
    Ok(Rows::single(name, ids(name, value)?.into_single()?))
}

pub fn integers<const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
) -> PyResult<Rows<[i32; N]>> {
    read::<f64, N>(name, as_array(name, value)?, ["biu", "integers"])?.try_map(|row| {
        let fits = row.iter().all(|&it| f64::from(it as i32) == it);
        fits.then(|| row.map(|it| it as i32))
            .ok_or("it does not fit 32 bits")
    })
}
