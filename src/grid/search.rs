//! Runs a query through one subgrid.
//!
//! It walks the cells and stops early. A hash grid cannot skip empty space, so a walk that runs
//! long gives up and tries every body. Once such queries have cost as much as building a tree of
//! the subgrid, they get one, and from then on cost only what they meet.

use std::ops::{ControlFlow, Range};

use super::lattice::{Ticks, WIDEST_PROBE};
use super::lazy_tree::SlotTree;
use super::subgrid::{Subgrid, TierRef};
use super::table::Table;
use super::window::overlaps;
use super::{Interest, QueryVolume, Source};
use crate::math::min;
use crate::math::tree::{STOP, worth_visiting};

/// Names a generation. Sizes grow geometrically, so few are in use.
pub(super) type GenerationId = u8;

/// The rows and entries that a walk may read before a tree would have been faster.
const SHORT_WALK: usize = 384;
/// Up to this many bodies, such as the maps of a level, rating each is quicker than any walk.
const FEW_MEMBERS: usize = 4;
/// Entries read at a time. Most rows then take one round, so the loop's branch is predicted.
const STRIDE: usize = 4;
/// Bodies gathered before they are visited.
const GATHERED: usize = 32;

/// Takes a slot and the limit, and returns the new limit or `STOP`. It may be given the same slot
/// more than once. As a type parameter, it would have the walk compiled again for each query.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(u32, f64) -> f64;

/// A query in progress.
pub(crate) struct Search<'a, Q> {
    pub(super) volume: &'a Q,
    pub(super) limit: f64,
    pub(super) interest: Option<Interest>,
    /// How many bodies were found that are of no interest.
    pub(super) refused: usize,
    visit: Visit<'a>,
}

/// The entries of one generation.
pub(super) struct Entries<'a, B> {
    pub source: &'a B,
    pub homes: &'a [GenerationId],
    pub id: GenerationId,
}

impl<B> Entries<'_, B> {
    /// Whether the slot's entry here is not stale.
    #[inline(always)]
    pub(super) fn is_current(&self, slot: u32) -> bool {
        self.homes[slot as usize] == self.id
    }
}

impl<'a, Q: QueryVolume> Search<'a, Q> {
    #[inline(always)]
    pub(crate) fn new(
        volume: &'a Q,
        limit: f64,
        interest: Option<Interest>,
        visit: Visit<'a>,
    ) -> Self {
        Self {
            volume,
            limit,
            interest,
            refused: 0,
            visit,
        }
    }

    /// Visits a body if it is of interest, wherever it is.
    #[inline(always)]
    pub(crate) fn visit(&mut self, slot: u32, source: &impl Source) {
        crate::counter::count(1);
        if (self.interest).is_some_and(|interest| !interest.accepts_body(slot, source)) {
            self.refused += 1;
        } else if self.limit != STOP {
            self.limit = (self.visit)(slot, self.limit);
        }
    }

    /// Visits a body if its bounds leave it a chance.
    #[inline]
    pub(super) fn offer(&mut self, slot: u32, source: &impl Source) {
        if worth_visiting(self.lower_bound(slot, source), self.limit) {
            self.visit(slot, source);
        }
    }

    #[inline(always)]
    fn lower_bound(&self, slot: u32, source: &impl Source) -> f64 {
        let bounds = source.present_bounds(slot);
        bounds.map_or(f64::INFINITY, |bounds| self.volume.lower_bound(bounds))
    }

    #[inline]
    pub(super) fn subgrid(&mut self, subgrid: &Subgrid, entries: &Entries<'_, impl Source>) {
        if let [slot] = subgrid.members[..] {
            let is_near = |bounds| worth_visiting(self.volume.lower_bound(bounds), self.limit);
            if entries.is_current(slot) && subgrid.tier_bounds().any(is_near) {
                self.visit(slot, entries.source);
            }
            return;
        }
        if Q::RANKS && subgrid.members.len() <= FEW_MEMBERS {
            let current = subgrid
                .members
                .iter()
                .filter(|&&slot| entries.is_current(slot));
            return current.for_each(|&slot| self.offer(slot, entries.source));
        }
        self.walk(subgrid, entries);
    }

