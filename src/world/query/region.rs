//! Whether bodies touch a box, by the cheapest test that can tell.

use std::cell::OnceCell;

use crate::math::{Bounds, Pose, Vec2, tolerance};
use crate::narrow;
use crate::shape::{Kind, Posed, Shape};
use crate::world::storage::{Image, Storage};

pub(super) struct Region {
    bounds: Bounds,
    /// About the box's centre: quick to make, but with corners that rounding has moved.
    rectangle: OnceCell<Option<Shape>>,
    exact: OnceCell<Shape>,
}

impl Region {
    pub(super) fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            rectangle: OnceCell::new(),
            exact: OnceCell::new(),
        }
    }

    #[inline]
    pub(super) fn touches(&self, storage: &Storage, image: Image) -> bool {
        let by_shapes = || {
            let body = storage.image(image);
            self.by_rectangle(body)
                .unwrap_or_else(|| self.exactly(body))
        };
        self.by_bounds(storage, image).unwrap_or_else(by_shapes)
    }

    /// A convex body touches the box if it is within the box on one axis and reaches into it on
    /// the other. That settles all but the bodies at the box's corners.
    #[inline]
    fn by_bounds(&self, storage: &Storage, image: Image) -> Option<bool> {
        let (kind, mut collider) = (storage.tag(image.slot).kind(), storage.collider(image.slot));
        collider.set_pose(collider.pose().translated(image.shift));
        if kind > Kind::Polygon {
            return None;
        }
        let slack = tolerance::band(collider.fields().max_abs());
        let mut outer = collider.bounds(kind, 0.0);
        if kind == Kind::Polygon {
            if self.bounds.union(outer) == self.bounds {
                return Some(true);
            }
            let Posed { shape, pose } = storage.image(image);
            let corners = shape
                .as_convex()?
                .corners
                .iter()
                .map(|corner| pose.apply(corner.vertex));
            outer = Bounds::of_points(corners).grown(shape.radius() + slack);
        }
        if !outer.intersects(self.bounds) {
            return Some(false);
        }
        let Bounds { min, max } = self.bounds;
        let within_x = (min.x <= outer.min.x) & (outer.max.x <= max.x);
        let within_y = (min.y <= outer.min.y) & (outer.max.y <= max.y);
        ((within_x | within_y) & outer.grown(-2.0 * slack).intersects(self.bounds)).then_some(true)
    }

    fn by_rectangle(&self, body: Posed<'_>) -> Option<bool> {
        if body.shape.kind() > Kind::Hull {
            return None;
        }
        let size = self.bounds.size();
        let shape = self
            .rectangle
            .get_or_init(|| Shape::rectangle(size.x, size.y).ok())
            .as_ref()?;
        let rectangle = Posed {
            shape,
            pose: Pose::at(self.bounds.center()),
        };
        let slack = tolerance::band(self.bounds.max_abs() + body.max_abs());
        match narrow::collide(rectangle, body, slack).first() {
            None => Some(false),
            Some(manifold) => (manifold.depth() > slack).then_some(true),
        }
    }

    fn exactly(&self, body: Posed<'_>) -> bool {
        let shape = self.exact.get_or_init(|| {
            let Bounds { min, max } = self.bounds;
            let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
            let shape = Shape::polygon(corners).or_else(|_| Shape::segment(min, max));
            shape.expect("the corners have been checked")
        });
        narrow::touches(
            Posed {
                shape,
                pose: Pose::IDENTITY,
            },
            body,
            0.0,
        )
    }
}
