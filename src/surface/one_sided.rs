//! What a one-sided edge stops. Casts, bullets, movers and characters all ask here.
//!
//! It stops a shape that comes to it from its front, and was not already part way through. A free
//! end asks more: the shape started wholly in front, or comes down on it steeply. So a shape that
//! is passing through one platform does not catch on the next.

use super::{Edge, EdgeKind};
use crate::math::{Pose, Vec2, max, tolerance};

/// A one-sided edge, and the normals that it can push along.
#[derive(Clone, Copy)]
pub(crate) struct OneSided {
    pub front: Vec2,
    /// A point of its front surface.
    point: Vec2,
    /// The sine of the turn to the next edge at each end, or `None` at a free end.
    turns: [Option<f64>; 2],
}

/// How a shape meets an edge, in the edge's space.
#[derive(Clone, Copy)]
pub(crate) struct Incidence {
    /// Out of the edge.
    pub normal: Vec2,
    /// Of the shape, and of any length.
    pub heading: Vec2,
    pub depth: f64,
    /// The shape's [`resting_depth`].
    pub resting: f64,
}

/// How deep a shape with this bounding radius may be in a one-sided edge, and still rest on it.
pub(crate) fn resting_depth(radius: f64, rounding: f64) -> f64 {
    tolerance::RESTING * 2.0 * radius + rounding
}

impl OneSided {
    /// `None` for any other edge. `neighbor` gives the next edge, or else the one before.
    #[inline]
    pub(crate) fn of(edge: &Edge, neighbor: impl Fn(bool) -> Edge) -> Option<Self> {
        let front = edge.is_one_sided().then(|| edge.normal())??;
        let turn = |next: Edge, sign: f64| {
            let normal = next.normal().filter(|_| next.kind == EdgeKind::OneSided)?;
            let sine = sign * front.cross(normal);
            let is_sharp = sine > 0.0 && front.dot(normal) < 0.0;
            Some(if is_sharp { 1.0 } else { max(sine, 0.0) })
        };
        Some(Self {
            front,
            point: edge.start + front * edge.radius,
            turns: [turn(neighbor(false), -1.0), turn(neighbor(true), 1.0)],
        })
    }

    pub(crate) fn posed(self, pose: Pose) -> Self {
        Self {
            front: pose.rot().apply(self.front),
            point: pose.apply(self.point),
            ..self
        }
    }

    /// `height` gives the least height of the shape, where it started, above a point along a normal.
    pub(crate) fn stops(&self, it: Incidence, height: impl FnOnce(Vec2, Vec2) -> f64) -> bool {
        if it.depth > it.resting || self.front.dot(it.normal) <= tolerance::SAME_FACE {
            return false;
        }
        let lean = self.front.cross(it.normal);
        let beyond_face = lean.abs() - tolerance::SAME_FACE;
        // An exact diagonal is steep for no caller, however it rounds.
        let sideways = it.heading.cross(self.front).abs() * (1.0 + tolerance::NEARLY_PARALLEL);
        let is_steep = -it.heading.dot(self.front) > sideways;
        beyond_face <= 0.0
            || match self.turns[usize::from(lean > 0.0)] {
                Some(turn) => beyond_face <= turn,
                None => is_steep || height(self.point, self.front) >= -it.resting,
            }
    }
}
