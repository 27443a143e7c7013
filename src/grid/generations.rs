//! Keeps each body in one generation, at a cost that follows what changed.
//!
//! A body that must be entered again leaves a stale entry behind, and waits in a list for the next
//! generation. Old generations are merged when they are small or mostly stale, so there are only
//! logarithmically many.

use crate::math::sort_by;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::generation::Generation;
use super::linked_cells::LinkedCells;
use super::search::{Entries, GenerationId};
use super::subgrid::{Builder, TierRef};
use super::{QueryVolume, Search, Source};
use crate::body::Filter;
use crate::math::tree::STOP;
use crate::work::{compact, refit};

/// A generation is merged with the smaller ones unless it is this many times their size.
const MERGE_RATIO: usize = 8;
/// Generations below this size are always merged, since each costs every step and query something.
const SMALL_GENERATION: usize = 32;
/// A query tries this many waiting bodies one by one.
const FEW_WAITING: usize = 16;
/// The most slots that are enqueued at once, of which all may be waiting already.
const LONGEST_RUN: usize = 256;
/// Spare generations beyond this many are freed.
const MOST_SPARES: usize = 6;

const NO_GENERATION: GenerationId = 0;
const GENERATION_IDS: usize = 32;

#[derive(Clone)]
pub(crate) struct Grid {
    /// For each slot, the generation with its current entry.
    pub(super) homes: Vec<GenerationId>,
    /// For each generation, how many slots have it as their home.
    residents: [u32; GENERATION_IDS],
    /// The largest first.
    pub(super) generations: Vec<(GenerationId, Generation)>,
    /// The slots that wait for the next generation. Their home is already `next`.
    waiting: Vec<u32>,
    next: GenerationId,
    /// The union of their filters, once a filtered query has asked for it.
    waiting_groups: OnceLock<Filter>,
    /// The waiting bodies, while small queries come between their changes.
    linked: LinkedCells,
    /// How many may wait before `linked` is filled anew or given up.
    relink_at: usize,
    /// Whether a query has met waiting bodies since then.
    queried: Flag,
    /// The next generation, if a query needed it before the step did.
    early: OnceLock<Generation>,
    /// Slots that waited since the last step, but went into an early generation.
    entered_early: Vec<u32>,
    /// The next generation, while a step runs.
    fresh: Option<Generation>,
    spare: Vec<Generation>,
}

#[derive(Default)]
struct Flag(AtomicBool);

impl Clone for Flag {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            homes: Vec::new(),
            residents: [0; GENERATION_IDS],
            generations: Vec::new(),
            waiting: Vec::new(),
            next: NO_GENERATION + 1,
            waiting_groups: OnceLock::new(),
            linked: LinkedCells::default(),
            relink_at: FEW_WAITING,
            queried: Flag::default(),
            early: OnceLock::new(),
            entered_early: Vec::new(),
            fresh: None,
            spare: Vec::new(),
        }
    }
}

/// Between steps.
impl Grid {
    pub(crate) fn make_room(&mut self, slots: usize) {
        refit(&mut self.homes, slots, NO_GENERATION);
    }

    /// Call after a slot's body has come, gone, changed or left its entry.
    #[inline]
    pub(crate) fn expire(&mut self, slot: u32, source: &impl Source) {
        // The usual case is kept short, since it is inlined into the caller's loop.
        if self.is_among_queries() {
            self.expire_among_queries(slot, source);
        } else {
            self.enqueue(slot);
        }
    }

    /// Whether queries come between the changes, and so must see each at once.
    #[inline(always)]
    pub(crate) fn is_among_queries(&mut self) -> bool {
        *self.queried.0.get_mut()
            || self.linked.is_in_use()
            || self.early.get().is_some()
            || self.waiting_groups.get().is_some()
    }

    /// [`Grid::expire`] for each, in a grid that is not among queries.
    pub(crate) fn enqueue_many(&mut self, slots: &[u32]) {
        (slots.chunks(LONGEST_RUN)).for_each(|run| self.enqueue_run(run));
    }

