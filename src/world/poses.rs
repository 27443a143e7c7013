//! Moving bodies, singly and in bulk.

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::World;
use super::period::{check_body, check_position};
use super::pose_writer::{PoseWriter, Tally};
use super::storage::{Storage, Tag, differ};
use crate::body::BodyId;
use crate::error::{Error, Result};
use crate::math::{Pose, Rot, Vec2, check};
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
        self.write_pose(slot, pose);
        Ok(())
    }

    #[inline]
    fn write_pose(&mut self, slot: u32, pose: Pose) {
        let storage = &mut self.storage;
        if !storage.trails.allows_turns()
            && differ(storage.pose(slot).rot().x_axis(), pose.rot().x_axis())
        {
            storage.trails.allow_turns();
        }
        let mut tally = Tally::default();
        let has_expired = self.pose_writer().write(slot, pose, &mut tally);
        self.note_moves(tally);
        if has_expired {
            self.index.expire(slot, &self.storage);
        }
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
        self.storage.trails.allow_turns();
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
    /// [`World::set_pose`] in two ways:
    ///
    /// - In the next step's sweeps, this body starts from here, whether it is a
    ///   [bullet](crate::Body::bullet) or a target.
    /// - It carries and sweeps no [`Character`](crate::Character) along, and only pushes one out of
    ///   an overlap. A character's own body leaves its ground.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.set_pose(id, pose)?;
        self.storage.trails.remove(id.slot());
        self.storage.stamps.note_teleport(id.slot());
        Ok(())
    }

    /// Notes that a character has made its move with this body.
    pub(crate) fn note_character(&mut self, id: BodyId, ride: Option<super::Ride>) {
        self.storage.stamps.note_move(id.slot());
        self.storage.stamps.set_ride(id.slot(), ride);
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
        let check = |storage: &Storage| check_all(ids, values, &pose, storage, threads);
        // If nothing has moved since the step, the trails can undo the moves, which saves a pass.
        let can_undo = self.storage.trails.longest().is_none();
        if !can_undo {
            check(&self.storage)?;
        }
        if !self.write_all(ids, values, &pose, threads) {
            if can_undo {
                self.undo_moves();
                check(&self.storage)?;
            }
            let is_whole = self.write_all(ids, values, &pose, 1);
            debug_assert!(is_whole);
        }
        Ok(())
    }

    /// Returns whether it wrote every pose. It stops at an error, and with more than one thread, where
    /// the ids are too far out of order for each job to have slots of its own.
    fn write_all<T: Copy + Sync>(
        &mut self,
        ids: &[BodyId],
        values: &[T],
        pose: &(impl Fn(T, Rot) -> Pose + Sync),
        threads: usize,
    ) -> bool {
        let write = |moves: &mut Moves, (range, writer): (Range<usize>, PoseWriter<'_>)| {
            let (start, room) = (moves.expired.len(), moves.expired.append(range.len()));
            let input = (&ids[range.clone()], &values[range]);
            let (count, is_whole) = writer.write_all(input, pose, &mut moves.tally, room);
            moves.expired.truncate(start + count);
            moves.has_stopped |= !is_whole;
        };
        let end = |range: Range<usize>| (ids[range.end - 1].slot() as usize).saturating_add(1);
        let ends = chunks(0..ids.len(), CHUNK).map(end);
        let can_split = threads > 1 && ends.chain([self.storage.slot_count()]).is_sorted();
        let (mut per_thread, mut is_whole) = (take(&mut self.scratch.moves), true);
        if can_split {
            let (moves, mut rest) = (per_thread.for_threads(threads), self.pose_writer());
            let job = |range: Range<usize>| (range.clone(), rest.split_before(end(range)));
            let jobs: Vec<_> = chunks(0..ids.len(), CHUNK).map(job).collect();
            share(moves, jobs.into_iter(), write);
            moves
                .iter_mut()
                .for_each(|it| is_whole &= self.finish_moves(it));
        } else {
            let only = &mut per_thread.for_threads(1)[0];
            is_whole = chunks(0..ids.len(), CHUNK).all(|range| {
                write(only, (range, self.pose_writer()));
                self.finish_moves(only)
            });
        }
        self.scratch.moves = per_thread;
        is_whole
    }

    /// Returns whether every job got to its end.
    fn finish_moves(&mut self, moves: &mut Moves) -> bool {
        let tally = take(&mut moves.tally);
        self.note_moves(tally);
        (self.index).expire_many(&moves.expired, tally.stamped.any_immobile(), &self.storage);
        moves.expired.clear();
        !take(&mut moves.has_stopped)
    }

    /// Puts every body back where it was at the last step.
    #[cold]
    fn undo_moves(&mut self) {
        for slot in Vec::from_iter(self.storage.trails.slots()) {
            self.write_pose(slot, self.storage.start(slot));
        }
        self.storage.trails.clear();
    }
}

/// What one thread's share of a bulk call comes to.
#[derive(Default)]
pub(super) struct Moves {
    has_stopped: bool,
    tally: Tally,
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

fn check_all<T: Copy + Sync>(
    ids: &[BodyId],
    values: &[T],
    pose: &(impl Fn(T, Rot) -> Pose + Sync),
    storage: &Storage,
    threads: usize,
) -> Result<()> {
    // In a periodic world, whether a fixed body fits takes a closer look.
    let (limit, is_open) = (storage.period.coordinate_limit(), storage.period.is_open());
    let bits = Tag::ID | if is_open { 0 } else { Tag::FIXED };
    let any_doubtful = AtomicBool::new(false);
    share(
        &mut vec![(); threads],
        chunks(0..ids.len(), CHUNK),
        |(), range| {
            let mut valid = true;
            for (&id, &value) in ids[range.clone()].iter().zip(&values[range]) {
                let header = storage.headers.get(id.slot() as usize);
                valid &= header.is_some_and(|header| header.tag().0 & bits == id.to_bits());
                valid &= check::is_valid(pose(value, Rot::IDENTITY), limit);
            }
            any_doubtful.fetch_or(!valid, Ordering::Relaxed);
        },
    );
    if any_doubtful.into_inner() {
        for (index, (&id, &value)) in ids.iter().zip(values).enumerate() {
            let moved = |slot| check_move(id, pose(value, storage.pose(slot).rot()), storage);
            let checked = storage.slot(id).and_then(moved);
            checked.map_err(|cause| Error::InSlice {
                index,
                cause: Box::new(cause),
            })?;
        }
    }
    Ok(())
}
