//! The keyword arguments that say what a body is, each with one value or one for each row.

use hitgrid::{Body, BodyId, BodyRef, Error, Filter, Pose, Shape, World};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::{Batch, Rows, bits, flags};
use crate::output::{Object, Record};

const FLAGS: [&str; 5] = ["fixed", "sensor", "bullet", "welded", "enabled"];
const NUMBERS: [&str; 4] = ["membership", "mask", "owner", "user_data"];

/// One body's, in the order of the names above.
#[derive(Clone, Copy)]
pub struct Settings {
    flags: [bool; 5],
    numbers: [u64; 4],
}

/// Those that a call was given.
#[derive(Default)]
pub struct Given {
    flags: [Option<Rows<bool>>; 5],
    numbers: [Option<Rows<u64>>; 4],
}

impl Given {
    pub fn read(keywords: Option<&Bound<'_, PyDict>>, batch: &Batch) -> PyResult<Self> {
        let mut given = Self::default();
        for (key, value) in keywords.into_iter().flatten() {
            let key: String = key.extract()?;
            if let Some(index) = FLAGS.iter().position(|&it| it == key) {
                given.flags[index] = Some(flags(FLAGS[index], &value)?.all_or_each(batch)?);
            } else if let Some(index) = NUMBERS.iter().position(|&it| it == key) {
                given.numbers[index] = Some(bits(NUMBERS[index], &value)?.all_or_each(batch)?);
            } else {
                let known = [&FLAGS[..], &NUMBERS].concat().join(", ");
                return Err(PyTypeError::new_err(format!(
                    "unexpected keyword argument '{key}': a body has {known}"
                )));
            }
        }
        Ok(given)
    }

    pub fn is_empty(&self) -> bool {
        self.flags.iter().all(Option::is_none) && self.numbers.iter().all(Option::is_none)
    }

    /// A row's settings, with `base` for those not given.
    pub fn over(&self, base: Settings, row: usize) -> Settings {
        fn merge<T: Copy, const N: usize>(
            given: &[Option<Rows<T>>; N],
            base: [T; N],
            row: usize,
        ) -> [T; N] {
            std::array::from_fn(|index| {
                given[index].as_ref().map_or(base[index], |it| *it.get(row))
            })
        }
        Settings {
            flags: merge(&self.flags, base.flags, row),
            numbers: merge(&self.numbers, base.numbers, row),
        }
    }
}

impl Settings {
    pub const DEFAULT: Self = Self {
        flags: [false, false, false, false, true],
        numbers: [Filter::ALL.membership(), Filter::ALL.mask(), 0, 0],
    };

    pub fn of(body: BodyRef<'_>) -> Self {
        Self {
            flags: [
                body.is_fixed(),
                body.is_sensor(),
                body.is_bullet(),
                body.is_welded(),
                body.is_enabled(),
            ],
            numbers: [
                body.filter().membership(),
                body.filter().mask(),
                body.owner(),
                body.user_data(),
            ],
        }
    }

    pub fn into_python<'py>(all: &[Self], mut record: Record<'py>) -> Object<'py> {
        for (index, name) in FLAGS.into_iter().enumerate() {
            record = record.column(name, all.iter().map(|it| it.flags[index]))?;
        }
        for (index, name) in NUMBERS.into_iter().enumerate() {
            record = record.column(name, all.iter().map(|it| it.numbers[index]))?;
        }
        record.into_class("Settings")
    }

    pub fn body(self, shape: Shape, pose: Pose) -> Body {
        let ([fixed, sensor, bullet, welded, enabled], [membership, mask, owner, user_data]) =
            (self.flags, self.numbers);
        let body = if fixed {
            Body::fixed(shape, pose)
        } else {
            Body::new(shape, pose)
        };
        let body = if sensor { body.sensor() } else { body };
        let body = if bullet { body.bullet() } else { body };
        let body = if welded { body.welded() } else { body };
        let body = if enabled { body } else { body.disabled() };
        body.with_filter(Filter::new(membership, mask))
            .with_owner(owner)
            .with_user_data(user_data)
    }

    pub fn apply(self, world: &mut World, id: BodyId, shape: Option<&Shape>) -> Result<(), Error> {
        let ([fixed, sensor, bullet, welded, enabled], [membership, mask, owner, user_data]) =
            (self.flags, self.numbers);
        if let Some(shape) = shape {
            // A fixed body can have any shape that a moving one can.
            if fixed {
                world.set_fixed(id, true)?;
            }
            world.set_shape(id, shape.clone())?;
        }
        world.set_fixed(id, fixed)?;
        world.set_sensor(id, sensor)?;
        world.set_bullet(id, bullet)?;
        world.set_welded(id, welded)?;
        world.set_enabled(id, enabled)?;
        world.set_filter(id, Filter::new(membership, mask))?;
        world.set_owner(id, owner)?;
        world.set_user_data(id, user_data)
    }
}
