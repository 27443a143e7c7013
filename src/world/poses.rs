//! Moving bodies, singly and in bulk.

use std::ops::Range;

use super::World;
use super::changes::Stamped;
use super::index::EntryRot;
use super::period::{check_body, check_position};
use super::storage::{Header, Storage, Tag};
use crate::body::BodyId;
use crate::error::{Error, Result};
use crate::math::{Pose, Rot, Vec2, check};
use crate::narrow::Collider;
use crate::shape::Posed;
use crate::work::{Rewritable, chunks, share};

/// Poses checked or written in one job.
const CHUNK: usize = 4096;
/// So many poses are as much work as entering one body in the grid.
const POSES_PER_ITEM: usize = 4;

impl World {
    /// Puts a body at a pose. Giving it the pose that it has costs the next step nothing.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    #[inline]
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let slot = check_move(id, pose, &self.storage)?;
        if !self.storage.bullets.is_empty() {
            self.storage.begin_trail(slot);
        }
        let mut stamped = Stamped::default();
        let has_expired = self.pose_writer().write(slot, pose, &mut stamped);
        self.changes.add(stamped);
        if has_expired {
            self.index.expire(slot, &self.storage);
        }
        Ok(())
    }

    /// Puts each body at the pose of the same position in the other slice. It is faster than
    /// [`World::set_pose`] for each, and runs in parallel when there are many in order of id.
    ///
    /// A body that is named twice ends at the later pose.
    ///
    /// # Errors
    /// If the lengths differ, an id is stale, or a pose is not finite or is past the limit. The error
    /// names the first such position, and no body is moved.
    pub fn set_poses(&mut self, ids: &[BodyId], poses: &[Pose]) -> Result<()> {
        self.set_all(ids, poses, "poses", |pose, _| pose)
    }

    /// As [`World::set_poses`], but each body keeps its rotation.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut world = World::new();
    /// let grain = Body::new(Shape::circle(0.5)?, Pose::IDENTITY);
    /// let ids = [world.insert(grain.clone())?, world.insert(grain)?];
    ///
    /// let mut positions = [[0.0, 0.0], [0.9, 0.0]];
    /// world.set_positions(&ids, &positions)?;
    /// for contact in &world.step() {
    ///     positions[contact.b().index()][0] += contact.normal().x * contact.depth();
    /// }
    /// assert_eq!(positions[1], [1.0, 0.0]);
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths differ, an id is stale, or a position is not finite or is past the limit. The
    /// error names the first such place in the slices, and no body is moved.
    pub fn set_positions<P>(&mut self, ids: &[BodyId], positions: &[P]) -> Result<()>
    where
        P: Copy + Into<Vec2> + Sync,
    {
        self.set_all(ids, positions, "positions", Pose::new)
    }

    /// Puts a body at a pose without passing through what lies between. It differs from
    /// [`World::set_pose`] only in a world with [bullets](crate::Body::bullet): in the next step's
    /// sweeps, this body starts from here, whether it is a bullet or a target.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.set_pose(id, pose)?;
        self.storage.trails.remove(id.slot());
        Ok(())
    }

    /// Moves a body by a vector.
    ///
    /// # Errors
    /// If the id is stale, the vector is not finite, or the new position is past the limit.
    #[inline]
    pub fn translate(&mut self, id: BodyId, by: impl Into<Vec2>) -> Result<()> {
        let (slot, by) = (self.storage.slot(id)?, by.into());
        check::finite("the translation", by.x)?;
        check::finite("the translation", by.y)?;
        self.set_pose(id, self.storage.pose(slot).translated(by))
    }

    /// `pose` makes a pose of a value and the body's present rotation.
    fn set_all<T: Copy + Sync>(
        &mut self,
        ids: &[BodyId],
        values: &[T],
        name: &'static str,
        pose: impl Fn(T, Rot) -> Pose + Sync,
    ) -> Result<()> {
        let count = values.len();
        if ids.len() != count {
            let ids = ids.len();
            return Err(Error::UnequalLengths { ids, name, count });
        }
        let threads = self.storage.threads.for_items(count / POSES_PER_ITEM);
        let mut per_thread = std::mem::take(&mut self.scratch.moves);
        let moves = per_thread.for_threads(threads);
        let result = check_all(ids, values, &pose, &self.storage, moves);
        if let Ok(ascending) = result {
            let threads = if ascending { threads } else { 1 };
            self.write_all(ids, values, &pose, &mut moves[..threads]);
        }
        self.scratch.moves = per_thread;
        result.map(drop)
    }

    /// With more than one thread, the ids must ascend, so that each job has slots of its own.
    fn write_all<T: Copy + Sync>(
        &mut self,
        ids: &[BodyId],
        values: &[T],
        pose: &(impl Fn(T, Rot) -> Pose + Sync),
        moves: &mut [Moves],
    ) {
        if !self.storage.bullets.is_empty() {
            (ids.iter()).for_each(|id| self.storage.begin_trail(id.slot()));
        }
        let write = |moves: &mut Moves, (range, writer): (Range<usize>, PoseWriter<'_>)| {
            writer.write_all(&ids[range.clone()], &values[range], pose, moves);
        };
        if let [only] = moves {
            for range in chunks(0..ids.len(), CHUNK) {
                write(only, (range, self.pose_writer()));
                self.note_moves(only);
            }
        } else {
            let mut rest = self.pose_writer();
            let job = |range: Range<usize>| (range.clone(), rest.split_off(ids[range.end - 1]));
            let jobs: Vec<_> = chunks(0..ids.len(), CHUNK).map(job).collect();
            share(moves, jobs.into_iter(), write);
            moves.iter_mut().for_each(|moves| self.note_moves(moves));
        }
    }

    fn note_moves(&mut self, moves: &mut Moves) {
        let stamped = std::mem::take(&mut moves.stamped);
        self.changes.add(stamped);
        (self.index).expire_many(&moves.expired, stamped.any_fixed(), &self.storage);
        moves.expired.clear();
    }

    #[inline(always)]
    fn pose_writer(&mut self) -> PoseWriter<'_> {
        PoseWriter {
            first: 0,
            headers: &mut self.storage.headers,
            colliders: &mut self.storage.colliders,
            stamps: &mut self.changes.stamps,
            now: self.changes.now,
            anchors: &self.index.anchors.positions,
            turns: &self.index.anchors.turns,
            skins: &self.index.anchors.skins,
        }
    }
}

