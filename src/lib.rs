//! A 2D collision world for games and simulations that move their own bodies.
//!
//! Fill a [`World`] with [`Body`]s, move them as you like, and call [`World::step`] for their
//! [`Contacts`]. There are no masses, forces or solver.
//!
//! ```
//! use hitgrid::{Body, Pose, Shape, World};
//!
//! let mut world = World::new();
//! world.insert(Body::fixed(Shape::rectangle(20.0, 1.0)?, Pose::IDENTITY))?;
//! let ball = world.insert(Body::new(Shape::circle(0.5)?, Pose::at([0.0, 3.0])))?;
//!
//! world.set_pose(ball, Pose::at([0.0, 0.9]))?;
//! for touch in world.step().seen_from(ball) {
//!     world.translate(ball, -touch.normal() * touch.depth())?;
//! }
//! assert_eq!(world.pose(ball), Some(Pose::at([0.0, 1.0])));
//! # Ok::<(), hitgrid::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build a shape | [`Shape`] |
//! | Move many bodies, and index your own arrays | [`World::set_poses`], [`BodyId::index`] |
//! | Learn only which bodies touch | [`World::step_pairs`] |
//! | Learn when bodies start and stop touching | [`World::events`] |
//! | Cast rays and shapes, or find what is near | [`World::cast_ray`], [`World::nearest`] |
//! | Move a character | [`Character`], [`Mover`] |
//! | Wrap the world, or keep data for each contact | [`World::with_period`], [`ContactStore`] |
//! | Ask about two shapes, with no world | [`query`] |
//! | Work on plain coordinates | [`geometry`] |
//! | See what is going on | [`draw`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `parallel` (default) | Large steps run on rayon. Results are the same without it. |
//! | `serde` | Scene files, snapshots as bytes, and serde for the value types |
//! | `tiled`, `ldtk` | The module `level`, which loads those editors' files |
//! | `tracing` | A span for each phase of a step |
//! | `mint`, `glam027`, `glam033`, `glam034` | Conversions for [`Vec2`] |
#![forbid(unsafe_code)]

mod body;
mod contact;
mod counter;
pub mod draw;
mod error;
pub mod geometry;
mod grid;
mod interop;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub mod level;
mod math;
mod motion;
mod narrow;
pub mod query;
#[cfg(feature = "serde")]
mod serial;
mod shape;
mod surface;
mod sweep;
#[cfg(test)]
mod testing;
mod work;
mod world;

pub use body::{Body, BodyId, Filter};
pub use contact::{
    Contact, ContactStore, Contacts, ContactsIntoIter, ContactsIter, Event, EventKind, Found,
    Impact, Overlap, Pairs, PairsIntoIter,
};
#[cfg(feature = "counter")]
#[doc(hidden)]
pub use counter::work_done;
pub use error::Error;
#[cfg(feature = "serde")]
pub use interop::scene::{Scene, SceneError};
pub use math::{Bounds, MAX_COORDINATE, Pose, Rot, Vec2};
pub use motion::{Character, Movement, Mover, Slide, Surface};
pub use narrow::{ContactPoint, FeatureId, Manifold};
pub use shape::{PlacedTiles, Shape, ShapeView, Tile, TileCells, TileSet};
pub use surface::Part;
#[cfg(feature = "serde")]
pub use world::SnapshotError;
pub use world::{BodyRef, Proximity, QueryFilter, Stats, World};

/// Compiles and runs the manual's code blocks as tests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($page:ident: $path:literal,)*) => {$(
            #[doc = include_str!($path)]
            mod $page {}
        )*};
    }

    pages! {
        readme: "../README.md",
        architecture: "../docs/architecture.md",
        contacts: "../docs/contacts.md",
        games: "../docs/games.md",
        geometry: "../docs/geometry.md",
        guarantees: "../docs/guarantees.md",
        levels: "../docs/levels.md",
        performance: "../docs/performance.md",
        queries: "../docs/queries.md",
        scene_format: "../docs/scene-format.md",
        shapes: "../docs/shapes.md",
        simulations: "../docs/simulations.md",
    }
}