    #[inline(never)]
    fn walk(&mut self, subgrid: &Subgrid, entries: &Entries<'_, impl Source>) {
        let scan = subgrid.members.len();
        let allowed = SHORT_WALK + if subgrid.tree.is_built() { 0 } else { scan };
        let mut walk = Walk {
            search: self,
            entries,
            budget: allowed,
            gathered: [0; _],
            len: 0,
        };
        let finished = subgrid
            .tiers()
            .try_for_each(|tier| walk.tier(tier))
            .is_continue();
        let spent = allowed - walk.budget;
        crate::counter::count(spent);
        let bounds = |slot| (entries.source.bounds(slot)).filter(|_| entries.is_current(slot));
        let boxes = || subgrid.boxes(bounds);
        if !finished {
            let tree = subgrid.tree.spend(spent + scan, scan, &boxes);
            self.without_cells(tree, &subgrid.members, entries);
        } else if spent > SHORT_WALK {
            subgrid.tree.spend(spent, scan, &boxes);
        }
    }

    #[cold]
    fn without_cells(
        &mut self,
        tree: Option<&SlotTree>,
        members: &[u32],
        entries: &Entries<'_, impl Source>,
    ) {
        let (volume, limit) = (self.volume, self.limit);
        let mut offer = |slot: u32| {
            if entries.is_current(slot) {
                self.offer(slot, entries.source);
            }
            self.limit
        };
        match tree {
            Some(SlotTree { tree, slots }) => tree.search(
                limit,
                |node| volume.lower_bound(node),
                |item, _| offer(slots[item as usize]),
            ),
            None => _ = members.iter().any(|&slot| offer(slot) == STOP),
        }
    }
}

/// Breaks when it is out of budget.
struct Walk<'w, 'a, Q, B> {
    search: &'w mut Search<'a, Q>,
    entries: &'w Entries<'w, B>,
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

impl<Q: QueryVolume, B: Source> Walk<'_, '_, Q, B> {
    #[inline]
    fn tier(&mut self, tier: TierRef<'_>) -> ControlFlow<()> {
        let (volume, lattice, all) = (self.search.volume, &tier.tier.lattice, tier.tier.bounds);
        let (mut from, last) = (volume.lower_bound(all), volume.upper_bound(all));
        let mut before = None;
        while worth_visiting(from, self.search.limit) {
            let to = min(
                volume.stage_end(from, lattice.cell_size),
                min(self.search.limit, last),
            );
            let region = volume.stage(from, to).intersection(all);
            self.spend(1)?;
            if region.size().max_abs() >= WIDEST_PROBE * lattice.cell_size {
                return ControlFlow::Break(());
            }
            if !region.is_empty() {
                let ticks = lattice.ticks(region);
                self.stage(
                    tier,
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
    fn stage(&mut self, tier: TierRef<'_>, ticks: Ticks, probes: Probes) -> ControlFlow<()> {
        let (table, lattice, cells) = (tier.table, &tier.tier.lattice, ticks.neighbourhood());
        if cells.rows * cells.columns >= lattice.places() as u64 {
            return self.gather(table, tier.entries(), probes);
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
        let (search, entries) = (&mut *self.search, self.entries);
        let slots = &self.gathered[..std::mem::take(&mut self.len)];
        slots.iter().for_each(|&slot| entries.source.prefetch(slot));
        let current = slots.iter().filter(|&&slot| entries.is_current(slot));
        if !Q::RANKS {
            return current.for_each(|&slot| search.visit(slot, entries.source));
        }
        let (mut ranked, mut len) = ([(0.0, 0); GATHERED + STRIDE], 0);
        for &slot in current {
            let bound = search.lower_bound(slot, entries.source);
            ranked[len] = (bound, slot);
            len += usize::from(worth_visiting(bound, search.limit));
        }
        while let Some(nearest) = (0..len).min_by_key(|&index| ranked[index].0.to_bits()) {
            let (bound, slot) = ranked[nearest];
            if !worth_visiting(bound, search.limit) {
                break;
            }
            search.visit(slot, entries.source);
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
