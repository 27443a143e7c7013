//! Move and slide, and push out.

#[path = "../common/mod.rs"]
mod common;
mod one_sided;
mod push;
mod rules;
mod sides;
mod stage;
mod walks;
mod welds;
