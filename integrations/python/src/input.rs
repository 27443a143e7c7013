//! Arguments as checked Rust values. Anything that NumPy can make an array of will do.

use hitgrid::{BodyId, Pose, Rot};
use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::Place;

pub type Arg<'a, 'py> = &'a Bound<'py, PyAny>;
pub type Point = [f64; 2];

/// A value for each row, or one for all of them.
pub struct Rows<T> {
    name: &'static str,
    values: Vec<T>,
    is_single: bool,
}

impl<T> Rows<T> {
    pub fn single(name: &'static str, value: T) -> Self {
        Self {
            name,
            values: vec![value],
            is_single: true,
        }
    }

    pub fn each(name: &'static str, values: Vec<T>) -> Self {
        Self {
            name,
            values,
            is_single: false,
        }
    }

    /// `None` if it fits any number of rows.
    pub fn count(&self) -> Option<usize> {
        (!self.is_single).then_some(self.values.len())
    }

    pub fn get(&self, row: usize) -> &T {
        &self.values[if self.is_single { 0 } else { row }]
    }

    pub fn place(&self, row: usize) -> Place {
        Place(self.name, (!self.is_single).then_some(row))
    }

    pub fn into_vec(self) -> Vec<T> {
        self.values
    }

    pub fn into_single(mut self) -> PyResult<T> {
        let value = self.values.pop().filter(|_| self.is_single);
        value.ok_or_else(|| {
            Place(self.name, None).invalid("expected one value, not an array of them")
        })
    }

    /// Checks that it has a value for each of so many rows.
    pub fn check(&self, rows: usize) -> PyResult<()> {
        match self.count() {
            Some(own) if own != rows => {
                Err(Place(self.name, None).invalid(format!("expected {rows} rows, got {own}")))
            }
            _ => Ok(()),
        }
    }

    pub fn fit(self, rows: usize) -> PyResult<Self> {
        self.check(rows).map(|()| self)
    }

    /// As [`Self::fit`], where one value for many rows is surely a mistake.
    pub fn one_each(self, rows: usize) -> PyResult<Self> {
        Self {
            is_single: false,
            ..self
        }
        .fit(rows)
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Rows<U> {
        Rows {
            name: self.name,
            values: self.values.into_iter().map(convert).collect(),
            is_single: self.is_single,
        }
    }

    pub fn try_map<U>(
        &self,
        mut convert: impl FnMut(&T, Place) -> PyResult<U>,
    ) -> PyResult<Rows<U>> {
        let values = self
            .values
            .iter()
            .enumerate()
            .map(|(row, it)| convert(it, self.place(row)));
        Ok(Rows {
            name: self.name,
            values: values.collect::<PyResult<_>>()?,
            is_single: self.is_single,
        })
    }
}

/// The number of rows of arguments that may each be single.
pub fn count_of(counts: impl IntoIterator<Item = Option<usize>>) -> usize {
    counts.into_iter().flatten().next().unwrap_or(1)
}

fn as_array<'py>(name: &'static str, value: Arg<'_, 'py>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let array = value
        .py()
        .import("numpy")?
        .call_method1("asarray", (value,));
    Ok(array
        .map_err(|error| Place(name, None).invalid(error.value(value.py())))?
        .cast_into()?)
}

/// Reads rows of `N` numbers, from an array whose NumPy kind is among `kinds`.
fn read<T: Element + Copy, const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
    [kinds, wanted]: [&str; 2],
) -> PyResult<Rows<[T; N]>> {
    let (py, place, array) = (value.py(), Place(name, None), as_array(name, value)?);
    let row: &[usize] = if N == 1 { &[] } else { &[N] };
    let is_single = array.shape() == row;
    if !(is_single || array.shape().get(1..) == Some(row) || array.shape() == [0]) {
        let (expected, shape) = (
            if N == 1 {
                "(n,)".into()
            } else {
                format!("(n, {N})")
            },
            array.getattr("shape")?,
        );
        return Err(place.invalid(format!(
            "expected an array of shape {expected}, got {shape}"
        )));
    }
    if !(array.is_empty() || kinds.as_bytes().contains(&array.dtype().kind())) {
        return Err(PyTypeError::new_err(
            place.message(format!("expected {wanted}, got {}", array.dtype())),
        ));
    }
    let array = py
        .import("numpy")?
        .call_method1("require", (array, numpy::dtype::<T>(py), "CA"))?;
    let values = array
        .cast::<PyArrayDyn<T>>()?
        .readonly()
        .as_slice()?
        .as_chunks()
        .0
        .to_vec();
    Ok(Rows {
        name,
        values,
        is_single,
    })
}

