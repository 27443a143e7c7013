//! Where bodies were at the last step, for the sweeps of bullets.

use crate::math::Pose;
use crate::work::refit;

/// A sparse set. It has at most one trail for a slot, however long it is until the next step.
#[derive(Clone, Default)]
pub(super) struct Trails {
    trails: Vec<Trail>,
    /// For each slot, where its trail is. That holds only if the trail there names the slot.
    places: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub slot: u32,
    pub start: Pose,
}

impl Trails {
    pub(super) fn all(&self) -> &[Trail] {
        &self.trails
    }

    pub(super) fn start(&self, slot: u32) -> Option<Pose> {
        Some(self.trails[self.place(slot)?].start)
    }

    /// Does nothing if the slot has a trail already.
    pub(super) fn begin(&mut self, slot: u32, start: Pose) {
        if self.place(slot).is_none() {
            if slot as usize >= self.places.len() {
                refit(&mut self.places, slot as usize + 1, 0);
            }
            self.places[slot as usize] = self.trails.len() as u32;
            self.trails.push(Trail { slot, start });
        }
    }

    pub(super) fn forget(&mut self, slot: u32) {
        if let Some(place) = self.place(slot) {
            self.trails.swap_remove(place);
            if let Some(moved) = self.trails.get(place) {
                self.places[moved.slot as usize] = place as u32;
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.trails.clear();
    }

    #[inline]
    fn place(&self, slot: u32) -> Option<usize> {
        let place = *self.places.get(slot as usize)? as usize;
        (self.trails.get(place)?.slot == slot).then_some(place)
    }
}
