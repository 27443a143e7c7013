//! The resource that holds all that the plugin remembers.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use hitgrid::{BodyId, Contacts, Error, Part, Pose, Shape, Vec2};

use crate::placement::Placement;

/// The collision world, for what [`Collisions`](crate::Collisions) and
/// [`SpatialQuery`](crate::SpatialQuery) leave out. Each body's user data is its entity's bits.
///
/// A clone is a snapshot for rollback. Restore it with the components, and then
/// [map](MapEntities) any entities that had to be spawned again.
#[derive(Resource, Clone)]
pub struct CollisionWorld {
    pub(crate) world: hitgrid::World,
    /// `None` before the first step, and after one that was refused.
    pub(crate) contacts: Option<Contacts>,
    /// One for each entity with a collider.
    pub(crate) records: EntityHashMap<Record>,
    births: u64,
    pub(crate) teleported: Vec<Entity>,
    pub(crate) ignored: BTreeSet<[BodyId; 2]>,
    /// Until one collider has another's owner, no body needs one, and steps are faster.
    pub(crate) has_owners: bool,
    /// Of the run that last brought it up to date. After any other, change detection says nothing of it.
    pub(crate) synced: Option<Token>,
}

/// A value that is made only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token(u64);

impl Token {
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// Bodies are inserted and removed in this order. Entities' own ids differ in a replay.
    pub birth: u64,
    pub sent: Option<Sent>,
    /// Where a bullet was spawned, until it has a body. Its first sweep starts there.
    pub start: Option<Pose>,
    /// Whether its present fault has been logged.
    pub has_failed: bool,
    /// Of the character that moves by this body.
    pub character: Option<Box<LastMove>>,
    /// The shapes of the controller that moves by this body, as one.
    pub compound: Option<Shape>,
}

/// What a body was made from.
#[derive(Clone, Copy)]
pub(crate) struct Sent {
    pub id: BodyId,
    pub version: Token,
    /// Its pose may be out of date. The body has the present one.
    pub placement: Placement,
}

/// How a character's last move left it.
#[derive(Clone, Default)]
pub(crate) struct LastMove {
    pub parent: Option<(Entity, Placement)>,
    pub position: Vec2,
}

/// The body and scale of an entity with no parent, which spares its moves a look at its record.
#[derive(Component, Default)]
pub(crate) struct BodyLink(pub Option<(BodyId, bevy_math::Vec2)>);

impl CollisionWorld {
    pub(crate) fn new(world: hitgrid::World) -> Self {
        Self {
            world,
            contacts: None,
            records: EntityHashMap::default(),
            births: 0,
            teleported: Vec::new(),
            ignored: BTreeSet::new(),
            has_owners: false,
            synced: None,
        }
    }

    /// The world as of the last [`HitgridSystems::Sync`](crate::HitgridSystems::Sync).
    pub fn world(&self) -> &hitgrid::World {
        &self.world
    }

    /// Says that an entity and its descendants jump to where their transforms will be at the next step.
    /// Bullets then do not sweep the way between, as when a pooled one is put back at the muzzle. No
    /// character is carried along, and no motion is interpolated.
    pub fn teleport(&mut self, entity: Entity) {
        self.teleported.push(entity);
    }

    /// Makes the world [wrap](hitgrid::World::with_period) along x, y or both, or neither.
    ///
    /// # Errors
    /// If a length is not above zero and finite, or a body does not fit it.
    pub fn set_period(&mut self, period: [Option<f64>; 2]) -> Result<(), Error> {
        if period != self.world.period() {
            self.world.set_period(period)?;
            // A collider that was refused may fit now.
            self.synced = None;
        }
        Ok(())
    }

    /// An entity's body, if it has one yet.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        Some(self.records.get(&entity)?.sent.as_ref()?.id)
    }

    /// A body's entity.
    #[inline]
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        Entity::try_from_bits(self.world.body(body)?.user_data())
    }

    /// A part of an entity's body, as its collider names it. A mirror renumbers a map's cells.
    #[inline]
    pub(crate) fn part(&self, entity: Entity, part: Part) -> Part {
        if let Part::Tile(cell) = part
            && let Some(sent) = self.records.get(&entity).and_then(|it| it.sent.as_ref())
        {
            return Part::Tile(sent.placement.stretch.cell(cell));
        }
        part
    }

    /// The whole periods in a move.
    pub(crate) fn wrap_in(&self, by: Vec2) -> Vec2 {
        let [x, y] = self.world.period();
        let whole = |by: f64, period: Option<f64>| period.map_or(0.0, |it| (by / it).round() * it);
        Vec2::new(whole(by.x, x), whole(by.y, y))
    }

    pub(crate) fn record(&mut self, entity: Entity) -> &mut Record {
        self.records.entry(entity).or_insert_with(|| {
            self.births += 1;
            Record {
                birth: self.births,
                ..Record::default()
            }
        })
    }
}

impl MapEntities for CollisionWorld {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let mut renamed = Vec::new();
        self.records.retain(|&old, record| {
            let parent = record.character.as_mut().and_then(|it| it.parent.as_mut());
            parent.into_iter().for_each(|it| it.0.map_entities(mapper));
            let new = mapper.get_mapped(old);
            if new != old {
                renamed.push((new, std::mem::take(record)));
            }
            new == old
        });
        // Spawning an entity again gave it a blank record, which its old one replaces.
        for (entity, record) in renamed {
            if let Some(sent) = &record.sent {
                (self.world.set_user_data(sent.id, entity.to_bits()))
                    .expect("a record's body is there");
            }
            self.records.insert(entity, record);
        }
        self.teleported.map_entities(mapper);
        self.synced = None;
    }
}
