//! Keeping a crowd out of the bodies that are not in it.
//!
//! An obstacle is convex, so it lies wholly behind the plane at its nearest point. A body that stays
//! in front of such a plane for each obstacle in range needs no cast. A disc takes its planes from the
//! pieces that were gathered for its whole block. All else goes to the mover's own slide.

use smallvec::SmallVec;

use super::Member;
use super::cells::{Cells, Entry};
use crate::error::Result;
use crate::math::tree::Tree;
use crate::math::{Bounds, Pose, Vec2, max, min};
use crate::motion::obstacles::{Bodies, Gathered, Obstacles};
use crate::motion::planes::{Bound, MOST_PLANES, Skin, nearest_step};
use crate::motion::{Mover, posed};
use crate::shape::Posed;
use crate::sweep::{Course, Gap, Ring};
use crate::{BodyId, BodyRef, QueryFilter, Shape, World};

/// As a share of a body's radius. Its planes allow for a push of this much beyond its own move.
const PUSH: f64 = 1.0 / 4.0;

/// The obstacles in range of a body, as it sees them.
type Near<'s> = SmallVec<[(Gap, Ring<'s>); 8]>;

pub(super) struct Walls<'a> {
    scenery: Scenery<'a>,
    /// Each with its member, whose planes are in a row. They bound its whole offset.
    planes: Vec<(u32, Bound)>,
}

/// The bodies that are not in the crowd.
struct Scenery<'a> {
    mover: Mover<'a>,
    world: &'a World,
    /// In order of id.
    members: &'a [(BodyId, usize)],
    /// Where they are few, a tree of them spares a search through the crowd in the world's grid.
    listed: Option<(Vec<BodyRef<'a>>, Tree)>,
}

/// The concave bodies among some obstacles. A body that is buried in one may be far from its edges.
struct Solids<'s, 'a> {
    obstacles: &'s Obstacles<'a>,
    bodies: Bodies<'a>,
    /// A place that is known to be in none of them.
    outside: Option<Vec2>,
}

impl<'s, 'a> Solids<'s, 'a> {
    fn among(obstacles: &'s Obstacles<'a>) -> Self {
        let bodies = obstacles.bodies.iter().copied();
        Self {
            obstacles,
            bodies: (bodies.filter(|it| it.0.shape().as_concave().is_some())).collect(),
            outside: None,
        }
    }

    /// Whether a place is in one that stops a body. `pieces` has every edge between it and `outside`.
    #[inline]
    fn hold(&mut self, body: BodyRef<'_>, at: Vec2, pieces: &[usize]) -> bool {
        let list = &self.obstacles.list;
        let is_cut = |way| pieces.iter().any(|&it| list[it].bounds.intersects(way));
        let way = (self.outside.replace(at)).map(|it| Bounds::of_points([it, at]));
        let mut holders =
            (self.bodies.iter()).filter(|it| self.obstacles.is_buried(it.0, it.1, at));
        way.is_none_or(is_cut)
            && holders.any(|it| {
                self.outside = None;
                body.allows(it.0)
            })
    }
}

impl<'a> Walls<'a> {
    pub(super) fn new(mover: Mover<'a>, world: &'a World, members: &'a [(BodyId, usize)]) -> Self {
        let list = || {
            let mut ids = members.iter().map(|it| it.0).peekable();
            let others = world
                .bodies()
                .filter(|it| ids.next_if_eq(&it.id()).is_none());
            let bodies = Vec::from_iter(others.filter(|it| it.is_enabled()));
            let boxes: Option<Vec<_>> = bodies.iter().map(|&it| posed(it).loose_bounds()).collect();
            Some((bodies, Tree::new(&boxes?)))
        };
        let are_few =
            world.len() <= members.len() + members.len() / 2 && world.wrapping().is_open();
        let scenery = Scenery {
            mover,
            world,
            members,
            listed: are_few.then(list).flatten(),
        };
        let planes = Vec::new();
        Self { scenery, planes }
    }