    fn enqueue_run(&mut self, slots: &[u32]) {
        let (homes, next, start) = (&mut self.homes[..], self.next, self.waiting.len());
        let largest = self.generations.first().map_or(NO_GENERATION, |it| it.0);
        let mut left_largest = 0;
        self.waiting.extend_from_slice(slots);
        let count = compact(&mut self.waiting[start..], |slot| {
            let home = std::mem::replace(&mut homes[slot as usize], next);
            // A count in memory would make each slot wait for the last.
            left_largest += u32::from(home == largest);
            if (home != largest) & (home != next) {
                let residents = &mut self.residents[home as usize % GENERATION_IDS];
                *residents = residents.wrapping_sub(1);
            }
            home != next
        });
        self.waiting.truncate(start + count);
        let residents = &mut self.residents[largest as usize];
        *residents = residents.wrapping_sub(left_largest);
    }

    #[inline]
    fn enqueue(&mut self, slot: u32) {
        let home = std::mem::replace(&mut self.homes[slot as usize], self.next);
        if home != self.next {
            let residents = &mut self.residents[home as usize % GENERATION_IDS];
            *residents = residents.wrapping_sub(1);
            self.waiting.push(slot);
        }
    }

    #[inline(never)]
    fn expire_among_queries(&mut self, slot: u32, source: &impl Source) {
        if let Some(early) = self.early.take() {
            self.adopt(early, source);
        }
        self.enqueue(slot);
        if let Some(groups) = self.waiting_groups.get_mut() {
            *groups = groups.union(source.filter(slot));
        }
        if self.waiting.len() > self.relink_at {
            self.waiting_groups.take();
            self.relink_at = 2 * self.waiting.len();
            match std::mem::take(self.queried.0.get_mut()) {
                true => self.linked.fill(&self.waiting, source),
                false => self.linked.clear(),
            }
        } else if self.linked.is_in_use() {
            self.linked.update(slot, source);
        }
    }

    /// Runs a query on the bodies as they are now.
    #[inline]
    pub(crate) fn search(&self, search: &mut Search<'_, impl QueryVolume>, source: &impl Source) {
        if !self.waiting.is_empty() {
            self.search_waiting(search, source);
        }
        let homes = &self.homes[..];
        for &(id, ref generation) in &self.generations {
            if self.residents[id as usize] > 0 {
                generation.search(search, &Entries { source, homes, id });
            }
        }
    }

    #[inline(never)]
    fn search_waiting(&self, search: &mut Search<'_, impl QueryVolume>, source: &impl Source) {
        let groups =
            || *(self.waiting_groups).get_or_init(|| source.union_of_filters(&self.waiting));
        if search.limit != STOP && search.interest.is_none_or(|it| it.accepts(groups())) {
            if !self.queried.0.load(Ordering::Relaxed) {
                self.queried.0.store(true, Ordering::Relaxed);
            }
            if self.waiting.len() <= FEW_WAITING {
                (self.waiting.iter()).for_each(|&slot| search.offer(slot, source));
            } else if !self.linked.search(search, source) {
                let (homes, id) = (&self.homes[..], self.next);
                search.refused = 0;
                (self.early_generation(source)).search(search, &Entries { source, homes, id });
            }
            search.refused = 0;
        }
    }

    fn early_generation(&self, source: &impl Source) -> &Generation {
        self.early.get_or_init(|| {
            let mut generation = Generation::default();
            generation.restart().clone_from(&self.waiting);
            generation.build(source, &mut Builder::default());
            generation
        })
    }

    /// Keeps the generation that a query built. That spares later queries from building it again,
    /// so moving and querying in turn is not quadratic.
    fn adopt(&mut self, early: Generation, source: &impl Source) {
        self.entered_early.append(&mut self.waiting);
        if self.entered_early.len() > 2 * self.homes.len() {
            self.entered_early.sort_unstable();
            self.entered_early.dedup();
        }
        self.unlink();
        self.add_next(early);
        self.drop_empty();
        self.merge(source, &mut Builder::default());
    }

    fn unlink(&mut self) {
        self.waiting_groups.take();
        self.linked.clear();
        self.relink_at = FEW_WAITING;
    }

    /// The slots whose entries have expired since the last step, some more than once.
    pub(crate) fn expired(&self) -> impl Iterator<Item = u32> {
        self.waiting.iter().chain(&self.entered_early).copied()
    }

