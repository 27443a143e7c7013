//! The share of each phase in setting the poses plus the step, from the `tracing` spans.
//!
//! It runs on one thread. The serial share is all that lies outside the jobs that threads share.

mod scenes;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use scenes::stage::Stage;
use scenes::{RUN, catalog};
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

fn print_shares(entry: catalog::Entry) {
    let (scene, stopwatch) = (entry.scene(), Arc::new(Stopwatch::default()));
    let (mut stage, mut total) = (Stage::after(&scene, WARM_UP), 0.0);
    tracing::subscriber::with_default(stopwatch.clone(), || {
        for frame in (WARM_UP..RUN).map(|number| scene.frame(number)) {
            stage.load(&frame);
            let start = Instant::now();
            stage.play(&frame);
            total += start.elapsed().as_secs_f64();
        }
    });
    let seconds = stopwatch.seconds.lock().unwrap();
    let [step, grid, candidates, contacts, shared] =
        ["step", "grid", "candidates", "contacts", "shared"]
            .map(|name| 100.0 * seconds.get(name).unwrap_or(&0.0) / total);
    let (poses, serial) = (100.0 - step, 100.0 * (step - shared) / step);
    print!(
        "| {} | {} | {poses:.0}% | {grid:.0}% ",
        entry.name, entry.bodies
    );
    println!("| {candidates:.0}% | {contacts:.0}% | {serial:.1}% |");
}

fn main() {
    println!(
        "| Scene | Bodies | Setting poses | Grid | Candidates | Contacts | Serial share of the step |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.expect("a thread can be started")
        .install(|| catalog::MAIN.iter().copied().for_each(print_shares));
}
