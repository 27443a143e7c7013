//! Moves plain discs in consecutive slots, several to a vector.

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4};

use super::{PoseWriter, Tally};
use crate::body::BodyId;
use crate::math::{Pose, Rot, Vec2, max};
use crate::world::storage::Tag;

/// Discs that are moved at once.
pub(super) const RUN: usize = 8;
/// The first of the two bits of each body of a run.
const EVEN_BITS: u64 = 0x5555;

impl PoseWriter<'_> {
    /// As [`PoseWriter::write_singly`], for as long as the bodies come in runs: plain discs in
    /// consecutive slots, each making its first move since the step.
    #[inline(always)]
    pub(super) fn write_runs<S: Simd, T: Copy>(
        &mut self,
        simd: S,
        (ids, values): (&[BodyId], &[T]),
        pose: &impl Fn(T, Rot) -> Pose,
        tally: &mut Tally,
        expired: &mut [u32],
    ) -> (usize, usize) {
        let (writer, zero) = (self.reborrow(), f64x4::splat(simd, 0.0));
        let PoseWriter {
            mut trails, now, ..
        } = writer;
        let (limit, mut longest) = (writer.period.coordinate_limit(), zero);
        let (mut taken, mut count) = (0, 0);
        for (ids, values) in ids
            .as_chunks::<RUN>()
            .0
            .iter()
            .zip(values.as_chunks::<RUN>().0)
        {
            let first = (ids[0].slot() as usize).wrapping_sub(writer.first);
            let Some(headers) =
                (writer.headers.get_mut(first..)).and_then(|it| it.first_chunk_mut::<RUN>())
            else {
                break;
            };
            let (rots, stamps) = (
                &mut writer.disc_rots[first..][..RUN],
                &mut writer.stamps[first..][..RUN],
            );
            let (anchors, skins) = (
                &writer.anchors[first..][..RUN],
                &writer.skins[first..][..RUN],
            );
            // The tag of a plain disc is its id.
            let (mut oddities, mut has_changed) = (0, false);
            for k in 0..RUN {
                oddities |= (headers[k].tag().0 & !Tag::SENSOR) ^ ids[k].to_bits();
                oddities |= ids[k].to_bits() & !Tag::ID;
                has_changed |= stamps[k] == now;
            }
            if oddities != 0 || has_changed {
                break;
            }

            // Two bodies to a vector, and so two bits to a body.
            let (mut old, mut new) = ([zero; RUN / 2], [zero; RUN / 2]);
            let (mut still, mut within, mut turns) = (0, 0, zero.to_bits());
            let mut valid = zero.simd_eq(zero);
            for pair in 0..RUN / 2 {
                let (k, l) = (2 * pair, 2 * pair + 1);
                let (one, other) = (pose(values[k], rots[k]), pose(values[l], rots[l]));
                old[pair] = two(simd, headers[k].center(), headers[l].center());
                new[pair] = two(simd, one.position(), other.position());
                let turn = two(simd, one.rot().x_axis(), other.rot().x_axis());
                turns |= turn.to_bits() ^ two(simd, rots[k].x_axis(), rots[l].x_axis()).to_bits();
                valid &= new[pair].abs().simd_le(limit) & turn.simd_eq(turn);
                let skins = two(
                    simd,
                    Vec2::splat(skins[k].into()),
                    Vec2::splat(skins[l].into()),
                );
                let drift = (new[pair] - two(simd, anchors[k], anchors[l])).abs();
                still |= new[pair].simd_eq(old[pair]).to_bitmask() << (4 * pair);
                within |= drift.simd_lt(skins).to_bitmask() << (4 * pair);
            }
            if !valid.all_true() || still & (still >> 1) & EVEN_BITS != 0 {
                break;
            }

            let has_turned = !turns.simd_eq(0).all_true();
            let starts = trails.save_run::<RUN>(first, has_turned.then_some(rots));
            for pair in 0..RUN / 2 {
                let ([a, b, c, d], [x, y, z, w]) = (old[pair].to_array(), new[pair].to_array());
                (starts[2 * pair], starts[2 * pair + 1]) = (Vec2::new(a, b), Vec2::new(c, d));
                headers[2 * pair].set_center(Vec2::new(x, y));
                headers[2 * pair + 1].set_center(Vec2::new(z, w));
                // Turning moves no part of a disc's outline.
                longest = longest.max((new[pair] - old[pair]).abs());
            }
            if has_turned {
                (rots.iter_mut().zip(values)).for_each(|(rot, &it)| *rot = pose(it, *rot).rot());
            }
            stamps.fill(now);
            let left = !(within & (within >> 1)) & EVEN_BITS;
            if left != 0 {
                for (k, id) in ids.iter().enumerate() {
                    expired[count] = id.slot();
                    count += (left >> (2 * k) & 1) as usize;
                }
            }
            taken += RUN;
        }
        tally.stamped.add_woken(taken);
        tally.longest = max(tally.longest, longest.reduce_max());
        (taken, count)
    }
}

#[inline(always)]
fn two<S: Simd>(simd: S, one: Vec2, other: Vec2) -> f64x4<S> {
    f64x2::simd_from(simd, [one.x, one.y]).combine(f64x2::simd_from(simd, [other.x, other.y]))
}
