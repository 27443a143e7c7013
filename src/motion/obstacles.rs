//! The obstacles about a moving shape, gathered once for many small questions. Places are offsets
//! from where the shape starts, and a cast stops a clearance short of what it hits.

use smallvec::SmallVec;

use super::Surface;
use super::obstacle::{GRAZE, Obstacle, Separation};
use super::piece::Piece;
use super::planes::Skin;
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::Posed;
use crate::{BodyId, BodyRef, QueryFilter, World};

/// As a share of the shape's size. One-sided edges that are this near to one line are one platform.
const SAME_LINE: f64 = 1.0 / 16.0;

pub(crate) type Touches = SmallVec<[Touch; 4]>;

pub(crate) struct Obstacles<'a> {
    world: &'a World,
    filter: QueryFilter<'a>,
    pub origin: Vec2,
    /// The moving shape's pieces, mirrored through its origin.
    reflected: SmallVec<[Piece; 1]>,
    /// Of the moving shape, about its origin.
    bounds: Bounds,
    pub skin: Skin,
    outlook: Outlook,
    /// In order of id.
    pub bodies: SmallVec<[(BodyRef<'a>, Pose); 8]>,
    /// The offsets for which `bodies` is complete.
    watched: Bounds,
    list: Vec<Obstacle>,
    /// The offsets for which `list` is complete.
    covered: Bounds,
    passages: Passages,
}

pub(crate) type Passages = SmallVec<[Passage; 2]>;

/// The line of a one-sided edge that is being dropped through, in its body's own space. No one-sided
/// edge on that line is an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Passage {
    body: BodyId,
    point: Vec2,
    front: Vec2,
}

/// What a character adds to a mover's view. The default adds nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook {
    pub up: Vec2,
    /// The open end of a one-sided edge pushes only along normals with this much of `up`.
    pub least_rise: f64,
    /// Obstacles are gathered this far beyond what is asked about.
    pub margin: f64,
    /// Bodies are listed this far beyond that.
    pub watch: f64,
}

/// An obstacle as it is seen from some place.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub surface: Surface,
    pub gap: f64,
    /// The radius of the path about a corner. It is infinite beside a face.
    pub curve: f64,
    /// The front of a one-sided edge.
    pub front: Option<Vec2>,
    /// How far up the piece reaches, from where the shape starts.
    pub top: f64,
    /// It holds until more obstacles are gathered.
    index: usize,
}

impl Touch {
    /// A slide along it, and the share of `along` that this is. A tangent soon leaves a corner, so
    /// the slide is cut short there, for the caller to aim again.
    pub(crate) fn round_corner(&self, along: Vec2) -> (Vec2, f64) {
        let share = min(self.curve / 2.0 / along.length(), 1.0);
        (along * share, share)
    }
}

impl<'a> Obstacles<'a> {
    /// `bounds` are those of the shape, turned but at the origin.
    pub(crate) fn new(
        world: &'a World,
        filter: QueryFilter<'a>,
        Posed { shape, pose }: Posed<'_>,
        bounds: Bounds,
        skin: Skin,
        outlook: Outlook,
    ) -> Self {
        let (origin, mut reflected) = (pose.position(), SmallVec::new());
        let pose = Pose::new(Vec2::ZERO, pose.rot());
        Piece::each(Posed { shape, pose }, bounds.grown(skin.width), |piece| {
            reflected.push(piece.reflected());
        });
        Self {
            world,
            filter,
            origin,
            reflected,
            bounds,
            skin,
            outlook,
            bodies: SmallVec::new(),
            watched: Bounds::EMPTY,
            list: Vec::new(),
            covered: Bounds::EMPTY,
            passages: Passages::new(),
        }
    }

    /// Lets the shape through these edges from now on.
    pub(crate) fn open(&mut self, passages: &[Passage]) {
        self.passages.extend_from_slice(passages);
        self.covered = Bounds::EMPTY;
    }

    /// For a touch of a one-sided edge.
    pub(crate) fn passage(&self, touch: &Touch) -> Option<Passage> {
        let (body, corner) = (
            touch.surface.body,
            self.origin + self.list[touch.index].piece.corners[0],
        );
        let pose = self.bodies.iter().find(|it| it.0.id() == body)?.1;
        Some(Passage {
            body,
            point: pose.apply_inverse(corner),
            front: pose.rot().inverse().apply(touch.front?),
        })
    }

    fn is_open(&self, piece: &Piece) -> bool {
        let holds =
            |passage: &Passage, pose: Pose| {
                let height = |&it: &Vec2| {
                    (pose.apply_inverse(self.origin + it) - passage.point).dot(passage.front)
                };
                piece.corners.iter().map(height).all(|it| {
                    it.abs() <= SAME_LINE * self.bounds.size().max_abs() + self.skin.width
                })
            };
        let is_on = |passage: &Passage| {
            self.bodies
                .iter()
                .any(|&(body, pose)| body.id() == passage.body && holds(passage, pose))
        };
        piece.one_way.is_some() && self.passages.iter().any(is_on)
    }

