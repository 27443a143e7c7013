//! The narrow phase: each block of candidates in which a body changed becomes sorted results.

mod batches;
mod circles;
mod discs;
mod join;
mod output;

use std::mem::swap;
use std::ops::Range;

use super::Stats;
use crate::contact::Layout;
use crate::grid::Pair;
use crate::math::IS_OPTIMISED;
use crate::work::{PerThread, Quota, Threads, chunks, compact, share};
use crate::world::changes::Changes;
use crate::world::history::{Detail, Report};
use crate::world::index::Index;
use crate::world::storage::Storage;
use batches::Batches;
use circles::{BLOCK, Survivors};
use join::Mark;
use output::Output;

/// Enough jobs for the threads to finish close together.
const JOBS_PER_THREAD: usize = 16;
/// The least and the most candidates in a job.
const JOB_SIZE: [usize; 2] = [64, 16 * BLOCK];
/// A block takes the short way for discs if at most one survivor in this many is undecided.
const SURVIVORS_PER_UNDECIDED: usize = 16;
/// In smaller blocks, a batch would be mostly padding.
const LEAST_BATCHED: usize = 32;
/// So much `Stats::effort` is as much as entering one body in the grid.
const EFFORT_PER_ITEM: usize = 4;

/// What the narrow phase reads.
pub(super) struct Phase<'a> {
    pub storage: &'a Storage,
    pub index: &'a Index,
    pub changes: &'a Changes,
    pub candidates: &'a [Pair],
    pub detail: Detail,
    pub layout: Layout,
    pub quota: &'a Quota,
}

/// One thread's scratch space and results.
#[derive(Default)]
pub(super) struct Tester {
    batches: Batches,
    found: Report,
    stats: Stats,
    /// The calling thread takes its jobs in order, so it writes straight into the step's report.
    is_helper: bool,
    marks: Vec<Mark>,
}

impl Phase<'_> {
    /// `effort` is that of the last step.
    pub(super) fn run(
        &self,
        threads: Threads,
        effort: usize,
        per_thread: &mut PerThread<Tester>,
        report: &mut Report,
    ) -> Stats {
        let count = self.candidates.len();
        let effort = effort.max(count);
        let testers = per_thread.for_threads(threads.for_items(effort / EFFORT_PER_ITEM));
        for (index, tester) in testers.iter_mut().enumerate() {
            tester.found.reset(self.layout);
            tester.marks.clear();
            (tester.stats, tester.is_helper) = (Stats::default(), index > 0);
        }
        let size = match testers.len() {
            1 => JOB_SIZE[1],
            threads => (count / (threads * JOBS_PER_THREAD)).clamp(JOB_SIZE[0], JOB_SIZE[1]),
        };

        swap(&mut testers[0].found, report);
        let jobs = chunks(0..count, size.next_power_of_two());
        share(testers, jobs, |tester, job| self.test_job(job, tester));
        swap(&mut testers[0].found, report);
        if !self.quota.is_exceeded() {
            let helpers = testers[1..].iter().map(|it| (&it.found, &it.marks[..]));
            join::append(helpers, self.detail, self.storage, report);
        }

        let mut stats = Stats::default();
        testers.iter().for_each(|tester| stats.add(&tester.stats));
        stats
    }

    /// The candidates in a block. A small world's are few, which keeps its batches small.
    fn block_size(&self) -> usize {
        self.storage.slot_count().next_power_of_two().min(BLOCK)
    }

    fn test_job(&self, job: Range<usize>, tester: &mut Tester) {
        let survivors = &mut Survivors::default();
        for block in chunks(job, self.block_size()).take_while(|_| !self.quota.is_exceeded()) {
            let before = tester.found.touches.len();
            self.reject(block.clone(), survivors, &mut tester.stats);
            self.test_survivors(survivors, tester);
            self.quota.add(tester.found.touches.len() - before);
            if tester.is_helper {
                tester.marks.push(Mark::new(block.start, &tester.found));
            }
        }
    }

    fn reject(&self, block: Range<usize>, survivors: &mut Survivors, stats: &mut Stats) {
        let (pairs, count) = (&self.candidates[block.start..], block.len());
        stats.candidates += if self.changes.any_rest() {
            let changed = &mut [Pair::default(); BLOCK][..count];
            changed.copy_from_slice(&pairs[..count]);
            let count = compact(changed, |pair| self.changes.contains_either(pair));
            survivors.reject(&changed[..count], count, self.storage)
        } else {
            survivors.reject(pairs, count, self.storage)
        };
        stats.effort += count;
        stats.exact_tests += survivors.len;
    }

    fn test_survivors(&self, survivors: &Survivors, tester: &mut Tester) {
        if tester.is_helper && survivors.undecided == 0 {
            return discs::write_pairs(survivors, 0..survivors.len, &mut tester.found.touches);
        }
        let mut output = Output {
            report: &mut tester.found,
            phase: self,
            stats: &mut tester.stats,
        };
        let are_discs = survivors.undecided * SURVIVORS_PER_UNDECIDED <= survivors.len;
        if are_discs || self.block_size() < LEAST_BATCHED || !IS_OPTIMISED {
            discs::test(survivors, self.storage, &mut output);
        } else {
            tester.batches.make_room(self.block_size());
            tester.batches.test(survivors, self.storage, &mut output);
        }
    }
}
