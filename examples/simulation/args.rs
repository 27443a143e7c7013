//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: simulation [OPTIONS]

Bounces bodies of mixed shapes about a box, and reports how long the steps take.

  --bodies N   how many bodies (default 10000)
  --steps N    how many steps (default 600)
  --threads N  how many threads (default: one for each core)
  --seed N     the seed of the starting state (default 1)
  --svg FILE   draw the last step
  --help       print this";

pub struct Args {
    pub bodies: u64,
    pub steps: u64,
    pub threads: Option<usize>,
    pub seed: u64,
    pub svg: Option<PathBuf>,
    pub help: bool,
}

pub fn parse() -> Result<Args, String> {
    let mut args = Args {
        bodies: 10_000,
        steps: 600,
        threads: None,
        seed: 1,
        svg: None,
        help: false,
    };
    let mut words = std::env::args_os().skip(1);
    while let Some(flag) = words.next() {
        let flag = flag.to_string_lossy();
        let mut value = || words.next().ok_or(format!("{flag} needs a value"));
        let mut number = |range: RangeInclusive<u64>| {
            let text = value()?.to_string_lossy().into_owned();
            let (least, most) = (range.start(), range.end());
            (text.parse().ok().filter(|number| range.contains(number))).ok_or(format!(
                "{flag} needs a whole number from {least} to {most}, not `{text}`"
            ))
        };
        match &*flag {
            "--bodies" => args.bodies = number(0..=16_000_000)?,
            "--steps" => args.steps = number(1..=100_000_000)?,
            "--threads" => args.threads = Some(number(1..=1024)? as usize),
            "--seed" => args.seed = number(0..=u64::MAX)?,
            "--svg" => args.svg = Some(value()?.into()),
            "--help" | "-h" => args.help = true,
            _ => return Err(format!("unexpected argument `{flag}`\n\n{USAGE}")),
        }
    }
    Ok(args)
}
