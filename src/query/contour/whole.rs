//! The whole surface of a bounded shape, for sums over it.

use std::cmp::Ordering;
use std::f64::consts::PI;

use smallvec::SmallVec;

use super::curve::EVERYWHERE;
use super::{Contour, Core, Curve, Face, meet};
use crate::math::{Bounds, Vec2};
use crate::surface::union::BoxIndex;

impl Contour<'_> {
    /// Visits each stretch of the surface once, with its face's normal. Of faces that lie on one
    /// another, the first in order counts.
    pub(in crate::query) fn for_each_exposed(&self, visit: &mut dyn FnMut(Curve, Vec2)) {
        let Core::Bounded(outline) = &self.core else {
            return;
        };
        let mut faces = (self.faces_within(EVERYWHERE, usize::MAX)).unwrap_or_default();
        faces.sort_by(order);
        faces.dedup_by(|one, other| order(one, other).is_eq());
        // The outline's own tree would pair each face with every edge that is within two radii.
        let padded = |it: &Face| tight_bounds(it.curve).grown(16.0 * self.slack);
        let boxes = BoxIndex::new(faces.iter().map(padded).collect());
        let mut near = SmallVec::new();
        for (index, face) in faces.iter().enumerate() {
            near.clear();
            boxes.find(padded(face), &mut near);
            let shared = |&it: &usize| meet(face.curve, faces[it].curve, self.slack);
            let cuts = Vec::from_iter(near.iter().flat_map(shared).flat_map(Curve::ends));
            let counts = |point: Vec2| {
                let normal = face.normal_at(point);
                let lies_on = |other: &Face| {
                    other.normal_at(point).dot(normal) > 0.0
                        && other.curve.touches(point, self.slack)
                };
                !self.covers(outline, point + normal * self.slack)
                    && !near.iter().any(|&it| it < index && lies_on(&faces[it]))
            };
            for piece in face.curve.kept(&cuts, self.slack, counts) {
                visit(piece, face.normal);
            }
        }
    }
}

/// The two sides of a segment differ. An arc has only one.
fn order(one: &Face, other: &Face) -> Ordering {
    let side = |face: &Face| {
        let [start, end] = face.curve.anchors();
        matches!(face.curve, Curve::Segment(_)) && face.normal.cross(end - start) > 0.0
    };
    (one.curve.order(&other.curve)).then(side(one).cmp(&side(other)))
}

/// An arc of up to a half turn keeps within its sagitta of its chord.
fn tight_bounds(curve: Curve) -> Bounds {
    match curve {
        Curve::Arc(arc) if arc.sweep() <= PI => {
            let sagitta = arc.circle().radius() * arc.sweep() * arc.sweep() / 8.0;
            Bounds::of_points(curve.anchors()).grown(sagitta)
        }
        _ => curve.bounds(),
    }
}
