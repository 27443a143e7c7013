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
use super::table::Table;
use super::{Seek, Source};
use crate::math::tree::worth_visiting;
use crate::math::{Bounds, min};

/// The rows and entries that a walk may read before a tree would have been faster.
const SHORT_WALK: usize = 384;
/// Entries read at a time. Most rows then take one round, so the loop's branch is predicted.
const STRIDE: usize = 4;
/// Bodies gathered before they are visited.
const GATHERED: usize = 32;

/// A query in progress. `visit` takes a slot and the limit, and returns the new limit or `STOP`.
/// It may be given the same slot more than once.
pub(crate) struct Search<'a, Q, V> {
    pub seek: &'a Q,
    pub limit: f64,
    pub visit: V,
}

/// A layer's bodies.
pub(super) struct Tenants<'a, B, C> {
    pub source: &'a B,
    /// Tells the layer's present entries from its stale ones.
    pub is_current: C,
}

impl<B: Source, C: Fn(u32) -> bool> Tenants<'_, B, C> {
    #[inline(always)]
    fn bounds(&self, slot: u32) -> Option<Bounds> {
        (self.is_current)(slot).then(|| self.source.bounds(slot))?
    }
}

impl<Q: Seek, V: FnMut(u32, f64) -> f64> Search<'_, Q, V> {
    /// Visits a body if its bounds leave it a chance.
    #[inline]
    pub(super) fn offer(&mut self, slot: u32, bounds: Option<Bounds>) {
        if bounds.is_some_and(|bounds| worth_visiting(self.seek.lower_bound(bounds), self.limit)) {
            self.limit = (self.visit)(slot, self.limit);
        }
    }

    #[inline]
    pub(super) fn layer(
        &mut self,
        layer: &Layer,
        tenants: &Tenants<'_, impl Source, impl Fn(u32) -> bool>,
    ) {
        let scan = layer.members.len();
        let allowed = SHORT_WALK + if layer.shortcut.is_built() { 0 } else { scan };
        let mut walk = Walk {
            search: self,
            tenants,
            budget: allowed,
            gathered: [0; _],
            len: 0,
        };
        let finished = layer
            .levels()
            .try_for_each(|level| walk.level(level))
            .is_continue();
        let spent = allowed - walk.budget;
        let boxes = || layer.boxes(|slot| tenants.bounds(slot));
        if !finished {
            let shortcut = layer.shortcut.earn(spent + scan, scan, boxes);
            self.without_cells(shortcut, &layer.members, |slot| tenants.bounds(slot));
        } else if spent > SHORT_WALK {
            layer.shortcut.earn(spent, scan, boxes);
        }
    }

    #[cold]
    fn without_cells(
        &mut self,
        shortcut: Option<&Shortcut>,
        members: &[u32],
        bounds: impl Fn(u32) -> Option<Bounds>,
    ) {
        let Some(Shortcut { tree, slots }) = shortcut else {
            return members
                .iter()
                .for_each(|&slot| self.offer(slot, bounds(slot)));
        };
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
}

/// Breaks when it is out of budget.
struct Walk<'w, 'a, Q, V, B, C> {
    search: &'w mut Search<'a, Q, V>,
    tenants: &'w Tenants<'w, B, C>,
    budget: usize,
    gathered: [u32; GATHERED + STRIDE],
    len: usize,
}

/// The box of one stage, and that of the stage before, whose entries have had their visit.
#[derive(Clone, Copy)]
struct Probes {
    now: u64,
    before: Option<u64>,
}

impl<Q: Seek, V: FnMut(u32, f64) -> f64, B: Source, C: Fn(u32) -> bool> Walk<'_, '_, Q, V, B, C> {
    #[inline]
    fn level(&mut self, level: LevelRef<'_>) -> ControlFlow<()> {
        let (seek, lattice, all) = (self.search.seek, &level.level.lattice, level.level.bounds);
        let (mut from, last) = (seek.lower_bound(all), seek.upper_bound(all));
        let mut before = None;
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
                self.stage(
                    level,
                    ticks,
                    Probes {
                        now: ticks.probe(),
                        before,
                    },
                )?;
                self.visit_gathered();
                before = Some(ticks.probe());
            }
            if to >= min(self.search.limit, last) {
                break;
            }
            from = to;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn stage(&mut self, level: LevelRef<'_>, ticks: Ticks, probes: Probes) -> ControlFlow<()> {
        let (table, lattice, cells) = (level.table, &level.level.lattice, ticks.neighbourhood());
        if cells.rows * cells.columns >= lattice.places() as u64 {
            return self.gather(table, level.entries(), probes);
        }
        let mut place = lattice.place(cells.first);
        for _ in 0..cells.rows {
            let [run, wrapped] = table.runs(lattice, place, cells.columns as u32);
            self.gather(table, run, probes)?;
            if !wrapped.is_empty() {
                self.gather(table, wrapped, probes)?;
            }
            place = lattice.above(place);
        }
        ControlFlow::Continue(())
    }

    /// Each slot is written, and kept by counting it, since a branch could not be guessed.
    #[inline(always)]
    fn gather(&mut self, table: &Table, mut run: Range<usize>, probes: Probes) -> ControlFlow<()> {
        self.spend(1 + run.len())?;
        loop {
            let (boxes, keys) = (
                &table.boxes[run.start..][..STRIDE],
                &table.keys[run.start..][..STRIDE],
            );
            let mut len = self.len;
            for index in 0..STRIDE {
                let seen = probes
                    .before
                    .is_some_and(|before| overlaps(before, boxes[index]));
                self.gathered[len] = keys[index] as u32;
                len += usize::from(
                    (run.start + index < run.end) & overlaps(probes.now, boxes[index]) & !seen,
                );
            }
            self.len = len;
            if len >= GATHERED {
                self.visit_gathered();
            }
            run.start += STRIDE;
            if run.start >= run.end {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Nearest first, so that an early find spares the rest their tests.
    fn visit_gathered(&mut self) {
        let (search, tenants) = (&mut *self.search, self.tenants);
        let slots = &self.gathered[..std::mem::take(&mut self.len)];
        slots.iter().for_each(|&slot| tenants.source.prefetch(slot));
        if !Q::RANKS {
            for &slot in slots.iter().filter(|&&slot| (tenants.is_current)(slot)) {
                search.limit = (search.visit)(slot, search.limit);
            }
            return;
        }
        let (mut ranked, mut len) = ([(0.0, 0); GATHERED + STRIDE], 0);
        for &slot in slots {
            let bound = tenants
                .bounds(slot)
                .map_or(f64::INFINITY, |bounds| search.seek.lower_bound(bounds));
            ranked[len] = (bound, slot);
            len += usize::from(worth_visiting(bound, search.limit));
        }
        while let Some(nearest) = (0..len).min_by_key(|&index| ranked[index].0.to_bits()) {
            let (bound, slot) = ranked[nearest];
            if !worth_visiting(bound, search.limit) {
                break;
            }
            search.limit = (search.visit)(slot, search.limit);
            len -= 1;
            ranked[nearest] = ranked[len];
        }
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> ControlFlow<()> {
        let Some(left) = self.budget.checked_sub(work) else {
            return ControlFlow::Break(());
        };
        self.budget = left;
        ControlFlow::Continue(())
    }
}
