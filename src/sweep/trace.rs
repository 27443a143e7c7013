//! A ray against one shape, in the shape's own space.

use std::cmp::Ordering;

use super::crossing::{Outcome, first_crossing};
use super::difference::Difference;
use super::piece::{Piece, rectangle_corners, segment_corners};
use super::ring::{Gap, Ring};
use super::{Course, Entry, concave};
use super::{Hit, Ray};
use crate::error::Result;
use crate::geometry::exact;
use crate::math::{Pose, Vec2, max, min, tolerance};
use crate::shape::{Corner, Form, Posed, Shape};

/// Where a ray first meets a shape.
///
/// Shapes are closed, so a ray that only touches one hits it. A ray that starts inside hits at 0,
/// unless it asks for [outlines only](Ray::outlines_only). One that starts on the surface, to
/// within rounding, hits at 0 if it heads in, and not if it heads along or away: a ray can be
/// bounced from a hit's point with no offset.
///
/// # Errors
/// If the pose is not finite or is past the limit.
#[inline]
pub fn cast_ray(ray: Ray, shape: &Shape, pose: Pose) -> Result<Option<Hit>> {
    Ok(trace(&ray, Posed::new(shape, pose)?, f64::INFINITY))
}

/// [`cast_ray`], leaving out a hit farther than `limit`. The limit changes nothing in a hit.
#[inline]
pub(crate) fn trace(ray: &Ray, target: Posed<'_>, limit: f64) -> Option<Hit> {
    let beam = Beam::new(ray, target, limit);
    let radius = target.shape.radius();
    match &target.shape.form {
        Form::Disc(_) => beam.against_disc(radius),
        Form::Capsule(core) => {
            let corners = segment_corners([-core.half, core.half]);
            beam.against_ring(&corners, radius, core.half.max_abs())
        }
        Form::Rectangle(core) => {
            beam.against_ring(&rectangle_corners(core.half), radius, core.half.max_abs())
        }
        Form::Convex(convex) => {
            let extent = convex.core_circle.center.max_abs() + convex.core_circle.radius;
            beam.against_ring(&convex.corners, radius, extent)
        }
        Form::Concave(_) => beam.against_concave(target),
        Form::Plane(plane) => beam.against_plane(target, plane.point.max_abs()),
    }
}

/// A ray, as one shape sees it.
#[derive(Clone, Copy)]
struct Beam<'a> {
    ray: &'a Ray,
    course: Course,
    limit: f64,
    pose: Pose,
}

impl<'a> Beam<'a> {
    #[inline(always)]
    fn new(ray: &'a Ray, target: Posed<'_>, limit: f64) -> Self {
        // Turning a disc would only add rounding.
        let pose = match target.shape.form {
            Form::Disc(_) => Pose::at(target.pose.position()),
            _ => target.pose,
        };
        Self {
            ray,
            course: ray.course.seen_from(pose),
            limit: min(limit, ray.max_distance()),
            pose,
        }
    }

    #[inline(never)]
    fn against_concave(&self, target: Posed<'_>) -> Option<Hit> {
        match first_crossing(self.ray, &self.course, target, self.limit) {
            Outcome::Hit(hit) => {
                (hit.distance <= self.limit).then(|| hit.along(self.ray.max_distance()))
            }
            Outcome::Miss => None,
            Outcome::StartsInside if !self.ray.is_outlines_only() => Some(self.hit_inside()),
            _ => self.as_moving_point(target),
        }
    }

    #[inline(never)]
    fn as_moving_point(&self, target: Posed<'_>) -> Option<Hit> {
        let (ray, point) = (
            self.ray,
            Posed {
                shape: &Shape::point(),
                pose: Pose::at(self.ray.origin()),
            },
        );
        match concave::cast(point, ray.course, target, [f64::INFINITY, self.limit], None)? {
            hit if !hit.started_inside => Some(hit.along(ray.max_distance())),
            _ if ray.is_outlines_only() => Some(
                concave::cast_out(point, ray.course, target, self.limit)?.along(ray.max_distance()),
            ),
            _ => Some(self.hit_inside()),
        }
    }

    /// The gap within which the origin is on the surface of a shape that reaches this far.
    #[inline(always)]
    fn slack(&self, extent: f64) -> f64 {
        let positions = self.ray.origin().max_abs() + self.pose.position().max_abs();
        tolerance::FLUSH * (positions + extent)
    }

    /// [`Course::across`], with the exact sign for the posed vertex. Shapes that share a vertex in
    /// the world then agree on which side of it the ray passes.
    #[inline(always)]
    fn exactly_across(&self, vertex: Vec2, slack: f64) -> f64 {
        let across = self.course.across(vertex);
        if across.abs() > 8.0 * slack + tolerance::UNDERFLOW {
            return across;
        }
        self.side_of(vertex)
    }

