//! Races hitgrid against rapier, Box2D and broccoli with parry. From the repository's root:
//!
//! ```sh
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- --help
//! ```

mod agreement;
mod chart;
#[allow(dead_code, reason = "the example uses the rest")]
#[path = "../../../examples/horde/chase.rs"]
mod chase;
mod engines;
mod heat;
mod memory;
mod options;
mod postcodes;
#[path = "../../scenes/mod.rs"]
mod scenes;
#[path = "../../../tests/mover/score.rs"]
mod score;
mod suites;
mod table;

use std::process::ExitCode;

use options::{Options, Suite, USAGE};

/// Runs the chosen suites, and returns where the engines disagreed.
fn run() -> Result<Vec<String>, String> {
    let options = Options::parse(std::env::args().skip(1))?;
    if options.help {
        println!("{USAGE}");
        return Ok(Vec::new());
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release, these times mean nothing");
    }
    let postcodes = options
        .postcodes
        .as_deref()
        .map(postcodes::read)
        .transpose()?;
    let mut disputes = Vec::new();
    for &suite in &options.suites {
        disputes.extend(match suite {
            Suite::Main | Suite::ByHand | Suite::ByHandPairs | Suite::Concave | Suite::Cliffs => {
                suites::steps::run(suite, &options, postcodes.as_ref())
            }
            Suite::Queries => suites::queries::run(&options),
            Suite::Characters => suites::characters::run(&options.levels)?,
            Suite::Crowd => suites::crowd::run(&options),
            Suite::Scenery => heat::on_threads(1, || scenes::scenery::run(&|it| options.wants(it)))
                .map_err(|error| error.to_string())?,
            Suite::Scale => suites::scale::run(&options)?,
        });
    }
    Ok(disputes)
}

fn main() -> ExitCode {
    match run() {
        Ok(disputes) if disputes.is_empty() => ExitCode::SUCCESS,
        Ok(disputes) => {
            eprintln!("\nThe engines disagree:\n{}", disputes.join("\n"));
            ExitCode::FAILURE
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
