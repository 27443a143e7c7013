//! Forms and poses as parry's, for rapier and broccoli.

use parry2d::math::{IVector, Pose, Rotation, Vector};
use parry2d::shape::{SharedShape, TriMesh};
use parry2d::transformation::hertel_mehlhorn;

use crate::scenes::{Form, Move};

pub fn vector([x, y]: [f64; 2]) -> Vector {
    Vector::new(x as f32, y as f32)
}

pub fn pose(at: &Move) -> Pose {
    let rotation = Rotation::from_cos_sin_unchecked(at.cos as f32, at.sin as f32);
    Pose::from_parts(vector([at.x, at.y]), rotation)
}

pub fn shape(form: &Form) -> SharedShape {
    let outline = |points: &[[f64; 2]]| points.iter().copied().map(vector).collect();
    match *form {
        Form::Circle { radius } => SharedShape::ball(radius as f32),
        Form::Box {
            half_width,
            half_height,
        } => SharedShape::cuboid(half_width as f32, half_height as f32),
        Form::Capsule {
            half_length,
            radius,
        } => SharedShape::capsule_x(half_length as f32, radius as f32),
        Form::Convex(ref points) => {
            SharedShape::convex_polyline(outline(points)).expect("a convex outline")
        }
        Form::Concave(ref points) => {
            // Ear clipping, then Hertel-Mehlhorn: exact, unlike `convex_decomposition`.
            let triangles = TriMesh::from_polygon(outline(points)).expect("a simple outline");
            let pieces = hertel_mehlhorn(triangles.vertices(), triangles.indices());
            let piece = |points: Vec<Vector>| {
                let shape = match points[..] {
                    [a, b, c] => Some(SharedShape::triangle(a, b, c)),
                    // `Compound::decompose_trimesh` would shave off the bluntest corners.
                    _ => SharedShape::convex_polyline_unmodified(points),
                };
                (Pose::IDENTITY, shape.expect("a convex piece"))
            };
            SharedShape::compound(pieces.into_iter().map(piece).collect())
        }
        Form::Tiles(ref cells) => {
            let cells = Vec::from_iter(cells.iter().map(|&[x, y]| IVector::new(x, y)));
            SharedShape::voxels(Vector::ONE, &cells)
        }
    }
}
