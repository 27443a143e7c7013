//! The chase of the `horde` example, with 5,000 enemies, against Box2D with dynamic circles.
//!
//! Each engine is timed from the wanted moves to the moves that were made. Box2D takes them as
//! velocities, at 60 steps a second with the 4 substeps that its docs advise. Its walls are merged
//! into few boxes, and its circles have no friction and do not turn.

use boxdd_sys::ffi::*;
use hitgrid::{Body, Mover, Pose, Shape, Vec2, World};

use crate::chase::{self, RADIUS};
use crate::engines::Entrant;
use crate::heat::{on_threads, seconds_for};
use crate::options::{Options, Suite};
use crate::scenes::rooms;
use crate::score::{self, Score};
use crate::table::{count, figure, ratio};

const ENEMIES: usize = 5_000;
const FRAMES: usize = 900;
const ROUNDS: usize = 3;
const SKIN: f64 = 0.01;
const STEPS_A_SECOND: f64 = 60.0;
const SUBSTEPS: i32 = 4;

/// Keeps the best time yet of each frame.
fn play(best: &mut [f64], mut advance: impl FnMut(&[Vec2]) -> Vec<Vec2>) -> Score {
    let mut best = best.iter_mut();
    score::play(chase::places(ENEMIES), FRAMES, &mut |wanted| {
        let mut made = Vec::new();
        let seconds = seconds_for(|| made = advance(wanted));
        best.next().into_iter().for_each(|it| *it = it.min(seconds));
        made
    })
}

fn ours(best: &mut [f64]) -> Result<Score, hitgrid::Error> {
    let (mut world, mover, shape) = (World::new(), Mover::new(SKIN)?, Shape::circle(RADIUS)?);
    world.insert(Body::fixed(
        Shape::tiles([1.0, 1.0], chase::cells(true))?,
        Pose::IDENTITY,
    ))?;
    let insert = |at| world.insert(Body::new(shape.clone(), Pose::at(at)));
    let ids = (chase::places(ENEMIES).into_iter().map(insert)).collect::<Result<Vec<_>, _>>()?;
    Ok(play(best, |wanted| {
        mover
            .move_crowd(&mut world, &ids, wanted)
            .expect("valid moves")
    }))
}

fn theirs(best: &mut [f64]) -> Score {
    let vector = |it: Vec2| {
        let [x, y] = it.to_f32();
        b2Vec2 { x, y }
    };
    // Every id is of this world, which lives to the end, and no pointer outlives its call.
    unsafe {
        let (mut def, mut body, mut shape) =
            (b2DefaultWorldDef(), b2DefaultBodyDef(), b2DefaultShapeDef());
        (def.gravity, def.workerCount) = (vector(Vec2::ZERO), rayon::current_num_threads() as i32);
        shape.material.friction = 0.0;
        let world = b2CreateWorld(&def);
        for [center, [width, height]] in rooms::merged_boxes() {
            body.position = vector(center.into());
            let wall = b2MakeBox(width as f32 / 2.0, height as f32 / 2.0);
            b2CreatePolygonShape(b2CreateBody(world, &body), &shape, &wall);
        }
        b2World_RebuildStaticTree(world);
        (body.type_, body.motionLocks.angularZ) = (b2BodyType_b2_dynamicBody, true);
        let circle = b2Circle {
            center: vector(Vec2::ZERO),
            radius: RADIUS as f32,
        };
        let mut enemies = Vec::from_iter(chase::places(ENEMIES).into_iter().map(|at| {
            body.position = vector(at);
            let id = b2CreateBody(world, &body);
            b2CreateCircleShape(id, &shape, &circle);
            (id, at)
        }));
        let score = play(best, |wanted| {
            for (&(id, _), &by) in enemies.iter().zip(wanted) {
                b2Body_SetLinearVelocity(id, vector(by * STEPS_A_SECOND));
            }
            b2World_Step(world, (1.0 / STEPS_A_SECOND) as f32, SUBSTEPS);
            let made = |(id, at): &mut (b2BodyId, Vec2)| {
                let b2Vec2 { x, y } = b2Body_GetPosition(*id);
                Vec2::from([x, y]) - std::mem::replace(at, [x, y].into())
            };
            enemies.iter_mut().map(made).collect()
        });
        b2DestroyWorld(world);
        score
    }
}

pub fn run(options: &Options) -> Vec<String> {
    println!(
        "\n## A chase of {} enemies (mean frame, ms)\n",
        count(ENEMIES)
    );
    println!(
        "| Engine | Threads | Time | In walls | Median overlap | 99th percentile | Jitter | Arrived | Lead |"
    );
    println!("|---|{}", "--:|".repeat(8));
    let entrants = options.entrants(Suite::Crowd);
    for &threads in &options.threads {
        let mut lanes = vec![(vec![f64::INFINITY; FRAMES], Score::default()); entrants.len()];
        for _ in 0..ROUNDS {
            for (&entrant, (best, score)) in entrants.iter().zip(&mut lanes) {
                *score = on_threads(threads, || match entrant {
                    Entrant::Hitgrid => ours(best).expect("a valid level"),
                    _ => theirs(best),
                });
            }
        }
        let times = Vec::from_iter(
            lanes
                .iter()
                .map(|it| 1e3 * it.0.iter().sum::<f64>() / FRAMES as f64),
        );
        for ((entrant, (_, score)), &time) in entrants.iter().zip(lanes).zip(&times) {
            let [median, tail, jitter] =
                [score.overlaps[0], score.overlaps[1], score.jitter].map(|it| 100.0 * it);
            let lead = times
                .get(1)
                .filter(|_| entrant.is_ours())
                .map(|it| it / time);
            println!(
                "| {} | {threads} | {} | {} | {median:.1}% | {tail:.1}% | {jitter:.1}% | {} | {} |",
                entrant.name(),
                figure(time),
                count(score.in_walls),
                count(score.arrived),
                ratio(lead),
            );
        }
    }
    Vec::new()
}
