//! Steps in which most of the bodies that meet cannot pair, or need no contact.

use std::f64::consts::TAU;

use criterion::Criterion;
use hitgrid::{Body, BodyId, Contacts, Filter, Pose, QueryFilter, Rot, Shape, World};

use crate::rng::Rng;
use crate::{ARENA, OTHERS, WALLS, case, circle, walled};

/// The frames that a swarm flies for before it turns back.
const LEG: usize = 16;

const BULLET_RADIUS: f64 = 0.05;

/// Bodies that fly straight, out and back, so that any number of steps sees the same crowding.
struct Swarm {
    world: World,
    ids: Vec<BodyId>,
    frames: Vec<Vec<Pose>>,
    tick: usize,
}

/// How many bodies start in a square, and how far each moves in a frame.
#[derive(Clone, Copy)]
struct Flight {
    count: usize,
    side: f64,
    speed: f64,
}

impl Flight {
    /// The poses of each frame, out and back.
    fn frames(self) -> Vec<Vec<Pose>> {
        let mut rng = Rng(2);
        let courses: Vec<_> = (0..self.count)
            .map(|_| {
                (
                    Pose::at(rng.spot(self.side)),
                    Rot::from_radians(rng.range(0.0, TAU)),
                )
            })
            .collect();
        let frame = |time: usize| {
            let along = [self.speed * time as f64, 0.0];
            courses
                .iter()
                .map(|(start, heading)| start.translated(heading.apply(along)))
                .collect()
        };
        (0..LEG).chain((1..=LEG).rev()).map(frame).collect()
    }
}

impl Swarm {
    fn new(mut world: World, flight: Flight, body: impl Fn(usize, Pose) -> Body) -> Self {
        let frames = flight.frames();
        let ids = frames[0]
            .iter()
            .enumerate()
            .map(|(index, &pose)| world.insert(body(index, pose)).expect("a valid body"))
            .collect();
        world.step();
        Self {
            world,
            ids,
            frames,
            tick: 0,
        }
    }

    fn step(&mut self) -> Contacts {
        self.tick = (self.tick + 1) % self.frames.len();
        self.world
            .set_poses(&self.ids, &self.frames[self.tick])
            .expect("valid poses");
        self.world.step()
    }
}

/// As crowded as the scene `circles`.
const CROWD: Flight = Flight {
    count: 10_000,
    side: 160.0,
    speed: 0.05,
};

fn meeting_only_walls(shape: Shape, pose: Pose) -> Body {
    Body::new(shape, pose).with_filter(Filter::new(OTHERS, WALLS))
}

fn bullet(_: usize, pose: Pose) -> Body {
    meeting_only_walls(circle(BULLET_RADIUS), pose).bullet()
}

/// A step of bullets that hit only walls, against casting each along the same path.
pub fn bullets_at_walls(criterion: &mut Criterion) {
    for speed in [1.0, 4.0] {
        let group = &format!("bullets at walls, speed {speed}");
        let flight = Flight {
            count: 10_000,
            side: ARENA,
            speed,
        };
        let swarm = || Swarm::new(walled(Body::fixed), flight, bullet);
        case(criterion, [group, "step"], swarm, Swarm::step);

        let walls = || {
            let mut world = walled(Body::fixed);
            world.step();
            (world, flight.frames(), 0)
        };
        case(
            criterion,
            [group, "cast_shape"],
            walls,
            |(world, frames, tick)| {
                let from = &frames[*tick];
                *tick = (*tick + 1) % frames.len();
                count_hits(world, from, &frames[*tick])
            },
        );
    }
}

fn count_hits(world: &World, from: &[Pose], to: &[Pose]) -> usize {
    let (shape, filter) = (circle(BULLET_RADIUS), QueryFilter::new().with_mask(WALLS));
    let cast = |(from, to): (&Pose, &Pose)| {
        let path = to.position() - from.position();
        world
            .cast_shape(&shape, *from, path, filter)
            .expect("a valid cast")
    };
    from.iter().zip(to).filter_map(cast).count()
}

