//! Which parts of a body a shape touches.

use crate::body::BodyId;
use crate::error::Result;
use crate::math::Pose;
use crate::query::{self, PartPath};
use crate::shape::Shape;
use crate::world::World;

impl World {
    /// All the parts of a body that a shape would touch at a pose, as [`query::parts_touching`]
    /// lists them.
    ///
    /// # Errors
    /// If the id is stale, or the pose is not finite or is past the limit.
    pub fn parts_touching(&self, shape: &Shape, pose: Pose, id: BodyId) -> Result<Vec<PartPath>> {
        let (slot, probe) = (self.storage.slot(id)?, self.probe(shape, pose)?);
        let images = self.storage.images(slot, || probe.loose_bounds(), 0.0);
        Ok(query::parts_of(
            probe,
            images.map(|image| self.storage.image(image)),
        ))
    }
}
