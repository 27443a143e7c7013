//! The contacts of a shape with a weld.
//!
//! Each member is tested alone to tell whether it touches. The contacts are those of the surface,
//! and each goes to the member under it. So a face is reported once, however many members share it.

use smallvec::SmallVec;

use super::{LocalSurface, Welds, bounds_of};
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

/// With normals out of the weld.
pub(crate) type ImageContacts = SmallVec<[(Image, Manifold); 4]>;

/// How far from the centre of its bounding circle a surface must be known, to serve a shape.
#[inline(always)]
pub(crate) fn weld_reach(radius: f64, center: Vec2, margin: f64) -> f64 {
    let reach = (1.0 + SHALLOW) * radius + margin;
    reach + 8.0 * tolerance::band(center.max_abs() + reach)
}

/// One shape against one weld.
pub(crate) struct WeldTest<'a> {
    pub welds: Welds<'a>,
    pub surface: &'a LocalSurface,
    /// How far from the shape's centre the surface is known.
    pub known: f64,
    pub probe: Posed<'a>,
    /// They hold the shape and its margin.
    pub bounds: Bounds,
    pub margin: f64,
    /// With no detail, each member that touches gets a blank manifold.
    pub detail: Detail,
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
        let (known, mut found) = (
            weld_reach(circle.radius, center, margin),
            ImageContacts::new(),
        );
        let window = Bounds::around(center, Vec2::splat(known));
        let near = self.images_near(window, &|it| self.storage.weld(it) == Some(weld));
        let test = WeldTest {
            welds: *self,
            surface: &LocalSurface::of_weld(self.storage, weld, &near, center, known),
            known,
            probe,
            bounds: bounds_of(probe).grown(margin + tolerance::band(margin)),
            margin,
            detail: Detail::Contacts,
        };
        test.run(&mut |image, manifold| found.push((image, *manifold)));
        found
    }
}

