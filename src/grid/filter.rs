//! The candidate filter: one box against a window of table entries.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lattice::SIGNS;

/// Entries tested at once. Nearly every run fits in one window, so the loop's branch is predicted.
pub(super) const WINDOW: usize = 8;

const SLOT: u64 = u32::MAX as u64;

/// The entries at the start of a run, of which the first `count` belong to it.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub boxes: &'a [u64; WINDOW],
    pub keys: &'a [u64; WINDOW],
    pub count: usize,
}

impl<'a> Window<'a> {
    /// The lists must be padded by a window.
    #[inline(always)]
    pub(super) fn at(boxes: &'a [u64], keys: &'a [u64], run: Range<usize>) -> Self {
        let window = |list: &'a [u64]| &list[run.start..run.start + WINDOW].as_chunks().0[0];
        Self {
            boxes: window(boxes),
            keys: window(keys),
            count: run.end - run.start,
        }
    }

    /// Writes `tag | slot` for each entry that `probe` overlaps, and returns how many.
    #[inline(always)]
    pub(super) fn filter<S: Simd>(self, simd: S, probe: u64, tag: u64, out: &mut [u64]) -> usize {
        const INDICES: [i64; WINDOW] = [0, 1, 2, 3, 4, 5, 6, 7];
        let lanes = S::u64s::LEN;
        let probe: S::u16s = S::u64s::splat(simd, probe).bitcast();
        let (out, mut found) = (&mut out[..WINDOW], 0);
        for first in (0..WINDOW).step_by(lanes) {
            let boxes: S::u16s = S::u64s::from_slice(simd, &self.boxes[first..][..lanes]).bitcast();
            let room: S::u64s = (probe - boxes).bitcast();
            let in_run =
                S::i64s::from_slice(simd, &INDICES[first..][..lanes]).simd_lt(self.count as i64);
            let hits = (room & SIGNS).simd_eq(0) & in_run;
            let slots = S::u64s::from_slice(simd, &self.keys[first..][..lanes]) & SLOT;
            (slots | tag)
                .compress(hits)
                .store_slice(&mut out[found..][..lanes]);
            found += hits.to_bitmask().count_ones() as usize;
        }
        found
    }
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

    use super::super::lattice::{Lattice, probe_of};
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
            prop_assert_eq!(probe, probe_of(lattice.ticks(own).packed()));
            let boxes = others.map(|other| lattice.ticks(other).packed());
            prop_assert_eq!(boxes.map(|packed| overlaps(probe, packed)), others.map(|other| own.intersects(other)));

            let (keys, tag) = (std::array::from_fn(|i| 5 << 32 | i as u64), 9 << 32);
            let hits = (0..count.min(WINDOW)).filter(|&i| overlaps(probe, boxes[i]));
            let expected: Vec<u64> = hits.map(|i| tag | i as u64).collect();
            for level in simd_levels() {
                let (window, mut out) = (Window { boxes: &boxes, keys: &keys, count }, [0; WINDOW]);
                let found = with_simd!(level, simd => window.filter(simd, probe, tag, &mut out));
                prop_assert_eq!(&out[..found], &expected[..]);
            }
        }
    }
}