    /// Gathers what the shape could come within a skin of, at these offsets.
    #[inline]
    pub(crate) fn cover(&mut self, offsets: Bounds) {
        if self.covered.union(offsets) != self.covered {
            self.gather(offsets.grown(self.outlook.margin));
        }
    }

    fn gather(&mut self, offsets: Bounds) {
        let Bounds { min, max } = self.bounds.grown(2.0 * self.skin.width);
        let swept = |offsets: Bounds| Bounds::new(offsets.min + min, offsets.max + max);
        if self.watched.union(offsets) != self.watched {
            self.watched = offsets.grown(self.outlook.watch);
            let Bounds { min, max } = swept(self.watched);
            let region = Bounds::new(min + self.origin, max + self.origin);
            self.bodies.clear();
            (self.world).bodies_near(region, self.filter, &mut self.bodies);
        }
        let (region, near) = (swept(offsets), offsets.grown(2.0 * self.skin.width));
        self.covered = offsets;
        let mut list = std::mem::take(&mut self.list);
        list.clear();
        for &(body, pose) in &self.bodies {
            let (shape, pose) = (body.shape(), pose.translated(-self.origin));
            let posed = Posed { shape, pose };
            if (posed.loose_bounds()).is_some_and(|bounds| !bounds.intersects(region)) {
                continue;
            }
            Piece::each(posed, region, |piece| {
                let Bounds { min, max } = piece.bounds();
                for (own, reflected) in self.reflected.iter().enumerate() {
                    let bounds = reflected.bounds();
                    let bounds = Bounds::new(min + bounds.min, max + bounds.max);
                    if bounds.intersects(near) && !self.is_open(&piece) {
                        let (id, slack) = (body.id(), self.skin.slack);
                        list.push(Obstacle::new(id, &piece, own, reflected, bounds, slack));
                    }
                }
            });
        }
        self.list = list;
    }

    /// How far the shape reaches from its origin along a unit vector.
    pub(crate) fn reach(&self, direction: Vec2) -> f64 {
        let reaches = (self.reflected.iter()).map(|it| it.reach(-direction) + it.radius);
        reaches.fold(f64::NEG_INFINITY, max)
    }

    /// Gaps that differ by less than this are the same, after any number of moves.
    pub(crate) fn tolerance(&self) -> f64 {
        GRAZE * self.skin.slack
    }

    /// The share of a move that is free, and what ends it. Ties go to the lower id.
    pub(crate) fn cast(
        &mut self,
        [at, by]: [Vec2; 2],
        clearance: f64,
        counts: impl Fn(BodyId) -> bool,
    ) -> Option<(f64, Touch)> {
        let (way, path) = (by.normalized()?, Bounds::new(at, at + by));
        self.cover(path);
        let (path, up) = (path.grown(clearance), self.outlook.up);
        let mut first: Option<(f64, usize, Separation)> = None;
        for (index, obstacle) in self.list.iter().enumerate() {
            if !(obstacle.bounds.intersects(path)
                && counts(obstacle.body)
                && obstacle.crosses(&self.reflected[obstacle.own], at, way, clearance))
            {
                continue;
            }
            let start = obstacle.separation(at, up);
            if let Some((share, end)) = obstacle.cast([at, by], start, clearance, up)
                && first.is_none_or(|first| share < first.0)
                && self.blocks(obstacle, end)
            {
                first = Some((share, index, end));
            }
        }
        first.map(|(share, index, end)| (share, self.touch(index, at + by * share, end)))
    }

    /// What blocks the shape within a distance of at most a skin.
    pub(crate) fn touches(
        &mut self,
        at: Vec2,
        within: f64,
        counts: impl Fn(BodyId) -> bool,
    ) -> Touches {
        let mut touches = Touches::new();
        self.each_within(at, within + self.tolerance(), |this, index, separation| {
            let obstacle = &this.list[index];
            if counts(obstacle.body) && this.blocks(obstacle, separation) {
                touches.push(this.touch(index, at, separation));
            }
        });
        touches
    }

    /// The one-sided edges that the shape is part way through.
    pub(super) fn crossed(&mut self, at: Vec2) -> Touches {
        let mut touches = Touches::new();
        self.each_within(at, self.tolerance(), |this, index, separation| {
            if this.list[index].piece.one_way.is_some() {
                touches.push(this.touch(index, at, separation));
            }
        });
        touches
    }

