//! The times of teleports and of characters' moves. Only their order matters, so they are stored as
//! ranks, and the bytes do not show what has been forgotten.

use crate::serial::{Refusal, require};
use crate::world::World;
use crate::world::storage::{Ride, Stamp};

/// Each with its slot.
pub(super) type Stamps = Vec<(u32, Stamp, Option<Ride>)>;

pub(super) fn of(world: &World) -> Stamps {
    let storage = &world.storage;
    let all = storage
        .slots()
        .map(|slot| (slot, storage.stamps.get(slot), storage.stamps.ride(slot)));
    let mut stamps = Vec::from_iter(all.filter(|it| it.1 != Stamp::default()));
    let mut times = vec![0];
    for (_, it, _) in &stamps {
        times.extend([it.teleported, it.moved, it.moved_before]);
    }
    times.sort_unstable();
    times.dedup();
    for (_, it, _) in &mut stamps {
        for time in [&mut it.teleported, &mut it.moved, &mut it.moved_before] {
            *time = times.partition_point(|earlier| earlier < time) as u64;
        }
    }
    stamps
}

pub(super) fn restore(stamps: Stamps, world: &mut World) -> Result<(), Refusal> {
    let slots = Vec::from_iter(world.storage.slots());
    for (slot, stamp, ride) in stamps {
        require(
            slots.binary_search(&slot).is_ok(),
            "a vacant slot is named as a body",
        )?;
        world.storage.stamps.set(slot, stamp);
        world.storage.stamps.set_ride(slot, ride);
    }
    Ok(())
}
