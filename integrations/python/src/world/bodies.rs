//! Inserting, changing and removing bodies.

use hitgrid::{Body, BodyRef, Error, ShapeView};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::settings::{Given, Settings};
use super::{World, body};
use crate::errors::{Named, Place, invalid};
use crate::input::{Arg, Poses, Rows, count_of, ids, integers};
use crate::output::{self, column};
use crate::shape::{Shape, shapes, tile};

/// The most bodies in a world, as the library's manual states.
const MOST_BODIES: usize = 1 << 24;

/// Checking each row first makes a call all or nothing. `places` are those of the shape and the position.
fn check(world: &hitgrid::World, body: &Body, places: [Place; 2]) -> PyResult<()> {
    world.check_body(body).map_err(|error| {
        let is_position = matches!(error, Error::OutOfRange { .. } | Error::NotFinite { .. });
        places[usize::from(is_position)].refusal(error)
    })
}

impl World {
    fn insert_rows(
        &self,
        py: Python<'_>,
        shapes: Rows<hitgrid::Shape>,
        poses: Poses,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<i64>> {
        let count = count_of([poses.count(), shapes.count()]);
        let (shapes, poses, given) = (
            shapes.fit(count)?,
            poses.fit(count)?,
            Given::read(keywords, count)?,
        );
        let body = |row| {
            given
                .over(Settings::DEFAULT, row)
                .body(shapes.get(row).clone(), poses.get(row))
        };
        self.run(py, |world| {
            if world.len() + count > MOST_BODIES {
                return Err(invalid(format!(
                    "too many bodies: the limit is {MOST_BODIES}"
                )));
            }
            (0..count).try_for_each(|row| {
                check(
                    world,
                    &body(row),
                    [shapes.place(row), poses.positions.place(row)],
                )
            })?;
            (0..count)
                .map(|row| world.insert(body(row)).map(output::id).map_err(invalid))
                .collect()
        })
    }

    /// Reads something of the named bodies, or of all in order of id.
    pub(super) fn read<T>(
        &self,
        py: Python<'_>,
        ids: Option<Arg<'_, '_>>,
        read: impl Fn(BodyRef<'_>) -> T,
    ) -> PyResult<Vec<T>> {
        let ids = ids.map(|it| self::ids("ids", it)).transpose()?;
        let world = self.lock(py);
        match ids {
            Some(ids) => (0..count_of([ids.count()]))
                .map(|row| body(&world, &ids, row).map(&read))
                .collect(),
            None => Ok(world.bodies().map(read).collect()),
        }
    }
}

#[pymethods]
impl World {
    /// Inserts one body, and returns its id. The keywords are those of `insert_many`.
    #[pyo3(signature = (shape, position = None, angle = None, **settings))]
    fn insert(
        &self,
        shape: Arg<'_, '_>,
        position: Option<Arg<'_, '_>>,
        angle: Option<Arg<'_, '_>>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<i64> {
        let (py, shape) = (
            shape.py(),
            crate::shape::shape(shape, Place("shape", None))?,
        );
        let poses = Poses::read(["position", "angle"], position, angle)?.fit(1)?;
        Ok(self.insert_rows(py, Rows::single("shape", shape), poses, settings)?[0])
    }

    /// Inserts a body at each position, and returns their ids.
    ///
    /// `shape` is one shape, a shape for each body, or a radius for each. Angles are in radians.
    /// Each keyword takes one value, or one for each body:
    ///
    /// - `fixed`: it never pairs with another fixed body.
    /// - `sensor`: it reports overlaps, and no contacts.
    /// - `bullet`: it also reports what it passed through since the last step.
    /// - `welded`: it acts as one solid with the welded fixed bodies that it touches.
    /// - `enabled`: steps and queries see it.
    /// - `membership`, `mask`: two bodies pair if each has a group that is in the other's mask.
    /// - `owner`: bodies with one owner, other than 0, never pair.
    /// - `user_data`: any 64-bit integer.
    #[pyo3(signature = (shape, positions = None, angles = None, **settings))]
    fn insert_many<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Option<Arg<'_, '_>>,
        angles: Option<Arg<'_, '_>>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (shapes, poses) = (
            shapes("shape", shape)?,
            Poses::read(["positions", "angles"], positions, angles)?,
        );
        Ok(column(
            shape.py(),
            self.insert_rows(shape.py(), shapes, poses, settings)?,
        ))
    }

    /// Changes bodies. `shape` and the keywords are as for `insert_many`, and what is not given stays.
    #[pyo3(signature = (ids, *, shape = None, **settings))]
    fn update(
        &self,
        ids: Arg<'_, '_>,
        shape: Option<Arg<'_, '_>>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        let count = count_of([ids.count()]);
        let (shapes, given) = (
            shape
                .map(|it| shapes("shape", it)?.fit(count))
                .transpose()?,
            Given::read(settings, count)?,
        );
        let shape = |row| shapes.as_ref().map(|it| it.get(row));
        self.run(py, |world| {
            let mut changed = Vec::with_capacity(count);
            for row in 0..count {
                let old = body(world, &ids, row)?;
                let (settings, place) = (
                    given.over(Settings::of(old), row),
                    shapes.as_ref().map_or(ids.place(row), |it| it.place(row)),
                );
                check(
                    world,
                    &settings.body(shape(row).unwrap_or(old.shape()).clone(), old.pose()),
                    [place; 2],
                )?;
                changed.push(settings);
            }
            let mut rows = changed.into_iter().enumerate();
            rows.try_for_each(|(row, it)| it.apply(world, *ids.get(row), shape(row)).at("ids", row))
        })
    }

    /// Removes bodies. The next step ends their touches.
    fn remove(&self, ids: Arg<'_, '_>) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        self.run(py, |world| {
            (0..count_of([ids.count()])).try_for_each(|row| body(world, &ids, row).map(drop))?;
            ids.into_vec()
                .into_iter()
                .for_each(|id| drop(world.remove(id)));
            Ok(())
        })
    }

    /// Removes every body.
    fn clear(&self, py: Python<'_>) {
        self.lock(py).clear();
    }

    /// Keeps each pair of bodies from colliding, or lets it collide again.
    #[pyo3(signature = (a, b, ignored = true))]
    fn set_ignored(&self, a: Arg<'_, '_>, b: Arg<'_, '_>, ignored: bool) -> PyResult<()> {
        let (py, a, b) = (a.py(), ids("a", a)?, ids("b", b)?);
        let count = count_of([a.count(), b.count()]);
        let b = b.fit(count)?;
        self.run(py, |world| {
            (0..count)
                .try_for_each(|row| body(world, &a, row).and(body(world, &b, row)).map(drop))?;
            (0..count).try_for_each(|row| {
                world
                    .set_ignored(*a.get(row), *b.get(row), ignored)
                    .at("b", row)
            })
        })
    }

    /// Edits the cells of a body's tiles.
    ///
    /// For `Shape.tiles`, each value says whether the cell is solid. For `Shape.tile_map`, it is a
    /// position in the map's shapes, or -1 for none.
    fn set_tiles(&self, id: Arg<'_, '_>, cells: Arg<'_, '_>, values: Arg<'_, '_>) -> PyResult<()> {
        let (py, id) = (id.py(), Rows::single("id", ids("id", id)?.into_single()?));
        let cells = integers("cells", cells)?.into_vec();
        let values = integers("values", values)?.fit(cells.len())?;
        self.run(py, |world| {
            // The edits are tried in a world of their own first, to make them all or none.
            let mut trial = (hitgrid::World::new().with_period(world.period()))
                .and_then(|it| it.with_contact_margin(world.contact_margin()))
                .map_err(invalid)?;
            let map = body(world, &id, 0)?;
            let is_shaped = matches!(map.shape().view(), ShapeView::TileMap { .. });
            let edit = |world: &mut hitgrid::World, id| {
                cells
                    .iter()
                    .enumerate()
                    .try_for_each(|(row, &cell)| match *values.get(row) {
                        value if is_shaped => {
                            world.place_tile(id, cell, tile(value)).at("cells", row)
                        }
                        [value] => world.set_tile(id, cell, value > 0).at("cells", row),
                    })
            };
            let copy = trial.insert(map.to_body()).of("id")?;
            edit(&mut trial, copy)?;
            edit(world, *id.get(0))
        })
    }

    /// The id of every body, in order.
    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(column(py, self.read(py, None, |it| output::id(it.id()))?))
    }

    /// The user data of these bodies, or of all.
    #[pyo3(signature = (ids = None))]
    fn user_data<'py>(
        &self,
        py: Python<'py>,
        ids: Option<Arg<'_, '_>>,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(column(py, self.read(py, ids, |it| it.user_data())?))
    }

    /// A body's shape.
    fn shape(&self, id: Arg<'_, '_>) -> PyResult<Shape> {
        let (py, id) = (id.py(), Rows::single("id", ids("id", id)?.into_single()?));
        Ok(Shape(body(&self.lock(py), &id, 0)?.shape().clone()))
    }
}
