//! Questions about two shapes, with no world.

use hitgrid::{Error, Pose, Shape, query};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

use crate::errors::Named;
use crate::input::{Arg, Poses, count_of};
use crate::output::column;
use crate::shape::shapes;

type Question<T> = fn(&Shape, Pose, &Shape, Pose) -> Result<T, Error>;

fn ask<'py, T: Element>(
    [a, b]: [Arg<'_, 'py>; 2],
    poses: [Option<Arg<'_, 'py>>; 4],
    question: Question<T>,
) -> PyResult<Bound<'py, PyArray1<T>>> {
    let (py, a, b) = (a.py(), shapes("a", a)?, shapes("b", b)?);
    let poses_a = Poses::read(["positions_a", "angles_a"], poses[0], poses[2])?;
    let poses_b = Poses::read(["positions_b", "angles_b"], poses[1], poses[3])?;
    let count = count_of([a.count(), b.count(), poses_a.count(), poses_b.count()]);
    let (b, poses_a, poses_b) = (b.fit(count)?, poses_a.fit(count)?, poses_b.fit(count)?);
    let answer = |row| {
        question(a.get(row), poses_a.get(row), b.get(row), poses_b.get(row)).at("positions", row)
    };
    Ok(column(
        py,
        py.detach(|| (0..count).map(answer).collect::<PyResult<Vec<_>>>())?,
    ))
}

/// For each row, whether two shapes touch or overlap.
#[pyfunction]
#[pyo3(signature = (a, b, *, positions_a = None, positions_b = None, angles_a = None, angles_b = None))]
pub fn intersects<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, 'py>,
    positions_a: Option<Arg<'_, 'py>>,
    positions_b: Option<Arg<'_, 'py>>,
    angles_a: Option<Arg<'_, 'py>>,
    angles_b: Option<Arg<'_, 'py>>,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    ask(
        [a, b],
        [positions_a, positions_b, angles_a, angles_b],
        query::intersects,
    )
}

/// For each row, the distance between two shapes. It is 0 exactly when they touch or overlap.
#[pyfunction]
#[pyo3(signature = (a, b, *, positions_a = None, positions_b = None, angles_a = None, angles_b = None))]
pub fn distance<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, 'py>,
    positions_a: Option<Arg<'_, 'py>>,
    positions_b: Option<Arg<'_, 'py>>,
    angles_a: Option<Arg<'_, 'py>>,
    angles_b: Option<Arg<'_, 'py>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    ask(
        [a, b],
        [positions_a, positions_b, angles_a, angles_b],
        query::distance,
    )
}
