//! World queries, asked one at a time from one thread, with exact shape tests in every engine.

use std::hint::black_box;

use hitgrid::World;

use super::disputes_in;
use crate::agreement;
use crate::engines::{Answers, Box2d, Engine, Entrant, Rapier, Recycling};
use crate::heat::{Heat, Time, median, on_threads, seconds_for};
use crate::options::{Options, Suite};
use crate::scenes::Scene;
use crate::scenes::probes::{FRAMES_BEFORE, Probe, QUESTIONS, Question, probes};
use crate::scenes::stage::Stage;
use crate::table::{Headings, Table, Unit, count};

const PROBES: usize = 20_000;
const ROUNDS: usize = 7;

struct Runner {
    entrant: Entrant,
    engine: Box<dyn Answers>,
}

impl Runner {
    fn new(entrant: Entrant, scene: &Scene) -> Self {
        fn stepped<E: Engine>(mut engine: E, scene: &Scene) -> Box<E> {
            for frame in (0..FRAMES_BEFORE).map(|number| scene.frame(number)) {
                engine.load(&frame);
                engine.step(&frame);
            }
            Box::new(engine)
        }
        let engine: Box<dyn Answers> = match entrant {
            Entrant::Hitgrid => Box::new(Stage::after(scene, FRAMES_BEFORE).world),
            Entrant::Rapier => stepped(Rapier::new(scene), scene),
            Entrant::Box2d => stepped(Box2d::new(scene, Recycling::Off), scene),
            _ => unreachable!("{} is not entered for queries", entrant.name()),
        };
        Self { entrant, engine }
    }

    fn seconds_per_query(&self, question: Question, probes: &[Probe]) -> f64 {
        let ask_all = || {
            for probe in probes {
                black_box(self.engine.answer(question, probe));
            }
        };
        seconds_for(ask_all) / probes.len() as f64
    }

    fn differing(&self, world: &World, question: Question, probes: &[Probe]) -> usize {
        let differs = |probe: &&Probe| {
            !agreement::answers(world, question, probe)
                .contains(&self.engine.answer(question, probe))
        };
        probes.iter().filter(differs).count()
    }
}

fn race(runners: &[Runner], question: Question, probes: &[Probe]) -> Heat {
    let mut samples = vec![Vec::new(); runners.len()];
    for round in 0..ROUNDS {
        for turn in 0..runners.len() {
            let index = (round + turn) % runners.len();
            samples[index].push(runners[index].seconds_per_query(question, probes));
        }
    }
    let times = runners
        .iter()
        .zip(&mut samples)
        .map(|(runner, samples)| Time {
            entrant: runner.entrant,
            seconds: median(samples),
            slowest: samples.iter().copied().fold(0.0, f64::max),
            skin: None,
        });
    Heat {
        times: times.collect(),
        ..Heat::default()
    }
}

pub fn run(options: &Options) -> Vec<String> {
    on_threads(1, || run_here(options))
}

fn run_here(options: &Options) -> Vec<String> {
    let differing = format!("Answers of {} that differ, by peer", count(PROBES));
    let headings = Headings {
        title: "Queries",
        unit: Unit::Nanoseconds,
        before: &["Scene", "Bodies", "Query"],
        after: &[&differing],
    };
    let entrants = options.entrants(Suite::Queries);
    if entrants.is_empty() {
        return Vec::new();
    }
    let table = Table::begin(headings, entrants.clone());

    let mut disputes = Vec::new();
    for entry in options.entries(Suite::Queries) {
        let scene = entry.scene();
        let world = Stage::after(&scene, FRAMES_BEFORE).world;
        let probes = probes(&scene, &world, PROBES);
        let runners: Vec<_> = entrants
            .iter()
            .map(|&entrant| Runner::new(entrant, &scene))
            .collect();
        for (name, question) in QUESTIONS {
            let (mut heat, mut counts) = (race(&runners, question, &probes), Vec::new());
            for peer in runners
                .iter()
                .filter(|runner| runner.entrant.is_exact_peer())
            {
                let differing = peer.differing(&world, question, &probes);
                counts.push(differing.to_string());
                if differing as f64 > agreement::GRAZING_SHARE * PROBES as f64 {
                    let peer = peer.entrant.name();
                    heat.disputes
                        .push(format!("{name}: {differing} of {peer}'s answers differ"));
                }
            }
            let row = [entry.name.into(), count(entry.bodies), name.into()];
            table.row(&row, &heat, &[counts.join(", ")]);
            disputes.extend(disputes_in(&row, &heat));
        }
    }
    disputes
}
