//! One local minimum of the penetration, before it is merged with others.

use super::gap::{Corner, Gap, Way, bend};
use super::pairing::{LARGE, Pair, Pairing, SMALL};
use crate::math::{Vec2, max, min};
use crate::shape::{Backing, Edge, Part};

/// A point midway between the two surfaces, in the frame.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec2,
    pub separation: f64,
    pub features: [u32; 2],
    pub parts: [Part; 2],
    pub one_sided: bool,
}

impl Spot {
    /// For a `vertex` of `incident` that is `height` along `normal` from a face of shape `side`.
    pub(super) fn over(
        side: usize,
        [face, incident]: [&Edge; 2],
        [vertex, normal]: [Vec2; 2],
        height: f64,
        feature: u32,
    ) -> Self {
        let separation = height - (face.radius + incident.radius);
        let mut spot = Self {
            position: vertex - normal * (incident.radius + separation / 2.0),
            separation,
            features: [edge_feature(face), feature],
            parts: [face.part, incident.part],
            one_sided: face.is_one_sided() || incident.is_one_sided(),
        };
        if side == SMALL {
            spot.features.reverse();
            spot.parts.reverse();
        }
        spot
    }

    /// The points of the larger and the smaller surface.
    pub(super) fn surfaces(&self, normal: Vec2) -> [Vec2; 2] {
        let half = normal * (self.separation / 2.0);
        [self.position - half, self.position + half]
    }
}

/// Edges get odd numbers and vertices even ones, as on a convex core.
fn edge_feature(edge: &Edge) -> u32 {
    edge.number().wrapping_mul(2) | 1
}

/// Names a point of an edge: one of its ends, or else the edge itself.
pub(super) fn vertex_feature(edge: &Edge, point: Vec2) -> u32 {
    if point == edge.start || point == edge.end {
        edge.vertex_number(point != edge.start).wrapping_mul(2)
    } else {
        edge_feature(edge)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// From the larger shape toward the smaller.
    pub normal: Vec2,
    /// The angle by which rounding may have turned the normal.
    pub wobble: f64,
    pub spot: Spot,
    pub lean: Option<LeanKeys>,
}

/// Names a [`Lean`]'s edges. Touches are copied often, and few need them again.
#[derive(Clone, Copy)]
pub(super) struct LeanKeys {
    side: usize,
    face: (Part, u32),
    incident: (Part, u32),
}

impl LeanKeys {
    pub(super) fn lean(self, pairing: &Pairing<'_>) -> Option<Lean> {
        let incident = pairing.find(1 - self.side, self.incident);
        Lean::new(self.side, pairing.find(self.side, self.face), incident)
    }
}

impl Touch {
    pub(super) fn plain(normal: Vec2, spot: Spot) -> Self {
        Self {
            normal,
            wobble: 0.0,
            spot,
            lean: None,
        }
    }
}

/// An edge of shape `side` that lends its normal, and an edge of the other that leans on it.
#[derive(Clone, Copy)]
pub(super) struct Lean {
    pub side: usize,
    pub face: Edge,
    /// The face's outward normal.
    pub normal: Vec2,
    pub incident: Edge,
}

impl Lean {
    #[inline]
    pub(super) fn new(side: usize, face: Edge, incident: Edge) -> Option<Self> {
        let normal = face.normal().filter(|_| face.backing != Backing::Hidden)?;
        Some(Self {
            side,
            face,
            normal,
            incident,
        })
    }

    /// The way along the incident edge that leads deeper.
    pub(super) fn downhill(&self) -> Way {
        Way::BOTH[usize::from(self.incident.vector().dot(self.normal) > 0.0)]
    }

    pub(super) fn height(&self, point: Vec2) -> f64 {
        (point - self.face.start).dot(self.normal)
    }

    /// Whether a point is more than `slack` past the end of the face that lies one way.
    pub(super) fn overhangs(&self, point: Vec2, way: Way, slack: f64) -> bool {
        let advance = self.normal.cross(point - way.tip(&self.face));
        slack
            < if way == Way::Forward {
                advance
            } else {
                -advance
            }
    }

    /// The point of the incident edge that is nearest to being over one end of the face.
    pub(super) fn cut(&self, way: Way) -> Vec2 {
        let Edge { start, end, .. } = self.incident;
        let share = self.normal.cross(way.tip(&self.face) - start) / self.normal.cross(end - start);
        if share >= 1.0 {
            end
        } else {
            start + (end - start) * max(share, 0.0)
        }
    }

    #[inline]
    pub(super) fn spot(&self, point: Vec2) -> Spot {
        let feature = vertex_feature(&self.incident, point);
        let edges = [&self.face, &self.incident];
        let mut spot = Spot::over(
            self.side,
            edges,
            [point, self.normal],
            self.height(point),
            feature,
        );
        if point != self.incident.start && point != self.incident.end {
            // The edge was cut short, so the vertex is the face's.
            let [start, end] = self.face.ends();
            let nearer_end = (point - start).length_squared() > (point - end).length_squared();
            spot.features[self.side] =
                vertex_feature(&self.face, if nearer_end { end } else { start });
        }
        spot
    }
}

/// What a direction out of an edge starts from.
#[derive(PartialEq)]
enum Facing {
    Face,
    Vertex,
}

/// A pairing whose lengths count as equal within `slack`.
pub(super) struct Scene<'a> {
    pub pairing: &'a Pairing<'a>,
    pub slack: f64,
    /// The most edges that one walk may pass.
    pub steps: usize,
}

