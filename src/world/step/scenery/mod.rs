//! The pairs of a moving body with scenery. They are tested body by body, against the few segments
//! that each body keeps, and are then merged into the report.

mod kept;
mod vicinity;

use std::sync::Arc;

pub(crate) use kept::Vicinities;

use super::Stats;
use super::narrow::Phase;
use crate::contact::{Contact, Overlap};
use crate::grid::Pair;
use crate::math::{Vec2, max, min, prefetch};
use crate::narrow::{self, Manifold, Manifolds};
use crate::shape::Kind;
use crate::work::{Blank, Buffer, PerThread, Rewritable, compact, share};
use crate::world::history::{Detail, Report};
use crate::world::scenery::{LocalSurface, WeldTest, Welds, weld_reach};
use crate::world::storage::Image;
use kept::Nearness;
use vicinity::{Clearance, TRAVEL, Vicinity, is_scenery_to};

/// Slots in one job.
const CHUNK: usize = 512;
/// A body's vicinity is asked for so many bodies before it is needed.
const AHEAD: usize = 4;
/// A body near scenery is about as much work as entering this many in the grid.
const BODY_WORK: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Scratch {
    workers: PerThread<Worker>,
    /// Each result's pair, its worker, and its position in that worker's list.
    order: Buffer<(Pair, u32, u32)>,
    /// How many bodies the last step tested.
    tested: usize,
}

#[derive(Default)]
struct Worker {
    found: Report,
    stats: Stats,
    tested: usize,
}

