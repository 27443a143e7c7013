//! Queries, each of which asks one question for each row of its arguments.

use hitgrid::query::{Hit, Ray};
use hitgrid::{BodyId, Bounds, Error, Found, Proximity, Shape};
use numpy::{PyArray1, PyArray2};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::{QueryFilter, World};
use crate::errors::{Named, Place};
use crate::input::{Arg, Poses, Rows, count_of, ids, limits, numbers, vectors, within_limit};
use crate::output::{Object, Record, column, pairs, part};
use crate::shape::shapes;

/// As for the contacts of a step. A heap on one spot would otherwise use up the memory.
const MOST_FOUND: usize = 1 << 24;

type Filter<'a> = Option<&'a QueryFilter>;
type RowFilter = hitgrid::QueryFilter<'static>;

/// Shapes at poses.
struct Probes {
    shapes: Rows<Shape>,
    poses: Poses,
    count: usize,
}

impl Probes {
    /// `others` is the count of another argument.
    fn new(
        shape: Arg<'_, '_>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
        others: Option<usize>,
    ) -> PyResult<Self> {
        let (shapes, poses) = (
            shapes("shape", shape)?,
            Poses::read(["positions", "angles"], positions, angles)?,
        );
        let count = count_of([poses.count(), shapes.count(), others]);
        Ok(Self {
            shapes: shapes.fit(count)?,
            poses: poses.fit(count)?,
            count,
        })
    }
}

impl World {
    /// Every answer to each of `count` rows, with its row. An error is laid to the argument `name`.
    fn ask<T: Send, A: IntoIterator<Item = T>>(
        &self,
        py: Python<'_>,
        (name, count): (&'static str, usize),
        filter: Filter<'_>,
        question: impl Fn(&hitgrid::World, usize, RowFilter) -> Result<A, Error> + Sync,
    ) -> PyResult<Vec<(usize, T)>> {
        let filter = filter.unwrap_or(QueryFilter::NONE);
        self.run(py, |world| {
            filter.check(world, count)?;
            let mut found = Vec::with_capacity(count);
            for row in 0..count {
                let answers = question(world, row, filter.get(row)).at(name, row)?;
                found.extend(answers.into_iter().map(|it| (row, it)));
                if found.len() > MOST_FOUND.max(count) {
                    let cause = format!("the query has found more than the limit of {MOST_FOUND} bodies: ask fewer rows at a time");
                    return Err(PyRuntimeError::new_err(Place(name, Some(row)).message(cause)));
                }
            }
            Ok(found)
        })
    }
}

fn matches<'py, T>(
    py: Python<'py>,
    found: &[(usize, T)],
    body: impl Fn(&T) -> BodyId + Copy,
) -> PyResult<Record<'py>> {
    Record::new(py)
        .column("row", found.iter().map(|it| it.0 as i64))?
        .bodies(["body", "index"], found.iter().map(|it| body(&it.1)))
}

fn bodies<'py>(py: Python<'py>, found: &[(usize, BodyId)]) -> Object<'py> {
    matches(py, found, |&id| id)?.into_class("Matches")
}

fn neighbors<'py>(py: Python<'py>, found: &[(usize, Found<Proximity>)]) -> Object<'py> {
    matches(py, found, Found::body)?
        .column("distance", found.iter().map(|it| it.1.distance()))?
        .pairs("point", found.iter().map(|it| it.1.point().into()))?
        .pairs("shift", found.iter().map(|it| it.1.shift().into()))?
        .into_class("Neighbors")
}

fn hits<'py>(py: Python<'py>, hits: &[Option<Found<Hit>>]) -> Object<'py> {
    const NOWHERE: [f64; 2] = [f64::NAN; 2];
    let hits = || hits.iter().map(Option::as_ref);
    Record::new(py)
        .column("hit", hits().map(|it| it.is_some()))?
        .bodies(["body", "index"], hits().map(|it| it.map(Found::body)))?
        .column(
            "distance",
            hits().map(|it| it.map_or(f64::INFINITY, |it| it.distance())),
        )?
        .pairs(
            "point",
            hits().map(|it| it.map_or(NOWHERE, |it| it.point().into())),
        )?
        .pairs(
            "normal",
            hits().map(|it| it.map_or(NOWHERE, |it| it.normal().into())),
        )?
        .pairs(
            "part",
            hits().map(|it| it.map_or([0; 2], |it| part(it.part()))),
        )?
        .column(
            "started_inside",
            hits().map(|it| it.is_some_and(|it| it.started_inside())),
        )?
        .pairs(
            "shift",
            hits().map(|it| it.map_or([0.0; 2], |it| it.shift().into())),
        )?
        .into_class("Hits")
}

