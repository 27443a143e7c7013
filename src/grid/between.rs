//! Finds the pairs between the entries of one tier and those of another.
//!
//! The bodies and the rows that they search lie all over memory. So each stage runs on many before
//! the next begins, and their cache misses overlap.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Source;
use super::collector::PairWriter;
use super::subgrid::TierRef;
use super::window::Querier;
use crate::math::lanes::{MAX_LANES, Real, Wide, Xy};
use crate::math::{Bounds, IS_OPTIMISED, with_simd};
use crate::work::chunks;

const BODIES_AT_ONCE: usize = 32;
const ROWS_AT_ONCE: usize = 32;

/// A body, or a slice of one, that searches another tier.
#[derive(Clone, Copy)]
struct Visitor {
    slot: u32,
    /// Empty for a stale entry.
    bounds: Bounds,
}

/// A body, and a row of cells for it to search.
#[derive(Clone, Copy, Default)]
struct RowSearch {
    probe: u64,
    slot: u32,
    place: u32,
    columns: u32,
}

pub(super) fn search(
    queriers: TierRef<'_>,
    range: Range<usize>,
    target: TierRef<'_>,
    source: &impl Source,
    writer: &mut PairWriter<'_>,
) {
    let mut visitors = [Visitor {
        slot: 0,
        bounds: Bounds::EMPTY,
    }; BODIES_AT_ONCE];
    with_simd!(source.simd(), simd => {
        for range in chunks(range, BODIES_AT_ONCE) {
            let visitors = &mut visitors[..range.len()];
            match queriers.oversized {
                [] if !IS_OPTIMISED => load_singly(queriers, range, source, visitors),
                [] => load_bodies(simd, queriers, range, source, visitors),
                _ => load_oversized(queriers, range, visitors),
            }
            visit(simd, visitors, target, writer);
        }
        writer.flush();
    });
}

#[inline(always)]
fn load_bodies<S: Simd>(
    simd: S,
    tier: TierRef<'_>,
    range: Range<usize>,
    source: &impl Source,
    visitors: &mut [Visitor],
) {
    let lanes = Wide::<S>::LANES;
    let cell_size = Wide::<S>(S::f64s::splat(simd, tier.tier.lattice.cell_size));
    for (first, visitors) in range.step_by(lanes).zip(visitors.chunks_mut(lanes)) {
        let mut slots = [0; MAX_LANES];
        for (slot, &key) in slots.iter_mut().zip(&tier.table.keys[first..first + lanes]) {
            *slot = key as u32;
        }
        let ([min, max], held) = source.bounds_of_lanes(simd, &slots[..lanes]);
        // A body that has outgrown its entry is stale here, and fresh elsewhere.
        let fits = held & (max.x - min.x).at_most(cell_size) & (max.y - min.y).at_most(cell_size);
        let far = cell_size.splat(f64::INFINITY);
        let min = Xy::pick(fits, min, Xy::new(far, far));
        for (lane, visitor) in visitors.iter_mut().enumerate() {
            let (min, max) = (min.lane(lane), max.lane(lane));
            *visitor = Visitor {
                slot: slots[lane],
                bounds: Bounds { min, max },
            };
        }
    }
}

/// [`load_bodies`] with no vectors.
fn load_singly(
    tier: TierRef<'_>,
    range: Range<usize>,
    source: &impl Source,
    visitors: &mut [Visitor],
) {
    let fits = |bounds: &Bounds| bounds.size().max_abs() <= tier.tier.lattice.cell_size;
    for (visitor, &key) in visitors.iter_mut().zip(&tier.table.keys[range]) {
        visitor.slot = key as u32;
        visitor.bounds = source
            .bounds(visitor.slot)
            .filter(fits)
            .unwrap_or(Bounds::EMPTY);
    }
}

#[inline(always)]
fn load_oversized(tier: TierRef<'_>, range: Range<usize>, visitors: &mut [Visitor]) {
    let oversized = &tier.oversized[range.start - tier.entries().start..];
    for (visitor, item) in visitors.iter_mut().zip(oversized) {
        (visitor.slot, visitor.bounds) = (item.slot, item.bounds);
    }
}

#[inline(always)]
fn visit<S: Simd>(simd: S, visitors: &[Visitor], target: TierRef<'_>, writer: &mut PairWriter<'_>) {
    let (table, lattice) = (target.table, target.tier.lattice);
    let (mut rows, mut len) = ([RowSearch::default(); ROWS_AT_ONCE], 0);
    for &Visitor { slot, bounds } in visitors {
        let bounds = bounds.intersection(target.tier.bounds);
        if bounds.is_empty() {
            continue;
        }
        let ticks = lattice.ticks(bounds);
        let (cells, probe) = (ticks.neighbourhood(), ticks.probe());
        if cells.rows * cells.columns >= lattice.places() as u64 {
            writer.scan(simd, Querier { probe, slot }, table, target.entries());
            continue;
        }
        let (mut place, columns) = (lattice.place(cells.first), cells.columns as u32);
        for _ in 0..cells.rows {
            if len == ROWS_AT_ONCE {
                scan_rows(simd, &rows[..std::mem::take(&mut len)], target, writer);
            }
            rows[len] = RowSearch {
                probe,
                slot,
                place,
                columns,
            };
            len += 1;
            place = lattice.above(place);
        }
    }
    scan_rows(simd, &rows[..len], target, writer);
}

#[inline(always)]
fn scan_rows<S: Simd>(
    simd: S,
    rows: &[RowSearch],
    target: TierRef<'_>,
    writer: &mut PairWriter<'_>,
) {
    let (table, lattice) = (target.table, target.tier.lattice);
    for row in rows {
        table.prefetch_window(&lattice, row.place);
    }
    for row in rows {
        let runs = table.runs(&lattice, row.place, row.columns);
        let RowSearch { probe, slot, .. } = *row;
        writer.scan_runs(simd, Querier { probe, slot }, table, runs);
    }
}
