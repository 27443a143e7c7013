//! Every scene, by name. The order of the random draws defines a scene, so it must not change.

use std::f64::consts::TAU;

use super::rng::Rng;
use super::stage::Stage;
use super::{Form, Item, Scene, Script, rooms};

const SEED: u64 = 1;

/// A scene at one size.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub bodies: usize,
    make: fn(&mut Rng, usize) -> Scene,
}

impl Entry {
    const fn new(name: &'static str, bodies: usize, make: fn(&mut Rng, usize) -> Scene) -> Self {
        Self { name, bodies, make }
    }

    pub const fn sized(self, bodies: usize) -> Self {
        Self { bodies, ..self }
    }

    pub fn scene(self) -> Scene {
        (self.make)(&mut Rng(SEED), self.bodies)
    }
}

const CIRCLES: Entry = Entry::new("circles", 10_000, circles);
const GRAINS: Entry = Entry::new("grains", 10_000, grains);
const FLOCK: Entry = Entry::new("flock", 10_000, flock);
const MIXED: Entry = Entry::new("mixed", 10_000, mixed);
const LEVEL: Entry = Entry::new("level", 100_000, level);
pub const ROOMS: Entry = Entry::new("rooms", 5_000, crowd_in_rooms);

/// The usual loads.
pub const MAIN: &[Entry] = &[
    CIRCLES,
    CIRCLES.sized(100_000),
    GRAINS,
    GRAINS.sized(100_000),
    FLOCK,
    MIXED.sized(1_000),
    MIXED,
    MIXED.sized(100_000),
    Entry::new("pile", 10_000, pile),
    Entry::new("sizes", 10_000, sizes),
    Entry::new("clusters", 10_000, clusters),
    LEVEL,
    ROOMS,
    Entry::new("idle", 100_000, idle),
];

/// The loads of moving circles alone, which a hand-written neighbour list can run.
pub const DISCS: &[Entry] = &[
    CIRCLES,
    CIRCLES.sized(100_000),
    GRAINS,
    GRAINS.sized(100_000),
    FLOCK,
];

pub const CONCAVE: &[Entry] = &[
    Entry::new("concave", 5_000, concave),
    Entry::new("settled", 5_000, settled),
];

/// Loads that could defeat a grid or its caches.
pub const CLIFFS: &[Entry] = &[
    Entry::new("churn", 10_000, churn),
    Entry::new("edited", 100_000, edited),
    Entry::new("growing", 10_000, growing),
    Entry::new("thin", 10_000, thin),
    Entry::new("row", 10_000, |rng, n| file(rng, n, [1.0, 0.0])),
    Entry::new("column", 10_000, |rng, n| file(rng, n, [0.0, 1.0])),
    Entry::new("lattice-1", 10_000, |rng, n| lattice(rng, n, 1.0)),
    Entry::new("lattice-64", 10_000, |rng, n| lattice(rng, n, 64.0)),
    Entry::new("teleport", 10_000, teleport),
    Entry::new("darting", 10_000, darting),
];

/// The worlds that queries are asked of.
pub const QUERIED: &[Entry] = &[MIXED, LEVEL];

/// The scenes that are run at each of [`SCALE_SIZES`].
pub const SCALED: &[Entry] = &[CIRCLES, MIXED];
pub const SCALE_SIZES: &[usize] = &[1_000, 10_000, 100_000, 1_000_000];

/// How far a body moves in a frame, and the most that it turns.
#[derive(Clone, Copy)]
struct Pace {
    speed: f64,
    spin: f64,
}

const WALK: Pace = Pace {
    speed: 0.05,
    spin: 0.02,
};
const STROLL: Pace = Pace {
    speed: 0.02,
    spin: 0.005,
};
const CREEP: Pace = Pace {
    speed: 0.0001,
    spin: 0.0001,
};
const SLIDE: Pace = Pace { spin: 0.0, ..WALK };

const UNIT_CIRCLE: Form = Form::Circle { radius: 0.5 };
const UNIT_BOX: Form = Form::Box {
    half_width: 0.5,
    half_height: 0.5,
};

