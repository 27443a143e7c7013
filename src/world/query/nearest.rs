//! What is near a point or a shape.

use super::{QueryFilter, sort_by_distance};
use crate::contact::Found;
use crate::error::{Error, Result};
use crate::geometry::Location;
use crate::grid::Around;
use crate::math::{BoundingCircle, Bounds, Pose, Vec2, check, min, tolerance};
use crate::narrow;
use crate::query::{self, Crossing};
use crate::shape::{Posed, Shape};
use crate::surface::Part;
use crate::world::World;
use crate::world::period::{WIDEST, check_reach};
use crate::world::storage::{Image, circles_meet};

/// A periodic world has no end of images, so the count that is asked for must have one.
const MOST_IMAGES: usize = 1 << 24;

/// How near a body is to a point or a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proximity {
    pub(super) distance: f64,
    pub(super) point: Vec2,
    pub(super) query_point: Vec2,
    pub(super) part: Part,
}

impl Proximity {
    /// The distance to the body's shape. It is 0 for what is in or on it, except that
    /// [`World::signed_distance`] goes below that.
    #[inline]
    #[must_use]
    pub const fn distance(&self) -> f64 {
        self.distance
    }

    /// The body's nearest point. From in or on the body, that is the point itself. A shape that
    /// overlaps the body gets a point that they share.
    #[inline]
    #[must_use]
    pub const fn point(&self) -> Vec2 {
        self.point
    }

    /// The point that was asked about, or the point of the asking shape that is nearest to the body.
    #[inline]
    #[must_use]
    pub const fn query_point(&self) -> Vec2 {
        self.query_point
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
        Ok(self.nearest_body(Posed::point(self.point(point)?), filter))
    }

