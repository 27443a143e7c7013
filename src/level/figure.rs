//! What is drawn in an editor. Unlike a shape, it can be flipped, turned and stretched at will.

use super::budget::{Budget, cost};
use super::error::{LevelError, Result, fault};
use crate::geometry::hull::convex_hull;
use crate::math::tolerance;
use crate::shape::SIDES_PER_TURN;
use crate::{Bounds, Pose, Rot, Shape, ShapeView, Vec2};

/// The cosine of the steepest edge that is part of a one-way top.
const LEAST_RISE: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Figure {
    points: Vec<Vec2>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Polygon,
    Polyline,
    /// A segment, swept by the ellipse with these half axes.
    Round([Vec2; 2]),
}

impl Figure {
    pub(super) fn path(points: Vec<Vec2>, is_closed: bool) -> Self {
        let kind = if is_closed && points.len() > 2 {
            Kind::Polygon
        } else {
            Kind::Polyline
        };
        Self { points, kind }
    }

    pub(super) fn point(at: Vec2) -> Self {
        Self::path(vec![at; 2], false)
    }

    /// From the origin to `size`. It may be as thin as a line or a point.
    pub(super) fn rectangle(size: Vec2) -> Self {
        match size.x == 0.0 || size.y == 0.0 {
            true => Self::path(vec![Vec2::ZERO, size], false),
            false => Self::path(
                vec![Vec2::ZERO, Vec2::X * size.x, size, Vec2::Y * size.y],
                true,
            ),
        }
    }

    /// It fills the box from the origin to `size`, with corners of these radii.
    pub(super) fn round(size: Vec2, radii: Vec2) -> Self {
        if size.x == 0.0 || size.y == 0.0 {
            return Self::rectangle(size);
        }
        let radii = Vec2::new(radii.x.copysign(size.x), radii.y.copysign(size.y));
        let kind = Kind::Round([Vec2::X * radii.x, Vec2::Y * radii.y]);
        Self {
            points: vec![radii, size - radii],
            kind,
        }
    }

    /// `map` must keep straight lines straight.
    pub(super) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let kind = match self.kind {
            Kind::Round(axes) => Kind::Round(axes.map(|axis| map(axis) - map(Vec2::ZERO))),
            other => other,
        };
        Self {
            points: self.points.iter().copied().map(map).collect(),
            kind,
        }
    }

    /// With each vertex that is within `reach` of a target moved onto it.
    pub(super) fn snapped(&self, targets: &[Vec2], reach: f64) -> Self {
        let near = |point: Vec2| targets.iter().find(|it| (**it - point).max_abs() <= reach);
        match self.kind {
            Kind::Round(_) => self.clone(),
            _ => self.mapped(|point| *near(point).unwrap_or(&point)),
        }
    }

    /// Whether it is the box from the origin to `size`, give or take `reach`.
    pub(super) fn fills(&self, size: Vec2, reach: f64) -> bool {
        let has = |corner: &Vec2| {
            self.points
                .iter()
                .any(|it| (*it - *corner).max_abs() <= reach)
        };
        let is_quad = matches!(self.kind, Kind::Polygon) && self.points.len() == 4;
        is_quad && Self::rectangle(size).points.iter().all(has)
    }

    /// How many points its shape may have.
    pub(super) fn len(&self) -> usize {
        match self.kind {
            Kind::Round([u, v]) if !is_circle(u, v) => SIDES_PER_TURN as usize,
            _ => self.points.len(),
        }
    }

    pub(super) fn is_point(&self) -> bool {
        self.bounds().size() == Vec2::ZERO
    }

    pub(super) fn bounds(&self) -> Bounds {
        let half = match self.kind {
            Kind::Round([u, v]) => {
                Vec2::new(Vec2::new(u.x, v.x).length(), Vec2::new(u.y, v.y).length())
            }
            _ => Vec2::ZERO,
        };
        (self.points.iter()).fold(Bounds::EMPTY, |all, &point| {
            all.union(Bounds::around(point, half))
        })
    }

    #[cfg_attr(
        not(feature = "tiled"),
        allow(unused_variables, reason = "LDtk has only boxes")
    )]
    fn shapes(&self, budget: &Budget) -> Result<Vec<Shape>> {
        let shape = match (self.kind, &self.points[..]) {
            _ if self.is_point() => Shape::segment(self.points[0], self.points[0]),
            (Kind::Round([u, v]), &[a, b]) if is_circle(u, v) => match a == Vec2::ZERO && b == a {
                true => Shape::circle(u.length()),
                false => Shape::capsule(a, b, u.length()),
            },
            (Kind::Round(axes), _) => Shape::convex_hull(self.rim(axes)),
            (Kind::Polygon, points) => Shape::polygon(points),
            (Kind::Polyline, points) => Shape::polyline(points),
        };
        match shape {
            #[cfg(feature = "tiled")]
            Err(
                crate::Error::EdgesCross { .. }
                | crate::Error::NoArea { .. }
                | crate::Error::TooFew { .. },
            ) if matches!(self.kind, Kind::Polygon) => super::fill::shapes(&self.points, budget),
            shape => Ok(vec![shape.map_err(LevelError::new)?]),
        }
    }

    fn rim(&self, [u, v]: [Vec2; 2]) -> Vec<Vec2> {
        let turn =
            |side: u32| Rot::from_degrees(360.0 * f64::from(side) / f64::from(SIDES_PER_TURN));
        let about_each = |it: Rot| {
            self.points
                .iter()
                .map(move |&p| p + u * it.cos() + v * it.sin())
        };
        (0..SIDES_PER_TURN).map(turn).flat_map(about_each).collect()
    }

    /// The edges that face `up`, as paths with their fronts on the left.
    fn tops(&self, up: Vec2, budget: &Budget) -> Result<Vec<Vec<Vec2>>> {
        let (forward, mut tops) = (-up.perp(), Vec::new());
        let line = |mut points: Vec<Vec2>| {
            if (points[points.len() - 1] - points[0]).dot(forward) < 0.0 {
                points.reverse();
            }
            points
        };
        match self.kind {
            Kind::Polyline => tops.push(line(self.points.clone())),
            Kind::Round(axes) => tops = ring_tops(convex_hull(self.rim(axes)), false, forward),
            Kind::Polygon => {
                for shape in self.shapes(budget)? {
                    if let ShapeView::Polygon { points, holes, .. } = shape.view() {
                        tops.extend(ring_tops(points.into(), false, forward));
                        tops.extend(
                            holes
                                .iter()
                                .flat_map(|it| ring_tops(it.clone(), true, forward)),
                        );
                    } else {
                        tops.push(line(self.points.clone()));
                    }
                }
            }
        }
        Ok(tops)
    }
}

