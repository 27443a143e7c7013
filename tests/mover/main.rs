//! Move and slide, and push out.

#[allow(dead_code, reason = "the example uses the rest")]
#[path = "../../examples/horde/chase.rs"]
mod chase;
#[path = "../common/mod.rs"]
mod common;
mod crowd;
mod one_sided;
mod push;
mod rules;
mod score;
mod sides;
mod stage;
mod walks;
mod welds;
