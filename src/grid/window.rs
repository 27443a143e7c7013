//! The candidate filter: one box against a window of table entries.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8, u32x8, u64x4};

use super::lattice::SIGNS;

/// Entries tested at once. Nearly every run fits in one window, so the loop's branch is predicted.
pub(super) const WINDOW: usize = 8;

/// The sign bit of each field of a box whose fields were narrowed to bytes.
const BYTE_SIGNS: u32 = 0x8080_8080;

/// The entries at the start of a run, of which the first `count` belong to it.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    boxes: &'a [u64],
    keys: &'a [u64],
    count: usize,
}

impl<'a> Window<'a> {
    /// The lists must be padded by a window.
    #[inline(always)]
    pub(super) fn at(boxes: &'a [u64], keys: &'a [u64], run: Range<usize>) -> Self {
        Self {
            boxes: &boxes[run.start..run.start + WINDOW],
            keys: &keys[run.start..run.start + WINDOW],
            count: (run.end - run.start).min(WINDOW),
        }
    }
}

/// A body that looks for its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Querier {
    pub probe: u64,
    pub slot: u32,
}

impl Querier {
    /// See [`QueryBox::of_entry`].
    #[inline(always)]
    pub(super) fn of_entry(packed: u64, key: u64) -> Self {
        // Adding one to each field, with no carry out of it, ends the negation.
        let inverted = !packed.rotate_left(32);
        Self {
            probe: ((inverted & !SIGNS) + (SIGNS >> 15)) ^ (inverted & SIGNS),
            slot: key as u32,
        }
    }
}

/// A [`Querier`] in every lane.
#[derive(Clone, Copy)]
pub(super) struct QueryBox<S: Simd> {
    probe: i16x16<S>,
    pub slot: u32x8<S>,
}

impl<S: Simd> QueryBox<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, probe: u64, slot: u32) -> Self {
        Self {
            probe: u64x4::splat(simd, probe).bitcast(),
            slot: u32x8::splat(simd, slot),
        }
    }

    /// A packed box becomes a probe when its halves are swapped and each field is negated.
    #[inline(always)]
    pub(super) fn of_entry(simd: S, packed: u64, key: u64) -> Self {
        let swapped = Self::new(simd, packed.rotate_left(32), key as u32);
        Self {
            probe: -swapped.probe,
            ..swapped
        }
    }

    /// Writes the slots of the entries that it overlaps, and returns how many. `out` must have room
    /// for a window.
    #[inline(always)]
    pub(super) fn filter(self, window: Window<'_>, out: &mut [u32]) -> usize {
        let simd = self.slot.token();
        let [low, high] = halves(simd, window.boxes);
        let (low, high): (i16x16<S>, i16x16<S>) = (low.bitcast(), high.bitcast());
        // Narrowing keeps the signs, and fits the window in one vector even on AVX2.
        let room: u32x8<S> = simd
            .saturating_narrow_i16x16(self.probe - low, self.probe - high)
            .bitcast();
        let in_run = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(window.count as i32);
        let hits = (room & BYTE_SIGNS).simd_eq(0) & in_run;
        if S::u32s::LEN < WINDOW {
            return pick_slots(window.keys, hits.to_bitmask(), out);
        }
        let [low, high] = halves(simd, window.keys);
        simd.narrow_u64x4(low, high)
            .compress(hits)
            .store_slice(&mut out[..WINDOW]);
        hits.to_bitmask().count_ones() as usize
    }
}

/// For a CPU whose vectors are narrower than a window, where `compress` goes byte by byte.
#[inline(always)]
fn pick_slots(keys: &[u64], hits: u64, out: &mut [u32]) -> usize {
    let mut count = 0;
    for (lane, &key) in keys.iter().enumerate() {
        out[count] = key as u32;
        count += (hits >> lane & 1) as usize;
    }
    count
}

#[inline(always)]
fn halves<S: Simd>(simd: S, window: &[u64]) -> [u64x4<S>; 2] {
    let (low, high) = window.split_at(WINDOW / 2);
    [u64x4::from_slice(simd, low), u64x4::from_slice(simd, high)]
}

/// The filter's scalar twin, for one entry.
#[inline(always)]
pub(super) fn overlaps(probe: u64, packed: u64) -> bool {
    // Four subtractions in one word: setting each sign bit first keeps a borrow within its field.
    let differences = ((probe | SIGNS) - (packed & !SIGNS)) ^ (probe ^ !packed);
    differences & SIGNS == 0
}

#[cfg(test)]
mod tests {
    use crate::math::with_simd;
    use proptest::prelude::*;

    use super::super::lattice::Lattice;
    use super::*;
    use crate::math::Bounds;
    use crate::testing::{seeded, simd_levels};

    fn bounds(offset: f64) -> impl Strategy<Value = Bounds> {
        [-64..64, -64..64, 0..64, 0..64].prop_map(move |ticks| {
            let [x, y, width, height] = ticks.map(|tick: i32| f64::from(tick) / 64.0);
            Bounds::new(
                [offset + x, y - offset],
                [offset + x + width, y - offset + height],
            )
        })
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn every_level_agrees_with_the_scalar_twin_and_with_the_boxes(
            (own, others) in prop::sample::select(&[0.0, 512.0, 1024.0, 1e9][..])
                .prop_flat_map(|offset| (bounds(offset), prop::array::uniform8(bounds(offset)))),
            count in 0..12usize,
        ) {
            let lattice = Lattice::new(1.0, 0, 0);
            let probe = lattice.ticks(own).probe();
            let boxes = others.map(|other| lattice.ticks(other).packed());
            prop_assert_eq!(boxes.map(|packed| overlaps(probe, packed)), others.map(|other| own.intersects(other)));

            let keys: [u64; WINDOW] = std::array::from_fn(|i| 5 << 32 | i as u64);
            let (window, packed) = (Window::at(&boxes, &keys, 0..count), lattice.ticks(own).packed());
            prop_assert_eq!(Querier::of_entry(packed, 9).probe, probe);
            let hits = (0..count.min(WINDOW)).filter(|&i| overlaps(probe, boxes[i]));
            let expected: Vec<u32> = hits.map(|i| i as u32).collect();
            for level in simd_levels() {
                let found = with_simd!(level, simd => {
                    [QueryBox::new(simd, probe, 9), QueryBox::of_entry(simd, packed, 9)].map(|querier| {
                        let mut out = [0; WINDOW];
                        let count = querier.filter(window, &mut out);
                        out[..count].to_vec()
                    })
                });
                prop_assert_eq!([&found[0], &found[1]], [&expected; 2]);
            }
        }
    }
}
