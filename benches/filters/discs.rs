//! Hard discs of unit diameter, edited and queried by turns with no step between.

use criterion::Criterion;
use hitgrid::{Body, BodyId, Pose, QueryFilter, Shape, World};

use crate::rng::Rng;
use crate::{case, circle};

/// The side of the square that the centres stay in.
const SIDE: usize = 200;

type Point = [f64; 2];

/// Discs that never overlap, numbered in the order that they were added.
trait Board {
    fn new() -> Self;
    fn is_free(&self, at: Point) -> bool;
    fn add(&mut self, at: Point);
    /// Moves a disc if it fits there, and says whether it did.
    fn try_move(&mut self, disc: usize, from: Point, to: Point) -> bool;
}

struct InWorld {
    world: World,
    shape: Shape,
    ids: Vec<BodyId>,
}

impl InWorld {
    fn touches(&self, at: Point, filter: QueryFilter<'_>) -> bool {
        self.world
            .touches_any(&self.shape, Pose::at(at), filter)
            .expect("a valid pose")
    }
}

impl Board for InWorld {
    fn new() -> Self {
        Self {
            world: World::new(),
            shape: circle(0.5),
            ids: Vec::new(),
        }
    }

    fn is_free(&self, at: Point) -> bool {
        !self.touches(at, QueryFilter::new())
    }

    fn add(&mut self, at: Point) {
        let body = Body::new(self.shape.clone(), Pose::at(at));
        self.ids
            .push(self.world.insert(body).expect("a valid body"));
    }

    fn try_move(&mut self, disc: usize, _: Point, to: Point) -> bool {
        let id = self.ids[disc];
        let fits = !self.touches(to, QueryFilter::new().skipping_body(id));
        if fits {
            self.world.set_pose(id, Pose::at(to)).expect("a valid pose");
        }
        fits
    }
}

/// The yardstick: a flat array of cells so small that each holds at most one centre.
struct InCells(Vec<Point>);

/// Just over the square root of two, so that a cell's diagonal is less than a diameter.
const CELLS_PER_UNIT: f64 = 1.42;

/// The cells in a row, with two empty ones at each end so that a search needs no test for the edge.
const WIDTH: usize = (SIDE as f64 * CELLS_PER_UNIT) as usize + 5;

/// An empty cell holds a centre that is far from everything.
const EMPTY: Point = [f64::INFINITY; 2];

fn cell_of(at: Point) -> usize {
    let [column, row] = at.map(|x| (x * CELLS_PER_UNIT) as usize + 2);
    row * WIDTH + column
}

impl Board for InCells {
    fn new() -> Self {
        Self(vec![EMPTY; WIDTH * WIDTH])
    }

    fn is_free(&self, at: Point) -> bool {
        let is_clear = |[x, y]: &Point| (x - at[0]).powi(2) + (y - at[1]).powi(2) > 1.0;
        let cell = cell_of(at);
        // The nearest rows come first, since they refuse the most.
        [0, -1, 1, -2, 2].into_iter().all(|row| {
            let middle = cell.wrapping_add_signed(row * WIDTH as isize);
            let cells = self.0[middle - 2..middle + 3].iter();
            cells.fold(true, |all, center| all & is_clear(center))
        })
    }

    fn add(&mut self, at: Point) {
        self.0[cell_of(at)] = at;
    }

    fn try_move(&mut self, _: usize, from: Point, to: Point) -> bool {
        self.0[cell_of(from)] = EMPTY;
        let fits = self.is_free(to);
        self.add(if fits { to } else { from });
        fits
    }
}

/// Tries discs at random places, and keeps those that fit.
fn adsorb<B: Board>(tries: usize) -> (B, Vec<Point>) {
    let (mut board, mut centers, mut rng) = (B::new(), Vec::new(), Rng(1));
    for _ in 0..tries {
        let at = rng.spot(SIDE as f64);
        if board.is_free(at) {
            board.add(at);
            centers.push(at);
        }
    }
    (board, centers)
}

/// Tries 100,000 small moves of random discs, and keeps those that fit.
fn jiggle<B: Board>(((board, centers), rng): &mut ((B, Vec<Point>), Rng)) {
    for _ in 0..100_000 {
        let disc = rng.below(centers.len());
        let from = centers[disc];
        let to = from.map(|x| x + rng.range(-0.2, 0.2));
        let is_inside = to.iter().all(|x| (0.0..SIDE as f64).contains(x));
        if is_inside && board.try_move(disc, from, to) {
            centers[disc] = to;
        }
    }
}

/// Random sequential adsorption.
pub fn adsorption(criterion: &mut Criterion) {
    const TRIES: usize = 500_000;
    let check = || {
        let same = adsorb::<InWorld>(TRIES).1 == adsorb::<InCells>(TRIES).1;
        assert!(same, "the world and the cells keep the same discs");
    };
    case(criterion, ["adsorption", "world"], check, |()| {
        adsorb::<InWorld>(TRIES)
    });
    case(
        criterion,
        ["adsorption", "bare cells"],
        || (),
        |()| adsorb::<InCells>(TRIES),
    );
}

/// Hard-disc Monte Carlo: move one disc, then query again.
pub fn monte_carlo(criterion: &mut Criterion) {
    fn filled<B: Board>() -> ((B, Vec<Point>), Rng) {
        (adsorb(100_000), Rng(2))
    }
    case(
        criterion,
        ["monte carlo", "world"],
        filled::<InWorld>,
        jiggle,
    );
    case(
        criterion,
        ["monte carlo", "bare cells"],
        filled::<InCells>,
        jiggle,
    );
}
