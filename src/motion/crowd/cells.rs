//! The crowd sorted by cell, at the places that it is heading for.
//!
//! The world's grid holds where bodies are, and keeps that from step to step. This is made for one
//! call. It has a tier for each octave of size, and is sorted, not hashed, so its runs also tell which
//! bodies can share one search for walls.

use std::ops::Range;

use super::Member;
use crate::math::{Period, Vec2, max, min};
use crate::work::counting_sort;

/// As a share of a body's radius. Bodies that are this near may be pushed into each other.
pub(super) const MARGIN: f64 = 1.0 / 8.0;
/// Those that are smaller still are all in the last.
const MOST_TIERS: usize = 16;
/// A body looks at no more others in one row of cells, so a pile costs no more than its count.
const LONGEST_RUN: usize = 64;
/// A block is this many cells a side. Its bodies share one search for walls.
const BLOCK: u64 = 16;
/// What the next row adds to a key, whose halves are the row and the column.
const ROW: u64 = 1 << 32;
/// The origin of the cells is the median of this many bodies, so a few strays do not move it.
const SAMPLE: usize = 15;

/// A body, or its image across a wrap.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub center: Vec2,
    /// Two are a pair if their circles of this radius meet.
    pub reach: f64,
    pub member: u32,
    /// A bit for each axis along which it is an extra image.
    pub wraps: u32,
}

struct Tier {
    entries: Range<usize>,
    cells_per_unit: f64,
}

pub(super) struct Cells {
    /// By tier, from the largest, and then by key.
    pub entries: Vec<Entry>,
    keys: Vec<u64>,
    tiers: Vec<Tier>,
    origin: Vec2,
    period: Period,
}

/// The list runs ahead of the count, so that a pair can be written before it is known to be one.
#[derive(Default)]
struct Pairs {
    list: Vec<[u32; 2]>,
    count: usize,
}

