//! The scenes of the benches and the race: seeded, engine-neutral, and scripted outside the
//! timed region.
#![allow(dead_code, reason = "each bench uses a part of this module")]

pub mod catalog;
pub mod probes;
pub mod rng;
pub mod rooms;
pub mod scenery;
pub mod stage;

use rng::Rng;

/// The frames in one run of a scene. Over many more, the bodies would drift apart.
pub const RUN: usize = 50;

/// The frames that a body lives for under [`Script::Churn`], so that 5% go in each.
const LIFETIME: usize = 20;

/// How fast the phase of [`Script::Sway`] goes round, in radians a frame.
const SWAY_RATE: f64 = 0.2;

/// A shape that each engine builds in its own way. Outlines run counter-clockwise.
#[derive(Clone)]
pub enum Form {
    Circle {
        radius: f64,
    },
    Box {
        half_width: f64,
        half_height: f64,
    },
    Capsule {
        half_length: f64,
        radius: f64,
    },
    Convex(Vec<[f64; 2]>),
    Concave(Vec<[f64; 2]>),
    /// Unit cells.
    Tiles(Vec<[i32; 2]>),
}

impl Form {
    fn scaled(&self, by: f64) -> Self {
        let scale = |points: &[[f64; 2]]| points.iter().map(|p| p.map(|x| x * by)).collect();
        match self {
            Self::Circle { radius } => Self::Circle {
                radius: radius * by,
            },
            Self::Box {
                half_width,
                half_height,
            } => Self::Box {
                half_width: half_width * by,
                half_height: half_height * by,
            },
            Self::Capsule {
                half_length,
                radius,
            } => Self::Capsule {
                half_length: half_length * by,
                radius: radius * by,
            },
            Self::Convex(points) => Self::Convex(scale(points)),
            Self::Concave(points) => Self::Concave(scale(points)),
            Self::Tiles(_) => unreachable!("no script edits a map"),
        }
    }
}

/// A body. Its velocity and spin are per frame.
#[derive(Clone)]
pub struct Item {
    pub form: Form,
    pub fixed: bool,
    pub home: [f64; 2],
    pub velocity: [f64; 2],
    pub angle: f64,
    pub spin: f64,
}

/// Where one body is in one frame.
#[derive(Clone, Copy)]
pub struct Move {
    pub index: usize,
    pub x: f64,
    pub y: f64,
    pub cos: f64,
    pub sin: f64,
}

/// A shape for the body that a move names.
pub struct Edit {
    pub form: Form,
    pub at: Move,
}

/// What an engine is told before one step, in the order of the fields.
#[derive(Default)]
pub struct Frame {
    /// Bodies to remove, each with a new moving body to insert under its index.
    pub replaced: Vec<Edit>,
    pub reshaped: Vec<Edit>,
    pub moves: Vec<Move>,
}

/// What happens in a scene besides the drift of its bodies.
#[derive(Clone, Copy)]
pub enum Script {
    Drift,
    /// Bodies swing to and fro about their homes, at up to their velocities and spins.
    Sway,
    /// Bodies are removed, and others are inserted anywhere in a square.
    Churn {
        side: f64,
    },
    /// Every body jumps to anywhere in a square, in every frame.
    Teleport {
        side: f64,
    },
    /// Bodies rebound from the sides of a square, so that fast ones stay in the crowd.
    Bounce {
        side: f64,
    },
    /// In each frame, another fixed body is moved.
    EditFixed,
    /// Every body grows a hundredfold over a run.
    Grow,
}

pub struct Scene {
    pub items: Vec<Item>,
    /// The indices of the bodies that move in every frame.
    pub moving: Vec<usize>,
    pub script: Script,
    /// If the walls are a tile map, the same scene with them as merged boxes.
    pub with_boxes: Option<Box<Scene>>,
}

impl Scene {
    /// A scene in which every body that is not fixed drifts.
    pub fn drifting(items: Vec<Item>) -> Self {
        let moving = (0..items.len()).filter(|&i| !items[i].fixed).collect();
        Self {
            items,
            moving,
            script: Script::Drift,
            with_boxes: None,
        }
    }

    pub fn pose(&self, index: usize, frame: usize) -> Move {
        let item = &self.items[index];
        let time = match self.script {
            Script::Sway => (SWAY_RATE * frame as f64 + item.angle).sin() / SWAY_RATE,
            _ => frame as f64,
        };
        let anywhere = |turn: usize, side| Rng((turn as u64) << 32 | index as u64).spot(side);
        let home = match self.script {
            Script::Churn { side } => anywhere(age(index, frame) / LIFETIME, side),
            Script::Teleport { side } => anywhere(frame, side),
            _ => item.home,
        };
        let (sin, cos) = (item.angle + item.spin * time).sin_cos();
        let [x, y] = [0, 1].map(|axis| {
            let free = home[axis] + item.velocity[axis] * time;
            match self.script {
                Script::Bounce { side } => side - (free.rem_euclid(2.0 * side) - side).abs(),
                _ => free,
            }
        });
        Move {
            index,
            x,
            y,
            cos,
            sin,
        }
    }

    /// Each body with its pose in the first frame.
    pub fn start(&self) -> impl Iterator<Item = (&Item, Move)> {
        self.items
            .iter()
            .zip((0..).map(|index| self.pose(index, 0)))
    }

    pub fn frame(&self, number: usize) -> Frame {
        let mut frame = Frame {
            moves: self.moving.iter().map(|&i| self.pose(i, number)).collect(),
            ..Frame::default()
        };
        let edit = |at: Move, scale| Edit {
            form: self.items[at.index].form.scaled(scale),
            at,
        };
        match self.script {
            Script::Drift | Script::Sway | Script::Bounce { .. } | Script::Teleport { .. } => {}
            Script::Churn { .. } => {
                let is_new = |at: &mut Move| age(at.index, number).is_multiple_of(LIFETIME);
                frame.replaced = frame
                    .moves
                    .extract_if(.., is_new)
                    .map(|at| edit(at, 1.0))
                    .collect();
            }
            Script::EditFixed => frame.moves.extend(self.nudge_fixed(number)),
            Script::Grow => {
                let scale = 100f64.powf((number as f64 / (RUN - 1) as f64).min(1.0));
                frame.reshaped = frame.moves.iter().map(|&at| edit(at, scale)).collect();
            }
        }
        frame
    }

    fn nudge_fixed(&self, frame: usize) -> Option<Move> {
        let from = Rng(frame as u64).below(self.items.len());
        let index = (from..self.items.len())
            .chain(0..from)
            .find(|&i| self.items[i].fixed)?;
        let at = self.pose(index, frame);
        Some(Move {
            x: at.x + 0.25,
            ..at
        })
    }
}

/// Kinds of shape repeat in fours, so bodies age in fours and every frame replaces all kinds.
fn age(index: usize, frame: usize) -> usize {
    index / 4 + frame
}
