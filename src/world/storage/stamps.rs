//! When each body was last teleported, or moved as a character. Characters read this to tell how
//! the bodies about them came to be where they are.

use crate::body::BodyId;
use crate::math::{Pose, Vec2};
use crate::work::{refit, shrink};

/// Times on a clock that ticks for each teleport and each move of a character. 0 is never.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stamp {
    pub teleported: u64,
    /// Its last move as a character.
    pub moved: u64,
    /// The move before that.
    pub moved_before: u64,
}

/// Where a character and the ground that carries it were, after its last move.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ride {
    pub position: Vec2,
    pub ground: BodyId,
    pub ground_pose: Pose,
}

#[derive(Clone, Default)]
pub(crate) struct Stamps {
    clock: u64,
    /// Each goes up to the last slot that has had one.
    slots: Vec<Stamp>,
    rides: Vec<Option<Ride>>,
}

impl Stamps {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Stamp {
        self.slots.get(slot as usize).copied().unwrap_or_default()
    }

    pub(crate) fn set(&mut self, slot: u32, stamp: Stamp) {
        if self.slots.len() <= slot as usize {
            refit(&mut self.slots, slot as usize + 1, Stamp::default());
        }
        self.slots[slot as usize] = stamp;
        self.clock = self.clock.max(stamp.teleported).max(stamp.moved);
    }

    pub(crate) fn ride(&self, slot: u32) -> Option<Ride> {
        *self.rides.get(slot as usize)?
    }

    pub(crate) fn set_ride(&mut self, slot: u32, ride: Option<Ride>) {
        if ride.is_some() && self.rides.len() <= slot as usize {
            refit(&mut self.rides, slot as usize + 1, None);
        }
        if let Some(it) = self.rides.get_mut(slot as usize) {
            *it = ride;
        }
    }

    pub(crate) fn note_teleport(&mut self, slot: u32) {
        let mut stamp = self.get(slot);
        stamp.teleported = self.clock.saturating_add(1);
        self.set(slot, stamp);
    }

    pub(crate) fn note_move(&mut self, slot: u32) {
        let mut stamp = self.get(slot);
        (stamp.moved_before, stamp.moved) = (stamp.moved, self.clock.saturating_add(1));
        self.set(slot, stamp);
    }

    pub(super) fn shrink(&mut self, slots: usize) {
        shrink(&mut self.slots, slots);
        shrink(&mut self.rides, slots);
    }

    pub(crate) fn forget(&mut self, slot: u32) {
        self.set_ride(slot, None);
        if let Some(stamp) = self.slots.get_mut(slot as usize) {
            *stamp = Stamp::default();
        }
    }
}
