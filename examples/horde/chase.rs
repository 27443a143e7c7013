//! A level of rooms, and how enemies find their way to the player. Nothing here tests a collision.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hitgrid::Vec2;

/// The level is this many unit tiles a side: rooms of 16, with doors of 4 and a pillar each.
pub const SIDE: i32 = 97;
/// Of an enemy, and how far it wants to go in a frame.
pub const RADIUS: f64 = 0.3;
pub const SPEED: f64 = 0.06;
/// The ways to the player are worked out once in this many frames.
const RENEWAL: usize = 10;

fn is_solid(x: i32, y: i32) -> bool {
    let (a, b) = (x % 16, y % 16);
    let is_border = x <= 0 || y <= 0 || x >= SIDE - 1 || y >= SIDE - 1;
    let is_wall = |across: i32, along: i32| across == 0 && !(6..10).contains(&along);
    is_border || is_wall(a, b) || is_wall(b, a) || ((3..5).contains(&a) && (3..5).contains(&b))
}

pub fn cells(solid: bool) -> impl Iterator<Item = [i32; 2]> {
    let all = (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| [x, y]));
    all.filter(move |&[x, y]| is_solid(x, y) == solid)
}

/// Places clear of the walls. No open cell has two until each has one.
pub fn places(count: usize) -> Vec<Vec2> {
    let mut state = 1u64;
    let mut unit = || {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let mut open = Vec::from_iter(cells(false).map(|it| (unit(), it)));
    open.sort_by(|a, b| a.0.total_cmp(&b.0));
    let within = |it: &(f64, [i32; 2])| it.1.map(|it| f64::from(it) + 0.35 + 0.3 * unit()).into();
    open.iter().cycle().take(count).map(within).collect()
}

/// Where a player is who runs in a ring.
pub fn ring(frame: usize) -> Vec2 {
    let (sin, cos) = (frame as f64 * 0.02).sin_cos();
    Vec2::new(41.5 + 3.0 * cos, 41.5 + 3.0 * sin)
}

/// For each cell, row by row, the point to head for.
#[derive(Default)]
pub struct Flow(Vec<Vec2>);

fn index(x: i32, y: i32) -> usize {
    (y * SIDE + x) as usize
}

impl Flow {
    /// Call it in each frame, from 0.
    pub fn update(&mut self, frame: usize, goal: Vec2) {
        if !frame.is_multiple_of(RENEWAL) {
            return;
        }
        let mut costs = vec![i32::MAX; index(0, SIDE)];
        let mut queue = BinaryHeap::from([(Reverse(0), goal.x as i32, goal.y as i32)]);
        costs[index(goal.x as i32, goal.y as i32)] = 0;
        self.0 = vec![goal; costs.len()];
        while let Some((Reverse(cost), x, y)) = queue.pop() {
            for (i, j) in [
                (1, 0),
                (-1, 0),
                (0, 1),
                (0, -1),
                (1, 1),
                (1, -1),
                (-1, 1),
                (-1, -1),
            ] {
                let cost = cost + if i * j == 0 { 10 } else { 14 };
                let is_blocked = is_solid(x + i, y + j) || is_solid(x + i, y) || is_solid(x, y + j);
                if !is_blocked && cost < costs[index(x + i, y + j)] {
                    costs[index(x + i, y + j)] = cost;
                    self.0[index(x + i, y + j)] = [x, y].map(|it| f64::from(it) + 0.5).into();
                    queue.push((Reverse(cost), x + i, y + j));
                }
            }
        }
    }

    /// An enemy keeps most of the move that it last made, so a crowd that is held up presses gently.
    pub fn wanted(&self, at: Vec2, last: Vec2) -> Vec2 {
        let way = (self.0[index(at.x as i32, at.y as i32)] - at).normalized();
        last * 0.9 + way.unwrap_or_default() * (0.1 * SPEED)
    }
}
