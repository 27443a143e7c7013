//! The convex pieces of a posed shape: the whole of a convex one, or the edges of a concave one.

use std::ops::ControlFlow;

use smallvec::{SmallVec, smallvec};

use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::{Outline, Posed};
use crate::surface::{Edge, EdgeKind, Part};

/// A convex core and a radius.
#[derive(Clone)]
pub(super) struct Piece {
    pub corners: SmallVec<[Vec2; 4]>,
    pub normals: SmallVec<[Vec2; 4]>,
    pub radius: f64,
    pub part: Part,
    pub one_way: Option<OneWay>,
}

/// The normal cone of a one-sided edge.
#[derive(Clone, Copy)]
pub(super) struct OneWay {
    pub front: Vec2,
    /// The sine of the turn to the next edge at each end, or `None` where there is no next edge.
    turns: [Option<f64>; 2],
}

/// The face or corner that is farthest along a normal.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub height: f64,
    /// Its extent along the normal's `perp`.
    pub span: [f64; 2],
}

impl Piece {
    /// Visits the pieces that may meet a region.
    pub(super) fn each(posed: Posed<'_>, region: Bounds, mut visit: impl FnMut(Self)) {
        if let Some(plane) = posed.plane() {
            let depth = (plane.point - region.center()).dot(plane.normal);
            let (middle, reach) = (
                region.center() + plane.normal * depth,
                region.size().length(),
            );
            let along = plane.normal.perp() * reach;
            let mut corners = smallvec![middle - along, middle + along];
            if plane.solid {
                let down = plane.normal * (max(depth, 0.0) + reach);
                corners.extend([middle + along - down, middle - along - down]);
            }
            return visit(Self::convex(corners, plane.radius));
        }
        let Some(concave) = posed.shape.as_concave() else {
            let corners = posed.world_vertices().into_iter().collect();
            return visit(Self::convex(corners, posed.shape.radius()));
        };
        let outline = concave.exposed_edges();
        let local = (region.posed(posed.pose.inverse())).grown(outline.greatest_radius());
        let _ = outline.overlapping::<()>(local, |edge| {
            if edge.kind != EdgeKind::Back {
                visit(Self::edge(&outline, edge, posed.pose));
            }
            ControlFlow::Continue(())
        });
    }

    /// The corners run counter-clockwise.
    fn convex(corners: SmallVec<[Vec2; 4]>, radius: f64) -> Self {
        let next = corners.iter().skip(1).chain(corners.first());
        let normals = (corners.iter().zip(next))
            .filter_map(|(&start, &end)| (start - end).perp().normalized())
            .collect();
        Self {
            corners,
            normals,
            radius,
            part: Part::Whole,
            one_way: None,
        }
    }

    fn edge(outline: &Outline<'_>, edge: &Edge, pose: Pose) -> Self {
        let front = edge.normal();
        let one_way = front.filter(|_| edge.is_one_sided()).map(|front| {
            let turn = |next: Edge, sign: f64| {
                let normal = (next.normal()).filter(|_| next.kind == EdgeKind::OneSided)?;
                let sine = sign * front.cross(normal);
                let is_sharp = sine > 0.0 && front.dot(normal) < 0.0;
                Some(if is_sharp { 1.0 } else { max(sine, 0.0) })
            };
            OneWay {
                front: pose.rot().apply(front),
                turns: [
                    turn(outline.prev(edge), -1.0),
                    turn(outline.next(edge), 1.0),
                ],
            }
        });
        let normals = match front.map(|front| pose.rot().apply(front)) {
            Some(front) => SmallVec::from_slice(&[front, -front]),
            None => SmallVec::new(),
        };
        Self {
            corners: SmallVec::from_slice(&edge.posed(pose).ends()),
            normals,
            radius: edge.radius,
            part: edge.part,
            one_way,
        }
    }

    /// Its mirror image through the origin.
    pub(super) fn reflected(mut self) -> Self {
        (self.corners.iter_mut().chain(&mut self.normals)).for_each(|it| *it = -*it);
        self
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of_points(self.corners.iter().copied()).grown(self.radius)
    }

    /// How far the core reaches along a direction.
    #[inline]
    pub(super) fn reach(&self, direction: Vec2) -> f64 {
        let heights = self.corners.iter().map(|corner| corner.dot(direction));
        heights.fold(f64::NEG_INFINITY, max)
    }

    /// Corners within `slack` of the farthest belong to it.
    #[inline]
    pub(super) fn support(&self, normal: Vec2, slack: f64) -> Support {
        let (height, mut span) = (self.reach(normal), [f64::INFINITY, f64::NEG_INFINITY]);
        for &corner in &self.corners {
            if corner.dot(normal) >= height - slack {
                let along = normal.cross(corner);
                span = [min(span[0], along), max(span[1], along)];
            }
        }
        Support { height, span }
    }
}

impl OneWay {
    /// Whether it can push along a normal. `at_open_end` says so for an end that joins nothing.
    pub(super) fn admits(self, normal: Vec2, at_open_end: bool) -> bool {
        let lean = self.front.cross(normal);
        let turn = self.turns[usize::from(lean > 0.0)];
        let beyond_face = lean.abs() - tolerance::SAME_FACE;
        self.front.dot(normal) > tolerance::SAME_FACE
            && (beyond_face <= 0.0 || turn.map_or(at_open_end, |turn| beyond_face <= turn))
    }
}
