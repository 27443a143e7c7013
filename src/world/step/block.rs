//! Takes a block of sorted candidates through the bounding circles and the dispatch table.

use super::circles::{BLOCK, PADDED_BLOCK, Survivors};
use super::findings::Findings;
use super::reuse::OldContacts;
use super::stretch::Stretch;
use crate::body::BodyId;
use crate::contact::{Contact, ContactBuffer, Overlap};
use crate::grid::Pair;
use crate::math::lanes::MAX_LANES;
use crate::math::with_simd;
use crate::narrow::{BATCH_OF_ENTRY, BATCH_TESTS, BATCHES, Colliders, Group, Verdict};
use crate::world::storage::Storage;

/// Roughly what a test costs in a batch. See `Stats::effort`.
const BATCHED_EFFORT: usize = 2;

/// Each batch may end in a part-filled group. One more, never filled, stands for no batch.
const GROUPS: usize = PADDED_BLOCK / MAX_LANES + BATCHES + 1;

/// The position of a survivor that has no batch test.
const UNBATCHED: u16 = ((GROUPS - 1) * MAX_LANES) as u16;
/// The batch of two discs, which is the first entry of the dispatch table.
const DISCS: usize = 0;

pub(super) struct Block {
    survivors: Survivors,
    /// The survivors by batch, and a last row for those that have no batch test.
    queues: Vec<[u16; PADDED_BLOCK]>,
    /// The operands of one batch.
    operands: [u64; PADDED_BLOCK],
    /// Where each survivor's result is, counted in lanes.
    positions: [u16; PADDED_BLOCK],
    groups: Vec<Group>,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            survivors: Survivors::default(),
            queues: vec![[0; PADDED_BLOCK]; BATCHES + 1],
            operands: [0; PADDED_BLOCK],
            positions: [0; PADDED_BLOCK],
            groups: vec![Group::UNSURE; GROUPS],
        }
    }
}

impl Block {
    /// Tests up to [`BLOCK`] candidates.
    pub(super) fn test(
        &mut self,
        block: Stretch<'_>,
        storage: &Storage,
        old: &mut OldContacts<'_>,
        found: &mut Findings,
    ) {
        found.stats.candidates +=
            with_simd!(storage.simd, simd => self.survivors.reject(simd, block, storage));
        found.stats.exact_tests += self.survivors.len;
        let alike = self
            .survivors
            .common_entry()
            .map(|entry| usize::from(BATCH_OF_ENTRY[entry]));
        let discs = match alike.filter(|&batch| batch < BATCHES) {
            Some(batch) => self.run_one_batch(batch, storage),
            None => self.run_batches(storage),
        };
        found.stats.effort += block.pairs.len() + BATCHED_EFFORT * (self.survivors.len - discs);

        let mut next = 0;
        while next < self.survivors.len {
            old.copy_before(self.pair(next), &mut found.contacts);
            let stopped = self.write_plain_contacts(next, old.next_pair(), &mut found.contacts);
            if stopped == next {
                self.write_one(next, storage, found);
            }
            next = stopped.max(next + 1);
        }
    }

    /// [`Block::run_batches`] for survivors that are all of one batch, and so need no sorting.
    fn run_one_batch(&mut self, batch: usize, storage: &Storage) -> usize {
        let count = self.survivors.len;
        let operands = &mut self.survivors.operands[..count.next_multiple_of(MAX_LANES)];
        run_batch(batch, operands, count, storage, &mut self.groups);
        for (position, index) in self.positions.iter_mut().zip(0..) {
            *position = index;
        }
        if batch == DISCS { count } else { 0 }
    }