    /// Whether it has no entries, not even stale ones, and none to come.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.generations.is_empty()
    }

    /// About how many bodies it holds.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        let largest = self.generations.first();
        self.waiting.len() + largest.map_or(0, |&(id, _)| self.residents[id as usize] as usize)
    }

    /// The cell size of each tier, starting with the largest generation's base tier.
    pub(crate) fn cell_sizes(&self) -> impl Iterator<Item = f64> {
        self.old_tiers().map(|tier| tier.tier.lattice.cell_size)
    }

    /// Frees the memory that holds no entries.
    pub(crate) fn shrink(&mut self) {
        self.spare = Vec::new();
        self.waiting.shrink_to_fit();
        self.entered_early.shrink_to_fit();
        self.unlink();
        self.linked = LinkedCells::default();
    }
}

/// While a step runs.
impl Grid {
    /// Makes every slot that has expired since the last step wait again, whatever queries did.
    pub(crate) fn begin_step(&mut self) {
        self.early.take();
        self.unlink();
        self.queried = Flag::default();
        while let Some(slot) = self.entered_early.pop() {
            self.enqueue(slot);
        }
    }

    pub(crate) fn waiting(&self) -> &[u32] {
        &self.waiting
    }

    /// Makes every slot that has a home wait, in order, provided that they are just `count`. Returns
    /// whether they were.
    pub(crate) fn expire_all(&mut self, count: usize) -> bool {
        /// The most slots that a byte can count, rounded down to whole vectors.
        const RUN: usize = 128;
        let housed = |run: &[GenerationId]| {
            let is_housed = run.iter().map(|&home| u8::from(home != NO_GENERATION));
            usize::from(is_housed.fold(0, u8::wrapping_add))
        };
        if 4 * count < self.homes.len()
            || self.homes.chunks(RUN).map(housed).sum::<usize>() != count
        {
            return false;
        }
        self.waiting.clear();
        for (first, run) in (0..).step_by(RUN).zip(self.homes.chunks_mut(RUN)) {
            let slots = first..first + run.len() as u32;
            if housed(run) == run.len() {
                self.waiting.extend(slots);
                run.fill(self.next);
            } else {
                for (slot, home) in slots.zip(run).filter(|it| *it.1 != NO_GENERATION) {
                    self.waiting.push(slot);
                    *home = self.next;
                }
            }
        }
        self.residents.fill(0);
        true
    }

    /// Puts the waiting slots in order, if they are many. The cell size is then chosen from the same
    /// sample at each rebuild, and stays steady.
    pub(crate) fn order_waiting(&mut self) {
        let count = self.waiting.len();
        if 4 * count >= self.homes.len() && !self.waiting.is_sorted() {
            let mut place = 0;
            for (slot, &home) in (0..).zip(&self.homes) {
                if let Some(room) = self.waiting.get_mut(place) {
                    *room = slot;
                }
                place += usize::from(home == self.next);
            }
            debug_assert_eq!(place, count);
        }
    }

    /// Whether a generation that is out of use would hold the waiting bodies.
    pub(crate) fn has_room(&self) -> bool {
        let emptied = (self.generations.iter()).filter(|it| self.residents[it.0 as usize] == 0);
        let mut unused = self.spare.iter().chain(emptied.map(|it| &it.1));
        unused.any(|it| it.capacity() >= self.waiting.len())
    }

    /// Whether any body has an entry that is not stale.
    pub(crate) fn has_entries(&self) -> bool {
        (self.generations.iter()).any(|&(id, _)| self.residents[id as usize] > 0)
    }

    /// Enters the waiting bodies in a fresh generation.
    pub(crate) fn enter_waiting(&mut self, source: &impl Source, builder: &mut Builder) {
        self.drop_empty();
        if !self.waiting.is_empty() {
            let mut fresh = self.take_spare(self.waiting.len());
            fresh.restart().append(&mut self.waiting);
            fresh.build(source, builder);
            self.fresh = Some(fresh);
        }
        self.merge(source, builder);
    }

    /// Sets memory aside for the small generations that follow one of this many bodies.
    pub(crate) fn reserve_spares(&mut self, bodies: usize) {
        let mut size = bodies / 4;
        while self.generations.len() + self.spare.len() < MOST_SPARES {
            let mut spare = Generation::default();
            size /= 2;
            spare.reserve(size + SMALL_GENERATION);
            self.spare.push(spare);
        }
        self.waiting.reserve_exact(bodies + bodies.min(LONGEST_RUN));
        self.spare.reserve(MOST_SPARES);
        self.generations.reserve(MOST_SPARES);
    }

