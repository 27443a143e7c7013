//! Keeps the last step's results for pairs in which neither body changed.

use std::ops::Range;

use super::output::Results;
use crate::contact::Overlap;
use crate::grid::Pair;
use crate::world::changes::Changes;
use crate::world::history::Report;

/// Sorts after every pair.
pub(super) const END: Pair = Pair(u64::MAX);

/// Cuts off the results that sort before `end`.
pub(super) fn split_before<'a>(results: &mut Results<'a>, end: Pair) -> Results<'a> {
    let count = |pairs: &[Overlap]| pairs.partition_point(|&pair| Pair::from(pair) < end);
    let (all, solid, sensed) = (*results, count(results.solid), count(results.sensed));
    *results = all.part(solid..all.solid.len(), sensed..all.sensed.len());
    all.part(0..solid, 0..sensed)
}

pub(super) fn any_hold(old: Results<'_>, changes: &Changes) -> bool {
    (old.solid.iter().chain(old.sensed)).any(|pair| holds(pair, changes))
}

#[inline(always)]
fn holds(pair: &Overlap, changes: &Changes) -> bool {
    !(changes.contains(pair.a.slot()) | changes.contains(pair.b.slot()))
}

/// Appends the new results and the old ones that still hold, in order. Returns how many old solid
/// ones that is.
pub(super) fn merge(
    old: Results<'_>,
    new: Results<'_>,
    changes: &Changes,
    report: &mut Report,
) -> usize {
    let (lists, start) = ([old, new], report.touches.solid.len());
    merge_runs(old.solid, new.solid, changes, |list, run| {
        let run = lists[list].part(run, 0..0);
        report.touches.solid.extend_from_slice(run.solid);
        report.contacts.extend_from_slice(run.contacts);
    });
    merge_runs(old.sensed, new.sensed, changes, |list, run| {
        (report.touches.sensed).extend_from_slice(&lists[list].sensed[run]);
    });
    report.touches.solid.len() - start - new.solid.len()
}

/// Gives `copy` each run in turn, of the old list as 0 and of the new as 1.
#[inline(always)]
fn merge_runs(
    old: &[Overlap],
    new: &[Overlap],
    changes: &Changes,
    mut copy: impl FnMut(usize, Range<usize>),
) {
    let key = |pair: Option<&Overlap>| pair.map_or(END, |&pair| Pair::from(pair));
    let (mut next_old, mut next_new) = (0, 0);
    while next_old < old.len() || next_new < new.len() {
        next_old += count_while(&old[next_old..], |pair| !holds(pair, changes));
        let end = key(old.get(next_old));
        let count = count_while(&new[next_new..], |&pair| Pair::from(pair) < end);
        if count > 0 {
            copy(1, next_new..next_new + count);
        }
        next_new += count;

        let end = key(new.get(next_new));
        let is_next = |pair: &Overlap| (Pair::from(*pair) <= end) & holds(pair, changes);
        let count = count_while(&old[next_old..], is_next);
        if count > 0 {
            copy(0, next_old..next_old + count);
        }
        next_old += count;
    }
}

#[inline(always)]
fn count_while(pairs: &[Overlap], test: impl Fn(&Overlap) -> bool) -> usize {
    (pairs.iter().position(|pair| !test(pair))).unwrap_or(pairs.len())
}
