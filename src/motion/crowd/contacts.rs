//! The contacts within a crowd, and the pushes that open them.

use super::Member;
use super::cells::{Cells, MARGIN};
use crate::math::{Rot, Vec2, max, min};
use crate::motion::planes::Bound;
use crate::narrow;
use crate::shape::Posed;
use crate::sweep::{Ring, with_corners};

/// As a share of the smaller radius. Two bodies that close by more are parted the way that they met,
/// since the shortest way out may be through each other.
const FAST: f64 = 1.0 / 2.0;
/// So many pushes fill the time that one takes to reach the next.
const PARTS: usize = 4;
/// In radians. Steps of it never repeat, and spread evenly at any count.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// The offset of `b` must exceed that of `a` by `least`, along the normal.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    a: u32,
    b: u32,
    normal: Vec2,
    least: f64,
    /// The part of a push that `a` takes.
    share: f64,
}

/// Two members that are near.
struct Pair<'s, 'a> {
    members: [&'s Member<'a>; 2],
    indices: [u32; 2],
    /// The whole periods to the image of the second.
    shift: Vec2,
    /// From centre to centre, before their moves.
    start: Vec2,
    /// The offset of the second, less that of the first.
    closing: Vec2,
}

pub(super) fn find(
    cells: &Cells,
    members: &[Member<'_>],
    offsets: &[Vec2],
    skin: f64,
) -> Vec<Contact> {
    let pairs = cells.pairs();
    // The spare room is never written. It makes this over half of the call's memory, so that glibc
    // keeps its heap for the next call, and does not hand it back to be faulted in again.
    let mut contacts = Vec::with_capacity(pairs.len() + 5 * members.len());
    for [one, other] in pairs {
        let (one, other) = (&cells.entries[one as usize], &cells.entries[other as usize]);
        let (i, j) = (one.member as usize, other.member as usize);
        let (a, b) = (&members[i], &members[j]);
        if !(a.is_solid && b.is_solid && a.body.allows(b.body)) {
            continue;
        }
        let pair = |shift| Pair {
            members: [a, b],
            indices: [one.member, other.member],
            shift,
            start: b.center - a.center + shift,
            closing: offsets[j] - offsets[i],
        };
        let shift =
            cells.shift(other, b.center + offsets[j]) - cells.shift(one, a.center + offsets[i]);
        let plane = pair(shift).plane_of_slow_discs(skin);
        if let Some(Bound { normal, least }) = plane.or_else(|| pair(shift).plane(skin)) {
            contacts.push(Contact {
                a: one.member,
                b: other.member,
                normal,
                least,
                share: if a.share == b.share {
                    0.5
                } else {
                    a.share / (a.share + b.share)
                },
            });
        }
    }
    contacts
}

impl Pair<'_, '_> {
    #[inline(always)]
    fn is_fast(&self) -> bool {
        let fast = FAST * min(self.members[0].radius, self.members[1].radius);
        self.closing.length_squared() > fast * fast
    }

    /// [`Pair::plane`], for the commonest case.
    #[inline(always)]
    fn plane_of_slow_discs(&self, skin: f64) -> Option<Bound> {
        let ([a, b], apart) = (self.members, self.start + self.closing);
        let squared = apart.length_squared();
        let normal = apart * (1.0 / squared.sqrt());
        let least = a.radius + b.radius + skin - normal.dot(self.start);
        (a.is_disc && b.is_disc && squared.is_normal() && !self.is_fast())
            .then_some(Bound { normal, least })
    }

    /// A bound on `closing` that keeps them a skin apart, unless they are too far apart to need one.
    #[inline(never)]
    fn plane(&self, skin: f64) -> Option<Bound> {
        let [a, b] = self.members;
        let [one, other] = [a.posed(Vec2::ZERO), b.posed(self.shift)];
        let (mut closing, radii) = (self.closing, a.radius + b.radius);
        let manifold = |closing: Vec2, margin| {
            let found = narrow::collide(one, b.posed(self.shift + closing), margin);
            found.first().map(|it| (it.normal(), it.separation()))
        };
        let (mut normal, gap) = manifold(closing, MARGIN * radii + skin)?;
        if gap < skin && self.is_fast() {
            closing = first_touch(self.start, closing, radii + skin);
            normal = manifold(closing, 2.0 * (radii + skin))?.0;
        }
        if self.start + closing == Vec2::ZERO {
            normal = (scattered(self.indices[1]) - scattered(self.indices[0])).normalized()?;
        }
        let origins = other.pose.position() - one.pose.position();
        let least = reach(one, normal) + reach(other, -normal) + skin - normal.dot(origins);
        Some(Bound { normal, least })
    }
}

/// The part of a move from `start` that brings it within `radius` of the origin, or else nearest.
fn first_touch(start: Vec2, by: Vec2, radius: f64) -> Vec2 {
    let (length, way) = (by.length(), by / by.length());
    let half_chord = max(radius * radius - way.cross(start) * way.cross(start), 0.0).sqrt();
    way * min(max(-way.dot(start) - half_chord, 0.0), length)
}

/// Bodies on one spot part as if they stood on these points, which fill a disc evenly.
fn scattered(member: u32) -> Vec2 {
    let count = f64::from(member);
    Rot::from_radians(GOLDEN_ANGLE * count).apply([(count + 0.5).sqrt(), 0.0])
}

/// How far a convex shape reaches from its origin along a unit vector.
fn reach(Posed { shape, pose }: Posed<'_>, direction: Vec2) -> f64 {
    let (radius, local) = (shape.radius(), pose.rot().inverse().apply(direction));
    with_corners(shape, |corners| Ring { corners, radius }.reach(local))
}

/// One Gauss-Seidel round. A contact waits for the one before, with which it shares a body, so it goes
/// through several parts of the list at once.
pub(super) fn push_apart(contacts: &[Contact], offsets: &mut [Vec2]) {
    let mut push = |it: &Contact| {
        let (a, b) = (offsets[it.a as usize], offsets[it.b as usize]);
        let push = it.normal * max(it.least - it.normal.dot(b - a), 0.0);
        let (a, b) = (a - push * it.share, b + push * (1.0 - it.share));
        (offsets[it.a as usize], offsets[it.b as usize]) = (a, b);
    };
    let length = contacts.len() / PARTS;
    let parts: [_; PARTS] = std::array::from_fn(|it| &contacts[it * length..][..length]);
    for index in 0..length {
        parts.iter().for_each(|part| push(&part[index]));
    }
    contacts[PARTS * length..].iter().for_each(push);
}
