//! Where each body was at the last step. Bullets are swept from there, and skins are laid along the
//! way that a body is going.
//!
//! They are kept in every world, since its first bullet may come after its other bodies have moved.

use crate::math::{Pose, Rot, Vec2, max, min};
use crate::work::{refit, shrink, split_off};

#[derive(Clone)]
pub(crate) struct Trails {
    positions: Vec<Vec2>,
    /// Empty until [`Trails::allow_turns`].
    rots: Vec<Rot>,
    /// For each slot, the value of `now` when its position was saved, and when its rotation was. A
    /// body that does not turn never touches `rots`.
    saved: Vec<[u8; 2]>,
    /// Never 0, which stands for long ago.
    now: u8,
    /// A bound on the [`travel`] of every body but the bullets, or `None` if nothing has moved.
    longest: Option<f64>,
}

/// The trails of some consecutive slots, while their bodies move.
pub(crate) struct TrailWriter<'a> {
    positions: &'a mut [Vec2],
    rots: &'a mut [Rot],
    saved: &'a mut [[u8; 2]],
    now: u8,
}

/// The farthest that a point within `extent` of a body's origin gets, along either axis, from where
/// it ends.
#[inline(always)]
pub(crate) fn travel(start: Pose, end: Pose, extent: f64) -> f64 {
    let (from, to) = (start.rot(), end.rot());
    let chord = (from.cos() - to.cos()).abs() + (from.sin() - to.sin()).abs();
    // The shorter arc is less than twice its chord.
    (end.position() - start.position()).max_abs() + 2.0 * min(chord, 1.0) * extent
}

impl Default for Trails {
    fn default() -> Self {
        Self {
            positions: Vec::new(),
            rots: Vec::new(),
            saved: Vec::new(),
            now: 1,
            longest: None,
        }
    }
}

impl Trails {
    pub(super) fn make_room(&mut self, slots: usize) {
        refit(&mut self.positions, slots, Vec2::ZERO);
        refit(&mut self.saved, slots, [0; 2]);
        if self.allows_turns() {
            refit(&mut self.rots, slots, Rot::IDENTITY);
        }
    }

    #[inline(always)]
    pub(crate) fn allows_turns(&self) -> bool {
        !self.rots.is_empty()
    }

    /// Call before a body's rotation changes.
    pub(crate) fn allow_turns(&mut self) {
        refit(&mut self.rots, self.saved.len(), Rot::IDENTITY);
    }

    pub(super) fn shrink(&mut self, slots: usize) {
        shrink(&mut self.positions, slots);
        shrink(&mut self.rots, slots);
        shrink(&mut self.saved, slots);
    }

    /// Where a body was, if it has moved or turned since.
    #[inline(always)]
    pub(crate) fn position(&self, slot: u32) -> Option<Vec2> {
        (self.saved[slot as usize][0] == self.now).then(|| self.positions[slot as usize])
    }

    /// The pose at the last step of a body that is now at `present`.
    #[inline]
    pub(crate) fn start(&self, slot: u32, present: Pose) -> Pose {
        let rot = (self.saved[slot as usize][1] == self.now).then(|| self.rots[slot as usize]);
        Pose::new(
            self.position(slot).unwrap_or(present.position()),
            rot.unwrap_or(present.rot()),
        )
    }

