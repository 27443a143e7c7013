//! Plays a level with random input, and checks every frame against the world's own queries.

use std::error::Error;

use hitgrid::level::Level;
use hitgrid::query::Ray;
use hitgrid::{Pose, QueryFilter, Shape, Vec2, World};

use crate::hero::{Hero, Input, STEP_HEIGHT};

/// It is put somewhere else this often, so that it sees the whole level.
const FRAMES_PER_VISIT: u32 = 400;

/// Runs a box, a capsule and a circle. Returns the share of the frames that ended on the ground.
pub fn wander(world: &World, level: &Level, frames: u32) -> Result<f64, Box<dyn Error>> {
    let shapes: [fn(f64) -> _; 3] = [
        |unit| Shape::rectangle(0.6 * unit, 0.9 * unit),
        |unit| Shape::capsule([0.0, -0.15 * unit], [0.0, 0.15 * unit], 0.3 * unit),
        |unit| Shape::circle(0.45 * unit),
    ];
    let (mut seed, mut grounded) = (1u64, 0);
    let mut random = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    };
    for shape in shapes {
        let (mut world, mut input) = (world.clone(), Input::default());
        let mut hero = Hero::new(&mut world, level, shape)?;
        let (shape, walls) = (shape(hero.unit)?, QueryFilter::new().as_body(hero.id));
        for frame in 1..=frames {
            if frame % FRAMES_PER_VISIT == 0 {
                let size = hero.bounds.size();
                hero.put(
                    &mut world,
                    hero.bounds.min() + Vec2::new(size.x * random(), size.y * random()),
                )?;
            }
            if random() < 0.05 {
                // Now and then it dashes, by more than its own width in a frame.
                let speed = if random() < 0.1 { 8.0 } else { 1.0 };
                input = Input {
                    run: ((3.0 * random()).floor() - 1.0) * speed,
                    jump: random() < 0.4,
                    drop: random() < 0.1,
                };
            }
            let moved = hero.advance(&mut world, input)?;
            let to = hero.position(&world);
            let from = to - moved.translation();
            grounded += u64::from(moved.ground().is_some());

            let contacts = world.contacts_with(&shape, Pose::at(to), 0.0, walls)?;
            if moved.is_crushed() || contacts.iter().any(|it| !it.is_one_sided()) {
                return Err(format!(
                    "frame {frame}: {shape:?} went from {from:?} into a wall at {to:?}"
                )
                .into());
            }
            // One-sided edges do not stop a ray that rises, so each leg is cast both ways.
            let hits =
                |a, b| Ray::between(a, b).is_ok_and(|ray| world.cast_ray(ray, walls).is_some());
            let is_clear = |via: Vec2| {
                [from, to]
                    .iter()
                    .all(|&end| !(hits(end, via) && hits(via, end)))
            };
            let over = Vec2::new(
                (from.x + to.x) / 2.0,
                from.y.max(to.y) + STEP_HEIGHT * hero.unit,
            );
            if ![from, Vec2::new(from.x, to.y), Vec2::new(to.x, from.y), over]
                .into_iter()
                .any(is_clear)
            {
                return Err(format!(
                    "frame {frame}: {shape:?} went from {from:?} through a wall to {to:?}"
                )
                .into());
            }
        }
    }
    Ok(grounded as f64 / (3.0 * f64::from(frames.max(1))))
}
