//! Questions about a whole world. They take `&self`, and see the present poses with no step between.

mod cast;
mod filter;
mod nearest;
mod overlap;
mod region;

pub use filter::QueryFilter;
pub use nearest::Proximity;

use super::{BodyRef, World};
use crate::contact::Found;
use crate::grid::{QueryVolume, Within};
use crate::math::Bounds;
use crate::math::tree::STOP;

impl World {
    /// Visits the bodies that pass the filter and may be within `limit`, roughly nearest first and
    /// some more than once. A visit returns the new limit.
    #[inline]
    fn search(
        &self,
        volume: &impl QueryVolume,
        limit: f64,
        filter: QueryFilter<'_>,
        mut visit: impl FnMut(u32, f64) -> f64,
    ) {
        self.index.search(
            &self.storage,
            volume,
            limit,
            filter.interest(),
            |slot, limit| {
                if filter.accepts(BodyRef::new(&self.storage, slot)) {
                    visit(slot, limit)
                } else {
                    limit
                }
            },
        );
    }

    /// Visits the bodies that pass the filter and may meet a box, some more than once. With no box,
    /// as for an unbounded shape, they are all that pass. A visit returns whether to go on.
    #[inline]
    fn search_box(
        &self,
        bounds: Option<Bounds>,
        filter: QueryFilter<'_>,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        match bounds {
            Some(bounds) => self.search(&Within(bounds), 0.0, filter, |slot, limit| {
                if visit(slot) { limit } else { STOP }
            }),
            None => {
                let accepted = |body: &BodyRef<'_>| body.is_enabled() && filter.accepts(*body);
                (self.bodies().filter(accepted)).all(|body| visit(body.id().slot()));
            }
        }
    }
}

/// Nearest first, and ties to the lower id. A body that was found twice is kept once.
fn sort_by_distance<T>(found: &mut Vec<Found<T>>, distance: impl Fn(&T) -> f64 + Copy) {
    found.sort_unstable_by(|one, other| one.order(other, distance));
    found.dedup_by_key(|found| found.body);
}