/// What one thread's share of a bulk call comes to.
#[derive(Default)]
pub(super) struct Moves {
    any_doubtful: bool,
    any_descend: bool,
    stamped: Stamped,
    /// The slots of the bodies that left their skins.
    expired: Rewritable<u32>,
}

/// Returns the body's slot.
#[inline(always)]
fn check_move(id: BodyId, pose: Pose, storage: &Storage) -> Result<u32> {
    let (slot, pose) = (storage.slot(id)?, check::pose(pose)?);
    if !storage.period.is_open() {
        check_position(&storage.period, pose.position())?;
        // A moving body fits at any angle.
        if storage.tag(slot).is_fixed() {
            let shape = &storage.shapes[slot as usize];
            check_body(&storage.period, Posed { shape, pose }, true)?;
        }
    }
    Ok(slot)
}

/// Returns whether the ids ascend.
fn check_all<T: Copy + Sync>(
    ids: &[BodyId],
    values: &[T],
    pose: &(impl Fn(T, Rot) -> Pose + Sync),
    storage: &Storage,
    moves: &mut [Moves],
) -> Result<bool> {
    // In a periodic world, whether a fixed body fits takes a closer look.
    let limit = storage.period.coordinate_limit();
    let bits = Tag::ID
        | if storage.period.is_open() {
            0
        } else {
            Tag::FIXED
        };
    share(moves, chunks(0..ids.len(), CHUNK), |moves, range| {
        let mut last = ids[..range.start].last().map_or(0, |id| id.slot());
        let (mut valid, mut ascending) = (true, true);
        for (&id, &value) in ids[range.clone()].iter().zip(&values[range]) {
            let header = storage.headers.get(id.slot() as usize);
            valid &= header.is_some_and(|header| header.tag().0 & bits == id.to_bits());
            valid &= check::is_valid(pose(value, Rot::IDENTITY), limit);
            ascending &= std::mem::replace(&mut last, id.slot()) < id.slot();
        }
        moves.any_doubtful |= !valid;
        moves.any_descend |= !ascending;
    });
    let (mut any_doubtful, mut any_descend) = (false, false);
    for moves in moves {
        any_doubtful |= std::mem::take(&mut moves.any_doubtful);
        any_descend |= std::mem::take(&mut moves.any_descend);
    }
    if any_doubtful {
        for (index, (&id, &value)) in ids.iter().zip(values).enumerate() {
            let moved = |slot| check_move(id, pose(value, storage.pose(slot).rot()), storage);
            let checked = storage.slot(id).and_then(moved);
            checked.map_err(|cause| Error::InSlice {
                index,
                cause: Box::new(cause),
            })?;
        }
    }
    Ok(!any_descend)
}

