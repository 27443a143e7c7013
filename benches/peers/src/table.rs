//! Markdown tables, printed a row at a time so that a long race shows progress.

use crate::engines::Entrant;
use crate::heat::Heat;

pub struct Table {
    entrants: Vec<Entrant>,
    units_per_second: f64,
}

pub enum Unit {
    Milliseconds,
    Nanoseconds,
}

/// The headings of a table, apart from the engines' times and the lead.
pub struct Headings<'a> {
    pub title: &'a str,
    pub unit: Unit,
    pub before: &'a [&'a str],
    pub after: &'a [&'a str],
}

impl Table {
    /// Prints the head of a table.
    pub fn begin(headings: Headings<'_>, entrants: Vec<Entrant>) -> Self {
        let (unit, units_per_second) = match headings.unit {
            Unit::Milliseconds => ("mean frame, ms", 1e3),
            Unit::Nanoseconds => ("median, ns", 1e9),
        };
        let names: Vec<_> = entrants.iter().map(|entrant| entrant.name()).collect();
        let columns = [headings.before, &names, &["Lead"], headings.after].concat();
        println!("\n## {} ({unit})\n", headings.title);
        println!("| {} |", columns.join(" | "));
        println!("|---|{}", "--:|".repeat(columns.len() - 1));
        Self {
            entrants,
            units_per_second,
        }
    }

    pub fn row(&self, before: &[String], heat: &Heat, after: &[String]) {
        let time = |&entrant: &Entrant| {
            figure_or_dash(
                heat.seconds(entrant)
                    .map(|seconds| seconds * self.units_per_second),
            )
        };
        let times: Vec<_> = self.entrants.iter().map(time).collect();
        let cells = [before, &times, &[ratio(heat.lead())], after].concat();
        println!("| {} |", cells.join(" | "));
    }
}

/// A positive number to three significant figures, or to the unit.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

pub fn figure_or_dash(value: Option<f64>) -> String {
    value.map_or("-".into(), figure)
}

pub fn ratio(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}x"))
}

/// A count with commas between its thousands.
pub fn count(value: usize) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}
