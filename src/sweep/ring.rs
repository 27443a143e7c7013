//! A point against a rounded convex outline. Every ray and cast comes down to this.

use super::{Course, Entry};
use crate::math::{Bounds, Vec2, max, min};
use crate::shape::Corner;

/// A convex core of two or more corners, counter-clockwise, and its radius. Edges may have no length.
#[derive(Clone, Copy)]
pub(crate) struct Ring<'a> {
    pub corners: &'a [Corner],
    pub radius: f64,
}

/// A signed distance from a surface, and the direction in which it grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub separation: f64,
    pub normal: Vec2,
}

impl Gap {
    /// The greatest of these. Of those that tie, it has the normal that least opposes `heading`:
    /// a move goes deeper only if it goes against them all.
    #[inline(always)]
    pub(crate) fn widest(
        gaps: impl Iterator<Item = Self> + Clone,
        heading: Vec2,
        slack: f64,
    ) -> Self {
        let separation = (gaps.clone().map(|gap| gap.separation)).fold(f64::NEG_INFINITY, max);
        let (mut normal, mut most) = (Vec2::Y, f64::NEG_INFINITY);
        for gap in gaps {
            let lead = gap.normal.dot(heading);
            if gap.separation >= separation - slack && lead.total_cmp(&most).is_ge() {
                (normal, most) = (gap.normal, lead);
            }
        }
        Self { separation, normal }
    }

    #[inline(always)]
    pub(crate) fn to_face(point: Vec2, face: &Corner, radius: f64) -> Self {
        Self {
            separation: face.normal.dot(point - face.vertex) - radius,
            normal: face.normal,
        }
    }
}

impl Ring<'_> {
    /// Each corner, with the one after it.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Corner; 2]> {
        let ends = self.corners.iter().skip(1).chain(self.corners.first());
        self.corners.iter().zip(ends).map(|(&a, &b)| [a, b])
    }

    #[inline]
    pub(crate) fn is_point(&self) -> bool {
        matches!(self.corners, [one, other] if one.vertex == other.vertex)
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of_points(self.corners.iter().map(|it| it.vertex)).grown(self.radius)
    }

    /// How far it reaches along a unit vector.
    #[inline]
    pub(crate) fn reach(&self, direction: Vec2) -> f64 {
        let heights = self.corners.iter().map(|it| it.vertex.dot(direction));
        heights.fold(f64::NEG_INFINITY, max) + self.radius
    }

    /// The extent, along a unit vector's `perp`, of the corners within `slack` of the farthest.
    #[inline]
    pub(crate) fn span(&self, direction: Vec2, slack: f64) -> [f64; 2] {
        let height = self.reach(direction) - self.radius - slack;
        let farthest = (self.corners.iter()).filter(|it| it.vertex.dot(direction) >= height);
        let places = farthest.map(|it| direction.cross(it.vertex));
        places.fold([f64::INFINITY, f64::NEG_INFINITY], |span, place| {
            [min(span[0], place), max(span[1], place)]
        })
    }

    /// Where the course's line goes in. `across` stands for [`Course::across`]: since neighbouring
    /// faces share its value at their vertex, nothing slips between them.
    #[inline(always)]
    pub(crate) fn entry(&self, course: &Course, across: impl Fn(Vec2) -> f64) -> Option<Entry> {
        let mut face = *self.corners.last()?;
        let mut start = across(face.vertex);
        let mut nearest = f64::INFINITY;
        for &next in self.corners {
            let end = across(next.vertex);
            let shift = self.radius * course.heading.cross(face.normal);
            if (start >= -shift) & (end <= -shift) & (start > end) {
                return Some(course.enter_face(face, next.vertex, self.radius));
            }
            nearest = min(nearest, end.abs());
            (face, start) = (next, end);
        }
        if nearest > self.radius * course.speed {
            return None;
        }
        (self.corners.iter())
            .filter_map(|corner| {
                course.enter_disc(corner.vertex, self.radius, across(corner.vertex))
            })
            .min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    /// The gap to the course's origin.
    pub(crate) fn gap(&self, course: &Course, slack: f64) -> Gap {
        let point = course.origin;
        for (index, before) in self.corners.iter().enumerate() {
            let corner = self.corners.get(index + 1).unwrap_or(&self.corners[0]);
            let offset = point - corner.vertex;
            let between = (before.normal.cross(offset) > 0.0) & (offset.cross(corner.normal) > 0.0);
            // Rounding can bend a flat corner inward, and its wedge then points into the core.
            let inward =
                || before.normal.dot(corner.normal) > 0.0 && offset.dot(corner.normal) < 0.0;
            if between && !inward() {
                let distance = offset.length();
                if distance <= slack {
                    break;
                }
                return Gap {
                    separation: distance - self.radius,
                    normal: offset / distance,
                };
            }
        }
        let to_face = |face| Gap::to_face(point, face, self.radius);
        Gap::widest(self.corners.iter().map(to_face), course.heading, slack)
    }

    /// The gaps from the course's line to the ring's left and right extremes, the wider first.
    #[inline]
    pub(crate) fn flanks(&self, course: &Course) -> [Gap; 2] {
        let across = self
            .corners
            .iter()
            .map(|corner| course.across(corner.vertex));
        let (least, most) = across.fold((f64::INFINITY, f64::NEG_INFINITY), |range, across| {
            (min(range.0, across), max(range.1, across))
        });
        let flank = |gap: f64, side: f64| Gap {
            separation: gap / course.speed - self.radius,
            normal: course.unit().perp() * side,
        };
        let (left, right) = (flank(-most, 1.0), flank(least, -1.0));
        if left.separation >= right.separation {
            [left, right]
        } else {
            [right, left]
        }
    }
}
