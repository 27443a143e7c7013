//! The surface of a posed shape, as curves in world space.

mod arc;
mod curve;
mod meet;
mod nearest;
mod whole;

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

pub use arc::CircularArc;
pub(super) use curve::Curve;
pub(super) use meet::{farthest_apart, meet, same_circle};
pub(crate) use nearest::{OutlinePoint, nearest_on_outline};

use self::curve::EVERYWHERE;
use crate::geometry::{Circle, Segment, exact};
use crate::math::tree::STOP;
use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::narrow::concave::segments::box_distance;
use crate::shape::{Outline, Posed, PosedPlane, ShapeView};
use crate::surface::{Edge, EdgeKind};

pub(super) struct Contour<'a> {
    core: Core<'a>,
    pose: Pose,
    /// How far rounding may have moved a curve. It is 0 if they are all the user's own.
    pub slack: f64,
    /// How far a curve may be from the posed box about its edge.
    reach: f64,
    /// Whether a curve may be buried in the shape.
    layered: bool,
}

#[allow(
    clippy::large_enum_variant,
    reason = "a query keeps just two, on the stack"
)]
enum Core<'a> {
    Bounded(Outline<'a>),
    Plane(PosedPlane),
    Empty,
}

/// A curve that is on the surface, unless another part of the shape buries it.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub curve: Curve,
    /// The outward normal of a curve that is not an arc.
    normal: Vec2,
}

impl Face {
    /// The outward normal at one of its points.
    pub(super) fn normal_at(&self, point: Vec2) -> Vec2 {
        match self.curve {
            Curve::Arc(arc) => (point - arc.circle().center()).normalized(),
            _ => None,
        }
        .unwrap_or(self.normal)
    }
}

impl<'a> Contour<'a> {
    pub(super) fn new(posed: Posed<'a>) -> Self {
        Self::of(posed, posed.shape.input_edges())
    }

    /// From the edges that contacts use, in which a compound's seams are already closed.
    pub(super) fn welded(posed: Posed<'a>) -> Self {
        let mut contour = Self::of(posed, posed.shape.exposed_edges());
        let is_rounded = matches!(&contour.core, Core::Bounded(it) if it.greatest_radius() > 0.0);
        contour.layered &= is_rounded || posed.shape.as_concave().is_some_and(|it| it.is_layered());
        contour
    }

