//! The world, through its public API, against a naive model.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod bulk;
mod contact_limit;
mod degenerate;
mod discs;
mod drifting;
mod exceptions;
mod model;
mod periodic;
mod reports;
mod same_bits;
mod sequences;
mod store;
mod threads;
