//! The dispatch table and the shape-pair tests.
//!
//! A test decides by its floating-point separation, and by an exact predicate inside that value's
//! rounding band. So yes or no never depends on the path taken or the order of the operands.

mod batch;
mod collider;
pub(crate) mod concave;
pub(crate) mod convex;
mod course;
mod discs;
mod dispatch;
mod hit;
mod manifold;
mod plane;
mod swept_box;
mod verdict;

pub(crate) use batch::{Colliders, Group};
pub(crate) use collider::{Collider, Fields, KindWeights, disc_bounds};
pub(crate) use course::{Course, Entry};
pub(crate) use discs::DiscManifolds;
pub(crate) use dispatch::{BATCH_TESTS, BATCHES, batch_of, collide, nearest, touches};
pub use hit::Hit;
pub use manifold::{ContactPoint, FeatureId, Manifold};
pub(crate) use manifold::{Manifolds, Nearest};
pub(crate) use swept_box::SweptBox;
