//! Takes the survivors of a block through the dispatch table, in batches of the same kinds.

use super::circles::{BLOCK, Survivors};
use super::output::{Output, pair_of};
use crate::grid::Pair;
use crate::math::lanes::MAX_LANES;
use crate::math::prefetch_at;
use crate::narrow::{BATCH_TESTS, BATCHES, Colliders, Group, batch_of};
use crate::world::history::Detail;
use crate::world::storage::{Storage, Tag};

/// Roughly what a test costs in a batch. See `Stats::effort`.
const BATCHED_EFFORT: usize = 6;

/// Its lists are empty until they are needed, which in a world of discs may be never.
#[derive(Default)]
pub(super) struct Batches {
    /// A row for each batch, with the two slots of each pair in the order that its test takes them.
    /// A last row takes the pairs that have no batch test.
    operands: Vec<u64>,
    routes: Vec<Route>,
    /// Each batch may end in a part-filled group. The last, never filled, stands for no batch.
    groups: Vec<Group>,
    /// The survivors that a batch did not rule out.
    hits: Vec<Hit>,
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

impl Hit {
    /// The group and the lane that hold its result.
    #[inline(always)]
    fn result(self, groups: &[Group]) -> (&Group, usize) {
        let position = usize::from(self.position);
        (&groups[position / MAX_LANES], position % MAX_LANES)
    }
}

impl Batches {
    /// For blocks of this many candidates.
    pub(super) fn make_room(&mut self, block: usize) {
        if self.routes.len() < block {
            *self = Self {
                operands: vec![0; (BATCHES + 1) * (block + MAX_LANES)],
                routes: vec![Route::default(); block],
                groups: vec![Group::UNSURE; block / MAX_LANES + BATCHES + 1],
                hits: vec![Hit::default(); block],
            };
        }
    }

    /// The length of a row of operands.
    fn row(&self) -> usize {
        self.routes.len() + MAX_LANES
    }

    /// The position of a survivor that has no batch test.
    fn unbatched(&self) -> u16 {
        ((self.groups.len() - 1) * MAX_LANES) as u16
    }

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
        let (mut counts, row) = ([0; BATCHES + 1], self.row());
        let all_operands = &mut self.operands[..];
        for (index, route) in self.routes[..survivors.len].iter_mut().enumerate() {
            let [a, b] = survivors.tags(index);
            let (batch, swapped) = batch_of(a.kind_number(), b.kind_number());
            for tag in [a, b] {
                // A disc's collider is not read.
                let slot = tag.id().slot() * u32::from(!tag.is_disc());
                prefetch_at(&storage.colliders, slot as usize);
            }
            let (a, b) = (a.id().slot(), b.id().slot());
            let place = counts[batch];
            counts[batch] += 1;
            let operands = Pair::ordered(a, b).0.rotate_left(32 * u32::from(swapped));
            all_operands[batch * row + usize::from(place)] = operands;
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
            headers: &storage.headers,
            colliders: &storage.colliders,
            shapes: &storage.shapes,
            margin: storage.margin,
            period: &storage.period,
            simd: storage.simd,
        };
        let (mut starts, mut start, row) = ([self.unbatched(); BATCHES + 1], 0, self.row());
        for batch in (0..BATCHES).filter(|&batch| counts[batch] > 0) {
            let count = usize::from(counts[batch]);
            let operands = &mut self.operands[batch * row..][..count.next_multiple_of(MAX_LANES)];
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
        let (mut count, unbatched) = (0, self.unbatched());
        let (hits, groups) = (&mut self.hits[..], &self.groups[..]);
        for (route, survivor) in self.routes[..survivors].iter().zip(0..) {
            let position = (starts[usize::from(route.batch)] + route.place).min(unbatched);
            let hit = Hit { survivor, position };
            hits[count] = hit;
            let (group, lane) = hit.result(groups);
            count += usize::from(group.may_touch(lane));
        }
        count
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
            let ((group, lane), index) =
                (hit.result(&self.groups), usize::from(hit.survivor) % BLOCK);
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
