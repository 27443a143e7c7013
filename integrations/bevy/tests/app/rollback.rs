//! Replays, driven as bevy_ggrs drives them: it spawns entities again under new ids and in any order,
//! restores each component and resource, and then maps the ids.

use super::*;

use std::collections::BTreeMap;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_hitgrid::hitgrid::Part;

/// The same in a replay.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Id(u32);

#[derive(Component, Clone)]
struct Velocity(Vec2);

#[derive(Component, Clone)]
struct Asleep;

#[derive(Resource, Clone, Default)]
struct Frame(u32);

/// What the last frame reported, and the id of every entity that there has been.
#[derive(Resource, Default)]
struct Report(Vec<String>, EntityHashMap<Id>);

const FLOOR: Id = Id(0);
const LIFT: Id = Id(1);
const GUNNER: Id = Id(2);
const GUN: Id = Id(3);

fn game(period: Option<f64>) -> Game {
    let mut game = Game::with(HitgridPlugin::new(Update));
    (game.app.register_disabling_component::<Asleep>());
    (game.app.init_resource::<Frame>().init_resource::<Report>())
        .add_systems(Update, play.before(HitgridSystems::Sync))
        .add_systems(Update, (report, react).chain().after(HitgridSystems::Step))
        .add_observer(|on: On<Add<Id>>, ecs: &World, mut commands: Commands| {
            let pair = (on.entity, *ecs.get::<Id>(on.entity).unwrap());
            commands.queue(move |ecs: &mut World| {
                _ = ecs.resource_mut::<Report>().1.insert(pair.0, pair.1)
            });
        });
    game.state().set_period([period, None]).unwrap();
    let level = game.spawn([0.0, 0.0], Id(9));
    game.transform(level).scale = Vec3::new(-1.0, 1.5, 1.0);
    let cells = (-30..30).flat_map(|x| (-3..0).map(move |y| [x, y]));
    game.spawn(
        [0.0, 0.0],
        (
            FLOOR,
            Collider::from(Shape::tiles([1.0, 1.0], cells)),
            Welded,
            ChildOf(level),
        ),
    );
    let lift = game.spawn([-8.0, 2.0], (LIFT, Collider::rectangle(6.0, 0.5)));
    let gunner = game.spawn([-7.0, 3.0], (GUNNER, hero()));
    game.spawn(
        [0.7, 0.0],
        (GUN, Collider::rectangle(1.0, 0.2), ChildOf(gunner)),
    );
    game.spawn([-2.0, 1.0], (Id(4), hero(), ChildOf(lift)));
    game.spawn(
        [0.0, 0.6],
        (Id(5), Collider::circle(0.5), SlideController::new(SKIN)),
    );
    // A character whose colliders are its children, one of them concave.
    let walker = game.spawn([-12.0, 2.0], (Id(6), CharacterController::new(character())));
    let hook = [[0.0, 0.0], [1.0, -0.4], [0.7, 0.0], [1.0, 0.4]].map(Vec2::from);
    game.spawn([0.1, 0.3], (Id(7), Collider::circle(0.4), ChildOf(walker)));
    game.spawn(
        [0.0, 0.0],
        (Id(8), Collider::polygon(hook), ChildOf(walker)),
    );
    game
}

fn by_id(ecs: &mut World) -> BTreeMap<Id, Entity> {
    let mut entities = ecs.query_filtered::<(&Id, Entity), Allow<Asleep>>();
    entities
        .iter(ecs)
        .map(|(&id, entity)| (id, entity))
        .collect()
}

fn shoot(ecs: &mut World, id: u32, [gunner, gun]: [Entity; 2], velocity: Vec2) {
    let muzzle = Transform::from_translation(ecs.get::<Transform>(gunner).unwrap().translation);
    ecs.spawn((
        Id(id),
        Collider::circle(0.1),
        Bullet,
        CollisionOwner(gun),
        muzzle,
        Velocity(velocity),
    ));
}

