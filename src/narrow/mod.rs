//! The dispatch table and the shape-pair tests.
//!
//! A test decides by its floating-point separation, and by an exact predicate inside that value's
//! rounding band. So yes or no never depends on the path taken or the order of the operands.

mod batch;
pub(crate) mod chain;
mod collider;
pub(crate) mod concave;
pub(crate) mod convex;
mod discs;
mod dispatch;
mod manifold;
mod plane;
mod verdict;

pub(crate) use batch::{Colliders, Group};
pub(crate) use collider::{Collider, Fields, Header, KindWeights, disc_bounds};
pub(crate) use discs::DiscContact;
pub(crate) use dispatch::{
    BATCH_TESTS, BATCHES, batch_of, collide, collide_with, nearest, touches, touches_with,
};
pub use manifold::{ContactPoint, FeatureId, Manifold};
pub(crate) use manifold::{Manifolds, Marks, Nearest, PartWords};