    /// Sorts the survivors by kind, and runs each kernel on all of its own. Returns how many were
    /// pairs of discs, which cost next to nothing.
    fn run_batches(&mut self, storage: &Storage) -> usize {
        let mut counts = [0u16; BATCHES + 1];
        for index in 0..self.survivors.len {
            let batch = usize::from(BATCH_OF_ENTRY[self.survivors.route(index).entry()]);
            self.queues[batch][usize::from(counts[batch])] = index as u16;
            counts[batch] += 1;
        }

        let mut start = 0;
        for batch in (0..BATCHES).filter(|&batch| counts[batch] > 0) {
            let count = usize::from(counts[batch]);
            let operands = &mut self.operands[..count.next_multiple_of(MAX_LANES)];
            let queue = self.queues[batch][..count]
                .iter()
                .map(|&index| usize::from(index) % BLOCK);
            for ((operands, index), position) in operands.iter_mut().zip(queue).zip(start as u16..)
            {
                (*operands, self.positions[index]) = (self.survivors.operands[index], position);
            }
            run_batch(
                batch,
                operands,
                count,
                storage,
                &mut self.groups[start / MAX_LANES..],
            );
            start += operands.len();
        }
        for &index in &self.queues[BATCHES][..usize::from(counts[BATCHES])] {
            self.positions[usize::from(index)] = UNBATCHED;
        }
        usize::from(counts[DISCS])
    }

    #[inline(always)]
    fn ids(&self, index: usize) -> [BodyId; 2] {
        [self.survivors.a[index], self.survivors.b[index]].map(BodyId::from_bits)
    }

    #[inline(always)]
    fn pair(&self, index: usize) -> Pair {
        let [a, b] = self.ids(index);
        Pair::ordered(a.slot(), b.slot())
    }

    /// The group and the lane that hold a survivor's result.
    #[inline(always)]
    fn result(&self, index: usize) -> (&Group, usize) {
        let position = usize::from(self.positions[index]);
        (&self.groups[position / MAX_LANES], position % MAX_LANES)
    }

    /// Writes the contacts that the batches settled, from survivor `first` on. Returns the first
    /// that needs more care, or that sorts after `end`.
    #[inline(always)]
    fn write_plain_contacts(&self, first: usize, end: Pair, contacts: &mut ContactBuffer) -> usize {
        let (start, last) = (contacts.len(), self.survivors.len.min(PADDED_BLOCK));
        let mut room = contacts.append(last - first).iter_mut();
        let mut index = first;
        while index < last {
            let (route, (group, lane)) = (self.survivors.route(index), self.result(index));
            match group.verdict(lane) {
                Verdict::Touching if !route.has_sensor() && self.pair(index) <= end => {
                    let ([a, b], manifold) =
                        (self.ids(index), group.manifold(lane, route.is_swapped()));
                    let Some(contact) = room.next() else { break };
                    *contact = Contact { a, b, manifold };
                }
                Verdict::Apart => {}
                _ => break,
            }
            index += 1;
        }
        let written = last - first - room.len();
        contacts.truncate(start + written);
        index
    }

    /// For a sensor, a pair that has no batch test, or one that its batch could not decide.
    #[inline(never)]
    fn write_one(&self, index: usize, storage: &Storage, found: &mut Findings) {
        let ([a, b], (group, lane)) = (self.ids(index), self.result(index));
        // Concave pairs come in runs, and each shape's edges are several pointers away.
        for (hops, ahead) in (index + 1..index + 5).rev().enumerate() {
            if ahead < self.survivors.len {
                self.ids(ahead)
                    .iter()
                    .for_each(|id| storage.shapes[id.slot() as usize].prefetch(hops));
            }
        }
        if self.survivors.route(index).has_sensor() && group.verdict(lane) == Verdict::Touching {
            found.overlaps.push(Overlap { a, b });
        } else {
            found.test_alone([a, b], storage);
        }
    }
}

/// Runs a kernel on the first `count` operands, having padded them to whole groups.
fn run_batch(
    batch: usize,
    operands: &mut [u64],
    count: usize,
    storage: &Storage,
    groups: &mut [Group],
) {
    let padding = operands[0];
    operands[count..].fill(padding);
    let bodies = Colliders {
        colliders: &storage.colliders,
        shapes: &storage.shapes,
        margin: storage.margin,
        simd: storage.simd,
    };
    BATCH_TESTS[batch](&bodies, operands, groups);
}
