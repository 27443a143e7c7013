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
use crate::world::period::check_translation;
use crate::world::storage::Image;

/// Rays cast in one job.
const CHUNK: usize = 128;
/// A ray is about as much work as entering this many bodies in the grid.
const RAY_WORK: usize = 32;

impl World {
    /// The first body that a ray hits. Ties go to the lower id.
    ///
    /// [`query::cast_ray`] has the rules for a ray that starts in or on a body. In a
    /// [periodic](World::with_period) world, a ray ends after 4,096 periods.
    #[must_use]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter<'_>) -> Option<Found<Hit>> {
        let mut best = None;
        self.trace(&ray, filter, |found, _| {
            found.keep_nearer(&mut best, Hit::distance)
        });
        best
    }

    /// Whether a ray hits any body. It stops at the first that it finds, so it suits line of sight.
    #[must_use]
    pub fn ray_hits_any(&self, ray: Ray, filter: QueryFilter<'_>) -> bool {
        let mut hit = false;
        self.trace(&ray, filter, |_, _| {
            hit = true;
            STOP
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
        self.trace(&ray, filter, |found, limit| {
            hits.push(found);
            limit
        });
        if !self.storage.period.is_open() {
            hits.sort_unstable_by(|one, other| {
                (one.body.cmp(&other.body)).then_with(|| one.order(other, Hit::distance))
            });
            hits.dedup_by_key(|found| found.body);
        }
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
    /// If the pose or the translation is not finite or is past the limit. In a
    /// [periodic](World::with_period) world, that is 4,096 periods for the translation.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        translation: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Option<Found<Hit>>> {
        let posed = self.probe(shape, pose)?;
        let translation = check::point("a coordinate of the translation", translation)?;
        check_translation(&self.storage.period, translation)?;
        let (direction, length) = (
            translation.normalized().unwrap_or(Vec2::X),
            translation.length(),
        );
        let cast = |target: Posed<'_>, limit| query::sweep(posed, translation, target, limit);
        let mut best = None;
        let mut keep = |image: Image, hit: Option<Hit>, limit: f64| {
            let found = hit.map(|hit| self.storage.found(image, hit));
            found.map_or(limit, |found| found.keep_nearer(&mut best, Hit::distance))
        };
        if let Some(bounds) = posed.loose_bounds() {
            let (path, passes) = (Along::new(bounds, direction), |slot| {
                self.passes(slot, &filter)
            });
            let solids = self.solids(&passes);
            self.search_images(&path, length, filter, |image, limit| {
                keep(
                    image,
                    solids.hit((&path, length), image, limit, cast),
                    limit,
                )
            });
        } else {
            let mut limit = length;
            self.search_box(None, filter, |slot| {
                limit = keep(
                    Image::of(slot),
                    cast(self.storage.posed(slot), limit),
                    limit,
                );
                true
            });
        }
        Ok(best)
    }

    /// Gives each hit within the limit to `keep`, which returns the new limit.
    #[inline(always)]
    fn trace(
        &self,
        ray: &Ray,
        filter: QueryFilter<'_>,
        mut keep: impl FnMut(Found<Hit>, f64) -> f64,
    ) {
        let path = Along::new(Bounds::around(ray.origin(), Vec2::ZERO), ray.direction());
        let (length, passes) = (ray.max_distance(), |slot| self.passes(slot, &filter));
        let cast = |target: Posed<'_>, limit| query::trace(ray, target, limit);
        let solids = self.solids(&passes);
        self.search_images(&path, length, filter, |image, limit| {
            let hit = solids.hit((&path, length), image, limit, cast);
            hit.map_or(limit, |hit| keep(self.storage.found(image, hit), limit))
        });
    }
}
