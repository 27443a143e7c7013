//! Arguments with a value for each row, whose leading dimensions broadcast as in NumPy.

use std::fmt::Display;

use pyo3::prelude::*;

use crate::errors::{Faults, Place};

/// Broadcasting makes at most this many rows. Two long lists that were crossed by mistake would use
/// up the memory.
const MOST_ROWS: usize = 1 << 26;

/// The leading dimensions of a call. With none, it has one row.
#[derive(Clone, Default)]
pub struct Batch(Vec<usize>);

pub trait Argument {
    /// Makes a batch large enough for it.
    fn widen(&self, batch: &mut Batch) -> PyResult<()>;

    /// Spreads its values over the rows of a batch.
    fn spread(&mut self, batch: &Batch) -> PyResult<()>;

    fn fit(mut self, batch: &Batch) -> PyResult<Self>
    where
        Self: Sized,
    {
        self.spread(batch).map(|()| self)
    }
}

impl Batch {
    /// Broadcasts arguments against each other.
    pub fn of<const N: usize>(mut arguments: [&mut dyn Argument; N]) -> PyResult<Self> {
        let mut batch = Self::default();
        arguments.iter().try_for_each(|it| it.widen(&mut batch))?;
        arguments.iter_mut().try_for_each(|it| it.spread(&batch))?;
        Ok(batch)
    }

    pub fn new(dims: &[usize]) -> Self {
        Self(dims.to_vec())
    }

    pub fn flat(rows: usize) -> Self {
        Self(vec![rows])
    }

    pub fn len(&self) -> usize {
        (self.0.iter()).fold(1, |rows, &it| rows.saturating_mul(it))
    }

    pub fn own_dims(&self) -> &[usize] {
        &self.0
    }

    /// The dimensions of a result that has a value for each row.
    pub fn dims(&self) -> &[usize] {
        if self.0.is_empty() { &[1] } else { &self.0 }
    }
}

/// Which value a row has.
#[derive(Clone)]
enum Spread {
    Own,
    First,
    Listed(Vec<u32>),
}

/// A value for each row, or fewer that the rows share.
#[derive(Clone)]
pub struct Rows<T> {
    name: &'static str,
    values: Vec<T>,
    dims: Vec<usize>,
    spread: Spread,
}

impl<T> Rows<T> {
    pub fn new(name: &'static str, values: Vec<T>, dims: &[usize]) -> Self {
        debug_assert_eq!(values.len(), dims.iter().product::<usize>());
        Self {
            name,
            values,
            dims: dims.to_vec(),
            spread: if dims.is_empty() {
                Spread::First
            } else {
                Spread::Own
            },
        }
    }

    pub fn single(name: &'static str, value: T) -> Self {
        Self::new(name, vec![value], &[])
    }

    /// Its own dimensions, whatever it was spread over.
    pub fn dims(&self) -> &[usize] {
        &self.dims
    }

    pub fn batch(&self) -> Batch {
        Batch(self.dims.clone())
    }

