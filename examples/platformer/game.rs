//! The rules. Nothing here needs a window.

use std::error::Error;

use hitgrid::level::{Level, Options, Role};
use hitgrid::{Body, BodyId, Character, Pose, Shape, Vec2, World};

// In tiles and frames.
const RUN_SPEED: f64 = 0.1;
const JUMP_SPEED: f64 = 0.21;
const GRAVITY: f64 = 0.009;
const BULLET_SPEED: f64 = 1.5;
pub const SKIN: f64 = 0.01;
/// The owner of the player and its bullets, which so pass through each other.
const PLAYER: u64 = 1;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From -1 for left to 1 for right.
    pub run: f64,
    pub jump: bool,
    pub fire: bool,
}

pub struct Game {
    pub world: World,
    pub coins: u32,
    level: Level,
    player: BodyId,
    character: Character,
    /// Each with its velocity.
    bullets: Vec<(BodyId, Vec2)>,
    facing: f64,
    rise: f64,
    is_grounded: bool,
}

impl Game {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let options = Options::new().with_y_up().with_scale(1.0 / 16.0)?;
        let options = options
            .with_layer("Terrain", Role::Solid)
            .with_class("one_way", Role::OneWay)
            .with_class("wall", Role::Solid)
            .with_class("coin", Role::Sensor);
        let options = options.with_reader(&|_| Ok(include_bytes!("level.tmx").into()));
        let mut world = World::new();
        let level = Level::load("level.tmx", &mut world, options)?;
        let start = Pose::at(
            level
                .find("start")
                .ok_or("the level has no start")?
                .position(),
        );
        let shape = Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.3)?;
        Ok(Self {
            player: world.insert(Body::new(shape, start).with_owner(PLAYER))?,
            character: Character::new(Vec2::Y, SKIN)?.with_snap_distance(0.2)?,
            world,
            level,
            coins: 0,
            bullets: Vec::new(),
            facing: 1.0,
            rise: 0.0,
            is_grounded: false,
        })
    }

    pub fn player_position(&self) -> Vec2 {
        self.world.pose(self.player).unwrap_or_default().position()
    }

    pub fn advance(&mut self, input: Input) -> Result<(), hitgrid::Error> {
        let jumps = input.jump && self.is_grounded;
        self.rise = if jumps {
            JUMP_SPEED
        } else {
            self.rise - GRAVITY
        };
        let wanted = [input.run * RUN_SPEED, self.rise];
        let moved = self
            .character
            .move_body(&mut self.world, self.player, wanted)?;
        self.is_grounded = moved.ground().is_some();
        if self.is_grounded || moved.ceiling().is_some() {
            self.rise = 0.0;
        }

        if input.run != 0.0 {
            self.facing = input.run.signum();
        }
        if input.fire {
            let body = Body::new(Shape::circle(0.06)?, Pose::at(self.player_position()));
            let id = self.world.insert(body.bullet().with_owner(PLAYER))?;
            self.bullets
                .push((id, Vec2::X * (self.facing * BULLET_SPEED)));
        }
        self.bullets
            .retain(|&(id, by)| self.world.translate(id, by).is_ok());

        let contacts = self.world.step();
        // Impacts come in order of time, so a bullet is gone by any but its first.
        for impact in contacts.impacts().iter().filter(|it| !it.is_sensor()) {
            let item = self
                .level
                .item(&self.world, impact.target(), impact.hit().part());
            if self.world.remove(impact.bullet()).is_some()
                && item.is_some_and(|it| it.name() == "glass")
            {
                self.world.remove(impact.target());
            }
        }
        // The only sensors are coins, and they were inserted before the player.
        for overlap in contacts
            .overlaps()
            .iter()
            .filter(|it| it.b() == self.player)
        {
            self.world.remove(overlap.a());
            self.coins += 1;
        }
        Ok(())
    }
}
