//! From two edges that cross to the element that parts the outlines there.
//!
//! The moves that leave two edges crossing form a parallelogram. Past each of its sides the crossing
//! has slid onto the next edge, which has a parallelogram of its own:
//!
//! ```text
//!      +-------+=======+      o  no move, where the shapes are now
//!     /       /   ^   /       =  an element: past it, the crossing is gone and the shapes have parted
//!    /       /    o  /        -  a fold: past it, the crossing is gone but the shapes still overlap
//!   +-------+-------+         /  a seam between parallelograms: the crossing goes on
//! ```
//!
//! The search crosses seams, nearest first, as Dijkstra's does. Until it comes to an element or a
//! fold, the parallelograms cover a whole disc of moves. So the element that it ends at is no deeper
//! than the shortest way out.

use smallvec::SmallVec;

use super::element::Element;
use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::segments::closest_on;
use super::wedge::{Way, bend};
use crate::math::min;
use crate::shape::Edge;

/// The most parallelograms in one search. Past that, trying every element is quicker.
const MOST_CELLS: usize = 256;

/// The most sides that are tried once the nearest is known. Where two vertices meet, eight tie.
const MOST_TIES: usize = 12;

/// A side of a parallelogram: the edge of shape `side`, against one end of the other edge.
#[derive(Clone, Copy)]
struct Border {
    distance_squared: f64,
    cell: u16,
    side: u8,
    way: Way,
}

/// Its lists are kept from one search to the next.
#[derive(Default)]
pub(super) struct Search {
    cells: SmallVec<[[Edge; 2]; 8]>,
    frontier: SmallVec<[Border; 24]>,
}

impl Search {
    /// Visits the nearest element within a margin, and any that tie with it. It finds none if a fold
    /// is nearer. Each parallelogram after the first is taken from `budget`.
    pub(super) fn run(
        &mut self,
        outlines: &Outlines<'_>,
        pair: &EdgePair,
        margin: f64,
        budget: &mut usize,
        mut visit: impl FnMut(Element),
    ) {
        let turn =
            |[one, other]: &[Edge; 2]| bend(one.vector(), other.vector(), outlines.edge_slack);
        let with_ties = |distance: f64| (distance + outlines.slack) * (distance + outlines.slack);
        let orientation = turn(&pair.edges);
        // Parallel edges cover no moves at all.
        let mut limit = if orientation.is_eq() {
            with_ties(pair.closest.distance)
        } else {
            f64::INFINITY
        };
        self.cells.clear();
        self.frontier.clear();
        self.enter(pair.edges, None);

        let mut ties = 0..MOST_TIES;
        while let Some(Border {
            distance_squared,
            cell,
            side,
            way,
        }) = self.nearest(limit)
        {
            if limit < f64::INFINITY && ties.next().is_none() {
                return;
            }
            let (side, mut edges) = (usize::from(side), self.cells[usize::from(cell)]);
            let [face, incident] = [&edges[side], &edges[1 - side]];
            let (neighbor, wedge) = outlines.along_solid(1 - side, incident, way);
            let element = (face.is_exposed() && wedge.admits(outlines.against(face)))
                .then(|| Element::on_face(side, face, incident, way))
                .flatten()
                .filter(|element| element.separation() <= margin + outlines.slack);
            edges[1 - side] = neighbor;
            if let Some(element) = element {
                visit(element);
            } else if orientation.is_ne() && turn(&edges) != orientation.reverse() {
                let is_same = |it: &[Edge; 2]| {
                    SIDES
                        .iter()
                        .all(|&side| it[side].key() == edges[side].key())
                };
                if self.cells.iter().any(is_same) {
                    continue;
                }
                if *budget == 0 || self.cells.len() == MOST_CELLS {
                    return;
                }
                *budget -= 1;
                self.enter(edges, Some((side, way.reversed())));
                continue;
            }
            limit = min(limit, with_ties(distance_squared.sqrt()));
        }
    }

    /// Adds a parallelogram's sides to the frontier, but for the one that it was entered by.
    #[inline(always)]
    fn enter(&mut self, edges: [Edge; 2], entrance: Option<(usize, Way)>) {
        let cell = self.cells.len() as u16;
        for side in SIDES {
            for way in Way::BOTH {
                if entrance != Some((side, way)) {
                    let vertex = way.end(&edges[1 - side]);
                    let distance_squared =
                        (closest_on(edges[side].ends(), vertex) - vertex).length_squared();
                    self.frontier.push(Border {
                        distance_squared,
                        cell,
                        side: side as u8,
                        way,
                    });
                }
            }
        }
        self.cells.push(edges);
    }

    #[inline(always)]
    fn nearest(&mut self, limit: f64) -> Option<Border> {
        let (mut index, mut least) = (0, f64::INFINITY);
        for (other, border) in self.frontier.iter().enumerate() {
            if border.distance_squared < least {
                (index, least) = (other, border.distance_squared);
            }
        }
        (least <= limit && !self.frontier.is_empty()).then(|| self.frontier.swap_remove(index))
    }
}
