//! Keeps the last step's results for pairs in which neither body changed.

use std::mem::swap;
use std::ops::Range;

use crate::contact::{Columns, Overlap, RowsMut, Zip};
use crate::grid::Pair;
use crate::work::{Blank, Buffer, Headroom, InOrder, PerThread, Rewritable, share, split_off};
use crate::world::changes::Changes;
use crate::world::history::{Detail, History, Report};
use crate::world::storage::Storage;

/// Sorts after every pair.
const END: Pair = Pair(u64::MAX);
/// Keeping so many results is as much work as entering one body in the grid.
const RESULTS_PER_ITEM: usize = 4;
/// Enough for the threads to finish close together.
const PARTS_PER_THREAD: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Reuse {
    solid: Plan,
    sensed: Plan,
    /// Holds the new results while threads merge them into the report.
    fresh: PerThread<Report>,
}

impl Reuse {
    /// Finds the old results that still hold, and returns how many. It changes no list, so the step
    /// may yet be refused.
    pub(super) fn plan(
        &mut self,
        history: &History,
        new: &Report,
        changes: &Changes,
        storage: &Storage,
    ) -> usize {
        let (old, new) = (&history.latest, &new.touches);
        self.solid.make([&old.solid, &new.solid], changes, storage);
        self.sensed
            .make([&old.sensed, &new.sensed], changes, storage);
        self.solid.kept + self.sensed.kept
    }

