//! A point or a segment could slip along a crack between two members, and touch neither. A crack
//! begins and ends at a vertex of one of them, so those are the places to look.

use super::{Path, Welds};
use crate::math::{Pose, Vec2, max, min};
use crate::narrow::concave::segments::closest_on;
use crate::shape::{Posed, Shape};
use crate::surface::EdgeKind;
use crate::world::storage::Image;

impl Welds<'_> {
    /// The first time in a span at which a path comes to a vertex of a member, or starts on its
    /// outline, with another member beside it.
    pub(super) fn next_crack(
        &self,
        own: Image,
        path: &Path<'_>,
        velocity: Vec2,
        [from, to]: [f64; 2],
    ) -> Option<f64> {
        (path.shape.is_bare_line() && from < to).then_some(())?;
        let Posed { shape, pose } = self.storage.image(own);
        let outline = (shape.exposed_edges()).filter(|it| it.greatest_radius() == 0.0)?;
        let (width, speed) = (self.storage.crack_width(own.slot), velocity.length());
        let heading = pose.rot().inverse().apply(velocity.normalized()?);
        // Only a segment that lies along its way fits a crack.
        let circle = path.shape.bounding_circle();
        let center = (path.pose_at)(from).apply(circle.center);
        let tip = pose.apply_inverse(center) + heading * circle.radius;

        let has_neighbor = |vertex: Vec2| {
            let (shape, pose) = (&Shape::point(), Pose::at(pose.apply(vertex)));
            self.touches_other_member(own, Posed { shape, pose }, width)
        };
        let (mut first, mut limit) = (f64::INFINITY, (to - from) * speed);
        outline.along([tip, heading], width, limit, &mut |edge| {
            let along = edge.ends().map(|end| heading.dot(end - tip));
            let across = edge.ends().map(|end| heading.cross(end - tip));
            for (end, vertex) in edge.ends().into_iter().enumerate() {
                let is_on_path = across[end].abs() <= width && along[end] > 0.0;
                if is_on_path && along[end] < min(first, limit) && has_neighbor(vertex) {
                    first = along[end];
                }
            }
            let is_at_start = || closest_on(edge.ends(), tip).distance(tip) <= width;
            let spans_start = min(along[0], along[1]) <= width && from == 0.0;
            if spans_start && first > 0.0 && is_at_start() && has_neighbor(tip) {
                first = 0.0;
            }
            // The member is asked again past an edge that the path crosses.
            let is_crossed =
                min(across[0], across[1]) < -width && max(across[0], across[1]) > width;
            if is_crossed && edge.kind == EdgeKind::Solid && min(along[0], along[1]) > 0.0 {
                limit = min(limit, max(along[0], along[1]));
            }
            min(first, limit)
        });
        (first < limit).then(|| from + first / speed)
    }
}
