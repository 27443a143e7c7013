//! What is at a point, in a box, or touching a shape.

use std::cell::LazyCell;

use super::{Found, QueryFilter};
use crate::body::BodyId;
use crate::error::Result;
use crate::grid::Within;
use crate::math::{Bounds, Pose, Vec2, check, tolerance};
use crate::narrow::{self, Manifold};
use crate::shape::{Form, Kind, Posed, Shape};
use crate::world::World;

impl World {
    /// The bodies that a point is in or on, in order of id.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn bodies_at(
        &self,
        point: impl Into<Vec2>,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<BodyId>> {
        let point = check::point("a coordinate of the point", point)?;
        self.bodies_touching(&Shape::point(), Pose::at(point), filter)
    }

    /// The bodies that touch or overlap a box, in order of id. Their shapes count, not their bounds.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn bodies_in(&self, bounds: Bounds, filter: QueryFilter<'_>) -> Result<Vec<BodyId>> {
        check::point("a coordinate of the box", bounds.min)?;
        check::point("a coordinate of the box", bounds.max)?;
        let region = Region::new(bounds);
        let exact = LazyCell::new(|| exact_shape(bounds));
        let mut slots = self.candidates(Some(&Within(bounds)), 0.0, filter);
        slots.retain(|&mut slot| {
            let body = self.storage.posed(slot);
            let exactly = || {
                narrow::touches(
                    Posed {
                        shape: &exact,
                        pose: Pose::IDENTITY,
                    },
                    body,
                    0.0,
                )
            };
            region.surely_touches(body).unwrap_or_else(exactly)
        });
        Ok(slots.iter().map(|&slot| self.storage.id(slot)).collect())
    }

    /// The bodies that a shape would touch or overlap at a pose, in order of id.
    ///
    /// # Errors
    /// If the pose is not finite or is past the limit.
    pub fn bodies_touching(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<BodyId>> {
        let posed = Posed::new(shape, pose)?;
        let slots = self.candidates(posed.loose_bounds().map(Within).as_ref(), 0.0, filter);
        let touching = slots
            .iter()
            .filter(|&&slot| narrow::touches(posed, self.storage.posed(slot), 0.0));
        Ok(touching.map(|&slot| self.storage.id(slot)).collect())
    }

    /// The contacts that a shape would have at a pose, with bodies at most `margin` away, in order
    /// of id. Normals point from the shape toward the body.
    ///
    /// # Errors
    /// If the pose or the margin is not finite or is past the limit, or the margin is negative.
    pub fn contacts_with(
        &self,
        shape: &Shape,
        pose: Pose,
        margin: f64,
        filter: QueryFilter<'_>,
    ) -> Result<Vec<Found<Manifold>>> {
        let (posed, margin) = (Posed::new(shape, pose)?, check::size("the margin", margin)?);
        let reach = posed
            .loose_bounds()
            .map(|bounds| Within(bounds.grown(margin + tolerance::band(margin))));
        let mut found = Vec::new();
        for slot in self.candidates(reach.as_ref(), 0.0, filter) {
            let (body, manifolds) = (
                self.storage.id(slot),
                narrow::collide(posed, self.storage.posed(slot), margin),
            );
            found.extend(manifolds.iter().map(|&details| Found { body, details }));
        }
        Ok(found)
    }
}

/// A box as a rectangle about its centre. That is quick to make, but its corners are rounded off.
struct Region {
    bounds: Bounds,
    rectangle: Option<Shape>,
}

impl Region {
    fn new(bounds: Bounds) -> Self {
        let rectangle = Shape::rectangle(bounds.size().x, bounds.size().y).ok();
        Self { bounds, rectangle }
    }

    /// `None` if rounding could decide it.
    fn surely_touches(&self, body: Posed<'_>) -> Option<bool> {
        let holds_origin = matches!(body.shape.form, Form::Disc(_) | Form::Rectangle(_));
        let corner = || {
            body.shape
                .as_convex()
                .map(|convex| body.pose.apply(convex.points[0]))
        };
        let inner_point = if holds_origin {
            Some(body.pose.position())
        } else {
            corner()
        };
        if inner_point.is_some_and(|point| self.bounds.contains(point)) {
            return Some(true);
        }
        if body.shape.kind() > Kind::Hull {
            return None;
        }
        let rectangle = Posed {
            shape: self.rectangle.as_ref()?,
            pose: Pose::at(self.bounds.center()),
        };
        let slack = tolerance::band(self.bounds.magnitude() + body.magnitude());
        match narrow::collide(rectangle, body, slack).first() {
            None => Some(false),
            Some(manifold) => (manifold.depth() > slack).then_some(true),
        }
    }
}

/// The shape with exactly the box's corners.
fn exact_shape(Bounds { min, max }: Bounds) -> Shape {
    let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
    let shape = Shape::polygon(corners).or_else(|_| Shape::segment(min, max));
    shape.expect("the corners have been checked")
}
