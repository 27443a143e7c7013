//! Scenery as one surface: a concave body, or the fixed bodies of a weld.
//!
//! ```text
//!        +-----+
//!   -----+---+-+-----     Alone, B would push the box sideways, which is its shortest way out.
//!        +---|-+          The surface of A and B has no such face.
//!      A     |    B
//! ```
//!
//! A weld is all the welded bodies, or else the images of a body that is as wide as the period. Its
//! surface is only ever worked out within a window, about the shape that asks.

mod contacts;
mod deep;
mod hits;
mod joints;
mod surface;

use smallvec::SmallVec;

use contacts::ImageContacts;
pub(super) use contacts::{WeldTest, weld_reach};
pub(super) use hits::Path;
pub(super) use joints::{heed_joint, may_have_bare_line};
pub(super) use surface::LocalSurface;

use super::index::Index;
use super::storage::{Image, Storage, WeldId};
use crate::grid::Within;
use crate::math::{Bounds, tolerance};
use crate::shape::Posed;

/// In order of slot, and then of shift.
pub(super) type Images = SmallVec<[Image; 8]>;

/// The welds as one shape or body meets them.
#[derive(Clone, Copy)]
pub(super) struct Welds<'a> {
    pub storage: &'a Storage,
    pub index: &'a Index,
    /// Whether it collides with the body in a slot. One that it does not is no member of a weld.
    pub collides: &'a dyn Fn(u32) -> bool,
}

impl<'a> Welds<'a> {
    /// The images of the bodies that are `wanted` and may reach into a window. Which others are
    /// among them depends on the grid.
    pub(super) fn images_near(&self, window: Bounds, wanted: &dyn Fn(u32) -> bool) -> Images {
        let (storage, mut slots) = (self.storage, SmallVec::<[u32; 16]>::new());
        let padded = window.grown(tolerance::band(window.max_abs()));
        self.index
            .search(storage, &Within(padded), 0.0, None, |slot, limit| {
                slots.extend((wanted(slot) && (self.collides)(slot)).then_some(slot));
                limit
            });
        slots.sort_unstable();
        slots.dedup();
        (slots
            .iter()
            .flat_map(|&slot| storage.images(slot, || Some(padded), 0.0)))
        .collect()
    }

    /// The members of a weld that reach into a window.
    fn members(&self, weld: WeldId, window: Bounds) -> Images {
        let mut images = self.images_near(window, &|slot| self.storage.weld(slot) == Some(weld));
        images.retain(|image| self.storage.image(*image).reaches_into(window));
        images
    }

    fn posed(&self, images: &[Image]) -> SmallVec<[Posed<'a>; 8]> {
        images.iter().map(|&it| self.storage.image(it)).collect()
    }

    /// Whether a shape is within a distance of any other member of a body's weld.
    fn touches_other_member(&self, own: Image, probe: Posed<'_>, distance: f64) -> bool {
        let (storage, weld) = (self.storage, self.storage.weld(own.slot));
        let window = bounds_of(probe).grown(distance);
        (self
            .images_near(window, &|slot| storage.weld(slot) == weld)
            .into_iter())
        .any(|it| {
            it != own
                && crate::narrow::touches_with(storage.simd, probe, storage.image(it), distance)
        })
    }
}

fn bounds_of(probe: Posed<'_>) -> Bounds {
    probe
        .loose_bounds()
        .expect("only a bounded shape meets a weld as one")
}
