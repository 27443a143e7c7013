//! The short way for a block of discs, which the bounding circles have decided.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::circles::Survivors;
use super::output::{Output, pair_of};
use crate::body::BodyId;
use crate::contact::{Overlap, RowsMut, Touches};
use crate::math::lanes::{Real, Wide, Xy};
use crate::math::{IS_OPTIMISED, Period, prefetch_at, with_simd};
use crate::narrow::{DiscContact, Header, Marks};
use crate::work::Blank;
use crate::world::history::Detail;
use crate::world::storage::{HeaderLanes, Storage, Tag};

/// Room is asked for so many contacts before it is written.
const AHEAD: usize = 32;
/// The pairs, normals or positions in a cache line.
const PER_LINE: usize = 4;

/// Writes out a block in which few survivors are undecided.
pub(super) fn test(survivors: &Survivors, storage: &Storage, output: &mut Output<'_>) {
    let mut start = 0;
    for _ in 0..survivors.undecided {
        let mut end = start;
        while !survivors.is_undecided(end) {
            end += 1;
        }
        write_run(survivors, start..end, storage, output);
        output.test_alone(survivors.tags(end));
        start = end + 1;
    }
    write_run(survivors, start..survivors.len, storage, output);
}

fn write_run(survivors: &Survivors, run: Range<usize>, storage: &Storage, output: &mut Output<'_>) {
    if run.start == run.end {
        return;
    }
    let report = &mut *output.report;
    let first = report.touches.solid.len();
    write_pairs(survivors, run, &mut report.touches);
    if output.phase.detail == Detail::Contacts {
        let pairs = &report.touches.solid[first..];
        write_contacts(pairs, storage, report.contacts.append(pairs.len()));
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
pub(super) fn write_contacts(pairs: &[Overlap], storage: &Storage, mut rows: RowsMut<'_>) {
    debug_assert_eq!(pairs.len(), rows.len());
    rows.marks.fill(Marks::BLANK);
    if storage.period.is_open() {
        rows.shifts.fill([0.0; 2]);
    }
    let done = match IS_OPTIMISED {
        true => with_simd!(storage.simd, simd => match storage.period.is_open() {
            true => write_vectors(simd, pairs, (&storage.headers, &Period::OPEN), &mut rows),
            false => write_vectors(simd, pairs, (&storage.headers, &storage.period), &mut rows),
        }),
        false => 0,
    };
    for (index, pair) in (done..).zip(&pairs[done..]) {
        let disc = |id: BodyId| {
            let header = &storage.headers[id.slot() as usize];
            (Xy::from(header.center()), header.radius())
        };
        let (contact, shift) = nearest(disc(pair.a), disc(pair.b), &storage.period);
        rows.normals[index] = [contact.normal.x, contact.normal.y];
        rows.separations[index] = contact.separation;
        rows.positions[index] = [contact.position.x, contact.position.y];
        if let Some(shift) = shift {
            rows.shifts[index] = [shift.x, shift.y];
        }
    }
}

/// Returns how many it wrote, which leaves less than a vector.
#[inline(always)]
fn write_vectors<S: Simd>(
    simd: S,
    pairs: &[Overlap],
    (headers, &period): (&[Header], &Period),
    rows: &mut RowsMut<'_>,
) -> usize {
    let (lanes, count) = (Wide::<S>::LANES, pairs.len());
    let points = (rows.normals.chunks_exact_mut(lanes)).zip(rows.positions.chunks_exact_mut(lanes));
    let room = points.zip(rows.separations.chunks_exact_mut(lanes));
    for (index, (pairs, ((normals, positions), separations))) in
        pairs.chunks_exact(lanes).zip(room).enumerate()
    {
        // The lists outgrow the cache. The next block's pairs will be written just past these.
        for lane in (0..lanes).step_by(PER_LINE) {
            prefetch_at(pairs, count + lane);
            prefetch_at(normals, AHEAD + lane);
            prefetch_at(positions, AHEAD + lane);
        }
        prefetch_at(separations, AHEAD);
        let a = HeaderLanes::load(simd, headers, |lane| pairs[lane].a.slot());
        let b = HeaderLanes::load(simd, headers, |lane| pairs[lane].b.slot());
        let (contact, shift) = nearest((a.center, a.radius), (b.center, b.radius), &period);
        contact.normal.store(normals);
        contact.position.store(positions);
        contact.separation.0.store_slice(separations);
        if let Some(shift) = shift {
            shift.store(&mut rows.shifts[index * lanes..][..lanes]);
        }
    }
    count - count % lanes
}

/// The contact with the nearest image of `b`, and in a periodic world that image's shift.
#[inline(always)]
fn nearest<R: Real>(
    a: (Xy<R>, R),
    b: (Xy<R>, R),
    period: &Period,
) -> (DiscContact<R>, Option<Xy<R>>) {
    if period.is_open() {
        return (DiscContact::new(a, b), None);
    }
    let (shift, zero) = (period.shift(b.0 - a.0), a.1.splat(0.0));
    let contact = DiscContact::new(a, (b.0 + shift, b.1));
    (contact, Some(shift + Xy::new(zero, zero)))
}
