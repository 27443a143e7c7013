//! Keeps the last step's results for pairs in which neither body changed.

use std::mem::swap;
use std::ops::Range;

use crate::contact::{Columns, Overlap, Zip};
use crate::grid::Pair;
use crate::work::{Blank, Buffer, Rewritable};
use crate::world::changes::Changes;
use crate::world::history::{Detail, History, Report};

/// Sorts after every pair.
const END: Pair = Pair(u64::MAX);

#[derive(Clone, Default)]
pub(super) struct Reuse {
    solid: Plan,
    sensed: Plan,
}

impl Reuse {
    /// Finds the old results that still hold, and returns how many. It changes no list, so the step
    /// may yet be refused.
    pub(super) fn plan(&mut self, history: &History, new: &Report, changes: &Changes) -> usize {
        let (old, new) = (&history.latest, &new.touches);
        self.solid.make(&old.solid, &new.solid, changes);
        self.sensed.make(&old.sensed, &new.sensed, changes);
        self.solid.kept + self.sensed.kept
    }

    /// Merges them into the report. Returns how many are solid.
    pub(super) fn merge(
        &self,
        history: &mut History,
        report: &mut Report,
        detail: Detail,
    ) -> usize {
        let (Self { solid, sensed }, Report { touches, contacts }) = (self, report);
        solid.apply(&mut touches.solid, Age::New, &history.latest.solid);
        sensed.apply(&mut touches.sensed, Age::New, &history.latest.sensed);
        if detail == Detail::Contacts && solid.kept > 0 {
            // Shifting the longer list within its own memory costs about half as much as copying it.
            let suits = |old: &&mut Columns| old.layout() == contacts.layout();
            let old = history.unshared_contacts().filter(suits);
            match old.filter(|_| solid.kept > contacts.len()) {
                Some(old) => {
                    old.zip(contacts, &mut (solid, Age::Old));
                    contacts.settle();
                    swap(old, contacts);
                }
                None => contacts.zip(history.latest_contacts(), &mut (solid, Age::New)),
            }
        }
        solid.kept
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Age {
    Old,
    New,
}

/// Items of one list that stay together, and where they start in the merged list.
#[derive(Clone)]
struct Run {
    age: Age,
    from: Range<usize>,
    to: usize,
}

/// How an old and a new list make a merged one.
#[derive(Clone, Default)]
struct Plan {
    runs: Buffer<Run>,
    /// The old items in the merged list, and all of them.
    kept: usize,
    len: usize,
}

impl Plan {
    fn make(&mut self, old: &[Overlap], new: &[Overlap], changes: &Changes) {
        self.runs.clear();
        (self.kept, self.len) = (0, 0);
        if !changes.any_rest() {
            return;
        }
        let key = |pair: Option<&Overlap>| pair.map_or(END, |&pair| Pair::from(pair));
        let (mut next_old, mut next_new) = (0, 0);
        while next_old < old.len() || next_new < new.len() {
            next_old = skip(old, next_old, |pair| changes.contains_either(pair));
            let end = key(old.get(next_old));
            next_new = self.add(Age::New, next_new..skip(new, next_new, |pair| pair < end));

            let end = key(new.get(next_new));
            let holds = |pair: Pair| (pair <= end) & !changes.contains_either(pair);
            next_old = self.add(Age::Old, next_old..skip(old, next_old, holds));
        }
        self.kept = self.len - new.len();
        self.runs.settle();
    }

    /// Returns where the run ends.
    #[inline(always)]
    fn add(&mut self, age: Age, from: Range<usize>) -> usize {
        let (to, end) = (self.len, from.end);
        if !from.is_empty() {
            self.len += from.len();
            self.runs.push(Run { age, from, to });
        }
        end
    }

    /// Turns one of the two lists, of this age, into the merged one.
    fn apply<T: Blank>(&self, list: &mut Rewritable<T>, age: Age, other: &[T]) {
        if self.kept == 0 {
            debug_assert!(age == Age::New);
            return;
        }
        list.append(self.len.saturating_sub(list.len()));
        // In this order, no run overwrites one that has yet to move.
        let own = || self.runs.iter().filter(|run| run.age == age);
        let down = own().filter(|run| run.to < run.from.start);
        let up = own().rev().filter(|run| run.to > run.from.start);
        (down.chain(up)).for_each(|run| list.copy_within(run.from.clone(), run.to));
        for Run { from, to, .. } in self.runs.iter().filter(|run| run.age != age) {
            let room = &mut list[*to..][..from.len()];
            match other {
                // The old contacts had no use for this column.
                [] => room.fill(T::BLANK),
                _ => room.copy_from_slice(&other[from.clone()]),
            }
        }
        list.truncate(self.len);
    }
}

impl<'a> Zip<'a> for (&Plan, Age) {
    fn column<T: Blank>(&mut self, own: &'a mut Rewritable<T>, other: &'a [T]) {
        self.0.apply(own, self.1, other);
    }
}

/// The position of the first pair from `start` on that fails the test.
#[inline(always)]
fn skip(pairs: &[Overlap], start: usize, test: impl Fn(Pair) -> bool) -> usize {
    let failure = pairs[start..].iter().position(|&pair| !test(pair.into()));
    failure.map_or(pairs.len(), |count| start + count)
}
