//! Sweeps each bullet from its pose at the last step to its present one.
//!
//! The grids hold every body where it is now. A bullet widens its search of them by the longest ordinary move,
//! and the few bodies that went farther look for the bullets instead.

use std::sync::OnceLock;

use super::traffic::Traffic;
use crate::body::Filter;
use crate::contact::{Impact, Overlap, Touch, Touches};
use crate::grid::{Along, Classes, Interest, QueryVolume};
use crate::math::tree::{Tree, meeting, worth_visiting};
use crate::math::{Bounds, Shifts, Vec2, tolerance};
use crate::query::{self, Hit, Moving};
use crate::shape::Posed;
use crate::work::{Quota, chunks, share};
use crate::world::index::Index;
use crate::world::scenery::{BulletMemo, Images, blend_joint_normal, may_have_bare_line};
use crate::world::storage::{Image, Storage};

/// Bullets swept in one job.
const CHUNK: usize = 64;
/// A bullet is about as much work as entering this many bodies in the grid.
const BULLET_WORK: usize = 64;

/// A bounded body's way from the last step to this one.
struct Flight<'a> {
    slot: u32,
    moving: Moving<'a>,
    /// Holds the body at the start, at every angle that it passes through.
    bounds: Bounds,
    translation: Vec2,
    has_moved: bool,
}

impl<'a> Flight<'a> {
    fn new(slot: u32, storage: &'a Storage) -> Option<Self> {
        let Posed { shape, pose: end } = storage.posed(slot);
        let start = storage.start(slot);
        if !storage.tag(slot).is_enabled() {
            return None;
        }
        let posed = Posed { shape, pose: start };
        let mut bounds = posed.loose_bounds()?;
        if start.rot() != end.rot() {
            let circle = shape.bounding_circle();
            let reach = circle.center.length() + circle.radius + tolerance::band(posed.max_abs());
            bounds = Bounds::around(start.position(), Vec2::splat(reach));
        }
        let translation = end.position() - start.position();
        Some(Self {
            slot,
            moving: Moving::to(posed, end),
            bounds,
            translation,
            has_moved: start != end,
        })
    }

    fn swept_bounds(&self) -> Bounds {
        let Bounds { min, max } = self.bounds;
        let swept = self.bounds.union(Bounds {
            min: min + self.translation,
            max: max + self.translation,
        });
        swept.grown(tolerance::band(swept.max_abs()))
    }
}

/// The bullets of one class of filter, or of one common owner.
struct Class {
    /// The union of their filters.
    filters: Filter,
    /// The owner that they all have, or 0.
    owner: u64,
    /// Their positions among the flights.
    flights: Vec<usize>,
    /// Of their swept bounds. It is built only if something that moved may hit one.
    tree: OnceLock<Tree>,
}

impl Class {
    fn all(flights: &[Flight<'_>], storage: &Storage) -> Vec<Self> {
        let filter = |flight: &Flight<'_>| storage.filter(flight.slot);
        let owner = |flight: &Flight<'_>| storage.exceptions.owner(flight.slot);
        let classes = Classes::new(flights, |it| (filter(it), owner(it)));
        let empty = || Self {
            filters: Filter::NONE,
            owner: 0,
            flights: Vec::new(),
            tree: OnceLock::new(),
        };
        let mut all: Vec<_> = std::iter::repeat_with(empty)
            .take(classes.count())
            .collect();
        for (position, flight) in flights.iter().enumerate() {
            let number = classes.of((filter(flight), owner(flight)));
            let class = &mut all[number];
            class.owner = classes.owner(number);
            class.filters = class.filters.union(filter(flight));
            class.flights.push(position);
        }
        all
    }
}

struct Sweep<'a> {
    storage: &'a Storage,
    index: &'a Index,
    traffic: Traffic,
    /// The bullets in order of slot.
    flights: Vec<Flight<'a>>,
    classes: Vec<Class>,
}

