//! The do-it-yourself rival: a Verlet list over a cell list, for moving circles, on one thread.

use super::{Engine, push_apart};
use crate::scenes::{Form, Frame, Scene};

/// The frames that a list may last for. The timed frames hold close to a whole number of each, so
/// that no skin wins by putting its rebuild off until the race is over.
const LIFETIMES: [f64; 5] = [3.0, 5.0, 9.0, 15.0, 22.0];

/// The skins worth trying: none, which searches the cells in every step, and one for each lifetime.
pub fn skins(scene: &Scene) -> Vec<f64> {
    let speeds = scene
        .items
        .iter()
        .map(|item| item.velocity[0].hypot(item.velocity[1]));
    let fastest = speeds.fold(0.0, f64::max);
    let lasting = LIFETIMES.map(|frames| 2.0 * fastest * (frames - 0.5));
    [0.0].into_iter().chain(lasting).collect()
}

#[derive(Clone, Copy, Default)]
pub struct Circle {
    center: [f64; 2],
    radius: f64,
}

impl Circle {
    fn offset_to(self, other: Self) -> [f64; 2] {
        [0, 1].map(|axis| other.center[axis] - self.center[axis])
    }

    fn distance_squared(self, other: Self) -> f64 {
        let [x, y] = self.offset_to(other);
        x * x + y * y
    }

    fn is_near(self, other: Self, gap: f64) -> bool {
        let reach = self.radius + other.radius + gap;
        self.distance_squared(other) <= reach * reach
    }
}

/// What is written for two circles that touch.
pub trait Record {
    fn new(pair: Pair, a: Circle, b: Circle) -> Self;
    fn read(&self, _pushes: &mut [[f64; 2]]) {}
}

pub type Pair = [u32; 2];

impl Record for Pair {
    fn new(pair: Pair, _: Circle, _: Circle) -> Self {
        pair
    }
}

pub struct Contact {
    pair: Pair,
    normal: [f64; 2],
    depth: f64,
}

impl Record for Contact {
    fn new(pair: Pair, a: Circle, b: Circle) -> Self {
        let distance = a.distance_squared(b).sqrt();
        Self {
            pair,
            normal: a.offset_to(b).map(|x| x / distance),
            depth: a.radius + b.radius - distance,
        }
    }

    #[inline(always)]
    fn read(&self, pushes: &mut [[f64; 2]]) {
        let pair = self.pair.map(|index| index as usize);
        push_apart(pushes, pair, self.normal, self.depth);
    }
}

/// The circles, sorted by square cell in rows.
#[derive(Default)]
struct Cells {
    members: Vec<(Circle, u32)>,
    /// Where each cell's members begin.
    starts: Vec<u32>,
}

impl Cells {
    /// Calls `found` once for every two circles that are at most `gap` apart.
    fn find_pairs(
        &mut self,
        circles: &[Circle],
        gap: f64,
        mut found: impl FnMut(Pair, Circle, Circle),
    ) {
        let (mut min, mut max, mut radius) = ([f64::MAX; 2], [f64::MIN; 2], 0.0);
        for circle in circles {
            min = [0, 1].map(|axis| min[axis].min(circle.center[axis]));
            max = [0, 1].map(|axis| max[axis].max(circle.center[axis]));
            radius = circle.radius.max(radius);
        }
        let per_unit = (2.0 * radius + gap).recip();
        let place = |at: [f64; 2]| [0, 1].map(|axis| ((at[axis] - min[axis]) * per_unit) as usize);
        // A border of empty cells spares the search any test for the edge.
        let [width, height] = place(max).map(|last| last + 3);
        let cell_of = |circle: &Circle| {
            let [column, row] = place(circle.center);
            row * width + column + 1
        };
        self.sort(circles, width * height, cell_of);

        let start = |cell: usize| self.starts[cell] as usize;
        for (position, &(a, i)) in self.members.iter().enumerate() {
            // Only onward: the rest of this cell with the next, then the three cells above.
            let cell = cell_of(&a);
            let beside = position + 1..start(cell + 2);
            let above = start(cell + width - 1)..start(cell + width + 2);
            for range in [beside, above] {
                for &(b, j) in &self.members[range] {
                    if a.is_near(b, gap) {
                        found([i, j], a, b);
                    }
                }
            }
        }
    }

    /// A counting sort. The counts are kept two cells on, so that filling leaves the starts behind.
    fn sort(&mut self, circles: &[Circle], cells: usize, cell_of: impl Fn(&Circle) -> usize) {
        let Self { members, starts } = self;
        starts.clear();
        starts.resize(cells + 2, 0);
        for circle in circles {
            starts[cell_of(circle) + 2] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        members.resize(circles.len(), Default::default());
        for (circle, index) in circles.iter().zip(0..) {
            let cursor = &mut starts[cell_of(circle) + 1];
            members[*cursor as usize] = (*circle, index);
            *cursor += 1;
        }
    }
}

pub struct Verlet<R> {
    skin: f64,
    circles: Vec<Circle>,
    moves: Vec<(usize, [f64; 2])>,
    cells: Cells,
    /// The pairs that were within the skin of each other when the circles were at `anchors`.
    neighbors: Vec<Pair>,
    anchors: Vec<Circle>,
    records: Vec<R>,
}

impl<R> Verlet<R> {
    pub fn new(scene: &Scene, skin: f64) -> Self {
        let circles = scene.items.iter().map(|item| match item.form {
            Form::Circle { radius } if !item.fixed => Circle {
                center: item.home,
                radius,
            },
            _ => unreachable!("the list is entered only for moving circles"),
        });
        Self {
            skin,
            circles: circles.collect(),
            moves: Vec::new(),
            cells: Cells::default(),
            neighbors: Vec::new(),
            anchors: Vec::new(),
            records: Vec::new(),
        }
    }

    /// Two circles that each move half the skin may meet unlisted.
    fn is_stale(&self) -> bool {
        let limit = (self.skin / 2.0).powi(2);
        let mut trips = self.anchors.iter().zip(&self.circles);
        self.anchors.is_empty() || trips.any(|(from, &to)| from.distance_squared(to) > limit)
    }

    fn rebuild(&mut self) {
        self.anchors.clone_from(&self.circles);
        self.neighbors.clear();
        self.cells
            .find_pairs(&self.circles, self.skin, |pair, _, _| {
                self.neighbors.push(pair)
            });
    }
}

impl<R: Record> Engine for Verlet<R> {
    fn load(&mut self, frame: &Frame) {
        self.moves.clear();
        self.moves
            .extend(frame.moves.iter().map(|at| (at.index, [at.x, at.y])));
    }

    fn step(&mut self, _: &Frame) {
        for &(index, center) in &self.moves {
            self.circles[index].center = center;
        }
        // In a local, the vector's length can stay in a register.
        let mut records = std::mem::take(&mut self.records);
        records.clear();
        if self.skin == 0.0 {
            self.cells.find_pairs(&self.circles, 0.0, |pair, a, b| {
                records.push(R::new(pair, a, b))
            });
        } else {
            if self.is_stale() {
                self.rebuild();
            }
            let circles = self.circles.as_slice();
            for &pair in &self.neighbors {
                let [a, b] = pair.map(|index| circles[index as usize]);
                if a.is_near(b, 0.0) {
                    records.push(R::new(pair, a, b));
                }
            }
        }
        self.records = records;
    }

    fn read(&self, pushes: &mut [[f64; 2]]) {
        self.records.iter().for_each(|record| record.read(pushes));
    }

    fn touching(&self) -> usize {
        self.records.len()
    }
}
