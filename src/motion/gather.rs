//! Gathering the obstacles about a moving shape, once for many small questions.

use std::cell::Cell;
use std::ops::Range;

use super::obstacles::{Corners, Displaced, Gathered, Obstacles};
use crate::BodyId;
use crate::math::tree::meeting;
use crate::math::{Bounds, Pose, Vec2, max, sort_by, tolerance};
use crate::shape::{Corner, Kind, Posed, PosedPlane};
use crate::surface::{EdgeKind, OneSided, Part};
use crate::sweep::{merge, segment_corners, with_corners};

/// As a share of the shape's size. One-sided edges that are this near to one line are one platform.
const SAME_LINE: f64 = 1.0 / 16.0;

/// Where a piece comes from. The pose is about the moving shape's origin.
#[derive(Clone, Copy)]
struct Owner {
    body: usize,
    pose: Pose,
    lip: f64,
    part: Part,
    radius: f64,
    outward: Option<Vec2>,
}

/// The line of a one-sided edge that is being dropped through, in its body's own space. No one-sided
/// edge on that line is an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Passage {
    body: BodyId,
    point: Vec2,
    front: Vec2,
}

impl Obstacles<'_> {
    /// Lets the shape through these edges from now on.
    pub(super) fn open(&mut self, passages: &[Passage]) {
        self.passages.extend_from_slice(passages);
        self.covered = Bounds::EMPTY;
    }

    /// Sees these bodies displaced from now on, and no others.
    pub(super) fn set_displaced(&mut self, displaced: Displaced) {
        if displaced != self.displaced {
            (self.displaced, self.watched, self.covered) =
                (displaced, Bounds::EMPTY, Bounds::EMPTY);
        }
    }

    pub(super) fn displacement(&self, body: BodyId) -> Option<Vec2> {
        Some(self.displaced.iter().find(|it| it.0 == body)?.1)
    }

    /// For an obstacle that is a one-sided edge.
    pub(super) fn passage(&self, index: usize) -> Option<Passage> {
        let it = &self.list[index];
        let (body, pose) = self.bodies[it.body];
        Some(Passage {
            body: body.id(),
            point: pose.apply_inverse(self.origin() + self.corners[it.piece.start].vertex),
            front: pose.rot().inverse().apply(it.one_sided?.front),
        })
    }

    fn is_open(&self, edge: &[Corner]) -> bool {
        let holds = |passage: &Passage, pose: Pose| {
            edge.iter().all(|it| {
                let offset = pose.apply_inverse(self.origin() + it.vertex) - passage.point;
                offset.dot(passage.front).abs() <= SAME_LINE * self.size() + self.skin.width
            })
        };
        self.passages.iter().any(|passage| {
            (self.bodies.iter()).any(|&(it, pose)| it.id() == passage.body && holds(passage, pose))
        })
    }

    /// Lists the bodies that the shape could come within a skin of, at these offsets.
    #[inline]
    pub(super) fn watch(&mut self, offsets: Bounds) {
        if !holds(self.watched, offsets) {
            (self.watched, self.covered) = (offsets.grown(self.options.watch), Bounds::EMPTY);
            let region = self.swept(self.watched).shifted(self.origin());
            self.bodies.clear();
            match self.listed {
                Some((bodies, tree)) => {
                    tree.search(0.0, meeting(region), |index, limit| {
                        let body = bodies[index as usize];
                        if self.filter.accepts(body) {
                            self.bodies.push((body, body.pose()));
                        }
                        limit
                    });
                    sort_by(&mut self.bodies, |a, b| a.0.id().cmp(&b.0.id()));
                }
                None => (self.world).bodies_near(region, self.filter, &mut self.bodies),
            }
            for &(id, by) in &self.displaced {
                let images = self.bodies.iter_mut().filter(|it| it.0.id() == id);
                images.for_each(|it| it.1 = it.1.translated(by));
            }
            crate::counter::count(self.bodies.len());
        }
    }

    #[inline]
    pub(super) fn watch_about(&mut self, at: Vec2) {
        self.watch(Bounds::new(at, at));
    }

    /// Gathers the obstacles that the shape could come within a skin of, at these offsets.
    #[inline]
    pub(super) fn cover(&mut self, offsets: Bounds) {
        if !holds(self.covered, offsets) {
            self.gather(offsets.grown(self.options.margin));
        }
    }

    /// All that is within two skins of the shape at these offsets, and a few lips more.
    #[inline]
    fn swept(&self, offsets: Bounds) -> Bounds {
        let reach = 2.0 * self.skin.width + 4.0 * self.tallest_lip;
        let (min, max) = (offsets.min + self.bounds.min, offsets.max + self.bounds.max);
        Bounds { min, max }.grown(reach)
    }

    fn gather(&mut self, offsets: Bounds) {
        self.watch(offsets);
        self.covered = offsets;
        self.list.clear();
        (self.corners).truncate(self.own.last().map_or(0, |it| it.corners.end));
        let region = self.swept(offsets);
        for index in 0..self.bodies.len() {
            let (body, image) = self.bodies[index];
            let (shape, pose) = (body.shape(), image.translated(-self.origin()));
            let owner = |this: &Self, part, radius| Owner {
                body: index,
                pose,
                lip: this.lip(body, image),
                part,
                radius,
                outward: None,
            };
            if let Some(concave) = shape.as_concave() {
                let outline = concave.exposed_edges();
                let local = (region.posed(pose.inverse())).grown(outline.greatest_radius());
                concave.edges_near(local, |edge| {
                    if edge.kind != EdgeKind::Back {
                        let one_sided = OneSided::of(edge, |next| outline.neighbor(edge, next));
                        let has_side = self.is_bare && edge.kind == EdgeKind::Solid;
                        let outward = has_side.then(|| edge.posed(pose).normal()).flatten();
                        let owner = Owner {
                            outward,
                            ..owner(self, edge.part, edge.radius)
                        };
                        self.add(&owner, &segment_corners(edge.ends()), one_sided.as_ref());
                    }
                });
            } else if let Some(plane) = (Posed { shape, pose }).plane() {
                let owner = Owner {
                    pose: Pose::IDENTITY,
                    ..owner(self, Part::Whole, plane.radius)
                };
                self.add(&owner, &span_of(&plane, region), None);
            } else {
                let circle = shape.bounding_circle();
                let reach = circle.radius * (1.0 + tolerance::ALONG);
                if region.grown(reach).contains(pose.apply(circle.center)) {
                    let owner = owner(self, Part::Whole, shape.radius());
                    with_corners(shape, |corners| self.add(&owner, corners, None));
                }
            }
        }
    }

    /// Adds the obstacles of a piece that are near the covered offsets.
    fn add(&mut self, owner: &Owner, corners: &[Corner], one_sided: Option<&OneSided>) {
        let (piece, bounds) =
            self.push_corners(corners, owner.pose, owner.radius + 3.0 * owner.lip);
        if one_sided.is_some() && self.is_open(&self.corners[piece.clone()]) {
            return;
        }
        let near = self.covered.grown(2.0 * self.skin.width);
        for (index, own) in self.own.iter().enumerate() {
            let (min, max) = (bounds.min - own.bounds.max, bounds.max - own.bounds.min);
            if !near.intersects(Bounds { min, max }) {
                continue;
            }
            crate::counter::count(1);
            let difference = match self.posed.shape.kind() {
                // A disc only adds its radius.
                Kind::Disc => piece.clone(),
                _ => push_difference(&mut self.corners, own.corners.clone(), piece.clone()),
            };
            self.list.push(Gathered {
                body: owner.body,
                own: index,
                part: owner.part,
                one_sided: one_sided.map(|it| it.posed(owner.pose)),
                bounds: Bounds { min, max },
                piece: piece.clone(),
                difference,
                radius: owner.radius,
                lip: owner.lip,
                outward: owner.outward,
                seen: Cell::new(None),
            });
        }
    }
}

