//! Where the narrow phase writes what it finds.

use super::Phase;
use crate::contact::Overlap;
use crate::narrow;
use crate::world::history::{Detail, Report};
use crate::world::step::Stats;
use crate::world::storage::{Image, Tag};

/// Roughly what a test costs alone. See `Stats::effort`.
const SINGLE_EFFORT: usize = 64;

/// A report to append to, in order of pair.
pub(super) struct Output<'a> {
    pub report: &'a mut Report,
    pub phase: &'a Phase<'a>,
    pub stats: &'a mut Stats,
}

impl Output<'_> {
    /// Takes one pair through the dispatch table.
    #[inline(never)]
    pub(super) fn test_alone(&mut self, [a, b]: [Tag; 2]) {
        self.stats.effort += SINGLE_EFFORT;
        let (storage, is_sensed) = (self.phase.storage, a.is_sensor() | b.is_sensor());
        let pair @ Overlap { a, b } = pair_of(a, b);
        if self.phase.detail == Detail::Contacts && !is_sensed {
            for image @ Image { shift, .. } in storage.images_near(a.slot(), b.slot()) {
                for manifold in &narrow::collide_with(
                    storage.simd,
                    storage.posed(a.slot()),
                    storage.image(image),
                    storage.margin,
                ) {
                    self.report.touches.solid.push(pair);
                    self.report.contacts.push(manifold, shift);
                }
            }
        } else if storage.touch(a.slot(), b.slot()) {
            match is_sensed {
                true => self.report.touches.sensed.push(pair),
                false => self.report.touches.solid.push(pair),
            }
        }
    }
}

#[inline(always)]
pub(super) fn pair_of(a: Tag, b: Tag) -> Overlap {
    let (a, b) = (a.id(), b.id());
    Overlap { a, b }
}
