//! The pose at which each body was entered in the grid, and the skin that it was entered with.
//!
//! A body's entry and its candidate pairs hold for as long as no point of it is as far as its skin
//! from that pose, along either axis. A body that keeps its course is entered some way ahead, so it
//! crosses the whole skin and not half of it.

use std::f64::consts::SQRT_2;

use super::skin::{Pace, Skin};
use crate::math::{Pose, Rot, Vec2, min};
use crate::shape::Kind;
use crate::work::{InOrder, refit, share, split_off};
use crate::world::storage::Storage;

/// The skin of a body whose entry has expired. Any sum with it is below zero.
const EXPIRED: f32 = f32::NEG_INFINITY;
/// With no skin, an anchor only serves to measure a speed, and an older one will do.
const STEPS_PER_ANCHORING: u16 = 8;
/// Bodies anchored in one job.
const CHUNK: usize = 4096;
/// So many anchors are as much work as entering one body in the grid.
const ANCHORS_PER_ITEM: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Anchors {
    pub positions: Vec<Vec2>,
    /// Empty for as long as the world has had only discs, which look the same at any angle.
    pub turns: Vec<EntryRot>,
    pub skins: Vec<f32>,
    /// The value of `clock` when each was set.
    times: Vec<u16>,
    /// Counts the steps in which something changed.
    clock: u16,
}

/// The rotation that a body was entered with.
#[derive(Clone, Copy)]
pub(crate) struct EntryRot {
    pub rot: Rot,
    /// The body's core is within this of its origin along both axes.
    lever: f64,
}

impl EntryRot {
    const OF_DISC: Self = Self {
        rot: Rot::IDENTITY,
        lever: 0.0,
    };

    /// The most that turning to `rot` moves a point of the body along an axis.
    #[inline(always)]
    pub(crate) fn drift(&self, rot: Rot) -> f64 {
        ((rot.cos() - self.rot.cos()).abs() + (rot.sin() - self.rot.sin()).abs()) * self.lever
    }
}

impl Anchors {
    pub(super) fn make_room(&mut self, slots: usize) {
        refit(&mut self.positions, slots, Vec2::ZERO);
        refit(&mut self.skins, slots, EXPIRED);
        refit(&mut self.times, slots, 0);
        if !self.turns.is_empty() {
            refit(&mut self.turns, slots, EntryRot::OF_DISC);
        }
    }

    pub(super) fn tick(&mut self) {
        self.clock = self.clock.wrapping_add(1);
    }

    /// Anchors bodies by where they are. Those that are mobile get the skin.
    pub(super) fn set(&mut self, slots: &[u32], skin: Skin, storage: &Storage) {
        let clock = self.clock;
        let mut rest = AnchorWriter {
            first: 0,
            positions: &mut self.positions,
            turns: &mut self.turns,
            skins: &mut self.skins,
            times: &mut self.times,
        };
        // Only bodies in order can be parted among threads.
        let threads = storage.threads.for_items(slots.len() / ANCHORS_PER_ITEM);
        if threads > 1 && !slots.is_sorted() {
            return rest.set(slots, skin, clock, storage);
        }
        let jobs = (slots.chunks(if threads > 1 { CHUNK } else { usize::MAX })).map(|slots| {
            let end = if threads > 1 {
                slots[slots.len() - 1] as usize + 1
            } else {
                storage.slot_count()
            };
            (slots, rest.split_before(end))
        });
        share(
            &mut vec![(); threads],
            InOrder(jobs),
            |(), (slots, writer)| {
                writer.set(slots, skin, clock, storage);
            },
        );
    }

    #[inline(always)]
    pub(super) fn expire(&mut self, slots: &[u32]) {
        let skins = &mut self.skins[..];
        (slots.iter()).for_each(|&slot| skins[slot as usize] = EXPIRED);
    }

    /// For a body that is new or was edited. It counts as too fast for any skin to help.
    #[inline]
    pub(super) fn forget(&mut self, slot: u32, storage: &Storage) {
        let (index, kind) = (slot as usize, storage.tag(slot).kind());
        self.positions[index].x = f64::INFINITY;
        if kind != Kind::Disc && self.turns.is_empty() {
            refit(&mut self.turns, self.positions.len(), EntryRot::OF_DISC);
        }
        if let Some(turn) = self.turns.get_mut(index) {
            turn.lever = storage.collider(slot).lever(kind);
        }
    }

