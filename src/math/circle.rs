use super::{Bounds, Vec2, max};

/// A circle about a shape, centred on the shape and not on its origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundingCircle {
    pub center: Vec2,
    pub radius: f64,
}

impl BoundingCircle {
    /// Not the least circle, but the better of two cheap ones.
    pub(crate) fn of_points(points: &[Vec2]) -> Self {
        let about = |center: Vec2| Self {
            center,
            radius: points
                .iter()
                .map(|&p| (p - center).length_squared())
                .fold(0.0, max)
                .sqrt(),
        };
        let boxed = about(Bounds::of_points(points.iter().copied()).center());
        let mean = about(points.iter().copied().sum::<Vec2>() / points.len() as f64);
        if mean.radius < boxed.radius {
            mean
        } else {
            boxed
        }
    }
}
