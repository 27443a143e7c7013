//! Takes a block of sorted candidates through the bounding circles and the dispatch table.

use super::Stats;
use super::candidates::Scene;
use super::reuse::OldContacts;
use crate::contact::{Contact, ContactBuffer, Overlap};
use crate::grid::Pair;
use crate::math::lanes::MAX_LANES;
use crate::narrow::{self, Colliders, Entry, Group, Verdict};
use crate::work::Buffer;
use crate::world::storage::Storage;

/// Enough candidates to fill vectors of every kind, and few enough for their bodies to stay cached.
pub(super) const BLOCK: usize = 512;

/// One thread's results.
#[derive(Default)]
pub(super) struct Found {
    pub contacts: ContactBuffer,
    pub overlaps: Buffer<Overlap>,
    pub stats: Stats,
}

/// A candidate whose bounding circles meet.
#[derive(Clone, Copy, Default)]
struct Survivor {
    pair: Pair,
    entry: Entry,
    /// Its position among the survivors with the same entry, and then in `Block::operands`.
    position: u16,
}

#[derive(Default)]
pub(super) struct Block {
    survivors: Vec<Survivor>,
    /// The survivors' slots, by entry, each entry's padded to whole groups.
    operands: Vec<[u32; 2]>,
    groups: Vec<Group>,
}

/// The position of a survivor whose entry has no batch test.
const UNBATCHED: u16 = u16::MAX;

impl Block {
    pub(super) fn test(
        &mut self,
        pairs: &[Pair],
        scene: &Scene<'_>,
        old: &mut OldContacts<'_>,
        found: &mut Found,
    ) {
        let counts = self.reject_by_circle(pairs, scene.storage, &mut found.stats);
        self.run_batches(&counts, scene);
        self.write_contacts(scene.storage, old, found);
    }

    /// Leaves the survivors, and returns how many each entry of the table has.
    fn reject_by_circle(
        &mut self,
        pairs: &[Pair],
        storage: &Storage,
        stats: &mut Stats,
    ) -> [u16; Entry::COUNT] {
        self.survivors.resize(BLOCK, Survivor::default());
        let (mut counts, mut survivors, mut candidates) = ([0; Entry::COUNT], 0, 0);
        for &pair in pairs {
            let (a, b) = (storage.tag(pair.a()), storage.tag(pair.b()));
            let circle_a = storage.colliders[pair.a() as usize].circle(a.kind);
            let circle_b = storage.colliders[pair.b() as usize].circle(b.kind);
            let reach = circle_a.radius + circle_b.radius + storage.margin;
            let candidate = a.pairs_with(b) & (pair.a() != pair.b());
            let survives =
                candidate & ((circle_b.center - circle_a.center).length_squared() <= reach * reach);

            // Written either way and kept by counting it, since a branch could not be guessed.
            let entry = Entry::of(a.kind, b.kind);
            self.survivors[survivors] = Survivor {
                pair,
                entry,
                position: counts[entry.index()],
            };
            counts[entry.index()] += u16::from(survives);
            survivors += usize::from(survives);
            candidates += usize::from(candidate);
        }
        self.survivors.truncate(survivors);
        stats.candidates += candidates;
        stats.exact_tests += survivors;
        counts
    }

    /// Sorts the survivors by entry, and runs each entry that can be as one batch.
    fn run_batches(&mut self, counts: &[u16; Entry::COUNT], scene: &Scene<'_>) {
        let batches = || {
            let used = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
            used.filter_map(|(index, &count)| {
                Some((index, usize::from(count), narrow::batch_test(index)?))
            })
        };
        let (mut starts, mut end) = ([UNBATCHED; Entry::COUNT], 0);
        for (index, count, _) in batches() {
            starts[index] = end as u16;
            end += count.next_multiple_of(MAX_LANES);
        }
        if self.operands.is_empty() {
            self.operands
                .resize(BLOCK + narrow::BATCH_TESTS * MAX_LANES, [0; 2]);
            self.groups
                .resize(self.operands.len() / MAX_LANES, Group::default());
        }
        for survivor in &mut self.survivors {
            survivor.position = survivor
                .position
                .saturating_add(starts[survivor.entry.index()]);
            if let Some(operands) = self.operands.get_mut(usize::from(survivor.position)) {
                *operands = survivor.entry.order(survivor.pair.a(), survivor.pair.b());
            }
        }

        let Storage {
            colliders,
            shapes,
            margin,
            ..
        } = scene.storage;
        let bodies = Colliders {
            colliders,
            shapes,
            margin: *margin,
            simd: scene.simd,
        };
        for (index, count, test) in batches() {
            let start = usize::from(starts[index]);
            let operands = &mut self.operands[start..][..count.next_multiple_of(MAX_LANES)];
            let padding = operands[0];
            operands[count..].fill(padding);
            test(&bodies, operands, &mut self.groups[start / MAX_LANES..]);
        }
    }

    /// Writes the results in the candidates' order, with the old contacts that still hold between.
    fn write_contacts(&self, storage: &Storage, old: &mut OldContacts<'_>, found: &mut Found) {
        for &Survivor {
            pair,
            entry,
            position,
        } in &self.survivors
        {
            let (group, lane) = (
                self.groups.get(usize::from(position) / MAX_LANES),
                usize::from(position) % MAX_LANES,
            );
            let verdict = group.map_or(Verdict::Unsure, |group| group.verdict(lane));
            if verdict == Verdict::Apart {
                continue;
            }
            old.copy_before(pair, &mut found.contacts);
            let sensor = storage.tag(pair.a()).sensor | storage.tag(pair.b()).sensor;
            let (a, b) = (storage.id(pair.a()), storage.id(pair.b()));
            match (verdict, group) {
                (Verdict::Touching, _) if sensor => found.overlaps.push(Overlap { a, b }),
                (Verdict::Touching, Some(group)) => {
                    found.contacts.push(Contact {
                        a,
                        b,
                        manifold: group.manifold(lane, entry.swapped),
                    });
                }
                _ => test_alone(pair, storage, found),
            }
        }
    }
}

/// For a pair that has no batch test, or that its batch could not decide.
#[inline(never)]
fn test_alone(pair: Pair, storage: &Storage, found: &mut Found) {
    let (a, b) = (storage.id(pair.a()), storage.id(pair.b()));
    let (posed_a, posed_b) = (storage.posed(pair.a()), storage.posed(pair.b()));
    if !(storage.tag(pair.a()).sensor || storage.tag(pair.b()).sensor) {
        for &manifold in &narrow::collide(posed_a, posed_b, storage.margin) {
            found.contacts.push(Contact { a, b, manifold });
        }
    } else if narrow::touches(posed_a, posed_b, storage.margin) {
        found.overlaps.push(Overlap { a, b });
    }
}
