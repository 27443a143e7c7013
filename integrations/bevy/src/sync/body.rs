//! Bringing one body up to date from all its entity's components.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{Body, BodyId, Error, Filter, Pose, Shape, ShapeView, Tile, Vec2};

use super::family;
use super::watch::Watch;
use crate::collider::Collider;
use crate::components::{Bullet, ColliderDisabled, CollisionLayers, FixedBody, Sensor, Welded};
use crate::placement::{Placement, Stretch, level_pose};
use crate::world::{BodyLink, CollisionWorld, Sent};

pub(super) fn refresh(ecs: &mut World, state: &mut CollisionWorld, entity: Entity) {
    let record = state.record(entity);
    let (old, start, had_failed) = (record.sent, record.start.take(), record.has_failed);
    let disablers = &ecs.resource::<Watch>().disablers;
    let is_enabled = |it: &EntityRef| !disablers.iter().any(|&id| it.contains_id(id));
    let (mut sent, mut has_failed) = (None, false);
    if let Some(it) = ecs.get_entity(entity).ok().filter(is_enabled)
        && let Some(collider) = it.get::<Collider>()
        && let Some(placement) = Placement::of(ecs, entity).filter(|it| !it.stretch.is_flat())
    {
        let owner = family::owner(ecs, entity);
        state.has_owners |= owner != entity;
        let description = Description {
            entity: it,
            collider,
            owner: if state.has_owners { owner.to_bits() } else { 0 },
        };
        let outcome = match old {
            Some(old) => description.change(state, old, placement),
            None => {
                let wrap = |from: Pose| state.wrap_in(placement.pose.position() - from.position());
                let start = start.map(|it| it.translated(wrap(it)));
                description.insert(&mut state.world, start, placement)
            }
        };
        if let (Err(error), false) = (&outcome, had_failed) {
            log::error!(
                "entity {} has no body until its collider, its transform or an ancestor's is mended: {}",
                label(it),
                explain(error)
            );
        }
        (has_failed, sent) = (outcome.is_err(), outcome.ok());
    }
    if let (Some(old), None) = (old, sent) {
        state.world.remove(old.id);
    }
    let record = state.record(entity);
    (record.sent, record.has_failed) = (sent, has_failed);

    let level = ecs
        .get::<Transform>(entity)
        .filter(|it| level_pose(it).is_some());
    let link = sent
        .zip(level.map(|it| it.scale.truncate()))
        .filter(|(sent, scale)| {
            let Placement {
                stretch, mirrors, ..
            } = sent.placement;
            stretch.flips() == [scale.x < 0.0, scale.y < 0.0] && mirrors == Default::default()
        });
    if let Some(mut it) = ecs.get_mut::<BodyLink>(entity) {
        it.0 = link.map(|(sent, scale)| (sent.id, scale));
    }
    match ecs.get_mut::<Collider>(entity) {
        Some(mut it) => it.bypass_change_detection().edits = None,
        None => _ = state.records.remove(&entity),
    }
}

/// An entity and any name that it has.
pub(crate) fn label(entity: EntityRef) -> String {
    match entity.get::<Name>() {
        Some(name) => format!("{} ({name})", entity.id()),
        None => entity.id().to_string(),
    }
}

fn explain(error: &Error) -> String {
    match error {
        Error::UnboundedNotFixed => "a line or half-plane needs the component `FixedBody`".into(),
        _ => error.to_string(),
    }
}

/// Before a move that wraps, puts a body whole periods on, so that no bullet meets it on the way back.
pub(super) fn take_short_way(state: &mut CollisionWorld, id: BodyId, to: Pose) {
    let Some(from) = state.world.pose(id) else {
        return;
    };
    let wrap = state.wrap_in(to.position() - from.position());
    if wrap != Vec2::ZERO {
        skip_to(&mut state.world, id, from.translated(wrap));
    }
}

/// As a teleport, but characters take no note of it. A bad pose is reported by the move that follows.
fn skip_to(world: &mut hitgrid::World, id: BodyId, pose: Pose) {
    let is_enabled = world.body(id).is_some_and(|it| it.is_enabled());
    _ = world.set_enabled(id, false);
    _ = world.set_pose(id, pose);
    _ = world.set_enabled(id, is_enabled);
}

struct Description<'a> {
    entity: EntityRef<'a>,
    collider: &'a Collider,
    owner: u64,
}

