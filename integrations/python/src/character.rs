//! The class `Character`.

use hitgrid::{Movement, Surface, Vec2};
use pyo3::prelude::*;

use crate::errors::{Named, Place, in_bulk, invalid, is_of_body};
use crate::input::{self, Arg, Argument, Batch, Maybe, Poses, point, vectors};
use crate::output::{Object, Record, part, vector};
use crate::pickle::{Reduced, reduce, restore};
use crate::world::World;

/// Moves a body over slopes and steps, on moving platforms and through one-way ones.
///
/// The body is convex, or a compound of convex shapes.
///
/// It keeps a gap of `skin` about the body. `max_slope` is in radians. It slides past a corner that it
/// clips by up to `corner_correction`. With `riding`, ground that moves carries it, and with `pushable`
/// the others of a group push it. The caller keeps the velocity and applies gravity. It remembers the
/// bodies about it, so each body needs its own.
#[pyclass(module = "hitgrid")]
pub struct Character(hitgrid::Character);

#[pymethods]
impl Character {
    #[new]
    #[pyo3(signature = (up = None, skin = 0.01, *, max_slope = std::f64::consts::FRAC_PI_4, step_height = 0.0, snap_distance = 0.0, corner_correction = 0.0, riding = true, pushable = false))]
    fn new(
        up: Maybe<'_, '_>,
        skin: f64,
        max_slope: f64,
        step_height: f64,
        snap_distance: f64,
        corner_correction: f64,
        riding: bool,
        pushable: bool,
    ) -> PyResult<Self> {
        let up = up.map_or(Ok([0.0, 1.0]), |it| point("up", it))?;
        let character = hitgrid::Character::new(up, skin).map_err(invalid)?;
        let character = character.with_max_slope(max_slope).of("max_slope")?;
        let character = character.with_step_height(step_height).of("step_height")?;
        let character = character
            .with_snap_distance(snap_distance)
            .of("snap_distance")?;
        let character = character
            .with_corner_correction(corner_correction)
            .of("corner_correction")?;
        Ok(Self(character.with_riding(riding).with_pushable(pushable)))
    }

    /// Moves a body as far toward the translation `wanted` as it can go. Call it once a frame.
    fn move_body<'py>(
        &mut self,
        world: &World,
        id: Arg<'_, 'py>,
        wanted: Arg<'_, 'py>,
    ) -> Object<'py> {
        let (py, id, wanted) = (id.py(), input::id("id", id)?, point("wanted", wanted)?);
        let moved = world.write(py, |world| self.0.move_body(world, *id.get(0), wanted));
        let blame =
            |error| Place(if is_of_body(&error) { "id" } else { "wanted" }, None).refusal(error);
        movement(py, &moved.map_err(blame)?)
    }

    /// `move_body` for each character, with the body and the translation in the same row.
    ///
    /// Stacks and rows then ride a platform exactly, and a character pushes those that are `pushable`.
    #[staticmethod]
    fn move_group<'py>(
        characters: Vec<Bound<'py, Self>>,
        world: &World,
        ids: Arg<'_, 'py>,
        wanted: Arg<'_, '_>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, batch) = (ids.py(), Batch::flat(characters.len()));
        let ids = input::ids("ids", ids)?.one_each(&batch)?;
        let wanted = vectors("wanted", wanted)?.fit(&batch)?;
        let wanted = Vec::from_iter((0..batch.len()).map(|row| Vec2::from(*wanted.get(row))));
        let held = characters.iter().enumerate().map(|(row, it)| {
            (it.try_borrow_mut()).map_err(|_| {
                Place("characters", Some(row)).invalid("it is in use: each body needs its own")
            })
        });
        let held = held.collect::<PyResult<Vec<_>>>()?;
        let mut group = Vec::from_iter(held.iter().map(|it| it.0.clone()));
        let moved = world.change(py, |world| {
            hitgrid::Character::move_group(&mut group, world, ids.values(), &wanted)
                .map_err(in_bulk("wanted"))
        })?;
        held.into_iter()
            .zip(group)
            .for_each(|(mut own, it)| own.0 = it);
        moved.iter().map(|it| movement(py, it)).collect()
    }

    /// Changes `up` from the next move on.
    fn set_up(&mut self, up: Arg<'_, '_>) -> PyResult<()> {
        self.0.set_up(point("up", up)?).of("up")
    }

    /// Says that you have moved the body along with a frame of reference, such as a ship.
    ///
    /// The frame turned by `angle` about the world's origin, and then moved by `translation`. In the next
    /// move, only motion relative to it carries or pushes the body.
    #[pyo3(signature = (translation, angle = None))]
    fn move_frame(&mut self, translation: Arg<'_, '_>, angle: Maybe<'_, '_>) -> PyResult<()> {
        let motion = Poses::named(["translation", "angle"], Some(translation), angle)?;
        let motion = motion.fit(&Batch::default())?.get(0);
        self.0.move_frame(motion).of("translation")
    }

    /// Makes the next move start by dropping through the ground, if all of that is one-way.
    fn drop_through(&mut self) {
        self.0.drop_through();
    }

    #[staticmethod]
    fn _from_bytes(data: &[u8]) -> PyResult<Self> {
        restore(data).map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, &self.0)
    }
}

fn movement<'py>(py: Python<'py>, moved: &Movement) -> Object<'py> {
    let optional = |it: Option<Surface>| it.map(|it| surface(py, &it)).transpose();
    let all = |list: &[Surface]| {
        list.iter()
            .map(|it| surface(py, it))
            .collect::<PyResult<Vec<_>>>()
    };
    Record::new(py)
        .field("translation", vector(py, moved.translation())?)?
        .field("ground", optional(moved.ground())?)?
        .field("supports", all(moved.supports())?)?
        .field("wall", optional(moved.wall())?)?
        .field("ceiling", optional(moved.ceiling())?)?
        .field("is_crushed", moved.is_crushed())?
        .field("ground_motion", vector(py, moved.ground_motion())?)?
        .field("surfaces", all(moved.surfaces())?)?
        .into_class("Movement")
}

fn surface<'py>(py: Python<'py>, surface: &Surface) -> Object<'py> {
    let [first, second] = part(surface.part());
    Record::new(py)
        .field("body", surface.body().to_bits())?
        .field("normal", vector(py, surface.normal())?)?
        .field("point", vector(py, surface.point())?)?
        .field("part", (first, second))?
        .into_class("Surface")
}
