//! Questions about two shapes, with no world.

use hitgrid::query::{self, Motion};
use hitgrid::{Error, Pose, Rot, Shape};
use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Named;
use crate::input::{Arg, Poses, count_of, within_limit};
use crate::output::{Object, column, pairs};
use crate::shape::shapes;

/// The keywords of each shape's pose, and then those of its move.
const KEYWORDS: [[&str; 2]; 4] = [
    ["positions_a", "angles_a"],
    ["positions_b", "angles_b"],
    ["translations_a", "turns_a"],
    ["translations_b", "turns_b"],
];

/// Asks about each row, with the first `N` pairs of keywords.
fn ask<T: Send, const N: usize>(
    [a, b]: [Arg<'_, '_>; 2],
    keywords: Option<&Bound<'_, PyDict>>,
    question: impl Fn([&Shape; 2], [Pose; N]) -> Result<T, Error> + Sync,
) -> PyResult<Vec<T>> {
    let (py, a, b) = (a.py(), shapes("a", a)?, shapes("b", b)?);
    let (keywords, known) = (
        keywords.cloned().unwrap_or_else(|| PyDict::new(py)),
        &KEYWORDS[..N],
    );
    if let Some(key) = keywords
        .keys()
        .iter()
        .map(|it| it.to_string())
        .find(|it| !known.as_flattened().contains(&it.as_str()))
    {
        return Err(PyTypeError::new_err(format!(
            "unexpected keyword argument '{key}'"
        )));
    }
    let read = |&names: &[&'static str; 2]| {
        Poses::read(
            names,
            keywords.get_item(names[0])?.as_ref(),
            keywords.get_item(names[1])?.as_ref(),
        )
    };
    let poses = known.iter().map(read).collect::<PyResult<Vec<_>>>()?;
    poses
        .iter()
        .try_for_each(|it| within_limit(&it.positions))?;
    let count = count_of(
        [a.count(), b.count()]
            .into_iter()
            .chain(poses.iter().map(Poses::count)),
    );
    let (b, poses) = (
        b.fit(count)?,
        poses
            .into_iter()
            .map(|it| it.fit(count))
            .collect::<PyResult<Vec<_>>>()?,
    );
    let answer = |row| {
        question(
            [a.get(row), b.get(row)],
            std::array::from_fn(|it| poses[it].get(row)),
        )
        .at("a and b", row)
    };
    py.detach(|| (0..count).map(answer).collect())
}

/// For each row, whether two shapes touch or overlap.
///
/// The keywords `positions_a`, `angles_a`, `positions_b` and `angles_b` place them.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn intersects<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    Ok(column(
        a.py(),
        ask([a, b], poses, |[a, b], [p, q]| {
            query::intersects(a, p, b, q)
        })?,
    ))
}

/// For each row, the distance between two shapes: 0 exactly when they touch. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn distance<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    Ok(column(
        a.py(),
        ask([a, b], poses, |[a, b], [p, q]| query::distance(a, p, b, q))?,
    ))
}

/// The nearest point of each shape, of shape (n, 2, 2), or NaN where they touch. See `intersects` for the keywords.
#[pyfunction]
#[pyo3(signature = (a, b, **poses))]
pub fn closest_points<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    poses: Option<&Bound<'_, PyDict>>,
) -> Object<'py> {
    let found = ask([a, b], poses, |[a, b], [p, q]| {
        query::closest_points(a, p, b, q)
    })?;
    let points = found.iter().flat_map(|it| {
        it.as_ref().map_or([[f64::NAN; 2]; 2], |it| {
            [it.point_a().into(), it.point_b().into()]
        })
    });
    pairs(a.py(), points)?.call_method1("reshape", (-1, 2, 2))
}

/// For each row, the time from 0 to 1 at which two moving shapes first touch, or infinity.
///
/// They start as for `intersects`. The keywords `translations_a`, `turns_a`, `translations_b` and
/// `turns_b` move them. A turn takes the shorter arc.
#[pyfunction]
#[pyo3(signature = (a, b, **motions))]
pub fn time_of_impact<'py>(
    a: Arg<'_, 'py>,
    b: Arg<'_, '_>,
    motions: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let motion = |start: Pose, by: Pose| {
        let rot = if by.rot() == Rot::IDENTITY {
            start.rot()
        } else {
            by.rot() * start.rot()
        };
        Motion::new(start, Pose::new(start.position() + by.position(), rot))
    };
    let hits = ask([a, b], motions, |[a, b], [p, q, u, v]| {
        query::time_of_impact(a, motion(p, u), b, motion(q, v))
    })?;
    Ok(column(
        a.py(),
        hits.iter()
            .map(|it| it.and_then(|it| it.fraction()).unwrap_or(f64::INFINITY)),
    ))
}
