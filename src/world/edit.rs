//! Inserting, changing and removing bodies.

use super::World;
use super::period::check_body;
use super::step::Vicinities;
use super::storage::{Storage, Tag};
use crate::body::{Body, BodyId, Filter};
use crate::error::{Error, Result};
use crate::math::{Pose, check};
use crate::shape::{Kind, Posed, Shape};

impl World {
    /// Adds a body.
    ///
    /// # Errors
    /// If its pose is not finite or is past the limit, if it is a line or half-plane that is not
    /// fixed, if it does not fit the [period](World::with_period), or if the world already holds
    /// 2²⁴ bodies.
    pub fn insert(&mut self, body: Body) -> Result<BodyId> {
        self.check_body(&body)?;
        let id = self.storage.insert(body)?;
        self.note_insertion(id.slot());
        Ok(id)
    }

    /// Whether a body is fit to be [inserted](World::insert). Checking a batch first lets you insert
    /// all of it or none.
    ///
    /// # Errors
    /// As for [`World::insert`], but for the number of bodies.
    #[inline]
    pub fn check_body(&self, body: &Body) -> Result<()> {
        self.check(&body.shape, check::pose(body.pose)?, body.fixed)
    }

    #[inline]
    pub(super) fn note_insertion(&mut self, slot: u32) {
        if self.changes.stamps.len() < self.storage.slot_count() {
            self.changes.make_room(self.storage.slot_count());
            self.index.make_room(self.storage.slot_count());
        }
        self.note_edit(slot, Tag::VACANT);
    }

