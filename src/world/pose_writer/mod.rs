//! Writes a pose, and all that follows from it, in one visit to the body.

mod runs;

use fearless_simd::Level as SimdLevel;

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
use runs::RUN;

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
            colliders: self.colliders,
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
            colliders: self.colliders.split_off_mut(..count).unwrap_or_default(),
            trails: self.trails.split_off(count),
            stamps: split_off(&mut self.stamps, count),
            anchors,
            turns: self.turns.split_off(..count).unwrap_or_default(),
            skins,
            ..*self
        }
    }
}

/// Whether a fixed body fits a periodic world at a pose.
#[cold]
fn fits(shapes: &[Shape], period: &Period, id: BodyId, pose: Pose) -> bool {
    let shape = &shapes[id.slot() as usize];
    check_body(period, Posed { shape, pose }, true).is_ok()
}
