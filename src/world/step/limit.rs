//! How much a step may report.

use crate::contact::Layout;
use crate::world::history::Detail;
use crate::world::storage::Storage;

/// See [`World::with_contact_limit`](crate::World::with_contact_limit).
pub(crate) const DEFAULT_CONTACT_LIMIT: usize = 1 << 24;

/// An impact, with its place in the last three steps' lists, is as large as so many contacts of discs.
const IMPACT_WEIGHT: usize = 8;

/// The contact limit as it applies to one step.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub count: usize,
    /// What an impact counts for.
    pub impact_weight: usize,
    /// Lists longer than this cannot be held twice within 2 GB.
    pub huge: usize,
}

impl Limit {
    /// The default stands for 2 GB, which holds fewer of the wider contacts.
    pub(super) fn new(setting: usize, storage: &Storage, detail: Detail) -> Self {
        let layout = storage.layout();
        let is_wide = layout.shifts || (detail == Detail::Contacts && layout != Layout::default());
        let fitting = match storage.has_scenery() {
            true => DEFAULT_CONTACT_LIMIT / 4,
            false if is_wide => DEFAULT_CONTACT_LIMIT / 2,
            false => DEFAULT_CONTACT_LIMIT,
        };
        let (count, impact_weight) = match setting {
            DEFAULT_CONTACT_LIMIT => (fitting, IMPACT_WEIGHT),
            _ => (setting, 1),
        };
        Self {
            count,
            impact_weight,
            huge: count.max(fitting) / 2,
        }
    }
}
