//! What is near a point.

use std::collections::BTreeSet;

use super::{Found, QueryFilter};
use crate::error::Result;
use crate::grid::Around;
use crate::math::{Pose, Vec2, check};
use crate::narrow;
use crate::shape::{Part, Posed, Shape};
use crate::world::World;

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
        let point = check::point("a coordinate of the point", point)?;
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
        let point = check::point("a coordinate of the point", point)?;
        // The bits of a distance sort as it does, and a set drops a body that is visited twice.
        let mut best = BTreeSet::new();
        if count > 0 {
            self.search(&Around::new(point), f64::INFINITY, filter, |slot, limit| {
                best.extend(
                    self.proximity(point, slot)
                        .map(|found| (found.distance.to_bits(), slot)),
                );
                if best.len() > count {
                    best.pop_last();
                }
                let farthest = best.last().filter(|_| best.len() == count);
                farthest.map_or(limit, |&(distance, _)| f64::from_bits(distance))
            });
        }
        Ok(best
            .into_iter()
            .filter_map(|(_, slot)| self.proximity(point, slot))
            .collect())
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
        let point = check::point("a coordinate of the point", point)?;
        let distance = check::size("the distance", distance)?;
        let slots = self.candidates(Some(&Around::new(point)), distance, filter);
        let all = slots.iter().filter_map(|&slot| self.proximity(point, slot));
        let mut found: Vec<_> = all.filter(|found| found.distance <= distance).collect();
        found.sort_unstable_by(|one, other| one.order(other, Proximity::distance));
        Ok(found)
    }

    /// `None` for a shape with nothing in it, such as a tile map that has been cleared.
    #[inline]
    fn proximity(&self, point: Vec2, slot: u32) -> Option<Found<Proximity>> {
        let probe = Posed {
            shape: &Shape::point(),
            pose: Pose::at(point),
        };
        let nearest = narrow::nearest(probe, self.storage.posed(slot));
        let details = Proximity {
            distance: nearest.distance,
            point: if nearest.distance == 0.0 {
                point
            } else {
                nearest.points[1]
            },
            part: nearest.parts[1],
        };
        nearest.distance.is_finite().then_some(Found {
            body: self.storage.id(slot),
            details,
        })
    }
}
