//! An exposed edge in the form that shallow contacts need.

use super::{Edge, EdgeKind, Part};
use crate::math::{Vec2, max};

/// A stretch of an edge that knows its neighbours' normals, as a chain segment does in Box2D. It is
/// in its own shape's space.
#[derive(Clone, Copy)]
// What tells that it is far fills one cache line.
#[repr(C, align(64))]
pub(crate) struct ChainSegment {
    /// The start of the whole edge. Heights are measured from it, so no cut shows in them.
    pub base: Vec2,
    pub normal: Vec2,
    /// Its start and end, as distances from `base`.
    pub span: [f64; 2],
    pub radius: f64,
    /// The greatest coordinate of the whole edge.
    pub magnitude: f64,
    /// The normals before its start and after its end. At a free end, that is its own reversed.
    pub neighbors: [Vec2; 2],
    /// A lone point is `Hidden`, since it has no face.
    pub kind: EdgeKind,
    pub part: Part,
    /// The numbers of the edge, and of its two vertices, in a feature id.
    pub number: u32,
    pub vertex_numbers: [u32; 2],
}

impl ChainSegment {
    #[inline]
    pub(crate) fn new(edge: &Edge, neighbors: [Edge; 2]) -> Self {
        let (kind, normal) =
            (edge.normal()).map_or((EdgeKind::Hidden, Vec2::Y), |it| (edge.kind, it));
        Self {
            base: edge.start,
            normal,
            span: [0.0, normal.cross(edge.vector())],
            radius: edge.radius,
            magnitude: edge.bounds().max_abs(),
            neighbors: neighbors.map(|it| it.normal().unwrap_or(-normal)),
            kind,
            part: edge.part,
            number: edge.number(),
            vertex_numbers: [edge.vertex_number(false), edge.vertex_number(true)],
        }
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec2) -> f64 {
        let (height, along) = (
            self.normal.dot(point - self.base),
            self.normal.cross(point - self.base),
        );
        let beside = max(max(self.span[0] - along, along - self.span[1]), 0.0);
        height * height + beside * beside
    }

    /// The normals before and after its start (0) or its end (1). Between them lies the normal cone.
    #[inline(always)]
    pub(crate) fn cone(&self, end: usize) -> [Vec2; 2] {
        match end {
            0 => [self.neighbors[0], self.normal],
            _ => [self.normal, self.neighbors[1]],
        }
    }

    #[inline(always)]
    pub(crate) fn is_free_end(&self, end: usize) -> bool {
        self.neighbors[end] == -self.normal
    }

    /// The sine of the turn at an end, which is above zero at an outside corner. A free end gives 1.
    #[inline(always)]
    pub(crate) fn turn(&self, end: usize) -> f64 {
        let [before, after] = self.cone(end);
        if self.is_free_end(end) {
            1.0
        } else {
            before.cross(after)
        }
    }
}
