//! The earliest of the hits between two shapes' pieces.

use super::Hit;
use super::difference::Meeting;
use super::pairing::{Pairing, Portion};
use crate::math::{Vec2, max, tolerance};
use crate::narrow;
use crate::shape::Part;

/// Keeps the candidate that ranks first. Ties go to the lower keys, so the order of offers and the
/// limit of a search do not matter.
pub(super) struct Best<K> {
    rank: f64,
    held: Option<(K, Hit)>,
}

/// The keys of a mover's and a target's pieces.
pub(super) type Keys = [(Part, u32); 2];

/// The rank of a hit on a lone edge that its outline does not bear out. From a clear start it is
/// a touch all the same, so it wins unless a better one is as early but for rounding.
pub(super) fn doubtful_rank(distance: f64, slack: f64) -> f64 {
    distance * (1.0 + tolerance::ALONG) + 4.0 * slack
}

impl<K: Ord> Best<K> {
    /// Takes nothing that ranks after `limit`.
    pub(super) fn within(limit: f64) -> Self {
        Self {
            rank: limit,
            held: None,
        }
    }

    pub(super) fn rank(&self) -> f64 {
        self.rank
    }

    pub(super) fn offer(&mut self, rank: f64, key: K, hit: impl FnOnce() -> Hit) {
        let wins_tie = || self.held.as_ref().is_none_or(|(held, _)| key < *held);
        if rank < self.rank || (rank == self.rank && wins_tie()) {
            (self.rank, self.held) = (rank, Some((key, hit())));
        }
    }

    pub(super) fn hit(self) -> Option<Hit> {
        self.held.map(|(_, hit)| hit)
    }
}

impl Pairing<'_> {
    /// The hit on the caller's second shape. `point` is on the target, and `normal` out of it.
    pub(super) fn hit(
        &self,
        portions: [Portion<'_>; 2],
        meeting: &Meeting,
        point: Vec2,
        normal: Vec2,
    ) -> Hit {
        let (hit, struck) = if self.swapped {
            let point = point - meeting.normal * meeting.depth;
            (Hit::new(meeting.distance, point, -normal), portions[0])
        } else {
            (Hit::new(meeting.distance, point, normal), portions[1])
        };
        Hit {
            part: struck.key().0,
            started_inside: meeting.depth > 0.0,
            ..hit
        }
    }

    /// What the contacts say at the start. Pairs of edges cannot tell which way is out for a shape
    /// that is buried, or sunk past its middle.
    ///
    /// `velocity` is that of the caller's first shape at a point, against the second. Contacts
    /// shallower than `least_depth` are left out.
    pub(super) fn start(&self, least_depth: f64, velocity: impl Fn(Vec2) -> Vec2) -> Start {
        let [mover, target] = self.posed;
        let [a, b] = if self.swapped {
            [target, mover]
        } else {
            [mover, target]
        };
        let manifolds = narrow::collide(a, b, 0.0);
        let solid = || manifolds.iter().filter(|manifold| !manifold.is_one_sided());
        let pressing = solid()
            .filter(|manifold| manifold.depth() >= least_depth)
            .find_map(|manifold| {
                let (normal, point) = (manifold.normal(), manifold.points()[0].position());
                let direction = velocity(point).normalized()?;
                (normal.dot(direction) > tolerance::ALONG).then(|| Hit {
                    part: manifold.part_b(),
                    started_inside: manifold.depth() > self.slack,
                    ..Hit::new(0.0, point - normal * (manifold.depth() / 2.0), -normal)
                })
            });
        Start {
            depth: solid().map(|manifold| manifold.depth()).reduce(max),
            pressing,
        }
    }
}

/// How two shapes touch before they move.
#[derive(Default)]
pub(super) struct Start {
    /// The deepest overlap, if they touch.
    pub depth: Option<f64>,
    pub pressing: Option<Hit>,
}
