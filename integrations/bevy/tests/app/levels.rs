//! Levels as assets.

use super::*;

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_hitgrid::level::{
    LevelBody, LevelFault, LevelPlugin, LevelRoot, LoadedLevel, Property, Role,
};

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="../art/blocks.tsx"/>
 <layer id="1" name="Walls" width="3" height="2"><data encoding="csv">0,0,0,1,2,1</data></layer>
 <objectgroup id="2" name="Things">
  <object id="1" name="start" x="8" y="4"><point/></object>
  <object id="2" name="prize" type="coin" x="32" y="0" width="8" height="8"/>
 </objectgroup>
</map>"#;
const TILES: &str = r#"<tileset name="blocks" tilewidth="16" tileheight="16" tilecount="2" columns="2">
 <tile id="1" type="ice"/>
</tileset>"#;
const PROJECT: &str = r#"{"propertyTypes": [
 {"name": "coin", "type": "class", "members": [{"name": "worth", "type": "int", "value": 5}]}
]}"#;

struct Watcher;

impl AssetWatcher for Watcher {}

/// A game whose assets are in memory, and a way to save one as an editor would.
fn game(files: &[(&str, &str)]) -> (Game, impl Fn(&str, &str) + use<>) {
    let (mut game, dir, (sender, receiver)) = (Game::new(), Dir::default(), mpsc::channel());
    files
        .iter()
        .for_each(|it| dir.insert_asset_text(Path::new(it.0), it.1));
    let reader = MemoryAssetReader { root: dir.clone() };
    let source =
        AssetSourceBuilder::new(move || Box::new(reader.clone())).with_watcher(move |events| {
            sender.send(events).unwrap();
            Some(Box::new(Watcher))
        });
    let assets = AssetPlugin {
        watch_for_changes_override: Some(true),
        ..Default::default()
    };
    (game
        .app
        .register_asset_source(AssetSourceId::Default, source))
    .add_plugins((assets, LevelPlugin));
    let events = receiver.recv().unwrap();
    (game, move |path, text| {
        dir.insert_asset_text(Path::new(path), text);
        events
            .try_send(AssetSourceEvent::ModifiedAsset(path.into()))
            .unwrap();
    })
}

impl Game {
    fn level(&self, path: &'static str) -> LevelRoot {
        LevelRoot::new(self.app.world().resource::<AssetServer>().load(path))
    }

    #[track_caller]
    fn wait(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(20),
                "{:?}",
                LOGGED.take()
            );
            self.update();
        }
    }

    /// The class of what is under a point.
    fn class_below(&mut self, at: [f32; 2]) -> Option<String> {
        self.run(
            move |query: SpatialQuery, bodies: Query<(&LevelBody, &Collider)>| {
                let hit = query
                    .cast_ray(at.into(), Dir2::NEG_Y, 99.0, &Default::default())
                    .unwrap()?;
                let (body, collider) = bodies.get(hit.entity).unwrap();
                Some(body.item_at(collider, hit.part).unwrap().class().to_owned())
            },
        )
    }
}

#[test]
fn a_level_is_spawned_follows_its_parent_and_is_reloaded() {
    let (mut game, save) = game(&[
        ("maps/cave.tmx", MAP),
        ("art/blocks.tsx", TILES),
        ("game.tiled-project", PROJECT),
    ]);
    let level = (game.level("maps/cave.tmx")).with_rules(|it| {
        it.with_layer("Walls", Role::Solid)
            .with_class("coin", Role::Sensor)
    });
    let parent = game.spawn([100.0, 0.0], ());
    let root = game.spawn([0.0, 0.0], (level, ChildOf(parent)));
    game.wait(|it| it.entity(root).contains::<LoadedLevel>());

    let start = game
        .get::<LoadedLevel>(root)
        .find("start")
        .unwrap()
        .position();
    assert_eq!(start, hitgrid::Vec2::new(8.0, -4.0));
    let &[walls, coin] = &game.entity(root).get::<Children>().unwrap().to_vec()[..] else {
        panic!("there should be two bodies");
    };
    assert_eq!(
        [walls, coin].map(|it| game.get::<Name>(it)),
        ["Walls", "prize"].map(Name::new)
    );
    let body = game.get::<LevelBody>(coin);
    assert_eq!(
        body.item().unwrap().property("worth"),
        Some(&Property::Number(5.0))
    );
    assert!(game.entity(coin).contains::<Sensor>() && game.entity(walls).contains::<Welded>());
    assert_eq!(game.position(coin), Vec2::new(136.0, -4.0));
    assert_eq!(game.class_below([124.0, 0.0]).as_deref(), Some("ice"));

    game.transform(parent).translation.x = 0.0;
    game.transform(parent).scale.x = -1.0;
    game.update();
    assert_eq!(game.class_below([-24.0, 0.0]).as_deref(), Some("ice"));

    save("art/blocks.tsx", &TILES.replace("ice", "mud"));
    game.wait(|it| it.class_below([-24.0, 0.0]).as_deref() == Some("mud"));
    // A file that was saved with a fault leaves the level as it was.
    save("maps/cave.tmx", &MAP.replace("Walls", "Walz"));
    game.wait(|it| it.entity(root).contains::<LevelFault>());
    game.update();
    let logged = LOGGED.take();
    assert!(
        logged.len() == 1 && logged[0].contains("Walz"),
        "{logged:?}"
    );
    assert_eq!(game.state().world().len(), 2);
    save("maps/cave.tmx", &MAP.replace("1,2,1", "1,0,1"));
    game.wait(|it| it.class_below([-24.0, 0.0]).is_none());
    assert!(game.state().world().len() == 2 && !game.entity(root).contains::<LevelFault>());

    game.entity(parent).despawn();
    game.update();
    assert!(game.state().world().is_empty());
}

