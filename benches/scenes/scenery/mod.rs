//! The same walls given in different ways, each timed against the plainest. It needs only hitgrid.
//!
//! | Work | What is timed |
//! |---|---|
//! | `rooms` | A step of 5,000 swaying circles; also `-turned`, `-moving` and `-periodic` |
//! | `floor` | A step of 1,000 boxes on a floor of 2,000 units |
//! | `hill-circles`, `hill-boxes` | A step of 1,000 bodies on a hill of 2,000 edges |
//! | `sight-lines` | 5,000 calls of `ray_hits_any` in `rooms` |
//! | `slides` | 5,000 calls of `slide_shape` in `rooms` |

mod queries;
mod steps;
mod walls;

use std::time::Instant;

use hitgrid::Error;

pub const WORKS: &[&str] = &[
    "rooms",
    "rooms-turned",
    "rooms-moving",
    "rooms-periodic",
    "floor",
    "hill-circles",
    "hill-boxes",
    "sight-lines",
    "slides",
];

/// Each frame counts at its best of this many rounds: a rebuild recurs, and noise does not.
const ROUNDS: usize = 5;

/// The untimed frames in which a new world sizes its buffers.
const WARM_UP: usize = 5;

/// Answers that differ by less agree, in units. It is a tenth of the mover's skin.
const AGREEMENT: f64 = 0.001;

/// The seconds for each frame of a run, and an answer for each of the crowd.
type Run = Result<(Vec<f64>, Vec<f64>), Error>;

/// One form of the walls, over the rounds.
struct Lane {
    name: &'static str,
    play: Box<dyn Fn() -> Run>,
    best: Vec<f64>,
    answers: Vec<f64>,
}

impl Lane {
    fn new(name: &'static str, play: impl Fn() -> Run + 'static) -> Self {
        Self {
            name,
            play: Box::new(play),
            best: Vec::new(),
            answers: Vec::new(),
        }
    }

    fn play_round(&mut self) -> Result<(), Error> {
        let (times, answers) = (self.play)()?;
        self.best.resize(times.len(), f64::INFINITY);
        for (best, seconds) in self.best.iter_mut().zip(times) {
            *best = best.min(seconds);
        }
        self.answers = answers;
        Ok(())
    }

    fn milliseconds(&self) -> f64 {
        let timed = &self.best[WARM_UP..];
        1e3 * timed.iter().sum::<f64>() / timed.len() as f64
    }
}

/// One work in several forms. The first is the yardstick.
struct Contest {
    work: &'static str,
    lanes: Vec<Lane>,
}

impl Contest {
    fn new(work: &'static str, lanes: impl IntoIterator<Item = Lane>) -> Self {
        debug_assert!(WORKS.contains(&work));
        let lanes = lanes.into_iter().collect();
        Self { work, lanes }
    }
}

fn seconds_for<T>(job: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let outcome = job();
    (start.elapsed().as_secs_f64(), outcome)
}

/// Prints the table of the wanted [works](WORKS), and returns where the forms disagree. Call it in a
/// pool of one thread.
pub fn run(wants: &dyn Fn(&str) -> bool) -> Result<Vec<String>, Error> {
    let mut contests = steps::in_rooms()?;
    contests.push(steps::on_floor()?);
    contests.extend(steps::on_hill()?);
    contests.extend([queries::sight_lines()?, queries::slides()?]);

    println!("\n## The same walls, however given (mean frame, ms)\n");
    println!("| Work | Walls | Time | Against | Its time | Ratio |\n|---|---|--:|---|--:|--:|");
    let mut disputes = Vec::new();
    for Contest { work, mut lanes } in contests.into_iter().filter(|it| wants(it.work)) {
        // The forms take turns, so that the machine's noise falls on all alike.
        for _ in 0..ROUNDS {
            lanes.iter_mut().try_for_each(Lane::play_round)?;
        }
        let yardstick = &lanes[0];
        for lane in &lanes[1..] {
            let (name, against) = (lane.name, yardstick.name);
            let (time, plain) = (lane.milliseconds(), yardstick.milliseconds());
            let ratio = time / plain;
            println!("| {work} | {name} | {time:.3} | {against} | {plain:.3} | {ratio:.2}x |");
            let answers = lane.answers.iter().zip(&yardstick.answers);
            let wrong = answers.filter(|(a, b)| (*a - *b).abs() > AGREEMENT).count();
            if wrong > 0 {
                disputes.push(format!(
                    "{work}: {name} and {against} differ in {wrong} answers"
                ));
            }
        }
    }
    Ok(disputes)
}
