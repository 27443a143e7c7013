//! Moving bodies, and reading where they are.

use hitgrid::{BodyId, Mover, Pose, Vec2};
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;

use super::{World, body};
use crate::errors::{Named, in_bulk};
use crate::input::{Arg, Poses, count_of, ids, vectors};
use crate::output::{column, pairs};

fn read(
    ids: Arg<'_, '_>,
    positions: Arg<'_, '_>,
    angles: Option<Arg<'_, '_>>,
) -> PyResult<(Vec<BodyId>, Vec<Pose>)> {
    let ids = self::ids("ids", ids)?.into_vec();
    let poses = Poses::new(positions, angles)?;
    let poses = Poses {
        positions: poses.positions.one_each(ids.len())?,
        ..poses
    }
    .fit(ids.len())?;
    let poses = (0..ids.len()).map(|row| poses.get(row)).collect();
    Ok((ids, poses))
}

#[pymethods]
impl World {
    /// Puts each body at a position, and keeps its angle.
    fn set_positions(&self, ids: Arg<'_, '_>, positions: Arg<'_, '_>) -> PyResult<()> {
        let (py, ids) = (ids.py(), self::ids("ids", ids)?.into_vec());
        let positions = vectors::<2>("positions", positions)?
            .one_each(ids.len())?
            .into_vec();
        self.run(py, |world| {
            world.set_positions(&ids, &positions).map_err(in_bulk)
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
        self.run(py, |world| world.set_poses(&ids, &poses).map_err(in_bulk))
    }

    /// Moves bodies without bullets sweeping the way between. With no angles, each keeps its own.
    #[pyo3(signature = (ids, positions, angles = None))]
    fn teleport(
        &self,
        ids: Arg<'_, '_>,
        positions: Arg<'_, '_>,
        angles: Option<Arg<'_, '_>>,
    ) -> PyResult<()> {
        let (py, turns, (ids, poses)) = (ids.py(), angles.is_some(), read(ids, positions, angles)?);
        self.run(py, |world| {
            match turns {
                true => world.set_poses(&ids, &poses),
                false => {
                    world.set_positions(&ids, &Vec::from_iter(poses.iter().map(|it| it.position())))
                }
            }
            .map_err(in_bulk)?;
            ids.iter().try_for_each(|&id| {
                world
                    .teleport(id, world.pose(id).unwrap_or_default())
                    .of("ids")
            })
        })
    }

    /// The positions of these bodies, or of all.
    #[pyo3(signature = (ids = None))]
    fn positions<'py>(
        &self,
        py: Python<'py>,
        ids: Option<Arg<'_, '_>>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        pairs(py, self.read(py, ids, |it| it.pose().position().into())?)
    }

    /// The angles of these bodies, or of all, from -pi to pi.
    #[pyo3(signature = (ids = None))]
    fn angles<'py>(
        &self,
        py: Python<'py>,
        ids: Option<Arg<'_, '_>>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(column(
            py,
            self.read(py, ids, |it| it.pose().rot().radians())?,
        ))
    }

    /// How far each body can go toward a translation, sliding along what is in its way.
    ///
    /// It keeps a gap of `skin`. No body is moved, so each meets the others where they are now.
    #[pyo3(signature = (ids, translations, skin = 0.01))]
    fn slide<'py>(
        &self,
        ids: Arg<'_, 'py>,
        translations: Arg<'_, '_>,
        skin: f64,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (py, ids, mover) = (
            ids.py(),
            self::ids("ids", ids)?,
            Mover::new(skin).of("skin")?,
        );
        let count = count_of([ids.count()]);
        let wanted = vectors::<2>("translations", translations)?.fit(count)?;
        let slides = self.run(py, |world| {
            let slide = |row| {
                mover
                    .move_and_slide(world, body(world, &ids, row)?.id(), *wanted.get(row))
                    .at("translations", row)
            };
            (0..count)
                .map(|row| Ok(slide(row)?.translation().into()))
                .collect::<PyResult<Vec<_>>>()
        })?;
        pairs(py, slides)
    }

    /// A short translation that frees each body, or NaN if there is none within `max_distance`.
    ///
    /// No body is moved.
    #[pyo3(signature = (ids, max_distance, skin = 0.01))]
    fn push_out<'py>(
        &self,
        ids: Arg<'_, 'py>,
        max_distance: f64,
        skin: f64,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (py, ids, mover) = (
            ids.py(),
            self::ids("ids", ids)?,
            Mover::new(skin).of("skin")?,
        );
        let pushes = self.run(py, |world| {
            let push = |row| {
                mover
                    .push_out(world, body(world, &ids, row)?.id(), max_distance)
                    .of("max_distance")
            };
            let or_nan = |it: Option<Vec2>| it.map_or([f64::NAN; 2], Into::into);
            (0..count_of([ids.count()]))
                .map(|row| push(row).map(or_nan))
                .collect::<PyResult<Vec<_>>>()
        })?;
        pairs(py, pushes)
    }
}
