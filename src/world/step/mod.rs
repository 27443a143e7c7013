//! The step: grid, kept candidate pairs, bounding circles, dispatch table, sorted contacts.

mod broad;
mod bullets;
mod limit;
mod narrow;
mod reuse;
mod scenery;
mod shifts;
mod stats;
mod traffic;

pub(super) use broad::Candidates;
pub(super) use limit::DEFAULT_CONTACT_LIMIT;
pub(super) use scenery::Vicinities;
pub use stats::Stats;

use super::World;
use super::history::Detail;
use super::poses::Moves;
use super::tiles::TileEdits;
use crate::contact::{Contacts, Pairs};
use crate::error::{Error, Result};
use crate::work::{PerThread, Quota, Threads, phase};
use limit::Limit;

/// Memory that steps and bulk calls reuse. It carries no results from one to the next.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub moves: PerThread<Moves>,
    broad: broad::Scratch,
    testers: PerThread<narrow::Tester>,
    scenery: scenery::Scratch,
    reuse: reuse::Reuse,
    shifts: shifts::Scratch,
}

impl World {
    /// Finds every contact among the bodies as they are now.
    ///
    /// The result depends on nothing but their present state: it is the same, bit for bit, for any
    /// thread count, cell size, CPU and history. Large steps get help from the caller's rayon pool,
    /// but never wait for it.
    ///
    /// # Panics
    /// Past the [contact limit](World::with_contact_limit), as with 6,000 bodies on one spot. The
    /// message is the error of [`World::try_step`], and the world is as it was.
    #[track_caller]
    pub fn step(&mut self) -> Contacts {
        or_panic(self.try_step())
    }

    /// A [step](World::step) that finds which bodies touch, but not where or how deep. It has the
    /// same pairs, overlaps, impacts and events, and the two can be mixed from step to step.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut world = World::new();
    /// for x in [0.0, 0.9, 5.0] {
    ///     world.insert(Body::new(Shape::circle(0.5)?, Pose::at([x, 0.0])))?;
    /// }
    /// let mut neighbours = [0; 3];
    /// for pair in &world.step_pairs() {
    ///     neighbours[pair.a().index()] += 1;
    ///     neighbours[pair.b().index()] += 1;
    /// }
    /// assert_eq!(neighbours, [1, 1, 0]);
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Panics
    /// Past the [contact limit](World::with_contact_limit), as [`World::step`] does.
    #[track_caller]
    pub fn step_pairs(&mut self) -> Pairs {
        or_panic(self.try_step_pairs())
    }

    /// A [step](World::step) that returns an error past the [contact limit](World::with_contact_limit).
    ///
    /// # Errors
    /// If the contacts, overlaps and impacts together are more than the limit. The error says where
    /// the bodies are most crowded. The world and its events are then as they were.
    pub fn try_step(&mut self) -> Result<Contacts> {
        self.advance(Detail::Contacts)?;
        Ok(self.history.contacts())
    }

    /// [`World::step_pairs`], with the error of [`World::try_step`].
    ///
    /// # Errors
    /// If the pairs, overlaps and impacts together are more than the limit. A pair counts once for
    /// each of its [images](Pairs::images).
    pub fn try_step_pairs(&mut self) -> Result<Pairs> {
        self.advance(Detail::Pairs)?;
        Ok(self.history.pairs())
    }

