//! When two moving, turning shapes first touch.

use super::advance::{Approach, Arrival};
use super::cast::buried_point;
use super::motion::Moving;
use super::piece::Piece;
use super::pieces::{Portion, Roles};
use super::{Course, Hit, Motion, concave, height_above, sweep};
use crate::error::Result;
use crate::math::{Pose, Vec2, max, tolerance};
use crate::narrow::{self, Manifold};
use crate::shape::{Posed, Shape};
use crate::surface::{Edge, EdgeKind, Incidence, OneSided, Part, resting_depth};

/// In slacks. Advancement stops within one of a touch, and lets a piece sink by as much again.
const PAST_ROUNDING: f64 = 4.0;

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

/// Each pair of convex pieces is advanced on its own. The contacts of the whole shapes then tell a
/// surface from a seam.
fn turning_impact(a: Moving<'_>, b: Moving<'_>) -> Option<Hit> {
    let mut roles = Roles::new(a.start, b.start)?;
    roles.slack += tolerance::FLUSH * (a.shift.max_abs() + b.shift.max_abs());
    let (slack, is_concave) = (roles.slack, roles.convex_pieces().is_none());
    let at = |time, hit| Hit {
        fraction: Some(time),
        ..hit
    };
    let has_size = |it: Moving<'_>| it.start.shape.bounding_circle().radius > 0.0;
    let mut sunk = None;
    if is_concave {
        for contact in narrow::collide(a.start, b.start, slack)
            .iter()
            .filter(|it| !it.is_one_sided())
        {
            sunk = Some(max(sunk.unwrap_or(0.0), contact.depth()));
            if let Some(hit) = pressed_at_start(contact, [a, b], slack) {
                return Some(at(0.0, hit));
            }
        }
    }

    let approach = Approach {
        bodies: if roles.is_swapped { [b, a] } else { [a, b] },
        slack,
        is_concave,
    };
    let (mut limit, mut best) = (1.0, None::<(_, Hit)>);
    roles.search(
        limit,
        |side, bounds| approach.swept_box(side, bounds),
        |portions| {
            let backed = [0, 1].map(|side| {
                // A bare piece would meet a bare edge on both sides at once, and at no depth.
                let other = portions[1 - side].0;
                let is_bare = other.radius == 0.0 && other.corners.len() == 2;
                let has_back = |edge: &&Edge| {
                    edge.is_one_sided() || (sunk.is_some() && edge.kind == EdgeKind::Solid)
                };
                let edge = portions[side].1.filter(has_back).filter(|_| is_bare);
                edge.map(Piece::backed_edge)
            });
            let pieces = [0, 1].map(|side| backed[side].as_ref().unwrap_or(portions[side].0));
            let attempt = |allowed| {
                let impact = approach.impact(pieces, allowed, limit)?;
                let hit = roles.hit(
                    &impact.meeting,
                    impact.point + approach.bodies[1].position_at(impact.time),
                );
                let part = portions[usize::from(!roles.is_swapped)]
                    .1
                    .map_or(Part::Whole, |edge| edge.part);
                meets_fronts(&approach, portions, &impact)
                    .then_some((impact.time, Hit { part, ..hit }))
            };
            let on_surface = |(time, hit): (f64, Hit)| {
                let normal = is_concave.then(|| pressed_normal([a, b], time, &hit, slack))??;
                Some((time, Hit { normal, ..hit }))
            };
            let found = attempt(0.0).and_then(|first| match (on_surface(first), sunk) {
                // Once the seam is passed, the piece may yet be pressed deeper than the shapes began.
                (None, Some(depth)) if has_size(a) && has_size(b) => {
                    attempt(depth + PAST_ROUNDING * slack).map(|it| on_surface(it).unwrap_or(it))
                }
                (real, _) => real.or(Some(first)),
            });
            let keys = portions.map(|it| it.1.map(|edge| edge.key()));
            if let Some((time, hit)) =
                found.filter(|it| it.0 < limit || best.is_none_or(|best| keys < best.0))
            {
                (limit, best) = (time, Some((keys, at(time, hit))));
            }
            limit
        },
    );
    best.map(|(_, hit)| hit)
}

