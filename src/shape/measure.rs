//! A shape's area, centroid and bounds.

use std::f64::consts::PI;

use super::{Backing, Edge, Outline, Shape};
use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, check, min, unit_scale};

impl Shape {
    /// The area, which is infinite for a half-plane or a rounded line.
    ///
    /// Rounding is counted as a strip along each edge. Where strips run into other parts of a
    /// concave shape, or a compound's children of different radii overlap, the overlap counts twice.
    #[must_use]
    pub fn area(&self) -> f64 {
        match self.skin() {
            Some(skin) => {
                let sums = Sums::of(&skin);
                sums.area.weight / sums.scale / sums.scale
            }
            None if matches!(self.view(), super::ShapeView::Line { radius: 0.0, .. }) => 0.0,
            None => f64::INFINITY,
        }
    }

    /// The centre of the [area](Self::area), in the shape's own space, or of the length if there is
    /// no area. Lines, half-planes and empty tile maps have none.
    #[must_use]
    pub fn centroid(&self) -> Option<Vec2> {
        let sums = Sums::of(&self.skin()?);
        let mass = [sums.area, sums.length, sums.vertices]
            .into_iter()
            .find(|mass| mass.weight > 0.0)?;
        Some(sums.origin + mass.moment / mass.weight / sums.scale)
    }

    /// The least box about the posed shape. Lines, half-planes and empty tile maps have none.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn bounds(&self, pose: Pose) -> Result<Option<Bounds>> {
        let (pose, mut bounds) = (check::pose(pose)?, Bounds::EMPTY);
        if let Some(outline) = self.outline() {
            outline.for_each(|edge| {
                bounds = bounds.union(edge.posed(pose).bounds().grown(edge.radius))
            });
        }
        Ok((!bounds.is_empty()).then_some(bounds))
    }
}

#[derive(Clone, Copy, Default)]
struct Mass {
    weight: f64,
    moment: Vec2,
}

impl Mass {
    fn add(&mut self, weight: f64, center: Vec2) {
        self.weight += weight;
        self.moment += center * weight;
    }
}

/// Taken about a point of the shape and at about unit size, which keeps the sums precise.
#[derive(Default)]
struct Sums {
    origin: Vec2,
    scale: f64,
    area: Mass,
    length: Mass,
    vertices: Mass,
}

impl Sums {
    fn of(outline: &Outline<'_>) -> Self {
        let bounds = outline.bounds();
        let mut sums = Self {
            origin: bounds.center(),
            scale: unit_scale(bounds.size().magnitude() + outline.greatest_radius()),
            ..Self::default()
        };
        outline.for_each(|edge| {
            let next = outline.next(edge);
            sums.add(edge, &next);
            // A search passes over the back of a one-sided edge, which mirrors the front.
            if edge.backing == Backing::OneSided && edge.start != edge.end {
                let prev = outline.prev(edge);
                sums.add(
                    &edge.reversed(),
                    &if prev.backing == Backing::Hidden {
                        *edge
                    } else {
                        prev.reversed()
                    },
                );
            }
        });
        sums
    }

    /// Adds an edge and the corner at its end.
    fn add(&mut self, edge: &Edge, next: &Edge) {
        let [start, end] = edge.ends().map(|end| (end - self.origin) * self.scale);
        let (radius, length, middle) = (
            edge.radius * self.scale,
            start.distance(end),
            (start + end) / 2.0,
        );
        self.vertices.add(1.0, end);
        self.length.add(length, middle);
        let (Some(from), Some(to)) = (edge.normal(), next.normal()) else {
            return self.area.add(PI * radius * radius, end);
        };
        if edge.backing == Backing::Solid {
            self.area.add(start.cross(end) / 2.0, (start + end) / 3.0);
        }
        self.area
            .add(length * radius, middle + from * (radius / 2.0));
        // Adding zero makes a polyline's tip a left turn.
        let angle = libm::atan2(from.cross(to) + 0.0, from.dot(to));
        if angle >= 0.0 {
            self.area.add(angle * radius * radius / 2.0, end);
            self.area.moment += (from - to).perp() * (radius * radius * radius / 3.0);
        } else {
            // In an inside corner the strips overlap in a kite.
            let shorter = min(length, next.vector().length() * self.scale);
            let overlap = min(radius * libm::tan(-angle / 2.0), shorter);
            for (normal, along) in [(from, -from.perp()), (to, to.perp())] {
                let center = end + (along * overlap + normal * (2.0 * radius)) / 3.0;
                self.area.add(-overlap * radius / 2.0, center);
            }
        }
    }
}
