//! Contacts with one piece of a solid.

use super::Solids;
use crate::grid::Within;
use crate::math::{Vec2, max, tolerance};
use crate::narrow::{self, ContactPoint, Manifold, Manifolds};
use crate::shape::Posed;
use crate::world::storage::Image;

/// A shape that is buried in many pieces looks through this many layers of them for a way out.
const MOST_ROUNDS: usize = 4;

impl Solids<'_> {
    /// The contacts of a shape with a body, with normals toward the body.
    #[inline]
    pub(crate) fn contacts(&self, probe: Posed<'_>, body: Image, margin: f64) -> Manifolds {
        let alone = narrow::collide(probe, self.storage.image(body), margin);
        self.corrected_contacts(&alone, probe, body, margin)
            .unwrap_or(alone)
    }

    /// The same, given those of the body alone. `None` if they stand.
    #[inline]
    pub(crate) fn corrected_contacts(
        &self,
        alone: &[Manifold],
        probe: Posed<'_>,
        body: Image,
        margin: f64,
    ) -> Option<Manifolds> {
        let may_change = self.may_join(body.slot) && !alone.is_empty();
        may_change.then(|| self.contacts_with_union(alone, probe, body, margin))?
    }

    #[inline(never)]
    fn contacts_with_union(
        &self,
        alone: &[Manifold],
        probe: Posed<'_>,
        body: Image,
        margin: f64,
    ) -> Option<Manifolds> {
        let bounds = probe.loose_bounds()?;
        let deepest = |list: &[Manifold]| list.iter().map(Manifold::depth).fold(0.0, max);
        // The union holds every piece up to the way out, or its own far sides could be taken for one.
        let (mut depth, mut rounds) = (deepest(alone), 1..MOST_ROUNDS);
        let (union, whole) = loop {
            let reach = Within(bounds.grown(depth + margin + tolerance::band(depth + margin)));
            let union = (self.unions).of(&self.pieces(body, &reach, 0.0), body, self.storage)?;
            let whole = narrow::collide(probe, union.posed(), margin);
            if deepest(&whole) <= depth + tolerance::band(depth + bounds.max_abs())
                || rounds.next().is_none()
            {
                break (union, whole);
            }
            depth = deepest(&whole);
        };

        let slack = tolerance::SAME_FACE * bounds.size().max_abs()
            + tolerance::band(bounds.max_abs() + union.posed().max_abs());
        let has_face = |list: &[Manifold], it: &Manifold| {
            list.iter().any(|other| share_face(other, it, slack))
        };
        let (mut kept, ghosts): (Manifolds, Manifolds) =
            alone.iter().copied().partition(|it| has_face(&whole, it));
        for real in whole.iter().filter(|real| real.part_b() == union.own) {
            if !has_face(&kept, real) {
                kept.push(real.with_parts([real.part_a(), nearest(alone, real)?.part_b()]));
            }
        }
        // The pair touches, so it keeps a contact even where the solid's lies on another piece.
        if let ([], [ghost, ..]) = (&kept[..], &ghosts[..]) {
            kept.push(moved_to(nearest(&whole, ghost)?, ghost));
        }
        Some(kept)
    }
}

/// Whether two contacts have one normal, and one plane on the surface of the second shape.
fn share_face(one: &Manifold, other: &Manifold, slack: f64) -> bool {
    let height =
        |it: &Manifold| it.points()[0].position().dot(one.normal()) + it.separation() / 2.0;
    one.normal().distance(other.normal()) <= tolerance::SAME_FACE
        && (height(one) - height(other)).abs() <= slack
}

fn nearest<'a>(among: &'a [Manifold], to: &Manifold) -> Option<&'a Manifold> {
    let point = to.points()[0].position();
    let distance = |it: &&Manifold| between_points(it, point).0.distance(point);
    among
        .iter()
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
}

/// The position and separation at the place between a contact's points that is nearest to a point.
fn between_points(manifold: &Manifold, point: Vec2) -> (Vec2, f64) {
    let (first, last) = (
        manifold.points()[0],
        manifold.points()[manifold.points().len() - 1],
    );
    let span = last.position() - first.position();
    let share = match span.length_squared() {
        0.0 => 0.0,
        squared => ((point - first.position()).dot(span) / squared).clamp(0.0, 1.0),
    };
    let separation = first.separation() + (last.separation() - first.separation()) * share;
    (first.position() + span * share, separation)
}

/// A contact on the face of `real`, at the place of `ghost`.
fn moved_to(real: &Manifold, ghost: &Manifold) -> Manifold {
    let (point, normal) = (ghost.points()[0], real.normal());
    let (on_face, separation) = between_points(real, point.position());
    let position = point.position() + normal * (on_face - point.position()).dot(normal);
    let point = ContactPoint::new(position, separation, point.feature().bits());
    Manifold::new(normal, point, None)
        .with_parts([ghost.part_a(), ghost.part_b()])
        .with_one_sided(real.is_one_sided())
}
