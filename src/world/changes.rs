//! Which bodies have changed since the last step, and so must have their pairs tested again.

use super::storage::Tag;
use crate::grid::Pair;
use crate::work::refit;

#[derive(Clone)]
pub(super) struct Changes {
    /// For each slot, the value of `now` when it last changed.
    pub stamps: Vec<u8>,
    /// Never 0, which is the stamp of a slot that has not changed for long.
    pub now: u8,
    any: bool,
    /// How many bodies are [mobile](Tag::is_mobile), and how many of those have not changed.
    mobile: usize,
    resting: usize,
}

/// What stamping some slots comes to.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamped {
    /// The mobile bodies that had not changed since the last step.
    woken: usize,
    any_immobile: bool,
}

impl Stamped {
    /// Whether any was fixed or disabled.
    pub(super) fn any_immobile(&self) -> bool {
        self.any_immobile
    }

    #[inline(always)]
    pub(super) fn add_woken(&mut self, count: usize) {
        self.woken += count;
    }

    #[inline(always)]
    pub(super) fn stamp(&mut self, stamp: &mut u8, now: u8, tag: Tag) {
        if tag.is_mobile() {
            self.woken += (*stamp != now) as usize;
        } else {
            self.any_immobile = true;
        }
        *stamp = now;
    }
}

impl Default for Changes {
    fn default() -> Self {
        Self {
            stamps: Vec::new(),
            now: 1,
            any: false,
            mobile: 0,
            resting: 0,
        }
    }
}

impl Changes {
    pub(super) fn make_room(&mut self, slots: usize) {
        refit(&mut self.stamps, slots, 0);
    }

    /// Notes a change, with the slot's tag before and after it.
    #[inline]
    pub(super) fn note(&mut self, slot: u32, before: Tag, after: Tag) {
        let mut stamped = Stamped::default();
        stamped.stamp(&mut self.stamps[slot as usize], self.now, before);
        self.add(stamped);
        self.mobile += usize::from(after.is_mobile());
        self.mobile -= usize::from(before.is_mobile());
    }

    #[inline(always)]
    pub(super) fn add(&mut self, stamped: Stamped) {
        self.any |= stamped.any_immobile | (stamped.woken > 0);
        self.resting -= stamped.woken;
    }

    /// Makes the next step run, though no slot may have changed.
    pub(super) fn force_step(&mut self) {
        self.any = true;
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.any
    }

    #[inline(always)]
    pub(super) fn contains(&self, slot: u32) -> bool {
        self.stamps[slot as usize] == self.now
    }

    #[inline(always)]
    pub(super) fn contains_either(&self, pair: Pair) -> bool {
        self.contains(pair.a()) | self.contains(pair.b())
    }

    /// If no mobile body rests, every pair has changed.
    pub(super) fn any_rest(&self) -> bool {
        self.resting > 0
    }

    /// How many mobile bodies have changed.
    pub(super) fn mobile(&self) -> usize {
        self.mobile - self.resting
    }

    /// Visits the slots that have changed, in order, a few at a time.
    #[inline]
    pub(super) fn for_each_run(&self, mut visit: impl FnMut(&mut [u32])) {
        const RUN: usize = 64;
        let mut slots = [0; RUN];
        for (first, run) in (0..).step_by(RUN).zip(self.stamps.chunks(RUN)) {
            // With no early exit, this compares a vector at a time.
            if run.iter().fold(false, |any, &it| any | (it == self.now)) {
                let mut count = 0;
                for (slot, &stamp) in (first..).zip(run) {
                    slots[count % RUN] = slot;
                    count += usize::from(stamp == self.now);
                }
                visit(&mut slots[..count]);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        (self.any, self.resting) = (false, self.mobile);
        self.now = self.now.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
    }
}
