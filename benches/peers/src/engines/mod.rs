//! hitgrid, and what a Rust user would pick instead, each set up for collision detection alone.

mod box2d;
mod broccoli;
mod ours;
mod parry;
mod rapier;

pub use box2d::{Box2d, Recycling};
pub use rapier::Rapier;

use crate::scenes::probes::{Probe, Question};
use crate::scenes::{Frame, Scene};

pub trait Engine {
    /// The timed part: takes the frame's edits and poses, and computes every contact.
    fn step(&mut self, frame: &Frame);
    /// The number of pairs that touch after the last step. It is not timed.
    fn touching(&self) -> usize;
}

pub trait Answers {
    fn answer(&self, question: Question, probe: &Probe) -> f64;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entrant {
    Hitgrid,
    Rapier,
    Box2d,
    Broccoli,
    Box2dRecycling,
}

impl Entrant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hitgrid => "hitgrid",
            Self::Rapier => "rapier",
            Self::Box2d => "Box2D",
            Self::Broccoli => "broccoli with parry",
            Self::Box2dRecycling => "Box2D recycling (approximate)",
        }
    }

    /// Whether it counts toward the lead, and must agree with hitgrid.
    pub fn is_exact_peer(self) -> bool {
        !matches!(self, Self::Hitgrid | Self::Box2dRecycling)
    }

    pub fn start(self, scene: &Scene) -> Box<dyn Engine> {
        match self {
            Self::Hitgrid => Box::new(ours::Hitgrid::new(scene)),
            Self::Rapier => Box::new(Rapier::new(scene)),
            Self::Box2d => Box::new(Box2d::new(scene, Recycling::Off)),
            Self::Broccoli => Box::new(broccoli::Broccoli::new(scene)),
            Self::Box2dRecycling => Box::new(Box2d::new(scene, Recycling::On)),
        }
    }
}