    fn each_within(
        &mut self,
        at: Vec2,
        within: f64,
        mut visit: impl FnMut(&Self, usize, Separation),
    ) {
        let place = Bounds::new(at, at);
        self.cover(place);
        let place = place.grown(within);
        for (index, obstacle) in self.list.iter().enumerate() {
            if obstacle.bounds.intersects(place) {
                let separation = obstacle.separation(at, self.outlook.up);
                if separation.gap <= within {
                    visit(self, index, separation);
                }
            }
        }
    }

    /// The clearance that a move from here can keep: the skin, or less where there is no room.
    pub(crate) fn clearance(&mut self, at: Vec2, counts: impl Fn(BodyId) -> bool) -> f64 {
        let touches = self.touches(at, self.skin.width, counts);
        let least = touches.iter().map(|it| it.gap).fold(self.skin.width, min);
        match least < self.skin.width - self.tolerance() {
            true => max(least, 0.0),
            false => self.skin.width,
        }
    }

    /// Whether a touch is in the way of a move, and not merely beside it.
    pub(crate) fn opposes(&self, touch: &Touch, at: Vec2, way: Vec2) -> bool {
        let obstacle = &self.list[touch.index];
        touch.surface.normal.dot(way) < 0.0
            && obstacle.crosses(&self.reflected[obstacle.own], at, way, touch.gap)
    }

    /// How far the shape must go from its start along a unit vector, to be clear of a touched piece.
    pub(super) fn way_out(&self, touch: &Touch, way: Vec2) -> f64 {
        let obstacle = &self.list[touch.index];
        let top = obstacle.piece.reach(way) + obstacle.piece.radius;
        let far = 2.0 * (top + self.reach(-way) + self.skin.width);
        let (from, up) = (way * far, self.outlook.up);
        let hit = obstacle.cast([from, -from], obstacle.separation(from, up), 0.0, up);
        hit.map_or(0.0, |(share, _)| far * (1.0 - share))
    }

    /// Whether a concave body holds the shape's middle. It may then be far from every edge.
    pub(crate) fn is_buried(&self, body: BodyRef<'_>, pose: Pose, at: Vec2) -> bool {
        let (Some(concave), Some(own)) = (body.shape().as_concave(), self.reflected.first()) else {
            return false;
        };
        let middle = own.corners.iter().copied().sum::<Vec2>() / own.corners.len() as f64;
        (concave.exposed_edges()).encloses(pose, self.origin + at - middle)
    }

    /// Sorts surfaces by distance from the shape's centre, then by body and part, and drops repeats.
    pub(crate) fn sort(&self, at: Vec2, surfaces: &mut SmallVec<[Surface; 2]>) {
        let center = self.origin + at + self.bounds.center();
        let distance = |it: &Surface| (it.point - center).length_squared();
        surfaces.sort_by(|a, b| {
            (distance(a).total_cmp(&distance(b))).then((a.body, a.part).cmp(&(b.body, b.part)))
        });
        let mut index = 1;
        while index < surfaces.len() {
            match surfaces[..index]
                .iter()
                .any(|it| it.is_like(&surfaces[index]))
            {
                true => drop(surfaces.remove(index)),
                false => index += 1,
            }
        }
    }

    /// A one-sided edge stops only a shape that is wholly in front of it.
    fn blocks(&self, obstacle: &Obstacle, Separation { gap, normal, .. }: Separation) -> bool {
        obstacle.piece.one_way.is_none_or(|edge| {
            let can_stand = normal.dot(self.outlook.up) >= self.outlook.least_rise;
            let sunk = tolerance::RESTING * self.bounds.size().max_abs() + self.tolerance();
            gap >= -sunk && edge.admits(normal, can_stand)
        })
    }

    /// Where faces meet, the point is the one nearest to the shape's centre.
    fn touch(&self, index: usize, at: Vec2, separation: Separation) -> Touch {
        let (obstacle, slack) = (&self.list[index], self.skin.slack);
        let Separation { gap, normal, curve } = separation;
        let other = obstacle.piece.support(normal, slack);
        let own = self.reflected[obstacle.own].support(normal, slack).span;
        let within = |at: f64, [low, high]: [f64; 2]| min(max(at, low), high);
        let along = within(normal.cross(self.bounds.center()), [-own[1], -own[0]]);
        let along = within(along + normal.cross(at), other.span);
        let point = normal * (other.height + obstacle.piece.radius) + normal.perp() * along;
        Touch {
            surface: Surface {
                body: obstacle.body,
                normal: normal + Vec2::ZERO,
                point: self.origin + point,
                part: obstacle.piece.part,
            },
            gap,
            curve,
            front: obstacle.piece.one_way.map(|edge| edge.front),
            top: obstacle.piece.reach(self.outlook.up) + obstacle.piece.radius,
            index,
        }
    }
}