fn play(ecs: &mut World) {
    ecs.resource_mut::<Frame>().0 += 1;
    let (frame, entities) = (ecs.resource::<Frame>().0, by_id(ecs));
    let wave = Vec2::from_angle(frame as f32 * 0.2);
    ecs.get_mut::<Transform>(entities[&LIFT])
        .unwrap()
        .translation += (wave * 0.1).extend(0.0);
    if frame % 7 == 0 {
        ecs.get_mut::<Transform>(entities[&GUNNER]).unwrap().scale.x *= -1.0;
        ecs.get_mut::<Transform>(entities[&Id(6)]).unwrap().scale.x *= -1.0;
    }
    if frame % 3 == 0 {
        shoot(
            ecs,
            10 * frame,
            [GUNNER, GUN].map(|it| entities[&it]),
            Vec2::new(4.0, -1.0 + 0.3 * wave.x),
        );
    }
    // These are all alike, so only the order of their spawning tells them apart.
    for offset in (1..4).filter(|_| frame % 4 == 1) {
        let member = (
            SlideController::new(SKIN),
            CrowdMember::default(),
            Transform::from_xyz(3.0, 0.5, 0.0),
        );
        let ignored = IgnoredColliders(Vec::from_iter((offset == 1).then_some(entities[&Id(5)])));
        let parent = ecs
            .spawn((
                Id(10 * frame + offset),
                Collider::circle(0.4),
                member,
                ignored,
            ))
            .id();
        ecs.spawn((
            Id(10 * frame + offset + 3),
            Collider::circle(0.6),
            Sensor,
            ChildOf(parent),
        ));
    }
    for (id, entity) in by_id(ecs) {
        let mut it = ecs.entity_mut(entity);
        if let Some(Velocity(velocity)) = it.get().cloned() {
            let at = &mut it.get_mut::<Transform>().unwrap().into_inner().translation;
            *at += velocity.extend(0.0);
            at.x = (at.x + 30.0).rem_euclid(60.0) - 30.0;
        } else if let Some(mut it) = it.get_mut::<CharacterController>() {
            it.translation = Vec2::new(0.05 * wave.y, -0.3);
        } else if let Some(mut it) = it.get_mut::<SlideController>() {
            it.translation = Vec2::new(if id.0 == 5 { 0.05 } else { -0.1 }, -0.05);
        }
        match (id.0 + frame) % 11 {
            0 if id.0 > 9 => _ = it.insert(Asleep),
            3 => _ = it.remove::<Asleep>(),
            _ => {}
        }
    }
}

fn report(
    (mut starts, mut ends): (
        ResMut<Messages<CollisionStart>>,
        ResMut<Messages<CollisionEnd>>,
    ),
    (mut hits, step): (ResMut<Messages<ControllerHit>>, Collisions),
    (places, mut report): (Query<(&Id, &Transform)>, ResMut<Report>),
) {
    let Report(lines, ids) = &mut *report;
    lines.clear();
    lines.extend(
        ends.drain()
            .map(|it| format!("end {:?}", [ids[&it.a], ids[&it.b]])),
    );
    lines.extend(
        starts
            .drain()
            .map(|it| format!("start {:?}", [ids[&it.a], ids[&it.b]])),
    );
    lines.extend(
        hits.drain()
            .map(|it| format!("hit {:?}", [ids[&it.entity], ids[&it.surface.entity]])),
    );
    lines.extend(
        step.iter()
            .map(|it| format!("contact {:?}", (ids[&it.a], ids[&it.b], it.manifold))),
    );
    lines.extend(
        step.overlaps()
            .map(|(a, b)| format!("overlap {:?}", [ids[&a], ids[&b]])),
    );
    lines.extend(
        step.impacts()
            .map(|it| format!("impact {:?}", (ids[&it.bullet], ids[&it.target], it.time))),
    );
    lines.extend(places.iter().sort::<&Id>().map(|it| format!("{it:?}")));
}

/// Whatever this does is still pending in the frame's snapshot.
fn react(ecs: &mut World) {
    let impacts = ecs
        .run_system_once(|it: Collisions| Vec::from_iter(it.impacts()))
        .unwrap();
    for it in impacts.into_iter().filter(|it| !it.is_sensor) {
        _ = ecs.try_despawn(it.bullet);
        match it.part {
            Part::Tile(cell) => ecs
                .get_mut::<Collider>(it.target)
                .unwrap()
                .clear_tile(cell)
                .unwrap(),
            _ if ecs.get::<CrowdMember>(it.target).is_some() => _ = ecs.despawn(it.target),
            _ => {}
        }
    }
    let (frame, entities) = (ecs.resource::<Frame>().0, by_id(ecs));
    for offset in (7..9).filter(|_| frame % 5 == 0) {
        shoot(
            ecs,
            10 * frame + offset,
            [GUNNER, GUN].map(|it| entities[&it]),
            Vec2::new(3.0, -0.1 * offset as f32),
        );
    }
    if let Some(&entity) = entities
        .get(&Id(10 * frame.saturating_sub(6) + 2))
        .filter(|_| frame > 6)
    {
        ecs.get_mut::<Transform>(entity).unwrap().translation.x += 5.0;
        ecs.resource_mut::<CollisionWorld>().teleport(entity);
    }
}

type Restore = Box<dyn Fn(&mut EntityWorldMut, &mut EntityHashMap<Entity>)>;

struct Snapshot {
    entities: BTreeMap<Id, (Entity, Vec<Restore>)>,
    resources: (Frame, CollisionWorld),
}

fn saved<C: Component<Mutability = Mutable> + Clone>(entity: EntityRef) -> Restore {
    let value = entity.get::<C>().cloned();
    Box::new(move |entity, map| {
        let Some(mut value) = value.clone() else {
            entity.remove::<C>();
            return;
        };
        C::map_entities(&mut value, map);
        match entity.get_mut::<C>() {
            Some(mut it) => *it = value,
            None => _ = entity.insert(value),
        }
    })
}

