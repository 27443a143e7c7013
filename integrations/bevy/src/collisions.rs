//! The step, and what it reports.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use hitgrid::{EventKind, Manifold, Part};

use crate::placement::narrowed;
use crate::world::CollisionWorld;

/// Two entities started to touch. Each start gets exactly one [`CollisionEnd`].
///
/// It is one message. It is also triggered for each of the two, which is then `a`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionStart {
    /// One entity.
    #[event_target]
    pub a: Entity,
    /// The other.
    pub b: Entity,
    /// Whether either is a [`Sensor`](crate::Sensor).
    pub is_sensor: bool,
}

/// Two entities stopped touching. Either may have been despawned.
///
/// It is one message. It is also triggered for each of the two that still exists, which is then `a`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// The `a` of the start.
    #[event_target]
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
    /// The edge, tile or child of `a` and of `b`.
    pub parts: [Part; 2],
    /// In a world that wraps, what to add to the position of `b` to get the image of it that touches.
    pub shift: Vec2,
    /// The points, in double precision.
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
            let entities = [self.world.entity(it.a())?, self.world.entity(it.b())?];
            Some(contact(&self.world, entities, it.shift(), *it.manifold()))
        })
    }

    /// The contacts of one entity, which is `a` in each.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let own = self.world.contacts.as_ref().zip(self.world.body(entity));
        let found = own
            .into_iter()
            .flat_map(|(contacts, body)| contacts.seen_from(body));
        found.filter_map(move |it| {
            let entities = [entity, self.world.entity(it.body())?];
            Some(contact(&self.world, entities, it.shift(), *it))
        })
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
                let target = self.world.entity(it.target())?;
                Some(Impact {
                    bullet: self.world.entity(it.bullet())?,
                    target,
                    time: it.time() as f32,
                    point: narrowed(it.hit().point()),
                    normal: narrowed(it.hit().normal()),
                    part: self.world.part(target, it.hit().part()),
                    is_sensor: it.is_sensor(),
                })
            })
    }
}

#[inline]
fn contact(
    world: &CollisionWorld,
    [a, b]: [Entity; 2],
    shift: hitgrid::Vec2,
    manifold: Manifold,
) -> Contact {
    Contact {
        a,
        b,
        normal: narrowed(manifold.normal()),
        depth: manifold.depth() as f32,
        parts: [
            world.part(a, manifold.part_a()),
            world.part(b, manifold.part_b()),
        ],
        shift: narrowed(shift),
        manifold,
    }
}

pub(crate) fn step(
    ecs: &mut World,
    mut events: Local<Vec<hitgrid::Event>>,
    mut has_failed: Local<bool>,
) {
    let state = ecs.resource_mut::<CollisionWorld>().into_inner();
    // The step can reuse the memory of contacts that nobody holds.
    state.contacts = None;
    match state.world.try_step() {
        Ok(contacts) => (state.contacts, *has_failed) = (Some(contacts), false),
        Err(_) if *has_failed => return,
        Err(error) => {
            *has_failed = true;
            return log::error!("no contacts are reported for now: {error}");
        }
    }
    state.world.events_into(&mut events);
    let (ends, starts) =
        events.split_at(events.partition_point(|it| it.kind() == EventKind::Ended));
    announce(ecs, ends, |a, b, is_sensor| CollisionEnd {
        a,
        b,
        is_sensor,
    });
    announce(ecs, starts, |a, b, is_sensor| CollisionStart {
        a,
        b,
        is_sensor,
    });
}

fn announce<E>(ecs: &mut World, events: &[hitgrid::Event], make: impl Fn(Entity, Entity, bool) -> E)
where
    E: Message + for<'a> EntityEvent<Trigger<'a>: Default>,
{
    let pairs = events.iter().map(|it| {
        let [a, b] = [it.user_data_a(), it.user_data_b()].map(Entity::from_bits);
        (a, b, it.is_sensor())
    });
    ecs.write_message_batch(pairs.clone().map(|(a, b, is_sensor)| make(a, b, is_sensor)));
    // A game that observes none does not pay for them.
    let key = ecs.register_event_key::<E>();
    if ecs.observers().try_get_observers(key).is_some() {
        for (a, b, is_sensor) in pairs {
            notify(ecs, make(a, b, is_sensor));
            notify(ecs, make(b, a, is_sensor));
        }
    }
}

/// Runs an event's observers and their commands, unless an earlier one has despawned its target.
pub(crate) fn notify(ecs: &mut World, event: impl for<'a> EntityEvent<Trigger<'a>: Default>) {
    if ecs.get_entity(event.event_target()).is_ok() {
        ecs.trigger(event);
        ecs.flush();
    }
}
