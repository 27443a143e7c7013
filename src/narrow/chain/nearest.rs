//! How far a point is from some chain segments, and on which side.

use super::Solid;
use crate::math::{Vec2, max, min, tolerance};
use crate::surface::{ChainSegment, EdgeKind};

#[derive(Clone, Copy)]
pub(crate) struct NearestSegment {
    /// The squares of the distances to the nearest segment, and to the nearest solid one.
    any: f64,
    solid: f64,
    is_in_front: bool,
    greatest_radius: f64,
}

impl NearestSegment {
    pub(crate) const NONE: Self = Self {
        any: f64::INFINITY,
        solid: f64::INFINITY,
        is_in_front: false,
        greatest_radius: 0.0,
    };

    /// Takes in some segments, and the point in their space.
    #[inline]
    pub(crate) fn with(mut self, point: Vec2, segments: &[ChainSegment]) -> Self {
        crate::counter::count(segments.len());
        let mut nearest = None;
        for segment in segments {
            let squared = segment.distance_squared(point);
            let is_nearest = (squared < self.solid) & (segment.kind == EdgeKind::Solid);
            (self.solid, nearest) = std::hint::select_unpredictable(
                is_nearest,
                (squared, Some(segment)),
                (self.solid, nearest),
            );
            self.any = min(self.any, squared);
            self.greatest_radius = max(self.greatest_radius, segment.radius);
        }
        if let Some(segment) = nearest {
            let (own, offset) = (segment.normal, point - segment.base);
            let along = own.cross(offset);
            let end = usize::from(along > segment.span[0]);
            let from_vertex = offset - own.perp() * segment.span[end];
            self.is_in_front = match segment.span[0] <= along && along <= segment.span[1] {
                true => own.dot(offset) > 0.0,
                // At a vertex, the sum of the two normals tells the side.
                false => {
                    (own + segment.neighbors[end]).dot(from_vertex)
                        > tolerance::ALONG * from_vertex.max_abs()
                }
            };
        }
        self
    }

    /// No surface is nearer than this.
    #[inline]
    pub(crate) fn distance(&self) -> f64 {
        self.any.sqrt() - self.greatest_radius
    }

    /// Whether the point is outside the solid, if the segments tell.
    #[inline]
    pub(crate) fn is_outside(&self, solid: Solid) -> Option<bool> {
        match self.solid < solid.known * solid.known {
            true => Some(self.is_in_front),
            false => solid.is_outside.then_some(true),
        }
    }
}