fn saved_parent(entity: EntityRef) -> Restore {
    let parent = entity.get::<ChildOf>().map(ChildOf::parent);
    Box::new(move |entity, map| _ = parent.map(|it| entity.insert(ChildOf(map[&it]))))
}

impl Snapshot {
    fn new(ecs: &mut World) -> Self {
        let savers = [
            saved::<Bullet>,
            saved::<Collider>,
            saved::<Transform>,
            saved_parent,
            saved::<Sensor>,
            saved::<CollisionOwner>,
            saved::<IgnoredColliders>,
            saved::<CharacterController>,
            saved::<SlideController>,
            saved::<CrowdMember>,
            saved::<Velocity>,
            saved::<Asleep>,
        ];
        let entities = by_id(ecs)
            .into_iter()
            .map(|(id, it)| (id, (it, savers.map(|save| save(ecs.entity(it))).into())));
        Self {
            entities: entities.collect(),
            resources: (
                ecs.resource::<Frame>().clone(),
                ecs.resource::<CollisionWorld>().clone(),
            ),
        }
    }

    /// Returns how many entities it spawned again.
    fn restore(&self, ecs: &mut World, is_resource_first: bool) -> usize {
        for (_, entity) in by_id(ecs)
            .into_iter()
            .filter(|it| !self.entities.contains_key(&it.0))
        {
            _ = ecs.try_despawn(entity);
        }
        let (alive, mut map) = (by_id(ecs), EntityHashMap::default());
        for (id, (old, _)) in self.entities.iter().rev() {
            map.insert(
                *old,
                alive
                    .get(id)
                    .copied()
                    .unwrap_or_else(|| ecs.spawn(*id).id()),
            );
        }
        for is_resource in [is_resource_first, !is_resource_first] {
            if is_resource {
                (*ecs.resource_mut(), *ecs.resource_mut()) =
                    (self.resources.0.clone(), self.resources.1.clone())
            }
            for (old, components) in self.entities.values().rev().filter(|_| !is_resource) {
                let mut entity = ecs.entity_mut(map[old]);
                components
                    .iter()
                    .for_each(|restore| restore(&mut entity, &mut map));
            }
        }
        MapEntities::map_entities(&mut *ecs.resource_mut::<CollisionWorld>(), &mut map);
        self.entities.len() - alive.len()
    }
}

fn advance(game: &mut Game) -> Vec<String> {
    game.app.update();
    game.app.world().resource::<Report>().0.clone()
}

#[test]
fn a_replay_of_eight_frames_in_every_frame_is_the_straight_run() {
    check_replays(None);
}

#[test]
fn so_is_one_in_a_world_that_wraps() {
    check_replays(Some(60.0));
}

fn check_replays(period: Option<f64>) {
    const FRAMES: usize = 60;
    let mut straight = game(period);
    let reports = Vec::from_iter((0..FRAMES).map(|_| advance(&mut straight)));
    for kind in ["start", "end", "hit", "contact", "overlap", "impact"] {
        assert!(
            reports
                .iter()
                .flatten()
                .filter(|it| it.starts_with(kind))
                .count()
                > 20,
            "{kind}"
        );
    }

    let (mut game, mut snapshots, mut respawned) = (game(period), Vec::<Snapshot>::new(), 0);
    for present in 0..FRAMES {
        let first = present.saturating_sub(8);
        if let Some(snapshot) = snapshots.get(first) {
            respawned += snapshot.restore(game.app.world_mut(), present % 2 == 0);
        }
        snapshots.truncate(first);
        for (frame, wanted) in reports.iter().enumerate().take(present + 1).skip(first) {
            snapshots.push(Snapshot::new(game.app.world_mut()));
            let got = advance(&mut game);
            let difference = got.iter().zip(wanted).find(|it| it.0 != it.1);
            assert_eq!(
                (difference, got.len()),
                (None, wanted.len()),
                "frame {frame} of {present}"
            );
        }
    }
    assert!(respawned > 50 && LOGGED.take().is_empty());
}

#[test]
fn what_was_not_rolled_back_is_found_again() {
    let mut game = Game::new();
    let [_, moved, gone] = [0.0, 9.0, 1.0].map(|x| game.spawn([x, 0.0], Collider::circle(1.0)));
    assert_eq!(game.update(), 1);
    let (snapshot, touching) = (game.state().clone(), game.touching.clone());
    game.entity(gone).despawn();
    game.transform(moved).translation.x = 1.5;
    game.spawn([-1.5, 0.0], Collider::circle(1.0));
    assert_eq!([game.update(), game.update()], [2, 2]);
    (*game.state(), game.touching) = (snapshot, touching.clone());
    assert_eq!((game.update(), game.state().world().len()), (2, 3));
}
