//! A top-down level of unit tiles: rooms of 16, with doors of 4 and a pillar each.

use std::collections::{BTreeMap, BTreeSet};

use super::rng::Rng;

/// In tiles.
pub const SIDE: i32 = 97;

/// Of one of the crowd, in tiles.
pub const RADIUS: f64 = 0.3;

fn is_solid([x, y]: [i32; 2]) -> bool {
    let (a, b) = (x % 16, y % 16);
    let is_border = x <= 0 || y <= 0 || x >= SIDE - 1 || y >= SIDE - 1;
    let is_wall = |across: i32, along: i32| across == 0 && !(6..10).contains(&along);
    is_border || is_wall(a, b) || is_wall(b, a) || ((3..5).contains(&a) && (3..5).contains(&b))
}

/// Row by row.
fn cells() -> impl Iterator<Item = [i32; 2]> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y]))
}

pub fn solid_cells() -> Vec<[i32; 2]> {
    cells().filter(|&cell| is_solid(cell)).collect()
}

/// The walls as few boxes, each by its centre and size.
pub fn merged_boxes() -> Vec<[[f64; 2]; 2]> {
    let (mut left, mut boxes) = (BTreeSet::from_iter(solid_cells()), Vec::new());
    while let Some(&[x, y]) = left.first() {
        let height = (y..).take_while(|&j| left.contains(&[x, j])).count() as i32;
        let is_whole = |&i: &i32| (y..y + height).all(|j| left.contains(&[i, j]));
        let width = (x..).take_while(is_whole).count() as i32;
        left.retain(|[i, j]| !((x..x + width).contains(i) && (y..y + height).contains(j)));
        let center = [2 * x + width, 2 * y + height].map(|it| f64::from(it) / 2.0);
        boxes.push([center, [width, height].map(f64::from)]);
    }
    boxes
}

/// The corners of each ring between walls and open space. The first is the inside of the border,
/// and the others are islands.
pub fn rings() -> Vec<Vec<[f64; 2]>> {
    let mut next = BTreeMap::new();
    for [x, y] in cells().filter(|&cell| !is_solid(cell)) {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        let beside = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
        for side in (0..4).filter(|&side| is_solid(beside[side])) {
            next.insert(corners[side], corners[(side + 1) % 4]);
        }
    }
    let mut rings = Vec::new();
    while let Some((&first, _)) = next.first_key_value() {
        let mut path = Vec::from_iter(std::iter::successors(Some(first), |at| next.remove(at)));
        path.push(path[1]);
        let turns = |it: &&[[i32; 2]]| it[0][0] != it[2][0] && it[0][1] != it[2][1];
        let corners = path.windows(3).filter(turns);
        rings.push(corners.map(|it| it[1].map(f64::from)).collect());
    }
    rings
}

/// Places clear of the walls, in no order. No open cell has two until each has one.
pub fn places(rng: &mut Rng, count: usize) -> Vec<[f64; 2]> {
    let mut open = Vec::from_iter(cells().filter(|&cell| !is_solid(cell)));
    for index in 0..open.len() {
        open.swap(index, rng.below(index + 1));
    }
    let within = |cell: &[i32; 2]| cell.map(|it| f64::from(it) + rng.range(0.35, 0.65));
    open.iter().cycle().take(count).map(within).collect()
}

/// What a game would write by hand for sight lines: whether each cell is solid, row by row.
pub struct Grid(Vec<bool>);

impl Grid {
    pub fn of_level() -> Self {
        Self(cells().map(is_solid).collect())
    }

    /// Walks the cells between two points.
    pub fn is_blocked(&self, from: [f64; 2], to: [f64; 2]) -> bool {
        let way = [to[0] - from[0], to[1] - from[1]];
        let ([mut x, mut y], strides) = (from.map(|it| it as i32), way.map(|it| 1.0 / it.abs()));
        let [mut next_x, mut next_y] = [0, 1].map(|axis| {
            let past = from[axis].fract();
            strides[axis] * if way[axis] > 0.0 { 1.0 - past } else { past }
        });
        while next_x.min(next_y) <= 1.0 {
            if next_x < next_y {
                (next_x, x) = (next_x + strides[0], x + way[0].signum() as i32);
            } else {
                (next_y, y) = (next_y + strides[1], y + way[1].signum() as i32);
            }
            if self.0[(y * SIDE + x) as usize] {
                return true;
            }
        }
        false
    }
}
