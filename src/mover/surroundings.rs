//! What a body would meet at an offset from where it is.

use super::planes::{MOST_PLANES, Plane, Planes, Skin};
use crate::error::{Error, Result};
use crate::math::{Bounds, MAX_COORDINATE, Pose, Vec2, max, min, tolerance};
use crate::query::{self, Hit};
use crate::{BodyRef, Found, Manifold, QueryFilter, Shape, ShapeView, World};

pub(super) struct Surroundings<'a> {
    world: &'a World,
    obstacles: QueryFilter<'a>,
    shape: &'a Shape,
    start: Pose,
    /// Of the shape, in its own space.
    bounds: Bounds,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(
        world: &'a World,
        body: BodyRef<'a>,
        obstacles: QueryFilter<'a>,
    ) -> Result<Self> {
        if let ShapeView::Line { .. } | ShapeView::HalfPlane { .. } = body.shape().view() {
            return Err(Error::WrongShape { needed: "bounded" });
        }
        // A tile map with no tiles has no bounds.
        let bounds = body.shape().bounds(Pose::IDENTITY)?;
        let bounds = bounds.unwrap_or(Bounds::new(Vec2::ZERO, Vec2::ZERO));
        Ok(Self {
            world,
            obstacles,
            shape: body.shape(),
            start: body.pose(),
            bounds,
        })
    }

    pub(super) fn size(&self) -> f64 {
        self.bounds.size().magnitude()
    }

    /// A skin of at least `width` that rounding cannot hide, for offsets up to `travel`.
    pub(super) fn skin(&self, width: f64, travel: f64) -> Skin {
        let band = self.start.position().magnitude() + self.bounds.magnitude() + travel;
        let band = tolerance::band(band);
        // A point has only its move to take a scale from.
        let size = if self.size() > 0.0 {
            self.size()
        } else {
            travel
        };
        Skin {
            width: max(width, max(tolerance::LEAST_SKIN * size, 4.0 * band)),
            slack: tolerance::SETTLED * max(size, width) + band / 4.0,
        }
    }

    /// The same sum that [`World::translate`] makes, so what is checked is what the caller gets.
    fn pose(&self, offset: Vec2) -> Pose {
        self.start.translated(offset)
    }

    /// A place past the limit is not clear.
    pub(super) fn is_clear(&self, offset: Vec2) -> bool {
        let touching = (self.world).bodies_touching(self.shape, self.pose(offset), self.obstacles);
        touching.is_ok_and(|bodies| bodies.is_empty())
    }

    pub(super) fn cast(&self, offset: Vec2, by: Vec2) -> Result<Option<Found<Hit>>> {
        (self.world).cast_shape(self.shape, self.pose(offset), by, self.obstacles)
    }

    /// The surfaces within two skins, nearest first, leaving out those that `counts` rejects and
    /// those that nearer ones hide.
    pub(super) fn planes(
        &self,
        offset: Vec2,
        skin: Skin,
        counts: impl Fn(&Found<Manifold>) -> bool,
    ) -> Result<Planes> {
        let mut contacts = self.contacts(offset, skin)?;
        contacts.sort_by(|a, b| a.separation().total_cmp(&b.separation()));
        let mut planes = Planes::new();
        for plane in contacts
            .iter()
            .filter(|it| counts(it))
            .map(Plane::of_contact)
        {
            // Right above a seam, the next box's corner is as near as the floor, and each hides the
            // other. Only the floor's normal is true.
            let is_outdone = |kept: &Plane| {
                let is_rival = plane.hides(kept, skin.slack) && !plane.is_parallel_to(kept);
                kept.hides(&plane, skin.slack) && !(is_rival && self.is_flat(&plane, offset, skin))
            };
            if planes.len() < MOST_PLANES && !planes.iter().any(is_outdone) {
                planes.retain(|kept| !plane.hides(kept, skin.slack));
                planes.push(plane);
            }
        }
        Ok(planes)
    }

    /// Whether a plane keeps its normal as the body goes a little along it, one way or the other.
    fn is_flat(&self, plane: &Plane, offset: Vec2, skin: Skin) -> bool {
        let keeps_normal = |along: Vec2| {
            let contacts = self.contacts(offset + along, skin).unwrap_or_default();
            (contacts.iter().map(Plane::of_contact)).any(|other| other.is_parallel_to(plane))
        };
        let along = plane.normal().perp() * (skin.width / 4.0);
        keeps_normal(along) || keeps_normal(-along)
    }

    fn contacts(&self, offset: Vec2, skin: Skin) -> Result<Vec<Found<Manifold>>> {
        let reach = min(2.0 * skin.width, MAX_COORDINATE);
        (self.world).contacts_with(self.shape, self.pose(offset), reach, self.obstacles)
    }

    /// Whether a contact would stop the body. A cast knows if it is passing through a one-sided edge.
    pub(super) fn is_solid(&self, contact: &Found<Manifold>, offset: Vec2, skin: Skin) -> bool {
        let stops = |other: BodyRef<'_>| {
            let by = contact.normal() * (max(contact.separation(), 0.0) + skin.width / 2.0);
            let pose = self.pose(offset);
            let hit = query::cast_shape(self.shape, pose, by, other.shape(), other.pose());
            matches!(hit, Ok(Some(hit)) if hit.normal().dot(by) < 0.0)
        };
        !contact.is_one_sided() || self.world.body(contact.body()).is_some_and(stops)
    }
}