#[test]
fn a_missing_file_is_named() {
    let (mut game, _) = game(&[("maps/cave.tmx", MAP)]);
    let level = game
        .level("maps/cave.tmx")
        .with_rules(|it| it.with_layer("Walls", Role::Solid));
    let root = game.spawn([0.0, 0.0], level);
    game.wait(|it| it.entity(root).contains::<LevelFault>());
    assert!(
        game.get::<LevelFault>(root)
            .0
            .to_string()
            .contains("blocks.tsx")
    );
}

#[test]
fn each_room_of_a_project_has_the_bodies_that_the_library_gives_it() {
    use bevy_hitgrid::level::{Level, Options};

    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/fixtures/levels/mine.ldtk"
    );
    let folder = Path::new(path).parent().unwrap();
    let mut game = Game::new();
    let file_path = folder.to_str().unwrap().to_owned();
    game.app.add_plugins((
        AssetPlugin {
            file_path,
            ..Default::default()
        },
        LevelPlugin,
    ));
    fn rules(it: Options<'_>) -> Options<'_> {
        it.with_class("dirt", Role::Solid)
            .with_class("ladder", Role::Sensor)
    }
    let root = game.spawn([0.0, 0.0], ());
    let bodies = |world: &hitgrid::World| {
        Vec::from_iter(
            world
                .bodies()
                .map(|it| (it.pose(), it.shape().clone(), it.is_sensor())),
        )
    };
    for room in Level::list(path, Options::new()).unwrap() {
        let level = game
            .level("mine.ldtk")
            .with_rules(rules)
            .with_level(room.name());
        game.entity(root).insert(level);
        let is_room = |it: &LoadedLevel| it.levels()[0].name() == room.name();
        game.wait(|it| it.entity(root).get().is_some_and(is_room));
        let mut bare = hitgrid::World::new();
        Level::load(
            path,
            &mut bare,
            rules(Options::new().with_y_up()).with_level(room.name()),
        )
        .unwrap();
        let (own, wanted) = (bodies(game.state().world()), bodies(&bare));
        assert!(own.len() == wanted.len() && wanted.iter().all(|it| own.contains(it)));
    }
    game.entity(root).remove::<LevelRoot>();
    game.update();
    assert!(game.state().world().is_empty() && !game.entity(root).contains::<Children>());
}

#[test]
fn a_file_that_cannot_be_loaded_is_a_fault_that_names_the_cause() {
    let world =
        r#"{"patterns": [{"regexp": "m(\\d+)_(\\d+)", "multiplierX": 9, "multiplierY": 9}]}"#;
    for (path, cause) in [
        ("maps/kave.tmx", "kave.tmx"),
        ("all.world", "patterns"),
        ("broken.ldtk", "broken.ldtk"),
    ] {
        let (mut game, _) = game(&[("all.world", world), ("broken.ldtk", "{")]);
        let level = game.level(path);
        let root = game.spawn([0.0, 0.0], level);
        game.wait(|it| it.entity(root).contains::<LevelFault>());
        (0..3).for_each(|_| _ = game.update());
        let fault = game.get::<LevelFault>(root).0.to_string();
        let mut logged = LOGGED.take();
        logged.retain(|it| it.contains("was not spawned"));
        assert!(fault.contains(cause) && logged.len() == 1, "{fault}");
    }
}

#[test]
fn a_scaled_level_is_dug_under_a_character_and_takes_new_rules_while_disabled() {
    let (mut game, _) = game(&[("maps/cave.tmx", MAP), ("art/blocks.tsx", TILES)]);
    let level = (game.level("maps/cave.tmx")).with_rules(|it| it.with_layer("Walls", Role::Solid));
    let root = game.spawn([0.0, 0.0], level.clone());
    game.transform(root).scale = Vec3::new(-0.25, 0.125, 1.0);
    game.wait(|it| it.entity(root).contains::<LoadedLevel>());
    let digger = game.spawn([-2.0, -1.49], hero());
    for _ in 0..9 {
        game.want(digger, [-0.5, -0.1]);
        game.update();
        game.transform(root).translation.y += 1.0;
    }
    assert_near(game.position(digger), [-6.5, 6.51]);
    let ground = game.get::<CharacterOutput>(digger).ground.unwrap();
    assert_eq!(ground.part, hitgrid::Part::Tile([1, -2]));
    (game.entity(ground.entity).get_mut::<Collider>().unwrap())
        .clear_tile([1, -2])
        .unwrap();
    game.want(digger, [0.0, -9.0]);
    game.update();
    assert!(game.position(digger).y < 0.0 && game.class_below([-6.0, -4.0]).is_none());

    game.entity(digger).despawn();
    let level = level.with_rules(|it| it.with_class("coin", Role::Solid));
    game.entity(root).insert((Disabled, level));
    game.update();
    game.entity(root).remove::<Disabled>();
    game.update();
    assert_eq!(game.class_below([-9.0, 20.0]).as_deref(), Some("coin"));
    assert_eq!(game.state().world().len(), 1);
}
