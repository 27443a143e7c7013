//! Sweeps each bullet from its pose at the last step to its present one.
//!
//! The grids hold present poses. A bullet widens its search of them by the longest ordinary move,
//! and the few bodies that went farther look for the bullets instead.

use crate::contact::Impact;
use crate::grid::{Along, Seek};
use crate::math::tree::{Tree, meeting};
use crate::math::{Bounds, Vec2, max, min, tolerance};
use crate::narrow::Fields;
use crate::query::{self, Moving};
use crate::shape::Posed;
use crate::work::{share, threads_for};
use crate::world::index::Index;
use crate::world::storage::Storage;
use crate::world::trails::Trail;

/// Bullets swept in one job.
const CHUNK: usize = 64;
/// A bullet is about as much work as entering this many bodies in the grid.
const BULLET_WORK: usize = 64;
/// How many moves are looked at to tell what an ordinary one is.
const SAMPLES: usize = 32;

/// A bounded body's way from the last step to this one.
struct Flight<'a> {
    slot: u32,
    moving: Moving<'a>,
    /// Holds the body at the start, at every angle that it passes through.
    bounds: Bounds,
    shift: Vec2,
    has_moved: bool,
}

impl<'a> Flight<'a> {
    fn new(slot: u32, storage: &'a Storage) -> Option<Self> {
        let Posed { shape, pose: end } = storage.posed(slot);
        let start = storage.trails.start(slot).unwrap_or(end);
        if !storage.tag(slot).is_enabled() {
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
            has_moved: start != end,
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

/// The moves since the last step, parted into the ordinary and the far.
struct Traffic {
    /// No ordinary body was ever farther than this from where it is now, along either axis.
    drift: f64,
    /// In order of slot. Bullets are left out.
    far: Vec<u32>,
}

impl Traffic {
    /// Where the line is drawn changes the cost alone.
    fn new(storage: &Storage) -> Self {
        let trails = storage.trails.all();
        let extent = |trail: &Trail| Fields::new(storage.colliders[trail.slot as usize].0).extent();
        let drift = |trail: &Trail| {
            let (start, end) = (trail.start, storage.colliders[trail.slot as usize].pose());
            let chord = start.rot().apply(Vec2::X) - end.rot().apply(Vec2::X);
            // The shorter arc is less than twice its chord.
            let swing = 2.0 * min(chord.x.abs() + chord.y.abs(), 1.0) * extent(trail);
            (end.position() - start.position()).magnitude() + swing
        };
        let is_target = |trail: &&Trail| !storage.bullets.contains(&trail.slot);
        let samples = trails.iter().step_by(trails.len() / SAMPLES + 1);
        let mut limits: Vec<f64> = (samples.filter(is_target))
            .map(|trail| 2.0 * drift(trail) + extent(trail))
            .collect();
        limits.sort_unstable_by(f64::total_cmp);
        // A handful of bodies, however far they go, should not widen every search.
        let limit = match limits.len() {
            count if count < SAMPLES / 4 => 0.0,
            count => limits[count / 2],
        };

        let (mut longest, mut far) = (0.0, Vec::new());
        for trail in trails {
            let drift = drift(trail);
            if drift <= limit {
                longest = max(longest, drift);
            } else if is_target(&trail) {
                far.push(trail.slot);
            }
        }
        far.sort_unstable();
        Self {
            drift: longest * (1.0 + tolerance::ALONG),
            far,
        }
    }
}

struct Airspace<'a> {
    storage: &'a Storage,
    index: &'a Index,
    traffic: Traffic,
    /// The bullets in order of slot, with a tree of their swept bounds.
    flights: Vec<Flight<'a>>,
    tree: Tree,
}

/// Appends every impact, in order of time.
pub(super) fn sweep(storage: &Storage, index: &Index, impacts: &mut Vec<Impact>) {
    let traffic = Traffic::new(storage);
    let is_busy = traffic.drift > 0.0 || !traffic.far.is_empty();
    let flights: Vec<_> = (storage.bullets.iter())
        .filter_map(|&slot| Flight::new(slot, storage))
        .filter(|flight| flight.has_moved || is_busy)
        .collect();
    let tree = Tree::new(&flights.iter().map(Flight::swept_bounds).collect::<Vec<_>>());
    let airspace = Airspace {
        storage,
        index,
        traffic,
        flights,
        tree,
    };

    let far = &airspace.traffic.far;
    let mut found = vec![Vec::new(); threads_for(airspace.flights.len() * BULLET_WORK + far.len())];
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
    share(&mut found, far.chunks(CHUNK), |found, slots| {
        for target in slots.iter().filter_map(|&slot| Flight::new(slot, storage)) {
            airspace.near(&target, |flight| {
                found.extend(airspace.impact(flight, target.slot, target.moving));
            });
        }
    });
    impacts.extend(found.into_iter().flatten());
    impacts.sort_unstable_by(|one, other| {
        let ids = |impact: &Impact| [impact.bullet, impact.target];
        one.time()
            .total_cmp(&other.time())
            .then(ids(one).cmp(&ids(other)))
    });
}

impl Airspace<'_> {
    /// Against all but the bullets that moved and the bodies that went far.
    fn against_bodies(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        let direction = flight.shift.normalized().unwrap_or(Vec2::X);
        let path = Along::new(flight.bounds.grown(self.traffic.drift), direction);
        let mut slots = smallvec::SmallVec::<[u32; 32]>::new();
        self.index
            .search(self.storage, &path, flight.shift.length(), |slot, limit| {
                slots.push(slot);
                limit
            });
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            let present = self.storage.posed(slot);
            let has_moved = (self.storage.trails.start(slot)).is_some_and(|it| it != present.pose);
            match has_moved.then(|| Flight::new(slot, self.storage)).flatten() {
                Some(target) => {
                    let is_ordinary = !self.storage.bullets.contains(&slot)
                        && self.traffic.far.binary_search(&slot).is_err();
                    if is_ordinary && may_meet(flight, &target) {
                        found.extend(self.impact(flight, slot, target.moving));
                    }
                }
                None if flight.has_moved => {
                    found.extend(self.impact(flight, slot, Moving::to(present, present.pose)));
                }
                None => {}
            }
        }
    }

    fn against_flights(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        if flight.has_moved {
            self.near(flight, |other| {
                if other.has_moved && flight.slot < other.slot {
                    found.extend(self.impact(flight, other.slot, other.moving));
                }
            });
        }
    }

    /// Visits the bullets that may meet a body.
    fn near(&self, body: &Flight<'_>, mut visit: impl FnMut(&Flight<'_>)) {
        self.tree
            .search(0.0, meeting(body.swept_bounds()), |item, limit| {
                let flight = &self.flights[item as usize];
                if may_meet(body, flight) {
                    visit(flight);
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

/// Paths often cross where the bodies are never there at once. Their relative motion tells.
fn may_meet(one: &Flight<'_>, other: &Flight<'_>) -> bool {
    let shift = one.shift - other.shift;
    let slack = tolerance::band(one.shift.magnitude() + other.shift.magnitude());
    let path = Along::new(
        one.bounds.grown(slack),
        shift.normalized().unwrap_or(Vec2::X),
    );
    path.lower_bound(other.bounds) <= shift.length()
}
