//! A chain segment as one convex shape sees it.

use crate::math::{Rot, Vec2, max};
use crate::surface::{ChainSegment, EdgeKind};

/// A segment that is within reach. Its place is from the convex shape's centre, along the world's axes.
#[derive(Clone, Copy)]
pub(super) struct NearSegment<'a> {
    pub segment: &'a ChainSegment,
    pub member: u32,
    pub rot: Rot,
    pub normal: Vec2,
    /// Of its line along the normal. It is below zero if the centre is in front.
    pub offset: f64,
    /// Cut to the reach, so that nothing farther shows.
    pub span: [f64; 2],
    /// Whether each end of the span is a vertex.
    pub is_vertex: [bool; 2],
    /// Whether it is within the margin by more than rounding, and whether it may be.
    pub is_sure: bool,
    pub is_close: bool,
}

impl NearSegment<'_> {
    #[inline(always)]
    pub(super) fn end(&self, end: usize) -> Vec2 {
        self.normal * self.offset + self.normal.perp() * self.span[end]
    }

    #[inline(always)]
    pub(super) fn distance_squared(&self, point: Vec2) -> f64 {
        let (height, along) = (
            self.normal.dot(point) - self.offset,
            self.normal.cross(point),
        );
        let beside = max(max(self.span[0] - along, along - self.span[1]), 0.0);
        height * height + beside * beside
    }

    /// The ends that are outside corners. Each vertex is named once, as the start of a segment, but
    /// nothing starts at the end of a one-sided line.
    #[inline(always)]
    pub(super) fn corners(&self) -> impl Iterator<Item = usize> {
        let ends = 0..1 + usize::from(self.segment.kind == EdgeKind::OneSided);
        ends.filter(|&end| self.is_vertex[end] && self.segment.turn(end) > 0.0)
    }

    /// The normal-cone test at an outside corner, for a vector whose end may be off by `error`.
    #[inline]
    pub(super) fn admits(&self, end: usize, vector: Vec2, error: f64) -> bool {
        let [before, after] = self.segment.cone(end).map(|it| self.rot.apply(it));
        let is_one_sided = self.segment.kind == EdgeKind::OneSided;
        (before.cross(vector) >= -error && vector.cross(after) >= -error)
            && (before.dot(after) <= 0.0 || vector.dot(before + after) > 0.0)
            && (!is_one_sided || vector.dot(self.normal) >= -error)
    }

    #[inline(always)]
    pub(super) fn feature(&self, end: Option<usize>) -> u32 {
        match end {
            Some(end) => self.segment.vertex_numbers[end].wrapping_mul(2),
            None => self.segment.number.wrapping_mul(2) | 1,
        }
    }
}
