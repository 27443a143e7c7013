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
use crate::contact::Report;
use crate::grid::Pair;
use crate::work::{Crew, share};

/// One thread's scratch space and results.
#[derive(Default)]
pub(super) struct Tester {
    sorter: Sorter,
    block: Block,
    found: Findings,
    /// Where each bin that it tested lies in its findings.
    runs: Vec<Run>,
}

struct Run {
    bin: usize,
    contacts: Range<usize>,
    overlaps: Range<usize>,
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
    testers[0].swap_lists(report);
    share(testers, 0..candidates.binning.count, |tester, bin| {
        tester.test_bin(bin, inputs, candidates)
    });
    testers[0].swap_lists(report);
    append_in_order(&testers[1..], report);
    report.contacts.settle();
    report.overlaps.settle();

    let mut stats = Stats::default();
    stats.contacts = report.contacts.len();
    for tester in testers {
        stats.add(&tester.found.stats);
        tester.found.overlaps.settle();
    }
    stats
}

impl Tester {
    fn swap_lists(&mut self, report: &mut Report) {
        std::mem::swap(&mut self.found.contacts, &mut report.contacts);
        std::mem::swap(&mut self.found.overlaps, &mut report.overlaps);
    }

    fn test_bin(&mut self, bin: usize, inputs: &Inputs<'_>, candidates: &Candidates<'_>) {
        let (start, storage) = (self.found.contacts.len(), inputs.storage);
        let first_overlap = self.found.overlaps.len();
        let firsts = candidates.binning.keys_of(bin);
        let mut old = OldContacts::of_first_bodies(inputs, firsts.clone());
        let sorted = self
            .sorter
            .sort(candidates.runs(bin), firsts.clone(), storage.tags.len());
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
        self.found.overlaps.extend(inputs.kept_overlaps(firsts));
        self.found.overlaps[first_overlap..].sort_unstable();
        self.runs.push(Run {
            bin,
            contacts: start..self.found.contacts.len(),
            overlaps: first_overlap..self.found.overlaps.len(),
        });
    }
}

/// Copies the other threads' runs to the end of the report. Contacts are large, so all the threads
/// copy them.
fn append_in_order(testers: &[Tester], report: &mut Report) {
    let mut runs: Vec<(&Run, &Findings)> = Vec::new();
    for tester in testers {
        runs.extend(tester.runs.iter().map(|run| (run, &tester.found)));
    }
    runs.sort_unstable_by_key(|(run, _)| run.bin);
    let count = runs.iter().map(|(run, _)| run.contacts.len()).sum();
    let mut room = report.contacts.append(count);
    let mut copies = Vec::with_capacity(runs.len());
    for (run, found) in runs {
        let overlaps = &found.overlaps[run.overlaps.clone()];
        report.overlaps.extend_from_slice(overlaps);
        let contacts = &found.contacts.as_slice()[run.contacts.clone()];
        let place = room.split_off_mut(..contacts.len());
        copies.extend(place.map(|place| (contacts, place)));
    }
    share(
        &mut vec![(); testers.len() + 1],
        copies.into_iter(),
        |(), (run, place)| place.copy_from_slice(run),
    );
}
