//! A sweep that sets aside enough edges of some rings to leave the rest apart, in O(n log n).
//!
//! It is Shamos and Hoey's: two edges that meet are first next to each other on the sweep line.
//! Such edges leave the line before it gets there, so its order never changes.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use crate::geometry::exact::{segments_meet, side};
use crate::geometry::hull::by_x_then_y;
use crate::math::Vec2;
use crate::surface::Edge;

/// Whether each edge is suspect. Two that are not share no point but the joint of neighbours, and
/// none is if that holds for all.
pub(super) fn suspects(edges: &[Edge]) -> Vec<bool> {
    let mut sweep = SweepLine {
        edges,
        line: BTreeSet::new(),
        suspect: vec![false; edges.len()],
    };
    let mut vertices: Vec<(Vec2, [u32; 2])> = (edges.iter())
        .map(|edge| (edge.start, [edge.prev, edge.id]))
        .collect();
    vertices.sort_unstable_by(|a, b| by_x_then_y(&a.0, &b.0));
    // An edge that ends at a repeated vertex is never on the line with one that starts there.
    for repeats in vertices.chunk_by(|a, b| a.0 == b.0) {
        for id in repeats[1..].iter().flat_map(|vertex| vertex.1) {
            sweep.suspect[id as usize] = true;
        }
    }
    for (vertex, ids) in vertices {
        let spans = ids.map(|id| Span::of(&edges[id as usize]));
        for span in spans.iter().filter(|span| span.last == vertex) {
            sweep.leave(span);
        }
        for span in spans.iter().filter(|span| span.first == vertex) {
            sweep.enter(span);
        }
    }
    sweep.suspect
}

struct SweepLine<'a> {
    edges: &'a [Edge],
    /// The edges that the line cuts, from the bottom up. None is suspect.
    line: BTreeSet<Span>,
    suspect: Vec<bool>,
}

impl SweepLine<'_> {
    fn enter(&mut self, span: &Span) {
        if self.suspect[span.id as usize] {
            return;
        }
        let mut beside = self.beside(span).into_iter().flatten();
        let is_clear = !beside.any(|other| self.clash(span, &other)) && self.line.insert(*span);
        self.suspect[span.id as usize] = !is_clear;
    }

    fn leave(&mut self, span: &Span) {
        if self.suspect[span.id as usize] {
            return;
        }
        self.line.remove(span);
        while let [Some(below), Some(above)] = self.beside(span)
            && self.clash(&below, &above)
        {
            self.line.remove(&above);
            self.suspect[above.id as usize] = true;
        }
    }

    fn beside(&self, span: &Span) -> [Option<Span>; 2] {
        let below = self.line.range(..span).next_back();
        let above = self.line.range((Excluded(span), Unbounded)).next();
        [below.copied(), above.copied()]
    }

    /// Neighbours that double back are left to the order, in which they tie.
    fn clash(&self, one: &Span, other: &Span) -> bool {
        let Edge { next, prev, .. } = self.edges[one.id as usize];
        ![next, prev].contains(&other.id)
            && segments_meet([one.first, one.last], [other.first, other.last])
    }
}

/// An edge with its ends in the order of the sweep: by x, then y.
#[derive(Clone, Copy)]
struct Span {
    first: Vec2,
    last: Vec2,
    id: u32,
}

impl Span {
    fn of(edge: &Edge) -> Self {
        let (first, last) = match by_x_then_y(&edge.start, &edge.end) {
            Ordering::Less => (edge.start, edge.end),
            _ => (edge.end, edge.start),
        };
        let id = edge.id;
        Self { first, last, id }
    }
}

/// Compares heights where the later of the two starts. They tie if it starts within the other, or
/// with it and in line.
impl Ord for Span {
    fn cmp(&self, other: &Self) -> Ordering {
        match by_x_then_y(&self.first, &other.first) {
            Ordering::Less => side(self.first, self.last, other.first).reverse(),
            Ordering::Greater => side(other.first, other.last, self.first),
            Ordering::Equal if self.id == other.id => Ordering::Equal,
            Ordering::Equal => side(other.first, other.last, self.last),
        }
    }
}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Span {}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::surface::{path_edges, push_ring};
    use crate::testing::seeded;

    /// Whether two edges share more than the joint of neighbours.
    fn meet(one: &Edge, other: &Edge) -> bool {
        let (along, onward) = (one.vector(), other.vector());
        match one.next == other.id || one.prev == other.id {
            true => along.cross(onward) == 0.0 && along.dot(onward) < 0.0,
            false => segments_meet(one.ends(), other.ends()),
        }
    }

    fn rings() -> impl Strategy<Value = Vec<Vec<[i32; 2]>>> {
        let ring = |reach: i32| vec([-reach..reach, -reach..reach], 3..3 + reach as usize);
        (2..20).prop_flat_map(move |reach| vec(ring(reach), 1..3))
    }

    proptest! {
        #![proptest_config(seeded(20_000))]

        #[test]
        fn of_two_edges_that_meet_one_is_suspect(rings in rings()) {
            let mut edges = Vec::new();
            for ring in rings {
                let points: Vec<Vec2> = ring.iter().map(|at| at.map(f64::from).into()).collect();
                push_ring(&mut edges, path_edges(&points, true, 0));
            }
            let suspect = suspects(&edges);
            let mut any = false;
            for (i, j) in (0..edges.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
                let meet = meet(&edges[i], &edges[j]);
                prop_assert!(!meet || suspect[i] || suspect[j]);
                any |= meet;
            }
            prop_assert_eq!(suspect.contains(&true), any);
        }
    }
}
