//! Questions about a shape and some points or rays, with no world.

use hitgrid::{Error, Pose, Shape, query};
use pyo3::prelude::*;

use crate::errors::Named;
use crate::input::{Arg, Batch, Maybe, Point, Poses, Rays, coordinates};
use crate::output::{Cell, Hits, Object, array, location};
use crate::shape::{Probes, shapes};
use crate::threads::each;

fn read(shape: Arg<'_, '_>, positions: Maybe<'_, '_>, angles: Maybe<'_, '_>) -> PyResult<Probes> {
    Ok(Probes {
        shapes: shapes("shape", shape)?,
        poses: Poses::read(positions, angles)?,
    })
}

fn at_points<'py, T: Cell + Send>(
    mut targets: Probes,
    points: Arg<'_, 'py>,
    question: impl Fn(&Shape, Pose, Point) -> Result<T, Error> + Sync,
) -> Object<'py> {
    let (py, mut points) = (points.py(), coordinates("points", points)?);
    let batch = Batch::of([&mut targets, &mut points])?;
    let found = each(py, batch.len(), |row| {
        question(targets.shape(row), targets.pose(row), *points.get(row)).at("points", row)
    })?;
    array(py, batch.dims(), found)
}

/// Whether each point is inside a shape, on its outline or outside it, as a `Location`'s number.
#[pyfunction]
#[pyo3(signature = (shape, points, *, positions = None, angles = None))]
pub fn locate<'py>(
    shape: Arg<'_, '_>,
    points: Arg<'_, 'py>,
    positions: Maybe<'_, '_>,
    angles: Maybe<'_, '_>,
) -> Object<'py> {
    at_points(
        read(shape, positions, angles)?,
        points,
        |shape, pose, point| query::locate(shape, pose, point).map(location),
    )
}

/// The distance from each point to a shape's outline, which is negative inside it.
#[pyfunction]
#[pyo3(signature = (shape, points, *, positions = None, angles = None))]
pub fn signed_distance<'py>(
    shape: Arg<'_, '_>,
    points: Arg<'_, 'py>,
    positions: Maybe<'_, '_>,
    angles: Maybe<'_, '_>,
) -> Object<'py> {
    at_points(
        read(shape, positions, angles)?,
        points,
        query::signed_distance,
    )
}

/// Where each ray first meets a shape. The rays are as for `World.cast_rays`.
#[pyfunction]
#[pyo3(signature = (shape, origins, directions = None, max_distance = None, *, ends = None, outlines_only = false, positions = None, angles = None))]
pub fn cast_rays<'py>(
    shape: Arg<'_, 'py>,
    origins: Arg<'_, '_>,
    directions: Maybe<'_, '_>,
    max_distance: Maybe<'_, '_>,
    ends: Maybe<'_, '_>,
    outlines_only: bool,
    positions: Maybe<'_, '_>,
    angles: Maybe<'_, '_>,
) -> Object<'py> {
    let mut targets = read(shape, positions, angles)?;
    let mut rays = Rays::read(origins, [directions, max_distance, ends], outlines_only)?;
    let (py, batch) = (shape.py(), Batch::of([&mut targets, &mut rays])?);
    let mut hits = Hits::new(batch.len());
    let fractions = each(py, batch.len(), |row| {
        let hit = query::cast_ray(rays.get(row)?, targets.shape(row), targets.pose(row))
            .at("shape", row)?;
        hits.add([hit.as_ref()].into_iter());
        Ok(hit.map_or(f64::INFINITY, |it| it.fraction().unwrap_or(f64::NAN)))
    })?;
    (hits.into_record(py, &batch)?)
        .column("fraction", fractions)?
        .into_class("Casts")
}
