//! Runs a query through one layer.
//!
//! It walks the cells and stops early. A hash grid cannot skip empty space, so a walk that runs
//! long gives up and tries every body. Once such queries have cost as much as building a tree of
//! the layer, they get one, and from then on cost only what they meet.

use std::ops::{ControlFlow, Range};

use super::filter::overlaps;
use super::lattice::{Ticks, WIDEST_PROBE};
use super::layer::{Layer, LevelRef};
use super::shortcut::Shortcut;
use super::{Seek, Source};
use crate::math::tree::worth_visiting;
use crate::math::{Bounds, min};

/// The rows and entries that a walk may read before a tree would have been faster.
const SHORT_WALK: usize = 384;

/// A query in progress. `visit` takes a slot and the limit, and returns the new limit or `STOP`.
/// It may be given the same slot more than once.
pub(crate) struct Search<'a, Q, V> {
    pub seek: &'a Q,
    pub limit: f64,
    pub visit: V,
}

impl<Q: Seek, V: FnMut(u32, f64) -> f64> Search<'_, Q, V> {
    /// Visits a body if its bounds leave it a chance.
    #[inline]
    pub(super) fn offer(&mut self, slot: u32, bounds: Option<Bounds>) {
        if bounds.is_some_and(|bounds| worth_visiting(self.seek.lower_bound(bounds), self.limit)) {
            self.limit = (self.visit)(slot, self.limit);
        }
    }

    /// `is_current` tells the layer's present entries from its stale ones.
    #[inline]
    pub(super) fn layer(
        &mut self,
        layer: &Layer,
        source: &impl Source,
        is_current: impl Fn(u32) -> bool,
    ) {
        let bounds = |slot: u32| {
            if is_current(slot) {
                source.bounds(slot)
            } else {
                None
            }
        };
        let allowed = SHORT_WALK
            + if layer.shortcut.is_built() {
                0
            } else {
                layer.members.len()
            };
        let mut walk = Walk {
            search: self,
            bounds: &bounds,
            budget: allowed,
        };
        let finished = layer
            .levels()
            .try_for_each(|level| walk.level(level))
            .is_continue();
        let spent = allowed - walk.budget;
        if spent > SHORT_WALK || !finished {
            self.after_long_walk(layer, &bounds, spent, finished);
        }
    }

    #[cold]
    fn after_long_walk(
        &mut self,
        layer: &Layer,
        bounds: &impl Fn(u32) -> Option<Bounds>,
        spent: usize,
        finished: bool,
    ) {
        let Layer {
            shortcut, members, ..
        } = layer;
        let cost = spent + if finished { 0 } else { members.len() };
        let earned = shortcut.earn(cost, members.len(), || layer.boxes(bounds));
        match earned {
            _ if finished => {}
            Some(Shortcut { tree, slots }) => {
                let seek = self.seek;
                tree.search(
                    self.limit,
                    |node| seek.lower_bound(node),
                    |item, _| {
                        let slot = slots[item as usize];
                        self.offer(slot, bounds(slot));
                        self.limit
                    },
                );
            }
            None => members
                .iter()
                .for_each(|&slot| self.offer(slot, bounds(slot))),
        }
    }
}

/// Breaks when it is out of budget.
struct Walk<'w, 'a, Q, V, B> {
    search: &'w mut Search<'a, Q, V>,
    bounds: &'w B,
    budget: usize,
}

impl<Q: Seek, V: FnMut(u32, f64) -> f64, B: Fn(u32) -> Option<Bounds>> Walk<'_, '_, Q, V, B> {
    #[inline]
    fn level(&mut self, level: LevelRef<'_>) -> ControlFlow<()> {
        let (seek, lattice, all) = (self.search.seek, &level.level.lattice, level.level.bounds);
        let (mut from, last) = (seek.lower_bound(all), seek.upper_bound(all));
        let mut previous = None;
        while worth_visiting(from, self.search.limit) {
            let to = min(
                seek.stage_end(from, lattice.cell_size),
                min(self.search.limit, last),
            );
            let region = seek.stage(from, to).intersection(all);
            self.spend(1)?;
            if region.size().magnitude() >= WIDEST_PROBE * lattice.cell_size {
                return ControlFlow::Break(());
            }
            if !region.is_empty() {
                let ticks = lattice.ticks(region);
                self.stage(level, ticks, previous)?;
                previous = Some(ticks);
            }
            if to >= min(self.search.limit, last) {
                break;
            }
            from = to;
        }
        ControlFlow::Continue(())
    }

    /// Offers the entries that overlap this stage's box but not the last one's.
    #[inline]
    fn stage(
        &mut self,
        level: LevelRef<'_>,
        ticks: Ticks,
        previous: Option<Ticks>,
    ) -> ControlFlow<()> {
        let (table, lattice) = (level.table, &level.level.lattice);
        let (cells, probe, previous) = (
            ticks.neighbourhood(),
            ticks.probe(),
            previous.map(Ticks::probe),
        );
        let mut read = |run: Range<usize>| {
            self.spend(1 + run.len())?;
            for (boxes, keys) in table.boxes[run.clone()]
                .chunks(64)
                .zip(table.keys[run].chunks(64))
            {
                // A mask first, since whether an entry passes cannot be guessed.
                let is_new = |packed: u64| {
                    overlaps(probe, packed)
                        & !previous.is_some_and(|previous| overlaps(previous, packed))
                };
                let mut hits = boxes
                    .iter()
                    .rev()
                    .fold(0u64, |hits, &packed| hits << 1 | u64::from(is_new(packed)));
                while hits != 0 {
                    let slot = keys[hits.trailing_zeros() as usize] as u32;
                    self.search.offer(slot, (self.bounds)(slot));
                    hits &= hits - 1;
                }
            }
            ControlFlow::Continue(())
        };
        if cells.rows * cells.columns >= lattice.places() as u64 {
            return read(level.entries());
        }
        let mut place = lattice.place(cells.first);
        for _ in 0..cells.rows {
            let [run, wrapped] = table.runs(lattice, place, cells.columns as u32);
            read(run)?;
            if !wrapped.is_empty() {
                read(wrapped)?;
            }
            place = (place + lattice.stride) & lattice.mask;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn spend(&mut self, work: usize) -> ControlFlow<()> {
        self.budget = self
            .budget
            .checked_sub(work)
            .map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
        ControlFlow::Continue(())
    }
}
