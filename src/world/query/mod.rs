//! Questions about a whole world. They take `&self`, and see the present poses with no step between.

mod cast;
mod filter;
mod found;
mod nearest;
mod overlap;
mod region;

pub use filter::QueryFilter;
pub use found::Found;
pub use nearest::Proximity;

use super::{BodyRef, World};
use crate::grid::Seek;

impl World {
    /// Visits the bodies that pass the filter and may be within `limit`, roughly nearest first and
    /// some more than once. A visit returns the new limit.
    #[inline]
    fn search(
        &self,
        seek: &impl Seek,
        limit: f64,
        filter: QueryFilter<'_>,
        mut visit: impl FnMut(u32, f64) -> f64,
    ) {
        self.index
            .search(&self.storage, seek, limit, |slot, limit| {
                if filter.accepts(BodyRef::new(&self.storage, slot)) {
                    visit(slot, limit)
                } else {
                    limit
                }
            });
    }

    /// The slots that [`World::search`] visits, each once and in order. With no `seek`, as for an
    /// unbounded shape, they are all that pass the filter.
    fn candidates(&self, seek: Option<&impl Seek>, limit: f64, filter: QueryFilter<'_>) -> Slots {
        let mut slots = Slots::new();
        let Some(seek) = seek else {
            let accepted = self
                .bodies()
                .filter(|&body| body.is_enabled() && filter.accepts(body));
            return accepted.map(|body| body.id().slot()).collect();
        };
        self.search(seek, limit, filter, |slot, limit| {
            slots.push(slot);
            limit
        });
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

type Slots = smallvec::SmallVec<[u32; 64]>;
