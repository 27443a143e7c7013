//! The narrow phase: each bin of candidates becomes a run of sorted contacts, joined in order.

use std::ops::Range;

use super::Stats;
use super::block::Block;
use super::candidates::Candidates;
use super::circles::BLOCK;
use super::discs;
use super::findings::Findings;
use super::inputs::Inputs;
use super::reuse::OldContacts;
use super::sort::Sorter;
use super::stretch::Stretch;
use crate::contact::{Contact, ContactBuffer, Report};
use crate::grid::Pair;
use crate::work::{Crew, share};

/// One thread's scratch space and results.
#[derive(Default)]
pub(super) struct Tester {
    sorter: Sorter,
    block: Block,
    found: Findings,
    /// Where each bin that it tested lies in its contacts.
    runs: Vec<Run>,
}

struct Run {
    bin: usize,
    contacts: Range<usize>,
}

pub(super) fn test(
    inputs: &Inputs<'_>,
    candidates: &Candidates<'_>,
    crew: &mut Crew<Tester>,
    report: &mut Report,
) -> Stats {
    let testers = crew.hire(candidates.threads);
    for tester in testers.iter_mut() {
        tester.found.contacts.clear();
        tester.found.overlaps.clear();
        tester.found.stats = Stats::default();
        tester.runs.clear();
        tester.runs.reserve(candidates.binning.count);
    }
    // The first thread takes bins from the front, so it can write straight into the report.
    std::mem::swap(&mut testers[0].found.contacts, &mut report.contacts);
    share(testers, 0..candidates.binning.count, |tester, bin| {
        tester.test_bin(bin, inputs, candidates)
    });
    std::mem::swap(&mut testers[0].found.contacts, &mut report.contacts);
    append_in_order(&testers[1..], &mut report.contacts);
    report.contacts.settle();

    let mut stats = Stats::default();
    stats.contacts = report.contacts.len();
    report.overlaps.extend(inputs.kept_overlaps());
    for tester in testers {
        stats.add(&tester.found.stats);
        report.overlaps.extend_from_slice(&tester.found.overlaps);
        tester.found.overlaps.settle();
    }
    report.overlaps.sort_unstable();
    report.overlaps.settle();
    stats
}

impl Tester {
    fn test_bin(&mut self, bin: usize, inputs: &Inputs<'_>, candidates: &Candidates<'_>) {
        let (start, storage) = (self.found.contacts.len(), inputs.storage);
        let firsts = candidates.binning.keys_of(bin);
        let mut old = OldContacts::of_first_bodies(inputs, firsts.clone());
        let sorted = self
            .sorter
            .sort(candidates.runs(bin), firsts, storage.tags.len());
        let mut rest = Stretch::new(sorted, storage);
        while !rest.pairs.is_empty() {
            let block = rest.take(BLOCK);
            if discs::is_mostly_discs(block.pairs, storage) {
                discs::test(block, storage, &mut old, &mut self.found);
            } else {
                self.block.test(block, storage, &mut old, &mut self.found);
            }
        }
        old.copy_before(Pair(u64::MAX), &mut self.found.contacts);
        self.found.stats.reused_contacts += old.kept;
        self.runs.push(Run {
            bin,
            contacts: start..self.found.contacts.len(),
        });
    }
}

/// Copies the other threads' runs to the end of the report, on all the threads.
fn append_in_order(testers: &[Tester], contacts: &mut ContactBuffer) {
    let mut runs: Vec<(usize, &[Contact])> = Vec::new();
    for tester in testers {
        let found = tester.found.contacts.as_slice();
        runs.extend(
            tester
                .runs
                .iter()
                .map(|run| (run.bin, &found[run.contacts.clone()])),
        );
    }
    runs.sort_unstable_by_key(|&(bin, _)| bin);
    let mut room = contacts.append(runs.iter().map(|(_, run)| run.len()).sum());
    let copies: Vec<_> = (runs.iter())
        .filter_map(|&(_, run)| Some((run, room.split_off_mut(..run.len())?)))
        .collect();
    share(
        &mut vec![(); testers.len() + 1],
        copies.into_iter(),
        |(), (run, place)| place.copy_from_slice(run),
    );
}
