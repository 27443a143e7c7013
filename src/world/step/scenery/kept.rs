//! Which bodies are near scenery, and which of their vicinities still hold.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::vicinity::{Clearance, Vicinity, roles};
use crate::grid::Pair;
use crate::math::{Bounds, Vec2};
use crate::shape::Kind;
use crate::surface::union::BoxIndex;
use crate::work::{Rewritable, compact, refit};
use crate::world::changes::Changes;
use crate::world::index::Index;
use crate::world::scenery::LocalSurface;
use crate::world::storage::{Storage, Tag};
use crate::world::tiles::TileEdits;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nearness {
    /// It cannot come to any scenery within its skin.
    Far,
    /// It has a new candidate, which may have moved.
    Fresh,
    Near,
}

/// The lists are by slot, and are empty until some body has scenery for a candidate.
#[derive(Clone, Default)]
pub(crate) struct Vicinities {
    pub(super) nearness: Vec<Nearness>,
    pub(super) clearances: Vec<Clearance>,
    /// Clones of a world share them.
    pub(super) kept: Vec<Option<Arc<Vicinity>>>,
    /// The scenery that is not fixed, and so may move within a skin.
    pub(super) moving: BTreeSet<u32>,
    /// The fixed or concave bodies that have gone or changed in more than pose since the last step.
    edited: BTreeSet<u32>,
    /// Whether any fixed body has changed for this step. A tile map may be entered again without that.
    pub(super) has_fixed_changed: bool,
}

impl Vicinities {
    /// Call after a body is edited, with its tag from before.
    #[inline]
    pub(crate) fn note_edit(&mut self, slot: u32, tag: Tag) {
        if let Some(kept) = self.kept.get_mut(slot as usize) {
            (*kept, self.clearances[slot as usize]) = Default::default();
        }
        if !self.kept.is_empty() && (tag.is_fixed() || tag.kind() == Kind::Concave) {
            self.edited.insert(slot);
        }
    }

    /// Call before these bodies are entered again.
    pub(crate) fn forget_candidates(&mut self, slots: &[u32]) {
        if self.nearness.is_empty() {
            return;
        }
        for &slot in slots {
            if let Some(nearness) = self.nearness.get_mut(slot as usize) {
                *nearness = Nearness::Far;
            }
        }
    }

    /// Takes the pairs with scenery out of a list of new candidates.
    pub(crate) fn take_candidates(
        &mut self,
        fresh: &mut Rewritable<Pair>,
        storage: &Storage,
        index: &Index,
    ) {
        if !storage.has_scenery() {
            return;
        }
        let count = compact(fresh, |pair| {
            let Some([slot, other]) = roles(pair, storage, index) else {
                return true;
            };
            if self.kept.len() < storage.slot_count() {
                refit(&mut self.nearness, storage.slot_count(), Nearness::Far);
                refit(
                    &mut self.clearances,
                    storage.slot_count(),
                    Clearance::default(),
                );
                refit(&mut self.kept, storage.slot_count(), None);
            }
            if storage.tag(slot).is_mobile() {
                let (kept, clearance) = (
                    &mut self.kept[slot as usize],
                    &mut self.clearances[slot as usize],
                );
                // What comes to a weld is seen before the step.
                let is_known = clearance.body == other || storage.weld(other).is_some();
                if !is_known
                    && kept
                        .take_if(|it| !it.covers(other, storage, index))
                        .is_some()
                {
                    *clearance = Clearance::default();
                }
                self.nearness[slot as usize] = Nearness::Fresh;
                if !storage.tag(other).is_fixed() && self.moving.last() != Some(&other) {
                    self.moving.insert(other);
                }
            }
            false
        });
        fresh.truncate(count);
    }

    /// Drops the vicinities in which the scenery has changed. Returns the bodies to test again.
    pub(crate) fn drop_stale(
        &mut self,
        storage: &Storage,
        index: &Index,
        changes: &Changes,
        tiles: &TileEdits,
    ) -> Vec<u32> {
        let edited = std::mem::take(&mut self.edited);
        let changed = || index.fixed.expired().filter(|&it| changes.contains(it));
        self.has_fixed_changed = changed().next().is_some();
        if self.kept.is_empty() {
            return Vec::new();
        }
        self.moving
            .retain(|&it| storage.tag(it).is_mobile() && storage.tag(it).kind() == Kind::Concave);
        // Where a weld has gained some solid, and whether that is a whole body.
        let whole = changed().filter(|&it| storage.weld(it).is_some());
        let whole = whole.filter_map(|slot| Some((slot, storage.bounds(slot)?, true)));
        let cells = tiles
            .places(storage)
            .filter(|it| storage.weld(it.0).is_some());
        let arrived =
            Vec::from_iter(whole.chain(cells.map(|(slot, bounds)| (slot, bounds, false))));
        let is_concave =
            |slot: u32| storage.tag(slot).kind() == Kind::Concave && storage.tag(slot).is_fixed();
        if changed().any(is_concave) {
            // Only those in the space of a body follow it.
            (self.clearances.iter_mut().filter(|it| it.body == 0)).for_each(|it| it.room = 0.0);
        }
        if edited.is_empty() && arrived.is_empty() && tiles.is_empty() {
            return Vec::new();
        }
        let places = Vec::from_iter(arrived.iter().map(|it| storage.period.wrapped(it.1)));
        let all = places.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let places = BoxIndex::new(places);
        let is_stale = |slot: u32, vicinity: &Vicinity| {
            // A weld of one concave body may move, so long as it does not come to any other.
            let mut welds = vicinity.surfaces.iter().filter(|it| it.weld.is_some());
            let sole = (welds
                .next()
                .filter(|it| it.follows_body(storage) && storage.period.is_open()))
            .map(|it| it.members[0].image.slot);
            let has_changed = |surface: &LocalSurface| {
                surface.members.iter().any(|member| {
                    let slot = member.image.slot;
                    edited.contains(&slot)
                        || (surface.weld.is_some() && sole != Some(slot) && changes.contains(slot))
                        || tiles.any_in(slot, member.region)
                })
            };
            let matters = |(other, _, is_whole)| {
                !(is_whole && sole == Some(other)) && storage.may_pair(slot, other)
            };
            let beyond = vicinity.beyond.as_deref();
            let window = beyond.map_or(vicinity.window, |it| it.bounds.union(vicinity.window));
            let has_gained = |shift: Vec2| {
                let mut near = SmallVec::new();
                places.find(window.shifted(-shift), &mut near);
                near.iter().any(|&it| matters(arrived[it]))
            };
            vicinity.surfaces.iter().any(has_changed)
                || beyond.is_some_and(|it| it.slots.iter().any(|&it| changes.contains(it)))
                || (!arrived.is_empty() && storage.period.shifts(all, window).any(has_gained))
        };
        let mut stale = Vec::new();
        for ((kept, nearness), slot) in self.kept.iter_mut().zip(&mut self.nearness).zip(0..) {
            if kept.take_if(|it| is_stale(slot, it)).is_some() {
                (*nearness, self.clearances[slot as usize]) =
                    (Nearness::Fresh, Clearance::default());
                stale.push(slot);
            }
        }
        stale
    }
}