impl Scene<'_> {
    /// An edge's neighbour, if they meet in this kind of corner.
    #[inline]
    pub(super) fn past(&self, corner: Corner, side: usize, edge: &Edge, way: Way) -> Option<Edge> {
        let neighbor = self.pairing.neighbor(side, edge, way);
        (Corner::of(edge, way, &neighbor, self.slack) == corner).then_some(neighbor)
    }

    pub(super) fn touch(&self, lean: &Lean, point: Vec2) -> Touch {
        let flush = |edge: &Edge| {
            let (face, edge) = (lean.face.vector(), edge.vector());
            bend(face, edge, self.slack).is_eq() && face.dot(edge) < 0.0
        };
        // Where faces are flush, the larger shape's normal is the steadier one.
        let (normal, face) = match lean.side {
            LARGE => (lean.normal, &lean.face),
            _ if flush(&lean.incident) => (
                lean.incident.normal().unwrap_or(-lean.normal),
                &lean.incident,
            ),
            _ => (-lean.normal, &lean.face),
        };
        Touch {
            normal,
            wobble: min(self.slack / face.vector().magnitude(), 1.0),
            spot: lean.spot(point),
            lean: Some(LeanKeys {
                side: lean.side,
                face: lean.face.key(),
                incident: lean.incident.key(),
            }),
        }
    }

    /// The touch of two edges whose cores are apart, unless a neighbour of either is nearer.
    pub(super) fn across_gap(&self, pair: &Pair) -> Option<Touch> {
        let (edges, points) = (pair.edges, pair.gap.points);
        let offset = points[SMALL] - points[LARGE];
        let large = self.facing(LARGE, &edges[LARGE], offset)?;
        let small = self.facing(SMALL, &edges[SMALL], -offset)?;
        let side = match (large, small) {
            (Facing::Face, _) => LARGE,
            (_, Facing::Face) => SMALL,
            _ => return Some(between_vertices(pair)),
        };
        let lean = Lean::new(side, edges[side], edges[1 - side])?;
        Some(self.touch(&lean, points[1 - side]))
    }

    /// The touch with a wall that is nearest at its foot, because the other edge has sunk into the
    /// floor beside it. The wall then counts as going on below the floor.
    pub(super) fn past_inside_corner(&self, pair: &Pair, side: usize) -> Option<Touch> {
        let (wall, incident) = (pair.edges[side], pair.edges[1 - side]);
        let (way, _) = self.sunk_at_foot(pair, side)?;
        let lean = Lean::new(side, wall, incident)?;
        let down = lean.downhill();
        let (tip, onward) = (
            down.tip(&incident),
            self.pairing.neighbor(1 - side, &incident, down),
        );
        let deepest = down.along(&onward).dot(lean.normal) > 0.0
            && Corner::of(&incident, down, &onward, self.slack) == Corner::Convex;
        (deepest && lean.height(tip) >= -self.slack && lean.overhangs(tip, way, 0.0))
            .then(|| self.touch(&lean, tip))
    }

    /// If a wall is nearest at its foot: the way there, and where the other edge meets the floor.
    pub(super) fn sunk_at_foot(&self, pair: &Pair, side: usize) -> Option<(Way, Vec2)> {
        let (wall, incident) = (pair.edges[side], pair.edges[1 - side]);
        let way = (Way::BOTH.into_iter()).find(|way| way.tip(&wall) == pair.gap.points[side])?;
        let floor = self.past(Corner::Reflex, side, &wall, way)?;
        let gap = Gap::within(floor.ends(), incident.ends(), 0.0, self.slack)?;
        (gap.distance <= self.slack).then_some((way, gap.points[0]))
    }

    fn facing(&self, side: usize, edge: &Edge, toward: Vec2) -> Option<Facing> {
        let Some(normal) = edge.normal() else {
            return Some(Facing::Vertex);
        };
        let advance = normal.cross(toward);
        if advance.abs() <= self.slack {
            return (normal.dot(toward) > advance.abs()).then_some(Facing::Face);
        }
        let way = Way::BOTH[usize::from(advance < 0.0)];
        let neighbor = self.pairing.neighbor(side, edge, way);
        let convex = Corner::of(edge, way, &neighbor, self.slack) == Corner::Convex;
        let onward = way.along(&neighbor);
        (convex && onward.dot(toward) <= self.slack * onward.magnitude() / 2.0)
            .then_some(Facing::Vertex)
    }
}

/// The touch along the line between the closest points.
pub(super) fn between_vertices(pair: &Pair) -> Touch {
    let ([large, small], [from, to]) = (&pair.edges, pair.gap.points);
    let normal = (to - from).normalized().unwrap_or(Vec2::Y);
    let feature = vertex_feature(small, to);
    let mut spot = Spot::over(
        LARGE,
        [large, small],
        [to, normal],
        pair.gap.distance,
        feature,
    );
    spot.features[LARGE] = vertex_feature(large, from);
    Touch::plain(normal, spot)
}