fn rays(
    origins: Arg<'_, '_>,
    directions: Arg<'_, '_>,
    max_distance: Option<Arg<'_, '_>>,
) -> PyResult<Vec<Ray>> {
    let (origins, directions) = (
        vectors::<2>("origins", origins)?,
        vectors::<2>("directions", directions)?,
    );
    let reach = max_distance.map_or(Ok(Rows::single("max_distance", f64::INFINITY)), |it| {
        limits("max_distance", it)
    })?;
    let count = count_of([origins.count(), directions.count(), reach.count()]);
    let (directions, reach) = (directions.fit(count)?, reach.fit(count)?);
    let ray = |row| {
        let ray =
            Ray::new(*origins.get(row), *directions.get(row)).map_err(|error| match error {
                Error::NoDirection { .. } => directions.place(row).refusal(error),
                _ => origins.place(row).refusal(error),
            })?;
        match *reach.get(row) {
            f64::INFINITY => Ok(ray),
            distance => ray
                .with_max_distance(distance)
                .map_err(|it| reach.place(row).refusal(it)),
        }
    };
    (0..count).map(ray).collect()
}

fn answers<T>(found: Vec<(usize, T)>) -> Vec<T> {
    found.into_iter().map(|it| it.1).collect()
}

#[pymethods]
impl World {
    /// The first hit of each ray. Directions may have any length but zero.
    #[pyo3(signature = (origins, directions, max_distance = None, *, filter = None))]
    fn cast_rays<'py>(
        &self,
        origins: Arg<'_, 'py>,
        directions: Arg<'_, '_>,
        max_distance: Option<Arg<'_, '_>>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, rays) = (origins.py(), rays(origins, directions, max_distance)?);
        let (count, filter) = (rays.len(), filter.unwrap_or(QueryFilter::NONE));
        let found = self.run(py, |world| {
            filter.check(world, count)?;
            Ok(match filter.is_uniform() {
                true => world.cast_rays(&rays, filter.get(0)),
                false => (0..count)
                    .map(|row| world.cast_ray(rays[row], filter.get(row)))
                    .collect(),
            })
        })?;
        hits(py, &found)
    }

    /// Each ray's first hit on every body in its way, nearest first.
    #[pyo3(signature = (origins, directions, max_distance = None, *, filter = None))]
    fn cast_rays_all<'py>(
        &self,
        origins: Arg<'_, 'py>,
        directions: Arg<'_, '_>,
        max_distance: Option<Arg<'_, '_>>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, rays) = (origins.py(), rays(origins, directions, max_distance)?);
        let found = self.ask(py, ("origins", rays.len()), filter, |world, row, filter| {
            Ok(world.cast_ray_all(rays[row], filter))
        })?;
        matches(py, &found, Found::body)?
            .column("distance", found.iter().map(|it| it.1.distance()))?
            .pairs("point", found.iter().map(|it| it.1.point().into()))?
            .pairs("shift", found.iter().map(|it| it.1.shift().into()))?
            .pairs("normal", found.iter().map(|it| it.1.normal().into()))?
            .into_class("RayHits")
    }

    /// The parts of one body that a shape touches, such as the tiles under an explosion.
    #[pyo3(signature = (id, shape, position = None, angle = None))]
    fn parts_touching<'py>(
        &self,
        id: Arg<'_, 'py>,
        shape: Arg<'_, '_>,
        position: Option<Arg<'_, '_>>,
        angle: Option<Arg<'_, '_>>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let (py, id) = (id.py(), Rows::single("id", ids("id", id)?.into_single()?));
        let shape = crate::shape::shape(shape, Place("shape", None))?;
        let pose = Poses::read(["position", "angle"], position, angle)?
            .fit(1)?
            .get(0);
        let paths = self.run(py, |world| {
            world
                .parts_touching(&shape, pose, super::body(world, &id, 0)?.id())
                .of("position")
        })?;
        pairs(py, paths.iter().map(|it| part(it.part())))
    }

    /// The first hit of a shape that moves by a translation, from each position.
    #[pyo3(signature = (shape, positions, translations, angles = None, *, filter = None))]
    fn cast_shapes<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Arg<'_, '_>,
        translations: Arg<'_, '_>,
        angles: Option<Arg<'_, '_>>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let by = vectors::<2>("translations", translations)?;
        let Probes {
            shapes,
            poses,
            count,
        } = Probes::new(shape, Some(positions), angles, by.count())?;
        let by = by.fit(count)?;
        within_limit(&by)?;
        let found = self.ask(
            shape.py(),
            ("positions", count),
            filter,
            |world, row, filter| {
                Ok([world.cast_shape(shapes.get(row), poses.get(row), *by.get(row), filter)?])
            },
        )?;
        hits(shape.py(), &answers(found))
    }

    /// The `k` bodies nearest to each point, nearest first. A row has fewer if the world has.
    #[pyo3(signature = (points, k = 1, *, filter = None))]
    fn nearest<'py>(&self, points: Arg<'_, 'py>, k: i64, filter: Filter<'_>) -> Object<'py> {
        let (py, points, k) = (
            points.py(),
            vectors::<2>("points", points)?,
            crate::input::count("k", k)?,
        );
        let found = self.ask(
            py,
            ("points", count_of([points.count()])),
            filter,
            |world, row, filter| world.k_nearest(*points.get(row), k, filter),
        )?;
        neighbors(py, &found)
    }

    /// The bodies within a distance of each point, nearest first.
    #[pyo3(signature = (points, distance, *, filter = None))]
    fn bodies_within<'py>(
        &self,
        points: Arg<'_, 'py>,
        distance: Arg<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let (py, points, distance) = (
            points.py(),
            vectors::<2>("points", points)?,
            sizes("distance", distance)?,
        );
        let count = count_of([points.count(), distance.count()]);
        let distance = distance.fit(count)?;
        let found = self.ask(py, ("points", count), filter, |world, row, filter| {
            world.bodies_within(*points.get(row), *distance.get(row), filter)
        })?;
        neighbors(py, &found)
    }

    /// The bodies that hold each point.
    #[pyo3(signature = (points, *, filter = None))]
    fn bodies_at<'py>(&self, points: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, points) = (points.py(), vectors::<2>("points", points)?);
        let rows = ("points", count_of([points.count()]));
        bodies(
            py,
            &self.ask(py, rows, filter, |world, row, filter| {
                world.bodies_at(*points.get(row), filter)
            })?,
        )
    }

    /// The bodies that touch each box, given as `(min_x, min_y, max_x, max_y)`.
    #[pyo3(signature = (boxes, *, filter = None))]
    fn bodies_in<'py>(&self, boxes: Arg<'_, 'py>, filter: Filter<'_>) -> Object<'py> {
        let (py, boxes) = (
            boxes.py(),
            vectors("boxes", boxes)?.map(|[a, b, c, d]| Bounds::new([a, b], [c, d])),
        );
        let rows = ("boxes", count_of([boxes.count()]));
        bodies(
            py,
            &self.ask(py, rows, filter, |world, row, filter| {
                world.bodies_in(*boxes.get(row), filter)
            })?,
        )
    }

    /// The bodies that a shape touches at each position.
    #[pyo3(signature = (shape, positions = None, angles = None, *, filter = None))]
    fn bodies_touching<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let Probes {
            shapes,
            poses,
            count,
        } = Probes::new(shape, positions, angles, None)?;
        let found = self.ask(
            shape.py(),
            ("positions", count),
            filter,
            |world, row, filter| world.bodies_touching(shapes.get(row), poses.get(row), filter),
        )?;
        bodies(shape.py(), &found)
    }

    /// Whether a shape touches any body, at each position.
    #[pyo3(signature = (shape, positions = None, angles = None, *, filter = None))]
    fn touches_any<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
        filter: Filter<'_>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let Probes {
            shapes,
            poses,
            count,
        } = Probes::new(shape, positions, angles, None)?;
        let found = self.ask(
            shape.py(),
            ("positions", count),
            filter,
            |world, row, filter| {
                Ok([world.touches_any(shapes.get(row), poses.get(row), filter)?])
            },
        )?;
        Ok(column(shape.py(), answers(found)))
    }

    /// The contacts that a shape would have at each position. Normals point toward the bodies.
    #[pyo3(signature = (shape, positions = None, angles = None, *, margin = 0.0, filter = None))]
    fn contacts_with<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
        margin: f64,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let Probes {
            shapes,
            poses,
            count,
        } = Probes::new(shape, positions, angles, None)?;
        check_size(margin, Place("margin", None))?;
        let found = self.ask(
            shape.py(),
            ("positions", count),
            filter,
            |world, row, filter| {
                world.contacts_with(shapes.get(row), poses.get(row), margin, filter)
            },
        )?;
        matches(shape.py(), &found, Found::body)?
            .pairs("normal", found.iter().map(|it| it.1.normal().into()))?
            .column("separation", found.iter().map(|it| it.1.separation()))?
            .pairs(
                "point",
                found.iter().map(|it| it.1.points()[0].position().into()),
            )?
            .pairs("part", found.iter().map(|it| part(it.1.part_b())))?
            .pairs("shift", found.iter().map(|it| it.1.shift().into()))?
            .into_class("ShapeContacts")
    }
}

fn sizes(name: &'static str, value: Arg<'_, '_>) -> PyResult<Rows<f64>> {
    numbers(name, value)?.try_map(|&size, place| check_size(size, place))
}

/// The query would refuse it too, but could not say which argument was wrong.
fn check_size(size: f64, place: Place) -> PyResult<f64> {
    match (0.0..=hitgrid::MAX_COORDINATE).contains(&size) {
        true => Ok(size),
        false => Err(place.invalid(format!(
            "{size} is not from 0 to {:e}",
            hitgrid::MAX_COORDINATE
        ))),
    }
}