fn floats<const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
    is_valid: impl Fn(f64) -> bool,
) -> PyResult<Rows<[f64; N]>> {
    let rows = read::<f64, N>(name, value, ["iuf", "numbers"])?;
    let all = rows.values.as_flattened();
    // With no early exit, the check runs in vectors.
    if !all.iter().fold(true, |is_fine, &it| is_fine & is_valid(it))
        && let Some(index) = all.iter().position(|&it| !is_valid(it))
    {
        return Err(rows
            .place(index / N)
            .invalid(format!("{} is not a finite number", all[index])));
    }
    Ok(rows)
}

pub fn numbers(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    Ok(floats(name, value, f64::is_finite)?.map(|[it]| it))
}

/// Numbers that may be infinite.
pub fn limits(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    Ok(floats(name, value, |it| !it.is_nan())?.map(|[it]| it))
}

pub fn vectors<const N: usize>(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<[f64; N]>> {
    floats(name, value, f64::is_finite)
}

pub fn count(name: &'static str, value: i64) -> PyResult<usize> {
    value
        .try_into()
        .map_err(|_| Place(name, None).invalid(format!("{value} is negative")))
}

/// Vectors that the library will take, for a call that could not say which of its arguments was wrong.
pub fn within_limit(rows: &Rows<Point>) -> PyResult<()> {
    let limit = hitgrid::MAX_COORDINATE;
    match rows
        .values
        .iter()
        .position(|it| it[0].abs().max(it[1].abs()) > limit)
    {
        Some(row) => Err(rows
            .place(row)
            .invalid(format!("it is past the limit of ±{limit:e}"))),
        None => Ok(()),
    }
}

pub fn point(name: &'static str, value: Arg<'_, '_>) -> PyResult<Point> {
    let array = as_array(name, value)?;
    if array.shape() != [2] {
        return Err(Place(name, None).invalid(format!(
            "expected two numbers, got an array of shape {}",
            array.getattr("shape")?
        )));
    }
    vectors(name, value)?.into_single()
}

pub fn flags(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<bool>> {
    Ok(read(name, value, ["biu", "booleans"])?.map(|[it]| it))
}

/// A negative number stands for its two's complement, so that `~mask` works.
pub fn bits(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<u64>> {
    // NumPy makes floats of a list whose integers are on both sides of 2**63.
    if !value.is_instance_of::<PyUntypedArray>()
        && let Ok(wide) = value.extract::<Vec<i128>>()
        && wide
            .iter()
            .all(|it| (i64::MIN.into()..=u64::MAX.into()).contains(it))
    {
        return Ok(Rows::each(name, wide).map(|it| it as u64));
    }
    Ok(read(name, value, ["iu", "64-bit integers"])?.map(|[it]| it))
}

pub fn ids(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<BodyId>> {
    Ok(bits(name, value)?.map(BodyId::from_bits))
}

pub fn integers<const N: usize>(
    name: &'static str,
    value: Arg<'_, '_>,
) -> PyResult<Rows<[i32; N]>> {
    read::<f64, N>(name, value, ["biu", "integers"])?.try_map(|row, place| {
        let fits = row.iter().all(|&it| f64::from(it as i32) == it);
        fits.then(|| row.map(|it| it as i32))
            .ok_or_else(|| place.invalid("it does not fit 32 bits"))
    })
}

/// Positions and angles.
pub struct Poses {
    pub positions: Rows<Point>,
    pub angles: Rows<Rot>,
}

impl Poses {
    /// What is not given is zero.
    pub fn read(
        names: [&'static str; 2],
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
    ) -> PyResult<Self> {
        let positions = positions.map_or(Ok(Rows::single(names[0], [0.0; 2])), |it| {
            vectors(names[0], it)
        })?;
        let angles = angles.map_or(Ok(Rows::single(names[1], 0.0)), |it| numbers(names[1], it))?;
        Ok(Self {
            positions,
            angles: angles.map(Rot::from_radians),
        })
    }

    /// From the arguments `positions` and `angles`.
    pub fn new(positions: Arg<'_, '_>, angles: Option<Arg<'_, '_>>) -> PyResult<Self> {
        Self::read(["positions", "angles"], Some(positions), angles)
    }

    pub fn count(&self) -> Option<usize> {
        self.positions.count().or(self.angles.count())
    }

    pub fn fit(self, rows: usize) -> PyResult<Self> {
        Ok(Self {
            positions: self.positions.fit(rows)?,
            angles: self.angles.fit(rows)?,
        })
    }

    pub fn get(&self, row: usize) -> Pose {
        Pose::new(*self.positions.get(row), *self.angles.get(row))
    }
}
