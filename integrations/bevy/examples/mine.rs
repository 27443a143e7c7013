//! A whole small game, with no window: a miner shoots the rats, digs through the dirt and takes the gold.
//!
//! ```sh
//! cargo run --example mine --features tiled
//! ```
//!
//! `play` stands in for a player. The program fails unless the game is won.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_hitgrid::hitgrid::Part;
use bevy_hitgrid::level::{
    Item, LevelBody, LevelFault, LevelPlugin, LevelRoot, LoadedLevel, Property, Role,
};
use bevy_hitgrid::prelude::*;
use bevy_math::Vec2;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

/// In pixels, and pixels in a fixed step.
const SKIN: f32 = 0.1;
const MINER_SPEED: f32 = 1.0;
const RAT_SPEED: f32 = 0.4;
const SHOT_SPEED: f32 = 40.0;
/// In fixed steps.
const RELOAD: u32 = 8;
const TIME_LIMIT: u32 = 2000;

#[derive(Component)]
struct Miner;

#[derive(Component)]
struct Rat;

#[derive(Component)]
struct Gold;

#[derive(Component)]
struct Shot(Vec2);

#[derive(Resource, Default, Debug)]
struct Score {
    steps: u32,
    rats_shot: u32,
    tiles_dug: u32,
}

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        ..Default::default()
    };
    // With a window, `DefaultPlugins` stands for the first four, and the clock is the real one.
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        TransformPlugin,
        assets,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 60,
    ))
    .add_plugins((HitgridPlugin::default(), LevelPlugin))
    .init_resource::<Score>()
    .add_systems(Startup, load)
    .add_systems(FixedUpdate, (play, chase, fly).chain())
    .add_systems(FixedPostUpdate, strike.after(HitgridSystems::Step));
    loop {
        app.update();
        if let Some(exit) = app.should_exit() {
            println!("{:?}", app.world().resource::<Score>());
            return exit;
        }
    }
}

fn load(mut commands: Commands, assets: Res<AssetServer>) {
    let level = LevelRoot::new(assets.load("mine.tmx")).with_rules(|it| {
        it.with_layer("Walls", Role::Solid)
            .with_class("gold", Role::Sensor)
    });
    commands.spawn(level).observe(populate).observe(
        |_: On<Insert<LevelFault>>, fault: Single<&LevelFault>| -> Result {
            Err(fault.0.clone().into())
        },
    );
}

fn populate(
    _: On<Insert<LoadedLevel>>,
    (level, bodies): (Single<&LoadedLevel>, Query<(Entity, &LevelBody)>),
    mut commands: Commands,
) {
    for item in level.items() {
        let at = Transform::from_translation(Vec2::from(item.position().to_f32()).extend(0.0));
        let walker = (
            at,
            SlideController::new(SKIN),
            InterpolatedTransform::default(),
        );
        if item.name() == "start" {
            // The lamp is part of the miner, so walls stop it too.
            let lamp = (Collider::circle(2.0), Transform::from_xyz(6.0, 0.0, 0.0));
            commands.spawn((Miner, Collider::circle(5.0), walker, children![lamp]));
        } else if let Some(&Property::Number(count)) = item.property("rats") {
            let rat = (Collider::circle(3.0), CrowdMember::default(), walker);
            (0..count as u32).for_each(|_| _ = commands.spawn((Rat, rat.clone())));
        }
    }
    for (entity, _) in bodies
        .iter()
        .filter(|it| it.1.item().map(Item::class) == Some("gold"))
    {
        commands.entity(entity).insert(Gold).observe(win);
    }
}

/// Shoots the nearest rat in sight, or else heads for the gold and shoots at what is in the way.
fn play(
    miner: Single<(Entity, &Transform, &mut SlideController, &SlideOutput), With<Miner>>,
    rats: Query<(), With<Rat>>,
    gold: Single<&Transform, With<Gold>>,
    (query, mut score): (SpatialQuery, ResMut<Score>),
    mut commands: Commands,
) -> Result {
    score.steps += 1;
    if score.steps > TIME_LIMIT {
        commands.write_message(AppExit::error());
    }
    let (entity, &transform, mut controller, output) = miner.into_inner();
    let (at, others) = (
        transform.translation.truncate(),
        SpatialQueryFilter::default().with_rules_of(entity),
    );
    let near = query.within(at, 200.0, &others)?;
    let ways = near
        .iter()
        .filter(|it| rats.contains(it.entity))
        .map(|it| it.point - at);
    let seen = query.scan(at, ways, 200.0, &others)?;
    let mut aim = seen
        .iter()
        .flatten()
        .find(|it| rats.contains(it.entity))
        .map(|it| it.point);
    if rats.is_empty() {
        controller.translation = (gold.translation.truncate() - at).clamp_length_max(MINER_SPEED);
        aim = output.surfaces.first().map(|it| it.point);
    }
    if let Some(aim) = aim.filter(|_| score.steps % RELOAD == 0) {
        let shot = Shot((aim - at).normalize() * SHOT_SPEED);
        commands.spawn((
            shot,
            Bullet,
            Collider::circle(0.5),
            CollisionOwner(entity),
            transform,
        ));
    }
    Ok(())
}

fn chase(
    miner: Single<&Transform, With<Miner>>,
    mut rats: Query<(&Transform, &mut SlideController, &SlideOutput), With<Rat>>,
) {
    for (transform, mut controller, last) in &mut rats {
        let way = (miner.translation - transform.translation)
            .truncate()
            .normalize_or_zero();
        // Building on the last move makes a crowd that is held up press gently.
        controller.translation = last.translation.lerp(way * RAT_SPEED, 0.1);
    }
}

fn fly(mut shots: Query<(&Shot, &mut Transform)>) {
    for (shot, mut transform) in &mut shots {
        transform.translation += shot.0.extend(0.0);
    }
}

fn strike(
    (collisions, mut score): (Collisions, ResMut<Score>),
    rats: Query<(), With<Rat>>,
    mut maps: Query<(&LevelBody, &mut Collider)>,
    mut commands: Commands,
) -> Result {
    // Impacts come in order of time, and each shot ends at its first.
    let mut gone = Vec::new();
    for impact in collisions.impacts().filter(|it| !it.is_sensor) {
        if gone.contains(&impact.bullet) || gone.contains(&impact.target) {
            continue;
        }
        gone.push(impact.bullet);
        if rats.contains(impact.target) {
            gone.push(impact.target);
            score.rats_shot += 1;
        } else if let (Ok((body, mut map)), Part::Tile(cell)) =
            (maps.get_mut(impact.target), impact.part)
            && body.item_at(&map, impact.part).map(Item::class) == Some("dirt")
        {
            map.clear_tile(cell)?;
            score.tiles_dug += 1;
        }
    }
    gone.into_iter()
        .for_each(|it| commands.entity(it).despawn());
    Ok(())
}

fn win(on: On<CollisionStart>, miners: Query<(), With<Miner>>, mut commands: Commands) {
    if miners.contains(on.b) {
        println!("The miner has the gold.");
        commands.write_message(AppExit::Success);
    }
}
