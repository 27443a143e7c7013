//! Rays and shape casts.

use super::{QueryFilter, sort_by_distance};
use crate::contact::Found;
use crate::error::Result;
use crate::grid::Along;
use crate::math::tree::STOP;
use crate::math::{Bounds, Pose, Vec2, check};
use crate::query::{self, Hit, Ray};
use crate::shape::{Posed, Shape};
use crate::work::share;
use crate::world::World;

/// Rays cast in one job.
const CHUNK: usize = 128;
/// A ray is about as much work as entering this many bodies in the grid.
const RAY_WORK: usize = 32;

impl World {
    /// The first body that a ray hits. Ties go to the lower id.
    ///
    /// [`query::cast_ray`] has the rules for a ray that starts in or on a body.
    #[must_use]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter<'_>) -> Option<Found<Hit>> {
        let mut best = None;
        self.search(&path_of(&ray), ray.max_distance(), filter, |slot, limit| {
            let found = self.trace(&ray, slot, limit);
            found.map_or(limit, |found| found.keep_nearer(&mut best, Hit::distance))
        });
        best
    }

    /// Whether a ray hits any body. It stops at the first that it finds, so it suits line of sight.
    #[must_use]
    pub fn ray_hits_any(&self, ray: Ray, filter: QueryFilter<'_>) -> bool {
        let mut hit = false;
        self.search(&path_of(&ray), ray.max_distance(), filter, |slot, limit| {
            hit = self.trace(&ray, slot, limit).is_some();
            if hit { STOP } else { limit }
        });
        hit
    }

    /// The first hit on every body that a ray meets, nearest first. Ties go to the lower id.
    #[must_use]
    pub fn cast_ray_all(&self, ray: Ray, filter: QueryFilter<'_>) -> Vec<Found<Hit>> {
        let mut hits = Vec::new();
        self.cast_ray_all_into(ray, filter, &mut hits);
        hits
    }

    /// [`World::cast_ray_all`], into a list of the caller's. What the list held is replaced.
    pub fn cast_ray_all_into(&self, ray: Ray, filter: QueryFilter<'_>, hits: &mut Vec<Found<Hit>>) {
        hits.clear();
        self.search(&path_of(&ray), ray.max_distance(), filter, |slot, limit| {
            hits.extend(self.trace(&ray, slot, f64::INFINITY));
            limit
        });
        sort_by_distance(hits, Hit::distance);
    }

    /// [`World::cast_ray`] for each of many rays, on the caller's rayon pool.
    #[must_use]
    pub fn cast_rays(&self, rays: &[Ray], filter: QueryFilter<'_>) -> Vec<Option<Found<Hit>>> {
        let mut hits = Vec::new();
        self.cast_rays_into(rays, filter, &mut hits);
        hits
    }

    /// [`World::cast_rays`], into a list of the caller's. What the list held is replaced.
    pub fn cast_rays_into(
        &self,
        rays: &[Ray],
        filter: QueryFilter<'_>,
        hits: &mut Vec<Option<Found<Hit>>>,
    ) {
        hits.resize(rays.len(), None);
        let jobs = rays.chunks(CHUNK).zip(hits.chunks_mut(CHUNK));
        share(
            &mut vec![(); self.storage.threads.for_items(rays.len() * RAY_WORK)],
            jobs,
            |(), (rays, hits)| {
                for (&ray, hit) in rays.iter().zip(hits) {
                    *hit = self.cast_ray(ray, filter);
                }
            },
        );
    }

    /// The first body that a shape hits as it moves by `translation`. Ties go to the lower id.
    ///
    /// [`query::cast_shape`] has the rules for a shape that starts in touch.
    ///
    /// # Errors
    /// If the pose or the translation is not finite or is past the limit.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        translation: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Option<Found<Hit>>> {
        let posed = Posed::new(shape, pose)?;
        let translation = check::point("a coordinate of the translation", translation)?;
        let mut best = None;
        let mut visit = |slot: u32, limit: f64| match query::sweep(
            posed,
            translation,
            self.storage.posed(slot),
            limit,
        ) {
            Some(details) => Found {
                body: self.storage.id(slot),
                details,
            }
            .keep_nearer(&mut best, Hit::distance),
            None => limit,
        };
        let (direction, length) = (
            translation.normalized().unwrap_or(Vec2::X),
            translation.length(),
        );
        match posed.loose_bounds() {
            Some(bounds) => self.search(&Along::new(bounds, direction), length, filter, visit),
            None => {
                let mut limit = length;
                self.search_box(None, filter, |slot| {
                    limit = visit(slot, limit);
                    true
                });
            }
        }
        Ok(best)
    }

    #[inline]
    fn trace(&self, ray: &Ray, slot: u32, limit: f64) -> Option<Found<Hit>> {
        let details = query::trace(ray, self.storage.posed(slot), limit)?;
        Some(Found {
            body: self.storage.id(slot),
            details,
        })
    }
}

#[inline]
fn path_of(ray: &Ray) -> Along {
    Along::new(Bounds::around(ray.origin(), Vec2::ZERO), ray.direction())
}
