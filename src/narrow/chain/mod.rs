//! A convex shape in shallow contact with chain segments, in closed form. That is nearly every
//! contact with scenery. What it cannot prove, it leaves to `concave`.
//!
//! ```text
//!        +-------+
//!        |   c   |          A contact is a vertex of one shape on a face of the other, or two
//!   -----|-------|--+       vertices. The segments' normal cones keep a seam from being a vertex.
//!        +-------+  |       Only what is within a fixed reach of the centre c is looked at, so
//!                   |       more segments than that never change the answer.
//! ```

mod face;
mod near;
mod nearest;
mod polygon;
mod supports;

use fearless_simd::Level as SimdLevel;
use smallvec::SmallVec;

pub(crate) use nearest::NearestSegment;

use super::concave::BothBounded;
use super::verdict::ConcaveTest;
use super::{Manifolds, Nearest};
use crate::math::{BoundingCircle, Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::{Form, Kind, Posed, is_in_solid};
use crate::surface::{ChainSegment, EdgeKind};
use near::NearSegment;
use polygon::CoreCorners;

/// Share of the convex core's bounding radius. Cores may overlap this deep, and so the segments are
/// looked at this far beyond it.
const DEPTH: f64 = 0.5;
/// With more segments in reach, the pairwise tests here would be the slower way.
const MOST_SEGMENTS: usize = 64;

/// The member of each contact.
pub(crate) type Owners = SmallVec<[u32; 4]>;

/// The dispatch table's test for a convex shape and a concave one.
pub(super) struct ConvexAndConcave;

impl ConcaveTest for ConvexAndConcave {
    fn collide(
        simd: SimdLevel,
        convex: Posed<'_>,
        concave: Posed<'_>,
        margin: f64,
        found: &mut Manifolds,
    ) {
        let radius = |it: Posed<'_>| it.shape.bounding_circle().radius;
        if radius(convex) > radius(concave) {
            return BothBounded::collide(simd, convex, concave, margin, found);
        }
        let center = convex.pose.apply(convex.shape.bounding_circle().center);
        let (seam_error, reach) = (
            seam_error(concave),
            (1.0 + DEPTH) * radius(convex) - DEPTH * convex.shape.radius() + margin,
        );
        let outline = concave
            .shape
            .exposed_edges()
            .expect("a concave shape is bounded");
        let padding = outline.greatest_radius()
            + seam_error
            + 2.0 * tolerance::band(convex.max_abs() + concave.max_abs());
        let local = concave.pose.apply_inverse(center);
        let about = |distance: f64| Bounds::around(local, Vec2::splat(distance + padding));
        let (edges, tight) = (
            outline.edges_in(about(reach)),
            about(radius(convex) + margin),
        );
        // With no edge near, the shape is wholly inside or outside.
        if !edges.iter().any(|it| it.bounds().intersects(tight))
            && !outline.encloses(concave.pose, center)
        {
            return;
        }
        let segments =
            SmallVec::<[ChainSegment; 8]>::from_iter(edges.iter().map(|it| outline.segment(it)));
        let is_layered = concave.shape.as_concave().is_some_and(|it| it.is_layered());
        let solid = Solid {
            known: if is_layered { 0.0 } else { reach },
            seam_error,
            is_outside: false,
        };
        match collide([concave, convex], &segments, solid, margin, found) {
            Some(()) => found.iter_mut().for_each(|it| *it = it.flipped()),
            None => BothBounded::collide(simd, convex, concave, margin, found),
        }
    }

    fn touches(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
        BothBounded::touches(simd, a, b, margin)
    }

    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest {
        BothBounded::nearest(a, b)
    }
}

/// How far a shape's exposed edges may be from those for which touching is exact.
pub(crate) fn seam_error(posed: Posed<'_>) -> f64 {
    let concave = posed.shape.as_concave().filter(|it| it.has_seams());
    concave.map_or(0.0, |it| {
        let BoundingCircle { center, radius } = it.core_circle;
        tolerance::welded(center.max_abs() + radius, f64::INFINITY)
    })
}

/// What is known of the solid that some segments belong to.
#[derive(Clone, Copy)]
pub(crate) struct Solid {
    /// Within this of the convex shape's centre, the solid segments are its whole boundary.
    pub known: f64,
    /// How far they may be from the edges for which touching is exact.
    pub seam_error: f64,
    /// Whether the centre is sure to be outside it.
    pub is_outside: bool,
}

/// Fills an empty list with the contacts of a concave shape and a convex one, given all the segments
/// within reach of that. `None`, and no contacts, if it cannot prove them.
#[inline]
pub(crate) fn collide(
    [concave, convex]: [Posed<'_>; 2],
    segments: &[ChainSegment],
    solid: Solid,
    margin: f64,
    found: &mut Manifolds,
) -> Option<()> {
    let mut test = ChainTest::new(convex, margin, solid);
    let encloses =
        |point| (concave.shape.exposed_edges()).is_some_and(|it| it.encloses(concave.pose, point));
    test.run(
        std::iter::once((concave.pose, segments)),
        &encloses,
        found,
        &mut SmallVec::new(),
    )?;
    if test.sure_members() != 0 || (!test.is_apart() && super::touches(convex, concave, margin)) {
        return found.first().map(drop);
    }
    found.clear();
    Some(())
}

/// A place at which the shapes press on each other.
#[derive(Clone, Copy)]
struct Support {
    /// The position of its segment among the near ones.
    near: usize,
    /// Out of the segment.
    normal: Vec2,
    /// On the convex core, and how far that is from the segment's core.
    point: Vec2,
    height: f64,
    features: [u32; 2],
    /// The convex shape's face, if that gives the normal.
    face: Option<usize>,
}

/// The test of one convex shape against the segments of one solid, which may have several members.
pub(crate) struct ChainTest<'a> {
    convex: Posed<'a>,
    center: Vec2,
    radius: f64,
    core_radius: f64,
    margin: f64,
    reach: f64,
    solid: Solid,
    /// Bounds the coordinates of the shape, and then of the near segments too.
    own_magnitude: f64,
    magnitude: f64,
    near: SmallVec<[NearSegment<'a>; 8]>,
    /// Whether something may be within the margin.
    is_doubtful: bool,
    cores_may_meet: bool,
}

impl<'a> ChainTest<'a> {
    #[inline(always)]
    pub(crate) fn new(convex: Posed<'a>, margin: f64, solid: Solid) -> Self {
        debug_assert!(convex.shape.kind() <= Kind::Hull);
        let (circle, radius) = (convex.shape.bounding_circle(), convex.shape.radius());
        let magnitude =
            2.0 * (convex.pose.position().max_abs() + circle.center.max_abs()) + circle.radius;
        let core_radius = circle.radius - radius;
        Self {
            convex,
            center: match convex.shape.as_convex() {
                Some(core) => convex.pose.apply(core.core_circle.center),
                None => convex.pose.position(),
            },
            radius,
            core_radius,
            margin,
            reach: circle.radius + DEPTH * core_radius + margin,
            solid,
            own_magnitude: magnitude,
            magnitude,
            near: SmallVec::new(),
            is_doubtful: false,
            cores_may_meet: false,
        }
    }

    /// Takes in those of a member's segments that are within reach.
    #[inline(always)]
    fn add(&mut self, member: u32, pose: Pose, segments: &'a [ChainSegment]) {
        crate::counter::count(segments.len());
        let center = pose.apply_inverse(self.center);
        let magnitude = self.own_magnitude + 2.0 * pose.position().max_abs();
        let is_disc = matches!(self.convex.shape.form, Form::Disc(_));
        for segment in segments {
            let to_base = segment.base - center;
            let (offset, magnitude) = (segment.normal.dot(to_base), magnitude + segment.magnitude);
            let band = tolerance::band(magnitude);
            let reach = self.reach + segment.radius + band;
            let farthest = reach + self.solid.seam_error;
            if offset.abs() > farthest {
                continue;
            }
            let along = segment.normal.cross(to_base);
            let span = [segment.span[0] + along, segment.span[1] + along];
            let beside = max(max(span[0], -span[1]), 0.0);
            let squared = offset * offset + beside * beside;
            if squared > farthest * farthest
                || (segment.kind == EdgeKind::OneSided && offset > band)
            {
                continue;
            }
            self.is_doubtful |= is_disc;
            if squared <= reach * reach {
                let chord = max(reach * reach - offset * offset, 0.0).sqrt();
                let sure = max(reach - 2.0 * band - self.solid.seam_error, 0.0);
                self.magnitude = max(self.magnitude, magnitude);
                self.near.push(NearSegment {
                    segment,
                    member,
                    rot: pose.rot(),
                    normal: pose.rot().apply(segment.normal),
                    offset,
                    span: [max(span[0], -chord), min(span[1], chord)],
                    is_vertex: [span[0] >= -chord, span[1] <= chord],
                    is_sure: is_disc && squared < sure * sure,
                    is_close: is_disc,
                });
            }
        }
    }

    /// Appends the contacts, with normals out of the solid, and the member of each.
    /// `None` if it cannot prove them. There may be contacts although nothing touches exactly, and
    /// none although something does: see [`ChainTest::sure_members`].
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        members: impl Iterator<Item = (Pose, &'a [ChainSegment])> + Clone,
        encloses: &dyn Fn(Vec2) -> bool,
        found: &mut Manifolds,
        owners: &mut Owners,
    ) -> Option<()> {
        for ((pose, segments), member) in members.clone().zip(0..) {
            self.add(member, pose, segments);
        }
        let (mut corners, mut face) = (CoreCorners::new(), None);
        if !self.near.is_empty() {
            (self.near.len() <= MOST_SEGMENTS).then_some(())?;
            self.corners(&mut corners)?;
            face = self.on_one_face(&corners);
        }
        // In front of a face is outside, unless the face may lie in another layer.
        if face.is_none() || self.solid.known == 0.0 {
            let with = |nearest: NearestSegment, (pose, it): (Pose, _)| {
                nearest.with(pose.apply_inverse(self.center), it)
            };
            let room = self.reach * f64::from(self.near.is_empty());
            let is_inside = || is_in_solid(self.center, room, encloses);
            let is_outside = members
                .fold(NearestSegment::NONE, with)
                .is_outside(self.solid);
            is_outside.unwrap_or_else(|| !is_inside()).then_some(())?;
        }
        if let Some((owner, manifold)) = face {
            owners.push(owner);
            found.push(manifold);
        } else if !self.near.is_empty() {
            return self.find_contacts(&corners, found, owners);
        }
        Some(())
    }

    /// Whether nothing is within the margin, whatever the rounding.
    #[inline(always)]
    pub(crate) fn is_apart(&self) -> bool {
        !self.is_doubtful
    }

    /// A bit for each of the first 64 members that is within the margin, whatever the rounding. For
    /// the rest, an exact test decides.
    #[inline]
    pub(crate) fn sure_members(&self) -> u64 {
        let bit = |it: &NearSegment<'_>| u64::from(it.is_sure).checked_shl(it.member).unwrap_or(0);
        self.near.iter().fold(0, |all, it| all | bit(it))
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        tolerance::FLUSH * self.magnitude
    }

    /// How far off a plane a point in reach may be, and yet be on it.
    #[inline(always)]
    fn blur(&self) -> f64 {
        self.slack() + tolerance::SAME_FACE * self.reach
    }

    #[inline(always)]
    fn separation(&self, support: &Support) -> f64 {
        support.height - (self.radius + self.near[support.near].segment.radius)
    }
}
