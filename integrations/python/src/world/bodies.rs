//! Inserting, changing, reading and removing bodies.

use hitgrid::{Body, BodyRef, Error, ShapeView};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::World;
use super::access::{body, check_ids};
use super::filter::{Filter, QueryFilter};
use super::settings::{Given, Settings};
use crate::errors::{Faults, Named, Place, cause, invalid};
use crate::input::{self, Arg, Argument, Batch, Maybe, Poses, Rows, ids, integers};
use crate::output::{self, Object, Record, array, column};
use crate::shape::{Probes, Scales, Shape, Tiles, objects, shapes_or_radii};

/// The most bodies in a world, as the library's manual states.
const MOST_BODIES: usize = 1 << 24;

/// Checking each row first makes a call all or nothing. `places` are those of the shape and the position.
#[inline]
fn check(
    world: &hitgrid::World,
    body: &Body,
    places: impl FnOnce() -> [Place; 2],
    faults: &mut Faults,
) {
    if let Err(error) = world.check_body(body) {
        let is_position = matches!(error, Error::OutOfRange { .. } | Error::NotFinite { .. });
        faults.add(places()[usize::from(is_position)], &cause(error));
    }
}

impl World {
    fn insert_rows(
        &self,
        py: Python<'_>,
        bodies: &Probes,
        batch: &Batch,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<i64>> {
        let (count, given) = (batch.len(), Given::read(keywords, batch)?);
        let body = |row| {
            (given.over(Settings::DEFAULT, row)).body(bodies.shape(row).clone(), bodies.pose(row))
        };
        self.change(py, |world| {
            if world.len() + count > MOST_BODIES {
                return Err(invalid(format!(
                    "too many bodies: the limit is {MOST_BODIES}"
                )));
            }
            let mut faults = Faults::default();
            for row in 0..count {
                let places = || [bodies.shapes.place(row), bodies.poses.positions.place(row)];
                check(world, &body(row), places, &mut faults);
            }
            faults.finish()?;
            (0..count)
                .map(|row| world.insert(body(row)).map(output::id).map_err(invalid))
                .collect()
        })
    }

    /// Reads something of the named bodies, or of all in order of id.
    pub(super) fn read<T: Send>(
        &self,
        py: Python<'_>,
        ids: Maybe<'_, '_>,
        read: impl Fn(BodyRef<'_>) -> T + Sync,
    ) -> PyResult<(Batch, Vec<T>)> {
        let Some(ids) = ids.map(|it| self::ids("ids", it)).transpose()? else {
            let all: Vec<T> = self.look(py, |world| world.bodies().map(&read).collect());
            return Ok((Batch::flat(all.len()), all));
        };
        let rows = 0..ids.values().len();
        let all: PyResult<_> = self.look(py, |world| {
            rows.map(|row| body(world, &ids, row).map(&read)).collect()
        });
        Ok((ids.batch(), all?))
    }
}

#[pymethods]
impl World {
    /// Inserts one body, and returns its id. The keywords are those of `insert_many`.
    #[pyo3(signature = (shape, position = None, angle = None, **settings))]
    fn insert(
        &self,
        shape: Arg<'_, '_>,
        position: Maybe<'_, '_>,
        angle: Maybe<'_, '_>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<i64> {
        let body = Probes {
            shapes: Rows::single("shape", crate::shape::shape(shape, Place("shape", None))?),
            poses: Poses::named(["position", "angle"], position, angle)?,
        };
        let one = Batch::default();
        Ok(self.insert_rows(shape.py(), &body.fit(&one)?, &one, settings)?[0])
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
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> Object<'py> {
        let mut bodies = Probes {
            shapes: shapes_or_radii("shape", shape)?,
            poses: Poses::read(positions, angles)?,
        };
        let (py, batch) = (shape.py(), Batch::of([&mut bodies])?);
        array(
            py,
            batch.dims(),
            self.insert_rows(py, &bodies, &batch, settings)?,
        )
    }

    /// Changes bodies. `shape` and the keywords are as for `insert_many`, and what is not given stays.
    ///
    /// `scale` multiplies the size of each shape: of the one given, or else of the one that the body has.
    #[pyo3(signature = (ids, *, shape = None, scale = None, **settings))]
    fn update(
        &self,
        ids: Arg<'_, '_>,
        shape: Maybe<'_, '_>,
        scale: Maybe<'_, '_>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        let batch = ids.batch();
        let shapes = shape
            .map(|it| shapes_or_radii("shape", it)?.all_or_each(&batch))
            .transpose()?;
        let scales = scale
            .map(|it| Scales::read(["scale"; 2], it, None)?.fit(&batch))
            .transpose()?;
        let given = Given::read(settings, &batch)?;
        let place = |row| match (&scales, &shapes) {
            (_, Some(shapes)) => shapes.place(row),
            (Some(scales), _) => scales.place(row),
            _ => ids.place(row),
        };
        self.change(py, |world| {
            let (mut changed, mut faults) = (Vec::with_capacity(batch.len()), Faults::default());
            for row in 0..batch.len() {
                let old = body(world, &ids, row)?;
                let shape = shapes.as_ref().map_or(old.shape(), |it| it.get(row));
                let shape = match &scales {
                    Some(scales) => faults.sift(|| scales.place(row), scales.apply(shape, row)),
                    None => Some(shape.clone()),
                };
                let Some(shape) = shape else { continue };
                let settings = given.over(Settings::of(old), row);
                check(
                    world,
                    &settings.body(shape.clone(), old.pose()),
                    || [place(row); 2],
                    &mut faults,
                );
                changed.push((
                    settings,
                    (shapes.is_some() || scales.is_some()).then_some(shape),
                ));
            }
            faults.finish()?;
            let is_shape_alone = given.is_empty();
            changed
                .into_iter()
                .enumerate()
                .try_for_each(|(row, (settings, shape))| {
                    match shape {
                        Some(shape) if is_shape_alone => world.set_shape(*ids.get(row), shape),
                        _ => settings.apply(world, *ids.get(row), shape.as_ref()),
                    }
                    .at("ids", row)
                })
        })
    }

    /// Removes bodies. The next step ends their touches.
    fn remove(&self, ids: Arg<'_, '_>) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        self.change(py, |world| {
            check_ids(world, &ids)?;
            ids.values().iter().for_each(|&id| drop(world.remove(id)));
            Ok(())
        })
    }

    /// Removes every body.
    fn clear(&self, py: Python<'_>) {
        self.write(py, hitgrid::World::clear);
    }

    /// Keeps each pair of bodies from colliding, or lets it collide again.
    #[pyo3(signature = (a, b, ignored = true))]
    fn set_ignored(&self, a: Arg<'_, '_>, b: Arg<'_, '_>, ignored: bool) -> PyResult<()> {
        let (py, mut a, mut b) = (a.py(), ids("a", a)?, ids("b", b)?);
        let batch = Batch::of([&mut a, &mut b])?;
        self.change(py, |world| {
            check_ids(world, &a).and(check_ids(world, &b))?;
            (0..batch.len()).try_for_each(|row| {
                world
                    .set_ignored(*a.get(row), *b.get(row), ignored)
                    .at("b", row)
            })
        })
    }

    /// The bodies that one body ignores, in order of id.
    fn ignored<'py>(&self, id: Arg<'_, 'py>) -> Object<'py> {
        let (py, id) = (id.py(), input::id("id", id)?);
        let others = self.look(py, |world| {
            body(world, &id, 0).map(|it| Vec::from_iter(it.ignored().map(output::id)))
        });
        column(py, others?)
    }

    /// Edits the cells of a body's tiles.
    ///
    /// For `Shape.tiles`, each value says whether the cell is solid. For `Shape.tile_map`, it is a
    /// position in the map's shapes, or -1 for none, and `flips` and `tags` are as they are there.
    #[pyo3(signature = (id, cells, values, *, flips = None, tags = None))]
    fn set_tiles(
        &self,
        id: Arg<'_, '_>,
        cells: Arg<'_, '_>,
        values: Arg<'_, '_>,
        flips: Maybe<'_, '_>,
        tags: Maybe<'_, '_>,
    ) -> PyResult<()> {
        let (py, id, cells) = (id.py(), input::id("id", id)?, integers("cells", cells)?);
        let tiles = Tiles::read(("values", values), [flips, tags], &cells.batch())?;
        self.change(py, |world| {
            let map = body(world, &id, 0)?;
            // Only a map of shapes has flips and tags, and the library says so of any other.
            let is_shaped =
                matches!(map.shape().view(), ShapeView::TileMap { .. }) || !tiles.is_plain();
            let edit = |world: &mut hitgrid::World, id| {
                cells
                    .values()
                    .iter()
                    .enumerate()
                    .try_for_each(|(row, &cell)| {
                        match is_shaped {
                            true => world.place_tile(id, cell, tiles.get(row)),
                            false => world.set_tile(id, cell, *tiles.indices.get(row) > 0),
                        }
                        .at("cells", row)
                    })
            };
            // The edits are tried in a world of their own first, to make them all or none.
            let mut trial = (hitgrid::World::new().with_period(world.period()))
                .and_then(|it| it.with_contact_margin(world.contact_margin()))
                .map_err(invalid)?;
            let copy = trial.insert(map.to_body()).of("id")?;
            edit(&mut trial, copy)?;
            edit(world, *id.get(0))
        })
    }

    /// The id of every body in order, or of those that a filter accepts.
    #[pyo3(signature = (*, filter = None))]
    fn ids<'py>(&self, py: Python<'py>, filter: Filter<'_>) -> Object<'py> {
        let filter = filter
            .map(|it| QueryFilter::fit(Some(it), &Batch::default()))
            .transpose()?;
        let ids: PyResult<Vec<_>> = self.look(py, |world| {
            filter.iter().try_for_each(|it| it.check(world))?;
            let accepts = |body: &BodyRef<'_>| filter.iter().all(|it| it.get(0).accepts(*body));
            Ok(world
                .bodies()
                .filter(accepts)
                .map(|it| output::id(it.id()))
                .collect())
        });
        column(py, ids?)
    }

    /// The user data of these bodies, or of all.
    #[pyo3(signature = (ids = None))]
    fn user_data<'py>(&self, py: Python<'py>, ids: Maybe<'_, '_>) -> Object<'py> {
        let (batch, all) = self.read(py, ids, |it| it.user_data())?;
        array(py, batch.dims(), all)
    }

    /// What the keywords of `insert_many` are for these bodies, or for all.
    #[pyo3(signature = (ids = None))]
    fn settings<'py>(&self, py: Python<'py>, ids: Maybe<'_, '_>) -> Object<'py> {
        let (batch, all) = self.read(py, ids, Settings::of)?;
        Settings::into_python(&all, Record::of(py, &batch))
    }

    /// A body's shape.
    fn shape(&self, id: Arg<'_, '_>) -> PyResult<Shape> {
        let (py, id) = (id.py(), input::id("id", id)?);
        self.look(py, |world| Ok(Shape(body(world, &id, 0)?.shape().clone())))
    }

    /// The shapes of these bodies, or of all.
    #[pyo3(signature = (ids = None))]
    fn shapes<'py>(&self, py: Python<'py>, ids: Maybe<'_, '_>) -> Object<'py> {
        let (batch, all) = self.read(py, ids, |it| it.shape().clone())?;
        objects(py, &batch, all)
    }
}
