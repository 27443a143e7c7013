//! The results of the last two steps, and the memory that the next one writes to.

use std::mem::{swap, take};
use std::sync::Arc;

use super::storage::SparseSet;
use crate::body::BodyId;
use crate::contact::{Columns, Contacts, Geometry, Layout, Pairs, Touches};
use crate::work::Headroom;

/// What a step works out for a solid pair that touches.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Detail {
    #[default]
    Contacts,
    Pairs,
}

/// Lists that are being written. The contacts are either none, or one for each solid pair.
#[derive(Default)]
pub(super) struct Report {
    pub touches: Touches,
    pub contacts: Columns,
}

impl Report {
    pub(super) fn reset(&mut self, layout: Layout) {
        self.touches.clear();
        self.contacts.reset(layout);
    }

    pub(super) fn settle(&mut self, least: Headroom) {
        self.touches.solid.settle(least);
        self.touches.sensed.settle(least);
        if !self.touches.shifts.is_empty() {
            self.touches.shifts.settle(least);
        }
        self.contacts.settle(least);
    }
}

#[derive(Clone, Default)]
pub(super) struct History {
    pub latest: Arc<Touches>,
    pub previous: Arc<Touches>,
    /// Of the latest step.
    pub detail: Detail,
    geometry: Arc<Geometry>,
    /// A step that is refused must leave the two above as they were, so it writes to a third.
    spare_touches: Arc<Touches>,
    spare_geometry: Arc<Geometry>,
    /// The last step found nothing changed, so it has no events and left the lists as they were.
    pub quiet: bool,
    /// The id and user data of the bodies removed between the last two steps, and of those removed
    /// since. Only a slot's first such body can have been in a step.
    removed_before: SparseSet<(BodyId, u64)>,
    removed_since: SparseSet<(BodyId, u64)>,
}

impl History {
    pub(super) fn note_removal(&mut self, id: BodyId, user_data: u64) {
        self.removed_since.insert(id.slot(), (id, user_data));
    }

    #[cfg(feature = "serde")]
    pub(super) fn restore_removal(&mut self, id: BodyId, user_data: u64, since_last_step: bool) {
        match since_last_step {
            true => self.note_removal(id, user_data),
            false => self.removed_before.insert(id.slot(), (id, user_data)),
        }
    }

    pub(super) fn user_data_of_removed(&self, id: BodyId) -> Option<u64> {
        let sets = [&self.removed_before, &self.removed_since].into_iter();
        let mut removed = sets.filter_map(|set| set.get(id.slot()));
        removed.find_map(|(other, user_data)| (other == id).then_some(user_data))
    }

    pub(super) fn contacts(&self) -> Contacts {
        debug_assert!(self.detail == Detail::Contacts);
        Contacts {
            touches: Arc::clone(&self.latest),
            geometry: Arc::clone(&self.geometry),
        }
    }

    pub(super) fn pairs(&self) -> Pairs {
        debug_assert!(self.detail == Detail::Pairs);
        let touches = Arc::clone(&self.latest);
        Pairs { touches }
    }

    /// The contacts of the latest step, if it worked them out.
    pub(super) fn latest_contacts(&self) -> &Columns {
        &self.geometry.columns
    }

    /// The same, to be overwritten, unless a caller still holds them.
    pub(super) fn unshared_contacts(&mut self) -> Option<&mut Columns> {
        Arc::get_mut(&mut self.geometry).map(|geometry| &mut geometry.columns)
    }

    /// An empty report, in memory that no caller still holds. Unless the latest contacts are still
    /// needed, it takes theirs, which is likelier to be in a cache.
    pub(super) fn blank_report(&mut self, keep_contacts: bool, layout: Layout) -> Report {
        if !keep_contacts && Arc::get_mut(&mut self.geometry).is_some() {
            swap(&mut self.geometry, &mut self.spare_geometry);
        }
        let mut report = Report {
            touches: take(unshared(&mut self.spare_touches)),
            contacts: take(unshared(&mut self.spare_geometry)).columns,
        };
        report.reset(layout);
        report
    }

    /// Makes a report the latest.
    pub(super) fn advance(&mut self, report: Report, detail: Detail) {
        *unshared(&mut self.spare_touches) = report.touches;
        unshared(&mut self.spare_geometry).columns = report.contacts;
        swap(&mut self.geometry, &mut self.spare_geometry);
        swap(&mut self.previous, &mut self.spare_touches);
        swap(&mut self.latest, &mut self.previous);
        swap(&mut self.removed_before, &mut self.removed_since);
        self.removed_since.clear();
        (self.detail, self.quiet) = (detail, false);
    }

    /// Frees all the memory that the events do not need. The next step must test every pair.
    pub(super) fn forget_contacts(&mut self) {
        self.geometry = Arc::default();
        self.shrink();
    }

    /// Frees all the memory that the events and the latest contacts do not need.
    pub(super) fn shrink(&mut self) {
        (self.spare_touches, self.spare_geometry) = Default::default();
        if self.quiet {
            self.previous = Arc::default();
            self.removed_before.clear();
        }
        self.forget_needless_removals();
        let touches = [&mut self.latest, &mut self.previous].into_iter();
        for touches in touches.filter_map(Arc::get_mut) {
            touches.solid.shrink();
            touches.sensed.shrink();
            touches.shifts.shrink();
            touches.further_images.shrink_to_fit();
            touches.impacts.shrink_to_fit();
            touches.struck.shrink_to_fit();
        }
        if let Some(geometry) = Arc::get_mut(&mut self.geometry) {
            geometry.columns.shrink();
        }
    }

    /// Only the bodies of a touch can be in an event.
    fn forget_needless_removals(&mut self) {
        let mut sets = [&mut self.removed_before, &mut self.removed_since];
        let old = sets.each_mut().map(|set| take(&mut **set));
        for id in self.previous.ids().chain(self.latest.ids()) {
            for (set, old) in sets.iter_mut().zip(&old) {
                (old.get(id.slot()).into_iter()).for_each(|it| set.insert(id.slot(), it));
            }
        }
    }
}

/// Leaves a value that a caller still holds to that caller, and starts another.
fn unshared<T: Default>(shared: &mut Arc<T>) -> &mut T {
    if Arc::get_mut(shared).is_none() {
        *shared = Arc::default();
    }
    Arc::get_mut(shared).expect("nothing else holds a new value")
}