/// Bodies from elsewhere, each set moving a little.
pub fn stirred(bodies: impl IntoIterator<Item = (Form, [f64; 2])>) -> Scene {
    let rng = &mut Rng(SEED);
    let items = bodies
        .into_iter()
        .map(|(form, home)| mover(rng, form, home, STROLL));
    Scene::drifting(items.collect())
}

fn mover(rng: &mut Rng, form: Form, home: [f64; 2], pace: Pace) -> Item {
    let heading = rng.range(0.0, TAU);
    Item {
        form,
        fixed: false,
        home,
        velocity: [pace.speed * heading.cos(), pace.speed * heading.sin()],
        angle: rng.range(0.0, TAU),
        spin: rng.range(-pace.spin, pace.spin),
    }
}

fn wall(form: Form, home: [f64; 2]) -> Item {
    Item {
        form,
        fixed: true,
        home,
        velocity: [0.0; 2],
        angle: 0.0,
        spin: 0.0,
    }
}

/// A circle, box, capsule or convex polygon by turns, within `reach` of its origin.
fn mixed_form(rng: &mut Rng, index: usize, reach: f64) -> Form {
    match index % 4 {
        0 => Form::Circle {
            radius: reach * rng.range(0.6, 1.0),
        },
        1 => Form::Box {
            half_width: reach * rng.range(0.4, 0.7),
            half_height: reach * rng.range(0.4, 0.7),
        },
        2 => Form::Capsule {
            half_length: reach * rng.range(0.4, 0.6),
            radius: reach * rng.range(0.25, 0.4),
        },
        _ => {
            let count = 3 + rng.below(6);
            Form::Convex((0..count).map(|k| corner(rng, k, count, reach)).collect())
        }
    }
}

/// Corner `k` of a polygon of `count` corners, a little off its regular angle.
fn corner(rng: &mut Rng, k: usize, count: usize, radius: f64) -> [f64; 2] {
    let angle = (k as f64 + rng.range(-0.2, 0.2)) * TAU / count as f64;
    [radius * angle.cos(), radius * angle.sin()]
}

/// The side of a square in which `n` bodies of unit size touch about one other each.
fn crowded_side(n: usize) -> f64 {
    1.1 * (n as f64).sqrt()
}

fn mixed_mover(rng: &mut Rng, index: usize, side: f64) -> Item {
    let (form, home) = (mixed_form(rng, index, 0.5), rng.spot(side));
    mover(rng, form, home, WALK)
}

fn each(n: usize, item: impl FnMut(usize) -> Item) -> Scene {
    Scene::drifting((0..n).map(item).collect())
}

/// The side of a square in which `n` unit circles touch about one other each.
fn circles_side(n: usize) -> f64 {
    1.6 * (n as f64).sqrt()
}

/// Equal circles.
fn circles(rng: &mut Rng, n: usize) -> Scene {
    each(n, |_| {
        let home = rng.spot(circles_side(n));
        mover(rng, UNIT_CIRCLE, home, SLIDE)
    })
}

/// A hexagonal packing of unequal circles that barely move, shuffled so that ids tell no place.
fn grains(rng: &mut Rng, n: usize) -> Scene {
    let columns = (n as f64).sqrt().ceil() as usize;
    let pace = Pace {
        speed: 0.005,
        ..SLIDE
    };
    let mut items = Vec::with_capacity(n);
    for i in 0..n {
        let (column, row) = (i % columns, i / columns);
        let home = [column as f64 + (row % 2) as f64 * 0.5, row as f64 * 0.866];
        let radius = rng.range(0.47, 0.56);
        items.push(mover(rng, Form::Circle { radius }, home, pace));
        items.swap(i, rng.below(i + 1));
    }
    Scene::drifting(items)
}

