//! The share of each phase in setting the poses plus the step, from the `tracing` spans.
//!
//! The phases are timed on one thread. The serial share is what a step on two threads spends outside
//! the jobs that they share, over the step's time on one.

mod scenes;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use scenes::stage::Stage;
use scenes::{RUN, Scene, catalog};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

const WARM_UP: usize = 5;
const SPANS: [&str; 6] = [
    "step",
    "grid",
    "candidates",
    "contacts",
    "bullets",
    "shared",
];

/// Adds up the time in each span, by id.
#[derive(Default)]
struct Stopwatch {
    /// The open spans, outermost first.
    entered: Mutex<Vec<(&'static str, Instant)>>,
    seconds: Mutex<BTreeMap<&'static str, f64>>,
}

impl Subscriber for Stopwatch {
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let index = SPANS
            .iter()
            .position(|&name| name == span.metadata().name());
        Id::from_u64(1 + index.expect("a known span") as u64)
    }

    fn enter(&self, id: &Id) {
        let name = SPANS[id.into_u64() as usize - 1];
        self.entered.lock().unwrap().push((name, Instant::now()));
    }

    fn exit(&self, _: &Id) {
        let mut entered = self.entered.lock().unwrap();
        // Setting the poses shares jobs too, and those are no part of the step.
        let in_step = entered[0].0 == "step";
        let (name, start) = entered.pop().unwrap();
        if in_step {
            *self.seconds.lock().unwrap().entry(name).or_default() += start.elapsed().as_secs_f64();
        }
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
}

/// The seconds in each span, and under "total" those of the poses and the step together.
fn time(scene: &Scene, threads: usize) -> BTreeMap<&'static str, f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads can be started").install(|| {
        let stopwatch = Arc::new(Stopwatch::default());
        let (mut stage, mut total) = (Stage::after(scene, WARM_UP), 0.0);
        tracing::subscriber::with_default(stopwatch.clone(), || {
            for frame in (WARM_UP..RUN).map(|number| scene.frame(number)) {
                stage.load(&frame);
                let start = Instant::now();
                stage.play(&frame);
                total += start.elapsed().as_secs_f64();
            }
        });
        let mut seconds = stopwatch.seconds.lock().unwrap().clone();
        seconds.insert("total", total);
        seconds
    })
}

fn print_shares(entry: catalog::Entry) {
    let scene = entry.scene();
    let [one, two] = [1, 2].map(|threads| time(&scene, threads));
    let [step, grid, candidates, contacts] = ["step", "grid", "candidates", "contacts"]
        .map(|name| 100.0 * one.get(name).unwrap_or(&0.0) / one["total"]);
    let serial = 100.0 * (two["step"] - two.get("shared").unwrap_or(&0.0)) / one["step"];
    let (name, bodies, poses) = (entry.name, entry.bodies, 100.0 - step);
    print!("| {name} | {bodies} | {poses:.0}% | {grid:.0}% ");
    println!("| {candidates:.0}% | {contacts:.0}% | {serial:.1}% |");
}

fn main() {
    println!(
        "| Scene | Bodies | Setting poses | Grid | Candidates | Contacts | Serial share of the step |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    catalog::MAIN.iter().copied().for_each(print_shares);
}
