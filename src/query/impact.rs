//! When two moving, turning shapes first touch.

use super::advance::{Approach, Impact};
use super::best::{Best, Start};
use super::cast::buried_point;
use super::motion::Moving;
use super::pairing::{Judged, Pairing, Portion, judge};
use super::{Hit, Motion, sweep};
use crate::error::Result;
use crate::math::{Pose, Vec2, tolerance};
use crate::shape::Shape;

/// When two shapes first touch, as each moves and turns.
///
/// The hit's [fraction](Hit::fraction) is the time, from 0 to 1. Its point and normal are on `b`
/// where it then is, and its distance is how far the origin of `a` has gone. Shapes that start in
/// touch hit when they press deeper, as in [`cast_shape`](super::cast_shape).
///
/// If neither shape turns, or only a circle does, the answer is in closed form. Otherwise it is
/// found in a bounded number of rounds, and is early if it is off at all. Two limits then apply: a
/// shape that starts sunk into another may sink as deep again elsewhere before it hits, and one that
/// passes through a one-sided edge is not stopped if it swings back onto that edge.
///
/// ```
/// use hitgrid::query::{self, Motion};
/// use hitgrid::{Pose, Rot, Shape};
///
/// let (bat, ball) = (Shape::segment([0.0, 0.0], [4.0, 0.0])?, Shape::circle(1.0)?);
/// let swing = Motion::new(Pose::IDENTITY, Pose::new([0.0, 0.0], Rot::from_degrees(120.0)));
/// let hit = query::time_of_impact(&bat, swing, &ball, Motion::still(Pose::at([0.0, 2.0])))?;
/// assert!((hit.unwrap().fraction().unwrap() - 0.5).abs() < 1e-12);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose is not finite or is past the limit.
pub fn time_of_impact(
    a: &Shape,
    motion_a: Motion,
    b: &Shape,
    motion_b: Motion,
) -> Result<Option<Hit>> {
    Ok(impact(Moving::new(a, motion_a)?, Moving::new(b, motion_b)?))
}

/// [`time_of_impact`]. The hit always has a fraction.
pub(crate) fn impact(a: Moving<'_>, b: Moving<'_>) -> Option<Hit> {
    let translation = a.shift - b.shift;
    let hit = if a.turn == 0.0 && b.turn == 0.0 {
        let hit = sweep(a.start, translation, b.start, f64::INFINITY)?;
        Hit {
            point: hit.point + b.shift * hit.fraction?,
            ..hit
        }
    } else {
        buried_point(a.start, translation, b.start).or_else(|| turning_impact(a, b))?
    };
    Some(Hit {
        distance: a.shift.length() * hit.fraction?,
        ..hit
    })
}

fn turning_impact(a: Moving<'_>, b: Moving<'_>) -> Option<Hit> {
    let mut pairing = Pairing::new(a.start, b.start)?;
    pairing.slack += tolerance::FLUSH * (a.shift.magnitude() + b.shift.magnitude());
    let start = match pairing.is_concave() {
        true => pairing.start(0.0, |point| {
            a.velocity_at(point, 0.0) - b.velocity_at(point, 0.0)
        }),
        false => Start::default(),
    };
    let at = |time, hit| Hit {
        fraction: Some(time),
        ..hit
    };
    if let Some(hit) = start.pressing {
        return Some(at(0.0, hit));
    }
    let approach = Approach {
        bodies: if pairing.swapped { [b, a] } else { [a, b] },
        slack: pairing.slack,
    };
    let mut best = Best::within(1.0);
    pairing.search(
        1.0,
        |side, bounds| approach.probe(side, bounds),
        |portions| {
            if let Some(found) = real_impact(&approach, portions, start.depth, best.rank()) {
                let (
                    Impact {
                        time,
                        meeting,
                        point,
                    },
                    judged,
                ) = found;
                let key = (judged.at_seam, portions.map(|portion| portion.key()));
                let point = point + approach.bodies[1].position_at(time);
                best.offer(time, key, || {
                    at(time, pairing.hit(portions, &meeting, point, judged.normal))
                });
            }
            best.rank()
        },
    );
    best.hit()
}

/// The impact of two pieces, unless it is with a seam. `sunk` is how deep the shapes started, if
/// they were in touch.
fn real_impact(
    approach: &Approach<'_>,
    portions: [Portion<'_>; 2],
    sunk: Option<f64>,
    limit: f64,
) -> Option<(Impact, Judged)> {
    let attempt = |allowed| {
        let impact = approach.impact(portions.map(|portion| portion.piece), allowed, limit)?;
        let judged = judge_impact(approach, portions, &impact);
        Some((impact, judged))
    };
    let (impact, judged) = match (attempt(0.0)?, sunk) {
        ((_, None), _) if portions.iter().any(Portion::is_one_sided) => return None,
        // The piece may yet be pressed, once the seam is passed.
        ((_, None), Some(depth)) => attempt(depth + 4.0 * approach.slack)?,
        (first, _) => first,
    };
    let doubtful = Judged {
        normal: impact.meeting.normal,
        at_seam: true,
    };
    Some((impact, judged.unwrap_or(doubtful)))
}

fn judge_impact(
    approach: &Approach<'_>,
    portions: [Portion<'_>; 2],
    impact: &Impact,
) -> Option<Judged> {
    let ([mover, target], time) = (approach.bodies, impact.time);
    let poses = [
        Pose::new(approach.offset_at(time), mover.rot_at(time)),
        Pose::new(Vec2::ZERO, target.rot_at(time)),
    ];
    let point = impact.point + target.position_at(time);
    let velocity = mover.velocity_at(point, time) - target.velocity_at(point, time);
    let direction = velocity.normalized().unwrap_or_default();
    judge(
        portions,
        poses,
        &impact.meeting,
        direction,
        2.0 * approach.slack,
    )
}
