//! The class `Character`.

use hitgrid::{Error, Surface};
use pyo3::prelude::*;

use crate::errors::{Named, Place, invalid};
use crate::input::{Arg, ids, point};
use crate::output::{Object, Record, column, part};
use crate::world::World;

/// Moves a convex body over slopes and steps, on moving platforms and through one-way ones.
///
/// It keeps a gap of `skin` about the body. `max_slope` is in radians. The caller keeps the
/// velocity and applies gravity. It remembers the bodies about it, so each body needs its own.
#[pyclass(module = "hitgrid")]
pub struct Character(hitgrid::Character);

#[pymethods]
impl Character {
    #[new]
    #[pyo3(signature = (up = None, skin = 0.01, *, max_slope = std::f64::consts::FRAC_PI_4, step_height = 0.0, snap_distance = 0.0))]
    fn new(
        up: Option<Arg<'_, '_>>,
        skin: f64,
        max_slope: f64,
        step_height: f64,
        snap_distance: f64,
    ) -> PyResult<Self> {
        let up = up.map_or(Ok([0.0, 1.0]), |it| point("up", it))?;
        let character = hitgrid::Character::new(up, skin).map_err(invalid)?;
        let character = character.with_max_slope(max_slope).of("max_slope")?;
        let character = character.with_step_height(step_height).of("step_height")?;
        character
            .with_snap_distance(snap_distance)
            .map(Self)
            .of("snap_distance")
    }

    /// Moves a body as far toward the translation `wanted` as it can go. Call it once a frame.
    fn move_body<'py>(
        &mut self,
        world: &World,
        id: Arg<'_, 'py>,
        wanted: Arg<'_, 'py>,
    ) -> Object<'py> {
        let (py, id, wanted) = (
            id.py(),
            ids("id", id)?.into_single()?,
            point("wanted", wanted)?,
        );
        let moved =
            self.0
                .move_body(&mut world.lock(py), id, wanted)
                .map_err(|error| match error {
                    Error::StaleId { .. } | Error::WrongShape { .. } => {
                        Place("id", None).refusal(error)
                    }
                    _ => Place("wanted", None).refusal(error),
                })?;
        let optional = |it: Option<Surface>| it.map(|it| surface(py, &it)).transpose();
        Record::new(py)
            .column("translation", <[f64; 2]>::from(moved.translation()))?
            .field("ground", optional(moved.ground())?)?
            .field(
                "supports",
                moved
                    .supports()
                    .iter()
                    .map(|it| surface(py, it))
                    .collect::<PyResult<Vec<_>>>()?,
            )?
            .field("wall", optional(moved.wall())?)?
            .field("ceiling", optional(moved.ceiling())?)?
            .field("is_crushed", moved.is_crushed())?
            .into_class("Movement")
    }

    /// Makes the next move start by dropping through the ground, if all of that is one-way.
    fn drop_through(&mut self) {
        self.0.drop_through();
    }

    #[staticmethod]
    fn _from_bytes(data: &[u8]) -> PyResult<Self> {
        postcard::from_bytes(data).map(Self).map_err(invalid)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let data = postcard::to_stdvec(&self.0).map_err(invalid)?;
        Ok((py.get_type::<Self>().getattr("_from_bytes")?, (data,)))
    }
}

fn surface<'py>(py: Python<'py>, surface: &Surface) -> Object<'py> {
    let [first, second] = part(surface.part());
    Record::new(py)
        .field("body", surface.body().to_bits())?
        .field("normal", column(py, <[f64; 2]>::from(surface.normal())))?
        .field("point", column(py, <[f64; 2]>::from(surface.point())))?
        .field("part", (first, second))?
        .into_class("Surface")
}
