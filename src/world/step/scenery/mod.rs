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
use crate::work::{Blank, Buffer, PerThread, Rewritable, share};
use crate::world::history::{Detail, Report};
use crate::world::scenery::{ImageContacts, LocalSurface, Welds, weld_reach};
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
                // Each body is listed, and kept by counting it, since a branch could not be guessed.
                let (first, mut due, mut count) = (job * CHUNK, [0_u16; CHUNK], 0);
                let bodies =
                    (nearness.iter_mut().zip(&*clearances)).zip(&self.storage.headers[first..]);
                for (index, ((nearness, clearance), header)) in bodies.enumerate() {
                    let is_fresh = *nearness == Nearness::Fresh;
                    let has_changed =
                        has_moved | is_fresh | self.changes.contains((first + index) as u32);
                    *nearness = if is_fresh { Nearness::Near } else { *nearness };
                    due[count % CHUNK] = index as u16;
                    count += usize::from(
                        (*nearness != Nearness::Far)
                            & has_changed
                            & !clearance.holds(header.center(), self.storage),
                    );
                }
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
            let is_open = clearance.distance > header.radius();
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
        reach: f64,
        worker: &mut Worker,
    ) -> [bool; 2] {
        let (storage, mut probe) = (self.storage, self.storage.posed(slot));
        let detail =
            |other: u32| match storage.tag(slot).is_sensor() || storage.tag(other).is_sensor() {
                true => Detail::Pairs,
                false => self.detail,
            };
        if surface.weld.is_some() {
            let (collides, mut found) = (|other| storage.allows(slot, other), ImageContacts::new());
            let welds = Welds {
                storage,
                index: self.index,
                collides: &collides,
            };
            let bounds = storage.colliders[slot as usize].bounds(storage.tag(slot).kind(), 0.0);
            let is_deep = welds.contacts(
                (surface, reach),
                (probe, bounds),
                (storage.margin, detail(slot)),
                &mut found,
            );
            self.count(surface.members.iter().map(|it| it.image.slot), slot, worker);
            for (image, manifold) in &found {
                // A contact's points lie by the first body of its pair.
                let is_elsewhere = image.slot < slot && image.shift != Vec2::ZERO;
                let manifold = if is_elsewhere {
                    manifold.translated(-image.shift)
                } else {
                    *manifold
                };
                self.write(slot, *image, manifold, &mut worker.found);
            }
            return [!found.is_empty(), is_deep];
        }
        let (image, mut found) = (surface.members[0].image, Manifolds::new());
        if !is_scenery_to(slot, image.slot, storage, self.index) {
            return [false; 2];
        }
        let mut body = storage.image(image);
        if image.slot < slot && image.shift != Vec2::ZERO {
            (body, probe.pose) = (
                storage.posed(image.slot),
                probe.pose.translated(-image.shift),
            );
        }
        if surface
            .collide(storage, [body, probe], reach, &mut found)
            .is_none()
        {
            match detail(image.slot) {
                Detail::Contacts => found = narrow::collide(body, probe, storage.margin),
                Detail::Pairs => found.extend(
                    narrow::touches(body, probe, storage.margin).then_some(Contact::BLANK.manifold),
                ),
            }
        }
        self.count([image.slot].into_iter(), slot, worker);
        for manifold in &found {
            self.write(slot, image, *manifold, &mut worker.found);
        }
        [!found.is_empty(), false]
    }

    #[inline(always)]
    fn count(&self, mut members: impl Iterator<Item = u32>, slot: u32, worker: &mut Worker) {
        let is_new =
            usize::from(self.changes.contains(slot) || members.any(|it| self.changes.contains(it)));
        worker.stats.candidates += is_new;
        worker.stats.exact_tests += is_new;
    }

    /// The manifold's normal points out of the scenery.
    #[inline(always)]
    fn write(&self, slot: u32, other: Image, manifold: Manifold, report: &mut Report) {
        if !self.changes.contains_either(Pair::new(slot, other.slot)) {
            return;
        }
        let [own, scenery] = [slot, other.slot].map(|it| self.storage.tag(it));
        let (a, b, manifold, shift) = match other.slot < slot {
            true => (scenery.id(), own.id(), manifold, Vec2::ZERO - other.shift),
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
