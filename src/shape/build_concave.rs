//! The constructors of the shapes that need not be convex.

use std::sync::Arc;

use super::build::at_least;
use super::compound::Compound;
use super::concave::{Polyline, Recipe};
use super::convex::ConvexRing;
use super::{Shape, ShapeView, rings};
use crate::error::{Error, Result};
use crate::math::{Pose, Vec2, check};
use crate::surface::{MAX_EDGES, Mesh, polyline_edges};

impl Shape {
    /// The solid polygon with this outline, convex or not.
    ///
    /// Either winding will do, and so will a repeated first point and repeated or collinear
    /// vertices.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit, or the outline encloses nothing, crosses
    /// or touches itself, or has more than 2²³ points.
    pub fn polygon(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self> {
        Self::polygon_with_holes(points, [[Vec2::ZERO; 0]; 0])
    }

    /// A [polygon](Self::polygon) with holes, which may touch the outline and each other at points.
    ///
    /// ```
    /// # use hitgrid::Shape;
    /// let square = |half: f64| [[-half, -half], [half, -half], [half, half], [-half, half]];
    /// let frame = Shape::polygon_with_holes(square(2.0), [square(1.0)])?;
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a ring would not do as a polygon, two rings cross or share a stretch, or a hole is
    /// outside the outline or inside another hole.
    pub fn polygon_with_holes(
        points: impl IntoIterator<Item: Into<Vec2>>,
        holes: impl IntoIterator<Item: IntoIterator<Item: Into<Vec2>>>,
    ) -> Result<Self> {
        let points = Vec::from_iter(points.into_iter().map(Into::into));
        let holes = holes
            .into_iter()
            .map(|hole| hole.into_iter().map(Into::into).collect());
        Self::any_polygon(points, holes.collect(), 0)
    }

    /// With any [`scalings`](super::concave::Polygon::scalings), its rings are not checked.
    pub(super) fn any_polygon(
        points: Vec<Vec2>,
        holes: Vec<Vec<Vec2>>,
        scalings: u16,
    ) -> Result<Self> {
        let check = |name, ring: &[Vec2]| {
            ring.iter()
                .try_for_each(|&p| check::point(name, p).map(drop))
        };
        check("a vertex coordinate", &points)?;
        (holes.iter()).try_for_each(|hole| check("a hole's vertex coordinate", hole))?;
        at_least("vertices", points.len(), 3)?;
        few_enough(points.len() + holes.iter().map(Vec::len).sum::<usize>())?;
        if holes.is_empty()
            && let Some(ring) = ConvexRing::of(&points)
        {
            return Ok(Self::convex(points.into(), ring));
        }
        let polygon = rings::polygon(points, holes, scalings)?;
        Ok(Recipe::Polygon(Arc::new(polygon)).into_shape())
    }

    /// The segments from each point to the next. It has no inside, and may cross itself.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit, or there are fewer than 2 points or more
    /// than 2²³.
    pub fn polyline(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self> {
        Self::any_polyline(points, false, false)
    }

    /// A [polyline](Self::polyline) that returns to its first point. It is hollow.
    ///
    /// # Errors
    /// As for [`Shape::polyline`].
    pub fn closed_polyline(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self> {
        Self::any_polyline(points, true, false)
    }

    /// This segment or polyline, with each edge colliding only with shapes whose centre is not behind it.
    ///
    /// The front is left of the direction of travel, so points listed toward +x face +y.
    ///
    /// # Errors
    /// If the shape is not a segment, capsule or polyline.
    pub fn one_sided(&self) -> Result<Self> {
        let core = match self.view() {
            ShapeView::Polyline { points, closed, .. } => Self::any_polyline(points, closed, true),
            ShapeView::Segment { a, b } | ShapeView::Capsule { a, b, .. } => {
                Self::any_polyline([a, b], false, true)
            }
            _ => Err(Error::WrongShape {
                needed: "a segment or a polyline",
            }),
        };
        core?.rounded(self.radius())
    }

    /// The union of posed children, which may be concave, overlap or lie apart.
    ///
    /// # Errors
    /// If there are no children, one is a line or half-plane, a pose is not finite or puts a vertex
    /// past the limit, compounds nest more than 32 deep, or there are more than 2²⁴ edges in all.
    pub fn compound(children: impl IntoIterator<Item = (Pose, Self)>) -> Result<Self> {
        Ok(Recipe::Compound(Arc::new(Compound::new(children)?)).into_shape())
    }

    pub(crate) fn any_polyline(
        points: impl IntoIterator<Item: Into<Vec2>>,
        closed: bool,
        one_sided: bool,
    ) -> Result<Self> {
        let points = check::points("a vertex coordinate", points)?;
        at_least("points", points.len(), 2)?;
        few_enough(points.len())?;
        let polyline = Polyline {
            mesh: Mesh::new(polyline_edges(&points, closed, one_sided)),
            points,
            closed,
            one_sided,
        };
        Ok(Recipe::Polyline(Arc::new(polyline)).into_shape())
    }
}

pub(super) fn few_enough(points: usize) -> Result<()> {
    let (name, limit) = ("points in a shape", MAX_EDGES / 2);
    if points > limit {
        return Err(Error::TooMany { name, limit });
    }
    Ok(())
}
