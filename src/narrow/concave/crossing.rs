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

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::element::Element;
use super::near::EdgePair;
use super::outlines::Outlines;
use super::wedge::{Way, Wedge, bend};
use crate::math::{Vec2, max, min};
use crate::surface::Edge;

/// The most parallelograms in one search. Past that, trying every element is quicker.
const MOST_PARALLELOGRAMS: usize = 256;

/// The most sides that are tried once the nearest is known. Where two vertices meet, eight tie.
const MOST_TIES: usize = 12;

/// A parallelogram.
#[derive(Clone, Copy)]
struct Parallelogram {
    /// The squared distance to each side, or infinity once that is passed. Side `[shape][end]` is
    /// the edge of that shape, against that end of the other edge.
    sides: [[f64; 2]; 2],
    /// Their positions in [`CrossingSearch::edges`].
    edges: [usize; 2],
}

/// Its lists are kept from one search to the next.
pub(super) struct CrossingSearch {
    cells: SmallVec<[Parallelogram; 16]>,
    edges: SmallVec<[Edge; 16]>,
}

impl CrossingSearch {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            cells: SmallVec::new(),
            edges: SmallVec::new(),
        }
    }

    /// Visits the nearest element within a margin, and any that tie with it. It finds none if a fold
    /// is nearer. Each parallelogram after the first is taken from `budget`.
    pub(super) fn run(
        &mut self,
        outlines: &Outlines<'_>,
        pair: &EdgePair,
        margin: f64,
        budget: &mut usize,
        mut visit: impl FnMut(&Element),
    ) {
        let turn =
            |one: &Edge, other: &Edge| bend(one.vector(), other.vector(), outlines.edge_slack);
        let with_ties = |distance: f64| (distance + outlines.slack) * (distance + outlines.slack);
        let [one, other] = &pair.edges;
        let orientation = turn(one, other);
        // Parallel edges cover no moves at all.
        let mut limit = if orientation.is_eq() {
            with_ties(pair.closest.distance)
        } else {
            f64::MAX
        };
        self.cells.clear();
        self.edges.clear();
        self.edges.push(pair.edges[0]);
        self.edges.push(pair.edges[1]);
        self.cells.push(Parallelogram {
            sides: [distances(one, other), distances(other, one)],
            edges: [0, 1],
        });

        // A side may be nearer than the seam that led to it, and is then reached only at the seam.
        let (mut reached, mut ties) = (0.0, 0..MOST_TIES);
        loop {
            let (distance_squared, index) = self.take_nearest();
            if distance_squared > limit || (limit < f64::MAX && ties.next().is_none()) {
                return;
            }
            debug_assert_eq!(
                self.edges.len(),
                self.cells.len() + 1,
                "each seam brings one edge"
            );
            reached = max(reached, distance_squared);
            let (mut own, side, way) = (
                self.cells[index / 4].edges,
                index / 2 % 2,
                Way::BOTH[index % 2],
            );
            let [face, incident] = [&self.edges[own[side]], &self.edges[own[1 - side]]];
            let neighbor = outlines.solid_neighbor(1 - side, incident, way);
            let (before, after) = (
                [orientation, orientation.reverse()][side],
                turn(face, &neighbor),
            );
            let wedge = || Wedge::new(incident, way, &neighbor, outlines.edge_slack);
            // An outline that goes on through the face has no corner to rest on it.
            if (after != before || before.is_eq())
                && face.is_exposed() & wedge().admits(outlines.against(face))
                && let Some(element) = Element::on_face(side, face, incident, way)
                && element.separation() <= margin + outlines.slack
            {
                visit(&element);
            } else if before.is_ne() && after != before.reverse() {
                let is_same = |it: &Parallelogram| {
                    self.edges[it.edges[1 - side]].is(&neighbor)
                        && self.edges[it.edges[side]].is(face)
                };
                if self.cells.iter().any(is_same) {
                    continue;
                }
                if *budget == 0 || self.cells.len() == MOST_PARALLELOGRAMS {
                    return;
                }
                let mut sides = [[f64::INFINITY; 2]; 2];
                sides[side][way as usize] = distances(face, &neighbor)[way as usize];
                (sides[1 - side], own[1 - side]) = (distances(&neighbor, face), self.edges.len());
                self.edges.push(neighbor);
                self.cells.push(Parallelogram { sides, edges: own });
                *budget -= 1;
                continue;
            }
            limit = min(limit, with_ties(reached.sqrt()));
        }
    }

    /// The squared distance and the number of the nearest side that is not yet passed.
    #[inline(always)]
    fn take_nearest(&mut self) -> (f64, usize) {
        // The bits of a square are in its order, and the choice then needs no branch.
        let nearer = |a: (u64, usize), b: (u64, usize)| select_unpredictable(b.0 < a.0, b, a);
        let (cells, mut best) = (&mut self.cells[..], (f64::INFINITY.to_bits(), 0));
        for (index, cell) in cells.iter().enumerate() {
            let side = |side: usize| (cell.sides[side / 2][side % 2].to_bits(), 4 * index + side);
            best = nearer(
                best,
                nearer(nearer(side(0), side(1)), nearer(side(2), side(3))),
            );
        }
        cells[best.1 / 4].sides[best.1 / 2 % 2][best.1 % 2] = f64::INFINITY;
        (f64::from_bits(best.0), best.1)
    }
}

/// The squared distances from a face to the ends of an edge.
#[inline(always)]
fn distances(face: &Edge, incident: &Edge) -> [f64; 2] {
    let along = face.vector();
    let inverse = 1.0 / max(along.length_squared(), f64::MIN_POSITIVE);
    let square = |offset: Vec2| {
        let share = min(max(offset.dot(along) * inverse, 0.0), 1.0);
        (offset - along * share).length_squared()
    };
    [
        square(incident.start - face.start),
        square(incident.end - face.start),
    ]
}
