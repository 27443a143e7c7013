//! The exact convex hull.

use std::cmp::Ordering;

use super::exact::side;
use crate::math::Vec2;

/// Orders finite points by x, then y. Along any one line, that is their order on the line.
pub(crate) fn by_x_then_y(a: &Vec2, b: &Vec2) -> Ordering {
    let order = (a.x, a.y).partial_cmp(&(b.x, b.y));
    order.unwrap_or(Ordering::Equal)
}

/// The corners of the hull of checked points, counter-clockwise from the least by x, then y.
/// Points on one line give its two ends, and copies of one point give that point.
pub(crate) fn convex_hull(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = points.into_iter().collect();
    points.sort_by(by_x_then_y);
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = chain(points.iter());
    hull.extend(chain(points.iter().rev()));
    hull
}

/// The half of the hull that turns left through sorted points, without its last corner.
fn chain<'a>(sorted: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut chain = Vec::new();
    for &point in sorted {
        while matches!(chain[..], [.., a, b] if side(a, b, point).is_le()) {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::exact::ring_edges;

    #[test]
    fn every_subset_of_a_small_lattice_has_the_least_strictly_convex_hull() {
        for subset in 0..1_u32 << 12 {
            let cells = (0..12).filter(|cell| subset >> cell & 1 == 1);
            let place = |cell| Vec2::new(f64::from(cell % 4), f64::from(cell / 4));
            let points: Vec<Vec2> = cells.map(place).collect();
            let hull = convex_hull(points.iter().chain(&points).copied());
            assert_eq!(
                hull.first().copied(),
                points.iter().copied().min_by(by_x_then_y)
            );
            for (index, [a, b]) in ring_edges(&hull).enumerate() {
                assert!(points.contains(&a) && !hull[..index].contains(&a));
                for &p in &points {
                    let height = (b - a).cross(p - a);
                    let between = (p - a).dot(p - b) <= 0.0;
                    assert!(height > 0.0 || (height == 0.0 && between), "{points:?}");
                }
            }
        }
    }
}
