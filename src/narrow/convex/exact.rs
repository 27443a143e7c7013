//! The exact test for two bounded convex shapes.

use smallvec::SmallVec;

use crate::geometry::exact::{ring_edges, ring_encloses, segments_within};
use crate::math::Vec2;
use crate::narrow::verdict::Measured;
use crate::shape::Posed;

/// Works on the posed vertices as plain rings, since rounding may have left them not quite convex.
pub(super) fn within(a: Posed<'_>, b: Posed<'_>, margin: f64, measured: &Measured) -> bool {
    let reach = a.shape.radius() + b.shape.radius() + margin;
    let (a, b) = (a.world_vertices(), b.world_vertices());
    let normal = measured.manifold.normal();
    let near_a = leading_edges(&a, normal, measured.band);
    let near_b = leading_edges(&b, -normal, measured.band);
    let meets = |&edge: &[Vec2; 2]| {
        near_b
            .iter()
            .any(|&other| segments_within(edge, other, reach))
    };
    near_a.iter().any(meets) || ring_encloses(&a, b[0]) || ring_encloses(&b, a[0])
}

/// The shapes are within `band` of just touching along `direction`, so only the edges that lead in
/// that direction can meet. Leaving out the rest keeps large hulls linear.
fn leading_edges(ring: &[Vec2], direction: Vec2, band: f64) -> SmallVec<[[Vec2; 2]; 8]> {
    let height = |vertex: &Vec2| (*vertex - ring[0]).dot(direction);
    let lead = ring.iter().map(height).fold(0.0, f64::max) - 4.0 * band;
    ring_edges(ring)
        .filter(|ends| ends.iter().any(|end| height(end) >= lead))
        .collect()
}
