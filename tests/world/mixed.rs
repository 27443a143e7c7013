//! Welds, periods, owners, bullets, tile edits, clones and snapshots, all in one world. After every
//! frame its steps and queries are those of a world with no history, and its pairs are brute force's.

use std::collections::BTreeSet;

use hitgrid::query::{self, Ray};
use hitgrid::{
    Body, BodyId, BodyRef, Contacts, Filter, Mover, Pairs, Pose, QueryFilter, Rot, Shape, Tile,
    TileSet, Vec2, World,
};

use crate::common::dice::{Dice, Style};
use crate::model::same_bits;

/// The side of the level, and its period if it has one.
const SIDE: i32 = 12;
const FRAMES: usize = 40;

struct Game {
    dice: Dice,
    world: World,
    plain: BodyId,
    shaped: BodyId,
    tiles: Vec<Tile>,
    blocks: Vec<BodyId>,
    /// Each with its velocity.
    movers: Vec<(BodyId, Vec2)>,
    ignored: BTreeSet<[BodyId; 2]>,
}

fn cell(dice: &mut Dice) -> [i32; 2] {
    [(); 2].map(|()| dice.below(SIDE as usize) as i32 - SIDE / 2)
}

/// It is often a little beyond the level.
fn edited_cell(dice: &mut Dice) -> [i32; 2] {
    let [x, y] = cell(dice);
    dice.pick(&[[x, y], [x, y], [x, SIDE / 2], [-SIDE / 2 - 1, y]])
}

fn block(dice: &mut Dice) -> Body {
    let at = Vec2::from(cell(dice).map(f64::from));
    let [width, height] = [(); 2].map(|()| dice.pick(&[1.0, 1.0, 2.0, 3.0]));
    let (shape, pose) = match dice.below(8) {
        0 => (dice.shape(1.5), dice.pose(6.0)),
        1 => (Shape::rectangle(7.0, 0.25).unwrap(), dice.pose(6.0)),
        _ => {
            let center = at + Vec2::new(width, height) / 2.0;
            (Shape::rectangle(width, height).unwrap(), Pose::at(center))
        }
    };
    let body = Body::fixed(shape, pose).with_owner(dice.pick(&[0, 0, 0, 0, 1]));
    if dice.one_in(6) { body } else { body.welded() }
}

