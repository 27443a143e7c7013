//! The tests for lines and half-planes.

use super::verdict::{ConvexTest, Measured};
use super::{ContactPoint, Manifold};
use crate::geometry::exact;
use crate::math::{MAX_COORDINATE, Vec2, max, min, tolerance};
use crate::shape::{Posed, PosedPlane};

fn plane_of(posed: Posed<'_>) -> PosedPlane {
    posed.plane().expect("the table gives this test a plane")
}

pub(super) struct ConvexAndPlane;

impl ConvexTest for ConvexAndPlane {
    fn measure(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Measured {
        let plane = plane_of(b);
        let mut vertices = a.shape.convex_vertices();
        vertices
            .iter_mut()
            .for_each(|vertex| *vertex = a.pose.rot().apply(*vertex));
        let base = (a.pose.position() - plane.point).dot(plane.normal);
        let heights = || {
            vertices
                .iter()
                .map(|vertex| base + vertex.dot(plane.normal))
        };

        // A line pushes toward whichever side is nearer.
        let behind = !plane.solid && -heights().fold(f64::MIN, max) > heights().fold(f64::MAX, min);
        let sign = if behind { -1.0 } else { 1.0 };
        let up = plane.normal * sign;
        let point = |(index, height): (usize, f64)| {
            let separation = sign * height - (a.shape.radius() + plane.radius);
            let offset = vertices[index] - up * (a.shape.radius() + separation / 2.0);
            ContactPoint::new(a.pose.position() + offset, separation, index as u32)
        };
        let points = || heights().enumerate().map(point);
        let deepest = points()
            .reduce(|best, p| {
                if p.separation() < best.separation() {
                    p
                } else {
                    best
                }
            })
            .expect("a convex shape has a vertex");

        // The second point is the touching vertex that lies farthest along the plane from it.
        let tie = tolerance::tie(a.max_abs());
        let spread = |p: &ContactPoint| up.cross(p.position() - deepest.position()).abs();
        let second = points()
            .filter(|p| p.separation() <= margin + tie && spread(p) > tie)
            .max_by(|p, q| {
                let shallower = p.separation().total_cmp(&q.separation());
                spread(p).total_cmp(&spread(q)).then(shallower.reverse())
            });
        Measured {
            manifold: Manifold::new(Vec2::ZERO - up, deepest, second),
            band: tolerance::band(a.max_abs() + plane.point.max_abs() + plane.radius),
        }
    }

    fn exactly_within(a: Posed<'_>, b: Posed<'_>, margin: f64, _: &Measured) -> bool {
        let reach = a.shape.radius() + b.shape.radius() + margin;
        plane_of(b).within(a.world_vertices(), reach)
    }
}

/// Two planes are both fixed, so only a query pairs them.
pub(super) struct Planes;

impl Planes {
    /// The direction from `a` to `b`, if some move along it would part them.
    fn parting(a: &PosedPlane, b: &PosedPlane) -> Option<Vec2> {
        let parallel = exact::side(Vec2::ZERO, a.raw_normal, b.raw_normal).is_eq();
        let normal = match (a.solid, b.solid) {
            (true, true) if a.normal.dot(b.normal) > 0.0 => return None,
            (true, _) => a.normal,
            (false, true) => -b.normal,
            (false, false) if a.side(b.point, 0.0).is_lt() => -a.normal,
            (false, false) => a.normal,
        };
        parallel.then_some(normal)
    }
}

impl ConvexTest for Planes {
    fn measure(a: Posed<'_>, b: Posed<'_>, _: f64) -> Measured {
        let (a, b) = (plane_of(a), plane_of(b));
        let (normal, point) = if let Some(normal) = Self::parting(&a, &b) {
            let separation = (b.point - a.point).dot(normal) - (a.radius + b.radius);
            let position = a.point + normal * (a.radius + separation / 2.0);
            (normal, ContactPoint::new(position, separation, 0))
        } else {
            // No move parts them, so the depth is the greatest that a caller could apply.
            let along = (b.point - a.point).dot(b.normal) / a.normal.cross(b.normal);
            let inner = if a.side(b.point, 0.0).is_le() {
                b.point
            } else {
                a.point
            };
            let crossing = a.point + a.normal.perp() * along;
            let position = if along.abs() < 1.0 / tolerance::UNDERFLOW {
                crossing
            } else {
                inner
            };
            (a.normal, ContactPoint::new(position, -MAX_COORDINATE, 0))
        };
        Measured {
            manifold: Manifold::new(normal + Vec2::ZERO, point, None),
            band: tolerance::band(a.point.max_abs() + b.point.max_abs() + a.radius + b.radius),
        }
    }

    fn exactly_within(a: Posed<'_>, b: Posed<'_>, margin: f64, _: &Measured) -> bool {
        let (a, b) = (plane_of(a), plane_of(b));
        let reach = a.radius + b.radius + margin;
        Self::parting(&a, &b).is_none() || a.within([b.point], reach) || b.within([a.point], reach)
    }
}
