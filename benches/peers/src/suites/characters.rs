//! A thousand characters that run and jump through a level, against rapier's controller.
//!
//! Both get the same level, with one-way platforms made solid, and their characters pass through
//! each other. hitgrid's time takes in moving its bodies; rapier's characters have no colliders.

use std::error::Error;
use std::path::Path;

use hitgrid::draw::{self, Drawing};
use hitgrid::level::{self, Level, Role};
use hitgrid::{Body, BodyId, Character, Filter, Pose, QueryFilter, Shape, ShapeView, Vec2, World};
use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude as rapier;

use crate::engines::{Rapier, vector};
use crate::heat::{on_threads, seconds_for};
use crate::scenes::rng::Rng;
use crate::table::{figure, ratio};

const CHARACTERS: usize = 1_000;
const FRAMES: u32 = 300;
const ROUNDS: usize = 3;

// In tiles and frames.
const HALF_HEIGHT: f64 = 0.15;
const RADIUS: f64 = 0.3;
const SKIN: f64 = 0.01;
const STEP_HEIGHT: f64 = 0.3;
const MAX_SLOPE: f64 = 0.87;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Plays every frame. `advance` moves one character and says whether it is on the ground. Returns
/// the seconds for a frame, and the share of the moves that ended on the ground.
fn play(mut advance: impl FnMut(usize, Vec2) -> bool) -> [f64; 2] {
    let (mut rng, mut grounded) = (Rng(2), 0);
    let mut states = vec![(Vec2::ZERO, false); CHARACTERS];
    let seconds = seconds_for(|| {
        for _ in 0..FRAMES {
            for (index, (velocity, stands)) in states.iter_mut().enumerate() {
                let luck = rng.range(0.0, 1.0);
                if luck < 0.03 {
                    velocity.x = if luck < 0.015 { 0.12 } else { -0.12 };
                }
                velocity.y = match *stands {
                    true if luck > 0.98 => 0.28,
                    true => -0.012,
                    false => (velocity.y - 0.012).max(-0.6),
                };
                *stands = advance(index, *velocity);
                grounded += u32::from(*stands);
            }
        }
    });
    [seconds, f64::from(grounded) / CHARACTERS as f64].map(|it| it / f64::from(FRAMES))
}

/// The level, scaled to tiles of size 1, and free places a little above its ground.
fn load(path: &Path, shape: &Shape) -> Outcome<(World, Vec<Vec2>)> {
    let mut names = path.to_str().ok_or("the path is not UTF-8")?.split('#');
    let (path, solid) = (names.next().unwrap_or_default(), Vec::from_iter(names));
    let roles =
        |item: &level::Item| match solid.contains(&item.layer()) || solid.contains(&item.class()) {
            true => Role::Solid,
            false => Role::Ignored,
        };
    let options = level::Options::new()
        .with_y_up()
        .with_depth(0)
        .with_filter(Filter::new(1, u64::MAX));
    let options = if solid.is_empty() {
        options
    } else {
        options.with_roles(&roles)
    };
    let mut in_pixels = World::new();
    Level::load(path, &mut in_pixels, options)?;
    let tile = in_pixels
        .bodies()
        .find_map(|body| match body.shape().view() {
            ShapeView::TileMap { set, .. } => Some(set.tile_size().y),
            _ => None,
        });
    let mut world = World::new();
    let level = Level::load(
        path,
        &mut world,
        options.with_scale(1.0 / tile.ok_or("the level has no tiles")?)?,
    )?;
    let (bounds, mut rng) = (level.bounds().ok_or("the level is empty")?, Rng(1));
    let is_blocked =
        |at: Vec2| world.touches_any(shape, Pose::at(at), QueryFilter::new()) != Ok(false);
    let places = (0..1_000 * CHARACTERS).map(|_| {
        let size = bounds.size();
        bounds.min() + Vec2::new(rng.range(0.0, size.x), rng.range(0.0, size.y))
    });
    let places = places
        .filter(|&at| !is_blocked(at) && is_blocked(at - Vec2::Y))
        .take(CHARACTERS);
    let places = Vec::from_iter(places);
    match places.len() {
        CHARACTERS => Ok((world, places)),
        _ => Err("the level has too little ground".into()),
    }
}

fn ours(level: &World, shape: &Shape, places: &[Vec2]) -> Outcome<[f64; 2]> {
    let mut world = level.clone();
    let body = |&at: &Vec2| Body::new(shape.clone(), Pose::at(at)).with_filter(Filter::new(2, 1));
    let ids: Vec<BodyId> = places
        .iter()
        .map(|at| world.insert(body(at)))
        .collect::<Result<_, _>>()?;
    let character = Character::new(Vec2::Y, SKIN)?
        .with_max_slope(MAX_SLOPE)?
        .with_step_height(STEP_HEIGHT)?
        .with_snap_distance(STEP_HEIGHT)?;
    let mut characters = vec![character; CHARACTERS];
    world.step();
    Ok(play(|index, wanted| {
        let moved = characters[index].move_body(&mut world, ids[index], wanted);
        moved.expect("a valid move").ground().is_some()
    }))
}

