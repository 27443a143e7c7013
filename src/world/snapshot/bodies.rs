//! The bodies, in the order of their slots, as columns. Those are several times quicker to write and
//! read than a record for each body.

use serde::{Deserialize, Serialize};

use crate::body::{Body, BodyId, Filter};
use crate::math::{Pose, Rot, check};
use crate::serial::{Refusal, ShapeRecord, ShapeTable, build_shapes, require, shape_at};
use crate::shape::Shape;
use crate::world::storage::MOST_BODIES;
use crate::world::{BodyRef, World};

#[derive(Serialize, Deserialize)]
pub(super) struct Bodies {
    shapes: Vec<ShapeRecord>,
    /// The slot and version of the ids that vacant slots will give, in the order that they will.
    next_ids: Vec<(u32, u32)>,
    /// x, y, cosine and sine, for each body.
    poses: Vec<f64>,
    user_data: Vec<u64>,
    /// Each with the number of bodies in a row that share it.
    runs: Vec<(u32, Settings)>,
}

/// What bodies that were inserted together mostly have in common.
#[derive(PartialEq, Serialize, Deserialize)]
struct Settings {
    version: u32,
    shape: u32,
    /// From the lowest bit: fixed, sensor, disabled, bullet and welded.
    flags: u8,
    /// The mask is inverted, so that the usual ones take a byte.
    filter: Option<[u64; 2]>,
    owner: u64,
}

impl Bodies {
    pub(super) fn of(world: &World) -> Self {
        let (mut shapes, mut runs) = (ShapeTable::default(), Vec::new());
        let mut poses = Vec::with_capacity(world.len());
        let mut user_data = Vec::with_capacity(world.len());
        for body in world.bodies() {
            let (position, rot) = (body.pose().position(), body.pose().rot());
            poses.push([position.x, position.y, rot.cos(), rot.sin()]);
            user_data.push(body.user_data());
            let settings = Settings::new(body, shapes.add(body.shape()));
            match runs.last_mut() {
                Some((count, last)) if *last == settings => *count += 1,
                _ => runs.push((1, settings)),
            }
        }
        let next_ids = world.storage.next_ids();
        Self {
            shapes: shapes.finish(),
            next_ids: (next_ids.iter().map(|id| (id.slot(), id.version()))).collect(),
            poses: poses.into_flattened(),
            user_data,
            runs,
        }
    }

    /// For a new world.
    pub(super) fn restore(self, world: &mut World) -> Result<(), Refusal> {
        let next_ids = Vec::from_iter(self.next_ids.iter().map(|it| BodyId::new(it.0, it.1)));
        let ids = self.ids(&next_ids)?;
        (world.storage).restore_slots(ids.iter().copied().zip(self.user_data), &next_ids)?;
        let shapes = build_shapes(self.shapes)?;
        let mut rest = ids.into_iter().zip(self.poses.as_chunks().0);
        for (count, settings) in self.runs {
            let mut body = settings.body(shape_at(&shapes, settings.shape)?);
            for (id, &[x, y, cos, sin]) in rest.by_ref().take(count as usize) {
                body.pose = check::pose(Pose::new([x, y], Rot::from_cos_sin(cos, sin)))?;
                world.check(&body.shape, body.pose, body.fixed)?;
                world.storage.place(id, body.clone());
                world.note_insertion(id.slot());
            }
        }
        // The next step must end the touches of removed bodies, even if no body is left.
        (next_ids.iter()).for_each(|id| world.note_insertion(id.slot()));
        Ok(())
    }

    /// The bodies have the slots that are not vacant.
    fn ids(&self, next_ids: &[BodyId]) -> Result<Vec<BodyId>, Refusal> {
        let (count, slots) = (self.user_data.len(), self.user_data.len() + next_ids.len());
        let in_runs: u64 = self.runs.iter().map(|run| u64::from(run.0)).sum();
        require(
            self.poses.len() == 4 * count && in_runs == count as u64,
            "the columns of the bodies differ in length",
        )?;
        require(slots <= MOST_BODIES, "there are too many bodies")?;
        let mut is_free = vec![true; slots + 1];
        is_free[0] = false;
        for id in next_ids {
            let was_free = is_free
                .get_mut(id.slot() as usize)
                .is_some_and(std::mem::take);
            require(was_free, "a vacant slot is repeated or out of range")?;
        }
        let mut slots = (0..is_free.len() as u32).filter(|&slot| is_free[slot as usize]);
        let mut ids = Vec::with_capacity(count);
        for (count, settings) in &self.runs {
            let run = slots.by_ref().take(*count as usize);
            ids.extend(run.map(|slot| BodyId::new(slot, settings.version)));
        }
        Ok(ids)
    }
}

impl Settings {
    fn new(body: BodyRef<'_>, shape: u32) -> Self {
        let flags = [
            body.is_fixed(),
            body.is_sensor(),
            !body.is_enabled(),
            body.is_bullet(),
            body.is_welded(),
        ];
        Self {
            version: body.id().version(),
            shape,
            flags: (flags.into_iter()).rfold(0, |bits, flag| bits << 1 | u8::from(flag)),
            filter: Some(body.filter())
                .filter(|&it| it != Filter::ALL)
                .map(|it| [it.membership(), !it.mask()]),
            owner: body.owner(),
        }
    }

    fn body(&self, shape: Shape) -> Body {
        let [fixed, sensor, disabled, bullet, welded] =
            std::array::from_fn(|bit| self.flags >> bit & 1 == 1);
        Body {
            filter: (self.filter).map_or(Filter::ALL, |[membership, unmasked]| {
                Filter::new(membership, !unmasked)
            }),
            owner: self.owner,
            fixed,
            welded,
            sensor,
            enabled: !disabled,
            bullet,
            ..Body::new(shape, Pose::IDENTITY)
        }
    }
}
