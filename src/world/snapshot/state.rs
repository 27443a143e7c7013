//! All of a world that can show in a result. The grid and the contacts are worked out again.

use serde::{Deserialize, Serialize};

use super::bodies::Bodies;
use super::touches::Past;
use crate::math::{Pose, check};
use crate::serial::Refusal;
use crate::world::World;
use crate::world::storage::Tag;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    margin: f64,
    period: [Option<f64>; 2],
    cell_size: Option<f64>,
    /// For these two, `None` is no limit, whatever the width of `usize`.
    contact_limit: Option<u64>,
    /// Only version 1 has one. It belongs to the machine, and peers must get the same bytes.
    max_threads: Option<u64>,
    bodies: Bodies,
    /// Pairs of slots.
    ignored: Vec<[u32; 2]>,
    /// The slots of the bodies that bullets will see moving, and where those started.
    trails: Vec<(u32, Pose)>,
    past: Past,
}

impl State {
    pub(super) fn of(world: &World) -> Self {
        let storage = &world.storage;
        let limit = |count: usize| (count != usize::MAX).then_some(count as u64);
        let ignored = storage.slots().flat_map(|a| {
            let others = storage.exceptions.ignored(a).iter();
            others.filter(move |&&b| a < b).map(move |&b| [a, b])
        });
        let trails = storage
            .trails
            .slots()
            .map(|slot| (slot, storage.start(slot)));
        let trails = trails
            .filter(|&(slot, start)| start != storage.pose(slot))
            .collect();
        Self {
            margin: storage.margin,
            period: world.period(),
            cell_size: world.index.settings.cell_size_hint,
            contact_limit: limit(world.contact_limit),
            max_threads: None,
            bodies: Bodies::of(world),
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
        self.bodies.restore(&mut world)?;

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
}
