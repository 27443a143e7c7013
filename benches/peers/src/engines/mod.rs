//! hitgrid, and what a Rust user would pick instead, each set up for collision detection alone.

mod box2d;
mod broccoli;
mod ours;
mod parry;
mod rapier;
mod verlet;

pub use box2d::{Box2d, Recycling};
pub use parry::vector;
pub use rapier::Rapier;
use verlet::Verlet;

use crate::scenes::probes::{Probe, Question};
use crate::scenes::{Frame, Scene};

pub trait Engine {
    /// Puts the frame's moves in the engine's own types, as a user keeps them. It is not timed.
    fn load(&mut self, frame: &Frame);
    /// The timed part: takes the loaded frame's edits and poses, and computes every contact.
    fn step(&mut self, frame: &Frame);
    /// Adds each contact's push to its two bodies, as a simulation does. It is timed against the
    /// hand-written list.
    fn read(&self, _pushes: &mut [[f64; 2]]) {}
    /// The number of pairs that touch after the last step. It is not timed.
    fn touching(&self) -> usize;
}

#[inline(always)]
fn push_apart(pushes: &mut [[f64; 2]], [a, b]: [usize; 2], [x, y]: [f64; 2], depth: f64) {
    pushes[a] = [pushes[a][0] - x * depth, pushes[a][1] - y * depth];
    pushes[b] = [pushes[b][0] + x * depth, pushes[b][1] + y * depth];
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
    /// hitgrid's `step_pairs`.
    HitgridPairs,
    /// The hand-written Verlet list, writing contacts.
    List,
    /// The same list, writing pairs alone.
    ListPairs,
}

impl Entrant {
    /// The entrant that the command line calls `name`.
    pub fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "hitgrid" => Self::Hitgrid,
            "rapier" => Self::Rapier,
            "box2d" => Self::Box2d,
            "broccoli" => Self::Broccoli,
            "box2d-recycling" => Self::Box2dRecycling,
            "hitgrid-pairs" => Self::HitgridPairs,
            "list" => Self::List,
            "list-pairs" => Self::ListPairs,
            _ => return Err(format!("no engine is called {name:?}; try --help")),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hitgrid => "hitgrid",
            Self::Rapier => "rapier",
            Self::Box2d => "Box2D",
            Self::Broccoli => "broccoli with parry",
            Self::Box2dRecycling => "Box2D recycling (approximate)",
            Self::HitgridPairs => "hitgrid, pairs alone",
            Self::List => "Verlet list",
            Self::ListPairs => "Verlet list, pairs alone",
        }
    }

    pub fn is_ours(self) -> bool {
        matches!(self, Self::Hitgrid | Self::HitgridPairs)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::List | Self::ListPairs)
    }

    /// Whether it counts toward the lead, and must agree with hitgrid.
    pub fn is_exact_peer(self) -> bool {
        !self.is_ours() && self != Self::Box2dRecycling
    }

    /// The forms of a scene to try it with. hitgrid takes walls as a tile map, as its manual says
    /// to, and a peer counts at its best.
    pub fn forms(self, scene: &Scene) -> Vec<&Scene> {
        match scene.with_boxes.as_deref() {
            Some(boxes) if self == Self::Rapier => vec![scene, boxes],
            Some(boxes) if !self.is_ours() => vec![boxes],
            _ => vec![scene],
        }
    }

    /// The skins to try it with. Only the lists take one.
    pub fn skins(self, scene: &Scene) -> Vec<f64> {
        if self.is_list() {
            verlet::skins(scene)
        } else {
            vec![0.0]
        }
    }

    pub fn start(self, scene: &Scene, skin: f64) -> Box<dyn Engine> {
        match self {
            Self::Hitgrid => Box::new(ours::Hitgrid::new(scene)),
            Self::Rapier => Box::new(Rapier::new(scene)),
            Self::Box2d => Box::new(Box2d::new(scene, Recycling::Off)),
            Self::Broccoli => Box::new(broccoli::Broccoli::new(scene)),
            Self::Box2dRecycling => Box::new(Box2d::new(scene, Recycling::On)),
            Self::HitgridPairs => Box::new(ours::HitgridPairs::new(scene)),
            Self::List => Box::new(Verlet::<verlet::Contact>::new(scene, skin)),
            Self::ListPairs => Box::new(Verlet::<verlet::Pair>::new(scene, skin)),
        }
    }
}
