//! Queries on a world, and bullets.

mod bullets;
#[path = "../common/mod.rs"]
mod common;
mod each_body;
mod errors;
mod scale;
mod sensing;
