//! One configuration-space obstacle: the offsets at which a piece of the moving shape overlaps a
//! piece of another. It is their Minkowski difference, a convex polygon with a radius.

use smallvec::SmallVec;

use super::piece::{Piece, Support};
use crate::BodyId;
use crate::math::{Bounds, Vec2, max, min, tolerance};

/// Newton's method takes one round for a face, and halves the error in each at worst.
const CAST_ROUNDS: usize = 48;
/// In slacks. A move may sink by one, and must still pass over the next flush piece.
pub(super) const GRAZE: f64 = 4.0;

pub(super) struct Obstacle {
    pub body: BodyId,
    pub piece: Piece,
    /// The index of the moving shape's piece.
    pub own: usize,
    pub bounds: Bounds,
    /// In no order, and some twice.
    sides: SmallVec<[(Vec2, Support); 8]>,
    radius: f64,
    slack: f64,
}

/// The signed distance from an obstacle, and its gradient.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    pub gap: f64,
    pub normal: Vec2,
    /// The radius of curvature of the level set: infinite beside a face.
    pub curve: f64,
}

impl Obstacle {
    /// `reflected` is the moving shape's piece, mirrored through its origin.
    #[inline(always)]
    pub(super) fn new(
        body: BodyId,
        piece: &Piece,
        own: usize,
        reflected: &Piece,
        bounds: Bounds,
        slack: f64,
    ) -> Self {
        let side = |normal: Vec2| {
            let (a, b) = (
                piece.support(normal, slack),
                reflected.support(normal, slack),
            );
            let span = [a.span[0] + b.span[0], a.span[1] + b.span[1]];
            let height = a.height + b.height;
            (normal, Support { height, span })
        };
        let mut sides = SmallVec::<[(Vec2, Support); 8]>::new();
        for &normal in piece.normals.iter().chain(&reflected.normals) {
            if sides
                .iter()
                .take(piece.normals.len())
                .all(|it| it.0 != normal)
            {
                sides.push(side(normal));
            }
        }
        // The sides of a point or a sliver do not enclose it.
        let axis = sides.first().map_or(Vec2::Y, |it| it.0);
        if (sides.iter()).all(|it| it.0.cross(axis).abs() < tolerance::NEARLY_PARALLEL) {
            sides.extend([axis, -axis, axis.perp(), -axis.perp()].map(side));
        }
        Self {
            body,
            own,
            bounds,
            sides,
            radius: piece.radius + reflected.radius,
            piece: piece.clone(),
            slack,
        }
    }

    /// Where sharp corners meet and two faces tie, it takes the one that is most toward `up`.
    pub(super) fn separation(&self, at: Vec2, up: Vec2) -> Separation {
        let flat = |height: f64, normal| Separation {
            gap: height - self.radius,
            normal,
            curve: f64::INFINITY,
        };
        let (mut highest, mut nearest, mut to_corner) = (f64::MIN, f64::INFINITY, Vec2::ZERO);
        for &(normal, Support { height, span }) in &self.sides {
            let height = normal.dot(at) - height;
            highest = max(highest, height);
            if height > self.slack {
                let along = normal.cross(at);
                let beyond = along - min(max(along, span[0]), span[1]);
                if beyond == 0.0 {
                    return flat(height, normal);
                }
                let square = height * height + beyond * beyond;
                if square < nearest {
                    (nearest, to_corner) = (square, normal * height + normal.perp() * beyond);
                }
            }
        }
        if highest > self.slack {
            let curve = nearest.sqrt();
            let (gap, normal) = (curve - self.radius, to_corner / curve);
            return Separation { gap, normal, curve };
        }
        let ties = (self.sides.iter())
            .filter(|(normal, side)| normal.dot(at) - side.height >= highest - self.slack)
            .map(|&(normal, _)| normal);
        let normal = ties.max_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        flat(highest, normal.unwrap_or(Vec2::Y))
    }

    /// Whether the line through `at` along a unit vector comes nearer than `clearance`. One that
    /// runs along a floor only grazes the next piece of it, so seams stop nothing.
    pub(super) fn crosses(&self, reflected: &Piece, at: Vec2, way: Vec2, clearance: f64) -> bool {
        let radius = self.radius + clearance - GRAZE * self.slack;
        let reaches = |side| self.piece.reach(side) + reflected.reach(side) + radius > at.dot(side);
        reaches(way.perp()) && reaches(-way.perp())
    }

    /// The share of a move at which the gap closes to `clearance`. The gap is a convex function of
    /// the share, so Newton's method never overshoots.
    pub(super) fn cast(
        &self,
        [at, by]: [Vec2; 2],
        mut now: Separation,
        clearance: f64,
        up: Vec2,
    ) -> Option<(f64, Separation)> {
        let mut share = 0.0;
        for _ in 0..CAST_ROUNDS {
            let (room, closing) = (max(now.gap - clearance, 0.0), -now.normal.dot(by));
            if closing * (1.0 - share) <= room + self.slack {
                return None;
            }
            if room <= self.slack {
                break;
            }
            share += room / closing;
            now = self.separation(at + by * share, up);
        }
        Some((share, now))
    }
}
