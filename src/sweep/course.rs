//! A point moving in a straight line, and where it crosses a disc or a face.

use crate::math::{Pose, Vec2, max, min, tolerance, unit_scale};
use crate::shape::Corner;

/// An endless line with a start and a direction.
///
/// The heading is the user's own vector, scaled by a power of two. It is not normalised, so that
/// tangents and hits on corners stay exact on a lattice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Course {
    pub origin: Vec2,
    pub heading: Vec2,
    /// The heading's length.
    pub speed: f64,
}

/// Where a course's line goes into a convex shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Negative if it is behind the origin.
    pub distance: f64,
    pub normal: Vec2,
    pub point: Vec2,
}

impl Course {
    /// A direction of no length is taken as the x axis.
    #[inline]
    pub(crate) fn new(origin: Vec2, direction: Vec2) -> Self {
        let near_unit = |vector: Vec2| vector * unit_scale(vector.max_abs());
        let heading = match direction {
            Vec2::ZERO => Vec2::X,
            // Along an axis the unit vector is exact, and a distance is then a plain difference.
            Vec2 { x: 0.0, .. } | Vec2 { y: 0.0, .. } => direction / direction.max_abs(),
            // A subnormal vector takes two scalings.
            _ => near_unit(near_unit(direction)),
        };
        Self {
            origin,
            heading,
            speed: heading.length_squared().sqrt(),
        }
    }

    /// For a unit vector.
    #[inline]
    pub(crate) fn along(origin: Vec2, heading: Vec2) -> Self {
        Self {
            origin,
            heading,
            speed: 1.0,
        }
    }

    #[inline]
    pub(crate) fn seen_from(self, pose: Pose) -> Self {
        Self {
            origin: pose.apply_inverse(self.origin),
            heading: pose.rot().inverse().apply(self.heading),
            ..self
        }
    }

    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self {
            heading: -self.heading,
            ..self
        }
    }

    #[inline]
    pub(crate) fn unit(&self) -> Vec2 {
        self.heading / self.speed
    }

    #[inline]
    pub(crate) fn at(&self, distance: f64) -> Vec2 {
        self.origin + self.heading * (distance / self.speed)
    }

    /// How far to the left a point is, times the speed. A far origin shifts every point alike, and
    /// so does not blur a small shape.
    #[inline]
    pub(crate) fn across(&self, point: Vec2) -> f64 {
        self.heading.cross(point) - self.heading.cross(self.origin)
    }

    /// How many headings ahead a point is.
    #[inline]
    pub(crate) fn time_to(&self, point: Vec2) -> f64 {
        self.heading.dot(point - self.origin) / self.heading.length_squared()
    }

    /// Whether the course runs into a surface with this normal, and not along or out of it.
    #[inline]
    pub(crate) fn opposes(&self, normal: Vec2) -> bool {
        normal.dot(self.heading) < -tolerance::ALONG * self.speed
    }

    /// Whether an entry is ahead, with the origin more than `slack` outside its tangent.
    #[inline]
    pub(crate) fn is_clear_of(&self, entry: &Entry, slack: f64) -> bool {
        -entry.distance * entry.normal.dot(self.heading) > slack * self.speed
    }

    /// The entry to a disc whose centre is `across` to the left.
    #[inline]
    pub(crate) fn enter_disc(&self, center: Vec2, radius: f64, across: f64) -> Option<Entry> {
        if across.abs() > radius * self.speed {
            return None;
        }
        // Working from the nearest approach avoids the cancellation in the usual discriminant.
        let (scale, speed_squared) = (unit_scale(radius), self.heading.length_squared());
        let (reach, across) = (radius * scale, across * scale);
        let room = max(reach * reach * speed_squared - across * across, 0.0).sqrt();
        let normal = if reach > tolerance::UNDERFLOW {
            (self.heading * room + self.heading.perp() * across) / -(reach * speed_squared)
        } else {
            -self.unit()
        };
        let time = (self.heading.dot(center - self.origin) - room / scale) / speed_squared;
        Some(Entry {
            distance: time * self.speed,
            normal,
            point: center + normal * radius,
        })
    }

    /// The entry to a face, pushed out by `radius`, that the course is known to cross.
    #[inline]
    pub(crate) fn enter_face(&self, face: Corner, end: Vec2, radius: f64) -> Entry {
        let edge = end - face.vertex;
        let time = self.time_to_face(face, edge * unit_scale(edge.max_abs()), radius);
        // A face that is nearly along the course may give any time, so keep to its ends.
        let [one, other] = [face.vertex, end].map(|end| self.time_to(end + face.normal * radius));
        let time = min(max(time, min(one, other)), max(one, other));
        self.entry_at(time, face, radius)
    }

    /// `edge` runs along the face with the solid to its left. Unlike the normal, it is not rounded.
    #[inline]
    pub(crate) fn time_to_face(&self, face: Corner, edge: Vec2, radius: f64) -> f64 {
        let height = edge.cross(face.vertex - self.origin) - radius * face.normal.cross(edge);
        height / edge.cross(self.heading)
    }

    /// The point is put back on the face, which rounding takes it off when the origin is far.
    #[inline]
    pub(crate) fn entry_at(&self, time: f64, face: Corner, radius: f64) -> Entry {
        let point = self.origin + self.heading * time;
        Entry {
            distance: time * self.speed,
            normal: face.normal,
            point: point + face.normal * (radius - face.normal.dot(point - face.vertex)),
        }
    }
}
