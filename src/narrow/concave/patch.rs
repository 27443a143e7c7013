//! The points that share one normal and one plane, which become a contact.

use super::element::Element;
use super::wedge::Way;
use crate::math::{Pose, Vec2, max, min, tolerance};
use crate::narrow::{ContactPoint, Manifold};
use crate::surface::{Edge, EdgeKind, Part};

/// The most contacts of one pair. A border of thousands of edges has as many normals.
pub(crate) const MOST_CONTACTS: usize = 16;

/// A point midway between the two surfaces, in the frame.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Vec2,
    pub separation: f64,
    pub features: [u32; 2],
    pub parts: [Part; 2],
    pub one_sided: bool,
}

/// Edges get odd numbers and vertices even ones, as on a convex core.
pub(crate) fn feature(edge: &Edge, end: Option<Way>) -> u32 {
    match end {
        Some(way) => edge.vertex_number(way == Way::Forward).wrapping_mul(2),
        None => edge.number().wrapping_mul(2) | 1,
    }
}

#[inline(always)]
pub(crate) fn feature_of_pair([first, second]: [u32; 2]) -> u32 {
    // An odd factor with well-mixed bits: 2³² over the golden ratio.
    first.wrapping_add(second.wrapping_mul(0x9e37_79b1))
}

impl Spot {
    #[inline(always)]
    pub(super) fn of(element: &Element) -> Self {
        let Element {
            reference,
            incident,
            ..
        } = element;
        let vertex = Some(element.way).filter(|_| !incident.is_cut);
        let mut spot = Self {
            position: element.middle(),
            separation: element.separation(),
            features: [
                feature(reference, element.corner),
                feature(incident, vertex),
            ],
            parts: [reference.part, incident.part],
            one_sided: reference.is_one_sided() || incident.is_one_sided(),
        };
        if element.side == 1 {
            spot.features.reverse();
            spot.parts.reverse();
        }
        spot
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// From the first shape toward the second.
    pub normal: Vec2,
    /// The angle by which rounding may have turned the normal.
    pub wobble: f64,
    /// A point of each shape's surface, at the deepest spot.
    pub surfaces: [Vec2; 2],
    pub deepest: Spot,
    /// The outermost spots, to the right and the left of the normal.
    ends: [Spot; 2],
    /// The places of the outermost feet.
    feet: [f64; 2],
    /// The places between which the outline has been followed along its face.
    pub(super) followed: [f64; 2],
}

impl Patch {
    #[inline]
    pub(crate) fn new(normal: Vec2, wobble: f64, surfaces: [Vec2; 2], spot: Spot) -> Self {
        let feet = [normal.cross(spot.position); 2];
        Self {
            normal,
            wobble,
            surfaces,
            deepest: spot,
            ends: [spot; 2],
            feet,
            followed: [f64::INFINITY, f64::NEG_INFINITY],
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, spot: Spot, surfaces: [Vec2; 2], is_foot: bool, slack: f64) {
        let place = self.normal.cross(spot.position);
        for (end, sign) in self.ends.iter_mut().zip([-1.0, 1.0]) {
            let beyond = sign * (place - self.normal.cross(end.position));
            if beyond > slack || (beyond >= -slack && spot.separation < end.separation - slack) {
                *end = spot;
            }
        }
        if is_foot {
            self.feet = [min(self.feet[0], place), max(self.feet[1], place)];
        }
        if spot.separation < self.deepest.separation {
            (self.deepest, self.surfaces) = (spot, surfaces);
        }
    }

    /// Whether another has the same normal, and lies on one plane with it on either shape.
    #[inline]
    pub(crate) fn is_level_with(
        &self,
        normal: Vec2,
        wobble: f64,
        surfaces: [Vec2; 2],
        slack: f64,
    ) -> bool {
        let wobble = self.wobble + wobble + tolerance::SAME_FACE;
        let is_level = |side: usize| {
            let offset = surfaces[side] - self.surfaces[side];
            offset.dot(self.normal).abs() <= slack + wobble * offset.max_abs()
        };
        self.normal.cross(normal).abs() <= wobble
            && self.normal.dot(normal) > 0.0
            && (is_level(0) || is_level(1))
    }

    /// Whether its push also parts a pair of edges, since each is behind its shape's surface here.
    #[inline]
    pub(crate) fn parts(&self, edges: [&Edge; 2], slack: f64) -> bool {
        let is_behind = |side: usize, outward: Vec2| {
            let edge = edges[side];
            let heights = edge.ends().map(|end| {
                let offset = end - self.surfaces[side];
                let blur = slack + self.wobble * offset.max_abs();
                (offset.dot(outward) + edge.radius, blur)
            });
            // A face that lies in the surface and looks the other way has its solid in front.
            let is_reversed = || {
                edge.kind == EdgeKind::Solid
                    && outward.cross(edge.vector()) < 0.0
                    && heights.iter().all(|&(height, blur)| height >= -blur)
            };
            heights.iter().all(|&(height, blur)| height <= blur) && !is_reversed()
        };
        is_behind(0, self.normal) && is_behind(1, -self.normal)
    }

    /// The deepest spot and the one farthest from it. If the deepest is between two feet, it takes a
    /// second manifold to span them.
    pub(crate) fn manifolds(&self, frame: Pose, slack: f64, mut visit: impl FnMut(Manifold)) {
        let place = |spot: &Spot| self.normal.cross(spot.position);
        let (separation, [right, left]) = (self.deepest.separation, &self.ends);
        let lower = if left.separation < right.separation - slack {
            left
        } else {
            right
        };
        let is_at_end = lower.separation - separation
            <= slack + tolerance::SAME_FACE * (place(left) - place(right));
        let first = if is_at_end { lower } else { &self.deepest };
        let far = usize::from(place(left) - place(first) > place(first) - place(right));
        let is_apart = |place_of_other: f64| (place_of_other - place(first)).abs() > 2.0 * slack;
        let point = |spot: &Spot, separation| {
            let feature = feature_of_pair(spot.features);
            ContactPoint::new(frame.apply(spot.position), separation, feature)
        };
        let mut manifold = |first: &Spot, separation, second: Option<&Spot>| {
            // Adding zero turns -0 into 0.
            let normal = frame.rot().apply(self.normal) + Vec2::ZERO;
            let manifold = Manifold::new(
                normal,
                point(first, separation),
                second.map(|it| point(it, it.separation)),
            );
            visit(
                manifold
                    .with_parts(first.parts)
                    .with_one_sided(first.one_sided),
            );
        };
        manifold(
            first,
            separation,
            Some(&self.ends[far]).filter(|it| is_apart(place(it))),
        );
        if !is_at_end && is_apart(self.feet[1 - far]) {
            manifold(&self.ends[1 - far], self.ends[1 - far].separation, None);
        }
    }
}
