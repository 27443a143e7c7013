//! Finds the pairs among the entries of one tier.
//!
//! Each entry looks only ahead, so that a pair is found once: at the rest of its own cell, the next
//! cell, and the three cells above.

use std::ops::Range;

use fearless_simd::{Level as SimdLevel, Simd};

use super::collector::{Batch, PairWriter};
use super::subgrid::TierRef;
use super::window::{Querier, QueryBox, WINDOW, Window};
use crate::math::{IS_OPTIMISED, with_simd};

pub(super) fn search(
    tier: TierRef<'_>,
    range: Range<usize>,
    simd: SimdLevel,
    writer: &mut PairWriter<'_>,
) {
    with_simd!(simd, simd => {
        let mut next = range.start;
        while next < range.end {
            if IS_OPTIMISED {
                next = writer.gather(
                    #[inline(always)]
                    |batch| search_short_runs(simd, tier, next..range.end, batch),
                );
            }
            if next < range.end {
                search_any_runs(simd, tier, next, writer);
                next += 1;
            }
        }
        writer.flush();
    });
}

/// The usual case, with no inner loop: runs that do not wrap and that fit a window. Returns the
/// first entry that it left.
///
/// Whole windows are tested, so that no test waits for a run's length. An entry past the end seldom
/// overlaps, and then only adds a candidate: the querier is fresh, so none of its pairs is kept.
/// It may be the querier itself or a stale entry. Slots never shrink, and later stages drop a pair
/// that is repeated, vacant or of one body.
#[inline(always)]
fn search_short_runs<S: Simd>(
    simd: S,
    tier: TierRef<'_>,
    range: Range<usize>,
    batch: &mut Batch<'_>,
) -> usize {
    let (table, lattice) = (tier.table, tier.tier.lattice);
    let starts = table.starts_of(&lattice);
    let (boxes, keys) = (&table.boxes[..], &table.keys[..table.boxes.len()]);
    let mut index = range.start;
    while index < range.end && !batch.is_full() {
        let querier = QueryBox::of_entry(simd, boxes[index], keys[index]);
        let place = lattice.place_of_key(keys[index]);
        let above = lattice.above_left(place) as usize;
        let (Some(&beside_end), Some(&[start, _, _, end])) =
            (starts.get(place as usize + 2), starts.get(above..above + 4))
        else {
            break;
        };
        let runs = [index + 1..beside_end as usize, start as usize..end as usize];
        if runs.iter().any(|run| run.end - run.start > WINDOW) {
            break;
        }
        for run in runs {
            batch.take(
                querier,
                Window::at(boxes, keys, run.start..run.start + WINDOW),
            );
        }
        index += 1;
    }
    index
}

#[inline(always)]
fn search_any_runs<S: Simd>(simd: S, tier: TierRef<'_>, index: usize, writer: &mut PairWriter<'_>) {
    let (table, lattice, key) = (tier.table, tier.tier.lattice, tier.table.keys[index]);
    let querier = Querier::of_entry(table.boxes[index], key);
    let place = lattice.place_of_key(key);
    let [beside, wrapped] = table.runs(&lattice, place, 2);
    writer.scan_runs(simd, querier, table, [index + 1..beside.end, wrapped]);
    writer.scan_runs(
        simd,
        querier,
        table,
        table.runs(&lattice, lattice.above_left(place), 3),
    );
}