    /// Removes a body and returns it, or `None` if the id is stale. The next step ends its touches.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        let body = self.body(id)?.to_body();
        self.edit(id.slot(), Storage::remove);
        self.history.note_removal(id, body.user_data);
        Some(body)
    }

    /// Removes every body. The next step ends their touches, and new ids ascend again.
    pub fn clear(&mut self) {
        let ids: Vec<BodyId> = self.bodies().map(|body| body.id()).collect();
        ids.into_iter().for_each(|id| drop(self.remove(id)));
        self.storage.free_slots_in_order();
    }

    /// Gives a body another shape.
    ///
    /// # Errors
    /// If the id is stale, the shape is a line or half-plane and the body is not fixed, or the shape
    /// does not fit the [period](World::with_period).
    #[inline]
    pub fn set_shape(&mut self, id: BodyId, shape: Shape) -> Result<()> {
        let slot = self.storage.slot(id)?;
        let before = self.storage.tag(slot);
        self.check(&shape, self.storage.pose(slot), before.is_fixed())?;
        self.storage.set_shape(slot, shape);
        self.note_edit(slot, before);
        Ok(())
    }

    /// Sets which bodies a body may touch.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<()> {
        let slot = self.storage.slot(id)?;
        self.edit(slot, |storage, slot| storage.set_filter(slot, filter));
        Ok(())
    }

    /// Sets the number that a body's events carry.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<()> {
        self.storage
            .set_user_data(self.storage.slot(id)?, user_data);
        Ok(())
    }

    /// Enables or disables a body. A disabled body keeps its id, but steps and queries pass it by.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<()> {
        let slot = self.storage.slot(id)?;
        // A body is not swept along the way that it went while it was disabled.
        if !self.storage.tag(slot).is_enabled() {
            self.storage.trails.remove(slot);
        }
        self.set_flag(slot, Tag::DISABLED, !enabled);
        Ok(())
    }

    /// Makes a body a [sensor](Body::sensor), or solid again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<()> {
        let slot = self.storage.slot(id)?;
        self.set_flag(slot, Tag::SENSOR, sensor);
        Ok(())
    }

    /// Makes a body a [bullet](Body::bullet) from its present pose on, or ordinary again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_bullet(&mut self, id: BodyId, bullet: bool) -> Result<()> {
        self.storage.set_bullet(self.storage.slot(id)?, bullet);
        Ok(())
    }

    /// Makes a body [fixed](Body::fixed), or moving again.
    ///
    /// # Errors
    /// If the id is stale, or a line, a half-plane or a body as large as the
    /// [period](World::with_period) would no longer be fixed.
    pub fn set_fixed(&mut self, id: BodyId, fixed: bool) -> Result<()> {
        let slot = self.storage.slot(id)?;
        self.check(
            &self.storage.shapes[slot as usize],
            self.storage.pose(slot),
            fixed,
        )?;
        self.set_flag(slot, Tag::FIXED, fixed);
        Ok(())
    }

    /// Makes a body [welded](Body::welded), or separate again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_welded(&mut self, id: BodyId, welded: bool) -> Result<()> {
        let slot = self.storage.slot(id)?;
        self.edit(slot, |storage, slot| storage.set_welded(slot, welded));
        Ok(())
    }

    /// Sets a body's [owner](Body::with_owner), or none with 0.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_owner(&mut self, id: BodyId, owner: u64) -> Result<()> {
        let slot = self.storage.slot(id)?;
        self.edit(slot, |storage, slot| {
            storage.exceptions.set_owner(slot, owner)
        });
        Ok(())
    }

    /// Makes two bodies pass through each other, or collide again. Steps, bullets, events and the
    /// mover all heed it. Removing either body forgets it.
    ///
    /// # Errors
    /// If an id is stale.
    pub fn set_ignored(&mut self, one: BodyId, other: BodyId, ignored: bool) -> Result<()> {
        let (a, b) = (self.storage.slot(one)?, self.storage.slot(other)?);
        if self.storage.exceptions.set_ignored(a, b, ignored) {
            // A new entry for either renews the pair, and a fixed body may have very many others.
            let slot = if self.storage.tag(a).is_fixed() { b } else { a };
            self.note_edit(slot, self.storage.tag(slot));
        }
        Ok(())
    }

    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn check_room(&self, bodies: usize) -> Result<()> {
        self.storage.check_room(bodies)
    }

    /// Whether a body may have this shape, at a pose that has been checked.
    #[inline]
    pub(crate) fn check(&self, shape: &Shape, pose: Pose, fixed: bool) -> Result<()> {
        if !fixed && shape.kind() == Kind::Plane {
            return Err(Error::UnboundedNotFixed);
        }
        check_body(&self.storage.period, Posed { shape, pose }, fixed)
    }

    fn set_flag(&mut self, slot: u32, flag: u64, set: bool) {
        self.edit(slot, |storage, slot| storage.set_flag(slot, flag, set));
    }

    /// Changes a body in a way that calls for a new entry in the grid, and new tests of its pairs.
    #[inline]
    fn edit(&mut self, slot: u32, change: impl FnOnce(&mut Storage, u32)) {
        let before = self.storage.tag(slot);
        change(&mut self.storage, slot);
        self.note_edit(slot, before);
    }

    #[inline]
    pub(super) fn note_edit(&mut self, slot: u32, before: Tag) {
        let after = self.storage.tag(slot);
        self.storage.census.note(before, after);
        self.changes.note(slot, before, after);
        self.index.note_edit(slot, before, &self.storage);
        self.vicinities.note_edit(slot, before);
    }

    /// Has the next step test a body's pairs again, though the body is as it was.
    pub(super) fn retest(&mut self, slot: u32) {
        let tag = self.storage.tag(slot);
        self.changes.note(slot, tag, tag);
        // The candidates of a body with no skin are not kept.
        if self.index.anchors.skin(slot) == 0.0 {
            self.index.expire(slot, &self.storage);
        }
    }

    /// Has the next step start afresh.
    pub(super) fn expire_all(&mut self) {
        for slot in self.storage.slots() {
            let tag = self.storage.tag(slot);
            self.changes.note(slot, tag, tag);
        }
        self.index.expire_all(&self.storage);
        self.vicinities = Vicinities::default();
    }
}