fn mover(dice: &mut Dice) -> Body {
    let shape = match dice.below(6) {
        0 => dice.shape(0.4),
        1 | 2 => Shape::circle(0.25).unwrap(),
        _ => dice.convex(0.4),
    };
    let body = Body::new(shape, dice.pose(6.0)).with_owner(dice.pick(&[0, 0, 0, 1]));
    match dice.below(8) {
        0 => body.bullet(),
        1 => body.sensor(),
        _ => body,
    }
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let period = |dice: &mut Dice| dice.one_in(3).then_some(f64::from(SIDE));
        let period = [period(&mut dice), period(&mut dice)];
        let world = World::new().with_contact_margin(dice.pick(&[0.0, 0.0, 0.125]));
        let mut world = world.unwrap().with_period(period).unwrap();
        let mut movers = Vec::new();
        let mut spawn = |world: &mut World, dice: &mut Dice| {
            for _ in 0..20 {
                let speed = dice.pick(&[0.0, 1.0 / 64.0, 1.0 / 64.0, 1.0 / 32.0]);
                let velocity = Vec2::new(dice.pick(&[-1.0, 0.0, 1.0]), dice.pick(&[-1.0, 1.0]));
                movers.push((world.insert(mover(dice)).unwrap(), velocity * speed));
            }
        };
        spawn(&mut world, &mut dice);

        let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
        let shapes = [
            Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]),
            Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]),
            Shape::segment([0.0, 1.0], [1.0, 1.0]).and_then(|it| it.one_sided()),
        ];
        let tiles = Vec::from(shapes.map(|it| set.add(it.unwrap()).unwrap()));
        let floor = (-SIDE / 2..SIDE / 2).map(|x| [x, -SIDE / 2]);
        // Without its corners, a map is often resized by an edit.
        let corners = [[-SIDE / 2; 2], [SIDE / 2 - 1; 2]];
        let corners = corners[..2 * usize::from(seed % 4 < 2)].iter().copied();
        let cells = Vec::from_iter(
            floor
                .chain(corners.clone())
                .chain((0..14).map(|_| cell(&mut dice))),
        );
        let mut placed = Vec::from_iter((0..14).map(|_| (cell(&mut dice), dice.pick(&tiles))));
        placed.extend(corners.map(|it| (it, tiles[0])));
        let maps = [
            Shape::tiles([1.0, 1.0], cells),
            Shape::tile_map(&set, placed),
        ];
        let [plain, shaped] = maps.map(|map| {
            let body = Body::fixed(map.unwrap(), Pose::IDENTITY);
            let body = if dice.one_in(3) { body } else { body.welded() };
            world.insert(body).unwrap()
        });
        let count = dice.pick(&[0, 2, 12]);
        let blocks = Vec::from_iter((0..count).map(|_| world.insert(block(&mut dice)).unwrap()));
        spawn(&mut world, &mut dice);
        Self {
            dice,
            world,
            plain,
            shaped,
            tiles,
            blocks,
            movers,
            ignored: BTreeSet::new(),
        }
    }

    fn change(&mut self) {
        let Self { dice, world, .. } = self;
        let (some, map) = (
            dice.pick(&self.movers).0,
            dice.pick(&[self.plain, self.shaped]),
        );
        let wall = match self.blocks.len() {
            count @ 1.. if !dice.one_in(4) => self.blocks[dice.below(count)],
            _ => map,
        };
        let nudge = dice.point(2.0) / 16.0;
        // A change may be refused, as by a period or a removed body, and then changes nothing.
        let kind = dice.below(20);
        println!("change {kind} of {some:?} or {wall:?}");
        let _ = match kind {
            0..3 => world.set_tile(self.plain, edited_cell(dice), dice.one_in(2)),
            3..6 => {
                let tile = Some(dice.pick(&self.tiles)).filter(|_| !dice.one_in(3));
                world.place_tile(self.shaped, edited_cell(dice), tile)
            }
            6 | 7 => world.translate(wall, nudge),
            8 => (self.blocks.iter()).try_for_each(|&id| world.translate(id, nudge)),
            9 => world.insert(block(dice)).map(|id| self.blocks.push(id)),
            10 if wall != map => {
                world.remove(wall);
                Ok(())
            }
            11 => world.set_welded(wall, !dice.one_in(3)),
            12 => world.set_enabled(dice.pick(&[wall, some]), !dice.one_in(3)),
            13 => world.set_filter(wall, dice.pick(&[Filter::ALL, Filter::new(1, 1)])),
            14 => world.set_filter(some, dice.pick(&[Filter::ALL, Filter::new(2, 3)])),
            15 => world.set_pose(some, dice.pose(6.0)),
            16 => world.set_fixed(map, dice.one_in(2)),
            17 => world.set_shape(some, dice.convex(0.4)),
            18 => (world.set_ignored(some, wall, true))
                .map(|()| _ = self.ignored.insert([some.min(wall), some.max(wall)])),
            _ => world.set_sensor(wall, dice.one_in(2)),
        };
    }

    fn advance(&mut self) {
        for &(id, velocity) in &self.movers {
            let body = self.world.body(id).unwrap();
            let is_shot = body.is_bullet() && self.dice.one_in(4);
            let by = if is_shot {
                self.dice.point(2.0)
            } else {
                velocity
            };
            self.world.translate(id, by).unwrap();
        }
        for id in [self.plain, self.shaped] {
            if !self.world.body(id).unwrap().is_fixed() {
                self.world.translate(id, [1.0 / 64.0, 0.0]).unwrap();
            }
        }
        (0..self.dice.pick(&[0, 0, 1, 1, 3])).for_each(|_| self.change());
    }

    fn may_pair(&self, a: BodyRef<'_>, b: BodyRef<'_>) -> bool {
        let wants = |a: BodyRef<'_>, b: BodyRef<'_>| {
            a.is_enabled() && a.filter().mask() & b.filter().membership() != 0
        };
        (wants(a, b) && wants(b, a) && !(a.is_fixed() && b.is_fixed()))
            && (a.owner() == 0 || a.owner() != b.owner())
            && !self.ignored.contains(&[a.id(), b.id()])
    }

    /// A weld pushes once with a face that two of its images share, so it may have fewer contacts.
    fn check_images(&self, pairs: &Pairs, contacts: &Contacts) {
        let images = Vec::from_iter(pairs.images().map(|(it, shift)| (it.a(), it.b(), shift)));
        let pushing = Vec::from_iter(contacts.iter().map(|it| (it.a(), it.b(), it.shift())));
        assert!(pushing.iter().all(|it| images.contains(it)));
        for (a, b, shift) in images.into_iter().filter(|it| !pushing.contains(it)) {
            let [a, b] = [a, b].map(|id| self.world.body(id).unwrap());
            let (image, margin) = (b.pose().translated(shift), self.world.contact_margin());
            let found = query::contacts(a.shape(), a.pose(), b.shape(), image, margin).unwrap();
            assert!((a.is_fixed() || b.is_fixed()) && !found.is_empty());
        }
    }

    /// Every pair, at every image.
    fn check_pairs(&self, contacts: &Contacts) {
        let (bodies, margin) = (
            Vec::from_iter(self.world.bodies()),
            self.world.contact_margin(),
        );
        let [xs, ys] = (self.world.period()).map(|it| {
            it.map_or(vec![0.0], |it| {
                (-3..=3).map(|n| f64::from(n) * it).collect()
            })
        });
        let shifts = Vec::from_iter(
            xs.iter()
                .flat_map(|&x| ys.iter().map(move |&y| Vec2::new(x, y))),
        );
        let bounds = Vec::from_iter(
            bodies
                .iter()
                .map(|it| it.shape().bounds(it.pose()).unwrap()),
        );
        for (i, &a) in bodies.iter().enumerate() {
            for (j, &b) in bodies.iter().enumerate().skip(i + 1) {
                let Some((one, other)) = bounds[i].zip(bounds[j]) else {
                    continue;
                };
                let is_near = |shift: &&Vec2| {
                    let apart = other.center() + **shift - one.center();
                    let reach = (one.size() + other.size()) / 2.0;
                    apart.x.abs() <= reach.x + 0.5 && apart.y.abs() <= reach.y + 0.5
                };
                let alone = |&shift: &Vec2| {
                    query::contacts(
                        a.shape(),
                        a.pose(),
                        b.shape(),
                        b.pose().translated(shift),
                        margin,
                    )
                    .unwrap()
                };
                let images = shifts
                    .iter()
                    .filter(is_near)
                    .filter(|_| self.may_pair(a, b));
                let wanted = Vec::from_iter(images.flat_map(alone));
                let got = contacts.between(a.id(), b.id());
                let is_sensed =
                    (contacts.overlaps().iter()).any(|it| (it.a(), it.b()) == (a.id(), b.id()));
                assert_eq!(
                    is_sensed || !got.is_empty(),
                    !wanted.is_empty(),
                    "{a:?}\n{b:?}"
                );
                let is_member =
                    |it: BodyRef<'_>| it.is_fixed() && (it.is_welded() || shifts.len() > 1);
                if !(is_sensed || is_member(a) || is_member(b)) {
                    assert!(
                        got.iter().map(|it| it.manifold()).eq(&wanted),
                        "{got:?}\n{wanted:?}"
                    );
                }
            }
        }
    }

    fn check_queries(&mut self, fresh: &World) {
        let Self { dice, .. } = self;
        let (shape, pose, by) = (dice.convex(0.6), dice.pose(6.0), dice.point(4.0));
        let (body, way) = (
            dice.pick(&self.movers).0,
            dice.rot() * Rot::from_degrees(45.0),
        );
        let filter = dice.pick(&[QueryFilter::new(), QueryFilter::new().as_body(body)]);
        let ray = Ray::between(pose.position(), pose.position() + way.apply([9.0, 0.0])).unwrap();
        let mover = Mover::new(0.01).unwrap();
        let [ours, theirs] = [&self.world, fresh].map(|world| {
            let answers = (
                world.contacts_with(&shape, pose, 0.0625, filter),
                world.cast_shape(&shape, pose, by, filter),
                [ray, ray.outlines_only()].map(|ray| world.cast_ray(ray, filter)),
                (
                    world.cast_ray_all(ray, filter),
                    world.ray_hits_any(ray, filter),
                ),
                world.bodies_touching(&shape, pose, filter),
                world.nearest(pose.position(), filter),
                world.k_nearest_to_shape(&shape, pose, 3, filter),
                world.signed_distance(pose.position(), filter),
                world.locate(pose.position(), filter),
                mover.slide_shape(world, &shape, pose, by),
            );
            format!("{answers:#?}")
        });
        assert_eq!(ours, theirs);
    }
}

