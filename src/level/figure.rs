//! What is drawn in an editor. Unlike a shape, it can be flipped, turned and stretched at will.
#![cfg_attr(
    not(feature = "tiled"),
    allow(dead_code, reason = "LDtk has only boxes")
)]

use crate::error::Result;
use crate::geometry::hull::convex_hull;
use crate::math::tolerance;
use crate::{Bounds, Pose, Rot, Shape, Vec2};

/// The sides of the polygon that stands for an ellipse.
const SIDES: u32 = 32;
/// The cosine of the steepest edge that is part of a one-way top.
const LEAST_RISE: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Figure {
    points: Vec<Vec2>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Polygon,
    Polyline,
    /// A segment, swept by the ellipse with these half axes.
    Round([Vec2; 2]),
}

impl Figure {
    pub(super) fn path(points: Vec<Vec2>, is_closed: bool) -> Self {
        let kind = if is_closed && points.len() > 2 {
            Kind::Polygon
        } else {
            Kind::Polyline
        };
        Self { points, kind }
    }

    /// From the origin to `size`. It may be as thin as a line or a point.
    pub(super) fn rectangle(size: Vec2) -> Self {
        match size.x == 0.0 || size.y == 0.0 {
            true => Self::path(vec![Vec2::ZERO, size], false),
            false => Self::path(
                vec![Vec2::ZERO, Vec2::X * size.x, size, Vec2::Y * size.y],
                true,
            ),
        }
    }

    /// It fills the box from the origin to `size`, with corners of these radii.
    pub(super) fn round(size: Vec2, radii: Vec2) -> Self {
        let kind = Kind::Round([Vec2::X * radii.x, Vec2::Y * radii.y]);
        Self {
            points: vec![radii, size - radii],
            kind,
        }
    }

    /// `map` must keep straight lines straight.
    pub(super) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let kind = match self.kind {
            Kind::Round(axes) => Kind::Round(axes.map(|axis| map(axis) - map(Vec2::ZERO))),
            other => other,
        };
        Self {
            points: self.points.iter().copied().map(map).collect(),
            kind,
        }
    }

    pub(super) fn is_point(&self) -> bool {
        self.bounds().size() == Vec2::ZERO
    }

    pub(super) fn bounds(&self) -> Bounds {
        let half = match self.kind {
            Kind::Round([u, v]) => {
                Vec2::new(Vec2::new(u.x, v.x).length(), Vec2::new(u.y, v.y).length())
            }
            _ => Vec2::ZERO,
        };
        (self.points.iter()).fold(Bounds::EMPTY, |all, &point| {
            all.union(Bounds::around(point, half))
        })
    }

    fn shape(&self) -> Result<Shape> {
        match (self.kind, &self.points[..]) {
            _ if self.is_point() => Shape::segment(self.points[0], self.points[0]),
            (Kind::Round([u, v]), &[a, b]) if is_circle(u, v) => match a == Vec2::ZERO && b == a {
                true => Shape::circle(u.length()),
                false => Shape::capsule(a, b, u.length()),
            },
            (Kind::Round(axes), _) => Shape::convex_hull(self.rim(axes)),
            (Kind::Polygon, points) => Shape::polygon(points),
            (Kind::Polyline, points) => Shape::polyline(points),
        }
    }

    fn rim(&self, [u, v]: [Vec2; 2]) -> Vec<Vec2> {
        let turn = |side: u32| Rot::from_degrees(360.0 * f64::from(side) / f64::from(SIDES));
        let about_each = |it: Rot| {
            self.points
                .iter()
                .map(move |&p| p + u * it.cos() + v * it.sin())
        };
        (0..SIDES).map(turn).flat_map(about_each).collect()
    }

    /// The edges that face `up`, as one-sided polylines.
    fn tops(&self, up: Vec2) -> Result<Vec<Shape>> {
        let (forward, mut points) = (-up.perp(), self.points.clone());
        match self.kind {
            Kind::Polyline => {
                if points
                    .last()
                    .zip(points.first())
                    .is_some_and(|(&last, &first)| (last - first).dot(forward) < 0.0)
                {
                    points.reverse();
                }
                return Ok(vec![Shape::polyline(points)?.one_sided()?]);
            }
            Kind::Polygon => drop(self.shape()?),
            Kind::Round(axes) => points = convex_hull(self.rim(axes)),
        }
        // Clockwise, the outside is on the left, which is a one-sided edge's front.
        let fan = points
            .windows(2)
            .map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]));
        if fan.sum::<f64>() > 0.0 {
            points.reverse();
        }
        let rearmost = (0..points.len())
            .min_by(|&a, &b| points[a].dot(forward).total_cmp(&points[b].dot(forward)));
        points.rotate_left(rearmost.unwrap_or(0));
        points.push(points[0]);
        let runs = points.chunk_by(|&a, &b| (b - a).dot(forward) >= LEAST_RISE * a.distance(b));
        runs.filter(|run| run.len() > 1)
            .map(|run| Shape::polyline(run)?.one_sided())
            .collect()
    }
}

fn is_circle(u: Vec2, v: Vec2) -> bool {
    (u.perp() - v).max_abs().min((u.perp() + v).max_abs()) <= tolerance::SAME_FACE * u.max_abs()
}

/// One shape of all the figures. With `one_way`, which points up, it is only their tops.
pub(super) fn shape_of(figures: &[Figure], one_way: Option<Vec2>) -> Result<Shape> {
    let mut shapes = Vec::new();
    for figure in figures {
        match one_way {
            Some(up) => shapes.extend(figure.tops(up)?),
            None => shapes.push(figure.shape()?),
        }
    }
    match <[Shape; 1]>::try_from(shapes) {
        Ok([shape]) => Ok(shape),
        Err(shapes) => Shape::compound(shapes.into_iter().map(|shape| (Pose::IDENTITY, shape))),
    }
}
