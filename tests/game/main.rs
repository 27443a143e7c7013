//! What games are made of: tile sets and characters.

mod character;
#[path = "../common/mod.rs"]
mod common;
mod forgiving;
mod forms;
mod platformer;
mod pushed;
mod small_shapes;
mod tile_sets;
mod together;
mod welded;
mod yard;

#[allow(dead_code, reason = "the example's window uses the rest")]
#[path = "../../examples/platformer/game.rs"]
mod game;
#[path = "../../examples/platformer/replay.rs"]
mod replay;
