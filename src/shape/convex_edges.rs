//! A convex core as a ring of edges.

use super::{Corner, Form};
use crate::math::Vec2;
use crate::surface::{Edge, EdgeKind, Part};

/// Counter-clockwise, with no vertex twice.
#[derive(Clone, Copy)]
pub(super) enum ConvexEdges<'a> {
    /// The first so many of four vertices about the origin: a point, a segment or a rectangle.
    Centered(Vec2, u32),
    Listed(&'a [Corner]),
}

impl<'a> ConvexEdges<'a> {
    #[inline]
    pub(super) fn of(form: &'a Form) -> Self {
        match form {
            Form::Convex(convex)
                if convex.corners.len() == 2
                    && convex.corners[0].vertex == convex.corners[1].vertex =>
            {
                Self::Listed(&convex.corners[..1])
            }
            Form::Convex(convex) => Self::Listed(&convex.corners),
            Form::Capsule(core) if core.half != Vec2::ZERO => Self::Centered(-core.half, 2),
            Form::Rectangle(core) if core.half != Vec2::ZERO => {
                let is_flat = core.half.x == 0.0 || core.half.y == 0.0;
                Self::Centered(
                    Vec2::new(core.half.x, -core.half.y),
                    if is_flat { 2 } else { 4 },
                )
            }
            _ => Self::Centered(Vec2::ZERO, 1),
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> u32 {
        match *self {
            Self::Centered(_, len) => len,
            Self::Listed(corners) => corners.len() as u32,
        }
    }

    #[inline(always)]
    pub(super) fn vertex(&self, id: u32) -> Vec2 {
        /// The signs that turn a rectangle's first vertex into each.
        const SIGNS: [[f64; 2]; 4] = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
        match *self {
            Self::Centered(first, len) => {
                let [x, y] = SIGNS[(id << u32::from(len == 2)) as usize % 4];
                Vec2::new(first.x * x, first.y * y)
            }
            Self::Listed(corners) => corners[id as usize].vertex,
        }
    }

    #[inline(always)]
    pub(super) fn edge(&self, id: u32) -> Edge {
        let last = self.len() - 1;
        let next = if id == last { 0 } else { id + 1 };
        let kind = match (last, id) {
            (2.., _) => EdgeKind::Solid,
            (_, 0) => EdgeKind::Front,
            _ => EdgeKind::Back,
        };
        Edge {
            id,
            next,
            prev: if id == 0 { last } else { id - 1 },
            seed: id == 0,
            ..Edge::new([self.vertex(id), self.vertex(next)], Part::Whole, kind)
        }
    }
}
