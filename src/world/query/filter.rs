use std::fmt;

use crate::body::BodyId;
use crate::grid::Interest;
use crate::world::BodyRef;
use crate::world::storage::Storage;

/// Which bodies a query of a [`World`](crate::World) may find. Disabled bodies are never found.
/// A builder that is called twice replaces its first value.
///
/// ```
/// # use hitgrid::{Body, BodyRef, Pose, QueryFilter, Shape, World};
/// let mut world = World::new();
/// let player = world.insert(Body::new(Shape::circle(0.5)?, Pose::IDENTITY))?;
/// let rock = world.insert(Body::fixed(Shape::circle(1.0)?, Pose::at([5.0, 0.0])))?;
///
/// let nearest = world.nearest([0.0, 0.0], QueryFilter::new().skipping_body(player))?;
/// assert_eq!(nearest.map(|found| found.body()), Some(rock));
///
/// let is_fixed = |body: BodyRef| body.is_fixed();
/// assert!(world.bodies_at([0.0, 0.0], QueryFilter::new().with_predicate(&is_fixed))?.is_empty());
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct QueryFilter<'a> {
    mask: Option<u64>,
    skipped: &'a [BodyId],
    skipped_body: Option<BodyId>,
    as_body: Option<BodyId>,
    sensors: bool,
    predicate: Option<&'a (dyn Fn(BodyRef<'_>) -> bool + Sync)>,
}

impl<'a> QueryFilter<'a> {
    /// Accepts every body that is not a sensor.
    pub const fn new() -> Self {
        Self {
            mask: None,
            skipped: &[],
            skipped_body: None,
            as_body: None,
            sensors: false,
            predicate: None,
        }
    }

    /// Accepts only members of a group in `mask`.
    pub fn with_mask(self, mask: u64) -> Self {
        Self {
            mask: Some(mask),
            ..self
        }
    }

    /// Passes one body by, such as the one that asks. It borrows nothing, so the filter can be kept.
    pub fn skipping_body(self, body: BodyId) -> Self {
        Self {
            skipped_body: Some(body),
            ..self
        }
    }

    /// Accepts only what a body would collide with: the others that its [filter](crate::Filter)
    /// allows and whose filters allow it, less those that share its [owner](crate::Body::with_owner)
    /// or that it [ignores](crate::World::set_ignored). A body that was removed collides with nothing.
    pub fn as_body(self, body: BodyId) -> Self {
        Self {
            as_body: Some(body),
            ..self
        }
    }

    /// Passes these bodies by.
    pub fn skipping(self, bodies: &'a [BodyId]) -> Self {
        Self {
            skipped: bodies,
            ..self
        }
    }

    /// Accepts sensors too.
    pub fn with_sensors(self) -> Self {
        Self {
            sensors: true,
            ..self
        }
    }

    /// Accepts only bodies that `predicate` does. It may be asked about a body more than once.
    pub fn with_predicate(self, predicate: &'a (dyn Fn(BodyRef<'_>) -> bool + Sync)) -> Self {
        Self {
            predicate: Some(predicate),
            ..self
        }
    }

    /// Whether a body passes the filter.
    #[inline]
    #[must_use]
    pub fn accepts(&self, body: BodyRef<'_>) -> bool {
        (self.sensors || !body.is_sensor())
            && self.skipped_body != Some(body.id())
            && !self.skipped.contains(&body.id())
            && self
                .mask
                .is_none_or(|mask| body.filter().membership() & mask != 0)
            && (self.as_body).is_none_or(|own| {
                body.storage.contains(own) && body.storage.allows(own.slot(), body.slot)
            })
            && self.predicate.is_none_or(|predicate| predicate(body))
    }

    pub(crate) fn own_body(&self) -> Option<BodyId> {
        self.as_body
    }

    #[inline]
    pub(super) fn interest(&self, storage: &Storage) -> Option<Interest> {
        let own = self.as_body.filter(|_| !storage.filters.is_empty());
        let partners = || own.map(|own| Interest::Partners(storage.filter(own.slot())));
        self.mask.map(Interest::Members).or_else(partners)
    }
}

impl fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryFilter")
            .field("mask", &self.mask)
            .field("skipped", &self.skipped)
            .field("skipped_body", &self.skipped_body)
            .field("as_body", &self.as_body)
            .field("sensors", &self.sensors)
            .field("has_predicate", &self.predicate.is_some())
            .finish()
    }
}
