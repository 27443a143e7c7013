//! Inserting, changing and removing bodies.

use super::World;
use super::storage::State;
use crate::body::{Body, BodyId, Filter};
use crate::error::{Error, Result};
use crate::math::{Pose, Vec2, check};
use crate::shape::{Kind, Shape};

impl World {
    /// Adds a body.
    ///
    /// # Errors
    /// If its pose is not finite or is past the limit, if it is a line or half-plane that is not
    /// fixed, or if the world already holds 2²⁴ bodies.
    pub fn insert(&mut self, body: Body) -> Result<BodyId> {
        check::pose(body.pose)?;
        check_mobility(&body.shape, body.fixed)?;
        let id = self.storage.insert(body)?;
        self.index.make_room(&self.storage);
        self.index.touch(id.slot(), &self.storage);
        self.index.relist(id.slot(), &self.storage);
        Ok(id)
    }

    /// Removes a body and returns it, or `None` if the id is stale. The next step ends its touches.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        let body = self.body(id)?.to_body();
        self.index.touch(id.slot(), &self.storage);
        self.storage.remove(id.slot());
        self.index.relist(id.slot(), &self.storage);
        self.history
            .note_removal(id, body.user_data, self.storage.tags.len());
        Some(body)
    }

    /// Removes every body. The next step ends their touches, and new ids ascend again.
    pub fn clear(&mut self) {
        let ids: Vec<BodyId> = self.bodies().map(|body| body.id()).collect();
        ids.into_iter().for_each(|id| drop(self.remove(id)));
        self.storage.free_slots_in_order();
    }

    /// Puts a body at a pose. Giving it the pose that it has costs the next step nothing.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    #[inline]
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let (slot, pose) = (self.storage.slot(id)?, check::pose(pose)?);
        if !self.storage.bullets.is_empty() {
            self.storage.begin_trail(slot);
        }
        if self.storage.colliders[slot as usize].set_pose(pose) {
            self.index.touch(slot, &self.storage);
        }
        Ok(())
    }

    /// Puts a body at a pose without passing through what lies between. It differs from
    /// [`World::set_pose`] only in a world with [bullets](Body::bullet): in the next step's
    /// sweeps, this body starts from here, whether it is a bullet or a target.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.set_pose(id, pose)?;
        self.storage.trails.forget(id.slot());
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
        self.set_pose(
            id,
            self.storage.colliders[slot as usize].pose().translated(by),
        )
    }

    /// Gives a body another shape.
    ///
    /// # Errors
    /// If the id is stale, or the shape is a line or half-plane and the body is not fixed.
    #[inline]
    pub fn set_shape(&mut self, id: BodyId, shape: Shape) -> Result<()> {
        let slot = self.storage.slot(id)?;
        check_mobility(&shape, self.storage.tag(slot).fixed)?;
        self.index.touch(slot, &self.storage);
        self.storage.set_shape(slot, shape);
        self.index.relist(slot, &self.storage);
        Ok(())
    }

    /// Makes a tile of a body's [tile map](Shape::tiles) solid or clear, in logarithmic time.
    /// Clones of the shape are not changed.
    ///
    /// # Errors
    /// If the id is stale, the shape is not a tile map, or the tile is past the limit.
    pub fn set_tile(&mut self, id: BodyId, cell: [i32; 2], solid: bool) -> Result<()> {
        let mut shape = self.storage.shapes[self.storage.slot(id)? as usize].clone();
        if shape.set_tile(cell, solid)? {
            self.set_shape(id, shape)?;
        }
        Ok(())
    }

    /// Sets which bodies a body may touch.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<()> {
        let slot = self.touched(id)?;
        self.storage.set_filter(slot, filter);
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
        let slot = self.touched(id)?;
        // A body is not swept along the way that it went while it was disabled.
        if !self.storage.tag(slot).is_enabled() {
            self.storage.trails.forget(slot);
        }
        self.storage.tags[slot as usize].state = State::new(enabled);
        Ok(())
    }

    /// Makes a body a [sensor](Body::sensor), or solid again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<()> {
        let slot = self.touched(id)?;
        self.storage.tags[slot as usize].sensor = sensor;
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
    /// If the id is stale, or a line or half-plane would no longer be fixed.
    pub fn set_fixed(&mut self, id: BodyId, fixed: bool) -> Result<()> {
        let slot = self.storage.slot(id)?;
        check_mobility(&self.storage.shapes[slot as usize], fixed)?;
        // It leaves one grid and enters the other.
        self.index.touch(slot, &self.storage);
        self.storage.tags[slot as usize].fixed = fixed;
        self.index.touch(slot, &self.storage);
        Ok(())
    }

    fn touched(&mut self, id: BodyId) -> Result<u32> {
        let slot = self.storage.slot(id)?;
        self.index.touch(slot, &self.storage);
        Ok(slot)
    }
}

#[inline]
fn check_mobility(shape: &Shape, fixed: bool) -> Result<()> {
    if fixed || shape.kind() != Kind::Plane {
        Ok(())
    } else {
        Err(Error::UnboundedNotFixed)
    }
}
