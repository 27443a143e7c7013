//! What games are made of: tile sets, characters and levels.

mod character;
#[path = "../common/mod.rs"]
mod common;
mod forms;
mod levels;
mod platformer;
mod small_shapes;
mod tile_sets;
mod welded;

#[allow(dead_code, reason = "the example's window uses the rest")]
#[path = "../../examples/platformer/game.rs"]
mod game;
#[path = "../../examples/level/hero.rs"]
mod hero;
#[path = "../../examples/platformer/replay.rs"]
mod replay;
#[path = "../../examples/level/wander.rs"]
mod wander;
