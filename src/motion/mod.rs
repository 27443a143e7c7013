//! Move and slide, straight moves, push out, crowds and characters.

mod character;
mod crowd;
mod gather;
mod obstacle;
mod obstacles;
mod planes;
mod push;
mod queries;
mod slide;

use smallvec::SmallVec;

pub use character::{Character, Movement};

use crate::error::{Error, Result};
use crate::math::{Pose, Vec2, check};
use crate::shape::Posed;
use crate::world::{check_body, check_translation};
use crate::{BodyId, BodyRef, Part, QueryFilter, Shape, World};
use obstacles::Obstacles;
use push::PushSearch;

/// Normals with a dot product above this are reported as one surface.
const SAME_WAY: f64 = 0.999;

/// Works out where a body can go. The caller applies the translation, but for a
/// [crowd](Mover::move_crowd).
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

/// What a [`Mover`] found.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "the body has not been moved"]
pub struct Slide {
    translation: Vec2,
    surfaces: Vec<Surface>,
    supports: SmallVec<[Surface; 2]>,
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
    /// that starts inside another is led out first, where there is room for it by the nearest
    /// surface. [`Mover::push_out`] searches farther. One-sided edges stop it as they stop a
    /// [cast](crate::query::cast_shape).
    ///
    /// So does a compound of convex shapes. Any other concave body does not tunnel either, but it may
    /// catch.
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
        with_obstacles_of(world, id, self.filter, |body, filter| {
            (self.with_filter(filter)).slide(world, posed(body), wanted.into())
        })
    }

    /// [`Mover::move_and_slide`] for a shape at a pose, with no body. Only the mover's
    /// [filter](Mover::with_filter) says what is in the way.
    ///
    /// # Errors
    /// If the shape is a line or half-plane, or the pose or the translation is not finite, is past
    /// the limit or would take the shape past it.
    pub fn slide_shape(
        &self,
        world: &World,
        shape: &Shape,
        pose: Pose,
        wanted: impl Into<Vec2>,
    ) -> Result<Slide> {
        self.slide(world, Posed::new(shape, pose)?, wanted.into())
    }

    /// How far a body gets along `wanted` before its first hit, which is then the first of the
    /// [surfaces](Slide::surfaces). What it only runs along does not stop it.
    ///
    /// It ends a skin short of the hit. A body that starts with less of a gap keeps that one.
    ///
    /// # Errors
    /// As for [`Mover::move_and_slide`].
    pub fn move_straight(
        &self,
        world: &World,
        id: BodyId,
        wanted: impl Into<Vec2>,
    ) -> Result<Slide> {
        with_obstacles_of(world, id, self.filter, |body, filter| {
            let wanted = checked(world, wanted.into())?;
            Obstacles::with(
                (world, filter),
                posed(body),
                [self.skin, wanted.max_abs()],
                |it| {
                    let clearance = it.clearance(Vec2::ZERO, &|_| true);
                    let hit = it.cast([Vec2::ZERO, wanted], clearance, &|_| true);
                    let at = hit.map_or(wanted, |(share, _)| wanted * share + Vec2::ZERO);
                    let touches = it.touches(at, it.skin.width, wanted);
                    Slide::new(it, at, Vec::from_iter(hit.map(|it| it.1.surface)), &touches)
                },
            )
        })
    }

    /// A short translation that leaves a body of any shape touching nothing, or `None` if none was
    /// found within `max_distance`. It is zero for a body that is already clear.
    ///
    /// What it returns is always clear, and by the skin where there is room. It is the best of a
    /// bounded search, so it need not be the shortest. It may be on the far side of a thin wall,
    /// which [`Mover::push_out_from`] prevents. A one-sided edge pushes only toward its front.
    ///
    /// # Errors
    /// If the id is stale, the body is a line or half-plane, or the distance is negative, not
    /// finite or past the limit.
    pub fn push_out(&self, world: &World, id: BodyId, max_distance: f64) -> Result<Option<Vec2>> {
        let max_distance = check::size("the distance", max_distance)?;
        with_obstacles_of(world, id, self.filter, |body, filter| {
            Obstacles::with((world, filter), posed(body), [0.0; 2], |obstacles| {
                if world.touches_any(body.shape(), body.pose(), filter) == Ok(false) {
                    return Ok(Some(Vec2::ZERO));
                }
                let mut search = PushSearch::new(obstacles);
                search.run(max_distance, false);
                Ok(search.finish(max_distance, self.skin))
            })
        })
    }

    /// [`Mover::push_out`] for a body whose position was `came_from` before it was put where it
    /// is. It ends on that side of every wall, even one that it has passed right through.
    ///
    /// If it would not be clear at `came_from` either, it first takes the short way out of what it
    /// would overlap there.
    ///
    /// # Errors
    /// As for [`Mover::push_out`], or if `came_from` is not finite or is past the limit.
    pub fn push_out_from(
        &self,
        world: &World,
        id: BodyId,
        came_from: impl Into<Vec2>,
        max_distance: f64,
    ) -> Result<Option<Vec2>> {
        let came_from = check::point("a coordinate of the earlier position", came_from)?;
        let max_distance = check::size("the distance", max_distance)?;
        with_obstacles_of(world, id, self.filter, |body, filter| {
            let (shape, from) = (body.shape(), came_from - body.pose().position());
            check_translation(world.wrapping(), from)?;
            let pose = body.pose().translated(from);
            let way_out =
                Obstacles::with((world, filter), Posed::new(shape, pose)?, [0.0; 2], |it| {
                    if world.touches_any(shape, pose, filter) == Ok(false) {
                        return Ok(Some(Vec2::ZERO));
                    }
                    let mut search = PushSearch::new(it);
                    search.run(max_distance + from.length(), true);
                    Ok(search.best)
                })?;
            let Some(way_out) = way_out else {
                return Ok(None);
            };
            Obstacles::with((world, filter), posed(body), [0.0; 2], |obstacles| {
                let mut search = PushSearch::new(obstacles);
                search.tighten(from + way_out);
                Ok(match search.best {
                    Some(Vec2::ZERO) => search.best,
                    _ => search.finish(max_distance, self.skin),
                })
            })
        })
    }

    fn slide(self, world: &'a World, posed: Posed<'a>, wanted: Vec2) -> Result<Slide> {
        let skin = [self.skin, checked(world, wanted)?.max_abs()];
        Obstacles::with((world, self.filter), posed, skin, |obstacles| {
            check_body(world.wrapping(), posed, true)?;
            obstacles.move_and_slide(wanted, self.skin)
        })
    }
}

