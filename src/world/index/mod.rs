//! Where each body is indexed: a grid of moving bodies, a grid of fixed ones, and a short list of
//! unbounded ones.

mod anchors;
mod search;
mod skin;
mod source;

use smallvec::SmallVec;

pub(super) use anchors::{Anchors, EntryRot};

use super::changes::Changes;
use super::storage::{Storage, Tag};
use crate::grid::{Builder, Grid};
use crate::math::Bounds;
use crate::shape::Kind;
use crate::work::compact;
use skin::{SAMPLES, Sample, Skin, SkinPolicy};
use source::Bodies;

/// Finding the bodies that moved takes a pass over every slot. It pays if one in this many did.
const SLOTS_PER_MOVE: usize = 1024;

/// In a world of fewer bodies, spare generations would take more memory than the bodies do.
const LEAST_FOR_SPARES: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Index {
    pub moving: Grid,
    pub fixed: Grid,
    /// The slots of lines and half-planes. The fixed grid tracks their changes, but has no entries.
    pub unbounded: Vec<u32>,
    pub anchors: Anchors,
    pub settings: Settings,
    policy: SkinPolicy,
}

/// They apply to the bodies that are entered from then on.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub cell_size_hint: Option<f64>,
    /// Set for good once the filters have refused too many of the pairs that the grid found.
    pub separates_filters: bool,
}

/// Between steps.
impl Index {
    pub(super) fn make_room(&mut self, slots: usize) {
        self.moving.make_room(slots);
        self.fixed.make_room(slots);
        self.anchors.make_room(slots);
    }

    /// Forgets every body.
    pub(super) fn reset(&mut self) {
        *self = Self {
            settings: self.settings.clone(),
            ..Self::default()
        };
    }

    /// Call after a body has left its skin.
    #[inline]
    pub(super) fn expire(&mut self, slot: u32, storage: &Storage) {
        self.expire_in(storage.tag(slot).is_fixed(), slot, storage);
    }

    #[inline(always)]
    fn expire_in(&mut self, fixed: bool, slot: u32, storage: &Storage) {
        self.anchors.expire(&[slot]);
        let (grid, bodies) = self.grid_mut(fixed, storage);
        grid.expire(slot, &bodies);
    }

    /// [`Index::expire`] for each.
    pub(super) fn expire_many(&mut self, slots: &[u32], any_immobile: bool, storage: &Storage) {
        if any_immobile || self.moving.is_among_queries() {
            return slots.iter().for_each(|&slot| self.expire(slot, storage));
        }
        self.anchors.expire(slots);
        self.moving.enqueue_many(slots);
    }

    pub(super) fn expire_all(&mut self, storage: &Storage) {
        storage.slots().for_each(|slot| self.expire(slot, storage));
    }

    /// Call after a body has come, gone, or changed in more than its pose.
    #[inline]
    pub(super) fn note_edit(&mut self, slot: u32, before: Tag, storage: &Storage) {
        let after = storage.tag(slot);
        self.anchors.forget(slot, storage);
        if before != Tag::VACANT {
            self.expire_in(before.is_fixed(), slot, storage);
        }
        if after != Tag::VACANT && (before == Tag::VACANT || after.is_fixed() != before.is_fixed())
        {
            self.expire_in(after.is_fixed(), slot, storage);
        }
        let is_unbounded = after.kind() == Kind::Plane;
        match self.unbounded.binary_search(&slot) {
            Ok(position) if !is_unbounded => drop(self.unbounded.remove(position)),
            Err(position) if is_unbounded => self.unbounded.insert(position, slot),
            _ => {}
        }
    }

    /// Only the fixed ones, only the moving ones, or all.
    #[inline(always)]
    pub(super) fn bodies<'a>(&'a self, storage: &'a Storage, fixed: Option<bool>) -> Bodies<'a> {
        Bodies {
            storage,
            anchors: &self.anchors,
            settings: &self.settings,
            fixed,
        }
    }

