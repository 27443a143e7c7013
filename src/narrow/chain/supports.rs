//! The general case: finds the supports, deepest first, and joins those of one face into a contact.

use std::f64::consts::FRAC_1_SQRT_2;

use smallvec::SmallVec;

use super::{ChainTest, NearSegment, Owners, Support};
use crate::math::{Pose, Vec2, max, min, sort_by, tolerance};
use crate::narrow::Manifolds;
use crate::narrow::concave::patch::{Patch, Spot};
use crate::shape::Corner;
use crate::surface::{ChainSegment, EdgeKind, Part};

/// With more contacts, the pairwise tests here would be the slower way.
const MOST_PATCHES: usize = 8;

impl<'a> ChainTest<'a> {
    #[inline(never)]
    pub(super) fn find_contacts(
        &mut self,
        corners: &[Corner],
        found: &mut Manifolds,
        owners: &mut Owners,
    ) -> Option<()> {
        let mut supports = SmallVec::<[Support; 4]>::new();
        match corners.is_empty() {
            true => self.disc_supports(&mut supports),
            false => self.polygon_supports(corners, &mut supports),
        }
        let least_distance = self.check_close_segments()?;
        let (slack, margin) = (self.slack(), self.margin);
        supports.retain(|it| self.separation(it) <= margin + slack && -it.height <= least_distance);
        sort_by(&mut supports, |a, b| {
            self.separation(a).total_cmp(&self.separation(b))
        });

        let mut patches = SmallVec::<[Patch; 2]>::new();
        for support in &supports {
            let (spot, surfaces) = self.spot(support);
            let is_level = |it: &&mut Patch| it.is_level_with(support.normal, 0.0, surfaces, slack);
            if let Some(patch) = patches.iter_mut().find(is_level) {
                patch.add(spot, surfaces, true, slack);
                continue;
            }
            // A deeper contact that parts the same segment from another side makes this one
            // needless. That keeps a box from catching on a hairline crack.
            let is_needless = |it: &Patch| {
                it.normal.dot(support.normal) < FRAC_1_SQRT_2
                    && self.is_behind(&self.near[support.near], it)
            };
            if !patches.iter().any(is_needless) {
                let mut patch = Patch::new(support.normal, 0.0, surfaces, spot);
                self.extend_along_face(corners, support, &mut patch);
                patches.push(patch);
            }
        }
        (patches.len() <= MOST_PATCHES && self.pushes_part_all(corners, &patches)).then_some(())?;

        let band = tolerance::band(self.magnitude) + self.solid.seam_error;
        for patch in patches.iter().rev() {
            patch.manifolds(Pose::at(self.center), slack, |manifold| {
                let Part::Child(index) = manifold.part_a() else {
                    unreachable!("a spot's part is its segment's position");
                };
                // Cores that meet only within rounding can be deeper than that along a slanted face.
                self.near[index as usize].is_sure |=
                    !self.cores_may_meet && manifold.separation() < margin - band;
                let (first, last) = (manifold.points().first(), manifold.points().last());
                let middle = first
                    .zip(last)
                    .map(|(a, b)| a.position().lerp(b.position(), 0.5));
                let near = self.owner_at(&self.near[index as usize], middle.unwrap_or_default());
                let manifold = manifold.with_parts([near.segment.part, Part::Whole]);
                owners.push(near.member);
                found.push(manifold.clamped_to(margin).apart_from(found));
            });
        }
        Some(())
    }

    /// Checks that the segments which may touch are of one layer, and that the centre is plainly
    /// off them. Returns how far it is from the nearest.
    fn check_close_segments(&self) -> Option<f64> {
        let (band, mut least) = (tolerance::band(self.magnitude), f64::INFINITY);
        let layer = |it: &ChainSegment| {
            (
                it.radius,
                it.kind == EdgeKind::Solid,
                it.kind == EdgeKind::OneSided,
            )
        };
        let mut first = None;
        for near in self.near.iter().filter(|it| it.is_close) {
            let segment = near.segment;
            least = min(least, near.distance_squared(Vec2::ZERO));
            let has_side = segment.kind != EdgeKind::OneSided || near.offset < -band;
            let is_same_layer = *first.get_or_insert(layer(segment)) == layer(segment);
            (segment.kind != EdgeKind::Hidden && has_side && is_same_layer).then_some(())?;
        }
        (least > 4.0 * band * band).then(|| least.sqrt())
    }

    /// The local minima of the distance from a disc's centre.
    #[inline(always)]
    fn disc_supports(&self, supports: &mut SmallVec<[Support; 4]>) {
        let slack = self.slack();
        for (index, near) in self.near.iter().enumerate() {
            let mut add = |normal, height, end| {
                supports.push(Support {
                    near: index,
                    normal,
                    point: Vec2::ZERO,
                    height,
                    features: [near.feature(end), 0],
                    face: None,
                });
            };
            if near.offset < 0.0 && near.span[0] <= slack && near.span[1] >= -slack {
                add(near.normal, -near.offset, None);
                continue;
            }
            for end in near.corners() {
                let from_vertex = -near.end(end);
                // On the cone's border, a face has the contact.
                if near.admits(end, from_vertex, -slack) {
                    let distance = from_vertex.length();
                    add(from_vertex / distance, distance, Some(end));
                }
            }
        }
    }

    /// A support's spot, and its point on each surface.
    #[inline(always)]
    pub(super) fn spot(&self, support: &Support) -> (Spot, [Vec2; 2]) {
        let (normal, separation) = (support.normal, self.separation(support));
        let surface = support.point - normal * self.radius;
        let spot = Spot {
            position: surface - normal * (separation / 2.0),
            separation,
            features: support.features,
            parts: [Part::Child(support.near as u32), Part::Whole],
            one_sided: self.near[support.near].segment.kind == EdgeKind::OneSided,
        };
        (spot, [surface - normal * separation, surface])
    }

    /// Whether a segment is behind the solid's surface at a patch, whose push so parts it too.
    #[inline]
    pub(super) fn is_behind(&self, near: &NearSegment<'_>, patch: &Patch) -> bool {
        let height =
            |end| (near.end(end) - patch.surfaces[0]).dot(patch.normal) + near.segment.radius;
        let [low, high] = [min(height(0), height(1)), max(height(0), height(1))];
        // A face that lies in the surface and looks the other way has its solid in front.
        let is_reversed =
            near.segment.kind == EdgeKind::Solid && near.normal.dot(patch.normal) < 0.0;
        high <= self.blur() && !(is_reversed && low >= -self.blur())
    }

    #[inline(always)]
    pub(super) fn is_level(&self, one: &NearSegment<'_>, other: &NearSegment<'_>) -> bool {
        one.normal.cross(other.normal).abs() <= tolerance::SAME_FACE
            && one.normal.dot(other.normal) > 0.0
            && (one.offset - other.offset).abs() <= self.blur()
    }

    /// A face that several members share belongs to the one under the middle of its contact, which
    /// does not change as the shape rocks.
    #[inline]
    fn owner_at<'b>(&'b self, first: &'b NearSegment<'a>, middle: Vec2) -> &'b NearSegment<'a> {
        let along = first.normal.cross(middle - self.center);
        let is_under = |it: &&NearSegment<'_>| {
            it.member != first.member
                && (it.span[0] < along && along <= it.span[1])
                && self.is_level(first, it)
        };
        self.near.iter().find(is_under).unwrap_or(first)
    }
}