#[inline]
fn checked(world: &World, translation: Vec2) -> Result<Vec2> {
    let translation = check::point("a coordinate of the translation", translation)?;
    check_translation(world.wrapping(), translation).map(|()| translation)
}

fn body_of(world: &World, id: BodyId) -> Result<BodyRef<'_>> {
    (world.body(id)).ok_or(Error::StaleId { bits: id.to_bits() })
}

/// Checks the bodies and translations of a call that moves many. Returns each id with its place in
/// the slices, in order of id.
fn check_members(
    world: &World,
    ids: &[BodyId],
    wanted: &[Vec2],
    check_shape: impl Fn(&Shape) -> Result<()>,
) -> Result<Vec<(BodyId, usize)>> {
    check_length(ids, "translations", wanted.len())?;
    for (index, (&id, &wanted)) in ids.iter().zip(wanted).enumerate() {
        let check = |body: BodyRef<'_>| {
            check_shape(body.shape())?;
            check::point(
                "the position",
                body.pose().position() + checked(world, wanted)?,
            )
        };
        (body_of(world, id).and_then(check)).map_err(|it| in_slice(index, it))?;
    }
    let mut members = Vec::from_iter(ids.iter().copied().zip(0..));
    members.sort_unstable();
    match members.windows(2).find(|it| it[0].0 == it[1].0) {
        Some(&[_, (id, index)]) => Err(in_slice(index, Error::RepeatedId { bits: id.to_bits() })),
        _ => Ok(members),
    }
}

fn check_length(ids: &[BodyId], name: &'static str, count: usize) -> Result<()> {
    match ids.len() {
        ids if ids == count => Ok(()),
        ids => Err(Error::UnequalLengths { ids, name, count }),
    }
}

fn in_slice(index: usize, cause: Error) -> Error {
    let cause = Box::new(cause);
    Error::InSlice { index, cause }
}

fn posed(body: BodyRef<'_>) -> Posed<'_> {
    let (shape, pose) = (body.shape(), body.pose());
    Posed { shape, pose }
}

/// Hands `ask` a body, and a filter for what stands in its way among those that `filter` accepts.
fn with_obstacles_of<T>(
    world: &World,
    id: BodyId,
    filter: QueryFilter<'_>,
    ask: impl FnOnce(BodyRef<'_>, QueryFilter<'_>) -> Result<T>,
) -> Result<T> {
    let body = body_of(world, id)?;
    let blocks = |other: BodyRef<'_>| filter.accepts(other);
    let obstacles = QueryFilter::new().as_body(id).with_sensors();
    ask(body, obstacles.with_predicate(&blocks))
}

impl Slide {
    /// The translation to give the body. If nothing was in the way, it is exactly the one wanted.
    #[must_use]
    pub const fn translation(&self) -> Vec2 {
        self.translation
    }

    /// The surfaces that turned or stopped the body, in order, and then the rest of its
    /// [supports](Slide::supports).
    #[must_use]
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// Every body and part that the body ends a skin away from, on any side. The nearest to the
    /// centre of its bounds comes first, and ties go to the lower id and part. So the first that
    /// faces up is the one that carries it.
    #[must_use]
    pub fn supports(&self) -> &[Surface] {
        &self.supports
    }

    #[inline]
    fn new(
        obstacles: &Obstacles<'_>,
        translation: Vec2,
        mut surfaces: Vec<Surface>,
        touches: &[queries::Touch],
    ) -> Result<Self> {
        check::point("the position", obstacles.origin() + translation)?;
        let mut supports = SmallVec::new();
        touches.iter().for_each(|it| supports.push(it.surface));
        obstacles.sort(translation, &mut supports);
        for support in &supports {
            if !surfaces.iter().any(|known| known.is_like(support)) {
                surfaces.push(*support);
            }
        }
        Ok(Self {
            translation,
            surfaces,
            supports,
        })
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

    const fn facing(self, normal: Vec2) -> Self {
        Self { normal, ..self }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.body, self.part) == (other.body, other.part)
            && self.normal.dot(other.normal) > SAME_WAY
    }
}
