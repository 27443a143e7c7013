//! Scaling by x and y apart.

use super::{Shape, ShapeView};
use crate::error::{Error, Result};
use crate::math::{Pose, Rot, Vec2, check};

/// The sides that stand for a whole circle: the least multiple of 4 that strays from it by under a
/// thousandth of its radius.
pub(crate) const SIDES_PER_TURN: u32 = 72;

impl Shape {
    /// A copy that is scaled about the origin by one factor along x and another along y. A negative
    /// factor [mirrors](Shape::mirrored_x) it.
    ///
    /// If the factors differ in size, a round convex shape becomes a polygon with 72 sides to a
    /// turn, as a circle becomes an [ellipse](Shape::ellipse). That lies inside the true outline, by
    /// at most a thousandth of the larger scaled radius.
    ///
    /// # Errors
    /// If a factor is zero or not finite, or the copy would be refused. If the factors differ in
    /// size, also for a rounded shape that is not convex, and for a turned tile map in a compound.
    pub fn scaled_xy(&self, x: f64, y: f64) -> Result<Self> {
        check::positive("the scale factor along x", x.abs())?;
        check::positive("the scale factor along y", y.abs())?;
        self.stretched(Rot::IDENTITY, Vec2::new(x, y))
    }

    /// The shape turned by `rot` and then scaled.
    fn stretched(&self, rot: Rot, factors: Vec2) -> Result<Self> {
        let (is_even, is_upright) = (factors.x.abs() == factors.y.abs(), rot == Rot::IDENTITY);
        let scale = |p: Vec2| Vec2::new(p.x * factors.x, p.y * factors.y) + Vec2::ZERO;
        let map = |p: Vec2| scale(rot.apply(p));
        let (radius, core) = (self.radius(), self.convex_vertices());
        let refused = |needed| Err(Error::WrongShape { needed });
        match self.view() {
            _ if is_even && is_upright => self.mapped(factors),
            _ if radius > 0.0 && core.is_empty() => {
                refused("convex or not rounded, to be scaled unevenly")
            }
            _ if radius > 0.0 => {
                let angle = |side| 360.0 * f64::from(side) / f64::from(SIDES_PER_TURN);
                let rim = (0..SIDES_PER_TURN).map(|side| Rot::from_degrees(angle(side)));
                let about = |turn: Rot| core.iter().map(move |&p| p + turn.apply([radius, 0.0]));
                Self::convex_hull(rim.flat_map(about).map(map))
            }
            ShapeView::Point => Ok(Self::point()),
            ShapeView::Rectangle { width, height, .. } if is_upright => {
                Self::rectangle(width * factors.x.abs(), height * factors.y.abs())
            }
            ShapeView::Tiles { .. } | ShapeView::TileMap { .. } if is_upright => {
                self.mapped(factors)
            }
            ShapeView::Line { a, b, .. } => Self::line(map(a), map(b)),
            ShapeView::HalfPlane { point, normal, .. } => {
                let normal = normal.normalized().unwrap_or(normal);
                Self::half_plane(map(point), [normal.x / factors.x, normal.y / factors.y])
            }
            ShapeView::Compound { children, .. } => {
                let child = |(pose, shape): &(Pose, Self)| {
                    let shape = shape.stretched(rot * pose.rot(), factors)?;
                    Ok((Pose::at(map(pose.position())), shape))
                };
                Self::compound(children.iter().map(child).collect::<Result<Vec<_>>>()?)
            }
            _ => (self.with_vertices(&map, (factors.x < 0.0) != (factors.y < 0.0)))
                .unwrap_or_else(|| refused("free of turned tile maps, to be scaled unevenly")),
        }
    }

    /// The core of a rectangle, polygon, segment or polyline with its vertices moved. `mirrors`
    /// tells that the move swaps left and right.
    pub(super) fn with_vertices(
        &self,
        map: &dyn Fn(Vec2) -> Vec2,
        mirrors: bool,
    ) -> Option<Result<Self>> {
        let map_all = |points: &[Vec2]| points.iter().copied().map(map).collect::<Vec<_>>();
        Some(match self.view() {
            ShapeView::Segment { a, b } | ShapeView::Capsule { a, b, .. } => {
                Self::segment(map(a), map(b))
            }
            ShapeView::Rectangle { width, height, .. } => {
                let corners = map_all(&self.convex_vertices());
                match width == 0.0 || height == 0.0 {
                    true => Self::segment(corners[0], corners[2]),
                    false => Self::polygon(corners),
                }
            }
            ShapeView::Polygon { points, holes, .. } => {
                Self::polygon_with_holes(map_all(points), holes.iter().map(|hole| map_all(hole)))
            }
            ShapeView::Polyline {
                points,
                closed,
                one_sided,
                ..
            } => {
                let mut points = map_all(points);
                if one_sided && mirrors {
                    points.reverse();
                }
                Shape::any_polyline(points, closed, one_sided)
            }
            _ => return None,
        })
    }
}
