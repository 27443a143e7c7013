//! The rules. Nothing here needs a window.

use hitgrid::query::Ray;
use hitgrid::{Body, BodyId, Error, Filter, Mover, Pose, QueryFilter, Shape, Vec2, World};

use crate::chase::{self, Flow, RADIUS};

// In tiles and frames.
const RUN_SPEED: f64 = 0.12;
const BULLET_SPEED: f64 = 0.8;
const SIGHT: f64 = 12.0;
const RELOAD: usize = 3;
/// The player takes this much of a push for each 1 that an enemy takes.
const PLAYER_SHARE: f64 = 0.05;

const WALLS: u64 = 1;
const ENEMIES: u64 = 2;
const PLAYER: u64 = 4;
const BULLETS: u64 = 8;

pub struct Game {
    pub world: World,
    pub frame: usize,
    pub kills: usize,
    /// Where the enemies are that can see the player.
    pub watchers: Vec<Vec2>,
    /// Each with its velocity.
    pub bullets: Vec<(BodyId, Vec2)>,
    /// The player, and then the enemies.
    crowd: Vec<BodyId>,
    moves: Vec<Vec2>,
    shares: Vec<f64>,
    flow: Flow,
}

impl Game {
    pub fn new(enemies: usize) -> Result<Self, Error> {
        let (mut world, shape) = (World::new(), Shape::circle(RADIUS)?);
        let walls = Body::fixed(
            Shape::tiles([1.0, 1.0], chase::cells(true))?,
            Pose::IDENTITY,
        );
        world.insert(walls.with_filter(Filter::new(WALLS, !0)))?;
        let player = Body::new(Shape::circle(0.6)?, Pose::at(chase::ring(0)));
        let mut crowd = vec![world.insert(player.with_filter(Filter::new(PLAYER, !0)))?];
        for at in chase::places(enemies) {
            let enemy = Body::new(shape.clone(), Pose::at(at));
            crowd.push(world.insert(enemy.with_filter(Filter::new(ENEMIES, !0)))?);
        }
        let mut shares = vec![1.0; crowd.len()];
        shares[0] = PLAYER_SHARE;
        Ok(Self {
            moves: vec![Vec2::ZERO; crowd.len()],
            world,
            frame: 0,
            kills: 0,
            watchers: Vec::new(),
            bullets: Vec::new(),
            crowd,
            shares,
            flow: Flow::default(),
        })
    }

    pub fn position(&self, id: BodyId) -> Vec2 {
        self.world.pose(id).unwrap_or_default().position()
    }

    pub fn player(&self) -> Vec2 {
        self.position(self.crowd[0])
    }

    /// With no way to `run`, the player goes round in a ring.
    pub fn advance(&mut self, run: Option<Vec2>) -> Result<(), Error> {
        let player = self.player();
        self.flow.update(self.frame, player);
        let enemy = |(&id, &last): (&BodyId, &Vec2)| self.flow.wanted(self.position(id), last);
        let mut wanted = Vec::from_iter(self.crowd.iter().zip(&self.moves).map(enemy));
        let way = run.unwrap_or((chase::ring(self.frame) - player) / RUN_SPEED);
        wanted[0] = way * (RUN_SPEED / way.length().max(1.0));
        let mover = Mover::new(0.01)?.with_filter(QueryFilter::new().with_mask(!BULLETS));
        self.moves =
            mover.move_crowd_with_shares(&mut self.world, &self.crowd, &wanted, &self.shares)?;

        self.look()?;
        self.shoot()?;
        self.frame += 1;
        Ok(())
    }

    /// Only walls block the view.
    fn look(&mut self) -> Result<(), Error> {
        let [enemies, walls] = [ENEMIES, WALLS].map(|it| QueryFilter::new().with_mask(it));
        let player = self.player();
        self.watchers.clear();
        for enemy in self.world.bodies_within(player, SIGHT, enemies)? {
            let at = self.position(enemy.body());
            if Ray::between(at, player).is_ok_and(|it| self.world.cast_ray(it, walls).is_none()) {
                self.watchers.push(at);
            }
        }
        Ok(())
    }

    /// The player fires at one of those in sight. An enemy that is hit starts again from a corner.
    fn shoot(&mut self) -> Result<(), Error> {
        let target = self.watchers.get(self.frame % self.watchers.len().max(1));
        let way = target.and_then(|&it| (it - self.player()).normalized());
        if let Some(way) = way.filter(|_| self.frame.is_multiple_of(RELOAD)) {
            let bullet = Body::new(Shape::circle(0.1)?, Pose::at(self.player())).bullet();
            let id =
                (self.world).insert(bullet.with_filter(Filter::new(BULLETS, WALLS | ENEMIES)))?;
            self.bullets.push((id, way * BULLET_SPEED));
        }
        (self.bullets).retain(|&(id, by)| self.world.translate(id, by).is_ok());
        // Impacts come in order of time, so a bullet is gone by any but its first.
        for impact in self.world.step_pairs().impacts() {
            let is_enemy = self
                .world
                .body(impact.target())
                .is_some_and(|it| !it.is_fixed());
            if self.world.remove(impact.bullet()).is_some() && is_enemy {
                self.world
                    .teleport(impact.target(), Pose::at([90.0, 90.0]))?;
                self.kills += 1;
            }
        }
        Ok(())
    }
}
