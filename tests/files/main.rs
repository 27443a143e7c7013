//! What goes in and out: scene files, snapshots, drawings and other crates' vectors.

#[path = "../common/mod.rs"]
mod common;

mod conversions;
mod draw;
mod scene;
mod snapshots;
mod stored;
