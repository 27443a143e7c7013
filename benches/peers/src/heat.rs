//! One scene, raced by several engines on the same frames.

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Instant;

use crate::agreement;
use crate::engines::Entrant;
use crate::scenes::{RUN, Scene};

/// Each frame counts at its best of this many rounds: a rebuild recurs, and noise does not.
const ROUNDS: usize = 3;

/// The untimed frames in which a new engine sizes its buffers.
const WARM_UP: usize = 5;

/// Huge scenes get a shorter run, since the peers take up to seconds over each frame.
fn frames_of(scene: &Scene) -> usize {
    if scene.items.len() < 500_000 {
        RUN
    } else {
        RUN / 2
    }
}

/// An engine's times, in seconds.
#[derive(Clone, Copy)]
pub struct Time {
    pub entrant: Entrant,
    /// The mean frame, or the median round of queries.
    pub seconds: f64,
    pub slowest: f64,
    /// The skin at which a Verlet list did best.
    pub skin: Option<f64>,
}

#[derive(Default)]
pub struct Heat {
    pub times: Vec<Time>,
    /// The touching pairs that the first engine finds in the last frame.
    pub pairs: usize,
    /// The exact peers whose count is not hitgrid's but for rounding.
    pub disputes: Vec<String>,
}

impl Heat {
    pub fn seconds(&self, entrant: Entrant) -> Option<f64> {
        let time = self.times.iter().find(|time| time.entrant == entrant)?;
        Some(time.seconds)
    }

    pub fn ours(&self) -> Option<&Time> {
        self.times.iter().find(|time| time.entrant.is_ours())
    }

    /// The fastest exact peer's time over hitgrid's.
    pub fn lead(&self) -> Option<f64> {
        let peers = self
            .times
            .iter()
            .filter(|time| time.entrant.is_exact_peer());
        let fastest = peers.map(|time| time.seconds).reduce(f64::min)?;
        Some(fastest / self.ours()?.seconds)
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

/// One engine with one setting, over the rounds.
struct Lane<'a> {
    entrant: Entrant,
    scene: &'a Scene,
    skin: f64,
    /// Whether reading every contact is timed too.
    reads: bool,
    /// The best time yet of each frame.
    best: Vec<f64>,
    pairs: usize,
}

impl Lane<'_> {
    /// Plays the whole run in a new engine, so that each round does the same work in a frame.
    fn play(&mut self) {
        let scene = self.scene;
        let mut engine = self.entrant.start(scene, self.skin);
        let mut pushes = vec![[0.0; 2]; if self.reads { scene.items.len() } else { 0 }];
        for (number, best) in self.best.iter_mut().enumerate() {
            let frame = scene.frame(number);
            engine.load(&frame);
            pushes.fill([0.0; 2]);
            *best = best.min(seconds_for(|| {
                engine.step(&frame);
                if self.reads {
                    engine.read(&mut pushes);
                }
            }));
            black_box(&pushes);
        }
        self.pairs = engine.touching();
    }

    fn time(&self) -> Time {
        let timed = &self.best[WARM_UP..];
        Time {
            entrant: self.entrant,
            seconds: timed.iter().sum::<f64>() / timed.len() as f64,
            slowest: timed.iter().copied().fold(0.0, f64::max),
            skin: self.entrant.is_list().then_some(self.skin),
        }
    }
}

pub fn race(scene: &Scene, entrants: &[Entrant], threads: usize) -> Heat {
    let frames = frames_of(scene);
    let mut lanes = Vec::new();
    for &entrant in entrants {
        for scene in entrant.forms(scene) {
            lanes.extend(entrant.skins(scene).into_iter().map(|skin| Lane {
                entrant,
                scene,
                skin,
                reads: entrants.contains(&Entrant::List),
                best: vec![f64::INFINITY; frames],
                pairs: 0,
            }));
        }
    }
    // The engines take turns, so that the machine's noise falls on all alike. Each gets new threads,
    // since a peer's times are erratic on threads that another engine has used.
    for _ in 0..ROUNDS {
        for lane in &mut lanes {
            on_threads(threads, || lane.play());
        }
    }

    let counts_in = |scene| LazyCell::new(move || agreement::pair_counts(scene, frames));
    let counts = [scene, scene.with_boxes.as_deref().unwrap_or(scene)].map(counts_in);
    let allowed = |lane: &Lane| &*counts[usize::from(!std::ptr::eq(lane.scene, scene))];
    // `step_pairs` is checked too, though not when hitgrid runs alone, which is for tuning.
    let has_peer = entrants.iter().any(|entrant| entrant.is_exact_peer());
    let disputes = lanes
        .iter()
        .filter(|lane| has_peer && lane.entrant != Entrant::Box2dRecycling)
        .filter(|lane| !allowed(lane).contains(&lane.pairs))
        .map(|lane| {
            let (name, pairs, allowed) = (lane.entrant.name(), lane.pairs, allowed(lane));
            format!("{name} finds {pairs} pairs, outside {allowed:?}")
        });
    let at_best = |lanes: &[Lane]| {
        lanes
            .iter()
            .map(Lane::time)
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    };
    Heat {
        times: lanes
            .chunk_by(|a, b| a.entrant == b.entrant)
            .filter_map(at_best)
            .collect(),
        pairs: lanes.first().map_or(0, |lane| lane.pairs),
        disputes: disputes.collect(),
    }
}
