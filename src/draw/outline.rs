//! The surface of a shape: its core's edges, pushed out by the radius and joined by arcs.

use std::ops::ControlFlow;

use super::pen::Pen;
use crate::math::{Bounds, Pose, Vec2, sort_by};
use crate::shape::{Outline, Posed, PosedPlane};
use crate::surface::{Edge, EdgeKind};

/// Ticks along a half-plane, on each side of the view's middle.
const HATCHES: i32 = 60;

pub(super) fn draw(pen: &mut Pen<'_>, posed: Posed<'_>) {
    if let Some(plane) = posed.plane() {
        draw_plane(pen, &plane);
    } else if let Some(outline) = posed.shape.input_edges() {
        let reach = outline.greatest_radius() + pen.tick();
        let region: Bounds = pen.view().posed(posed.pose.inverse()).grown(reach);
        let mut edges = Vec::new();
        let _ = outline.overlapping::<()>(region, |edge| {
            edges.push(*edge);
            ControlFlow::Continue(())
        });
        // In order, one stroke starts where the last ended.
        sort_by(&mut edges, |one, other| {
            (one.id, one.part).cmp(&(other.id, other.part))
        });
        for edge in &edges {
            draw_edge(pen, &outline, edge, posed.pose);
        }
    }
}

fn draw_edge(pen: &mut Pen<'_>, outline: &Outline<'_>, local: &Edge, pose: Pose) {
    let (edge, radius) = (local.posed(pose), local.radius);
    let normal_of = |edge: &Edge| edge.normal().map(|normal| pose.rot().apply(normal));
    let Some(normal) = normal_of(local) else {
        return match radius {
            0.0 => pen.dot(edge.start),
            _ => pen.circle(edge.start, radius),
        };
    };
    if edge.kind == EdgeKind::OneSided {
        let middle = edge.start.lerp(edge.end, 0.5) + normal * radius;
        pen.line(middle, middle - normal * pen.tick());
    }
    if radius == 0.0 {
        if edge.kind != EdgeKind::Back {
            pen.line(edge.start, edge.end);
        }
        return;
    }

    let (prev, next) = (outline.prev(local), outline.next(local));
    let round = |pen: &mut Pen<'_>, corner: Vec2, before: &Edge, after: &Edge| {
        if let (Some(from), Some(to)) = (normal_of(before), normal_of(after))
            && before.vector().cross(after.vector()) >= 0.0
        {
            pen.arc(corner, radius, [from, to]);
        }
    };
    // A hidden edge gets no turn to draw the corner at its end.
    if prev.kind == EdgeKind::Hidden {
        round(pen, edge.start, &prev, local);
    }
    let cuts = [mitre(&prev, local), mitre(local, &next)];
    if cuts[0] + cuts[1] < local.vector().length() {
        let along = normal.perp();
        let (start, end) = (edge.start + along * cuts[0], edge.end - along * cuts[1]);
        pen.line(start + normal * radius, end + normal * radius);
    }
    round(pen, edge.end, local, &next);
}

/// How far short of an inside corner the two surfaces meet, or 0 if they do not.
fn mitre(before: &Edge, after: &Edge) -> f64 {
    let (Some(from), Some(to)) = (before.normal(), after.normal()) else {
        return 0.0;
    };
    let cut = before.radius * -from.cross(to) / (1.0 + from.dot(to));
    let fits = |edge: &Edge| (0.0..=edge.vector().length()).contains(&cut);
    if fits(before) && fits(after) {
        cut
    } else {
        0.0
    }
}

fn draw_plane(pen: &mut Pen<'_>, plane: &PosedPlane) {
    let middle = foot(plane, pen.view().center());
    let along = plane.normal.perp() * (0.6 * pen.view().size().length());
    let front = middle + plane.normal * plane.radius;
    pen.line(front - along, front + along);
    if plane.solid {
        for hatch in -HATCHES..=HATCHES {
            let root = front + along * (f64::from(hatch) / f64::from(HATCHES));
            pen.line(
                root,
                root + (plane.normal.perp() - plane.normal) * pen.tick(),
            );
        }
    } else if plane.radius > 0.0 {
        let back = middle - plane.normal * plane.radius;
        pen.line(back - along, back + along);
    }
}

/// The point of a plane's core line that is nearest to `point`.
pub(super) fn foot(plane: &PosedPlane, point: Vec2) -> Vec2 {
    point - plane.normal * (point - plane.point).dot(plane.normal)
}
