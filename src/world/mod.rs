//! The world: storage, the step, and queries.

mod body_ref;
mod cells;
mod edit;
mod events;
mod index;
mod lanes;
mod query;
mod step;
mod storage;
#[cfg(test)]
mod tests;
mod trails;

use std::fmt;

pub use body_ref::BodyRef;
pub use query::{Found, Proximity, QueryFilter};
pub use step::Stats;

use crate::body::BodyId;
use crate::error::Result;
use crate::math::{Pose, check};
use events::History;
use index::Index;
use step::Scratch;
use storage::Storage;

/// A set of bodies, which reports their contacts at each [step](World::step).
///
/// A clone is a snapshot for rollback: given the same calls, it yields the same ids, contacts and
/// events as the original.
#[derive(Clone)]
pub struct World {
    storage: Storage,
    index: Index,
    history: History,
    scratch: Scratch,
    stats: Stats,
}

impl World {
    /// An empty world, with no contact margin and an automatic cell size.
    #[must_use]
    pub fn new() -> Self {
        Self {
            storage: Storage::new(),
            index: Index::default(),
            history: History::default(),
            scratch: Scratch::default(),
            stats: Stats::default(),
        }
    }

    /// Also reports pairs that are apart by at most `margin`, which keeps resting contacts from
    /// flickering. It applies to sensors too.
    ///
    /// # Errors
    /// If the margin is negative, not finite or past the limit.
    pub fn with_contact_margin(mut self, margin: f64) -> Result<Self> {
        self.set_contact_margin(margin)?;
        Ok(self)
    }

    /// Suggests a cell size for the grid. It never changes a result, and one that is far from the
    /// sizes of the bodies is moved toward them.
    ///
    /// # Errors
    /// If the size is not above zero, not finite or past the limit.
    pub fn with_cell_size(mut self, hint: f64) -> Result<Self> {
        self.storage.cell_size_hint = Some(check::positive("the cell size", hint)?);
        self.touch_all();
        Ok(self)
    }

    /// Changes the [contact margin](World::with_contact_margin), from the next step on.
    ///
    /// # Errors
    /// If the margin is negative, not finite or past the limit.
    pub fn set_contact_margin(&mut self, margin: f64) -> Result<()> {
        let margin = check::size("the contact margin", margin)?;
        if margin != self.storage.margin {
            self.touch_all();
            self.storage.margin = margin;
        }
        Ok(())
    }

    /// The [contact margin](World::with_contact_margin).
    #[must_use]
    pub fn contact_margin(&self) -> f64 {
        self.storage.margin
    }

    /// The number of bodies.
    #[must_use]
    pub fn len(&self) -> usize {
        self.storage.len()
    }

    /// Whether there are no bodies.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the id names a body of this world.
    #[inline]
    #[must_use]
    pub fn contains(&self, id: BodyId) -> bool {
        self.storage.slot(id).is_ok()
    }

    /// A body, or `None` if the id is stale.
    #[inline]
    #[must_use]
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        Some(BodyRef::new(&self.storage, self.storage.slot(id).ok()?))
    }

    /// A body's pose, or `None` if the id is stale.
    #[inline]
    #[must_use]
    pub fn pose(&self, id: BodyId) -> Option<Pose> {
        Some(self.body(id)?.pose())
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.storage
            .slots()
            .map(|slot| BodyRef::new(&self.storage, slot))
    }

    fn touch_all(&mut self) {
        self.storage
            .slots()
            .for_each(|slot| self.index.touch(slot, &self.storage));
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.len())
            .field("contact_margin", &self.contact_margin())
            .finish_non_exhaustive()
    }
}
