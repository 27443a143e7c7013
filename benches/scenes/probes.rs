//! The world queries that are timed, and hitgrid's answers to them.

use std::f64::consts::TAU;
use std::hint::black_box;

use hitgrid::query::Ray;
use hitgrid::{Bounds, QueryFilter, World};

use super::Scene;
use super::rng::Rng;

/// The frames that are played before any query is asked.
pub const FRAMES_BEFORE: usize = 5;

/// Engines differ on a query that starts inside a body, so all start at least this far from one.
const CLEARANCE: f64 = 0.01;

/// A place to ask from.
#[derive(Clone, Copy)]
pub struct Probe {
    pub origin: [f64; 2],
    /// Of unit length.
    pub direction: [f64; 2],
}

#[derive(Clone, Copy)]
pub enum Question {
    /// The distance to the first hit, found with its normal, or the length if there is none.
    Ray { length: f64 },
    /// How many bodies' shapes touch an upright square about the origin.
    Overlap { half_side: f64 },
    /// The distance to the nearest body.
    Nearest,
}

/// Bodies are about one unit across, and a long ray can cross a whole scene.
pub const QUESTIONS: [(&str, Question); 4] = [
    ("short ray", Question::Ray { length: 2.0 }),
    ("long ray", Question::Ray { length: 1000.0 }),
    ("box overlap", Question::Overlap { half_side: 2.0 }),
    ("nearest body", Question::Nearest),
];

/// Probes spread over the free space of a scene, in no order.
pub fn probes(scene: &Scene, world: &World, count: usize) -> Vec<Probe> {
    let side = scene
        .items
        .iter()
        .flat_map(|item| item.home)
        .fold(1.0, f64::max);
    let mut rng = Rng(2);
    std::iter::repeat_with(|| {
        let (sin, cos) = rng.range(0.0, TAU).sin_cos();
        Probe {
            origin: rng.spot(side + 1.0),
            direction: [cos, sin],
        }
    })
    .filter(|probe| answer(world, Question::Nearest, probe) > CLEARANCE)
    .take(count)
    .collect()
}

pub fn answer(world: &World, question: Question, probe: &Probe) -> f64 {
    let (origin, filter) = (probe.origin, QueryFilter::new());
    match question {
        Question::Ray { length } => {
            let ray =
                Ray::new(origin, probe.direction).and_then(|ray| ray.with_max_distance(length));
            let hit = world.cast_ray(ray.expect("a valid ray"), filter);
            black_box(hit).map_or(length, |hit| hit.distance())
        }
        Question::Overlap { half_side } => {
            let square = Bounds::new(origin.map(|x| x - half_side), origin.map(|x| x + half_side));
            world.bodies_in(square, filter).expect("a valid box").len() as f64
        }
        Question::Nearest => {
            let nearest = world.nearest(origin, filter).expect("a valid point");
            nearest.map_or(f64::INFINITY, |found| found.distance())
        }
    }
}
