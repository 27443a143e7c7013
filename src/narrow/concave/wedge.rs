//! The solid about a vertex. This is the one place that says what a corner is, and what can rest on it.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::math::{Vec2, tolerance};
use crate::surface::{Edge, EdgeKind};

/// A way along an outline.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Backward,
    Forward,
}

impl Way {
    pub(crate) const BOTH: [Self; 2] = [Self::Backward, Self::Forward];

    /// Names each vertex once, as the start of an edge. A search never comes to the back of a
    /// one-sided edge, which would name its other end.
    #[inline(always)]
    pub(crate) fn to_vertices_of(edge: &Edge) -> &'static [Self] {
        &Self::BOTH[..1 + usize::from(edge.is_one_sided())]
    }

    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The end of an edge that this way leads to.
    #[inline(always)]
    pub(crate) fn end(self, edge: &Edge) -> Vec2 {
        *select_unpredictable(self == Self::Forward, &edge.end, &edge.start)
    }
}

/// A vector of any length, whose end may be off by `error`.
#[derive(Clone, Copy)]
pub(crate) struct Direction {
    pub vector: Vec2,
    pub error: f64,
}

impl Direction {
    /// For a unit vector that comes from a move.
    pub(crate) fn of_move(vector: Vec2) -> Self {
        let error = tolerance::ALONG;
        Self { vector, error }
    }

    pub(crate) fn reversed(self) -> Self {
        Self {
            vector: -self.vector,
            ..self
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    /// The tip of a segment or polyline counts too, as does a lone point.
    Convex,
    Flat,
    Reflex,
}

/// A vertex and the edges that meet there. The solid is to their left.
#[derive(Clone, Copy)]
pub(crate) struct Wedge {
    pub incoming: Vec2,
    pub outgoing: Vec2,
    pub turn: Turn,
    kinds: [EdgeKind; 2],
    /// How far rounding may have moved each vertex.
    slack: f64,
}

impl Wedge {
    /// Where `edge` meets its neighbour one way.
    #[inline(always)]
    pub(crate) fn new(edge: &Edge, way: Way, neighbor: &Edge, slack: f64) -> Self {
        let [before, after] = if way == Way::Forward {
            [edge, neighbor]
        } else {
            [neighbor, edge]
        };
        let (incoming, outgoing) = (before.vector(), after.vector());
        let turn = match bend(incoming, outgoing, slack) {
            Ordering::Less => Turn::Reflex,
            Ordering::Equal if incoming.dot(outgoing) > 0.0 => Turn::Flat,
            _ => Turn::Convex,
        };
        Self {
            incoming,
            outgoing,
            turn,
            kinds: [before.kind, after.kind],
            slack,
        }
    }

    /// The normal-cone test: whether the outline has this outward normal here. A one-sided edge has
    /// none toward its back.
    #[inline(always)]
    pub(crate) fn admits(&self, normal: Direction) -> bool {
        let is_forward = |edge: Vec2| normal.vector.cross(edge) >= -self.tolerance(normal, edge);
        self.is_clear_of(normal)
            && match self.kinds {
                [EdgeKind::Hidden, EdgeKind::Hidden] => false,
                [EdgeKind::Hidden, _] => is_forward(self.outgoing),
                [_, EdgeKind::Hidden] => is_forward(self.incoming),
                _ => true,
            }
    }

    /// Whether nothing of it lies beyond the vertex in a direction.
    #[inline(always)]
    pub(crate) fn is_clear_of(&self, direction: Direction) -> bool {
        let (
            Self {
                incoming, outgoing, ..
            },
            vector,
        ) = (*self, direction.vector);
        (vector.dot(incoming) >= -self.tolerance(direction, incoming))
            & (vector.dot(outgoing) <= self.tolerance(direction, outgoing))
            & (self.turn != Turn::Reflex)
            // A blunt corner has an inward side too. Both edges tell it, since at a right angle
            // one may lie along the direction.
            & ((incoming.dot(outgoing) <= 0.0) | (vector.cross(incoming + outgoing) > 0.0))
    }

    /// How far rounding may change the product of a direction and an edge.
    #[inline(always)]
    fn tolerance(&self, direction: Direction, edge: Vec2) -> f64 {
        direction.error * taxicab(edge) + self.slack * taxicab(direction.vector)
    }

    /// Whether the point at this offset from the vertex is more than `depth` inside the solid.
    pub(crate) fn holds(&self, offset: Vec2, depth: f64) -> bool {
        let is_left =
            |edge: Vec2| edge.cross(offset) > depth * taxicab(edge) + self.slack * taxicab(offset);
        self.kinds[0] == EdgeKind::Solid
            && match self.turn {
                Turn::Reflex => is_left(self.incoming) || is_left(self.outgoing),
                _ => is_left(self.incoming) && is_left(self.outgoing),
            }
    }

    /// Whether it is a point or a bare line that runs along `along`, and so is on neither side of that.
    pub(crate) fn lies_along(&self, along: Vec2) -> bool {
        let is_along = |edge| bend(edge, along, self.slack).is_eq();
        self.kinds[0].is_two_sided() && is_along(self.incoming) && is_along(self.outgoing)
    }

    /// At the free end of a one-sided polyline, the edge that shows.
    pub(crate) fn one_sided_tip(&self) -> Option<Vec2> {
        match self.kinds {
            [EdgeKind::Hidden, EdgeKind::OneSided] => Some(self.outgoing),
            [EdgeKind::OneSided, EdgeKind::Hidden] => Some(self.incoming),
            _ => None,
        }
    }
}

/// How `to` is turned from `from`: `Greater` is to the left, and `Equal` is parallel once either's
/// ends may move by `slack`.
#[inline(always)]
pub(crate) fn bend(from: Vec2, to: Vec2, slack: f64) -> Ordering {
    let (cross, tolerance) = (from.cross(to), slack * (taxicab(from) + taxicab(to)));
    (cross > tolerance).cmp(&(cross < -tolerance))
}

#[inline(always)]
pub(crate) fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}
