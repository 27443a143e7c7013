//! The contacts with a weld that the chain segments do not settle: deep ones, and a concave shape's.

use super::{ImageContacts, Welds, bounds_of, least_room, widest_gap};
use crate::math::{Bounds, Rot, Vec2, max, min, sort_by};
use crate::narrow::{self, ContactPoint, Manifold, Manifolds};
use crate::query::{Hit, Ray};
use crate::shape::{Posed, Weld};
use crate::sweep::trace;
use crate::world::storage::{Image, WeldId};

/// The window grows in at most so many rounds, and in so many of those once it shows a contact.
const MOST_ROUNDS: [usize; 2] = [32, 4];
/// Once this many edges in the window show no way out, walking to one is cheaper than a larger window.
const MOST_HIDDEN_EDGES: usize = 1024;
/// The directions of that walk, in degrees. They are a little off the axes, so as to follow no seam.
const WALKS: [f64; 8] = [1.0, 46.0, 91.0, 136.0, 181.0, 226.0, 271.0, 316.0];
/// The bodies that the walks may pass in all.
const MOST_STRIDES: usize = 1 << 16;

impl Welds<'_> {
    /// Fills an empty list for a shape that touches the member `own`.
    #[inline(never)]
    pub(super) fn deep_contacts(
        &self,
        own: Image,
        probe: Posed<'_>,
        margin: f64,
        found: &mut ImageContacts,
    ) {
        let Some(weld) = self.storage.weld(own.slot) else {
            unreachable!("the body is a member");
        };
        let least = least_room(&self.storage.shapes[own.slot as usize]);
        self.grow_window(weld, probe, [margin, least], found);
        if found.is_empty()
            && let Some(offset) = self.walk_out(
                weld,
                bounds_of(probe).center(),
                widest_gap(self.storage.image(own)),
            )
        {
            let pose = probe.pose.translated(offset);
            self.grow_window(weld, Posed { pose, ..probe }, [margin, least], found);
            sort_by(found, |a, b| a.1.separation().total_cmp(&b.1.separation()));
            found.truncate(1);
            found.iter_mut().for_each(|it| it.1 = sunk(&it.1, offset));
        }
        if found.is_empty() {
            let alone =
                narrow::collide_with(self.storage.simd, self.storage.image(own), probe, margin);
            found.extend(alone.iter().map(|&it| (own, it)));
        }
    }

    /// Widens a window about the shape until it holds the way out of each contact.
    fn grow_window(
        &self,
        weld: WeldId,
        probe: Posed<'_>,
        [margin, least]: [f64; 2],
        found: &mut ImageContacts,
    ) {
        let bounds = bounds_of(probe);
        let mut room = min(bounds.size().x, bounds.size().y) / 4.0;
        room = max(
            room,
            if probe.shape.is_bare_line() {
                least
            } else {
                0.0
            },
        );
        // Past a shallow overlap, a concave shape's contact may follow its outline for its whole size.
        let whole = f64::from(probe.shape.as_concave().is_some()) * bounds.size().max_abs();
        let shallow = room / 4.0;
        let mut deepenings = 1..MOST_ROUNDS[1];
        for _ in 0..MOST_ROUNDS[0] {
            let window = bounds.grown(margin + room);
            found.clear();
            let edges = self.contacts_within(weld, window, probe, margin, found);
            let depth = found.iter().map(|it| it.1.depth()).fold(0.0, max);
            if found.is_empty() && edges <= MOST_HIDDEN_EDGES {
                room = max(2.0 * room, least);
            } else if depth > room && deepenings.next().is_some() {
                room = max(1.25 * depth, whole);
            } else if depth > shallow && room < whole {
                room = whole;
            } else {
                break;
            }
        }
    }

    /// Returns how many edges it read.
    fn contacts_within(
        &self,
        weld: WeldId,
        window: Bounds,
        probe: Posed<'_>,
        margin: f64,
        found: &mut ImageContacts,
    ) -> usize {
        let images = self.members(weld, window);
        let members = self.posed(&images);
        if let [only] = members[..] {
            found.extend(
                narrow::collide_with(self.storage.simd, only, probe, margin)
                    .iter()
                    .map(|&it| (images[0], it)),
            );
            return 0;
        }
        let weld = Weld::new(&members, &[window]);
        if let Some(shape) = weld.shape(Vec2::ZERO) {
            let solid = Posed {
                shape: &shape,
                pose: crate::math::Pose::IDENTITY,
            };
            // A member may touch by a lip that the surface has lost.
            let mut manifolds = narrow::collide_with(self.storage.simd, solid, probe, margin);
            if manifolds.is_empty() {
                manifolds = narrow::collide_with(
                    self.storage.simd,
                    solid,
                    probe,
                    margin + weld.tolerance(),
                );
            }
            let mut named = Manifolds::new();
            for manifold in manifolds {
                let (member, edge) = weld
                    .source(manifold.part_a())
                    .expect("each edge has a source");
                let manifold = renamed(&manifold, edge.number())
                    .clamped_to(margin)
                    .apart_from(&named);
                named.push(manifold);
                found.push((
                    images[member],
                    manifold.with_parts([edge.part, manifold.part_b()]),
                ));
            }
        }
        weld.edge_count()
    }

    /// The offset to the nearest open space that a walk in one of a few directions comes to. It
    /// crosses cracks as wide as `gap`.
    fn walk_out(&self, weld: WeldId, start: Vec2, gap: f64) -> Option<Vec2> {
        let mut walks = WALKS.map(|degrees| (0.0, Rot::from_degrees(degrees).apply(Vec2::X)));
        for _ in 0..MOST_STRIDES {
            let (distance, way) = (walks.iter_mut()).min_by(|a, b| f64::total_cmp(&a.0, &b.0))?;
            let point = start + *way * *distance;
            let ray = Ray::new(point, *way).ok()?.outlines_only();
            let about = Bounds::around(point, Vec2::splat(gap / 2.0));
            let holders = self.posed(&self.members(weld, about));
            let stride = |&it: &Posed<'_>| {
                let exit = trace(&ray, it, f64::INFINITY).filter(Hit::started_inside);
                max(gap, widest_gap(it)) + exit.map_or(0.0, |hit| hit.distance())
            };
            match holders.iter().map(stride).reduce(max) {
                Some(stride) => *distance += stride,
                None => {
                    self.record(Bounds::around(start, Vec2::splat(*distance)), &[]);
                    return Some(*way * *distance);
                }
            }
        }
        None
    }
}