    /// Merges them into the report. Returns how many are solid.
    pub(super) fn merge(
        &mut self,
        history: &mut History,
        report: &mut Report,
        detail: Detail,
        least: Headroom,
    ) -> usize {
        let Self {
            solid,
            sensed,
            fresh,
        } = self;
        let Report { touches, contacts } = report;
        sensed.apply(&mut touches.sensed, Age::New, &history.latest.sensed);
        if solid.kept == 0 {
            return 0;
        }
        let is_same_layout = history.latest_contacts().layout() == contacts.layout();
        if solid.threads > 1 && is_same_layout {
            let fresh = &mut fresh.for_threads(1)[0];
            swap(&mut touches.solid, &mut fresh.touches.solid);
            swap(contacts, &mut fresh.contacts);
            touches.solid.clear();
            contacts.reset(fresh.contacts.layout());
            let rows = contacts.append(if detail == Detail::Contacts {
                solid.len
            } else {
                0
            });
            let old = (&history.latest.solid[..], history.latest_contacts());
            let sources = [old, (&fresh.touches.solid[..], &fresh.contacts)];
            solid.copy(sources, touches.solid.append(solid.len), rows);
            return solid.kept;
        }

        solid.apply(&mut touches.solid, Age::New, &history.latest.solid);
        if detail == Detail::Contacts {
            // Shifting the longer list within its own memory costs about half as much as copying it.
            match (history.unshared_contacts())
                .filter(|_| is_same_layout && solid.kept > contacts.len())
            {
                Some(old) => {
                    old.zip(contacts, &mut (&*solid, Age::Old));
                    contacts.settle(least);
                    swap(old, contacts);
                }
                None => contacts.zip(history.latest_contacts(), &mut (&*solid, Age::New)),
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

/// Items of one list that stay together, and where they start in their part of the merged list.
#[derive(Clone)]
struct Run {
    age: Age,
    from: Range<usize>,
    to: usize,
}

/// A stretch of the merged list, which is one job.
#[derive(Clone, Default)]
struct Part {
    runs: Buffer<Run>,
    start: usize,
    len: usize,
}

/// How an old and a new list make a merged one.
#[derive(Clone, Default)]
struct Plan {
    parts: Vec<Part>,
    threads: usize,
    /// The old items in the merged list, and all of them.
    kept: usize,
    len: usize,
}

impl Plan {
    fn make(&mut self, [old, new]: [&[Overlap]; 2], changes: &Changes, storage: &Storage) {
        (self.kept, self.len) = (0, 0);
        if !changes.any_rest() {
            return;
        }
        self.threads = storage.threads.for_items(old.len() / RESULTS_PER_ITEM);
        let count = if self.threads > 1 {
            self.threads * PARTS_PER_THREAD
        } else {
            1
        };
        self.parts.resize_with(count, Part::default);
        // Where a part starts in each list.
        let starts = |part: usize| {
            let start = old.len().min(old.len().div_ceil(count) * part);
            let first = key(old.get(start));
            match part {
                0 => [0, 0],
                _ => [start, new.partition_point(|&it| Pair::from(it) < first)],
            }
        };
        let jobs = self.parts.iter_mut().enumerate();
        share(&mut vec![(); self.threads], jobs, |(), (index, part)| {
            let [old_end, new_end] = starts(index + 1);
            part.make([&old[..old_end], &new[..new_end]], starts(index), changes);
            part.runs.settle(storage.headroom());
        });
        for part in &mut self.parts {
            part.start = self.len;
            self.len += part.len;
        }
        self.kept = self.len - new.len();
    }

    /// Turns one of the two lists, of this age, into the merged one.
    fn apply<T: Blank>(&self, list: &mut Rewritable<T>, age: Age, other: &[T]) {
        if self.kept == 0 {
            debug_assert!(age == Age::New);
            return;
        }
        list.append(self.len.saturating_sub(list.len()));
        let runs = |is_own: bool| {
            self.parts.iter().flat_map(move |part| {
                let runs = part
                    .runs
                    .iter()
                    .filter(move |run| (run.age == age) == is_own);
                runs.map(|run| (run.from.clone(), part.start + run.to))
            })
        };
        // In this order, no run overwrites one that has yet to move.
        let down = runs(true).filter(|(from, to)| *to < from.start);
        let up = runs(true).rev().filter(|(from, to)| *to > from.start);
        (down.chain(up)).for_each(|(from, to)| list.copy_within(from, to));
        runs(false).for_each(|(from, to)| {
            let room = &mut list[to..][..from.len()];
            match other {
                // The old contacts had no use for this column.
                [] => room.fill(T::BLANK),
                _ => room.copy_from_slice(&other[from]),
            }
        });
        list.truncate(self.len);
    }

    /// Writes the merged list elsewhere, which threads can share. The sources are in order of [`Age`].
    fn copy(
        &self,
        sources: [(&[Overlap], &Columns); 2],
        mut pairs: &mut [Overlap],
        mut rows: RowsMut<'_>,
    ) {
        let jobs = (self.parts.iter())
            .map(|it| (it, split_off(&mut pairs, it.len), rows.split_off(it.len)));
        share(
            &mut vec![(); self.threads],
            InOrder(jobs),
            |(), (part, pairs, mut rows)| {
                for Run { age, from, to } in part.runs.iter() {
                    let source = sources[*age as usize];
                    pairs[*to..][..from.len()].copy_from_slice(&source.0[from.clone()]);
                    (rows.split_off(from.len())).copy_from(source.1.rows(from.clone()));
                }
            },
        );
    }
}

impl Part {
    /// Merges the two lists from these positions on.
    fn make(
        &mut self,
        [old, new]: [&[Overlap]; 2],
        [mut next_old, mut next_new]: [usize; 2],
        changes: &Changes,
    ) {
        self.runs.clear();
        self.len = 0;
        while next_old < old.len() || next_new < new.len() {
            next_old = skip(old, next_old, |pair| changes.contains_either(pair));
            let end = key(old.get(next_old));
            next_new = self.add(Age::New, next_new..skip(new, next_new, |pair| pair < end));

            let end = key(new.get(next_new));
            let holds = |pair: Pair| (pair <= end) & !changes.contains_either(pair);
            next_old = self.add(Age::Old, next_old..skip(old, next_old, holds));
        }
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
}

impl Zip for (&Plan, Age) {
    fn column<T: Blank>(&mut self, own: &mut Rewritable<T>, other: &[T]) {
        self.0.apply(own, self.1, other);
    }
}

#[inline(always)]
fn key(pair: Option<&Overlap>) -> Pair {
    pair.map_or(END, |&pair| Pair::from(pair))
}

/// The position of the first pair from `start` on that fails the test.
#[inline(always)]
fn skip(pairs: &[Overlap], start: usize, test: impl Fn(Pair) -> bool) -> usize {
    let failure = pairs[start..].iter().position(|&pair| !test(pair.into()));
    failure.map_or(pairs.len(), |count| start + count)
}
