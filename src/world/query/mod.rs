//! Questions about a whole world. They take `&self`, and see the present poses with no step between.

mod cast;
mod filter;
mod nearest;
mod overlap;
mod parts;
mod region;
mod scan;
mod signed;

pub use filter::QueryFilter;
pub use nearest::Proximity;

use super::period::{check_body, check_position};
use super::storage::Image;
use super::{BodyRef, World};
use crate::contact::Found;
use crate::error::Result;
use crate::grid::{QueryVolume, Within};
use crate::math::tree::STOP;
use crate::math::{Bounds, Pose, Vec2, check};
use crate::shape::{Posed, Shape};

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
        let (storage, interest) = (&self.storage, filter.interest(&self.storage));
        let visit = |slot, limit| {
            if self.passes(slot, &filter) {
                visit(slot, limit)
            } else {
                limit
            }
        };
        self.index.search(storage, volume, limit, interest, visit);
    }

    /// As [`World::search`], for each image.
    #[inline]
    fn search_images(
        &self,
        volume: &impl QueryVolume,
        limit: f64,
        filter: QueryFilter<'_>,
        mut visit: impl FnMut(Image, f64) -> f64,
    ) {
        let (storage, interest) = (&self.storage, filter.interest(&self.storage));
        let visit = |image: Image, limit| {
            if self.passes(image.slot, &filter) {
                visit(image, limit)
            } else {
                limit
            }
        };
        self.index
            .search_images(storage, volume, limit, interest, visit);
    }

    #[inline(always)]
    fn passes(&self, slot: u32, filter: &QueryFilter<'_>) -> bool {
        filter.accepts(BodyRef::new(&self.storage, slot))
    }

    /// Checks the shape and the pose of a query.
    #[inline(always)]
    fn probe<'a>(&self, shape: &'a Shape, pose: Pose) -> Result<Posed<'a>> {
        let posed = Posed::new(shape, pose)?;
        check_body(&self.storage.period, posed, true)?;
        Ok(posed)
    }

    #[inline(always)]
    fn point(&self, point: impl Into<Vec2>) -> Result<Vec2> {
        let point = check::point("a coordinate of the point", point)?;
        check_position(&self.storage.period, point)?;
        Ok(point)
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

/// Nearest first, and ties to the lower id. An image that was found twice is kept once.
fn sort_by_distance<T>(found: &mut Vec<Found<T>>, distance: impl Fn(&T) -> f64 + Copy) {
    found.sort_unstable_by(|one, other| one.order(other, distance));
    found.dedup_by_key(|found| (found.body, found.shift));
}
