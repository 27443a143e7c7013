//! The step: grid, candidate pairs, bounding circles, dispatch table, sorted contacts.

mod block;
mod bullets;
mod candidates;
mod circles;
mod contacts;
mod reuse;
mod sort;
mod stats;

pub use stats::Stats;

use super::World;
use crate::contact::Contacts;
use crate::grid::{Builder, PairFinder};
use crate::work::{Crew, threads_for};
use candidates::Scene;
use contacts::Tester;

/// Memory that a step reuses. It carries no results from one step to the next.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    builder: Builder,
    finders: Crew<PairFinder>,
    testers: Crew<Tester>,
}

impl World {
    /// Finds every contact among the bodies as they are now.
    ///
    /// The result depends on nothing but their present state: it is the same, bit for bit, for any
    /// thread count, cell size, CPU and history. Large steps run on the caller's rayon pool.
    pub fn step(&mut self) -> Contacts {
        let Self {
            storage,
            index,
            history,
            scratch,
            stats,
        } = self;
        if index.changes() == 0 && history.latest.impacts().is_empty() {
            history.repeat();
            *stats = stats.repeated();
            return history.latest.clone();
        }
        history.advance();
        let report = history.latest.recycled();
        let finders = scratch.finders.hire(threads_for(index.changes()));

        index.begin_step(storage, &mut scratch.builder);
        let scene = Scene {
            storage,
            index,
            previous: &history.previous,
        };
        let candidates = candidates::find(&scene, stats, finders);
        *stats = contacts::test(&scene, &candidates, &mut scratch.testers, report);
        index.end_step();

        if !storage.bullets.is_empty() {
            bullets::sweep(storage, index, &mut report.impacts);
            storage.restart_sweeps();
        }
        stats.describe_grid(index);
        history.latest.clone()
    }

    /// Counts from the last step.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
