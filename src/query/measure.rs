//! A shape's area, centroid, second moment and bounds.

use std::f64::consts::PI;

use super::contour::{Contour, Curve};
use crate::error::Result;
use crate::math::{Bounds, Pose, Vec2, check, max, unit_scale};
use crate::shape::{Posed, Shape, ShapeView};
use crate::surface::{Edge, EdgeKind};

impl Shape {
    /// The area, which is infinite for a half-plane or a rounded line.
    ///
    /// Where children or rounded parts overlap, it is that of their union. The time then grows with
    /// the number of places where their outlines cross.
    #[must_use]
    pub fn area(&self) -> f64 {
        match Sums::of(self) {
            Some(sums) => sums.area.weight / sums.scale / sums.scale,
            None if matches!(self.view(), ShapeView::Line { radius: 0.0, .. }) => 0.0,
            None => f64::INFINITY,
        }
    }

    /// The centre of the [area](Self::area), in the shape's own space, or of the length if there is
    /// no area. Lines, half-planes and empty tile maps have none.
    #[must_use]
    pub fn centroid(&self) -> Option<Vec2> {
        let sums = Sums::of(self)?;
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
        let Some(Sums { area, scale, .. }) = Sums::of(self) else {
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

    /// Its third corner is the origin. It counts as negative if it runs clockwise.
    fn add_triangle(&mut self, start: Vec2, end: Vec2) {
        let length = start.distance(end);
        let sides = start.length_squared() + end.length_squared() + length * length;
        self.add(start.cross(end) / 2.0, (start + end) / 3.0, sides / 36.0);
    }

    /// It is added at its apex, and then its moment about that.
    fn add_sector(&mut self, apex: Vec2, radius: f64, [from, to]: [Vec2; 2], angle: f64) {
        let moment = (from - to).perp() * (radius * radius * radius / 3.0);
        self.add(angle * radius * radius / 2.0, apex, radius * radius / 2.0);
        self.moment += moment;
        self.second_moment += 2.0 * apex.dot(moment);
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
    fn of(shape: &Shape) -> Option<Self> {
        let outline = shape.exposed_edges()?;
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
        // The strips of a concave shape may overlap, so its area comes from the true surface.
        if outline.greatest_radius() > 0.0 && shape.as_concave().is_some() {
            let pose = Pose::IDENTITY;
            sums.area = Mass::default();
            Contour::welded(Posed { shape, pose })
                .for_each_exposed(&mut |curve, normal| sums.add_curve(curve, normal));
        }
        Some(sums)
    }

    /// Adds what a piece of the surface sweeps, as seen from the origin.
    fn add_curve(&mut self, curve: Curve, normal: Vec2) {
        let local = |point: Vec2| (point - self.origin) * self.scale;
        let [start, end] = curve.anchors().map(local);
        match curve {
            Curve::Arc(arc) => {
                let (center, radius) = (arc.circle().center(), arc.circle().radius());
                let (center, radius) = (local(center), radius * self.scale);
                let normals = [arc.start(), arc.end()].map(|it| arc.toward(it));
                self.area.add_triangle(start, center);
                self.area.add_triangle(center, end);
                self.area.add_sector(center, radius, normals, arc.sweep());
            }
            _ if normal.cross(end - start) > 0.0 => self.area.add_triangle(start, end),
            _ => self.area.add_triangle(end, start),
        }
    }

    /// Adds an edge, the strip that rounds it, and the corner at its end.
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
            self.area.add_triangle(start, end);
        }
        let spread = (length * length + radius * radius) / 12.0;
        self.area
            .add(length * radius, middle + from * (radius / 2.0), spread);
        // Adding zero makes a polyline's tip a left turn.
        let angle = libm::atan2(from.cross(to) + 0.0, from.dot(to));
        self.area.add_sector(end, radius, [from, to], angle);
    }
}