impl Description<'_> {
    fn insert(
        &self,
        world: &mut hitgrid::World,
        start: Option<Pose>,
        placement: Placement,
    ) -> Result<Sent, Error> {
        let shape = placement.stretch.apply(self.collider.shape()?)?;
        let make = if self.entity.contains::<FixedBody>() {
            Body::fixed
        } else {
            Body::new
        };
        let body = make(shape, placement.pose).with_user_data(self.entity.id().to_bits());
        let id = world.insert(body)?;
        if let Some(start) = start {
            // If it was spawned at a bad place, it is swept from none.
            _ = world.teleport(id, start);
        }
        self.configure(world, id, placement)
            .inspect_err(|_| _ = world.remove(id))
    }

    fn change(
        &self,
        state: &mut CollisionWorld,
        old: Sent,
        placement: Placement,
    ) -> Result<Sent, Error> {
        let (id, mut last) = (old.id, old.placement);
        last.pose = state.world.pose(id).expect("a record's body is there");
        let mut placement = placement.following(&last);
        if let Some(start) = placement.mirrored_start(&last) {
            // A child that a character moves by has not left its ground.
            let is_head = state.record(self.entity.id()).character.is_some();
            match is_head && !family::is_controller(self.entity) {
                true => skip_to(&mut state.world, id, start),
                false => state.world.teleport(id, start)?,
            }
        }
        // The pose goes first, as it does in bulk. If it does not suit the old shape, it may suit the new.
        take_short_way(state, id, placement.pose);
        let world = &mut state.world;
        _ = world.set_pose(id, placement.pose);

        let is_alike = last.stretch.is_near(placement.stretch);
        if is_alike {
            placement.stretch = last.stretch;
        }
        let is_current = is_alike
            && match &self.collider.edits {
                _ if self.collider.version == old.version => true,
                Some((base, cells)) if *base == old.version => {
                    copy_tiles((self.collider.shape()?, cells), world, id, last.stretch).is_ok()
                }
                _ => false,
            };
        if !is_current {
            // A fixed body can take any shape.
            if self.entity.contains::<FixedBody>() {
                world.set_fixed(id, true)?;
            }
            world.set_shape(id, placement.stretch.apply(self.collider.shape()?)?)?;
        }
        self.configure(world, id, placement)
    }

    /// Sets only what differs, since each setter has the body's pairs tested again.
    fn configure(
        &self,
        world: &mut hitgrid::World,
        id: BodyId,
        placement: Placement,
    ) -> Result<Sent, Error> {
        type Setter = fn(&mut hitgrid::World, BodyId, bool) -> Result<(), Error>;
        let (it, body) = (
            self.entity,
            world.body(id).expect("the caller has this body"),
        );
        let flags: [(bool, bool, Setter); 5] = [
            (
                body.is_fixed(),
                it.contains::<FixedBody>(),
                hitgrid::World::set_fixed,
            ),
            (
                body.is_welded(),
                it.contains::<Welded>(),
                hitgrid::World::set_welded,
            ),
            (
                body.is_sensor(),
                it.contains::<Sensor>(),
                hitgrid::World::set_sensor,
            ),
            (
                body.is_bullet(),
                it.contains::<Bullet>(),
                hitgrid::World::set_bullet,
            ),
            (
                body.is_enabled(),
                !it.contains::<ColliderDisabled>(),
                hitgrid::World::set_enabled,
            ),
        ];
        let layers = it.get::<CollisionLayers>().copied().unwrap_or_default();
        let filter = Filter::new(layers.memberships, layers.filters);
        let (has_filter, has_owner) = (body.filter() == filter, body.owner() == self.owner);
        for (_, wanted, set) in flags.into_iter().filter(|it| it.0 != it.1) {
            set(world, id, wanted)?;
        }
        if !has_filter {
            world.set_filter(id, filter)?;
        }
        if !has_owner {
            world.set_owner(id, self.owner)?;
        }
        world.set_pose(id, placement.pose)?;
        let version = self.collider.version;
        Ok(Sent {
            id,
            version,
            placement,
        })
    }
}

/// Gives a body's map what a collider's has in these cells. A sheared map is no map, and is refused.
fn copy_tiles(
    (map, cells): (&Shape, &[[i32; 2]]),
    world: &mut hitgrid::World,
    id: BodyId,
    stretch: Stretch,
) -> Result<(), Error> {
    let [flips_x, flips_y] = stretch.flips();
    let flipped = |tile: Tile| {
        let tile = if flips_x { tile.flipped_x() } else { tile };
        if flips_y { tile.flipped_y() } else { tile }
    };
    cells.iter().try_for_each(|&cell| match map.view() {
        ShapeView::TileMap { cells, .. } => {
            world.place_tile(id, stretch.cell(cell), cells.get(cell).map(flipped))
        }
        view => {
            let is_solid = matches!(view, ShapeView::Tiles { cells, .. } if cells.contains(cell));
            world.set_tile(id, stretch.cell(cell), is_solid)
        }
    })
}
