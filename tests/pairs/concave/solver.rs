//! Concave bodies come to rest under a small solver with warm starting, which needs every support
//! and steady feature ids.

use std::collections::HashMap;

use hitgrid::{Pose, Rot, Shape, Vec2, query};

const TIME_STEP: f64 = 1.0 / 120.0;
const SLOP: f64 = 0.002;

/// Its origin is its centroid.
struct Body {
    shape: Shape,
    pose: Pose,
    velocity: Vec2,
    spin: f64,
    /// The inverses of the mass and the inertia.
    mobility: [f64; 2],
}

fn fixed(shape: Shape) -> Body {
    Body {
        shape,
        pose: Pose::IDENTITY,
        velocity: Vec2::ZERO,
        spin: 0.0,
        mobility: [0.0; 2],
    }
}

fn loose(outline: &[[i8; 2]], at: [f64; 2], tilt: f64) -> Body {
    let points = outline.iter().map(|it| Vec2::from(it.map(f64::from)) / 4.0);
    let center = Shape::polygon(points.clone()).unwrap().centroid().unwrap();
    let shape = Shape::polygon(points.map(|it| it - center)).unwrap();
    let mobility = [1.0 / shape.area(), 1.0 / shape.second_moment()];
    Body {
        pose: Pose::new(center + at.into(), Rot::from_radians(tilt)),
        mobility,
        ..fixed(shape)
    }
}

fn push(bodies: &mut [Body], pair: [usize; 2], point: Vec2, impulse: Vec2) {
    for (index, sign) in pair.into_iter().zip([-1.0, 1.0]) {
        let body = &mut bodies[index];
        body.velocity += impulse * (sign * body.mobility[0]);
        body.spin += (point - body.pose.position()).cross(impulse) * sign * body.mobility[1];
    }
}

fn assert_comes_to_rest(mut bodies: Vec<Body>) {
    let start: Vec<Vec2> = bodies.iter().map(|it| it.pose.position()).collect();
    let (mut impulses, mut new_points) = (HashMap::new(), 0);
    for frame in 0..900 {
        bodies
            .iter_mut()
            .skip(1)
            .for_each(|it| it.velocity.y -= 10.0 * TIME_STEP);
        let mut points = Vec::new();
        for pair @ [a, b] in (0..bodies.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
            for contact in query::contacts(
                &bodies[a].shape,
                bodies[a].pose,
                &bodies[b].shape,
                bodies[b].pose,
                0.02,
            )
            .unwrap()
            {
                for point in contact.points() {
                    let kept = impulses.get(&(pair, point.feature())).copied();
                    new_points += usize::from(frame > 700 && kept.is_none());
                    let impulse: [f64; 2] = kept.unwrap_or_default();
                    push(
                        &mut bodies,
                        pair,
                        point.position(),
                        contact.normal() * impulse[0] + contact.normal().perp() * impulse[1],
                    );
                    points.push((pair, *point, contact.normal(), impulse));
                }
            }
        }
        for _ in 0..20 {
            for (pair, point, normal, impulse) in &mut points {
                let gap = point.separation();
                let bias = if gap > 0.0 {
                    gap
                } else {
                    0.1 * (gap + SLOP).min(0.0)
                } / TIME_STEP;
                for (axis, way, bias) in [(0, *normal, bias), (1, normal.perp(), 0.0)] {
                    let [a, b] =
                        pair.map(|it| (&bodies[it], point.position() - bodies[it].pose.position()));
                    let speed = |(body, arm): (&Body, Vec2)| {
                        (body.velocity + arm.perp() * body.spin).dot(way)
                    };
                    let give = |(body, arm): (&Body, Vec2)| {
                        body.mobility[0] + body.mobility[1] * arm.cross(way).powi(2)
                    };
                    let [least, most] =
                        [[0.0, f64::INFINITY], [-0.6 * impulse[0], 0.6 * impulse[0]]][axis];
                    let total = (impulse[axis]
                        - (speed(b) - speed(a) + bias) / (give(a) + give(b)))
                    .clamp(least, most);
                    push(
                        &mut bodies,
                        *pair,
                        point.position(),
                        way * (total - std::mem::replace(&mut impulse[axis], total)),
                    );
                }
            }
        }
        impulses = points
            .iter()
            .map(|it| ((it.0, it.1.feature()), it.3))
            .collect();
        for body in &mut bodies {
            body.pose = Pose::new(
                body.pose.position() + body.velocity * TIME_STEP,
                Rot::from_radians(body.spin * TIME_STEP) * body.pose.rot(),
            );
        }
    }
    for (body, start) in bodies.iter().zip(start) {
        assert!(
            body.velocity.length() < 1e-4 && body.spin.abs() < 1e-4,
            "{:?} {}",
            body.velocity,
            body.spin
        );
        assert!(
            body.pose.position().distance(start) < 0.1 && body.pose.rot().radians().abs() < 0.01,
            "{:?}",
            body.pose
        );
    }
    assert_eq!(new_points, 0);
}

const TABLE: [[i8; 2]; 8] = [
    [-4, 0],
    [-3, 0],
    [-3, 2],
    [3, 2],
    [3, 0],
    [4, 0],
    [4, 3],
    [-4, 3],
];

fn floor() -> Body {
    fixed(Shape::tiles([0.7, 1.0], (-9..9).map(|x| [x, -1])).unwrap())
}

#[test]
fn a_table_comes_to_rest() {
    assert_comes_to_rest(vec![floor(), loose(&TABLE, [0.1, 0.05], 0.03)]);
}

#[test]
fn a_plank_across_a_gap_comes_to_rest() {
    let pillars = fixed(Shape::tiles([1.0, 1.0], [[-2, -1], [1, -1]]).unwrap());
    assert_comes_to_rest(vec![
        pillars,
        loose(&[[-6, 0], [6, 0], [6, 1], [-6, 1]], [0.2, 0.05], -0.02),
    ]);
}

#[test]
fn a_stack_of_eight_u_shapes_comes_to_rest() {
    for stagger in [0.0, 0.03] {
        let stack = (0..8).map(|level| {
            loose(
                &TABLE,
                [stagger * f64::from(level % 2), 0.755 * f64::from(level)],
                0.0,
            )
        });
        assert_comes_to_rest([floor()].into_iter().chain(stack).collect());
    }
}
