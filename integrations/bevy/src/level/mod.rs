//! Tiled and LDtk files as assets. Each format needs its feature.
//!
//! ```no_run
//! use bevy_asset::AssetServer;
//! use bevy_ecs::prelude::*;
//! use bevy_hitgrid::level::{LevelRoot, LoadedLevel, Role};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let level = LevelRoot::new(assets.load("castle.tmx"))
//!         .with_rules(|it| it.with_layer("Walls", Role::Solid).with_class("coin", Role::Sensor));
//!     commands.spawn(level).observe(|on: On<Insert<LoadedLevel>>, levels: Query<&LoadedLevel>| {
//!         let start = levels.get(on.entity).ok().and_then(|it| it.find("start"));
//!         println!("the hero starts at {:?}", start.map(|it| it.position()));
//!     });
//! }
//! ```

mod file;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, AssetTrackingSystems, Assets, Handle, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
pub use file::LevelFile;
pub use hitgrid::level::{Item, Level, LevelError, Options, Property, Role};
use hitgrid::{BodyRef, Filter, Part, ShapeView};

use crate::placement::narrowed;
use crate::{Collider, CollisionLayers, FixedBody, Sensor, Welded};
use file::{Files, Loader};

/// Loads [`LevelFile`]s and spawns [`LevelRoot`]s, in `PreUpdate`. Add it after Bevy's `AssetPlugin`.
pub struct LevelPlugin;

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().get_resource::<AssetServer>();
        let loader = Loader(
            server
                .expect("add `AssetPlugin` before `LevelPlugin`")
                .clone(),
        );
        app.init_asset::<LevelFile>()
            .register_asset_loader(loader)
            .register_type::<(LevelRoot, LoadedLevel, LevelFault, LevelBody)>()
            .add_systems(PreUpdate, spawn_levels.after(AssetTrackingSystems))
            .add_observer(|on: On<Remove<LevelRoot>>, mut commands: Commands| {
                commands
                    .entity(on.entity)
                    .try_remove::<(LoadedLevel, LevelFault)>();
            })
            // Change detection misses what is inserted while a root is disabled.
            .add_observer(|on: On<Insert<LevelRoot>>, mut ecs: DeferredWorld| {
                _ = ecs.get_mut(on.entity).map(|mut it| *it = Tried(None));
            })
            .add_observer(despawn_bodies);
    }
}

/// Gives an entity a child with a [`LevelBody`] for each body of a level, in pixels with y up.
///
/// They are spawned anew when this component or the file changes, and despawned when this is removed.
#[derive(Component, Reflect, Clone)]
#[reflect(opaque, Component, Clone)]
#[require(Transform, Tried)]
#[must_use]
pub struct LevelRoot {
    file: Handle<LevelFile>,
    rules: Arc<dyn Fn(Options<'_>) -> Options<'_> + Send + Sync>,
    level: Option<String>,
}

impl LevelRoot {
    /// Every level of a file, with no rules.
    pub fn new(file: Handle<LevelFile>) -> Self {
        Self {
            file,
            rules: Arc::new(|it| it),
            level: None,
        }
    }

    /// Says what collides, by adding to the library's [`Options`].
    pub fn with_rules(
        self,
        rules: impl Fn(Options<'_>) -> Options<'_> + Send + Sync + 'static,
    ) -> Self {
        let rules = Arc::new(rules);
        Self { rules, ..self }
    }

    /// Spawns [one level](Options::with_level) of the file.
    pub fn with_level(self, name: impl Into<String>) -> Self {
        let level = Some(name.into());
        Self { level, ..self }
    }

    fn load(&self, files: &Files, world: &mut hitgrid::World) -> Result<Level, LevelError> {
        let reader = |path: &Path| files.read(path);
        let options = (self.rules)(files.with_project(Options::new().with_y_up()));
        let options = self
            .level
            .as_deref()
            .into_iter()
            .fold(options, Options::with_level);
        Level::load(&files.path, world, options.with_reader(&reader))
    }
}

/// Inserted on a [`LevelRoot`] whenever its bodies have been spawned. It dereferences to the [`Level`],
/// whose items include those with no body. Their places are in the root's own space, and their body ids
/// mean nothing here.
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable, clone_behavior = Ignore)]
#[reflect(opaque, Component, Clone)]
pub struct LoadedLevel {
    level: Arc<Level>,
    bodies: Vec<Entity>,
}

impl Deref for LoadedLevel {
    type Target = Level;
    fn deref(&self) -> &Level {
        &self.level
    }
}

