//! The test for pairs with a polygon of many corners. Its cost is linear in their number.

use smallvec::SmallVec;

use super::cores::{Axis, Corners, cores, face_patch, with_corners};
use super::disc::disc_and;
use super::exact;
use super::patch::{Frame, LaneManifold};
use super::shapes::{Capsule, Core, Corner, Face, Load, Polygon, Rectangle, Ring};
use crate::math::lanes::Xy;
use crate::narrow::verdict::{ConvexTest, Measured};
use crate::shape::{Kind, Posed};

pub(crate) struct Hulls;

/// Hulls with more corners than this are posed on the heap.
const ON_STACK: usize = 64;

type Hull = Ring<f64, SmallVec<[Corner<f64>; ON_STACK]>>;

impl ConvexTest for Hulls {
    fn measure(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Measured {
        let frame = &Frame::of_posed(a, b, margin);
        let (origin, hull_b) = (frame.origin(), hull(b, frame.offset));
        frame.measured(&match a.shape.kind() {
            Kind::Disc => disc_and(&hull_b, frame),
            Kind::Capsule => cores(&Capsule::load(&a, frame.a, origin), &hull_b, frame),
            Kind::Rectangle => cores(&Rectangle::load(&a, frame.a, origin), &hull_b, frame),
            Kind::Polygon => cores(&Polygon::load(&a, frame.a, origin), &hull_b, frame),
            _ => walk(&hull(a, origin), &hull_b, frame),
        })
    }

    fn exactly_within(a: Posed<'_>, b: Posed<'_>, margin: f64, measured: &Measured) -> bool {
        exact::within(a, b, margin, measured)
    }
}

fn hull(posed: Posed<'_>, at: Xy<f64>) -> Hull {
    let convex = posed
        .shape
        .as_convex()
        .expect("the table gives this test a polygon");
    let rot = posed.pose.rot();
    let storage: SmallVec<_> = (convex.corners.iter())
        .map(|corner| Corner {
            vertex: at + rot.apply(corner.vertex).into(),
            normal: rot.apply(corner.normal).into(),
        })
        .collect();
    Ring {
        longest: storage.len(),
        count: storage.len() as f64,
        storage,
    }
}

/// Goes once round the Minkowski difference. Its edges are the two hulls' edges in order of
/// direction, so each face meets only the one vertex that is deepest behind it.
fn walk(a: &Hull, b: &Hull, frame: &Frame<f64>) -> LaneManifold<f64> {
    let hulls = [a.corners(), b.corners()];
    let mut edges = SmallVec::<[(f64, usize, usize); 2 * ON_STACK]>::new();
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let bearings = hulls[side]
            .iter()
            .map(|corner| (corner.normal * sign).vec2().bearing());
        edges.extend(
            bearings
                .enumerate()
                .map(|(index, bearing)| (bearing, side, index)),
        );
    }
    // The list is a few sorted runs, which the stable sort merges in linear time.
    edges.sort_by(|one, other| one.0.total_cmp(&other.0));

    let mut at = [0; 2];
    for &(_, side, index) in &edges {
        at[side] = (index + 1) % hulls[side].len();
    }
    let none = Face {
        gap: f64::NEG_INFINITY,
        normal: frame.origin(),
        feature: 0.0,
    };
    let (mut faces, mut corners) = ([none; 2], Corners::none(frame));
    for &(_, side, index) in &edges {
        let Corner { vertex, normal } = hulls[side][index];
        let gap = (hulls[1 - side][at[1 - side]].vertex - vertex).dot(normal);
        faces[side] = faces[side].or_better(Face {
            gap,
            normal,
            ..none
        });
        at[side] = (index + 1) % hulls[side].len();
        corners = corners.or_pair([a.vertex(at[0]), b.vertex(at[1])], at);
    }
    let axis = Axis::better(faces[0], faces[1], frame);
    with_corners(
        face_patch(a, b, axis, frame),
        axis.gap,
        corners,
        (a, b),
        frame,
    )
}
