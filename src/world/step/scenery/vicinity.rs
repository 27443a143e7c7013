//! The scenery about one moving body, kept for as long as the body stays in it.

use smallvec::SmallVec;

use crate::grid::Pair;
use crate::math::{Bounds, Vec2, tolerance};
use crate::shape::Kind;
use crate::world::index::Index;
use crate::world::scenery::{Footprint, LocalSurface, Welds, weld_reach};
use crate::world::storage::{Image, Storage};

/// A concave body is scenery to a convex one that is this many times smaller. Nearer in size, most
/// of its edges are in reach anyway.
const SMALLER: f64 = 4.0;
/// In skins. A body may go from one corner of its skin to the opposite one.
pub(super) const TRAVEL: f64 = 2.0 * std::f64::consts::SQRT_2;
/// In bounding radii. A body may go this far and keep its vicinity. More room means more segments to
/// pass by at each step, and a disc looks at fewest.
const ROOM: f64 = 1.0;
const ROOM_OF_DISC: f64 = 2.5;
/// The same for a body that last had no scenery about it.
const ROOM_IN_THE_OPEN: f64 = 5.0;

#[derive(Clone)]
pub(super) struct Vicinity {
    pub window: Bounds,
    pub surfaces: SmallVec<[LocalSurface; 1]>,
    /// What the body's contacts depend on, if they are so deep that it is beyond the window.
    pub beyond: Option<Box<Footprint>>,
}

/// A body touches no scenery while it stays this near to where it was last tested. So most bodies
/// are passed by at the cost of reading this.
#[derive(Clone, Copy, Default)]
pub(super) struct Clearance {
    pub center: Vec2,
    /// Along either axis, within which its vicinity holds.
    pub room: f32,
    /// The slot of the only body in its vicinity, or 0. The rest is in that body's space, so that it
    /// holds if that moves.
    pub body: u32,
    pub local: Vec2,
    pub distance: f64,
}

impl Clearance {
    /// Whether it holds with so much to spare.
    #[inline(always)]
    pub(super) fn holds(&self, center: Vec2, spare: f64, storage: &Storage) -> bool {
        let local = match self.body {
            0 => center,
            body => storage.pose(body).apply_inverse(center),
        };
        let distance = self.distance - spare;
        ((center - self.center).max_abs() + spare < f64::from(self.room))
            & ((local - self.local).length_squared() < distance * distance.abs())
    }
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
    // Its radius is padded for rounding, which can be most of it for a tiny shape that is far out.
    let padding = || tolerance::band(4.0 * (other.center().max_abs() + other.radius()));
    other.tag().kind() == Kind::Concave
        && probe.tag().kind() <= Kind::Hull
        && SMALLER * probe.radius() + padding() < other.radius()
}

/// The moving body and the scenery, if a pair is one of those.
#[inline(always)]
pub(super) fn roles(pair: Pair, storage: &Storage, index: &Index) -> Option<[u32; 2]> {
    let [a, b] = [pair.a(), pair.b()];
    match is_scenery_to(a, b, storage, index) {
        true => Some([a, b]),
        false => is_scenery_to(b, a, storage, index).then_some([b, a]),
    }
}

impl Vicinity {
    /// No moving scenery goes farther than `drift` and keeps its entry.
    #[inline(never)]
    pub(super) fn new(
        slot: u32,
        storage: &Storage,
        index: &Index,
        drift: f64,
        is_in_the_open: bool,
    ) -> Self {
        let header = &storage.headers[slot as usize];
        let (center, mut surfaces) = (header.center(), SmallVec::<[LocalSurface; 1]>::new());
        let room = match header.tag().kind() {
            _ if is_in_the_open => ROOM_IN_THE_OPEN,
            Kind::Disc => ROOM_OF_DISC,
            _ => ROOM,
        };
        let half = weld_reach(header.radius(), center, storage.margin) + room * header.radius();
        let window = Bounds::around(center, Vec2::splat(half));
        let welds = Welds {
            storage,
            index,
            collides: &|other| storage.may_pair(slot, other),
            footprint: None,
        };
        let is_scenery =
            |other| storage.weld(other).is_some() || is_large_concave(slot, other, storage);
        let images = welds.images_near(window.grown(drift), &is_scenery);
        for &image in &images {
            match storage.weld(image.slot) {
                None => surfaces.push(LocalSurface::of_body(storage, image, center, half)),
                Some(weld) if surfaces.iter().all(|it| it.weld != Some(weld)) => {
                    surfaces.push(LocalSurface::of_weld(storage, weld, &images, center, half));
                }
                Some(_) => {}
            }
        }
        Self {
            window,
            surfaces,
            beyond: None,
        }
    }

    /// Whether it has every image of a body that may come into it before that leaves its skin.
    pub(super) fn covers(&self, other: u32, storage: &Storage, index: &Index) -> bool {
        let has = |image| {
            (self.surfaces.iter()).any(|it| it.weld.is_none() && it.members[0].image == image)
        };
        if storage.period.is_open() && has(Image::of(other)) {
            return true;
        }
        let window = self
            .window
            .grown(TRAVEL * index.anchors.skin(other).max(0.0));
        let is_far = |it: Image| {
            !storage
                .bounds(other)
                .is_some_and(|bounds| bounds.shifted(it.shift).intersects(window))
        };
        (storage.images(other, || Some(window), 0.0)).all(|it| has(it) || is_far(it))
    }
}
