//! The shortest move that parts the two shapes' convex hulls. It parts the shapes too, so no contact
//! need be deeper.
//!
//! No hull is built. The expanding polytope algorithm (EPA) asks only for each shape's farthest
//! vertex in a few directions, which a search of its outline gives.

use smallvec::SmallVec;

use super::element::Element;
use super::outlines::Outlines;
use super::segments::lowest;
use super::wedge::Way;
use crate::math::Vec2;
use crate::surface::Edge;

/// The most directions that are tried. Polygons take about ten, and an arc gains two bits with each.
const MOST_DIRECTIONS: usize = 64;

impl Outlines<'_> {
    /// The way out of the hulls, as a corner of each, if it is shorter than `depth`. One-sided edges
    /// are no part of a hull, since they may not push that way.
    #[cold]
    pub(super) fn out_of_hulls(&self, depth: f64) -> Option<Element> {
        let along = |outward: Vec2| {
            let (reference, incident) = (self.farthest(0, outward)?, self.farthest(1, -outward)?);
            Some(Element {
                side: 0,
                reference,
                corner: Some(Way::Backward),
                incident,
                way: Way::Backward,
                outward,
                height: (incident.start - reference.start).dot(outward),
            })
        };
        let touching_move = |it: &Element| {
            let radii = it.reference.radius + it.incident.radius;
            it.reference.start - it.incident.start + it.outward * radii
        };
        // Counter-clockwise. Each move within this polygon leaves the hulls overlapping.
        let mut moves = SmallVec::<[Vec2; MOST_DIRECTIONS]>::new();
        for outward in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            moves.push(touching_move(&along(outward)?));
        }
        let (mut best, mut least) = (None, depth - self.band);
        while moves.len() < MOST_DIRECTIONS {
            let side = |index: usize| {
                let (from, to) = (moves[index], moves[(index + 1) % moves.len()]);
                let outward = (from - to).perp().normalized()?;
                ((to - from).max_abs() > self.band).then_some((from.dot(outward), outward, index))
            };
            let sides = (0..moves.len()).filter_map(side);
            let (distance, outward, index) = sides.min_by(|a, b| a.0.total_cmp(&b.0))?;
            if distance >= least - self.slack {
                break;
            }
            let element = along(outward)?;
            if -element.separation() < least {
                (best, least) = (Some(element), -element.separation());
            }
            moves.insert(index + 1, touching_move(&element));
        }
        best
    }

    /// The edge, in the frame, at whose start a shape's surface lies farthest along a unit vector.
    fn farthest(&self, side: usize, direction: Vec2) -> Option<Edge> {
        let (outline, back) = (&self.each[side], self.relative.rot().inverse());
        let down = -[direction, back.apply(direction)][side];
        let (mut best, mut least) = (None, f64::INFINITY);
        let lower_bound = |bounds| lowest(bounds, down) - outline.greatest_radius();
        outline.search(least, lower_bound, |edge| {
            let height = edge.start.dot(down) - edge.radius;
            if height < least && !edge.is_one_sided() {
                (best, least) = (Some(*edge), height);
            }
            // Leaving out ties spares a walk along the whole of a level floor.
            least - self.edge_slack
        });
        best.map(|edge| self.framed(side, &edge))
    }
}
