//! Positions and angles.

use hitgrid::{Pose, Rot};
use pyo3::prelude::*;

use super::{Argument, Batch, Maybe, Point, Rows, coordinates, numbers};

pub struct Poses {
    pub positions: Rows<Point>,
    pub angles: Rows<Rot>,
}

impl Poses {
    /// What is not given is zero.
    pub fn named(
        names: [&'static str; 2],
        positions: Maybe<'_, '_>,
        angles: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        let positions = positions.map_or(Ok(Rows::single(names[0], [0.0; 2])), |it| {
            coordinates(names[0], it)
        })?;
        let angles = angles.map_or(Ok(Rows::single(names[1], 0.0)), |it| numbers(names[1], it))?;
        Ok(Self {
            positions,
            angles: angles.map(Rot::from_radians),
        })
    }

    /// From the arguments `positions` and `angles`.
    pub fn read(positions: Maybe<'_, '_>, angles: Maybe<'_, '_>) -> PyResult<Self> {
        Self::named(["positions", "angles"], positions, angles)
    }

    #[inline]
    pub fn get(&self, row: usize) -> Pose {
        Pose::new(*self.positions.get(row), *self.angles.get(row))
    }
}

impl Argument for Poses {
    fn widen(&self, batch: &mut Batch) -> PyResult<()> {
        self.positions.widen(batch)?;
        self.angles.widen(batch)
    }

    fn spread(&mut self, batch: &Batch) -> PyResult<()> {
        self.positions.spread(batch)?;
        self.angles.spread(batch)
    }
}

/// From the arguments `position` and `angle`.
pub fn pose(position: Maybe<'_, '_>, angle: Maybe<'_, '_>) -> PyResult<Pose> {
    let poses = Poses::named(["position", "angle"], position, angle)?;
    Ok(poses.fit(&Batch::default())?.get(0))
}
