//! The pairs of a moving body with scenery. They are tested body by body, against the few segments
//! that each body keeps, and are then merged into the report.

mod body;
mod kept;
mod merge;
mod vicinity;

pub(crate) use kept::Vicinities;

use super::Stats;
use super::narrow::Phase;
use crate::grid::Pair;
use crate::math::{max, prefetch};
use crate::work::{Buffer, PerThread, compact, share};
use crate::world::history::{Detail, Report};
use kept::Nearness;
use merge::{merge, sort};
use vicinity::{Clearance, TRAVEL};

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

/// What has become of the scenery since the last step.
#[derive(Clone, Copy)]
struct SceneryChange {
    /// Whether any that is not fixed has.
    has_moved: bool,
    has_changed: bool,
    /// None goes farther than this and keeps its entry.
    drift: f64,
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
        let scenery = SceneryChange {
            has_moved,
            has_changed: has_moved || vicinities.has_fixed_changed,
            drift,
        };
        let workers = (scratch.workers)
            .for_threads(self.storage.threads.for_items(scratch.tested * BODY_WORK));
        for worker in workers.iter_mut() {
            worker.found.reset(self.layout);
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
                let count = self.list_due(first, nearness, clearances, scenery, &mut due);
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
            (found(it).touches.sensed[at], &found(it).contacts)
        });
        sort(order, workers, |it| &it.touches.solid);
        let contacts = Some(&mut report.contacts).filter(|_| self.detail == Detail::Contacts);
        merge(&mut report.touches.solid, contacts, order, |it, at| {
            (found(it).touches.solid[at], &found(it).contacts)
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
        scenery: SceneryChange,
        due: &mut [u16; CHUNK],
    ) -> usize {
        let (storage, mut count) = (self.storage, 0);
        for (index, (&nearness, &stamp)) in nearness
            .iter()
            .zip(&self.changes.stamps[first..])
            .enumerate()
        {
            let has_changed =
                scenery.has_moved | (nearness == Nearness::Fresh) | (stamp == self.changes.now);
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
                    + scenery.drift;
                let is_far = clearance.holds(center, travel, storage);
                nearness[index] = if is_far {
                    Nearness::Far
                } else {
                    Nearness::Near
                };
            }
            !clearance.holds(center, 0.0, storage)
                & (scenery.has_changed | self.changes.contains(slot as u32))
        })
    }
}
