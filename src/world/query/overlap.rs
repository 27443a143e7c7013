//! What is at a point, in a box, or touching a shape.

use super::region::Region;
use super::{Found, QueryFilter};
use crate::body::BodyId;
use crate::error::Result;
use crate::grid::Within;
use crate::math::{Bounds, Pose, Vec2, check, tolerance};
use crate::narrow::{self, Manifold};
use crate::shape::{Posed, Shape};
use crate::world::World;

impl World {
    /// The bodies that a point is in or on, in order of id.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn bodies_at(
        &self,
        point: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<BodyId>> {
        let point = check::point("a coordinate of the point", point)?;
        self.bodies_touching(&Shape::point(), Pose::at(point), filter)
    }

    /// The bodies that touch or overlap a box, in order of id. Their shapes count, not their bounds.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn bodies_in(&self, bounds: Bounds, filter: QueryFilter<'_>) -> Result<Vec<BodyId>> {
        check::point("a coordinate of the box", bounds.min)?;
        check::point("a coordinate of the box", bounds.max)?;
        let region = Region::new(bounds);
        let mut slots = self.candidates(Some(&Within(bounds)), 0.0, filter);
        slots.retain(|&mut slot| region.touches(&self.storage, slot));
        Ok(slots.iter().map(|&slot| self.storage.id(slot)).collect())
    }

    /// The bodies that a shape would touch or overlap at a pose, in order of id.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn bodies_touching(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<BodyId>> {
        let posed = Posed::new(shape, pose)?;
        let slots = self.candidates(posed.loose_bounds().map(Within).as_ref(), 0.0, filter);
        let touching = slots
            .iter()
            .filter(|&&slot| narrow::touches(posed, self.storage.posed(slot), 0.0));
        Ok(touching.map(|&slot| self.storage.id(slot)).collect())
    }

    /// The contacts that a shape would have at a pose, with bodies at most `margin` away, in order
    /// of id. Normals point from the shape toward the body.
    ///
    /// # Errors
    /// If the pose or the margin is not finite or is past the limit, or the margin is negative.
    pub fn contacts_with(
        &self,
        shape: &Shape,
        pose: Pose,
        margin: f64,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Manifold>>> {
        let (posed, margin) = (Posed::new(shape, pose)?, check::size("the margin", margin)?);
        let reach = posed
            .loose_bounds()
            .map(|bounds| Within(bounds.grown(margin + tolerance::band(margin))));
        let mut found = Vec::new();
        for slot in self.candidates(reach.as_ref(), 0.0, filter) {
            let (body, manifolds) = (
                self.storage.id(slot),
                narrow::collide(posed, self.storage.posed(slot), margin),
            );
            found.extend(manifolds.iter().map(|&details| Found { body, details }));
        }
        Ok(found)
    }
}
