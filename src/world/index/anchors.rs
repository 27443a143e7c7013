//! The pose at which each body was entered in the grid, and the skin that it was entered with.
//!
//! A body's entry and its candidate pairs hold for as long as no point of it has moved as far as
//! its skin along either axis.

use crate::math::{Pose, Rot, Vec2};
use crate::work::refit;

/// The skin of a body whose entry has expired. Any sum with it is below zero.
const EXPIRED: f32 = f32::NEG_INFINITY;

#[derive(Clone, Default)]
pub(crate) struct Anchors {
    pub positions: Vec<Vec2>,
    /// Empty for as long as the world has had only discs, which look the same at any angle.
    pub rots: Vec<Rot>,
    pub skins: Vec<f32>,
    /// The value of `clock` when each was set.
    times: Vec<u16>,
    /// Counts the steps in which something changed.
    clock: u16,
}

impl Anchors {
    pub(super) fn make_room(&mut self, slots: usize) {
        refit(&mut self.positions, slots, Vec2::ZERO);
        refit(&mut self.skins, slots, EXPIRED);
        refit(&mut self.times, slots, 0);
        if !self.rots.is_empty() {
            self.keep_rots();
        }
    }

    pub(super) fn keep_rots(&mut self) {
        refit(&mut self.rots, self.positions.len(), Rot::IDENTITY);
    }

    pub(super) fn tick(&mut self) {
        self.clock = self.clock.wrapping_add(1);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: u32, pose: Pose, skin: f64) {
        let index = slot as usize;
        self.positions[index] = pose.position();
        if let Some(rot) = self.rots.get_mut(index) {
            *rot = pose.rot();
        }
        (self.skins[index], self.times[index]) = (skin as f32, self.clock);
    }

    #[inline(always)]
    pub(super) fn expire(&mut self, slot: u32) {
        self.skins[slot as usize] = EXPIRED;
    }

    /// For a body that is new or was edited. It counts as too fast for any skin to help.
    #[inline]
    pub(super) fn forget(&mut self, slot: u32) {
        self.positions[slot as usize].x = f64::INFINITY;
    }

    /// The skin of an entry that holds, and otherwise less than zero.
    #[inline(always)]
    pub(crate) fn skin(&self, slot: u32) -> f64 {
        f64::from(self.skins[slot as usize])
    }

    /// For a body with a skin.
    #[inline]
    pub(super) fn pose(&self, slot: u32) -> Pose {
        let rot = self.rots.get(slot as usize).unwrap_or(&Rot::IDENTITY);
        Pose::new(self.positions[slot as usize], *rot)
    }

    /// The most that a point has moved along an axis, if it is within `lever` of the body's origin
    /// along both.
    #[inline(always)]
    pub(crate) fn drift(&self, slot: u32, pose: Pose, lever: f64) -> f64 {
        let (rot, anchor) = (pose.rot(), self.pose(slot).rot());
        let turn = (rot.cos() - anchor.cos()).abs() + (rot.sin() - anchor.sin()).abs();
        self.shift(slot, pose.position()) + turn * lever
    }

    /// [`Anchors::drift`] for a disc.
    #[inline(always)]
    pub(crate) fn shift(&self, slot: u32, position: Vec2) -> f64 {
        (position - self.positions[slot as usize]).magnitude()
    }

    /// The steps since the anchor was set.
    pub(super) fn age(&self, slot: u32) -> u16 {
        self.clock.wrapping_sub(self.times[slot as usize]).max(1)
    }
}
