//! What a body would meet at an offset from where it is.

use super::obstacles::{Obstacles, Outlook};
use super::planes::{MOST_PLANES, Plane, Planes, Skin};
use crate::error::{Error, Result};
use crate::math::{Bounds, MAX_COORDINATE, Pose, Rot, Vec2, check, max, min};
use crate::query::{self, Hit};
use crate::shape::Posed;
use crate::{BodyRef, Found, Manifold, QueryFilter, Shape, ShapeView, World};

pub(super) struct Surroundings<'a> {
    world: &'a World,
    filter: QueryFilter<'a>,
    shape: &'a Shape,
    start: Pose,
    /// Of the shape, in its own space.
    bounds: Bounds,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(
        world: &'a World,
        shape: &'a Shape,
        start: Pose,
        filter: QueryFilter<'a>,
    ) -> Result<Self> {
        if let ShapeView::Line { .. } | ShapeView::HalfPlane { .. } = shape.view() {
            return Err(Error::WrongShape { needed: "bounded" });
        }
        Ok(Self {
            world,
            filter,
            shape,
            start: check::pose(start)?,
            bounds: bounds(shape, Rot::IDENTITY)?,
        })
    }

    /// The same, for a shape that starts at an offset from here.
    pub(super) fn moved(&self, offset: Vec2) -> Self {
        let start = self.pose(offset);
        Self { start, ..*self }
    }

    pub(super) fn obstacles(&self, skin: Skin) -> Result<Obstacles<'a>> {
        let posed = Posed::new(self.shape, self.start)?;
        let (bounds, outlook) = (bounds(self.shape, self.start.rot())?, Outlook::default());
        Ok(Obstacles::new(
            self.world,
            self.filter,
            posed,
            bounds,
            skin,
            outlook,
        ))
    }

    pub(super) fn position(&self) -> Vec2 {
        self.start.position()
    }

    pub(super) fn size(&self) -> f64 {
        self.bounds.size().max_abs()
    }

    /// Whether it is a point or a segment, which can lie on a bare wall with no side.
    pub(super) fn is_bare(&self) -> bool {
        self.shape.is_bare_line()
    }

    /// How wide the body is across a unit vector.
    pub(super) fn width_across(&self, direction: Vec2) -> Result<f64> {
        let rot = Rot::from_cos_sin(direction.x, -direction.y) * self.start.rot();
        Ok(bounds(self.shape, rot)?.size().y)
    }

    /// A skin of at least `width` that rounding cannot hide, for offsets up to `travel`.
    pub(super) fn skin(&self, width: f64, travel: f64) -> Skin {
        Skin::new(width, self.start.position(), self.bounds, travel)
    }

    /// The same sum that [`World::translate`] makes, so what is checked is what the caller gets.
    fn pose(&self, offset: Vec2) -> Pose {
        self.start.translated(offset)
    }

    /// A place past the limit is not clear.
    pub(super) fn is_clear(&self, offset: Vec2) -> bool {
        (self.world).touches_any(self.shape, self.pose(offset), self.filter) == Ok(false)
    }

    /// Whether it is clear by more than rounding, as it is not in the cusp between two round shapes.
    pub(super) fn has_room(&self, offset: Vec2) -> bool {
        let (pose, margin) = (self.pose(offset), self.skin(0.0, offset.max_abs()).slack);
        let near = || (self.world).contacts_with(self.shape, pose, margin, self.filter);
        self.is_clear(offset) && near().is_ok_and(|contacts| contacts.is_empty())
    }

    pub(super) fn cast(&self, offset: Vec2, by: Vec2) -> Result<Option<Found<Hit>>> {
        (self.world).cast_shape(self.shape, self.pose(offset), by, self.filter)
    }

    /// The surfaces within two skins, nearest first, leaving out those that nearer ones hide.
    /// With `solid_only`, it also leaves out one-sided edges that would not stop the body.
    pub(super) fn planes(&self, offset: Vec2, skin: Skin, solid_only: bool) -> Result<Planes> {
        let mut contacts = self.contacts(offset, skin)?;
        contacts.sort_by(|a, b| a.separation().total_cmp(&b.separation()));
        if solid_only {
            self.keep_solid(&mut contacts, offset, skin);
        }
        let mut planes = Planes::new();
        for plane in contacts.iter().map(Plane::of_contact) {
            let hides = |one: &Plane, other: &Plane| one.hides(other, skin.slack);
            if let Some(kept) = planes.iter_mut().find(|kept| hides(kept, &plane)) {
                // Right above a seam, corners are as near as the floor is, but their normals lean.
                if hides(&plane, kept) && !plane.is_parallel_to(kept) {
                    let face = self.face_beside(&plane, offset, skin);
                    kept.surface.normal = face.unwrap_or(*kept).normal();
                }
            } else if planes.len() < MOST_PLANES {
                planes.retain(|kept| !hides(&plane, kept));
                planes.push(plane);
            }
        }
        Ok(planes)
    }

    /// The flat surface that the body faces from a little way along a plane, if there is one.
    fn face_beside(&self, plane: &Plane, offset: Vec2, skin: Skin) -> Option<Plane> {
        let likeness = |other: &Plane| other.normal().dot(plane.normal());
        let most_alike = |along: Vec2| {
            let contacts = self.contacts(offset + along, skin).ok()?;
            (contacts.iter().map(Plane::of_contact))
                .filter(|other| plane.hides(other, skin.width))
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        };
        let along = plane.normal().perp() * (skin.width / 4.0);
        let (left, right) = (most_alike(along)?, most_alike(-along)?);
        if left.is_parallel_to(&right) || left.is_parallel_to(plane) {
            Some(left)
        } else {
            right.is_parallel_to(plane).then_some(right)
        }
    }

    pub(super) fn contacts(&self, offset: Vec2, skin: Skin) -> Result<Vec<Found<Manifold>>> {
        let reach = min(2.0 * skin.width, MAX_COORDINATE);
        (self.world).contacts_with(self.shape, self.pose(offset), reach, self.filter)
    }

    /// Where one one-sided edge goes on from another that the body is passing through, it is passed too.
    fn keep_solid(&self, contacts: &mut Vec<Found<Manifold>>, offset: Vec2, skin: Skin) {
        let passed = Vec::from_iter(contacts.extract_if(.., |it| !self.is_solid(it, offset, skin)));
        contacts.retain(|contact| {
            let joins = |other: &Found<Manifold>| {
                let (Some(body), point) = (
                    self.world.body(other.body()),
                    Plane::of_contact(contact).surface.point,
                ) else {
                    return false;
                };
                let pose = body.pose().translated(other.shift());
                let gap = query::distance(&Shape::point(), Pose::at(point), body.shape(), pose);
                other.body() != contact.body()
                    && other.depth() > skin.slack
                    && gap.is_ok_and(|gap| gap <= skin.width)
            };
            !(contact.is_one_sided() && contact.points().len() == 1 && passed.iter().any(joins))
        });
    }

    /// Whether a contact would stop the body. A cast knows if it is passing through a one-sided edge.
    fn is_solid(&self, contact: &Found<Manifold>, offset: Vec2, skin: Skin) -> bool {
        let stops = |other: BodyRef<'_>| {
            let by = contact.normal() * (max(contact.separation(), 0.0) + skin.width / 2.0);
            let pose = self.pose(offset);
            let hit = query::cast_shape(
                self.shape,
                pose,
                by,
                other.shape(),
                other.pose().translated(contact.shift()),
            );
            matches!(hit, Ok(Some(hit)) if hit.normal().dot(by) < 0.0)
        };
        !contact.is_one_sided() || self.world.body(contact.body()).is_some_and(stops)
    }
}

/// Of a turned shape at the origin. A tile map with no tiles counts as a point.
pub(crate) fn bounds(shape: &Shape, rot: Rot) -> Result<Bounds> {
    let bounds = shape.bounds(Pose::new(Vec2::ZERO, rot))?;
    Ok(bounds.unwrap_or(Bounds::new(Vec2::ZERO, Vec2::ZERO)))
}