#[inline(always)]
fn holds(outer: Bounds, inner: Bounds) -> bool {
    outer.contains(inner.min) & outer.contains(inner.max)
}

/// Adds the Minkowski difference of two rings in a list, and returns where it is.
#[inline(always)]
fn push_difference(corners: &mut Corners, own: Range<usize>, piece: Range<usize>) -> Range<usize> {
    let difference = corners.len()..corners.len() + own.len() + piece.len();
    if let (&[a, b], &[c, d]) = (&corners[own.clone()], &corners[piece.clone()]) {
        corners.extend_from_slice(&parallelogram([a, b], [c, d]));
        return difference;
    }
    let filler = corners[0];
    difference.clone().for_each(|_| corners.push(filler));
    let (known, fresh) = corners.split_at_mut(difference.start);
    let mut fresh = fresh.iter_mut();
    merge(&known[own], &known[piece], |corner, _| {
        *fresh.next().expect("a face for each face") = corner;
    });
    difference
}

/// What [`merge`] makes of two segments, such as a capsule's core and an edge, with less work.
#[inline(always)]
fn parallelogram(own: [Corner; 2], piece: [Corner; 2]) -> [Corner; 4] {
    let rising = |[a, b]: [Corner; 2], sign: f64| {
        let [one, other] = [a, b].map(|it| (it.normal * sign).bearing());
        match one < other {
            true => ([a, b], [one, other, f64::INFINITY]),
            false => ([b, a], [other, one, f64::INFINITY]),
        }
    };
    let ((own, ours), (piece, theirs)) = (rising(own, -1.0), rising(piece, 1.0));
    let (mut i, mut j) = (0, 0);
    let mut next = || {
        let (a, b, is_theirs) = (own[i % 2], piece[j % 2], theirs[j] <= ours[i]);
        (i, j) = if is_theirs { (i, j + 1) } else { (i + 1, j) };
        Corner {
            vertex: b.vertex - a.vertex,
            normal: if is_theirs { b.normal } else { -a.normal },
        }
    };
    [next(), next(), next(), next()]
}

/// As much of a line or half-plane as spans a region.
fn span_of(plane: &PosedPlane, region: Bounds) -> [Corner; 4] {
    let (up, along) = (plane.normal, plane.normal.perp());
    let depth = (plane.point - region.center()).dot(up);
    let (middle, reach) = (
        region.center() + up * depth,
        region.size().length() + plane.radius,
    );
    let down = up * (f64::from(plane.solid) * (max(depth, 0.0) + reach));
    let [right, left] = [middle - along * reach, middle + along * reach];
    let corners = [
        (right, up),
        (left, along),
        (left - down, -up),
        (right - down, -along),
    ];
    corners.map(|(vertex, normal)| Corner { vertex, normal })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parallelogram_has_the_bits_of_a_merge() {
        let places = [-1.0, -0.0, 0.0, 1e-17, 0.3, 1.0];
        let ends = places.map(|x| places.map(|y| Vec2::new(x, y)));
        let segments = Vec::from_iter(
            ends.as_flattened()
                .iter()
                .map(|&it| segment_corners([-it, it])),
        );
        let bits =
            |it: Corner| [it.vertex.x, it.vertex.y, it.normal.x, it.normal.y].map(f64::to_bits);
        for &own in &segments {
            for &piece in &segments {
                let mut merged = Vec::new();
                merge(&own, &piece, |corner, _| merged.push(bits(corner)));
                assert_eq!(merged, parallelogram(own, piece).map(bits));
            }
        }
    }
}
