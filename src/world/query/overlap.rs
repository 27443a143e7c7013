//! What is at a point, in a box, or touching a shape.

use smallvec::SmallVec;

use super::QueryFilter;
use super::region::Region;
use crate::body::BodyId;
use crate::contact::{Contact, Found};
use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, check, tolerance};
use crate::narrow::{self, Manifold};
use crate::query;
use crate::shape::{Kind, Posed, Shape};
use crate::work::Blank;
use crate::world::period::{check_margin, check_position};
use crate::world::storage::{Image, WeldId, circles_meet};
use crate::world::{BodyRef, World};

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
        let mut found = Vec::new();
        self.bodies_at_into(point, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::bodies_at`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn bodies_at_into(
        &self,
        point: impl Into<Vec2>,
        filter: QueryFilter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        let point = self.point(point)?;
        self.bodies_touching_into(&Shape::point(), Pose::at(point), filter, found)
    }

    /// The bodies that touch or overlap a box, in order of id. Their shapes count, not their bounds.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn bodies_in(&self, bounds: Bounds, filter: QueryFilter<'_>) -> Result<Vec<BodyId>> {
        let mut found = Vec::new();
        self.bodies_in_into(bounds, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::bodies_in`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn bodies_in_into(
        &self,
        bounds: Bounds,
        filter: QueryFilter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        check::point("a coordinate of the box", bounds.min)?;
        check::point("a coordinate of the box", bounds.max)?;
        let bounds = self.storage.period.narrowed(bounds);
        check_position(&self.storage.period, bounds.min.abs().min(bounds.max.abs()))?;
        let (region, storage) = (Region::new(bounds), &self.storage);
        self.ids_near(Some(bounds), filter, found);
        let images = |id: &BodyId| storage.images(id.slot(), || Some(bounds), 0.0);
        found.retain(|id| images(id).any(|image| region.touches(storage, image)));
        Ok(())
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
        let mut found = Vec::new();
        self.bodies_touching_into(shape, pose, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::bodies_touching`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn bodies_touching_into(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        let posed = self.probe(shape, pose)?;
        self.ids_near(posed.loose_bounds(), filter, found);
        found.retain(|id| self.touches(posed, id.slot()));
        Ok(())
    }

    /// Whether a shape would touch or overlap any body at a pose. It stops at the first that it
    /// finds, so it suits testing for a free place.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn touches_any(&self, shape: &Shape, pose: Pose, filter: QueryFilter<'_>) -> Result<bool> {
        let (posed, mut touches) = (self.probe(shape, pose)?, false);
        self.search_box(posed.loose_bounds(), filter, |slot| {
            touches = self.touches(posed, slot);
            !touches
        });
        Ok(touches)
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
        let mut found = Vec::new();
        self.contacts_with_into(shape, pose, margin, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::contacts_with`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn contacts_with_into(
        &self,
        shape: &Shape,
        pose: Pose,
        margin: f64,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Manifold>>,
    ) -> Result<()> {
        let (posed, margin) = (self.probe(shape, pose)?, check::size("the margin", margin)?);
        check_margin(&self.storage.period, margin)?;
        let reach =
            (posed.loose_bounds()).map(|bounds| bounds.grown(margin + tolerance::band(margin)));
        // The list first holds a blank for each body that is near, and then their contacts too.
        found.clear();
        self.search_box(reach, filter, |slot| {
            found.push(self.storage.found(Image::of(slot), Contact::BLANK.manifold));
            true
        });
        found.sort_unstable_by_key(Found::body);
        found.dedup_by_key(|found| found.body);
        let (near, storage) = (found.len(), &self.storage);
        let mut welds = SmallVec::<[WeldId; 1]>::new();
        for index in 0..near {
            let slot = found[index].body.slot();
            match storage.weld(slot).filter(|_| reach.is_some()) {
                Some(weld) if welds.contains(&weld) => {}
                Some(weld) => welds.push(weld),
                None => {
                    for image in storage.images(slot, || reach, 0.0) {
                        let manifolds = narrow::collide(posed, storage.image(image), margin);
                        found.extend(manifolds.iter().map(|&it| storage.found(image, it)));
                    }
                }
            }
        }
        for &weld in &welds {
            let passes = |slot| self.passes(slot, &filter);
            let contacts = self.welds(&passes).contacts_with(weld, posed, margin);
            found.extend(
                contacts
                    .iter()
                    .map(|&(image, it)| storage.found(image, it.flipped())),
            );
        }
        found.drain(..near);
        if !welds.is_empty() {
            found.sort_by_key(Found::body);
        }
        Ok(())
    }

    /// Adds the bodies that may meet a box to an empty list, in order, with the pose of each image.
    pub(crate) fn bodies_near<'a>(
        &'a self,
        bounds: Bounds,
        filter: QueryFilter<'_>,
        found: &mut SmallVec<[(BodyRef<'a>, Pose); 8]>,
    ) {
        let mut slots = SmallVec::<[u32; 16]>::new();
        self.search_box(Some(bounds), filter, |slot| {
            slots.push(slot);
            true
        });
        slots.sort_unstable();
        slots.dedup();
        let storage = &self.storage;
        for image in slots
            .iter()
            .flat_map(|&slot| storage.images(slot, || Some(bounds), 0.0))
        {
            found.push((BodyRef::new(storage, image.slot), storage.image(image).pose));
        }
    }

    /// Lists the bodies that may meet a box, each once and in order.
    fn ids_near(&self, bounds: Option<Bounds>, filter: QueryFilter<'_>, ids: &mut Vec<BodyId>) {
        ids.clear();
        self.search_box(bounds, filter, |slot| {
            ids.push(self.storage.id(slot));
            true
        });
        ids.sort_unstable();
        ids.dedup();
    }

    #[inline(always)]
    fn touches(&self, posed: Posed<'_>, slot: u32) -> bool {
        let mut images = self.storage.images(slot, || posed.loose_bounds(), 0.0);
        images.any(|image| self.touches_image(posed, image))
    }

    /// The bounding circles tell for nearly every pair of discs, and for many other pairs.
    #[inline(always)]
    fn touches_image(&self, posed: Posed<'_>, image: Image) -> bool {
        if posed.shape.kind() == Kind::Disc {
            let (header, center) = (
                &self.storage.headers[image.slot as usize],
                posed.pose.position(),
            );
            let (reach, shift) = (
                posed.shape.radius() + header.radius(),
                Some(image.shift.into()),
            );
            let [may_touch, overlap] =
                circles_meet(center.into(), header.center().into(), shift, reach);
            if !may_touch || (overlap && header.tag().kind() == Kind::Disc) {
                return may_touch;
            }
        }
        query::touches(posed, self.storage.image(image))
    }
}
