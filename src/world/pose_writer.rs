//! Writes a pose, and all that follows from it, in one visit to the body.

use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, f64x2, f64x4};

use super::World;
use super::changes::Stamped;
use super::index::EntryRot;
use super::period::check_body;
use super::storage::{Tag, TrailWriter};
use crate::body::BodyId;
use crate::math::{IS_OPTIMISED, Period, Pose, Rot, Vec2, check, max, with_simd};
use crate::narrow::{Collider, Header};
use crate::shape::{Posed, Shape};
use crate::work::split_off;

/// Discs that are moved at once.
const RUN: usize = 8;
/// The first of the two bits of each body of a run.
const EVEN_BITS: u64 = 0x5555;

/// The bodies of the slots from `first` on, to move.
pub(super) struct PoseWriter<'a> {
    first: usize,
    headers: &'a mut [Header],
    disc_rots: &'a mut [Rot],
    colliders: &'a mut [Collider],
    trails: TrailWriter<'a>,
    stamps: &'a mut [u8],
    now: u8,
    anchors: &'a [Vec2],
    turns: &'a [EntryRot],
    skins: &'a [f32],
    /// By slot, as they are never split.
    shapes: &'a [Shape],
    period: &'a Period,
    simd: SimdLevel,
    has_bullets: bool,
}

/// What some moves come to.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub stamped: Stamped,
    /// The longest trail of a body that is no bullet. It is measured only if there are bullets.
    pub longest: f64,
}

impl World {
    #[inline(always)]
    pub(super) fn pose_writer(&mut self) -> PoseWriter<'_> {
        let (storage, anchors) = (&mut self.storage, &self.index.anchors);
        PoseWriter {
            first: 0,
            headers: &mut storage.headers,
            disc_rots: &mut storage.disc_rots,
            colliders: &mut storage.colliders,
            trails: storage.trails.writer(),
            stamps: &mut self.changes.stamps,
            now: self.changes.now,
            anchors: &anchors.positions,
            turns: &anchors.turns,
            skins: &anchors.skins,
            shapes: &storage.shapes,
            period: &storage.period,
            simd: storage.simd,
            has_bullets: !storage.bullets.is_empty(),
        }
    }

    #[inline(always)]
    pub(super) fn note_moves(&mut self, tally: Tally) {
        self.changes.add(tally.stamped);
        (self.storage.trails).note_travel(match self.storage.bullets.is_empty() {
            true => f64::INFINITY,
            false => tally.longest,
        });
    }
}

