//! Scene files, and conversions to and from the types of other crates. Each is behind a feature.

#[cfg(any(feature = "glam027", feature = "glam033", feature = "glam034"))]
mod glam;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
pub(crate) mod scene;