    /// Counts from the last step.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn advance(&mut self, detail: Detail) -> Result<()> {
        self.retest_near_changed_scenery();
        let limit = Limit::new(self.contact_limit, &self.storage, detail);
        let (latest, is_same_detail) = (&self.history.latest, detail == self.history.detail);
        let still_holds = is_same_detail && latest.len() <= limit.count;
        if still_holds && self.changes.is_empty() && latest.impacts.is_empty() {
            self.history.quiet = true;
            self.storage.trails.clear();
            self.stats = self.stats.repeated();
            return Ok(());
        }
        let is_huge = latest.len() + limit.impact_weight * latest.impacts.len() > limit.huge;
        if is_huge {
            self.history.forget_contacts();
            self.scratch = Scratch::default();
        }
        if !still_holds || is_huge {
            self.retest_mobile();
        }
        let result = phase!("step", self.run_pipeline(detail, limit));
        if result.is_err() {
            self.expire_all();
            self.shrink_to_fit();
        }
        result
    }

    fn run_pipeline(&mut self, detail: Detail, limit: Limit) -> Result<()> {
        let Self {
            storage,
            changes,
            index,
            candidates,
            history,
            scratch,
            vicinities,
            stats: last,
            ..
        } = self;
        let refusal = |slot: u32| Error::TooManyContacts {
            limit: limit.count,
            near: storage.pose(slot).position().into(),
        };

        index.begin_step(storage, changes, last.candidates);
        (candidates.update(storage, index, vicinities, &mut scratch.broad, limit.count))
            .map_err(refusal)?;

        let layout = storage.layout();
        let mut report = history.blank_report(changes.any_rest(), layout);
        let quota = Quota::new(limit.count);
        let phase = narrow::Phase {
            storage,
            index,
            changes,
            candidates,
            detail,
            layout,
            quota: &quota,
        };
        let testers = &mut scratch.testers;
        // What a helper finds is held twice until it is joined on.
        let threads = if candidates.len() > limit.huge {
            Threads::ONE
        } else {
            storage.threads
        };
        let mut stats = phase!(
            "contacts",
            phase.run(threads, last.effort, testers, &mut report)
        );
        phase!(
            "contacts",
            phase.run_scenery(vicinities, &mut scratch.scenery, &mut report, &mut stats)
        );
        if !storage.bullets.is_empty() {
            let touches = &mut report.touches;
            phase!(
                "bullets",
                bullets::sweep(storage, index, (&quota, limit.impact_weight), touches)
            );
        }
        let (reuse, least) = (&mut scratch.reuse, storage.headroom());
        quota.add(phase!(
            "contacts",
            reuse.plan(history, &report, changes, storage)
        ));
        if !quota.is_exceeded() {
            stats.reused_contacts =
                phase!("contacts", reuse.merge(history, &mut report, detail, least));
            // Merging pairs alone leaves the history as it was, so the step may yet be refused.
            if detail == Detail::Pairs && layout.shifts {
                let touches = &mut report.touches;
                phase!(
                    "contacts",
                    shifts::find(storage, &mut scratch.shifts, touches)
                );
                quota.add(touches.further_images.len());
            }
        }
        if quota.is_exceeded() {
            let struck = report.touches.struck.iter().map(|touch| touch.pair.into());
            let found = report.touches.solid.iter().chain(&*report.touches.sensed);
            let pairs =
                (candidates.iter().copied().chain(struck)).chain(found.map(|&it| it.into()));
            return Err(refusal(broad::most_crowded(pairs, storage)));
        }

        stats.contacts = report.touches.solid.len();
        report.settle(least);
        *last = stats.with_grid(index);
        history.advance(report, detail);
        changes.clear();
        storage.trails.clear();
        Ok(())
    }

    /// A pair's contacts also depend on the tiles and the welded bodies about it.
    fn retest_near_changed_scenery(&mut self) {
        let tiles = TileEdits::new(std::mem::take(&mut self.tile_edits), &self.storage);
        let mut slots =
            (self.vicinities).drop_stale(&self.storage, &self.index, &self.changes, &tiles);
        self.find_near_tile_edits(&tiles, &mut slots);
        slots.into_iter().for_each(|slot| self.retest(slot));
    }

    fn retest_mobile(&mut self) {
        for slot in 0..self.storage.slot_count() as u32 {
            if self.storage.tag(slot).is_mobile() {
                self.retest(slot);
            }
        }
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[cfg(all(test, feature = "parallel"))]
mod tests {
    use crate::{Body, Pose, Shape, World};

    /// How many threads search and test in the first step of a row of touching discs.
    fn threads_used(bodies: u32, most: usize) -> [usize; 2] {
        let mut world = World::new().with_max_threads(most);
        for index in 0..bodies {
            let pose = Pose::at([index % 200, index / 200].map(f64::from));
            (world.insert(Body::new(Shape::circle(0.6).unwrap(), pose))).unwrap();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        pool.unwrap().install(|| world.step());
        let scratch = &world.scratch;
        [scratch.broad.most_threads(), scratch.testers.most_threads()]
    }

    #[test]
    fn threads_follow_the_work_up_to_the_cap() {
        assert_eq!(threads_used(100, 9), [1, 1]);
        assert_eq!(threads_used(40_000, 9), [4, 4]);
        assert_eq!(threads_used(40_000, 2), [2, 2]);
    }
}