/// Appends every impact, in order of time, unless they pass the quota, in which each has a weight.
pub(super) fn sweep(
    storage: &Storage,
    index: &Index,
    (quota, weight): (&Quota, usize),
    touches: &mut Touches,
) {
    let traffic = Traffic::new(storage, index);
    let is_busy = traffic.drift > 0.0 || !traffic.far.is_empty();
    let mut flights = Vec::with_capacity(storage.bullets.len());
    let all = (storage.bullets.iter()).filter_map(|&slot| Flight::new(slot, storage));
    flights.extend(all.filter(|flight| flight.has_moved || is_busy));
    let sweep = Sweep {
        storage,
        index,
        traffic,
        classes: Class::all(&flights, storage),
        flights,
    };

    let (flights, far) = (&sweep.flights, &sweep.traffic.far);
    let threads = (storage.threads).for_items(flights.len() * BULLET_WORK + far.len());
    let mut found = vec![Vec::new(); threads];
    let mut for_each = |count: usize, find: &(dyn Fn(usize, &mut Vec<Impact>) + Sync)| {
        share(&mut found, chunks(0..count, CHUNK), |found, job| {
            for position in job.take_while(|_| !quota.is_exceeded()) {
                let before = found.len();
                find(position, found);
                quota.add(weight * (found.len() - before));
            }
        });
    };
    for_each(flights.len(), &|position, found| {
        sweep.against_bodies(&flights[position], found);
        sweep.against_flights(&flights[position], found);
    });
    for_each(far.len(), &|position, found| {
        if let Some(target) = Flight::new(far[position], storage) {
            sweep.near(&target, |flight| {
                found.extend(sweep.impact_on_moved(flight, &target, &BulletMemo::default()));
            });
        }
    });

    let Touches {
        impacts, struck, ..
    } = touches;
    struck.extend(found.iter().flatten().map(|impact| {
        let (a, b) = (
            impact.bullet.min(impact.target),
            impact.bullet.max(impact.target),
        );
        Touch {
            pair: Overlap { a, b },
            sensor: impact.sensor,
        }
    }));
    if quota.is_exceeded() {
        return;
    }
    struck.sort_unstable();
    impacts.extend(found.into_iter().flatten());
    impacts.sort_unstable_by(|one, other| {
        let ids = |impact: &Impact| [impact.bullet, impact.target];
        one.time()
            .total_cmp(&other.time())
            .then(ids(one).cmp(&ids(other)))
    });
}

