//! A shape moving in a straight line against one that stays still.

use super::best::{Best, Keys, doubtful_rank};
use super::course::Course;
use super::difference::{Difference, Manner};
use super::pairing::{Pairing, Portion, judge, judge_corner};
use super::probe::Probe;
use super::{Hit, Ray, trace};
use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, check, min};
use crate::shape::{Form, Posed, Shape};

/// Where `a`, moving by `translation` without turning, first touches `b`.
///
/// - Shapes that start in touch, at any depth, hit at 0 if the move goes into the surface, and not
///   if it goes along or away. Other stretches of a concave shape can still be hit further on.
/// - A first touch that only brushes past is a hit, with its normal square to the move.
/// - A point that starts inside `b` hits at 0, as a ray does.
/// - A one-sided edge is hit only from its front, and not by a shape that starts part way through.
/// - Two lines or half-planes that no move can part never hit.
///
/// ```
/// use hitgrid::{Pose, Shape, query};
///
/// let (ball, floor) = (Shape::circle(0.5)?, Shape::rectangle(20.0, 1.0)?);
/// let cast = |from, by| query::cast_shape(&ball, Pose::at(from), by, &floor, Pose::IDENTITY);
/// assert_eq!(cast([0.0, 3.0], [0.0, -8.0])?.map(|hit| hit.distance()), Some(2.0));
/// assert_eq!(cast([0.0, 1.0], [5.0, 0.0])?, None);
/// # Ok::<(), hitgrid::Error>(())
/// ```
///
/// # Errors
/// If a pose or the translation is not finite or is past the limit.
pub fn cast_shape(
    a: &Shape,
    pose_a: Pose,
    translation: impl Into<Vec2>,
    b: &Shape,
    pose_b: Pose,
) -> Result<Option<Hit>> {
    let (a, b) = (Posed::new(a, pose_a)?, Posed::new(b, pose_b)?);
    let translation = check::point("a coordinate of the translation", translation)?;
    Ok(sweep(a, translation, b, f64::INFINITY))
}

/// [`cast_shape`], leaving out a hit farther than `limit`. The limit changes nothing in a hit.
pub(crate) fn sweep(a: Posed<'_>, translation: Vec2, b: Posed<'_>, limit: f64) -> Option<Hit> {
    let length = translation.length();
    if let Some(hit) = buried_point(a, translation, b) {
        return Some(hit);
    }
    if length == 0.0 {
        return None;
    }
    Some(sweep_along(a, translation, b, min(limit, length))?.along(length))
}

/// A moving point is a ray, so from inside it hits at once, whichever way it goes.
pub(super) fn buried_point(a: Posed<'_>, translation: Vec2, b: Posed<'_>) -> Option<Hit> {
    if !matches!(a.shape.form, Form::Disc(0.0)) {
        return None;
    }
    let ray = Ray::unchecked(a.pose.position(), translation, 0.0);
    trace(&ray, b, 0.0).filter(Hit::started_inside)
}

/// The first hit within `limit` along a direction. It has no fraction.
pub(super) fn sweep_along(a: Posed<'_>, direction: Vec2, b: Posed<'_>, limit: f64) -> Option<Hit> {
    let pairing = &Pairing::new(a, b)?;
    let [mover, target] = pairing.posed.map(|posed| posed.pose.position());
    let sign = if pairing.swapped { -1.0 } else { 1.0 };
    // Ranks run behind distances.
    let reach = doubtful_rank(limit, pairing.slack);
    let mut sweep = Sweep {
        pairing,
        course: Course::new(mover - target, direction * sign),
        strike: Best::within(reach),
        graze: Best::within(reach),
        doubtful: Best::within(reach),
        began_in_touch: false,
    };
    let course = sweep.course;
    let probe = |side, bounds| probe(pairing, &course, side, bounds);
    pairing.search(reach, probe, |portions| {
        sweep.visit(portions);
        sweep.strike.rank()
    });
    sweep.finish(direction).filter(|hit| hit.distance <= limit)
}

