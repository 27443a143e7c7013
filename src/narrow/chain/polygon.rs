//! The supports of a convex core that has faces.
//!
//! A support is never deeper than the shortest way out. A corner of the solid must leave the core by
//! the nearest face. A vertex of the core counts only if no segment is nearer to it than it is deep.

use smallvec::SmallVec;

use super::{ChainTest, DEPTH, NearSegment, Support};
use crate::math::{Vec2, max, min, tolerance};
use crate::narrow::concave::patch::Patch;
use crate::shape::{Corner, Form};
use crate::surface::EdgeKind;

/// A core with more corners is left to the search of its edges.
const MOST_CORNERS: usize = 32;

/// Counter-clockwise, from the centre and along the world's axes.
pub(super) type CoreCorners = SmallVec<[Corner; 8]>;

/// The start and end of a face.
#[inline(always)]
fn ends(corners: &[Corner], face: usize) -> [usize; 2] {
    [
        face,
        if face + 1 == corners.len() {
            0
        } else {
            face + 1
        },
    ]
}

/// Edges get odd numbers and vertices even ones.
#[inline(always)]
pub(super) fn feature(index: usize, is_face: bool) -> u32 {
    2 * index as u32 + u32::from(is_face)
}

/// The least and greatest product of the vertices with an axis.
#[inline(always)]
pub(super) fn extent(corners: &[Corner], axis: Vec2) -> [f64; 2] {
    let widened = |[low, high]: [f64; 2], it: f64| [min(low, it), max(high, it)];
    let products = corners.iter().map(|it| it.vertex.dot(axis));
    products.fold([f64::INFINITY, f64::NEG_INFINITY], widened)
}

/// The separating-axis gap between a segment and the core, once that has moved. It stops at the
/// first axis that shows more than `enough`.
#[inline(always)]
pub(super) fn gap(corners: &[Corner], near: &NearSegment<'_>, moved: Vec2, enough: f64) -> f64 {
    let [low, high] = extent(corners, near.normal);
    let offset = near.offset - near.normal.dot(moved);
    let mut gap = max(low - offset, offset - high);
    if gap > enough {
        return gap;
    }
    let [low, high] = extent(corners, near.normal.perp()).map(|it| it + near.normal.cross(moved));
    gap = max(gap, max(low - near.span[1], near.span[0] - high));
    if gap > enough {
        return gap;
    }
    let [start, end] = [0, 1].map(|end| near.end(end) - moved);
    let over = |it: &Corner| {
        min(
            it.normal.dot(start - it.vertex),
            it.normal.dot(end - it.vertex),
        )
    };
    corners.iter().map(over).fold(gap, max)
}

/// The ends of an edge once it is cut to a span along a normal's `perp`, each with the end of the
/// span that cut it.
#[inline(always)]
fn clipped(
    edge: [Vec2; 2],
    normal: Vec2,
    span: [f64; 2],
) -> impl Iterator<Item = (usize, Vec2, Option<usize>)> {
    let along = edge.map(|it| normal.cross(it));
    let overlaps = min(along[0], along[1]) <= span[1] && max(along[0], along[1]) >= span[0];
    (0..2 * usize::from(overlaps)).map(move |end| {
        let cut = (along[end] < span[0] || along[end] > span[1])
            .then_some(usize::from(along[end] > span[1]));
        let at = |cut: usize| edge[0].lerp(edge[1], (span[cut] - along[0]) / (along[1] - along[0]));
        (end, cut.map_or(edge[end], at), cut)
    })
}

