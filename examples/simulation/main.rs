//! Bounces 10,000 bodies of mixed shapes about a box. With other flags it is a stress test.
//!
//!     cargo run --release --example simulation -- --help

mod args;

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hitgrid::draw::{Drawing, Options};
use hitgrid::{Body, BodyId, Contacts, Pose, Rot, Shape, Vec2, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SECONDS_PER_STEP: f64 = 1.0 / 60.0;
/// Between the bodies at the start. Each is about 1 across.
const SPACING: f64 = 1.5;

struct Motion {
    velocity: Vec2,
    turn_per_step: Rot,
}

/// The world knows nothing of motion, so that is kept here, by `BodyId::index`. The walls are
/// inserted last, so their indices are past the ends of these lists.
struct Simulation {
    world: World,
    ids: Vec<BodyId>,
    poses: Vec<Pose>,
    motions: Vec<Motion>,
}

impl Simulation {
    fn new(bodies: u64, seed: u64) -> Result<Self> {
        let (mut world, mut random) = (World::new(), Random(seed));
        let (mut ids, mut poses, mut motions) = (Vec::new(), Vec::new(), Vec::new());
        let columns = bodies.isqrt() + 1;
        for index in 0..bodies {
            let place = [index % columns, index / columns].map(|i| (i as f64 + 0.5) * SPACING);
            let pose = Pose::new(place, Rot::from_degrees(random.between(0.0, 360.0)));
            ids.push(world.insert(Body::new(random.shape(index)?, pose))?);
            poses.push(pose);
            motions.push(Motion {
                velocity: pose.rot().apply([random.between(1.0, 4.0), 0.0]),
                turn_per_step: Rot::from_radians(random.between(-2.0, 2.0) * SECONDS_PER_STEP),
            });
        }
        let side = columns as f64 * SPACING;
        for inward in [Vec2::X, Vec2::Y] {
            for (point, normal) in [(Vec2::ZERO, inward), (inward * side, -inward)] {
                world.insert(Body::fixed(
                    Shape::half_plane(point, normal)?,
                    Pose::IDENTITY,
                ))?;
            }
        }
        Ok(Self {
            world,
            ids,
            poses,
            motions,
        })
    }

    fn advance(&mut self) -> Result<Contacts> {
        for (pose, motion) in self.poses.iter_mut().zip(&self.motions) {
            let position = pose.position() + motion.velocity * SECONDS_PER_STEP;
            *pose = Pose::new(position, motion.turn_per_step * pose.rot());
        }
        self.world.set_poses(&self.ids, &self.poses)?;
        Ok(self.world.step())
    }

    /// Pushes each pair apart, and bounces it as two equal masses. A wall takes no share.
    fn respond(&mut self, contacts: &Contacts) {
        let Self { poses, motions, .. } = self;
        for contact in contacts {
            let [a, b] = [contact.a(), contact.b()].map(BodyId::index);
            let velocity = |index: usize| motions.get(index).map_or(Vec2::ZERO, |it| it.velocity);
            let closing = (velocity(a) - velocity(b)).dot(contact.normal()).max(0.0);
            let share = if b < motions.len() { 0.5 } else { 1.0 };
            for (index, away) in [(a, -contact.normal()), (b, contact.normal())] {
                if let Some(motion) = motions.get_mut(index) {
                    poses[index] = poses[index].translated(away * (share * contact.depth()));
                    motion.velocity += away * (2.0 * share * closing);
                }
            }
        }
    }
}

/// SplitMix64, so that a seed gives the same run everywhere.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits ^ bits >> 31) as f64 / u64::MAX as f64)
    }

    fn shape(&mut self, index: u64) -> Result<Shape> {
        let (size, sides) = (self.between(0.35, 0.6), self.between(3.0, 8.0) as u32);
        let corner = |i| Rot::from_degrees(f64::from(360 * i / sides)).apply([size, 0.0]);
        Ok(match index % 5 {
            0 => Shape::circle(size),
            1 => Shape::rectangle(1.8 * size, 1.2 * size),
            2 => Shape::capsule([-0.6 * size, 0.0], [0.6 * size, 0.0], 0.5 * size),
            3 => Shape::polygon((0..sides).map(corner)),
            _ => Shape::rectangle(size, size)?.rounded(0.3 * size),
        }?)
    }
}

fn run(out: &mut impl Write) -> Result<()> {
    let args = args::parse()?;
    if args.help {
        return Ok(writeln!(out, "{}", args::USAGE)?);
    }
    let threads = start_threads(args.threads)?;
    let (bodies, steps, seed) = (args.bodies, args.steps, args.seed);
    writeln!(
        out,
        "bodies {bodies}, steps {steps}, threads {threads}, seed {seed}"
    )?;

    let mut simulation = Simulation::new(bodies, seed)?;
    let (mut times, mut total_contacts) = (Vec::<Duration>::new(), 0);
    for step in 1..=steps {
        let start = Instant::now();
        let contacts = simulation.advance()?;
        let (time, count) = (start.elapsed(), contacts.len());
        simulation.respond(&contacts);
        times.push(time);
        total_contacts += count as u64;
        if step % steps.div_ceil(10) == 0 || step == steps {
            writeln!(
                out,
                "step {step:>6} of {steps}: {count:>6} contacts in {time:.2?}"
            )?;
        }
        if let Some(file) = args.svg.as_ref().filter(|_| step == steps) {
            let options = Options::new().with_normal_length(0.4)?;
            let drawing = Drawing::new(&simulation.world, &contacts, options);
            std::fs::write(file, drawing.to_svg())
                .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        }
    }

    times.sort_unstable();
    let [median, high, worst] = [50, 99, 100].map(|rank| times[(times.len() - 1) * rank / 100]);
    writeln!(out, "\nsetting the poses and stepping:")?;
    writeln!(
        out,
        "  median {median:.2?}, 99th percentile {high:.2?}, worst {worst:.2?}"
    )?;
    writeln!(out, "  {total_contacts} contacts in all")?;
    let stats = simulation.world.stats();
    writeln!(out, "the last step:")?;
    writeln!(out, "{:>9} candidate pairs", stats.candidates())?;
    writeln!(
        out,
        "{:>9} rejected by bounding circle",
        stats.rejected_by_circle()
    )?;
    writeln!(out, "{:>9} exact tests", stats.exact_tests())?;
    writeln!(out, "{:>9} contacts", stats.contacts())?;
    writeln!(out, "{:>9.2} cell size", stats.cell_size())?;
    Ok(writeln!(out, "{:>9} grid levels", stats.levels())?)
}

/// A step runs on the caller's rayon pool. Returns the number of threads.
fn start_threads(wanted: Option<usize>) -> Result<usize> {
    if cfg!(feature = "parallel") {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted.unwrap_or(0));
        pool.build_global()?;
        Ok(rayon::current_num_threads())
    } else if wanted.is_some_and(|threads| threads > 1) {
        Err("more than one thread needs the `parallel` feature".into())
    } else {
        Ok(1)
    }
}

fn main() -> ExitCode {
    match run(&mut io::stdout()) {
        Err(error) if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