fn ring_tops(mut points: Vec<Vec2>, is_hole: bool, forward: Vec2) -> Vec<Vec<Vec2>> {
    // Clockwise, the outside is on the left, which is a one-sided edge's front.
    let fan = points
        .windows(2)
        .map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]));
    if (fan.sum::<f64>() > 0.0) != is_hole {
        points.reverse();
    }
    let rearmost = (0..points.len())
        .min_by(|&a, &b| points[a].dot(forward).total_cmp(&points[b].dot(forward)));
    points.rotate_left(rearmost.unwrap_or(0));
    points.extend(points.first().copied());
    let runs = points.chunk_by(|&a, &b| (b - a).dot(forward) >= LEAST_RISE * a.distance(b));
    runs.filter(|run| run.len() > 1).map(Vec::from).collect()
}

fn is_circle(u: Vec2, v: Vec2) -> bool {
    (u.perp() - v).max_abs().min((u.perp() + v).max_abs()) <= tolerance::SAME_FACE * u.max_abs()
}

/// One shape of all the figures. With `one_way`, which points up, it is only their tops.
pub(super) fn shape_of(
    figures: &[Figure],
    one_way: Option<Vec2>,
    budget: &Budget,
) -> Result<Shape> {
    let mut shapes = Vec::new();
    for figure in figures {
        match one_way {
            Some(up) => {
                for top in figure.tops(up, budget)? {
                    let top = Shape::polyline(top).and_then(|it| it.one_sided());
                    shapes.push(top.map_err(LevelError::new)?);
                }
            }
            None => shapes.extend(figure.shapes(budget)?),
        }
    }
    match <[Shape; 1]>::try_from(shapes) {
        Ok([shape]) => Ok(shape),
        Err(shapes) if shapes.is_empty() => {
            Err(fault!("it cannot be one-way, as no edge of it faces up"))
        }
        Err(shapes) => {
            // Joining the pieces takes far longer than making them, and every two may cross.
            budget.spend(figures.len(), figures.len() * 8 * cost::VALUE)?;
            budget.spend(figures.iter().map(Figure::len).sum(), 16 * cost::POINT)?;
            let children = shapes.into_iter().map(|shape| (Pose::IDENTITY, shape));
            Shape::compound(children).map_err(LevelError::new)
        }
    }
}
