//! Where the narrow phase writes what it finds.

use crate::contact::{Contact, Overlap};
use crate::narrow;
use crate::world::history::{Detail, Report};
use crate::world::step::Stats;
use crate::world::storage::{Storage, Tag};

/// Roughly what a test costs alone. See `Stats::effort`.
const SINGLE_EFFORT: usize = 64;

/// A report to append to, in order of pair.
pub(super) struct Output<'a> {
    pub report: &'a mut Report,
    pub detail: Detail,
    pub stats: &'a mut Stats,
}

impl Output<'_> {
    /// Takes one pair through the dispatch table.
    #[inline(never)]
    pub(super) fn test_alone(&mut self, [a, b]: [Tag; 2], storage: &Storage) {
        self.stats.effort += SINGLE_EFFORT;
        let (Report { touches, contacts }, is_sensed) =
            (&mut *self.report, a.is_sensor() | b.is_sensor());
        let pair @ Overlap { a, b } = pair_of(a, b);
        let (posed_a, posed_b) = (storage.posed(a.slot()), storage.posed(b.slot()));
        if self.detail == Detail::Contacts && !is_sensed {
            for &manifold in &narrow::collide(posed_a, posed_b, storage.margin) {
                touches.solid.push(pair);
                contacts.push(Contact { a, b, manifold });
            }
        } else if narrow::touches(posed_a, posed_b, storage.margin) {
            match is_sensed {
                true => touches.sensed.push(pair),
                false => touches.solid.push(pair),
            }
        }
    }
}

#[inline(always)]
pub(super) fn pair_of(a: Tag, b: Tag) -> Overlap {
    let (a, b) = (a.id(), b.id());
    Overlap { a, b }
}
