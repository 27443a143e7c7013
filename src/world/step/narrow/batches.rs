//! Takes the survivors of a block through the dispatch table, in batches of the same kinds.

use super::circles::{BLOCK, PADDED_BLOCK, Survivors};
use super::output::{Output, pair_of};
use crate::grid::Pair;
use crate::math::lanes::MAX_LANES;
use crate::math::prefetch_at;
use crate::narrow::{BATCH_TESTS, BATCHES, Colliders, Group, batch_of};
use crate::world::history::Detail;
use crate::world::storage::{Storage, Tag};

/// Roughly what a test costs in a batch. See `Stats::effort`.
const BATCHED_EFFORT: usize = 6;

/// Each batch may end in a part-filled group. One more, never filled, stands for no batch.
const GROUPS: usize = PADDED_BLOCK / MAX_LANES + BATCHES + 1;

/// The position of a survivor that has no batch test.
const UNBATCHED: u16 = ((GROUPS - 1) * MAX_LANES) as u16;

pub(super) struct Batches {
    /// For each batch, the two slots of each pair in the order that its test takes them. A last row
    /// takes the pairs that have no batch test.
    operands: Box<[[u64; PADDED_BLOCK]; BATCHES + 1]>,
    routes: [Route; BLOCK],
    groups: Vec<Group>,
    /// The survivors that a batch did not rule out.
    hits: [Hit; BLOCK],
}

/// Where a survivor goes.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Route {
    batch: u8,
    swapped: bool,
    place: u16,
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Hit {
    survivor: u16,
    /// Where its result is, counted in lanes.
    position: u16,
}

impl Default for Batches {
    fn default() -> Self {
        Self {
            operands: Box::new([[0; PADDED_BLOCK]; BATCHES + 1]),
            routes: [Route::default(); BLOCK],
            groups: vec![Group::UNSURE; GROUPS],
            hits: [Hit::default(); BLOCK],
        }
    }
}

impl Batches {
    pub(super) fn test(
        &mut self,
        survivors: &Survivors,
        storage: &Storage,
        output: &mut Output<'_>,
    ) {
        output.stats.effort += BATCHED_EFFORT * survivors.len;
        let counts = self.route(survivors, storage);
        let starts = self.run(counts, storage);
        let hits = self.gather_hits(survivors.len, starts);
        let mut next = 0;
        while next < hits {
            next += self.write_sure(&self.hits[next..hits], survivors, output);
            if let [hit, ahead @ ..] = &self.hits[next..hits] {
                // Concave pairs come in runs, and each shape's edges are several pointers away.
                for (hops, later) in ahead.iter().take(4).rev().enumerate() {
                    for tag in survivors.tags(later.survivor.into()) {
                        storage.shapes[tag.id().slot() as usize].prefetch(hops);
                    }
                }
                output.test_alone(survivors.tags(hit.survivor.into()));
                next += 1;
            }
        }
    }

    /// Sorts the survivors by kind, and returns how many each batch has.
    fn route(&mut self, survivors: &Survivors, storage: &Storage) -> [u16; BATCHES + 1] {
        let mut counts = [0; BATCHES + 1];
        for (index, route) in self.routes[..survivors.len].iter_mut().enumerate() {
            let [a, b] = survivors.tags(index);
            let (batch, swapped) = batch_of(a.kind_number(), b.kind_number());
            let (a, b) = (a.id().slot(), b.id().slot());
            prefetch_at(&storage.colliders, a as usize);
            prefetch_at(&storage.colliders, b as usize);
            let place = counts[batch];
            counts[batch] += 1;
            let operands = Pair::ordered(a, b).0.rotate_left(32 * u32::from(swapped));
            self.operands[batch][usize::from(place)] = operands;
            let batch = batch as u8;
            *route = Route {
                batch,
                swapped,
                place,
            };
        }
        counts
    }

    /// Runs each kernel on all of its own pairs, and returns the position of each batch's results.
    fn run(&mut self, counts: [u16; BATCHES + 1], storage: &Storage) -> [u16; BATCHES + 1] {
        let bodies = Colliders {
            colliders: &storage.colliders,
            shapes: &storage.shapes,
            margin: storage.margin,
            period: &storage.period,
            simd: storage.simd,
        };
        let (mut starts, mut start) = ([UNBATCHED; BATCHES + 1], 0);
        for batch in (0..BATCHES).filter(|&batch| counts[batch] > 0) {
            let count = usize::from(counts[batch]);
            let operands = &mut self.operands[batch][..count.next_multiple_of(MAX_LANES)];
            let padding = operands[0];
            operands[count..].fill(padding);
            BATCH_TESTS[batch](&bodies, operands, &mut self.groups[start / MAX_LANES..]);
            starts[batch] = start as u16;
            start += operands.len();
        }
        starts
    }

    /// Each is written, and kept by counting it, since a branch could not be guessed.
    fn gather_hits(&mut self, survivors: usize, starts: [u16; BATCHES + 1]) -> usize {
        let mut count = 0;
        for (route, survivor) in self.routes[..survivors].iter().zip(0..) {
            let position = (starts[usize::from(route.batch)] + route.place).min(UNBATCHED);
            let hit = Hit { survivor, position };
            self.hits[count] = hit;
            let (group, lane) = self.result(hit);
            count += usize::from(group.may_touch(lane));
        }
        count
    }

    /// The group and the lane that hold a survivor's result.
    #[inline(always)]
    fn result(&self, hit: Hit) -> (&Group, usize) {
        let position = usize::from(hit.position);
        (&self.groups[position / MAX_LANES], position % MAX_LANES)
    }

    /// Writes out the hits up to the first that needs a test of its own, and returns how many.
    fn write_sure(&self, hits: &[Hit], survivors: &Survivors, output: &mut Output<'_>) -> usize {
        let (touches, contacts) = (&mut output.report.touches, &mut output.report.contacts);
        let storage = output.phase.storage;
        let (start, first_contact) = (touches.solid.len(), contacts.len());
        let wanted = if output.phase.detail == Detail::Contacts {
            hits.len()
        } else {
            0
        };
        let (solid, mut room) = (touches.solid.append(hits.len()), contacts.append(wanted));
        let (mut taken, mut written) = (0, 0);
        for &hit in hits {
            let ((group, lane), index) = (self.result(hit), usize::from(hit.survivor) % BLOCK);
            if !group.surely_touches(lane) {
                break;
            }
            taken += 1;
            let [a, b] = survivors.tags(index);
            let pair = pair_of(a, b);
            if Tag(a.0 | b.0).is_sensor() {
                touches.sensed.push(pair);
                continue;
            }
            solid[written] = pair;
            if written < room.len() {
                let manifold = group.manifold(lane, self.routes[index].swapped);
                let shift = storage.nearest_shift(pair.a.slot(), pair.b.slot());
                room.set(written, &manifold, shift);
            }
            written += 1;
        }
        touches.solid.truncate(start + written);
        contacts.truncate(first_contact + written.min(wanted));
        taken
    }
}