    #[inline(always)]
    fn grid_mut<'a>(&'a mut self, fixed: bool, storage: &'a Storage) -> (&'a mut Grid, Bodies<'a>) {
        let bodies = Bodies {
            storage,
            anchors: &self.anchors,
            settings: &self.settings,
            fixed: Some(fixed),
        };
        match fixed {
            true => (&mut self.fixed, bodies),
            false => (&mut self.moving, bodies),
        }
    }

    /// Each cell that holds an entry, once. A body that has changed since the last step may have none.
    pub(super) fn occupied_cells(&self, storage: &Storage) -> Vec<Bounds> {
        let bodies = self.bodies(storage, None);
        let mut cells = self.moving.occupied_cells(&bodies);
        cells.extend(self.fixed.occupied_cells(&bodies));
        cells.sort_unstable_by_key(|Bounds { min, max }| {
            [min.x, min.y, max.x, max.y].map(f64::to_bits)
        });
        cells.dedup();
        cells
    }
}

/// While a step runs.
impl Index {
    /// Settles which bodies are entered again, and with what skin. There were `candidates` at the
    /// last step.
    pub(super) fn begin_step(&mut self, storage: &Storage, changes: &Changes, candidates: usize) {
        self.anchors.tick();
        self.moving.begin_step();
        self.fixed.begin_step();
        let moved = changes.mobile();
        let (expired, has_room) = (self.moving.waiting().len(), self.moving.has_room());
        if !self.policy.is_due(expired, moved, has_room) {
            return;
        }
        let is_whole = !changes.any_rest() && self.moving.expire_all(moved);
        let is_worth_a_pass = moved * SLOTS_PER_MOVE >= storage.slot_count();
        if !is_whole && moved > self.moving.waiting().len() && is_worth_a_pass {
            changes.for_each_run(|slots| {
                let mobile = compact(slots, |slot| storage.tag(slot).is_mobile());
                self.anchors.expire(&slots[..mobile]);
                self.moving.enqueue_many(&slots[..mobile]);
            });
        }
        if !is_whole {
            self.moving.order_waiting();
        }
        let per_body = |count: usize| count as f64 / moved.max(1) as f64;
        let visitors = per_body(self.fixed.size().min(moved));
        let mut samples = self.sample_waiting(storage);
        (self.policy).choose(&mut samples, per_body(candidates), visitors);
    }

    fn sample_waiting(&self, storage: &Storage) -> SmallVec<[Sample; SAMPLES]> {
        let waiting = self.moving.waiting();
        // An odd stride keeps the sample out of step with bodies that come in twos or fours.
        let slots = waiting.iter().step_by((waiting.len() / SAMPLES) | 1);
        let mobile = slots.filter(|&&slot| storage.tag(slot).is_mobile());
        let sample = |&slot: &u32| Sample {
            size: 2.0 * storage.headers[slot as usize].radius() + storage.margin,
            is_disc: storage.tag(slot).is_disc(),
            pace: self.anchors.pace(slot, self.policy.skin.lead, storage),
        };
        mobile.take(SAMPLES).map(sample).collect()
    }

    /// Enters the bodies whose entries have expired, where they are now.
    pub(super) fn enter_waiting(&mut self, storage: &Storage, builder: &mut Builder) {
        let entered = self.moving.waiting().len();
        // A body that has stopped being fixed waits in both grids.
        (self.anchors).set(self.fixed.waiting(), Skin::default(), storage);
        (self.anchors).set(self.moving.waiting(), self.policy.skin, storage);
        (builder.threads, builder.headroom) = (storage.threads, storage.headroom());
        for fixed in [false, true] {
            let (grid, bodies) = self.grid_mut(fixed, storage);
            grid.enter_waiting(&bodies, builder);
        }
        if self.policy.skin.width > 0.0 && storage.len() >= LEAST_FOR_SPARES {
            self.moving.reserve_spares(entered);
        }
    }

    pub(super) fn end_step(&mut self) {
        self.moving.end_step();
        self.fixed.end_step();
    }
}