    /// The slots of the bodies that have moved, in order.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        const RUN: usize = 64;
        // With no early exit, this compares a vector at a time.
        let has_any = |run: &[[u8; 2]]| run.iter().fold(false, |any, it| any | (it[0] == self.now));
        let runs = (0..).step_by(RUN).zip(self.saved.chunks(RUN));
        (runs.filter(move |(_, run)| has_any(run)))
            .flat_map(|(first, run)| (first..).zip(run))
            .filter_map(|(slot, saved)| (saved[0] == self.now).then_some(slot))
    }

    pub(crate) fn longest(&self) -> Option<f64> {
        self.longest
    }

    /// Call after bodies have moved, with a bound on their [`travel`].
    #[inline]
    pub(crate) fn note_travel(&mut self, bound: f64) {
        self.longest = Some(max(self.longest.unwrap_or(0.0), bound));
    }

    /// Call when a body gets another shape, or stops being a bullet.
    #[inline]
    pub(super) fn unbound(&mut self, slot: u32) {
        if self.position(slot).is_some() {
            self.note_travel(f64::INFINITY);
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn insert(&mut self, slot: u32, start: Pose) {
        let index = slot as usize;
        self.allow_turns();
        (self.positions[index], self.rots[index]) = (start.position(), start.rot());
        self.saved[index] = [self.now; 2];
        self.note_travel(f64::INFINITY);
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        self.saved[slot as usize] = [0; 2];
    }

    pub(crate) fn clear(&mut self) {
        if self.longest.take().is_some() {
            self.now = self.now.checked_add(1).unwrap_or_else(|| {
                self.saved.fill([0; 2]);
                1
            });
        }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self) -> TrailWriter<'_> {
        TrailWriter {
            positions: &mut self.positions,
            rots: &mut self.rots,
            saved: &mut self.saved,
            now: self.now,
        }
    }
}

impl TrailWriter<'_> {
    /// Call as a body goes from one pose to another. Only the first since the last step is kept.
    /// Returns whether it has turned, or `None` if no bit has changed.
    #[inline(always)]
    pub(crate) fn save(&mut self, index: usize, old: Pose, new: Pose) -> Option<bool> {
        let has_turned = differ(old.rot().x_axis(), new.rot().x_axis());
        if !(has_turned || differ(old.position(), new.position())) {
            return None;
        }
        let saved = &mut self.saved[index];
        if saved[0] != self.now {
            (saved[0], self.positions[index]) = (self.now, old.position());
        }
        if has_turned && saved[1] != self.now {
            (saved[1], self.rots[index]) = (self.now, old.rot());
        }
        Some(has_turned)
    }

    /// For consecutive bodies that have no trails yet, with their old rotations if any has turned.
    /// Returns the room for their old positions.
    #[inline(always)]
    pub(crate) fn save_run<const COUNT: usize>(
        &mut self,
        first: usize,
        rots: Option<&[Rot]>,
    ) -> &mut [Vec2] {
        let saved = &mut self.saved[first..][..COUNT];
        debug_assert!(saved.iter().all(|it| it[0] != self.now));
        saved.fill([self.now, self.now * u8::from(rots.is_some())]);
        if let Some(rots) = rots {
            self.rots[first..][..COUNT].copy_from_slice(rots);
        }
        &mut self.positions[first..][..COUNT]
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self, len: usize) -> TrailWriter<'_> {
        TrailWriter {
            positions: &mut self.positions[..len],
            rots: self.rots,
            saved: &mut self.saved[..len],
            now: self.now,
        }
    }

    /// The [`travel`] of a body whose trail has been saved.
    #[inline(always)]
    pub(crate) fn travel(&self, index: usize, end: Pose, extent: f64) -> f64 {
        match self.saved[index][1] == self.now {
            true => travel(
                Pose::new(self.positions[index], self.rots[index]),
                end,
                extent,
            ),
            false => (end.position() - self.positions[index]).max_abs(),
        }
    }

    /// Cuts off the first `count` slots.
    #[inline(always)]
    pub(crate) fn split_off(&mut self, count: usize) -> Self {
        Self {
            positions: split_off(&mut self.positions, count),
            rots: self.rots.split_off_mut(..count).unwrap_or_default(),
            saved: split_off(&mut self.saved, count),
            now: self.now,
        }
    }
}

#[inline(always)]
pub(crate) fn differ(one: Vec2, other: Vec2) -> bool {
    one.x.to_bits() != other.x.to_bits() || one.y.to_bits() != other.y.to_bits()
}