impl Cells {
    pub(super) fn new(
        members: &[Member<'_>],
        offsets: &[Vec2],
        skin: f64,
        period: &Period,
    ) -> Self {
        let mut rest = Vec::with_capacity(members.len());
        for ((it, &offset), member) in members.iter().zip(offsets).zip(0..) {
            rest.push(Entry {
                center: it.center + offset,
                reach: it.radius * (1.0 + MARGIN) + skin / 2.0,
                member,
                wraps: 0,
            });
        }
        wrap(&mut rest, period);
        let mut cells = Self {
            entries: Vec::with_capacity(rest.len()),
            keys: Vec::with_capacity(rest.len()),
            tiers: Vec::new(),
            origin: median(&rest),
            period: *period,
        };
        while !rest.is_empty() {
            let largest = rest.iter().map(|it| it.reach).fold(0.0, max);
            let is_last = cells.tiers.len() + 1 == MOST_TIERS;
            let least = if is_last { 0.0 } else { largest / 2.0 };
            let cells_per_unit = min(0.5 / largest, f64::MAX);
            let mut keyed = Vec::with_capacity(rest.len());
            for (it, index) in rest.iter().zip(0u32..).filter(|it| it.0.reach >= least) {
                keyed.push((cells.key(it.center, cells_per_unit), index));
            }
            radix_sort(&mut keyed);
            cells.tiers.push(Tier {
                entries: cells.keys.len()..cells.keys.len() + keyed.len(),
                cells_per_unit,
            });
            cells.keys.extend(keyed.iter().map(|it| it.0));
            (cells.entries).extend(keyed.iter().map(|it| rest[it.1 as usize]));
            rest.retain(|it| it.reach < least);
        }
        cells
    }

    /// The whole periods from a body, whose centre is heading for `center`, to its entry.
    #[inline]
    pub(super) fn shift(&self, entry: &Entry, center: Vec2) -> Vec2 {
        match self.period.is_open() {
            true => Vec2::ZERO,
            false => self.period.shift((center - entry.center).into()).vec2(),
        }
    }

    /// Far cells are merged into the outermost, which have room for a neighbour on each side.
    #[inline]
    fn key(&self, point: Vec2, cells_per_unit: f64) -> u64 {
        const MIDDLE: f64 = (1u64 << 31) as f64;
        let Vec2 { x, y } = (point - self.origin) * cells_per_unit;
        let [column, row] = [x, y].map(|it| min(max(it + MIDDLE, 1.0), 2.0 * MIDDLE - 3.0) as u32);
        u64::from(row) * ROW + u64::from(column)
    }

    /// The entries whose circles meet, each pair once.
    pub(super) fn pairs(&self) -> Vec<[u32; 2]> {
        let mut pairs = Pairs::default();
        for (index, tier) in self.tiers.iter().enumerate() {
            let Range {
                start: mut above,
                end,
            } = tier.entries;
            for own in tier.entries.clone() {
                let key = self.keys[own];
                while above < end && self.keys[above] < key + ROW - 1 {
                    above += 1;
                }
                self.scan(own, own + 1..end, key + 1, &mut pairs);
                self.scan(own, above..end, key + ROW + 1, &mut pairs);
                for Tier {
                    entries,
                    cells_per_unit,
                } in &self.tiers[..index]
                {
                    let key = self.key(self.entries[own].center, *cells_per_unit);
                    for middle in [key - ROW, key, key + ROW] {
                        let before =
                            self.keys[entries.clone()].partition_point(|&it| it < middle - 1);
                        self.scan(
                            own,
                            entries.start + before..entries.end,
                            middle + 1,
                            &mut pairs,
                        );
                    }
                }
            }
        }
        crate::counter::count(pairs.count);
        pairs.list.truncate(pairs.count);
        pairs.list
    }

    /// Pairs an entry with the first of some others, up to the key `last`.
    #[inline(always)]
    fn scan(&self, own: usize, others: Range<usize>, last: u64, pairs: &mut Pairs) {
        if pairs.list.len() < pairs.count + LONGEST_RUN {
            (pairs.list).resize(pairs.count + LONGEST_RUN + self.entries.len(), [0; 2]);
        }
        let (a, end) = (
            self.entries[own],
            others.end.min(others.start + LONGEST_RUN),
        );
        let mut other = others.start;
        while other < end && self.keys[other] <= last {
            let b = &self.entries[other];
            let reach = a.reach + b.reach;
            let is_near = (b.center - a.center).length_squared() <= reach * reach;
            // Two images are a pair that the bodies themselves have been.
            pairs.list[pairs.count] = [own as u32, other as u32];
            pairs.count += usize::from(is_near & (a.wraps & b.wraps == 0));
            other += 1;
        }
    }

    /// Each row's entries in each block, by block. The first number names the block.
    pub(super) fn runs(&self) -> Vec<((usize, u64), &[Entry])> {
        let mut runs = Vec::new();
        for (index, tier) in self.tiers.iter().enumerate() {
            let mut start = tier.entries.start;
            for run in self.keys[tier.entries.clone()].chunk_by(|a, b| a / BLOCK == b / BLOCK) {
                let block = run[0] & !((BLOCK - 1) * (ROW + 1));
                runs.push(((index, block), &self.entries[start..start + run.len()]));
                start += run.len();
            }
        }
        runs.sort_by_key(|it| it.0);
        runs
    }
}

/// Brings the entries into the domain, and adds an image past its end for those near its start.
fn wrap(entries: &mut Vec<Entry>, period: &Period) {
    for (axis, length) in period.lengths().into_iter().enumerate() {
        let Some(length) = length else { continue };
        let along = [Vec2::X, Vec2::Y][axis];
        let widest = 2.0 * entries.iter().map(|it| it.reach).fold(0.0, max);
        for index in 0..entries.len() {
            let it = &mut entries[index];
            it.center -= along * (length * (it.center.dot(along) / length).floor());
            if it.center.dot(along) <= widest {
                let image = Entry {
                    center: it.center + along * length,
                    wraps: it.wraps | 1 << axis,
                    ..*it
                };
                entries.push(image);
            }
        }
    }
}

fn median(entries: &[Entry]) -> Vec2 {
    let middle = |along: Vec2| {
        let sample = entries.iter().step_by(entries.len() / SAMPLE + 1);
        let mut sample = Vec::from_iter(sample.map(|it| it.center.dot(along)));
        crate::math::sort_by(&mut sample, f64::total_cmp);
        sample.get(sample.len() / 2).copied().unwrap_or_default()
    };
    Vec2::new(middle(Vec2::X), middle(Vec2::Y))
}

/// A stable sort by key, a byte at a time. It takes as many passes as the rows and columns need.
fn radix_sort(keyed: &mut Vec<(u64, u32)>) {
    let mut spare = keyed.clone();
    for half in [0, u32::BITS] {
        let of = |it: (u64, u32)| (it.0 >> half) as u32;
        let (least, most) = (keyed.iter()).fold((u32::MAX, 0), |(least, most), &it| {
            (of(it).min(least), of(it).max(most))
        });
        for bit in (0..u32::BITS - most.saturating_sub(least).leading_zeros()).step_by(8) {
            let byte = |it| usize::from(((of(it) - least) >> bit) as u8);
            let put = |place: usize, it| spare[place] = it;
            counting_sort([&keyed[..]].into_iter(), byte, &mut [0; 256], 0, put);
            std::mem::swap(keyed, &mut spare);
        }
    }
}