/// Why a [`LevelRoot`]'s last load failed. That is also logged, and any bodies from before it stay.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone, Debug)]
pub struct LevelFault(pub LevelError);

/// One body of a level. Its entity's `Name` is that of its item, or else its class or its layer.
#[derive(Component, Reflect, Clone)]
#[reflect(opaque, Component, Clone)]
pub struct LevelBody {
    level: Arc<Level>,
    item: Option<usize>,
}

impl LevelBody {
    /// Its name, class and properties. A map of solid tiles has an item [for each tile](Self::item_at) instead.
    pub fn item(&self) -> Option<&Item> {
        self.level.items().get(self.item?)
    }

    /// The item that a contact, hit or surface is on, given the entity's collider.
    pub fn item_at(&self, collider: &Collider, part: Part) -> Option<&Item> {
        let of_tile = || {
            self.level
                .items()
                .get(usize::try_from(collider.tile(part)?.tag()).ok()?)
        };
        self.item().or_else(of_tile)
    }
}

/// The files of a root's last load.
#[derive(Component, Default)]
struct Tried(Option<Arc<Files>>);

fn spawn_levels(
    mut roots: Query<(Entity, Ref<LevelRoot>, &mut Tried)>,
    (assets, server): (Res<Assets<LevelFile>>, Res<AssetServer>),
    mut commands: Commands,
) {
    for (entity, root, mut tried) in &mut roots {
        tried.0.take_if(|_| root.is_changed());
        let files = match assets.get(&root.file) {
            Some(LevelFile(files)) => Arc::clone(files),
            None => match server.load_state(&root.file) {
                LoadState::Failed(error) if tried.0.is_none() => {
                    let path = root.file.path().map(|it| it.path().to_owned());
                    Arc::new(Files::unread(path.unwrap_or_default(), error.to_string()))
                }
                _ => continue,
            },
        };
        let old = tried.0.replace(Arc::clone(&files));
        if old.is_some_and(|it| Arc::ptr_eq(&it, &files)) {
            continue;
        }
        let mut world = hitgrid::World::new();
        match root.load(&files, &mut world) {
            Ok(level) => {
                let level = Arc::new(level);
                commands
                    .entity(entity)
                    .remove::<(LoadedLevel, LevelFault)>();
                let spawn = |body| spawn_body(&mut commands, entity, (&level, &world), body);
                let bodies = world.bodies().map(spawn).collect();
                commands
                    .entity(entity)
                    .insert(LoadedLevel { level, bodies });
            }
            Err(error) => {
                log::error!("the level of entity {entity} was not spawned: {error}");
                commands.entity(entity).insert(LevelFault(error));
            }
        }
    }
}

fn spawn_body(
    commands: &mut Commands,
    root: Entity,
    (level, world): (&Arc<Level>, &hitgrid::World),
    body: BodyRef<'_>,
) -> Entity {
    let item = level.item(world, body.id(), Part::Whole);
    let name = match (item, body.shape().view()) {
        (Some(it), _) => [it.name(), it.class(), it.layer()]
            .into_iter()
            .find(|it| !it.is_empty()),
        (None, ShapeView::TileMap { cells, .. }) => (cells.iter().next())
            .and_then(|(cell, _)| level.item(world, body.id(), Part::Tile(cell)))
            .map(Item::layer),
        _ => None,
    };
    let (level, filter) = (Arc::clone(level), body.filter());
    let item = item.and_then(|it| level.items().element_offset(it));
    let mut entity = commands.spawn_empty();
    // These go first, so that an observer of the `LevelBody` sees them.
    entity
        .insert_if(Sensor, || body.is_sensor())
        .insert_if(Welded, || body.is_welded())
        .insert_if(
            CollisionLayers::new(filter.membership(), filter.mask()),
            || filter != Filter::ALL,
        )
        .insert((
            ChildOf(root),
            Name::new(name.unwrap_or_default().to_owned()),
            Transform::from_translation(narrowed(body.pose().position()).extend(0.0)),
            Collider::from(body.shape().clone()),
            FixedBody,
            LevelBody { level, item },
        ))
        .id()
}

/// Even those that have been disabled, or given another parent.
fn despawn_bodies(on: On<Remove<LoadedLevel>>, mut ecs: DeferredWorld) {
    let bodies = ecs
        .get::<LoadedLevel>(on.entity)
        .map(|it| it.bodies.clone());
    for entity in bodies.into_iter().flatten() {
        ecs.commands().entity(entity).try_despawn();
    }
}
