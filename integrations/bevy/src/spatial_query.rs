//! Rays, casts and overlap tests.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Isometry2d, Vec2};
use hitgrid::geometry::Location;
use hitgrid::query::{self, Ray};
use hitgrid::{BodyId, BodyRef, Error, Found, Part, Pose, QueryFilter, Rot};

use crate::collider::Collider;
use crate::placement::narrowed;
use crate::world::CollisionWorld;

/// Which entities a query sees. By default, it sees all but sensors and disabled colliders.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SpatialQueryFilter {
    mask: Option<u64>,
    sensors: bool,
    excluded: Vec<Entity>,
    collider: Option<Entity>,
}

impl SpatialQueryFilter {
    /// Keeps the entities that are in one of these [layers](crate::CollisionLayers).
    pub fn with_mask(self, mask: u64) -> Self {
        Self {
            mask: Some(mask),
            ..self
        }
    }

    /// Sees sensors too.
    pub fn with_sensors(self) -> Self {
        Self {
            sensors: true,
            ..self
        }
    }

    /// Keeps what an entity's collider would collide with, which leaves out itself and its child colliders.
    /// For an entity with no body, such as a controller whose colliders are its children, this leaves out
    /// only the colliders that it owns.
    pub fn with_rules_of(self, entity: Entity) -> Self {
        Self {
            collider: Some(entity),
            ..self
        }
    }

    /// Leaves out these entities.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self
    }
}

/// Where a ray or a moving shape meets an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub entity: Entity,
    /// How far the ray or shape went.
    pub distance: f32,
    /// On the entity.
    pub point: Vec2,
    /// Out of the entity.
    pub normal: Vec2,
    /// The entity's edge, tile or child.
    pub part: Part,
    /// In a world that wraps, what to add to the entity's position to get the image of it that was hit.
    pub shift: Vec2,
}

/// An entity near a point or a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// What is near.
    pub entity: Entity,
    /// To its surface. From inside it is 0, unless it is a [signed one](SpatialQuery::signed_distance).
    pub distance: f32,
    /// Its nearest point.
    pub point: Vec2,
    /// The point that was asked about, or the nearest point of the shape.
    pub query_point: Vec2,
    /// In a world that wraps, what to add to its position to get the image of it that is near.
    pub shift: Vec2,
}

/// Asks about the colliders as they were at the last [`HitgridSystems::Sync`](crate::HitgridSystems::Sync).
///
/// Each method gives an error for a number that is NaN or past the library's limit, a direction of
/// no length, or a bad collider.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    world: Res<'w, CollisionWorld>,
}

