//! One scene, raced by several engines on the same frames.

use std::time::Instant;

use crate::agreement;
use crate::engines::{Engine, Entrant};
use crate::scenes::{Frame, RUN, Scene};

/// The engines take turns, a round each, so that the machine's noise falls on all alike.
struct Plan {
    warm_up: usize,
    rounds: usize,
    /// The frames of a round. The first is not timed: it refills the caches after the others' turns.
    frames: usize,
}

impl Plan {
    /// Large scenes get fewer frames, since the peers take up to seconds over each.
    fn of(scene: &Scene) -> Self {
        let (warm_up, rounds, frames) = match scene.items.len() {
            ..30_000 => (5, 5, (RUN - 5) / 5),
            30_000..500_000 => (3, 3, 5),
            _ => (2, 3, 3),
        };
        Self {
            warm_up,
            rounds,
            frames,
        }
    }
}

/// An engine's median time, in seconds.
#[derive(Clone, Copy)]
pub struct Time {
    pub entrant: Entrant,
    pub seconds: f64,
}

#[derive(Default)]
pub struct Heat {
    pub times: Vec<Time>,
    /// The touching pairs that hitgrid finds in the last frame.
    pub pairs: usize,
    /// The exact peers whose count is not hitgrid's but for rounding.
    pub disputes: Vec<String>,
}

impl Heat {
    pub fn seconds(&self, entrant: Entrant) -> Option<f64> {
        let time = self.times.iter().find(|time| time.entrant == entrant)?;
        Some(time.seconds)
    }

    /// The fastest exact peer's time over hitgrid's.
    pub fn lead(&self) -> Option<f64> {
        let peers = self
            .times
            .iter()
            .filter(|time| time.entrant.is_exact_peer());
        let fastest = peers.map(|time| time.seconds).reduce(f64::min)?;
        Some(fastest / self.seconds(Entrant::Hitgrid)?)
    }
}

/// Runs a job in a rayon pool of its own.
pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads can be started").install(job)
}

pub fn seconds_for(job: impl FnOnce()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64()
}

pub fn median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn play(engine: &mut dyn Engine, frames: &[Frame]) -> Vec<f64> {
    frames
        .iter()
        .map(|frame| seconds_for(|| engine.step(frame)))
        .collect()
}

pub fn race(scene: &Scene, entrants: &[Entrant]) -> Heat {
    let plan = Plan::of(scene);
    let mut engines: Vec<_> = entrants
        .iter()
        .map(|entrant| entrant.start(scene))
        .collect();
    let mut samples = vec![Vec::new(); engines.len()];
    let mut script = (0..).map(|number| scene.frame(number));

    let frames: Vec<_> = script.by_ref().take(plan.warm_up).collect();
    for engine in &mut engines {
        play(engine.as_mut(), &frames);
    }
    for round in 0..plan.rounds {
        let frames: Vec<_> = script.by_ref().take(plan.frames).collect();
        for turn in 0..entrants.len() {
            let index = (round + turn) % entrants.len();
            samples[index].extend(&play(engines[index].as_mut(), &frames)[1..]);
        }
    }

    let mut heat = Heat::default();
    let played = plan.warm_up + plan.rounds * plan.frames;
    let allowed = std::cell::LazyCell::new(|| agreement::pair_counts(scene, played));
    for ((&entrant, engine), samples) in entrants.iter().zip(&engines).zip(&mut samples) {
        let (seconds, pairs) = (median(samples), engine.touching());
        heat.times.push(Time { entrant, seconds });
        if entrant == Entrant::Hitgrid {
            heat.pairs = pairs;
        } else if entrant.is_exact_peer() && !allowed.contains(&pairs) {
            let (name, allowed) = (entrant.name(), &*allowed);
            heat.disputes
                .push(format!("{name} finds {pairs} pairs, outside {allowed:?}"));
        }
    }
    heat
}

/// hitgrid's slowest step after warm-up, over its median step, in a whole run.
///
/// Each frame counts with its best time of several runs: a cliff recurs, and noise does not.
pub fn slowest_over_median(scene: &Scene) -> f64 {
    const RUNS: usize = 3;
    let mut best = [f64::INFINITY; RUN];
    for _ in 0..RUNS {
        let mut engine = Entrant::Hitgrid.start(scene);
        for (number, best) in best.iter_mut().enumerate() {
            let frame = scene.frame(number);
            *best = best.min(seconds_for(|| engine.step(&frame)));
        }
    }
    let steady = &mut best[Plan::of(scene).warm_up..];
    steady.iter().copied().fold(0.0, f64::max) / median(steady)
}
