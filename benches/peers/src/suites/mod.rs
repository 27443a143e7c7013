//! The suites. Each prints its table and returns the disputes that it met.

pub mod characters;
pub mod crowd;
pub mod queries;
pub mod scale;
pub mod steps;

use crate::heat::Heat;

/// The disputes of a heat, each with the scene and body count that begin its row.
fn disputes_in(row: &[String], heat: &Heat) -> Vec<String> {
    let (scene, bodies) = (&row[0], &row[1]);
    let place = |dispute| format!("{scene}, {bodies} bodies: {dispute}");
    heat.disputes.iter().map(place).collect()
}
