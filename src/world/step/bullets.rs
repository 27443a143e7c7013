//! Sweeps each bullet from its pose at the last step to its present one.

use crate::contact::Impact;
use crate::grid::{Along, Seek};
use crate::math::tree::{Tree, meeting};
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::query::{self, Moving};
use crate::shape::Posed;
use crate::work::{share, threads_for};
use crate::world::index::Index;
use crate::world::storage::Storage;

/// Bullets swept in one job.
const CHUNK: usize = 64;
/// A bullet is about as much work as entering this many bodies in the grid.
const BULLET_WORK: usize = 64;

/// A bullet that has moved.
struct Flight<'a> {
    slot: u32,
    moving: Moving<'a>,
    /// Holds the bullet at the start, at every angle that it passes through.
    bounds: Bounds,
    shift: Vec2,
}

impl<'a> Flight<'a> {
    fn new(slot: u32, start: Pose, storage: &'a Storage) -> Option<Self> {
        let Posed { shape, pose: end } = storage.posed(slot);
        if start == end || !storage.tag(slot).is_enabled() {
            return None;
        }
        let posed = Posed { shape, pose: start };
        let mut bounds = posed.loose_bounds()?;
        if start.rot() != end.rot() {
            let circle = shape.bounding_circle();
            let reach = circle.center.length() + circle.radius + tolerance::band(posed.magnitude());
            bounds = Bounds::around(start.position(), Vec2::splat(reach));
        }
        let shift = end.position() - start.position();
        Some(Self {
            slot,
            moving: Moving::to(posed, end),
            bounds,
            shift,
        })
    }

    fn swept_bounds(&self) -> Bounds {
        let Bounds { min, max } = self.bounds;
        let swept = self.bounds.union(Bounds {
            min: min + self.shift,
            max: max + self.shift,
        });
        swept.grown(tolerance::band(swept.magnitude()))
    }
}

struct Airspace<'a> {
    storage: &'a Storage,
    index: &'a Index,
    /// In order of slot, with a tree of their swept bounds.
    flights: Vec<Flight<'a>>,
    tree: Tree,
}

/// Appends every impact, in order of time.
pub(super) fn sweep(storage: &Storage, index: &Index, impacts: &mut Vec<Impact>) {
    let flights: Vec<_> = storage
        .bullets
        .iter()
        .filter_map(|(&slot, &start)| Flight::new(slot, start, storage))
        .collect();
    let tree = Tree::new(&flights.iter().map(Flight::swept_bounds).collect::<Vec<_>>());
    let airspace = Airspace {
        storage,
        index,
        flights,
        tree,
    };

    let mut found = vec![Vec::new(); threads_for(airspace.flights.len() * BULLET_WORK)];
    share(
        &mut found,
        airspace.flights.chunks(CHUNK),
        |found, flights| {
            for flight in flights {
                airspace.against_bodies(flight, found);
                airspace.against_flights(flight, found);
            }
        },
    );
    impacts.extend(found.into_iter().flatten());
    impacts.sort_unstable_by(|one, other| {
        let ids = |impact: &Impact| [impact.bullet, impact.target];
        one.time()
            .total_cmp(&other.time())
            .then(ids(one).cmp(&ids(other)))
    });
}

impl Airspace<'_> {
    /// A body that is not in flight stands at its present pose throughout.
    fn against_bodies(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        let path = Along::new(flight.bounds, flight.shift.normalized().unwrap_or(Vec2::X));
        let mut slots = smallvec::SmallVec::<[u32; 32]>::new();
        self.index
            .search(self.storage, &path, flight.shift.length(), |slot, limit| {
                slots.push(slot);
                limit
            });
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            if self
                .flights
                .binary_search_by_key(&slot, |other| other.slot)
                .is_err()
            {
                let target = self.storage.posed(slot);
                found.extend(self.impact(flight, slot, Moving::to(target, target.pose)));
            }
        }
    }

    fn against_flights(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        self.tree
            .search(0.0, meeting(flight.swept_bounds()), |item, limit| {
                let other = &self.flights[item as usize];
                if flight.slot < other.slot && may_meet(flight, other) {
                    found.extend(self.impact(flight, other.slot, other.moving));
                }
                limit
            });
    }

    fn impact(&self, flight: &Flight<'_>, slot: u32, target: Moving<'_>) -> Option<Impact> {
        let (bullet_tag, target_tag) = (self.storage.tag(flight.slot), self.storage.tag(slot));
        if !(bullet_tag.pairs_with(target_tag) && self.storage.filters_allow(flight.slot, slot)) {
            return None;
        }
        Some(Impact {
            hit: query::impact(flight.moving, target)?,
            bullet: self.storage.id(flight.slot),
            target: self.storage.id(slot),
            sensor: bullet_tag.sensor || target_tag.sensor,
        })
    }
}

/// Paths often cross where the bullets are never there at once. Their relative motion tells.
fn may_meet(one: &Flight<'_>, other: &Flight<'_>) -> bool {
    let shift = one.shift - other.shift;
    let slack = tolerance::band(one.shift.magnitude() + other.shift.magnitude());
    let path = Along::new(
        one.bounds.grown(slack),
        shift.normalized().unwrap_or(Vec2::X),
    );
    path.lower_bound(other.bounds) <= shift.length()
}