/// Ten times the bodies in the same place should take about ten times as long.
pub fn crowds(criterion: &mut Criterion) {
    let sensor: fn(usize, Pose) -> Body = |_, pose| meeting_only_walls(circle(3.0), pose).sensor();
    let kinds = [
        ("crowded sensors", 0.05, sensor),
        ("crowded bullets", 1.0, bullet),
    ];
    for (group, speed, body) in kinds {
        for count in [1_000, 10_000] {
            let flight = Flight {
                count,
                side: 20.0,
                speed,
            };
            let swarm = || Swarm::new(walled(Body::fixed), flight, body);
            case(criterion, [group, &count.to_string()], swarm, Swarm::step);
        }
    }
}

/// The same pairs, as overlaps with sensors and as contacts.
pub fn sensors(criterion: &mut Criterion) {
    let flight = Flight {
        side: CROWD.side / 2.0,
        ..CROWD
    };
    let rectangle = Shape::rectangle(1.0, 0.8).expect("a valid size");
    for (group, shape) in [("sensor circles", circle(0.5)), ("sensor boxes", rectangle)] {
        for (name, is_sensor) in [("sensors", true), ("solid", false)] {
            let body = |index: usize, pose: Pose| {
                let body = Body::new(shape.clone(), pose).with_filter(opposed(index));
                if is_sensor && index.is_multiple_of(2) {
                    body.sensor()
                } else {
                    body
                }
            };
            let swarm = || Swarm::new(World::new(), flight, body);
            case(criterion, [group, name], swarm, Swarm::step);
        }
    }
}

/// Even bodies pair only with odd ones, so that making the even ones sensors keeps the same pairs.
fn opposed(index: usize) -> Filter {
    let side = 1 << (index % 2);
    Filter::new(side, !side)
}

/// 10,000 balls rest on a floor of tiles, of which one comes and goes.
pub fn tile_edit(criterion: &mut Criterion) {
    let floor = || {
        let (mut world, columns) = (World::new(), 0..10_000);
        let cells = columns.clone().flat_map(|x| [[x, -1], [x, -2]]);
        let tiles = Shape::tiles([1.0, 1.0], cells).expect("valid tiles");
        let map = world
            .insert(Body::fixed(tiles, Pose::IDENTITY))
            .expect("a valid body");
        for x in columns {
            let ball = Body::new(circle(0.4), Pose::at([f64::from(x) + 0.5, 0.39]));
            world.insert(ball).expect("a valid body");
        }
        assert!(world.step().len() >= 10_000, "every ball is on the floor");
        (world, map, true)
    };
    case(
        criterion,
        ["tile", "edit and step"],
        floor,
        |(world, map, solid)| {
            *solid = !*solid;
            world
                .set_tile(*map, [5_000, -1], *solid)
                .expect("a tile map");
            world.step()
        },
    );
    case(criterion, ["tile", "idle step"], floor, |(world, ..)| {
        world.step()
    });
}

/// Eight teams share a place, and each alone is as crowded as [`CROWD`].
///
/// Without filters the same bodies make eight times the pairs, or as many once they are spread out.
pub fn teams(criterion: &mut Criterion) {
    let packed = Flight {
        side: CROWD.side / 8f64.sqrt(),
        ..CROWD
    };
    let in_team = |index: usize, pose| {
        let team = 1 << (index % 8);
        Body::new(circle(0.5), pose).with_filter(Filter::new(team, team))
    };
    let swarm = || Swarm::new(World::new(), packed, in_team);
    case(criterion, ["teams", "8 teams"], swarm, Swarm::step);
    for (name, flight) in [("no filters", packed), ("no filters, spread out", CROWD)] {
        let swarm = || Swarm::new(World::new(), flight, |_, pose| Body::new(circle(0.5), pose));
        case(criterion, ["teams", name], swarm, Swarm::step);
    }
}
