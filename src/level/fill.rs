//! The area of a polygon that touches or crosses itself. Tiled fills it by the even-odd rule.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::solver::Solver;
use i_overlay::float::overlay::OverlayOptions;
use i_overlay::float::simplify::SimplifyShape;

use super::budget::{Budget, cost};
use super::error::{LevelError, Result};
use crate::{Shape, Vec2};

/// Its regions, or else a line if it encloses nothing.
pub(super) fn shapes(points: &[Vec2], budget: &Budget) -> Result<Vec<Shape>> {
    // A scribble may cross itself as often as the square of its length, so count that first.
    budget.spend(points.len(), points.len())?;
    let edge = |index: usize| [points[index], points[(index + 1) % points.len()]];
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        ((b - a).cross(c - a) > 0.0) != ((b - a).cross(d - a) > 0.0)
    };
    for (index, own) in (0..points.len()).map(edge).enumerate() {
        let earlier = points[..index].windows(2).map(|it| [it[0], it[1]]);
        let crossings = earlier
            .filter(|&it| parts(own, it) && parts(it, own))
            .count();
        // Each may add a region, which is a shape of its own.
        budget.spend(crossings, 32 * cost::RECORD)?;
    }

    let outline = Vec::from_iter(points.iter().map(|it| [it.x, it.y]));
    let regions =
        outline.simplify_shape_custom(FillRule::EvenOdd, OverlayOptions::ogc(), Solver::AUTO);
    let region = |rings: &Vec<Vec<[f64; 2]>>| {
        Shape::polygon_with_holes(rings[0].clone(), rings[1..].iter().cloned())
    };
    let shapes: crate::error::Result<_> = match regions.is_empty() {
        true => Shape::closed_polyline(points).map(|line| vec![line]),
        false => regions.iter().map(region).collect(),
    };
    shapes.map_err(LevelError::new)
}
