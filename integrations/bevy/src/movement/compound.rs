//! A character and its parts as one body, for the length of its move. Each part then stands, steps,
//! rides and is pushed as the character's own shape is.

use hitgrid::{BodyId, BodyRef, Part, Pose, QueryFilter, Shape, ShapeView, geometry};

use super::parts::Family;
use super::{Request, Run};

/// As a share of the coordinates, or in radians. Moving a parent shifts its children by less.
const SAME_POSE: f64 = 1e-12;

/// Convex shapes, each at its pose about the head.
type Pieces = Vec<(Pose, Shape)>;

pub(super) struct Compound {
    pub head: BodyId,
    pub family: Family,
    /// The parts that are left out: they are concave, or pass through something that stops the head.
    pub loose: Vec<BodyId>,
    /// The head's own shape, if another is in its place.
    own: Option<Shape>,
    /// What each child of that other stands for.
    sources: Vec<(BodyId, Part)>,
    /// What the head ignores only for now.
    passed: Vec<BodyId>,
}

impl Run<'_> {
    /// `None` for a character that is alone.
    pub(super) fn join(&mut self, request: Request) -> Option<Compound> {
        let family = Some(self.family(request)).filter(|it| !it.all.is_empty())?;
        let last = self
            .state
            .record(request.entity)
            .character
            .get_or_insert_default();
        let (cached, world) = (last.compound.take(), &mut self.state.world);
        let head = world.body(request.body)?;
        let stops_head = QueryFilter::new().as_body(request.body);
        let is_in_way = |&id: &BodyId| world.body(id).is_some_and(|it| stops_head.accepts(it));
        let mut compound = Compound {
            head: request.body,
            loose: Vec::new(),
            own: None,
            sources: Vec::new(),
            passed: family.all.iter().copied().filter(is_in_way).collect(),
            family,
        };
        let (own, pose, pieces) = (
            head.shape().clone(),
            head.pose(),
            compound.gather(world, head),
        );
        let shape = (cached.filter(|it| consists_of(it, &pieces, pose)))
            .or_else(|| Shape::compound(pieces).ok())
            .filter(|_| compound.loose.len() < compound.family.parts.len())
            .filter(|it| world.set_shape(request.body, it.clone()).is_ok());
        match shape {
            Some(_) => compound.own = Some(own),
            None => {
                (compound.loose, compound.sources) = (compound.family.parts.clone(), Vec::new())
            }
        }
        compound.hide(world, true);
        self.state
            .record(request.entity)
            .character
            .get_or_insert_default()
            .compound = shape;
        Some(compound)
    }
}

impl Compound {
    /// Sorts the parts into those that join the head and the loose ones.
    fn gather(&mut self, world: &hitgrid::World, head: BodyRef<'_>) -> Pieces {
        let mut pieces = Pieces::new();
        let parts = self.family.parts.iter().filter_map(|&it| world.body(it));
        for body in std::iter::once(head).chain(parts) {
            let (pose, shape) = (head.pose().inverse() * body.pose(), body.shape());
            let own = match shape.view() {
                ShapeView::Compound { children, .. } => Vec::from_iter(
                    (children.iter().zip(0..))
                        .map(|(it, index)| (pose * it.0, &it.1, Part::Child(index))),
                ),
                _ => vec![(pose, shape, Part::Whole)],
            };
            // A compound's own radius belongs to each of its children.
            let radius = if is_convex(shape) {
                0.0
            } else {
                shape.radius()
            };
            if body.id() == head.id()
                || (is_like(body, head) && own.iter().all(|it| is_convex(it.1)))
            {
                for (pose, shape, part) in own {
                    pieces.push((
                        pose,
                        shape.rounded(radius).unwrap_or_else(|_| shape.clone()),
                    ));
                    self.sources.push((body.id(), part));
                }
            } else {
                self.loose.push(body.id());
            }
        }
        pieces
    }

    pub fn split(&self, world: &mut hitgrid::World) {
        if let Some(own) = &self.own {
            world
                .set_shape(self.head, own.clone())
                .expect("it had this shape");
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

/// Whether a part collides with all that the head does.
fn is_like(part: BodyRef<'_>, head: BodyRef<'_>) -> bool {
    let (own, heads) = (part.filter(), head.filter());
    heads.membership() & !own.membership() == 0
        && heads.mask() & !own.mask() == 0
        && part.ignored().all(|id| head.ignored().any(|it| it == id))
        && !head.is_sensor()
}

fn consists_of(compound: &Shape, wanted: &Pieces, head: Pose) -> bool {
    let ShapeView::Compound { children, .. } = compound.view() else {
        return false;
    };
    let is_same = |(a, b): (&(Pose, Shape), &(Pose, Shape))| {
        let reach = head.position().length() + a.0.position().length();
        a.0.position().distance(b.0.position()) <= SAME_POSE * reach
            && (a.0.rot() * b.0.rot().inverse()).radians().abs() <= SAME_POSE
            && a.1 == b.1
    };
    children.len() == wanted.len() && children.iter().zip(wanted).all(is_same)
}
