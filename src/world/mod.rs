//! The world: storage, the step, and queries.

mod body_ref;
mod changes;
mod edit;
mod events;
mod history;
mod index;
mod period;
mod pose_writer;
mod poses;
mod query;
mod scenery;
#[cfg(feature = "serde")]
mod snapshot;
mod step;
mod storage;
#[cfg(test)]
mod tests;
mod tiles;

use std::fmt;

pub use body_ref::BodyRef;
pub(crate) use period::{check_body, check_translation};
pub use query::{Proximity, QueryFilter};
#[cfg(feature = "serde")]
pub use snapshot::SnapshotError;
pub use step::Stats;
pub(crate) use storage::Ride;

use crate::body::BodyId;
use crate::error::Result;
use crate::math::{Bounds, Pose, check};
use crate::work::Threads;
use changes::Changes;
use history::History;
use index::Index;
use scenery::Welds;
use step::{Candidates, DEFAULT_CONTACT_LIMIT, Scratch, Vicinities};
use storage::Storage;
use tiles::TileEdit;

/// A set of bodies, which reports their contacts at each [step](World::step).
///
/// A clone is a snapshot for rollback: given the same calls, it yields the same ids, contacts and
/// events as the original.
#[derive(Clone)]
pub struct World {
    storage: Storage,
    changes: Changes,
    tile_edits: Vec<TileEdit>,
    index: Index,
    candidates: Candidates,
    history: History,
    scratch: Scratch,
    vicinities: Vicinities,
    stats: Stats,
    contact_limit: usize,
}

impl World {
    /// An empty world, with no contact margin and an automatic cell size.
    #[must_use]
    pub fn new() -> Self {
        Self {
            storage: Storage::new(),
            changes: Changes::default(),
            tile_edits: Vec::new(),
            index: Index::default(),
            candidates: Candidates::default(),
            history: History::default(),
            scratch: Scratch::default(),
            vicinities: Vicinities::default(),
            stats: Stats::default(),
            contact_limit: DEFAULT_CONTACT_LIMIT,
        }
    }

    /// Also reports pairs that are apart by at most `margin`, which keeps resting contacts from
    /// flickering. It applies to sensors too.
    ///
    /// # Errors
    /// If the margin is negative, not finite, past the limit, or as large as the period.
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
        self.set_cell_size(Some(hint))?;
        Ok(self)
    }

    /// Sets how many contacts a step may report, with overlaps and impacts counted in. Past that,
    /// [`World::step`] panics and [`World::try_step`] returns an error.
    ///
    /// The default, 2²⁴, keeps a step within 2 GB. That is room for so many contacts of circles, half
    /// as many in a world with other shapes or a period, and a quarter as many in one with concave or
    /// welded bodies. An impact counts as 8. Any other limit is a plain count.
    #[must_use]
    pub fn with_contact_limit(mut self, count: usize) -> Self {
        self.contact_limit = count;
        self
    }

    /// Caps the threads that a step or bulk call uses, the calling one included. It never changes a
    /// result. With 1, or 0, the world never touches rayon, and so is safe to use after a fork.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut world = World::new().with_max_threads(1);
    /// for x in 0..20_000 {
    ///     world.insert(Body::new(Shape::circle(0.6)?, Pose::at([f64::from(x), 0.0])))?;
    /// }
    /// world.step();
    /// // Nothing has started rayon's global pool.
    /// assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    #[must_use]
    pub fn with_max_threads(mut self, count: usize) -> Self {
        self.set_max_threads(count);
        self
    }

    /// Changes the [contact margin](World::with_contact_margin), from the next step on.
    ///
    /// # Errors
    /// If the margin is negative, not finite, past the limit, or as large as the period.
    pub fn set_contact_margin(&mut self, margin: f64) -> Result<()> {
        let margin = check::size("the contact margin", margin)?;
        period::check_margin(&self.storage.period, margin)?;
        if margin != self.storage.margin {
            self.storage.margin = margin;
            self.expire_all();
        }
        Ok(())
    }

    /// The [contact margin](World::with_contact_margin).
    #[must_use]
    pub fn contact_margin(&self) -> f64 {
        self.storage.margin
    }

    /// Changes the [suggested cell size](World::with_cell_size), or makes it automatic with `None`.
    ///
    /// # Errors
    /// If the size is not above zero, not finite or past the limit.
    pub fn set_cell_size(&mut self, hint: Option<f64>) -> Result<()> {
        let hint = (hint.map(|it| check::positive("the cell size", it))).transpose()?;
        if hint != self.cell_size() {
            self.index.settings.cell_size_hint = hint;
            self.expire_all();
        }
        Ok(())
    }

    /// The [suggested cell size](World::with_cell_size). [`Stats::cell_size`] gives the one in use.
    #[must_use]
    pub fn cell_size(&self) -> Option<f64> {
        self.index.settings.cell_size_hint
    }

    /// Changes the [contact limit](World::with_contact_limit).
    pub fn set_contact_limit(&mut self, count: usize) {
        self.contact_limit = count;
    }

    /// The [contact limit](World::with_contact_limit).
    #[must_use]
    pub fn contact_limit(&self) -> usize {
        self.contact_limit
    }

    /// Changes the [thread cap](World::with_max_threads).
    pub fn set_max_threads(&mut self, count: usize) {
        self.storage.threads = Threads::at_most(count);
    }

    /// The [thread cap](World::with_max_threads), which is `usize::MAX` if there is none.
    #[must_use]
    pub fn max_threads(&self) -> usize {
        self.storage.threads.most()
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
        self.storage.contains(id)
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

    /// Frees the memory that steps keep for reuse, such as that of one step with very many contacts,
    /// and that of removed bodies. It changes no result. The next steps allocate what they need again.
    ///
    /// A removed body keeps 16 bytes, so that its id stays stale, and about 250 while a body with a
    /// greater [index](BodyId::index) lives.
    pub fn shrink_to_fit(&mut self) {
        if 2 * (self.len() + 1) < self.storage.slot_count() {
            self.enter_afresh();
        }
        self.scratch = Scratch::default();
        self.candidates.shrink();
        self.history.shrink();
        self.index.moving.shrink();
        self.index.fixed.shrink();
    }

    /// Drops all that was worked out from the bodies, which may name vacant slots, and then those slots.
    fn enter_afresh(&mut self) {
        let slots = Vec::from_iter(self.storage.slots());
        (self.storage).shrink(slots.last().map_or(0, |&last| last as usize + 1));
        self.history.forget_contacts();
        self.index.reset();
        self.changes = Changes::default();
        // The next step must end the touches of removed bodies, even if no body is left.
        self.changes.force_step();
        (self.candidates, self.vicinities, self.tile_edits) = Default::default();
        self.storage.census = Default::default();
        self.changes.make_room(self.storage.slot_count());
        self.index.make_room(self.storage.slot_count());
        slots.into_iter().for_each(|slot| self.note_insertion(slot));
    }

    #[inline(always)]
    fn welds<'a>(&'a self, collides: &'a dyn Fn(u32) -> bool) -> Welds<'a> {
        Welds {
            storage: &self.storage,
            index: &self.index,
            collides,
            footprint: None,
        }
    }

    pub(crate) fn occupied_cells(&self) -> impl Iterator<Item = Bounds> {
        self.index.occupied_cells(&self.storage).into_iter()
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
