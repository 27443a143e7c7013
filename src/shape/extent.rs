//! Simple volumes that hold a shape, for the grid and the bounding-circle reject.

use super::{Form, Posed, Shape};
use crate::math::{BoundingCircle, Bounds, Pose, Rot, Vec2, tolerance};

/// A box at an angle, which stays tight about a long thin shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub rot: Rot,
    /// In the space that `rot` turns into the shape's.
    pub bounds: Bounds,
}

impl OrientedBox {
    pub(crate) fn upright(bounds: Bounds) -> Self {
        let rot = Rot::IDENTITY;
        Self { rot, bounds }
    }

    /// The smaller of the upright box and the one along the points' longest direction.
    pub(crate) fn of_points(points: &[Vec2]) -> Self {
        let upright = Self::upright(Bounds::of_points(points.iter().copied()));
        let area = |volume: Self| volume.bounds.size().x * volume.bounds.size().y;
        // Three of the points often fill enough of the upright box to show that it is no bad fit.
        let spanned = |[a, b, c]: [Vec2; 3]| (b - a).cross(c - a).abs();
        let thirds = [0, 1, 2].map(|third| {
            points
                .get(third * points.len() / 3)
                .copied()
                .unwrap_or_default()
        });
        if spanned(thirds) >= area(upright) / 4.0 {
            return upright;
        }
        let farthest = |from: Vec2| {
            let squared = |p: &&Vec2| (**p - from).length_squared().to_bits();
            points.iter().max_by_key(squared).copied().unwrap_or(from)
        };
        let start = farthest(points.first().copied().unwrap_or_default());
        let along = (farthest(start) - start).normalized().unwrap_or(Vec2::X);
        let rot = Rot::from_cos_sin(along.x, along.y);
        let bounds = Bounds::of_points(points.iter().map(|p| rot.inverse().apply(p)));
        let turned = Self { rot, bounds };
        if area(turned) < area(upright) {
            turned
        } else {
            upright
        }
    }
}

impl Shape {
    /// In the shape's own space, with its radius. An unbounded shape's is infinite.
    #[inline]
    pub(crate) fn bounding_circle(&self) -> BoundingCircle {
        let (center, core_radius) = match &self.form {
            Form::Disc(_) => (Vec2::ZERO, 0.0),
            Form::Capsule(core) | Form::Rectangle(core) => (Vec2::ZERO, core.half.length()),
            Form::Convex(convex) => (convex.core_circle.center, convex.core_circle.radius),
            Form::Concave(concave) => (concave.core_circle.center, concave.core_circle.radius),
            Form::Plane(_) => (Vec2::ZERO, f64::INFINITY),
        };
        let radius = core_radius + self.radius();
        BoundingCircle { center, radius }
    }

    /// In the shape's own space, without its radius. An unbounded shape has none.
    pub(crate) fn core_box(&self) -> Option<OrientedBox> {
        let centered = |half| OrientedBox::upright(Bounds::around(Vec2::ZERO, half));
        match &self.form {
            Form::Disc(_) => Some(centered(Vec2::ZERO)),
            Form::Capsule(core) => Some(OrientedBox {
                rot: Rot::from_cos_sin(core.half.x, core.half.y),
                ..centered(Vec2::new(core.half.length(), 0.0))
            }),
            Form::Rectangle(core) => Some(centered(core.half)),
            Form::Convex(convex) => Some(convex.core_box),
            Form::Concave(concave) => Some(concave.core_box),
            Form::Plane(_) => None,
        }
    }
}

impl Posed<'_> {
    /// World bounds that surely hold the shape, found in constant time. They need not be tight.
    #[inline]
    pub(crate) fn loose_bounds(self) -> Option<Bounds> {
        let Form::Disc(radius) = self.shape.form else {
            return self.bounds_of_one_slice();
        };
        let reach = radius + tolerance::band(self.max_abs());
        Some(Bounds::around(self.pose.position(), Vec2::splat(reach)))
    }

    #[inline(never)]
    fn bounds_of_one_slice(self) -> Option<Bounds> {
        let mut whole = None;
        self.slices(1, |bounds| whole = Some(bounds));
        whole
    }

    /// Gives the world bounds of `count` slices along the shape's length, which together surely
    /// hold it. An unbounded shape has none.
    #[inline(always)]
    pub(crate) fn slices(self, count: u32, mut each: impl FnMut(Bounds)) {
        let Some(OrientedBox { rot, bounds }) = self.shape.core_box() else {
            return;
        };
        let pose = Pose::new(self.pose.position(), self.pose.rot() * rot);
        let size = bounds.size();
        let length = if size.x >= size.y {
            Vec2::X * size.x
        } else {
            Vec2::Y * size.y
        };
        let stride = length / f64::from(count);
        let first = Bounds {
            max: bounds.max - length + stride,
            ..bounds
        };

        let (circle, band) = (
            self.shape.bounding_circle(),
            tolerance::band(self.max_abs()),
        );
        let round = Bounds::around(
            self.pose.apply(circle.center),
            Vec2::splat(circle.radius + band),
        );
        let Bounds { min, max } = first.posed(pose).grown(self.shape.radius() + band);
        let stride = pose.rot().apply(stride);
        for index in 0..count {
            let shift = stride * f64::from(index);
            each(
                Bounds {
                    min: min + shift,
                    max: max + shift,
                }
                .intersection(round),
            );
        }
    }

    /// An upper bound on a bounded shape's coordinates, in its own space or the world's.
    #[inline(always)]
    pub(crate) fn max_abs(self) -> f64 {
        if let Form::Concave(concave) = &self.shape.form {
            return 2.0 * self.pose.position().max_abs() + concave.max_abs + concave.radius;
        }
        let circle = self.shape.bounding_circle();
        2.0 * (self.pose.position().max_abs() + circle.center.max_abs()) + circle.radius
    }
}
