//! What games are made of: tile sets and characters.

mod character;
#[path = "../common/mod.rs"]
mod common;
mod forms;
mod platformer;
mod small_shapes;
mod tile_sets;
mod welded;

#[allow(dead_code, reason = "the example's window uses the rest")]
#[path = "../../examples/platformer/game.rs"]
mod game;
#[path = "../../examples/platformer/replay.rs"]
mod replay;
