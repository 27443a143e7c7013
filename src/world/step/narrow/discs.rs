//! The short way for a block of discs, which the bounding circles have decided.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::circles::Survivors;
use super::output::{Output, pair_of};
use crate::contact::{Contact, Overlap, Touches};
use crate::math::lanes::{Real, Wide, Xy};
use crate::math::with_simd;
use crate::narrow::{DiscManifolds, Fields};
use crate::world::history::Detail;
use crate::world::storage::{HeaderPairs, Storage, Tag};

/// Writes out a block in which few survivors are undecided.
pub(super) fn test(survivors: &Survivors, storage: &Storage, output: &mut Output<'_>) {
    let mut start = 0;
    for left in (0..=survivors.undecided).rev() {
        let next = (start..survivors.len).find(|&index| left > 0 && survivors.is_undecided(index));
        let (end, report) = (next.unwrap_or(survivors.len), &mut *output.report);
        let first = report.touches.solid.len();
        write_pairs(survivors, start..end, &mut report.touches);
        if output.phase.detail == Detail::Contacts {
            let pairs = &report.touches.solid[first..];
            write_contacts(pairs, storage, report.contacts.append(pairs.len()));
        }
        if let Some(index) = next {
            output.test_alone(survivors.tags(index));
        }
        start = end + 1;
    }
}

/// For survivors that surely touch.
pub(super) fn write_pairs(survivors: &Survivors, range: Range<usize>, touches: &mut Touches) {
    let tags = (survivors.a[range.clone()].iter()).zip(&survivors.b[range.clone()]);
    let tags = tags.map(|(&a, &b)| (Tag(a), Tag(b)));
    let starts = [touches.solid.len(), touches.sensed.len()];
    let solid = touches.solid.append(range.len());
    if !survivors.has_sensor {
        return (solid.iter_mut().zip(tags)).for_each(|(pair, (a, b))| *pair = pair_of(a, b));
    }
    // Each pair is written to both lists and kept in one, since a branch could not be guessed.
    let (sensed, mut counts) = (touches.sensed.append(range.len()), [0, 0]);
    for (a, b) in tags {
        (solid[counts[0]], sensed[counts[1]]) = (pair_of(a, b), pair_of(a, b));
        let is_sensed = usize::from(a.is_sensor() | b.is_sensor());
        counts = [counts[0] + 1 - is_sensed, counts[1] + is_sensed];
    }
    touches.solid.truncate(starts[0] + counts[0]);
    touches.sensed.truncate(starts[1] + counts[1]);
}

/// Writes the contact of each pair of discs that surely touch.
pub(super) fn write_contacts(pairs: &[Overlap], storage: &Storage, contacts: &mut [Contact]) {
    debug_assert_eq!(pairs.len(), contacts.len());
    with_simd!(storage.simd, simd => write_contacts_with(simd, pairs, storage, contacts));
}

#[inline(always)]
fn write_contacts_with<S: Simd>(
    simd: S,
    pairs: &[Overlap],
    storage: &Storage,
    contacts: &mut [Contact],
) {
    const MOST: usize = HeaderPairs::MOST;
    let (lanes, mut gathered) = (Wide::<S>::LANES, HeaderPairs::VACANT);
    let (mut manifolds, mut shifts) = (DiscManifolds::<MOST>::ZEROS, [[0.0; 2]; MOST]);
    for (pairs, contacts) in pairs.chunks(MOST).zip(contacts.chunks_mut(MOST)) {
        gathered.gather(&storage.headers, pairs, |pair| {
            [pair.a.slot(), pair.b.slot()]
        });
        for first in (0..pairs.len()).step_by(lanes) {
            let [a, mut b] = gathered.lanes(simd, first);
            if storage.has_wrapped {
                let (shift, zero) = (
                    storage.period.shift(b.center - a.center),
                    a.radius.splat(0.0),
                );
                b.center = b.center + shift;
                (shift + Xy::new(zero, zero)).store(&mut shifts[first..first + lanes]);
            }
            let (a, b) = (
                Fields::of_disc(a.center, a.radius),
                Fields::of_disc(b.center, b.radius),
            );
            manifolds.set(first, a, b, storage.margin);
        }
        for (index, (contact, pair)) in contacts.iter_mut().zip(pairs).take(MOST).enumerate() {
            (contact.a, contact.b) = (pair.a, pair.b);
            manifolds.write(index, &mut contact.manifold);
            if storage.has_wrapped {
                contact.shift = shifts[index].into();
            }
        }
    }
}
