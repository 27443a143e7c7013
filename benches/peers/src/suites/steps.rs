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
    let mut after = vec!["hitgrid's slowest frame", "Over its mean"];
    if entrants.iter().copied().any(Entrant::is_list) {
        after.extend(["The list's slowest frame", "Its best skin"]);
    }
    let headings = Headings {
        title,
        unit: Unit::Milliseconds,
        before: &["Scene", "Bodies", "Threads", "Pairs"],
        after: &after,
    };
    let table = Table::begin(headings, entrants.clone());

    let mut disputes = Vec::new();
    let mut race = |name: &str, bodies: usize, scene: &Scene| {
        for &threads in &options.threads {
            let heat = heat::race(scene, &entrants, threads);
            let row = [
                name.into(),
                count(bodies),
                count(threads),
                count(heat.pairs),
            ];
            table.row(&row, &heat, &details(&heat));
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

/// The cells that follow the lead.
fn details(heat: &Heat) -> Vec<String> {
    let ours = heat.ours();
    let mut cells = vec![
        figure_or_dash(ours.map(|time| time.slowest * 1e3)),
        ratio(ours.map(|time| time.slowest / time.seconds)),
    ];
    for time in &heat.times {
        if let Some(skin) = time.skin {
            cells.extend([figure(time.slowest * 1e3), format!("{skin:.3}")]);
        }
    }
    cells
}