impl WeldTest<'_> {
    /// Visits the contacts in order of member, with normals out of the weld.
    pub(crate) fn run(&self, visit: &mut dyn FnMut(Image, &Manifold)) {
        let (storage, members) = (self.welds.storage, &self.surface.members[..]);
        let (mut near, has_moved) = (
            SmallVec::<[u32; 8]>::new(),
            self.surface.follows_body(storage),
        );
        for (member, index) in members.iter().zip(0..) {
            if has_moved | member.bounds.intersects(self.bounds) {
                near.push(index);
            }
        }
        let (image, wants_contacts) = (
            |index: u32| members[index as usize].image,
            self.detail == Detail::Contacts,
        );
        let tries_alone_first = wants_contacts && near.len() == 1;
        if near.is_empty() || (tries_alone_first && self.try_alone(image(near[0]), visit)) {
            return;
        }

        let (mut manifolds, mut owners, mut is_sure) = (Manifolds::new(), Owners::new(), 0_u64);
        let is_concave = |&it: &u32| storage.tag(image(it).slot).kind() == Kind::Concave;
        if self.probe.shape.kind() <= Kind::Hull && (wants_contacts || near.iter().any(is_concave))
        {
            let solid = self.surface.chains(storage).solid(self.known);
            let mut test = ChainTest::new(self.probe, self.margin, solid);
            let encloses = |point| self.surface.encloses(storage, point);
            let chains = self.surface.posed_chains(storage);
            if test
                .run(chains, &encloses, &mut manifolds, &mut owners)
                .is_some()
                && test.is_apart()
            {
                near.clear();
            }
            is_sure = test.sure_members();
        }
        near.retain(|&mut index| {
            is_sure.checked_shr(index).is_some_and(|it| it & 1 == 1)
                || narrow::touches_with(
                    storage.simd,
                    self.probe,
                    storage.image(image(index)),
                    self.margin,
                )
        });
        if near.is_empty() && self.probe.shape.is_bare_line() {
            manifolds.clear();
            owners.clear();
            near.extend(self.sides_of_crack());
        }
        let touching = &near[..];
        match *touching {
            _ if !wants_contacts => touching
                .iter()
                .for_each(|&it| visit(image(it), &Contact::BLANK.manifold)),
            [] => {}
            [only] if !tries_alone_first && self.try_alone(image(only), visit) => {}
            [first, ..] => {
                if manifolds.is_empty() {
                    self.find_deep(image(first), &mut manifolds, &mut owners);
                }
                self.assign_to_members(touching, &manifolds, &owners, visit);
            }
        }
    }

    /// A point or a segment that lies in a crack is in the solid, and touches the members beside it.
    #[inline(never)]
    fn sides_of_crack(&self) -> Vec<u32> {
        let (storage, members) = (self.welds.storage, &self.surface.members);
        let width = |index: u32| storage.crack_width(members[index as usize].image.slot);
        let is_beside = |&index: &u32| {
            let member = &members[index as usize];
            let (posed, reach) = (storage.image(member.image), self.margin + width(index));
            member.bounds.intersects(self.bounds)
                && narrow::touches_with(storage.simd, self.probe, posed, reach)
        };
        let mut sides = Vec::from_iter((0..members.len() as u32).filter(is_beside));
        let mut found = ImageContacts::new();
        if let [first, _, ..] = sides[..] {
            let image = members[first as usize].image;
            (self.welds).deep_contacts(image, self.probe, self.margin, &mut found);
        }
        let depth = found.iter().map(|it| it.1.depth()).fold(0.0, max);
        sides.retain(|&it| depth > width(it));
        sides
    }

    /// The only member that the shape may touch keeps its own contacts, unless another is as near as
    /// they are deep. Returns whether that settles it.
    #[inline]
    fn try_alone(&self, own: Image, visit: &mut dyn FnMut(Image, &Manifold)) -> bool {
        let (storage, probe) = (self.welds.storage, self.probe);
        if storage.tag(own.slot).kind() == Kind::Concave && probe.shape.kind() <= Kind::Hull {
            return false;
        }
        let alone = narrow::collide_with(storage.simd, storage.image(own), probe, self.margin);
        if alone.is_empty() {
            return true;
        }
        let depth = alone.iter().map(Manifold::depth).fold(0.0, max);
        let reach = depth + storage.crack_width(own.slot);
        let (distance, region) = (self.margin + reach, self.bounds.grown(reach));
        let is_shallow = depth <= SHALLOW * probe.shape.bounding_circle().radius;
        let is_near_other = match is_shallow {
            true => self.surface.members.iter().any(|it| {
                (it.image != own && it.bounds.intersects(region))
                    && narrow::touches_with(storage.simd, probe, storage.image(it.image), distance)
            }),
            false => self.welds.touches_other_member(own, probe, distance),
        };
        if !is_near_other {
            alone.iter().for_each(|it| visit(own, it));
        }
        !is_near_other
    }

    #[inline(never)]
    fn find_deep(&self, touched: Image, manifolds: &mut Manifolds, owners: &mut Owners) {
        let mut found = ImageContacts::new();
        (self.welds).deep_contacts(touched, self.probe, self.margin, &mut found);
        for (image, manifold) in found {
            let owner = self.surface.members.iter().position(|it| it.image == image);
            owners.push(owner.map_or(u32::MAX, |it| it as u32));
            manifolds.push(manifold);
        }
    }

    /// Gives each body that touches a contact, and no other body. One that has none of the
    /// surface's own gets a point on the nearest, which pushes no further.
    #[inline(always)]
    fn assign_to_members(
        &self,
        touching: &[u32],
        manifolds: &[Manifold],
        owners: &[u32],
        visit: &mut dyn FnMut(Image, &Manifold),
    ) {
        let (storage, image) = (self.welds.storage, |index: u32| {
            self.surface.members[index as usize].image
        });
        // The part of a member that touches, and a place on the member near the shape.
        let touched = |image: Image| {
            let alone = (storage.tag(image.slot).kind() == Kind::Concave).then(|| {
                narrow::collide_with(storage.simd, storage.image(image), self.probe, self.margin)
            });
            match alone.as_ref().map(|it| it.first()) {
                Some(Some(it)) => (it.part_a(), it.points()[0].position()),
                Some(None) => (Part::Whole, self.probe.pose.position()),
                None => {
                    let center = storage.headers[image.slot as usize].center();
                    (Part::Whole, center + image.shift)
                }
            }
        };
        // The way out of a deep overlap may lie on a member that does not touch.
        let reporter = |owner: u32| {
            touching
                .binary_search(&owner)
                .map_or(touching[0], |_| owner)
        };
        let mut last = None;
        for &member in touching {
            let own = image(member);
            for (manifold, &owner) in manifolds
                .iter()
                .zip(owners)
                .filter(|it| reporter(*it.1) == member)
            {
                match owner == member {
                    true => visit(own, manifold),
                    false => visit(
                        own,
                        &manifold.with_parts([touched(own).0, manifold.part_b()]),
                    ),
                }
            }
            let is_new = last.replace(own.slot) != Some(own.slot);
            if !is_new
                || owners
                    .iter()
                    .any(|&it| image(reporter(it)).slot == own.slot)
            {
                continue;
            }
            let (part, center) = touched(own);
            let places = manifolds.iter().map(|it| (nearest_point(it, center), it));
            let distance = |it: &(Vec2, _)| (it.0 - center).length_squared().to_bits();
            if let Some((position, on)) = places.min_by_key(distance) {
                let point = ContactPoint::new(position, max(on.separation(), 0.0), u32::MAX);
                let manifold =
                    Manifold::new(on.normal(), point, None).with_parts([part, on.part_b()]);
                visit(own, &manifold.with_one_sided(on.is_one_sided()));
            }
        }
    }
}

/// The place between a contact's points that is nearest to a point.
#[inline]
fn nearest_point(manifold: &Manifold, to: Vec2) -> Vec2 {
    let points = manifold.points();
    narrow::concave::segments::closest_on([0, points.len() - 1].map(|it| points[it].position()), to)
}
