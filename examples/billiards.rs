//! A break shot, with impulses worked out from the contacts. Prints where the balls come to rest.

use hitgrid::{Body, BodyId, Error, Pose, Shape, Vec2, World};

// In metres and seconds.
const RADIUS: f64 = 0.028;
const TIME_STEP: f64 = 0.001;
const ROLLING_DECELERATION: f64 = 0.15;
const RESTITUTION: f64 = 0.93;

struct Ball {
    id: BodyId,
    velocity: Vec2,
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let edge = |x: f64, y: f64| [[-x, -y], [x, -y], [x, y], [-x, y]];
    let cushions = Shape::polygon_with_holes(edge(1.4, 0.8), [edge(1.27, 0.635)])?;
    world.insert(Body::fixed(cushions, Pose::IDENTITY))?;

    let rack = (0..5)
        .flat_map(|row| (0..=row).map(move |place| [f64::from(row), f64::from(2 * place - row)]));
    let rack =
        rack.map(|[row, across]| Vec2::new(0.6 + 1.74 * RADIUS * row, 1.005 * RADIUS * across));
    let mut balls = Vec::new();
    for position in std::iter::once(Vec2::new(-0.6, 0.01)).chain(rack) {
        let id = world.insert(Body::new(Shape::circle(RADIUS)?, Pose::at(position)))?;
        balls.push(Ball {
            id,
            velocity: Vec2::ZERO,
        });
    }
    balls[0].velocity = Vec2::new(6.0, -0.04);

    let (mut seconds, mut bounces) = (0.0, 0);
    while balls.iter().any(|ball| ball.velocity != Vec2::ZERO) {
        for ball in &mut balls {
            world.translate(ball.id, ball.velocity * TIME_STEP)?;
            let speed = (ball.velocity.length() - ROLLING_DECELERATION * TIME_STEP).max(0.0);
            ball.velocity = ball.velocity.normalized().unwrap_or_default() * speed;
        }
        for contact in &world.step() {
            // The cushions are not among the balls, and take no share of an impulse.
            let [a, b] =
                [contact.a(), contact.b()].map(|id| balls.iter().position(|ball| ball.id == id));
            let velocity =
                |ball: Option<usize>| ball.map_or(Vec2::ZERO, |ball| balls[ball].velocity);
            let closing = (velocity(a) - velocity(b)).dot(contact.normal()).max(0.0);
            let share = if a.is_some() && b.is_some() { 0.5 } else { 1.0 };
            for (ball, away) in [(a, -contact.normal()), (b, contact.normal())] {
                let Some(ball) = ball.map(|ball| &mut balls[ball]) else {
                    continue;
                };
                ball.velocity += away * (share * (1.0 + RESTITUTION) * closing);
                world.translate(ball.id, away * (share * contact.depth()))?;
            }
            bounces += u32::from(closing > 0.0);
        }
        seconds += TIME_STEP;
    }

    println!("at rest after {seconds:.1} s and {bounces} bounces");
    for (number, pose) in balls
        .iter()
        .filter_map(|ball| world.pose(ball.id))
        .enumerate()
    {
        println!(
            "ball {number:2}: ({:6.3}, {:6.3})",
            pose.position().x,
            pose.position().y
        );
    }
    Ok(())
}
