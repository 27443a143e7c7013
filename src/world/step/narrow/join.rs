//! Joins what the helper threads found to the end of the calling thread's report.

use super::discs;
use crate::contact::{Overlap, Rows, RowsMut};
use crate::work::share;
use crate::world::history::{Detail, Report};
use crate::world::storage::Storage;

/// Where a helper's report stood after one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// The block's position among the candidates.
    pub block: usize,
    solid: usize,
    contacts: usize,
    sensed: usize,
}

impl Mark {
    pub(super) fn new(block: usize, report: &Report) -> Self {
        Self {
            block,
            solid: report.touches.solid.len(),
            contacts: report.contacts.len(),
            sensed: report.touches.sensed.len(),
        }
    }
}

/// What a helper found in one block.
struct Results<'a> {
    solid: &'a [Overlap],
    /// One for each solid pair, or none.
    contacts: Rows<'a>,
    sensed: &'a [Overlap],
}

/// A block of discs comes with pairs alone. Its contacts are worked out here, in their final place,
/// which is cheaper than copying them.
pub(super) fn append<'a>(
    helpers: impl ExactSizeIterator<Item = (&'a Report, &'a [Mark])>,
    detail: Detail,
    storage: &Storage,
    report: &mut Report,
) {
    let (threads, mut blocks) = (helpers.len() + 1, Vec::new());
    for (found, marks) in helpers {
        let starts = std::iter::once(Mark::default()).chain(marks.iter().copied());
        blocks.extend(starts.zip(marks).map(|(start, end)| {
            let results = Results {
                solid: &found.touches.solid[start.solid..end.solid],
                contacts: found.contacts.rows(start.contacts..end.contacts),
                sensed: &found.touches.sensed[start.sensed..end.sensed],
            };
            (end.block, results)
        }));
    }
    blocks.sort_unstable_by_key(|&(block, _)| block);

    let count = blocks.iter().map(|(_, found)| found.solid.len()).sum();
    let mut pairs = report.touches.solid.append(count);
    let mut contacts = (report.contacts).append(if detail == Detail::Contacts { count } else { 0 });
    let mut jobs: Vec<(Results<'_>, &mut [Overlap], RowsMut<'_>)> = Vec::new();
    for (_, found) in blocks {
        report.touches.sensed.extend_from_slice(found.sensed);
        let count = found.solid.len();
        let pairs = pairs.split_off_mut(..count).unwrap_or_default();
        jobs.push((found, pairs, contacts.split_off(count)));
    }
    if jobs.is_empty() {
        return;
    }
    share(
        &mut vec![(); threads],
        jobs.into_iter(),
        |(), (found, pairs, mut contacts)| {
            pairs.copy_from_slice(found.solid);
            if found.contacts.len() == contacts.len() {
                contacts.copy_from(found.contacts);
            } else {
                discs::write_contacts(found.solid, storage, contacts);
            }
        },
    );
}
