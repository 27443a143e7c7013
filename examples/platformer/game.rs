//! The level and its rules. Nothing here needs a window.

use hitgrid::{Body, BodyId, Error, EventKind, Filter, Mover, Pose, Shape, Vec2, World};

// In tiles and frames.
const RUN_SPEED: f64 = 0.1;
const JUMP_SPEED: f64 = 0.21;
const GRAVITY: f64 = 0.009;
const BULLET_SPEED: f64 = 1.5;
pub const SKIN: f64 = 0.01;
/// The least upward share of a normal that can be stood on.
const GROUND: f64 = 0.7;

// User data.
const COIN: u64 = 1;
const GLASS: u64 = 2;

// Filter groups. Bullets pass through the player and the coins.
const PLAYER: u64 = 1;
const PICKUPS: u64 = 2;
const BULLETS: u64 = 4;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From -1 for left to 1 for right.
    pub run: f64,
    pub jump: bool,
    pub fire: bool,
}

struct Bullet {
    id: BodyId,
    velocity: Vec2,
}

pub struct Game {
    pub world: World,
    pub coins: u32,
    player: BodyId,
    bullets: Vec<Bullet>,
    facing: f64,
    rise: f64,
    /// The normal of what the player stands on.
    ground: Option<Vec2>,
}

fn level() -> Result<World, Error> {
    let walls = (0..10).flat_map(|y| [[-1, y], [30, y]]);
    let floor_and_roof = (-1..=30).flat_map(|x| [[x, -1], [x, 10]]);
    let plateau = (12..18).flat_map(|x| [[x, 0], [x, 1]]);
    let mut world = World::new();
    for shape in [
        Shape::tiles([1.0, 1.0], walls.chain(floor_and_roof).chain(plateau))?,
        Shape::polygon([[8.0, 0.0], [12.0, 0.0], [12.0, 2.0]])?,
        Shape::polygon([[18.0, 0.0], [21.0, 0.0], [18.0, 2.0]])?,
        Shape::polyline([[13.0, 4.0], [30.0, 4.0]])?.one_sided()?,
    ] {
        world.insert(Body::fixed(shape, Pose::IDENTITY))?;
    }
    world.insert(
        Body::fixed(Shape::rectangle(0.02, 6.0)?, Pose::at([22.0, 7.0])).with_user_data(GLASS),
    )?;
    for place in [
        [5.0, 0.6],
        [13.0, 2.6],
        [19.0, 4.6],
        [26.0, 4.6],
        [26.0, 0.6],
    ] {
        let coin = Body::fixed(Shape::circle(0.25)?, Pose::at(place))
            .sensor()
            .with_user_data(COIN);
        world.insert(coin.with_filter(Filter::new(PICKUPS, PLAYER)))?;
    }
    Ok(world)
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let mut world = level()?;
        let body = Body::new(
            Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.3)?,
            Pose::at([2.0, 1.0]),
        );
        let player = world.insert(body.with_filter(Filter::new(PLAYER, !BULLETS)))?;
        Ok(Self {
            world,
            coins: 0,
            player,
            bullets: Vec::new(),
            facing: 1.0,
            rise: 0.0,
            ground: None,
        })
    }

    pub fn player_position(&self) -> Vec2 {
        self.world.pose(self.player).unwrap_or_default().position()
    }

    pub fn advance(&mut self, input: Input) -> Result<(), Error> {
        self.move_player(input)?;
        if input.fire {
            let body = Body::new(Shape::circle(0.06)?, Pose::at(self.player_position())).bullet();
            let id = self
                .world
                .insert(body.with_filter(Filter::new(BULLETS, !BULLETS)))?;
            self.bullets.push(Bullet {
                id,
                velocity: Vec2::X * (self.facing * BULLET_SPEED),
            });
        }
        for bullet in &self.bullets {
            self.world.translate(bullet.id, bullet.velocity)?;
        }

        // Impacts come in order of time, so a bullet is gone by any but its first.
        for impact in self.world.step().impacts() {
            let is_glass = self
                .world
                .body(impact.target())
                .is_some_and(|body| body.user_data() == GLASS);
            if self.world.remove(impact.bullet()).is_some() && is_glass {
                self.world.remove(impact.target());
            }
        }
        self.bullets.retain(|bullet| self.world.contains(bullet.id));

        for event in self
            .world
            .events()
            .iter()
            .filter(|event| event.kind() == EventKind::Started)
        {
            for (id, user_data) in [
                (event.a(), event.user_data_a()),
                (event.b(), event.user_data_b()),
            ] {
                if user_data == COIN && self.world.remove(id).is_some() {
                    self.coins += 1;
                }
            }
        }
        Ok(())
    }

    fn move_player(&mut self, input: Input) -> Result<(), Error> {
        if input.run != 0.0 {
            self.facing = input.run.signum();
        }
        let run = input.run * RUN_SPEED;
        let wanted = match self.ground {
            // Pressing into the ground and not straight down keeps the player from sliding down slopes.
            Some(normal) if !input.jump => -normal.perp() * run - normal * (2.0 * SKIN),
            ground => {
                self.rise = if ground.is_some() {
                    JUMP_SPEED
                } else {
                    self.rise - GRAVITY
                };
                Vec2::new(run, self.rise)
            }
        };
        let slide = Mover::new(SKIN)?.move_and_slide(&self.world, self.player, wanted)?;
        self.world.translate(self.player, slide.translation())?;

        let mut normals = slide.surfaces().iter().map(|surface| surface.normal());
        self.ground = normals
            .clone()
            .find(|normal| normal.y >= GROUND && normal.dot(wanted) < 0.0);
        if self.ground.is_some() || (self.rise > 0.0 && normals.any(|normal| normal.y <= -GROUND)) {
            self.rise = 0.0;
        }
        Ok(())
    }
}
