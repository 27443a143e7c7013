//! The Rust side of `race.py`: plays the frames that it is sent, and prints each one's seconds and contacts.
//!
//! Its arguments are the discs' count and radius, and the most threads. Its input is their positions, frame after frame,
//! as little-endian `f64`.

use std::error::Error;
use std::io::Read;
use std::time::Instant;

use hitgrid::{Body, Pose, Shape, World};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args());
    let [_, count, radius, threads, ..] = &arguments[..] else {
        return Err("race.py runs this program".into());
    };
    let (count, disc) = (count.parse()?, Shape::circle(radius.parse()?)?);
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let numbers = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)));
    let (positions, mut world) = (
        numbers.as_chunks::<2>().0,
        World::new().with_max_threads(threads.parse()?),
    );
    let insert = |at: &[f64; 2]| world.insert(Body::new(disc.clone(), Pose::at(at)));
    let ids = positions[..count]
        .iter()
        .map(insert)
        .collect::<Result<Vec<_>, _>>()?;
    for frame in positions.chunks(count) {
        // The caller has just worked these out, so they are in the cache.
        let (frame, start) = (frame.to_vec(), Instant::now());
        world.set_positions(&ids, &frame)?;
        let contacts = world.try_step()?.len();
        println!("{} {contacts}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
