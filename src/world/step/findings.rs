//! One thread's results, and the test of a single pair that adds to them.

use super::Stats;
use crate::body::BodyId;
use crate::contact::{Contact, ContactBuffer, Overlap};
use crate::narrow;
use crate::work::Buffer;
use crate::world::storage::Storage;

/// Roughly what a test costs alone. See `Stats::effort`.
const SINGLE_EFFORT: usize = 32;

#[derive(Default)]
pub(super) struct Findings {
    pub contacts: ContactBuffer,
    pub overlaps: Buffer<Overlap>,
    pub stats: Stats,
}

impl Findings {
    /// Takes one pair through the dispatch table.
    pub(super) fn test_alone(&mut self, [a, b]: [BodyId; 2], storage: &Storage) {
        self.stats.effort += SINGLE_EFFORT;
        let (posed_a, posed_b) = (storage.posed(a.slot()), storage.posed(b.slot()));
        if !(storage.tag(a.slot()).sensor || storage.tag(b.slot()).sensor) {
            for &manifold in &narrow::collide(posed_a, posed_b, storage.margin) {
                self.contacts.push(Contact { a, b, manifold });
            }
        } else if narrow::touches(posed_a, posed_b, storage.margin) {
            self.overlaps.push(Overlap { a, b });
        }
    }
}
