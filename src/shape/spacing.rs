//! A quick proof that a polygon's edges keep well apart, which serves for nearly all. It compares
//! the boxes of short runs of edges, and gives up where those are tangled.

use smallvec::SmallVec;

use super::outline::sifted_indices;
use crate::math::tree::{STOP, Tree, meeting};
use crate::math::{Bounds, Vec2, max, min, tolerance};
use crate::surface::Edge;

/// In rounding bands: how far apart the edges must be.
const ROOM: f64 = 16.0;
/// Each scaling moves a vertex by under a 256th of a band, so they stay apart through this many.
pub(super) const SAFE_SCALINGS: u16 = 1024;
const RUN: usize = 16;
/// A sweep is quicker than comparing each run with more others than this.
const MOST_MEETINGS: usize = 16;

/// Whether the edges surely share no point but the joints of neighbours, with room to spare.
pub(super) fn are_well_apart(edges: &[Edge], bounds: Bounds) -> bool {
    let room = ROOM * tolerance::band(bounds.max_abs());
    let doubles_back = |edge: &Edge| {
        let (from, to) = (edge.vector(), edges[edge.next as usize].vector());
        (from.dot(to) <= 0.0) & (from.cross(to).abs() <= room * (taxicab(from) + taxicab(to)))
    };
    if edges.iter().any(doubles_back) {
        return false;
    }
    let boxes =
        SmallVec::<[Bounds; 2 * RUN]>::from_iter(edges.iter().map(|it| it.bounds().grown(room)));
    // Whether an edge is apart from those in a range of later ones.
    let is_apart = |own: usize, from: usize, to: usize| {
        let (edge, region) = (&edges[own], boxes[own]);
        let others = boxes.get(from..to.min(boxes.len())).unwrap_or_default();
        sifted_indices(others, |it| it.intersects(region)).all(|index| {
            let other = &edges[from + index];
            [edge.next, edge.prev].contains(&other.id)
                || is_beside(edge, other, room)
                || is_beside(other, edge, room)
        })
    };
    if !(0..edges.len()).all(|own| is_apart(own, own + 2, own - own % RUN + RUN)) {
        return false;
    }
    if edges.len() <= RUN {
        return true;
    }
    let runs = Vec::from_iter(
        boxes
            .chunks(RUN)
            .map(|it| it.iter().copied().fold(Bounds::EMPTY, Bounds::union)),
    );
    let (tree, mut budget) = (Tree::new(&runs), MOST_MEETINGS * runs.len());
    runs.iter()
        .zip(boxes.chunks(RUN))
        .enumerate()
        .all(|(run, (&region, own))| {
            let mut limit = 0.0;
            tree.search(limit, meeting(region), |other, _| {
                let (first, other) = (other as usize * RUN, runs[other as usize]);
                if first > run * RUN && other.intersects(region) {
                    budget = budget.saturating_sub(1);
                    let mut near = sifted_indices(own, |it| it.intersects(other));
                    if budget == 0
                        || !near.all(|index| is_apart(run * RUN + index, first, first + RUN))
                    {
                        limit = STOP;
                    }
                }
                limit
            });
            limit != STOP
        })
}

/// Whether all of `other` is on one side of an edge's line, by more than `room`.
fn is_beside(edge: &Edge, other: &Edge, room: f64) -> bool {
    let along = edge.vector();
    let [from, to] = other.ends().map(|end| along.cross(end - edge.start));
    max(min(from, to), -max(from, to)) > room * taxicab(along) + f64::MIN_POSITIVE
}

fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::shape::sweep_line::suspects;
    use crate::surface::{path_edges, push_ring};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        /// A ring on a lattice with a few vertices out of place, which it may or may not survive.
        #[test]
        fn it_agrees_with_the_sweep(count in 3..70_u32, moves in vec((0..70_usize, [-9..9, -9..9]), 0..3)) {
            let on_circle = |it| crate::Rot::from_degrees(360.0 * f64::from(it) / f64::from(count)).apply([8.0, 0.0]);
            let mut points = Vec::from_iter((0..count).map(on_circle).map(|it| Vec2::new(it.x.round(), it.y.round())));
            for (index, to) in moves {
                points[index % count as usize] = to.map(f64::from).into();
            }
            let mut edges = Vec::new();
            push_ring(&mut edges, path_edges(&points, true, 0));
            prop_assert_eq!(are_well_apart(&edges, Bounds::of_points(points)), !suspects(&edges).contains(&true));
        }
    }
}
