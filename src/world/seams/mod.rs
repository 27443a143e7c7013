//! Makes fixed bodies act as one solid: those that are welded, and a body and its own images.
//!
//! ```text
//!        +-----+
//!   -----+---+-+-----     Alone, B would push the box sideways, which is its shortest way out.
//!        +---|-+          The union of A and B has no such face.
//!      A     |    B
//! ```
//!
//! Each body is first tested alone, and that decides which pairs touch. Where another piece of the
//! solid is near, the test is repeated on their union, which corrects the geometry.

mod contacts;
mod hits;
mod unions;

use std::cell::LazyCell;

pub(super) use unions::Unions;

use super::index::Index;
use super::storage::{Image, Storage};
use crate::grid::QueryVolume;
use crate::math::tree::worth_visiting;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::narrow;
use crate::shape::{Posed, Shape};

/// The solids as one shape or body meets them.
#[derive(Clone, Copy)]
pub(super) struct Solids<'a> {
    pub storage: &'a Storage,
    pub index: &'a Index,
    pub unions: &'a Unions,
    /// Whether it collides with the body in a slot. One that it does not is no piece of a solid.
    pub collides: &'a dyn Fn(u32) -> bool,
}

impl Solids<'_> {
    /// Whether a body may have a seam.
    #[inline(always)]
    fn may_join(&self, slot: u32) -> bool {
        let storage = self.storage;
        storage.may_have_seams()
            && storage.tag(slot).is_fixed()
            && (storage.is_welded(slot) || storage.spans_period(slot))
    }

    /// The pieces of the solid of `own` that the volume meets by `limit`, in order.
    fn pieces(&self, own: Image, volume: &impl QueryVolume, limit: f64) -> Vec<Image> {
        let (storage, mut pieces) = (self.storage, vec![own]);
        let is_welded = |slot: u32| storage.is_welded(slot) && storage.tag(slot).is_fixed();
        // Which bodies the grid offers depends on its cells, so their real shapes decide.
        let swept = LazyCell::new(|| swept_shape(volume, limit));
        let is_met = |image| {
            swept.as_ref().is_none_or(|shape| {
                narrow::touches(
                    Posed {
                        shape,
                        pose: Pose::IDENTITY,
                    },
                    storage.image(image),
                    0.0,
                )
            })
        };
        let mut visit = |image @ Image { slot, shift }: Image, limit: f64| {
            let is_near =
                |bounds: Bounds| worth_visiting(volume.lower_bound(bounds.shifted(shift)), limit);
            let joins = slot == own.slot
                || (is_welded(slot) && is_welded(own.slot) && !storage.tag(slot).is_sensor());
            if joins
                && image != own
                && storage.bounds(slot).is_some_and(is_near)
                && (self.collides)(slot)
                && is_met(image)
            {
                pieces.push(image);
            }
            limit
        };
        let visit: &mut dyn FnMut(Image, f64) -> f64 = &mut visit;
        self.index
            .search_images(storage, volume, limit, None, visit);
        pieces.sort_unstable_by(|one, other| {
            let order = |it: &Image| (it.slot, it.shift.x, it.shift.y);
            (order(one).partial_cmp(&order(other))).expect("shifts are finite")
        });
        pieces.dedup();
        pieces
    }
}

/// All that a volume covers up to `limit`. It is `None` past the limit of coordinates.
fn swept_shape(volume: &impl QueryVolume, limit: f64) -> Option<Shape> {
    let corners = |time: f64| {
        let bounds = volume.stage(time, time);
        let Bounds { min, max } = bounds.grown(tolerance::FLUSH * bounds.max_abs());
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    };
    Shape::convex_hull([0.0, limit].into_iter().flat_map(corners)).ok()
}
