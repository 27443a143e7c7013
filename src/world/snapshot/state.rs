//! All of a world that can show in a result. The grid and the contacts are worked out again.

use serde::{Deserialize, Serialize};

use super::touches::Past;
use crate::body::{Body, BodyId, Filter};
use crate::math::{Pose, check};
use crate::serial::{Refusal, ShapeRecord, ShapeTable, build_shapes, require, shape_at};
use crate::world::storage::{MOST_BODIES, Tag};
use crate::world::{BodyRef, World};

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    margin: f64,
    period: [Option<f64>; 2],
    cell_size: Option<f64>,
    /// For these two, `None` is no limit, whatever the width of `usize`.
    contact_limit: Option<u64>,
    max_threads: Option<u64>,
    shapes: Vec<ShapeRecord>,
    /// The slot and version of the ids that vacant slots will give, in the order that they will.
    next_ids: Vec<(u32, u32)>,
    /// In order, in the other slots.
    bodies: Vec<BodyRecord>,
    /// Pairs of slots.
    ignored: Vec<[u32; 2]>,
    /// The slots of the bodies that bullets will see moving, and where those started.
    trails: Vec<(u32, Pose)>,
    past: Past,
}

#[derive(Serialize, Deserialize)]
struct BodyRecord {
    version: u32,
    shape: u32,
    pose: Pose,
    /// From the lowest bit: fixed, sensor, disabled, bullet and welded.
    flags: u8,
    /// The mask is inverted, so that the usual ones take a byte.
    filter: Option<[u64; 2]>,
    user_data: u64,
    owner: u64,
}

impl State {
    pub(super) fn of(world: &World) -> Self {
        let (storage, mut shapes) = (&world.storage, ShapeTable::default());
        let limit = |count: usize| (count != usize::MAX).then_some(count as u64);
        let mut bodies = Vec::with_capacity(world.len());
        bodies.extend(
            world
                .bodies()
                .map(|it| BodyRecord::new(it, shapes.add(it.shape()))),
        );
        let ignored = storage.slots().flat_map(|a| {
            let others = storage.exceptions.ignored(a).iter();
            others.filter(move |&&b| a < b).map(move |&b| [a, b])
        });
        let mut trails = storage.trails.all().to_vec();
        trails.sort_unstable_by_key(|trail| trail.0);
        Self {
            margin: storage.margin,
            period: world.period(),
            cell_size: world.index.settings.cell_size_hint,
            contact_limit: limit(world.contact_limit),
            max_threads: limit(storage.threads.most()),
            shapes: shapes.records,
            next_ids: storage
                .next_ids()
                .iter()
                .map(|id| (id.slot(), id.version()))
                .collect(),
            bodies,
            ignored: ignored.collect(),
            trails,
            past: Past::of(world),
        }
    }

    pub(super) fn into_world(self) -> Result<World, Refusal> {
        let limit = |count: Option<u64>| {
            count
                .and_then(|it| it.try_into().ok())
                .unwrap_or(usize::MAX)
        };
        let mut world = (World::new().with_period(self.period)?)
            .with_contact_margin(self.margin)?
            .with_contact_limit(limit(self.contact_limit))
            .with_max_threads(limit(self.max_threads));
        if let Some(hint) = self.cell_size {
            world = world.with_cell_size(hint)?;
        }

        let next_ids: Vec<_> = self
            .next_ids
            .iter()
            .map(|&(slot, version)| BodyId::new(slot, version))
            .collect();
        let ids = self.ids(&next_ids)?;
        let user_data = self.bodies.iter().map(|it| it.user_data);
        world
            .storage
            .restore_slots(ids.iter().copied().zip(user_data), &next_ids)?;
        let shapes = build_shapes(self.shapes)?;
        for (id, record) in ids.into_iter().zip(self.bodies) {
            let body = record.completed(Body::new(shape_at(&shapes, record.shape)?, record.pose));
            world.check(&body.shape, body.pose, body.fixed)?;
            world.storage.place(id, body);
            world.note_insertion(id.slot());
        }
        // The next step must end the touches of removed bodies, even if no body is left.
        next_ids
            .iter()
            .for_each(|id| world.note_insertion(id.slot()));

        let id_in = |world: &World, slot: u32| {
            let tag = world.storage.headers.get(slot as usize).map(|it| it.tag());
            let id = tag.filter(|tag| tag.0 != Tag::VACANT.0).map(Tag::id);
            id.ok_or("a vacant slot is named as a body")
        };
        for [a, b] in self.ignored {
            world.set_ignored(id_in(&world, a)?, id_in(&world, b)?, true)?;
        }
        for (slot, pose) in self.trails {
            id_in(&world, slot)?;
            // The shape or the period may have changed since, so only the numbers are checked.
            world.storage.trails.insert(slot, check::pose(pose)?);
        }
        self.past.restore(&mut world)?;
        Ok(world)
    }

    /// The ids of the bodies.
    fn ids(&self, next_ids: &[BodyId]) -> Result<Vec<BodyId>, Refusal> {
        let slots = self.bodies.len() + next_ids.len();
        require(slots <= MOST_BODIES, "there are too many bodies")?;
        let mut is_free = vec![true; slots + 1];
        is_free[0] = false;
        for id in next_ids {
            let was_free = is_free
                .get_mut(id.slot() as usize)
                .is_some_and(std::mem::take);
            require(was_free, "a vacant slot is repeated or out of range")?;
        }
        let slots = (0..=slots as u32).filter(|&slot| is_free[slot as usize]);
        Ok(slots
            .zip(&self.bodies)
            .map(|(slot, it)| BodyId::new(slot, it.version))
            .collect())
    }
}

impl BodyRecord {
    fn new(body: BodyRef<'_>, shape: u32) -> Self {
        let flags = [
            body.is_fixed(),
            body.is_sensor(),
            !body.is_enabled(),
            body.is_bullet(),
            body.is_welded(),
        ];
        let filter = Some(body.filter()).filter(|&it| it != Filter::ALL);
        Self {
            version: body.id().version(),
            shape,
            pose: body.pose(),
            flags: flags
                .into_iter()
                .rfold(0, |bits, flag| bits << 1 | u8::from(flag)),
            filter: filter.map(|it| [it.membership(), !it.mask()]),
            user_data: body.user_data(),
            owner: body.owner(),
        }
    }

    /// Adds the rest to a body that has its shape and pose.
    fn completed(&self, body: Body) -> Body {
        let [fixed, sensor, disabled, bullet, welded] =
            std::array::from_fn(|bit| self.flags >> bit & 1 == 1);
        Body {
            filter: (self.filter).map_or(Filter::ALL, |[membership, unmasked]| {
                Filter::new(membership, !unmasked)
            }),
            user_data: self.user_data,
            owner: self.owner,
            fixed,
            welded,
            sensor,
            enabled: !disabled,
            bullet,
            ..body
        }
    }
}
