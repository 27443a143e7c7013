//! The touches of the last two steps, from which present and later events follow.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::body::BodyId;
use crate::contact::{Overlap, Touch, Touches};
use crate::serial::{Refusal, require};
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub(super) struct Past {
    touches: Vec<TouchRecord>,
    /// The user data of the removed bodies among them.
    removed: Vec<(BodyId, u64)>,
}

/// Slots are stored as differences, which mostly take a byte.
#[derive(Serialize, Deserialize)]
struct TouchRecord {
    /// From the `a` of the touch before.
    a: u32,
    /// From `a`.
    b: u32,
    versions: [u32; 2],
    flags: u8,
}

const SENSOR: u8 = 1;
const AT_PREVIOUS_STEP: u8 = 2;
const AT_LATEST_STEP: u8 = 4;

impl Past {
    pub(super) fn of(world: &World) -> Self {
        let (history, mut removed) = (&world.history, BTreeMap::new());
        let (mut touches, mut last) = (Vec::with_capacity(history.latest.len()), 0);
        let previous = if history.quiet {
            &history.latest
        } else {
            &history.previous
        };
        previous.compare(
            &history.latest,
            |Touch {
                 pair: Overlap { a, b },
                 sensor,
             },
             [was, is]| {
                for id in [a, b].into_iter().filter(|&id| !world.contains(id)) {
                    removed.insert(id, history.user_data_of_removed(id).unwrap_or(0));
                }
                touches.push(TouchRecord {
                    a: a.slot() - std::mem::replace(&mut last, a.slot()),
                    b: b.slot() - a.slot(),
                    versions: [a.version(), b.version()],
                    flags: (u8::from(sensor) * SENSOR)
                        | (u8::from(was) * AT_PREVIOUS_STEP)
                        | (u8::from(is) * AT_LATEST_STEP),
                });
            },
        );
        let removed = removed.into_iter().collect();
        Self { touches, removed }
    }

    pub(super) fn restore(self, world: &mut World) -> Result<(), Refusal> {
        let removed = BTreeMap::from_iter(self.removed);
        // Events make no difference between a struck pair and any other.
        let (mut previous, mut latest, mut slot) = (Touches::default(), Touches::default(), 0u32);
        latest.struck.reserve(self.touches.len());
        for TouchRecord {
            a,
            b,
            versions,
            flags,
        } in self.touches
        {
            slot = slot.saturating_add(a);
            let other = slot.saturating_add(b);
            require(
                slot < other && (other as usize) < world.storage.slot_count(),
                "a touch names a slot that is out of range",
            )?;
            let (a, b) = (
                BodyId::new(slot, versions[0]),
                BodyId::new(other, versions[1]),
            );
            let touch = Touch {
                pair: Overlap { a, b },
                sensor: flags & SENSOR != 0,
            };
            previous
                .struck
                .extend((flags & AT_PREVIOUS_STEP != 0).then_some(touch));
            latest
                .struck
                .extend((flags & AT_LATEST_STEP != 0).then_some(touch));
            for id in [a, b] {
                if let Some(&user_data) = removed.get(&id) {
                    world
                        .history
                        .restore_removal(id, user_data, flags & AT_LATEST_STEP != 0);
                }
            }
        }
        require(
            previous.struck.is_sorted() && latest.struck.is_sorted(),
            "the touches are not sorted",
        )?;
        let pairs = (previous.struck.iter().chain(&latest.struck)).map(|it| it.pair);
        let is_known = |id: BodyId| {
            let kept = world.history.user_data_of_removed(id);
            world.contains(id) || (kept.is_some() && kept == removed.get(&id).copied())
        };
        require(
            pairs.flat_map(|it| [it.a, it.b]).all(is_known),
            "a touch names a body that cannot have been there",
        )?;
        (world.history.previous, world.history.latest) = (Arc::new(previous), Arc::new(latest));
        Ok(())
    }
}
