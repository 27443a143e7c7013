//! The constructors, which check what the user gives.

use std::sync::Arc;

use super::convex::ConvexRing;
use super::{Centered, Concave, Convex, Form, Plane, Shape};
use crate::error::{Error, Result};
use crate::math::{Vec2, check, tolerance};

impl Shape {
    /// A single point, at the origin.
    #[must_use]
    pub const fn point() -> Self {
        Self {
            form: Form::Disc(0.0),
        }
    }

    /// A disc about the origin.
    ///
    /// # Errors
    /// If the radius is negative, not finite or past the limit.
    #[inline]
    pub fn circle(radius: f64) -> Result<Self> {
        Ok(Form::Disc(check::size("the radius", radius)?).into())
    }

    /// A rectangle centred on the origin. Either side may be 0.
    ///
    /// # Errors
    /// If a side is negative, not finite or past the limit.
    #[inline]
    pub fn rectangle(width: f64, height: f64) -> Result<Self> {
        let width = check::size("the width", width)?;
        let height = check::size("the height", height)?;
        let half = Vec2::new(width, height) / 2.0;
        Ok(Form::Rectangle(Centered { half, radius: 0.0 }).into())
    }

    /// The segment from `a` to `b`, which may coincide.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        Self::capsule(a, b, 0.0)
    }

    /// All points within `radius` of the segment from `a` to `b`.
    ///
    /// # Errors
    /// If a number is not finite or is past the limit, or the radius is negative.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f64) -> Result<Self> {
        let a = check::point("a coordinate of end a", a)?;
        let b = check::point("a coordinate of end b", b)?;
        let radius = check::size("the radius", radius)?;
        let form = if a == -b && b.max_abs() > tolerance::UNDERFLOW {
            Form::Capsule(Centered { half: b, radius })
        } else {
            Form::Convex(Arc::new(Convex::segment(a, b, radius)))
        };
        Ok(form.into())
    }

    /// The polygon with these checked points, if it is convex and encloses some area.
    pub(super) fn convex_polygon(points: &[Vec2]) -> Option<Self> {
        ConvexRing::of(points).map(|ring| Self::convex(points.into(), ring))
    }

    pub(super) fn convex(points: Box<[Vec2]>, ring: ConvexRing) -> Self {
        Form::Convex(Arc::new(Convex::new(points, ring))).into()
    }

    /// The endless line through `a` and `b`. Only a fixed body can have it.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the limit, or the points coincide.
    pub fn line(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let a = check::point("a coordinate of point a", a)?;
        let b = check::point("a coordinate of point b", b)?;
        check::direction("the line from a to b", b - a)?;
        Ok(Form::Plane(Arc::new(Plane::line(a, b))).into())
    }

    /// Everything on or behind the line through `point`. Only a fixed body can have it.
    ///
    /// The normal points away from the solid side, and may have any length.
    ///
    /// # Errors
    /// If a number is not finite, the point is past the limit, or the normal is zero.
    pub fn half_plane(point: impl Into<Vec2>, outward_normal: impl Into<Vec2>) -> Result<Self> {
        let point = check::point("a coordinate of the point", point)?;
        let normal = check::direction("the outward normal", outward_normal)?;
        Ok(Form::Plane(Arc::new(Plane::half(point, normal))).into())
    }

    /// This shape grown by `radius` all round, which rounds its corners. Radii add up.
    ///
    /// ```
    /// # use hitgrid::Shape;
    /// let capsule = Shape::segment([0.0, -1.0], [0.0, 1.0])?.rounded(0.5)?;
    /// assert_eq!(capsule, Shape::capsule([0.0, -1.0], [0.0, 1.0], 0.5)?);
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the radius is negative or not finite, or the total is past the limit.
    pub fn rounded(&self, radius: f64) -> Result<Self> {
        let added = check::size("the radius", radius)?;
        let radius = check::size("the total radius", self.radius() + added)?;
        let centered = |half| Centered { half, radius };
        let form = match &self.form {
            Form::Disc(_) => Form::Disc(radius),
            Form::Capsule(core) => Form::Capsule(centered(core.half)),
            Form::Rectangle(core) => Form::Rectangle(centered(core.half)),
            Form::Convex(convex) => Form::Convex(Arc::new(convex.with_radius(radius))),
            Form::Concave(concave) => Form::Concave(Arc::new(Concave {
                radius,
                ..Concave::clone(concave)
            })),
            Form::Plane(plane) => Form::Plane(Arc::new(Plane { radius, ..**plane })),
        };
        Ok(form.into())
    }
}

impl From<Form> for Shape {
    fn from(form: Form) -> Self {
        Self { form }
    }
}

pub(super) fn at_least(name: &'static str, count: usize, least: usize) -> Result<()> {
    if count < least {
        return Err(Error::TooFew { name, count, least });
    }
    Ok(())
}
