//! Sight lines and slides in `rooms`.

use std::f64::consts::TAU;

use hitgrid::query::Ray;
use hitgrid::{Body, Error, Mover, Pose, QueryFilter, Rot, Shape, Vec2, World};

use super::super::rng::Rng;
use super::super::rooms::{self, Grid};
use super::walls::{self, Walls};
use super::{Contest, Lane, seconds_for};

const CROWD: usize = 5_000;
const FRAMES: usize = 10;

/// How far one of the crowd wants to go in a frame, in tiles.
const SPEED: f64 = 0.06;

/// The frames that the crowd has walked before it is timed, which bring many to a wall.
const HEAD_START: f64 = 50.0;

fn world_of(walls: &Walls) -> Result<World, Error> {
    let mut world = World::new();
    for (pose, shape) in walls.bodies.iter().cloned() {
        let wall = Body::fixed(shape, pose);
        world.insert(if walls.is_welded { wall.welded() } else { wall })?;
    }
    world.step();
    Ok(world)
}

/// A lane that asks one question of each item in each frame.
fn lane<T: 'static>(
    name: &'static str,
    items: Vec<T>,
    ask: impl Fn(&T, usize) -> Result<f64, Error> + 'static,
) -> Lane {
    Lane::new(name, move || {
        let (mut times, mut answers) = (Vec::new(), vec![0.0; items.len()]);
        for frame in 0..FRAMES {
            let mut each = items.iter().zip(&mut answers);
            let (seconds, outcome) = seconds_for(|| {
                each.try_for_each(|(item, answer)| ask(item, frame).map(|it| *answer = it))
            });
            outcome?;
            times.push(seconds);
        }
        Ok((times, answers))
    })
}

/// From each of the crowd to a player, who circles in a room near the middle.
pub fn sight_lines() -> Result<Contest, Error> {
    let (places, grid) = (rooms::places(&mut Rng(1), CROWD), Grid::of_level());
    let player: [[f64; 2]; FRAMES] = std::array::from_fn(|frame| {
        let (sin, cos) = (0.02 * frame as f64).sin_cos();
        [41.5 + 3.0 * cos, 41.5 + 3.0 * sin]
    });
    let mut lanes = vec![lane("the grid walk", places.clone(), move |&at, frame| {
        Ok(grid.is_blocked(at, player[frame]).into())
    })];
    for walls in walls::of_rooms()? {
        let world = world_of(&walls)?;
        lanes.push(lane(walls.name, places.clone(), move |&at, frame| {
            let ray = Ray::between(at, player[frame])?;
            Ok(world.ray_hits_any(ray, QueryFilter::new()).into())
        }));
    }
    Ok(Contest::new("sight-lines", lanes))
}

pub fn slides() -> Result<Contest, Error> {
    let (forms, mut rng) = (walls::of_rooms()?, Rng(1));
    let slide_in = |walls: &Walls| {
        let (world, shape) = (world_of(walls)?, Shape::circle(rooms::RADIUS)?);
        Ok(move |at: Vec2, wanted: Vec2| {
            let slide = Mover::new(0.01)?.slide_shape(&world, &shape, Pose::at(at), wanted)?;
            Ok::<_, Error>(slide.translation())
        })
    };
    let (slide, mut walkers) = (slide_in(&forms[0])?, Vec::new());
    for at in rooms::places(&mut rng, CROWD).into_iter().map(Vec2::from) {
        let wanted = Rot::from_radians(rng.range(0.0, TAU)).apply([SPEED, 0.0]);
        walkers.push((at + slide(at, wanted * HEAD_START)?, wanted));
    }
    let mut lanes = Vec::new();
    for walls in &forms {
        let slide = slide_in(walls)?;
        lanes.push(lane(
            walls.name,
            walkers.clone(),
            move |&(at, wanted), _| Ok(slide(at, wanted)?.length()),
        ));
    }
    Ok(Contest::new("slides", lanes))
}
