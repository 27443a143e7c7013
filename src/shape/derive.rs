//! Shapes that are worked out from points, from a few numbers, or from another shape.

use super::build::at_least;
use super::build_concave::few_enough;
use super::concave::Recipe;
use super::{Shape, ShapeView};
use crate::error::Result;
use crate::geometry::hull::convex_hull;
use crate::math::{Pose, Rot, Vec2, check, tolerance};

impl Shape {
    /// The least convex shape that holds the points: a polygon, or a segment if they are in line.
    ///
    /// # Errors
    /// If there are no points, or a coordinate is not finite or is past the limit.
    pub fn convex_hull(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self> {
        let points = check::points("a point's coordinate", points)?;
        at_least("points", points.len(), 1)?;
        match convex_hull(points)[..] {
            [a] => Self::segment(a, a),
            [a, b] => Self::segment(a, b),
            ref corners => Self::polygon(corners),
        }
    }

    /// A polygon of equal sides, with its vertices `radius` from the origin and the first on +x.
    ///
    /// # Errors
    /// As for [`Shape::ellipse`].
    pub fn regular_polygon(radius: f64, sides: usize) -> Result<Self> {
        let radius = check::size("the radius", radius)?;
        Self::ellipse(radius, radius, sides)
    }

    /// A polygon whose vertices lie on an ellipse about the origin, with one on +x.
    ///
    /// # Errors
    /// If a radius is negative, not finite or past the limit, or there are fewer than 3 sides or
    /// more than 2²³.
    pub fn ellipse(radius_x: f64, radius_y: f64, sides: usize) -> Result<Self> {
        let radius_x = check::size("the radius along x", radius_x)?;
        let radius_y = check::size("the radius along y", radius_y)?;
        at_least("sides", sides, 3)?;
        few_enough(sides)?;
        let vertex = |index: usize| {
            let turn = Rot::from_degrees(360.0 * index as f64 / sides as f64);
            Vec2::new(radius_x * turn.cos(), radius_y * turn.sin())
        };
        let points: Vec<Vec2> = (0..sides).map(vertex).collect();
        Self::convex_polygon(&points).map_or_else(|| Self::convex_hull(&points), Ok)
    }

    /// A copy that is `factor` times as large about the origin, radii included.
    ///
    /// # Errors
    /// If the factor is not finite and above zero, or the copy would be refused: it is past the
    /// limit, or rounding has made a polygon's edges cross.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        self.mapped(Vec2::splat(check::positive("the scale factor", factor)?))
    }

    /// A copy with every x negated. Tile `[x, y]` becomes `[-1 - x, y]`, and a one-sided polyline
    /// has its points reversed, so that its front is mirrored too.
    #[must_use]
    pub fn mirrored_x(&self) -> Self {
        self.mirrored(Vec2::new(-1.0, 1.0))
    }

    /// A copy with every y negated, in the manner of [`Shape::mirrored_x`].
    #[must_use]
    pub fn mirrored_y(&self) -> Self {
        self.mirrored(Vec2::new(1.0, -1.0))
    }

    fn mirrored(&self, signs: Vec2) -> Self {
        (self.mapped(signs)).expect("negation is exact, so a valid shape stays valid")
    }

    /// Multiplies the coordinates by factors that differ at most in sign, unless it is a tile map.
    pub(super) fn mapped(&self, factors: Vec2) -> Result<Self> {
        let scale = factors.x.abs();
        let (signs, mirrors) = (factors / scale, (factors.x < 0.0) != (factors.y < 0.0));
        // Adding zero turns -0 into 0.
        let times = |p: Vec2, by: Vec2| Vec2::new(p.x * by.x, p.y * by.y) + Vec2::ZERO;
        let map = |p: Vec2| times(p, factors);
        let core = match self.view() {
            ShapeView::Point | ShapeView::Circle { .. } => Self::point(),
            ShapeView::Rectangle { width, height, .. } => {
                Self::rectangle(width * scale, height * scale)?
            }
            ShapeView::Polygon { points, holes, .. } => {
                let map_all = |ring: &[Vec2]| ring.iter().copied().map(map).collect();
                let holes = holes.iter().map(|hole| map_all(hole)).collect();
                Self::any_polygon(map_all(points), holes, self.scalings_after(scale))?
            }
            ShapeView::Segment { .. } | ShapeView::Capsule { .. } | ShapeView::Polyline { .. } => {
                (self.with_vertices(&map, mirrors)).expect("these are given by their vertices")?
            }
            ShapeView::TileMap { set, cells, .. } => cells.scaled(set, factors)?,
            ShapeView::Tiles {
                tile_size, cells, ..
            } => {
                let flip = |index: i32, sign: f64| if sign < 0.0 { !index } else { index };
                let cells = cells
                    .iter()
                    .map(|[x, y]| [flip(x, signs.x), flip(y, signs.y)]);
                Self::tiles(map(tile_size).abs(), cells)?
            }
            ShapeView::Compound { children, .. } => {
                let child = |(pose, shape): &(Pose, Self)| {
                    let rot = if mirrors {
                        pose.rot().inverse()
                    } else {
                        pose.rot()
                    };
                    Ok((Pose::new(map(pose.position()), rot), shape.mapped(factors)?))
                };
                Self::compound(children.iter().map(child).collect::<Result<Vec<_>>>()?)?
            }
            ShapeView::Line { a, b, .. } => Self::line(map(a), map(b))?,
            ShapeView::HalfPlane { point, normal, .. } => {
                Self::half_plane(map(point), times(normal, signs))?
            }
        };
        match self.radius() * scale {
            0.0 => Ok(core),
            radius => core.rounded(radius),
        }
    }

    /// How many more scalings a polygon is sure to survive. Underflow may cost it any number of digits.
    fn scalings_after(&self, scale: f64) -> u16 {
        match self.as_concave().map(|it| &it.recipe) {
            Some(Recipe::Polygon(it))
                if it.mesh.bounds.max_abs() * scale > tolerance::UNDERFLOW =>
            {
                it.scalings.saturating_sub(1)
            }
            _ => 0,
        }
    }
}
