//! Which bodies are near a point or a shape.

use hitgrid::{Found, Proximity};
use pyo3::prelude::*;

use super::World;
use super::filter::Filter;
use crate::errors::Named;
use crate::input::{Arg, Batch, Maybe, coordinates, count, sizes};
use crate::output::{Listed, NOWHERE, Object, Record, part};
use crate::shape::Probes;

fn neighbors<'py>(py: Python<'py>, found: &Listed<Found<Proximity>>) -> PyResult<Record<'py>> {
    let all = || found.values.iter();
    (found.matches(py, Found::body)?)
        .column("distance", all().map(|it| it.distance()))?
        .points("point", all().map(|it| it.point()))?
        .points("shift", all().map(Found::shift))?
        .column("part", all().map(|it| part(it.part())))
}

fn clearances<'py>(py: Python<'py>, found: &Listed<Found<Proximity>>) -> Object<'py> {
    neighbors(py, found)?
        .points(
            "query_point",
            found.values.iter().map(|it| it.query_point()),
        )?
        .into_class("Clearances")
}

#[pymethods]
impl World {
    /// The `k` bodies nearest to each point, nearest first. A row has fewer if the world has.
    ///
    /// With a period, each image of a body counts, here and in the other queries of what is near.
    #[pyo3(signature = (points, k = 1, *, filter = None))]
    fn nearest<'py>(&self, points: Arg<'_, 'py>, k: i64, filter: Filter<'_>) -> Object<'py> {
        let (py, points, k) = (
            points.py(),
            coordinates::<2>("points", points)?,
            count("k", k)?,
        );
        let found = self.list(
            py,
            ("points", &points.batch()),
            filter,
            |world, row, filter, found| world.k_nearest_into(*points.get(row), k, filter, found),
        )?;
        neighbors(py, &found)?.into_class("Neighbors")
    }

    /// The bodies within a distance of each point, nearest first.
    #[pyo3(signature = (points, distance, *, filter = None))]
    fn bodies_within<'py>(
        &self,
        points: Arg<'_, 'py>,
        distance: Arg<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, mut points) = (points.py(), coordinates::<2>("points", points)?);
        let mut distance = sizes("distance", distance)?;
        let batch = Batch::of([&mut points, &mut distance])?;
        let found = self.list(
            py,
            ("points", &batch),
            filter,
            |world, row, filter, found| {
                world.bodies_within_into(*points.get(row), *distance.get(row), filter, found)
            },
        )?;
        neighbors(py, &found)?.into_class("Neighbors")
    }

    /// The `k` bodies nearest to a shape at each position, nearest first: its clearance.
    #[pyo3(signature = (shape, positions = None, angles = None, k = 1, *, filter = None))]
    fn nearest_to_shapes<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        k: i64,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (mut probes, k) = (Probes::read(shape, positions, angles)?, count("k", k)?);
        let (py, batch) = (shape.py(), Batch::of([&mut probes])?);
        let found = self.list(
            py,
            ("positions", &batch),
            filter,
            |world, row, filter, found| {
                world.k_nearest_to_shape_into(probes.shape(row), probes.pose(row), k, filter, found)
            },
        )?;
        clearances(py, &found)
    }

    /// The bodies within a distance of a shape at each position, nearest first.
    #[pyo3(signature = (shape, positions = None, angles = None, *, distance, filter = None))]
    fn bodies_near_shapes<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        distance: Arg<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (mut probes, mut distance) = (
            Probes::read(shape, positions, angles)?,
            sizes("distance", distance)?,
        );
        let (py, batch) = (shape.py(), Batch::of([&mut probes, &mut distance])?);
        let found = self.list(
            py,
            ("positions", &batch),
            filter,
            |world, row, filter, found| {
                world.bodies_near_shape_into(
                    probes.shape(row),
                    probes.pose(row),
                    *distance.get(row),
                    filter,
                    found,
                )
            },
        )?;
        clearances(py, &found)
    }

    /// For each point, the body of least signed distance, which is negative inside it.
    #[pyo3(signature = (points, *, filter = None))]
    fn signed_distance<'py>(&self, points: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, points) = (points.py(), coordinates::<2>("points", points)?);
        let found = self.ask(py, &points.batch(), filter, |world, row, filter| {
            world
                .signed_distance(*points.get(row), filter)
                .at("points", row)
        })?;
        let all = || found.iter().map(Option::as_ref);
        Record::of(py, &points.batch())
            .bodies(["body", "index"], all().map(|it| it.map(Found::body)))?
            .column(
                "distance",
                all().map(|it| it.map_or(f64::INFINITY, |it| it.distance())),
            )?
            .column(
                "point",
                all().map(|it| it.map_or(NOWHERE, |it| it.point().into())),
            )?
            .column(
                "part",
                all().map(|it| it.map_or([0; 2], |it| part(it.part()))),
            )?
            .points(
                "shift",
                all().map(|it| it.map(Found::shift).unwrap_or_default()),
            )?
            .into_class("SignedDistances")
    }
}