/// How a box of the other shape moves through the space of `side`, with distance for time.
fn probe(pairing: &Pairing<'_>, course: &Course, side: usize, bounds: Bounds) -> Probe {
    let (own, other) = (pairing.posed[side].pose, pairing.posed[1 - side].pose);
    let back = own.rot().inverse();
    let seen = bounds.posed(Pose::new(
        own.apply_inverse(other.position()),
        back * other.rot(),
    ));
    let sign = if side == 1 { 1.0 } else { -1.0 };
    Probe::new(
        seen.center(),
        seen.size() / 2.0,
        back.apply(course.unit() * sign),
    )
}

/// What the pairs of pieces have shown so far.
struct Sweep<'a> {
    pairing: &'a Pairing<'a>,
    course: Course,
    strike: Best<Keys>,
    graze: Best<Keys>,
    /// Meetings that the outlines deny, which count only from a clear start.
    doubtful: Best<Keys>,
    began_in_touch: bool,
}

impl Sweep<'_> {
    fn visit(&mut self, portions: [Portion<'_>; 2]) -> Option<()> {
        let (pairing, course, slack) = (self.pairing, &self.course, self.pairing.slack);
        let [mover, target] = pairing.posed.map(|posed| posed.pose);
        let difference = Difference::new(
            &portions[0].piece.turned(mover.rot()),
            &portions[1].piece.turned(target.rot()),
        );
        let meeting = difference.meet(course, slack)?;
        let is_later = matches!(
            meeting.manner,
            Manner::Strikes | Manner::Spears | Manner::Grazes | Manner::Skims
        );
        self.began_in_touch |= !is_later;
        if meeting.distance > self.strike.rank() {
            return None;
        }
        let poses = [
            Pose::new(course.at(meeting.distance), mover.rot()),
            Pose::new(Vec2::ZERO, target.rot()),
        ];
        let judged =
            if is_later || (meeting.manner != Manner::Leaves && course.opposes(meeting.normal)) {
                judge(portions, poses, &meeting, course.unit(), slack)
            } else if meeting.depth == 0.0 {
                judge_corner(portions, poses, course.unit(), slack)
            } else {
                None
            };
        let normal = judged.map_or(meeting.normal, |judged| judged.normal);
        let (distance, skims) = (meeting.distance, meeting.manner == Manner::Skims);
        // Of hits that only rounding parts, a plain one says the most and a graze the least.
        let (at_seam, opposed) = (judged.map(|judged| judged.at_seam), course.opposes(normal));
        let (best, rank) = match (at_seam, opposed) {
            // A point that slides into an inside corner may be a hair under the wall's foot.
            (Some(true), true) if skims => (&mut self.strike, doubtful_rank(distance, slack)),
            _ if skims => return None,
            (Some(false), true) => (&mut self.strike, distance),
            (Some(true), true) => (&mut self.strike, distance + slack),
            _ if !is_later => return None,
            (Some(_), false) => (&mut self.graze, distance + 2.0 * slack),
            (None, _) if portions.iter().any(Portion::is_one_sided) => return None,
            (None, _) => (&mut self.doubtful, doubtful_rank(distance, slack)),
        };
        best.offer(rank, portions.map(|portion| portion.key()), || {
            // When swapped, it is the mover that stays still.
            let moved = if pairing.swapped {
                meeting.distance
            } else {
                0.0
            };
            let point = difference.touched(course, &meeting) - course.unit() * moved;
            pairing.hit(portions, &meeting, point + target.position(), normal)
        });
        Some(())
    }

    fn finish(self, direction: Vec2) -> Option<Hit> {
        let graze_is_first = self.graze.rank() < self.strike.rank();
        let doubtful_is_first = self.doubtful.rank() < min(self.graze.rank(), self.strike.rank());
        let strike = self.strike.hit();
        let mut began_in_touch = self.began_in_touch;
        if self.pairing.is_concave() && strike.is_none_or(|hit| hit.distance > 0.0) {
            let start = self.pairing.start(2.0 * self.pairing.slack, |_| direction);
            if start.pressing.is_some() {
                return start.pressing;
            }
            began_in_touch |= start.depth.is_some();
        }
        // A shape that is sliding along another brushes every edge on its way.
        if began_in_touch {
            return strike;
        }
        let (graze, doubtful) = (self.graze.hit(), self.doubtful.hit());
        if doubtful_is_first {
            doubtful
        } else if graze_is_first {
            graze
        } else {
            strike.or(graze).or(doubtful)
        }
    }
}
