//! The elements of the reduced convolution, each as seen from where the shapes now are.

use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::segments::closest_on;
use super::wedge::{Direction, Way, taxicab};
use crate::math::{Vec2, tolerance};
use crate::surface::Edge;

/// A vertex of one shape against a face of the other, or against its rounded corner. In the frame.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    /// The shape that has the reference edge.
    pub side: usize,
    /// It gives the normal.
    pub reference: Edge,
    /// For a corner, which end of the reference edge that is.
    pub corner: Option<Way>,
    /// The other shape's edge, and which of its ends is the vertex.
    pub incident: Edge,
    pub way: Way,
    /// Of unit length, out of the reference edge.
    pub outward: Vec2,
    /// Of the vertex, above the reference edge's core.
    pub height: f64,
}

impl Element {
    /// A lone point has no face.
    #[inline(always)]
    pub(super) fn on_face(
        side: usize,
        reference: &Edge,
        incident: &Edge,
        way: Way,
    ) -> Option<Self> {
        let outward = reference.normal()?;
        let height = (way.end(incident) - reference.start).dot(outward);
        Some(Self {
            side,
            reference: *reference,
            corner: None,
            incident: *incident,
            way,
            outward,
            height,
        })
    }

    /// Along the line between the closest points, whatever the outlines do there.
    pub(super) fn between(pair: &EdgePair) -> Self {
        let [from, to] = pair.closest.points;
        let nearer = |edge: &Edge, point: Vec2| {
            Way::BOTH[usize::from(point.distance(edge.end) < point.distance(edge.start))]
        };
        let is_at_end = |side: usize| pair.edges[side].ends().contains(&pair.closest.points[side]);
        let one_sided = SIDES
            .into_iter()
            .find(|&side| pair.edges[side].is_one_sided());
        let side = one_sided.unwrap_or(usize::from(is_at_end(0) && !is_at_end(1)));
        let [reference, incident] = [pair.edges[side], pair.edges[1 - side]];
        let direct = (if side == 0 { to - from } else { from - to }).normalized();
        let forward =
            direct.filter(|it| !reference.is_one_sided() || it.cross(reference.vector()) >= 0.0);
        let (way, outward) = (
            nearer(&incident, pair.closest.points[1 - side]),
            forward.or(reference.normal()),
        );
        Self {
            side,
            reference,
            corner: Some(nearer(&reference, pair.closest.points[side])),
            incident: incident.cut_at(way == Way::Forward, pair.closest.points[1 - side]),
            way,
            outward: outward.unwrap_or(Vec2::Y),
            height: pair.closest.distance,
        }
    }

    #[inline(always)]
    pub(super) fn vertex(&self) -> Vec2 {
        self.way.end(&self.incident)
    }

    #[inline(always)]
    pub(super) fn separation(&self) -> f64 {
        self.height - (self.reference.radius + self.incident.radius)
    }

    /// The first shape's edge, and the second's.
    #[inline(always)]
    pub(super) fn edges(&self) -> [&Edge; 2] {
        if self.side == 0 {
            [&self.reference, &self.incident]
        } else {
            [&self.incident, &self.reference]
        }
    }

    /// From the first shape toward the second.
    #[inline(always)]
    pub(super) fn normal(&self) -> Vec2 {
        if self.side == 0 {
            self.outward
        } else {
            -self.outward
        }
    }

    /// Midway between the two surfaces.
    #[inline(always)]
    pub(super) fn middle(&self) -> Vec2 {
        self.vertex() - self.outward * (self.incident.radius + self.separation() / 2.0)
    }

    /// The point of each shape's surface.
    #[inline(always)]
    pub(super) fn surfaces(&self) -> [Vec2; 2] {
        let (middle, half) = (self.middle(), self.normal() * (self.separation() / 2.0));
        [middle - half, middle + half]
    }

    /// For a vertex that is behind its face and overhangs it, the move to the face's end. A push
    /// along the face's own normal would lead nowhere. A one-sided edge keeps to its front.
    pub(super) fn direct(self, slack: f64) -> Self {
        let nearest = closest_on(self.reference.ends(), self.vertex());
        let (offset, corner) = (
            nearest - self.vertex(),
            Way::BOTH
                .into_iter()
                .find(|it| it.end(&self.reference) == nearest),
        );
        let is_two_sided = !self.edges().iter().any(|edge| edge.is_one_sided());
        match offset.normalized() {
            Some(outward)
                if corner.is_some() && is_two_sided && offset.cross(self.outward).abs() > slack =>
            {
                Self {
                    corner,
                    outward,
                    height: -offset.length(),
                    ..self
                }
            }
            _ => self,
        }
    }

