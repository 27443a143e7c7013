//! What games are made of: tile sets, characters and levels.

#[path = "../common/mod.rs"]
mod common;
mod small_shapes;
mod tile_sets;
mod welded;
