//! The commonest contact: all that the shape may touch is one flat face, which acts as a half-plane.

use super::polygon::{extent, feature, gap};
use super::{ChainTest, DEPTH, NearSegment};
use crate::math::{Vec2, max, min, tolerance};
use crate::narrow::concave::patch::feature_of_pair;
use crate::narrow::{ContactPoint, Manifold};
use crate::shape::Corner;
use crate::surface::{EdgeKind, Part};

impl ChainTest<'_> {
    /// The contact and its member, if it is of this kind. A disc has no corners.
    #[inline(always)]
    pub(super) fn on_one_face(&mut self, corners: &[Corner]) -> Option<(u32, Manifold)> {
        let (slack, band) = (self.slack(), tolerance::band(self.magnitude));
        let is_under_center = |it: &&NearSegment<'_>| {
            it.offset < -2.0 * band && it.span[0] <= 0.0 && it.span[1] >= 0.0
        };
        let face = *(self.near.iter().filter(is_under_center))
            .reduce(|a, b| if b.offset > a.offset { b } else { a })?;
        let (normal, kind) = (face.normal, face.segment.kind);
        let radii = self.radius + face.segment.radius;
        let (feet, [left, right]) = self.feet(corners, &face)?;
        let depth = max(-feet[0].height, 0.0);
        (kind != EdgeKind::Hidden && depth <= DEPTH * self.core_radius && depth <= -face.offset)
            .then_some(())?;

        // The segments under the two feet.
        let (mut under, mut level) = ([&face; 2], 0_u64);
        let places = [normal.cross(feet[0].vertex), normal.cross(feet[1].vertex)];
        for (index, near) in self.near.iter().enumerate() {
            let segment = near.segment;
            let is_level = (near.normal - normal).max_abs() * self.reach <= slack
                && (near.offset - face.offset).abs() <= slack
                && (segment.kind, segment.radius) == (kind, face.segment.radius);
            if !is_level {
                let enough = self.radius + segment.radius + self.margin + band;
                let is_back =
                    segment.kind.is_two_sided() && near.offset > 0.0 && near.normal == -normal;
                (is_back && (near.offset + face.offset).abs() <= slack
                    || (!corners.is_empty() && gap(corners, near, Vec2::ZERO, enough) > enough))
                    .then_some(())?;
                continue;
            }
            // Past the face's end, there may be a shorter way out.
            let ends_at = |end: usize| {
                (near.is_vertex[end]
                    && (segment.neighbors[end] - segment.normal).max_abs() * self.reach > slack)
                    && (left - depth - slack..=right + depth + slack).contains(&near.span[end])
            };
            (!(ends_at(0) || ends_at(1))).then_some(())?;
            level |= 1 << index;
            for foot in 0..2 {
                if near.span[0] <= places[foot] && places[foot] <= near.span[1] {
                    under[foot] = near;
                }
            }
        }

        let point = |foot: usize| {
            let (
                Foot {
                    vertex,
                    height,
                    number,
                },
                segment,
            ) = (feet[foot], under[foot]);
            let separation = min(height - radii, self.margin);
            let position = self.center + (vertex - normal * (self.radius + separation / 2.0));
            let features = [segment.feature(None), feature(number, false)];
            ContactPoint::new(position, separation, feature_of_pair(features))
        };
        let points = [point(0), point(1)];
        // A face that several members share belongs to the one under the centre, however it rocks.
        let has_two = feet[0].number != feet[1].number;
        let owner = if under[0].member == face.member {
            under[0]
        } else {
            &face
        };
        let manifold = Manifold::from_both(normal + Vec2::ZERO, points, has_two)
            .with_parts([owner.segment.part, Part::Whole])
            .with_one_sided(kind == EdgeKind::OneSided);
        let member = owner.member;

        let seam_error = band + self.solid.seam_error;
        let is_sure = [0, 1].map(|it| feet[it].height - radii < self.margin - seam_error);
        let far = places[usize::from(is_sure[1])];
        let [low, high] = if far < places[0] {
            [far, places[0]]
        } else {
            [places[0], far]
        };
        for (index, near) in self.near.iter_mut().enumerate() {
            near.is_sure |= is_sure[0]
                & (level >> index & 1 == 1)
                & (near.span[0] + seam_error < high)
                & (near.span[1] - seam_error > low);
        }
        self.is_doubtful = true;
        Some((member, manifold))
    }

    /// The lowest vertex, the one farthest from it that faces down and is within the margin, and how
    /// far the core reaches along the face.
    #[inline(always)]
    fn feet(&self, corners: &[Corner], face: &NearSegment<'_>) -> Option<([Foot; 2], [f64; 2])> {
        let (normal, slack) = (face.normal, self.slack());
        let highest = self.radius + face.segment.radius + self.margin + slack;
        let foot = |number: usize, vertex: Vec2| Foot {
            number,
            vertex,
            height: normal.dot(vertex) - face.offset,
        };
        let Some(last) = corners.last() else {
            return (-face.offset <= highest).then_some(([foot(0, Vec2::ZERO); 2], [0.0; 2]));
        };
        let lowest = extent(corners, normal)[0] - face.offset;
        let (mut first, mut ends, mut was_down) = (
            None::<Foot>,
            None::<[Foot; 2]>,
            last.normal.dot(normal) < 0.0,
        );
        let place = |it: Foot| normal.cross(it.vertex);
        for (number, corner) in corners.iter().enumerate() {
            let (own, is_down) = (foot(number, corner.vertex), corner.normal.dot(normal) < 0.0);
            let is_lowest = own.height <= lowest + slack;
            if own.height <= highest && (was_down | is_down | is_lowest) {
                let [low, high] = ends.unwrap_or([own; 2]);
                ends = Some([
                    if place(own) < place(low) { own } else { low },
                    if place(own) > place(high) { own } else { high },
                ]);
                if is_lowest && first.is_none_or(|it| place(own) < place(it)) {
                    first = Some(Foot {
                        height: lowest,
                        ..own
                    });
                }
            }
            was_down = is_down;
        }
        let (first, [low, high]) = (first?, ends?);
        let far = if place(high) - place(first) > place(first) - place(low) {
            high
        } else {
            low
        };
        let is_apart = (place(far) - place(first)).abs() > 2.0 * slack;
        Some((
            [first, if is_apart { far } else { first }],
            extent(corners, normal.perp()),
        ))
    }
}

/// A vertex of the convex core, and its height over the face.
#[derive(Clone, Copy)]
struct Foot {
    number: usize,
    vertex: Vec2,
    height: f64,
}