#[test]
fn a_game_with_every_feature_has_no_history() {
    let seeds = std::env::var("HITGRID_SEEDS").map_or(1, |it| it.parse().unwrap());
    for seed in 0..40 * seeds {
        let mut game = Game::new(seed);
        for frame in 0..FRAMES {
            println!("seed {seed}, frame {frame}");
            game.advance();
            let fresh = World::from_bytes(&game.world.to_bytes()).unwrap();
            let mut fresh = fresh
                .with_cell_size(game.dice.pick(&[0.5, 3.0, 20.0]))
                .unwrap();
            game.check_queries(&fresh);
            let wanted = fresh.step();
            if game.dice.one_in(8) {
                let pairs = game.world.step_pairs();
                let mut touching = Vec::from_iter(wanted.iter().map(|it| (it.a(), it.b())));
                touching.dedup();
                assert!(pairs.iter().map(|it| (it.a(), it.b())).eq(touching));
                game.check_images(&pairs, &wanted);
            } else {
                let contacts = game.world.step();
                let odd = (contacts.iter().zip(&wanted)).find(|(ours, theirs)| ours != theirs);
                let ids = odd
                    .iter()
                    .flat_map(|(ours, theirs)| [ours.a(), ours.b(), theirs.a(), theirs.b()]);
                let bodies = Vec::from_iter(ids.map(|id| game.world.body(id)));
                assert!(
                    same_bits(&contacts, &wanted),
                    "{odd:?}\n{bodies:?}\n{:?}",
                    game.world.period()
                );
            }
            assert_eq!(game.world.events(), fresh.events());
            if frame % 4 == 0 {
                game.check_pairs(&wanted);
            }
            match game.dice.below(24) {
                0 => game.world = fresh,
                1 | 2 => game.world = game.world.clone(),
                _ => {}
            }
        }
    }
}
