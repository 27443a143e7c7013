//! The scenery about one moving body, kept for as long as the body stays in it.

use smallvec::SmallVec;

use crate::grid::Pair;
use crate::math::Bounds;
use crate::shape::Kind;
use crate::world::index::Index;
use crate::world::scenery::{LocalSurface, Welds, weld_reach};
use crate::world::storage::Storage;

/// A concave body is scenery to a convex one that is this many times smaller. Nearer in size, most
/// of its edges are in reach anyway.
const SMALLER: f64 = 4.0;
/// In skins. A body may go from one corner of its skin to the opposite one.
pub(super) const TRAVEL: f64 = 2.0 * std::f64::consts::SQRT_2;
/// In bounding radii. A vicinity is this much wider than it must be, so that it outlasts a few skins.
const SPARE: f64 = 1.0;

pub(super) struct Vicinity {
    pub window: Bounds,
    pub surfaces: SmallVec<[LocalSurface; 1]>,
}

/// Whether a body's pair with another is tested through its vicinity. It stays so for as long as both
/// keep their entries in the grid.
#[inline(always)]
pub(super) fn is_scenery_to(probe: u32, other: u32, storage: &Storage, index: &Index) -> bool {
    // With no skin, a body is unlikely to stay in its vicinity. Only a weld needs one even so.
    (is_large_concave(probe, other, storage) && index.anchors.skin(probe) > 0.0)
        || storage.weld(other).is_some()
}

#[inline(always)]
fn is_large_concave(probe: u32, other: u32, storage: &Storage) -> bool {
    let [probe, other] = [probe, other].map(|slot| &storage.headers[slot as usize]);
    other.tag().kind() == Kind::Concave
        && probe.tag().kind() <= Kind::Hull
        && SMALLER * probe.radius() < other.radius()
}

/// The moving body and the scenery, if a pair is one of those.
#[inline(always)]
pub(super) fn roles(pair: Pair, storage: &Storage, index: &Index) -> Option<[u32; 2]> {
    let orders = [[pair.a(), pair.b()], [pair.b(), pair.a()]];
    (orders.into_iter()).find(|&[probe, other]| is_scenery_to(probe, other, storage, index))
}

/// How far from its centre the scenery must be known while a body stays within its skin.
pub(super) fn reach_in_skin(slot: u32, storage: &Storage, index: &Index) -> f64 {
    let header = &storage.headers[slot as usize];
    weld_reach(header.radius(), header.center(), storage.margin)
        + TRAVEL * index.anchors.skin(slot).max(0.0)
}

impl Vicinity {
    /// No moving scenery goes farther than `drift` and keeps its entry.
    pub(super) fn new(slot: u32, storage: &Storage, index: &Index, drift: f64) -> Self {
        let (header, collides) = (&storage.headers[slot as usize], |other| {
            storage.may_pair(slot, other)
        });
        let (center, mut surfaces) = (header.center(), SmallVec::<[LocalSurface; 1]>::new());
        let half = reach_in_skin(slot, storage, index) + drift + SPARE * header.radius();
        let window = Bounds::around(center, crate::math::Vec2::splat(half));
        let welds = Welds {
            storage,
            index,
            collides: &collides,
        };
        let is_scenery =
            |other| storage.weld(other).is_some() || is_large_concave(slot, other, storage);
        let images = welds.images_near(window, &is_scenery);
        for &image in &images {
            match storage.weld(image.slot) {
                None => surfaces.push(LocalSurface::of_body(storage, image, center, half)),
                Some(weld) if surfaces.iter().all(|it| it.weld != Some(weld)) => {
                    surfaces.push(LocalSurface::of_weld(storage, weld, &images, center, half));
                }
                Some(_) => {}
            }
        }
        Self { window, surfaces }
    }

    /// Whether it will serve for a new candidate, until either body leaves its skin.
    #[inline]
    pub(super) fn covers(&self, [slot, other]: [u32; 2], storage: &Storage, index: &Index) -> bool {
        let has = |image| {
            (self.surfaces.iter()).any(|it| it.weld.is_none() && it.members[0].image == image)
        };
        let is_weld = storage.weld(other).is_some();
        if !is_weld && storage.period.is_open() && has(crate::world::storage::Image::of(other)) {
            return true;
        }
        let reach =
            reach_in_skin(slot, storage, index) + TRAVEL * index.anchors.skin(other).max(0.0);
        let needed = Bounds::around(
            storage.headers[slot as usize].center(),
            crate::math::Vec2::splat(reach),
        );
        match is_weld {
            true => self.window.union(needed) == self.window,
            false => storage.images(other, || Some(needed), 0.0).all(has),
        }
    }
}
