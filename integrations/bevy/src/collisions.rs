//! The step, and what it reports.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use hitgrid::{EventKind, Manifold, Part};

use crate::placement::narrowed;
use crate::world::CollisionWorld;

/// Two entities started to touch. Each start gets exactly one [`CollisionEnd`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionStart {
    /// One entity.
    pub a: Entity,
    /// The other.
    pub b: Entity,
    /// Whether either is a [`Sensor`](crate::Sensor).
    pub is_sensor: bool,
}

/// Two entities stopped touching. Either may have been despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// The `a` of the start.
    pub a: Entity,
    /// The `b` of the start.
    pub b: Entity,
    /// As at the start.
    pub is_sensor: bool,
}

/// Where two entities touch. Two convex colliders have at most one, and concave ones can have more.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contact {
    /// One entity.
    pub a: Entity,
    /// The other.
    pub b: Entity,
    /// Of unit length, from `a` toward `b`.
    pub normal: Vec2,
    /// How far `b` must move along the normal to part them.
    pub depth: f32,
    /// The points and parts, in double precision.
    pub manifold: Manifold,
}

/// What a [`Bullet`](crate::Bullet) met on its way since the last step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The bullet.
    pub bullet: Entity,
    /// What it met.
    pub target: Entity,
    /// From 0 at the last step to 1 at this one.
    pub time: f32,
    /// On the target.
    pub point: Vec2,
    /// Out of the target.
    pub normal: Vec2,
    /// The target's edge, tile or child.
    pub part: Part,
    /// Whether either is a [`Sensor`](crate::Sensor).
    pub is_sensor: bool,
}

/// The result of the last step.
#[derive(SystemParam)]
pub struct Collisions<'w> {
    world: Res<'w, CollisionWorld>,
}

impl Collisions<'_> {
    /// Every contact.
    pub fn iter(&self) -> impl Iterator<Item = Contact> {
        let contacts = self.world.contacts.iter().flatten();
        contacts.filter_map(|it| {
            Some(contact(
                self.world.entity(it.a())?,
                self.world.entity(it.b())?,
                *it.manifold(),
            ))
        })
    }

    /// The contacts of one entity, which is `a` in each.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let own = self.world.contacts.as_ref().zip(self.world.body(entity));
        let found = own
            .into_iter()
            .flat_map(|(contacts, body)| contacts.seen_from(body));
        found.filter_map(move |it| Some(contact(entity, self.world.entity(it.body())?, *it)))
    }

    /// The contacts of two entities, in that order.
    pub fn between(&self, a: Entity, b: Entity) -> impl Iterator<Item = Contact> {
        self.of(a).filter(move |it| it.b == b)
    }

    /// The touching pairs that have a [`Sensor`](crate::Sensor) in them.
    pub fn overlaps(&self) -> impl Iterator<Item = (Entity, Entity)> {
        let overlaps = self.world.contacts.iter().flat_map(|it| it.overlaps());
        overlaps.filter_map(|it| self.world.entity(it.a()).zip(self.world.entity(it.b())))
    }

    /// What bullets met on their way.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.world
            .contacts
            .iter()
            .flat_map(|it| it.impacts())
            .filter_map(|it| {
                Some(Impact {
                    bullet: self.world.entity(it.bullet())?,
                    target: self.world.entity(it.target())?,
                    time: it.time() as f32,
                    point: narrowed(it.hit().point()),
                    normal: narrowed(it.hit().normal()),
                    part: it.hit().part(),
                    is_sensor: it.is_sensor(),
                })
            })
    }
}

#[inline]
fn contact(a: Entity, b: Entity, manifold: Manifold) -> Contact {
    Contact {
        a,
        b,
        normal: narrowed(manifold.normal()),
        depth: manifold.depth() as f32,
        manifold,
    }
}

pub(crate) fn step(
    mut world: ResMut<CollisionWorld>,
    (mut starts, mut ends): (MessageWriter<CollisionStart>, MessageWriter<CollisionEnd>),
    (mut events, mut has_failed): (Local<Vec<hitgrid::Event>>, Local<bool>),
) {
    // The step can reuse the memory of contacts that nobody holds.
    world.contacts = None;
    match world.world.try_step() {
        Ok(contacts) => (world.contacts, *has_failed) = (Some(contacts), false),
        Err(_) if *has_failed => return,
        Err(error) => {
            *has_failed = true;
            return log::error!("no contacts are reported for now: {error}");
        }
    }
    world.world.events_into(&mut events);
    for event in &*events {
        let ([a, b], is_sensor) = (
            [event.user_data_a(), event.user_data_b()].map(Entity::from_bits),
            event.is_sensor(),
        );
        match event.kind() {
            EventKind::Started => _ = starts.write(CollisionStart { a, b, is_sensor }),
            _ => _ = ends.write(CollisionEnd { a, b, is_sensor }),
        }
    }
}