    /// For the way out of the hulls, whose corners may be far from where the shapes meet. It goes to
    /// a face of the `pairs` that gives the same push, or else takes the parts of the nearest pair.
    pub(super) fn named_after(mut self, pairs: &[EdgePair], band: f64) -> Self {
        let on_face = |(pair, side): (&EdgePair, usize)| {
            let face = Self::on_face(side, &pair.edges[side], self.edges()[1 - side], self.way)?;
            let push = |it: &Self| it.normal() * it.separation();
            (push(&face).distance(push(&self)) <= band && face.height < 0.0).then_some(face)
        };
        let mut faces = pairs.iter().flat_map(|pair| SIDES.map(|side| (pair, side)));
        if let Some(face) = faces.find_map(on_face) {
            return face;
        }
        let by_separation =
            |a: &&EdgePair, b: &&EdgePair| a.separation().total_cmp(&b.separation());
        if let Some(pair) = pairs.iter().min_by(by_separation) {
            [self.reference.part, self.incident.part] = pair.edges.map(|edge| edge.part);
        }
        self
    }

    /// For a vertex that is behind its face, how far the surfaces must move to touch by it.
    pub(super) fn full_depth(&self) -> f64 {
        self.distance() + self.reference.radius + self.incident.radius
    }

    /// False if the vertex is plainly over its face.
    #[inline(always)]
    pub(super) fn may_overhang(&self) -> bool {
        let (along, vertex) = (self.reference.vector(), self.vertex());
        self.corner.is_some()
            | (along.dot(vertex - self.reference.start) <= 0.0)
            | (along.dot(vertex - self.reference.end) >= 0.0)
    }

    /// How far the cores must move to touch by it. That is more than the depth if the vertex
    /// overhangs the face.
    pub(super) fn distance(&self) -> f64 {
        closest_on(self.reference.ends(), self.vertex()).distance(self.vertex())
    }
}

impl Outlines<'_> {
    /// Visits the local minima of the distance on a pair of edges whose cores are apart.
    pub(super) fn across_gap(&self, pair: &EdgePair, margin: f64, mut visit: impl FnMut(&Element)) {
        let (mut has_face, reach) = (false, pair.radii() + margin + self.slack);
        for side in SIDES {
            let [face, incident] = [&pair.edges[side], &pair.edges[1 - side]];
            let (along, tolerance) = (face.vector(), self.slack * taxicab(face.vector()));
            for &way in &Way::BOTH[..1 + usize::from(incident.start != incident.end)] {
                let vertex = way.end(incident);
                let is_over = along.dot(vertex - face.start) >= -tolerance
                    && along.dot(vertex - face.end) <= tolerance;
                if is_over
                    && let Some(element) = Element::on_face(side, face, incident, way)
                    && element.height > 0.0
                    && element.height <= reach
                    && self
                        .along_solid(1 - side, incident, way)
                        .1
                        .admits(self.against(face))
                {
                    has_face = true;
                    visit(&element);
                }
            }
        }
        let [from, to] = pair.closest.points;
        let apart = Direction {
            vector: to - from,
            error: self.slack,
        };
        let admits = |side: usize, direction| {
            let (edge, point) = (&pair.edges[side], pair.closest.points[side]);
            let way = Way::BOTH.into_iter().find(|way| way.end(edge) == point);
            way.is_some_and(|way| self.along_solid(side, edge, way).1.admits(direction))
        };
        if !has_face
            && pair.closest.distance <= reach
            && admits(0, apart)
            && admits(1, apart.reversed())
        {
            visit(&Element::between(pair));
        }
    }

    /// Whether no other child of a compound lies over the element.
    pub(super) fn is_exposed(&self, element: &Element) -> bool {
        !self.covers(0, element) && !self.covers(1, element)
    }

    /// Whether another child of one of the shapes lies over the element.
    pub(super) fn covers(&self, side: usize, element: &Element) -> bool {
        let outside = element.normal() * [self.band, -self.band][side];
        let point = element.surfaces()[side] + outside;
        let holds = |along: f64| self.holds(side, point + outside.perp() * along, 0.0);
        self.is_layered(side)
            && match element.side == side && element.corner.is_none() {
                // A face is still open to one side, where a sibling's edge ends at the point.
                true => holds(1.0) && holds(-1.0),
                // A corner is no support if its tangent runs into a sibling, as at a flush joint.
                false => [1.0, -1.0]
                    .into_iter()
                    .any(|it| holds(it / tolerance::NEARLY_PARALLEL)),
            }
    }
}
