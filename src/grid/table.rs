//! The hash table: flat arrays in order of place, with no list or map per cell.

use std::ops::Range;

use super::Source;
use super::lattice::Lattice;
use super::window::WINDOW;
use crate::math::prefetch_at;
use crate::work::{Binning, Bins, InOrder, counting_sort, refit, share};

/// So many places and their entries stay in a core's own cache while they are sorted.
const PLACES_PER_BIN: usize = 1 << 14;

/// A packed box, and a key with the place in its high half and the slot in its low half.
pub(super) type Entry = [u64; 2];

#[inline(always)]
pub(super) fn place_of([_, key]: Entry) -> u32 {
    (key >> 32) as u32
}

#[derive(Clone, Default)]
pub(super) struct Table {
    /// Where each place's entries start, and then their count.
    starts: Vec<u32>,
    /// These two are padded, so that a vector can be loaded at any entry.
    pub boxes: Vec<u64>,
    pub keys: Vec<u64>,
    /// For each entry, its owner and where the next entry of another is. Empty if none has an owner.
    owners: Vec<(u64, u32)>,
}

/// The share of a table that one bin fills.
struct Section<'a> {
    bin: usize,
    first_entry: usize,
    /// Where each of its places ends, which is where the next starts.
    ends: &'a mut [u32],
    boxes: &'a mut [u64],
    keys: &'a mut [u64],
}

impl Table {
    pub(super) fn binning(places: usize, threads: usize) -> Binning {
        Binning::new(places, places.div_ceil(PLACES_PER_BIN), threads)
    }

    /// Fills the table from each thread's bins.
    pub(super) fn fill<W: AsRef<Bins<Entry>> + Sync>(&mut self, places: usize, staged: &[W]) {
        let binning = Self::binning(places, staged.len());
        let entries: usize = staged.iter().map(|bins| bins.as_ref().len()).sum();
        refit(&mut self.starts, places + 1, 0);
        refit(&mut self.boxes, entries + WINDOW, 0);
        refit(&mut self.keys, entries + WINDOW, 0);

        let runs = |bin: usize| staged.iter().flat_map(move |bins| bins.as_ref().runs(bin));
        let (mut boxes, mut keys) = (&mut self.boxes[..], &mut self.keys[..]);
        let mut next_entry = 0;
        let ends = self.starts[1..].chunks_mut(binning.width());
        let sections = ends.enumerate().filter_map(|(bin, ends)| {
            let count = runs(bin).map(<[Entry]>::len).sum();
            next_entry += count;
            Some(Section {
                bin,
                first_entry: next_entry - count,
                ends,
                boxes: boxes.split_off_mut(..count)?,
                keys: keys.split_off_mut(..count)?,
            })
        });
        share(
            &mut vec![(); staged.len()],
            InOrder(sections),
            |(), section| {
                let runs = runs(section.bin);
                section.fill(runs, binning);
            },
        );
    }

    /// Call once it is filled.
    pub(super) fn note_owners(&mut self, source: &impl Source) {
        self.owners.clear();
        if source.may_have_owners() {
            let keys = &self.keys[..self.keys.len() - WINDOW];
            refit(&mut self.owners, keys.len(), (0, 0));
            let mut run = (0, keys.len() as u32);
            for (index, &key) in keys.iter().enumerate().rev() {
                let owner = source.owner(key as u32);
                if owner != run.0 {
                    run = (owner, index as u32 + 1);
                }
                self.owners[index] = run;
            }
        }
    }

    #[inline(always)]
    pub(super) fn has_owners(&self) -> bool {
        !self.owners.is_empty()
    }

    /// The first entry from this one on that does not have this owner, if it is not 0.
    #[inline]
    pub(super) fn past_owner(&self, entry: usize, owner: u64) -> usize {
        match self.owners.get(entry) {
            Some(&(other, end)) if other == owner && owner != 0 => end as usize,
            _ => entry,
        }
    }

    /// How many ordered pairs of entries share a place.
    pub(super) fn cell_mates(&self) -> f64 {
        self.starts
            .windows(2)
            .map(|run| f64::from(run[1] - run[0]).powi(2))
            .sum()
    }

    /// The keys in the fullest place, if the average entry shares its place with over `mates`.
    pub(super) fn crowd(&self, mates: u32) -> Option<&[u64]> {
        let counts = || {
            self.starts
                .iter()
                .zip(&self.starts[1..])
                .map(|(start, end)| end - start)
        };
        let most = counts().fold(0, u32::max);
        if most <= mates || self.cell_mates() <= f64::from(mates) * self.keys.len() as f64 {
            return None;
        }
        let start = self.starts[counts().position(|count| count == most)?];
        Some(&self.keys[start as usize..][..most as usize])
    }

    pub(super) fn capacity(&self) -> usize {
        self.keys.capacity().saturating_sub(WINDOW)
    }

    pub(super) fn reserve(&mut self, entries: usize) {
        (self.starts).reserve_exact(Lattice::new(1.0, entries, 0).places() + 1);
        self.boxes.reserve_exact(entries + WINDOW);
        self.keys.reserve_exact(entries + WINDOW);
    }

    /// The entries in `count` places of a lattice from `place` on. They are one run, and a second
    /// that is empty unless the places wrap.
    #[inline(always)]
    pub(super) fn runs(&self, lattice: &Lattice, place: u32, count: u32) -> [Range<usize>; 2] {
        let start = |place: u32| self.starts[(lattice.first_place + place) as usize] as usize;
        let (end, places) = (place + count, lattice.mask + 1);
        if end <= places {
            [start(place)..start(end), 0..0]
        } else {
            [start(place)..start(places), start(0)..start(end - places)]
        }
    }

    /// Asks for the first entries of a place.
    #[inline(always)]
    pub(super) fn prefetch_window(&self, lattice: &Lattice, place: u32) {
        let first = self.starts[(lattice.first_place + place) as usize] as usize;
        for entry in [first, first + WINDOW - 1] {
            prefetch_at(&self.boxes, entry);
            prefetch_at(&self.keys, entry);
        }
    }

    /// Where each of a lattice's places starts, and where the last ends.
    #[inline(always)]
    pub(super) fn starts_of(&self, lattice: &Lattice) -> &[u32] {
        &self.starts[lattice.first_place as usize..][..=lattice.places()]
    }

    /// All the entries of a lattice.
    #[inline]
    pub(super) fn entries(&self, lattice: &Lattice) -> Range<usize> {
        let [all, _] = self.runs(lattice, 0, lattice.mask + 1);
        all
    }
}

impl Section<'_> {
    fn fill<'e>(self, runs: impl Iterator<Item = &'e [Entry]> + Clone, binning: Binning) {
        let place = |entry: Entry| place_of(entry) as usize & (binning.width() - 1);
        let first = self.first_entry;
        counting_sort(runs, place, self.ends, first as u32, |position, entry| {
            [self.boxes[position - first], self.keys[position - first]] = entry;
        });
    }
}
