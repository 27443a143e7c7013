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

mod bullets;
mod contacts;
mod cracks;
mod deep;
mod hits;
mod joints;
mod surface;

use std::cell::RefCell;

use smallvec::SmallVec;

pub(super) use bullets::BulletMemo;
use contacts::ImageContacts;
pub(super) use contacts::{WeldTest, weld_reach};
pub(super) use hits::{Path, PathMemo};
pub(super) use joints::{blend_joint_normal, may_have_bare_line};
pub(super) use surface::LocalSurface;

use super::index::Index;
use super::storage::{Image, Storage, WeldId};
use crate::grid::Within;
use crate::math::tree::STOP;
use crate::math::{Bounds, power_of_two_above, tolerance};
use crate::narrow::touches_with;
use crate::shape::{Posed, Shape};

/// In order of slot, and then of shift.
pub(super) type Images = SmallVec<[Image; 8]>;

/// The welds as one shape or body meets them.
#[derive(Clone, Copy)]
pub(super) struct Welds<'a> {
    pub storage: &'a Storage,
    pub index: &'a Index,
    /// Whether it collides with the body in a slot. One that it does not is no member of a weld.
    pub collides: &'a dyn Fn(u32) -> bool,
    /// Where the searches are recorded, if anywhere.
    pub footprint: Option<&'a RefCell<Footprint>>,
}

/// What an answer was worked out from. It holds until the scenery there changes.
#[derive(Clone)]
pub(super) struct Footprint {
    pub bounds: Bounds,
    /// The bodies that were found in those.
    pub slots: Vec<u32>,
}

impl Footprint {
    pub(super) const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        slots: Vec::new(),
    };
}

impl<'a> Welds<'a> {
    fn record(&self, window: Bounds, slots: &[u32]) {
        if let Some(mut footprint) = self.footprint.map(RefCell::borrow_mut) {
            footprint.bounds = footprint.bounds.union(window);
            footprint.slots.extend(slots);
        }
    }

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
        crate::counter::count(slots.len());
        self.record(window, &slots);
        (slots
            .iter()
            .flat_map(|&slot| storage.images(slot, || Some(padded), 0.0)))
        .collect()
    }

    /// The members of a weld that reach into a window.
    pub(super) fn members(&self, weld: WeldId, window: Bounds) -> Images {
        let mut images = self.images_near(window, &|slot| self.storage.weld(slot) == Some(weld));
        images.retain(|image| self.storage.image(*image).reaches_into(window));
        images
    }

    fn posed(&self, images: &[Image]) -> SmallVec<[Posed<'a>; 8]> {
        images.iter().map(|&it| self.storage.image(it)).collect()
    }

    /// Whether a shape is within a distance of any other member of a body's weld.
    fn touches_other_member(&self, own: Image, probe: Posed<'_>, distance: f64) -> bool {
        let weld = self.storage.weld(own.slot);
        weld.is_some_and(|it| self.member_within(it, probe, distance, Some(own)).is_some())
    }

    /// Some member that is within a distance of a shape. Which one depends on the grid.
    fn member_within(
        &self,
        weld: WeldId,
        probe: Posed<'_>,
        distance: f64,
        skipped: Option<Image>,
    ) -> Option<Image> {
        let (storage, window) = (self.storage, bounds_of(probe).grown(distance));
        let (padded, mut found) = (window.grown(tolerance::band(window.max_abs())), None);
        let touches = |it: &Image| {
            Some(*it) != skipped && touches_with(storage.simd, probe, storage.image(*it), distance)
        };
        (self.index).search(storage, &Within(padded), 0.0, None, |slot, limit| {
            crate::counter::count(1);
            if found.is_none() && storage.weld(slot) == Some(weld) && (self.collides)(slot) {
                found = storage.images(slot, || Some(padded), 0.0).find(touches);
            }
            found.map_or(limit, |_| STOP)
        });
        self.record(window, found.map(|it| it.slot).as_slice());
        found
    }
}

/// The least room about a shape that meets a member. It is wider than any gap that a weld closes.
pub(super) fn least_room(member: &Shape) -> f64 {
    power_of_two_above(member.bounding_circle().radius) / 128.0
}

/// No gap that a weld closes at a member is wider. It is rounded, so that like members share it.
pub(super) fn widest_gap(member: Posed<'_>) -> f64 {
    let radius = power_of_two_above(member.shape.bounding_circle().radius);
    power_of_two_above(tolerance::welded(member.max_abs(), radius / 2.0))
}

fn bounds_of(probe: Posed<'_>) -> Bounds {
    probe
        .loose_bounds()
        .expect("only a bounded shape meets a weld as one")
}
