//! Finds the convex shape that a polygon, polyline, tile map or compound happens to be.

use super::mesh::Mesh;
use super::tiles::TileMap;
use super::{Backing, Edge, Shape};
use crate::geometry::hull::{by_x_then_y, convex_hull};
use crate::math::{Bounds, Vec2, tolerance};

pub(super) fn of_tiles(tiles: &TileMap) -> Option<Shape> {
    let Bounds { min, max } = tiles.is_rectangle().then(|| tiles.bounds())?;
    let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
    Shape::convex_polygon(&corners)
}

pub(super) fn of_mesh(mesh: &Mesh) -> Option<Shape> {
    let first = mesh.edges.first()?;
    let alike = |edge: &Edge| edge.radius == first.radius && !edge.is_one_sided();
    let follow = |edge: &&Edge| (edge.next != 0).then(|| &mesh.edges[edge.next as usize]);
    let ring: Vec<Vec2> = std::iter::successors(Some(first), follow)
        .map_while(|edge| alike(edge).then_some(edge.start))
        .collect();
    if ring.len() < mesh.edges.len() {
        return None;
    }
    let slack = tolerance::FLAT * mesh.tree.bounds().magnitude();
    let core = match first.backing {
        Backing::Solid => nearly_convex(&ring, slack),
        _ => nearly_straight(&ring, slack),
    };
    core?.rounded(first.radius).ok()
}

fn near_line([a, b]: [Vec2; 2], p: Vec2, slack: f64) -> bool {
    let along = (b - a).normalized().unwrap_or(Vec2::X);
    along.cross(p - a).abs() <= slack
}

fn nearly_straight(points: &[Vec2], slack: f64) -> Option<Shape> {
    let farthest = |from: Vec2| points.iter().max_by_key(|p| p.distance(from).to_bits());
    let one = *farthest(points[0])?;
    let mut ends = [one, *farthest(one)?];
    ends.sort_by(by_x_then_y);
    let straight = points.iter().all(|&p| near_line(ends, p, slack));
    Shape::segment(ends[0], ends[1]).ok().filter(|_| straight)
}

fn nearly_convex(ring: &[Vec2], slack: f64) -> Option<Shape> {
    // Most outlines have a plain dent, which saves finding their hull.
    let dented = |three: &[Vec2]| {
        (three[1] - three[0]).cross(three[2] - three[0]) < 0.0
            && !near_line([three[0], three[2]], three[1], 2.0 * slack)
    };
    if ring.windows(3).any(dented) {
        return None;
    }
    let hull = convex_hull(ring.iter().copied());
    let (before, after) = ring.split_at(ring.iter().position(|&p| p == hull[0])?);
    let mut corner = 0;
    for &p in after.iter().chain(before) {
        let side = [corner, corner + 1].map(|index| hull[index % hull.len()]);
        if p == side[1] {
            corner += 1;
        } else if !near_line(side, p, slack) {
            return None;
        }
    }
    Shape::convex_polygon(&hull)
}