impl Phase<'_> {
    pub(super) fn run_scenery(
        &self,
        vicinities: &mut Vicinities,
        scratch: &mut Scratch,
        report: &mut Report,
        stats: &mut Stats,
    ) {
        if vicinities.kept.is_empty() {
            return;
        }
        let skins = vicinities
            .moving
            .iter()
            .map(|&it| self.index.anchors.skin(it));
        let drift = TRAVEL * skins.fold(0.0, max);
        let has_moved = vicinities
            .moving
            .iter()
            .any(|&it| self.changes.contains(it));
        let workers = (scratch.workers)
            .for_threads(self.storage.threads.for_items(scratch.tested * BODY_WORK));
        for worker in workers.iter_mut() {
            worker.found.clear();
            (worker.stats, worker.tested) = Default::default();
        }
        let jobs = (vicinities.nearness.chunks_mut(CHUNK))
            .zip(vicinities.clearances.chunks_mut(CHUNK))
            .zip(vicinities.kept.chunks_mut(CHUNK));
        share(
            workers,
            jobs.enumerate(),
            |worker, (job, ((nearness, clearances), kept))| {
                // With no early exit, this compares a vector at a time.
                let is_far = nearness
                    .iter()
                    .fold(true, |all, &it| all & (it == Nearness::Far));
                if is_far || self.quota.is_exceeded() {
                    return;
                }
                let (first, mut due) = (job * CHUNK, [0_u16; CHUNK]);
                let count =
                    self.list_due(first, nearness, clearances, (has_moved, drift), &mut due);
                let before = worker.found.touches.len();
                for (position, index) in due[..count].iter().map(|&it| usize::from(it)).enumerate()
                {
                    let later = due[..count]
                        .get(position + AHEAD)
                        .and_then(|&it| kept[usize::from(it)].as_deref());
                    later.into_iter().for_each(prefetch);
                    nearness[index] = self.test_body(
                        (first + index) as u32,
                        &mut kept[index],
                        &mut clearances[index],
                        drift,
                        worker,
                    );
                }
                worker.tested += count;
                self.quota.add(worker.found.touches.len() - before);
            },
        );

        scratch.tested = workers.iter().map(|it| it.tested).sum();
        workers.iter().for_each(|it| stats.add(&it.stats));
        let (order, workers) = (&mut scratch.order, &*workers);
        let found = |worker: u32| &workers[worker as usize].found;
        sort(order, workers, |it| &it.touches.sensed);
        merge(&mut report.touches.sensed, None, order, |it, at| {
            (found(it).touches.sensed[at], None)
        });
        sort(order, workers, |it| &it.touches.solid);
        let contacts = Some(&mut report.contacts).filter(|_| self.detail == Detail::Contacts);
        merge(&mut report.touches.solid, contacts, order, |it, at| {
            (found(it).touches.solid[at], found(it).contacts.get(at))
        });
    }

    /// Lists the bodies of a job that must be tested, and returns how many. Each is written, and kept
    /// by counting it, since a branch could not be guessed.
    #[inline(always)]
    fn list_due(
        &self,
        first: usize,
        nearness: &mut [Nearness],
        clearances: &[Clearance],
        (has_scenery_moved, drift): (bool, f64),
        due: &mut [u16; CHUNK],
    ) -> usize {
        let (storage, mut count) = (self.storage, 0);
        for (index, (&nearness, &stamp)) in nearness
            .iter()
            .zip(&self.changes.stamps[first..])
            .enumerate()
        {
            let has_changed =
                has_scenery_moved | (nearness == Nearness::Fresh) | (stamp == self.changes.now);
            due[count % CHUNK] = index as u16;
            count += usize::from((nearness != Nearness::Far) & has_changed);
        }
        compact(&mut due[..count], |index| {
            let (index, slot) = (usize::from(index), first + usize::from(index));
            let (clearance, center) = (&clearances[index], storage.headers[slot].center());
            if nearness[index] == Nearness::Fresh {
                // It need not be looked at again until it, or the scenery, leaves its skin.
                let travel = self
                    .index
                    .anchors
                    .travel(slot as u32, storage.pose(slot as u32))
                    + drift;
                let is_far = clearance.holds(center, travel, storage);
                nearness[index] = if is_far {
                    Nearness::Far
                } else {
                    Nearness::Near
                };
            }
            !clearance.holds(center, 0.0, storage)
        })
    }

    #[inline(always)]
    fn test_body(
        &self,
        slot: u32,
        kept: &mut Option<Arc<Vicinity>>,
        clearance: &mut Clearance,
        drift: f64,
        worker: &mut Worker,
    ) -> Nearness {
        let (storage, header) = (self.storage, &self.storage.headers[slot as usize]);
        if !header.tag().is_mobile() {
            return Nearness::Far;
        }
        let (center, was_clear) = (header.center(), clearance.distance > 0.0);
        let reach = weld_reach(header.radius(), center, storage.margin);
        let known = |it: &Vicinity| {
            let surfaces = it.surfaces.iter().map(|it| it.known_about(storage, center));
            surfaces.fold(it.window.room_about(center), min)
        };
        let mut room = kept.as_deref().map_or(0.0, known) - reach;
        if room <= 0.0 {
            let is_open = clearance.distance > f64::from(clearance.room);
            room = known(kept.insert(Arc::new(Vicinity::new(
                slot, storage, self.index, drift, is_open,
            )))) - reach;
        }
        let surfaces = kept.as_deref().map_or(&[][..], |it| &it.surfaces);

        // The shape reaches a third less far than its contacts depend on.
        let gap = |it: &LocalSurface| {
            it.distance(storage, center, reach + room) - (reach - 0.5 * header.radius())
        };
        let (mut least, mut nearness) = (room + 0.5 * header.radius(), Nearness::Near);
        for surface in surfaces {
            // Whichever was so the last time is likely to be so again.
            let mut own = if was_clear || surfaces.len() > 1 {
                gap(surface)
            } else {
                0.0
            };
            if own <= 0.0 {
                let [touches, is_deep] = self.test_surface(slot, surface, reach, worker);
                own = if touches || was_clear {
                    0.0
                } else {
                    gap(surface)
                };
                nearness = if is_deep { Nearness::Deep } else { nearness };
            }
            least = min(least, own);
        }

        // A weld with several members is dropped if one moves, and so stands still in the world.
        let is_still = |it: &LocalSurface| {
            it.weld.is_some() && !(it.follows_body(storage) && storage.period.is_open())
        };
        let body = match surfaces {
            [only] if !is_still(only) && storage.period.is_open() => only.members[0].image.slot,
            _ => 0,
        };
        let is_fixed = |it: &LocalSurface| {
            it.weld.is_some() || storage.tag(it.members[0].image.slot).is_fixed()
        };
        let holds = body != 0 || surfaces.iter().all(is_fixed);
        *clearance = Clearance {
            center,
            // Rounded down.
            room: (0.999 * room) as f32 * f32::from(holds),
            body,
            local: if body == 0 {
                center
            } else {
                storage.pose(body).apply_inverse(center)
            },
            distance: max(least, 0.0),
        };
        nearness
    }

    /// Returns whether the body touches, and whether that depends on what is beyond the window.
    #[inline(always)]
    fn test_surface(
        &self,
        slot: u32,
        surface: &LocalSurface,
        known: f64,
        worker: &mut Worker,
    ) -> [bool; 2] {
        let (storage, mut probe) = (self.storage, self.storage.posed(slot));
        let (tag, is_weld) = (storage.tag(slot), surface.weld.is_some());
        let (mut found, report) = (Manifolds::new(), &mut worker.found);
        let detail = if tag.is_sensor() {
            Detail::Pairs
        } else {
            self.detail
        };
        let is_new = self.changes.contains(slot)
            || surface
                .members
                .iter()
                .any(|it| self.changes.contains(it.image.slot));
        worker.stats.candidates += usize::from(is_new);
        worker.stats.exact_tests += usize::from(is_new);

        if surface.follows_body(storage) && tag.kind() <= Kind::Hull {
            let image = surface.members[0].image;
            if !(is_weld || is_scenery_to(slot, image.slot, storage, self.index)) {
                return [false; 2];
            }
            // A pair is tested where its first body is.
            let (mut body, moves_probe) = (
                storage.image(image),
                image.slot < slot && image.shift != Vec2::ZERO,
            );
            if moves_probe && !is_weld {
                (body, probe.pose) = (
                    storage.posed(image.slot),
                    probe.pose.translated(-image.shift),
                );
            }
            let is_settled = !(moves_probe && is_weld)
                && surface
                    .collide(storage, [body, probe], known, &mut found)
                    .is_some();
            if !(is_settled || is_weld) {
                match detail == Detail::Pairs || storage.tag(image.slot).is_sensor() {
                    true => found.extend(
                        narrow::touches(body, probe, storage.margin)
                            .then_some(Contact::BLANK.manifold),
                    ),
                    false => found = narrow::collide(body, probe, storage.margin),
                }
            }
            if is_settled || !is_weld {
                found
                    .iter()
                    .for_each(|it| self.write(slot, image, it, report));
                return [!found.is_empty(), false];
            }
        }

        let mut test = WeldTest {
            welds: Welds {
                storage,
                index: self.index,
                collides: &|other| storage.allows(slot, other),
            },
            surface,
            known,
            probe,
            bounds: storage.colliders[slot as usize].bounds(tag.kind(), storage.margin),
            margin: storage.margin,
            detail,
            has_left_window: false,
        };
        let mut touches = false;
        test.run(&mut |image, manifold| {
            touches = true;
            match image.slot < slot && image.shift != Vec2::ZERO {
                true => self.write(slot, image, &manifold.translated(-image.shift), report),
                false => self.write(slot, image, manifold, report),
            }
        });
        [touches, test.has_left_window]
    }

    /// The manifold's normal points out of the scenery.
    #[inline(always)]
    fn write(&self, slot: u32, other: Image, manifold: &Manifold, report: &mut Report) {
        if !self.changes.contains_either(Pair::new(slot, other.slot)) {
            return;
        }
        let [own, scenery] = [slot, other.slot].map(|it| self.storage.tag(it));
        let (a, b, manifold, shift) = match other.slot < slot {
            true => (scenery.id(), own.id(), *manifold, Vec2::ZERO - other.shift),
            false => (own.id(), scenery.id(), manifold.flipped(), other.shift),
        };
        let pair = Overlap { a, b };
        if own.is_sensor() || scenery.is_sensor() {
            push_once(&mut report.touches.sensed, pair);
        } else if self.detail == Detail::Pairs {
            push_once(&mut report.touches.solid, pair);
        } else {
            report.touches.solid.push(pair);
            report.contacts.push(Contact {
                a,
                b,
                manifold,
                shift,
            });
        }
    }
}

