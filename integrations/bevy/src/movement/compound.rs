//! A character and its parts as one body, for the length of its move. Each part then stands, steps,
//! rides and is pushed as the character's own shape is.

use hitgrid::{BodyId, BodyRef, Part, Pose, QueryFilter, Shape, ShapeView, Vec2, geometry};

use super::parts::Family;
use super::{Request, Run};
use crate::placement::Placement;

/// As a share of the coordinates, or in radians. Moving a parent shifts its children by less.
const SAME_POSE: f64 = 1e-12;

/// Convex shapes, each at its pose about the character.
type Pieces = Vec<(Pose, Shape)>;

pub(super) struct Compound {
    pub head: BodyId,
    pub family: Family,
    /// The parts that are left out: they have no convex pieces, or pass through something near that
    /// stops the head.
    pub loose: Vec<BodyId>,
    /// The head's own shape and pose, and where the joined shape was put in their place.
    own: Option<(Shape, Pose, Vec2)>,
    /// What each child of the joined shape stands for.
    sources: Vec<(BodyId, Part)>,
    /// What the head ignores only for now.
    passed: Vec<BodyId>,
}

impl Run<'_> {
    /// `None` for a character that is one convex shape of its own.
    pub(super) fn join(&mut self, request: Request) -> Option<Compound> {
        let (family, head) = (self.family(request), self.state.world.body(request.body)?);
        let is_own = self.state.body(request.entity) == Some(request.body);
        let is_plain = is_own && is_convex(head.shape());
        if is_plain && family.all.is_empty() {
            return None;
        }
        // A child that is mirrored or animated must not seem to move the character.
        let origin = match is_own {
            true => head.pose(),
            false => Placement::of(self.ecs, request.entity)?.pose,
        };
        let (world, stops_head) = (&self.state.world, QueryFilter::new().as_body(request.body));
        let is_in_way = |&id: &BodyId| world.body(id).is_some_and(|it| stops_head.accepts(it));
        let mut compound = Compound {
            head: request.body,
            loose: Vec::new(),
            own: None,
            sources: Vec::new(),
            passed: family.all.iter().copied().filter(is_in_way).collect(),
            family,
        };
        let own = (head.shape().clone(), head.pose(), origin.position());
        let pieces = compound.gather(world, head, origin, request.wanted.length());

        let (cached, world) = (
            self.last_move(request.body).compound.take(),
            &mut self.state.world,
        );
        let shape = (cached.filter(|it| consists_of(it, &pieces, origin)))
            .or_else(|| Shape::compound(pieces).ok())
            .filter(|_| !is_plain || compound.loose.len() < compound.family.parts.len())
            .filter(|it| world.set_shape(request.body, it.clone()).is_ok());
        if shape.is_some() {
            // A character at a bad place is refused by its move.
            _ = world.set_pose(request.body, origin);
            compound.own = Some(own);
        } else {
            (compound.loose, compound.sources) = (compound.family.parts.clone(), Vec::new());
        }
        compound.hide(world, true);
        self.last_move(request.body).compound = shape;
        Some(compound)
    }
}

impl Compound {
    /// Sorts the parts into those that join the head and the loose ones. It gives no pieces if the
    /// head has none.
    fn gather(
        &mut self,
        world: &hitgrid::World,
        head: BodyRef<'_>,
        origin: Pose,
        travel: f64,
    ) -> Pieces {
        let mut pieces = Pieces::new();
        let parts = self.family.parts.iter().filter_map(|&it| world.body(it));
        for body in std::iter::once(head).chain(parts) {
            match convex_pieces(body.shape()) {
                Some(own) if !passes_more(world, body, head, travel) => {
                    for (pose, shape, part) in own {
                        pieces.push((origin.inverse() * body.pose() * pose, shape));
                        self.sources.push((body.id(), part));
                    }
                }
                _ if body.id() == head.id() => break,
                _ => self.loose.push(body.id()),
            }
        }
        pieces
    }

    pub fn split(&self, world: &mut hitgrid::World) {
        if let Some((shape, pose, from)) = &self.own {
            let by = world.pose(self.head).unwrap_or_default().position() - *from;
            (world.set_shape(self.head, shape.clone())).expect("it had this shape");
            // A place past the limit is reported when the transform is sent.
            _ = world.set_pose(self.head, pose.translated(by));
        }
        self.hide(world, false);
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
        for &id in &self.passed {
            world
                .set_ignored(self.head, id, is_hidden)
                .expect("the bodies are there");
        }
    }
}

fn is_convex(shape: &Shape) -> bool {
    use ShapeView::{Capsule, Circle, Point, Polygon, Rectangle, Segment};
    match shape.view() {
        Polygon { points, holes, .. } => {
            holes.is_empty()
                && geometry::Polygon::new(points.iter().copied()).is_ok_and(|it| it.is_convex())
        }
        view => matches!(
            view,
            Point | Circle { .. } | Segment { .. } | Capsule { .. } | Rectangle { .. }
        ),
    }
}

/// Each with its pose and part. A concave polygon gives its edges, which nothing gets past. Tile maps
/// and one-sided edges give none.
fn convex_pieces(shape: &Shape) -> Option<Vec<(Pose, Shape, Part)>> {
    if is_convex(shape) {
        return Some(vec![(Pose::IDENTITY, shape.clone(), Part::Whole)]);
    }
    let (mut pieces, radius) = (Vec::new(), shape.radius());
    let mut add_edges = |ring: u32, points: &[Vec2], is_closed: bool| {
        let ends = points
            .iter()
            .skip(1)
            .chain(points.first().filter(|_| is_closed));
        for ((&a, &b), index) in points.iter().zip(ends).zip(0..) {
            let edge = Shape::capsule(a, b, radius).ok()?;
            pieces.push((Pose::IDENTITY, edge, Part::Edge { ring, index }));
        }
        Some(())
    };
    match shape.view() {
        ShapeView::Polygon { points, holes, .. } => {
            add_edges(0, points, true)?;
            (holes.iter().zip(1..)).try_for_each(|(it, ring)| add_edges(ring, it, true))?;
        }
        ShapeView::Polyline {
            points,
            closed,
            one_sided: false,
            ..
        } => add_edges(0, points, closed)?,
        ShapeView::Compound { children, .. } => {
            for ((outer, child), index) in children.iter().zip(0..) {
                for (inner, piece, _) in convex_pieces(child)? {
                    let piece = piece.rounded(radius).ok()?;
                    pieces.push((*outer * inner, piece, Part::Child(index)));
                }
            }
        }
        _ => return None,
    }
    Some(pieces)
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
