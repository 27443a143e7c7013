//! The suites that time whole steps: main, concave and cliffs.

use super::disputes_in;
use crate::heat::{self, on_threads};
use crate::options::{Options, POSTCODES, Suite};
use crate::scenes::Scene;
use crate::table::{Headings, Table, Unit, count, ratio};

pub fn run(suite: Suite, options: &Options, postcodes: Option<&Scene>) -> Vec<String> {
    let (title, after): (_, &[_]) = match suite {
        Suite::Cliffs => ("Cliffs", &["Slowest step over median"]),
        Suite::Concave => ("Concave polygons", &[]),
        _ => ("The step", &[]),
    };
    let headings = Headings {
        title,
        unit: Unit::Milliseconds,
        before: &["Scene", "Bodies", "Threads", "Pairs"],
        after,
    };
    let entrants = options.entrants(suite);
    let table = Table::begin(headings, entrants.clone());

    let mut disputes = Vec::new();
    let mut race = |name: &str, bodies: usize, scene: &Scene| {
        for &threads in &options.threads {
            let heat = on_threads(threads, || heat::race(scene, &entrants));
            let slowest = (suite == Suite::Cliffs).then(|| {
                ratio(Some(on_threads(threads, || {
                    heat::slowest_over_median(scene)
                })))
            });
            let row = [
                name.into(),
                count(bodies),
                count(threads),
                count(heat.pairs),
            ];
            table.row(&row, &heat, slowest.as_slice());
            disputes.extend(disputes_in(&row, &heat));
        }
    };
    for entry in options.entries(suite) {
        race(entry.name, entry.bodies, &entry.scene());
    }
    if let Some(scene) = postcodes.filter(|_| suite == Suite::Cliffs && options.wants(POSTCODES)) {
        race(POSTCODES, scene.items.len(), scene);
    }
    disputes
}
