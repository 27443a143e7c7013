//! A concave shape against a line or half-plane.

use super::gap::lowest;
use super::patch::Patch;
use super::touch::{Spot, vertex_feature};
use super::{ConcaveTest, deepest, nowhere};
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2, max, tolerance};
use crate::narrow::{Manifold, Manifolds, Nearest};
use crate::shape::{Edge, Outline, Part, Posed, PosedPlane};

pub(crate) struct OutlineAndPlane;

impl ConcaveTest for OutlineAndPlane {
    fn collide(a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds) {
        Against::new(a, b).collide(margin, found);
    }

    fn touches(a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
        Against::new(a, b).touches(margin, None)
    }

    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest {
        let (against, mut found) = (Against::new(a, b), Manifolds::new());
        against.collide(0.0, &mut found);
        let apart = || {
            let sides = SIDES.map(|sign| {
                against
                    .lowest_spot(sign, Some(sign))
                    .map(|spot| (sign, spot))
            });
            let (sign, spot) = (sides.into_iter().flatten())
                .min_by(|a, b| a.1.separation.total_cmp(&b.1.separation))?;
            Some(Nearest::of(
                &against.manifold(sign, spot, Some(sign), 0.0),
                false,
            ))
        };
        deepest(&found)
            .or_else(apart)
            .unwrap_or_else(|| nowhere(a, b))
    }
}

/// The signs of the heights in front of a plane and behind it.
const SIDES: [f64; 2] = [1.0, -1.0];

/// A plane, seen from an outline's own space.
struct Against<'a> {
    posed: Posed<'a>,
    outline: Outline<'a>,
    plane: PosedPlane,
    up: Vec2,
    /// The height of the shape's origin.
    base: f64,
    band: f64,
}

impl<'a> Against<'a> {
    fn new(posed: Posed<'a>, other: Posed<'_>) -> Self {
        let (outline, plane) = (posed.shape.outline().zip(other.plane()))
            .expect("the table gives this test a bounded shape and a plane");
        Self {
            posed,
            outline,
            plane,
            up: posed.pose.rot().inverse().apply(plane.normal),
            base: (posed.pose.position() - plane.point).dot(plane.normal),
            band: tolerance::band(posed.magnitude() + plane.point.magnitude() + plane.radius),
        }
    }

    fn collide(&self, margin: f64, found: &mut Manifolds) {
        // A line may pass between a shape's pieces, and then pushes those on each side apart.
        let cuts = || self.any_edge(0.0, |ends, _| self.plane.within(ends, 0.0));
        if self.plane.solid || cuts() {
            let sides = &SIDES[..if self.plane.solid { 1 } else { 2 }];
            let easiest = (sides.iter().rev())
                .filter_map(|&sign| Some((sign, self.lowest_spot(sign, None)?)))
                .max_by(|a, b| a.1.separation.total_cmp(&b.1.separation));
            if let Some((sign, spot)) = easiest.filter(|_| self.touches(margin, None)) {
                found.push(self.manifold(sign, spot, None, margin).clamped_to(margin));
            }
            return;
        }
        for sign in SIDES
            .into_iter()
            .filter(|&sign| self.touches(margin, Some(sign)))
        {
            let manifold = |spot| {
                self.manifold(sign, spot, Some(sign), margin)
                    .clamped_to(margin)
            };
            found.extend(self.lowest_spot(sign, Some(sign)).map(manifold));
        }
    }

    /// Exactly whether an edge is within `margin`, of all or of those on `only` one side.
    fn touches(&self, margin: f64, only: Option<f64>) -> bool {
        let reach = |radius: f64| radius + self.plane.radius + margin;
        self.any_edge(reach(self.outline.greatest_radius()), |ends, edge| {
            self.is_on(only, edge.start) && self.plane.within(ends, reach(edge.radius))
        })
    }

    /// Whether `test` holds for an edge whose core may be within `reach`. It gets the posed ends.
    fn any_edge(&self, reach: f64, test: impl Fn([Vec2; 2], &Edge) -> bool) -> bool {
        let distance = |bounds| match self.plane.solid {
            true => self.lowest(bounds, 1.0),
            false => max(self.lowest(bounds, 1.0), self.lowest(bounds, -1.0)),
        };
        let mut limit = reach + self.band;
        self.outline.search(limit, distance, |edge| {
            if test(edge.posed(self.posed.pose).ends(), edge) {
                limit = STOP;
            }
            limit
        });
        limit == STOP
    }

    fn is_on(&self, only: Option<f64>, vertex: Vec2) -> bool {
        let in_front = || self.plane.side(self.posed.pose.apply(vertex), 0.0).is_gt();
        only.is_none_or(|sign| in_front() == (sign > 0.0))
    }

    fn lowest(&self, bounds: Bounds, sign: f64) -> f64 {
        sign * self.base + lowest(bounds, self.up * sign)
    }

    /// Visits the vertices whose separation on side `sign` may be within a limit, which `visit`
    /// renews.
    fn spots(
        &self,
        sign: f64,
        only: Option<f64>,
        mut limit: f64,
        mut visit: impl FnMut(Spot) -> f64,
    ) {
        let radii = self.outline.greatest_radius() + self.plane.radius + self.band;
        let lower_bound = |bounds| match only.is_some() && self.lowest(bounds, -sign) > self.band {
            true => f64::INFINITY,
            false => self.lowest(bounds, sign) - radii,
        };
        self.outline.search(limit, lower_bound, |edge| {
            for vertex in edge.ends().into_iter().filter(|&end| self.is_on(only, end)) {
                let height = sign * (self.base + vertex.dot(self.up));
                let separation = height - (edge.radius + self.plane.radius);
                limit = visit(Spot {
                    position: vertex - self.up * (sign * (edge.radius + separation / 2.0)),
                    separation,
                    features: [vertex_feature(edge, vertex), 0],
                    parts: [edge.part, Part::Whole],
                    one_sided: edge.is_one_sided(),
                });
            }
            limit
        });
    }

    fn lowest_spot(&self, sign: f64, only: Option<f64>) -> Option<Spot> {
        let mut best: Option<Spot> = None;
        self.spots(sign, only, f64::INFINITY, |spot| {
            let lower = best.filter(|best| best.separation <= spot.separation);
            best.insert(lower.unwrap_or(spot)).separation
        });
        best
    }

    fn manifold(&self, sign: f64, deepest: Spot, only: Option<f64>, margin: f64) -> Manifold {
        let tie = tolerance::tie(self.posed.magnitude());
        let mut patch = Patch::new(self.up * -sign, deepest);
        self.spots(sign, only, margin + tie, |spot| {
            if spot.separation <= margin + tie {
                patch.add(spot);
            }
            margin + tie
        });
        let normal = Vec2::ZERO - self.plane.normal * sign;
        patch.manifold(self.posed.pose, tie).with_normal(normal)
    }
}
