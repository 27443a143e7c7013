//! Time and memory per body, from small worlds to huge ones.

use super::disputes_in;
use crate::chart::{self, Sample};
use crate::engines::Entrant;
use crate::heat::{self, on_threads};
use crate::memory;
use crate::options::{Options, Suite};
use crate::table::{Headings, Table, Unit, count, figure, figure_or_dash, ratio};

/// Above this many bodies, rapier and Box2D take minutes and are left out.
const MOST_FOR_SLOW_PEERS: usize = 300_000;

/// # Errors
/// If the chart cannot be written.
pub fn run(options: &Options) -> Result<Vec<String>, String> {
    let headings = Headings {
        title: "Scale",
        unit: Unit::Milliseconds,
        before: &["Scene", "Bodies", "Threads", "Pairs"],
        after: &[
            "hitgrid's slowest frame",
            "ns per body",
            "Bytes per body, with contacts",
            "Speed-up",
        ],
    };
    let all = options.entrants(Suite::Scale);
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let table = Table::begin(headings, all.clone());

    let (mut disputes, mut samples) = (Vec::new(), Vec::new());
    for entry in options.entries(Suite::Scale) {
        let (scene, mut entrants) = (entry.scene(), all.clone());
        if entry.bodies > MOST_FOR_SLOW_PEERS {
            entrants.retain(|entrant| !matches!(entrant, Entrant::Rapier | Entrant::Box2d));
        }
        // The first thread count is the base of the speed-up, and the one that is charted.
        let mut first = None;
        for &threads in &options.threads {
            let heat = heat::race(&scene, &entrants, threads);
            let bytes = on_threads(threads, || memory::bytes_per_body(&scene));
            let seconds = heat.seconds(Entrant::Hitgrid);
            let row = [
                entry.name.into(),
                count(entry.bodies),
                count(threads),
                count(heat.pairs),
            ];
            let after = [
                figure_or_dash(heat.ours().map(|time| time.slowest * 1e3)),
                figure_or_dash(seconds.map(|seconds| seconds * 1e9 / entry.bodies as f64)),
                figure(bytes),
                ratio(first.flatten().zip(seconds).map(|(first, now)| first / now)),
            ];
            table.row(&row, &heat, &after);
            disputes.extend(disputes_in(&row, &heat));
            if first.is_none() {
                first = Some(seconds);
                samples.push(Sample {
                    scene: entry.name,
                    bodies: entry.bodies,
                    heat,
                });
            }
        }
    }

    if let Some(path) = &options.chart {
        let title = match options.threads[0] {
            1 => "Milliseconds per step, on one thread".into(),
            threads => format!("Milliseconds per step, on {threads} threads"),
        };
        std::fs::write(path, chart::draw(&title, &samples, &all))
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(disputes)
}
