//! Rays and shape casts.

use smallvec::SmallVec;

use super::scan::{LEAST_RAYS, Scanner};
use super::{QueryFilter, sort_by_distance};
use crate::contact::Found;
use crate::error::Result;
use crate::grid::Along;
use crate::math::tree::STOP;
use crate::math::{Bounds, Pose, Vec2, check, min};
use crate::query::{self, Hit, Ray};
use crate::shape::{Posed, Shape};
use crate::work::{InOrder, share};
use crate::world::World;
use crate::world::period::check_translation;
use crate::world::scenery::{Images, Path, PathMemo, blend_joint_normal, may_have_bare_line};
use crate::world::storage::Image;

/// Rays cast in one job, and the most in one that ends with a scan.
const CHUNK: usize = 128;
const MOST_RAYS: usize = 4096;
/// A ray is about as much work as entering this many bodies in the grid.
const RAY_WORK: usize = 32;

impl World {
    /// The first body that a ray hits. Ties go to the lower id.
    ///
    /// [`query::cast_ray`] has the rules for a ray that starts in or on a body. In a
    /// [periodic](World::with_period) world, a ray ends after 4,096 periods.
    #[must_use]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter<'_>) -> Option<Found<Hit>> {
        let (mut best, mut walls) = (None, Images::new());
        self.trace(&ray, filter, |image, found, limit| {
            self.note_wall(image, &mut walls);
            found.map_or(limit, |found| found.keep_nearer(&mut best, Hit::distance))
        });
        self.blend_joint_normal(best, ray.direction(), &walls)
    }

    /// Whether a ray hits any body. It stops at the first that it finds, so it suits line of sight.
    #[must_use]
    pub fn ray_hits_any(&self, ray: Ray, filter: QueryFilter<'_>) -> bool {
        let mut hit = false;
        self.trace(&ray, filter, |_, found, limit| {
            hit |= found.is_some();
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
        let mut walls = Images::new();
        self.trace(&ray, filter, |image, found, limit| {
            self.note_wall(image, &mut walls);
            hits.extend(found);
            limit
        });
        if !self.storage.period.is_open() {
            hits.sort_unstable_by(|one, other| {
                (one.body.cmp(&other.body)).then_with(|| one.order(other, Hit::distance))
            });
            hits.dedup_by_key(|found| found.body);
        }
        sort_by_distance(hits, Hit::distance);
        if let Some(first) = self.blend_joint_normal(hits.first().copied(), ray.direction(), &walls)
        {
            hits[0] = first;
        }
    }

    /// [`World::cast_ray`] for each of many rays, on the caller's rayon pool.
    ///
    /// Rays that follow one another and share an origin are a *scan*, and are several times as quick.
    /// Their directions may come in any order, and their hits are the same, bit for bit.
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
        let (mut rest, mut free) = (rays, &mut hits[..]);
        let jobs = std::iter::from_fn(move || {
            // A job goes on to the end of a scan.
            let origin = rest.get(CHUNK - 1).or(rest.last())?.origin();
            let more = rest.iter().take(MOST_RAYS).skip(CHUNK);
            let count = rest.len().min(CHUNK) + more.take_while(|it| it.origin() == origin).count();
            rest.split_off(..count).zip(free.split_off_mut(..count))
        });
        let threads = self.storage.threads.for_items(rays.len() * RAY_WORK);
        let mut scanners = SmallVec::<[_; 1]>::from_iter((0..threads).map(|_| Scanner::default()));
        share(&mut scanners, InOrder(jobs), |scanner, (rays, mut hits)| {
            for rays in rays.chunk_by(|a, b| a.origin() == b.origin()) {
                let hits = hits.split_off_mut(..rays.len()).unwrap_or_default();
                if rays.len() >= LEAST_RAYS {
                    self.scan(scanner, rays, filter, hits);
                } else {
                    for (&ray, hit) in rays.iter().zip(hits) {
                        *hit = self.cast_ray(ray, filter);
                    }
                }
            }
        });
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
        let (mut walls, memo) = (Images::new(), PathMemo::default());
        if let Some(bounds) = posed.loose_bounds() {
            self.search_images(
                &Along::new(bounds, direction),
                length,
                filter,
                |image, limit| {
                    let mut hit = cast(self.storage.image(image), limit);
                    if self.storage.may_have_seam(image.slot) {
                        hit = self.cast_at_member(image, hit, filter, (posed, translation), &memo);
                    }
                    if shape.is_point() {
                        self.note_wall(image, &mut walls);
                    }
                    keep(image, hit, limit)
                },
            );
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
        Ok(self.blend_joint_normal(best, direction, &walls))
    }

    /// Gives `keep` each body that the ray may meet within the limit, with its hit. That returns the
    /// new limit.
    #[inline(always)]
    fn trace(
        &self,
        ray: &Ray,
        filter: QueryFilter<'_>,
        mut keep: impl FnMut(Image, Option<Found<Hit>>, f64) -> f64,
    ) {
        let path = Along::new(Bounds::around(ray.origin(), Vec2::ZERO), ray.direction());
        self.search_images(&path, ray.max_distance(), filter, |image, limit| {
            let mut hit = query::trace(ray, self.storage.image(image), limit);
            if self.storage.may_have_seam(image.slot) {
                hit = self.trace_member(image, hit, filter, ray);
            }
            keep(image, hit.map(|hit| self.storage.found(image, hit)), limit)
        });
    }

    /// A ray's hit on a member of a weld, given that on the member alone.
    #[inline(never)]
    fn trace_member(
        &self,
        member: Image,
        alone: Option<Hit>,
        filter: QueryFilter<'_>,
        ray: &Ray,
    ) -> Option<Hit> {
        let (origin, direction, end) = (ray.origin(), ray.direction(), ray.max_distance());
        let cast = |from: f64, target: Posed<'_>| {
            let mut rest = Ray::new(origin + direction * from, direction).ok()?;
            if ray.is_outlines_only() {
                rest = rest.outlines_only();
            }
            resumed(
                query::trace(if from == 0.0 { ray } else { &rest }, target, end - from)?,
                from,
                end,
            )
        };
        let path = Path {
            shape: &Shape::point(),
            pose_at: &|distance| Pose::at(origin + direction * distance),
            cast: &cast,
            pivot: Vec2::ZERO,
            end,
            speed: 1.0,
            // A point is near few members at once.
            memo: &PathMemo::default(),
        };
        let passes = |slot| self.passes(slot, &filter);
        (self.welds(&passes)).hit(member, alone.map(|it| (it.distance, it)), &path)
    }

    /// The same for a shape and its translation.
    #[inline(never)]
    fn cast_at_member(
        &self,
        member: Image,
        alone: Option<Hit>,
        filter: QueryFilter<'_>,
        (Posed { shape, pose }, translation): (Posed<'_>, Vec2),
        memo: &PathMemo,
    ) -> Option<Hit> {
        let (end, Some(direction)) = (translation.length(), translation.normalized()) else {
            return alone;
        };
        let pose_at = |distance: f64| pose.translated(direction * distance);
        let cast = |from: f64, target: Posed<'_>| {
            let (pose, rest) = (pose_at(from), translation * (1.0 - from / end));
            resumed(
                query::sweep(Posed { shape, pose }, rest, target, f64::INFINITY)?,
                from,
                end,
            )
        };
        let path = Path {
            shape,
            pose_at: &pose_at,
            cast: &cast,
            pivot: Vec2::ZERO,
            end,
            speed: 1.0,
            memo,
        };
        let passes = |slot| self.passes(slot, &filter);
        (self.welds(&passes)).hit(member, alone.map(|it| (it.distance, it)), &path)
    }

    #[inline(always)]
    fn note_wall(&self, image: Image, walls: &mut Images) {
        if may_have_bare_line(&self.storage.shapes[image.slot as usize]) {
            walls.push(image);
        }
    }

    /// A point's hit, with the normal that it gets if one of `walls` meets the body there.
    #[inline(always)]
    pub(super) fn blend_joint_normal(
        &self,
        found: Option<Found<Hit>>,
        way: Vec2,
        walls: &[Image],
    ) -> Option<Found<Hit>> {
        let mut found = found?;
        let own = Image {
            slot: found.body.slot(),
            shift: found.shift,
        };
        if walls.iter().any(|&it| it != own) {
            blend_joint_normal(&mut found.details, own, way, walls, &self.storage);
        }
        Some(found)
    }
}

/// A hit from part way along a path of a length, as one from its start.
fn resumed(mut hit: Hit, from: f64, length: f64) -> Option<(f64, Hit)> {
    hit.distance = min(hit.distance + from, length);
    Some((hit.distance, hit.along(length)))
}
