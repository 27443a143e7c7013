//! Compresses frictionless discs of two sizes in a periodic box until they jam, and prints the
//! density. O'Hern, Silbert, Liu and Nagel (Physical Review E 68, 011306, 2003) give 0.842.
//!
//!     cargo run --release --example granular -- [DISCS] [SEED]

use std::error::Error;
use std::f64::consts::PI;

use hitgrid::{Body, BodyId, Pose, Shape, Vec2, World};

const RADII: [f64; 2] = [0.5, 0.7];
/// The energy for each disc above which a packing that is at rest counts as jammed.
const JAMMED: f64 = 1e-12;

struct Packing {
    world: World,
    ids: Vec<BodyId>,
    positions: Vec<Vec2>,
    /// Of all the discs.
    area: f64,
    side: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().skip(1).map(|word| word.parse::<u64>());
    let usage = |_| "usage: granular [DISCS] [SEED], both whole numbers";
    let count = numbers.next().unwrap_or(Ok(512)).map_err(usage)?;
    let seed = numbers.next().unwrap_or(Ok(1)).map_err(usage)?;
    if count < 4 {
        return Err("there must be at least 4 discs".into());
    }

    let (mut packing, mut density, mut change) = (Packing::random(count, seed)?, 0.8, 0.01);
    // Compress while it flows and let go while it is jammed, by half as much after each turn.
    while f64::abs(change) > 1e-4 {
        packing.set_density(density)?;
        if packing.relax()? == (change > 0.0) {
            change /= -2.0;
        }
        density += change;
    }
    println!("{count} discs jam at a density of {density:.4}");
    Ok(())
}

impl Packing {
    fn random(count: u64, mut seed: u64) -> Result<Self, hitgrid::Error> {
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 11) as f64 / (1u64 << 53) as f64
        };
        let (mut world, mut ids, mut area) = (World::new(), Vec::new(), 0.0);
        for radius in RADII.into_iter().cycle().take(count as usize) {
            ids.push(world.insert(Body::new(Shape::circle(radius)?, Pose::IDENTITY))?);
            area += PI * radius * radius;
        }
        let positions = ids.iter().map(|_| Vec2::new(random(), random())).collect();
        Ok(Self {
            world,
            ids,
            positions,
            area,
            side: 1.0,
        })
    }

    fn set_density(&mut self, density: f64) -> Result<(), hitgrid::Error> {
        let side = (self.area / density).sqrt();
        self.positions
            .iter_mut()
            .for_each(|it| *it *= side / self.side);
        self.side = side;
        self.world.set_period([Some(side); 2])
    }

    /// Each overlap is a spring. Returns their energy for each disc.
    fn forces(&mut self, forces: &mut [Vec2]) -> Result<f64, hitgrid::Error> {
        self.world.set_positions(&self.ids, &self.positions)?;
        forces.fill(Vec2::ZERO);
        let mut energy = 0.0;
        for contact in &self.world.step() {
            let push = contact.normal() * contact.depth();
            forces[contact.a().index()] -= push;
            forces[contact.b().index()] += push;
            energy += push.length_squared() / 2.0;
        }
        Ok(energy / forces.len() as f64)
    }

    /// Goes down to the nearest minimum of the energy, and returns whether that is jammed. It keeps
    /// its momentum until it starts to go uphill.
    fn relax(&mut self) -> Result<bool, hitgrid::Error> {
        const TIME_STEP: f64 = 0.3;
        /// The share of the velocity that is turned toward the force at each step.
        const STEERING: f64 = 0.02;
        let dot = |a: &[Vec2], b: &[Vec2]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>();
        let mut forces = vec![Vec2::ZERO; self.ids.len()];
        let mut velocities = forces.clone();
        loop {
            let energy = self.forces(&mut forces)?;
            let unbalanced = dot(&forces, &forces);
            if energy < JAMMED || unbalanced < 1e-10 * energy * forces.len() as f64 {
                return Ok(energy >= JAMMED);
            }
            if dot(&forces, &velocities) < 0.0 {
                velocities.fill(Vec2::ZERO);
            }
            let turn = STEERING * (dot(&velocities, &velocities) / unbalanced).sqrt();
            for ((position, velocity), &force) in
                self.positions.iter_mut().zip(&mut velocities).zip(&forces)
            {
                *velocity = *velocity * (1.0 - STEERING) + force * (turn + TIME_STEP);
                *position += *velocity * TIME_STEP;
            }
        }
    }
}