    pub(crate) fn end_step(&mut self) {
        if let Some(fresh) = self.fresh.take() {
            self.add_next(fresh);
        }
    }

    /// Whether the slot is in the fresh generation.
    #[inline]
    pub(crate) fn is_fresh(&self, slot: u32) -> bool {
        self.homes[slot as usize] == self.next
    }

    pub(crate) fn fresh_slots(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Clone {
        self.fresh.iter().flat_map(Generation::members)
    }

    /// How many other generations there are.
    pub(crate) fn old_count(&self) -> usize {
        self.generations.len()
    }

    /// Lists that hold all the other slots, and some stale ones.
    pub(crate) fn old_slots(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Clone {
        self.generations.iter().flat_map(|(_, it)| it.members())
    }

    pub(super) fn fresh_tiers(&self) -> impl DoubleEndedIterator<Item = TierRef<'_>> + Clone {
        self.fresh.iter().flat_map(Generation::tiers)
    }

    pub(super) fn old_tiers(&self) -> impl DoubleEndedIterator<Item = TierRef<'_>> + Clone {
        self.generations.iter().flat_map(|(_, it)| it.tiers())
    }
}

impl Grid {
    fn add_next(&mut self, generation: Generation) {
        self.add(self.next, generation);
        self.next = self.unused_id();
    }

    fn add(&mut self, id: GenerationId, generation: Generation) {
        self.residents[id as usize] = generation.len() as u32;
        self.generations.push((id, generation));
        let residents = &self.residents;
        sort_by(&mut self.generations, |one, other| {
            residents[other.0 as usize].cmp(&residents[one.0 as usize])
        });
    }

    fn unused_id(&self) -> GenerationId {
        let unused = |id: &u8| *id != self.next && self.generations.iter().all(|it| it.0 != *id);
        (NO_GENERATION + 1..GENERATION_IDS as GenerationId)
            .find(unused)
            .expect("generations grow geometrically")
    }

    fn drop_empty(&mut self) {
        let is_empty = |&mut (id, _): &mut (u8, _)| self.residents[id as usize] == 0;
        let empty = self.generations.extract_if(.., is_empty);
        self.spare.extend(empty.map(|(_, generation)| generation));
    }

    /// Rebuilds as one the generations from the first that is mostly stale or not much larger than
    /// those after it.
    fn merge(&mut self, source: &impl Source, builder: &mut Builder) {
        let (mut first, mut smaller, mut count) = (self.generations.len(), 0, 0);
        for (index, (id, generation)) in self.generations.iter().enumerate().rev() {
            let residents = self.residents[*id as usize] as usize;
            let stale = 2 * residents < generation.len();
            if stale || (smaller > 0 && residents < SMALL_GENERATION.max(MERGE_RATIO * smaller)) {
                (first, count) = (index, smaller + residents);
            }
            smaller += residents;
        }
        if first == self.generations.len() {
            return;
        }
        let (id, mut merged) = (self.unused_id(), self.take_spare(count));
        let members = merged.restart();
        for (old_id, old) in self.generations.drain(first..) {
            for &slot in old.members().flatten() {
                let home = &mut self.homes[slot as usize];
                if *home == old_id {
                    let is_held = source.holds(slot);
                    *home = if is_held { id } else { NO_GENERATION };
                    members.extend(is_held.then_some(slot));
                }
            }
            self.spare.push(old);
        }
        merged.build(source, builder);
        self.add(id, merged);
        self.drop_empty();
    }

    /// The spare generation that best fits `count` bodies.
    fn take_spare(&mut self, count: usize) -> Generation {
        sort_by(&mut self.spare, |one, other| {
            one.capacity().cmp(&other.capacity())
        });
        let roomy = self.spare.iter().position(|it| it.capacity() >= count);
        let best = roomy.or(self.spare.len().checked_sub(1));
        let generation = best.map_or_else(Generation::default, |index| self.spare.remove(index));
        self.spare.truncate(MOST_SPARES);
        generation
    }
}
