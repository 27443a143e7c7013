//! A concave shape against a line or half-plane.

use fearless_simd::Level as SimdLevel;

use super::patch::{Patch, Spot, feature};
use super::segments::lowest;
use super::wedge::{Direction, Way, Wedge};
use crate::math::tree::STOP;
use crate::math::{Bounds, Vec2, max, tolerance};
use crate::narrow::manifold::{Manifolds, Nearest};
use crate::narrow::verdict::ConcaveTest;
use crate::shape::{Outline, Posed, PosedPlane};
use crate::surface::{Edge, Part};

pub(crate) struct OutlineAndPlane;

impl ConcaveTest for OutlineAndPlane {
    fn collide(_: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds) {
        Against::new(a, b).collide(margin, found);
    }

    fn touches(_: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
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
            let mut found = Manifolds::new();
            against.add_manifolds(sign, spot, Some(sign), spot.separation, &mut found);
            Some(Nearest::of(found.first()?, false))
        };
        Nearest::of_deepest(&found)
            .or_else(apart)
            .unwrap_or_else(|| Nearest::nowhere([a, b]))
    }
}

/// The signs of the heights in front of a plane and behind it.
const SIDES: [f64; 2] = [1.0, -1.0];

/// A plane, seen from an outline's own space.
pub(crate) struct Against<'a> {
    posed: Posed<'a>,
    outline: Outline<'a>,
    pub plane: PosedPlane,
    up: Vec2,
    /// The height of the shape's origin.
    base: f64,
    band: f64,
    pub slack: f64,
}

impl<'a> Against<'a> {
    pub(crate) fn new(posed: Posed<'a>, other: Posed<'_>) -> Self {
        let (outline, plane) = (posed.shape.input_edges().zip(other.plane()))
            .expect("the table gives this test a bounded shape and a plane");
        let magnitude = posed.max_abs() + plane.point.max_abs() + plane.radius;
        Self {
            posed,
            outline,
            plane,
            up: posed.pose.rot().inverse().apply(plane.normal),
            base: (posed.pose.position() - plane.point).dot(plane.normal),
            band: tolerance::band(magnitude),
            slack: tolerance::FLUSH * magnitude,
        }
    }

    pub(crate) fn collide(&self, margin: f64, found: &mut Manifolds) {
        // A line may pass between a shape's pieces, and then pushes those on each side apart.
        let cuts = || self.any_edge(0.0, |ends, _| self.plane.within(ends, 0.0));
        if self.plane.solid || cuts() {
            let sides = &SIDES[..if self.plane.solid { 1 } else { 2 }];
            let easiest = (sides.iter().rev())
                .filter_map(|&sign| Some((sign, self.lowest_spot(sign, None)?)))
                .max_by(|a, b| a.1.separation.total_cmp(&b.1.separation));
            if let Some((sign, spot)) = easiest.filter(|_| self.touches(margin, None)) {
                self.add_manifolds(sign, spot, None, margin, found);
            }
            return;
        }
        for sign in SIDES
            .into_iter()
            .filter(|&sign| self.touches(margin, Some(sign)))
        {
            if let Some(spot) = self.lowest_spot(sign, Some(sign)) {
                self.add_manifolds(sign, spot, Some(sign), margin, found);
            }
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
        mut visit: impl FnMut(Spot, &Edge, Way) -> f64,
    ) {
        let radii = self.outline.greatest_radius() + self.plane.radius + self.band;
        let lower_bound = |bounds| match only.is_some() && self.lowest(bounds, -sign) > self.band {
            true => f64::INFINITY,
            false => self.lowest(bounds, sign) - radii,
        };
        self.outline.search(limit, lower_bound, |edge| {
            for way in Way::BOTH
                .into_iter()
                .filter(|way| self.is_on(only, way.end(edge)))
            {
                let vertex = way.end(edge);
                let height = sign * (self.base + vertex.dot(self.up));
                let separation = height - (edge.radius + self.plane.radius);
                limit = visit(
                    Spot {
                        position: vertex - self.up * (sign * (edge.radius + separation / 2.0)),
                        separation,
                        features: [feature(edge, Some(way)), 0],
                        parts: [edge.part, Part::Whole],
                        one_sided: edge.is_one_sided(),
                    },
                    edge,
                    way,
                );
            }
            limit
        });
    }

    pub(crate) fn lowest_spot(&self, sign: f64, only: Option<f64>) -> Option<Spot> {
        self.lowest_spot_above(sign, only, f64::NEG_INFINITY)
    }

    pub(crate) fn lowest_spot_above(
        &self,
        sign: f64,
        only: Option<f64>,
        floor: f64,
    ) -> Option<Spot> {
        let mut best: Option<Spot> = None;
        self.spots(sign, only, f64::INFINITY, |spot, _, _| {
            if spot.separation > floor && best.is_none_or(|best| spot.separation < best.separation)
            {
                best = Some(spot);
            }
            best.map_or(f64::INFINITY, |best| best.separation)
        });
        best
    }

    fn add_manifolds(
        &self,
        sign: f64,
        deepest: Spot,
        only: Option<f64>,
        margin: f64,
        found: &mut Manifolds,
    ) {
        let (tie, down) = (tolerance::tie(self.posed.max_abs()), self.up * -sign);
        let mut patch = Patch::new(down, 0.0, [deepest.position; 2], deepest);
        self.spots(sign, only, margin + tie, |spot, edge, way| {
            let is_foot = || {
                let neighbor = self.outline.neighbor(edge, way == Way::Forward);
                Wedge::new(edge, way, &neighbor, tie).is_clear_of(Direction::of_move(down))
            };
            if spot.separation <= margin + tie {
                patch.add(spot, patch.surfaces, is_foot(), tie);
            }
            margin + tie
        });
        let normal = Vec2::ZERO - self.plane.normal * sign;
        patch.manifolds(self.posed.pose, tie, |it| {
            found.push(it.with_normal(normal).clamped_to(margin))
        });
    }
}
