//! Which bodies are at a place.

use hitgrid::{BodyId, Bounds, Found};
use pyo3::prelude::*;

use super::filter::Filter;
use super::{World, body};
use crate::errors::{Named, Place};
use crate::input::{self, Arg, Batch, Maybe, coordinates, pose, size};
use crate::output::{Listed, Object, array, column, location, part};
use crate::shape::Probes;

fn bodies<'py>(py: Python<'py>, found: &Listed<BodyId>) -> Object<'py> {
    found.matches(py, |&id| id)?.into_class("Matches")
}

#[pymethods]
impl World {
    /// The bodies that hold each point.
    #[pyo3(signature = (points, *, filter = None))]
    fn bodies_at<'py>(&self, points: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, points) = (points.py(), coordinates::<2>("points", points)?);
        let found = self.list(
            py,
            ("points", &points.batch()),
            filter,
            |world, row, filter, found| world.bodies_at_into(*points.get(row), filter, found),
        )?;
        bodies(py, &found)
    }

    /// Whether each point is inside a body, on an outline or outside them all, as a `Location`'s number.
    #[pyo3(signature = (points, *, filter = None))]
    fn locate<'py>(&self, points: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, points) = (points.py(), coordinates::<2>("points", points)?);
        let found = self.ask(py, &points.batch(), filter, |world, row, filter| {
            world
                .locate(*points.get(row), filter)
                .map(location)
                .at("points", row)
        })?;
        array(py, points.batch().dims(), found)
    }

    /// The bodies that touch each box, given as `(min_x, min_y, max_x, max_y)`.
    #[pyo3(signature = (boxes, *, filter = None))]
    fn bodies_in<'py>(&self, boxes: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, boxes) = (boxes.py(), coordinates("boxes", boxes)?);
        let found = self.list(
            py,
            ("boxes", &boxes.batch()),
            filter,
            |world, row, filter, found| {
                let [a, b, c, d] = *boxes.get(row);
                world.bodies_in_into(Bounds::new([a, b], [c, d]), filter, found)
            },
        )?;
        bodies(py, &found)
    }

    /// The bodies that a shape touches at each position.
    #[pyo3(signature = (shape, positions = None, angles = None, *, filter = None))]
    fn bodies_touching<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut probes = Probes::read(shape, positions, angles)?;
        let (py, batch) = (shape.py(), Batch::of([&mut probes])?);
        let found = self.list(
            py,
            ("positions", &batch),
            filter,
            |world, row, filter, found| {
                world.bodies_touching_into(probes.shape(row), probes.pose(row), filter, found)
            },
        )?;
        bodies(py, &found)
    }

    /// Whether a shape touches any body, at each position.
    #[pyo3(signature = (shape, positions = None, angles = None, *, filter = None))]
    fn touches_any<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut probes = Probes::read(shape, positions, angles)?;
        let (py, batch) = (shape.py(), Batch::of([&mut probes])?);
        let found = self.ask(py, &batch, filter, |world, row, filter| {
            world
                .touches_any(probes.shape(row), probes.pose(row), filter)
                .at("positions", row)
        })?;
        array(py, batch.dims(), found)
    }

    /// The contacts that a shape would have at each position. Normals point toward the bodies.
    #[pyo3(signature = (shape, positions = None, angles = None, *, margin = 0.0, filter = None))]
    fn contacts_with<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        margin: f64,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (mut probes, margin) = (
            Probes::read(shape, positions, angles)?,
            size("margin", margin)?,
        );
        let (py, batch) = (shape.py(), Batch::of([&mut probes])?);
        let found = self.list(
            py,
            ("positions", &batch),
            filter,
            |world, row, filter, found| {
                world.contacts_with_into(probes.shape(row), probes.pose(row), margin, filter, found)
            },
        )?;
        let all = || found.values.iter();
        (found.matches(py, Found::body)?)
            .manifolds(|| all().map(|it| *it.details()))?
            .points("normal", all().map(|it| it.normal()))?
            .points("point", all().map(|it| it.points()[0].position()))?
            .column("part", all().map(|it| part(it.part_b())))?
            .points("shift", all().map(Found::shift))?
            .into_class("ShapeContacts")
    }

    /// The parts of one body that a shape touches, such as the tiles under an explosion.
    #[pyo3(signature = (id, shape, position = None, angle = None))]
    fn parts_touching<'py>(
        &self,
        id: Arg<'_, 'py>,
        shape: Arg<'_, '_>,
        position: Maybe<'_, '_>,
        angle: Maybe<'_, '_>,
    ) -> Object<'py> {
        let (py, id, pose) = (id.py(), input::id("id", id)?, pose(position, angle)?);
        let shape = crate::shape::shape(shape, Place("shape", None))?;
        let paths = self.look(py, |world| {
            world
                .parts_touching(&shape, pose, body(world, &id, 0)?.id())
                .of("position")
        })?;
        column(py, paths.iter().map(|it| part(it.part())))
    }
}
