//! A controller and its parts as one shape, for the length of its move. Each part then slides, stands,
//! steps, rides and is pushed as the controller's own shape is.

use hitgrid::{
    BodyId, BodyRef, Error, Mover, Part, Pose, QueryFilter, Shape, ShapeView, Surface, Vec2,
};

use super::parts::Family;
use super::pieces::{convex_pieces, is_convex};
use super::{ROUNDING, Request, Run};
use crate::placement::Placement;

/// As a share of the coordinates, or in radians. Moving a parent shifts its children by less.
const SAME_POSE: f64 = 1e-12;
/// How often each shape may shorten a move. Only shapes that are wedged need more.
const ROUNDS: usize = 4;

/// Convex shapes, each at its pose about the controller.
type Pieces = Vec<(Pose, Shape)>;

pub(super) struct Compound {
    pub head: BodyId,
    pub family: Family,
    /// The head's shape and pose before the move.
    own: (Shape, Pose),
    /// What moves in their place, which is the same if nothing could be joined.
    joined: (Shape, Pose),
    /// What each child of the joined shape stands for.
    sources: Vec<(BodyId, Part)>,
    /// The parts that are left out: they have no convex pieces, or pass through something near that
    /// stops the head.
    loose: Vec<BodyId>,
    /// Those of the family that would be in the head's way.
    in_way: Vec<BodyId>,
    /// How far it has gone. Of the bodies, only the head has followed.
    pub offset: Vec2,
}

/// A move, and what was met on it.
pub(super) struct Move {
    pub by: Vec2,
    pub surfaces: Vec<Surface>,
}

impl Run<'_> {
    /// `None` for a controller that is one convex shape of its own.
    pub(super) fn compound(&mut self, request: Request, family: Family) -> Option<Compound> {
        let (world, head) = (&self.state.world, self.state.world.body(request.body)?);
        let entity = self.state.entity(request.body)?;
        let is_plain = entity == request.entity && is_convex(head.shape());
        if is_plain && family.all.is_empty() {
            return None;
        }
        // A child that is mirrored or animated must not seem to move a character.
        let origin = match entity == request.entity {
            true => head.pose(),
            false => Placement::of(self.ecs, request.entity)?.pose,
        };
        let (mut pieces, mut sources, mut loose) = (Pieces::new(), Vec::new(), Vec::new());
        let parts = family.parts.iter().filter_map(|&it| world.body(it));
        for body in std::iter::once(head).chain(parts) {
            match convex_pieces(body.shape()) {
                Some(own) if !passes_more(world, body, head, request.wanted.length()) => {
                    for (pose, shape, part) in own {
                        pieces.push((origin.inverse() * body.pose() * pose, shape));
                        sources.push((body.id(), part));
                    }
                }
                _ if body.id() == head.id() => break,
                _ => loose.push(body.id()),
            }
        }
        let stops_head = QueryFilter::new().as_body(request.body);
        let is_in_way = |&id: &BodyId| world.body(id).is_some_and(|it| stops_head.accepts(it));
        let own = (head.shape().clone(), head.pose());
        let mut compound = Compound {
            head: request.body,
            joined: own.clone(),
            own,
            sources: Vec::new(),
            loose: family.parts.clone(),
            in_way: family.all.iter().copied().filter(is_in_way).collect(),
            family,
            offset: Vec2::ZERO,
        };
        let kept = &mut self.state.record(entity).compound;
        *kept = (kept.take().filter(|it| consists_of(it, &pieces, origin)))
            .or_else(|| Shape::compound(pieces).ok());
        if let Some(shape) = kept.clone().filter(|_| !is_plain || sources.len() > 1) {
            (compound.joined, compound.sources, compound.loose) = ((shape, origin), sources, loose);
        }
        Some(compound)
    }
}

impl Compound {
    /// Gives the head's body the joined shape, since a character moves only a body.
    pub fn join(&mut self, world: &mut hitgrid::World) {
        let (shape, pose) = self.joined.clone();
        let joined = world.set_shape(self.head, shape);
        // It may be too large for the period.
        if joined
            .and_then(|()| world.set_pose(self.head, pose))
            .is_err()
        {
            (self.joined, self.sources) = (self.own.clone(), Vec::new());
            self.loose.clone_from(&self.family.parts);
        }
        self.hide(world, true);
    }

    pub fn split(&self, world: &mut hitgrid::World) {
        let by = world.pose(self.head).unwrap_or_default().position() - self.joined.1.position();
        (world.set_shape(self.head, self.own.0.clone())).expect("it had this shape");
        self.place_head(world, by);
        self.hide(world, false);
    }

    pub fn advance(&mut self, world: &mut hitgrid::World, by: Vec2) {
        self.offset += by;
        self.place_head(world, self.offset);
    }

    /// A place past the limit is reported when the transform is sent.
    fn place_head(&self, world: &mut hitgrid::World, by: Vec2) {
        _ = world.set_pose(self.head, self.own.1.translated(by));
    }

