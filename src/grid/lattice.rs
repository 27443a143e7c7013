//! From coordinates to cells, and from cells to places in a table.

use fearless_simd::prelude::*;

use crate::math::lanes::{INTEGER_SHIFT, Wide, Xy};
use crate::math::{Bounds, Vec2};

/// Coordinates are rounded to this many bits within a cell.
const TICK_BITS: u32 = 6;
const TICKS_PER_CELL: i64 = 1 << TICK_BITS;

/// The widest box, in cells, that [`Ticks::probe`] can stand for.
pub(super) const WIDEST_PROBE: f64 = (i16::MAX as i64 / TICKS_PER_CELL - 2) as f64;

/// Uniform cells, hashed into `mask + 1` consecutive places of a table.
///
/// The place is `row * stride + column`, wrapped. So a row's cells are one run, and the row above
/// is always the same distance on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lattice {
    pub cell_size: f64,
    ticks_per_unit: f64,
    pub first_place: u32,
    pub mask: u32,
    pub stride: u32,
}

/// A box in ticks. Rounding keeps order, so boxes that overlap still do.
#[derive(Clone, Copy)]
pub(super) struct Ticks {
    min: [i64; 2],
    max: [i64; 2],
}

/// A block of cells, by its first column and row and its size.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub first: [i64; 2],
    pub columns: u64,
    pub rows: u64,
}

impl Lattice {
    pub(super) fn new(cell_size: f64, entries: usize, first_place: u32) -> Self {
        let places = (entries + entries / 4).next_power_of_two().max(16);
        Self {
            cell_size,
            ticks_per_unit: TICKS_PER_CELL as f64 / cell_size,
            first_place,
            mask: (places - 1) as u32,
            // The golden ratio spreads any number of rows most evenly.
            stride: (places as f64 * 0.618_033_988_749_895) as u32 | 1,
        }
    }

    pub(super) fn places(&self) -> usize {
        self.mask as usize + 1
    }

    /// The largest body that cells of this size take. It leaves a tick for rounding.
    #[inline(always)]
    pub(super) fn largest_body(cell_size: f64) -> f64 {
        cell_size * ((TICKS_PER_CELL - 1) as f64 / TICKS_PER_CELL as f64)
    }

    /// For bounds within those of the bodies that fit this lattice.
    #[inline(always)]
    pub(super) fn ticks(&self, bounds: Bounds) -> Ticks {
        let round = |value: f64| {
            let shifted = value * self.ticks_per_unit + INTEGER_SHIFT;
            shifted
                .to_bits()
                .wrapping_sub(INTEGER_SHIFT.to_bits())
                .cast_signed()
        };
        let round = |point: Vec2| [round(point.x), round(point.y)];
        Ticks {
            min: round(bounds.min),
            max: round(bounds.max),
        }
    }

    /// A body's packed box and its key.
    #[inline(always)]
    pub(super) fn entry(&self, slot: u32, bounds: Bounds) -> [u64; 2] {
        let ticks = self.ticks(bounds);
        let place = self.first_place + self.place(ticks.home_cell());
        [ticks.packed(), u64::from(place) << 32 | u64::from(slot)]
    }

    /// [`Lattice::entry`] in each lane, with slots of 0, for a lattice at the start of its table.
    #[inline(always)]
    pub(super) fn entries_of_lanes<S: Simd>(
        &self,
        min: Xy<Wide<S>>,
        max: Xy<Wide<S>>,
    ) -> [S::u64s; 2] {
        // The shift leaves the low 51 bits alone, and fewer are needed.
        let (scale, field) = (self.ticks_per_unit, u64::from(u16::MAX));
        let min_x = (min.x.0 * scale + INTEGER_SHIFT).to_bits();
        let min_y = (min.y.0 * scale + INTEGER_SHIFT).to_bits();
        let minus_max_x = (max.x.0 * -scale + INTEGER_SHIFT).to_bits();
        let minus_max_y = (max.y.0 * -scale + INTEGER_SHIFT).to_bits();
        let packed = (min_x & field)
            | ((min_y & field) << 16)
            | ((minus_max_x & field) << 32)
            | (minus_max_y << 48);

        let row: S::u32s = (min_y >> TICK_BITS).bitcast();
        let row_start: S::u64s = (row * self.stride).bitcast();
        [
            packed,
            ((row_start + (min_x >> TICK_BITS)) & u64::from(self.mask)) << 32,
        ]
    }

    /// The place in an entry's key, counted from `first_place`.
    #[inline(always)]
    pub(super) fn place_of_key(&self, key: u64) -> u32 {
        (key >> 32) as u32 - self.first_place
    }

    #[inline(always)]
    pub(super) fn above(&self, place: u32) -> u32 {
        (place + self.stride) & self.mask
    }

    #[inline(always)]
    pub(super) fn above_left(&self, place: u32) -> u32 {
        (place + self.stride - 1) & self.mask
    }

    /// The place of a cell, counted from `first_place`.
    #[inline(always)]
    pub(super) fn place(&self, [column, row]: [i64; 2]) -> u32 {
        (row as u32)
            .wrapping_mul(self.stride)
            .wrapping_add(column as u32)
            & self.mask
    }
}

impl Ticks {
    /// A body is entered once, in the cell of its least corner.
    #[inline(always)]
    pub(super) fn home_cell(self) -> [i64; 2] {
        [self.min[0] >> TICK_BITS, self.min[1] >> TICK_BITS]
    }

    /// The home cells of all bodies that can overlap this box.
    #[inline(always)]
    pub(super) fn neighbourhood(self) -> Cells {
        let [column, row] = self.home_cell();
        let count =
            |axis: usize, home: i64| ((self.max[axis] >> TICK_BITS) - home + 2).cast_unsigned();
        Cells {
            first: [column - 1, row - 1],
            columns: count(0, column),
            rows: count(1, row),
        }
    }

    /// The low 16 bits of `[min x, min y, -max x, -max y]`.
    ///
    /// Boxes are compared by wrapping differences, so distance from the origin costs no precision.
    /// Boxes a multiple of 1,024 cells apart can pass for neighbours, which only adds a candidate.
    #[inline(always)]
    pub(super) fn packed(self) -> u64 {
        pack([self.min[0], self.min[1], -self.max[0], -self.max[1]])
    }

    /// `[max x, max y, -min x, -min y]`: it overlaps a packed box if none of its four is less.
    #[inline(always)]
    pub(super) fn probe(self) -> u64 {
        pack([self.max[0], self.max[1], -self.min[0], -self.min[1]])
    }
}

#[inline(always)]
fn pack(fields: [i64; 4]) -> u64 {
    let field = |i: usize| u64::from(fields[i] as u16) << (16 * i);
    field(0) | field(1) | field(2) | field(3)
}

/// The sign bit of each field of a packed box.
pub(super) const SIGNS: u64 = 0x8000_8000_8000_8000;