/// The contact's normal may be one of many at a corner, so a cast decides. It moves all of `a` as one
/// point does, so it holds only at that point.
fn pressed_at_start(contact: &Manifold, [a, b]: [Moving<'_>; 2], slack: f64) -> Option<Hit> {
    let has_plane = a.start.plane().or(b.start.plane()).is_some();
    pressing_points(contact, [a, b], 0.0, slack).find_map(|(point, velocity)| {
        let course = Course::new(Vec2::ZERO, velocity);
        match has_plane {
            true => sweep(a.start, velocity, b.start, 0.0),
            false => concave::cast(a.start, course, b.start, [0.0; 2], Some(point)),
        }
    })
}

/// The points of a contact at which `a` moves into `b`, each with its velocity against `b`.
fn pressing_points(
    contact: &Manifold,
    [a, b]: [Moving<'_>; 2],
    time: f64,
    slack: f64,
) -> impl Iterator<Item = (Vec2, Vec2)> {
    let points = contact.points().iter().map(|it| it.position());
    let presses = |it: Vec2| contact.normal().dot(it) > tolerance::ALONG;
    // At a pivot, the only velocity is what the turn makes of the point's rounding.
    let noise = slack * (a.turn.abs() + b.turn.abs());
    points
        .map(move |at| (at, a.velocity_at(at, time) - b.velocity_at(at, time)))
        .filter(move |(_, velocity)| velocity.max_abs() > noise)
        .filter(move |(_, velocity)| velocity.normalized().is_some_and(presses))
}

/// The normal out of `b` that is being pressed nearest to a hit.
fn pressed_normal(bodies: [Moving<'_>; 2], time: f64, hit: &Hit, slack: f64) -> Option<Vec2> {
    let [a, b] = bodies.map(|it| Posed {
        pose: Pose::new(it.position_at(time), it.rot_at(time)),
        ..it.start
    });
    let distance = |it: &Manifold| {
        it.points()
            .iter()
            .map(|it| it.position().distance(hit.point).to_bits())
            .min()
    };
    let contacts = narrow::collide(a, b, PAST_ROUNDING * slack).into_iter();
    let pressed = contacts.filter(|it| pressing_points(it, bodies, time, slack).next().is_some());
    pressed
        .min_by_key(distance)
        .map(|it| Vec2::ZERO - it.normal())
}

/// Whether the sides of both pieces let them meet so. A plane heeds no sides.
fn meets_fronts(approach: &Approach<'_>, portions: [Portion<'_>; 2], arrival: &Arrival) -> bool {
    let point = arrival.point + approach.bodies[1].position_at(arrival.time);
    let stops = |(side, sign): (usize, f64)| {
        let (own, other) = (approach.bodies[side], approach.bodies[1 - side]);
        let (edge, outline) = portions[side].1.zip(own.start.shape.exposed_edges())?;
        let edge = OneSided::of(edge, |next| outline.neighbor(edge, next))?;
        let (back, start) = (own.rot_at(arrival.time).inverse(), own.start.pose);
        let velocities = [other, own].map(|it| it.velocity_at(point, arrival.time));
        let radius = other.start.shape.bounding_circle().radius;
        let incidence = Incidence {
            normal: back.apply(arrival.meeting.normal * sign),
            heading: back.apply(velocities[0] - velocities[1]),
            depth: arrival.meeting.depth,
            resting: resting_depth(radius, PAST_ROUNDING * approach.slack),
        };
        let height = |at, up| height_above(other.start, start.apply(at), start.rot().apply(up));
        Some(edge.stops(incidence, height))
    };
    portions[1].0.endless.is_some()
        || [(0, -1.0), (1, 1.0)]
            .into_iter()
            .filter_map(stops)
            .all(|it| it)
}
