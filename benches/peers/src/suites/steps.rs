//! The suites that time whole steps: main, by-hand, concave and cliffs.

use super::disputes_in;
use crate::engines::Entrant;
use crate::heat::{self, Heat};
use crate::options::{Options, POSTCODES, Suite};
use crate::scenes::Scene;
use crate::table::{Headings, Table, Unit, count, figure, figure_or_dash, ratio};

pub fn run(suite: Suite, options: &Options, postcodes: Option<&Scene>) -> Vec<String> {
    let entrants = options.entrants(suite);
    if entrants.is_empty() {
        return Vec::new();
    }
    let title = match suite {
        Suite::Cliffs => "Cliffs",
        Suite::Concave => "Concave polygons",
        Suite::ByHand => "Contacts, each one read, against a hand-written list",
        Suite::ByHandPairs => "Pairs alone, against a hand-written list",
        _ => "The step",
    };
    let mut after = vec!["Slowest frame"];
    if entrants.iter().copied().any(Entrant::is_list) {
        after.extend(["The list's slowest frame", "Its best skin"]);
    }
    // The first count of threads gets every engine's time, and each other one just hitgrid's.
    let (threads, others) = (options.threads[0], &options.threads[1..]);
    let named = |count| ["hitgrid", "Lead"].map(|name| format!("{name}, {count} threads"));
    let further: Vec<String> = others.iter().flat_map(named).collect();
    after.extend(further.iter().map(String::as_str));
    let headings = Headings {
        title,
        unit: Unit::Milliseconds,
        before: &["Scene", "Bodies", "Pairs"],
        after: &after,
    };
    let table = Table::begin(headings, entrants.clone());

    let mut disputes = Vec::new();
    let mut race = |name: &str, bodies: usize, scene: &Scene| {
        let first = heat::race(scene, &entrants, threads);
        let row = [name.into(), count(bodies), count(first.pairs)];
        let mut cells = details(&first);
        disputes.extend(disputes_in(&row, &first));
        for &threads in others {
            let heat = heat::race(scene, &entrants, threads);
            let ours = heat.ours().map(|time| time.seconds * 1e3);
            cells.extend([figure_or_dash(ours), ratio(heat.lead())]);
            disputes.extend(disputes_in(&row, &heat));
        }
        table.row(&row, &first, &cells);
    };
    for entry in options.entries(suite) {
        race(entry.name, entry.bodies, &entry.scene());
    }
    if let Some(scene) = postcodes.filter(|_| suite == Suite::Cliffs && options.wants(POSTCODES)) {
        race(POSTCODES, scene.items.len(), scene);
    }
    disputes
}

/// The cells that follow the lead.
fn details(heat: &Heat) -> Vec<String> {
    let mut cells = vec![figure_or_dash(heat.ours().map(|time| time.slowest * 1e3))];
    for time in &heat.times {
        if let Some(skin) = time.skin {
            cells.extend([figure(time.slowest * 1e3), format!("{skin:.3}")]);
        }
    }
    cells
}