/// The level's outline, with edges that go straight on joined.
fn outline(level: &World) -> Vec<[Vec2; 2]> {
    let drawing = Drawing::new(level, [].iter(), draw::Options::new());
    let mut edges = Vec::from_iter(drawing.lines().iter().map(|line| [line.a(), line.b()]));
    let mut joined = Vec::new();
    while let Some([mut a, mut b]) = edges.pop() {
        let goes_on = |[p, q]: &[Vec2; 2], a: Vec2, b: Vec2| {
            (*p == b || *q == a) && (*q - *p).cross(b - a) == 0.0 && (*q - *p).dot(b - a) > 0.0
        };
        while let Some(index) = edges.iter().position(|it| goes_on(it, a, b)) {
            let [p, q] = edges.swap_remove(index);
            (a, b) = if p == b { (a, q) } else { (p, b) };
        }
        joined.push([a, b]);
    }
    joined
}

fn theirs(edges: &[[Vec2; 2]], as_polyline: bool, places: &[Vec2]) -> [f64; 2] {
    let point = |at: Vec2| vector(at.into());
    let engine = Rapier::of_colliders(match as_polyline {
        true => {
            let vertices = edges.iter().flatten().copied().map(point).collect();
            let indices = (0..edges.len() as u32)
                .map(|it| [2 * it, 2 * it + 1])
                .collect();
            vec![rapier::ColliderBuilder::polyline(vertices, Some(indices))]
        }
        false => (edges
            .iter()
            .map(|&[a, b]| rapier::ColliderBuilder::segment(point(a), point(b))))
        .collect(),
    });
    let length = |it: f64| CharacterLength::Absolute(it as f32);
    let controller = KinematicCharacterController {
        offset: length(SKIN),
        autostep: Some(CharacterAutostep {
            max_height: length(STEP_HEIGHT),
            min_width: length(SKIN),
            include_dynamic_bodies: false,
        }),
        max_slope_climb_angle: MAX_SLOPE as f32,
        min_slope_slide_angle: MAX_SLOPE as f32,
        snap_to_ground: Some(length(STEP_HEIGHT)),
        ..KinematicCharacterController::default()
    };
    let (queries, capsule) = (
        engine.queries(),
        rapier::Capsule::new_y(HALF_HEIGHT as f32, RADIUS as f32),
    );
    let mut positions = Vec::from_iter(places.iter().copied().map(point));
    play(|index, wanted| {
        let pose = rapier::Pose::from_translation(positions[index]);
        let moved =
            controller.move_shape(1.0 / 60.0, &queries, &capsule, &pose, point(wanted), |_| {});
        positions[index] += moved.translation;
        moved.grounded
    })
}

fn race(path: &Path) -> Outcome<()> {
    let shape = Shape::capsule([0.0, -HALF_HEIGHT], [0.0, HALF_HEIGHT], RADIUS)?;
    let (level, places) = load(path, &shape)?;
    let (edges, mut best) = (outline(&level), [[f64::INFINITY, 0.0]; 3]);
    for _ in 0..ROUNDS {
        let round = [
            ours(&level, &shape, &places)?,
            theirs(&edges, true, &places),
            theirs(&edges, false, &places),
        ];
        for (best, [seconds, grounded]) in best.iter_mut().zip(round) {
            *best = [seconds.min(best[0]), grounded];
        }
    }
    let cells = best
        .map(|[seconds, grounded]| format!("{} ({:.0}%)", figure(1e3 * seconds), 100.0 * grounded));
    let lead = ratio(Some(best[1][0].min(best[2][0]) / best[0][0]));
    let name = path.file_name().unwrap_or_default().display();
    println!("| {name} | {} | {lead} |", cells.join(" | "));
    Ok(())
}

/// With no levels, it takes the platformer example's.
pub fn run(levels: &[std::path::PathBuf]) -> Result<Vec<String>, String> {
    let default = [Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../examples/platformer/level.tmx#Terrain#wall")];
    println!("\n## 1,000 characters (mean frame, ms, and the share on the ground)\n");
    println!(
        "| Level | hitgrid | rapier, one polyline | rapier, segments | Lead |\n|---|--:|--:|--:|--:|"
    );
    for path in if levels.is_empty() { &default } else { levels } {
        on_threads(1, || race(path)).map_err(|error| error.to_string())?;
    }
    Ok(Vec::new())
}
