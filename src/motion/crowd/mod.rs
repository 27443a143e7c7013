//! Moving a crowd, by position-based dynamics.
//!
//! ```text
//! wanted moves -> sort into cells -> planes of the walls -> contacts -> rounds of pushes -> walls again
//! ```
//!
//! Walls and contacts are both worked out once, as planes, so a round is a few multiplications for each.

mod cells;
mod contacts;
mod walls;

use super::{Mover, check_length, check_members, in_slice};
use crate::error::{Error, Result};
use crate::math::{Vec2, check};
use crate::shape::{Kind, Posed};
use crate::{BodyId, BodyRef, World};
use cells::Cells;
use walls::Walls;

/// Each round passes a push on by a body or more. These keep a crowd that is 30 deep within about a
/// hundredth of a body's size of being apart.
const ROUNDS: usize = 8;

/// A body of the crowd. Offsets are from where it starts.
struct Member<'a> {
    body: BodyRef<'a>,
    /// Of its bounding circle.
    center: Vec2,
    radius: f64,
    is_disc: bool,
    /// Whether it is in the way of the others.
    is_solid: bool,
    share: f64,
    /// An offset that it has reached without entering a wall.
    base: Vec2,
    /// This far from `base`, its planes keep it out of every wall.
    range: f64,
}

impl<'a> Member<'a> {
    fn posed(&self, offset: Vec2) -> Posed<'a> {
        let (shape, pose) = (self.body.shape(), self.body.pose().translated(offset));
        Posed { shape, pose }
    }
}

impl Mover<'_> {
    /// Moves many convex bodies, each toward the translation at its place in `wanted`, and returns
    /// the translation that each made.
    ///
    /// None enters or passes through a body that is not in the crowd: it slides along it, as in
    /// [`Mover::move_and_slide`]. They push each other a skin apart, as far as a bounded number of
    /// rounds can, so those in a dense crowd overlap a little. One that is a sensor, is disabled or
    /// fails the mover's filter neither pushes nor is pushed. The order of the slices does not matter.
    ///
    /// ```
    /// use hitgrid::{Body, Mover, Pose, Shape, Vec2, World};
    ///
    /// let mut world = World::new();
    /// world.insert(Body::fixed(Shape::half_plane([2.0, 0.0], [-1.0, 0.0])?, Pose::IDENTITY))?;
    /// let enemy = Body::new(Shape::circle(0.5)?, Pose::IDENTITY);
    /// let ids = [world.insert(enemy.clone())?, world.insert(enemy)?];
    ///
    /// for _ in 0..50 {
    ///     Mover::new(0.01)?.move_crowd(&mut world, &ids, &[Vec2::new(0.1, 0.0); 2])?;
    /// }
    /// assert!(world.step().is_empty());
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths differ, an id is stale or repeated, a shape is not convex, or a translation is
    /// not finite, is past the limit or would take its body past it. No body is then moved.
    pub fn move_crowd(
        &self,
        world: &mut World,
        ids: &[BodyId],
        wanted: &[Vec2],
    ) -> Result<Vec<Vec2>> {
        self.move_members(world, ids, wanted, None)
    }

    /// [`Mover::move_crowd`], where two bodies split a push in the ratio of their `shares`. A boss
    /// with 0.1 shoves enemies with 1, and one with 0 gives way only to another with 0.
    ///
    /// # Errors
    /// As that does, or if a share is negative, not finite or past the limit.
    pub fn move_crowd_with_shares(
        &self,
        world: &mut World,
        ids: &[BodyId],
        wanted: &[Vec2],
        shares: &[f64],
    ) -> Result<Vec<Vec2>> {
        check_length(ids, "shares", shares.len())?;
        for (index, &share) in shares.iter().enumerate() {
            check::size("the share", share).map_err(|it| in_slice(index, it))?;
        }
        self.move_members(world, ids, wanted, Some(shares))
    }

    fn move_members(
        &self,
        world: &mut World,
        ids: &[BodyId],
        wanted: &[Vec2],
        shares: Option<&[f64]>,
    ) -> Result<Vec<Vec2>> {
        let order = check_members(world, ids, wanted, |shape| match shape.kind() {
            Kind::Concave | Kind::Plane => Err(Error::WrongShape { needed: "convex" }),
            _ => Ok(()),
        })?;
        let mut members = Vec::with_capacity(ids.len());
        for &(id, index) in &order {
            let body = world.body(id).expect("the ids have been checked");
            let (shape, circle) = (body.shape(), body.shape().bounding_circle());
            members.push(Member {
                body,
                center: body.pose().apply(circle.center),
                radius: circle.radius,
                is_disc: shape.kind() == Kind::Disc,
                is_solid: body.is_enabled() && self.filter.accepts(body),
                share: shares.map_or(1.0, |it| it[index]),
                base: Vec2::ZERO,
                range: 0.0,
            });
        }
        let mut offsets = Vec::from_iter(order.iter().map(|it| wanted[it.1]));

        let mut walls = Walls::new(*self, world, &order);
        walls.make_long_moves(&mut members, &mut offsets)?;
        let cells = Cells::new(&members, &offsets, self.skin, world.wrapping());
        walls.find_planes(&cells, &mut members, &mut offsets)?;
        let contacts = contacts::find(&cells, &members, &offsets, self.skin);
        for _ in 0..ROUNDS {
            contacts::push_apart(&contacts, &mut offsets);
            walls.push_back(&mut offsets);
        }
        walls.keep_out(&members, &mut offsets)?;

        let (mut made, mut positions) = (wanted.to_vec(), wanted.to_vec());
        for ((member, &(_, index)), offset) in members.iter().zip(&order).zip(offsets) {
            (made[index], positions[index]) = (offset, member.body.pose().position() + offset);
        }
        drop(walls);
        world.set_positions(ids, &positions)?;
        Ok(made)
    }
}