/// Equal circles so crowded that each overlaps about 30 others, as the ranges of boids do.
fn flock(rng: &mut Rng, n: usize) -> Scene {
    let pace = Pace {
        speed: 0.02,
        ..SLIDE
    };
    each(n, |_| {
        let home = rng.spot(0.3236 * (n as f64).sqrt());
        mover(rng, UNIT_CIRCLE, home, pace)
    })
}

/// As `circles`, but one in a hundred moves five diameters in a frame.
fn darting(rng: &mut Rng, n: usize) -> Scene {
    let mut scene = circles(rng, n);
    for item in scene.items.iter_mut().step_by(100) {
        item.velocity = item.velocity.map(|v| 100.0 * v);
    }
    scene.script = Script::Bounce {
        side: circles_side(n),
    };
    scene
}

/// Four kinds of shape, of like size.
fn mixed(rng: &mut Rng, n: usize) -> Scene {
    each(n, |i| mixed_mover(rng, i, crowded_side(n)))
}

/// As `mixed`, but only one body in 101 moves.
fn idle(rng: &mut Rng, n: usize) -> Scene {
    Scene {
        moving: (0..n).step_by(101).collect(),
        ..mixed(rng, n)
    }
}

/// A brick wall of boxes that barely move, each touching six others.
fn pile(rng: &mut Rng, n: usize) -> Scene {
    let columns = (n as f64).sqrt().ceil() as usize;
    each(n, |i| {
        let (column, row) = (i % columns, i / columns);
        let home = [
            column as f64 * 0.98 + (row % 2) as f64 * 0.49,
            row as f64 * 0.98,
        ];
        let brick = mover(rng, UNIT_BOX, home, CREEP);
        Item {
            angle: rng.range(-0.005, 0.005),
            ..brick
        }
    })
}

/// Sizes with a long tail, and a few giants.
fn sizes(rng: &mut Rng, n: usize) -> Scene {
    each(n, |i| {
        let giant = if i % 2000 == 0 { 50.0 } else { 1.0 };
        let reach = (0.1 / (1.0 - rng.unit()).sqrt()).min(100.0) * giant;
        let (form, home) = (mixed_form(rng, i, reach), rng.spot(crowded_side(n)));
        mover(rng, form, home, STROLL)
    })
}

/// Twenty crowds, far apart.
fn clusters(rng: &mut Rng, n: usize) -> Scene {
    let centers: Vec<_> = (0..20).map(|_| rng.spot(10_000.0)).collect();
    each(n, |i| {
        let form = mixed_form(rng, i, 0.5);
        let offset = rng.spot(crowded_side(n) / 20f64.sqrt());
        let center = centers[rng.below(20)];
        mover(
            rng,
            form,
            [center[0] + offset[0], center[1] + offset[1]],
            WALK,
        )
    })
}

/// About `n` fixed boxes, and a fiftieth as many moving bodies.
fn level(rng: &mut Rng, n: usize) -> Scene {
    let columns = (2.0 * (n as f64).sqrt()) as usize;
    let mut items: Vec<_> = (0..columns * columns)
        .filter(|_| rng.unit() < 0.25)
        .map(|cell| wall(UNIT_BOX, [(cell % columns) as f64, (cell / columns) as f64]))
        .collect();
    items.extend((0..n / 50).map(|i| mixed_mover(rng, i, columns as f64)));
    Scene::drifting(items)
}

/// Circles that sway in the rooms of a tile map.
fn crowd_in_rooms(rng: &mut Rng, n: usize) -> Scene {
    let (radius, pace) = (
        rooms::RADIUS,
        Pace {
            speed: 0.04,
            ..SLIDE
        },
    );
    let places = rooms::places(rng, n).into_iter();
    let crowd = Vec::from_iter(places.map(|at| mover(rng, Form::Circle { radius }, at, pace)));
    let among = |walls: Vec<Item>| Scene {
        script: Script::Sway,
        ..Scene::drifting([walls, crowd.clone()].concat())
    };
    let boxes = rooms::merged_boxes().into_iter().map(|[center, size]| {
        let [half_width, half_height] = size.map(|it| it / 2.0);
        wall(
            Form::Box {
                half_width,
                half_height,
            },
            center,
        )
    });
    Scene {
        with_boxes: Some(Box::new(among(boxes.collect()))),
        ..among(vec![wall(Form::Tiles(rooms::solid_cells()), [0.0; 2])])
    }
}

