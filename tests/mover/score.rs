//! Plays the chase with any engine, and measures the crowd by plain arithmetic.

use std::collections::{BTreeMap, BTreeSet};

use hitgrid::Vec2;

use crate::chase::{self, Flow, RADIUS, SPEED};

/// Walls and overlaps are looked at in every 50th frame, and the worst counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub in_walls: usize,
    /// Of each enemy's deepest overlap, as a share of its diameter: the median, and the 99th percentile.
    pub overlaps: [f64; 2],
    /// The mean change of an enemy's move, as a share of `SPEED`.
    pub jitter: f64,
    /// At the end, those within 16 of the player.
    pub arrived: usize,
}

/// `advance` gets the wanted moves, and returns those that were made.
pub fn play(
    mut places: Vec<Vec2>,
    frames: usize,
    advance: &mut dyn FnMut(&[Vec2]) -> Vec<Vec2>,
) -> Score {
    let (mut flow, mut score) = (Flow::default(), Score::default());
    let (mut moves, walls) = (
        vec![Vec2::ZERO; places.len()],
        BTreeSet::from_iter(chase::cells(true)),
    );
    for frame in 0..frames {
        flow.update(frame, chase::ring(frame));
        let wanted = Vec::from_iter(
            places
                .iter()
                .zip(&moves)
                .map(|(&at, &last)| flow.wanted(at, last)),
        );
        let last = std::mem::replace(&mut moves, advance(&wanted));
        places
            .iter_mut()
            .zip(&moves)
            .for_each(|(at, &by)| *at += by);
        let change: f64 = moves
            .iter()
            .zip(last)
            .map(|(now, last)| now.distance(last))
            .sum();
        score.jitter += change / SPEED / (places.len() * frames) as f64;
        if frame % 50 == 49 {
            let in_walls = places.iter().filter(|&&at| is_in_wall(at, &walls)).count();
            score.in_walls = score.in_walls.max(in_walls);
            let overlaps = overlaps(&places);
            for (worst, percent) in score.overlaps.iter_mut().zip([50, 99]) {
                *worst = worst.max(overlaps[overlaps.len() * percent / 100]);
            }
        }
    }
    score.arrived = places
        .iter()
        .filter(|at| at.distance(chase::ring(frames)) <= 16.0)
        .count();
    score
}

fn cells_about(at: Vec2) -> impl Iterator<Item = [i32; 2]> {
    (0..9).map(move |it| [at.x as i32 + it % 3 - 1, at.y as i32 + it / 3 - 1])
}

fn is_in_wall(at: Vec2, walls: &BTreeSet<[i32; 2]>) -> bool {
    cells_about(at).filter(|it| walls.contains(it)).any(|cell| {
        let [x, y] = cell.map(f64::from);
        at.distance(Vec2::new(at.x.clamp(x, x + 1.0), at.y.clamp(y, y + 1.0))) < RADIUS
    })
}

/// In order.
fn overlaps(places: &[Vec2]) -> Vec<f64> {
    let mut cells = BTreeMap::<_, Vec<usize>>::new();
    for (index, at) in places.iter().enumerate() {
        cells
            .entry([at.x as i32, at.y as i32])
            .or_default()
            .push(index);
    }
    let deepest = |(index, &at): (usize, &Vec2)| {
        let others = cells_about(at).filter_map(|it| cells.get(&it)).flatten();
        let distances = others
            .filter(|&&it| it != index)
            .map(|&it| at.distance(places[it]));
        distances
            .map(|it| 1.0 - it / (2.0 * RADIUS))
            .fold(0.0, f64::max)
    };
    let mut all = Vec::from_iter(places.iter().enumerate().map(deepest));
    all.sort_by(f64::total_cmp);
    all
}
