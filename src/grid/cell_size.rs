//! Picks a subgrid's cell size from a sample of its bodies. It affects speed, never results.

use super::Source;
use super::table::Table;
use crate::math::{Bounds, Vec2, tolerance};

const SAMPLES: usize = 48;
/// The share of bodies that must fit a cell.
const QUANTILE: f64 = 0.9;
/// Cells grow by up to this factor to take the larger bodies too, which saves a tier.
const STRETCH: f64 = 1.5;
/// Room for bodies that the sample missed. It is no round number, so that bodies on a regular
/// lattice do not fall into step with the table's power-of-two size.
const SLACK: f64 = 1.0 + std::f64::consts::FRAC_1_PI / 4.0;
/// Bodies count as sparse when they seem this many cells apart.
const SPARSE: f64 = 3.0;
/// A few bodies get cells of at most this many times their size, however far apart they are. Boxes
/// are rounded to a share of a cell, and a huge one would match a whole crowd in another subgrid.
const ROOMIEST: f64 = 16.0;
/// A subgrid of up to this many bodies is cheap to enter at any cell size.
pub(super) const FEW: usize = 512;
/// Cells are crowded when the average body shares its cell with more than this many.
const CROWDED: u32 = 16;
/// A hint is held to these multiples of the automatic size.
const HINT_RANGE: [f64; 2] = [1.0 / 64.0, 8.0];

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub cell: f64,
    /// Long thin bodies are sliced to fit cells of this size, which is no less.
    pub slice: f64,
}

/// `None` if no member has a body.
pub(super) fn choose(
    members: &[u32],
    source: &impl Source,
    centers: &mut Vec<Vec2>,
) -> Option<Sizes> {
    centers.clear();
    centers.reserve(spacing_samples(members));
    let (mut sizes, mut count) = ([0.0; SAMPLES], 0);
    let (mut spread, mut largest_unsliced) = (Bounds::EMPTY, 0.0);
    let mut smallest = f64::INFINITY;
    for (slot, bounds) in sample(members, SAMPLES, source) {
        // A long thin body is entered in slices, so its whole length does not count.
        let slice = source.proportions(slot).shortest_slice();
        let unsliced = bounds.size().max_abs();
        sizes[count] = unsliced
            .min(slice)
            .max(4.0 * tolerance::band(bounds.max_abs()));
        // Cells to suit a point would make all the other bodies oversized.
        if slice > 0.0 {
            smallest = smallest.min(sizes[count]);
        }
        count += 1;
        spread = spread.union(bounds);
        largest_unsliced = unsliced.max(largest_unsliced);
    }
    let sizes = &mut sizes[..count];
    let largest = sizes.iter().copied().reduce(f64::max)?;
    let typical = *sizes
        .select_nth_unstable_by((count as f64 * QUANTILE) as usize, f64::total_cmp)
        .1;
    let mut size = largest.min(typical * STRETCH);

    // Cells far smaller than the gaps between bodies would make rays and queries crawl.
    if spread.size().max_abs() > SPARSE * size * (members.len() as f64).sqrt() {
        let spacing = spacing(members, source, centers);
        // Where the gaps nearly allow it, long bodies go in whole.
        size = size.max(largest_unsliced.clamp(spacing, spacing * STRETCH));
    }
    // A tiny body gets a tier to suit it, but is no reason to cut the others finer.
    let cap = if members.len() <= FEW {
        ROOMIEST * smallest
    } else {
        f64::INFINITY
    };
    let [cell, slice] = [size.min(cap), size].map(|size| {
        let [least, most] = HINT_RANGE.map(|multiple| size * multiple);
        SLACK * (source.cell_size_hint()).map_or(size, |hint| hint.clamp(least, most))
    });
    Some(Sizes { cell, slice })
}

/// A finer cell size, if bodies much smaller than the cells crowd them. That happens when more
/// than a tenth of the bodies are large, and set the first size.
pub(super) fn refine(cell_size: f64, table: &Table, source: &impl Source) -> Option<f64> {
    let crowd = table.crowd(CROWDED)?;
    let mut sizes = [0.0; SAMPLES];
    for (index, size) in sizes.iter_mut().enumerate() {
        let slot = crowd[index * crowd.len() / SAMPLES] as u32;
        *size = source.bounds(slot)?.size().max_abs();
    }
    let typical = *sizes.select_nth_unstable_by(SAMPLES / 2, f64::total_cmp).1;
    // Spread evenly over its cell, the crowd would leave this much room for each.
    let room = cell_size / (crowd.len() as f64).sqrt();
    let finer = (typical * STRETCH * SLACK).max(room);
    (finer < cell_size / 2.0).then_some(finer)
}

/// Up to `count` bodies, one from each equal stretch of the members.
fn sample(
    members: &[u32],
    count: usize,
    source: &impl Source,
) -> impl Iterator<Item = (u32, Bounds)> {
    let count = count.min(members.len()) as u64;
    let edge = move |stretch: u64| (stretch * members.len() as u64 / count) as usize;
    (0..count).filter_map(move |stretch| {
        let stretch_of = &members[edge(stretch)..edge(stretch + 1)];
        // A scrambled start keeps the sample out of step with any pattern in the members. Without
        // the square it is too even to catch neighbours in a lattice, which `spacing` relies on.
        let scrambled = u64::from((stretch.pow(2) as u32).wrapping_mul(0x9E37_79B9));
        let (before, after) =
            stretch_of.split_at(((scrambled * stretch_of.len() as u64) >> 32) as usize);
        after
            .iter()
            .chain(before)
            .find_map(|&slot| Some((slot, source.bounds(slot)?)))
    })
}

fn spacing_samples(members: &[u32]) -> usize {
    4 * members.len().isqrt()
}

/// The side of a square that holds about one body where the bodies are, however they cluster.
///
/// As with shared birthdays, a sample of `4√n` bodies has about 8 pairs that are neighbours.
fn spacing(members: &[u32], source: &impl Source, centers: &mut Vec<Vec2>) -> f64 {
    const NEIGHBOURS: usize = 8;
    let count = spacing_samples(members);
    // Seen at a slant, no row or column of bodies shares one x, which would stall the sweep.
    let slant = |p: Vec2| Vec2::new(0.8 * p.x + 0.6 * p.y, 0.8 * p.y - 0.6 * p.x);
    centers.extend(sample(members, count, source).map(|(_, bounds)| slant(bounds.center())));
    centers.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));

    let mut nearest = [f64::INFINITY; NEIGHBOURS];
    for (i, &center) in centers.iter().enumerate() {
        for &other in &centers[i + 1..] {
            if other.x - center.x >= nearest[NEIGHBOURS - 1] {
                break;
            }
            let distance = (other - center).max_abs();
            if distance < nearest[NEIGHBOURS - 1] {
                nearest[NEIGHBOURS - 1] = distance;
                nearest.sort_unstable_by(f64::total_cmp);
            }
        }
    }
    nearest
        .into_iter()
        .rfind(|distance| distance.is_finite())
        .unwrap_or(0.0)
}
