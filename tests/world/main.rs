//! The world, through its public API, against a naive model.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod bulk;
mod contact_limit;
mod crowds;
mod degenerate;
mod discs;
mod drifting;
mod exceptions;
mod mixed;
mod model;
mod periodic;
mod reports;
mod same_bits;
#[cfg(feature = "counter")]
mod scenery_costs;
mod sequences;
#[cfg(feature = "counter")]
mod step_costs;
mod store;
mod threads;