    /// Slides the bodies whose moves are too long for planes to stand in for the walls.
    pub(super) fn make_long_moves(
        &self,
        members: &mut [Member<'a>],
        offsets: &mut [Vec2],
    ) -> Result<()> {
        for (member, offset) in members.iter_mut().zip(offsets) {
            if offset.length_squared() > member.radius * member.radius {
                member.base = self.scenery.slide(member, *offset, &mut |_, _| {})?;
                *offset = member.base;
            }
            member.range = (*offset - member.base).length() + PUSH * member.radius;
        }
        Ok(())
    }

    pub(super) fn find_planes(
        &mut self,
        cells: &Cells,
        members: &mut [Member<'a>],
        offsets: &mut [Vec2],
    ) -> Result<()> {
        let (point, mut hard) = (Shape::point(), Vec::new());
        let (mut ranges, mut pieces) = (Vec::new(), Vec::new());
        let (scenery, planes) = (&self.scenery, &mut self.planes);
        for block in cells.runs().chunk_by(|a, b| a.0 == b.0) {
            // All that each body's circle may come within a skin of, about the first body.
            let origin = block[0].1[0].center;
            let range_of = |it: &Entry| {
                let member = &members[it.member as usize];
                let reach = member.radius + member.range + scenery.skin(member).width;
                let shift = cells.shift(it, member.center + offsets[it.member as usize]);
                Bounds::around(
                    member.center + shift - origin + member.base,
                    Vec2::splat(reach),
                )
            };
            ranges.clear();
            block
                .iter()
                .for_each(|it| ranges.extend(it.1.iter().map(range_of)));
            let union =
                |ranges: &[Bounds]| ranges.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            let probe = Posed {
                shape: &point,
                pose: Pose::at(origin),
            };
            scenery.with_obstacles(None, probe, 0.0, &mut |obstacles| {
                obstacles.cover(union(&ranges));
                let (mut rest, mut solids) = (&ranges[..], Solids::among(obstacles));
                let is_open = obstacles.list.is_empty() && solids.bodies.is_empty();
                for (_, run) in block.iter().filter(|_| !is_open) {
                    let own = rest.split_off(..run.len()).unwrap_or_default();
                    let (list, all) = (&obstacles.list, union(own));
                    pieces.clear();
                    pieces.extend((0..list.len()).filter(|&it| list[it].bounds.intersects(all)));
                    solids.outside = None;
                    for (entry, &range) in run.iter().zip(own).filter(|it| it.0.wraps == 0) {
                        let near = pieces.iter().map(|&it| &list[it]);
                        let mut near = near.filter(|it| it.bounds.intersects(range)).peekable();
                        let index = entry.member as usize;
                        if solids.hold(members[index].body, range.center(), &pieces) {
                            hard.push(entry.member);
                        } else if near.peek().is_some() {
                            let (member, skin) = (&members[index], scenery.skin(&members[index]));
                            let path = [range.center(), offsets[index] - member.base];
                            match obstacles.seen_by_disc(member, path, skin, &mut near) {
                                Some(near) => {
                                    _ = add_planes(planes, (entry.member, member.base), near, skin)
                                }
                                None => hard.push(entry.member),
                            }
                        }
                    }
                }
                Ok(Vec2::ZERO)
            })?;
        }
        hard.into_iter().try_for_each(|index| {
            let (member, offset) = (&mut members[index as usize], &mut offsets[index as usize]);
            let (range, mut is_sure) = (member.radius * 2.0 * PUSH, false);
            member.base = scenery.slide(member, *offset, &mut |obstacles, at| {
                obstacles.cover(Bounds::around(at, Vec2::splat(range)));
                let (near, is_plain) = obstacles.seen_from(at, range);
                is_sure =
                    add_planes(planes, (index, member.base + at), near, obstacles.skin) && is_plain;
            })?;
            (*offset, member.range) = (member.base, if is_sure { range } else { 0.0 });
            Ok(())
        })?;
        self.project(members, offsets);
        Ok(())
    }

    /// Takes each body to the nearest place in front of all its planes.
    fn project(&self, members: &[Member<'a>], offsets: &mut [Vec2]) {
        for planes in self.planes.chunk_by(|a, b| a.0 == b.0) {
            let index = planes[0].0 as usize;
            let (base, offset) = (members[index].base, offsets[index]);
            if planes.iter().any(|it| it.1.normal.dot(offset) < it.1.least) {
                let from_base = |&(_, Bound { normal, least }): &(u32, Bound)| Bound {
                    normal,
                    least: least - normal.dot(base),
                };
                let bounds: SmallVec<[Bound; 4]> = planes.iter().map(from_base).collect();
                offsets[index] = base + nearest_step(&bounds, offset - base).unwrap_or_default();
            }
        }
    }

    /// One Gauss-Seidel round.
    pub(super) fn push_back(&self, offsets: &mut [Vec2]) {
        for &(member, Bound { normal, least }) in &self.planes {
            let offset = &mut offsets[member as usize];
            *offset += normal * max(least - normal.dot(*offset), 0.0);
        }
    }

    /// Gives the walls the last word.
    pub(super) fn keep_out(&self, members: &[Member<'a>], offsets: &mut [Vec2]) -> Result<()> {
        self.project(members, offsets);
        for (member, offset) in members.iter().zip(offsets) {
            if (*offset - member.base).length_squared() > member.range * member.range {
                *offset = self.scenery.slide(member, *offset, &mut |_, _| {})?;
            }
        }
        Ok(())
    }
}

impl<'a> Scenery<'a> {
    /// For a disc, the one that its own obstacles have.
    #[inline]
    fn skin(&self, member: &Member<'_>) -> Skin {
        let bounds = Bounds::around(Vec2::ZERO, Vec2::splat(member.radius));
        Skin::new(self.mover.skin, member.center, bounds, member.range)
    }

    /// Lends the obstacles of a shape: those of one body, or of any.
    fn with_obstacles(
        &self,
        own: Option<BodyId>,
        posed: Posed<'_>,
        travel: f64,
        ask: &mut dyn FnMut(&mut Obstacles<'_>) -> Result<Vec2>,
    ) -> Result<Vec2> {
        let blocks = |it: BodyRef<'_>| {
            let place = self.members.binary_search_by_key(&it.id(), |it| it.0);
            place.is_err() && self.mover.filter.accepts(it)
        };
        let filter = QueryFilter::new().with_sensors().with_predicate(&blocks);
        let filter = own.map_or(filter, |it| filter.as_body(it));
        Obstacles::with(
            (self.world, filter),
            posed,
            [self.mover.skin, travel],
            |obstacles| {
                obstacles.listed = self.listed.as_ref().map(|it| (&it.0[..], &it.1));
                ask(obstacles)
            },
        )
    }

    /// Slides a body from its base toward an offset, and returns the offset reached. `then` gets the
    /// obstacles, and the place among them.
    fn slide(
        &self,
        member: &Member<'_>,
        offset: Vec2,
        then: &mut dyn FnMut(&mut Obstacles<'_>, Vec2),
    ) -> Result<Vec2> {
        let (posed, wanted) = (member.posed(member.base), offset - member.base);
        self.with_obstacles(
            Some(member.body.id()),
            posed,
            wanted.max_abs(),
            &mut |obstacles| {
                let at = obstacles.slide_from_rest(wanted, self.mover.skin, &mut Vec::new());
                then(obstacles, at);
                Ok(member.base + at)
            },
        )
    }
}

impl Obstacles<'_> {
    /// Some of a point's obstacles, as a body sees them that makes a short move. It is `None` where
    /// planes would not do what a slide does.
    fn seen_by_disc(
        &self,
        member: &Member<'_>,
        [at, by]: [Vec2; 2],
        skin: Skin,
        pieces: &mut dyn Iterator<Item = &Gathered>,
    ) -> Option<Near<'_>> {
        let mut near = Near::new();
        for it in pieces.filter(|it| member.body.allows(self.bodies[it.body].0)) {
            let ring = Ring {
                corners: &self.corners[it.piece.clone()],
                radius: it.radius + member.radius,
            };
            let gap = ring.gap(&Course::along(at, Vec2::ZERO), skin.tie);
            if gap.separation < member.range + skin.width {
                let is_plain = member.is_disc && member.radius > 0.0 && it.one_sided.is_none();
                (is_plain && gap.separation >= skin.width - skin.tolerance()).then_some(())?;
                near.push((gap, ring));
            }
        }
        drop_hidden(&mut near, at, skin);
        // A plane does what a slide would where the move is free, or can meet only one face.
        let is_free = near
            .iter()
            .all(|it| it.0.separation + it.0.normal.dot(by) >= skin.width);
        let is_face =
            |(gap, ring): &(Gap, Ring<'_>)| ring.corners.iter().any(|it| it.normal == gap.normal);
        let is_alone = || {
            near.get(1)
                .is_none_or(|it| it.0.separation - by.length() >= skin.width)
        };
        ((is_free || (is_face(&near[0]) && is_alone())) && near.len() <= MOST_PLANES)
            .then_some(near)
    }

    /// The obstacles in range, and whether their planes are sure to keep the shape out.
    fn seen_from(&self, at: Vec2, range: f64) -> (Near<'_>, bool) {
        let (mut near, mut is_plain) = (Near::new(), !self.is_bare);
        for it in &self.list {
            let gap = self.gap(it, at);
            if gap.separation < range + self.skin.width {
                is_plain &= it.one_sided.is_none() && gap.separation > self.skin.width / 2.0;
                if self.blocks(it, gap, [at, -gap.normal]) {
                    near.push((gap, self.obstacle(it).difference));
                }
            }
        }
        drop_hidden(&mut near, at, self.skin);
        (near, is_plain)
    }
}

/// Sorts them, nearest first, and drops each that is behind the plane of a nearer one. So seams stop nothing.
fn drop_hidden(near: &mut Near<'_>, at: Vec2, skin: Skin) {
    let mut kept = 0;
    while kept + 1 < near.len() {
        let is_nearer =
            |&a: &usize, &b: &usize| near[a].0.separation.total_cmp(&near[b].0.separation);
        let nearest = (kept..near.len()).min_by(is_nearer).unwrap_or(kept);
        near.swap(kept, nearest);
        let Gap { separation, normal } = near[kept].0;
        let height = normal.dot(at) - separation + skin.tolerance();
        kept += 1;
        let shown = crate::work::compact(&mut near[kept..], |it| it.1.reach(normal) > height);
        near.truncate(kept + shown);
    }
}

/// For a member at its base. Returns whether there was room for them all.
fn add_planes(
    planes: &mut Vec<(u32, Bound)>,
    (member, base): (u32, Vec2),
    near: Near<'_>,
    skin: Skin,
) -> bool {
    planes.extend(
        near.iter()
            .take(MOST_PLANES)
            .map(|&(Gap { separation, normal }, _)| {
                let least = normal.dot(base) + min(skin.width - separation, 0.0);
                (member, Bound { normal, least })
            }),
    );
    near.len() <= MOST_PLANES
}
