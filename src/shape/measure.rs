//! A shape's area, centroid, second moment and bounds.

use std::f64::consts::PI;

use super::{Outline, Shape};
use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, check, max, min, unit_scale};
use crate::surface::{Edge, EdgeKind};

impl Shape {
    /// The area, which is infinite for a half-plane or a rounded line.
    ///
    /// Rounding is counted as a strip along each edge. Where strips run into other parts of a
    /// concave shape, or a compound's children of different radii overlap, the overlap counts twice.
    #[must_use]
    pub fn area(&self) -> f64 {
        match self.exposed_edges() {
            Some(boundary) => {
                let sums = Sums::of(&boundary);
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
        let sums = Sums::of(&self.exposed_edges()?);
        let mass = [sums.area, sums.length, sums.vertices]
            .into_iter()
            .find(|mass| mass.weight > 0.0)?;
        Some(sums.origin + mass.moment / mass.weight / sums.scale)
    }

    /// The polar second moment of the [area](Self::area) about the [centroid](Self::centroid): the
    /// moment of inertia at a density of 1. It is infinite where the area is.
    ///
    /// ```
    /// # use hitgrid::Shape;
    /// assert_eq!(Shape::rectangle(2.0, 6.0)?.second_moment(), 12.0 * (4.0 + 36.0) / 12.0);
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    #[must_use]
    pub fn second_moment(&self) -> f64 {
        let Some(Sums { area, scale, .. }) =
            self.exposed_edges().map(|boundary| Sums::of(&boundary))
        else {
            return self.area();
        };
        if area.weight <= 0.0 {
            return 0.0;
        }
        let about_centroid = area.second_moment - area.moment.length_squared() / area.weight;
        max(about_centroid, 0.0) / scale / scale / scale / scale
    }

    /// The least box about the posed shape. Lines, half-planes and empty tile maps have none.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn bounds(&self, pose: Pose) -> Result<Option<Bounds>> {
        let (pose, mut bounds) = (check::pose(pose)?, Bounds::EMPTY);
        if let Some(outline) = self.input_edges() {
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
    second_moment: f64,
}

impl Mass {
    /// `spread` is the mean squared distance of the piece from `center`.
    fn add(&mut self, weight: f64, center: Vec2, spread: f64) {
        self.second_moment += weight * (center.length_squared() + spread);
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
            scale: unit_scale(bounds.size().max_abs() + outline.greatest_radius()),
            ..Self::default()
        };
        outline.for_each(|edge| {
            let next = outline.next(edge);
            sums.add(edge, &next);
            // A search passes over the back of a one-sided edge, which mirrors the front.
            if edge.kind == EdgeKind::OneSided && edge.start != edge.end {
                let prev = outline.prev(edge);
                sums.add(
                    &edge.reversed(),
                    &if prev.kind == EdgeKind::Hidden {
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
        self.vertices.add(1.0, end, 0.0);
        self.length.add(length, middle, 0.0);
        let (Some(from), Some(to)) = (edge.normal(), next.normal()) else {
            return self
                .area
                .add(PI * radius * radius, end, radius * radius / 2.0);
        };
        if edge.kind == EdgeKind::Solid {
            let sides = start.length_squared() + end.length_squared() + length * length;
            self.area
                .add(start.cross(end) / 2.0, (start + end) / 3.0, sides / 36.0);
        }
        let spread = (length * length + radius * radius) / 12.0;
        self.area
            .add(length * radius, middle + from * (radius / 2.0), spread);
        // Adding zero makes a polyline's tip a left turn.
        let angle = libm::atan2(from.cross(to) + 0.0, from.dot(to));
        if angle >= 0.0 {
            // The sector is added at its apex, and then its moment about that.
            let moment = (from - to).perp() * (radius * radius * radius / 3.0);
            self.area
                .add(angle * radius * radius / 2.0, end, radius * radius / 2.0);
            self.area.moment += moment;
            self.area.second_moment += 2.0 * end.dot(moment);
        } else {
            // In an inside corner the strips overlap in a kite.
            let shorter = min(length, next.vector().length() * self.scale);
            let overlap = min(radius * libm::tan(-angle / 2.0), shorter);
            for (normal, along) in [(from, -from.perp()), (to, to.perp())] {
                let center = end + (along * overlap + normal * (2.0 * radius)) / 3.0;
                let spread = (overlap * overlap + radius * radius) / 18.0;
                self.area.add(-overlap * radius / 2.0, center, spread);
            }
        }
    }
}
