//! One directed piece of an outline.

use super::Part;
use crate::math::{Bounds, Pose, Vec2, max, min};

/// A square tile's corners, in the order of the sides that start at them.
pub(crate) const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// The ids below this are the sides of a square tile. The edges of a tile from a set count on from
/// it, and hold the numbers of their vertices in `prev` and `next`.
pub(crate) const FIRST_SHAPED_ID: u32 = 4;

/// An edge of a shape's core, directed so that the outside is on its right (with y up).
///
/// Only a lone point has an edge of no length, which is its own neighbour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub start: Vec2,
    pub end: Vec2,
    /// How far the surface lies beyond the core here.
    pub radius: f64,
    pub part: Part,
    /// The edge's position in its outline; for a tile, which of its sides it is.
    pub id: u32,
    pub(crate) next: u32,
    pub(crate) prev: u32,
    pub kind: EdgeKind,
    /// Every ring has at least one edge so marked.
    pub seed: bool,
    /// Whether an end has been moved along it, and so is no vertex.
    pub is_cut: bool,
}

/// What lies on an edge's left. A core with no area is a ring that runs there and back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    Solid,
    /// A lone point, or the front of a segment or polyline.
    Front,
    /// The twin of a `Front`. Skip it where direction does not matter.
    Back,
    /// The front of a one-sided polyline.
    OneSided,
    /// The twin of a `OneSided`. It is reached only as a neighbour, never by a search.
    Hidden,
}

impl EdgeKind {
    #[inline(always)]
    pub(crate) fn is_two_sided(self) -> bool {
        matches!(self, Self::Front | Self::Back)
    }
}

impl Edge {
    /// An edge that is not yet linked to any other.
    pub(crate) fn new([start, end]: [Vec2; 2], part: Part, kind: EdgeKind) -> Self {
        Self {
            start,
            end,
            radius: 0.0,
            part,
            id: 0,
            next: 0,
            prev: 0,
            kind,
            seed: false,
            is_cut: false,
        }
    }

    #[inline]
    pub(crate) fn ends(&self) -> [Vec2; 2] {
        [self.start, self.end]
    }

    #[inline]
    pub(crate) fn vector(&self) -> Vec2 {
        self.end - self.start
    }

    /// The outward unit normal, which a lone point lacks.
    #[inline]
    pub(crate) fn normal(&self) -> Option<Vec2> {
        (self.start - self.end).perp().normalized()
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::new(self.start, self.end)
    }

    #[inline]
    pub(crate) fn is_one_sided(&self) -> bool {
        matches!(self.kind, EdgeKind::OneSided | EdgeKind::Hidden)
    }

    /// Whether it is not the back of a one-sided edge.
    #[inline(always)]
    pub(crate) fn is_exposed(&self) -> bool {
        self.kind != EdgeKind::Hidden
    }

    /// The same edge with its start or end moved to a point of it.
    #[inline]
    pub(crate) fn cut_at(mut self, at_end: bool, point: Vec2) -> Self {
        let end = if at_end {
            &mut self.end
        } else {
            &mut self.start
        };
        self.is_cut = std::mem::replace(end, point) != point;
        self
    }

    /// The shares of its length between which it is in a box.
    pub(crate) fn clipped_to(&self, bounds: Bounds) -> Option<[f64; 2]> {
        self.bounds().intersects(bounds).then_some(())?;
        let (low, high, along) = (
            bounds.min - self.start,
            bounds.max - self.start,
            self.vector(),
        );
        let mut shares = [0.0, 1.0];
        for [low, high, along] in [[low.x, high.x, along.x], [low.y, high.y, along.y]] {
            if along != 0.0 {
                let (one, other) = (low / along, high / along);
                shares = [
                    max(shares[0], min(one, other)),
                    min(shares[1], max(one, other)),
                ];
            }
        }
        (shares[0] <= shares[1]).then_some(shares)
    }

    /// The same edge with its ends posed. It still leads to its neighbours, which come unposed.
    #[inline]
    pub(crate) fn posed(&self, pose: Pose) -> Self {
        Self {
            start: pose.apply(self.start),
            end: pose.apply(self.end),
            ..*self
        }
    }

    /// Tells the edges of one outline apart, and outlasts edits to a tile map.
    #[inline]
    pub(crate) fn key(&self) -> (Part, u32) {
        (self.part, self.id)
    }

    /// Whether the two have one [`key`](Self::key).
    #[inline(always)]
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.id == other.id && self.part == other.part
    }

    /// Names the edge in a feature id. Numbers may repeat, but not among near neighbours.
    pub(crate) fn number(&self) -> u32 {
        match self.part {
            Part::Tile(cell) => {
                (cell_number(cell).wrapping_mul(4) | (self.id % 4)) ^ ((self.id / 4) << 20)
            }
            _ => self.id,
        }
    }

    /// Names the edge's start or end, as its neighbour there would.
    pub(crate) fn vertex_number(&self, at_end: bool) -> u32 {
        match self.part {
            Part::Tile(_) if self.id >= FIRST_SHAPED_ID => {
                [self.prev, self.next][usize::from(at_end)]
            }
            Part::Tile([x, y]) => {
                let [dx, dy] = CORNERS[(self.id as usize + usize::from(at_end)) % 4];
                cell_number([x.wrapping_add(dx), y.wrapping_add(dy)])
            }
            _ if at_end => self.next,
            _ => self.id,
        }
    }

    pub(crate) fn reversed(self) -> Self {
        Self {
            start: self.end,
            end: self.start,
            ..self
        }
    }
}

pub(crate) fn cell_number([x, y]: [i32; 2]) -> u32 {
    x.wrapping_add(y.wrapping_mul(20_011)).cast_unsigned()
}