/// The bodies of the slots from `first` on, to move.
struct PoseWriter<'a> {
    first: usize,
    headers: &'a mut [Header],
    colliders: &'a mut [Collider],
    stamps: &'a mut [u8],
    now: u8,
    anchors: &'a [Vec2],
    turns: &'a [EntryRot],
    skins: &'a [f32],
}

impl PoseWriter<'_> {
    #[inline(never)]
    fn write_all<T: Copy>(
        self,
        ids: &[BodyId],
        values: &[T],
        pose: impl Fn(T, Rot) -> Pose,
        moves: &mut Moves,
    ) {
        // With slices of one length, one check of a slot serves them all.
        let len = self.headers.len();
        let mut writer = PoseWriter {
            colliders: &mut self.colliders[..len],
            stamps: &mut self.stamps[..len],
            anchors: &self.anchors[..len],
            skins: &self.skins[..len],
            ..self
        };
        let (mut stamped, start, mut count) = (moves.stamped, moves.expired.len(), 0);
        let expired = moves.expired.append(ids.len());
        for (id, &value) in ids.iter().zip(values) {
            let present = writer.colliders[id.slot() as usize - writer.first].pose();
            expired[count] = id.slot();
            count += usize::from(writer.write(id.slot(), pose(value, present.rot()), &mut stamped));
        }
        moves.expired.truncate(start + count);
        moves.stamped = stamped;
    }

    /// Returns whether the body's entry in the grid must expire.
    #[inline(always)]
    fn write(&mut self, slot: u32, pose: Pose, stamped: &mut Stamped) -> bool {
        let index = slot as usize - self.first;
        let (header, collider) = (&mut self.headers[index], &mut self.colliders[index]);
        if !collider.set_pose(pose) {
            return false;
        }
        let tag = header.tag();
        stamped.stamp(&mut self.stamps[index], self.now, tag);
        let mut drift = (pose.position() - self.anchors[index]).max_abs();
        if let Some(turn) = self.turns.get(index) {
            header.set_center(collider.center(tag.kind()));
            drift += turn.drift(pose.rot());
        } else {
            header.set_center(pose.position());
        }
        // The drift of an unbounded body may be NaN.
        let is_within_skin = drift < f64::from(self.skins[index]);
        !is_within_skin
    }

    /// Cuts off the slots up to and including that of `last`.
    fn split_off(&mut self, last: BodyId) -> Self {
        let first = std::mem::replace(&mut self.first, last.slot() as usize + 1);
        let count = ..self.first - first;
        Self {
            first,
            headers: self.headers.split_off_mut(count).unwrap_or_default(),
            colliders: self.colliders.split_off_mut(count).unwrap_or_default(),
            stamps: self.stamps.split_off_mut(count).unwrap_or_default(),
            now: self.now,
            anchors: self.anchors.split_off(count).unwrap_or_default(),
            turns: self.turns.split_off(count).unwrap_or_default(),
            skins: self.skins.split_off(count).unwrap_or_default(),
        }
    }
}
