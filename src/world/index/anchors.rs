//! The pose at which each body was entered in the grid, and the skin that it was entered with.
//!
//! A body's entry and its candidate pairs hold for as long as no point of it has moved as far as
//! its skin along either axis.

use std::f64::consts::SQRT_2;

use crate::math::{Pose, Rot, Vec2, min};
use crate::shape::Kind;
use crate::work::refit;
use crate::world::storage::Storage;

/// The skin of a body whose entry has expired. Any sum with it is below zero.
const EXPIRED: f32 = f32::NEG_INFINITY;
/// With no skin, an anchor only serves to measure a speed, and an older one will do.
const STEPS_PER_ANCHORING: u16 = 8;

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

    /// Anchors bodies where they are. Those that are mobile get the skin.
    pub(super) fn set(&mut self, slots: &[u32], skin: f64, storage: &Storage) {
        if skin == 0.0 && self.clock % STEPS_PER_ANCHORING != 1 {
            return (slots.iter()).for_each(|&slot| self.skins[slot as usize] = 0.0);
        }
        let (count, clock, margin) = (storage.slot_count(), self.clock, storage.margin);
        let (headers, colliders) = (&storage.headers[..count], &storage.colliders[..count]);
        let (skins, times) = (&mut self.skins[..count], &mut self.times[..count]);
        let (positions, turns) = (&mut self.positions[..count], &mut self.turns[..]);
        for index in slots.iter().map(|&slot| slot as usize) {
            let header = &headers[index];
            // A skin much thicker than its body would crowd it with candidates.
            let skin = min(skin, 2.0 * header.radius() + margin) as f32;
            skins[index] = if header.tag().is_mobile() { skin } else { 0.0 };
            times[index] = clock;
            positions[index] = match turns.get_mut(index) {
                Some(turn) => {
                    let pose = colliders[index].pose();
                    turn.rot = pose.rot();
                    pose.position()
                }
                None => header.center(),
            };
        }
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
            turn.lever = storage.colliders[index].lever(kind);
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

    /// How far a point of the body has gone along an axis since it was anchored.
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

    /// How far a point of the body has gone along an axis in each step since it was anchored.
    pub(super) fn speed(&self, slot: u32, pose: Pose) -> f64 {
        let steps = self.clock.wrapping_sub(self.times[slot as usize]).max(1);
        self.drift(slot, pose) / f64::from(steps)
    }
}
