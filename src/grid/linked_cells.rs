//! Linked cell lists of the bodies that wait for the next generation.
//!
//! A body is moved from one list to another in constant time. That suits a caller who changes one
//! body and asks a small query by turns, as Monte Carlo does.

use super::lattice::Lattice;
use super::window::overlaps;
use super::{QueryVolume, Search, Source, cell_size};
use crate::math::Bounds;
use crate::math::tree::STOP;
use crate::work::refit;

/// Bodies too large for the cells are tried one by one, so there may be only a few.
const MOST_OVERSIZED: usize = 16;
/// A query that is wider than this many cells is better served by a generation.
const WIDEST_QUERY: f64 = 16.0;

/// Ends a list. No body has this slot.
const END: u32 = 0;
/// The place of a body that is in no list.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct LinkedCells {
    lattice: Lattice,
    /// Holds every body that was ever in a list.
    bounds: Bounds,
    /// For each place, the first slot of its list.
    heads: Vec<u32>,
    /// For each slot.
    links: Vec<Link>,
    oversized: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Link {
    packed: u64,
    next: u32,
    place: u32,
}

const UNLINKED: Link = Link {
    packed: 0,
    next: END,
    place: NOWHERE,
};

impl Default for LinkedCells {
    fn default() -> Self {
        Self {
            lattice: Lattice::default(),
            bounds: Bounds::EMPTY,
            heads: Vec::new(),
            links: Vec::new(),
            oversized: Vec::new(),
        }
    }
}

impl LinkedCells {
    #[inline]
    pub(super) fn is_in_use(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Enters these bodies, with room for as many again. It stays out of use if their sizes differ
    /// too much.
    pub(super) fn fill(&mut self, slots: &[u32], source: &impl Source) {
        self.clear();
        let Some(sizes) = cell_size::choose(slots, source, &mut Vec::new()) else {
            return;
        };
        self.lattice = Lattice::new(sizes.cell, 2 * slots.len(), 0);
        self.heads.resize(self.lattice.places(), END);
        for &slot in slots {
            if self.is_in_use() {
                self.update(slot, source);
            }
        }
    }

    /// Puts it out of use, in time that follows its bodies and not all the slots.
    pub(super) fn clear(&mut self) {
        for mut slot in self.heads.drain(..) {
            while slot != END {
                slot = std::mem::replace(&mut self.links[slot as usize], UNLINKED).next;
            }
        }
        self.oversized.clear();
        self.bounds = Bounds::EMPTY;
    }

    /// Call after a slot's body has come, gone or changed.
    #[inline]
    pub(super) fn update(&mut self, slot: u32, source: &impl Source) {
        if self.links.len() <= slot as usize {
            refit(&mut self.links, slot as usize + 1, UNLINKED);
        }
        self.unlink(slot);
        let Some(bounds) = source.bounds(slot) else {
            return;
        };
        if bounds.size().max_abs() <= Lattice::largest_body(self.lattice.cell_size) {
            let ticks = self.lattice.ticks(bounds);
            let place = self.lattice.place(ticks.home_cell());
            self.bounds = self.bounds.union(bounds);
            self.links[slot as usize] = Link {
                packed: ticks.packed(),
                next: std::mem::replace(&mut self.heads[place as usize], slot),
                place,
            };
        } else if self.oversized.len() < MOST_OVERSIZED {
            self.oversized.push(slot);
        } else {
            self.clear();
        }
    }

    #[inline]
    fn unlink(&mut self, slot: u32) {
        let Link { next, place, .. } = std::mem::replace(&mut self.links[slot as usize], UNLINKED);
        if place == NOWHERE {
            return self.oversized.retain(|&other| other != slot);
        }
        let mut pointer = &mut self.heads[place as usize];
        while *pointer != slot {
            debug_assert_ne!(*pointer, END, "a body is in the list of its place");
            let before = *pointer as usize;
            pointer = &mut self.links[before].next;
        }
        *pointer = next;
    }

    /// Returns whether the query was small enough to be run.
    #[inline]
    pub(super) fn search(
        &self,
        search: &mut Search<'_, impl QueryVolume>,
        source: &impl Source,
    ) -> bool {
        if !self.is_in_use() || search.limit == f64::INFINITY {
            return false;
        }
        let (region, period) = (search.volume.stage(0.0, search.limit), source.period());
        if period.is_open() {
            if !self.search_cells(region, search, source) {
                return false;
            }
        } else {
            // A body on the wrap is in one list only, and reaches out of the domain.
            let region = region.intersection(period.domain());
            let mut images = period
                .shifts(region, self.bounds)
                .filter(|_| !region.is_empty());
            if !images.all(|shift| self.search_cells(region.shifted(shift), search, source)) {
                return false;
            }
        }
        (self.oversized.iter()).for_each(|&slot| search.offer(slot, source));
        true
    }

    /// Returns whether the region was small enough.
    #[inline(always)]
    fn search_cells(
        &self,
        region: Bounds,
        search: &mut Search<'_, impl QueryVolume>,
        source: &impl Source,
    ) -> bool {
        let region = region.intersection(self.bounds);
        if region.is_empty() || region.size().max_abs() > WIDEST_QUERY * self.lattice.cell_size {
            return region.is_empty();
        }
        let ticks = self.lattice.ticks(region);
        let (cells, probe) = (ticks.neighbourhood(), ticks.probe());
        let mut row = self.lattice.place(cells.first);
        for _ in 0..cells.rows {
            for place in row..row + cells.columns as u32 {
                let mut slot = self.heads[(place & self.lattice.mask) as usize];
                while slot != END {
                    let link = self.links[slot as usize];
                    if overlaps(probe, link.packed) {
                        search.visit(slot, source);
                        if search.limit == STOP {
                            return true;
                        }
                    }
                    slot = link.next;
                }
            }
            row = self.lattice.above(row);
        }
        true
    }
}
