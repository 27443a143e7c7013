//! The convex pieces that casts work on: a whole convex shape, or one edge of a concave one.

use smallvec::{SmallVec, smallvec};

use super::ring::Ring;
use crate::math::lanes::MAX_LANES;
use crate::math::{Bounds, Rot, Vec2, min};
use crate::narrow::concave::segments::lowest;
use crate::shape::{Corner, Form, Posed, Shape};
use crate::surface::Edge;

#[derive(Clone)]
pub(crate) struct Piece {
    /// Counter-clockwise, about the shape's origin. A plane has one for each side that it shows.
    pub corners: SmallVec<[Corner; MAX_LANES]>,
    pub radius: f64,
    /// For a plane, a vector along its first side that was never normalised.
    pub endless: Option<Vec2>,
}

impl Piece {
    /// A convex shape or a plane, in its own space.
    pub(crate) fn whole(Posed { shape, pose }: Posed<'_>) -> Self {
        let radius = shape.radius();
        let Form::Plane(plane) = &shape.form else {
            return with_corners(shape, |corners| Self::bounded(corners, radius));
        };
        // Posing rounds a line's two points, and touching follows the rounded line.
        let (posed, back) = (plane.posed(pose), pose.rot().inverse());
        let side = |normal| Corner {
            vertex: plane.point,
            normal: back.apply(normal),
        };
        let corners = if posed.solid {
            smallvec![side(posed.normal)]
        } else {
            smallvec![side(posed.normal), side(-posed.normal)]
        };
        Self {
            corners,
            radius,
            endless: Some(back.apply(posed.raw_normal.perp())),
        }
    }

    fn bounded(corners: &[Corner], radius: f64) -> Self {
        Self {
            corners: SmallVec::from_slice(corners),
            radius,
            endless: None,
        }
    }

    pub(crate) fn edge(edge: &Edge) -> Self {
        Self::bounded(&segment_corners(edge.ends()), edge.radius)
    }

    /// An edge with a sliver of the solid behind it, for a point or another edge to sink into.
    pub(crate) fn backed_edge(edge: &Edge) -> Self {
        /// Its thickness, as a share of its length: far above rounding, and too thin to stick out.
        const THICKNESS: f64 = 1.0 / 1024.0;
        let apex = edge.start.lerp(edge.end, 0.5) + edge.vector().perp() * THICKNESS;
        let sides = [[edge.start, edge.end], [edge.end, apex], [apex, edge.start]];
        Self::bounded(&sides.map(|side| segment_corners(side)[0]), edge.radius)
    }

    pub(crate) fn point(at: Vec2, radius: f64) -> Self {
        Self::bounded(&point_corners(at), radius)
    }

    /// A plane's is open, and tells only how far it reaches along a side's normal.
    #[inline]
    pub(crate) fn ring(&self) -> Ring<'_> {
        Ring {
            corners: &self.corners,
            radius: self.radius,
        }
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.endless.is_none().then(|| self.ring().bounds())
    }

    pub(crate) fn turned(&self, rot: Rot) -> Self {
        let turned = |corner: &Corner| Corner {
            vertex: rot.apply(corner.vertex),
            normal: rot.apply(corner.normal),
        };
        Self {
            corners: self.corners.iter().map(turned).collect(),
            radius: self.radius,
            endless: self.endless.map(|along| rot.apply(along)),
        }
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.corners.iter().map(|corner| corner.vertex)
    }
}

/// The least height of a bounded shape above a point, along a unit vector.
pub(crate) fn height_above(Posed { shape, pose }: Posed<'_>, point: Vec2, up: Vec2) -> f64 {
    let (local, mut least) = (pose.rot().inverse().apply(up), f64::INFINITY);
    if let Some(outline) = shape.exposed_edges() {
        let lower_bound = |bounds| lowest(bounds, local) - outline.greatest_radius();
        outline.search(least, lower_bound, |edge| {
            let height = min(edge.start.dot(local), edge.end.dot(local)) - edge.radius;
            least = min(least, height);
            least
        });
    }
    least + (pose.position() - point).dot(up)
}

/// Lends the corners of a bounded convex core, in its own space.
#[inline(always)]
pub(crate) fn with_corners<T>(shape: &Shape, borrow: impl FnOnce(&[Corner]) -> T) -> T {
    let corners: &[Corner] = match &shape.form {
        Form::Disc(_) => &point_corners(Vec2::ZERO),
        Form::Capsule(core) => &segment_corners([-core.half, core.half]),
        Form::Rectangle(core) => &rectangle_corners(core.half),
        Form::Convex(convex) => &convex.corners,
        Form::Concave(_) | Form::Plane(_) => unreachable!("the shape is bounded and convex"),
    };
    borrow(corners)
}

#[inline]
fn point_corners(vertex: Vec2) -> [Corner; 2] {
    [Vec2::Y, -Vec2::Y].map(|normal| Corner { vertex, normal })
}

/// The first corner's face is to the right of the way from `start` to `end`.
#[inline]
pub(crate) fn segment_corners([start, end]: [Vec2; 2]) -> [Corner; 2] {
    let normal = (start - end).perp().normalized().unwrap_or(Vec2::Y);
    [(start, normal), (end, -normal)].map(|(vertex, normal)| Corner { vertex, normal })
}

#[inline]
pub(crate) fn rectangle_corners(half: Vec2) -> [Corner; 4] {
    let mirrored = Vec2::new(half.x, -half.y);
    let corner = |vertex, normal| Corner { vertex, normal };
    [
        corner(mirrored, Vec2::X),
        corner(half, Vec2::Y),
        corner(-mirrored, -Vec2::X),
        corner(-half, -Vec2::Y),
    ]
}