    /// The body and part that a part of the joined shape stands for.
    pub fn source(&self, part: Part) -> Option<(BodyId, Part)> {
        match part {
            Part::Child(index) => self.sources.get(index as usize).copied(),
            _ => None,
        }
    }

    /// A joined part is in the way of no character, and nothing that the head carries is in its own.
    fn hide(&self, world: &mut hitgrid::World, is_hidden: bool) {
        for &(id, _) in self.sources.iter().filter(|it| it.0 != self.head) {
            world.set_sensor(id, is_hidden).expect("the body is there");
        }
        for &id in &self.in_way {
            (world.set_ignored(self.head, id, is_hidden)).expect("the bodies are there");
        }
    }

    /// A slide of the whole, through the bodies that are `passed`, in order of id.
    pub fn slide(
        &self,
        world: &hitgrid::World,
        wanted: Vec2,
        skin: f64,
        passed: &[BodyId],
    ) -> Result<Move, Error> {
        let own = self.slide_one(world, self.head, wanted, skin, passed)?;
        let mut made = self.fit(world, own.by, skin, passed)?;
        // A loose part may have kept the rest from reaching what that would have met.
        if made.by == own.by {
            made.surfaces.splice(..0, own.surfaces);
        }
        Ok(made)
    }

    /// Shortens a move that the joined shape can make. It slides each loose part and that shape in turn,
    /// until all can make the same one.
    pub fn fit(
        &self,
        world: &hitgrid::World,
        by: Vec2,
        skin: f64,
        passed: &[BodyId],
    ) -> Result<Move, Error> {
        let skin = skin.max(ROUNDING * self.own.1.position().length());
        let (count, mut agreed, surfaces) = (self.loose.len() + 1, 1, Vec::new());
        let mut made = Move { by, surfaces };
        let bodies = self.loose.iter().chain([&self.head]);
        for &body in bodies.cycle().take(ROUNDS * count) {
            if agreed == count {
                return Ok(made);
            }
            let own = self.slide_one(world, body, made.by, skin, passed)?;
            made.surfaces.extend(own.surfaces);
            // Shapes that rest on one floor each restore their skins a little differently.
            if own.by.distance(made.by) > skin / 4.0 {
                (made.by, agreed) = (own.by, 0);
            }
            agreed += 1;
        }
        made.by = Vec2::ZERO;
        Ok(made)
    }

    /// What stops the head stops a part, unless the part would not collide with it.
    fn slide_one(
        &self,
        world: &hitgrid::World,
        id: BodyId,
        wanted: Vec2,
        skin: f64,
        passed: &[BodyId],
    ) -> Result<Move, Error> {
        let (shape, from) = match world.body(id) {
            Some(part) if id != self.head => (part.shape(), part.pose()),
            _ => (&self.joined.0, self.joined.1),
        };
        let from = from.translated(self.offset);
        let stops_head = QueryFilter::new().as_body(self.head);
        let blocks =
            |it: BodyRef<'_>| passed.binary_search(&it.id()).is_err() && stops_head.accepts(it);
        let filter = QueryFilter::new().as_body(id).with_predicate(&blocks);
        let slide =
            (Mover::new(skin)?.with_filter(filter)).slide_shape(world, shape, from, wanted)?;
        Ok(Move::from(slide))
    }
}

impl From<hitgrid::Slide> for Move {
    fn from(slide: hitgrid::Slide) -> Self {
        let (by, surfaces) = (slide.translation(), slide.surfaces().to_vec());
        Self { by, surfaces }
    }
}

/// Whether a part passes through something that stops the head, within its size of where it may go.
fn passes_more(world: &hitgrid::World, part: BodyRef<'_>, head: BodyRef<'_>, travel: f64) -> bool {
    if part.id() == head.id() || (part.filter() == head.filter() && part.ignored().count() == 0) {
        return false;
    }
    let stops_part = QueryFilter::new().as_body(part.id());
    let passes = |it: BodyRef<'_>| !stops_part.accepts(it);
    let filter = QueryFilter::new().as_body(head.id());
    let bounds = part.shape().bounds(Pose::IDENTITY).ok().flatten();
    let reach = travel + bounds.map_or(0.0, |it| it.size().length());
    let near = world.bodies_near_shape(
        part.shape(),
        part.pose(),
        reach,
        filter.with_predicate(&passes),
    );
    !near.is_ok_and(|it| it.is_empty())
}

fn consists_of(compound: &Shape, wanted: &Pieces, origin: Pose) -> bool {
    let ShapeView::Compound { children, .. } = compound.view() else {
        return false;
    };
    let is_same = |(a, b): (&(Pose, Shape), &(Pose, Shape))| {
        let reach = origin.position().length() + a.0.position().length();
        a.0.position().distance(b.0.position()) <= SAME_POSE * reach
            && (a.0.rot() * b.0.rot().inverse()).radians().abs() <= SAME_POSE
            && a.1 == b.1
    };
    children.len() == wanted.len() && children.iter().zip(wanted).all(is_same)
}
