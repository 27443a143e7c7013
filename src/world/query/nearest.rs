//! What is near a point.

use super::{QueryFilter, sort_by_distance};
use crate::contact::Found;
use crate::error::Result;
use crate::grid::Around;
use crate::math::{Bounds, Pose, Vec2, check, tolerance};
use crate::narrow;
use crate::shape::{Posed, Shape};
use crate::surface::Part;
use crate::world::World;
use crate::world::storage::{Image, circles_meet};

/// How near a body is to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proximity {
    distance: f64,
    point: Vec2,
    part: Part,
}

impl Proximity {
    /// The distance to the body's shape. It is 0 for a point in or on it.
    #[inline]
    #[must_use]
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// The body's nearest point. From in or on the body, that is the point itself.
    #[inline]
    #[must_use]
    pub const fn point(&self) -> Vec2 {
        self.point
    }

    /// The nearest edge, tile or child.
    #[inline]
    #[must_use]
    pub const fn part(&self) -> Part {
        self.part
    }
}

impl World {
    /// The body nearest to a point. Ties go to the lower id.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn nearest(
        &self,
        point: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Option<Found<Proximity>>> {
        let point = self.point(point)?;
        let mut best = None;
        self.search(&Around::new(point), f64::INFINITY, filter, |slot, limit| {
            let found = self.proximity(point, slot);
            found.map_or(limit, |found| {
                found.keep_nearer(&mut best, Proximity::distance)
            })
        });
        Ok(best)
    }

    /// The `count` bodies nearest to a point, nearest first. Ties go to the lower id.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn k_nearest(
        &self,
        point: impl Into<Vec2>,
        count: usize,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Proximity>>> {
        let mut found = Vec::new();
        self.k_nearest_into(point, count, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::k_nearest`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn k_nearest_into(
        &self,
        point: impl Into<Vec2>,
        count: usize,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        let point = self.point(point)?;
        found.clear();
        if count == 0 {
            return Ok(());
        }
        // Sorting after every find would be quadratic in a large count.
        let slack = count / 8;
        let mut next_sort = count;
        self.search(&Around::new(point), f64::INFINITY, filter, |slot, limit| {
            found.extend(
                self.proximity(point, slot)
                    .filter(|it| it.distance <= limit),
            );
            if found.len() < next_sort {
                return limit;
            }
            sort_by_distance(found, Proximity::distance);
            found.truncate(count);
            next_sort = count.max(found.len() + 1 + slack);
            found.get(count - 1).map_or(limit, |last| last.distance)
        });
        sort_by_distance(found, Proximity::distance);
        found.truncate(count);
        Ok(())
    }

    /// The bodies at most `distance` from a point, nearest first. Ties go to the lower id.
    ///
    /// # Errors
    /// If a number is not finite or is past the limit, or the distance is negative.
    pub fn bodies_within(
        &self,
        point: impl Into<Vec2>,
        distance: f64,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Proximity>>> {
        let mut found = Vec::new();
        self.bodies_within_into(point, distance, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::bodies_within`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn bodies_within_into(
        &self,
        point: impl Into<Vec2>,
        distance: f64,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        let point = self.point(point)?;
        let distance = check::size("the distance", distance)?;
        let reach = distance + tolerance::band(point.max_abs() + distance);
        found.clear();
        self.search_box(
            Some(Bounds::around(point, Vec2::splat(reach))),
            filter,
            |slot| {
                let (header, period) = (&self.storage.headers[slot as usize], &self.storage.period);
                let (from, to) = (point.into(), header.center().into());
                let shift = (!period.is_open()).then(|| period.shift(to - from));
                if circles_meet(from, to, shift, reach + header.radius())[0] {
                    found.extend(
                        self.proximity(point, slot)
                            .filter(|it| it.distance <= distance),
                    );
                }
                true
            },
        );
        sort_by_distance(found, Proximity::distance);
        Ok(())
    }

    /// `None` for a shape with nothing in it, such as a tile map that has been cleared.
    #[inline]
    fn proximity(&self, point: Vec2, slot: u32) -> Option<Found<Proximity>> {
        if self.storage.period.is_open() {
            return self.proximity_of_image(point, Image::of(slot));
        }
        let about = || Some(self.storage.period.about(Bounds::around(point, Vec2::ZERO)));
        let images = self.storage.images(slot, about, 0.0);
        let found = images.filter_map(|image| self.proximity_of_image(point, image));
        found.min_by(|one, other| one.order(other, Proximity::distance))
    }

    #[inline]
    fn proximity_of_image(&self, point: Vec2, image: Image) -> Option<Found<Proximity>> {
        let probe = Posed {
            shape: &Shape::point(),
            pose: Pose::at(point),
        };
        let nearest = narrow::nearest(probe, self.storage.image(image));
        let details = Proximity {
            distance: nearest.distance,
            point: if nearest.distance == 0.0 {
                point
            } else {
                nearest.points[1]
            },
            part: nearest.parts[1],
        };
        nearest
            .distance
            .is_finite()
            .then(|| self.storage.found(image, details))
    }
}
