//! Rays and moving shapes.

use hitgrid::Found;
use pyo3::prelude::*;

use super::World;
use super::filter::{Filter, QueryFilter};
use crate::errors::Named;
use crate::input::{Arg, Batch, Maybe, Rays, coordinates};
use crate::output::{Hits, Listed, Object, array, part};
use crate::shape::Probes;
use crate::threads::{Pace, pooled};

/// One thread takes about this many rays at a time, which then stay in its cache.
const RAYS_IN_CACHE: usize = 1024;
/// Many threads take up to this many.
const RAYS_TO_SHARE: usize = 1 << 18;

#[pymethods]
impl World {
    /// The first hit of each ray.
    ///
    /// A ray goes along a direction of any length but zero, or else to its point of `ends`. With
    /// `outlines_only`, shapes are hollow, so a ray from inside one hits it on the way out.
    ///
    /// Rays in a row that share an origin and a filter are one scan, which is much quicker. Origins of
    /// shape (e, 1, 2) and directions of shape (360, 2) make e scans, and results of shape (e, 360).
    #[pyo3(signature = (origins, directions = None, max_distance = None, *, ends = None, outlines_only = false, filter = None))]
    fn cast_rays<'py>(
        &self,
        origins: Arg<'_, 'py>,
        directions: Maybe<'_, '_>,
        max_distance: Maybe<'_, '_>,
        ends: Maybe<'_, '_>,
        outlines_only: bool,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut rays = Rays::read(origins, [directions, max_distance, ends], outlines_only)?;
        let (py, batch) = (origins.py(), Batch::of([&mut rays])?);
        let (filter, threads) = (
            QueryFilter::fit(filter, &batch)?,
            self.look(py, hitgrid::World::max_threads),
        );
        let scan = (batch.dims().last().copied()).filter(|it| (1..=8 * RAYS_IN_CACHE).contains(it));
        let most = if threads == 1 {
            RAYS_IN_CACHE
        } else {
            RAYS_TO_SHARE
        };
        let pace = Pace::in_blocks(batch.len(), [scan.unwrap_or(4 * RAYS_IN_CACHE), most]);
        let (mut hits, mut block, mut found) = (Hits::new(batch.len()), Vec::new(), Vec::new());
        self.query(py, pace, &filter, &mut |world, mut rows| {
            pooled(world.max_threads(), || {
                while !rows.is_empty() {
                    let first = rows.start;
                    block.clear();
                    for row in rows.clone().take_while(|&row| filter.is_same(first, row)) {
                        block.push(rays.get(row)?);
                    }
                    world.cast_rays_into(&block, filter.get(first), &mut found);
                    hits.add_found(&found);
                    rows.start += block.len();
                }
                Ok(())
            })
        })?;
        hits.into_python(py, &batch)
    }

    /// Whether each ray hits any body, as for a line of sight. The arguments are those of `cast_rays`.
    #[pyo3(signature = (origins, directions = None, max_distance = None, *, ends = None, outlines_only = false, filter = None))]
    fn rays_hit_any<'py>(
        &self,
        origins: Arg<'_, 'py>,
        directions: Maybe<'_, '_>,
        max_distance: Maybe<'_, '_>,
        ends: Maybe<'_, '_>,
        outlines_only: bool,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut rays = Rays::read(origins, [directions, max_distance, ends], outlines_only)?;
        let (py, batch) = (origins.py(), Batch::of([&mut rays])?);
        let found = self.ask(py, &batch, filter, |world, row, filter| {
            Ok(world.ray_hits_any(rays.get(row)?, filter))
        })?;
        array(py, batch.dims(), found)
    }

    /// Each ray's first hit on every body in its way, nearest first. The arguments are those of `cast_rays`.
    #[pyo3(signature = (origins, directions = None, max_distance = None, *, ends = None, outlines_only = false, filter = None))]
    fn cast_rays_all<'py>(
        &self,
        origins: Arg<'_, 'py>,
        directions: Maybe<'_, '_>,
        max_distance: Maybe<'_, '_>,
        ends: Maybe<'_, '_>,
        outlines_only: bool,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut rays = Rays::read(origins, [directions, max_distance, ends], outlines_only)?;
        let (py, batch) = (origins.py(), Batch::of([&mut rays])?);
        let mut found = Listed::new(batch.len());
        self.ask(py, &batch, filter, |world, row, filter| {
            found.add(row, world.cast_ray_all(rays.get(row)?, filter))
        })?;
        let hits = || found.values.iter();
        (found.matches(py, Found::body)?)
            .column("distance", hits().map(|it| it.distance()))?
            .points("point", hits().map(|it| it.point()))?
            .points("shift", hits().map(Found::shift))?
            .column("part", hits().map(|it| part(it.part())))?
            .points("normal", hits().map(|it| it.normal()))?
            .column("started_inside", hits().map(|it| it.started_inside()))?
            .into_class("RayHits")
    }

    /// The first hit of a shape that moves by a translation, from each position.
    #[pyo3(signature = (shape, positions, translations, angles = None, *, filter = None))]
    fn cast_shapes<'py>(
        &self,
        shape: Arg<'_, 'py>,
        positions: Arg<'_, '_>,
        translations: Arg<'_, '_>,
        angles: Maybe<'_, '_>,
        filter: Filter<'_>,
    ) -> Object<'py> {
        let mut probes = Probes::read(shape, Some(positions), angles)?;
        let mut by = coordinates::<2>("translations", translations)?;
        let (py, batch) = (shape.py(), Batch::of([&mut probes, &mut by])?);
        let mut hits = Hits::new(batch.len());
        self.ask(py, &batch, filter, |world, row, filter| {
            let hit = world.cast_shape(probes.shape(row), probes.pose(row), *by.get(row), filter);
            hit.at("positions", row).map(|hit| hits.add_found(&[hit]))
        })?;
        hits.into_python(py, &batch)
    }
}