/// Ragged stars of 8 to 16 vertices.
fn concave(rng: &mut Rng, n: usize) -> Scene {
    each(n, |_| {
        let count = 8 + rng.below(9);
        let outline = (0..count).map(|k| {
            let radius = if k % 2 == 0 {
                rng.range(0.45, 0.6)
            } else {
                rng.range(0.15, 0.28)
            };
            corner(rng, k, count, radius)
        });
        let (form, home) = (Form::Concave(outline.collect()), rng.spot(crowded_side(n)));
        mover(rng, form, home, WALK)
    })
}

/// The stars of `concave`, pushed clear of each other and then drawn together until they overlap by a
/// hundredth of their size. They tremble by a quarter of that.
fn settled(rng: &mut Rng, n: usize) -> Scene {
    let mut scene = concave(rng, n);
    let mut stage = Stage::new(&scene);
    stage.relax(-0.03, 0.0, 100);
    let homes = stage.relax(0.01, 0.06, 60);
    for (item, home) in scene.items.iter_mut().zip(homes) {
        item.home = home;
        item.velocity = item.velocity.map(|it| it / 100.0);
        item.spin /= 100.0;
    }
    scene.script = Script::Sway;
    scene
}

/// As `mixed`, with 5% of the bodies removed and inserted in each frame.
fn churn(rng: &mut Rng, n: usize) -> Scene {
    let side = crowded_side(n);
    Scene {
        script: Script::Churn { side },
        ..mixed(rng, n)
    }
}

/// As `mixed`, with every body somewhere else in each frame.
fn teleport(rng: &mut Rng, n: usize) -> Scene {
    let side = crowded_side(n);
    Scene {
        script: Script::Teleport { side },
        ..mixed(rng, n)
    }
}

/// As `level`, with a fixed body moved in each frame.
fn edited(rng: &mut Rng, n: usize) -> Scene {
    Scene {
        script: Script::EditFixed,
        ..level(rng, n)
    }
}

/// Bodies that grow a hundredfold, to end as crowded as in `mixed`.
fn growing(rng: &mut Rng, n: usize) -> Scene {
    Scene {
        script: Script::Grow,
        ..each(n, |i| mixed_mover(rng, i, 100.0 * crowded_side(n)))
    }
}

/// Boxes and capsules at any angle, 100 to 300 times as long as they are wide.
fn thin(rng: &mut Rng, n: usize) -> Scene {
    each(n, |i| {
        let half_length = rng.range(5.0, 15.0);
        let form = match i % 2 {
            0 => Form::Box {
                half_width: half_length,
                half_height: 0.05,
            },
            _ => Form::Capsule {
                half_length,
                radius: 0.05,
            },
        };
        let home = rng.spot(10.0 * crowded_side(n));
        mover(rng, form, home, STROLL)
    })
}

/// Bodies in single file along an axis, which they never leave.
fn file(rng: &mut Rng, n: usize, axis: [f64; 2]) -> Scene {
    each(n, |i| {
        let form = mixed_form(rng, i, 0.5);
        let along = 0.8 * n as f64 * rng.range(-0.5, 0.5);
        let item = mover(rng, form, axis.map(|x| x * along), WALK);
        Item {
            velocity: axis.map(|x| x * item.velocity[0]),
            ..item
        }
    })
}

/// Bodies that spin on a square lattice, which moves as one.
fn lattice(rng: &mut Rng, n: usize, spacing: f64) -> Scene {
    let columns = (n as f64).sqrt().ceil() as usize;
    each(n, |i| {
        let form = mixed_form(rng, i, 0.65);
        let home = [i % columns, i / columns].map(|k| k as f64 * spacing);
        Item {
            velocity: [0.0625, 0.03125],
            ..mover(rng, form, home, WALK)
        }
    })
}
