//! Move and slide, and push out. They use only the public queries of a world.

mod planes;
mod push;
mod slide;
mod surroundings;

use crate::error::{Error, Result};
use crate::math::{Vec2, check};
use crate::{BodyId, BodyRef, Part, QueryFilter, World};
use surroundings::Surroundings;

/// Works out where a body can go. It changes nothing: the caller applies the translation.
///
/// It heeds the body's own [`Filter`](crate::Filter), and takes every other body to stand still.
///
/// ```
/// use hitgrid::{Body, Mover, Pose, Shape, Vec2, World};
///
/// let mut world = World::new();
/// world.insert(Body::fixed(Shape::rectangle(20.0, 1.0)?, Pose::IDENTITY))?;
/// let player = world.insert(Body::new(Shape::circle(0.5)?, Pose::at([0.0, 2.0])))?;
///
/// let slide = Mover::new(0.01)?.move_and_slide(&world, player, [3.0, -5.0])?;
/// world.translate(player, slide.translation())?;
/// assert!(slide.translation().distance(Vec2::new(3.0, -0.99)) < 1e-12);
/// assert!(slide.surfaces().iter().any(|surface| surface.normal().y > 0.7));
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Mover<'a> {
    skin: f64,
    filter: QueryFilter<'a>,
}

/// What [`Mover::move_and_slide`] found.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "the body has not been moved"]
pub struct Slide {
    translation: Vec2,
    surfaces: Vec<Surface>,
}

/// A surface that a sliding body met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    body: BodyId,
    normal: Vec2,
    point: Vec2,
    part: Part,
}

impl<'a> Mover<'a> {
    /// A mover that keeps a gap of `skin` about a body. A hundredth of the body's size suits most.
    ///
    /// A skin too thin to tell from rounding, such as 0, is widened to about a millionth of the
    /// body's size, or to 2e-13 of its coordinates if that is more.
    ///
    /// # Errors
    /// If the skin is negative, not finite or past the limit.
    pub fn new(skin: f64) -> Result<Self> {
        Ok(Self {
            skin: check::size("the skin", skin)?,
            filter: QueryFilter::new(),
        })
    }

    /// Only bodies that pass `filter` stand in the way. By default, sensors do not.
    pub fn with_filter(self, filter: QueryFilter<'a>) -> Self {
        Self { filter, ..self }
    }

    /// The gap that it keeps.
    #[must_use]
    pub const fn skin(&self) -> f64 {
        self.skin
    }

    /// How far a convex body gets toward `wanted`, sliding along what it meets.
    ///
    /// It ends a skin away from every surface, or midway where there is no room for that. A body
    /// that starts slightly inside something is led out first; [`Mover::push_out`] is for deep
    /// overlaps. One-sided edges stop only a body that comes wholly from their front.
    ///
    /// A concave body does not tunnel either, but it may catch.
    ///
    /// # Errors
    /// If the id is stale, the body is a line or half-plane, or the translation is not finite, is
    /// past the limit or would take the body past it.
    pub fn move_and_slide(
        &self,
        world: &World,
        id: BodyId,
        wanted: impl Into<Vec2>,
    ) -> Result<Slide> {
        let wanted = check::point("a coordinate of the translation", wanted)?;
        self.around(world, id, |around| {
            slide::slide(around, Vec2::ZERO, wanted, self.skin)
        })
    }

    /// A short translation that leaves a body of any shape touching nothing, or `None` if none was
    /// found within `max_distance`. It is zero for a body that is already clear.
    ///
    /// What it returns is always clear, and by the skin where there is room. It is the best of a
    /// bounded search, so it need not be the shortest, and it may be on the far side of a thin wall.
    ///
    /// # Errors
    /// If the id is stale, the body is a line or half-plane, or the distance is negative, not
    /// finite or past the limit.
    pub fn push_out(&self, world: &World, id: BodyId, max_distance: f64) -> Result<Option<Vec2>> {
        let max_distance = check::size("the distance", max_distance)?;
        self.around(world, id, |around| {
            push::push_out(around, max_distance, self.skin)
        })
    }

    fn around<T>(
        &self,
        world: &World,
        id: BodyId,
        ask: impl FnOnce(&Surroundings<'_>) -> Result<T>,
    ) -> Result<T> {
        let body = (world.body(id)).ok_or(Error::StaleId { bits: id.to_bits() })?;
        let blocks = |other: BodyRef<'_>| self.filter.accepts(other);
        let obstacles = QueryFilter::new().as_body(id).with_sensors().with_predicate(&blocks);
        ask(&Surroundings::new(world, body, obstacles)?)
    }
}

impl Slide {
    /// The translation to give the body. If nothing was in the way, it is exactly the one wanted.
    #[must_use]
    pub const fn translation(&self) -> Vec2 {
        self.translation
    }

    /// The surfaces that turned or stopped the body, in order, and then any others that it ends a
    /// skin away from. Bodies that are flush count as one surface.
    #[must_use]
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }
}

impl Surface {
    /// The body that it belongs to.
    #[must_use]
    pub const fn body(&self) -> BodyId {
        self.body
    }

    /// The unit normal out of the surface, toward the sliding body.
    #[must_use]
    pub const fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The point of it that was met, in world space.
    #[must_use]
    pub const fn point(&self) -> Vec2 {
        self.point
    }

    /// Its edge, tile or child.
    #[must_use]
    pub const fn part(&self) -> Part {
        self.part
    }
}