impl SpatialQuery<'_> {
    /// A ray's first hit. `max_distance` may be infinite or `f32::MAX`.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<Hit>, Error> {
        let ray = ray(origin, direction.into(), max_distance)?;
        Ok(self
            .ask(filter, |world, filter| world.cast_ray(ray, filter))
            .and_then(|it| self.hit(it)))
    }

    /// A ray's first hit on each entity, nearest first.
    pub fn ray_hits(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Hit>, Error> {
        let ray = ray(origin, direction.into(), max_distance)?;
        let hits = self.ask(filter, |world, filter| world.cast_ray_all(ray, filter));
        Ok(hits.into_iter().filter_map(|it| self.hit(it)).collect())
    }

    /// The first hit in each direction from one point, as of a lidar or a field of view. It is faster than
    /// casting each ray.
    pub fn scan(
        &self,
        origin: Vec2,
        directions: impl IntoIterator<Item: Into<Vec2>>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Option<Hit>>, Error> {
        let rays = directions
            .into_iter()
            .map(|it| ray(origin, it.into(), max_distance));
        let rays = rays.collect::<Result<Vec<_>, _>>()?;
        let hits = self.ask(filter, |world, filter| world.cast_rays(&rays, filter));
        Ok(hits.into_iter().map(|it| self.hit(it?)).collect())
    }

    /// The first hit of a shape that moves by `translation`.
    pub fn cast_shape(
        &self,
        collider: &Collider,
        from: impl Into<Isometry2d>,
        translation: Vec2,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<Hit>, Error> {
        let hit = self.ask(filter, |world, filter| {
            world.cast_shape(collider.shape()?, pose(from.into()), translation, filter)
        })?;
        Ok(hit.and_then(|it| self.hit(it)))
    }

    /// The entities that hold a point.
    pub fn point_intersections(
        &self,
        point: Vec2,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Entity>, Error> {
        self.ask(filter, |world, filter| world.bodies_at(point, filter))
            .map(|it| self.entities(it))
    }

    /// The entities that a shape touches.
    pub fn shape_intersections(
        &self,
        collider: &Collider,
        at: impl Into<Isometry2d>,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Entity>, Error> {
        let found = self.ask(filter, |world, filter| {
            world.bodies_touching(collider.shape()?, pose(at.into()), filter)
        });
        found.map(|it| self.entities(it))
    }

    /// The tiles, edges or children of one entity that a shape touches, as under an explosion.
    pub fn parts_touching(
        &self,
        collider: &Collider,
        at: impl Into<Isometry2d>,
        entity: Entity,
    ) -> Result<Vec<Part>, Error> {
        let (shape, Some(body)) = (collider.shape()?, self.world.body(entity)) else {
            return Ok(Vec::new());
        };
        let paths = self
            .world
            .world
            .parts_touching(shape, pose(at.into()), body)?;
        let mut parts = Vec::from_iter(paths.iter().map(|it| self.world.part(entity, it[0])));
        parts.dedup();
        Ok(parts)
    }

    /// The entity nearest to a point.
    pub fn nearest(
        &self,
        point: Vec2,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<Proximity>, Error> {
        Ok(self
            .ask(filter, |world, filter| world.nearest(point, filter))?
            .and_then(|it| self.proximity(it)))
    }

    /// So many of the entities nearest to a point, nearest first.
    pub fn k_nearest(
        &self,
        point: Vec2,
        count: usize,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Proximity>, Error> {
        self.ask(filter, |world, filter| {
            world.k_nearest(point, count, filter)
        })
        .map(|it| self.proximities(it))
    }

    /// The entities within a distance of a point, nearest first.
    pub fn within(
        &self,
        point: Vec2,
        distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Proximity>, Error> {
        let found = self.ask(filter, |world, filter| {
            world.bodies_within(point, distance.into(), filter)
        })?;
        Ok(self.proximities(found))
    }

    /// The entity nearest to a shape, which gives that shape's clearance.
    pub fn nearest_to_shape(
        &self,
        collider: &Collider,
        at: impl Into<Isometry2d>,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<Proximity>, Error> {
        let found = self.ask(filter, |world, filter| {
            world.nearest_to_shape(collider.shape()?, pose(at.into()), filter)
        })?;
        Ok(found.and_then(|it| self.proximity(it)))
    }

    /// So many of the entities nearest to a shape, nearest first.
    pub fn k_nearest_to_shape(
        &self,
        collider: &Collider,
        at: impl Into<Isometry2d>,
        count: usize,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Proximity>, Error> {
        let found = self.ask(filter, |world, filter| {
            world.k_nearest_to_shape(collider.shape()?, pose(at.into()), count, filter)
        })?;
        Ok(self.proximities(found))
    }

    /// The entities within a distance of a shape, nearest first.
    pub fn near_shape(
        &self,
        collider: &Collider,
        at: impl Into<Isometry2d>,
        distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Proximity>, Error> {
        let found = self.ask(filter, |world, filter| {
            world.bodies_near_shape(collider.shape()?, pose(at.into()), distance.into(), filter)
        })?;
        Ok(self.proximities(found))
    }

    /// The entity nearest to a point, or else the one that it is deepest in. The distance is then negative,
    /// and the point found is the nearest way out.
    pub fn signed_distance(
        &self,
        point: Vec2,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<Proximity>, Error> {
        let found = self.ask(filter, |world, filter| world.signed_distance(point, filter))?;
        Ok(found.and_then(|it| self.proximity(it)))
    }

    /// Whether a point is inside some entity, on the outline of one, or outside them all.
    pub fn locate(&self, point: Vec2, filter: &SpatialQueryFilter) -> Result<Location, Error> {
        self.ask(filter, |world, filter| world.locate(point, filter))
    }

    fn ask<T>(
        &self,
        filter: &SpatialQueryFilter,
        question: impl FnOnce(&hitgrid::World, QueryFilter<'_>) -> T,
    ) -> T {
        let skipped = Vec::from_iter(filter.excluded.iter().filter_map(|&it| self.world.body(it)));
        let own = filter.mask.into_iter().fold(
            QueryFilter::new().skipping(&skipped),
            QueryFilter::with_mask,
        );
        let body = filter.collider.and_then(|it| self.world.body(it));
        let owner = filter.collider.map(Entity::to_bits);
        let is_foreign = |it: BodyRef<'_>| Some(it.owner()) != owner;
        let own = match (body, owner) {
            (Some(body), _) => own.as_body(body),
            (None, Some(_)) => own.with_predicate(&is_foreign),
            (None, None) => own,
        };
        question(
            &self.world.world,
            if filter.sensors {
                own.with_sensors()
            } else {
                own
            },
        )
    }

    fn entities(&self, bodies: Vec<BodyId>) -> Vec<Entity> {
        bodies
            .into_iter()
            .filter_map(|it| self.world.entity(it))
            .collect()
    }

    fn hit(&self, hit: Found<query::Hit>) -> Option<Hit> {
        let entity = self.world.entity(hit.body())?;
        Some(Hit {
            entity,
            distance: hit.distance() as f32,
            point: narrowed(hit.point()),
            normal: narrowed(hit.normal()),
            part: self.world.part(entity, hit.part()),
            shift: narrowed(hit.shift()),
        })
    }

    fn proximities(&self, found: Vec<Found<hitgrid::Proximity>>) -> Vec<Proximity> {
        found
            .into_iter()
            .filter_map(|it| self.proximity(it))
            .collect()
    }

    fn proximity(&self, near: Found<hitgrid::Proximity>) -> Option<Proximity> {
        Some(Proximity {
            entity: self.world.entity(near.body())?,
            distance: near.distance() as f32,
            point: narrowed(near.point()),
            query_point: narrowed(near.query_point()),
            shift: narrowed(near.shift()),
        })
    }
}

fn ray(origin: Vec2, direction: Vec2, max_distance: f32) -> Result<Ray, Error> {
    match Ray::new(origin, direction)? {
        ray if f64::from(max_distance) > hitgrid::MAX_COORDINATE => Ok(ray),
        ray => ray.with_max_distance(max_distance.into()),
    }
}

fn pose(
    Isometry2d {
        translation,
        rotation,
    }: Isometry2d,
) -> Pose {
    Pose::new(
        translation,
        Rot::from_cos_sin(rotation.cos.into(), rotation.sin.into()),
    )
}
