//! The contacts of a shape with a weld.
//!
//! Each member is tested alone to tell whether it touches. The contacts are those of the surface,
//! and each goes to the member under it. So a face is reported once, however many members share it.

use smallvec::SmallVec;

use super::{Images, LocalSurface, Welds, bounds_of};
use crate::contact::Contact;
use crate::math::{Bounds, Vec2, max, tolerance};
use crate::narrow::chain::{ChainTest, Owners};
use crate::narrow::{self, ContactPoint, Manifold, Manifolds};
use crate::shape::{Kind, Posed};
use crate::surface::Part;
use crate::work::Blank;
use crate::world::history::Detail;
use crate::world::storage::{Image, WeldId};

/// Share of a shape's bounding radius. Only a deeper contact looks beyond its surface's window.
const SHALLOW: f64 = 0.5;

/// In order of member, and with normals out of the weld.
pub(crate) type ImageContacts = SmallVec<[(Image, Manifold); 4]>;

/// How far from the centre of its bounding circle a surface must be known, to serve a shape.
#[inline(always)]
pub(crate) fn weld_reach(radius: f64, center: Vec2, margin: f64) -> f64 {
    let reach = (1.0 + SHALLOW) * radius + margin;
    reach + 8.0 * tolerance::band(center.max_abs() + reach)
}

/// One shape against one weld.
struct WeldTest<'a> {
    welds: &'a Welds<'a>,
    surface: &'a LocalSurface,
    probe: Posed<'a>,
    /// They hold the shape and its margin.
    bounds: Bounds,
    margin: f64,
    has_left_window: bool,
}

impl Welds<'_> {
    /// For a shape that keeps no surface.
    pub(crate) fn contacts_with(
        &self,
        weld: WeldId,
        probe: Posed<'_>,
        margin: f64,
    ) -> ImageContacts {
        let circle = probe.shape.bounding_circle();
        let center = probe.pose.apply(circle.center);
        let (reach, mut found) = (
            weld_reach(circle.radius, center, margin),
            ImageContacts::new(),
        );
        let near = self.images_near(Bounds::around(center, Vec2::splat(reach)), &|it| {
            self.storage.weld(it) == Some(weld)
        });
        let surface = LocalSurface::of_weld(self.storage, weld, &near, center, reach);
        self.contacts(
            (&surface, reach),
            (probe, bounds_of(probe)),
            (margin, Detail::Contacts),
            &mut found,
        );
        found
    }

    /// Fills an empty list. `bounds` hold the shape, and the surface is `known` so far about its
    /// centre. With no detail, the manifolds are blank. Returns whether the answer also depends on what is beyond the surface's window.
    #[inline]
    pub(crate) fn contacts(
        &self,
        (surface, known): (&LocalSurface, f64),
        (probe, bounds): (Posed<'_>, Bounds),
        (margin, detail): (f64, Detail),
        found: &mut ImageContacts,
    ) -> bool {
        let mut test = WeldTest {
            welds: self,
            surface,
            probe,
            bounds: bounds.grown(margin + tolerance::band(margin)),
            margin,
            has_left_window: false,
        };
        test.run(known, detail, found);
        test.has_left_window
    }
}