    #[cold]
    fn side_of(&self, vertex: Vec2) -> f64 {
        let Course {
            origin, heading, ..
        } = self.ray.course;
        match exact::advance(origin, self.pose.apply(vertex), heading.perp()) {
            Ordering::Less => -f64::MIN_POSITIVE,
            Ordering::Equal => 0.0,
            Ordering::Greater => f64::MIN_POSITIVE,
        }
    }

    /// Where the ray's line goes into a ring, or with `sign` at -1, where the reversed line does.
    #[inline(always)]
    fn enter(&self, ring: Ring<'_>, sign: f64, slack: f64) -> Option<Entry> {
        let course = Course {
            heading: self.course.heading * sign,
            ..self.course
        };
        if ring.radius == 0.0 {
            let sharp = Ring {
                radius: 0.0,
                ..ring
            };
            sharp.entry(&course, |vertex| sign * self.exactly_across(vertex, slack))
        } else {
            ring.entry(&course, |vertex| course.across(vertex))
        }
    }

    #[inline(always)]
    fn against_disc(&self, radius: f64) -> Option<Hit> {
        let course = &self.course;
        if radius == 0.0 {
            return self.against_ring(&segment_corners([Vec2::ZERO; 2]), 0.0, 0.0);
        }
        let entry = course.enter_disc(Vec2::ZERO, radius, course.across(Vec2::ZERO))?;
        let slack = self.slack(radius);
        if course.is_clear_of(&entry, slack) {
            return self.hit(entry);
        }
        let (distance, normal) = (course.origin.length(), course.origin.normalized());
        let gap = Gap {
            separation: distance - radius,
            normal: normal.unwrap_or(Vec2::Y),
        };
        let back = course.reversed();
        let exit = || back.enter_disc(Vec2::ZERO, radius, back.across(Vec2::ZERO));
        self.by_start(gap, slack, Some(entry), exit)
    }

    #[inline(always)]
    fn against_ring(&self, corners: &[Corner], radius: f64, extent: f64) -> Option<Hit> {
        let (ring, slack) = (Ring { corners, radius }, self.slack(extent + radius));
        let entry = self.enter(ring, 1.0, slack)?;
        if self.course.is_clear_of(&entry, slack) {
            return self.hit(entry);
        }
        self.against_ring_not_ahead(ring, entry, slack)
    }

    fn against_ring_not_ahead(&self, ring: Ring<'_>, entry: Entry, slack: f64) -> Option<Hit> {
        let exit = self.enter(ring, -1.0, slack);
        if exit.is_some_and(|exit| self.course.reversed().is_clear_of(&exit, slack)) {
            return None;
        }
        self.by_start(ring.gap(&self.course, slack), slack, Some(entry), || exit)
    }

    fn against_plane(&self, target: Posed<'_>, extent: f64) -> Option<Hit> {
        let plane = Difference::new(&Piece::point(Vec2::ZERO, 0.0), &Piece::whole(target));
        let slack = self.slack(extent + target.shape.radius());
        let (gap, entry) = (plane.gap(&self.course, slack), plane.entry(&self.course));
        self.by_start(gap, slack, entry, || plane.entry(&self.course.reversed()))
    }

    /// Decides by whether the origin is outside, on or inside a convex shape. `exit` is the entry
    /// of the reversed course.
    fn by_start(
        &self,
        gap: Gap,
        slack: f64,
        entry: Option<Entry>,
        exit: impl FnOnce() -> Option<Entry>,
    ) -> Option<Hit> {
        if gap.separation > slack {
            self.hit(entry.filter(|entry| entry.distance >= 0.0)?)
        } else if gap.separation >= -slack {
            let opposed = self.course.opposes(gap.normal);
            opposed.then(|| self.hit_on_surface(gap.normal))
        } else if self.ray.is_outlines_only() {
            self.hit_on_leaving(exit()?)
        } else {
            Some(self.hit_inside())
        }
    }

    #[inline(always)]
    fn hit(&self, entry: Entry) -> Option<Hit> {
        (entry.distance <= self.limit)
            .then(|| Hit::of(entry, self.pose).along(self.ray.max_distance()))
    }

    fn hit_on_surface(&self, normal: Vec2) -> Hit {
        Hit::new(0.0, self.ray.origin(), self.pose.rot().apply(normal))
            .along(self.ray.max_distance())
    }

    /// `exit` is an entry of the reversed course.
    fn hit_on_leaving(&self, exit: Entry) -> Option<Hit> {
        let distance = max(-exit.distance, 0.0);
        Some(Hit {
            started_inside: true,
            ..self.hit(Entry { distance, ..exit })?
        })
    }

    fn hit_inside(&self) -> Hit {
        let hit = Hit::new(0.0, self.ray.origin(), -self.ray.direction());
        Hit {
            started_inside: true,
            ..hit.along(self.ray.max_distance())
        }
    }
}
