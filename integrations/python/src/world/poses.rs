//! Putting bodies in place, and reading where they are.

use std::collections::HashMap;

use hitgrid::{BodyId, Pose, Vec2};
use pyo3::prelude::*;

use super::{World, body};
use crate::errors::{Named, in_bulk};
use crate::input::{Arg, Argument, Maybe, Point, Poses, ids, vectors};
use crate::output::{Object, array};

fn read(
    ids: Arg<'_, '_>,
    positions: Arg<'_, '_>,
    angles: Maybe<'_, '_>,
) -> PyResult<(Vec<BodyId>, Vec<Pose>)> {
    let (ids, Poses { positions, angles }) = (
        self::ids("ids", ids)?,
        Poses::read(Some(positions), angles)?,
    );
    let poses = Poses {
        positions: positions.one_each(&ids.batch())?,
        angles: angles.all_or_each(&ids.batch())?,
    };
    let poses = (0..ids.values().len()).map(|row| poses.get(row)).collect();
    Ok((ids.into_vec(), poses))
}

#[pymethods]
impl World {
    /// Puts each body at a position, and keeps its angle.
    fn set_positions(&self, ids: Arg<'_, '_>, positions: Arg<'_, '_>) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        let positions = vectors("positions", positions)?.one_each(&ids.batch())?;
        self.change(py, |world| {
            (world.set_positions(ids.values(), positions.values())).map_err(in_bulk("positions"))
        })
    }

    /// Puts each body at a position and an angle, in radians.
    fn set_poses(
        &self,
        ids: Arg<'_, '_>,
        positions: Arg<'_, '_>,
        angles: Arg<'_, '_>,
    ) -> PyResult<()> {
        let (py, (ids, poses)) = (ids.py(), read(ids, positions, Some(angles))?);
        self.change(py, |world| {
            world.set_poses(&ids, &poses).map_err(in_bulk("positions"))
        })
    }

    /// Moves each body from where it is by a translation.
    fn translate(&self, ids: Arg<'_, '_>, translations: Arg<'_, '_>) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?);
        let by = vectors("translations", translations)?.fit(&ids.batch())?;
        self.change(py, |world| {
            // A body that is named twice makes both moves, as a loop over contacts wants.
            let mut moved = HashMap::with_capacity(ids.values().len());
            for (row, &id) in ids.values().iter().enumerate() {
                let start = body(world, &ids, row)?.pose().position();
                *moved.entry(id).or_insert(start) += Vec2::from(*by.get(row));
            }
            let positions = Vec::from_iter(ids.values().iter().map(|id| moved[id]));
            (world.set_positions(ids.values(), &positions)).map_err(in_bulk("translations"))
        })
    }

    /// Moves bodies without bullets sweeping the way between. With no angles, each keeps its own.
    #[pyo3(signature = (ids, positions, angles = None))]
    fn teleport(
        &self,
        ids: Arg<'_, '_>,
        positions: Arg<'_, '_>,
        angles: Maybe<'_, '_>,
    ) -> PyResult<()> {
        let (py, turns, (ids, poses)) = (ids.py(), angles.is_some(), read(ids, positions, angles)?);
        self.change(py, |world| {
            match turns {
                true => world.set_poses(&ids, &poses),
                false => {
                    world.set_positions(&ids, &Vec::from_iter(poses.iter().map(|it| it.position())))
                }
            }
            .map_err(in_bulk("positions"))?;
            ids.iter().try_for_each(|&id| {
                world
                    .teleport(id, world.pose(id).unwrap_or_default())
                    .of("ids")
            })
        })
    }

    /// The positions of these bodies, or of all.
    #[pyo3(signature = (ids = None))]
    fn positions<'py>(&self, py: Python<'py>, ids: Maybe<'_, '_>) -> Object<'py> {
        let (batch, all) = self.read(py, ids, |it| Point::from(it.pose().position()))?;
        array(py, batch.dims(), all)
    }

    /// The angles of these bodies, or of all, from -pi to pi.
    #[pyo3(signature = (ids = None))]
    fn angles<'py>(&self, py: Python<'py>, ids: Maybe<'_, '_>) -> Object<'py> {
        let (batch, all) = self.read(py, ids, |it| it.pose().rot().radians())?;
        array(py, batch.dims(), all)
    }
}
