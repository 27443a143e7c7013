//! The kernel for two segments, rectangles or polygons.

use std::marker::PhantomData;

use super::Kernel;
use super::patch::{Frame, LaneManifold, LanePoint, feature_pair};
use super::shapes::{Core, Edge, Face, Load, Operand, Spanned};
use crate::math::lanes::{Real, Xy};
use crate::math::tolerance;

pub(crate) struct Cores<A, B>(PhantomData<(A, B)>);

impl<A: Load, B: Load> Kernel for Cores<A, B> {
    const POLYGONS: [bool; 2] = [A::IS_POLYGON, B::IS_POLYGON];

    #[inline(always)]
    fn patch<R: Real>(
        a: &impl Operand<R>,
        b: &impl Operand<R>,
        frame: &Frame<R>,
    ) -> LaneManifold<R> {
        let a = A::load(a, frame.a, frame.origin());
        let b = B::load(b, frame.b, frame.offset);
        cores(&a, &b, frame)
    }
}

#[inline(always)]
pub(super) fn cores<R: Real>(
    a: &impl Core<R>,
    b: &impl Core<R>,
    frame: &Frame<R>,
) -> LaneManifold<R> {
    let axis = Axis::better(a.best_face(b), b.best_face(a), frame);
    if !R::any(frame.is_in_reach(axis.gap)) {
        return frame.one_point(axis.normal, frame.origin(), axis.gap, frame.zero);
    }
    let patch = face_patch(a, b, axis, frame);
    if !R::any(frame.corners_may_matter(axis.gap)) {
        return patch;
    }
    let mut corners = Corners::none(frame);
    for i in 0..a.vertex_count() {
        corners = corners.or_nearer(a.vertex(i), i, b);
    }
    with_corners(patch, axis.gap, corners, (a, b), frame)
}

/// The face normal along which two cores are farthest apart.
#[derive(Clone, Copy)]
pub(super) struct Axis<R: Real> {
    pub gap: R,
    /// From the first shape to the second.
    normal: Xy<R>,
    of_b: R::Mask,
}

impl<R: Real> Axis<R> {
    #[inline(always)]
    pub(super) fn better(on_a: Face<R>, on_b: Face<R>, frame: &Frame<R>) -> Self {
        let of_b = (on_a.gap + frame.tie()).less(on_b.gap);
        Self {
            gap: R::pick(of_b, on_b.gap, on_a.gap),
            normal: Xy::pick(of_b, -on_b.normal, on_a.normal),
            of_b,
        }
    }
}

/// One end of the incident edge, in coordinates along and above the reference face.
#[derive(Clone, Copy)]
struct End<R> {
    along: R,
    height: R,
    /// Where it is once the edge is cut to the length of the face.
    cut_along: R,
    /// How far it is beyond that end of the face.
    overhang: R,
    face_vertex: R,
    own_vertex: R,
}

impl<R: Real> End<R> {
    #[inline(always)]
    fn pick(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            along: R::pick(mask, yes.along, no.along),
            height: R::pick(mask, yes.height, no.height),
            cut_along: R::pick(mask, yes.cut_along, no.cut_along),
            overhang: R::pick(mask, yes.overhang, no.overhang),
            face_vertex: R::pick(mask, yes.face_vertex, no.face_vertex),
            own_vertex: R::pick(mask, yes.own_vertex, no.own_vertex),
        }
    }
}

/// The face that gave the axis, and the other core's edge that leans on it.
struct Facing<R: Real> {
    face: Edge<R>,
    incident: Edge<R>,
    /// Out of the face.
    up: Xy<R>,
    of_b: R::Mask,
}

impl<R: Real> Facing<R> {
    #[inline(always)]
    fn spot(&self, end: End<R>, height: R, frame: &Frame<R>) -> LanePoint<R> {
        let (one, tie) = (height.splat(1.0), frame.tie());
        let lopsided = frame.a.radius - frame.b.radius;
        let middle = (height + R::pick(self.of_b, -lopsided, lopsided)) * height.splat(0.5);
        let on_face = R::pick(
            end.overhang.less(-tie),
            self.face.start_feature + one,
            end.face_vertex,
        );
        let on_incident = R::pick(
            tie.less(end.overhang),
            self.incident.start_feature + one,
            end.own_vertex,
        );
        LanePoint {
            position: self.face.start + self.up.perp() * end.cut_along + self.up * middle,
            separation: height - frame.radii(),
            feature: feature_pair(
                R::pick(self.of_b, on_incident, on_face),
                R::pick(self.of_b, on_face, on_incident),
            ),
        }
    }

    /// Clamps a position along the face to the vertices of `core` that are level with it.
    #[inline(always)]
    fn onto_flat(&self, core: &impl Core<R>, along: R, frame: &Frame<R>) -> R {
        let (mut least, mut greatest) = (frame.zero, frame.zero);
        for index in 0..core.vertex_count() {
            let offset = core.vertex(index) - self.face.start;
            let level = (-tolerance::band(frame.extent)).at_most(self.up.dot(offset));
            let position = R::pick(level, self.up.cross(offset), frame.zero);
            (least, greatest) = (position.lesser(least), position.greater(greatest));
        }
        along.greater(least).lesser(greatest)
    }

    #[inline(always)]
    fn ends(&self) -> [End<R>; 2] {
        let Self {
            face, incident, up, ..
        } = *self;
        let (start, end) = (incident.start - face.start, incident.end - face.start);
        // The two edges run opposite ways, so the incident one starts at the face's far end.
        let (far, near, length) = (
            up.cross(start),
            up.cross(end),
            up.cross(face.end - face.start),
        );
        [
            End {
                along: far,
                height: up.dot(start),
                cut_along: far.lesser(length).greater(near),
                overhang: far - length,
                face_vertex: face.end_feature,
                own_vertex: incident.start_feature,
            },
            End {
                along: near,
                height: up.dot(end),
                cut_along: near.greater(near.splat(0.0)).lesser(far),
                overhang: -near,
                face_vertex: face.start_feature,
                own_vertex: incident.end_feature,
            },
        ]
    }
}