    /// The `count` bodies nearest to a point, nearest first. Ties go to the lower id.
    ///
    /// In a [periodic](World::with_period) world each image counts, up to 16 periods away along an
    /// axis that wraps. So a body may be listed several times, each with its [shift](Found::shift).
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit, or a periodic world is asked for more
    /// than 2²⁴.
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
        self.list_nearest(Posed::point(self.point(point)?), count, filter, found)
    }

    /// The bodies at most `distance` from a point, nearest first. Ties go to the lower id.
    ///
    /// In a [periodic](World::with_period) world it lists each image, with its [shift](Found::shift).
    ///
    /// # Errors
    /// If a number is not finite or is past the limit, or the distance is negative or more than 16
    /// periods.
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
        self.list_within(Posed::point(self.point(point)?), distance, filter, found)
    }

    /// The body nearest to a shape at a pose, and so the shape's clearance. Ties go to the lower id.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, QueryFilter, Shape, Vec2, World};
    /// let mut world = World::new();
    /// world.insert(Body::fixed(Shape::circle(1.0)?, Pose::at([5.0, 0.0])))?;
    /// let robot = Shape::rectangle(2.0, 1.0)?;
    /// let found = world.nearest_to_shape(&robot, Pose::IDENTITY, QueryFilter::new())?.unwrap();
    /// assert_eq!((found.distance(), found.query_point()), (3.0, Vec2::X));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn nearest_to_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter<'_>,
    ) -> Result<Option<Found<Proximity>>> {
        Ok(self.nearest_body(self.probe(shape, pose)?, filter))
    }

    /// [`World::k_nearest`], for a shape at a pose.
    ///
    /// # Errors
    /// As that does.
    pub fn k_nearest_to_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        count: usize,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Proximity>>> {
        let mut found = Vec::new();
        self.k_nearest_to_shape_into(shape, pose, count, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::k_nearest_to_shape`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn k_nearest_to_shape_into(
        &self,
        shape: &Shape,
        pose: Pose,
        count: usize,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        self.list_nearest(self.probe(shape, pose)?, count, filter, found)
    }

    /// [`World::bodies_within`], for a shape at a pose.
    ///
    /// # Errors
    /// As that does.
    pub fn bodies_near_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        distance: f64,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Proximity>>> {
        let mut found = Vec::new();
        self.bodies_near_shape_into(shape, pose, distance, filter, &mut found)?;
        Ok(found)
    }

    /// [`World::bodies_near_shape`], into a list of the caller's. What the list held is replaced.
    ///
    /// # Errors
    /// As that does. The list is then left as it was.
    pub fn bodies_near_shape_into(
        &self,
        shape: &Shape,
        pose: Pose,
        distance: f64,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        self.list_within(self.probe(shape, pose)?, distance, filter, found)
    }

    pub(super) fn nearest_body(
        &self,
        posed: Posed<'_>,
        filter: QueryFilter<'_>,
    ) -> Option<Found<Proximity>> {
        let mut best = None;
        self.search_around(&Probe::new(posed), filter, &mut |found, _| {
            found.keep_nearer(&mut best, Proximity::distance)
        });
        best
    }

    fn list_nearest(
        &self,
        posed: Posed<'_>,
        count: usize,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        let (probe, is_open) = (&Probe::new(posed), self.storage.period.is_open());
        if !is_open && count > MOST_IMAGES {
            let (name, limit) = ("nearest images in a periodic world", MOST_IMAGES);
            return Err(Error::TooMany { name, limit });
        }
        found.clear();
        if count == 0 {
            return Ok(());
        }
        // Sorting after every find would be quadratic in a large count.
        let slack = count / 8;
        let mut next_sort = count;
        self.search_around(probe, filter, &mut |one, limit| {
            found.push(one);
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
        if !is_open {
            self.add_further_images(probe, count, found);
        }
        Ok(())
    }

    /// Given the nearest image of the nearest bodies, in order. No other body has one that counts.
    fn add_further_images(
        &self,
        probe: &Probe<'_>,
        count: usize,
        found: &mut Vec<Found<Proximity>>,
    ) {
        let (period, bodies) = (&self.storage.period, found.len());
        let (Some(last), Some(bounds)) = (found.last().map(|it| it.distance), probe.bounds) else {
            return;
        };
        let lengths = Vec2::from(period.lengths().map(|it| it.unwrap_or(0.0)));
        let mut beyond = if bodies == count {
            0.0
        } else {
            period.shortest()
        };
        loop {
            let reach = last + beyond;
            let along = |length: f64| {
                if length > 0.0 {
                    min(reach, WIDEST * length)
                } else {
                    reach
                }
            };
            let half = bounds.size() / 2.0 + Vec2::new(along(lengths.x), along(lengths.y));
            let region = Bounds::around(bounds.center(), half);
            for index in 0..bodies {
                let (slot, known) = (found[index].body.slot(), found[index].shift);
                let images = self.storage.images(slot, || Some(region), 0.0);
                let others = images.filter(|image| image.shift != known);
                found.extend(others.filter_map(|image| self.proximity(probe, image, reach)));
            }
            if found.len() >= count || beyond > 4.0 * WIDEST * lengths.max_abs() {
                break;
            }
            found.truncate(bodies);
            beyond *= 2.0;
        }
        sort_by_distance(found, Proximity::distance);
        found.truncate(count);
    }

    fn list_within(
        &self,
        posed: Posed<'_>,
        distance: f64,
        filter: QueryFilter<'_>,
        found: &mut Vec<Found<Proximity>>,
    ) -> Result<()> {
        let distance = check::size("the distance", distance)?;
        check_reach(&self.storage.period, distance)?;
        let probe = &Probe::new(posed);
        let region = (probe.bounds).map(|it| it.grown(distance + tolerance::band(distance)));
        found.clear();
        self.search_box(region, filter, |slot| {
            for image in self.storage.images(slot, || region, 0.0) {
                found.extend(self.proximity(probe, image, distance));
            }
            true
        });
        sort_by_distance(found, Proximity::distance);
        Ok(())
    }

    /// Gives `keep` the nearest image of each body that is within the limit, some more than once.
    /// That returns the new limit.
    fn search_around(
        &self,
        probe: &Probe<'_>,
        filter: QueryFilter<'_>,
        keep: &mut dyn FnMut(Found<Proximity>, f64) -> f64,
    ) {
        // The grid offers a body again at each stage that reaches it.
        let mut tried = [u32::MAX; 32];
        let mut visit = |slot: u32, limit| {
            if std::mem::replace(&mut tried[slot as usize % 32], slot) == slot {
                return limit;
            }
            let about = || probe.bounds.map(|it| self.storage.period.about(it));
            let mut nearest = None;
            self.storage
                .images(slot, about, 0.0)
                .fold(limit, |limit, image| {
                    let found = self.proximity(probe, image, limit);
                    found.map_or(limit, |it| {
                        it.keep_nearer(&mut nearest, Proximity::distance)
                    })
                });
            nearest.map_or(limit, |found| keep(found, limit))
        };
        let mut limit = f64::INFINITY;
        match probe.bounds {
            Some(bounds) => self.search(&Around::new(bounds), limit, filter, visit),
            None => self.search_box(None, filter, |slot| {
                limit = visit(slot, limit);
                true
            }),
        }
    }

    /// `None` beyond the limit, and for a shape with nothing in it, such as a cleared tile map.
    #[inline]
    fn proximity(&self, probe: &Probe<'_>, image: Image, limit: f64) -> Option<Found<Proximity>> {
        let header = &self.storage.headers[image.slot as usize];
        let reach = limit + tolerance::band(limit) + probe.circle.radius + header.radius();
        let (from, to) = (probe.circle.center.into(), header.center().into());
        if reach < f64::INFINITY && !circles_meet(from, to, Some(image.shift.into()), reach)[0] {
            return None;
        }
        let body = self.storage.image(image);
        let nearest = narrow::nearest(probe.posed, body);
        let [query_point, point] = match probe.posed.shape.is_point() {
            true if nearest.distance == 0.0 => [probe.circle.center; 2],
            true => [probe.circle.center, nearest.points[1]],
            false if nearest.distance == 0.0 => {
                [shared_point(probe.posed, body, nearest.points[1]); 2]
            }
            false => nearest.points,
        };
        let details = Proximity {
            distance: nearest.distance,
            point,
            query_point,
            part: nearest.parts[1],
        };
        (nearest.distance.is_finite() && nearest.distance <= limit)
            .then(|| self.storage.found(image, details))
    }
}

/// The shape that asks, with volumes that surely hold it.
struct Probe<'a> {
    posed: Posed<'a>,
    bounds: Option<Bounds>,
    circle: BoundingCircle,
}

impl<'a> Probe<'a> {
    #[inline]
    fn new(posed: Posed<'a>) -> Self {
        let own = posed.shape.bounding_circle();
        let circle = BoundingCircle {
            center: posed.pose.apply(own.center),
            radius: own.radius + tolerance::band(posed.max_abs()),
        };
        Self {
            posed,
            bounds: posed.loose_bounds(),
            circle,
        }
    }
}

/// A point of two shapes that overlap, given that of their deepest contact, which may be in neither.
#[inline(never)]
fn shared_point(a: Posed<'_>, b: Posed<'_>, contact: Vec2) -> Vec2 {
    let holds = |shape: Posed<'_>, point| query::location(shape, point) != Location::Outside;
    let within = |[own, other]: [Posed<'_>; 2]| {
        let point = match holds(own, contact) {
            true => contact,
            false => narrow::nearest(Posed::point(contact), own).points[1],
        };
        holds(other, point).then_some(point)
    };
    let crossing = || match query::crossings(a.shape, a.pose, b.shape, b.pose)
        .ok()?
        .first()?
    {
        Crossing::Point(point) => Some(*point),
        Crossing::Segment(segment) => Some(segment.a()),
        // Shapes that share a curve or a line have their contact's point on it.
        _ => None,
    };
    let found = within([a, b]).or_else(|| within([b, a]));
    found.or_else(crossing).unwrap_or(contact)
}