    fn of(posed: Posed<'a>, outline: Option<Outline<'a>>) -> Self {
        let Posed { shape, pose } = posed;
        let outline = outline.filter(|outline| !outline.bounds().is_empty());
        let (size, radius, core) = match (outline, posed.plane()) {
            (Some(outline), _) => (
                outline.bounds().max_abs(),
                outline.greatest_radius(),
                Core::Bounded(outline),
            ),
            (_, Some(plane)) => (plane.point.max_abs(), plane.radius, Core::Plane(plane)),
            _ => (0.0, 0.0, Core::Empty),
        };
        let magnitude = pose.position().max_abs() + size + radius;
        let computed = match shape.view() {
            ShapeView::Circle { .. } => false,
            ShapeView::Compound { .. } => true,
            _ => radius > 0.0,
        };
        Self {
            core,
            pose,
            slack: if computed {
                tolerance::JOINT * magnitude
            } else {
                0.0
            },
            reach: radius + tolerance::band(magnitude),
            layered: computed && shape.as_concave().is_some(),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        match &self.core {
            Core::Bounded(outline) => self.around(outline.bounds()),
            Core::Plane(_) => EVERYWHERE,
            Core::Empty => Bounds::EMPTY,
        }
    }

    /// The faces that may meet a region, unless there are more than `limit`.
    pub(super) fn faces_within(&self, region: Bounds, limit: usize) -> Option<Vec<Face>> {
        let mut faces = Vec::new();
        let list = |face| {
            faces.push(face);
            match faces.len() > limit {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let flow = self.search(|bounds| region.intersects(bounds), list);
        flow.is_continue().then_some(faces)
    }

    /// Visits at least the faces whose surroundings are `wanted`, until `visit` breaks.
    pub(super) fn search(
        &self,
        wanted: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(Face) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.core {
            Core::Bounded(outline) => self.edges(outline, wanted, |edge| {
                self.faces_of(outline, edge, &mut visit)
            }),
            Core::Plane(plane) => {
                let sides = if plane.solid || plane.radius == 0.0 {
                    1
                } else {
                    2
                };
                [plane.normal, -plane.normal]
                    .into_iter()
                    .take(sides)
                    .try_for_each(|normal| {
                        let curve = Curve::Line(plane.line().translated(normal * plane.radius));
                        visit(Face { curve, normal })
                    })
            }
            Core::Empty => ControlFlow::Continue(()),
        }
    }

    /// The pieces of a face that are on the surface. It can only go under where it meets another.
    pub(super) fn exposed(&self, face: &Face) -> Vec<Curve> {
        let (Core::Bounded(outline), true) = (&self.core, self.layered) else {
            return vec![face.curve];
        };
        // Looking just outside finds seams too, and those that rounding has opened.
        (face.curve).kept(&self.cuts(face.curve, self.slack), self.slack, |point| {
            !self.covers(outline, point + face.normal_at(point) * self.slack)
        })
    }

    /// Where the faces meet a curve, or start or stop running along it.
    pub(super) fn cuts(&self, curve: Curve, slack: f64) -> Vec<Vec2> {
        let mut cuts = Vec::new();
        _ = self.search(
            |bounds| curve.may_meet(bounds),
            |other| {
                let shared = meet(curve, other.curve, slack);
                cuts.extend(shared.into_iter().flat_map(Curve::ends));
                ControlFlow::Continue(())
            },
        );
        cuts
    }

    fn covers(&self, outline: &Outline<'_>, point: Vec2) -> bool {
        let (local, mut is_covered) = (self.pose.apply_inverse(point), false);
        let distance = |bounds| box_distance(bounds, Bounds::new(local, local));
        outline.search(self.reach, distance, |edge| {
            let core = Segment::unchecked(edge.posed(self.pose).ends());
            is_covered |= core.rough_offset(point).length() < edge.radius;
            if is_covered { STOP } else { self.reach }
        });
        is_covered || outline.encloses(self.pose, point)
    }

    fn edges(
        &self,
        outline: &Outline<'_>,
        wanted: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(&Edge) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        let rate = |bounds| {
            if wanted(self.around(bounds)) {
                0.0
            } else {
                f64::INFINITY
            }
        };
        outline.search(0.0, rate, |edge| {
            flow = visit(edge);
            if flow.is_break() { STOP } else { 0.0 }
        });
        flow
    }

    /// The world box about the faces of the edges in a local box.
    fn around(&self, local: Bounds) -> Bounds {
        (local.posed(self.pose)).grown(self.reach + tolerance::band(local.max_abs()))
    }

    fn faces_of(
        &self,
        outline: &Outline<'_>,
        edge: &Edge,
        visit: &mut impl FnMut(Face) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if edge.kind == EdgeKind::Back && edge.radius == 0.0 && !self.layered {
            return ControlFlow::Continue(());
        }
        // A search passes over the back of a one-sided edge, which is surface all the same.
        let [start, end] = edge.ends();
        let sides = if edge.kind == EdgeKind::OneSided {
            2
        } else {
            1
        };
        for (side, [from, to]) in [[start, end], [end, start]]
            .into_iter()
            .take(sides)
            .enumerate()
        {
            visit(self.flank([from, to], edge.radius))?;
            if edge.radius > 0.0 && from != to {
                let before = if side == 0 {
                    outline.prev(edge).start
                } else {
                    outline.next(edge).end
                };
                self.corner([before, from, to], edge.radius)
                    .into_iter()
                    .try_for_each(&mut *visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// An edge moved out by its radius, or the circle about a lone point.
    fn flank(&self, ends: [Vec2; 2], radius: f64) -> Face {
        let (normal, [a, b]) = (self.normal(ends), ends.map(|end| self.pose.apply(end)));
        let curve = if radius > 0.0 && ends[0] == ends[1] {
            Curve::Arc(CircularArc::whole(Circle::unchecked(a, radius)))
        } else {
            Curve::straight(a + normal * radius, b + normal * radius)
        };
        Face { curve, normal }
    }

    /// The arc that joins two flanks, where they leave a gap.
    fn corner(&self, [before, vertex, after]: [Vec2; 3], radius: f64) -> Option<Face> {
        let [from, to] = [[before, vertex], [vertex, after]].map(|ends| self.normal(ends));
        let angle = libm::atan2(from.cross(to).abs(), from.dot(to));
        let sweep = match exact::side(before, vertex, after).is_ge() {
            true => angle,
            // Where a line turns back, a cut in one of its sides may have bent it the other way.
            false if self.layered && angle > PI - tolerance::SAME_FACE => TAU - angle,
            false => return None,
        };
        (sweep * radius > 0.5 * self.slack).then(|| {
            let center = self.pose.apply(vertex);
            let ends = [from, to].map(|normal| center + normal * radius);
            let arc = CircularArc::new(Circle::unchecked(center, radius), ends, sweep);
            Face {
                curve: Curve::Arc(arc),
                normal: from,
            }
        })
    }

    /// Found before posing, which would bend a straight run of short edges.
    fn normal(&self, [start, end]: [Vec2; 2]) -> Vec2 {
        let local = (start - end).perp().normalized();
        self.pose.rot().apply(local.unwrap_or(Vec2::X))
    }
}