impl Sweep<'_> {
    /// Against all but the bullets that moved and the bodies that went far.
    fn against_bodies(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        let direction = flight.translation.normalized().unwrap_or(Vec2::X);
        let path = Along::new(flight.bounds.grown(self.traffic.drift), direction);
        let mut slots = smallvec::SmallVec::<[u32; 32]>::new();
        let (filter, length) = (
            self.storage.filter(flight.slot),
            flight.translation.length(),
        );
        let owner = self.storage.exceptions.owner(flight.slot);
        let interest = match owner != 0 && self.classes.iter().any(|it| it.owner == owner) {
            true => Some(Interest::Strangers(filter, owner)),
            false => (!self.storage.filters.is_empty()).then_some(Interest::Partners(filter)),
        };
        self.index
            .search(self.storage, &path, length, interest, |slot, limit| {
                if owner == 0 || self.storage.exceptions.owner(slot) != owner {
                    slots.push(slot);
                }
                limit
            });
        slots.sort_unstable();
        slots.dedup();
        let (first, memo) = (found.len(), &BulletMemo::default());
        for &slot in &slots {
            let has_moved = self.storage.start(slot) != self.storage.pose(slot);
            match has_moved.then(|| Flight::new(slot, self.storage)).flatten() {
                Some(target) => {
                    let is_ordinary = !self.storage.tag(slot).is_bullet()
                        && self.traffic.far.binary_search(&slot).is_err();
                    if is_ordinary {
                        found.extend(self.impact_on_moved(flight, &target, memo));
                    }
                }
                None if flight.has_moved => found.extend(self.impact_on_still(flight, slot, memo)),
                None => {}
            }
        }
        let storage = self.storage;
        let is_wall = |&&slot: &&u32| {
            may_have_bare_line(&storage.shapes[slot as usize])
                && storage.may_pair(flight.slot, slot)
                && !storage.tag(slot).is_sensor()
        };
        for impact in found[first..]
            .iter_mut()
            .filter(|_| storage.shapes[flight.slot as usize].is_point())
        {
            let (own, at) = (
                impact.target.slot(),
                Bounds::around(impact.hit.point, Vec2::ZERO),
            );
            let images = |slot: u32| storage.images(slot, || Some(at), 0.0);
            let walls: Images = slots
                .iter()
                .filter(is_wall)
                .flat_map(|&it| images(it))
                .collect();
            let own = images(own).next().unwrap_or(Image::of(own));
            blend_joint_normal(&mut impact.hit, own, direction, &walls, storage);
        }
    }

    fn against_flights(&self, flight: &Flight<'_>, found: &mut Vec<Impact>) {
        if flight.has_moved {
            self.near(flight, |other| {
                if other.has_moved && flight.slot < other.slot {
                    found.extend(self.impact_on_moved(flight, other, &BulletMemo::default()));
                }
            });
        }
    }

    /// Visits the bullets that may meet a body.
    fn near(&self, body: &Flight<'_>, mut visit: impl FnMut(&Flight<'_>)) {
        let (filter, period) = (self.storage.filter(body.slot), &self.storage.period);
        let owner = self.storage.exceptions.owner(body.slot);
        let may_pair = |it: &&Class| it.filters.allows(filter) && (owner == 0 || it.owner != owner);
        for class in self.classes.iter().filter(may_pair) {
            let tree = class.tree.get_or_init(|| {
                let bounds =
                    |&position: &usize| period.cover(self.flights[position].swept_bounds());
                Tree::new(&class.flights.iter().map(bounds).collect::<Vec<_>>())
            });
            tree.search(
                0.0,
                meeting(period.cover(body.swept_bounds())),
                |item, limit| {
                    let flight = &self.flights[class.flights[item as usize]];
                    if owner == 0 || self.storage.exceptions.owner(flight.slot) != owner {
                        visit(flight);
                    }
                    limit
                },
            );
        }
    }

    fn impact_on_moved(
        &self,
        flight: &Flight<'_>,
        target: &Flight<'_>,
        memo: &BulletMemo,
    ) -> Option<Impact> {
        // Paths often cross where the bodies are never there at once. Their relative motion tells.
        let by = flight.translation - target.translation;
        let slack = tolerance::band(flight.translation.max_abs() + target.translation.max_abs());
        let path = Along::new(
            flight.bounds.grown(slack),
            by.normalized().unwrap_or(Vec2::X),
        );
        let hit = |shift: Vec2| {
            let alone = query::impact(flight.moving, target.moving.translated(shift));
            let slot = target.slot;
            self.hit_on_surface(flight, Image { slot, shift }, alone, memo)
        };
        self.earliest(
            flight,
            (&path, by.length()),
            (
                target.slot,
                target.bounds.grown(self.storage.crack_width(target.slot)),
            ),
            hit,
        )
    }

    fn impact_on_still(&self, flight: &Flight<'_>, slot: u32, memo: &BulletMemo) -> Option<Impact> {
        let storage = self.storage;
        let path = Along::new(
            flight.bounds,
            flight.translation.normalized().unwrap_or(Vec2::X),
        );
        let path = (&path, flight.translation.length());
        let hit = |shift: Vec2| {
            let (image, still) = (Image { slot, shift }, storage.image(Image { slot, shift }));
            self.hit_on_surface(
                flight,
                image,
                query::impact(flight.moving, Moving::to(still, still.pose)),
                memo,
            )
        };
        match storage.bounds(slot) {
            Some(bounds) => self.earliest(flight, path, (slot, bounds), hit),
            None if storage.may_pair(flight.slot, slot) => {
                Some(self.impact(flight, slot, hit(Vec2::ZERO)?))
            }
            None => None,
        }
    }

    /// A bullet's hit on a body, given that on the body alone. It differs if the body is in a weld.
    #[inline]
    fn hit_on_surface(
        &self,
        flight: &Flight<'_>,
        target: Image,
        alone: Option<Hit>,
        memo: &BulletMemo,
    ) -> Option<Hit> {
        let Self { storage, index, .. } = *self;
        if !storage.may_have_seam(target.slot) {
            return alone;
        }
        memo.hit(storage, index, (flight.slot, target), alone)
    }

    /// The earliest impact on any image of a target. The path is the bullet's as the target sees it.
    #[inline(always)]
    fn earliest(
        &self,
        flight: &Flight<'_>,
        (path, length): (&Along, f64),
        (slot, bounds): (u32, Bounds),
        hit: impl Fn(Vec2) -> Option<Hit>,
    ) -> Option<Impact> {
        let period = &self.storage.period;
        let hit = |shift: Vec2| {
            let is_near = worth_visiting(path.lower_bound(bounds.shifted(shift)), length);
            (is_near && self.storage.may_pair(flight.slot, slot)).then(|| hit(shift))?
        };
        if period.is_open() {
            return Some(self.impact(flight, slot, hit(Vec2::ZERO)?));
        }
        let (mut first, mut tried, mut limit) = (None::<Hit>, Shifts::NONE, length);
        for lap in 0.. {
            let Some([region, _]) = path.lap(period, lap, limit) else {
                break;
            };
            let shifts = period.shifts(bounds, region);
            for hit in (shifts.clone().filter(|&it| !tried.includes(it))).filter_map(hit) {
                first.take_if(|first| hit.fraction() < first.fraction());
                limit = length * first.get_or_insert(hit).fraction().unwrap_or(0.0);
            }
            tried = shifts;
        }
        Some(self.impact(flight, slot, first?))
    }

    fn impact(&self, flight: &Flight<'_>, slot: u32, hit: Hit) -> Impact {
        let (bullet, target) = (self.storage.tag(flight.slot), self.storage.tag(slot));
        Impact {
            hit,
            bullet: bullet.id(),
            target: target.id(),
            sensor: bullet.is_sensor() || target.is_sensor(),
        }
    }
}