    /// The same rows, to spread anew.
    pub fn borrowed(&self) -> Rows<&T> {
        Rows::new(self.name, self.values.iter().collect(), &self.dims)
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    #[inline]
    fn index(&self, row: usize) -> usize {
        match &self.spread {
            Spread::Own => row,
            Spread::First => 0,
            Spread::Listed(indices) => indices[row] as usize,
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> &T {
        &self.values[self.index(row)]
    }

    /// Where in the argument a row's value is.
    pub fn place(&self, row: usize) -> Place {
        self.own_place(self.index(row))
    }

    pub fn own_place(&self, index: usize) -> Place {
        Place(self.name, (!self.dims.is_empty()).then_some(index))
    }

    pub fn into_vec(self) -> Vec<T> {
        self.values
    }

    /// The values of an argument that is one list, such as a polygon's points.
    pub fn into_list(self) -> PyResult<Vec<T>> {
        match self.dims.len() {
            0 | 1 => Ok(self.values),
            _ => Err(Place(self.name, None).invalid(format!(
                "expected one list, got rows of shape {}",
                tuple(&self.dims)
            ))),
        }
    }

    pub fn into_single(mut self) -> PyResult<T> {
        let value = self.values.pop().filter(|_| self.dims.is_empty());
        value.ok_or_else(|| {
            Place(self.name, None).invalid("expected one value, not an array of them")
        })
    }

    /// As [`Argument::fit`], where a value that many rows share is surely a mistake.
    pub fn one_each(self, batch: &Batch) -> PyResult<Self> {
        match self.values.len() == batch.len() {
            true if batch.len() == 1 => Ok(self),
            true => self.fit(batch),
            false => Err(self.misfit(batch)),
        }
    }

    /// As [`Argument::fit`], where a list of one for many rows is surely a mistake.
    pub fn all_or_each(self, batch: &Batch) -> PyResult<Self> {
        match self.dims[..] {
            [1] => self.one_each(batch),
            _ => self.fit(batch),
        }
    }

    fn misfit(&self, batch: &Batch) -> PyErr {
        Place(self.name, None).invalid(match (batch.dims(), &self.dims[..]) {
            ([rows], [] | [_]) => format!("expected {rows} rows, got {}", self.values.len()),
            (wanted, own) => format!(
                "rows of shape {} do not broadcast to {}",
                tuple(own),
                tuple(wanted)
            ),
        })
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Rows<U> {
        Rows {
            name: self.name,
            values: self.values.into_iter().map(convert).collect(),
            dims: self.dims,
            spread: self.spread,
        }
    }

    /// One error names the values that were refused.
    pub fn try_map<U, E: Display>(
        &self,
        mut convert: impl FnMut(&T) -> Result<U, E>,
    ) -> PyResult<Rows<U>> {
        let (mut values, mut faults) = (Vec::with_capacity(self.values.len()), Faults::default());
        for (index, value) in self.values.iter().enumerate() {
            values.extend(faults.sift(|| self.own_place(index), convert(value)));
        }
        faults.finish()?;
        Ok(Rows::new(self.name, values, &self.dims))
    }
}

impl<T> Argument for Rows<T> {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        let mut wide = vec![1; self.dims.len().saturating_sub(batch.0.len())];
        wide.extend(&batch.0);
        for (all, &own) in wide.iter_mut().rev().zip(self.dims.iter().rev()) {
            match (*all, own) {
                (1, _) => *all = own,
                (all, own) if own == all || own == 1 => {}
                _ => return Err(self.misfit(batch)),
            }
        }
        let wide = Batch(wide);
        if wide.len() > MOST_ROWS.max(batch.len()).max(self.values.len()) {
            return Err(Place(self.name, None).invalid(format!(
                "it broadcasts to {}, past the limit of {MOST_ROWS} rows",
                tuple(&wide.0)
            )));
        }
        *batch = wide;
        Ok(())
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        let dims = batch.dims();
        let own = self.dims.iter().rev().copied().chain(std::iter::repeat(1));
        let axes = dims.iter().rev().copied().zip(own);
        if self.dims.len() > dims.len() || axes.clone().any(|(all, own)| own != all && own != 1) {
            return Err(self.misfit(batch));
        }
        self.spread = match self.values.len() {
            1 => Spread::First,
            count if count == batch.len() || batch.len() == 0 => Spread::Own,
            _ => {
                let (mut indices, mut stride) = (Vec::with_capacity(batch.len()), 1);
                indices.push(0);
                for (all, own) in axes {
                    let (inner, step) = (indices.len(), if own == 1 { 0 } else { stride });
                    for along in 1..all {
                        indices.extend_from_within(..inner);
                        (indices[along * inner..].iter_mut())
                            .for_each(|it| *it += (along * step) as u32);
                    }
                    stride *= own;
                }
                Spread::Listed(indices)
            }
        };
        Ok(())
    }
}

impl<A: Argument> Argument for Option<A> {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.iter().try_for_each(|it| it.widen(batch))
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.iter_mut().try_for_each(|it| it.spread(batch))
    }
}

impl<A: Argument> Argument for Vec<A> {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.iter().try_for_each(|it| it.widen(batch))
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.iter_mut().try_for_each(|it| it.spread(batch))
    }
}

/// Dimensions as Python writes them.
pub fn tuple(dims: &[usize]) -> String {
    match dims {
        [only] => format!("({only},)"),
        _ => format!("{dims:?}").replace('[', "(").replace(']', ")"),
    }
}
