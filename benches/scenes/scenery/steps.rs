//! Steps of a crowd that touches scenery.

use std::collections::BTreeSet;

use hitgrid::{Body, BodyId, Error, Pose, Rot, Shape, Vec2, World};

use super::super::rng::Rng;
use super::super::{RUN, catalog, rooms};
use super::walls::{self, Walls};
use super::{Contest, Lane, seconds_for};

/// The bodies on the floor and on the hill.
const RESTING: usize = 1_000;

/// How deep they lie, as a solver's slop would leave them, in units.
const SUNK: f64 = 0.01;

/// A crowd, with the pose of each of its bodies in each frame.
#[derive(Clone)]
struct Crowd {
    shape: Shape,
    frames: Vec<Vec<Pose>>,
}

impl Crowd {
    /// Bodies two units apart that sway along the ground. `stand` gives the pose at an `x`.
    fn resting(shape: Shape, stand: impl Fn(f64) -> Pose) -> Self {
        let x = |index: usize, frame: usize| {
            2.0 * index as f64 + 1.0 + 0.25 * (0.2 * frame as f64 + index as f64).sin()
        };
        let poses = |frame| (0..RESTING).map(|index| stand(x(index, frame))).collect();
        let frames = (0..RUN).map(poses).collect();
        Self { shape, frames }
    }
}

/// What is done to the walls and the crowd alike.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Still,
    Turned,
    Moving,
    Periodic,
}

impl Setting {
    fn pose(self, frame: usize) -> Pose {
        match self {
            Self::Still | Self::Periodic => Pose::IDENTITY,
            Self::Turned => Pose::new(Vec2::ZERO, Rot::from_degrees(30.0)),
            Self::Moving => Pose::at(Vec2::new(0.01, 0.005) * frame as f64),
        }
    }
}

/// Plays a run in a new world. The answers say which of the crowd touch a wall at its end.
fn play(walls: &Walls, crowd: &Crowd, setting: Setting) -> Result<(Vec<f64>, Vec<f64>), Error> {
    let period = (setting == Setting::Periodic).then_some(rooms::SIDE.into());
    let mut world = World::new().with_period([period; 2])?;
    let placed = |frame: usize, local: Pose| {
        let whole = setting.pose(frame);
        Pose::new(whole.apply(local.position()), whole.rot() * local.rot())
    };
    let mut ids = Vec::new();
    for &pose in &crowd.frames[0] {
        ids.push(world.insert(Body::new(crowd.shape.clone(), placed(0, pose)))?);
    }
    let (members, mut moving_walls) = (ids.clone(), Vec::new());
    for (local, shape) in walls.bodies.iter().cloned() {
        if setting == Setting::Moving {
            ids.push(world.insert(Body::new(shape, placed(0, local)).with_owner(1))?);
            moving_walls.push(local);
        } else {
            let wall = Body::fixed(shape, placed(0, local));
            world.insert(if walls.is_welded { wall.welded() } else { wall })?;
        }
    }

    let mut times = Vec::new();
    for (frame, locals) in crowd.frames.iter().enumerate() {
        let locals = locals.iter().chain(&moving_walls);
        let poses = Vec::from_iter(locals.map(|&local| placed(frame, local)));
        let (seconds, outcome) =
            seconds_for(|| world.set_poses(&ids, &poses).map(|()| world.step().len()));
        outcome?;
        times.push(seconds);
    }
    let is_member = BTreeSet::from_iter(members.iter().copied());
    let touching: BTreeSet<BodyId> = (world.step().iter())
        .map(|contact| [contact.a(), contact.b()])
        .filter(|pair| !pair.iter().all(|id| is_member.contains(id)))
        .flatten()
        .collect();
    let answers = members.iter().map(|id| f64::from(touching.contains(id)));
    Ok((times, answers.collect()))
}

fn contest(work: &'static str, forms: &[Walls], crowd: &Crowd, setting: Setting) -> Contest {
    let lane = |walls: &Walls| {
        let (walls, crowd) = (walls.clone(), crowd.clone());
        Lane::new(walls.name, move || play(&walls, &crowd, setting))
    };
    Contest::new(work, forms.iter().map(lane))
}

pub fn in_rooms() -> Result<Vec<Contest>, Error> {
    let (scene, forms) = (catalog::ROOMS.scene(), walls::of_rooms()?);
    let poses = |frame| {
        let moves = scene.frame(frame).moves;
        moves.iter().map(|at| Pose::at([at.x, at.y])).collect()
    };
    let crowd = Crowd {
        shape: Shape::circle(rooms::RADIUS)?,
        frames: (0..RUN).map(poses).collect(),
    };
    let (maps, unwelded) = (&forms[..3], &forms[..2]);
    Ok(vec![
        contest("rooms", &forms, &crowd, Setting::Still),
        contest("rooms-turned", maps, &crowd, Setting::Turned),
        contest("rooms-moving", unwelded, &crowd, Setting::Moving),
        contest("rooms-periodic", maps, &crowd, Setting::Periodic),
    ])
}

pub fn on_floor() -> Result<Contest, Error> {
    let cells = Vec::from_iter((0..2 * RESTING as i32).map(|x| [x, -1]));
    let unit_box = |cell: &[i32; 2]| [cell.map(|it| f64::from(it) + 0.5), [1.0; 2]];
    let boxes = Walls::boxes("unit boxes", cells.iter().map(unit_box))?;
    let forms = [
        boxes.clone(),
        Walls::tiles(&cells)?,
        Walls::tile_map(&cells)?,
        boxes.welded("welded unit boxes"),
    ];
    let crowd = Crowd::resting(Shape::rectangle(1.0, 1.0)?, |x| Pose::at([x, 0.5 - SUNK]));
    Ok(contest("floor", &forms, &crowd, Setting::Still))
}

pub fn on_hill() -> Result<[Contest; 2], Error> {
    let mut rng = Rng(1);
    let points = Vec::from_iter((0..=2 * RESTING).map(|index| {
        let x = index as f64;
        Vec2::new(x, 3.0 * (x / 7.0).sin() + rng.range(-0.02, 0.02))
    }));
    let segments = points.windows(2).map(|it| Shape::segment(it[0], it[1]));
    let forms = [
        Walls::new("segments", segments.collect::<Result<Vec<_>, _>>()?),
        Walls::new("one polyline", [Shape::polyline(&points)?]),
    ];
    let stand = |x: f64| {
        let (from, to) = (points[x as usize], points[x as usize + 1]);
        let rot = Rot::from_radians((to.y - from.y).atan());
        let ground = from + (to - from) * x.fract();
        Pose::new(ground + rot.apply([0.0, 0.5 - SUNK]), rot)
    };
    let crowds = [
        ("hill-circles", Shape::circle(0.5)?),
        ("hill-boxes", Shape::rectangle(1.0, 1.0)?),
    ];
    Ok(crowds
        .map(|(work, shape)| contest(work, &forms, &Crowd::resting(shape, stand), Setting::Still)))
}