impl ChainTest<'_> {
    /// In the order of the shape's edges, so that features are the same here as in `concave`. `None`
    /// for a core that has lost its width or length.
    #[inline(always)]
    pub(super) fn corners(&self, corners: &mut CoreCorners) -> Option<()> {
        let rot = self.convex.pose.rot();
        let corner = |vertex: Vec2, normal: Vec2| Corner {
            vertex: rot.apply(vertex),
            normal: rot.apply(normal),
        };
        let first = match &self.convex.shape.form {
            Form::Disc(_) => return Some(()),
            Form::Capsule(core) => corner(-core.half, (-core.half).perp().normalized()?),
            Form::Rectangle(core) if core.half.x > 0.0 && core.half.y > 0.0 => {
                corners.push(corner(Vec2::new(core.half.x, -core.half.y), Vec2::X));
                corner(core.half, Vec2::Y)
            }
            Form::Convex(core)
                if core.corners.len() <= MOST_CORNERS && core.core_circle.radius > 0.0 =>
            {
                let center = core.core_circle.center;
                corners.extend(
                    core.corners
                        .iter()
                        .map(|it| corner(it.vertex - center, it.normal)),
                );
                return Some(());
            }
            _ => return None,
        };
        corners.push(first);
        for index in 0..corners.len() {
            let Corner { vertex, normal } = corners[index];
            let (vertex, normal) = (-vertex, -normal);
            corners.push(Corner { vertex, normal });
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn polygon_supports(
        &mut self,
        corners: &[Corner],
        supports: &mut SmallVec<[Support; 4]>,
    ) {
        let band = tolerance::band(self.magnitude);
        for near in &mut self.near {
            let enough = self.radius + near.segment.radius + self.margin + band;
            let gap = gap(corners, near, Vec2::ZERO, enough + self.solid.seam_error);
            (near.is_close, near.is_sure) = (gap <= enough, gap < -band - self.solid.seam_error);
            self.cores_may_meet |= gap <= band;
            self.is_doubtful |= gap <= enough + self.solid.seam_error;
        }
        // Of two faces that tie, the solid's is the steadier, so its supports come first.
        for (index, near) in self.near.iter().enumerate() {
            if near.is_close && near.offset < 0.0 {
                self.add_feet(corners, index, supports);
            }
        }
        for (index, near) in self.near.iter().enumerate().filter(|it| it.1.is_close) {
            supports.extend(
                near.corners()
                    .filter_map(|end| self.on_corner(corners, index, end)),
            );
        }
    }

    /// The core's lowest vertices, where they are over a segment.
    #[inline(always)]
    fn add_feet(&self, corners: &[Corner], index: usize, supports: &mut SmallVec<[Support; 4]>) {
        let (near, slack) = (&self.near[index], self.slack());
        let lowest = extent(corners, near.normal)[0];
        for (number, &Corner { vertex, .. }) in corners.iter().enumerate() {
            let (height, along) = (
                near.normal.dot(vertex) - near.offset,
                near.normal.cross(vertex),
            );
            if height > lowest - near.offset + slack {
                continue;
            }
            let beyond = (along < near.span[0] - slack || along > near.span[1] + slack)
                .then_some(usize::from(along > near.span[1]));
            // In an inside corner, a vertex that is behind both walls is over neither.
            let is_in_corner = |end: usize| {
                let neighbor = near.rot.apply(near.segment.neighbors[end]);
                let past = neighbor.cross(vertex - near.end(end)) * [-1.0, 1.0][end];
                (near.is_vertex[end] && near.segment.turn(end) < 0.0)
                    && (near.segment.kind == EdgeKind::Solid && height < -slack && past < 0.0)
            };
            if beyond.is_none_or(is_in_corner)
                && (height >= -slack || self.is_shallow(near, vertex))
            {
                supports.push(Support {
                    near: index,
                    normal: near.normal,
                    point: vertex,
                    height,
                    features: [near.feature(None), feature(number, false)],
                    face: None,
                });
            }
        }
    }

    /// Whether a vertex that is behind a segment has no nearer way out.
    #[inline(always)]
    fn is_shallow(&self, own: &NearSegment<'_>, vertex: Vec2) -> bool {
        let (depth, slack) = (own.distance_squared(vertex).sqrt(), self.slack());
        let least = max(depth - slack, 0.0);
        let is_nearer = |it: &NearSegment<'_>| {
            it.distance_squared(vertex) < least * least && !self.is_level(own, it)
        };
        // A line has no inside. The way from the centre must cross it once, far from any free end.
        let is_crossed = |it: &&NearSegment<'_>| {
            let (height, along) = (it.normal.dot(vertex), it.normal.cross(vertex));
            (it.offset < 0.0 && height <= it.offset + slack && !self.is_level(own, it))
                && (it.span[0] - slack..=it.span[1] + slack).contains(&(along * it.offset / height))
        };
        let is_past_line = || {
            let is_free =
                |it: &NearSegment<'_>, end| it.is_vertex[end] && it.segment.is_free_end(end);
            let along = own.normal.cross(vertex) * own.offset / own.normal.dot(vertex);
            let holds = |it: &NearSegment<'_>| {
                self.is_level(own, it) && (it.span[0]..=it.span[1]).contains(&along)
            };
            self.near.iter().filter(is_crossed).count() + usize::from(self.near.iter().any(holds))
                == 1
                && !self.near.iter().any(|it| is_free(it, 0) || is_free(it, 1))
        };
        (depth <= DEPTH * self.core_radius && !self.near.iter().any(is_nearer))
            && (own.segment.kind == EdgeKind::Solid || is_past_line())
    }

    /// An outside corner of the solid, against the nearest face or vertex of the core.
    fn on_corner(&self, corners: &[Corner], index: usize, end: usize) -> Option<Support> {
        let (near, slack) = (&self.near[index], self.slack());
        let corner = near.end(end);
        let height = |face: usize| corners[face].normal.dot(corner - corners[face].vertex);
        let highest = (0..corners.len()).map(height).fold(f64::NEG_INFINITY, max);
        // An angle, by which rounding may have turned the segment or the face.
        let wobble = slack / self.reach;
        let on_face = |face: usize| {
            let (outward, vertices) = (corners[face].normal, ends(corners, face));
            let along = |at: usize| outward.cross(corner - corners[vertices[at]].vertex);
            let Some(at) = (0..2).find(|&at| along(at) * [-1.0, 1.0][at] > slack) else {
                return near.admits(end, -outward, wobble).then(|| Support {
                    near: index,
                    normal: -outward,
                    point: corner - outward * height(face),
                    height: height(face),
                    features: [near.feature(Some(end)), feature(face, true)],
                    face: Some(face),
                });
            };
            let point = corners[vertices[at]].vertex;
            let is_admitted = near.admits(end, point - corner, -slack);
            Some(Support {
                near: index,
                normal: (point - corner).normalized().filter(|_| is_admitted)?,
                point,
                height: point.distance(corner),
                features: [near.feature(Some(end)), feature(vertices[at], false)],
                face: None,
            })
        };
        let mut nearest = (0..corners.len()).filter(|&face| height(face) >= highest - slack);
        nearest.find_map(on_face)
    }

    /// Adds the rest of what lies on a support's face and is within the margin.
    #[inline(always)]
    pub(super) fn extend_along_face(&self, corners: &[Corner], first: &Support, patch: &mut Patch) {
        let (own, normal, slack) = (&self.near[first.near], first.normal, self.slack());
        let mut add = |near: usize, point: Vec2, height: f64, features: [u32; 2]| {
            let support = Support {
                near,
                point,
                height,
                features,
                ..*first
            };
            if height >= first.height - self.blur()
                && self.separation(&support) <= self.margin + slack
            {
                let (spot, surfaces) = self.spot(&support);
                patch.add(spot, surfaces, false, slack);
            }
        };
        let close = self.near.iter().enumerate().filter(|it| it.1.is_close);
        if let Some(face) = first.face {
            let vertices = ends(corners, face);
            let span = vertices.map(|at| corners[at].vertex);
            let (span, corner) = (
                span.map(|it| -normal.cross(it)),
                first.point - normal * first.height,
            );
            let meets =
                |it: &NearSegment<'_>| (it.normal.dot(corner) - it.offset).abs() <= self.blur();
            for (index, near) in close.filter(|it| it.1.normal.dot(normal) > 0.0 && meets(it.1)) {
                for (end, point, cut) in clipped([near.end(0), near.end(1)], -normal, span) {
                    let height = normal.dot(first.point - point);
                    let features = match cut {
                        Some(at) => [near.feature(None), feature(vertices[at], false)],
                        None => [near.feature(Some(end)), feature(face, true)],
                    };
                    add(index, point + normal * height, height, features);
                }
            }
        } else if normal == own.normal {
            for face in (0..corners.len()).filter(|&it| corners[it].normal.dot(normal) < 0.0) {
                let vertices = ends(corners, face);
                let edge = vertices.map(|at| corners[at].vertex);
                for (index, near) in close.clone().filter(|it| self.is_level(own, it.1)) {
                    for (end, point, cut) in clipped(edge, normal, near.span) {
                        let features = match cut {
                            Some(at) if near.segment.turn(at) == 0.0 || !near.is_vertex[at] => {
                                continue;
                            }
                            Some(at) => [near.feature(Some(at)), feature(face, true)],
                            None => [near.feature(None), feature(vertices[end], false)],
                        };
                        add(index, point, normal.dot(point) - own.offset, features);
                    }
                }
            }
        }
    }

    /// Whether the contacts account for every segment that may touch. They do if the cores are apart.
    #[inline(always)]
    pub(super) fn pushes_part_all(&self, corners: &[Corner], patches: &[Patch]) -> bool {
        let push = |it: &Patch| it.normal * max(-it.deepest.separation, 0.0);
        let is_parted = |near: &NearSegment<'_>| {
            let enough = self.radius + near.segment.radius + self.margin + self.slack();
            patches.iter().any(|patch| self.is_behind(near, patch))
                || gap(corners, near, patches.iter().map(push).sum(), enough) > enough
        };
        !self.cores_may_meet || self.near.iter().filter(|it| it.is_close).all(is_parted)
    }
}