/// A contact once its shape has gone back by `offset`, into the solid.
fn sunk(manifold: &Manifold, offset: Vec2) -> Manifold {
    let (normal, first) = (manifold.normal(), manifold.points()[0]);
    let deeper = max(normal.dot(offset), 0.0);
    let position = first.position() - offset + normal * (deeper / 2.0);
    let point = ContactPoint::new(
        position,
        first.separation() - deeper,
        first.feature().to_bits(),
    );
    Manifold::new(normal, point, None).with_parts([manifold.part_a(), manifold.part_b()])
}

/// The edges of a window are numbered as they come. So the points are named by the member's own
/// number for the edge, and by their order along it.
fn renamed(manifold: &Manifold, edge: u32) -> Manifold {
    let (normal, points) = (manifold.normal(), manifold.points());
    let point = |index: usize| {
        let (own, other) = (points.get(index)?, points[points.len() - 1 - index]);
        let is_left = normal.cross(own.position() - other.position()) > 0.0;
        let feature = edge.wrapping_mul(2) | u32::from(is_left);
        Some(ContactPoint::new(own.position(), own.separation(), feature))
    };
    Manifold::new(normal, point(0).unwrap_or(points[0]), point(1))
        .with_parts([manifold.part_a(), manifold.part_b()])
        .with_one_sided(manifold.is_one_sided())
}