/// A pair's results come together.
#[inline(always)]
fn push_once(pairs: &mut Rewritable<Overlap>, pair: Overlap) {
    if pairs.last() != Some(&pair) {
        pairs.push(pair);
    }
}

/// Lists the workers' results in order of pair.
fn sort(
    order: &mut Buffer<(Pair, u32, u32)>,
    workers: &[Worker],
    list: fn(&Report) -> &Rewritable<Overlap>,
) {
    order.clear();
    for (worker, number) in workers.iter().zip(0..) {
        order.extend(
            (list(&worker.found).iter().zip(0..)).map(|(&pair, at)| (pair.into(), number, at)),
        );
    }
    order.sort_unstable();
}

/// Merges results into a sorted list, from the back so that it needs no other room.
fn merge<'a>(
    pairs: &mut Rewritable<Overlap>,
    mut contacts: Option<&mut Rewritable<Contact>>,
    order: &[(Pair, u32, u32)],
    result: impl Fn(u32, usize) -> (Overlap, Option<&'a Contact>),
) {
    let mut end = pairs.len();
    contacts
        .iter_mut()
        .for_each(|it| _ = it.append(order.len()));
    pairs.append(order.len());
    let (pairs, mut contacts) = (&mut pairs[..], contacts.map(|it| &mut it[..]));
    for (before, &(pair, worker, position)) in order.iter().enumerate().rev() {
        let later = pairs[..end]
            .iter()
            .rev()
            .take_while(|&&it| Pair::from(it) > pair);
        let (at, (overlap, contact)) = (end - later.count(), result(worker, position as usize));
        debug_assert!(
            at == 0 || Pair::from(pairs[at - 1]) != pair,
            "a pair takes one way"
        );
        if at < end {
            pairs.copy_within(at..end, at + before + 1);
            (contacts.iter_mut()).for_each(|it| it.copy_within(at..end, at + before + 1));
        }
        pairs[at + before] = overlap;
        if let Some(contacts) = &mut contacts {
            contacts[at + before] = *contact.unwrap_or(&Contact::BLANK);
        }
        end = at;
    }
}
