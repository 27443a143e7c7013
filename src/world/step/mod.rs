//! The step: grid, candidate pairs, bounding circles, dispatch table, sorted contacts.

mod block;
mod bullets;
mod candidates;
mod circles;
mod contacts;
mod discs;
mod findings;
mod inputs;
mod reuse;
mod sort;
mod stats;
mod stretch;

pub use stats::Stats;

use super::World;
use crate::contact::Contacts;
use crate::grid::{Builder, PairFinder};
use crate::work::{Crew, phase};
use contacts::Tester;
use inputs::Inputs;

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
        if self.index.changes() == 0 && self.history.latest.impacts().is_empty() {
            self.history.repeat();
            self.stats = self.stats.repeated();
        } else {
            phase!("step", self.run_pipeline());
        }
        self.history.latest.clone()
    }

    fn run_pipeline(&mut self) {
        let Self {
            storage,
            index,
            history,
            scratch,
            stats,
        } = self;
        history.advance();
        let (previous, report) = (&history.previous, history.latest.recycled());

        phase!("grid", index.begin_step(storage, &mut scratch.builder));
        let inputs = Inputs {
            storage,
            index,
            previous,
        };
        let candidates = phase!(
            "candidates",
            candidates::find(&inputs, stats, &mut scratch.finders)
        );
        *stats = phase!(
            "contacts",
            contacts::test(&inputs, &candidates, &mut scratch.testers, report)
        );
        index.end_step();
        stats.describe_grid(index);

        if !storage.bullets.is_empty() {
            phase!(
                "bullets",
                bullets::sweep(storage, index, &mut report.impacts)
            );
        }
        storage.trails.clear();
    }

    /// Counts from the last step.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

#[cfg(all(test, feature = "parallel"))]
mod tests {
    use crate::{Body, Pose, Shape, World};

    /// How many threads search and test in the first step of a world with no contacts.
    fn threads_hired(bodies: u32) -> [usize; 2] {
        let mut world = World::new();
        for index in 0..bodies {
            let pose = Pose::at([index % 200, index / 200].map(f64::from));
            world.insert(Body::new(Shape::point(), pose)).unwrap();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        pool.unwrap().install(|| world.step());
        [world.scratch.finders.size(), world.scratch.testers.size()]
    }

    #[test]
    fn threads_follow_the_bodies_even_where_none_touch() {
        assert_eq!(threads_hired(100), [1, 1]);
        assert_eq!(threads_hired(20_000), [4, 4]);
    }
}
