//! How far a peer that works in f32 may differ from hitgrid.

use std::ops::RangeInclusive;

use hitgrid::{Contacts, World};

use crate::scenes::Scene;
use crate::scenes::probes::{Probe, Question, answer};
use crate::scenes::stage::Stage;

/// The rounding of a peer's separation, as a share of the scene's largest coordinate.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// The error allowed in a query, in units. Box2D's overlap test alone reaches 0.0005 too far.
const QUERY_SLACK: f64 = 0.002;

/// The share of answers that may differ by more: a grazing ray hits or misses by rounding.
pub const GRAZING_SHARE: f64 = 0.001;

/// The least separation of each pair of bodies.
pub fn separations(contacts: &Contacts) -> impl Iterator<Item = f64> {
    let mut rest = contacts.iter().peekable();
    std::iter::from_fn(move || {
        let first = rest.next()?;
        let mut least = first.separation();
        while let Some(next) = rest.next_if(|it| (it.a(), it.b()) == (first.a(), first.b())) {
            least = least.min(next.separation());
        }
        Some(least)
    })
}

/// From the pairs that overlap by more than rounding, to those within rounding of touching,
/// after a number of frames.
pub fn pair_counts(scene: &Scene, frames: usize) -> RangeInclusive<usize> {
    let coordinates = scene.items.iter().flat_map(|item| item.home);
    let band = ROUNDING * coordinates.map(f64::abs).fold(1.0, f64::max);
    let mut world = Stage::after(scene, frames).world;
    world.set_contact_margin(band).expect("a valid margin");
    let contacts = world.step();
    let sure = separations(&contacts).filter(|&gap| gap < -band).count();
    sure..=separations(&contacts).count()
}

/// The answers to a query that agree with hitgrid's.
pub fn answers(world: &World, question: Question, probe: &Probe) -> RangeInclusive<f64> {
    let [low, high] = [-QUERY_SLACK, QUERY_SLACK].map(|slack| match question {
        Question::Overlap { half_side } => {
            let half_side = half_side + slack;
            answer(world, Question::Overlap { half_side }, probe)
        }
        _ => answer(world, question, probe) + slack,
    });
    low..=high
}
