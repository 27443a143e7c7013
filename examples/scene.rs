//! Reads a scene file, steps it once, and says what touches.
//!
//!     cargo run --release --example scene -- docs/images/hero.json --contacts

use std::error::Error;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use hitgrid::draw::{Drawing, Options, Subject};
use hitgrid::{BodyId, Contacts, Scene};

const USAGE: &str = "\
Usage: scene FILE [--contacts] [--svg FILE [--cells] [--circles]]

Steps the scene in FILE and prints a summary. docs/scene-format.md describes the file.

  --contacts  print each contact and sensor overlap in place of the summary
  --svg FILE  draw the bodies and their contacts
  --cells     also draw the grid's occupied cells
  --circles   also draw the bounding circles
  --help      print this";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Args {
    file: Option<PathBuf>,
    contacts: bool,
    svg: Option<PathBuf>,
    drawn: Options,
    help: bool,
}

fn parse_args() -> Result<Args> {
    let (mut args, mut words) = (Args::default(), env::args_os().skip(1));
    while let Some(word) = words.next() {
        match &*word.to_string_lossy() {
            "--contacts" => args.contacts = true,
            "--svg" => args.svg = Some(words.next().ok_or("--svg needs a file name")?.into()),
            "--cells" => args.drawn = args.drawn.with(Subject::Cell),
            "--circles" => args.drawn = args.drawn.with(Subject::BoundingCircle),
            "--help" | "-h" => args.help = true,
            other if other.starts_with('-') || args.file.is_some() => {
                return Err(format!("unexpected argument `{other}`\n\n{USAGE}").into());
            }
            _ => args.file = Some(PathBuf::from(&word)),
        }
    }
    if args.svg.is_none() && args.drawn != Options::new() {
        return Err("--cells and --circles need --svg FILE".into());
    }
    Ok(args)
}

fn run(out: &mut impl Write) -> Result<()> {
    let args = parse_args()?;
    if args.help {
        return Ok(writeln!(out, "{USAGE}")?);
    }
    let file = args.file.ok_or(format!("no scene file\n\n{USAGE}"))?;
    let name = file.display();
    let text = fs::read(&file).map_err(|error| format!("cannot read {name}: {error}"))?;
    let scene = Scene::from_json(text).map_err(|error| format!("{name}: {error}"))?;
    let mut world = scene.to_world()?;

    let start = Instant::now();
    let contacts = world.step();
    let time = start.elapsed();

    if let Some(svg) = args.svg {
        fs::write(&svg, Drawing::new(&world, &contacts, args.drawn).to_svg())
            .map_err(|error| format!("cannot write {}: {error}", svg.display()))?;
    }
    // Ids ascend in the order of the file.
    let ids: Vec<BodyId> = world.bodies().map(|body| body.id()).collect();
    let index = |id| ids.partition_point(|&other| other < id) as u64;
    if args.contacts {
        return Ok(list(out, &contacts, index)?);
    }
    // A concave body may have several contacts with one other, which lie side by side.
    let mut pairs: Vec<_> = contacts.iter().map(|c| (c.a(), c.b())).collect();
    pairs.dedup();
    let terms = pairs.iter().map(|&(a, b)| index(a) * 1_000_003 + index(b));
    writeln!(out, "bodies: {}", ids.len())?;
    writeln!(out, "pairs: {}", pairs.len())?;
    writeln!(out, "checksum: {}", terms.map(u128::from).sum::<u128>())?;
    writeln!(out, "contacts: {}", contacts.len())?;
    writeln!(out, "sensor overlaps: {}", contacts.overlaps().len())?;
    Ok(writeln!(out, "step time: {time:.2?}")?)
}

fn list(
    out: &mut impl Write,
    contacts: &Contacts,
    index: impl Fn(BodyId) -> u64,
) -> io::Result<()> {
    for contact in contacts {
        let (a, b) = (index(contact.a()), index(contact.b()));
        let (normal, separation) = (<[f64; 2]>::from(contact.normal()), contact.separation());
        write!(
            out,
            "{a} {b} normal {normal:?} separation {separation:?} at"
        )?;
        for point in contact.points() {
            write!(out, " {:?}", <[f64; 2]>::from(point.position()))?;
        }
        writeln!(out)?;
    }
    for overlap in contacts.overlaps() {
        writeln!(out, "{} {} overlap", index(overlap.a()), index(overlap.b()))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    match run(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
