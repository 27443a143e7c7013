//! Two outlines in one space, the *frame*. It is that of the first, whose edges so need no posing.

use std::ops::ControlFlow;

use fearless_simd::Level as SimdLevel;
use smallvec::SmallVec;

use super::segments::closest_on;
use super::wedge::{Direction, Turn, Way, Wedge};
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::shape::{Outline, Posed};
use crate::surface::{Edge, EdgeKind};

/// The two shapes, as indices. Where something belongs to `side`, the other is `1 - side`.
pub(crate) const SIDES: [usize; 2] = [0, 1];

/// In bands. A crossing too slight to be plain leaves an end up to a band and a half from the other edge.
pub(crate) const DOUBT: f64 = 2.0;

pub(crate) struct Outlines<'a> {
    pub posed: [Posed<'a>; 2],
    pub each: [Outline<'a>; 2],
    /// From the second shape's space into the frame.
    pub relative: Pose,
    /// Lengths between the shapes that differ by less are equal.
    pub slack: f64,
    /// The same for lengths within one shape, which its position does not blur.
    pub edge_slack: f64,
    /// The most that a distance in the frame can differ from that of the posed vertices.
    pub band: f64,
    /// Whether one-sided edges let shapes through.
    pub is_sided: bool,
    pub simd: SimdLevel,
}

impl<'a> Outlines<'a> {
    /// By their boundaries, with no seams.
    #[inline(always)]
    pub(crate) fn new(posed: [Posed<'a>; 2]) -> Self {
        Self::of(
            posed,
            [
                posed[0].shape.exposed_edges(),
                posed[1].shape.exposed_edges(),
            ],
        )
    }

    /// By the edges for which touching is exact.
    #[inline(always)]
    pub(crate) fn exact(posed: [Posed<'a>; 2]) -> Self {
        Self::of(
            posed,
            [posed[0].shape.input_edges(), posed[1].shape.input_edges()],
        )
    }

    #[inline(always)]
    fn of(posed @ [first, second]: [Posed<'a>; 2], each: [Option<Outline<'a>>; 2]) -> Self {
        let [Some(one), Some(other)] = each else {
            unreachable!("both shapes are bounded");
        };
        let extent = |Posed { shape, .. }| {
            Posed {
                shape,
                pose: Pose::IDENTITY,
            }
            .max_abs()
        };
        let magnitude = first.max_abs() + second.max_abs();
        Self {
            posed,
            each: [one, other],
            relative: Pose::new(
                first.pose.apply_inverse(second.pose.position()),
                first.pose.rot().inverse() * second.pose.rot(),
            ),
            slack: tolerance::FLUSH * magnitude,
            edge_slack: tolerance::FLUSH * (extent(first) + extent(second)),
            band: tolerance::band(magnitude),
            is_sided: true,
            simd: SimdLevel::new(),
        }
    }

    /// From the frame into the world.
    pub(crate) fn frame(&self) -> Pose {
        self.posed[0].pose
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.each.iter().any(|outline| outline.bounds().is_empty())
    }

    /// From one shape's space into the other's.
    #[inline(always)]
    pub(crate) fn across(&self, side: usize) -> Pose {
        if side == 0 {
            self.relative.inverse()
        } else {
            self.relative
        }
    }

    /// The box about a shape's core, in the other shape's space.
    #[inline(always)]
    pub(crate) fn bounds_across(&self, side: usize) -> Bounds {
        self.each[side].bounds().posed(self.across(side))
    }

    #[inline(always)]
    pub(crate) fn framed(&self, side: usize, edge: &Edge) -> Edge {
        if side == 0 {
            *edge
        } else {
            edge.posed(self.relative)
        }
    }

    /// A point of the frame, in a shape's own space.
    pub(crate) fn local(&self, side: usize, point: Vec2) -> Vec2 {
        if side == 0 {
            point
        } else {
            self.relative.apply_inverse(point)
        }
    }

    /// The normal that a wedge must admit, to rest on a face.
    #[inline(always)]
    pub(crate) fn against(&self, face: &Edge) -> Direction {
        Direction {
            vector: face.vector().perp(),
            error: self.edge_slack,
        }
    }

    /// An edge's neighbour along the open space beside it, and the wedge between them, all in the
    /// frame. Solids that meet at a point make an inside corner, since nothing passes between them.
    #[inline(always)]
    pub(crate) fn along_outside(&self, side: usize, edge: &Edge, way: Way) -> (Edge, Wedge) {
        let neighbor = self.framed(side, &self.each[side].neighbor(edge, way == Way::Forward));
        (neighbor, Wedge::new(edge, way, &neighbor, self.edge_slack))
    }

    /// The same about the edge's own solid. Where solids meet at a point, each has its corner.
    #[inline(always)]
    pub(crate) fn along_solid(&self, side: usize, edge: &Edge, way: Way) -> (Edge, Wedge) {
        let neighbor = self.solid_neighbor(side, edge, way);
        (neighbor, Wedge::new(edge, way, &neighbor, self.edge_slack))
    }

    #[inline(always)]
    pub(super) fn solid_neighbor(&self, side: usize, edge: &Edge, way: Way) -> Edge {
        if self.each[side].may_pinch(true) && edge.kind == EdgeKind::Solid {
            return self.sharpest(side, edge, way);
        }
        self.along_outside(side, edge, way).0
    }

    /// Of the edges that may follow at a pinch, the one that turns most toward the solid.
    #[inline(never)]
    fn sharpest(&self, side: usize, edge: &Edge, way: Way) -> Edge {
        let mut best = self.along_outside(side, edge, way);
        if !self.each[side].may_pinch(best.1.turn == Turn::Reflex) {
            return best.0;
        }
        let angle =
            |it: &Wedge| libm::atan2(it.incoming.cross(it.outgoing), it.incoming.dot(it.outgoing));
        let (vertex, linked) = (way.end(&self.each[side].find(edge.key())), best.0.key());
        let near = Bounds::around(vertex, Vec2::splat(self.each[side].joint_reach()));
        let _ = self.each[side].overlapping::<()>(near, |other| {
            let is_alike = other.kind == EdgeKind::Solid && other.radius == edge.radius;
            if is_alike
                && near.contains(way.reversed().end(other))
                && other.key() != linked
                && other.key() != edge.key()
            {
                let other = self.framed(side, other);
                let wedge = Wedge::new(edge, way, &other, self.edge_slack);
                if angle(&wedge) > angle(&best.1) {
                    best = (other, wedge);
                }
            }
            ControlFlow::Continue(())
        });
        best.0
    }

    /// Whether a point of the frame is in a shape's solid core, or more than `depth` under its rounding.
    pub(crate) fn holds(&self, side: usize, point: Vec2, depth: f64) -> bool {
        let (outline, local) = (&self.each[side], self.local(side, point));
        let region = Bounds::around(local, Vec2::splat(outline.greatest_radius()));
        let found = outline.overlapping(region, |edge| {
            match !edge.is_one_sided()
                && closest_on(edge.ends(), local).distance(local) < edge.radius - depth
            {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        found.is_break() || outline.encloses(Pose::IDENTITY, local)
    }

    /// Whether a point of the frame is inside a layer of a shape's core, and not merely on its edge.
    /// A layer is the solid children of one radius.
    pub(crate) fn is_under_layer(&self, side: usize, point: Vec2) -> bool {
        let (outline, local) = (&self.each[side], self.local(side, point));
        let mut at_edge = SmallVec::<[f64; 4]>::new();
        let _ = outline.overlapping::<()>(Bounds::around(local, Vec2::splat(self.band)), |edge| {
            let is_on = closest_on(edge.ends(), local).distance(local) <= self.band;
            if is_on && edge.kind == EdgeKind::Solid && !at_edge.contains(&edge.radius) {
                at_edge.push(edge.radius);
            }
            ControlFlow::Continue(())
        });
        outline.rings_enclose(Pose::IDENTITY, local, |edge| {
            !at_edge.contains(&edge.radius)
        })
    }

    pub(crate) fn has_layers(&self) -> bool {
        self.is_layered(0) || self.is_layered(1)
    }

    /// Whether some of a compound's boundary may lie inside it, because its children's radii differ.
    pub(crate) fn is_layered(&self, side: usize) -> bool {
        self.posed[side]
            .shape
            .as_concave()
            .is_some_and(|shape| shape.is_layered())
    }
}