/// Cuts the incident edge to the length of the reference face, and keeps the ends that touch.
#[inline(always)]
pub(super) fn face_patch<R: Real>(
    a: &impl Core<R>,
    b: &impl Core<R>,
    axis: Axis<R>,
    frame: &Frame<R>,
) -> LaneManifold<R> {
    let Axis { gap, normal, of_b } = axis;
    let (on_a, on_b) = (a.edge_facing(normal), b.edge_facing(-normal));
    let facing = Facing {
        face: Edge::pick(of_b, on_b, on_a),
        incident: Edge::pick(of_b, on_a, on_b),
        up: Xy::pick(of_b, -normal, normal),
        of_b,
    };
    let ([far, near], tie) = (facing.ends(), frame.tie());
    let run = far.along - near.along;
    let slope = R::pick(tie.less(run), (far.height - near.height) / run, frame.zero);

    let far_is_deeper = far.height.at_most(near.height);
    let (mut deep, other) = (
        End::pick(far_is_deeper, far, near),
        End::pick(far_is_deeper, near, far),
    );
    // The deepest vertex overhangs only a parallel face. If cutting it loses depth, it is rounding
    // that put a steep edge past the end, and the vertex stays.
    let lost_depth = slope * (deep.cut_along - deep.along);
    deep.cut_along = R::pick(
        tolerance::band(frame.extent).less(lost_depth),
        deep.along,
        deep.cut_along,
    );

    // Faces that are all but in line can tie, and then the end may be past the face altogether.
    // It must still be over the flat that the face is part of.
    let length = far.along - far.overhang;
    let past_the_face = deep.cut_along.less(-tie) | (length + tie).less(deep.cut_along);
    let adrift = past_the_face & slope.abs().less(tie.splat(tolerance::NEARLY_PARALLEL));
    if R::any(adrift) {
        let (on_a, on_b) = (
            facing.onto_flat(a, deep.cut_along, frame),
            facing.onto_flat(b, deep.cut_along, frame),
        );
        deep.cut_along = R::pick(adrift, R::pick(of_b, on_b, on_a), deep.cut_along);
    }

    let other_height = (other.height + slope * (other.cut_along - other.along)).greater(gap);
    let mut second = facing.spot(other, other_height, frame);
    let distinct = !adrift & tie.less((other.cut_along - deep.cut_along).abs());
    let has_second = distinct & second.separation.at_most(frame.margin + tie);
    second.separation = second
        .separation
        .lesser(frame.margin)
        .greater(gap - frame.radii());
    LaneManifold {
        normal,
        deepest: facing.spot(deep, gap, frame),
        second,
        has_second,
    }
}

/// The nearest two vertices found so far, one of each core.
#[derive(Clone, Copy)]
pub(super) struct Corners<R> {
    distance_squared: R,
    on_a: Xy<R>,
    to_b: Xy<R>,
    feature: R,
}

impl<R: Real> Corners<R> {
    #[inline(always)]
    pub(super) fn none(frame: &Frame<R>) -> Self {
        Self {
            distance_squared: frame.zero.splat(f64::INFINITY),
            on_a: frame.origin(),
            to_b: frame.origin(),
            feature: frame.zero,
        }
    }

    /// Tries vertex `i` of the first core against every vertex of the second.
    #[inline(always)]
    pub(super) fn or_nearer(mut self, on_a: Xy<R>, i: usize, b: &impl Core<R>) -> Self {
        for j in 0..b.vertex_count() {
            self = self.or_pair([on_a, b.vertex(j)], [i, j]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn or_pair(self, [on_a, on_b]: [Xy<R>; 2], [i, j]: [usize; 2]) -> Self {
        let to_b = on_b - on_a;
        let distance_squared = to_b.dot(to_b);
        let nearer = distance_squared.less(self.distance_squared);
        let feature = on_a.x.splat(feature_pair(
            f64::from(2 * i as u32),
            f64::from(2 * j as u32),
        ));
        Self {
            distance_squared: distance_squared.lesser(self.distance_squared),
            on_a: Xy::pick(nearer, on_a, self.on_a),
            to_b: Xy::pick(nearer, to_b, self.to_b),
            feature: R::pick(nearer, feature, self.feature),
        }
    }
}

/// Takes the axis between the nearest corners where it beats the faces' axis.
#[inline(always)]
pub(super) fn with_corners<R: Real>(
    patch: LaneManifold<R>,
    face_gap: R,
    corners: Corners<R>,
    (a, b): (&impl Spanned<R>, &impl Spanned<R>),
    frame: &Frame<R>,
) -> LaneManifold<R> {
    let (normal, distance) = corners.to_b.direction_and_length();
    let gap = b.span(corners.on_a, normal).min - a.span(corners.on_a, normal).max;
    // A face ties with the corner for some way past its end, where its point would be off the
    // shape. So a tie goes to the corners if they are the nearest points, unless the cores touch or
    // lie face to face.
    let nearest = distance.at_most(face_gap + frame.tie() + frame.tie());
    let takes_ties = nearest & frame.band.less(face_gap) & !patch.has_second;
    let to_beat = face_gap + R::pick(takes_ties, -frame.tie(), frame.tie());
    let wins = frame.corners_may_matter(face_gap) & to_beat.less(gap);
    patch.replaced(
        wins,
        frame.one_point(normal, corners.on_a, gap, corners.feature),
    )
}
