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
use crate::shape::{Outline, ShapeView};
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
        let up = -[direction, back.apply(direction)][side];
        let mut best = lowest_start(outline, up, self.edge_slack)?;
        // A weld has edges only within a window, but its members there are whole.
        if outline.is_partial()
            && let ShapeView::Compound { children, .. } = self.posed[side].shape.view()
        {
            for (pose, child) in children {
                let own_up = pose.rot().inverse().apply(up);
                let edge = child
                    .exposed_edges()
                    .and_then(|it| lowest_start(&it, own_up, self.edge_slack));
                if let Some(edge) = edge.map(|it| it.posed(*pose))
                    && height(&edge, up) < height(&best, up)
                {
                    (best.start, best.end, best.radius) = (edge.start, edge.end, edge.radius);
                }
            }
        }
        Some(self.framed(side, &best))
    }
}

fn height(edge: &Edge, up: Vec2) -> f64 {
    edge.start.dot(up) - edge.radius
}

fn lowest_start(outline: &Outline<'_>, up: Vec2, slack: f64) -> Option<Edge> {
    let (mut best, mut least) = (None, f64::INFINITY);
    let lower_bound = |bounds| lowest(bounds, up) - outline.greatest_radius();
    outline.search(least, lower_bound, |edge| {
        if height(edge, up) < least && !edge.is_one_sided() {
            (best, least) = (Some(*edge), height(edge, up));
        }
        // Leaving out ties spares a walk along the whole of a level floor.
        least - slack
    });
    best
}