impl PoseWriter<'_> {
    /// Checks and writes each pose, and lists in `expired` the slots of the bodies that leave their
    /// skins. Returns how many those are, and whether it got to the end: it stops at an error, or at a
    /// body that is not one of its own.
    pub(super) fn write_all<T: Copy>(
        mut self,
        (ids, values): (&[BodyId], &[T]),
        pose: impl Fn(T, Rot) -> Pose,
        tally: &mut Tally,
        expired: &mut [u32],
    ) -> (usize, bool) {
        let (mut next, mut count, mut singles) = (0, 0, RUN);
        while next < ids.len() {
            if IS_OPTIMISED {
                let (input, room) = ((&ids[next..], &values[next..]), &mut expired[count..]);
                let (taken, left) =
                    with_simd!(self.simd, simd => self.write_runs(simd, input, &pose, tally, room));
                (next, count) = (next + taken, count + left);
                // Where there are no runs, it looks for them ever less often.
                singles = if taken > 0 { RUN } else { 2 * singles };
            }
            let end = ids.len().min(if IS_OPTIMISED {
                next + singles
            } else {
                usize::MAX
            });
            let (input, room) = ((&ids[next..end], &values[next..end]), &mut expired[count..]);
            let (taken, left) = self.write_singly(input, &pose, tally, room);
            (next, count) = (next + taken, count + left);
            if next < end {
                return (count, false);
            }
        }
        (count, true)
    }

    /// Returns how many poses it wrote, and how many slots it listed.
    #[inline(never)]
    fn write_singly<T: Copy>(
        &mut self,
        (ids, values): (&[BodyId], &[T]),
        pose: &impl Fn(T, Rot) -> Pose,
        tally: &mut Tally,
        expired: &mut [u32],
    ) -> (usize, usize) {
        let mut writer = self.reborrow();
        let (limit, is_periodic) = (writer.period.coordinate_limit(), !writer.period.is_open());
        let (values, len) = (&values[..ids.len()], writer.headers.len());
        let (mut own, mut count, mut next) = (*tally, 0, 0);
        while next < ids.len() {
            let id = ids[next];
            let index = (id.slot() as usize).wrapping_sub(writer.first);
            if index >= len {
                break;
            }
            let tag = writer.headers[index].tag();
            let pose = pose(values[next], writer.rot(index, tag));
            if tag.0 & Tag::ID != id.to_bits()
                || !check::is_valid(pose, limit)
                || (is_periodic && tag.is_fixed() && !fits(writer.shapes, writer.period, id, pose))
            {
                break;
            }
            if writer.replace(index, tag, pose, &mut own) {
                expired[count] = id.slot();
                count += 1;
            }
            next += 1;
        }
        *tally = own;
        (next, count)
    }

    /// As [`PoseWriter::write_singly`], for as long as the bodies come in runs: plain discs in
    /// consecutive slots, each making its first move since the step.
    #[inline(always)]
    fn write_runs<S: Simd, T: Copy>(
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

    /// For a pose that has been checked. Returns whether the body's entry in the grid must expire.
    #[inline(always)]
    pub(super) fn write(&mut self, slot: u32, pose: Pose, tally: &mut Tally) -> bool {
        let index = slot as usize - self.first;
        self.replace(index, self.headers[index].tag(), pose, tally)
    }

    #[inline(always)]
    fn rot(&self, index: usize, tag: Tag) -> Rot {
        match tag.is_disc() {
            true => self.disc_rots[index],
            false => self.colliders[index].pose().rot(),
        }
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, tag: Tag, new: Pose, tally: &mut Tally) -> bool {
        let (position, rot, header) = (new.position(), new.rot(), &mut self.headers[index]);
        let (turning, extent) = if tag.is_disc() {
            let old = Pose::new(header.center(), self.disc_rots[index]);
            let Some(has_turned) = self.trails.save(index, old, new) else {
                return false;
            };
            header.set_center(position);
            if has_turned {
                self.disc_rots[index] = rot;
            }
            (0.0, header.radius())
        } else {
            let collider = &mut self.colliders[index];
            if self.trails.save(index, collider.pose(), new).is_none() {
                return false;
            }
            collider.set_pose(new);
            header.set_center(collider.center(tag.kind()));
            (self.turns[index].drift(rot), collider.fields().extent())
        };
        tally.stamped.stamp(&mut self.stamps[index], self.now, tag);
        if self.has_bullets && !tag.is_bullet() {
            tally.longest = max(self.trails.travel(index, new, extent), tally.longest);
        }
        // The drift of an unbounded body may be NaN.
        let drift = (position - self.anchors[index]).max_abs() + turning;
        let is_within_skin = drift < self.skins[index] as f64;
        !is_within_skin
    }

    /// With slices of one length, one check of a slot serves them all.
    #[inline(always)]
    fn reborrow(&mut self) -> PoseWriter<'_> {
        let len = self.headers.len();
        PoseWriter {
            headers: self.headers,
            disc_rots: &mut self.disc_rots[..len],
            colliders: &mut self.colliders[..len],
            trails: self.trails.reborrow(len),
            stamps: &mut self.stamps[..len],
            anchors: &self.anchors[..len],
            skins: &self.skins[..len],
            ..*self
        }
    }

    /// Cuts off the slots before `end`.
    pub(super) fn split_before(&mut self, end: usize) -> Self {
        let count = end - self.first;
        let (anchors, skins);
        (anchors, self.anchors) = self.anchors.split_at(count);
        (skins, self.skins) = self.skins.split_at(count);
        self.first += count;
        Self {
            first: self.first - count,
            headers: split_off(&mut self.headers, count),
            disc_rots: split_off(&mut self.disc_rots, count),
            colliders: split_off(&mut self.colliders, count),
            trails: self.trails.split_off(count),
            stamps: split_off(&mut self.stamps, count),
            anchors,
            turns: self.turns.split_off(..count).unwrap_or_default(),
            skins,
            ..*self
        }
    }
}

#[inline(always)]
fn two<S: Simd>(simd: S, one: Vec2, other: Vec2) -> f64x4<S> {
    f64x2::simd_from(simd, [one.x, one.y]).combine(f64x2::simd_from(simd, [other.x, other.y]))
}

/// Whether a fixed body fits a periodic world at a pose.
#[cold]
fn fits(shapes: &[Shape], period: &Period, id: BodyId, pose: Pose) -> bool {
    let shape = &shapes[id.slot() as usize];
    check_body(period, Posed { shape, pose }, true).is_ok()
}
