//! A 2D collision world for code that moves its own bodies.
#![forbid(unsafe_code)]

mod body;
mod contact;
pub mod draw;
mod error;
pub mod geometry;
mod grid;
mod interop;
mod math;
mod mover;
mod narrow;
pub mod query;
mod shape;
#[cfg(test)]
mod testing;
mod work;
mod world;

pub use body::{Body, BodyId, Filter};
pub use contact::{Contact, Contacts, Event, EventKind, Impact, Overlap};
pub use error::Error;
#[cfg(feature = "serde")]
pub use interop::scene::{Scene, SceneError};
pub use math::{Bounds, MAX_COORDINATE, Pose, Rot, Vec2};
pub use mover::{Mover, Slide, Surface};
pub use narrow::{ContactPoint, FeatureId, Manifold};
pub use shape::{Part, Shape, ShapeView, TileCells};
pub use world::{BodyRef, Found, Proximity, QueryFilter, Stats, World};