    /// The skin of an entry that holds, and otherwise less than zero.
    #[inline(always)]
    pub(crate) fn skin(&self, slot: u32) -> f64 {
        f64::from(self.skins[slot as usize])
    }

    /// How far a point of a body can yet go, and the body keep its entry.
    #[inline(always)]
    pub(crate) fn travel(&self, slot: u32, pose: Pose) -> f64 {
        match self.skin(slot) {
            skin if skin > 0.0 => SQRT_2 * (skin + self.drift(slot, pose)),
            _ => 0.0,
        }
    }

    /// How far a point of the body is from its anchored pose, along an axis.
    #[inline(always)]
    fn drift(&self, slot: u32, pose: Pose) -> f64 {
        (pose.position() - self.positions[slot as usize]).max_abs()
            + self.turn(slot).drift(pose.rot())
    }

    /// For a body with a skin.
    #[inline]
    pub(super) fn pose(&self, slot: u32) -> Pose {
        Pose::new(self.positions[slot as usize], self.turn(slot).rot)
    }

    #[inline]
    fn turn(&self, slot: u32) -> &EntryRot {
        self.turns.get(slot as usize).unwrap_or(&EntryRot::OF_DISC)
    }

    /// How a body has moved since it was anchored, which was `lead` steps ahead of it.
    pub(super) fn pace(&self, slot: u32, lead: f64, storage: &Storage) -> Pace {
        let steps = f64::from(self.clock.wrapping_sub(self.times[slot as usize]).max(1));
        let pose = storage.pose(slot);
        let velocity = velocity(slot, pose.position(), storage);
        let mean = (pose.position() - self.positions[slot as usize] + velocity * lead) / steps;
        Pace {
            // If the body has swerved, the lead is not known.
            speed: if lead > 0.0 && mean.x.is_finite() {
                velocity
            } else {
                mean
            }
            .max_abs(),
            turning: self.turn(slot).drift(pose.rot()) / steps,
            swerve: (steps > 1.0 || lead > 0.0).then(|| (mean - velocity).max_abs()),
        }
    }
}

/// A body's move since the last step.
#[inline(always)]
fn velocity(slot: u32, position: Vec2, storage: &Storage) -> Vec2 {
    position - storage.trails.position(slot).unwrap_or(position)
}

/// The anchors of the slots from `first` on.
struct AnchorWriter<'a> {
    first: usize,
    positions: &'a mut [Vec2],
    turns: &'a mut [EntryRot],
    skins: &'a mut [f32],
    times: &'a mut [u16],
}

impl AnchorWriter<'_> {
    fn set(self, slots: &[u32], skin: Skin, clock: u16, storage: &Storage) {
        if skin.width == 0.0 && clock % STEPS_PER_ANCHORING != 1 {
            return (slots.iter()).for_each(|&slot| self.skins[slot as usize - self.first] = 0.0);
        }
        for &slot in slots {
            let (index, header) = (slot as usize - self.first, &storage.headers[slot as usize]);
            // A skin much thicker than its body would crowd it with candidates.
            let width = min(skin.width, 2.0 * header.radius() + storage.margin) as f32;
            let width = if header.tag().is_mobile() { width } else { 0.0 };
            let mut position = header.center();
            if !header.tag().is_disc() {
                let pose = storage.colliders[slot as usize].pose();
                (position, self.turns[index].rot) = (pose.position(), pose.rot());
            }
            // The body must start within its skin, however fast it is and however the sum rounds.
            let ahead = position + velocity(slot, position, storage) * skin.lead;
            let is_within = (ahead - position).max_abs() < width as f64;
            self.positions[index] = if is_within { ahead } else { position };
            (self.skins[index], self.times[index]) = (width, clock);
        }
    }

    fn split_before(&mut self, end: usize) -> Self {
        let first = std::mem::replace(&mut self.first, end);
        Self {
            first,
            positions: split_off(&mut self.positions, end - first),
            turns: self.turns.split_off_mut(..end - first).unwrap_or_default(),
            skins: split_off(&mut self.skins, end - first),
            times: split_off(&mut self.times, end - first),
        }
    }
}