impl WeldTest<'_> {
    #[inline(always)]
    fn run(&mut self, known: f64, detail: Detail, found: &mut ImageContacts) {
        let (storage, members) = (self.welds.storage, &self.surface.members);
        let is_near = |&index: &usize| {
            members[index].bounds.intersects(self.bounds) || self.surface.follows_body(storage)
        };
        let near = SmallVec::<[usize; 8]>::from_iter((0..members.len()).filter(is_near));
        match near[..] {
            [] => return,
            [only] if detail == Detail::Contacts && self.try_alone(members[only].image, found) => {
                return;
            }
            _ => {}
        }

        let mut manifolds = Manifolds::new();
        let is_concave = |&it: &usize| storage.tag(members[it].image.slot).kind() == Kind::Concave;
        let (mut owners, mut is_sure) = (Owners::new(), 0_u64);
        if self.probe.shape.kind() <= Kind::Hull
            && (detail == Detail::Contacts || near.iter().any(is_concave))
        {
            let chains = self.surface.chains(storage);
            let mut test = ChainTest::new(self.probe, self.margin, chains.solid(known));
            let encloses = |point| self.surface.encloses(storage, point);
            match test.run(
                self.surface.posed_chains(storage),
                &encloses,
                &mut manifolds,
                &mut owners,
            ) {
                Some(()) if test.is_apart() => return,
                Some(()) => {}
                None => manifolds.clear(),
            }
            is_sure = test.sure_members();
        }
        let touches = |&&index: &&usize| {
            is_sure
                .checked_shr(index as u32)
                .is_some_and(|it| it & 1 == 1)
                || narrow::touches(self.probe, storage.image(members[index].image), self.margin)
        };
        let touching: Images = (near.iter().filter(touches).map(|&it| members[it].image)).collect();
        match touching[..] {
            _ if detail == Detail::Pairs => {
                return found.extend(touching.iter().map(|&it| (it, Contact::BLANK.manifold)));
            }
            [] => return,
            [only] if near.len() > 1 && self.try_alone(only, found) => return,
            _ => {}
        }

        for (&owner, &manifold) in owners.iter().zip(&manifolds) {
            found.push((members[owner as usize].image, manifold));
        }
        if found.is_empty() {
            let window = (self.welds).deep_contacts(touching[0], self.probe, self.margin, found);
            self.has_left_window |= self.surface.window.union(window) != self.surface.window;
        }
        self.share_out(&touching, found);
    }

    /// The only member that the shape may touch keeps its own contacts, unless another is as near as
    /// they are deep. Returns whether that settles it.
    #[inline]
    fn try_alone(&mut self, own: Image, found: &mut ImageContacts) -> bool {
        let (storage, probe) = (self.welds.storage, self.probe);
        if storage.tag(own.slot).kind() == Kind::Concave && probe.shape.kind() <= Kind::Hull {
            return false;
        }
        let alone = narrow::collide(storage.image(own), probe, self.margin);
        if alone.is_empty() {
            return true;
        }
        let depth = alone.iter().map(Manifold::depth).fold(0.0, max);
        let (distance, region) = (self.margin + depth, self.bounds.grown(depth));
        let is_shallow = depth <= SHALLOW * probe.shape.bounding_circle().radius;
        self.has_left_window |= !is_shallow;
        let is_near_other = match is_shallow {
            true => self.surface.members.iter().any(|it| {
                (it.image != own && it.bounds.intersects(region))
                    && narrow::touches(probe, storage.image(it.image), distance)
            }),
            false => self.welds.touches_other_member(own, probe, distance),
        };
        if !is_near_other {
            found.extend(alone.iter().map(|&it| (own, it)));
        }
        !is_near_other
    }

    /// Leaves each member that touches with a contact, and no other. One that has none of the
    /// surface's own gets a point on the nearest, which pushes no further.
    #[inline]
    fn share_out(&self, touching: &[Image], found: &mut ImageContacts) {
        let (storage, real) = (self.welds.storage, found.len());
        let part_of = |image: Image| match storage.tag(image.slot).kind() {
            Kind::Concave => (narrow::collide(storage.image(image), self.probe, self.margin)
                .first())
            .map_or(Part::Whole, Manifold::part_a),
            _ => Part::Whole,
        };
        for (image, manifold) in found.iter_mut().filter(|it| !touching.contains(&it.0)) {
            (*image, *manifold) = (
                touching[0],
                manifold.with_parts([part_of(touching[0]), manifold.part_b()]),
            );
        }
        for &image in touching {
            if found
                .iter()
                .take(real)
                .chain(found.last())
                .any(|it| it.0.slot == image.slot)
            {
                continue;
            }
            let center = storage.headers[image.slot as usize].center() + image.shift;
            let places = found[..real]
                .iter()
                .map(|(_, it)| (nearest_point(it, center), it));
            let distance = |it: &(Vec2, _)| (it.0 - center).length_squared().to_bits();
            if let Some((position, on)) = places.min_by_key(distance) {
                let point = ContactPoint::new(position, max(on.separation(), 0.0), u32::MAX);
                let manifold = Manifold::new(on.normal(), point, None)
                    .with_parts([part_of(image), on.part_b()])
                    .with_one_sided(on.is_one_sided());
                found.push((image, manifold));
            }
        }
        found.sort_by(|a, b| a.0.order(&b.0));
    }
}

/// The place between a contact's points that is nearest to a point.
#[inline]
fn nearest_point(manifold: &Manifold, to: Vec2) -> Vec2 {
    let points = manifold.points();
    narrow::concave::segments::closest_on([0, points.len() - 1].map(|it| points[it].position()), to)
}
